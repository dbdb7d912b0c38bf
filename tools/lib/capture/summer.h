/* SPDX-License-Identifier: MIT */
/*
 * A summer gives a reader a longer period than its unit has. It takes a sampler's events, and
 * gives the same with one report for each period: the sum of SPM's samples, or the last of
 * Intel's reports, whose counters are running sums already.
 */
#ifndef LIB_CAPTURE_SUMMER_H
#define LIB_CAPTURE_SUMMER_H

#include <stdbool.h>

#include <gpuperf/source.h>

struct gp_summer;

/* Returns NULL without memory. */
struct gp_summer *gp_summer_new(uint64_t period_ns);
void gp_summer_free(struct gp_summer *summer);

/* Take in a new sampling, and return the one to announce. That is @sampled if it is not summed. */
const struct gpuperf_sampling *gp_summer_announce(struct gp_summer *summer,
						  const struct gpuperf_sampling *sampled);
/* What that call returned. */
const struct gpuperf_sampling *gp_summer_sampling(const struct gp_summer *summer,
						  const struct gpuperf_sampling *sampled);

/* End the span at this many more reports; 0 for no limit. */
void gp_summer_limit(struct gp_summer *summer, uint64_t count);
/* Whether they have come, so that it only waits for the sampler to end. */
bool gp_summer_is_done(const struct gp_summer *summer);

/* Close a report at the last sample up to @time_ns. Returns 0 or -ENOMEM. */
int gp_summer_cut(struct gp_summer *summer, uint64_t time_ns);

/* Add an event, once all earlier ones have been taken. Returns 0 or -ENOMEM. */
int gp_summer_add(struct gp_summer *summer, const struct gpuperf_event *event);
/* Returns false if none is ready. An event is valid until the next is added. */
bool gp_summer_take(struct gp_summer *summer, struct gpuperf_event *event);

/* Close a report when the @waiting samples have been added. Returns the fewest reports to come. */
uint64_t gp_summer_flush(struct gp_summer *summer, uint64_t waiting);
/* The sampler has no event for now. Returns as gp_summer_take(). */
bool gp_summer_pause(struct gp_summer *summer, struct gpuperf_event *event);

#endif /* LIB_CAPTURE_SUMMER_H */
