/* SPDX-License-Identifier: MIT */
/* A profile's addresses with their places in the code, and summed by kernel and by line. */
#ifndef LIB_ANALYSIS_HOTSPOTS_H
#define LIB_ANALYSIS_HOTSPOTS_H

#include "code/code.h"

/* It starts zeroed; free @spots. */
struct gp_placed_profile {
	struct gpuperf_profile profile;
	/* For all three of its arrays. */
	struct gpuperf_hotspot *spots;
};

/* Copy @spots to @sorted, hottest first. @ranks has room for twice @count. */
void gp_sort_hotspots(struct gpuperf_hotspot *sorted, const struct gpuperf_hotspot *spots,
		      size_t count, __uint128_t *ranks);

int gp_place_hotspots(struct gp_placed_profile *placed, const struct gpuperf_profile *profile,
		      struct gp_code *code, struct gp_notices *notices);

#endif /* LIB_ANALYSIS_HOTSPOTS_H */
