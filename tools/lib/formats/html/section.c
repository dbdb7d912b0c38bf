// SPDX-License-Identifier: MIT

#include <math.h>

#include <gpuperf/summary.h>

#include "analysis/words.h"
#include "element.h"
#include "section.h"
#include "series.h"

#define MAX_HOT_SPOTS	50
#define LOW_ADVICE	"marked metrics " GP_MAY_BE_LOW ", since " GP_WHY_LOW

static json_t *describe_metric(const struct gpuperf_column *column)
{
	const struct gpuperf_metric *metric = column->metric;
	const union gpuperf_value value = column->values[0];
	json_t *total = !GPUPERF_HAS_VALUE(column->states[0]) ? json_null() :
			metric->flags & GPUPERF_METRIC_REAL ? json_real(value.real) :
							      gp_page_count(value.integer);

	return json_pack("{so,so,so,so,so,sb,so,si,sf,sf,sb}",
			 "symbol", gp_page_text(metric->symbol),
			 "name", gp_page_text(metric->name),
			 "description", gp_page_text(metric->description),
			 "group", gp_page_text(metric->group), "units", gp_page_text(metric->units),
			 "rate", gp_plots_rate(metric), "total", total, "state", column->states[0],
			 "share", column->shares[0], "covered", (double)column->covered_ns[0],
			 "low", metric->flags & GPUPERF_METRIC_MAY_BE_LOW);
}

/* SPM counts shader clocks, so its period is as asked only at the full clock. */
static uint64_t actual_period_ns(const struct gpuperf_result *totals)
{
	const struct gpuperf_sampling *sampling = totals->samplings[0];
	const struct gpuperf_row *row = totals->rows;

	if (GPUPERF_UNIT_TYPE(sampling->unit->id) != GPUPERF_UNIT_SPM || !row->reports)
		return sampling->period_ns;
	return row->measured_ns / row->reports ?: sampling->period_ns;
}

static int add_account(json_t *section, const struct gpuperf_result *totals)
{
	const struct gpuperf_row *row = totals->rows;
	json_t *unmeasured = json_object();
	int failed = 0;

	for (size_t i = 0; i < totals->nr_unmeasured; i++)
		failed |= json_object_set_new(unmeasured,
					      gpuperf_gap_name(totals->unmeasured[i].cause),
					      gp_page_count(totals->unmeasured[i].ns));
	return failed | json_object_update_new(section,
		json_pack("{so,so,so,so,so,so,so,so,sb}",
			  "period", gp_page_count(actual_period_ns(totals)),
			  "measured", gp_page_count(row->measured_ns), "unmeasured", unmeasured,
			  "elapsed", gp_page_count(row->elapsed_ns),
			  "reports", gp_page_count(row->reports), "lost", gp_page_count(row->lost),
			  "estimated", gp_page_count(row->estimated),
			  "gaps", gp_page_count(row->gaps),
			  "planned", gp_gap_is_planned(row->gap, row)));
}

static int add_provenance(json_t *section, const struct gpuperf_origin *origin)
{
	struct gpuperf_text date = {};

	if (!origin)
		return 0;
	if (origin->wall_ns)
		date = gpuperf_date_text(origin->wall_ns);
	return json_object_set_new(section, "provenance",
		json_pack("{so,so,so,so,so,so,so}", "Program", gp_page_text(origin->program),
			  "Recorded", gp_page_text(date.text), "Host", gp_page_text(origin->host),
			  "Kernel", gp_page_text(origin->kernel),
			  "Back end", gp_page_text(origin->backend),
			  "Driver", gp_page_text(origin->driver),
			  "gpuperf", gp_page_text(origin->version)));
}

static json_t *describe_figure(double value)
{
	return isfinite(value) ? json_real(value) : json_null();
}

static json_t *describe_part(const struct gpuperf_part *part)
{
	return json_pack("{ss,ss,sf,so}", "name", part->name, "symbol", part->symbol,
			 "percent", part->percent, "busy", describe_figure(part->busy_percent));
}

