// SPDX-License-Identifier: GPL-2.0-only
/* The registers that mostly just hold a value: which exist where, and what guards them. */
#include "intel.h"

enum {
	FUSE = 1 << 0,		/* read-only, and outlives any reset */
	MASKED = 1 << 1,
	MCR = 1 << 2,		/* replicated, with all copies to be written at once */
	SET = 1 << 3,		/* part of a metric set */
	CLOCK = 1 << 4,		/* half of an engine's timestamp */
	STEER = 1 << 5,		/* the steering code's to write */
	IN_CORE = 1 << 6,	/* in each XeCore, and lost in an engine reset */
	FIRST = 1 << 7,		/* only copy 0 is sure to exist */
	CORE = MCR | IN_CORE,
};

struct reg_range {
	u32 first;
	u32 last;
	u8 gens;
	u8 domain;
	u8 flags;
};

#define NOT_PVC		(GEN_ALL & ~GEN_PVC)

/* Searched in order, so the busiest come first. */
static const struct reg_range ranges[] = {
	{ 0x2358, 0x235c, NOT_PVC, DOMAIN_RENDER, CLOCK },
	{ 0x9884, 0x9888, BEFORE_XE2, DOMAIN_GT, SET },
	{ 0x380d8c, 0x380d8c, FROM_MTL, ALWAYS_ON, FUSE },
	{ 0x0fd4, 0x0fd4, FROM_MTL, ALWAYS_ON, STEER },
	{ 0x380fd4, 0x380fd4, FROM_MTL, ALWAYS_ON, STEER },
	{ 0x0fdc, 0x0fdc, BEFORE_MTL, ALWAYS_ON, STEER },
	{ 0x1a358, 0x1a35c, FROM_DG2, DOMAIN_RENDER, CLOCK },
	{ 0x1c0358, 0x1c035c, NOT_PVC, DOMAIN_VIDEO, CLOCK },

	/* Multiplexer and event selects */
	{ 0x13000, 0x131fc, FROM_XE2, DOMAIN_GT, SET | CORE },
	{ 0x13200, 0x135fc, FROM_XE2, DOMAIN_GT, SET | MCR },
	{ 0x13600, 0x137fc, FROM_XE2, DOMAIN_GT, SET },
	{ 0x0d04, 0x0d04, GEN_ALL, ALWAYS_ON, SET },
	{ 0x0d0c, 0x0d2c, BEFORE_XE2, ALWAYS_ON, SET },
	{ 0x9840, 0x9840, BEFORE_XE2, DOMAIN_GT, SET },
	{ 0x20cc, 0x20cc, BEFORE_MTL, DOMAIN_RENDER, SET },
	{ 0x38d100, 0x38d114, GEN_MTL, ALWAYS_ON, 0 },
	{ 0x5194, 0x5194, FROM_XE2, DOMAIN_GT, 0 },
	{ 0x8704, 0x8704, FROM_XE2, DOMAIN_GT, MCR | FIRST },
	{ 0xb01c, 0xb01c, FROM_XE2, DOMAIN_GT, MCR },
	{ 0xb1bc, 0xb1bc, FROM_XE2, DOMAIN_GT, MCR },
	{ 0xd0e0, 0xd0f4, FROM_XE2, DOMAIN_GT, 0 },
	{ 0xe18c, 0xe18c, FROM_XE2, DOMAIN_RENDER, CORE },
	{ 0xe590, 0xe590, FROM_XE2, DOMAIN_RENDER, CORE },
	{ 0x145194, 0x145194, FROM_XE2, ALWAYS_ON, 0 },
	{ 0x145340, 0x14537c, FROM_XE2, ALWAYS_ON, 0 },

	/* Boolean logic */
	{ 0x2b2c, 0x2b2c, GEN_ALL, DOMAIN_GT, SET },
	{ 0xd900, 0xd97c, GEN_ALL, DOMAIN_GT, SET },
	{ 0xdc00, 0xdc44, GEN_12_0, DOMAIN_RENDER, SET },
	{ 0xdc00, 0xdc48, FROM_DG2, DOMAIN_RENDER, SET | MCR },
	{ 0xdd00, 0xdd48, FROM_DG2, DOMAIN_RENDER, SET | MCR },
	{ 0x393000, 0x39307c, FROM_MTL, DOMAIN_MEDIA, SET },
	{ 0x393200, 0x39323c, GEN_MTL, DOMAIN_MEDIA, SET | MCR },
	{ 0x393200, 0x39323c, FROM_XE2, DOMAIN_MEDIA, SET },
	{ 0x394200, 0x39423c, FROM_XE2, DOMAIN_MEDIA, SET },
	{ 0x394a00, 0x394a3c, FROM_XE2, DOMAIN_MEDIA, SET },

	/* Flexible EU counters */
	{ 0xe458, 0xe45c, GEN_ALL, DOMAIN_RENDER, SET | CORE },
	{ 0xe558, 0xe55c, GEN_ALL, DOMAIN_RENDER, SET | CORE },
	{ 0xe658, 0xe65c, GEN_ALL, DOMAIN_RENDER, SET | CORE },
	{ 0xe758, 0xe758, GEN_ALL, DOMAIN_RENDER, SET | CORE },

	/* Switches */
	{ 0x8718, 0x8718, BEFORE_MTL, DOMAIN_GT, 0 },
	{ 0x8718, 0x8718, FROM_MTL, DOMAIN_GT, MCR | FIRST },
	{ 0x388718, 0x388718, FROM_MTL, DOMAIN_MEDIA, 0 },
	{ 0x380d04, 0x380d04, FROM_MTL, ALWAYS_ON, 0 },
	{ 0xe4f0, 0xe4f4, GEN_ALL, DOMAIN_RENDER, MASKED | CORE },
	{ 0xe5f4, 0xe5f4, FROM_XE2, DOMAIN_RENDER, MASKED | CORE },
	{ 0x1c2e00, 0x1c2e00, GEN_XE3, DOMAIN_VIDEO, 0 },

	/* Fuses and straps */
	{ 0x0d00, 0x0d00, GEN_ALL, ALWAYS_ON, FUSE },
	{ 0x380d00, 0x380d00, FROM_MTL, ALWAYS_ON, FUSE },
	{ 0x0d8c, 0x0d8c, FROM_MTL, ALWAYS_ON, FUSE },
	{ 0x9114, 0x9118, GEN_ALL, DOMAIN_GT, FUSE },
	{ 0x9130, 0x9130, GEN_XE3, DOMAIN_GT, FUSE },
	{ 0x9134, 0x9134, GEN_ALL, DOMAIN_GT, FUSE },
	{ 0x913c, 0x913c, NOT_PVC, DOMAIN_GT, FUSE },
	{ 0x9140, 0x9140, BEFORE_MTL, DOMAIN_GT, FUSE },
	{ 0x389140, 0x389140, FROM_MTL, DOMAIN_MEDIA, FUSE },
	{ 0x9144, 0x9144, FROM_DG2, DOMAIN_GT, FUSE },
	{ 0x9148, 0x9148, GEN_PVC | FROM_XE2, DOMAIN_GT, FUSE },
	{ 0x914c, 0x9154, FROM_XE2, DOMAIN_GT, FUSE },
	{ 0xc000, 0xc000, GEN_ALL, DOMAIN_GT, FUSE },
	{ 0x38a094, 0x38a094, GEN_MTL, DOMAIN_MEDIA, FUSE },
	{ 0xa26c, 0xa26c, BEFORE_XE2, DOMAIN_GT, FUSE },
	{ 0x38a26c, 0x38a26c, GEN_MTL, DOMAIN_MEDIA, FUSE },
	{ 0x44074, 0x44074, BEFORE_XE2, ALWAYS_ON, FUSE },
	{ 0x101800, 0x101800, FROM_DG2, ALWAYS_ON, FUSE },
	{ 0x108100, 0x108104, FROM_MTL, ALWAYS_ON, FUSE },
	{ 0x138000, 0x138000, FROM_MTL, ALWAYS_ON, FUSE },
	{ 0x138020, 0x138020, FROM_MTL, ALWAYS_ON, FUSE },
	{ 0x138914, 0x138914, GEN_MTL, ALWAYS_ON, FUSE },
	{ 0x145998, 0x145998, BEFORE_MTL & NOT_PVC, ALWAYS_ON, FUSE },
	{ 0x1901f8, 0x1901f8, GEN_ALL, ALWAYS_ON, FUSE },
	{ 0x281014, 0x281014, GEN_PVC, ALWAYS_ON, FUSE },
	{ }
};

