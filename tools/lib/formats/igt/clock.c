// SPDX-License-Identifier: MIT
/*
 * A report's CPU time is that of the latest correlation, moved along at the
 * rate measured since the first. That needs no later record, so a pipe is read
 * in constant memory. Only the low 32 bits of a correlation's ticks are used:
 * the register's width varies, and CPU time tells how often it wrapped.
 */

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "clock.h"

#define WRAP		(1ULL << 32)

/* Correlations must be this far apart to tell one rate from its double, or to show drift. */
#define MIN_SPAN_NS	1000000
#define DRIFT_SPAN_NS	100000000

/* A larger difference in rate means that one of the clocks stopped. */
#define MAX_DRIFT	0.01

static uint64_t ticks_in(uint64_t ns, uint64_t hz)
{
	return (uint64_t)((__uint128_t)ns * hz / NS_PER_S);
}

/* The value with the low 32 bits of @low that is nearest to @near. */
static uint64_t nearest_with_low_bits(uint64_t near, uint64_t low)
{
	return near + (int32_t)(uint32_t)(low - near);
}

bool gp_survey_spans(const struct gp_survey *survey, const struct gp_igt_correlation *next)
{
	return (int64_t)(next->time_ns - survey->correlations[0].time_ns) >= MIN_SPAN_NS;
}

static uint64_t rate_misfit(const struct gp_survey *survey, uint64_t engine_hz)
{
	const struct gp_igt_correlation *pair = survey->correlations;
	uint64_t expected = ticks_in(pair[1].time_ns - pair[0].time_ns, engine_hz);

	return llabs((int32_t)(uint32_t)(pair[1].engine_ticks - pair[0].engine_ticks - expected));
}

uint64_t gp_survey_tick_hz(const struct gp_survey *survey, uint64_t stored_hz, unsigned int ratio)
{
	/* With no two correlations to compare: these parts' crystals run faster than 19.2 MHz. */
	bool is_engine = survey->nr_correlations < 2 ? stored_hz <= 19200000 :
			 rate_misfit(survey, stored_hz) < rate_misfit(survey, stored_hz / ratio);

	return is_engine ? stored_hz * ratio : stored_hz;
}

static void measure_slope(struct gp_igt_clock *clock, struct gp_moment to)
{
	uint64_t ns = to.ns - clock->first.ns, ticks = to.ticks - clock->first.ticks;
	double nominal = (double)NS_PER_S / (double)clock->tick_hz;

	if (ns < DRIFT_SPAN_NS || !ticks)
		return;
	if (fabs((double)ns / (double)ticks / nominal - 1) <= MAX_DRIFT)
		clock->slope = (uint64_t)(((__uint128_t)ns << 32) / ticks);
	else
		clock->first = to;
}

static struct gp_moment place_correlation(const struct gp_igt_clock *clock,
					  const struct gp_igt_correlation *next)
{
	const struct gp_moment *anchor = &clock->anchor;
	uint64_t passed = next->time_ns > anchor->ns ? next->time_ns - anchor->ns : 0;
	uint64_t expected = anchor->ticks + ticks_in(passed, clock->tick_hz);

	return (struct gp_moment){
		nearest_with_low_bits(expected, next->engine_ticks * clock->ratio), next->time_ns
	};
}

void gp_igt_clock_start(struct gp_igt_clock *clock, const struct gp_survey *survey)
{
	const struct gp_igt_correlation *first = survey->correlations;
	uint64_t start = survey->first_timestamp, ticks = first->engine_ticks * clock->ratio;

	clock->slope = (NS_PER_S << 32) / clock->tick_hz;
	clock->has_cpu_time = survey->nr_correlations;
	if (!clock->has_cpu_time) {
		clock->anchor.ticks = start;
		clock->last.ticks = start;
		return;
	}

	/* A narrow timestamp takes its upper bits from the correlation. */
	if (clock->mask < WRAP) {
		start = nearest_with_low_bits(ticks, start + survey->lead) - survey->lead;
		if ((int64_t)start < 0)
			start &= WRAP - 1;
	}
	clock->last.ticks = start;
	clock->first = (struct gp_moment){
		nearest_with_low_bits(start + survey->lead, ticks), first->time_ns
	};
	clock->anchor = clock->first;
	if (survey->nr_correlations > 1)
		measure_slope(clock, place_correlation(clock, first + 1));
}

void gp_igt_clock_correlate(struct gp_igt_clock *clock, const struct gp_igt_correlation *next)
{
	clock->anchor = place_correlation(clock, next);
	clock->anchor_is_new = true;
	measure_slope(clock, clock->anchor);
}

bool gp_igt_clock_resume(struct gp_igt_clock *clock, uint64_t timestamp)
{
	uint64_t step = (timestamp - clock->last.ticks) & clock->mask;
	int64_t behind = (int64_t)(clock->anchor.ticks - clock->last.ticks - step);

	if (gp_igt_clock_doubts(clock, timestamp) && behind < -(int64_t)(WRAP / 2))
		return false;

	/* A report can follow a correlation that is a little newer, but not by whole wraps. */
	if (clock->started && clock->anchor_is_new && clock->mask < WRAP && behind > 0)
		clock->last.ticks += ((uint64_t)behind + WRAP / 2) & ~(WRAP - 1);
	clock->anchor_is_new = false;
	clock->started = true;
	return true;
}
