/* SPDX-License-Identifier: MIT */
/* Formulas: infix arithmetic on a set's metrics, as users and the common metrics write it. */
#ifndef LIB_METRICS_FORMULA_H
#define LIB_METRICS_FORMULA_H

#include "base/names.h"
#include "program.h"

/* Of the names that compiling did not find, the one that came after the most that it did. */
struct gp_miss {
	char name[GP_MAX_TOKEN_SIZE];
	size_t after;
};

/* Where the names in a formula are looked up. */
struct gp_scope {
	struct gp_program *program;
	/* The user's list, whose formulas the later ones may use. */
	const struct gp_names *names;
	/* As for gp_compile_counter(). */
	unsigned int instance;
	/* May be NULL. */
	struct gp_miss *miss;
	size_t found;
};

/* As gp_names_split(), for a list of metrics, whose formulas it checks. */
int gp_metrics_split(const char *list, struct gp_names *names);

/*
 * Compile a formula of the list, a metric of the set or a common metric. Returns its
 * node, %GP_ABSENT or a negative errno.
 */
int gp_compile_name(struct gp_scope *scope, const char *name);

/* Add to @leaves, by gp_names_add_copy(), @name and every name that it may come to read. */
int gp_collect_operands(const struct gp_names *names, const char *name, struct gp_names *leaves);

#endif /* LIB_METRICS_FORMULA_H */
