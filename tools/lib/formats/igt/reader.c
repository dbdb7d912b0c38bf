// SPDX-License-Identifier: MIT
/* An IGT file's records into events. Reports are handed out where they were read, with no copy. */

#include <stdlib.h>
#include <sys/param.h>

#include "formats/sink.h"
#include "reader.h"

static bool size_suits(const struct gp_igt_reader *reader, enum gp_igt_kind kind, size_t size)
{
	static const size_t least[GP_IGT_KINDS] = {
		[GP_IGT_HEADER] = sizeof(struct gp_igt_header),
		[GP_IGT_DEVICE] = sizeof(struct gp_igt_device),
		[GP_IGT_CORRELATION] = sizeof(struct gp_igt_correlation),
		[GP_IGT_EXTRA] = offsetof(struct gp_igt_extra, has_context_mask),
		[GP_IGT_GAP] = sizeof(struct gp_igt_gap),
		[GP_IGT_SPAN] = sizeof(struct gp_igt_span),
	};

	if (kind == GP_IGT_SAMPLE && reader->set)
		return size == sizeof(struct gp_igt_record) + reader->sampling.format->report_size;
	return size >= sizeof(struct gp_igt_record) + least[kind] && !(size % 4);
}

int gp_igt_peek(struct gp_igt_reader *reader, size_t ahead, struct gp_igt_view *view)
{
	struct gp_igt_record record = { .size = sizeof(record) };
	const uint8_t *data;
	ssize_t have = gp_input_peek(reader->input, ahead + sizeof(record), &data);

	reader->malformed = false;
	if (have >= (ssize_t)(ahead + sizeof(record))) {
		memcpy(&record, data + ahead, sizeof(record));
		view->kind = gp_igt_kind(reader->dialect, record.type);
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
static int emit_reports(struct gp_igt_reader *reader, struct gpuperf_event *event)
{
	event->type = GPUPERF_EVENT_REPORTS;
	event->gap = reader->gap;
	event->lost = reader->lost;
	event->missed = reader->missed;
	reader->reports += event->count;
	reader->gap = 0;
	reader->lost = 0;
	reader->missed = 0;
	reader->gap_is_counted = false;
	return 1;
}

/* Take consecutive samples from the window, up to one whose timestamp needs a closer look. */
static size_t take_run(struct gp_igt_reader *reader, const uint8_t *data, size_t stride,
		       size_t most)
{
	struct gp_report_clock clock = reader->clock.line;
	size_t count;

	for (count = 0; count < most; count++) {
		const uint8_t *record = data + count * stride;
		const uint8_t *report = record + sizeof(struct gp_igt_record);
		uint64_t timestamp = gp_igt_timestamp(reader, report);

		if (count && (memcmp(record, data, sizeof(struct gp_igt_record)) != 0 ||
			      timestamp == (clock.last.ticks & clock.mask) ||
			      gp_igt_clock_doubts(&clock, timestamp)))
			break;
		gp_report_clock_step(&clock, gp_report_clock_next(&clock, timestamp));
		reader->gpu_ticks[count] = clock.last.ticks;
		reader->time_ns[count] = clock.last.ns;
	}
	reader->clock.line = clock;
	return count;
}

/* Each of the read_ functions returns 1 for an event, 0 for none, or a negative errno. */
static int read_samples(struct gp_igt_reader *reader, const struct gp_igt_view *view,
			struct gpuperf_event *event)
{
	uint64_t before = reader->clock.line.last.ticks;
	size_t stride = view->size, most = reader->left_over / stride;
	size_t size = reader->sampling.format->report_size;
	const uint8_t *data = view->payload - sizeof(struct gp_igt_record);

	/* Each copy took the place of a report. The counters run on, so this is no gap. */
	if (reader->has_previous && !memcmp(reader->previous, view->payload, size)) {
		gp_input_skip(reader->input, stride);
		reader->copies++;
		reader->lost++;
		return 0;
	}
	if (!gp_igt_clock_resume(&reader->clock, gp_igt_timestamp(reader, view->payload))) {
		gp_igt_notice(reader, "has reports that go back in time; they count as lost");
		gp_input_skip(reader->input, stride);
		reader->gap |= GPUPERF_GAP_FAULT;
		reader->gap_is_counted = true;
		reader->lost++;
		return 0;
	}

	event->count = take_run(reader, data, stride, most < GP_IGT_BATCH ? most : GP_IGT_BATCH);
	event->reports = view->payload;
	event->stride = stride;
	memcpy(reader->previous, view->payload + (event->count - 1) * stride, size);
	reader->has_previous = true;
	if (reader->gap && reader->reports && !reader->gap_is_counted)
		reader->missed = gp_reports_between(reader->gpu_ticks[0] - before,
						    reader->unit.tick_hz,
						    reader->sampling.period_ns);
	if (!reader->gap_is_counted)
		reader->missed -= MIN(reader->missed, reader->lost);
	gp_input_skip(reader->input, event->count * stride);
	return emit_reports(reader, event);
}

static int read_correlation(struct gp_igt_reader *reader, const struct gp_igt_view *view,
			    struct gpuperf_event *event)
{
	struct gp_igt_correlation correlation;

	if (!reader->clock.has_cpu_time)
		return 0;

	memcpy(&correlation, view->payload, sizeof(correlation));
	gp_igt_clock_correlate(&reader->clock, &correlation);
	event->type = GPUPERF_EVENT_CLOCK;
	event->count = 1;
	reader->gpu_ticks[0] = reader->clock.line.anchor.ticks;
	reader->time_ns[0] = reader->clock.line.anchor.ns;
	return 1;
}

static int read_gap(struct gp_igt_reader *reader, const struct gp_igt_view *view)
{
	struct gp_igt_gap gap;

	memcpy(&gap, view->payload, sizeof(gap));
	reader->gap = gap.causes;
	reader->lost += gap.lost;
	reader->missed += gap.missed;
	reader->gap_is_counted = true;
	return 0;
}

static int read_span(struct gp_igt_reader *reader, const struct gp_igt_view *view,
		     struct gpuperf_event *event)
{
	struct gp_igt_span span;

	memcpy(&span, view->payload, sizeof(span));
	event->type = span.ends ? GPUPERF_EVENT_END : GPUPERF_EVENT_BEGIN;
	event->count = 1;
	event->gap = span.causes;
	reader->gpu_ticks[0] = reader->clock.line.last.ticks;
	reader->time_ns[0] = span.time_ns;
	return reader->clock.has_cpu_time;
}

static int read_record(struct gp_igt_reader *reader, const struct gp_igt_view *view,
		       struct gpuperf_event *event)
{
	reader->closed = view->kind == GP_IGT_CORRELATION;
	if (view->kind == GP_IGT_SAMPLE)
		return read_samples(reader, view, event);
	/* A loss that no report followed belongs to the span that is ending. */
	if (view->kind == GP_IGT_SPAN && (reader->gap || reader->lost))
		return emit_reports(reader, event);

	gp_input_skip(reader->input, view->size);
	reader->has_previous = false;
	switch (view->kind) {
	case GP_IGT_GAP:
		return read_gap(reader, view);
	case GP_IGT_SPAN:
		return read_span(reader, view, event);
	case GP_IGT_CORRELATION:
		return read_correlation(reader, view, event);
	case GP_IGT_REPORT_LOST:
		reader->gap |= GPUPERF_GAP_DROPPED;
		return 0;
	case GP_IGT_BUFFER_LOST:
		reader->gap |= GPUPERF_GAP_OVERFLOW;
		return 0;
	case GP_IGT_HEADER:
	case GP_IGT_DEVICE:
		return gp_fail(EBADMSG,
			       "%s holds a second recording, near byte %ju; read each from a file of its own",
			       reader->input->name, reader->input->offset);
	default:
		return 0;
	}
}

/* The format has no end record, but a recorder that ends in order writes a correlation last. */
static void tell_of_igt_omissions(struct gp_igt_reader *reader)
{
	uint64_t offset = reader->input->offset;

	reader->sampling.cut_short = reader->malformed || reader->left_over || !reader->closed;
	if (reader->copies)
		gp_igt_notice(reader,
			      "has %ju reports that are copies of the one before, and count as lost: the xe-perf-recorder of IGT 2.0 writes the first report of each read in place of the others. Totals are right, but the steps between them are missing",
			      reader->copies);
	if (reader->malformed)
		gp_igt_notice(reader,
			      "is damaged: the record at byte %ju has the wrong size for its type, or for the reports of %s. It gave %ju reports, and the rest is missing",
			      offset, reader->sampling.label, reader->reports);
	else if (reader->sampling.cut_short)
		gp_igt_notice(reader,
			      "is cut short at byte %ju, %s. It gave %ju reports, and any later ones are missing",
			      offset + reader->left_over,
			      reader->left_over ? "inside a record" : "between records",
			      reader->reports);
}

static int next_igt_event(struct gpuperf_source *source, int64_t timeout_ns,
			  struct gpuperf_event *event)
{
	struct gp_igt_reader *reader = (struct gp_igt_reader *)source;
	struct gp_igt_view view;
	int ret;

	event->sampling = &reader->sampling;
	if (!reader->announced) {
		reader->announced = true;
		event->type = GPUPERF_EVENT_SAMPLING;
		return 1;
	}

	event->gpu_ticks = reader->gpu_ticks;
	event->time_ns = reader->time_ns;
	while ((ret = gp_igt_peek(reader, 0, &view)) > 0) {
		ret = read_record(reader, &view, event);
		if (ret)
			return ret;
	}
	if (ret)
		return ret;
	if (reader->gap || reader->lost)
		return emit_reports(reader, event);

	tell_of_igt_omissions(reader);
	return 0;
}

static void close_igt_reader(struct gpuperf_source *source)
{
	struct gp_igt_reader *reader = (struct gp_igt_reader *)source;

	gpuperf_set_free(reader->set);
	gp_input_close(reader->input);
	free(reader);
}

static bool is_igt_file(const uint8_t *start, size_t size)
{
	return gp_igt_dialect_of(start, size);
}

static int open_igt_file(struct gp_input *input, const char *metrics_file,
			 struct gpuperf_source **source)
{
	struct gp_igt_reader *reader = calloc(1, sizeof(*reader));
	int ret;

	if (!reader) {
		gp_input_close(input);
		return gp_no_memory();
	}

	reader->source.next = next_igt_event;
	reader->source.close = close_igt_reader;
	reader->dialect = gp_igt_dialect_of(input->window, input->have);
	reader->input = input;
	ret = gp_igt_read_head(reader, metrics_file);
	if (ret)
		gpuperf_source_close(&reader->source);
	else
		*source = &reader->source;
	return ret;
}

const struct gp_source_format gp_igt_source = { is_igt_file, open_igt_file };
