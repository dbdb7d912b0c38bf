// SPDX-License-Identifier: MIT
/*
 * JSON, an object on a line for each row. Jansson spells the strings, once for
 * each stream; building its trees for a million rows would take a minute.
 */

#include <inttypes.h>

#include "text.h"

/* A member that lists the metrics with @flag, if there are any. */
static void write_flagged(struct gp_text_stream *stream, const struct gpuperf_result *result,
			  const char *key, uint32_t flag)
{
	bool any = false;

	for (size_t i = 0; i < result->nr_columns; i++) {
		if (!(result->columns[i].metric->flags & flag))
			continue;
		if (any)
			gp_write_text(&stream->label, ",");
		else
			gp_write_format(&stream->label, ",\"%s\":[", key);
		gp_write_text(&stream->label, stream->symbols[i]);
		any = true;
	}
	if (any)
		gp_write_text(&stream->label, "]");
}

static int json_columns(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			const struct gpuperf_result *result)
{
	struct gp_text_stream *stream = (struct gp_text_stream *)base;
	const struct gpuperf_sampling *sampling = base->sampling;
	int ret = gp_text_stream_reset(stream, result, gp_quote_json);
	struct gp_writer *out = &stream->label;

	gp_write_count(out, "{\"device\":", sampling->gpu->index);
	gp_write_quoted(out, ",\"platform\":", gp_quote_json(sampling->gpu->info->platform));
	gp_write_quoted(out, ",\"address\":", gp_quote_json(sampling->gpu->info->address));
	gp_write_format(out, ",\"simulated\":%s", gp_simulated_text(sampling));
	gp_write_quoted(out, ",\"unit\":", gp_quote_json(sampling->unit->name));
	for (size_t i = 0; i < result->nr_samplings; i++)
		gp_write_quoted(out, i ? "," : ",\"sets\":[",
				gp_quote_json(result->samplings[i]->label));
	if (sampling->period_ns)
		gp_write_count(out, "],\"period_ns\":", sampling->period_ns);
	else
		gp_write_text(out, "],\"period_ns\":null");
	if (ret)
		return ret;
	write_flagged(stream, result, "may_be_low", GPUPERF_METRIC_MAY_BE_LOW);
	write_flagged(stream, result, "fused_off", GPUPERF_METRIC_FUSED_OFF);
	return gp_writer_status(out);
}

static void write_word(struct gp_writer *out, const char *before, const char *word)
{
	gp_write_text(out, before);
	gp_write_text(out, word);
	gp_write_text(out, "\"");
}

static void write_json_key(struct gpuperf_sink *sink, const struct gpuperf_result *result,
			   size_t row)
{
	struct gp_writer *out = &sink->out;
	struct gp_key key;

	gp_row_key(sink->query.flags, result, row, &key);
	for (const struct gp_key_field *field = key.fields; key.count--; field++) {
		write_word(out, ",\"", field->name);
		if (field->type == GP_KEY_WORD)
			write_word(out, ":\"", field->text);
		else if (field->type == GP_KEY_TEXT)
			gp_write_quoted(out, ":", gp_quote_json(field->text));
		else
			gp_write_format(out, ":%s", *field->text ? field->text : "null");
	}
}

