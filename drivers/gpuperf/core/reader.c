// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file's membership of its stream: joining and leaving, starting and
 * stopping, and the count of what it has and has not received.
 */

#include <linux/capability.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>

#include "core.h"

/* Keeps sums of times from overflowing. No drain waits nearly this long. */
#define MAX_DEADLINE_NS	(3600 * NSEC_PER_SEC)

void gpuperf_reader_join(struct gpuperf_reader *reader, struct gpuperf_stream *stream, bool holder)
{
	lockdep_assert_held(&stream->unit->lock);

	reader->pid = get_pid(task_tgid(current));
	reader->holder = holder;
	reader->end = U64_MAX;
	reader->wakeup.threshold = gpuperf_ring_batch(&stream->ring);
	stream->nr_readers++;
	stream->nr_holders += holder;

	guard(spinlock_bh)(&stream->unit->drain_lock);
	gpuperf_ring_cursor(&stream->ring, &reader->cursor);
	reader->origin = reader->cursor;
	list_add_tail(&reader->node, &stream->readers);
	/* Pairs with gpuperf_reader_stream(). */
	smp_store_release(&reader->stream, stream);
}

/* A reader's needs have changed, so the timer may have to come sooner. */
static void hasten(struct gpuperf_stream *stream)
{
	u64 now, interval;

	if (!stream->drain.sampling)
		return;
	now = gpuperf_now(stream->unit->gdev->host);
	interval = gpuperf_pace_interval(stream, now, 0);
	stream->line.now_ticks = gpuperf_clock_predict(&stream->unit->clock, now);
	if (now + interval < stream->drain.next_ns)
		gpuperf_pace_timer(stream, now, interval);
}

/* Apply a wake-up rule, and write back what applies. */
void gpuperf_reader_set_wakeup(struct gpuperf_reader *reader, struct gpuperf_wakeup *wakeup)
{
	struct gpuperf_stream *stream = reader->stream;

	wakeup->threshold = min_not_zero(wakeup->threshold, gpuperf_ring_batch(&stream->ring));
	wakeup->deadline_ns = min_t(u64, wakeup->deadline_ns, MAX_DEADLINE_NS);

	guard(spinlock_bh)(&stream->unit->drain_lock);
	reader->wakeup = *wakeup;
	reader->due_ns = 0;
	hasten(stream);
}

/* The cursor in use. User space may write anything to a mapped one at any time. */
static const struct gpuperf_cursor *cursor_of(const struct gpuperf_reader *reader)
{
	/* Pairs with the cmpxchg() that maps the cursor. */
	return smp_load_acquire(&reader->shared_cursor) ?: &reader->cursor;
}

/* The first record that the reader has yet to get and still can. */
u64 gpuperf_reader_seq(const struct gpuperf_reader *reader)
{
	u64 oldest = READ_ONCE(reader->stream->ring.control->oldest);
	u64 seq = READ_ONCE(cursor_of(reader)->seq);

	return max(seq, oldest);
}

static u64 limit_of(const struct gpuperf_reader *reader)
{
	u64 head = gpuperf_acquire(&reader->stream->ring.control->head);
	u64 end = READ_ONCE(reader->end);

	return min(head, end);
}

u64 gpuperf_reader_pending(const struct gpuperf_reader *reader)
{
	u64 seq = gpuperf_reader_seq(reader);
	u64 limit = limit_of(reader);

	return limit - min(seq, limit);
}

/* The unit's lock is held. */
void gpuperf_reader_stats(const struct gpuperf_reader *reader, struct gpuperf_stats *stats)
{
	const struct gpuperf_cursor *cursor = cursor_of(reader);
	struct gpuperf_stream *stream = reader->stream;
	const struct gpuperf_timeline *line = &stream->line;
	u64 passed = READ_ONCE(cursor->seq) - reader->origin.seq;
	u64 delivered = passed - READ_ONCE(cursor->total_lost);

	guard(spinlock_bh)(&stream->unit->drain_lock);
	stats->state = stream->ring.control->state;
	stats->published = limit_of(reader) - reader->origin.seq;
	stats->pending = min(gpuperf_reader_pending(reader), stats->published);
	stats->delivered = min(delivered, stats->published - stats->pending);
	stats->lost = stats->published - stats->pending - stats->delivered;
	stats->gaps = line->gaps - reader->origin.gaps + !!line->gap;
	stats->missed = gpuperf_timeline_missed(line) - reader->origin.missed;
	stats->interrupts = stream->drain.interrupts;
	stats->polls = stream->drain.polls;
	stats->wakeups = reader->wakeups;
	stats->wraps = gpuperf_timeline_wraps(line);
	stats->trailing_gap = line->gap;
	stats->reserved = 0;
	stats->failure = stream->failure;
}

