/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_CORE_TIMELINE_H
#define GPUPERF_CORE_TIMELINE_H

#include <linux/types.h>

#include "clock.h"
#include "ring.h"

/**
 * struct gpuperf_timeline - where a stream stands in time, and its gaps
 * @ring: where reports are published
 * @clock: the unit's clock
 * @approximate: reports have no timestamp
 * @period_ticks: as &gpuperf_unit_config.period_ticks
 * @generation: the configuration in force
 * @now_ticks: the clock at the latest drain
 * @first_ticks: time of the stream's first report
 * @last_ticks: time of its latest; before the first, of its start
 * @last_ns: CPU time of its latest
 * @skip_until: reports before this time mix two configurations; or 0
 * @drop_until: hardware dropped a report before this time; or 0
 * @drop_found: a place has been found for that drop
 * @gap: causes of a gap that no report has followed yet
 * @last_gap: causes of the latest gap that one has
 * @gaps: how many of those there were
 * @missed: estimate of the reports in them
 */
struct gpuperf_timeline {
	struct gpuperf_ring *ring;
	const struct gpuperf_clock *clock;
	bool approximate;
	u64 period_ticks;
	u32 generation;
	u64 now_ticks;
	u64 first_ticks;
	u64 last_ticks;
	u64 last_ns;
	u64 skip_until;
	u64 drop_until;
	bool drop_found;
	u16 gap;
	u16 last_gap;
	u32 gaps;
	u64 missed;
};

void gpuperf_timeline_start(struct gpuperf_timeline *line);
void gpuperf_timeline_stop(struct gpuperf_timeline *line);
void gpuperf_timeline_dropped(struct gpuperf_timeline *line);
bool gpuperf_timeline_fits(const struct gpuperf_timeline *line, u32 count);
void gpuperf_timeline_add(struct gpuperf_timeline *line, u32 count, u16 flags);
u64 gpuperf_timeline_missed(const struct gpuperf_timeline *line);
u64 gpuperf_timeline_wraps(const struct gpuperf_timeline *line);

#endif /* GPUPERF_CORE_TIMELINE_H */
