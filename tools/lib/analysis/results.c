// SPDX-License-Identifier: MIT

#include <inttypes.h>
#include <stdio.h>

#include <gpuperf/text.h>

#include "results.h"
#include "words.h"

#define MAX_NAMED 4

void gp_results_notice(const struct gp_results *results, const char *text)
{
	const struct gpuperf_sampling *sampling = results->samplings[0];

	gp_notice_add(results->notices, "gpuperf%u %s: %s", sampling->gpu->index,
		      sampling->unit->name, text);
}

/* Samples are not thrown away for code that cannot be read. The verdict tells of that. */
static int take_profile(struct gp_results *results, struct gpuperf_result *result)
{
	const struct gpuperf_profile *profile = gpuperf_stalls_take(results->stalls);

	result->profile = profile;
	if (!results->code || gp_code_load(results->code))
		return 0;
	result->profile = &results->placed.profile;
	return gp_place_hotspots(&results->placed, profile, results->code, results->notices);
}

/* An interval may only have fallen in a rest, so this is for totals. */
static void explain_unknown_busy_time(const struct gp_results *results,
				      const struct gpuperf_result *result)
{
	if (results->samplings[0]->format->id != GPUPERF_FORMAT_USAGE ||
	    results->query->interval_ns || results->query->flags & GPUPERF_QUERY_EACH ||
	    !result->rows->measured_ns)
		return;
	for (size_t i = 0; i < result->nr_columns; i++)
		if (!strcmp(result->columns[i].metric->symbol, "gpu.busy") &&
		    !GPUPERF_HAS_VALUE(result->columns[i].states[0]))
			gp_results_notice(results,
					  "busy time is not known: the GPU has no figure for it, or is being kept out of RC6, and only root can add up every process");
}

int gp_results_deliver(struct gp_results *results, struct gpuperf_result *result)
{
	struct gpuperf_row *total = &results->total.row;

	for (size_t i = 0; i < result->nr_rows; i++)
		total->problems |= result->rows[i].problems;
	for (uint64_t new = total->problems & ~results->advised; new; new &= new - 1)
		gp_results_notice(results, gpuperf_state_advice(__builtin_ctzll(new),
								results->samplings[0]));
	results->advised = total->problems;
	total->start_ns = total->end_ns ? total->start_ns : result->rows->start_ns;
	total->end_ns = result->rows[result->nr_rows - 1].end_ns;

	result->samplings = results->samplings;
	result->nr_samplings = results->nr_samplings;
	result->origin_ns = results->origin_ns;
	result->run = results->run;
	gp_columns_show(&results->columns, result);
	result->total = total;
	explain_unknown_busy_time(results, result);
	if (results->query->flags & GPUPERF_QUERY_REGIONS)
		result->region = results->region ?: "";
	return (results->stalls ? take_profile(results, result) : 0) ?:
	       results->handler(result, results->data);
}

/* Name the first few metrics with @flag, if there are any, and say @what of them. */
static void tell_of_flagged(const struct gp_results *results, uint32_t flag, const char *what)
{
	struct gpuperf_result result;
	size_t count = 0;
	char text[768];
	int used = 0;

	gp_columns_show(&results->columns, &result);
	for (size_t i = 0; i < result.nr_columns; i++) {
		const struct gpuperf_metric *metric = result.columns[i].metric;

		if (metric->flags & flag && count++ < MAX_NAMED)
			used += snprintf(text + used, sizeof(text) - used, "%s%.64s",
					 used ? ", " : "", metric->symbol);
	}
	if (count > MAX_NAMED)
		used += snprintf(text + used, sizeof(text) - used, " and %zu more",
				 count - MAX_NAMED);
	snprintf(text + used, sizeof(text) - used, ": %s", what);
	if (count)
		gp_results_notice(results, text);
}

void gp_results_summarise(const struct gp_results *results)
{
	const struct gp_tally *total = &results->total;
	const struct gpuperf_row *row = &total->row;
	const char *separator = ": ";
	char text[768];
	int used;

	tell_of_flagged(results, GPUPERF_METRIC_MAY_BE_LOW, GP_MAY_BE_LOW ", since " GP_WHY_LOW);
	tell_of_flagged(results, GPUPERF_METRIC_FUSED_OFF,
			"no value, since the instance is fused off on this board");

	/* Reports that were due while sets were switched are no loss. */
	if (row->lost && (row->lost != row->estimated || row->gap != GPUPERF_GAP_SWITCH)) {
		snprintf(text, sizeof(text),
			 "%" PRIu64 " %s were lost, %" PRIu64 " of them by estimate", row->lost,
			 results->samplings[0]->sample_period_ns ? "samples" : "reports",
			 row->estimated);
		gp_results_notice(results, text);
	}
	if (!gp_tally_missing_ns(total))
		return;

	used = snprintf(text, sizeof(text), "%s of %s was not measured",
			gpuperf_duration_text(gp_tally_missing_ns(total)).text,
			gpuperf_duration_text(row->elapsed_ns).text);
	for (unsigned int bit = 0; bit < GP_CAUSES; bit++) {
		if (!total->unmeasured_ns[bit] || GP_ROUTINE_CAUSES >> bit & 1)
			continue;
		used += snprintf(text + used, sizeof(text) - used, "%s%s %.24s", separator,
				 gpuperf_gap_name(1U << bit),
				 gpuperf_duration_text(total->unmeasured_ns[bit]).text);
		separator = ", ";
	}
	gp_results_notice(results, text);
}

int gp_results_verdict(const struct gp_results *results)
{
	const struct gpuperf_sampling *sampling = results->samplings[0];
	const struct gpuperf_row *row = &results->total.row;
	bool ranged = results->query->from_ns || results->query->to_ns;
	const char *why;

	/* A config with no set is EU stall sampling, for which no records is a result too. */
	if (row->problems & gp_problem(GPUPERF_VALUE_NOT_COUNTING))
		why = "metrics are missing where it was not counting";
	else if (row->measured_ns || (!sampling->set && (row->reports || (!row->gap && !ranged))))
		return 0;
	else if (row->gap & GPUPERF_GAP_YIELD)
		why = "nothing was measured, because another profiler had the unit";
	else if (row->gap & ~GPUPERF_GAP_SWITCH)
		why = "nothing was measured, because all the time lay in a gap";
	else if (ranged)
		why = "no two reports lie in the time range, which counts from the start";
	else
		why = "nothing was measured; two reports need more time, or a shorter period";
	return gp_fail(ENODATA, "gpuperf%u %s: %s", sampling->gpu->index, sampling->unit->name,
		       why);
}
