// SPDX-License-Identifier: MIT
/* CSV. All streams share the one header, and leave each other's columns empty. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/runs.h"
#include "base/array.h"
#include "common/c_locale.h"
#include "metrics/wanted.h"
#include "text.h"

#define NO_COLUMN	SIZE_MAX
#define CACHE_LINE	64
#define LINES		60

#define PLACE_HEADINGS	"kernel,offset,instruction,file,line,function"

struct csv {
	struct gpuperf_sink sink;
	struct gp_names metrics;
	/* Those announced before the header, whose sets give its headings. */
	const struct gpuperf_sampling **samplings;
	size_t nr_samplings;
	const char **headings;
	size_t nr_headings;
	bool has_header;
	bool has_shares;
	bool has_low;
	bool has_key;
	bool has_runs;
	bool has_means;
	bool has_stalls;
	bool has_places;
	struct gp_writer lines;		/* room in which to build the values of LINES rows */
};

struct csv_stream {
	struct gp_text_stream text;
	size_t *slots;			/* for each heading, a column or NO_COLUMN */
	char *low;			/* the field of metrics that may be low, quoted */
};

static int csv_open(struct gpuperf_sink *sink)
{
	((struct csv *)sink)->has_places = sink->query.code;
	return gp_metrics_split(sink->query.metrics, &((struct csv *)sink)->metrics);
}

static bool has_windowed_counter(const struct gpuperf_sampling *sampling)
{
	for (size_t i = 0; i < sampling->nr_placements; i++)
		if (sampling->placements[i].counter.flags & GPUPERF_COUNTER_WINDOWED)
			return true;
	return false;
}

static int csv_event(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		     const struct gpuperf_event *event)
{
	struct csv *csv = (struct csv *)sink;

	if (event->type != GPUPERF_EVENT_SAMPLING)
		return 0;
	if (!gp_extend(&csv->samplings, csv->nr_samplings))
		return gp_no_memory();
	csv->samplings[csv->nr_samplings++] = event->sampling;
	csv->has_stalls |= !csv->has_header && !event->sampling->set;
	csv->has_low |= !csv->has_header && has_windowed_counter(event->sampling);
	csv->has_shares |= !csv->has_header && stream->nr_samplings > 1 &&
			   !(sink->query.flags & GPUPERF_QUERY_EACH);
	return 0;
}

/* Start at @guess, since streams mostly list their metrics in the headings' order. */
static size_t find_heading(const struct csv *csv, const char *symbol, size_t guess)
{
	for (size_t i = 0; i < csv->nr_headings; i++)
		if (!gp_casecmp(csv->headings[(guess + i) % csv->nr_headings], symbol))
			return (guess + i) % csv->nr_headings;
	return NO_COLUMN;
}

static int add_heading(struct csv *csv, const char *symbol)
{
	if (!gp_extend(&csv->headings, csv->nr_headings))
		return gp_no_memory();
	csv->headings[csv->nr_headings++] = symbol;
	return 0;
}

static int add_heading_once(const struct gpuperf_metric *metric, int index, void *csv)
{
	return find_heading(csv, metric->symbol, index < 0 ? 0 : index) == NO_COLUMN ?
	       add_heading(csv, metric->symbol) : 0;
}

/* The first result gives its own columns; for the other streams, go by their sets. */
static int gather_headings(struct csv *csv, const struct gpuperf_result *first)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < first->nr_columns; i++)
		ret = add_heading(csv, first->columns[i].metric->symbol);

	for (size_t i = 0; !ret && i < csv->nr_samplings; i++) {
		const struct gpuperf_sampling *sampling = csv->samplings[i];
		const struct gp_wanted wanted = { &csv->metrics, sampling->set, sampling->gpu };

		if (sampling->set && sampling->stream != first->samplings[0]->stream)
			ret = gp_visit_names(&wanted, add_heading_once, csv);
	}
	return ret;
}

static void write_headings(struct csv *csv, const char *part)
{
	for (size_t i = 0; i < csv->nr_headings; i++)
		gp_write_csv_heading(&csv->sink.out, csv->headings[i], part);
}

/* With no @result, the headings. */
static void write_csv_key(struct csv *csv, const struct gpuperf_result *result, size_t row)
{
	struct gp_writer *out = &csv->sink.out;
	struct gp_key key;

	gp_row_key(csv->sink.query.flags, result, row, &key);
	csv->has_key = key.count;
	for (const struct gp_key_field *field = key.fields; key.count--; field++) {
		gp_write(out, ",", 1);
		if (result && field->type == GP_KEY_TEXT)
			gp_write_and_free(out, gp_quote_csv(field->text));
		else
			gp_write_text(out, result ? field->text : field->name);
	}
}

