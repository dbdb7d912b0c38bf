// SPDX-License-Identifier: MIT
/*
 * A result as series. A common metric has a family of its own, in base units. Any other
 * metric's symbol is a label, since vendors' names and units would break the rules for families.
 */

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "analysis/stretch.h"
#include "base/array.h"
#include "exposition.h"
#include "formats/text/text.h"
#include "metrics/common.h"

#define MEASURED_HELP "Time that the counter of this name stands for. Divide its rate by this rate."

enum {
	VALUE, COUNT, COUNT_MEASURED, SHARE, HOT_SPOT, STALLS, ELAPSED, MEASURED, UNMEASURED,
	PROBLEM, MAY_BE_LOW, REGIONS, REPORTS, LOST, GAPS, UPDATED
};

static const struct gp_family families[] = {
	[VALUE] = { "gpuperf_value", "A ratio or a rate over the latest interval." },
	[COUNT] = { "gpuperf_count_total", "A count, in its units." },
	[COUNT_MEASURED] = { "gpuperf_count_measured_seconds_total", MEASURED_HELP },
	[SHARE] = { "gpuperf_share_ratio", "Part of the interval in which a metric was measured." },
	[HOT_SPOT] = { "gpuperf_hot_spot_samples", "EU stall samples in the interval, by ip." },
	[STALLS] = { "gpuperf_stall_samples_total", "EU stall samples at all addresses.", true },
	[ELAPSED] = { "gpuperf_elapsed_seconds_total", "Time, gaps included.", true },
	[MEASURED] = { "gpuperf_measured_seconds_total", "Time that was measured.", true },
	[UNMEASURED] = { "gpuperf_unmeasured_seconds_total", "The rest of the time.", true },
	[PROBLEM] = { "gpuperf_problem", "1 if the problem spoiled part of the latest interval." },
	[MAY_BE_LOW] = { "gpuperf_may_be_low", "1 for a metric whose counters miss some work." },
	[REGIONS] = { "gpuperf_regions_total", "Regions of this name, in each state.", true },
	[REPORTS] = { "gpuperf_reports_total", "Reports read.", true },
	[LOST] = { "gpuperf_lost_reports_total", "Reports lost, estimates included.", true },
	[GAPS] = { "gpuperf_gaps_total", "Gaps, whatever their cause.", true },
	[UPDATED] = { "gpuperf_updated_timestamp_seconds", "When the unit last measured.", true },
};

/* The series in hand, whose labels are those of the group, the row and the value. */
struct exposer {
	struct gp_exposition *exposition;
	struct gp_group *group;
	struct gp_writer row;
};

static struct gp_writer *row_labels(const struct exposer *to)
{
	if (to->row.used)
		gp_write(&to->exposition->labels, to->row.data, to->row.used);
	to->exposition->failed |= to->row.error;
	return &to->exposition->labels;
}

static void label_value(const struct exposer *to, const struct gp_metric_value *metric, bool named)
{
	static const char *const marks[GPUPERF_VALUE_UNMEASURED] = {
		[GPUPERF_VALUE_AT_LEAST] = ",bound=\"lower\"",
		[GPUPERF_VALUE_AT_MOST] = ",bound=\"upper\"",
		[GPUPERF_VALUE_SATURATED] = ",saturated=\"true\"",
	};
	struct gp_writer *labels = row_labels(to);

	if (!named) {
		gp_label(labels, "metric", metric->symbol);
		gp_label(labels, "units", metric->units);
	}
	gp_write_text(labels, metric->mixed ? ",bound=\"mixed\"" : marks[metric->state] ?: "");
}

static bool ends_with(const char *text, int size, const char *end)
{
	int length = (int)strlen(end);

	return size >= length && !strncmp(text + size - length, end, length);
}

