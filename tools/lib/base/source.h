/* SPDX-License-Identifier: MIT */
#ifndef LIB_SOURCE_H
#define LIB_SOURCE_H

#include <gpuperf/source.h>

#define GP_MAX_NOTICES 16

/* Each kind of source embeds one, zeroed, and sets the two operations. */
struct gpuperf_source {
	int (*next)(struct gpuperf_source *source, int64_t timeout_ns,
		    struct gpuperf_event *event);
	void (*close)(struct gpuperf_source *source);
	struct gpuperf_event event;
	char notices[GP_MAX_NOTICES][512];
	size_t nr_notices;
};

/* Add a notice, unless the source has the same one already. */
__attribute__((format(__printf__, 2, 3)))
void gp_source_notice(struct gpuperf_source *source, const char *format, ...);

#endif /* LIB_SOURCE_H */
