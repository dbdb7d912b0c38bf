// SPDX-License-Identifier: GPL-2.0-only
/*
 * Drain, the ring's only producer: it asks the back end for new reports,
 * publishes them, and gives old slots back. What cannot be put right without
 * sleeping is left to the unit's restart work.
 */

#include <linux/dma-buf.h>
#include <linux/dma-resv.h>
#include <linux/export.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/sched.h>

#include "core.h"
#include "trace.h"

/* Between readings, the CPU clock predicts the GPU's without a register access. */
#define CLOCK_INTERVAL_NS	(100 * NSEC_PER_MSEC)

/* These bound how long the drain lock is held, and how long a soft interrupt runs. */
#define PASS_SLOT_BYTES		SZ_1M
#define PASS_COPY_BYTES		SZ_256K
#define ATOMIC_PASSES		8
/* Enough for the largest buffer twice over. The limit ends a flush that hardware outruns. */
#define SLEEPING_PASSES		(2 * GPUPERF_MAX_RING_SIZE / PASS_COPY_BYTES)

/* The rate of context-switch reports is unknown at the start, so the first drain is early. */
#define FIRST_LOOK_NS		(100 * NSEC_PER_MSEC)
/* After an overflow the rate is unknown too, so the next drain comes this many times sooner. */
#define OVERFLOW_BACKOFF	8

/* A periodic unit is silent once this long, and four periods, have passed with no report. */
#define SILENCE_NS		NSEC_PER_SEC
#define SILENT_POLLS		3

#define FLUSH_STEP_US		50
#define FLUSH_TIMEOUT_US	(50 * USEC_PER_MSEC)

/* Read the unit's clock. It must be awake, and the drain lock held. */
bool gpuperf_drain_read_clock(struct gpuperf_unit *unit)
{
	struct gpuperf_host *host = unit->gdev->host;
	struct gpuperf_reading reading;

	reading.mono_before = gpuperf_now(host);
	reading.before = host->ops->now(host, unit->clock.cpu_clock);
	if (!unit->desc.ops->clock(unit->desc.data, &reading.raw))
		return false;
	reading.after = host->ops->now(host, unit->clock.cpu_clock);
	reading.mono_after = gpuperf_now(host);

	gpuperf_clock_update(&unit->clock, &reading);
	return true;
}

static void retire_slots(struct gpuperf_stream *stream)
{
	const struct gpuperf_unit *unit = stream->unit;
	u32 offset = gpuperf_ring_retire(&stream->ring);

	if (gpuperf_unit_writes_slots(unit))
		unit->desc.ops->release(unit->desc.data, offset);
}

static u64 first_interval(const struct gpuperf_stream *stream, u64 now)
{
	u64 interval = gpuperf_pace_interval(stream, now, 0);

	if (stream->unit->desc.info.flags & GPUPERF_UNIT_CONTEXTS &&
	    !(gpuperf_stream_config(stream)->flags & GPUPERF_CONFIG_NO_CONTEXT_REPORTS))
		interval = min_t(u64, interval, FIRST_LOOK_NS);
	return min_not_zero(interval, stream->drain.overflow_ns / OVERFLOW_BACKOFF);
}

/* The unit has just started, or its job has been written: drain it from now on. */
void gpuperf_drain_begin(struct gpuperf_stream *stream)
{
	struct gpuperf_drain *drain = &stream->drain;
	struct gpuperf_unit *unit = stream->unit;
	u64 now = gpuperf_now(unit->gdev->host);

	guard(spinlock_bh)(&unit->drain_lock);
	gpuperf_state_set_locked(stream, gpuperf_unit_needs_job(unit) ? GPUPERF_STREAM_QUEUED :
									GPUPERF_STREAM_SAMPLING);
	drain->starts++;
	drain->restart = 0;
	drain->failure = 0;
	drain->inspect = false;
	drain->clock_jumps = unit->clock.jumps;
	drain->empty_polls = 0;
	drain->pending = 0;
	drain->last_ns = now;
	drain->active_ns = now;
	drain->max_interval_ns = gpuperf_pace_limit(stream);
	retire_slots(stream);
	gpuperf_pace_timer(stream, now, first_interval(stream, now));
	drain->overflow_ns = 0;
}

