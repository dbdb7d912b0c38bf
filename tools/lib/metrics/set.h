/* SPDX-License-Identifier: MIT */
/* A definition, checked and resolved for one GPU. */
#ifndef LIB_METRICS_SET_H
#define LIB_METRICS_SET_H

#include "program.h"
#include "base/names.h"

struct gpuperf_set {
	struct gpuperf_set_info info;
	struct gp_definition *def;
	struct gpuperf_metric *metrics;
	struct gp_name_index symbols;
	/* For each metric, its counter in the definition. */
	size_t *counters;
	/* And whether its maximum can be worked out on this GPU. */
	bool *has_max;
	struct gp_read *inputs;
	size_t nr_inputs;
	struct gpuperf_counter *events;
	char notice[400];
};

int gp_set_new(struct gp_definition *def, const struct gp_target *target, struct gpuperf_set **set);

/* The id of the unit that a definition programs. */
uint32_t gp_definition_unit(const struct gp_definition *def, unsigned int tile);

/* The place of a name as a user typed it: in any case, or any spelling of a raw event. Or -1. */
int gp_find_symbol(const struct gp_name_index *symbols, const char *name);

/* As gpuperf_set_find(), but it sets no message. */
int gp_set_lookup(const struct gpuperf_set *set, const char *symbol);

/*
 * If @name is a raw SPM event, write its usual spelling to @symbol and its
 * equation to @equation, and return true.
 */
bool gp_raw_event(const char *name, char symbol[GP_MAX_TOKEN_SIZE],
		  char equation[GP_MAX_TOKEN_SIZE]);

/* Fail with why @name, which has a colon, is no raw event. */
int gp_refuse_raw_event(const char *name);

/* As gp_catalog_cover(): one set of the raw events and built-in AMD metrics among @names. */
int gp_raw_set(const struct gp_target *target, const struct gp_names *names, bool *found,
	       struct gpuperf_set **set);

/*
 * Replace the @count @sets that cover @names by one that is made to measure, if
 * that is better and the hardware can count it. Returns the new count.
 */
int gp_prefer_raw_set(const struct gp_target *target, const struct gp_names *names,
		      struct gpuperf_set **sets, int count);

#endif /* LIB_METRICS_SET_H */
