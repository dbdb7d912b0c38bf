/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_NAMES_H
#define LIB_BASE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

#include "name_index.h"

/* What follows the name in "NAME[UNITS]=TEXT". A plain name has neither. */
struct gp_formula {
	const char *units;
	const char *text;
};

/* A list that a user typed, less its blanks, empty items and repeats in any letter case. */
struct gp_names {
	char **items;
	size_t count;
	/* One for each item, or NULL for a list that takes none. */
	struct gp_formula *formulas;
	size_t nr_formulas;
	struct gp_name_index index;
};

#define GP_MAX_NAMES 4096

/* Split @list, which may be NULL, at its commas. Free the result even after a failure. */
int gp_names_split(const char *list, struct gp_names *names);
/* The same, but a name may have a formula, which runs to the next comma outside brackets. */
int gp_names_split_formulas(const char *list, struct gp_names *names);
void gp_names_free(struct gp_names *names);

/* Add a copy of @name, unless it is there, to a list that starts zeroed and is freed so. */
int gp_names_add_copy(struct gp_names *names, const char *name);
void gp_names_free_copies(struct gp_names *names);

/* These ignore letter case. They return -1 and NULL if there is none. */
int gp_names_find(const struct gp_names *names, const char *name);
const struct gp_formula *gp_names_formula(const struct gp_names *names, const char *name);

/* In a pattern, '*' stands for any text. */
bool gp_is_pattern(const char *name);
bool gp_name_matches(const char *pattern, const char *name);

/* Add @name to a list for a message, which ends in "..." once it is full. */
void gp_names_append(char *list, size_t size, const char *name);

#endif /* LIB_BASE_NAMES_H */
