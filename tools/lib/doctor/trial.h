/* SPDX-License-Identifier: MIT */
#ifndef LIB_DOCTOR_TRIAL_H
#define LIB_DOCTOR_TRIAL_H

#include <stdbool.h>

#include <gpuperf/analysis.h>
#include <gpuperf/device.h>
#include <gpuperf/doctor.h>

#define GP_TEST_COUNTERS 8

/* A short run of one set, through the same live source and analysis that users get. */
struct gp_trial {
	/* In. The period is shortened if the set needs it. */
	uint64_t period_ns;
	uint64_t count;
	uint32_t ring_size;

	/* Out. */
	uint32_t reason;		/* behind a failure, if the driver gave one */
	bool stuck;
	struct gpuperf_stats stats;
	struct gpuperf_row total;
	uint64_t timer_ticks;		/* summed over the next field's periods */
	uint64_t timer_periods;
	char valueless[128];		/* the first metric without a value, and why */
	char advice[512];		/* if it was not counting */
	double clocks;			/* GpuCoreClocks, and TestOa's CounterN; else -1 */
	double counters[GP_TEST_COUNTERS];
};

/* Takes @set. Returns 0 or a negative errno; either way @trial tells how far it got. */
int gp_trial_run(struct gp_trial *trial, const struct gpuperf_device *device,
		 const struct gpuperf_unit_info *unit, struct gpuperf_set *set);

/* Ask the driver whether it would take @set. */
int gp_trial_validate(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
		      const struct gpuperf_set *set);

#endif /* LIB_DOCTOR_TRIAL_H */
