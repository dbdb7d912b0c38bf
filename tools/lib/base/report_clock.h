/* SPDX-License-Identifier: MIT */
/* Full-width GPU time, and CPU time, for raw reports, which carry only a timestamp that wraps. */
#ifndef LIB_BASE_REPORT_CLOCK_H
#define LIB_BASE_REPORT_CLOCK_H

#include <stdint.h>

#define GP_TIMESTAMP_WRAP (1ULL << 32)

struct gp_moment {
	uint64_t ticks;
	uint64_t ns;
};

struct gp_report_clock {
	uint64_t mask;			/* of a report's timestamp */
	uint64_t tick_hz;
	struct gp_moment first;		/* correlation */
	struct gp_moment anchor;	/* the latest correlation */
	uint64_t slope;			/* nanoseconds per tick, shifted left by 32 */
	struct gp_moment last;		/* report */
};

/* The value with the low 32 bits of @low that is nearest to @near. */
static inline uint64_t gp_nearest_ticks(uint64_t near, uint64_t low)
{
	return near + (int32_t)(uint32_t)(low - near);
}

uint64_t gp_ticks_in(uint64_t ns, uint64_t hz);
/* Widen a reading of a clock, taken at @ns. CPU time tells how often it wrapped since @known. */
struct gp_moment gp_widen_reading(struct gp_moment known, uint64_t hz, uint64_t low, uint64_t ns);
/* An estimate of the timer reports that belong between two reports which are @ticks apart. */
uint64_t gp_reports_between(uint64_t ticks, uint64_t hz, uint64_t period_ns);

/* Begin at the nominal rate. Set the mask and that rate first. */
void gp_report_clock_start(struct gp_report_clock *clock, struct gp_moment first);
/* Take the rate from the first correlation and @to, if they are far enough apart. */
void gp_report_clock_measure(struct gp_report_clock *clock, struct gp_moment to);

static inline uint64_t gp_report_clock_ns(const struct gp_report_clock *clock, uint64_t ticks)
{
	int64_t since = (int64_t)(ticks - clock->anchor.ticks);

	return clock->anchor.ns + (uint64_t)((__int128_t)since * (int64_t)clock->slope >> 32);
}

/* The time of the next report, if it has this timestamp. */
static inline uint64_t gp_report_clock_next(const struct gp_report_clock *clock, uint64_t timestamp)
{
	return clock->last.ticks + ((timestamp - clock->last.ticks) & clock->mask);
}

/* Move on to the report at @ticks. Its CPU time never falls. */
static inline void gp_report_clock_step(struct gp_report_clock *clock, uint64_t ticks)
{
	uint64_t ns = gp_report_clock_ns(clock, ticks);

	clock->last.ticks = ticks;
	if ((int64_t)(ns - clock->last.ns) > 0)
		clock->last.ns = ns;
}

#endif /* LIB_BASE_REPORT_CLOCK_H */