static unsigned int nr_regs(const struct reg_range *range)
{
	return (range->last - range->first) / 4 + 1;
}

/* The ranges lie end to end in the tile's storage. */
static const struct reg_range *find_range(struct intel_tile *tile, u32 offset, u32 **reg)
{
	u32 *first = tile->regs;

	for (const struct reg_range *range = ranges; range->gens; first += nr_regs(range++)) {
		if (offset >= range->first && offset <= range->last &&
		    intel_is(tile->gpu, range->gens)) {
			*reg = first + (offset - range->first) / 4;
			return range;
		}
	}
	return NULL;
}

u32 *intel_stored(struct intel_tile *tile, u32 offset)
{
	u32 *reg = NULL;

	find_range(tile, offset, &reg);
	return reg;
}

/* What a register holds, or 0 if the platform lacks it. */
u32 intel_reg(struct intel_tile *tile, u32 offset)
{
	u32 *reg = intel_stored(tile, offset);

	return reg ? *reg : 0;
}

void intel_regs_reset(struct intel_tile *tile)
{
	u32 *first = tile->regs;

	for (const struct reg_range *range = ranges; range->gens; first += nr_regs(range++))
		if (!(range->flags & FUSE))
			for (unsigned int i = 0; i < nr_regs(range); i++)
				first[i] = range->flags & STEER ? MODEL_BIT(31) : 0;
}

