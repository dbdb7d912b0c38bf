/* SPDX-License-Identifier: MIT */
/* Where and when a live stream is sampled. */
#ifndef LIB_CAPTURE_ORIGIN_H
#define LIB_CAPTURE_ORIGIN_H

#include "rotation.h"

struct gp_origin {
	struct gpuperf_origin told;
	const struct gp_rotation *rotation;
	/* How far the wall clock led the host's clock of the stream's kind, when last told. */
	uint64_t lead_ns;
	struct gpuperf_fact jump;
	struct gpuperf_event held;
};

void gp_origin_find(struct gp_origin *origin, const struct gp_rotation *rotation);

/* If the wall clock has jumped before @event, hold that back, and put a fact in its place. */
void gp_origin_follow_wall_clock(struct gp_origin *origin, struct gpuperf_event *event);
/* Returns false if no event is held. */
bool gp_origin_take_held(struct gp_origin *origin, struct gpuperf_event *event);

#endif /* LIB_CAPTURE_ORIGIN_H */
