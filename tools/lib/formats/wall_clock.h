/* SPDX-License-Identifier: MIT */
/* From a stream's times to dates. */
#ifndef LIB_FORMATS_WALL_CLOCK_H
#define LIB_FORMATS_WALL_CLOCK_H

#include <gpuperf/source.h>

/* How far the wall clock leads the stream's, from each of its jumps on. It starts zeroed. */
struct gp_wall_clock {
	struct gp_wall_lead {
		uint64_t from_ns;
		uint64_t lead_ns;
	} *leads;
	size_t count;
};

/* Give it each of the stream's events. Returns 0 or -ENOMEM. */
int gp_wall_clock_follow(struct gp_wall_clock *clock, const struct gpuperf_event *event);
void gp_wall_clock_release(struct gp_wall_clock *clock);

/* Since 1970, or 0 if the source does not say. */
uint64_t gp_wall_clock_ns(const struct gp_wall_clock *clock, uint64_t time_ns);
/* As gpuperf_date_text(), or "" if the source does not say. */
struct gpuperf_text gp_wall_clock_text(const struct gp_wall_clock *clock, uint64_t time_ns);

#endif /* LIB_FORMATS_WALL_CLOCK_H */
