// SPDX-License-Identifier: MIT
/* From one unit's records to events, cut at every loss, switch, marker and end of the span. */

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/error.h"
#include "batch.h"
#include "loss.h"
#include "marks.h"
#include "sampler.h"
#include "stream_clock.h"

enum sampler_state {
	RUNNING,
	SWITCHING,	/* stopped, and being emptied before the next config */
	STOPPING,	/* stopped for good, and being emptied */
	EMPTY,		/* there are no more records, but the span may go on */
	ENDED,
};

struct span {
	struct gp_mark begin;
	uint64_t begin_ticks;
	uint16_t begin_gap;
	bool begin_reached;		/* by a record; those before it are dropped */
	bool begin_told;

	uint64_t duration_ns;
	uint64_t reports_left;
	uint64_t last_ns;		/* of the latest report */
	uint64_t end_ns;		/* UINT64_MAX until it is known */
	uint64_t last_drain_ns;		/* the first drain of stall records after the end */
	bool over;

	uint16_t next_gap;		/* to add to the next report's */
	uint16_t present_gap;		/* the cause, while the stream gives no reports */
	bool progress_due;
};

/* In shared memory, so that a child process can end the span while this one is stopped. */
struct ending {
	struct gp_mark mark;
	atomic_bool waiting;
};

struct gp_sampler {
	struct gp_rotation *rotation;
	const struct gp_backend *backend;
	struct gpuperf_stream *stream;		/* the rotation's */
	struct ending *ending;
	enum sampler_state state;
	bool readable;
	/* Of a flush: the records that it counted, and how many more the ring may have held. */
	uint64_t flushed;
	uint64_t uncounted;
	bool lingering;				/* stopped, with its last records still to come */
	struct gp_stream_clock clock;
	struct span span;
	struct gp_batch batch;
	struct gp_loss_account loss;
	struct gp_marks marks;

	/* The times of an event that tells of a moment, and an event that must come next. */
	uint64_t moment_ticks;
	uint64_t moment_ns;
	struct gpuperf_event held;
};

static void schedule_clock(struct gp_sampler *sampler)
{
	gp_stream_clock_schedule(&sampler->clock, sampler->rotation->request->resolution_ns,
				 sampler->span.end_ns);
}

static uint64_t ticks_by_clock(const struct gp_sampler *sampler, uint64_t time_ns)
{
	return gp_ticks_at(sampler->rotation->unit, time_ns, sampler->clock.pair.gpu_ticks,
			   sampler->clock.pair.time_ns);
}

/* The cause of the present gap. Our own stop is none, nor is a change after the span's end. */
static uint16_t present_gap(const struct gp_sampler *sampler)
{
	uint16_t cause = gp_loss_present_gap(&sampler->loss);

	if ((cause == GPUPERF_GAP_STOP && sampler->rotation->programmed) ||
	    sampler->loss.stats.state_ns > sampler->span.end_ns)
		return 0;
	return cause;
}

static int start_stream(struct gp_sampler *sampler)
{
	int ret = gp_batch_resize(&sampler->batch, sampler->rotation->record_size);

	gp_loss_ignore_past(&sampler->loss, sampler->stream);
	sampler->state = RUNNING;
	if (!ret && sampler->rotation->programmed)
		ret = sampler->backend->start(sampler->stream);
	if (!ret && sampler->stream->notice)
		gp_rotation_notice(sampler->rotation, "%s", sampler->stream->notice);
	return ret;
}