static void write_header(struct csv *csv)
{
	struct gp_writer *out = &csv->sink.out;

	gp_write_format(out, "device,unit,simulated,%s,measured_ns,unmeasured_ns%s%s",
			"start_ns,elapsed_ns,reports,lost,estimated,gap,problems",
			csv->has_shares ? ",scaled_ns" : "",
			csv->sink.query.flags & GPUPERF_QUERY_EACH ? ",trigger" : "");
	gp_write_text(out, csv->sink.wall_clock ? ",time" : "");
	gp_write_text(out, csv->has_low ? ",may_be_low" : "");
	write_csv_key(csv, NULL, 0);
	write_headings(csv, "");
	if (csv->has_shares)
		write_headings(csv, "share");
	if (csv->sink.query.flags & GPUPERF_QUERY_PER_REGION)
		gp_write_region_headings(out, csv->headings, csv->nr_headings);
	if (csv->has_runs)
		gp_write_text(out, ",run");
	if (csv->has_means)
		gp_write_runs_headings(out, csv->headings, csv->nr_headings);
	if (csv->has_stalls)
		gp_write_text(out, ",ip,samples,percent");
	for (unsigned int reason = 0; csv->has_stalls && reason < GPUPERF_STALL_REASONS; reason++)
		gp_write_format(out, ",%s", gpuperf_stall_name(reason));
	if (csv->has_stalls)
		gp_write_format(out, ",address%s", csv->has_places ? "," PLACE_HEADINGS : "");
	gp_write_text(out, "\n");
	csv->has_header = true;
}

static int refuse_late_column(const char *what)
{
	return gp_fail(EINVAL,
		       "%s turned up after the CSV header was written; use JSON, or choose metrics or one GPU",
		       what);
}

static int list_low_metrics(struct csv_stream *stream, const struct gpuperf_result *result)
{
	struct gp_writer list = { 0 };

	for (size_t i = 0; i < result->nr_columns; i++)
		if (result->columns[i].metric->flags & GPUPERF_METRIC_MAY_BE_LOW)
			gp_write_format(&list, "%s%s", list.used ? "+" : "",
					result->columns[i].metric->symbol);
	gp_write(&list, "", 1);
	free(stream->low);
	stream->low = list.error ? NULL : gp_quote_csv(list.data);
	gp_writer_close(&list);
	return stream->low ? 0 : gp_no_memory();
}

static int csv_columns(struct gpuperf_sink *sink, struct gp_sink_stream *base,
		       const struct gpuperf_result *result)
{
	struct csv_stream *stream = (struct csv_stream *)base;
	struct gp_writer *label = &stream->text.label;
	struct csv *csv = (struct csv *)sink;

	if (!csv->has_header) {
		int ret = gather_headings(csv, result);

		if (ret)
			return ret;
		csv->has_runs = result->run || result->runs;
		csv->has_means = csv->has_runs && gp_query_has_means(&sink->query);
		write_header(csv);
	}
	if (result->profile && !csv->has_stalls)
		return refuse_late_column("EU stall sampling");

	free(stream->slots);
	stream->slots = malloc((csv->nr_headings + 1) * sizeof(*stream->slots));
	if (!stream->slots)
		return gp_no_memory();
	for (size_t i = 0; i < csv->nr_headings; i++)
		stream->slots[i] = NO_COLUMN;
	for (size_t i = 0; i < result->nr_columns; i++) {
		size_t slot = find_heading(csv, result->columns[i].metric->symbol, i);

		if (slot == NO_COLUMN)
			return refuse_late_column(result->columns[i].metric->symbol);
		stream->slots[slot] = i;
	}

	label->used = 0;
	gp_write_count(label, "", base->sampling->gpu->index);
	gp_write_quoted(label, ",", gp_quote_csv(base->sampling->unit->name));
	gp_write_format(label, ",%s", gp_simulated_text(base->sampling));
	return gp_writer_status(label) ?: list_low_metrics(stream, result);
}

static char *put_field(char *end, uint64_t count)
{
	*end = ',';
	return gp_put_count(end + 1, count);
}

