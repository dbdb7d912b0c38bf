// SPDX-License-Identifier: GPL-2.0-only
/* Follows one muxsel to a block, an instance, a counter, and the event that it selects. */
#include "amd.h"

#define GFX10_TIMESTAMP		0xf0f0
#define GFX11_TIMESTAMP		0xf840
#define TIMESTAMP_SLOTS		4

enum mode {
	MODE_CLAMP16 = 1,
	MODE_WRAP16,
	MODE_CLAMP32,
	MODE_WRAP32,
};

struct muxsel {
	u32 block, sa, instance, counter;
};

static struct muxsel parse_muxsel(const struct amd *amd, bool global, u16 word)
{
	if (!amd_is_gfx10(amd))
		return (struct muxsel){ word >> 11, model_bits(word, 10, 10),
					model_bits(word, 9, 5), model_bits(word, 4, 0) };
	if (global)
		return (struct muxsel){ model_bits(word, 10, 6), 0, word >> 11,
					model_bits(word, 5, 0) };
	return (struct muxsel){ model_bits(word, 9, 6), model_bits(word, 10, 10), word >> 11,
				model_bits(word, 5, 0) };
}

static const struct amd_block *find_block(const struct amd *amd, bool global, u32 id)
{
	for (const struct amd_block *block = amd_blocks; block->name; block++)
		if (block->id == id && amd_selects(amd->chip, block) &&
		    global == (block->scope == AMD_GLOBAL || block->flags & AMD_GLOBAL_SEGMENT))
			return block;
	return NULL;
}

static bool find_unit(const struct amd *amd, u32 ram, struct muxsel mux, struct amd_unit *unit)
{
	const struct amd_block *block = find_block(amd, ram == AMD_GLOBAL_RAM, mux.block);

	if (!block || mux.sa >= (block->scope == AMD_PER_SA ? amd->chip->sas : 1))
		return false;

	*unit = (struct amd_unit){ block, ram, mux.sa, mux.instance };
	/* On GFX11.5 odd numbers reach the second half of the L2's slices. */
	if (block->flags & AMD_INTERLEAVES && amd->chip->generation == AMD_GFX11_5 &&
	    mux.instance < amd->chip->gl2cs)
		mux.instance = mux.instance / 2 + mux.instance % 2 * (amd->chip->gl2cs / 2);
	if (ram == AMD_GLOBAL_RAM)
		return amd_unit_find(amd, mux.instance, unit);

	/* The WGP's number sits one bit higher than an instance's. */
	if (block->flags & AMD_SIMD_SELECTS) {
		if (mux.instance % 2)
			return false;
		unit->local /= 2;
	}
	return unit->local < amd_population(amd->chip, block);
}

/* Each stage does a share of the work that is in proportion to its bit's value. */
static u32 share_of_stages(const struct amd *amd, const struct amd_block *block, u64 rate)
{
	u32 all = amd_is_gfx10(amd) ? 0x7f : 0x55;

	rate = rate * (amd->run.stages[!!(block->flags & AMD_WIRE_SELECTS)] & all) / all;
	return rate - rate % AMD_SIMDS;
}

/* What a rightly programmed counter would see, with the window open. */
u32 amd_unit_rate(const struct amd *amd, const struct amd_unit *unit, u32 event)
{
	const struct amd_block *block = unit->block;
	u32 rate;

	if (!amd_unit_works(amd, unit) || (block->flags & AMD_WIRE_SELECTS && amd->sqg_dead) ||
	    (block->flags & AMD_STICKS && amd->cb_stuck))
		return 0;

	rate = amd_rate(amd, unit, event);
	if (rate != AMD_EVERY_CLOCK)
		rate *= amd->knobs.gain;
	return block->flags & AMD_SEQUENCER ? share_of_stages(amd, block, rate) : rate;
}

/* All that a shader does is taken for compute work, which the render back ends never see. */
static bool window_admits(const struct amd *amd, const struct amd_block *block)
{
	if (!(block->flags & AMD_WINDOWED))
		return true;
	return amd->knobs.window && (!amd->compute_shut || block->population == AMD_RBS);
}

static bool is_wide(u32 select)
{
	return model_bits(select, 23, 20) == MODE_CLAMP32 ||
	       model_bits(select, 23, 20) == MODE_WRAP32;
}

