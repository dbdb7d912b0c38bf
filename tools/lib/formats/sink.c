// SPDX-License-Identifier: MIT
/*
 * What all sinks share: the file, the first failure, the notices and the analysis. Each event
 * goes to the format and then to the analysis, whose results go to the format too. So a format
 * computes no figures: it only writes them.
 */

#include <stdlib.h>
#include <string.h>

#include "analysis/analysis.h"
#include "analysis/key.h"
#include "base/array.h"
#include "relay.h"
#include "sink.h"

/* Fewer reports in an event are a live source's trickle, which is not worth a thread. */
#define MIN_RELAYED 256

/* Take the writer and the format's state back. */
static int end_relay(struct gpuperf_sink *sink)
{
	bool running = sink->relayed;

	sink->relayed = NULL;
	return running ? gp_relay_wait(sink->relay) : 0;
}

static bool can_relay(const struct gpuperf_sink *sink, const struct gpuperf_event *event)
{
	const uint32_t harmless = GPUPERF_QUERY_PER_INSTANCE | GPUPERF_QUERY_REQUESTED |
				  GPUPERF_QUERY_MEAN;

	return sink->ops->flags & GP_SINK_RELAYED && event->type == GPUPERF_EVENT_REPORTS &&
	       event->count >= MIN_RELAYED && event->sampling->set &&
	       (sink->query.flags & ~harmless) == GPUPERF_QUERY_EACH;
}

static int choose_relay(struct gpuperf_sink *sink, const struct gpuperf_event *event)
{
	bool wanted = can_relay(sink, event);
	int ret = wanted && sink->relayed == event->sampling ? 0 : end_relay(sink);

	if (wanted && !sink->relay)
		sink->relay = gp_relay_start(sink);
	if (wanted && sink->relay)
		sink->relayed = event->sampling;
	return ret;
}

static int pass_result(const struct gpuperf_result *result, void *data)
{
	struct gpuperf_sink *sink = data;
	struct gp_sink_stream *stream = sink->streams[result->samplings[0]->stream];
	int ret = 0;

	if (sink->ops->columns && (stream->nr_columns != result->nr_columns ||
				   stream->nr_result_samplings != result->nr_samplings))
		ret = end_relay(sink) ?: sink->ops->columns(sink, stream, result);
	stream->total = *result->total;
	stream->nr_columns = result->nr_columns;
	stream->nr_result_samplings = result->nr_samplings;
	if (sink->relayed)
		return gp_relay_write(sink->relay, stream, result);
	return ret ?: sink->ops->result(sink, stream, result) ?: gp_writer_spill(&sink->out);
}

static int start_sink(struct gpuperf_sink *sink, const char *path)
{
	const struct gp_sink_ops *ops = sink->ops;
	int ret = ops->open ? ops->open(sink) : 0;

	if (ret || !path)
		return ret;
	if (!ops->result)
		sink->query.flags = GPUPERF_QUERY_TIME_ONLY;
	return gpuperf_analysis_new(&sink->query, ops->result ? pass_result : NULL, sink,
				    &sink->analysis) ?:
	       gp_file_open(path, ops->file_flags, &sink->out.file);
}

int gp_sink_open(const struct gp_sink_ops *ops, const char *path, const struct gpuperf_query *query,
		 struct gpuperf_sink **out)
{
	struct gpuperf_sink *sink = calloc(1, ops->sink_size);
	int ret;

	if (!sink)
		return gp_no_memory();
	sink->ops = ops;
	if (query)
		sink->query = *query;
	sink->query.size = sizeof(sink->query);

	ret = start_sink(sink, path);
	/* The caller's strings need not outlive this call. */
	sink->query.metrics = NULL;
	sink->query.code = NULL;
	if (ret)
		gpuperf_sink_close(sink);
	else
		*out = sink;
	return ret;
}

static void collect_notices(struct gpuperf_sink *sink)
{
	const char *notice;

	while ((notice = gpuperf_analysis_notice(sink->analysis, sink->analysis_notices))) {
		gp_notice_add(&sink->notices, "%s", notice);
		sink->analysis_notices++;
	}
}

static int add_stream(struct gpuperf_sink *sink, const struct gpuperf_sampling *sampling)
{
	struct gp_sink_stream *stream;

	if (sampling->stream >= sink->ops->max_streams)
		return gp_fail(E2BIG,
			       "the %s format holds at most %u units; choose with request.devices and request.units",
			       sink->ops->name, sink->ops->max_streams);

	while (sink->nr_streams <= sampling->stream) {
		if (!gp_extend(&sink->streams, sink->nr_streams))
			return gp_no_memory();
		sink->streams[sink->nr_streams++] = NULL;
	}
	stream = calloc(1, sink->ops->stream_size ?: sizeof(*stream));
	if (!stream)
		return gp_no_memory();
	if (sink->query.flags & GPUPERF_QUERY_PER_CONTEXT &&
	    sampling->unit->flags & GPUPERF_UNIT_NAMED_CONTEXTS)
		sink->query.flags |= GP_KEY_CONTEXT_NAMES;
	stream->sampling = sampling;
	if (sink->wall_clock && !sampling->origin && !sampling->stream)
		gp_notice_add(&sink->notices,
			      "the file does not say when it was recorded, so its results have no wall-clock time");
	sink->streams[sampling->stream] = stream;
	return 0;
}

