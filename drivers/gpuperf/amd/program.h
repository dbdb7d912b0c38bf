/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_PROGRAM_H
#define GPUPERF_AMD_PROGRAM_H

#include "layout.h"

/**
 * struct spm_write - one register write of a program
 * @index: the GRBM_GFX_INDEX to do it under
 * @reg: the register
 * @value: what to write
 */
struct spm_write {
	u32 index;
	u32 reg;
	u32 value;
};

/**
 * struct spm_found - registers that belong to others, as they were before we wrote them
 * @clock_on: that of &spm_generation.clock_on
 * @sqg_events: that of &spm_generation.sqg_events
 * @sq_ctrl: SQ_PERFCOUNTER_CTRL
 * @sqg_ctrl: SQG_PERFCOUNTER_CTRL
 */
struct spm_found {
	u32 clock_on;
	u32 sqg_events;
	u32 sq_ctrl;
	u32 sqg_ctrl;
};

/**
 * struct spm_program - everything to write before starting, in order
 * @gpu: in: the GPU
 * @config: in: the configuration
 * @found: in: the values to add bits to. Packets cannot read, so with &spm_gpu.by_job
 *	it is output: the values after a reset
 * @ring_address: in: GPU virtual address of the ring
 * @ring_size: in: its bytes, header included
 * @writes: in: room for the list, or NULL to count it only
 * @nr_writes: out: the list's length, which depends on @gpu and @config alone
 */
struct spm_program {
	const struct spm_gpu *gpu;
	const struct gpuperf_unit_config *config;
	struct spm_found found;
	u64 ring_address;
	u32 ring_size;
	struct spm_write *writes;
	u32 nr_writes;
};

/* From GFX11 on no packet may write that register, and the stable power state sets it. */
static inline bool spm_program_sets_clock(const struct spm_program *program)
{
	return !program->gpu->by_job || program->gpu->chip->gen->gfx < GFX11;
}

void spm_program_build(struct spm_program *program);

#endif /* GPUPERF_AMD_PROGRAM_H */
