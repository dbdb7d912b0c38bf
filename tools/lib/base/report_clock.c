// SPDX-License-Identifier: MIT
/*
 * A report's CPU time is that of the latest correlation, moved along at the
 * rate measured since the first. That needs no later correlation, so it suits a
 * live stream and a pipe. Only the low 32 bits of a correlation's ticks are
 * used, because the register's width varies.
 */

#include <math.h>

#include "clock.h"
#include "report_clock.h"

/* Correlations must be this far apart to show drift. */
#define DRIFT_SPAN_NS	100000000

/* A larger difference in rate means that one of the clocks stopped. */
#define MAX_DRIFT	0.01

uint64_t gp_ticks_in(uint64_t ns, uint64_t hz)
{
	return (uint64_t)((__uint128_t)ns * hz / NS_PER_S);
}

struct gp_moment gp_widen_reading(struct gp_moment known, uint64_t hz, uint64_t low, uint64_t ns)
{
	uint64_t passed = ns > known.ns ? ns - known.ns : 0;

	return (struct gp_moment){
		gp_nearest_ticks(known.ticks + gp_ticks_in(passed, hz), low), ns
	};
}

uint64_t gp_reports_between(uint64_t ticks, uint64_t hz, uint64_t period_ns)
{
	double periods = (double)ticks * 1e9 / (double)hz / (double)period_ns;

	return period_ns && periods >= 1 && periods < 1e18 ? (uint64_t)(periods - 0.5) : 0;
}

void gp_report_clock_start(struct gp_report_clock *clock, struct gp_moment first)
{
	clock->slope = (NS_PER_S << 32) / clock->tick_hz;
	clock->first = first;
	clock->anchor = first;
}

void gp_report_clock_measure(struct gp_report_clock *clock, struct gp_moment to)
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
