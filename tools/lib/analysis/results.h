/* SPDX-License-Identifier: MIT */
/* Handing over a stream's results, and judging what they add up to. */
#ifndef LIB_ANALYSIS_RESULTS_H
#define LIB_ANALYSIS_RESULTS_H

#include "base/notices.h"
#include "columns.h"
#include "hotspots.h"
#include "stretch.h"

/* Sees each stretch that goes into a result, for a format that needs more than rows. */
struct gp_watcher {
	int (*stretch)(const struct gp_stretch *stretch, uint64_t origin_ns, void *data);
	void *data;
};

struct gp_results {
	const struct gpuperf_query *query;
	gpuperf_result_fn handler;
	void *data;
	struct gp_notices *notices;
	struct gp_watcher watcher;

	const struct gpuperf_sampling **samplings;
	size_t nr_samplings;
	struct gp_columns columns;
	struct gpuperf_stalls *stalls;
	/* What gives their addresses names, or NULL. */
	struct gp_code *code;
	struct gp_placed_profile placed;
	uint64_t origin_ns;
	uint64_t run;
	char *region;

	/* Every stretch that has gone into a result, or is about to. */
	struct gp_tally total;
	/* The problems that have had their advice. */
	uint64_t advised;
};

/* @result comes with its rows and their unmeasured time; the values are in the columns. */
int gp_results_deliver(struct gp_results *results, struct gpuperf_result *result);

/* Add a notice that starts with the GPU and the unit. */
void gp_results_notice(const struct gp_results *results, const char *text);

/* Add notices of all loss and gaps so far. */
void gp_results_summarise(const struct gp_results *results);

/* As gpuperf_analysis_verdict(). */
int gp_results_verdict(const struct gp_results *results);

#endif /* LIB_ANALYSIS_RESULTS_H */
