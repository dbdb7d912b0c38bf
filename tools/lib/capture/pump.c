// SPDX-License-Identifier: MIT
/* From one unit's records to events: batches cut at every loss, switch, marker and limit. */

#include <inttypes.h>
#include <sys/param.h>

#include <gpuperf/intel_formats.h>
#include <gpuperf/text.h>

#include "base/error.h"
#include "live.h"

/* A marker's report can be dated this much before its trigger, by error in the clock's fit. */
#define MARK_SLACK_NS NS_PER_MS

#define OVERRUN_GAPS (GPUPERF_GAP_OVERFLOW | GPUPERF_GAP_DROPPED)

static struct gpuperf_record *record_at(const struct gp_feed *feed, size_t index)
{
	return (struct gpuperf_record *)(feed->records + index * feed->record_size);
}

static struct gp_mark *waiting_mark(struct gp_feed *feed)
{
	return feed->marks_done < feed->marks_made ?
	       &feed->marks[feed->marks_done % GP_MAX_MARKS] : NULL;
}

static bool reaches(const struct gp_feed *feed, const struct gpuperf_record *record,
		    const struct gp_mark *mark)
{
	const uint32_t *report_id = (const uint32_t *)(record + 1);

	if (!mark || record->time_ns + MARK_SLACK_NS < mark->time_ns)
		return false;
	return record->time_ns >= mark->time_ns ||
	       (mark->triggered && *report_id & GPUPERF_INTEL_REPORT_MMIO &&
		record->gpu_ticks != feed->marked_ticks);
}

/* A stall record is dated when it is drained, which may be long after its sample. */
static bool is_late(const struct gp_feed *feed, const struct gpuperf_record *record)
{
	return record->time_ns > feed->end_ns && !(record->flags & GPUPERF_RECORD_APPROXIMATE);
}

static int emit(struct gp_feed *feed, enum gpuperf_event_type type, size_t count,
		struct gpuperf_event *event)
{
	event->type = type;
	event->sampling = &feed->reading->sampling;
	event->count = count;
	event->gpu_ticks = feed->gpu_ticks;
	event->time_ns = feed->time_ns;
	return 1;
}

static int emit_clock(struct gp_feed *feed, struct gpuperf_event *event)
{
	feed->clock_fresh = false;
	feed->gpu_ticks[0] = feed->clock.gpu_ticks;
	feed->time_ns[0] = feed->clock.time_ns;
	return emit(feed, GPUPERF_EVENT_CLOCK, 1, event);
}

/* @next is the first record at or after the marker, if there is one. */
static int emit_mark(struct gp_feed *feed, struct gpuperf_record *next, struct gpuperf_event *event)
{
	const struct gp_mark *mark = waiting_mark(feed);
	uint64_t ticks = next ? next->gpu_ticks : feed->clock.gpu_ticks;
	uint64_t time = next ? next->time_ns : feed->clock.time_ns;
	uint64_t back = time - MIN(time, mark->time_ns);

	feed->marks_done++;
	feed->marked_ticks = ticks;
	feed->time_ns[0] = time - back;
	back = (uint64_t)((double)back * (double)feed->unit->tick_hz / NS_PER_S);
	feed->gpu_ticks[0] = ticks - MIN(ticks, back);

	if (mark->kind == GP_MARK_BEGIN)
		feed->before_region = false;
	if (mark->kind == GP_MARK_END && next && !(next->flags & GPUPERF_RECORD_APPROXIMATE))
		feed->reports_left = MIN(feed->reports_left, 1);

	event->tag = mark->tag;
	event->name = mark->name;
	return emit(feed, GPUPERF_EVENT_MARKER, 1, event);
}

static void carry_loss(struct gp_feed *feed, const struct gpuperf_record *record,
		       struct gpuperf_event *event)
{
	event->lost = record->lost;
	/* No report was due while sets were switched: their shares of the time tell of it. */
	event->missed = record->gap == GPUPERF_GAP_SWITCH ? 0 : record->missed;
	event->gap = record->gap;
	feed->overrun += record->lost + (record->gap & OVERRUN_GAPS ? MAX(record->missed, 1) : 0);
}

static size_t take_batch(struct gp_feed *feed)
{
	const struct gpuperf_record *first = record_at(feed, feed->done), *record = first;
	size_t most = MIN(feed->count - feed->done, feed->reports_left), count = 0;
	const struct gp_mark *mark = waiting_mark(feed);

	do {
		feed->gpu_ticks[count] = record->gpu_ticks;
		feed->time_ns[count] = record->time_ns;
		record = record_at(feed, feed->done + ++count);
	} while (count < most && !record->lost && !record->missed && !record->gap &&
		 record->generation == first->generation && record->flags == first->flags &&
		 !is_late(feed, record) && !reaches(feed, record, mark));

	feed->done += count;
	feed->lost_told += first->lost;
	feed->missed_told += first->missed;
	feed->last_ns = feed->time_ns[count - 1];
	return count;
}

static int emit_reports(struct gp_feed *feed, struct gpuperf_event *event)
{
	struct gpuperf_record *first = record_at(feed, feed->done);
	size_t count = take_batch(feed);

	if (!feed->turn_end_ns && feed->reading == feed->configured)
		feed->turn_end_ns = first->time_ns + feed->rotation_ns;
	if (feed->before_region)
		return 0;

	first->gap |= feed->next_gap;
	feed->next_gap = 0;
	feed->reports_left -= count;
	carry_loss(feed, first, event);
	event->flags = first->flags;
	event->reports = first + 1;
	event->stride = feed->record_size;
	return emit(feed, GPUPERF_EVENT_REPORTS, count, event);
}

