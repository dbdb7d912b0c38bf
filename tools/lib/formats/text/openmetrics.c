// SPDX-License-Identifier: MIT
/*
 * OpenMetrics, in the subset that Prometheus's older text format shares: gauges
 * only. A metric's symbol is a label, since vendors' names and units would break
 * the rules for family names.
 */

#include <inttypes.h>
#include <time.h>

#include "writer.h"

enum family { VALUE, SHARE, STALLS, ELAPSED, PROBLEM, REPORTS, LOST, GAPS, UPDATED };

static const struct {
	const char *name;
	const char *help;
} families[GP_FAMILIES] = {
	[VALUE] = { "gpuperf_value", "A metric over the latest interval; absent if not measured" },
	[SHARE] = { "gpuperf_share_ratio", "Part of the interval in which a metric was measured" },
	[STALLS] = { "gpuperf_stall_samples", "EU stall samples in the interval at a hot address" },
	[ELAPSED] = { "gpuperf_elapsed_seconds",
		      "Length of the interval, or a context's part of it" },
	[PROBLEM] = { "gpuperf_problem", "1 if the problem spoiled part of the interval" },
	[REPORTS] = { "gpuperf_reports", "Reports read since sampling started" },
	[LOST] = { "gpuperf_lost_reports", "Reports lost since sampling started, with estimates" },
	[GAPS] = { "gpuperf_gaps", "Gaps since sampling started" },
	[UPDATED] = { "gpuperf_updated_timestamp_seconds", "When the unit last gave a result" },
};

static const enum gpuperf_value_state problems[] = {
	GPUPERF_VALUE_SATURATED, GPUPERF_VALUE_NOT_COUNTING, GPUPERF_VALUE_WRAPPED,
};

static void put_label(struct gp_buffer *out, const char *before, const char *value)
{
	gp_buffer_text(out, before);
	gp_buffer_quoted(out, GPUPERF_OUTPUT_OPENMETRICS, value);
}

static int prepare(struct gpuperf_output *output, struct gp_unit *unit,
		   const struct gpuperf_result *result)
{
	const struct gpuperf_gpu *gpu = unit->sampling->gpu;

	gp_buffer_printf(&unit->label, "{device=\"%u\",simulated=\"%s\"", gpu->index,
			 gp_is_simulated(unit->sampling) ? "true" : "false");
	put_label(&unit->label, ",address=", gpu->info->address);
	put_label(&unit->label, ",platform=", gpu->info->platform);
	put_label(&unit->label, ",unit=", unit->sampling->unit->name);
	return 0;
}

/* Start a sample, and leave its labels open. */
static struct gp_buffer *sample(struct gp_unit *unit, enum family family,
				const struct gpuperf_row *row)
{
	struct gp_buffer *out = &unit->families[family];

	gp_buffer_text(out, out->used ? "\n" : "");
	gp_buffer_text(out, families[family].name);
	gp_buffer_append(out, unit->label.data, unit->label.used);
	if (row && row->owner != GPUPERF_OWNER_ALL)
		put_label(out, ",context=", gp_owner_text(row).text);
	return out;
}

static void put_row(struct gp_unit *unit, const struct gpuperf_result *result, size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	struct gp_buffer *out;

	gp_buffer_real(sample(unit, ELAPSED, row), "} ", (double)row->elapsed_ns / 1e9);
	for (size_t i = 0; i < sizeof(problems) / sizeof(*problems); i++)
		gp_buffer_printf(sample(unit, PROBLEM, row), ",problem=\"%s\"} %d",
				 gpuperf_state_name(problems[i]),
				 (int)(row->problems >> problems[i] & 1));

	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];

		if (result->nr_samplings > 1) {
			out = sample(unit, SHARE, row);
			gp_buffer_printf(out, ",metric=%s", unit->names[i]);
			gp_buffer_real(out, "} ", column->shares[index]);
		}
		if (!GPUPERF_HAS_VALUE(column->states[index]))
			continue;
		out = sample(unit, VALUE, row);
		gp_buffer_printf(out, ",metric=%s", unit->names[i]);
		put_label(out, ",units=", column->metric->units);
		gp_buffer_text(out, column->states[index] == GPUPERF_VALUE_SATURATED ?
				    ",saturated=\"true\"} " : "} ");
		gp_buffer_value(out, column, index);
	}
}

static void put_profile(struct gpuperf_output *output, struct gp_unit *unit,
			const struct gpuperf_profile *profile)
{
	for (size_t i = 0; i < gp_hot_spots(output, profile); i++)
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			if (gp_has_reason(profile, reason))
				gp_buffer_printf(sample(unit, STALLS, NULL),
						 ",ip=\"0x%" PRIx64 "\",reason=\"%s\"} %" PRIu64,
						 profile->hotspots[i].ip,
						 gpuperf_stall_name(reason),
						 profile->hotspots[i].counts[reason]);
}

static void put_family(struct gpuperf_output *output, enum family family)
{
	struct gp_buffer *out = &output->text;
	size_t start = out->used;

	for (size_t i = 0; i < output->nr_units; i++) {
		const struct gp_buffer *samples = output->units[i] ?
						  &output->units[i]->families[family] : NULL;

		if (!samples || !samples->used)
			continue;
		if (out->used == start)
			gp_buffer_printf(out, "# HELP %s %s.\n# TYPE %s gauge\n",
					 families[family].name,
					 families[family].help, families[family].name);
		gp_buffer_append(out, samples->data, samples->used);
		gp_buffer_text(out, "\n");
		out->failed |= samples->failed;
	}
}

static int expose(struct gpuperf_output *output)
{
	bool news = false;

	for (size_t i = 0; i < output->nr_units; i++) {
		if (output->units[i] && output->units[i]->unwritten) {
			output->units[i]->unwritten = false;
			news = true;
		}
	}
	if (!news)
		return 0;

	for (enum family family = VALUE; family < GP_FAMILIES; family++)
		put_family(output, family);
	gp_buffer_text(&output->text, "# EOF\n");
	return gp_output_flush(output);
}

/* Expose once every unit has news, or sooner if a slow one would hold up the rest. */
static int write_result(struct gpuperf_output *output, struct gp_unit *unit,
			const struct gpuperf_result *result)
{
	int ret = unit->unwritten ? expose(output) : 0;

	for (enum family family = VALUE; family < GP_FAMILIES; family++)
		unit->families[family].used = 0;
	for (size_t i = 0; i < result->nr_rows; i++)
		put_row(unit, result, i);
	if (result->profile)
		put_profile(output, unit, result->profile);
	gp_buffer_count(sample(unit, REPORTS, NULL), "} ", unit->sum.reports);
	gp_buffer_count(sample(unit, LOST, NULL), "} ", unit->sum.lost);
	gp_buffer_count(sample(unit, GAPS, NULL), "} ", unit->sum.gaps);
	gp_buffer_count(sample(unit, UPDATED, NULL), "} ", time(NULL));
	unit->unwritten = true;

	for (size_t i = 0; i < output->nr_units; i++)
		if (output->units[i] && !output->units[i]->unwritten)
			return ret;
	return ret ?: expose(output);
}

const struct gp_writer gp_openmetrics_writer = {
	.prepare = prepare,
	.write = write_result,
	.finish = expose,
};
