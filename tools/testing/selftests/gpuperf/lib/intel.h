/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Helpers for the tests of the Intel back end.
 */
#ifndef GPUPERF_SELFTESTS_INTEL_H
#define GPUPERF_SELFTESTS_INTEL_H

#include "tally.h"

/* Many of these tests make a dozen GPUs, which a busy machine cannot in the usual 30 s. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT	300

#define OAG		GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, 0, 0)
#define OAM(n)		GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, n)
#define STALL		GPUPERF_UNIT_ID(GPUPERF_UNIT_STALL, 0, 0)

/* Periods on either side of the one at which the driver changes its landing check. */
#define FAST_PERIOD	(110 * SIM_US)
#define SLOW_PERIOD	(900 * SIM_US)

/* No entries, timer reports only and the smallest ring. A stall unit keeps its own period. */
struct gpuperf_config intel_config(__u32 unit, __u64 period_ns);

/* Start a stream and a tally of it; and stop it, read the rest and close the file. */
int intel_begin(struct tally *tally, struct sim *sim, struct gpuperf_config *config);
void intel_end(struct tally *tally);

/* The model's name for a unit; valid until the next call. */
const char *intel_truth_name(__u32 unit);

/* Run a stream for @ns. True if it had no loss or gap, and its totals equal the truth. */
bool intel_runs_true(struct sim *sim, struct gpuperf_config *config, __u64 ns);

/* Whether a new stream of this unit works. */
bool intel_unit_works(struct sim *sim, __u32 unit);

/* Whether the driver holds nothing and has nothing switched on; else says why. */
bool intel_is_idle(struct sim *sim);

/* As sim_writes(), less those that only wake, steer, pace or route. Free them. */
struct sim_write *intel_writes(struct sim *sim, __u64 first, size_t *count);

/* Whether those writes are exactly @expected; else says where they differ. */
bool intel_wrote(struct sim *sim, __u64 first, const struct sim_write *expected, size_t count);

/* Whether probing fails with @error, and a sentence that holds @words. Destroys the GPU. */
bool intel_is_refused(struct sim *sim, int error, const char *words);

#endif /* GPUPERF_SELFTESTS_INTEL_H */