static u32 pass_room(const struct gpuperf_stream *stream)
{
	const struct gpuperf_ring *ring = &stream->ring;
	u32 bytes = PASS_SLOT_BYTES;

	if (!gpuperf_unit_writes_slots(stream->unit))
		bytes = min_t(u32, PASS_COPY_BYTES, ring->view.wrap - ring->head_offset);
	return min(bytes / ring->view.report_size, gpuperf_ring_room(ring));
}

/* Set the timeline's present time. Returns a gap's cause, or 0. */
static u16 update_now(struct gpuperf_stream *stream, u64 now, bool read)
{
	struct gpuperf_unit *unit = stream->unit;
	bool answered = !read || gpuperf_drain_read_clock(unit);

	stream->line.now_ticks = gpuperf_clock_predict(&unit->clock, now);
	if (!answered)
		return GPUPERF_GAP_FAULT;
	return unit->clock.jumps != stream->drain.clock_jumps ? GPUPERF_GAP_RESET : 0;
}

/* Whether new reports can be placed in time. Returns a gap's cause, or 0. */
static u16 check_time(struct gpuperf_stream *stream, const struct gpuperf_poll *poll, u64 now)
{
	const struct gpuperf_clock *clock = &stream->unit->clock;
	u16 cause = update_now(stream, now,
			      poll->stopped || now - clock->mono_ns >= CLOCK_INTERVAL_NS);

	if (cause || !poll->ready)
		return cause;

	/* After half a wrap with no drain, 32 bits no longer say when a report was taken. */
	if (!stream->line.approximate &&
	    now - stream->drain.last_ns > gpuperf_clock_ns(clock, BIT_ULL(31)))
		return GPUPERF_GAP_FAULT;
	if (gpuperf_timeline_fits(&stream->line, poll->ready))
		return 0;

	/* The predicted time may be what is wrong, so read the clock and try again. */
	cause = update_now(stream, now, true);
	if (!cause && !gpuperf_timeline_fits(&stream->line, poll->ready))
		return GPUPERF_GAP_FAULT;
	return cause;
}

static void publish_reports(struct gpuperf_stream *stream, const struct gpuperf_poll *poll, u64 now)
{
	struct gpuperf_timeline *line = &stream->line;
	struct gpuperf_drain *drain = &stream->drain;
	u64 missed = line->missed;
	u32 gaps = line->gaps;

	gpuperf_timeline_add(line, poll->ready, poll->flags);
	retire_slots(stream);
	if (gaps != line->gaps)
		trace_gpuperf_gap(gpuperf_minor(stream->unit->gdev), stream->unit->desc.info.id,
				  line->last_gap, line->missed - missed);

	drain->taken += poll->ready;
	drain->active_ns = now;
	drain->empty_polls = 0;
	drain->faults = 0;
}

/* amdgpu adds a job's fence to each buffer that the job lists, before submission returns. */
static bool job_has_run(const struct gpuperf_stream *stream)
{
	return !stream->submission.claimer &&
	       dma_resv_test_signaled(stream->unit->handles.ring->resv, DMA_RESV_USAGE_READ);
}

