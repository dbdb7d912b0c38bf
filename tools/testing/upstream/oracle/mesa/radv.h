/* SPDX-License-Identifier: GPL-2.0-only */
/* Mesa's SPM code, called as RADV calls it, behind types that need none of Mesa's headers. */
#ifndef ORACLE_MESA_RADV_H
#define ORACLE_MESA_RADV_H

#include <stdbool.h>
#include <stddef.h>

#include "job.h"

/* What amdgpu said of a real board. An old kernel gave no @gc_version. */
struct radv_board {
	const char *name;
	__u32 gc_version, family, tick_khz;
	__u32 ses, sas, cus_per_sa, rbs, l2_slices, active_cus;
	__u32 cu_masks[8][2];
	bool apu;
};

/* Where gpuperf departs from Mesa on purpose. differences.c gives the source of each. */
enum radv_difference {
	RADV_CU_INDEX,
	RADV_L2_ORDER,
	RADV_PHYSICAL_ENGINES,
	RADV_GLOBAL_PADS,
	RADV_DIFFERENCES
};

#define RADV_ALL_DIFFERENCES ((1U << RADV_DIFFERENCES) - 1)

struct radv;

/* Step through the boards of GFX10 and later. Start *@cursor at 0. */
bool radv_next_board(size_t *cursor, struct radv_board *board);

/* Lay out Mesa's counters for a board, and take over the @differences whose bits are set. */
struct radv *radv_open(const struct radv_board *board, unsigned int differences);
void radv_close(struct radv *radv);

/* Fill in all of @job, for a ring of @samples. */
void radv_build_job(struct radv *radv, struct job *job, unsigned int samples);

/* Decode a ring. Returns its number of samples. */
unsigned int radv_decode(struct radv *radv, void *ring);
__u64 radv_timestamp(const struct radv *radv, unsigned int sample);

/* Step through the decoded figures, by gpuperf's names. Returns their values, or NULL. */
const double *radv_figure(const struct radv *radv, unsigned int index, const char **symbol);

#endif
