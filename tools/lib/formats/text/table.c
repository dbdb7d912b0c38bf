// SPDX-License-Identifier: MIT
/* Tables for people: a line for each metric, or for a series, a line for each row. */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include <gpuperf/device.h>

#include "quote.h"
#include "writer.h"

#define VALUE_WIDTH 16
#define SERIES_WIDTH 12
#define SHARE_WIDTH 7
#define MAX_NAME_WIDTH 56
/* Intervals of more metrics than this would not fit on a line. */
#define MAX_SERIES_COLUMNS 8

static void put_name(struct gp_buffer *out, const char *before, const char *name)
{
	gp_buffer_text(out, before);
	gp_buffer_quoted(out, GPUPERF_OUTPUT_TABLE, name);
}

/* Put @length bytes of ASCII at the right of @width columns, after two spaces. */
static void put_right(struct gp_buffer *out, const char *text, size_t length, size_t width)
{
	size_t pad = 2 + width - MIN(width, length);
	char *end = gp_buffer_reserve(out, pad + length);

	if (end)
		gp_buffer_commit(out, mempcpy((char *)memset(end, ' ', pad) + pad, text, length));
}

static void put_count(struct gp_buffer *out, uint64_t count, size_t width)
{
	char text[GP_NUMBER_ROOM];

	put_right(out, text, gp_put_count(text, count) - text, width);
}

static void put_word(struct gp_buffer *out, const char *word, size_t width)
{
	put_right(out, word, strlen(word), width);
}

/* A saturated count is too low. */
static void put_value(struct gp_buffer *out, const struct gpuperf_column *column, size_t row,
		      size_t width)
{
	char text[GP_NUMBER_ROOM + 1], *end = text;

	if (column->states[row] == GPUPERF_VALUE_SATURATED)
		*end++ = '*';
	if (!GPUPERF_HAS_VALUE(column->states[row]))
		*end++ = '-';
	else if (column->metric->flags & GPUPERF_METRIC_REAL)
		end = gp_put_real(end, gp_round_for_table(column->values[row].real));
	else
		end = gp_put_count(end, column->values[row].integer);
	put_right(out, text, end - text, width);
}

static void put_percent(struct gp_buffer *out, double percent, size_t width)
{
	int tenths = (int)lround(percent * 10);
	char text[GP_NUMBER_ROOM];

	put_right(out, text, snprintf(text, sizeof(text), "%d.%d%%", tenths / 10, tenths % 10),
		  width);
}

static int prepare(struct gpuperf_output *output, struct gp_unit *unit,
		   const struct gpuperf_result *result)
{
	const struct gpuperf_sampling *sampling = unit->sampling;
	struct gp_buffer *out = &unit->label;

	gp_buffer_text(out, gpuperf_gpu_title(sampling->gpu).text);
	put_name(out, " ", sampling->unit->name);
	for (size_t i = 0; i < result->nr_samplings; i++)
		put_name(out, i ? ", " : ": ", result->samplings[i]->label);
	gp_buffer_text(out, result->nr_samplings > 1 ? " in turn" : "");
	/* SPM counts its period in shader clocks, so a slower GPU reports less often. */
	if (sampling->period_ns)
		gp_buffer_printf(out, ", every %s%s",
				 gpuperf_duration_text(sampling->period_ns).text,
				 sampling->format->id == GPUPERF_FORMAT_SPM ? " at full clock" : "");
	gp_buffer_text(out, "\n");

	if (output->headed == unit)
		output->headed = NULL;
	return 0;
}

/* Returns true if it had to name the unit. */
static bool put_title(struct gpuperf_output *output, const struct gp_unit *unit)
{
	if (output->headed == unit)
		return false;
	gp_buffer_text(&output->text, output->has_header ? "\n" : "");
	gp_buffer_append(&output->text, unit->label.data, unit->label.used);
	output->headed = unit;
	output->has_header = true;
	return true;
}