static int pass_event(struct gpuperf_sink *sink, const struct gpuperf_event *event)
{
	unsigned int index = event->sampling->stream;
	const struct gp_sink_ops *ops = sink->ops;
	int ret;

	if (!(ops->flags & GP_SINK_BESIDE) && sink->analysis &&
	    gp_analysis_passes_over(sink->analysis, event->sampling))
		return 0;
	ret = choose_relay(sink, event);
	if (!ret && (index >= sink->nr_streams || !sink->streams[index]))
		ret = add_stream(sink, event->sampling);
	if (ret)
		return ret;

	sink->streams[index]->nr_samplings += event->type == GPUPERF_EVENT_SAMPLING;
	ret = gp_wall_clock_follow(&sink->streams[index]->wall_clock, event) ?:
	      ops->event ? ops->event(sink, sink->streams[index], event) : 0;
	if (ret || !sink->analysis)
		return ret;

	ret = gpuperf_analysis_feed(sink->analysis, event);
	collect_notices(sink);
	if (sink->relayed)
		return ret ?: gp_relay_publish(sink->relay);
	if (!ret && ops->flags & GP_SINK_PROGRESSIVE && (sink->out.used || sink->out.written))
		return gp_writer_publish(&sink->out);
	return ret ?: gp_writer_spill(&sink->out);
}

int gpuperf_sink_add(struct gpuperf_sink *sink, const struct gpuperf_event *event)
{
	return gp_failure_raise(&sink->failure) ?:
	       gp_failure_keep(&sink->failure, pass_event(sink, event));
}

int gpuperf_sink_note(struct gpuperf_sink *sink, const char *text)
{
	return gp_failure_raise(&sink->failure) ?:
	       sink->ops->note ? gp_failure_keep(&sink->failure, sink->ops->note(sink, text)) : 0;
}

int gpuperf_sink_flush(struct gpuperf_sink *sink)
{
	return gp_failure_raise(&sink->failure) ?:
	       gp_failure_keep(&sink->failure, end_relay(sink)) ?:
	       sink->ops->flush ? gp_failure_keep(&sink->failure, sink->ops->flush(sink)) : 0;
}

static int complete_file(struct gpuperf_sink *sink)
{
	int ret = sink->ops->finish ? sink->ops->finish(sink) : 0;

	/* With nothing to show, the old file stays. */
	if (!ret && (sink->out.used || sink->out.written))
		ret = gp_writer_flush(&sink->out) ?: gp_file_publish_whole(sink->out.file);
	return ret ?: gp_writer_status(&sink->out) ?: gp_writer_close(&sink->out);
}

static int finish_sink(struct gpuperf_sink *sink)
{
	int ret;

	if (!sink->analysis)
		return 0;
	if (!sink->nr_streams)
		return gp_fail(ENODATA, "there are no reports");

	ret = end_relay(sink) ?: gpuperf_analysis_flush(sink->analysis);
	collect_notices(sink);
	return ret ?: complete_file(sink) ?: gpuperf_analysis_verdict(sink->analysis);
}

static bool is_salvageable(const struct gpuperf_sink *sink)
{
	return sink->ops->flags & GP_SINK_SALVAGED && sink->nr_streams && sink->out.file &&
	       gp_file_is_out(sink->out.file);
}

int gpuperf_sink_finish(struct gpuperf_sink *sink)
{
	int ret;

	if (sink->failure.error && is_salvageable(sink))
		return complete_file(sink);

	ret = gp_failure_raise(&sink->failure) ?:
	      gp_failure_keep(&sink->failure, finish_sink(sink));
	if (!ret)
		sink->failure = (struct gp_failure){
			-EBADF, .message = "the sink is finished, and can only be closed"
		};
	return ret;
}

const char *gpuperf_sink_notice(const struct gpuperf_sink *sink, size_t index)
{
	return gp_notice_get(&sink->notices, index);
}

int gpuperf_sink_writes_to(const struct gpuperf_sink *sink, int fd)
{
	return sink->out.file && gp_file_is_on(sink->out.file, fd);
}

void gpuperf_sink_close(struct gpuperf_sink *sink)
{
	if (!sink)
		return;

	gp_relay_stop(sink->relay);
	if (is_salvageable(sink))
		gp_writer_flush(&sink->out);
	for (size_t i = 0; i < sink->nr_streams; i++) {
		if (sink->streams[i] && sink->ops->free_stream)
			sink->ops->free_stream(sink->streams[i]);
		if (sink->streams[i])
			gp_wall_clock_release(&sink->streams[i]->wall_clock);
		free(sink->streams[i]);
	}
	if (sink->ops->free)
		sink->ops->free(sink);
	gpuperf_analysis_free(sink->analysis);
	gp_writer_close(&sink->out);
	gp_notices_free(&sink->notices);
	free(sink->streams);
	free(sink);
}

const struct gpuperf_unmeasured *gp_unmeasured_in(const struct gpuperf_result *result, size_t row,
						  size_t *count)
{
	size_t low = 0, high = result->nr_unmeasured;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (result->unmeasured[middle].row < row)
			low = middle + 1;
		else
			high = middle;
	}
	while (high < result->nr_unmeasured && result->unmeasured[high].row == row)
		high++;
	*count = high - low;
	return *count ? &result->unmeasured[low] : NULL;
}
