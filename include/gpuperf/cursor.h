/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The reader's half of the ring protocol, shared by read() and the library.
 *
 *	while (gpuperf_cursor_peek(&view, cursor, max, &run)) {
 *		copy run.count reports from run.reports;
 *		if (gpuperf_cursor_take(&view, cursor, &run))
 *			the copy is good;
 *	}
 *
 * The producer never waits for a reader, so a reader copies first and then
 * checks that nothing was overwritten meanwhile. The barriers pair with the
 * lettered ones in drivers/gpuperf/core/ring.c.
 */
#ifndef GPUPERF_CURSOR_H
#define GPUPERF_CURSOR_H

#include <linux/gpuperf.h>

#ifdef __KERNEL__
#include <linux/compiler.h>
#include <asm/barrier.h>

/* Pairs with the producer's release of the same field. */
#define gpuperf_acquire(p)	smp_load_acquire(p)
#define gpuperf_once(p)		READ_ONCE(*(p))
#define gpuperf_set(p, value)	WRITE_ONCE(*(p), value)
/* What is read this way is checked afterwards. */
#define gpuperf_racy(expr)	data_race(expr)
#define gpuperf_read_fence()	dma_rmb()
#else
#include <stdbool.h>

#define gpuperf_acquire(p)	__atomic_load_n(p, __ATOMIC_ACQUIRE)
#define gpuperf_once(p)		__atomic_load_n(p, __ATOMIC_RELAXED)
#define gpuperf_set(p, value)	__atomic_store_n(p, value, __ATOMIC_RELAXED)
#define gpuperf_racy(expr)	(expr)
#define gpuperf_read_fence()	__atomic_thread_fence(__ATOMIC_ACQUIRE)
#endif

/* A ring. The geometry is a copy, because a revoked mapping reads as zeros. */
struct gpuperf_view {
	const struct gpuperf_control *control;
	const struct gpuperf_anchor *anchors;
	const __u8 *slots;
	__u32 nr_anchors;
	__u32 report_size;
	__u32 timestamp_offset;
	__u32 wrap;
};

/*
 * Reports that lie in a row, report_size apart, under one anchor. back is how
 * many ticks before the anchor the latest one looked at was taken.
 */
struct gpuperf_run {
	struct gpuperf_anchor anchor;
	const __u8 *reports;
	__u32 count;
	__u32 first_timestamp;
	__u32 back;
};

static inline void gpuperf_view_init(struct gpuperf_view *view,
				     const struct gpuperf_control *control, const void *slots)
{
	view->control = control;
	view->anchors = (const struct gpuperf_anchor *)((const __u8 *)control +
							control->anchors_offset);
	view->slots = (const __u8 *)slots;
	view->nr_anchors = control->nr_anchors;
	view->report_size = control->report_size;
	view->timestamp_offset = control->timestamp_offset;
	view->wrap = control->wrap;
}

static inline __u32 gpuperf_report_timestamp(const struct gpuperf_view *view, const __u8 *report)
{
	return gpuperf_once((const __u32 *)(report + view->timestamp_offset));
}

/* Look at a run's next report. One whose timestamp is corrupt cannot make time fall. */
static inline __u32 gpuperf_run_step(struct gpuperf_run *run, __u32 timestamp)
{
	__u32 back = run->anchor.timestamp - timestamp;

	if (back < run->back)
		run->back = back;
	return run->back;
}

static inline __u64 gpuperf_anchor_time(const struct gpuperf_anchor *anchor, __u32 back)
{
	return anchor->time_ns - (((__u64)back * anchor->slope) >> GPUPERF_SLOPE_SHIFT);
}

static inline void gpuperf_cursor_skip(struct gpuperf_cursor *cursor, __u64 seq)
{
	if (seq <= cursor->seq)
		return;
	cursor->lost += seq - cursor->seq;
	gpuperf_set(&cursor->total_lost, cursor->total_lost + seq - cursor->seq);
	gpuperf_set(&cursor->seq, seq);
}

/* Move the cursor to the first report still in the ring, and copy its anchor. */
static inline bool gpuperf_cursor_seek(const struct gpuperf_view *view,
				       struct gpuperf_cursor *cursor, struct gpuperf_anchor *anchor)
{
	const struct gpuperf_control *control = view->control;

	for (;;) {
		__u64 first = gpuperf_acquire(&control->anchor_oldest);

		if (cursor->anchor < first)
			cursor->anchor = first;
		gpuperf_cursor_skip(cursor, gpuperf_acquire(&control->oldest));
		/* Pairs with A: the anchor and its slots are complete. */
		if (cursor->anchor >= gpuperf_acquire(&control->anchor_head))
			return false;

		gpuperf_racy(*anchor = view->anchors[cursor->anchor & (view->nr_anchors - 1)]);
		/* Pairs with B: if the entry was being reused, anchor_oldest shows it. */
		gpuperf_read_fence();
		if (cursor->anchor < gpuperf_once(&control->anchor_oldest))
			continue;

		gpuperf_cursor_skip(cursor, anchor->seq);
		if (cursor->seq - anchor->seq < anchor->count)
			return true;
		cursor->anchor++;
	}
}