/* gpu.busy is gpuperf_busy_ratio, and total.busy_time is gpuperf_busy_seconds_total. */
static void expose_common(const struct exposer *to, const struct gp_metric_value *metric,
			  const struct gpuperf_common *common)
{
	const char *stem = strchr(common->metric->symbol, '.') + 1, *units = common->base_units;
	int size = (int)strlen(stem);
	char name[128];
	const struct gp_family family = { name, common->metric->description };
	/* Dividing keeps round numbers round. */
	const long double value = metric->value / (uint64_t)(1 / common->to_base + 0.5);

	size -= ends_with(stem, size, "_time") ? (int)strlen("_time") : 0;
	units = ends_with(stem, size, units) ? "" : units;
	snprintf(name, sizeof(name), "gpuperf_%.*s%s%s%s", size, stem, *units ? "_" : "", units,
		 metric->count ? "_total" : "");
	label_value(to, metric, true);
	if (!metric->count) {
		gp_series_set(to->exposition, to->group, &family, value);
		return;
	}
	gp_series_increase(to->exposition, to->group, &family, value);

	snprintf(name, sizeof(name), "gpuperf_%.*s_measured_seconds_total", size, stem);
	label_value(to, metric, true);
	gp_series_increase(to->exposition, to->group, &(struct gp_family){ name, MEASURED_HELP },
			   metric->covered_ns / 1e9L);
}

static void expose_metric(const struct exposer *to, const struct gp_metric_value *metric)
{
	const struct gp_common *row = gp_common_find(metric->symbol);
	struct gpuperf_common common;

	/* A file's own metric may have any name. */
	if (row && !strcmp(row->metric.units, metric->units) && !row->part == metric->count) {
		gpuperf_common_metric(row - gp_common_at(0), &common);
		expose_common(to, metric, &common);
		return;
	}

	label_value(to, metric, false);
	if (!metric->count) {
		gp_series_set(to->exposition, to->group, &families[VALUE], metric->value);
		return;
	}
	gp_series_increase(to->exposition, to->group, &families[COUNT], metric->value);
	label_value(to, metric, false);
	gp_series_increase(to->exposition, to->group, &families[COUNT_MEASURED],
			   metric->covered_ns / 1e9L);
}

void gp_expose_metric(struct gp_exposition *exposition, struct gp_group *group,
		      const struct gp_metric_value *metric)
{
	expose_metric(&(struct exposer){ exposition, group }, metric);
}

static void expose_column(const struct exposer *to, const struct gpuperf_column *column, size_t row,
			  bool rotates)
{
	const struct gpuperf_metric *metric = column->metric;
	const union gpuperf_value value = column->values[row];

	if (rotates) {
		gp_label(row_labels(to), "metric", metric->symbol);
		gp_series_set(to->exposition, to->group, &families[SHARE], column->shares[row]);
	}
	if (metric->flags & GPUPERF_METRIC_MAY_BE_LOW) {
		gp_label(row_labels(to), "metric", metric->symbol);
		gp_series_set(to->exposition, to->group, &families[MAY_BE_LOW], 1);
	}
	if (GPUPERF_HAS_VALUE(column->states[row]))
		expose_metric(to, &(struct gp_metric_value){
			.symbol = metric->symbol,
			.units = metric->units,
			.count = metric->flags & GPUPERF_METRIC_ADDITIVE,
			.value = metric->flags & GPUPERF_METRIC_REAL ? value.real :
								       (long double)value.integer,
			.state = column->states[row],
			.covered_ns = column->covered_ns[row],
		});
}

static void count_in_row(const struct exposer *to, int family, long double gain)
{
	row_labels(to);
	gp_series_increase(to->exposition, to->group, &families[family], gain);
}

static void expose_account(const struct exposer *to, const struct gpuperf_result *result,
			   size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	size_t count;
	const struct gpuperf_unmeasured *parts = gp_unmeasured_in(result, index, &count);

	count_in_row(to, ELAPSED, row->elapsed_ns / 1e9L);
	count_in_row(to, MEASURED, row->measured_ns / 1e9L);
	for (size_t i = 0; i < count; i++) {
		gp_label(row_labels(to), "cause", gpuperf_gap_name(parts[i].cause));
		gp_series_increase(to->exposition, to->group, &families[UNMEASURED],
				   parts[i].ns / 1e9L);
	}
	for (unsigned int state = 0; gpuperf_state_name(state); state++) {
		if (state < GPUPERF_VALUE_SATURATED || !gp_problem(state))
			continue;
		gp_label(row_labels(to), "problem", gpuperf_state_name(state));
		gp_series_set(to->exposition, to->group, &families[PROBLEM],
			      row->problems >> state & 1);
	}

	if (row->measured_ns)
		gp_series_set(to->exposition, to->group, &families[UPDATED],
			      to->group->date ?: time(NULL));
}