/* Finds the register with @counter's mode, and its event. False if nothing drives it. */
static bool read_select(const struct amd_block *block, const u32 *selects, u32 counter,
			u32 *select, u32 *event)
{
	if (block->flags & AMD_WIRE_SELECTS) {
		*select = selects[counter / 2];
		*event = model_bits(*select, 8, 0);
		return is_wide(*select) || !(counter % 2);
	}
	if (block->flags & AMD_SIMD_SELECTS) {
		bool wide = is_wide(selects[counter & ~1]);

		*select = selects[wide ? counter & ~1 : counter];
		*event = model_bits(*select, 8, 0);
		return wide ? !selects[counter | 1] : !is_wide(*select);
	}

	*select = selects[counter / 4 * 2];
	*event = model_bits(selects[counter / 2] >> (counter % 2 && !is_wide(*select) ? 10 : 0),
			    9, 0);
	return !model_bits(selects[counter / 2], 31, 24);
}

/* The counter in one SIMD, or in an instance that has none. */
static struct amd_slot follow_select(struct amd *amd, const struct amd_unit *unit, u32 simd,
				     u32 counter)
{
	const struct amd_block *block = unit->block;
	struct amd_slot slot = { .flags = AMD_SLOT_COUNTS };
	u32 select, event, mode;
	bool resets, level;

	if (!read_select(block, amd_unit_selects(amd, unit, simd), counter, &select, &event))
		return (struct amd_slot){ };

	mode = model_bits(select, 23, 20);
	if (mode < MODE_CLAMP16 || mode > MODE_WRAP32 || model_bits(select, 31, 24) ||
	    event > amd_last_event(amd->chip, block))
		return (struct amd_slot){ };

	/* These modes do not reset the counter, so a count adds up and a level stays true. */
	resets = mode != MODE_WRAP16 && mode != MODE_WRAP32;
	level = amd_is_level(amd->chip, block, event);
	if (level && resets)
		return (struct amd_slot){ };
	if (!level && !resets)
		slot.flags |= AMD_SLOT_ACCUMULATES;
	if (is_wide(select))
		slot.flags |= AMD_SLOT_WIDE | (counter % 2 ? AMD_SLOT_HIGH : 0);

	if (window_admits(amd, block))
		slot.rate = amd_unit_rate(amd, unit, event);
	if (block->flags & AMD_WIRE_SELECTS && amd->chip->generation == AMD_GFX10 &&
	    model_bits(select, 15, 12) != 0xf)
		slot.rate = 0;
	return slot;
}

/* The first SIMD's mode rules, and every SIMD in that mode adds its quarter. */
static struct amd_slot follow_simds(struct amd *amd, const struct amd_unit *unit, u32 counter)
{
	struct amd_slot slot = follow_select(amd, unit, 0, counter);

	for (u32 simd = 1; simd < AMD_SIMDS; simd++) {
		struct amd_slot other = follow_select(amd, unit, simd, counter);

		if (other.flags == slot.flags)
			slot.rate += other.rate;
	}
	slot.rate /= AMD_SIMDS;
	return slot;
}

static struct amd_slot route_counter(struct amd *amd, const struct amd_unit *unit, u32 counter)
{
	const struct amd_block *block = unit->block;
	struct amd_slot slot;

	if (block->flags & AMD_SWAPS_MODULES)
		counter ^= 4;
	if (counter >= amd_counters(amd->chip, block))
		return (struct amd_slot){ };
	if (!amd_unit_works(amd, unit))
		return (struct amd_slot){ .flags = AMD_SLOT_COUNTS };
	if (block->flags & AMD_SIMD_SELECTS)
		return follow_simds(amd, unit, counter);

	slot = follow_select(amd, unit, 0, counter);
	if (block->flags & AMD_WIRE_SELECTS && slot.flags)
		amd->sqg_in_use = true;
	return slot;
}

/* @slot counts from the start of @ram's segment. */
struct amd_slot amd_route(struct amd *amd, u32 ram, u32 slot)
{
	u16 word = amd->ram[ram][slot / 2] >> (slot % 2 * 16);
	struct muxsel mux = parse_muxsel(amd, ram == AMD_GLOBAL_RAM, word);
	struct amd_unit unit;

	if (ram == AMD_GLOBAL_RAM && slot < TIMESTAMP_SLOTS &&
	    word == (amd_is_gfx10(amd) ? GFX10_TIMESTAMP : GFX11_TIMESTAMP + slot))
		return (struct amd_slot){ .rate = slot, .flags = AMD_SLOT_TIME };

	if (mux.counter % 2 != slot / AMD_LINE_SLOTS % 2 || !find_unit(amd, ram, mux, &unit))
		return (struct amd_slot){ };
	return route_counter(amd, &unit, mux.counter);
}