void intel_regs_reset_cores(struct intel_tile *tile, bool keep_flex)
{
	u32 *first = tile->regs;

	for (const struct reg_range *range = ranges; range->gens; first += nr_regs(range++))
		if (range->flags & IN_CORE && !(keep_flex && range->flags & SET))
			__builtin_memset(first, 0, nr_regs(range) * sizeof(*first));
}

static u64 engine_timestamp(const struct intel *gpu, const struct reg_range *range)
{
	bool media = range->domain == DOMAIN_VIDEO;
	u64 ticks = model_clock_read(media ? &gpu->media_timestamp : &gpu->timestamp, gpu->m.now) >>
		    (media ? gpu->media_shift : gpu->engine_shift);

	return intel_is(gpu, FROM_XE2) ? ticks : model_bits(ticks, 35, 0);
}

bool intel_regs_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	u32 *reg;
	const struct reg_range *range = find_range(tile, offset, &reg);

	if (!range || !intel_awake(tile, range->domain, offset))
		return range;
	if (range->flags & (IN_CORE | FIRST) && !intel_copy_exists(tile, range->flags & IN_CORE))
		return true;
	/* i915 and xe write 0 over what the firmware left. */
	if (offset == MEDIA_RC_STATE && intel_shared(tile->gpu))
		return true;

	*value = *reg;
	if (range->flags & CLOCK)
		*value = engine_timestamp(tile->gpu, range) >> offset % 8 * 8;
	return true;
}

/* A unit that is counting must not lose the switch that all units of its GT share. */
static void monitor_switched(struct intel_tile *tile, u32 offset, u32 value)
{
	struct intel *gpu = tile->gpu;

	for (struct intel_oa *oa = gpu->units; oa < gpu->units + gpu->nr_units; oa++) {
		if (oa->tile != tile || intel_oa_monitor(oa) != offset)
			continue;
		if (!(value & SQCNT1_PMON) && intel_by_owner(gpu)) {
			oa->owner_open = false;
		} else if (!(value & SQCNT1_PMON)) {
			intel_require(gpu, oa->state != OA_RUNNING,
				      "PMON switched off under a running unit", offset, value);
			intel_oa_require_free(oa, offset, value);
		}
		intel_counters_tune(oa);
	}
}

bool intel_regs_write(struct intel_tile *tile, u32 offset, u32 value)
{
	u32 *reg;
	const struct reg_range *range = find_range(tile, offset, &reg);

	if (!range)
		return false;
	if (range->flags & (FUSE | CLOCK)) {
		model_violation(&tile->gpu->m, "write to a read-only register", offset, value);
		return true;
	}
	if (!intel_awake(tile, range->domain, offset) ||
	    (range->flags & MCR && !intel_multicast(tile, offset)))
		return true;

	*reg = range->flags & MASKED ? intel_masked(*reg, value) : value;
	if (range->flags & SET)
		intel_set_written(tile, offset, value);
	if (offset == SQCNT1 || offset == INTEL_MEDIA + SQCNT1)
		monitor_switched(tile, offset, value);
	return true;
}
