/* SPDX-License-Identifier: MIT */
/* Finding a name's place in a list, in any letter case. */
#ifndef LIB_BASE_NAME_INDEX_H
#define LIB_BASE_NAME_INDEX_H

#include <stddef.h>

/* It starts zeroed. */
struct gp_name_index {
	struct gp_indexed_name *items;
	size_t count;
};

/* Give @name, which must outlive the index, the next place. */
int gp_name_index_add(struct gp_name_index *index, const char *name);

/* The first place with these @length bytes, or else with them in another case; or -1. */
int gp_name_index_find(const struct gp_name_index *index, const char *name, size_t length);

void gp_name_index_release(struct gp_name_index *index);

#endif /* LIB_BASE_NAME_INDEX_H */
