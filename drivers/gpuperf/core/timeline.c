// SPDX-License-Identifier: GPL-2.0-only
/*
 * Places new reports in time, finds the gaps between them, and publishes them.
 *
 * Reports are cold in cache, so the usual path looks at the newest alone, and
 * readers work out the others' times from its anchor. Only a gap makes it look
 * at more.
 */

#include <linux/math64.h>
#include <linux/minmax.h>

#include "backend.h"
#include "timeline.h"

/*
 * Drain refuses reports that it finds over half a wrap late, so a run is never
 * this long. The rest of the range lets readers tell a later lap from this one.
 */
#define MAX_SPAN	0xa0000000ULL
/* The clock that gives the time of the start may count in steps of this many ticks. */
#define CLOCK_STEP	8ULL

static bool has_reports(const struct gpuperf_timeline *line)
{
	return line->ring->control->head;
}

/* The earliest that the next report can have been taken. */
static u64 earliest_ticks(const struct gpuperf_timeline *line)
{
	return line->last_ticks - (has_reports(line) ? 0 : min(line->last_ticks, CLOCK_STEP));
}

static u32 timestamp_at(const struct gpuperf_timeline *line, u32 index)
{
	return gpuperf_report_timestamp(&line->ring->view, gpuperf_ring_slot(line->ring, index));
}

/* The time of an unpublished report; never before that of the last published. */
static u64 ticks_at(const struct gpuperf_timeline *line, u32 index)
{
	s64 ticks = line->now_ticks;

	if (!line->approximate)
		ticks = gpuperf_clock_extend(line->clock, ticks, timestamp_at(line, index));
	return max_t(s64, ticks, earliest_ticks(line));
}

/* The unit is about to start, and the clock has just been read. */
void gpuperf_timeline_start(struct gpuperf_timeline *line)
{
	line->now_ticks = line->clock->ticks;
	if (!has_reports(line) && !line->gap)
		line->last_ticks = line->now_ticks;
}

void gpuperf_timeline_stop(struct gpuperf_timeline *line)
{
	if (line->drop_until && !line->drop_found)
		line->gap |= GPUPERF_GAP_DROPPED;
	line->drop_until = 0;
	line->skip_until = 0;
}

void gpuperf_timeline_dropped(struct gpuperf_timeline *line)
{
	if (!line->period_ticks) {
		line->gap |= GPUPERF_GAP_DROPPED;
		return;
	}
	line->drop_until = line->now_ticks + 1;
	line->drop_found = false;
}

/* Whether the newest of @count new reports lies between the last one and now. */
bool gpuperf_timeline_fits(const struct gpuperf_timeline *line, u32 count)
{
	s64 ticks;

	if (line->approximate)
		return true;
	ticks = gpuperf_clock_extend(line->clock, line->now_ticks, timestamp_at(line, count - 1));
	return ticks >= (s64)earliest_ticks(line) && (s64)line->now_ticks - ticks <= (s64)MAX_SPAN;
}

static u64 whole_periods(const struct gpuperf_timeline *line, u64 ticks)
{
	if (!line->period_ticks)
		return 0;
	return mul_u64_u64_div_u64(ticks, BIT_ULL(GPUPERF_PERIOD_SHIFT), line->period_ticks);
}

/* How many timer reports belong between two that are this far apart. */
static u64 reports_between(const struct gpuperf_timeline *line, u64 ticks)
{
	u64 periods = whole_periods(line, ticks + (line->period_ticks >> GPUPERF_PERIOD_SHIFT) / 2);

	return periods - !!periods;
}

/* The estimate for a gap that the report at @ticks ends. */
static u64 missed_before(const struct gpuperf_timeline *line, u64 ticks)
{
	u64 since = ticks - min(ticks, line->last_ticks);

	/* Before the first report the gap counts from the start, which has no fixed phase. */
	if (!has_reports(line))
		return whole_periods(line, since - !!since);
	return reports_between(line, since);
}

static void close_gap(struct gpuperf_timeline *line)
{
	line->missed += missed_before(line, ticks_at(line, 0));
	line->gaps++;
	line->last_gap = line->gap;
	line->gap = 0;
}

