// SPDX-License-Identifier: GPL-2.0-only
/*
 * read() and poll(). They use only the stream's memory, so they need neither of
 * the unit's locks, and work the same once the device is gone.
 */

#include <linux/poll.h>
#include <linux/prefetch.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "core.h"
#include "trace.h"

/* The most to copy in one user-access window. If any is overwritten meanwhile, all is lost. */
#define RUN_BYTES	SZ_128K
/* How far ahead of the copy reports are fetched; hardware leaves them cold in cache. */
#define PREFETCH_BYTES	SZ_8K

/* 1 while more records may come for this reader; then 0 for end of file, or an errno. */
static int end_status(const struct gpuperf_reader *reader)
{
	switch (gpuperf_acquire(&reader->stream->ring.control->state)) {
	case GPUPERF_STATE_GONE:
		return -ENODEV;
	case GPUPERF_STATE_FAILED:
		return -EIO;
	case GPUPERF_STATE_ENDED:
		return 0;
	default:
		return READ_ONCE(reader->end) == U64_MAX;
	}
}

static bool has_due_records(const struct gpuperf_reader *reader)
{
	return gpuperf_reader_pending(reader) &&
	       gpuperf_reader_seq(reader) < READ_ONCE(reader->due_seq);
}

/*
 * Copy a run, each report after its header. Returns how many records are whole.
 * The reports may be overwritten as they are read, and the caller checks for that.
 */
static noinline u32 __no_kcsan copy_run(u64 __user *to, const struct gpuperf_view *view,
					struct gpuperf_run *run, const struct gpuperf_record *first)
{
	struct gpuperf_run local = *run;
	const u32 timestamp_word = view->timestamp_offset / sizeof(u32);
	const u32 words = view->report_size / sizeof(u64);
	const u64 *from = (const u64 *)run->reports;
	const u32 count = run->count;
	u64 tail = first->generation | (u64)first->flags << 32 | (u64)first->gap << 48;
	u64 lost = first->lost, missed = first->missed;
	u32 done = 0;

	static_assert(IS_ENABLED(CONFIG_64BIT) && !IS_ENABLED(CONFIG_CPU_BIG_ENDIAN));

	if (!user_write_access_begin(to, (size_t)count * (sizeof(*first) + view->report_size)))
		return 0;

	for (; done < count; done++) {
		u32 back = gpuperf_run_step(&local, ((const u32 *)from)[timestamp_word]);

		unsafe_put_user(local.anchor.gpu_ticks - back, to++, out);
		unsafe_put_user(gpuperf_anchor_time(&local.anchor, back), to++, out);
		unsafe_put_user(lost, to++, out);
		unsafe_put_user(missed, to++, out);
		unsafe_put_user(tail, to++, out);
		lost = 0;
		missed = 0;
		tail &= GENMASK_ULL(47, 0);

		for (const u64 *end = from + words; from < end; from += 4, to += 4) {
			__builtin_prefetch((const u8 *)from + PREFETCH_BYTES);
			unsafe_put_user(from[0], to, out);
			unsafe_put_user(from[1], to + 1, out);
			unsafe_put_user(from[2], to + 2, out);
			unsafe_put_user(from[3], to + 3, out);
		}
	}
out:
	user_write_access_end();
	run->back = local.back;
	return done;
}

/*
 * Copy up to @room records. Returns how many, or an error if that is none.
 *
 * mmap() may hand the cursor over at any moment. It cannot wait for the reader's
 * lock, which is held across page faults here. So each run is read with a copy of
 * the cursor, and is delivered only if the cursor itself can then be moved.
 */
