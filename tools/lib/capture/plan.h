/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_PLAN_H
#define LIB_CAPTURE_PLAN_H

#include "rotation.h"

/* A failure that did not stop the other GPUs, to be returned later. */
struct gp_failure {
	int error;
	uint32_t reason;
	char message[1024];
};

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

/* Keep the thread's last failure, unless an earlier one is kept. */
void gp_failure_keep(struct gp_failure *failure, int error);
/* Make it the thread's last failure again. Returns its errno, or 0 if there is none. */
int gp_failure_raise(const struct gp_failure *failure);

#endif /* LIB_CAPTURE_PLAN_H */