/* Find the next run of at most @max reports. Returns false if none is published. */
static inline bool gpuperf_cursor_peek(const struct gpuperf_view *view,
				       struct gpuperf_cursor *cursor, __u32 max,
				       struct gpuperf_run *run)
{
	__u32 done, offset, to_wrap;

	if (!gpuperf_cursor_seek(view, cursor, &run->anchor))
		return false;

	done = (__u32)(cursor->seq - run->anchor.seq);
	offset = run->anchor.offset + done * view->report_size;
	if (offset >= view->wrap)
		offset -= view->wrap;
	to_wrap = (view->wrap - offset + view->report_size - 1) / view->report_size;

	run->count = run->anchor.count - done;
	if (run->count > to_wrap)
		run->count = to_wrap;
	if (run->count > max)
		run->count = max;
	run->reports = view->slots + offset;
	run->first_timestamp = gpuperf_report_timestamp(view, run->reports);
	run->back = run->anchor.span;
	if (run->anchor.gpu_ticks - cursor->gpu_ticks < run->back)
		run->back = (__u32)(run->anchor.gpu_ticks - cursor->gpu_ticks);
	gpuperf_run_step(run, run->first_timestamp);
	return true;
}

/* The header of a fresh run's first report. The others differ in time, and follow no loss. */
static inline void gpuperf_cursor_header(const struct gpuperf_cursor *cursor,
					 const struct gpuperf_run *run,
					 struct gpuperf_record *record)
{
	const struct gpuperf_anchor *anchor = &run->anchor;

	record->gpu_ticks = anchor->gpu_ticks - run->back;
	record->time_ns = gpuperf_anchor_time(anchor, run->back);
	record->lost = cursor->lost;
	record->missed = anchor->missed - cursor->missed;
	record->generation = anchor->generation;
	record->flags = anchor->flags;
	record->gap = anchor->gaps != cursor->gaps ? anchor->gap : 0;
}

/* The times of all a fresh run's reports. It reads each, so it comes before the take. */
static inline void gpuperf_run_times(const struct gpuperf_view *view, struct gpuperf_run *run,
				     __u64 *gpu_ticks, __u64 *time_ns)
{
	/* Copies, which the stores below cannot be taken to change. */
	const struct gpuperf_view ring = *view;
	struct gpuperf_run all = *run;

	for (__u64 i = 0; i < all.count; i++) {
		const __u8 *report = all.reports + i * ring.report_size;
		__u32 back = gpuperf_run_step(&all, gpuperf_report_timestamp(&ring, report));

		gpu_ticks[i] = all.anchor.gpu_ticks - back;
		time_ns[i] = gpuperf_anchor_time(&all.anchor, back);
	}
	run->back = all.back;
}

/*
 * Finish with a run. Returns true, and moves past it, if what was read from it
 * is good. Otherwise what was overwritten is counted as lost.
 */
static inline bool gpuperf_cursor_take(const struct gpuperf_view *view,
				       struct gpuperf_cursor *cursor, const struct gpuperf_run *run)
{
	const struct gpuperf_anchor *anchor = &run->anchor;
	__u32 timestamp;
	__u64 oldest;

	/* Pairs with B: if a slot was reused under the copy, the loads below show it. */
	gpuperf_read_fence();
	timestamp = gpuperf_report_timestamp(view, run->reports);
	oldest = gpuperf_acquire(&view->control->oldest);
	if (oldest > cursor->seq) {
		gpuperf_cursor_skip(cursor, oldest);
		return false;
	}

	/*
	 * When drain is late, hardware overwrites slots while oldest stands still.
	 * It writes in order, so the run's first report is the first to go.
	 */
	if (gpuperf_once(&view->control->state) == GPUPERF_STATE_REVOKED ||
	    (!(anchor->flags & GPUPERF_RECORD_APPROXIMATE) &&
	     (timestamp != run->first_timestamp || anchor->timestamp - timestamp > anchor->span))) {
		gpuperf_cursor_skip(cursor, cursor->seq + run->count);
		return false;
	}

	cursor->lost = 0;
	cursor->gpu_ticks = anchor->gpu_ticks - run->back;
	cursor->missed = anchor->missed;
	cursor->gaps = anchor->gaps;
	gpuperf_set(&cursor->seq, cursor->seq + run->count);
	return true;
}

#endif /* GPUPERF_CURSOR_H */
