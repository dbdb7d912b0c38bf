/* SPDX-License-Identifier: GPL-2.0-only */
/* AMD chips, and their counter blocks. */
#ifndef GPUPERF_MODEL_AMD_CHIPS_H
#define GPUPERF_MODEL_AMD_CHIPS_H

#include "types.h"

#define AMD_MAX_SES		6
#define AMD_MAX_SAS		2
#define AMD_SIMDS		4
#define AMD_MAX_BLOCKS		56

/* A load is a percentage, or this while the counters have no clock. */
#define AMD_GATED		101
#define AMD_LOADS		102

/* The rate of an event that fires whether or not the GPU is busy. */
#define AMD_EVERY_CLOCK		(~0U)

/* Counts vary from sample to sample, and repeat after this many. */
#define AMD_RIPPLE		7

enum amd_generation {
	AMD_GFX10,
	AMD_GFX10_3,
	AMD_GFX11,
	AMD_GFX11_5,
	AMD_GFX12,
	AMD_GENERATIONS
};

/*
 * @wgps, @wgps_above and @rbs count within one shader array. @family and
 * @external_rev are amdgpu's, and @clock is the reference clock's upper half.
 */
struct amd_chip {
	const char *name;
	u32 gc_version;
	enum amd_generation generation;
	u16 device_id;
	u8 family, external_rev;
	u8 ses, sas, wgps, wgps_above, rbs, gl2as, gl2cs, sdmas;
	u16 mhz;
	bool overruns;
	u32 clock, tick_khz;
	bool apu;
};

/* What each group of a block's instances belongs to. */
enum amd_scope {
	AMD_GLOBAL,
	AMD_PER_SE,
	AMD_PER_SA,
};

/* A block's instances in one scope: a small number stands for itself. */
enum amd_population {
	AMD_GL2AS = 16,
	AMD_GL2CS,
	AMD_SDMAS,
	AMD_RBS,
	AMD_RB_PAIRS,
	AMD_CUS,
	AMD_WGPS,
};

enum amd_block_flags {
	AMD_WIRE_SELECTS = 1 << 0,	/* a select for each pair of counters */
	AMD_SIMD_SELECTS = 1 << 1,	/* a select for each counter, in every SIMD */
	AMD_OWN_REGISTERS = 1 << 2,	/* instances differ by offset, not by index */
	AMD_GLOBAL_SEGMENT = 1 << 3,	/* indexed by engine, but streamed as global */
	AMD_WINDOWED = 1 << 4,		/* counts only while the window is open */
	AMD_SWAPS_MODULES = 1 << 5,	/* bit 2 of a muxsel's counter is inverted */
	AMD_STICKS = 1 << 6,		/* GFX11's stop event leaves it at 0 */
	AMD_CARDS = 1 << 7,		/* from GFX10.3, APUs lack it */
	AMD_APUS = 1 << 8,		/* from GFX10.3, cards lack it */
	AMD_INTERLEAVES = 1 << 9,	/* GFX11.5's muxsels number its instances out of order */
	AMD_SEQUENCER = AMD_WIRE_SELECTS | AMD_SIMD_SELECTS,
};

/**
 * struct amd_block - a kind of counter block, in the generations where it is alike
 * @name: as in the register headers
 * @id: its number in a muxsel
 * @scope: an &enum amd_scope
 * @population: an &enum amd_population
 * @select: SELECT of module 0
 * @select1: SELECT1 of module 0; 0 for a block of single selects
 * @stride: bytes from one module to the next
 * @modules: modules or single selects, by generation; 0 where it is absent
 * @last_event: the highest event, by generation
 * @flags: &enum amd_block_flags
 * @offsets: in place of the three above, where they keep no stride: each SELECT
 *	and SELECT1 in turn
 */
struct amd_block {
	const char *name;
	u8 id;
	u8 scope;
	u8 population;
	u32 select;
	u32 select1;
	u8 stride;
	u8 modules[AMD_GENERATIONS];
	u16 last_event[AMD_GENERATIONS];
	u16 flags;
	const u32 *offsets;
};

/* Both end with a row that has no name. */
extern const struct amd_chip amd_chips[];
extern const struct amd_block amd_blocks[];

u32 amd_population(const struct amd_chip *chip, const struct amd_block *block);
u32 amd_selects(const struct amd_chip *chip, const struct amd_block *block);
u32 amd_counters(const struct amd_chip *chip, const struct amd_block *block);
u32 amd_last_event(const struct amd_chip *chip, const struct amd_block *block);
u32 amd_select_offset(const struct amd_block *block, u32 select);

/* The clocks that one sample's counters saw, and the busy ones among them. */
struct amd_span {
	u32 clocks;
	u32 busy;
};

/* @ripple is the sample's number modulo AMD_RIPPLE. */
static inline struct amd_span amd_span(u32 interval, u32 load, u32 ripple)
{
	if (load == AMD_GATED)
		return (struct amd_span){ };
	return (struct amd_span){ interval, interval * load * (64 - ripple) / (100 * 64) };
}

static inline u64 amd_count(u64 rate, struct amd_span span)
{
	return rate == AMD_EVERY_CLOCK ? span.clocks : rate * span.busy >> 16;
}

#endif /* GPUPERF_MODEL_AMD_CHIPS_H */
