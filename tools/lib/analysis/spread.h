/* SPDX-License-Identifier: MIT */
#ifndef LIB_ANALYSIS_SPREAD_H
#define LIB_ANALYSIS_SPREAD_H

#include <math.h>

#include <gpuperf/regions.h>

/* Welford's method, which keeps its digits when the values are large and close together. */
static inline void gp_spread_add(struct gpuperf_spread *spread, double value)
{
	double before = (double)spread->count++, step = value - spread->mean;

	if (!before) {
		*spread = (struct gpuperf_spread){ 1, value, 0, value, value };
		return;
	}
	spread->mean += step / (before + 1);
	spread->stddev = sqrt((spread->stddev * spread->stddev * (before - 1) +
			       step * (value - spread->mean)) / before);
	spread->min = value < spread->min ? value : spread->min;
	spread->max = value > spread->max ? value : spread->max;
}

#endif /* LIB_ANALYSIS_SPREAD_H */
