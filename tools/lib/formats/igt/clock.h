/* SPDX-License-Identifier: MIT */
/* Full-width GPU time, and CPU time, for reports that carry a timestamp that wraps. */
#ifndef LIB_FORMATS_IGT_CLOCK_H
#define LIB_FORMATS_IGT_CLOCK_H

#include "igt.h"

/* What a look ahead found, before the first report is handed out. */
struct gp_survey {
	struct gp_igt_correlation correlations[2];
	size_t nr_correlations;
	uint64_t samples;
	uint64_t first_timestamp;
	uint64_t last_timestamp;
	uint64_t lead;		/* ticks from the first sample to one by the first correlation */
};

struct gp_moment {
	uint64_t ticks;
	uint64_t ns;
};

struct gp_igt_clock {
	uint64_t mask;		/* of a report's timestamp */
	unsigned int ratio;	/* report ticks for each engine tick */
	uint64_t tick_hz;
	bool has_cpu_time;
	struct gp_moment first;	/* correlation */
	struct gp_moment anchor;	/* the latest correlation */
	bool anchor_is_new;
	uint64_t slope;		/* nanoseconds per tick, shifted left by 32 */
	struct gp_moment last;	/* report */
	bool started;
};

/* Whether @next is far enough after the survey's first correlation to give a rate. */
bool gp_survey_spans(const struct gp_survey *survey, const struct gp_igt_correlation *next);

/* The rate of report ticks. With a @ratio above 1, @stored_hz may be that or the engine's. */
uint64_t gp_survey_tick_hz(const struct gp_survey *survey, uint64_t stored_hz, unsigned int ratio);

/* Set the mask, ratio and rate first. */
void gp_igt_clock_start(struct gp_igt_clock *clock, const struct gp_survey *survey);
void gp_igt_clock_correlate(struct gp_igt_clock *clock, const struct gp_igt_correlation *next);

/* Place the first report of a run, or return false if it is older than the last. */
bool gp_igt_clock_resume(struct gp_igt_clock *clock, uint64_t timestamp);

/* Whether a step is so close to a whole wrap that it may be a step back. */
static inline bool gp_igt_clock_doubts(const struct gp_igt_clock *clock, uint64_t timestamp)
{
	return ((timestamp - clock->last.ticks) & clock->mask) > clock->mask / 16 * 15;
}

/* Move on to the report with this timestamp. */
static inline void gp_igt_clock_step(struct gp_igt_clock *clock, uint64_t timestamp)
{
	int64_t since;
	uint64_t ns;

	clock->last.ticks += (timestamp - clock->last.ticks) & clock->mask;
	since = (int64_t)(clock->last.ticks - clock->anchor.ticks);
	ns = clock->anchor.ns + (uint64_t)((__int128_t)since * (int64_t)clock->slope >> 32);
	if ((int64_t)(ns - clock->last.ns) > 0)
		clock->last.ns = ns;
}

#endif /* LIB_FORMATS_IGT_CLOCK_H */
