/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_ANALYSIS_H
#define LIBGPUPERF_ANALYSIS_H

#include <gpuperf/metrics.h>
#include <gpuperf/monitor.h>
#include <gpuperf/regions.h>
#include <gpuperf/stall.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Analysis
 *
 * An analysis is fed a source's events and hands results to a function of the
 * caller's. A result is a table for one unit: a row for each stretch of time,
 * and a column for each metric of the sets that rotate on the unit. Close the
 * source only after the last flush.
 *
 * A unit's results divide its span, each starting where the last one ended. The
 * time between two reports belongs to the interval or range in which it ends,
 * and a gap is split where they meet. So the parts add up to the whole.
 */

struct gpuperf_analysis;

/**
 * enum gpuperf_query_flags - how to divide the reports; by default into totals
 * @GPUPERF_QUERY_EACH: a row from each report to the next, and rows for the gaps
 *	but %GPUPERF_GAP_EDGE. EU stall samples have no time of their own, and
 *	still give totals
 * @GPUPERF_QUERY_PER_CONTEXT: a row for each context, in each total or interval
 * @GPUPERF_QUERY_PER_INSTANCE: SPM: after a metric of one block, a column for each instance
 * @GPUPERF_QUERY_REGIONS: a result from each marker to the next. A region starts
 *	at the first report fed after its marker that is no earlier than the marker,
 *	or at the marker if that lies in a gap
 * @GPUPERF_QUERY_TIME_ONLY: no columns and no profile, only the account of time
 * @GPUPERF_QUERY_REQUESTED: the metrics are those of a live source's request. That has
 *	checked them and told of any that a GPU lacks, so none has to be in a sampled set
 * @GPUPERF_QUERY_PER_REGION: at a span's end, a row for each name that a program gave
 *	its regions through <gpuperf/mark.h>
 * @GPUPERF_QUERY_PER_PROCESS: the drm unit's row is followed by one for each process, busiest
 *	first, and one for the unattributed rest. Other units keep their one row
 * @GPUPERF_QUERY_BY_NAME: with that, processes of one name share a row, which has no pid
 * @GPUPERF_QUERY_SUMMARY: also work out what gpuperf_summarize() needs
 * @GPUPERF_QUERY_MEAN: give the totals of several runs as one result, at a flush. Results
 *	that divide a run, and EU stall profiles, still come for each
 */
enum gpuperf_query_flags {
	GPUPERF_QUERY_EACH = 1 << 0,
	GPUPERF_QUERY_PER_CONTEXT = 1 << 1,
	GPUPERF_QUERY_PER_INSTANCE = 1 << 2,
	GPUPERF_QUERY_REGIONS = 1 << 3,
	GPUPERF_QUERY_TIME_ONLY = 1 << 4,
	GPUPERF_QUERY_REQUESTED = 1 << 5,
	GPUPERF_QUERY_PER_REGION = 1 << 6,
	GPUPERF_QUERY_PER_PROCESS = 1 << 7,
	GPUPERF_QUERY_SUMMARY = 1 << 8,
	GPUPERF_QUERY_MEAN = 1 << 9,
	GPUPERF_QUERY_BY_NAME = 1 << 12,
};

/**
 * struct gpuperf_query - what to compute. Zero in any field picks its default
 * @size: sizeof(struct gpuperf_query)
 * @flags: &enum gpuperf_query_flags
 * @metrics: the columns, as for gpuperf_catalog_cover(); by default the sets' own
 * @interval_ns: give a result for each stretch of this length that holds a report
 *	or a gap. More than 1,000 that lie in one gap give one result
 * @from_ns: leave out what has ended by this long after the span's start
 * @to_ns: leave out what ends later than this after the span's start
 * @code: files that tell what lies at EU stall addresses, separated by commas. Each is a
 *	shader dump of Mesa's, or an ELF file as "FILE@ADDRESS" or "FILE@KERNEL=ADDRESS".
 *	With %GPUPERF_QUERY_REQUESTED they are read at the first result, and else at once
 */
struct gpuperf_query {
	uint32_t size;
	uint32_t flags;
	const char *metrics;
	uint64_t interval_ns;
	uint64_t from_ns;
	uint64_t to_ns;
	const char *code;
};

/**
 * struct gpuperf_column - one metric in each row of a result
 * @metric: the metric
 * @values: a value for each row, meaningless unless GPUPERF_HAS_VALUE()
 * @states: an &enum gpuperf_value_state for each row
 * @shares: for each row, the part of &gpuperf_row.elapsed_ns in which the metric
 *	was measured, from 0 to 1
 * @covered_ns: for each row, the time that the value stands for. Divide a count
 *	by this for a rate
 */
struct gpuperf_column {
	const struct gpuperf_metric *metric;
	const union gpuperf_value *values;
	const uint8_t *states;
	const double *shares;
	const uint64_t *covered_ns;
};

