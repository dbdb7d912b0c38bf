// SPDX-License-Identifier: MIT
/* A file for a collector to read, which is written anew as results come. */

#include <sys/param.h>

#include "exposition.h"
#include "formats/text/text.h"

struct exposed_stream {
	struct gp_sink_stream base;
	struct gp_exposition *exposition;
	struct gp_group group;
	uint64_t end_ns;
	/* The end of the span, if that lies in a gap; else 0. */
	uint64_t dead_ns;
	bool unexposed;
};

struct openmetrics {
	struct gpuperf_sink sink;
	struct gp_exposition exposition;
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

/* A stream that falls silent gives no result to replace its last, while the others go on. */
static void drop_stale_values(struct gpuperf_sink *sink, uint64_t now_ns)
{
	uint64_t interval_ns = sink->query.interval_ns;

	for (size_t i = 0; interval_ns && i < sink->nr_streams; i++) {
		struct exposed_stream *stream = stream_at(sink, i);

		if (stream && !stream->unexposed && (now_ns - stream->end_ns) / 2 >= interval_ns)
			gp_group_renew(stream->exposition, &stream->group);
	}
}

static int expose_news(struct gpuperf_sink *sink)
{
	uint64_t now_ns = 0;
	bool news = false;

	for (size_t i = 0; i < sink->nr_streams; i++) {
		if (stream_at(sink, i)) {
			news |= stream_at(sink, i)->unexposed;
			now_ns = MAX(now_ns, stream_at(sink, i)->end_ns);
		}
	}
	if (!news)
		return 0;

	drop_stale_values(sink, now_ns);
	for (size_t i = 0; i < sink->nr_streams; i++)
		if (stream_at(sink, i))
			stream_at(sink, i)->unexposed = false;

	return gp_file_rewrite(sink->out.file) ?:
	       gp_exposition_write(&((struct openmetrics *)sink)->exposition, &sink->out) ?:
	       gp_writer_publish(&sink->out);
}

static int openmetrics_event(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			     const struct gpuperf_event *event)
{
	struct exposed_stream *stream = (struct exposed_stream *)base;

	if (!stream->exposition) {
		stream->exposition = &((struct openmetrics *)sink)->exposition;
		gp_label_gpu(&stream->group.labels, base->sampling->gpu->info);
		gp_label_unit(&stream->group.labels, base->sampling->unit);
	}
	if (event->type == GPUPERF_EVENT_END && event->gap & ~GPUPERF_GAP_SWITCH)
		stream->dead_ns = *event->time_ns;
	return 0;
}

/* Write the file once every stream has a new result, or when one has its second. */
static int openmetrics_result(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			      const struct gpuperf_result *result)
{
	struct exposed_stream *stream = (struct exposed_stream *)base;
	int ret = stream->unexposed ? expose_news(sink) : 0;

	stream->group.date = (int64_t)(gp_wall_clock_ns(&base->wall_clock, result->total->end_ns) /
				       1000000000);
	gp_expose_result(stream->exposition, &stream->group, sink->query.flags, result,
			 gp_hot_spots(sink, SIZE_MAX, GP_USUAL_HOT_SPOTS));
	stream->end_ns = MAX(stream->end_ns, result->total->end_ns);
	stream->unexposed = true;

	/* Nothing would replace the last values of a stream that ended in a gap. */
	if (sink->query.interval_ns && stream->dead_ns && stream->dead_ns == stream->end_ns)
		gp_group_renew(stream->exposition, &stream->group);

	for (size_t i = 0; i < sink->nr_streams; i++)
		if (stream_at(sink, i) && !stream_at(sink, i)->unexposed)
			return ret;
	return ret ?: expose_news(sink);
}

static void openmetrics_free_stream(struct gp_sink_stream *base)
{
	struct exposed_stream *stream = (struct exposed_stream *)base;

	gp_group_release(stream->exposition, &stream->group);
}

static void openmetrics_free(struct gpuperf_sink *sink)
{
	gp_exposition_release(&((struct openmetrics *)sink)->exposition);
}

const struct gp_sink_ops gp_openmetrics_ops = {
	.name = "openmetrics",
	.file_flags = GP_FILE_SERVED,
	.max_streams = GP_TEXT_STREAMS,
	.sink_size = sizeof(struct openmetrics),
	.stream_size = sizeof(struct exposed_stream),
	.open = openmetrics_open,
	.event = openmetrics_event,
	.result = openmetrics_result,
	.finish = expose_news,
	.free_stream = openmetrics_free_stream,
	.free = openmetrics_free,
};
