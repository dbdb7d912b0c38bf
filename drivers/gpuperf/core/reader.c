// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file's membership of its stream: joining and leaving, starting and
 * stopping, and the count of what it has and has not received.
 */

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

/* A reader's needs have changed, so the next drain may have to come sooner. */
static void replan_drain(struct gpuperf_stream *stream)
{
	u64 now;

	if (!gpuperf_state_is_drained(stream))
		return;
	now = gpuperf_now(stream->unit->gdev->host);
	stream->line.now_ticks = gpuperf_clock_predict(&stream->unit->clock, now);
	gpuperf_pace_advance_timer(stream, now, gpuperf_pace_interval(stream, now, 0));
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
	replan_drain(stream);
}

void gpuperf_reader_stats(const struct gpuperf_reader *reader, struct gpuperf_stats *stats)
{
	const struct gpuperf_cursor *cursor = gpuperf_reader_cursor(reader);
	struct gpuperf_stream *stream = reader->stream;
	const struct gpuperf_timeline *line = &stream->line;
	u64 passed = READ_ONCE(cursor->seq) - reader->origin.seq;
	u64 delivered = passed - READ_ONCE(cursor->total_lost);

	guard(spinlock_bh)(&stream->unit->drain_lock);
	stats->state = stream->ring.control->state;
	stats->published = gpuperf_reader_limit(reader) - reader->origin.seq;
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
	stats->leading_gap = stream->leading_gap;
	stats->failure = stream->failure;
	stats->state_ns = stream->state_ns;
}

int gpuperf_ioctl_stats(struct gpuperf_reader *reader, void *arg)
{
	if (!reader->stream)
		return -ENOENT;
	gpuperf_reader_stats(reader, arg);
	return 0;
}

static int start_holder(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_refusal why = {};
	int err;

	if (reader->started)
		return 0;

	scoped_guard(spinlock_bh, &stream->unit->drain_lock) {
		WRITE_ONCE(reader->end, U64_MAX);
		replan_drain(stream);
	}
	gpuperf_state_count_starter(reader, true);

	err = gpuperf_hardware_enable(stream, GPUPERF_ATTACHED_READERS, &why);
	if (err && gpuperf_stream_evict(stream, &why))
		err = 0;
	gpuperf_state_set_failure(stream, &why);
	if (err) {
		gpuperf_state_count_starter(reader, false);
		gpuperf_refusal_record(reader->gdev, &why);
	}
	return err;
}

/* The unit runs on while another holder has it started. */
static int withdraw_start(struct gpuperf_reader *reader)
{
	struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_refusal why;
	int err = 0;

	if (!reader->started)
		return 0;
	if (stream->nr_starters == 1)
		err = gpuperf_stream_check(stream, gpuperf_hardware_stop(stream, &why), &why);
	gpuperf_state_count_starter(reader, false);
	return err;
}

static int flush_reader(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	int err = gpuperf_drain_flush(stream);

	guard(spinlock_bh)(&stream->unit->drain_lock);
	gpuperf_pace_wake_reader(reader);
	return err;
}

static int stop_holder(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	int err;

	if (reader->end != U64_MAX)
		return 0;

	/* The last to stop gets the last reports from the unit's own stop. */
	if (stream->nr_starters > reader->started)
		gpuperf_drain_flush(stream);
	err = withdraw_start(reader);

	scoped_guard(spinlock_bh, &stream->unit->drain_lock)
		WRITE_ONCE(reader->end, stream->ring.control->head);
	wake_up_interruptible(&reader->wait);
	return err;
}

static int trigger_marker(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_stream *stream = reader->stream;
	const struct gpuperf_unit_desc *desc = &stream->unit->desc;
	struct gpuperf_host *host = reader->gdev->host;
	struct gpuperf_marker *marker = arg;
	struct gpuperf_refusal why;

	if (!(desc->info.flags & GPUPERF_UNIT_MARKERS))
		return -EOPNOTSUPP;
	if (!gpuperf_state_is_started(stream))
		return -EAGAIN;

	marker->time_ns = host->ops->now(host, gpuperf_stream_config(stream)->cpu_clock);
	return desc->ops->marker(desc->data, marker->tag, &why);
}

/* Run @action on the file's stream, if that still has its hardware. */
int gpuperf_reader_control(struct gpuperf_reader *reader, bool holders_only,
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
	if (gpuperf_state_is_final(stream))
		return gpuperf_state_of(stream) == GPUPERF_STREAM_FAILED ? -EIO : 0;
	return action(reader, arg);
}

int gpuperf_ioctl_start(struct gpuperf_reader *reader, void *arg)
{
	return gpuperf_reader_control(reader, true, start_holder, arg);
}

int gpuperf_ioctl_stop(struct gpuperf_reader *reader, void *arg)
{
	return gpuperf_reader_control(reader, true, stop_holder, arg);
}

int gpuperf_ioctl_flush(struct gpuperf_reader *reader, void *arg)
{
	return gpuperf_reader_control(reader, false, flush_reader, arg);
}

int gpuperf_ioctl_marker(struct gpuperf_reader *reader, void *arg)
{
	return gpuperf_reader_control(reader, true, trigger_marker, arg);
}

/* Another holder takes over the job that @reader would have submitted, if there is one. */
static void pass_on_job(struct gpuperf_reader *reader)
{
	struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_refusal why;

	scoped_guard(spinlock_bh, &stream->unit->drain_lock) {
		if (stream->submission.claimer == reader)
			WRITE_ONCE(stream->submission.claimer, NULL);
		gpuperf_state_offer_job(stream);
	}
	if (gpuperf_state_of(stream) == GPUPERF_STREAM_UNSUBMITTED &&
	    !gpuperf_state_has_submitter(stream))
		gpuperf_stream_check(stream, gpuperf_refuse_for(&why, GPUPERF_REASON_SUBMIT), &why);
}

void gpuperf_reader_leave(struct gpuperf_reader *reader)
{
	struct gpuperf_stream *stream = reader->stream;

	guard(mutex)(&stream->unit->lock);
	scoped_guard(spinlock_bh, &stream->unit->drain_lock)
		list_del(&reader->node);
	put_pid(reader->pid);

	withdraw_start(reader);
	pass_on_job(reader);
	stream->nr_holders -= reader->holder;
	if (!stream->nr_holders)
		gpuperf_stream_end(stream, GPUPERF_STREAM_ENDED);
	if (!--stream->nr_readers)
		gpuperf_stream_free(stream);
}