/**
 * enum gpuperf_owner - whose time a row covers
 * @GPUPERF_OWNER_ALL: the whole unit's
 * @GPUPERF_OWNER_CONTEXT: that of &gpuperf_row.context
 * @GPUPERF_OWNER_IDLE: no context ran
 * @GPUPERF_OWNER_UNKNOWN: the reports that would tell are missing, or no process that was seen
 * @GPUPERF_OWNER_PROCESS: that of one in &gpuperf_result.processes
 * @GPUPERF_OWNER_REGION: that of the row's entry in &gpuperf_result.regions
 */
enum gpuperf_owner {
	GPUPERF_OWNER_ALL,
	GPUPERF_OWNER_CONTEXT,
	GPUPERF_OWNER_IDLE,
	GPUPERF_OWNER_UNKNOWN,
	GPUPERF_OWNER_PROCESS,
	GPUPERF_OWNER_REGION,
};

/**
 * enum gpuperf_trigger - why the hardware wrote a report
 * @GPUPERF_TRIGGER_TIMER: the period passed
 * @GPUPERF_TRIGGER_EVENT1: the set's first report trigger fired
 * @GPUPERF_TRIGGER_EVENT2: its second did
 * @GPUPERF_TRIGGER_CONTEXT: a context switch
 * @GPUPERF_TRIGGER_GO: the GPU entered or left a power state
 * @GPUPERF_TRIGGER_CLOCK: its clock changed
 * @GPUPERF_TRIGGER_MARKER: a marker
 */
enum gpuperf_trigger {
	GPUPERF_TRIGGER_TIMER = 1 << 0,
	GPUPERF_TRIGGER_EVENT1 = 1 << 1,
	GPUPERF_TRIGGER_EVENT2 = 1 << 2,
	GPUPERF_TRIGGER_CONTEXT = 1 << 3,
	GPUPERF_TRIGGER_GO = 1 << 4,
	GPUPERF_TRIGGER_CLOCK = 1 << 5,
	GPUPERF_TRIGGER_MARKER = 1 << 6,
};

/**
 * struct gpuperf_row - a stretch of time. This structure never grows
 * @start_ns: its start, on the sampling's CPU clock
 * @end_ns: its end
 * @elapsed_ns: its length, gaps included; for a context, the part that it ran
 * @measured_ns: the part of @elapsed_ns in which a set was counting
 * @reports: reports in it
 * @lost: reports that are not: the reader's exact loss, plus @estimated
 * @estimated: the part of @lost that fell in gaps, which is an estimate
 * @gaps: how many gaps it has, or has a part of
 * @gap: &enum gpuperf_gap_cause and &enum gpuperf_span_cause bits of them all
 * @owner: an &enum gpuperf_owner
 * @trigger: with %GPUPERF_QUERY_EACH, &enum gpuperf_trigger bits of its last report
 * @context: the hardware's id, with %GPUPERF_OWNER_CONTEXT
 * @problems: bit n is set if &enum gpuperf_value_state n, one of the bounds, saturated, not
 *	counting, wrapped and range, applies to some of it; see gpuperf_state_advice()
 */
struct gpuperf_row {
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t elapsed_ns;
	uint64_t measured_ns;
	uint64_t reports;
	uint64_t lost;
	uint64_t estimated;
	uint64_t gaps;
	uint16_t gap;
	uint8_t owner;
	uint8_t trigger;
	uint32_t context;
	uint64_t problems;
};

/**
 * struct gpuperf_unmeasured - time in a row that was not measured
 * @row: the row's index
 * @cause: one bit of &enum gpuperf_gap_cause or &enum gpuperf_span_cause
 * @ns: how long. A row's entries add up to its elapsed less its measured time
 */
struct gpuperf_unmeasured {
	uint32_t row;
	uint32_t cause;
	uint64_t ns;
};

/**
 * struct gpuperf_runs - the runs behind a result of means
 * @count: how many there were
 * @elapsed: their lengths, in nanoseconds
 * @spreads: for each column, its values
 *
 * The row's times are means too. Its counts of reports, loss and gaps are sums.
 */
struct gpuperf_runs {
	uint64_t count;
	struct gpuperf_spread elapsed;
	const struct gpuperf_spread *spreads;
};

