// SPDX-License-Identifier: MIT
/*
 * OpenMetrics, in the subset that Prometheus's older text format shares: gauges
 * only. A metric's symbol is a label, since vendors' names and units would break
 * the rules for family names. Each exposition holds every stream's latest result.
 */

#include <inttypes.h>
#include <sys/param.h>
#include <time.h>

#include "base/array.h"
#include "text.h"

/* Those before REPORTS tell of one interval, and are left out once that is stale. */
enum family {
	VALUE, SHARE, STALLS, ELAPSED, MEASURED, UNMEASURED, SCALED, PROBLEM, REGIONS,
	REPORTS, LOST, GAPS, UPDATED, NR_FAMILIES
};

static const struct {
	const char *name;
	const char *help;
} families[NR_FAMILIES] = {
	[VALUE] = { "gpuperf_value", "A metric over the latest interval; absent if not measured" },
	[SHARE] = { "gpuperf_share_ratio", "Part of the interval in which a metric was measured" },
	[STALLS] = { "gpuperf_stall_samples", "EU stall samples in the interval at a hot address" },
	[ELAPSED] = { "gpuperf_elapsed_seconds",
		      "Length of the interval, or a context's part of it" },
	[MEASURED] = { "gpuperf_measured_seconds",
		       "Time in the interval that was measured; a count over this is a rate" },
	[UNMEASURED] = { "gpuperf_unmeasured_seconds", "The rest of the interval, by cause" },
	[SCALED] = { "gpuperf_scaled_seconds", "Time that counts stand for when sets take turns" },
	[PROBLEM] = { "gpuperf_problem", "1 if the problem spoiled part of the interval" },
	[REGIONS] = { "gpuperf_regions", "Regions of this name, and those of them in each state" },
	[REPORTS] = { "gpuperf_reports", "Reports read since sampling started" },
	[LOST] = { "gpuperf_lost_reports", "Reports lost since sampling started, with estimates" },
	[GAPS] = { "gpuperf_gaps", "Gaps since sampling started" },
	[UPDATED] = { "gpuperf_updated_timestamp_seconds", "When the unit last measured anything" },
};

static const enum gpuperf_value_state problems[] = {
	GPUPERF_VALUE_SATURATED, GPUPERF_VALUE_NOT_COUNTING, GPUPERF_VALUE_WRAPPED,
	GPUPERF_VALUE_RANGE,
};

static const char *const marks[GPUPERF_VALUE_UNMEASURED] = {
	[GPUPERF_VALUE_AT_LEAST] = ",bound=\"lower\"",
	[GPUPERF_VALUE_AT_MOST] = ",bound=\"upper\"",
	[GPUPERF_VALUE_SATURATED] = ",saturated=\"true\"",
};

struct exposed_stream {
	struct gp_text_stream text;
	/* The latest result's samples, each after a newline. */
	struct gp_writer samples[NR_FAMILIES];
	/* The labels of the row in hand. */
	struct gp_writer key;
	uint64_t end_ns;
	/* The end of the span, if that lies in a gap; else 0. */
	uint64_t dead_ns;
	time_t updated;
	bool unexposed;
};

static struct exposed_stream *stream_at(const struct gpuperf_sink *sink, size_t index)
{
	return (struct exposed_stream *)sink->streams[index];
}

static int openmetrics_open(struct gpuperf_sink *sink)
{
	if (sink->query.flags & GPUPERF_QUERY_EACH)
		return gp_fail(EINVAL, "openmetrics holds only the latest result; use intervals");
	return 0;
}

static int openmetrics_columns(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			       const struct gpuperf_result *result)
{
	struct gp_text_stream *stream = (struct gp_text_stream *)base;
	int ret = gp_text_stream_reset(stream, result, gp_quote_label);
	const struct gpuperf_gpu *gpu = base->sampling->gpu;
	struct gp_writer *label = &stream->label;

	gp_write_format(label, "{device=\"%u\",simulated=\"%s\"", gpu->index,
			gp_simulated_text(base->sampling));
	gp_write_quoted(label, ",address=", gp_quote_label(gpu->info->address));
	gp_write_quoted(label, ",platform=", gp_quote_label(gpu->info->platform));
	gp_write_quoted(label, ",unit=", gp_quote_label(base->sampling->unit->name));
	return ret ?: gp_writer_status(label);
}

/* Its list of labels is left open. */
static struct gp_writer *start_sample(struct exposed_stream *stream, enum family family,
				      const struct gpuperf_row *row)
{
	struct gp_writer *out = &stream->samples[family];

	gp_write_text(out, "\n");
	gp_write_text(out, families[family].name);
	gp_write(out, stream->text.label.data, stream->text.label.used);
	if (row && stream->key.used)
		gp_write(out, stream->key.data, stream->key.used);
	return out;
}