static int add_summary(json_t *section, const struct gpuperf_result *totals)
{
	struct gpuperf_summary summary;
	json_t *parts;
	int failed = 0;

	if (!totals->rows->measured_ns || !gpuperf_summarize(totals, 0, &summary))
		return 0;

	parts = json_array();
	for (const struct gpuperf_part *part = summary.parts; summary.nr_parts--; part++)
		failed |= json_array_append_new(parts, describe_part(part));
	return failed | json_object_set_new(section, "summary",
		json_pack("{so,so,so,so,so,so}", "parts", parts,
			  "busy", describe_figure(summary.busy),
			  "frequency", describe_figure(summary.frequency),
			  "bandwidth", describe_figure(summary.bandwidth),
			  "verdict", gp_page_text(summary.verdict),
			  "advice", gp_page_text(summary.advice)));
}

static json_t *describe_hot_spot(const struct gpuperf_hotspot *spot)
{
	const struct gpuperf_place *place = spot->place ?: &(struct gpuperf_place){ 0 };
	json_t *counts = json_array();
	int failed = 0;

	for (unsigned int i = 0; i < GPUPERF_STALL_REASONS; i++)
		failed |= json_array_append_new(counts, json_real((double)spot->counts[i]));
	return json_pack("{so,so,so,so,so,so,sI,so}", "counts", counts,
			 "samples", gp_page_count(spot->total),
			 "kernel", gp_page_text(place->kernel), "file", gp_page_text(place->file),
			 "function", gp_page_text(place->function),
			 "instruction", gp_page_text(place->instruction),
			 "line", (json_int_t)place->line,
			 "address", failed ? NULL : json_sprintf("0x%jx", spot->address));
}

static json_t *describe_hot_spots(const struct gpuperf_hotspot *spots, size_t count)
{
	json_t *list = json_array();

	for (size_t i = 0; i < count && i < MAX_HOT_SPOTS; i++)
		if (json_array_append_new(list, describe_hot_spot(&spots[i]))) {
			json_decref(list);
			return NULL;
		}
	return list;
}

static int add_profile(json_t *section, const struct gpuperf_profile *profile)
{
	json_t *reasons = json_array();
	int failed = 0;

	for (unsigned int i = 0; i < GPUPERF_STALL_REASONS; i++)
		failed |= json_array_append_new(reasons,
						json_pack("{ss,ss}", "name", gpuperf_stall_name(i),
							  "meaning", gpuperf_stall_meaning(i)));
	return failed | json_object_set_new(section, "profile",
		json_pack("{so,so,so,so,so,so}", "reasons", reasons,
			  "samples", gp_page_count(profile->total),
			  "addresses", gp_page_count(profile->nr_hotspots),
			  "spots", describe_hot_spots(profile->hotspots, profile->nr_hotspots),
			  "kernels", describe_hot_spots(profile->kernels, profile->nr_kernels),
			  "lines", describe_hot_spots(profile->lines, profile->nr_lines)));
}

json_t *gp_section_describe(const struct gpuperf_result *totals, uint64_t origin_ns)
{
	json_t *metrics = json_array(), *sets = json_array(), *advice = json_array(), *section;
	const struct gpuperf_sampling *sampling = totals->samplings[0];
	const struct gpuperf_row *row = totals->rows;
	uint32_t flags = 0;
	int failed = 0;

	for (size_t i = 0; i < totals->nr_columns; i++) {
		failed |= json_array_append_new(metrics, describe_metric(&totals->columns[i]));
		flags |= totals->columns[i].metric->flags;
	}
	if (flags & GPUPERF_METRIC_MAY_BE_LOW)
		failed |= json_array_append_new(advice, json_string(LOW_ADVICE));
	for (size_t i = 0; i < totals->nr_samplings; i++)
		failed |= json_array_append_new(sets, gp_page_text(totals->samplings[i]->label));
	for (uint64_t left = row->problems; left; left &= left - 1) {
		const char *text = gpuperf_state_advice(__builtin_ctzll(left), sampling);

		failed |= text && json_array_append_new(advice, gp_page_text(text));
	}

	section = json_pack("{si,so,so,so,so,so,so,so}", "stream", sampling->stream,
			    "title", gp_page_text(gp_stream_title(sampling).text), "sets", sets,
			    "origin", gp_page_time(totals->origin_ns, origin_ns),
			    "start", gp_page_time(row->start_ns ?: origin_ns, origin_ns),
			    "end", gp_page_time(row->end_ns ?: origin_ns, origin_ns),
			    "advice", advice, "metrics", metrics);
	if (!failed && !add_account(section, totals) && !add_summary(section, totals) &&
	    !add_provenance(section, sampling->origin) &&
	    !(totals->profile && add_profile(section, totals->profile)))
		return section;
	json_decref(section);
	return NULL;
}