/* From the gap's causes to the unmeasured time, for a row in which something is amiss. */
static void write_account(struct gp_writer *out, const struct gpuperf_result *result, size_t row)
{
	size_t count;
	const struct gpuperf_unmeasured *parts = gp_unmeasured_in(result, row, &count);

	gp_write_text(out, ",");
	gp_write_gaps(out, result->rows[row].gap, "", "+");
	gp_write_text(out, ",");
	gp_write_problems(out, result->rows[row].problems, "", "+");
	gp_write_count(out, ",", result->rows[row].measured_ns);
	gp_write_text(out, ",");
	for (size_t i = 0; i < count; i++)
		gp_write_format(out, "%s%s=%" PRIu64, i ? "+" : "",
				gpuperf_gap_name(parts[i].cause), parts[i].ns);
}

static void write_facts(struct csv *csv, const struct csv_stream *stream,
			const struct gpuperf_result *result, size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	const struct gp_writer *label = &stream->text.label;
	struct gp_writer *out = &csv->sink.out;
	char *end = gp_writer_reserve(out, label->used + 7UL * GP_NUMBER_ROOM);

	if (!end)
		return;
	end = mempcpy(end, label->data, label->used);
	end = put_field(end, row->start_ns);
	end = put_field(end, row->elapsed_ns);
	end = put_field(end, row->reports);
	end = put_field(end, row->lost);
	end = put_field(end, row->estimated);
	if (row->gap || row->problems || row->measured_ns != row->elapsed_ns) {
		gp_writer_commit(out, end);
		write_account(out, result, index);
	} else {
		end = put_field(mempcpy(end, ",,", 2), row->measured_ns);
		gp_writer_commit(out, mempcpy(end, ",", 1));
	}

	if (csv->has_shares && result->nr_samplings > 1)
		gp_write_count(out, ",", gp_scaled_ns(result, index));
	else if (csv->has_shares)
		gp_write_text(out, ",");
	if (csv->sink.query.flags & GPUPERF_QUERY_EACH) {
		gp_write(out, ",", 1);
		gp_write_text(out, gpuperf_trigger_name(row->trigger));
	}
	if (csv->sink.wall_clock)
		gp_write_format(out, ",%s", gp_stream_date(&stream->text.base, row->start_ns).text);
	if (csv->has_low) {
		gp_write(out, ",", 1);
		gp_write_text(out, stream->low);
	}
	if (csv->has_key)
		write_csv_key(csv, result, index);
}

static __always_inline void put_cells(char **ends, size_t rows, const uint8_t *states,
				      const union gpuperf_value *values, bool real)
{
	for (size_t i = 0; i < rows; i++) {
		union gpuperf_value value = values[i];
		bool known = GPUPERF_HAS_VALUE(states[i]);
		char *end = ends[i];

		*end++ = ',';
		if (known)
			end = real ? gp_put_real(end, value.real) :
				     gp_put_count(end, value.integer);
		ends[i] = end;
	}
}

/*
 * Lines are built a column at a time. A column's numbers are alike, so branches
 * are predicted, and no number has to wait for the length of the one before.
 */
static void put_column(char **ends, size_t rows, const struct gpuperf_column *column, size_t first)
{
	if (!column)
		for (size_t i = 0; i < rows; i++)
			*ends[i]++ = ',';
	else if (column->metric->flags & GPUPERF_METRIC_REAL)
		put_cells(ends, rows, column->states + first, column->values + first, true);
	else
		put_cells(ends, rows, column->states + first, column->values + first, false);
}

static void write_shares(struct csv *csv, const struct csv_stream *stream,
			 const struct gpuperf_result *result, size_t row)
{
	for (size_t i = 0; i < csv->nr_headings; i++) {
		if (stream->slots[i] == NO_COLUMN)
			gp_write_text(&csv->sink.out, ",");
		else
			gp_write_real(&csv->sink.out, ",",
				      result->columns[stream->slots[i]].shares[row]);
	}
}

static void write_csv_hex(struct gp_writer *out, uint64_t number)
{
	char *end = gp_writer_reserve(out, GP_NUMBER_ROOM);

	if (end)
		gp_writer_commit(out, gp_put_hex(stpcpy(end, ","), number));
}

/* With no @spot, the columns are left empty. */
static void write_hot_spot(struct gp_writer *out, const struct gpuperf_profile *profile,
			   const struct gpuperf_hotspot *spot)
{
	if (spot) {
		write_csv_hex(out, spot->ip);
		gp_write_count(out, ",", spot->total);
		gp_write_real(out, ",", gp_percent(spot->total, profile->total));
	} else {
		gp_write_text(out, ",,,");
	}
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
		if (spot && gp_has_reason(profile, reason))
			gp_write_count(out, ",", spot->counts[reason]);
		else
			gp_write_text(out, ",");
	}
	if (spot)
		write_csv_hex(out, spot->address);
	else
		gp_write_text(out, ",");
}

