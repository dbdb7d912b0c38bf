/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_SOURCE_H
#define LIB_BASE_SOURCE_H

#include <gpuperf/source.h>

#include "notices.h"

/* Each kind of source embeds one, zeroed, and sets the two operations. */
struct gpuperf_source {
	int (*next)(struct gpuperf_source *source, int64_t timeout_ns,
		    struct gpuperf_event *event);
	void (*close)(struct gpuperf_source *source);
	struct gpuperf_event event;
	struct gp_notices notices;
};

#define gp_source_notice(source, ...) gp_notice_add(&(source)->notices, __VA_ARGS__)

#endif /* LIB_BASE_SOURCE_H */
