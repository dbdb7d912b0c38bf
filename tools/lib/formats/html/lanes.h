/* SPDX-License-Identifier: MIT */
/* A stream's lanes in bounded memory: when a lane's spans run out, the nearest merge. */
#ifndef LIB_FORMATS_HTML_LANES_H
#define LIB_FORMATS_HTML_LANES_H

#include <jansson.h>

#include "formats/activity.h"

/* It starts as zeros. */
struct gp_lanes {
	/* Sorted by kind and name. */
	struct gp_lane *items;
	size_t count;
	/* Some activity found no lane. */
	bool full;
};

#define GP_MAX_LANES 256

int gp_lanes_add(const struct gp_activity *activity, void *lanes);
json_t *gp_lanes_describe(struct gp_lanes *lanes, uint64_t origin_ns);
void gp_lanes_free(struct gp_lanes *lanes);

#endif /* LIB_FORMATS_HTML_LANES_H */
