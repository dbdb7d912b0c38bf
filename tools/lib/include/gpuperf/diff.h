/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_DIFF_H
#define LIBGPUPERF_DIFF_H

#include <gpuperf/analysis.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Comparing
 *
 * A diff sets the totals of two sources, A and B, side by side. A unit is paired
 * with the one of its name on the same GPU: the same device at the same address,
 * or else the only such device that each side has left. If each source has one
 * unit, those two are paired. Metrics are paired by symbol. What only one side
 * measured is shown, with no change.
 *
 * A source of several runs gives their means, and their spread gives the noise.
 */

struct gpuperf_diff;

/**
 * struct gpuperf_change - one figure of both sides. This structure never grows
 * @unit: names the GPU and unit, or both of them if they differ
 * @metric: the metric, or a fact such as "elapsed_ns"
 * @values: A's and B's, meaningless unless GPUPERF_HAS_VALUE()
 * @states: their &enum gpuperf_value_state; unmeasured if a side lacks the metric
 * @change: B less A, or NAN if they cannot be compared. Counts cannot if gaps
 *	took more than 1% of either side's time
 * @percent: the same as a percentage of A, or NAN
 * @rate_percent: for a count, the change in its rate over measured time, or NAN
 * @note: what is amiss on each side, such as "b: not counting", or NULL
 * @runs: how many runs each of @values is the mean of
 * @noise: the size of @change that runs of the same work would exceed one time in
 *	twenty, by Student's t-test; NAN unless a side has several runs
 * @noise_percent: the same as a percentage of A, or NAN
 * @region: with %GPUPERF_QUERY_PER_REGION, the regions' name; else NULL
 * @process: with %GPUPERF_QUERY_PER_PROCESS, the processes' name; else NULL
 * @comparable: non-zero if every run of both sides gave a whole value that is no
 *	mere bound, as a saturated count is. Only then can a gate rely on @change
 */
struct gpuperf_change {
	const char *unit;
	const struct gpuperf_metric *metric;
	union gpuperf_value values[2];
	uint8_t states[2];
	double change;
	double percent;
	double rate_percent;
	const char *note;
	uint32_t runs[2];
	double noise;
	double noise_percent;
	const char *region;
	const char *process;
	uint32_t comparable;
};

/**
 * gpuperf_diff_new() - start a comparison
 * @query: NULL, or the metrics and time range. It takes no interval, and of the flags
 *	only %GPUPERF_QUERY_PER_REGION or %GPUPERF_QUERY_PER_PROCESS
 * @diff: set to the comparison
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_diff_new(const struct gpuperf_query *query, struct gpuperf_diff **diff);

/**
 * gpuperf_diff_add() - take in an event
 * @diff: the comparison
 * @side: 0 for A, 1 for B
 * @event: that source's next event
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_diff_add(struct gpuperf_diff *diff, unsigned int side,
		     const struct gpuperf_event *event);

/**
 * gpuperf_diff_finish() - compare, while both sources are still open
 * @diff: the comparison, which can then only be freed
 * @changes: set to a row for each figure, valid until @diff is freed
 * @count: set to their count
 *
 * Return: 0 or a negative errno. With -ENODATA, for a side that fails
 * gpuperf_analysis_verdict(), there are still rows unless it measured nothing.
 */
int gpuperf_diff_finish(struct gpuperf_diff *diff, const struct gpuperf_change **changes,
			size_t *count);

/**
 * gpuperf_diff_free() - free a comparison
 * @diff: the comparison, or NULL
 */
void gpuperf_diff_free(struct gpuperf_diff *diff);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_DIFF_H */
