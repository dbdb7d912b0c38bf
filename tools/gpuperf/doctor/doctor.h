/* SPDX-License-Identifier: MIT */
#ifndef DOCTOR_H
#define DOCTOR_H

#include "../cli.h"

#define TEST_COUNTERS 8

enum verdict { PASS, FAIL, SKIP };

struct tally {
	unsigned int checks;
	unsigned int failed;
	unsigned int sampled;
};

/* A unit to try sets on, and the catalog that they come from. */
struct patient {
	struct gpuperf_device *device;
	const struct gpuperf_gpu *gpu;
	const struct gpuperf_unit_info *unit;
	struct gpuperf_catalog *catalog;
};

/* A short run of one set, through the same live source and analysis that users get. */
struct trial {
	/* In. The period is shortened if the set needs it. */
	uint64_t period_ns;
	uint64_t count;
	uint32_t ring_size;

	/* Out. */
	struct gpuperf_stats stats;
	struct gpuperf_row total;
	uint64_t timer_ticks;		/* summed over the next field's periods */
	uint64_t timer_periods;
	char valueless[128];		/* the first metric without a value, and why */
	char advice[512];		/* if it was not counting */
	double clocks;			/* GpuCoreClocks, and TestOa's CounterN; else -1 */
	double counters[TEST_COUNTERS];
};

static inline bool has_counters(const struct gpuperf_gpu *gpu)
{
	return !(gpu->info->flags & GPUPERF_DEVICE_NO_COUNTERS);
}

/* trial.c. Both return 0 or the library's errno; either way @trial tells how far it got. */
int trial_run(struct trial *trial, const struct patient *patient, const struct gpuperf_set *set);
int trial_validate(const struct patient *patient, const struct gpuperf_set *set);

/* check.c: print and count one outcome. @remedy is shown after a failure, unless it is NULL. */
void report_check(struct tally *tally, const char *name, enum verdict verdict, const char *detail,
		  const char *remedy);
/* And what would measure more, unless that is NULL. */
void report_next_step(const char *step);

/* steps.c and sets.c: check one GPU. */
void check_steps(const struct options *options, unsigned int index, struct tally *tally);
void check_sets(const struct options *options, unsigned int index, struct tally *tally);

#endif /* DOCTOR_H */
