// SPDX-License-Identifier: MIT
/* A peer's records into events. Reports are handed out where they were read, with no copy. */

#include <stdlib.h>

#include "base/error.h"
#include "reader.h"

static bool size_suits(const struct gp_peer_reader *reader, enum gp_peer_kind kind, size_t size)
{
	static const size_t least[GP_PEER_KINDS] = {
		[GP_PEER_HEADER] = sizeof(struct gp_peer_header),
		[GP_PEER_DEVICE] = sizeof(struct gp_peer_device),
		[GP_PEER_CORRELATION] = sizeof(struct gp_peer_correlation),
		[GP_PEER_EXTRA] = sizeof(struct gp_peer_extra),
	};

	if (kind == GP_PEER_SAMPLE && reader->set)
		return size == sizeof(struct gp_peer_record) + reader->sampling.format->report_size;
	return size >= sizeof(struct gp_peer_record) + least[kind] && !(size % 4);
}

int gp_peer_peek(struct gp_peer_reader *reader, size_t ahead, struct gp_peer_view *view)
{
	struct gp_peer_record record = { .size = sizeof(record) };
	const uint8_t *data;
	ssize_t have = gp_input_peek(reader->input, ahead + sizeof(record), &data);

	reader->malformed = false;
	if (have >= (ssize_t)(ahead + sizeof(record))) {
		memcpy(&record, data + ahead, sizeof(record));
		view->kind = gp_peer_kind(reader->peer, record.type);
		reader->malformed = !size_suits(reader, view->kind, record.size);
		have = gp_input_peek(reader->input, ahead + record.size, &data);
	}
	if (have < 0)
		return (int)have;

	reader->left_over = have - ahead;
	view->payload = data + ahead + sizeof(record);
	view->size = record.size;
	return !reader->malformed && reader->left_over >= record.size;
}

/* Give the event the loss that came before it. */
static int emit_reports(struct gp_peer_reader *reader, struct gpuperf_event *event)
{
	event->type = GPUPERF_EVENT_REPORTS;
	event->gap = reader->gap;
	event->lost = reader->lost;
	reader->reports += event->count;
	reader->gap = 0;
	reader->lost = 0;
	return 1;
}

static uint64_t estimate_missed(const struct gp_peer_reader *reader, uint64_t ticks)
{
	uint64_t period_ns = reader->sampling.period_ns;
	double periods = (double)ticks * 1e9 / (double)reader->timeline.tick_hz / (double)period_ns;

	return period_ns && periods >= 1 && periods < 1e18 ? (uint64_t)(periods - 0.5) : 0;
}

/* Take the samples that lie in a row in the window. */
static size_t take_run(struct gp_peer_reader *reader, const uint8_t *data, size_t stride,
		       size_t most)
{
	struct gp_timeline timeline = reader->timeline;
	size_t count;

	for (count = 0; count < most; count++) {
		const uint8_t *record = data + count * stride;
		const uint8_t *report = record + sizeof(struct gp_peer_record);
		uint64_t timestamp = gp_peer_timestamp(reader, report);

		if (count && (memcmp(record, data, sizeof(struct gp_peer_record)) != 0 ||
			      gp_timeline_doubts(&timeline, timestamp)))
			break;
		gp_timeline_step(&timeline, timestamp);
		reader->gpu_ticks[count] = timeline.last.ticks;
		reader->time_ns[count] = timeline.last.ns;
	}
	reader->timeline = timeline;
	return count;
}

/* Each of the read_ functions returns 1 for an event, 0 for none, or a negative errno. */
static int read_samples(struct gp_peer_reader *reader, const struct gp_peer_view *view,
			struct gpuperf_event *event)
{
	uint64_t before = reader->timeline.last.ticks;
	size_t stride = view->size, most = reader->left_over / stride;
	const uint8_t *data = view->payload - sizeof(struct gp_peer_record);

	if (!gp_timeline_resume(&reader->timeline, gp_peer_timestamp(reader, view->payload))) {
		gp_peer_notice(reader, "has reports that go back in time; they count as lost");
		gp_input_skip(reader->input, stride);
		reader->gap |= GPUPERF_GAP_FAULT;
		reader->lost++;
		return 0;
	}