static void advise(const struct gp_feed *feed)
{
	uint64_t ring = feed->applied.ring_size, period = feed->reading->sampling.period_ns;
	uint64_t larger = MIN(4 * ring, feed->unit->max_ring_size);
	uint64_t longer = MIN(4 * period + 4, gp_turns_safe_period(feed));
	bool grow = larger > ring, slow = feed->configured && longer >= 2 * period;

	gp_feed_notice(feed, "reports came faster than they were read, and about %" PRIu64
		       " were lost; try %s%s%s%s%s%s", feed->overrun,
		       grow ? "--ring-size " : "", grow ? gpuperf_size_text(larger).text : "",
		       grow && slow ? " or " : "",
		       slow ? "-p " : "", slow ? gpuperf_duration_text(longer).text : "",
		       grow || slow ? "" : "a smaller set, or a less busy CPU");
}

/* Loss that no record followed, which only the statistics know of. */
static void note_untold_loss(struct gp_feed *feed)
{
	struct gpuperf_record *trailing = &feed->trailing;

	gp_feed_update_stats(feed);
	trailing->lost += feed->stats.lost - MIN(feed->stats.lost, feed->lost_told);
	trailing->missed += feed->stats.missed - MIN(feed->stats.missed, feed->missed_told);
	trailing->gap |= feed->stats.trailing_gap & ~GPUPERF_GAP_STOP;
}

/* Of the loss before a record that is past the end, count what fell before the end. */
static void note_late_loss(struct gp_feed *feed, const struct gpuperf_record *late)
{
	uint64_t period = feed->reading->sampling.period_ns;
	uint64_t left = feed->end_ns - MIN(feed->end_ns, feed->last_ns);
	uint64_t fits = period ? left / period : UINT64_MAX;

	feed->trailing.lost += MIN(late->lost, fits);
	feed->trailing.missed += MIN(late->missed, fits - MIN(late->lost, fits));
	feed->trailing.gap |= fits ? late->gap : 0;
}

void gp_feed_empty(struct gp_feed *feed)
{
	if (feed->stream)
		gp_feed_stop(feed);
	feed->state = GP_FEED_EMPTY;
	feed->done = feed->count;
	gp_feed_read_clock(feed);
}

static int from_batch(struct gp_feed *feed, struct gpuperf_event *event)
{
	struct gpuperf_record *record = record_at(feed, feed->done);

	if (is_late(feed, record)) {
		note_late_loss(feed, record);
		gp_feed_empty(feed);
		return 0;
	}
	if (record->generation != feed->generation)
		return gp_turn_find(feed, record->generation);
	if (reaches(feed, record, waiting_mark(feed)))
		return emit_mark(feed, record, event);
	return emit_reports(feed, event);
}

static int refill(struct gp_feed *feed)
{
	ssize_t count = gpuperf_stream_read(feed->stream, feed->records,
					    feed->room * feed->record_size, 0);

	feed->done = 0;
	feed->count = MAX(count, 0);
	feed->backlog = feed->count == feed->room;
	feed->readable = false;
	if (count > 0 || count == -EINTR || (count == -EAGAIN && feed->state == GP_FEED_RUNNING))
		return 0;
	if (count < 0 && count != -EAGAIN) {
		gp_live_fail(feed, (int)count);
		note_untold_loss(feed);
		return 0;
	}

	note_untold_loss(feed);
	if (feed->state == GP_FEED_REOPENING)
		return gp_feed_reopen(feed);
	gp_feed_empty(feed);
	return 0;
}

static int emit_trailing(struct gp_feed *feed, struct gpuperf_event *event)
{
	carry_loss(feed, &feed->trailing, event);
	feed->trailing = (struct gpuperf_record){ 0 };
	return emit(feed, GPUPERF_EVENT_REPORTS, 0, event);
}

static int wind_up(struct gp_feed *feed, struct gpuperf_event *event)
{
	if (waiting_mark(feed))
		return emit_mark(feed, NULL, event);
	if (feed->overrun)
		advise(feed);
	feed->state = GP_FEED_ENDED;
	return 0;
}

static bool turn_is_over(const struct gp_feed *feed)
{
	return feed->nr_turns > 1 && feed->turn_end_ns && feed->last_ns >= feed->turn_end_ns &&
	       !feed->backlog;
}

/* Returns 1 with an event, 0 after some progress, -EAGAIN to wait, or another negative errno. */
static int step(struct gp_feed *feed, struct gpuperf_event *event)
{
	if (feed->state == GP_FEED_ENDED || !feed->live->all_announced)
		return -EAGAIN;
	if (feed->clock_fresh && feed->done == feed->count)
		return emit_clock(feed, event);
	if (feed->trailing.lost || feed->trailing.gap)
		return emit_trailing(feed, event);
	if (feed->state == GP_FEED_EMPTY)
		return wind_up(feed, event);

	if (!feed->reports_left) {
		gp_feed_empty(feed);
		return 0;
	}
	if (feed->done < feed->count)
		return from_batch(feed, event);

	if (feed->state != GP_FEED_RUNNING || feed->readable)
		return refill(feed);
	if (MAX(feed->clock.time_ns, feed->last_ns) >= feed->end_ns) {
		gp_feed_stop(feed);
		return 0;
	}
	return turn_is_over(feed) ? gp_feed_rotate(feed) : -EAGAIN;
}

bool gp_feed_next(struct gp_feed *feed, struct gpuperf_event *event)
{
	int ret;

	do {
		ret = step(feed, event);
		if (ret < 0 && ret != -EAGAIN)
			gp_live_fail(feed, ret);
	} while (ret <= 0 && ret != -EAGAIN);
	return ret > 0;
}
