/* SPDX-License-Identifier: MIT */
/* Summing a stream's stretches by the regions that a program named. */
#ifndef LIB_ANALYSIS_REGIONS_H
#define LIB_ANALYSIS_REGIONS_H

#include "totals.h"

/* It starts zeroed. */
struct gp_regions {
	/* Only regions that begin from the first moment on count, and only up to the second. */
	uint64_t from_ns;
	uint64_t to_ns;

	/* Beginnings and ends that the stretches have not reached, in order of time. */
	struct gp_region_edge *edges;
	size_t nr_edges;
	size_t next_edge;

	/* Oldest first. */
	struct gp_open_region *open;
	size_t nr_open;

	/* A search tree of every name, and those that have a row, as they first began. */
	void *tree;
	size_t nr_names;
	struct gp_region_name **rows;
	size_t nr_rows;

	uint64_t dropped;
	uint64_t outside;
	bool delivered;
};

/* Take an event's facts. They come before the reports of their time. */
int gp_regions_feed(struct gp_regions *regions, struct gp_results *results,
		    const struct gpuperf_event *event);

/* The first edge at or after @time_ns, or UINT64_MAX. No stretch may cross it. */
uint64_t gp_regions_limit_ns(const struct gp_regions *regions, uint64_t time_ns);

/* Begin and end regions at the edges before @time_ns. */
int gp_regions_pass(struct gp_regions *regions, struct gp_results *results, uint64_t time_ns);
int gp_regions_add(struct gp_regions *regions, struct gp_results *results,
		   const struct gp_stretch *stretch);

/* Close the regions that are open at @end_ns, hand over a row for each name, and start again. */
int gp_regions_deliver(struct gp_regions *regions, struct gp_results *results, uint64_t end_ns);

/* As gpuperf_analysis_verdict(). */
int gp_regions_verdict(const struct gp_regions *regions);
void gp_regions_release(struct gp_regions *regions);

#endif /* LIB_ANALYSIS_REGIONS_H */
