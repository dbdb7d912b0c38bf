// SPDX-License-Identifier: MIT
/* Setting a report clock from the correlations in an IGT file, which are in engine ticks. */

#include <stdlib.h>

#include "clock.h"

#define WRAP		GP_TIMESTAMP_WRAP

/* Correlations must be this far apart to tell one rate from its double. */
#define MIN_SPAN_NS	1000000

bool gp_survey_spans(const struct gp_survey *survey, const struct gp_igt_correlation *next)
{
	return (int64_t)(next->time_ns - survey->correlations[0].time_ns) >= MIN_SPAN_NS;
}

static uint64_t rate_misfit(const struct gp_survey *survey, uint64_t engine_hz)
{
	const struct gp_igt_correlation *pair = survey->correlations;
	uint64_t expected = gp_ticks_in(pair[1].time_ns - pair[0].time_ns, engine_hz);

	return llabs((int32_t)(uint32_t)(pair[1].engine_ticks - pair[0].engine_ticks - expected));
}

uint64_t gp_survey_tick_hz(const struct gp_survey *survey, uint64_t stored_hz, unsigned int ratio)
{
	/* With no two correlations to compare: these parts' crystals run faster than 19.2 MHz. */
	bool is_engine = survey->nr_correlations < 2 ? stored_hz <= 19200000 :
			 rate_misfit(survey, stored_hz) < rate_misfit(survey, stored_hz / ratio);

	return is_engine ? stored_hz * ratio : stored_hz;
}

static struct gp_moment place_correlation(const struct gp_igt_clock *clock,
					  const struct gp_igt_correlation *next)
{
	return gp_widen_reading(clock->line.anchor, clock->line.tick_hz,
				next->engine_ticks * clock->ratio, next->time_ns);
}

void gp_igt_clock_start(struct gp_igt_clock *clock, const struct gp_survey *survey)
{
	const struct gp_igt_correlation *first = survey->correlations;
	uint64_t start = survey->first_timestamp, ticks = first->engine_ticks * clock->ratio;
	struct gp_report_clock *line = &clock->line;

	clock->has_cpu_time = survey->nr_correlations;
	if (!clock->has_cpu_time) {
		gp_report_clock_start(line, (struct gp_moment){ start });
		line->last.ticks = start;
		return;
	}

	/* A narrow timestamp takes its upper bits from the correlation. */
	if (line->mask < WRAP) {
		start = gp_nearest_ticks(ticks, start + survey->lead) - survey->lead;
		if ((int64_t)start < 0)
			start &= WRAP - 1;
	}
	line->last.ticks = start;
	gp_report_clock_start(line, (struct gp_moment){
		gp_nearest_ticks(start + survey->lead, ticks), first->time_ns
	});
	if (survey->nr_correlations > 1)
		gp_report_clock_measure(line, place_correlation(clock, first + 1));
}

void gp_igt_clock_correlate(struct gp_igt_clock *clock, const struct gp_igt_correlation *next)
{
	clock->line.anchor = place_correlation(clock, next);
	clock->anchor_is_new = true;
	gp_report_clock_measure(&clock->line, clock->line.anchor);
}

bool gp_igt_clock_resume(struct gp_igt_clock *clock, uint64_t timestamp)
{
	struct gp_report_clock *line = &clock->line;
	int64_t behind = (int64_t)(line->anchor.ticks - gp_report_clock_next(line, timestamp));

	if (gp_igt_clock_doubts(line, timestamp) && behind < -(int64_t)(WRAP / 2))
		return false;

	/* A report can follow a correlation that is a little newer, but not by whole wraps. */
	if (clock->started && clock->anchor_is_new && line->mask < WRAP && behind > 0)
		line->last.ticks += ((uint64_t)behind + WRAP / 2) & ~(WRAP - 1);
	clock->anchor_is_new = false;
	clock->started = true;
	return true;
}
