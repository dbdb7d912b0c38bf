// SPDX-License-Identifier: MIT
/* From raw reports to records, with the times and gaps that gpuperf's driver would give them. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "timeline.h"

/* Two clocks, or two reports, that disagree by no more than this are still in order. */
#define SLACK_NS NS_PER_MS

/* So are clocks whose rates differ by one part in this many. */
#define DRIFT_PARTS 100

static uint64_t ticks_at(const struct gp_timeline *line, uint64_t time_ns)
{
	const struct gp_moment *anchor = &line->clock.anchor;
	uint64_t hz = line->clock.tick_hz;

	if (time_ns >= anchor->ns)
		return anchor->ticks + gp_ticks_in(time_ns - anchor->ns, hz);
	return anchor->ticks - MIN(anchor->ticks, gp_ticks_in(anchor->ns - time_ns, hz));
}

/* No report will come from before this moment, so a switch or a drop before it is over. */
static void skip_to(struct gp_timeline *line, uint64_t ticks)
{
	line->clock.last.ticks = MAX(line->clock.last.ticks, ticks);
	line->switch_from = 0;
	line->drop_until = 0;
}

void gp_timeline_start(struct gp_timeline *line, uint64_t tick_hz,
		       const struct gpuperf_clock_pair *now)
{
	line->clock.mask = GP_TIMESTAMP_WRAP - 1;
	line->clock.tick_hz = tick_hz;
	gp_report_clock_start(&line->clock, (struct gp_moment){ now->gpu_ticks, now->time_ns });
	line->error_ns = now->error_ns;
	line->now_ticks = now->gpu_ticks;
	skip_to(line, now->gpu_ticks);
	if (!line->reports && !line->gap)
		line->clock.last.ns = now->time_ns;
}

bool gp_timeline_correlate(struct gp_timeline *line, const struct gpuperf_clock_pair *now)
{
	struct gp_report_clock *clock = &line->clock;
	uint64_t ns = gp_report_clock_ns(clock, now->gpu_ticks);
	uint64_t passed = now->time_ns - MIN(now->time_ns, clock->anchor.ns);
	uint64_t doubt = now->error_ns + line->error_ns + SLACK_NS + passed / DRIFT_PARTS;

	if ((uint64_t)llabs((int64_t)(ns - now->time_ns)) > doubt) {
		line->now_ticks = ticks_at(line, now->time_ns + doubt);
		return false;
	}

	/* Move the line only as far as the reading proves, so that a slow one does no harm. */
	ns = MIN(MAX(ns, now->time_ns - MIN(now->time_ns, now->error_ns)),
		 now->time_ns + now->error_ns);
	clock->anchor = (struct gp_moment){ now->gpu_ticks, ns };
	gp_report_clock_measure(clock, clock->anchor);
	line->error_ns = 2 * now->error_ns;
	line->now_ticks = now->gpu_ticks;
	return true;
}

void gp_timeline_lose(struct gp_timeline *line, uint16_t causes, uint64_t time_ns)
{
	if (causes == GPUPERF_GAP_DROPPED && line->period_ns) {
		line->drop_until = line->now_ticks + 1;
		line->drop_found = false;
	} else if (causes) {
		line->gap |= causes;
		/* The last report may be more than a wrap ago. A second allows for any drift. */
		skip_to(line, ticks_at(line, time_ns - MIN(time_ns, NS_PER_S)));
	}
}

uint64_t gp_timeline_due(const struct gp_timeline *line, uint64_t time_ns)
{
	uint64_t last_ns = line->clock.last.ns;

	return gp_reports_between(time_ns - MIN(time_ns, last_ns), NS_PER_S, line->period_ns);
}

/* Hardware does not say where it dropped reports. If no hole shows, the gap goes at the end. */
static void find_drop(struct gp_timeline *line, const struct gpuperf_record *record)
{
	bool past = record->gpu_ticks >= line->drop_until;

	if (gp_timeline_due(line, record->time_ns) || (past && !line->drop_found)) {
		line->gap |= GPUPERF_GAP_DROPPED;
		line->drop_found = true;
	}
	if (past)
		line->drop_until = 0;
}

/* Give a record the gap before it. Returns false if it was taken under a mix of two configs. */
static bool settle_record(struct gp_timeline *line, struct gpuperf_record *record)
{
	if (line->switch_until && record->gpu_ticks < line->switch_from) {
		record->generation--;
	} else if (record->gpu_ticks < line->switch_until) {
		return false;
	} else if (line->switch_until) {
		line->gap |= GPUPERF_GAP_SWITCH;
		line->switch_until = 0;
	}
	if (line->drop_until)
		find_drop(line, record);

	if (line->gap) {
		record->gap = line->gap;
		record->missed = gp_timeline_due(line, record->time_ns);
		line->missed += record->missed;
		line->gaps++;
		line->gap = 0;
	}
	return true;
}

static bool is_settled(const struct gp_timeline *line)
{
	return !line->gap && !line->drop_until && !line->switch_until;
}

static uint32_t load_word(const uint8_t *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static void count_records(struct gp_timeline *line, const struct gpuperf_record *first,
			  size_t count)
{
	if (count && !line->reports)
		line->first_ticks = first->gpu_ticks;
	line->reports += count;
}

size_t gp_timeline_add(struct gp_timeline *line, const uint8_t *reports, size_t stride,
		       size_t count, void *records, bool *sound)
{
	const uint64_t slack = gp_ticks_in(SLACK_NS, line->clock.tick_hz);
	const uint64_t limit = line->now_ticks + slack;
	const size_t size = line->report_size, offset = line->timestamp_offset;
	struct gp_report_clock clock = line->clock;
	struct gpuperf_record *record = records;
	bool settled = is_settled(line);
	size_t made = 0;

	for (; count; count--, reports += stride) {
		uint32_t timestamp = load_word(reports + offset);
		uint64_t ticks = gp_report_clock_next(&clock, timestamp);

		if (ticks > limit && (uint32_t)(clock.last.ticks - timestamp) <= slack)
			ticks = clock.last.ticks;
		/* After a reset, the driver can hand out slots that were never written. */
		if (ticks > limit || (!timestamp && !load_word(reports)))
			break;

		gp_report_clock_step(&clock, ticks);
		*record = (struct gpuperf_record){
			ticks, clock.last.ns, .generation = line->generation,
		};
		if (!settled) {
			if (!settle_record(line, record))
				continue;
			settled = is_settled(line);
			line->clock.last = clock.last;
		}
		memmove(record + 1, reports, size);
		record = (void *)((uint8_t *)(record + 1) + size);
		made++;
	}

	line->clock.last = clock.last;
	count_records(line, records, made);
	*sound = !count;
	return made;
}

void gp_timeline_add_stalls(struct gp_timeline *line, const uint8_t *reports, size_t count,
			    void *records, uint64_t time_ns)
{
	struct gp_moment *last = &line->clock.last;
	struct gpuperf_record *record = records;
	const size_t size = line->report_size;

	if (!count)
		return;
	last->ticks = MAX(last->ticks, ticks_at(line, time_ns));
	last->ns = MAX(last->ns, time_ns);
	for (size_t i = 0; i < count; i++, reports += size) {
		*record = (struct gpuperf_record){
			last->ticks, last->ns, .generation = line->generation,
			.flags = GPUPERF_RECORD_APPROXIMATE,
		};
		if (!i)
			settle_record(line, record);
		memmove(record + 1, reports, size);
		record = (void *)((uint8_t *)(record + 1) + size);
	}
	count_records(line, records, count);
}
