/* SPDX-License-Identifier: MIT */
/* One side of a comparison: each unit's figures, gathered over its runs. */
#ifndef LIB_ANALYSIS_FIGURES_H
#define LIB_ANALYSIS_FIGURES_H

#include <stdbool.h>

#include <gpuperf/analysis.h>

#define GP_MAX_COMPARED_UNITS 64

struct gp_figure {
	const struct gpuperf_metric *metric;
	/* The mean, which of one run is exact. */
	union gpuperf_value value;
	uint8_t state;
	struct gpuperf_spread spread;
	/* Summed over the runs. */
	uint64_t covered_ns;
	/* It tells of the measurement, and so is whole whatever time was missed. */
	bool fact;
	bool paired;
};

/* The figures of a unit, or of one of its regions or processes. */
struct gp_group {
	/* The name of that, or "". */
	const char *name;
	struct gp_figure *figures;
	size_t nr_figures;
	unsigned int runs;
	/* What took most of the missing time, or NULL; and whether that is too much. */
	const char *cause;
	uint64_t cause_ns;
	bool incomplete;
};

struct gp_compared_unit {
	const struct gpuperf_sampling *sampling;
	unsigned int runs;
	/* In the order in which they came, and as a tsearch() tree by name. */
	struct gp_group **groups;
	size_t nr_groups;
	void *by_name;
	struct gp_compared_unit *partner;
	/* Its partner is of another GPU, since each side has only one unit. */
	bool stranger;
	char title[2 * sizeof(struct gpuperf_text) + 4];
};

struct gp_side {
	struct gpuperf_analysis *analysis;
	uint32_t flags;
	struct gp_compared_unit units[GP_MAX_COMPARED_UNITS];
	size_t nr_units;
	bool measured;
	/* If one is left at the end, the recorder died, and the work may have gone on. */
	size_t open_spans;
	struct gpuperf_metric reasons[GPUPERF_STALL_REASONS];
};

/* A &gpuperf_result_fn, whose data is a side. */
int gp_side_keep(const struct gpuperf_result *result, void *side);
void gp_side_release(struct gp_side *side);

/* Returns NULL if @unit is, or if it has no such group. */
struct gp_group *gp_find_group(const struct gp_compared_unit *unit, const char *name);

/* Whether @name is that of a figure which no set has, such as "elapsed_ns". */
bool gp_is_fact_or_reason(const char *name);

#endif /* LIB_ANALYSIS_FIGURES_H */