/* One look at the hardware. Returns whether another would find more. */
static bool drain_pass(struct gpuperf_stream *stream, bool stopped, u64 *now)
{
	const struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_drain *drain = &stream->drain;
	struct gpuperf_poll poll = {
		.offset = stream->ring.head_offset,
		.room = pass_room(stream),
		.stopped = stopped,
		.queued = stream->state == GPUPERF_STREAM_QUEUED,
	};
	u16 untimed;

	unit->desc.ops->poll(unit->desc.data, &poll);
	/* Only now, so that no report is newer than the time that places it. */
	*now = gpuperf_now(unit->gdev->host);
	untimed = check_time(stream, &poll, *now);

	if (poll.queued) {
		drain->active_ns = *now;
		if (poll.ready || job_has_run(stream))
			gpuperf_state_set_locked(stream, GPUPERF_STREAM_SAMPLING);
	}
	if (poll.period_ticks)
		stream->line.period_ticks = poll.period_ticks;
	stream->line.gap |= poll.gap;
	if (poll.dropped)
		gpuperf_timeline_dropped(&stream->line);
	if (poll.ready && !untimed)
		publish_reports(stream, &poll, *now);

	drain->pending = poll.pending;
	drain->restart |= poll.restart | untimed;
	drain->failure = poll.failure;
	drain->inspect |= poll.inspect;
	return !drain->restart && !drain->failure && (poll.more || poll.ready == poll.room);
}

static bool is_silent(struct gpuperf_stream *stream, u64 now)
{
	u64 period = stream->line.period_ticks >> GPUPERF_PERIOD_SHIFT;

	return period && ++stream->drain.empty_polls > SILENT_POLLS &&
	       now - stream->drain.active_ns >
			SILENCE_NS + 4 * gpuperf_clock_ns(&stream->unit->clock, period);
}

/*
 * A flush never puts the timer off, or other readers would have to be woken now to
 * meet their deadlines. A read() leaves it alone: moving it costs more than the drain.
 */
static void plan_next_drain(struct gpuperf_stream *stream, enum gpuperf_drain_cause cause, u64 now,
			    u64 taken, bool more)
{
	if (more)
		gpuperf_pace_timer(stream, now, 0);
	else if (cause == GPUPERF_DRAIN_FLUSH)
		gpuperf_pace_advance_timer(stream, now, gpuperf_pace_interval(stream, now, taken));
	else if (cause != GPUPERF_DRAIN_READER)
		gpuperf_pace_timer(stream, now, gpuperf_pace_interval(stream, now, taken));
}

static void note_fault(struct gpuperf_stream *stream)
{
	if (!stream->drain.restart && !stream->drain.failure)
		return;

	stream->line.gap |= stream->drain.restart;
	if (gpuperf_state_is_drained(stream))
		gpuperf_state_set_locked(stream, GPUPERF_STREAM_FAULTED);
}

static void finish_drain(struct gpuperf_stream *stream, enum gpuperf_drain_cause cause, u64 now,
			 u64 taken, bool more)
{
	struct gpuperf_drain *drain = &stream->drain;
	struct gpuperf_unit *unit = stream->unit;
	bool sampling;

	trace_gpuperf_drain(gpuperf_minor(unit->gdev), unit->desc.info.id, cause, taken,
			    stream->ring.control->head);
	drain->interrupts += cause == GPUPERF_DRAIN_INTERRUPT;
	drain->polls += cause == GPUPERF_DRAIN_TIMER;
	if (cause == GPUPERF_DRAIN_TIMER && !taken && is_silent(stream, now))
		drain->restart |= GPUPERF_GAP_FAULT;

	if (drain->restart & GPUPERF_GAP_OVERFLOW)
		drain->overflow_ns = now - drain->last_ns;
	note_fault(stream);
	if (stream->state == GPUPERF_STREAM_FAULTED || drain->inspect)
		schedule_work(&unit->restart_work);

	sampling = gpuperf_state_is_drained(stream);
	if (sampling)
		plan_next_drain(stream, cause, now, taken, more);
	gpuperf_pace_wake(stream, cause == GPUPERF_DRAIN_INTERRUPT || !sampling);
	drain->last_ns = now;
}

/*
 * Drain the unit, if it is sampling. A flush or a stop holds the unit's lock
 * and may sleep. For a stop, the unit has just stopped.
 */
