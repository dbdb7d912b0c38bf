/* SPDX-License-Identifier: MIT */
/* What an analysis says of the regions that a program named through <gpuperf/mark.h>. */
#ifndef LIBGPUPERF_REGIONS_H
#define LIBGPUPERF_REGIONS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct gpuperf_spread - how some values lie. This structure never grows
 * @count: how many there are; with none, the rest means nothing
 * @mean: their mean
 * @stddev: their sample standard deviation; 0 for one value
 * @min: the least
 * @max: the greatest
 */
struct gpuperf_spread {
	uint64_t count;
	double mean;
	double stddev;
	double min;
	double max;
};

/**
 * struct gpuperf_region - the regions of one name. This structure never grows
 * @name: their name
 * @depth: how many regions enclosed the first of them
 * @count: how many began
 * @too_short: those that were too short for the period, and are not in the row
 * @overlapped: those that shared time with a region which did not nest with them
 * @unfinished: those that were still open at the end of the span or range
 * @dropped: regions and markers of any name that were lost, so that @count may be too low
 * @duration_ns: the sum of their lengths on the CPU's clock
 * @too_short_ns: the part of @duration_ns that those of @too_short took
 * @duration: the lengths of those that finished, in nanoseconds
 * @spreads: for each column, its value in each region that finished and has no gap
 * @nr_spreads: their count. Later columns have no values
 *
 * The row itself covers the time in which any of them was open, and counts it once.
 */
struct gpuperf_region {
	const char *name;
	uint64_t depth;
	uint64_t count;
	uint64_t too_short;
	uint64_t overlapped;
	uint64_t unfinished;
	uint64_t dropped;
	uint64_t duration_ns;
	uint64_t too_short_ns;
	struct gpuperf_spread duration;
	const struct gpuperf_spread *spreads;
	size_t nr_spreads;
};

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_REGIONS_H */
