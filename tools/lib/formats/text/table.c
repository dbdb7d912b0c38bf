// SPDX-License-Identifier: MIT
/* Tables for people: a line for each metric, or for a series, a line for each row. */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include <gpuperf/device.h>

#include "text.h"

#define VALUE_WIDTH 16
#define SERIES_WIDTH 12
#define SHARE_WIDTH 7
#define TIME_WIDTH 9
#define MAX_NAME_WIDTH 56
/* Intervals of more metrics than this would not fit on a line. */
#define MAX_SERIES_COLUMNS 8

struct table {
	struct gpuperf_sink sink;
	bool started;
	const struct gp_text_stream *titled;	/* whose title stands above */
};

struct table_stream {
	struct gp_text_stream text;
	uint64_t row_reports;
};

static void put_name(struct gp_writer *out, const char *before, const char *name)
{
	gp_write_quoted(out, before, gp_quote_for_terminal(name));
}

/* Put @length bytes of ASCII at the right of @width columns, after two spaces. */
static void put_right(struct gp_writer *out, const char *text, size_t length, size_t width)
{
	size_t pad = 2 + width - MIN(width, length);
	char *end = gp_writer_reserve(out, pad + length);

	if (end)
		gp_writer_commit(out, mempcpy((char *)memset(end, ' ', pad) + pad, text, length));
}

static void put_count(struct gp_writer *out, uint64_t count, size_t width)
{
	char text[GP_NUMBER_ROOM];

	put_right(out, text, gp_put_count(text, count) - text, width);
}

static void put_word(struct gp_writer *out, const char *word, size_t width)
{
	put_right(out, word, strlen(word), width);
}

/* A saturated count is too low, so it gets a star. */
static void put_value(struct gp_writer *out, const struct gpuperf_column *column, size_t row,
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

static void put_percent(struct gp_writer *out, double percent, size_t width)
{
	int tenths = (int)lround(percent * 10);
	char text[GP_NUMBER_ROOM];

	put_right(out, text, snprintf(text, sizeof(text), "%d.%d%%", tenths / 10, tenths % 10),
		  width);
}

static int table_columns(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			 const struct gpuperf_result *result)
{
	struct gp_text_stream *stream = (struct gp_text_stream *)base;
	int ret = gp_text_stream_reset(stream, result, gp_quote_for_terminal);
	const struct gpuperf_sampling *sampling = base->sampling;
	struct table *table = (struct table *)sink;
	struct gp_writer *out = &stream->label;

	gp_write_text(out, gpuperf_gpu_title(sampling->gpu).text);
	put_name(out, " ", sampling->unit->name);
	for (size_t i = 0; i < result->nr_samplings; i++)
		put_name(out, i ? ", " : ": ", result->samplings[i]->label);
	gp_write_text(out, result->nr_samplings > 1 ? " in turn" : "");
	/* SPM counts its period in shader clocks, so a slower GPU reports less often. */
	if (sampling->period_ns)
		gp_write_format(out, ", every %s%s",
				gpuperf_duration_text(sampling->period_ns).text,
				sampling->format->id == GPUPERF_FORMAT_SPM ? " at full clock" : "");
	gp_write_text(out, "\n");

	if (table->titled == stream)
		table->titled = NULL;
	return ret ?: gp_writer_status(out);
}

/* Returns false if the stream's title stands above already. */
static bool put_title(struct table *table, const struct gp_text_stream *stream)
{
	if (table->titled == stream)
		return false;
	gp_write_text(&table->sink.out, table->started ? "\n" : "");
	gp_write(&table->sink.out, stream->label.data, stream->label.used);
	table->titled = stream;
	table->started = true;
	return true;
}

/* Such as "600ms measured, 390ms yield, 10ms edge". */
static void put_account(struct gp_writer *out, const struct gpuperf_result *result, size_t row)
{
	size_t count;
	const struct gpuperf_unmeasured *parts = gp_unmeasured_in(result, row, &count);

	gp_write_format(out, "%s measured",
			gpuperf_duration_text(result->rows[row].measured_ns).text);
	for (size_t i = 0; i < count; i++)
		gp_write_format(out, ", %s %s", gpuperf_duration_text(parts[i].ns).text,
				gpuperf_gap_name(parts[i].cause));
}

static void put_loss(struct gp_writer *out, const struct gpuperf_row *row, const char *noun)
{
	gp_write_format(out, "%" PRIu64 " %s%s, %" PRIu64 " lost", row->reports, noun,
			row->reports == 1 ? "" : "s", row->lost);
	if (row->estimated)
		gp_write_format(out, " (%" PRIu64 " of them an estimate)", row->estimated);
	if (row->gap) {
		gp_write_format(out, ", %" PRIu64 " gap%s: ", row->gaps,
				row->gaps == 1 ? "" : "s");
		gp_write_gaps(out, row->gap, "", ", ");
	}
	gp_write_text(out, "\n");
}

static uint64_t since_origin(const struct gpuperf_result *result, uint64_t time_ns)
{
	return time_ns - MIN(time_ns, result->origin_ns);
}

static void put_summary(struct gpuperf_sink *sink, const struct gpuperf_result *result,
			size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	struct gp_writer *out = &sink->out;
	uint64_t all = 0;

	if (sink->query.interval_ns)
		gp_write_format(out, "at %s: ",
				gpuperf_duration_text(since_origin(result, row->start_ns)).text);
	if (row->owner != GPUPERF_OWNER_ALL) {
		for (size_t i = 0; i < result->nr_rows; i++)
			all += result->rows[i].elapsed_ns;
		gp_write_format(out, "%s%s, ", row->owner == GPUPERF_OWNER_IDLE ? "" : "context ",
				gp_owner_text(row).text);
		gp_write_real(out, "", gp_round_for_table(gp_percent(row->elapsed_ns, all)));
		gp_write_text(out, "% of the time: ");
	}
	gp_write_format(out, "%s, ", gpuperf_duration_text(row->elapsed_ns).text);
	put_loss(out, row, "report");
	put_account(out, result, index);
	gp_write_text(out, "\n\n");
}

static void put_list(struct gp_writer *out, const struct gp_text_stream *stream,
		     const struct gpuperf_result *result, size_t row)
{
	size_t width = 0;

	for (size_t i = 0; i < result->nr_columns; i++)
		width = MAX(width, MIN(gp_text_width(stream->symbols[i]), MAX_NAME_WIDTH));

	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];
		size_t pad = width - MIN(width, gp_text_width(stream->symbols[i]));
		unsigned int state = column->states[row];

		gp_write_format(out, "  %s", stream->symbols[i]);
		put_value(out, column, row, pad + VALUE_WIDTH);
		put_name(out, "  ", column->metric->units);
		if (state != GPUPERF_VALUE_EXACT)
			gp_write_format(out, "  (%s)", gpuperf_state_name(state));
		if (result->nr_samplings > 1 && GPUPERF_HAS_VALUE(state)) {
			put_percent(out, 100 * column->shares[row], 0);
			gp_write_text(out, " of the time");
		}
		gp_write_text(out, "\n");
	}
}

