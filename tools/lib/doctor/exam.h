/* SPDX-License-Identifier: MIT */
#ifndef LIB_DOCTOR_EXAM_H
#define LIB_DOCTOR_EXAM_H

#include "trial.h"

/* The examination of one GPU. */
struct gp_exam {
	struct gpuperf_device *device;
	const struct gpuperf_unit_info *unit;
	struct gpuperf_catalog *catalog;

	/* One attempt is judged by several steps, each of which owns some reasons. */
	int error;
	uint32_t reason;
	char message[1024];
	struct gp_trial trial;

	char detail[1024];
	const char *remedy;		/* in place of the step's own */
};

struct gp_step {
	const char *name;
	enum gpuperf_verdict (*check)(struct gp_exam *exam);
	const char *remedy;
	bool vital;			/* later steps mean nothing if it fails */
};

/* Ends with a NULL name. */
extern const struct gp_step gp_steps[];

#endif /* LIB_DOCTOR_EXAM_H */