int gpuperf_ioctl_stats(struct gpuperf_reader *reader, void *arg)
{
	if (!perfmon_capable())
		return -EACCES;
	if (!reader->stream)
		return -ENOENT;

	guard(mutex)(&reader->stream->unit->lock);
	gpuperf_reader_stats(reader, arg);
	return 0;
}

static int start(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_refusal why = {};
	int err;

	if (reader->started)
		return 0;

	scoped_guard(spinlock_bh, &stream->unit->drain_lock) {
		if (stream->has_run && !stream->nr_starters)
			stream->line.gap |= GPUPERF_GAP_STOP;
		WRITE_ONCE(reader->end, U64_MAX);
		hasten(stream);
	}

	stream->nr_starters++;
	err = gpuperf_hardware_raise(stream, &why);
	stream->failure = why;
	reader->started = !err;
	if (err) {
		stream->nr_starters--;
		gpuperf_debugfs_refused(reader->gdev, &why);
	}
	gpuperf_stream_update(stream);
	return err;
}

/* The unit runs on while another holder has it started. */
static int withdraw(struct gpuperf_reader *reader)
{
	struct gpuperf_stream *stream = reader->stream;
	int err = 0;

	if (!reader->started)
		return 0;
	reader->started = false;
	if (!--stream->nr_starters && !stream->end)
		err = gpuperf_hardware_stop(stream, &stream->failure);
	if (err)
		gpuperf_stream_end(stream, GPUPERF_STATE_FAILED);
	return err;
}

static int flush(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;

	return stream->started ? gpuperf_drain_flush(stream) : 0;
}

static int stop(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	int err;

	if (reader->end != U64_MAX)
		return 0;

	/* The last to stop gets the last reports from the unit's own stop. */
	if (stream->nr_starters > reader->started)
		flush(reader, NULL);
	err = withdraw(reader);

	scoped_guard(spinlock_bh, &stream->unit->drain_lock)
		WRITE_ONCE(reader->end, stream->ring.control->head);
	gpuperf_stream_update(stream);
	return err;
}

static int mark(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	const struct gpuperf_unit_desc *desc = &stream->unit->desc;
	struct gpuperf_host *host = reader->gdev->host;
	struct gpuperf_marker *marker = arg;
	struct gpuperf_refusal why;

	if (!(desc->info.flags & GPUPERF_UNIT_MARKERS))
		return -EOPNOTSUPP;
	if (!stream->started)
		return -EAGAIN;

	marker->time_ns = host->ops->now(host, gpuperf_stream_profile(stream)->cpu_clock);
	return desc->ops->marker(desc->data, marker->tag, &why);
}

/* Run @action on the file's stream, if that still has its hardware. */
static int control(struct gpuperf_reader *reader, bool holders_only,
		   int (*action)(struct gpuperf_reader *reader, void *arg), void *arg)
{
	const struct gpuperf_stream *stream = reader->stream;

	if (!stream)
		return -ENOENT;

	guard(mutex)(&stream->unit->lock);
	if (stream->unit->gone)
		return -ENODEV;
	if (holders_only && !reader->holder)
		return -EPERM;
	if (stream->end)
		return stream->end == GPUPERF_STATE_FAILED ? -EIO : 0;
	return action(reader, arg);
}

int gpuperf_ioctl_start(struct gpuperf_reader *reader, void *arg)
{
	return control(reader, true, start, arg);
}

int gpuperf_ioctl_stop(struct gpuperf_reader *reader, void *arg)
{
	return control(reader, true, stop, arg);
}

int gpuperf_ioctl_flush(struct gpuperf_reader *reader, void *arg)
{
	return control(reader, false, flush, arg);
}

int gpuperf_ioctl_marker(struct gpuperf_reader *reader, void *arg)
{
	return control(reader, true, mark, arg);
}

void gpuperf_reader_leave(struct gpuperf_reader *reader)
{
	struct gpuperf_stream *stream = reader->stream;

	guard(mutex)(&stream->unit->lock);
	scoped_guard(spinlock_bh, &stream->unit->drain_lock)
		list_del(&reader->node);
	put_pid(reader->pid);

	withdraw(reader);
	stream->nr_holders -= reader->holder;
	if (!stream->nr_holders)
		gpuperf_stream_end(stream, GPUPERF_STATE_ENDED);

	if (--stream->nr_readers)
		gpuperf_stream_update(stream);
	else
		gpuperf_stream_free(stream);
}