static ssize_t copy_records(struct gpuperf_reader *reader, char __user *to, size_t room)
{
	const struct gpuperf_stream *stream = reader->stream;
	const struct gpuperf_view *view = &stream->ring.view;
	size_t size = gpuperf_stream_record_size(stream);
	struct gpuperf_cursor cursor = reader->cursor;
	u32 most = RUN_BYTES / view->report_size;
	struct gpuperf_record first;
	struct gpuperf_run run;
	size_t done = 0;

	while (done < room && cursor.seq < reader->end &&
	       gpuperf_cursor_peek(view, &cursor, min_t(size_t, room - done, most), &run) &&
	       cursor.seq < reader->end) {
		u32 wanted = min_t(u64, run.count, reader->end - cursor.seq);
		bool intact;

		gpuperf_cursor_header(&cursor, &run, &first);
		run.count = wanted;
		run.count = copy_run((u64 __user *)(to + done * size), view, &run, &first);
		if (!run.count)
			return done ?: -EFAULT;

		intact = gpuperf_cursor_take(view, &cursor, &run);
		/* What overwrote the slots may be a later stream's. */
		if (!intact && clear_user(to + done * size, run.count * size))
			return done ?: -EFAULT;
		if (!gpuperf_reader_move_cursor(reader, &cursor))
			return done ?: -EBUSY;
		if (!intact)
			continue;

		if (first.lost)
			trace_gpuperf_loss(gpuperf_minor(reader->gdev), stream->unit->desc.info.id,
					   first.lost);
		done += run.count;
		if (run.count < wanted)
			break;
		cond_resched();
	}

	/* The last peek may have skipped lost records and found none after them. */
	if (cursor.seq != reader->cursor.seq)
		gpuperf_reader_move_cursor(reader, &cursor);
	return done;
}

static ssize_t take_records(struct gpuperf_reader *reader, char __user *to, size_t room)
{
	ssize_t done;

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	done = READ_ONCE(reader->shared_cursor) ? -EBUSY : copy_records(reader, to, room);
	mutex_unlock(&reader->lock);
	return done;
}

static bool read_can_return(const struct gpuperf_reader *reader, size_t room)
{
	return gpuperf_reader_pending(reader) >= room || has_due_records(reader) ||
	       end_status(reader) <= 0 || READ_ONCE(reader->shared_cursor) ||
	       gpuperf_state_offers_job(reader);
}

ssize_t gpuperf_read(struct file *file, char __user *buffer, size_t size, loff_t *pos)
{
	struct gpuperf_reader *reader = file->private_data;
	struct gpuperf_stream *stream = gpuperf_reader_stream(reader);
	bool block = !(file->f_flags & O_NONBLOCK);
	size_t record_size, room;

	if (!stream)
		return -ENOENT;
	record_size = gpuperf_stream_record_size(stream);
	room = size / record_size;
	if (!room)
		return -EINVAL;

	if (!block && !gpuperf_reader_pending(reader) && end_status(reader) > 0)
		gpuperf_drain(stream->unit, GPUPERF_DRAIN_READER);

	for (;;) {
		ssize_t done;
		int end;

		if (block && wait_event_interruptible(reader->wait, read_can_return(reader, room)))
			return -ERESTARTSYS;

		/* First, so that the end is never reported ahead of the last records. */
		end = end_status(reader);
		done = take_records(reader, buffer, room);
		if (done)
			return done < 0 ? done : done * record_size;
		if (end <= 0)
			return end;
		if (gpuperf_state_offers_job(reader))
			return -ESTRPIPE;
		if (!block)
			return -EAGAIN;
	}
}

__poll_t gpuperf_poll(struct file *file, struct poll_table_struct *table)
{
	struct gpuperf_reader *reader = file->private_data;
	__poll_t events = 0;
	int end;

	poll_wait(file, &reader->wait, table);
	/* Pairs with wq_has_sleeper(); kernels before 6.14 have no barrier in poll_wait(). */
	smp_mb();
	if (!gpuperf_reader_stream(reader))
		return EPOLLHUP | EPOLLERR;

	end = end_status(reader);
	if (end > 0 ? has_due_records(reader) : gpuperf_reader_pending(reader))
		events |= EPOLLIN | EPOLLRDNORM;
	/* A program that waits only to read learns of the job from read(). */
	if (gpuperf_state_offers_job(reader))
		events |= EPOLLPRI | EPOLLIN | EPOLLRDNORM;
	if (end <= 0)
		events |= EPOLLHUP;
	if (end < 0)
		events |= EPOLLERR;
	return events;
}