static int label_row(const struct gpuperf_sink *sink, struct exposed_stream *stream,
		     const struct gpuperf_result *result, size_t row)
{
	struct gp_key key;

	stream->key.used = 0;
	gp_row_key(sink->query.flags, result, row, &key);
	for (const struct gp_key_field *field = key.fields; key.count--; field++) {
		gp_write_format(&stream->key, ",%s", field->name);
		gp_write_quoted(&stream->key, "=", gp_quote_label(field->text));
	}
	return gp_writer_status(&stream->key);
}

static void end_with_seconds(struct gp_writer *out, uint64_t ns)
{
	gp_write_real(out, "} ", (double)ns / 1e9);
}

static void sample_time(struct exposed_stream *stream, const struct gpuperf_result *result,
			size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	size_t count;
	const struct gpuperf_unmeasured *parts = gp_unmeasured_in(result, index, &count);

	end_with_seconds(start_sample(stream, ELAPSED, row), row->elapsed_ns);
	end_with_seconds(start_sample(stream, MEASURED, row), row->measured_ns);
	if (result->nr_samplings > 1)
		end_with_seconds(start_sample(stream, SCALED, row), gp_scaled_ns(result, index));
	for (size_t i = 0; i < count; i++) {
		struct gp_writer *out = start_sample(stream, UNMEASURED, row);

		gp_write_format(out, ",cause=\"%s\"", gpuperf_gap_name(parts[i].cause));
		end_with_seconds(out, parts[i].ns);
	}
	for (size_t i = 0; i < GP_COUNT(problems); i++)
		gp_write_format(start_sample(stream, PROBLEM, row), ",problem=\"%s\"} %d",
				gpuperf_state_name(problems[i]),
				(int)(row->problems >> problems[i] & 1));

	stream->end_ns = MAX(stream->end_ns, row->end_ns);
	if (row->measured_ns)
		stream->updated = time(NULL);
}

static void sample_metrics(struct exposed_stream *stream, const struct gpuperf_result *result,
			   size_t row)
{
	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];
		struct gp_writer *out;

		if (result->nr_samplings > 1) {
			out = start_sample(stream, SHARE, &result->rows[row]);
			gp_write_format(out, ",metric=%s", stream->text.symbols[i]);
			gp_write_real(out, "} ", column->shares[row]);
		}
		if (!GPUPERF_HAS_VALUE(column->states[row]))
			continue;
		out = start_sample(stream, VALUE, &result->rows[row]);
		gp_write_format(out, ",metric=%s", stream->text.symbols[i]);
		gp_write_quoted(out, ",units=", gp_quote_label(column->metric->units));
		gp_write_text(out, marks[column->states[row]] ?: "");
		gp_write_value(out, "} ", column, row);
	}
}

static void sample_regions(struct exposed_stream *stream, const struct gpuperf_row *row,
			   const struct gpuperf_region *region)
{
	gp_write_count(start_sample(stream, REGIONS, row), ",state=\"all\"} ", region->count);
	gp_write_count(start_sample(stream, REGIONS, row), ",state=\"too_short\"} ",
		       region->too_short);
	gp_write_count(start_sample(stream, REGIONS, row), ",state=\"overlapped\"} ",
		       region->overlapped);
	gp_write_count(start_sample(stream, REGIONS, row), ",state=\"unfinished\"} ",
		       region->unfinished);
}

static void sample_stalls(struct exposed_stream *stream, const struct gpuperf_profile *profile,
			  size_t count)
{
	for (const struct gpuperf_hotspot *spot = profile->hotspots; count--; spot++)
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			if (gp_has_reason(profile, reason))
				gp_write_format(start_sample(stream, STALLS, NULL),
						",ip=\"0x%" PRIx64 "\",reason=\"%s\"} %" PRIu64,
						spot->ip, gpuperf_stall_name(reason),
						spot->counts[reason]);
}

static int write_family(struct gpuperf_sink *sink, enum family family)
{
	bool headed = false;

	for (size_t i = 0; i < sink->nr_streams; i++) {
		const struct exposed_stream *stream = stream_at(sink, i);

		if (stream && stream->samples[family].error)
			return gp_no_memory();
		if (!stream || !stream->samples[family].used)
			continue;
		if (!headed)
			gp_write_format(&sink->out, "# HELP %s %s.\n# TYPE %s gauge",
					families[family].name, families[family].help,
					families[family].name);
		headed = true;
		gp_write(&sink->out, stream->samples[family].data, stream->samples[family].used);
	}
	gp_write_text(&sink->out, headed ? "\n" : "");
	return 0;
}

