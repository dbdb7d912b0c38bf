/* SPDX-License-Identifier: MIT */
/* A growing list of sentences for the user. */
#ifndef LIB_BASE_NOTICES_H
#define LIB_BASE_NOTICES_H

#include <stdbool.h>
#include <stddef.h>

/* Bounds the memory, and the search for repeats, when a file holds millions of notes. */
#define GP_MAX_NOTICES 4096

/* It starts zeroed. */
struct gp_notices {
	char **texts;
	size_t count;
	/* Some did not fit, which a last notice says. */
	bool overflowed;
};

/* Add a notice, unless the list has the same one already. */
__attribute__((format(__printf__, 2, 3)))
void gp_notice_add(struct gp_notices *notices, const char *format, ...);

/* NULL after the last. A notice stays valid until the list is freed. */
const char *gp_notice_get(const struct gp_notices *notices, size_t index);
void gp_notices_free(struct gp_notices *notices);

#endif /* LIB_BASE_NOTICES_H */