static void put_loss(struct gp_buffer *out, const struct gpuperf_row *row, const char *noun)
{
	gp_buffer_printf(out, "%" PRIu64 " %s%s, %" PRIu64 " lost", row->reports, noun,
			 row->reports == 1 ? "" : "s", row->lost);
	if (row->estimated)
		gp_buffer_printf(out, " (%" PRIu64 " of them an estimate)", row->estimated);
	if (row->gap) {
		gp_buffer_printf(out, ", %" PRIu64 " gap%s: ", row->gaps,
				 row->gaps == 1 ? "" : "s");
		gp_put_gaps(out, row->gap, "", ", ");
	}
	gp_buffer_text(out, "\n");
}

static uint64_t since_origin(const struct gpuperf_result *result, uint64_t time_ns)
{
	return time_ns - MIN(time_ns, result->origin_ns);
}

static void put_summary(struct gpuperf_output *output, const struct gpuperf_result *result,
			const struct gpuperf_row *row)
{
	struct gp_buffer *out = &output->text;
	uint64_t all = 0;

	if (output->options.interval_ns)
		gp_buffer_printf(out, "at %s: ",
				 gpuperf_duration_text(since_origin(result, row->start_ns)).text);
	if (row->owner != GPUPERF_OWNER_ALL) {
		for (size_t i = 0; i < result->nr_rows; i++)
			all += result->rows[i].elapsed_ns;
		gp_buffer_printf(out, "%s%s, ", row->owner == GPUPERF_OWNER_IDLE ? "" : "context ",
				 gp_owner_text(row).text);
		gp_buffer_real(out, "", gp_round_for_table(gp_percent(row->elapsed_ns, all)));
		gp_buffer_text(out, "% of the time: ");
	}
	gp_buffer_printf(out, "%s, ", gpuperf_duration_text(row->elapsed_ns).text);
	put_loss(out, row, "report");
	gp_buffer_text(out, "\n");
}

static void put_list(struct gp_buffer *out, const struct gp_unit *unit,
		     const struct gpuperf_result *result, size_t row)
{
	size_t width = 0;

	for (size_t i = 0; i < result->nr_columns; i++)
		width = MAX(width, MIN(gp_text_width(unit->names[i]), MAX_NAME_WIDTH));

	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];
		size_t pad = width - MIN(width, gp_text_width(unit->names[i]));
		unsigned int state = column->states[row];

		gp_buffer_printf(out, "  %s", unit->names[i]);
		put_value(out, column, row, pad + VALUE_WIDTH);
		put_name(out, "  ", column->metric->units);
		if (state != GPUPERF_VALUE_EXACT)
			gp_buffer_printf(out, "  (%s)", gpuperf_state_name(state));
		if (result->nr_samplings > 1 && GPUPERF_HAS_VALUE(state)) {
			put_percent(out, 100 * column->shares[row], 0);
			gp_buffer_text(out, " of the time");
		}
		gp_buffer_text(out, "\n");
	}
}

static void put_profile(struct gpuperf_output *output, const struct gpuperf_profile *profile)
{
	size_t shown = gp_hot_spots(output, profile);
	struct gp_buffer *out = &output->text;

	gp_buffer_printf(out, "  %8s  %12s  %-12s", "overhead", "samples", "address");
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
		if (gp_has_reason(profile, reason))
			put_word(out, gpuperf_stall_name(reason), 6);
	gp_buffer_text(out, "\n");

	for (const struct gpuperf_hotspot *spot = profile->hotspots; shown--; spot++) {
		put_percent(out, gp_percent(spot->total, profile->total), 8);
		gp_buffer_printf(out, "  %12" PRIu64 "  0x%-10" PRIx64, spot->total, spot->ip);
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			if (gp_has_reason(profile, reason))
				put_percent(out, gp_percent(spot->counts[reason], spot->total),
					    MAX(6, strlen(gpuperf_stall_name(reason))));
		gp_buffer_text(out, "\n");
	}
	gp_buffer_printf(out, "\n%zu of %zu addresses; %" PRIu64 " samples in all\n",
			 gp_hot_spots(output, profile), profile->nr_hotspots, profile->total);
}