static void write_json_facts(struct gpuperf_sink *sink, const struct gpuperf_result *result,
			     size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	struct gp_writer *out = &sink->out;
	size_t count;
	const struct gpuperf_unmeasured *parts = gp_unmeasured_in(result, index, &count);

	write_json_key(sink, result, index);
	if (sink->query.flags & GPUPERF_QUERY_EACH)
		write_word(out, ",\"trigger\":\"", gpuperf_trigger_name(row->trigger));
	gp_write_count(out, ",\"start_ns\":", row->start_ns);
	gp_write_count(out, ",\"end_ns\":", row->end_ns);
	gp_write_count(out, ",\"elapsed_ns\":", row->elapsed_ns);
	gp_write_count(out, ",\"measured_ns\":", row->measured_ns);
	if (result->nr_samplings > 1)
		gp_write_count(out, ",\"scaled_ns\":", gp_scaled_ns(result, index));
	gp_write_text(out, ",\"unmeasured_ns\":{");
	for (size_t i = 0; i < count; i++)
		gp_write_format(out, "%s\"%s\":%" PRIu64, i ? "," : "",
				gpuperf_gap_name(parts[i].cause), parts[i].ns);
	gp_write_count(out, "},\"reports\":", row->reports);
	gp_write_count(out, ",\"lost\":", row->lost);
	gp_write_count(out, ",\"estimated\":", row->estimated);
	gp_write_count(out, ",\"gaps\":", row->gaps);
	gp_write_text(out, ",\"gap\":[");
	gp_write_gaps(out, row->gap, "\"", ",");
	gp_write_text(out, "],\"problems\":[");
	gp_write_problems(out, row->problems, "\"", ",");
	gp_write_text(out, "]");
}

/* Start a member of an object. */
static void write_key(struct gp_writer *out, bool first, const char *quoted)
{
	char *end = gp_writer_reserve(out, strlen(quoted) + sizeof(",:"));

	if (!end)
		return;
	*end = ',';
	end = stpcpy(end + !first, quoted);
	*end++ = ':';
	gp_writer_commit(out, end);
}

static void write_json_metrics(struct gp_writer *out, const struct gp_text_stream *stream,
			       const struct gpuperf_result *result, size_t row)
{
	const struct gpuperf_column *columns = result->columns;

	gp_write_text(out, ",\"metrics\":{");
	for (size_t i = 0; i < result->nr_columns; i++) {
		write_key(out, !i, stream->symbols[i]);
		if (GPUPERF_HAS_VALUE(columns[i].states[row]))
			gp_write_value(out, "", &columns[i], row);
		else
			gp_write_text(out, "null");
	}

	gp_write_text(out, "},\"states\":{");
	for (size_t i = 0, written = 0; i < result->nr_columns; i++) {
		if (columns[i].states[row] == GPUPERF_VALUE_EXACT)
			continue;
		write_key(out, !written++, stream->symbols[i]);
		write_word(out, "\"", gpuperf_state_name(columns[i].states[row]));
	}

	if (result->nr_samplings > 1)
		gp_write_text(out, "},\"shares\":{");
	for (size_t i = 0; result->nr_samplings > 1 && i < result->nr_columns; i++) {
		write_key(out, !i, stream->symbols[i]);
		gp_write_real(out, "", columns[i].shares[row]);
	}
	gp_write_text(out, "}");
}

static void write_json_time(struct gp_writer *out, const char *date)
{
	if (*date)
		write_word(out, ",\"time\":\"", date);
	else
		gp_write_text(out, ",\"time\":null");
}

static int json_result(struct gpuperf_sink *sink, struct gp_sink_stream *base,
		       const struct gpuperf_result *result)
{
	const struct gp_text_stream *stream = (struct gp_text_stream *)base;

	for (size_t row = 0; row < result->nr_rows; row++) {
		gp_write(&sink->out, stream->label.data, stream->label.used);
		if (sink->wall_clock)
			write_json_time(&sink->out,
					gp_stream_date(base, result->rows[row].start_ns).text);
		write_json_facts(sink, result, row);
		if (result->profile)
			gp_write_profile_json(sink, result);
		else
			write_json_metrics(&sink->out, stream, result, row);
		if (result->regions)
			gp_write_region_json(&sink->out, stream, result, row);
		gp_write_runs_json(&sink->out, stream, result);
		gp_write_text(&sink->out, "}\n");
	}
	return 0;
}

const struct gp_sink_ops gp_json_ops = {
	.name = "json",
	.flags = GP_SINK_PROGRESSIVE | GP_SINK_RELAYED,
	.max_streams = GP_TEXT_STREAMS,
	.sink_size = sizeof(struct gpuperf_sink),
	.stream_size = sizeof(struct gp_text_stream),
	.columns = json_columns,
	.result = json_result,
	.free_stream = gp_text_stream_free,
};
