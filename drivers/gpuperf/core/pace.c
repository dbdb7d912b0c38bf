// SPDX-License-Identifier: GPL-2.0-only
/*
 * When to drain next, and which readers to wake. The timer follows what the
 * ring and the readers need, so that a slow stream leaves the CPU asleep.
 * Everything here runs under the drain lock.
 */

#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/poll.h>

#include "core.h"

/* No configuration makes the timer fire more often than this. */
#define MIN_INTERVAL_NS		(50 * NSEC_PER_USEC)
/* A drain seems to take longer than this only if its virtual machine was paused. */
#define MAX_REST_NS		(10 * NSEC_PER_MSEC)
#define DEFAULT_DEADLINE_NS	(100 * NSEC_PER_MSEC)
/* How often a threshold is checked where no period says when it will be met. */
#define WATCH_INTERVAL_NS	NSEC_PER_MSEC
/* From this period up, the timer is set for just after a report is due. */
#define ALIGN_PERIOD_NS		(500 * NSEC_PER_USEC)
#define ALIGN_MARGIN_NS		(20 * NSEC_PER_USEC)

static u64 period_ns(const struct gpuperf_stream *stream)
{
	return gpuperf_clock_ns(&stream->unit->clock,
				stream->line.period_ticks >> GPUPERF_PERIOD_SHIFT);
}

/* The reports that may gather between timer polls: with an interrupt, enough to raise it first. */
static u32 poll_batch(const struct gpuperf_stream *stream)
{
	u32 batch = gpuperf_ring_batch(&stream->ring);

	return stream->unit->desc.info.flags & GPUPERF_UNIT_INTERRUPT ? 2 * batch : batch;
}

/* The longest between drains, whatever the readers ask. */
u64 gpuperf_pace_limit(const struct gpuperf_stream *stream)
{
	const struct gpuperf_unit_config *config = gpuperf_stream_config(stream);
	u64 rate = gpuperf_config_rate(stream->unit, config);
	u64 bytes = (u64)poll_batch(stream) * stream->ring.view.report_size;
	u64 limit = gpuperf_clock_ns(&stream->unit->clock, BIT_ULL(30));

	if (rate)
		limit = min(limit, div64_u64(bytes * NSEC_PER_SEC, rate));
	return min_not_zero(limit, config->max_drain_ns);
}

static u64 deadline_ns(const struct gpuperf_reader *reader, u64 period)
{
	return reader->wakeup.deadline_ns ?: max_t(u64, DEFAULT_DEADLINE_NS, period);
}

static u64 reader_interval(const struct gpuperf_reader *reader, u64 period)
{
	u64 pending = gpuperf_reader_pending(reader);
	u64 wanted = reader->wakeup.threshold;
	u64 interval = deadline_ns(reader, period);

	/* Drains come often enough for the largest threshold anyway. */
	if (wanted == gpuperf_ring_batch(&reader->stream->ring))
		return interval;
	if (!period)
		return min_t(u64, interval, WATCH_INTERVAL_NS);
	if (pending < wanted)
		wanted -= pending;
	return min(interval, wanted * period);
}

/* How long to wait after a drain that took @taken reports. */
u64 gpuperf_pace_interval(const struct gpuperf_stream *stream, u64 now, u64 taken)
{
	u64 interval = stream->drain.max_interval_ns;
	u64 period = period_ns(stream);
	const struct gpuperf_reader *reader;

	/* Context switches and stall samples keep no period, so follow the rate that is seen. */
	if (taken > gpuperf_ring_batch(&stream->ring) / 4)
		interval = min(interval, mul_u64_u64_div_u64(now - stream->drain.last_ns,
							     poll_batch(stream), taken));

	list_for_each_entry(reader, &stream->readers, node)
		if (reader->end == U64_MAX)
			interval = min(interval, reader_interval(reader, period));
	return interval;
}

/* Shorten an interval so that it ends just after a timer report, not just before. */
static u64 align_to_report(const struct gpuperf_stream *stream, u64 interval)
{
	const struct gpuperf_timeline *line = &stream->line;
	u64 period = period_ns(stream);
	u64 margin = ALIGN_MARGIN_NS + period / 1024;
	u64 age, periods;

	if (period < ALIGN_PERIOD_NS || line->now_ticks < line->last_ticks)
		return interval;

	age = gpuperf_clock_ns(line->clock, line->now_ticks - line->last_ticks);
	if (age >= 2 * period)
		return interval;
	/* The report is late in landing: look again, less often each time. */
	if (age >= period)
		return stream->drain.pending ? min(age - period + margin, interval) : interval;

	periods = div64_u64(age + interval, period);
	return periods ? periods * period - age + margin : interval;
}

/*
 * After each drain, the timer and the interrupt are held off for as long as it
 * took, so that together they use half a CPU at most, however slow the registers.
 * Work done during such a rest lengthens it.
 */
void gpuperf_pace_rest(struct gpuperf_stream *stream, u64 began)
{
	u64 now = gpuperf_now(stream->unit->gdev->host);
	u64 rested = max(stream->drain.rested_ns, began) + 2 * (now - began);

	stream->drain.rested_ns = min_t(u64, rested, now + MAX_REST_NS);
}

void gpuperf_pace_timer(struct gpuperf_stream *stream, u64 now, u64 interval)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_host *host = unit->gdev->host;
	u64 wanted = now + max_t(u64, align_to_report(stream, interval), MIN_INTERVAL_NS);

	stream->drain.next_ns = max(wanted, stream->drain.rested_ns);
	host->ops->timer_start(host, &unit->drain_timer, stream->drain.next_ns);
}

/* As gpuperf_pace_timer(), but never later than the timer is already set for. */
void gpuperf_pace_advance_timer(struct gpuperf_stream *stream, u64 now, u64 interval)
{
	if (now + interval < stream->drain.next_ns)
		gpuperf_pace_timer(stream, now, interval);
}

/* Whether the reader has records that it has not been woken for. */
static bool has_new_records(const struct gpuperf_reader *reader)
{
	return reader->due_seq != reader->stream->ring.control->head &&
	       gpuperf_reader_pending(reader);
}

static bool is_due(struct gpuperf_reader *reader, u64 period)
{
	const struct gpuperf_drain *drain = &reader->stream->drain;

	/* A record may have been written just after the drain before this one. */
	if (!reader->due_ns)
		reader->due_ns = drain->last_ns + deadline_ns(reader, period);

	return reader->due_ns < drain->next_ns ||
	       gpuperf_reader_pending(reader) >= reader->wakeup.threshold;
}

/* Make all that is published due to one reader, whatever its wake-up rule. */
void gpuperf_pace_wake_reader(struct gpuperf_reader *reader)
{
	reader->due_ns = 0;
	if (!has_new_records(reader))
		return;

	WRITE_ONCE(reader->due_seq, reader->stream->ring.control->head);
	if (wq_has_sleeper(&reader->wait)) {
		reader->wakeups++;
		wake_up_interruptible_poll(&reader->wait, EPOLLIN | EPOLLRDNORM);
	}
}

/*
 * Wake the readers that have reached their threshold, or whose deadline falls
 * before the next drain. With @everyone, wake all that have records.
 */
void gpuperf_pace_wake(struct gpuperf_stream *stream, bool everyone)
{
	u64 period = period_ns(stream);
	struct gpuperf_reader *reader;

	list_for_each_entry(reader, &stream->readers, node) {
		if (!has_new_records(reader))
			reader->due_ns = 0;
		else if (everyone || is_due(reader, period))
			gpuperf_pace_wake_reader(reader);
	}
}
