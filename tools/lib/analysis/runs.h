/* SPDX-License-Identifier: MIT */
/* The mean and spread of a stream's totals, over the runs of a repeated command. */
#ifndef LIB_ANALYSIS_RUNS_H
#define LIB_ANALYSIS_RUNS_H

#include "columns.h"
#include "stretch.h"

/* It starts zeroed. */
struct gp_runs {
	/* The latest result, of which only what outlasts its handler is used. */
	struct gpuperf_result latest;
	struct gp_tally sum;
	struct gpuperf_runs shown;
	/* For each of the stream's columns, a summary's basis included. */
	struct gp_run_sums *sums;
	struct gpuperf_spread *spreads;
	size_t count;
};

/* Whether a query's results are merged over runs, but for those of EU stall sampling. */
bool gp_query_has_means(const struct gpuperf_query *query);
int gp_runs_add(struct gp_runs *runs, const struct gp_columns *columns,
		const struct gpuperf_result *result);
/* Hand over the mean of the runs so far, if there are any, and start afresh. */
int gp_runs_deliver(struct gp_runs *runs, struct gp_columns *columns, gpuperf_result_fn handler,
		    void *data);
void gp_runs_release(struct gp_runs *runs);

/* The state of a mean of values in these two states. It has no value if either has none. */
static inline uint8_t gp_worse_state(uint8_t a, uint8_t b)
{
	return a > b ? a : b;
}

/* A spread's mean, as a value of @metric. */
union gpuperf_value gp_mean_value(const struct gpuperf_metric *metric,
				  const struct gpuperf_spread *spread);

#endif /* LIB_ANALYSIS_RUNS_H */
