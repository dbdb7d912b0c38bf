/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_IGT_CLOCK_H
#define LIB_FORMATS_IGT_CLOCK_H

#include "base/report_clock.h"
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

struct gp_igt_clock {
	struct gp_report_clock line;
	unsigned int ratio;	/* report ticks for each engine tick */
	bool has_cpu_time;
	bool anchor_is_new;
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
static inline bool gp_igt_clock_doubts(const struct gp_report_clock *clock, uint64_t timestamp)
{
	return ((timestamp - clock->last.ticks) & clock->mask) > clock->mask / 16 * 15;
}

#endif /* LIB_FORMATS_IGT_CLOCK_H */