	event->count = take_run(reader, data, stride, most < GP_PEER_BATCH ? most : GP_PEER_BATCH);
	event->reports = view->payload;
	event->stride = stride;
	if (reader->gap && reader->reports && !reader->lost)
		event->missed = estimate_missed(reader, reader->gpu_ticks[0] - before);
	gp_input_skip(reader->input, event->count * stride);
	return emit_reports(reader, event);
}

static int read_correlation(struct gp_peer_reader *reader, const struct gp_peer_view *view,
			    struct gpuperf_event *event)
{
	struct gp_peer_correlation correlation;

	if (!reader->timeline.has_cpu_time)
		return 0;

	memcpy(&correlation, view->payload, sizeof(correlation));
	gp_timeline_correlate(&reader->timeline, &correlation);
	event->type = GPUPERF_EVENT_CLOCK;
	event->count = 1;
	reader->gpu_ticks[0] = reader->timeline.anchor.ticks;
	reader->time_ns[0] = reader->timeline.anchor.ns;
	return 1;
}

static int read_record(struct gp_peer_reader *reader, const struct gp_peer_view *view,
		       struct gpuperf_event *event)
{
	reader->closed = view->kind == GP_PEER_CORRELATION;
	if (view->kind == GP_PEER_SAMPLE)
		return read_samples(reader, view, event);

	gp_input_skip(reader->input, view->size);
	switch (view->kind) {
	case GP_PEER_CORRELATION:
		return read_correlation(reader, view, event);
	case GP_PEER_REPORT_LOST:
		reader->gap |= GPUPERF_GAP_DROPPED;
		return 0;
	case GP_PEER_BUFFER_LOST:
		reader->gap |= GPUPERF_GAP_OVERFLOW;
		return 0;
	case GP_PEER_HEADER:
	case GP_PEER_DEVICE:
		return gp_fail(EBADMSG,
			       "%s holds a second recording, near byte %ju; read each from a file of its own",
			       reader->input->name, reader->input->offset);
	default:
		return 0;
	}
}

/* The format has no end record, but a recorder that ends in order writes a correlation last. */
static void conclude(struct gp_peer_reader *reader)
{
	uint64_t offset = reader->input->offset;

	if (reader->malformed)
		gp_peer_notice(reader,
			       "is damaged: the record at byte %ju has the wrong size for its type, or for the reports of %s. It gave %ju reports, and the rest is missing",
			       offset, reader->sampling.label, reader->reports);
	else if (reader->left_over || !reader->closed)
		gp_peer_notice(reader,
			       "is cut short at byte %ju, %s. It gave %ju reports, and any later ones are missing",
			       offset + reader->left_over,
			       reader->left_over ? "inside a record" : "between records",
			       reader->reports);
}

static int next(struct gpuperf_source *source, int64_t timeout_ns, struct gpuperf_event *event)
{
	struct gp_peer_reader *reader = (struct gp_peer_reader *)source;
	struct gp_peer_view view;
	int ret;

	event->sampling = &reader->sampling;
	if (!reader->announced) {
		reader->announced = true;
		event->type = GPUPERF_EVENT_SAMPLING;
		return 1;
	}

	event->gpu_ticks = reader->gpu_ticks;
	event->time_ns = reader->time_ns;
	while ((ret = gp_peer_peek(reader, 0, &view)) > 0) {
		ret = read_record(reader, &view, event);
		if (ret)
			return ret;
	}
	if (ret)
		return ret;
	if (reader->gap)
		return emit_reports(reader, event);

	conclude(reader);
	return 0;
}

static void close_reader(struct gpuperf_source *source)
{
	struct gp_peer_reader *reader = (struct gp_peer_reader *)source;

	gpuperf_set_free(reader->set);
	gp_input_close(reader->input);
	free(reader);
}

int gp_peer_open(const struct gp_peer *peer, struct gp_input *input, const char *metrics_file,
		 struct gpuperf_source **source)
{
	struct gp_peer_reader *reader = calloc(1, sizeof(*reader));
	int ret;

	if (!reader) {
		gp_input_close(input);
		return gp_no_memory();
	}

	reader->source.next = next;
	reader->source.close = close_reader;
	reader->peer = peer;
	reader->input = input;
	ret = gp_peer_read_head(reader, metrics_file);
	if (ret)
		gpuperf_source_close(&reader->source);
	else
		*source = &reader->source;
	return ret;
}