static bool shows_shares(const struct gpuperf_output *output, const struct gpuperf_result *result)
{
	return result->nr_samplings > 1 && output->options.interval_ns;
}

static void put_series_heading(struct gpuperf_output *output, const struct gp_unit *unit,
			       const struct gpuperf_result *result)
{
	struct gp_buffer *out = &output->text;

	gp_buffer_printf(out, "%14s  %8s  %8s", "end", "reports", "lost");
	if (output->options.flags & GPUPERF_OUTPUT_PER_CONTEXT)
		put_word(out, "context", SERIES_WIDTH);
	for (size_t i = 0; i < result->nr_columns; i++) {
		put_word(out, unit->names[i], SERIES_WIDTH);
		if (shows_shares(output, result))
			put_word(out, "share", SHARE_WIDTH);
	}
	gp_buffer_text(out, "\n");
}

static void put_series_row(struct gpuperf_output *output, const struct gp_unit *unit,
			   const struct gpuperf_result *result, size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	uint64_t time = since_origin(result, row->end_ns);
	struct gp_buffer *out = &output->text;

	gp_buffer_printf(out, "%6" PRIu64 ".%06" PRIu64 "s", time / 1000000000,
			 time / 1000 % 1000000);
	put_count(out, row->reports, 8);
	put_count(out, row->lost, 8);
	if (output->options.flags & GPUPERF_OUTPUT_PER_CONTEXT)
		put_word(out, gp_owner_text(row).text, SERIES_WIDTH);
	for (size_t i = 0; i < result->nr_columns; i++) {
		put_value(out, &result->columns[i], index,
			  MAX(SERIES_WIDTH, strlen(unit->names[i])));
		if (shows_shares(output, result))
			put_percent(out, 100 * result->columns[i].shares[index], SHARE_WIDTH);
	}
	gp_buffer_text(out, row->gap ? "  gap: " : "");
	gp_put_gaps(out, row->gap, "", ", ");
	gp_buffer_text(out, row->problems ? "  " : "");
	gp_put_problems(out, row->problems, "", ", ");
	gp_buffer_text(out, "\n");
}

static int write_result(struct gpuperf_output *output, struct gp_unit *unit,
			const struct gpuperf_result *result)
{
	bool series = !result->profile &&
		      (output->options.flags & GPUPERF_OUTPUT_EACH ||
		       (output->options.interval_ns && result->nr_columns <= MAX_SERIES_COLUMNS));
	bool titled = put_title(output, unit);

	if (series && titled)
		put_series_heading(output, unit, result);
	for (size_t row = 0; row < result->nr_rows; row++) {
		if (series) {
			put_series_row(output, unit, result, row);
			continue;
		}
		gp_buffer_text(&output->text, titled && !row ? "" : "\n");
		put_summary(output, result, &result->rows[row]);
		if (result->profile)
			put_profile(output, result->profile);
		else
			put_list(&output->text, unit, result, row);
	}
	return 0;
}

/* After results in parts, the loss of the whole. */
static int finish(struct gpuperf_output *output)
{
	if (!output->options.interval_ns &&
	    !(output->options.flags & (GPUPERF_OUTPUT_EACH | GPUPERF_OUTPUT_PER_CONTEXT)))
		return 0;

	gp_buffer_text(&output->text, output->has_header ? "\n" : "");
	for (size_t i = 0; i < output->nr_units; i++) {
		const struct gp_unit *unit = output->units[i];

		if (!unit)
			continue;
		gp_buffer_count(&output->text, "gpuperf", unit->sampling->gpu->index);
		put_name(&output->text, " ", unit->sampling->unit->name);
		gp_buffer_text(&output->text, " in all: ");
		/* The first report only starts a row. */
		put_loss(&output->text, &unit->sum,
			 output->options.flags & GPUPERF_OUTPUT_EACH ? "row" : "report");
	}
	return 0;
}

const struct gp_writer gp_table_writer = {
	.prepare = prepare,
	.write = write_result,
	.finish = finish,
};
