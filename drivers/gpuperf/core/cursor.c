// SPDX-License-Identifier: GPL-2.0-only
/*
 * A reader's place in its stream. The kernel moves the cursor in read() until
 * user space maps it, and from then on only looks at it.
 */

#include <linux/delay.h>
#include <linux/minmax.h>

#include "core.h"

/* The longest that a rewind of the ring waits for readers. */
#define CATCH_UP_MS	50

/* The cursor in use. User space may write anything to a mapped one at any time. */
const struct gpuperf_cursor *gpuperf_reader_cursor(const struct gpuperf_reader *reader)
{
	/* Pairs with gpuperf_reader_share_cursor(). */
	return smp_load_acquire(&reader->shared_cursor) ?: &reader->cursor;
}

/*
 * Move the cursor, for read(). Returns false if it was mapped meanwhile: the
 * records that @moved has passed are then the mapping's to deliver.
 */
bool gpuperf_reader_move_cursor(struct gpuperf_reader *reader, const struct gpuperf_cursor *moved)
{
	struct gpuperf_cursor *cursor = &reader->cursor;

	guard(spinlock)(&reader->cursor_lock);
	if (reader->shared_cursor)
		return false;

	cursor->anchor = moved->anchor;
	cursor->lost = moved->lost;
	cursor->gpu_ticks = moved->gpu_ticks;
	cursor->missed = moved->missed;
	cursor->gaps = moved->gaps;
	/* Drains and debugfs read these two without the lock. */
	WRITE_ONCE(cursor->total_lost, moved->total_lost);
	WRITE_ONCE(cursor->seq, moved->seq);
	return true;
}

/* Hand the cursor to user space in @page. Returns false if it already has one. */
bool gpuperf_reader_share_cursor(struct gpuperf_reader *reader, struct gpuperf_cursor *page)
{
	scoped_guard(spinlock, &reader->cursor_lock) {
		if (reader->shared_cursor)
			return false;
		*page = reader->cursor;
		/* Pairs with gpuperf_reader_cursor(). */
		smp_store_release(&reader->shared_cursor, page);
	}
	/* A blocked read() must now fail. */
	wake_up_interruptible(&reader->wait);
	return true;
}

/* The first record that the reader has not taken and that is still in the ring. */
u64 gpuperf_reader_seq(const struct gpuperf_reader *reader)
{
	u64 oldest = READ_ONCE(reader->stream->ring.control->oldest);
	u64 seq = READ_ONCE(gpuperf_reader_cursor(reader)->seq);

	return max(seq, oldest);
}

/* The record after the last that was published for the reader. */
u64 gpuperf_reader_limit(const struct gpuperf_reader *reader)
{
	u64 head = gpuperf_acquire(&reader->stream->ring.control->head);
	u64 end = READ_ONCE(reader->end);

	return min(head, end);
}

u64 gpuperf_reader_pending(const struct gpuperf_reader *reader)
{
	u64 seq = gpuperf_reader_seq(reader);
	u64 limit = gpuperf_reader_limit(reader);

	return limit - min(seq, limit);
}

/*
 * Whether a reader has records to take, and can be expected to take them now. One
 * that never sleeps on its file is not, and nor is one that is already losing records.
 */
static bool is_catching_up(const struct gpuperf_reader *reader)
{
	u64 seq = READ_ONCE(gpuperf_reader_cursor(reader)->seq);

	return reader->wakeups && seq >= reader->stream->ring.control->oldest &&
	       gpuperf_reader_pending(reader);
}

bool gpuperf_readers_catching_up(struct gpuperf_stream *stream, enum gpuperf_readers which)
{
	const struct gpuperf_reader *reader;

	guard(spinlock_bh)(&stream->unit->drain_lock);
	list_for_each_entry(reader, &stream->readers, node)
		if ((which == GPUPERF_ALL_READERS || !reader->holder) && is_catching_up(reader))
			return true;
	return false;
}

/*
 * The unit has stopped, and the ring is about to be rewound: let readers take its
 * last records first. They run in real time, so this does not use the host's clock.
 */
void gpuperf_readers_await(struct gpuperf_stream *stream, enum gpuperf_readers which)
{
	for (int ms = 0; ms < CATCH_UP_MS && gpuperf_readers_catching_up(stream, which); ms++)
		usleep_range(USEC_PER_MSEC, USEC_PER_MSEC + 100);
}
