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

/* For qsort(): the order of a profile's hot spots. */
int gp_hotter_first(const void *left, const void *right);

int gp_place_hotspots(struct gp_placed_profile *placed, const struct gpuperf_profile *profile,
		      struct gp_code *code, struct gp_notices *notices);

#endif /* LIB_ANALYSIS_HOTSPOTS_H */