static void write_csv_place(struct gp_writer *out, const struct gpuperf_place *place)
{
	if (!place) {
		gp_write_text(out, ",,,,,,");
		return;
	}
	gp_write_quoted(out, ",", gp_quote_csv(place->kernel));
	gp_write_count(out, ",", place->offset);
	gp_write_quoted(out, ",", gp_quote_csv(place->instruction ?: ""));
	gp_write_quoted(out, ",", gp_quote_csv(place->file ?: ""));
	if (place->file)
		gp_write_count(out, ",", place->line);
	gp_write_quoted(out, place->file ? "," : ",,", gp_quote_csv(place->function ?: ""));
}

/* A row of stall samples is repeated for each hot spot. */
static void write_csv_row(struct csv *csv, const struct csv_stream *stream,
			  const struct gpuperf_result *result, size_t row, const char *values,
			  size_t size)
{
	const struct gpuperf_profile *profile = result->profile;
	size_t spots = profile ? gp_hot_spots(&csv->sink, profile->nr_hotspots, SIZE_MAX) : 0;
	struct gp_writer *out = &csv->sink.out;

	for (size_t i = 0; i < (spots ?: 1); i++) {
		write_facts(csv, stream, result, row);
		gp_write(out, values, size);
		if (csv->has_shares)
			write_shares(csv, stream, result, row);
		if (result->regions)
			gp_write_region_csv(out, &result->regions[row], stream->slots,
					    csv->nr_headings);
		if (csv->has_runs && result->run)
			gp_write_count(out, ",", result->run);
		else if (csv->has_runs)
			gp_write_text(out, ",");
		if (csv->has_means)
			gp_write_runs_csv(out, result, stream->slots, csv->nr_headings);
		if (csv->has_stalls)
			write_hot_spot(out, profile, spots ? &profile->hotspots[i] : NULL);
		if (csv->has_stalls && csv->has_places)
			write_csv_place(out, spots ? profile->hotspots[i].place : NULL);
		gp_write(out, "\n", 1);
	}
}

static int csv_result(struct gpuperf_sink *sink, struct gp_sink_stream *base,
		      const struct gpuperf_result *result)
{
	const struct csv_stream *stream = (struct csv_stream *)base;
	struct csv *csv = (struct csv *)sink;
	size_t count = csv->nr_headings;
	/* An odd number of cache lines each, to spread them over the cache's sets. */
	size_t room = ((count * (GP_NUMBER_ROOM + 1) / CACHE_LINE + 1) | 1) * CACHE_LINE;
	char *lines = gp_writer_reserve(&csv->lines, LINES * room), *ends[LINES];

	if (!lines)
		return gp_no_memory();

	for (size_t first = 0; first < result->nr_rows; first += LINES) {
		size_t rows = result->nr_rows - first < LINES ? result->nr_rows - first : LINES;

		for (size_t i = 0; i < rows; i++)
			ends[i] = lines + i * room;
		for (const size_t *slot = stream->slots; slot < stream->slots + count; slot++)
			put_column(ends, rows, *slot == NO_COLUMN ? NULL : &result->columns[*slot],
				   first);
		for (size_t i = 0; i < rows; i++)
			write_csv_row(csv, stream, result, first + i, lines + i * room,
				      ends[i] - (lines + i * room));
	}
	return 0;
}

static void csv_free_stream(struct gp_sink_stream *stream)
{
	free(((struct csv_stream *)stream)->slots);
	free(((struct csv_stream *)stream)->low);
	gp_text_stream_free(stream);
}

static void csv_free(struct gpuperf_sink *sink)
{
	struct csv *csv = (struct csv *)sink;

	gp_names_free(&csv->metrics);
	gp_writer_close(&csv->lines);
	free((void *)csv->samplings);
	free((void *)csv->headings);
}

const struct gp_sink_ops gp_csv_ops = {
	.name = "csv",
	.flags = GP_SINK_PROGRESSIVE | GP_SINK_RELAYED,
	.max_streams = GP_TEXT_STREAMS,
	.sink_size = sizeof(struct csv),
	.stream_size = sizeof(struct csv_stream),
	.open = csv_open,
	.event = csv_event,
	.columns = csv_columns,
	.result = csv_result,
	.free_stream = csv_free_stream,
	.free = csv_free,
};