/* Tie a run to the CPU clock so that its times follow those of the run before. */
static void anchor_time(const struct gpuperf_timeline *line, struct gpuperf_anchor *anchor)
{
	u64 span_ns = ((u64)anchor->span * line->clock->slope) >> GPUPERF_SLOPE_SHIFT;
	u64 ns = gpuperf_clock_to_cpu(line->clock, anchor->gpu_ticks);

	/* Where the line has moved back, time runs at half speed until it has caught up. */
	anchor->time_ns = max(ns, line->last_ns + span_ns / 2);
	anchor->slope = line->clock->slope;
	if (anchor->time_ns - line->last_ns < span_ns)
		anchor->slope = div_u64((anchor->time_ns - line->last_ns) << GPUPERF_SLOPE_SHIFT,
					anchor->span);
}

/*
 * A time at or before that of a run's first report. The two clocks need not
 * agree on a gap's length, as in a suspend, so a run's span leaves the gap out.
 */
static u64 run_start(const struct gpuperf_timeline *line, u64 end)
{
	return line->gap ? min(ticks_at(line, 0), end) : earliest_ticks(line);
}

static void publish_run(struct gpuperf_timeline *line, u32 count, u16 flags)
{
	struct gpuperf_anchor anchor = {
		.gpu_ticks = ticks_at(line, count - 1),
		.count = count,
		.generation = line->generation,
		.flags = flags,
	};

	if (line->approximate) {
		anchor.flags |= GPUPERF_RECORD_APPROXIMATE;
	} else {
		anchor.timestamp = timestamp_at(line, count - 1);
		if (count > 1)
			anchor.span = min(anchor.gpu_ticks - run_start(line, anchor.gpu_ticks),
					  MAX_SPAN);
	}
	anchor_time(line, &anchor);

	if (line->gap)
		close_gap(line);
	anchor.missed = line->missed;
	anchor.gaps = line->gaps;
	anchor.gap = line->last_gap;

	if (!has_reports(line))
		line->first_ticks = ticks_at(line, 0);
	line->last_ticks = anchor.gpu_ticks;
	line->last_ns = anchor.time_ns;
	gpuperf_ring_publish(line->ring, &anchor);
}

/* Pass over reports taken while the configuration changed. Returns how many. */
static u32 skip_mixed(struct gpuperf_timeline *line, u32 count)
{
	u32 i = 0;

	while (i < count && ticks_at(line, i) < line->skip_until)
		i++;
	if (i < count)
		line->skip_until = 0;
	gpuperf_ring_skip(line->ring, i);
	return i;
}

/*
 * Hardware says that it dropped reports, but not where. Look for holes in the
 * timestamps up to the moment that it said so; if there is none, the gap goes
 * there. Returns how many reports come before the next hole.
 */
static u32 find_drop(struct gpuperf_timeline *line, u32 count)
{
	u64 previous = line->last_ticks;

	for (u32 i = 0; i < count && line->drop_until; i++) {
		u64 ticks = max(ticks_at(line, i), previous);
		bool past = ticks >= line->drop_until;
		bool hole = i ? reports_between(line, ticks - previous) :
				missed_before(line, ticks);

		if (hole || (past && !line->drop_found)) {
			if (i)
				return i;
			line->gap |= GPUPERF_GAP_DROPPED;
			line->drop_found = true;
		}
		if (past)
			line->drop_until = 0;
		previous = ticks;
	}
	return count;
}

/* Publish @count new reports, for which gpuperf_timeline_fits() holds. */
void gpuperf_timeline_add(struct gpuperf_timeline *line, u32 count, u16 flags)
{
	if (line->skip_until)
		count -= skip_mixed(line, count);

	while (count) {
		u32 run = find_drop(line, count);

		publish_run(line, run, flags);
		count -= run;
	}
}

/* The estimate for all gaps, with one that no report has followed yet. */
u64 gpuperf_timeline_missed(const struct gpuperf_timeline *line)
{
	if (!line->gap || line->now_ticks < line->last_ticks)
		return line->missed;
	return line->missed + whole_periods(line, line->now_ticks - line->last_ticks);
}

u64 gpuperf_timeline_wraps(const struct gpuperf_timeline *line)
{
	return has_reports(line) ? (line->last_ticks >> 32) - (line->first_ticks >> 32) : 0;
}
