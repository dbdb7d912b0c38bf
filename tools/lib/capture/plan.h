/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_PLAN_H
#define LIB_CAPTURE_PLAN_H

#include "backends/drm/scan.h"
#include "rotation.h"

/* The GPUs and units that a request comes to. Zero it, and set the first two fields. */
struct gp_plan {
	const struct gpuperf_request *request;
	struct gp_notices *notices;
	/* A GPU has a second device if its drm unit is sampled with its counters. */
	struct gpuperf_device *devices[2 * GPUPERF_MAX_DEVICES];
	size_t nr_devices;
	/* Those that are beside others come last. */
	struct gp_rotation *rotations[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_rotations;
	struct gp_failure failure;
	/* For the drm units. */
	struct gp_scan *scan;
	struct gpuperf_request drm_alone;
	struct gpuperf_request drm_beside;
};

/* The caller frees the devices, rotations and scan, even after a failure. */
int gp_plan_make(struct gp_plan *plan);

#endif /* LIB_CAPTURE_PLAN_H */