static void put_profile(struct gpuperf_sink *sink, const struct gpuperf_profile *profile)
{
	size_t shown = gp_hot_spots(sink, profile, GP_USUAL_HOT_SPOTS);
	struct gp_writer *out = &sink->out;

	gp_write_format(out, "  %8s  %12s  %-12s", "overhead", "samples", "address");
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
		if (gp_has_reason(profile, reason))
			put_word(out, gpuperf_stall_name(reason), 6);
	gp_write_text(out, "\n");

	for (size_t i = 0; i < shown; i++) {
		const struct gpuperf_hotspot *spot = &profile->hotspots[i];

		put_percent(out, gp_percent(spot->total, profile->total), 8);
		gp_write_format(out, "  %12" PRIu64 "  0x%-10" PRIx64, spot->total, spot->ip);
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			if (gp_has_reason(profile, reason))
				put_percent(out, gp_percent(spot->counts[reason], spot->total),
					    MAX(6, strlen(gpuperf_stall_name(reason))));
		gp_write_text(out, "\n");
	}
	gp_write_format(out, "\n%zu of %zu addresses; %" PRIu64 " samples in all\n",
			shown, profile->nr_hotspots, profile->total);
}

static bool shows_shares(const struct gpuperf_sink *sink, const struct gpuperf_result *result)
{
	return result->nr_samplings > 1 && sink->query.interval_ns;
}

/* With no @result, the headings. */
static void put_series_key(struct gpuperf_sink *sink, const struct gpuperf_result *result,
			   size_t row)
{
	struct gpuperf_text shown;
	struct gp_key key;

	gp_row_key(sink->query.flags, result, row, &key);
	for (const struct gp_key_field *field = key.fields; key.count--; field++) {
		gp_printable(shown.text, sizeof(shown.text), result ? field->text : field->name);
		put_word(&sink->out, *shown.text ? shown.text : "-", SERIES_WIDTH);
	}
}

