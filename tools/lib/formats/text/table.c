// SPDX-License-Identifier: MIT
/* Tables for people: a line for each metric, or for a series, a line for each row. */

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include <gpuperf/device.h>

#include "analysis/words.h"
#include "table.h"

#define DATE_WIDTH	27
#define END_WIDTH	11
#define REPORTS_WIDTH	7
#define LOST_WIDTH	4
#define TIME_WIDTH	9
#define KEY_WIDTH	10
#define CELL_WIDTH	8
#define SHARE_WIDTH	6

struct table {
	struct gpuperf_sink sink;
	bool started;
	const struct gp_text_stream *titled;	/* whose title stands above */
};

struct table_stream {
	struct gp_text_stream text;
	uint64_t row_reports;
	uint64_t run;			/* of its latest result */
	bool series;			/* it gets a line for each row */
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

/* A cell has no room for a word of units, a space or a percent sign. */
static void put_cell(struct gp_writer *out, const struct gpuperf_column *column, size_t row,
		     size_t width)
{
	const char *units = gpuperf_quantity_units(column->metric->units);
	struct gpuperf_text value = gp_table_value(column, row, units);
	char *space = strchr(value.text, ' ');

	if (space)
		memmove(space, space + 1, strlen(space));
	*strchrnul(value.text, '%') = '\0';
	put_word(out, value.text, width);
}

static void put_percent(struct gp_writer *out, double percent, size_t width)
{
	put_word(out, gp_percent_text(percent).text, width);
}

void gp_table_wrap(struct gp_writer *out, size_t start, size_t width)
{
	size_t line = start, space = 0;

	for (size_t at = start; at < out->used; at++) {
		if (out->data[at] == '\n') {
			line = at + 1;
			continue;
		}
		if (out->data[at] == ' ')
			space = at;
		if (at - line >= width && space > line) {
			out->data[space] = '\n';
			line = space + 1;
		}
	}
}

/* Someone who names metrics, or asks for a series, wants only that. */
static int table_open(struct gpuperf_sink *sink)
{
	struct gpuperf_query *query = &sink->query;

	if (!query->metrics && !query->interval_ns && !(query->flags & GPUPERF_QUERY_EACH))
		query->flags |= GPUPERF_QUERY_SUMMARY;
	return 0;
}

static bool shows_shares(const struct gpuperf_sink *sink, const struct gpuperf_result *result)
{
	return result->nr_samplings > 1 && sink->query.interval_ns;
}

static size_t cell_width(const char *symbol)
{
	return MAX(CELL_WIDTH, gp_text_width(symbol));
}

/* Processes get a table of their own. */
static uint32_t series_flags(const struct gpuperf_sink *sink)
{
	return sink->query.flags & ~GPUPERF_QUERY_PER_PROCESS;
}

static bool fits_a_series(const struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			  const struct gpuperf_result *result)
{
	size_t width = sink->wall_clock ? DATE_WIDTH : END_WIDTH;
	struct gp_key key;

	if (result->profile || result->processes ||
	    !(sink->query.interval_ns || sink->query.flags & GPUPERF_QUERY_EACH))
		return false;

	gp_row_key(series_flags(sink), NULL, 0, &key);
	width += 2 + REPORTS_WIDTH + 2 + LOST_WIDTH;
	width += key.count * (2 + KEY_WIDTH) + (sink->query.interval_ns ? 2 + TIME_WIDTH : 0);
	for (size_t i = 0; i < result->nr_columns; i++)
		width += 2 + cell_width(stream->symbols[i]) +
			 (shows_shares(sink, result) ? 2 + SHARE_WIDTH : 0);
	return width <= sink->width;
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
	gp_table_wrap(out, 0, sink->width);

	((struct table_stream *)base)->series = !ret && fits_a_series(sink, stream, result);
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

static void put_loss(struct gp_writer *out, const struct gpuperf_sampling *sampling,
		     const struct gpuperf_row *row, const char *noun)
{
	gp_write_format(out, "%" PRIu64 " %s%s, %" PRIu64, row->reports, noun,
			row->reports == 1 ? "" : "s", row->lost);
	/* A report may be the sum of thousands. */
	if (row->lost && sampling->sample_period_ns)
		gp_write_text(out, row->lost == 1 ? " sample" : " samples");
	gp_write_text(out, " lost");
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

static void put_context_process(struct gp_writer *out, const struct gpuperf_process *process)
{
	struct gpuperf_text name;

	if (!process)
		return;
	gp_printable(name.text, sizeof(name.text), process->name);
	gp_write_format(out, " of %s (pid %d)", name.text, process->pid);
}

static void put_row_heading(struct gpuperf_sink *sink, const struct gpuperf_result *result,
			    size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	const struct gpuperf_text date = gp_stream_date(sink->streams[result->samplings[0]->stream],
							row->start_ns);
	struct gp_writer *out = &sink->out;
	size_t start = out->used;
	uint64_t all = 0;

	if (sink->wall_clock && *date.text)
		gp_write_format(out, "from %s: ", date.text);
	else if (sink->query.interval_ns || sink->query.flags & GPUPERF_QUERY_EACH)
		gp_write_format(out, "at %s: ",
				gpuperf_duration_text(since_origin(result, row->start_ns)).text);
	if (result->regions) {
		gp_table_region_title(out, &result->regions[index]);
	} else if (row->owner != GPUPERF_OWNER_ALL) {
		for (size_t i = 0; i < result->nr_rows; i++)
			all += result->rows[i].elapsed_ns;
		gp_write_format(out, "%s%s", row->owner == GPUPERF_OWNER_IDLE ? "" : "context ",
				gp_owner_text(row).text);
		put_context_process(out, gp_context_process(result, index));
		gp_write_text(out, ", ");
		gp_write_real(out, "", gp_round_for_table(gp_percent(row->elapsed_ns, all)));
		gp_write_text(out, "% of the time: ");
	}
	if (result->runs)
		gp_write_format(out, "mean of %" PRIu64 " run%s, %s%s; reports and loss are sums\n",
				result->runs->count, result->runs->count == 1 ? "" : "s",
				gpuperf_quantity_text(result->runs->elapsed.mean, "ns").text,
				gp_table_spread(&result->runs->elapsed, " ").text);
	gp_write_format(out, "%s, ", gpuperf_duration_text(row->elapsed_ns).text);
	put_loss(out, result->samplings[0], row, "report");
	put_account(out, result, index);
	gp_write_text(out, "\n\n");
	gp_table_wrap(out, start, sink->width);
}

/* With no @result, the headings. */
static void put_series_key(struct gpuperf_sink *sink, const struct gpuperf_result *result,
			   size_t row)
{
	struct gpuperf_text shown;
	struct gp_key key;

	gp_row_key(series_flags(sink), result, row, &key);
	for (const struct gp_key_field *field = key.fields; key.count--; field++) {
		gp_printable(shown.text, sizeof(shown.text), result ? field->text : field->name);
		put_word(&sink->out, *shown.text ? shown.text : "-", KEY_WIDTH);
	}
}

/* A cell has no room to say it. */
static void put_low_metrics(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			    const struct gpuperf_result *result)
{
	struct gp_writer *out = &sink->out;
	size_t start = out->used;

	for (size_t i = 0; i < result->nr_columns; i++)
		if (result->columns[i].metric->flags & GPUPERF_METRIC_MAY_BE_LOW)
			gp_write_format(out, "%s%s", out->used > start ? ", " : GP_MAY_BE_LOW ": ",
					stream->symbols[i]);
	gp_write_text(out, out->used > start ? "\n" : "");
	gp_table_wrap(out, start, sink->width);
}

static void put_series_heading(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			       const struct gpuperf_result *result)
{
	struct gp_writer *out = &sink->out;

	put_low_metrics(sink, stream, result);
	if (sink->wall_clock)
		gp_write_format(out, "%-*s", DATE_WIDTH, "start");
	else
		gp_write_format(out, "%*s", END_WIDTH, "end");
	put_word(out, "reports", REPORTS_WIDTH);
	put_word(out, "lost", LOST_WIDTH);
	if (sink->query.interval_ns)
		put_word(out, "measured", TIME_WIDTH);
	put_series_key(sink, NULL, 0);
	for (size_t i = 0; i < result->nr_columns; i++) {
		put_word(out, stream->symbols[i], CELL_WIDTH);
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
	size_t start = out->used, marks;

	if (sink->wall_clock)
		gp_write_format(out, "%-*s", DATE_WIDTH,
				gp_stream_date(&stream->base, row->start_ns).text);
	else
		gp_write_format(out, "%3" PRIu64 ".%06" PRIu64 "s", time / 1000000000,
				time / 1000 % 1000000);
	put_count(out, row->reports, REPORTS_WIDTH);
	put_count(out, row->lost, LOST_WIDTH);
	if (sink->query.interval_ns)
		put_word(out, gpuperf_duration_text(row->measured_ns).text, TIME_WIDTH);
	put_series_key(sink, result, index);
	for (size_t i = 0; i < result->nr_columns; i++) {
		put_cell(out, &result->columns[i], index, cell_width(stream->symbols[i]));
		if (shows_shares(sink, result))
			put_percent(out, 100 * result->columns[i].shares[index], SHARE_WIDTH);
	}
	marks = out->used;
	gp_write_text(out, row->gap ? "  gap: " : "");
	gp_write_gaps(out, row->gap, "", ", ");
	gp_write_text(out, row->problems ? "  " : "");
	gp_write_problems(out, row->problems, "", ", ");
	/* What is amiss goes on the next line, if it has no room on this one. */
	if (out->used > marks && out->used - start > sink->width)
		out->data[marks] = '\n';
	gp_write_text(out, "\n");
}

static int table_result(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			const struct gpuperf_result *result)
{
	const struct gp_text_stream *stream = (struct gp_text_stream *)base;
	bool series = ((struct table_stream *)base)->series;
	bool titled = put_title((struct table *)sink, stream);
	int ret = 0;

	if (result->run != ((struct table_stream *)base)->run) {
		((struct table_stream *)base)->run = result->run;
		gp_write_format(&sink->out, "%srun %" PRIu64 "\n", titled ? "" : "\n", result->run);
		titled = true;
	}
	if (series && titled)
		put_series_heading(sink, stream, result);
	if (result->regions)
		gp_table_region_overview(sink, result);
	for (size_t row = 0; !ret && row < result->nr_rows; row++) {
		((struct table_stream *)base)->row_reports += result->rows[row].reports;
		if (series) {
			put_series_row(sink, stream, result, row);
			continue;
		}
		gp_write_text(&sink->out, titled && !row ? "" : "\n");
		put_row_heading(sink, result, row);
		gp_table_summary(sink, result, row);
		if (result->profile && gp_has_stall_counts(result->rows))
			gp_table_profile(sink, result->profile);
		else if (result->regions)
			gp_table_region_list(sink, stream, result, row);
		else
			ret = gp_table_list(sink, stream, result, row);
		if (result->processes)
			return ret ?: gp_table_processes(sink, stream, result);
	}
	return ret;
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
		size_t start = out->used;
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
		put_loss(out, stream->sampling, &total, each ? "row" : "report");
		gp_table_wrap(out, start, sink->width);
	}
	return 0;
}

const struct gp_sink_ops gp_table_ops = {
	.name = "table",
	.flags = GP_SINK_PROGRESSIVE,
	.max_streams = GP_TEXT_STREAMS,
	.sink_size = sizeof(struct table),
	.stream_size = sizeof(struct table_stream),
	.open = table_open,
	.columns = table_columns,
	.result = table_result,
	.finish = table_finish,
	.free_stream = gp_text_stream_free,
};