/* A stream that falls silent gives no result to replace its last, while the others go on. */
static void drop_stale_samples(struct gpuperf_sink *sink, uint64_t now_ns)
{
	uint64_t interval_ns = sink->query.interval_ns;

	for (size_t i = 0; interval_ns && i < sink->nr_streams; i++) {
		struct exposed_stream *stream = stream_at(sink, i);

		if (stream && !stream->unexposed && (now_ns - stream->end_ns) / 2 >= interval_ns)
			for (enum family family = VALUE; family < REPORTS; family++)
				stream->samples[family].used = 0;
	}
}

static int expose_news(struct gpuperf_sink *sink)
{
	uint64_t now_ns = 0;
	bool news = false;
	int ret;

	for (size_t i = 0; i < sink->nr_streams; i++) {
		if (stream_at(sink, i)) {
			news |= stream_at(sink, i)->unexposed;
			now_ns = MAX(now_ns, stream_at(sink, i)->end_ns);
		}
	}
	if (!news)
		return 0;

	drop_stale_samples(sink, now_ns);
	for (size_t i = 0; i < sink->nr_streams; i++)
		if (stream_at(sink, i))
			stream_at(sink, i)->unexposed = false;

	ret = gp_file_rewrite(sink->out.file);
	for (enum family family = VALUE; !ret && family < NR_FAMILIES; family++)
		ret = write_family(sink, family);
	gp_write_text(&sink->out, "# EOF\n");
	return ret ?: gp_writer_publish(&sink->out);
}

static int openmetrics_event(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
			     const struct gpuperf_event *event)
{
	if (event->type == GPUPERF_EVENT_END && event->gap & ~GPUPERF_GAP_SWITCH)
		((struct exposed_stream *)stream)->dead_ns = *event->time_ns;
	return 0;
}

/* Write the file once every stream has a new result, or when one has its second. */
static int openmetrics_result(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			      const struct gpuperf_result *result)
{
	struct exposed_stream *stream = (struct exposed_stream *)base;
	int ret = stream->unexposed ? expose_news(sink) : 0;

	for (enum family family = VALUE; family < NR_FAMILIES; family++)
		stream->samples[family].used = 0;
	for (size_t row = 0; row < result->nr_rows; row++) {
		ret = ret ?: label_row(sink, stream, result, row);
		sample_time(stream, result, row);
		sample_metrics(stream, result, row);
		if (result->regions)
			sample_regions(stream, &result->rows[row], &result->regions[row]);
	}
	if (result->profile)
		sample_stalls(stream, result->profile,
			      gp_hot_spots(sink, result->profile->nr_hotspots, GP_USUAL_HOT_SPOTS));
	gp_write_count(start_sample(stream, REPORTS, NULL), "} ", base->total.reports);
	gp_write_count(start_sample(stream, LOST, NULL), "} ", base->total.lost);
	gp_write_count(start_sample(stream, GAPS, NULL), "} ", base->total.gaps);
	if (stream->updated)
		gp_write_count(start_sample(stream, UPDATED, NULL), "} ", stream->updated);
	stream->unexposed = true;

	/* Nothing would replace the last values of a stream that ended in a gap. */
	if (sink->query.interval_ns && stream->dead_ns && stream->dead_ns == stream->end_ns) {
		stream->samples[VALUE].used = 0;
		stream->samples[STALLS].used = 0;
	}

	for (size_t i = 0; i < sink->nr_streams; i++)
		if (stream_at(sink, i) && !stream_at(sink, i)->unexposed)
			return ret;
	return ret ?: expose_news(sink);
}

static void openmetrics_free_stream(struct gp_sink_stream *stream)
{
	for (enum family family = VALUE; family < NR_FAMILIES; family++)
		gp_writer_close(&((struct exposed_stream *)stream)->samples[family]);
	gp_writer_close(&((struct exposed_stream *)stream)->key);
	gp_text_stream_free(stream);
}

const struct gp_sink_ops gp_openmetrics_ops = {
	.name = "openmetrics",
	.file_flags = GP_FILE_SERVED,
	.max_streams = GP_TEXT_STREAMS,
	.sink_size = sizeof(struct gpuperf_sink),
	.stream_size = sizeof(struct exposed_stream),
	.open = openmetrics_open,
	.event = openmetrics_event,
	.columns = openmetrics_columns,
	.result = openmetrics_result,
	.finish = expose_news,
	.free_stream = openmetrics_free_stream,
};