static void put_series_heading(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			       const struct gpuperf_result *result)
{
	struct gp_writer *out = &sink->out;

	gp_write_format(out, "%14s  %8s  %8s", "end", "reports", "lost");
	if (sink->query.interval_ns)
		put_word(out, "measured", TIME_WIDTH);
	put_series_key(sink, NULL, 0);
	for (size_t i = 0; i < result->nr_columns; i++) {
		put_word(out, stream->symbols[i], SERIES_WIDTH);
		if (shows_shares(sink, result))
			put_word(out, "share", SHARE_WIDTH);
	}
	gp_write_text(out, "\n");
}

static void put_series_row(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			   const struct gpuperf_result *result, size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	uint64_t time = since_origin(result, row->end_ns);
	struct gp_writer *out = &sink->out;

	gp_write_format(out, "%6" PRIu64 ".%06" PRIu64 "s", time / 1000000000,
			time / 1000 % 1000000);
	put_count(out, row->reports, 8);
	put_count(out, row->lost, 8);
	if (sink->query.interval_ns)
		put_word(out, gpuperf_duration_text(row->measured_ns).text, TIME_WIDTH);
	put_series_key(sink, result, index);
	for (size_t i = 0; i < result->nr_columns; i++) {
		put_value(out, &result->columns[i], index,
			  MAX(SERIES_WIDTH, strlen(stream->symbols[i])));
		if (shows_shares(sink, result))
			put_percent(out, 100 * result->columns[i].shares[index], SHARE_WIDTH);
	}
	gp_write_text(out, row->gap ? "  gap: " : "");
	gp_write_gaps(out, row->gap, "", ", ");
	gp_write_text(out, row->problems ? "  " : "");
	gp_write_problems(out, row->problems, "", ", ");
	gp_write_text(out, "\n");
}

static int table_result(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			const struct gpuperf_result *result)
{
	const struct gp_text_stream *stream = (struct gp_text_stream *)base;
	bool series = !result->profile &&
		      (sink->query.flags & GPUPERF_QUERY_EACH ||
		       (sink->query.interval_ns && result->nr_columns <= MAX_SERIES_COLUMNS));
	bool titled = put_title((struct table *)sink, stream);

	if (series && titled)
		put_series_heading(sink, stream, result);
	for (size_t row = 0; row < result->nr_rows; row++) {
		((struct table_stream *)base)->row_reports += result->rows[row].reports;
		if (series) {
			put_series_row(sink, stream, result, row);
			continue;
		}
		gp_write_text(&sink->out, titled && !row ? "" : "\n");
		put_summary(sink, result, row);
		if (result->profile && gp_has_stall_counts(result->rows))
			put_profile(sink, result->profile);
		else
			put_list(&sink->out, stream, result, row);
	}
	return 0;
}

/* After results in parts, the loss of the whole. */
static int table_finish(struct gpuperf_sink *sink)
{
	bool each = sink->query.flags & GPUPERF_QUERY_EACH;
	struct gp_writer *out = &sink->out;

	if (!each && !sink->query.interval_ns && !(sink->query.flags & GPUPERF_QUERY_PER_CONTEXT))
		return 0;

	gp_write_text(out, ((struct table *)sink)->started ? "\n" : "");
	for (size_t i = 0; i < sink->nr_streams; i++) {
		const struct gp_sink_stream *stream = sink->streams[i];
		struct gpuperf_row total;

		if (!stream)
			continue;
		gp_write_count(out, "gpuperf", stream->sampling->gpu->index);
		put_name(out, " ", stream->sampling->unit->name);
		gp_write_text(out, " in all: ");
		total = stream->total;
		/* The first report only starts a row. */
		if (each)
			total.reports = ((const struct table_stream *)stream)->row_reports;
		put_loss(out, &total, each ? "row" : "report");
	}
	return 0;
}

const struct gp_sink_ops gp_table_ops = {
	.name = "table",
	.flags = GP_SINK_PROGRESSIVE,
	.max_streams = GP_TEXT_STREAMS,
	.sink_size = sizeof(struct table),
	.stream_size = sizeof(struct table_stream),
	.columns = table_columns,
	.result = table_result,
	.finish = table_finish,
	.free_stream = gp_text_stream_free,
};