int gp_sampler_start(struct gp_rotation *rotation, struct gp_sampler **result)
{
	struct gp_sampler *sampler = calloc(1, sizeof(*sampler));
	int ret;

	if (!sampler) {
		gp_rotation_free(rotation);
		return gp_no_memory();
	}
	sampler->rotation = rotation;
	sampler->backend = rotation->device->backend;
	sampler->span.reports_left = UINT64_MAX;
	sampler->ending = mmap(NULL, sizeof(*sampler->ending), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	ret = sampler->ending == MAP_FAILED ? gp_no_memory() : gp_rotation_open(rotation);
	sampler->stream = rotation->stream;
	ret = ret ?: start_stream(sampler) ?: gp_stream_clock_read(&sampler->clock, rotation);
	if (ret)
		gp_sampler_free(sampler);
	else
		*result = sampler;
	return ret;
}

void gp_sampler_free(struct gp_sampler *sampler)
{
	gp_rotation_free(sampler->rotation);
	if (sampler->ending != MAP_FAILED)
		munmap(sampler->ending, sizeof(*sampler->ending));
	free(sampler->batch.gpu_ticks);
	free(sampler);
}

struct gp_rotation *gp_sampler_rotation(const struct gp_sampler *sampler)
{
	return sampler->rotation;
}

void gp_sampler_stats(struct gp_sampler *sampler, struct gpuperf_stats *stats)
{
	gp_loss_update(&sampler->loss, sampler->stream);
	gp_loss_totals(&sampler->loss, stats);
}

uint64_t gp_sampler_flush(struct gp_sampler *sampler)
{
	const struct gp_rotation *rotation = sampler->rotation;

	if (!gp_sampler_has_stream(sampler))
		return 0;
	sampler->backend->flush(sampler->stream);
	gp_loss_update(&sampler->loss, sampler->stream);
	sampler->flushed = sampler->loss.stats.pending;
	sampler->uncounted = rotation->ring_size / rotation->reading->sampling.format->report_size;
	sampler->readable |= sampler->flushed;
	return sampler->batch.count - sampler->batch.taken + sampler->flushed;
}

/*
 * Only a named mark triggers a report. If the unit cannot trigger, the mark takes the clock's
 * time.
 */
static struct gp_mark mark_now(const struct gp_sampler *sampler, uint32_t tag, const char *name)
{
	struct gp_stream_clock clock = sampler->clock;
	struct gp_mark mark = { .tag = tag };

	gpuperf_printable(mark.name, sizeof(mark.name), name ?: "");
	mark.triggered = (name || sampler->backend->is_polled) &&
			 sampler->rotation->unit->flags & GPUPERF_UNIT_MARKERS &&
			 !sampler->backend->mark(sampler->stream, tag, &mark.time_ns) &&
			 mark.time_ns;
	if (mark.triggered)
		return mark;

	/* Stall records are dated when they are drained, so drain those that came before. */
	sampler->backend->flush(sampler->stream);
	gp_stream_clock_read(&clock, sampler->rotation);
	mark.time_ns = clock.now_ns;
	return mark;
}

bool gp_sampler_can_mark(const struct gp_sampler *sampler)
{
	return sampler->marks.added - sampler->marks.removed < GP_MAX_MARKS;
}

void gp_sampler_mark(struct gp_sampler *sampler, uint32_t tag, const char *name)
{
	struct gp_mark mark;

	if (sampler->span.over)
		return;
	mark = mark_now(sampler, tag, name);
	gp_marks_add(&sampler->marks, &mark);
}

static int emit_moment(struct gp_sampler *sampler, enum gpuperf_event_type type, uint64_t time_ns,
		       struct gpuperf_event *event)
{
	sampler->moment_ns = time_ns;
	sampler->moment_ticks = ticks_by_clock(sampler, time_ns);
	*event = (struct gpuperf_event){
		type, &sampler->rotation->reading->sampling, 1,
		&sampler->moment_ticks, &sampler->moment_ns,
	};
	return 1;
}

static void set_end_by_duration(struct gp_sampler *sampler)
{
	struct span *span = &sampler->span;

	if (!span->duration_ns ||
	    __builtin_add_overflow(span->begin.time_ns, span->duration_ns, &span->end_ns))
		span->end_ns = UINT64_MAX;
	schedule_clock(sampler);
}

void gp_sampler_limit(struct gp_sampler *sampler, uint64_t duration_ns, uint64_t count)
{
	if (sampler->span.over)
		return;
	sampler->span.duration_ns = duration_ns;
	sampler->span.reports_left = count ?: UINT64_MAX;
	set_end_by_duration(sampler);
}

/*
 * Reading goes on with no wait until all that was flushed is taken. A stock driver's count is only
 * an estimate, so it also goes on for as long as batches are full.
 */
static ssize_t read_records(struct gp_sampler *sampler)
{
	struct gp_batch *batch = &sampler->batch;
	ssize_t count = gp_batch_read(batch, sampler->stream);

	sampler->flushed -= count > 0 ? MIN(sampler->flushed, batch->count) : sampler->flushed;
	sampler->uncounted -= gp_batch_was_full(batch) ? MIN(sampler->uncounted, batch->count) :
							 sampler->uncounted;
	sampler->readable = sampler->flushed || sampler->uncounted;
	return count;
}

/* Drop the records from before the span, or overwriting them would count as the span's loss. */
static void discard_waiting_records(struct gp_sampler *sampler)
{
	if (gp_sampler_flush(sampler))
		while (sampler->readable)
			read_records(sampler);
	sampler->batch.taken = sampler->batch.count;
}

void gp_sampler_begin(struct gp_sampler *sampler, uint32_t tag, const char *name)
{
	struct span *span = &sampler->span;

	if (span->over)
		return;
	/* The caller has had reports already, and those stay a span of their own. */
	if (span->begin_told)
		emit_moment(sampler, GPUPERF_EVENT_END, MAX(span->last_ns, sampler->clock.now_ns),
			    &sampler->held);
	if (name)
		discard_waiting_records(sampler);
	gp_loss_ignore_past(&sampler->loss, sampler->stream);
	gp_stream_clock_read(&sampler->clock, sampler->rotation);

	span->begin = mark_now(sampler, tag, name);
	if (name)
		gp_marks_add(&sampler->marks, &span->begin);
	span->begin_ticks = ticks_by_clock(sampler, span->begin.time_ns);
	span->begin_reached = false;
	span->begin_told = false;
	span->progress_due = false;
	span->last_ns = span->begin.time_ns;
	set_end_by_duration(sampler);
	span->begin_gap = present_gap(sampler);
}

void gp_sampler_end(const struct gp_sampler *sampler, uint32_t tag, const char *name)
{
	if (sampler->span.over)
		return;
	sampler->ending->mark = mark_now(sampler, tag, name);
	sampler->ending->mark.ends_span = true;
	sampler->ending->waiting = true;
}

void gp_sampler_stop_unit(const struct gp_sampler *sampler)
{
	/* Another program's stream goes on. Any other failure shows when the stream is read. */
	if (!sampler->rotation->programmed)
		sampler->backend->flush(sampler->stream);
	else if (sampler->backend->stop(sampler->stream) == -ETIMEDOUT)
		gp_rotation_notice(sampler->rotation,
				   "the unit did not stop cleanly; run 'gpuperf doctor'");
}

/* The span ends at @end_ns or earlier, so only the records up to then remain to be read. */
static void close_span(struct gp_sampler *sampler, uint64_t end_ns)
{
	sampler->span.end_ns = MIN(sampler->span.end_ns, end_ns);
	sampler->span.over = true;
	if (sampler->state < STOPPING) {
		sampler->state = STOPPING;
		gp_sampler_stop_unit(sampler);
	}
}

static void take_ending(struct gp_sampler *sampler)
{
	const struct gp_mark *mark = &sampler->ending->mark;

	sampler->ending->waiting = false;
	if (mark->tag && !sampler->span.over && mark->time_ns <= sampler->span.end_ns)
		gp_marks_add(&sampler->marks, mark);
	close_span(sampler, mark->time_ns);
}

static void finish_reading(struct gp_sampler *sampler)
{
	if (sampler->state < STOPPING)
		gp_sampler_stop_unit(sampler);
	sampler->state = EMPTY;
	sampler->lingering = false;
	sampler->batch.taken = sampler->batch.count;
	gp_stream_clock_read(&sampler->clock, sampler->rotation);
}

/* The most whole periods between the latest report and the span's end. */
static uint64_t periods_left(const struct gp_sampler *sampler)
{
	uint64_t period = sampler->rotation->reading->sampling.period_ns;
	const struct span *span = &sampler->span;

	return period ? (span->end_ns - MIN(span->end_ns, span->last_ns)) / period : UINT64_MAX;
}

static void collect_untold_loss(struct gp_sampler *sampler)
{
	uint64_t periods = periods_left(sampler);
	/* Stall records do not come one to a period. */
	bool timed = sampler->rotation->reading->set && periods < UINT64_MAX;

	gp_loss_collect_untold(&sampler->loss, sampler->stream, timed ? periods + 1 : UINT64_MAX);
}

void gp_sampler_abandon(struct gp_sampler *sampler)
{
	collect_untold_loss(sampler);
	sampler->span.present_gap = present_gap(sampler);
	if (!sampler->span.over)
		sampler->span.present_gap = sampler->span.present_gap ?: GPUPERF_GAP_FAULT;
	sampler->span.progress_due = sampler->span.present_gap;
	finish_reading(sampler);
}

void gp_sampler_skip_to_end(struct gp_sampler *sampler)
{
	sampler->span.over = true;
}

static int restart_with_next_config(struct gp_sampler *sampler)
{
	int ret = gp_rotation_switch_stopped(sampler->rotation);

	if (ret > 0) {
		gp_loss_carry_over(&sampler->loss);
		sampler->span.next_gap = GPUPERF_GAP_SWITCH;
	}
	return ret < 0 ? ret : start_stream(sampler);
}

static bool waits_for_records(const struct gp_sampler *sampler)
{
	return sampler->state == RUNNING || sampler->lingering;
}

static int read_batch(struct gp_sampler *sampler)
{
	ssize_t count = read_records(sampler);

	sampler->lingering = count == -EINPROGRESS;
	if (count > 0 || count == -EINTR || sampler->lingering ||
	    (count == -EAGAIN && sampler->state == RUNNING))
		return 0;
	if (count < 0 && count != -EAGAIN)
		return (int)count;

	collect_untold_loss(sampler);
	if (sampler->state == SWITCHING)
		return restart_with_next_config(sampler);
	sampler->span.present_gap = present_gap(sampler);
	finish_reading(sampler);
	return 0;
}

/* @next is the record that reached the marker, if one did. */
static int emit_marker(struct gp_sampler *sampler, const struct gpuperf_record *next,
		       struct gpuperf_event *event)
{
	const struct gp_mark *mark = gp_marks_first(&sampler->marks);
	struct span *span = &sampler->span;

	emit_moment(sampler, GPUPERF_EVENT_MARKER,
		    next ? MIN(mark->time_ns, next->time_ns) : mark->time_ns, event);
	event->tag = mark->tag;
	event->name = mark->name;
	sampler->marks.removed++;
	if (!next)
		return 1;

	/* The report that closes a region comes just after its end, and belongs to it. */
	if (mark->ends_span && !(next->flags & GPUPERF_RECORD_APPROXIMATE) &&
	    (next->time_ns <= mark->time_ns + GP_MARK_SLACK_NS ||
	     gp_is_marks_report(&sampler->marks, mark, next)))
		span->end_ns = MAX(span->end_ns, next->time_ns);
	sampler->moment_ticks = gp_ticks_at(sampler->rotation->unit, sampler->moment_ns,
					    next->gpu_ticks, next->time_ns);
	sampler->marks.last_ticks = next->gpu_ticks;
	return 1;
}

/* Facts come before the report of their time. Returns 1 with an event, 0, or a negative errno. */
static int emit_facts(struct gp_sampler *sampler, const struct gpuperf_record *record,
		      struct gpuperf_event *event)
{
	const struct gpuperf_fact *facts;
	ssize_t count = sampler->backend->facts(sampler->stream, record->gpu_ticks,
						MIN(record->time_ns, sampler->span.end_ns), &facts);

	if (count <= 0)
		return (int)count;
	*event = (struct gpuperf_event){
		GPUPERF_EVENT_FACTS, &sampler->rotation->reading->sampling, count, .facts = facts,
	};
	return 1;
}

static int emit_reports(struct gp_sampler *sampler, const struct gpuperf_record *first,
			struct gpuperf_event *event)
{
	const struct gp_mark *mark = gp_marks_first(&sampler->marks);
	struct gp_batch *batch = &sampler->batch;
	struct span *span = &sampler->span;
	uint64_t limit_ns = mark ? MIN(span->end_ns, gp_mark_horizon(mark)) : span->end_ns;
	bool drained_late = first->time_ns > span->end_ns;
	size_t count = gp_batch_take_run(batch, sampler->backend->facts ? 1 : span->reports_left,
					 drained_late ? first->time_ns : limit_ns);

	for (size_t i = 0; drained_late && i < count; i++)
		batch->time_ns[i] = span->end_ns;
	*event = (struct gpuperf_event){
		GPUPERF_EVENT_REPORTS, &sampler->rotation->reading->sampling, count,
		batch->gpu_ticks, batch->time_ns, first + 1, batch->record_size,
		.flags = first->flags,
	};
	gp_loss_tell(&sampler->loss, first, event);
	event->gap |= span->next_gap;
	gp_rotation_saw_report(sampler->rotation, first->time_ns);

	span->next_gap = 0;
	span->present_gap = 0;
	span->progress_due = false;
	span->reports_left -= count;
	span->last_ns = batch->time_ns[count - 1];
	return 1;
}

/* Stall records are dated when drained, so the first drain after the end still counts. */
static bool is_after_span(struct span *span, const struct gpuperf_record *record)
{
	if (record->time_ns <= span->end_ns)
		return false;
	if (record->flags & GPUPERF_RECORD_APPROXIMATE && !span->last_drain_ns)
		span->last_drain_ns = record->time_ns;
	return record->time_ns > span->last_drain_ns;
}

static int take_record(struct gp_sampler *sampler, const struct gpuperf_record *record,
		       struct gpuperf_event *event)
{
	const struct gp_mark *mark = gp_marks_first(&sampler->marks);
	struct span *span = &sampler->span;

	span->begin_reached = span->begin_reached ||
			      gp_mark_is_reached(&sampler->marks, &span->begin, record);
	if (!span->begin_reached) {
		gp_loss_tell(&sampler->loss, record, NULL);
		sampler->batch.taken++;
		return 0;
	}
	if (mark && gp_mark_is_reached(&sampler->marks, mark, record))
		return emit_marker(sampler, record, event);

	if (is_after_span(span, record)) {
		gp_loss_collect_late(&sampler->loss, record, periods_left(sampler));
		close_span(sampler, span->end_ns);
		finish_reading(sampler);
		return 0;
	}
	if (record->generation != sampler->rotation->generation)
		return gp_rotation_follow(sampler->rotation, record->generation) ?:
		       GP_SAMPLER_NEW_CONFIG;
	return (sampler->backend->facts ? emit_facts(sampler, record, event) : 0) ?:
	       emit_reports(sampler, record, event);
}

static int emit_progress(struct gp_sampler *sampler, struct gpuperf_event *event)
{
	sampler->span.progress_due = false;
	emit_moment(sampler, GPUPERF_EVENT_PROGRESS,
		    MAX(sampler->clock.now_ns, sampler->span.last_ns), event);
	event->gap = sampler->span.present_gap;
	return 1;
}

static int emit_end(struct gp_sampler *sampler, struct gpuperf_event *event)
{
	const struct span *span = &sampler->span;

	if (gp_marks_first(&sampler->marks))
		return emit_marker(sampler, NULL, event);

	gp_loss_advise(&sampler->loss, sampler->rotation);
	sampler->state = ENDED;
	emit_moment(sampler, GPUPERF_EVENT_END, MAX(span->end_ns, span->last_ns), event);
	event->gap = span->present_gap;
	return 1;
}

static int take_turns(struct gp_sampler *sampler)
{
	struct gp_rotation *rotation = sampler->rotation;

	if (!rotation->turn_end_ns || sampler->span.last_ns < rotation->turn_end_ns ||
	    gp_batch_was_full(&sampler->batch))
		return -EAGAIN;
	if (!gp_rotation_needs_stop(rotation))
		return gp_rotation_switch(rotation);
	sampler->state = SWITCHING;
	return sampler->backend->stop(sampler->stream);
}

/* As gp_sampler_next(), but it returns 0 to be called again, and -EAGAIN to wait. */
static int advance_sampler(struct gp_sampler *sampler, struct gpuperf_event *event)
{
	const struct gpuperf_record *record = gp_batch_next(&sampler->batch);
	struct span *span = &sampler->span;

	if (sampler->state == ENDED)
		return -EAGAIN;
	if (sampler->ending->waiting)
		take_ending(sampler);

	if (sampler->clock.pair_untold && !record) {
		sampler->clock.pair_untold = false;
		return emit_moment(sampler, GPUPERF_EVENT_CLOCK, sampler->clock.pair.time_ns,
				   event);
	}
	if (gp_loss_tell_trailing(&sampler->loss, event)) {
		event->type = GPUPERF_EVENT_REPORTS;
		event->sampling = &sampler->rotation->reading->sampling;
		event->gpu_ticks = &sampler->moment_ticks;
		event->time_ns = &sampler->moment_ns;
		return 1;
	}

	if (!span->reports_left && sampler->state != EMPTY) {
		close_span(sampler, span->last_ns);
		finish_reading(sampler);
		return 0;
	}
	if (record)
		return take_record(sampler, record, event);
	if (waits_for_records(sampler) ? sampler->readable : sampler->state != EMPTY)
		return read_batch(sampler);
	if (sampler->lingering)
		return -EAGAIN;

	if (span->over)
		return emit_end(sampler, event);
	if (MAX(sampler->clock.now_ns, span->last_ns) >= span->end_ns) {
		close_span(sampler, span->end_ns);
		return 0;
	}
	/* No report will come to release the markers that were made in a gap. */
	if (span->progress_due)
		return gp_marks_first(&sampler->marks) ? emit_marker(sampler, NULL, event) :
							 emit_progress(sampler, event);
	return sampler->state == RUNNING ? take_turns(sampler) : -EAGAIN;
}

int gp_sampler_next(struct gp_sampler *sampler, struct gpuperf_event *event)
{
	struct span *span = &sampler->span;
	int ret;

	if (sampler->held.sampling) {
		*event = sampler->held;
		sampler->held.sampling = NULL;
		return 1;
	}

	do {
		ret = advance_sampler(sampler, event);
	} while (!ret);
	if (ret != 1 || span->begin_told || event->type == GPUPERF_EVENT_CLOCK)
		return ret == -EAGAIN ? 0 : ret;

	/* BEGIN waits for the span's first event, since until then the caller may move it. */
	span->begin_told = true;
	sampler->held = *event;
	*event = (struct gpuperf_event){
		GPUPERF_EVENT_BEGIN, event->sampling, 1, &span->begin_ticks, &span->begin.time_ns,
		.gap = span->begin_gap,
	};
	return 1;
}

bool gp_sampler_has_stream(const struct gp_sampler *sampler)
{
	return sampler->state < EMPTY;
}

bool gp_sampler_has_ended(const struct gp_sampler *sampler)
{
	return sampler->state == ENDED && !sampler->held.sampling;
}

int gp_sampler_fd(const struct gp_sampler *sampler)
{
	return waits_for_records(sampler) ? sampler->backend->descriptor(sampler->stream) : -1;
}

uint64_t gp_sampler_due_ns(const struct gp_sampler *sampler)
{
	if (sampler->state == ENDED || sampler->lingering)
		return UINT64_MAX;
	if (sampler->span.over || (sampler->state == RUNNING && gp_batch_was_full(&sampler->batch)))
		return 0;
	return sampler->clock.due_ns;
}

void gp_sampler_wake(struct gp_sampler *sampler, bool readable, uint64_t now_ns)
{
	struct span *span = &sampler->span;

	sampler->readable = readable || gp_batch_was_full(&sampler->batch);
	if (sampler->state == ENDED || now_ns < sampler->clock.due_ns)
		return;

	/*
	 * Read the clock first: if the state then shows a gap, no later report predates that
	 * reading.
	 */
	gp_stream_clock_read(&sampler->clock, sampler->rotation);
	schedule_clock(sampler);
	if (sampler->state == RUNNING) {
		gp_loss_update(&sampler->loss, sampler->stream);
		span->present_gap = present_gap(sampler);
		sampler->readable |= span->present_gap && sampler->loss.stats.pending;
	}
	span->progress_due = span->present_gap;

	/* An idle GPU gives no stall records, and that is a measurement too. */
	if (sampler->state == RUNNING && !span->present_gap && !sampler->rotation->reading->set) {
		gp_sampler_flush(sampler);
		span->progress_due = true;
	}
}