void gpuperf_drain(struct gpuperf_unit *unit, enum gpuperf_drain_cause cause)
{
	bool may_sleep = cause == GPUPERF_DRAIN_FLUSH || cause == GPUPERF_DRAIN_STOP;
	unsigned int passes = may_sleep ? SLEEPING_PASSES : ATOMIC_PASSES;
	bool stopped = cause == GPUPERF_DRAIN_STOP;
	u64 taken = 0, began = 0;

	while (passes--) {
		if (may_sleep)
			cond_resched();

		scoped_guard(spinlock_bh, &unit->drain_lock) {
			struct gpuperf_stream *stream = unit->stream;
			u64 before, now;
			bool more;

			if (!stream || !(gpuperf_state_is_drained(stream) || stopped))
				return;

			began = began ?: gpuperf_now(unit->gdev->host);
			before = stream->drain.taken;
			more = drain_pass(stream, stopped, &now);
			taken += stream->drain.taken - before;
			if (!more || !passes) {
				/* The other causes run in their caller's time, and need no rest. */
				if (cause == GPUPERF_DRAIN_TIMER ||
				    cause == GPUPERF_DRAIN_INTERRUPT)
					gpuperf_pace_rest(stream, began);
				finish_drain(stream, cause, now, taken, more);
				return;
			}
			/* Readers can start on this much while the rest is fetched. */
			gpuperf_pace_wake(stream, false);
		}
	}
}

/* Make readable all that hardware has begun to write. The unit's lock is held. */
int gpuperf_drain_flush(struct gpuperf_stream *stream)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_host *host = unit->gdev->host;
	u64 target = 0;

	/* While the stream is yielded, the unit is sampling for another. */
	if (!gpuperf_state_is_started(stream))
		return 0;

	for (u32 waited = 0; waited < FLUSH_TIMEOUT_US; waited += FLUSH_STEP_US) {
		gpuperf_drain(unit, GPUPERF_DRAIN_FLUSH);
		scoped_guard(spinlock_bh, &unit->drain_lock) {
			if (!waited)
				target = stream->drain.taken + stream->drain.pending;
			if (stream->state != GPUPERF_STREAM_SAMPLING || !stream->drain.pending ||
			    stream->drain.taken >= target)
				return 0;
		}
		host->ops->delay(host, FLUSH_STEP_US, true);
	}
	return -ETIMEDOUT;
}

/* Let the back end look for faults, if a drain has asked for that. The unit's lock is held. */
void gpuperf_drain_inspect(struct gpuperf_stream *stream)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_poll poll = {};

	scoped_guard(spinlock_bh, &unit->drain_lock) {
		swap(poll.inspect, stream->drain.inspect);
		if (!poll.inspect || stream->state != GPUPERF_STREAM_SAMPLING)
			return;
	}
	unit->desc.ops->inspect(unit->desc.data, &poll);
	if (!poll.restart && !poll.failure)
		return;

	guard(spinlock_bh)(&unit->drain_lock);
	stream->drain.restart |= poll.restart;
	stream->drain.failure = stream->drain.failure ?: poll.failure;
	note_fault(stream);
	gpuperf_pace_wake(stream, true);
}

/**
 * gpuperf_unit_interrupt() - tell the core that a unit's ring is filling
 * @unit: the unit; it need not be started
 * @began: the host's time when the handler began, so that its work counts too
 *
 * It first sleeps until the rest that follows the last drain is over, which limits
 * the time spent on interrupts however often hardware raises them.
 *
 * Context: an interrupt thread, with the interrupt masked, and no lock held that
 * the unit's operations take. May sleep.
 */
void gpuperf_unit_interrupt(struct gpuperf_unit *unit, u64 began)
{
	struct gpuperf_host *host = unit->gdev->host;
	u64 rested = 0;

	scoped_guard(spinlock_bh, &unit->drain_lock) {
		if (!unit->stream)
			return;
		rested = unit->stream->drain.rested_ns;
		gpuperf_pace_rest(unit->stream, began);
	}
	if (rested > began)
		host->ops->delay(host, div64_u64(rested - began, NSEC_PER_USEC) + 1, true);
	gpuperf_drain(unit, GPUPERF_DRAIN_INTERRUPT);
}
EXPORT_SYMBOL_GPL(gpuperf_unit_interrupt);
