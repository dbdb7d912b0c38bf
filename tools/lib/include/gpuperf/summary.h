/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_SUMMARY_H
#define LIBGPUPERF_SUMMARY_H

#include <gpuperf/analysis.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Summaries
 *
 * A summary sets each part of the GPU against its peak, and says what limits the
 * program. It is made from common metrics, by the rules in the manual, and so reads
 * alike for every vendor. Ask an analysis for %GPUPERF_QUERY_SUMMARY, and pass any
 * row of its results to gpuperf_summarize().
 */

/**
 * enum gpuperf_limit - what limits a program
 * @GPUPERF_LIMIT_UNCLEAR: no rule holds, or the figures that would tell are missing
 * @GPUPERF_LIMIT_IDLE: the GPU mostly waits for work
 * @GPUPERF_LIMIT_ALU: arithmetic
 * @GPUPERF_LIMIT_MEMORY: memory, or a cache or sampler on the way to it
 * @GPUPERF_LIMIT_LATENCY: too few threads run to hide their waits
 */
enum gpuperf_limit {
	GPUPERF_LIMIT_UNCLEAR,
	GPUPERF_LIMIT_IDLE,
	GPUPERF_LIMIT_ALU,
	GPUPERF_LIMIT_MEMORY,
	GPUPERF_LIMIT_LATENCY,
};

#define GPUPERF_MAX_PARTS 16

/**
 * struct gpuperf_part - how near one part of the GPU came to its peak
 * @name: for people, such as "ALU"
 * @symbol: its common metric, such as "gpu.alu"
 * @percent: of its peak, over all the measured time
 * @busy_percent: the same over the time in which the GPU was busy, or NAN
 */
struct gpuperf_part {
	const char *name;
	const char *symbol;
	double percent;
	double busy_percent;
};

/**
 * struct gpuperf_summary - the answer for one row. This structure never grows
 * @limit: an &enum gpuperf_limit
 * @nr_parts: how many of @parts were measured
 * @parts: highest first
 * @busy: the GPU's busy time in percent, or NAN
 * @frequency: its mean clock rate in hertz, or NAN
 * @bandwidth: bytes a second to and from memory, or NAN
 * @verdict: one sentence that names the limit and the figures behind it, and another if
 *	any part has %GPUPERF_METRIC_MAY_BE_LOW
 * @next_set: the set to sample next, or NULL
 * @advice: one sentence on what to try next, which names that set; or ""
 */
struct gpuperf_summary {
	uint32_t limit;
	uint32_t nr_parts;
	struct gpuperf_part parts[GPUPERF_MAX_PARTS];
	double busy;
	double frequency;
	double bandwidth;
	char verdict[256];
	const char *next_set;
	char advice[256];
};

/**
 * gpuperf_summarize() - say what limits the work in one row of a result
 * @result: of a query with %GPUPERF_QUERY_SUMMARY
 * @row: the row's index
 * @summary: filled in; it does not point into @result
 *
 * Return: 1, or 0 if there is nothing to summarize: the query did not ask, or the
 * unit is for media or EU stall sampling.
 */
int gpuperf_summarize(const struct gpuperf_result *result, size_t row,
		      struct gpuperf_summary *summary);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_SUMMARY_H */
