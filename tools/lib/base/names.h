/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_NAMES_H
#define LIB_BASE_NAMES_H

#include <stddef.h>

/* A list that a user typed, less its blanks, empty items and repeats in any letter case. */
struct gp_names {
	char **items;
	size_t count;
};

#define GP_MAX_NAMES 4096

/* Split @list, which may be NULL, at its commas. Free the result even after a failure. */
int gp_names_split(const char *list, struct gp_names *names);
void gp_names_free(struct gp_names *names);

/* Add @name to a list for a message, which ends in "..." once it is full. */
void gp_names_append(char *list, size_t size, const char *name);

#endif /* LIB_BASE_NAMES_H */