/**
 * struct gpuperf_result - a table for one unit; valid until the handler returns
 * @samplings: the unit's samplings so far; more than one if sets rotate
 * @nr_samplings: their count, at least 1
 * @origin_ns: the start of the span, from which intervals and the range count
 * @region: with %GPUPERF_QUERY_REGIONS, the marker that opened it, or ""; else NULL
 * @rows: one, but for contexts, and for %GPUPERF_QUERY_EACH, which gives batches
 * @nr_rows: their count
 * @columns: the same in each of a unit's results, unless a new sampling adds some
 * @nr_columns: their count
 * @profile: for an EU stall unit, which has one row and no columns; else NULL
 * @unmeasured: where the rows' time went that was not measured, sorted by row
 * @nr_unmeasured: their count
 * @total: the sum of the unit's rows so far, these included
 * @basis: for gpuperf_summarize(), or NULL
 * @processes: for each row its process or NULL, if the result has rows for them; else NULL.
 *	A process's engine times are those of its row, and its memory is the latest reading
 * @regions: with %GPUPERF_QUERY_PER_REGION, one for each row; else NULL
 * @context_processes: for each row the process behind its context or NULL, if the unit has
 *	%GPUPERF_UNIT_NAMED_CONTEXTS and rows for them; else NULL. Only its pid and name are known
 * @run: the number of its run, from 1; 0 if the work was not repeated, and for a mean
 * @runs: for a mean of runs, their spread; else NULL
 */
struct gpuperf_result {
	const struct gpuperf_sampling *const *samplings;
	size_t nr_samplings;
	uint64_t origin_ns;
	const char *region;
	const struct gpuperf_row *rows;
	size_t nr_rows;
	const struct gpuperf_column *columns;
	size_t nr_columns;
	const struct gpuperf_profile *profile;
	const struct gpuperf_unmeasured *unmeasured;
	size_t nr_unmeasured;
	const struct gpuperf_row *total;
	const struct gpuperf_column *basis;
	const struct gpuperf_process *const *processes;
	const struct gpuperf_region *regions;
	const struct gpuperf_process *const *context_processes;
	uint64_t run;
	const struct gpuperf_runs *runs;
};

/**
 * typedef gpuperf_result_fn - takes the results of an analysis
 * @result: a result
 * @data: as given to gpuperf_analysis_new()
 *
 * Return: 0, or a negative errno, which the call that led here returns.
 */
typedef int (*gpuperf_result_fn)(const struct gpuperf_result *result, void *data);

/**
 * gpuperf_analysis_new() - start an analysis
 * @query: what to compute; it is copied
 * @handler: takes the results, or NULL
 * @data: for @handler
 * @analysis: set to the analysis
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_analysis_new(const struct gpuperf_query *query, gpuperf_result_fn handler, void *data,
			 struct gpuperf_analysis **analysis);

/**
 * gpuperf_analysis_feed() - take in an event, and hand over the results that it completes
 * @analysis: the analysis
 * @event: any event; all come from one source, in order
 *
 * Return: 0 or a negative errno, after which the analysis can only be freed.
 */
int gpuperf_analysis_feed(struct gpuperf_analysis *analysis, const struct gpuperf_event *event);

/**
 * gpuperf_analysis_flush() - hand over the totals, or the unfinished interval
 * @analysis: the analysis
 *
 * Feeding may go on. The next totals then start where these ended.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_analysis_flush(struct gpuperf_analysis *analysis);

/**
 * gpuperf_analysis_notice() - what the user should know about the results
 * @analysis: the analysis
 * @index: which notice, from 0
 *
 * Advice comes with the first result that has a problem, and the sums of loss
 * and gaps come with a flush.
 *
 * Return: a sentence, or NULL after the last.
 */
const char *gpuperf_analysis_notice(const struct gpuperf_analysis *analysis, size_t index);

/**
 * gpuperf_analysis_verdict() - whether the results so far can be relied on
 * @analysis: the analysis, after a flush
 *
 * Return: 0, or -ENODATA if a unit measured nothing, or was not counting at some time.
 */
int gpuperf_analysis_verdict(const struct gpuperf_analysis *analysis);

/**
 * gpuperf_analysis_free() - free an analysis
 * @analysis: the analysis, or NULL
 */
void gpuperf_analysis_free(struct gpuperf_analysis *analysis);

/**
 * gpuperf_state_name() - name the state of a value
 * @state: an &enum gpuperf_value_state
 *
 * Return: words such as "not counting", or NULL if there is no such state.
 */
const char *gpuperf_state_name(unsigned int state);

/**
 * gpuperf_state_advice() - explain a bit of &gpuperf_row.problems
 * @state: an &enum gpuperf_value_state
 * @sampling: the sampling that it arose in
 *
 * Return: the cause and the remedy, valid until the thread's next call, or NULL
 * for a state that is no problem.
 */
const char *gpuperf_state_advice(unsigned int state, const struct gpuperf_sampling *sampling);

/**
 * gpuperf_trigger_name() - name why a report was written
 * @trigger: &enum gpuperf_trigger bits, of which the rarest is named
 *
 * Return: a word such as "timer"; "" for no bits.
 */
const char *gpuperf_trigger_name(unsigned int trigger);

/**
 * gpuperf_gap_name() - name the cause of a gap
 * @cause: &enum gpuperf_gap_cause or &enum gpuperf_span_cause bits, of which the
 *	lowest is named
 *
 * Return: a word such as "reset"; "" for no bits.
 */
const char *gpuperf_gap_name(unsigned int cause);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_ANALYSIS_H */