static void expose_region(const struct exposer *to, const struct gpuperf_region *region)
{
	static const char *const states[] = { "all", "too_short", "overlapped", "unfinished" };
	const uint64_t counts[] = {
		region->count, region->too_short, region->overlapped, region->unfinished
	};

	for (size_t i = 0; i < GP_COUNT(states); i++) {
		gp_label(row_labels(to), "state", states[i]);
		gp_series_increase(to->exposition, to->group, &families[REGIONS], counts[i]);
	}
}

static void expose_stalls(const struct exposer *to, const struct gpuperf_profile *profile,
			  size_t hot_spots, unsigned int reason)
{
	struct gp_writer *labels = &to->exposition->labels;

	for (size_t i = 0; i < profile->nr_hotspots && i < hot_spots; i++) {
		const struct gpuperf_hotspot *spot = &profile->hotspots[i];

		gp_write_format(labels, ",ip=\"0x%" PRIx64 "\"", spot->ip);
		gp_label(labels, "reason", gpuperf_stall_name(reason));
		gp_series_set(to->exposition, to->group, &families[HOT_SPOT], spot->counts[reason]);
	}
	gp_label(labels, "reason", gpuperf_stall_name(reason));
	gp_series_increase(to->exposition, to->group, &families[STALLS], profile->counts[reason]);
}

void gp_label_unit(struct gp_writer *labels, const struct gpuperf_unit_info *unit)
{
	gp_write_format(labels, ",tile=\"%u\"", GPUPERF_UNIT_TILE(unit->id));
	gp_label(labels, "unit", unit->name);
}

void gp_expose_causes(struct gp_exposition *exposition, struct gp_group *group)
{
	for (unsigned int bit = 0; bit < GP_CAUSES; bit++) {
		gp_label(&exposition->labels, "cause", gpuperf_gap_name(1U << bit));
		gp_series_increase(exposition, group, &families[UNMEASURED], 0);
	}
}

void gp_expose_result(struct gp_exposition *exposition, struct gp_group *group, uint32_t flags,
		      const struct gpuperf_result *result, size_t hot_spots)
{
	const struct gpuperf_row *total = result->total, *told = &group->told;
	struct exposer to = { exposition, group };

	group->forgets = flags & (GPUPERF_QUERY_PER_CONTEXT | GPUPERF_QUERY_PER_PROCESS);
	gp_group_renew(exposition, group);
	for (size_t row = 0; row < result->nr_rows; row++) {
		struct gp_key key;

		to.row.used = 0;
		gp_row_key(flags, result, row, &key);
		for (size_t i = 0; i < key.count; i++)
			gp_label(&to.row, key.fields[i].name, key.fields[i].text);

		expose_account(&to, result, row);
		if (result->regions)
			expose_region(&to, &result->regions[row]);
		for (size_t i = 0; i < result->nr_columns; i++)
			expose_column(&to, &result->columns[i], row, result->nr_samplings > 1);
	}
	/* Rows can overlap, and would count a long gap once for each interval. */
	gp_series_increase(exposition, group, &families[GAPS], total->gaps - told->gaps);
	gp_series_increase(exposition, group, &families[REPORTS], total->reports - told->reports);
	gp_series_increase(exposition, group, &families[LOST], total->lost - told->lost);
	group->told = *total;

	for (unsigned int reason = 0; result->profile && reason < GPUPERF_STALL_REASONS; reason++)
		if (gp_has_reason(result->profile, reason))
			expose_stalls(&to, result->profile, hot_spots, reason);
	gp_writer_close(&to.row);
}
