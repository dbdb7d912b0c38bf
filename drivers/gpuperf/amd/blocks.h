/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_BLOCKS_PRIVATE_H
#define GPUPERF_AMD_BLOCKS_PRIVATE_H

#include <gpuperf/amd_blocks.h>

#include "chips.h"

#define SPM_CUS_PER_WGP		2
#define SPM_WGP_CUS(wgp)	(3U << (wgp) * SPM_CUS_PER_WGP)
/* As many as GRBM_GFX_INDEX, GFX10's segment sizes and a muxsel have room for. */
#define SPM_MAX_WGPS		8
#define SPM_MAX_PACKED_SES	4
#define SPM_MAX_L2_SLICES	32
#define SPM_MAX_RBS		4

/**
 * enum spm_scope - what a block's instances are repeated for
 * @SPM_GLOBAL: the chip
 * @SPM_PER_SE: each shader engine
 * @SPM_PER_SA: each shader array
 */
enum spm_scope { SPM_GLOBAL, SPM_PER_SE, SPM_PER_SA };

/**
 * enum spm_kind - how a block's select registers map to 16-bit counters
 * @SPM_MODULES: two registers select four counters, which share one mode
 * @SPM_WIDE_SELECTS: each register selects a pair, as one 32-bit counter
 * @SPM_NARROW_SELECTS: each register selects one, and every SIMD has its own copy
 */
enum spm_kind { SPM_MODULES, SPM_WIDE_SELECTS, SPM_NARROW_SELECTS };

/**
 * enum spm_quirk - ways in which a block departs from the rule
 * @SPM_IN_WGP: GRBM_GFX_INDEX addresses it by workgroup processor
 * @SPM_INDEX_ALL: it is addressed with the instance broadcast bit
 * @SPM_OWN_REGISTERS: each instance has its own select registers
 * @SPM_SPLIT_SELECTS: only its first module's registers are neighbours
 * @SPM_GLOBAL_WIRES: it sits in a shader engine, but streams in the global segment
 * @SPM_FIRST_SE_ONLY: no muxsel is known to reach the other engines' instances
 * @SPM_SWAPPED_MODULES: its two modules' wires are crossed
 * @SPM_BANK_MASK: its selects have a mask of cache banks
 * @SPM_UNVERIFIED: sources disagree on its muxsel id
 * @SPM_CARD_ONLY: APUs lack it
 * @SPM_APU_ONLY: only APUs have it
 * @SPM_INTERLEAVED: the first half of its instances have the even numbers in a muxsel
 */
enum spm_quirk {
	SPM_IN_WGP = 1 << 0,
	SPM_INDEX_ALL = 1 << 1,
	SPM_OWN_REGISTERS = 1 << 2,
	SPM_SPLIT_SELECTS = 1 << 3,
	SPM_GLOBAL_WIRES = 1 << 4,
	SPM_FIRST_SE_ONLY = 1 << 5,
	SPM_SWAPPED_MODULES = 1 << 6,
	SPM_BANK_MASK = 1 << 7,
	SPM_UNVERIFIED = 1 << 8,
	SPM_CARD_ONLY = 1 << 9,
	SPM_APU_ONLY = 1 << 10,
	SPM_INTERLEAVED = 1 << 11,
};

/**
 * struct spm_block_row - a block, in a range of generations
 * @block: an &enum gpuperf_block
 * @first: the first &enum spm_gfx that the row holds for
 * @last: the last
 * @mux_id: its number in a muxsel
 * @scope: an &enum spm_scope
 * @count: instances in each scope, or which of the chip's figures gives that
 * @groups: modules, or select registers if it has none
 * @select: the first select register
 * @select1: the first module's second register
 * @stride: from one group's registers to the next's
 * @quirks: &enum spm_quirk bits
 * @kind: an &enum spm_kind
 */
struct spm_block_row {
	u8 block;
	u8 first;
	u8 last;
	u8 mux_id;
	u8 scope;
	u8 count;
	u8 groups;
	u32 select;
	u32 select1;
	u8 stride;
	u16 quirks;
	u8 kind;
};

/**
 * struct spm_block - a block of one GPU
 * @row: its description, or NULL if the GPU has none
 * @per_scope: instances in each scope
 * @instances: instances in all active scopes
 * @last_event: its highest event number
 */
struct spm_block {
	const struct spm_block_row *row;
	u16 per_scope;
	u16 instances;
	u16 last_event;
};

/**
 * struct spm_gpu - one GPU, as fused
 * @chip: its die
 * @se_mask: its active physical shader engines
 * @cus_disabled: the compute units that each physical engine and array lacks
 * @l2_disabled: the L2 slices that it lacks
 * @rb_disabled: likewise its render back ends, counted over physical arrays
 * @by_job: a job on amdgpu's queue starts its unit
 * @blocks: by &enum gpuperf_block
 */
struct spm_gpu {
	const struct spm_chip *chip;
	unsigned long se_mask;
	u32 cus_disabled[SPM_MAX_SES][SPM_MAX_SAS];
	u64 l2_disabled;
	u64 rb_disabled;
	bool by_job;
	struct spm_block blocks[GPUPERF_BLOCK_LIMIT];
};

/**
 * struct spm_site - where an instance is
 * @se: its physical shader engine
 * @sa: its shader array
 * @local: its number within its scope
 */
struct spm_site {
	u8 se;
	u8 sa;
	u8 local;
};

void spm_gpu_init(struct spm_gpu *gpu, const struct spm_chip *chip, unsigned long se_mask);
struct spm_site spm_locate(const struct spm_gpu *gpu, const struct spm_block *block, u32 instance);
bool spm_is_fused_off(const struct spm_gpu *gpu, const struct spm_block *block,
		      struct spm_site site);
u32 spm_site_index(const struct spm_gpu *gpu, const struct spm_block_row *row,
		   struct spm_site site);
u32 spm_select_register(const struct spm_block_row *row, struct spm_site site, u32 n);
bool spm_is_level(const struct spm_gpu *gpu, u32 block, u32 event);

#endif /* GPUPERF_AMD_BLOCKS_PRIVATE_H */
