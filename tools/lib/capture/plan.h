/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_PLAN_H
#define LIB_CAPTURE_PLAN_H

#include "base/error.h"
#include "rotation.h"

/* The GPUs and units that a request comes to. Zero it, and set the first two fields. */
struct gp_plan {
	const struct gpuperf_request *request;
	struct gp_notices *notices;
	struct gpuperf_device *devices[GPUPERF_MAX_DEVICES];
	size_t nr_devices;
	struct gp_rotation *rotations[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_rotations;
	struct gp_failure failure;
};

/* The caller frees the devices and rotations, even after a failure. */
int gp_plan_make(struct gp_plan *plan);

#endif /* LIB_CAPTURE_PLAN_H */
