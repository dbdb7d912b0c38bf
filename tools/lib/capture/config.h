/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_CONFIG_H
#define LIB_CAPTURE_CONFIG_H

#include <stdbool.h>
#include <sys/queue.h>

#include <gpuperf/metrics.h>

#include "backends/backend.h"

/* What a unit is programmed with for one set, and the sampling that describes its reports. */
struct gp_config {
	STAILQ_ENTRY(gp_config) link;
	struct gpuperf_set *set;		/* NULL for EU stall sampling */
	struct gpuperf_config uapi;
	struct gpuperf_sampling sampling;	/* its gpu is NULL until it is described */
	struct gpuperf_format format;
	struct gpuperf_placement *placements;
	bool announced;
};

/* Takes @set, even if it fails for lack of memory and returns NULL. */
struct gp_config *gp_config_new(struct gpuperf_set *set, const struct gpuperf_unit_info *unit);
void gp_config_free(struct gp_config *config);

/* Ask the back end what would apply at this period, and describe that. */
int gp_config_validate(struct gp_config *config, struct gpuperf_stream *stream, uint64_t period_ns);
/* Fill in the sampling from what a back end wrote back. */
int gp_config_describe(struct gp_config *config, const struct gpuperf_device *device,
		       const struct gpuperf_config *applied);

/* Whether @set programs a unit exactly as @applied does. */
bool gp_set_matches(const struct gpuperf_set *set, const struct gpuperf_config *applied);

#endif /* LIB_CAPTURE_CONFIG_H */
