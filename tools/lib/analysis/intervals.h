/* SPDX-License-Identifier: MIT */
/* Sorting a stream's stretches into results: by the time range, intervals and regions. */
#ifndef LIB_ANALYSIS_INTERVALS_H
#define LIB_ANALYSIS_INTERVALS_H

#include "regions.h"

struct gp_intervals {
	struct gp_results results;
	/* The range: after @from_ns, unless that is 0, and up to @to_ns. */
	uint64_t from_ns;
	uint64_t to_ns;

	/* The result in hand, and the end of its interval; 0 until that is known. */
	struct gp_totals totals;
	uint64_t boundary_ns;
	/* It holds more than the span's edge. An edge alone gets no interval or region. */
	bool substantial;
	/* The span has had a result. */
	bool delivered;

	struct gp_marker *markers;
	size_t nr_markers;
	size_t next_marker;

	/* In place of @totals, with GPUPERF_QUERY_PER_REGION. */
	struct gp_regions regions;
};

/* A span starts. Intervals and the range count from @origin_ns. */
void gp_intervals_begin(struct gp_intervals *intervals, uint64_t origin_ns);

/* A region will start when the stretches reach @time_ns. */
int gp_intervals_mark(struct gp_intervals *intervals, uint64_t time_ns, const char *name);

/* The latest report that can share a stretch with one at @time_ns. */
uint64_t gp_intervals_limit_ns(const struct gp_intervals *intervals, uint64_t time_ns);

/* Take the next stretch, and hand over the results that it completes. */
int gp_intervals_add(struct gp_intervals *intervals, const struct gp_stretch *stretch);
/* The stretches so far end at @until_ns. */
int gp_intervals_flush(struct gp_intervals *intervals, uint64_t until_ns);
void gp_intervals_release(struct gp_intervals *intervals);

#endif /* LIB_ANALYSIS_INTERVALS_H */
