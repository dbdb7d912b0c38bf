// SPDX-License-Identifier: GPL-2.0-only
/*
 * From a list of (block, instance, event) to select values, muxsels and offsets.
 *
 * No offset is known until every segment's length is, so the list is walked
 * twice: once to check it and measure, and once to fill in the tables.
 */
#include <linux/nospec.h>
#include <linux/slab.h>

#include "layout.h"
#include "regs.h"

#define MODULE_COUNTERS		4
#define MUXSEL_TIMESTAMP_GFX10	0xf0f0
#define MUXSEL_TIMESTAMP	0xf840

/**
 * struct walk - one pass over the entries
 * @gpu: the GPU
 * @first_bank: by block, where its instances start in &spm_layout.banks
 * @layout: being filled in; it has no @layout.muxsels while measuring
 * @placements: being filled in, or NULL while measuring
 * @nr_placements: counters so far
 * @slots: by segment, slots taken in its even and in its odd lines
 */
struct walk {
	const struct spm_gpu *gpu;
	const u16 *first_bank;
	struct spm_layout *layout;
	struct gpuperf_placement *placements;
	u32 nr_placements;
	u16 slots[SPM_NR_SEGMENTS][2];
};

static u32 counters_of(const struct spm_block_row *row)
{
	static const u8 per_group[] = {
		[SPM_MODULES] = MODULE_COUNTERS, [SPM_WIDE_SELECTS] = 2, [SPM_NARROW_SELECTS] = 1,
	};

	return row->groups * per_group[row->kind];
}

static u32 mode_of(u16 flags)
{
	if (flags & GPUPERF_COUNTER_LEVEL)
		return MODE_32BIT_NO_CLAMP;
	return flags & GPUPERF_COUNTER_32BIT ? MODE_32BIT_CLAMP : MODE_16BIT_CLAMP;
}

static bool module_takes(const struct spm_bank *bank, u32 counter, u32 mode)
{
	u32 has = FIELD_GET(SELECT_MODE, bank->selects[counter / MODULE_COUNTERS * 2]);

	return !has || has == mode;
}

static void select_event(struct spm_bank *bank, u32 counter, u32 event, u32 mode)
{
	u32 bits = FIELD_PREP(SELECT_MODE, mode);

	if (bank->row->quirks & SPM_BANK_MASK)
		bits |= SELECT_SQC_BANKS;

	switch (bank->row->kind) {
	case SPM_MODULES:
		bank->selects[counter / MODULE_COUNTERS * 2] |= bits;
		bank->selects[counter / 2] |= event << (counter % 2 * SELECT_EVENT_BITS);
		break;
	case SPM_WIDE_SELECTS:
		bank->selects[counter / 2] = bits | event;
		break;
	case SPM_NARROW_SELECTS:
		bank->selects[counter] = bits | event;
		break;
	}
}

/* Returns the lowest free counter, or the lower of an even pair, now taken. */
static int take_counter(struct spm_bank *bank, const struct gpuperf_counter *wanted)
{
	u32 width = wanted->flags & GPUPERF_COUNTER_32BIT ? 2 : 1;
	u32 mode = mode_of(wanted->flags);

	for (u32 counter = 0; counter < counters_of(bank->row); counter += width) {
		u32 bits = GENMASK(counter + width - 1, counter);

		if (bank->used & bits)
			continue;
		if (bank->row->kind == SPM_MODULES && !module_takes(bank, counter, mode))
			continue;
		bank->used |= bits;
		select_event(bank, counter, wanted->event, mode);
		return counter;
	}
	return -ENOSPC;
}

static u32 segment_of(const struct spm_bank *bank)
{
	if (bank->row->scope == SPM_GLOBAL || bank->row->quirks & SPM_GLOBAL_WIRES)
		return 0;
	return 1 + bank->site.se;
}

static u16 muxsel_of(const struct spm_gpu *gpu, const struct spm_bank *bank, u32 instance,
		     u32 counter)
{
	const struct spm_block_row *row = bank->row;
	u32 local = row->quirks & SPM_GLOBAL_WIRES ? instance : bank->site.local;

	if (row->quirks & SPM_INTERLEAVED) {
		u32 half = DIV_ROUND_UP(gpu->blocks[row->block].per_scope, 2);

		local = local % half * 2 + local / half;
	}
	if (row->quirks & SPM_SWAPPED_MODULES)
		counter ^= MODULE_COUNTERS;
	if (gpu->chip->gen->packed)
		return local << 11 | bank->site.sa << 10 | row->mux_id << 6 | counter;
	if (row->kind == SPM_NARROW_SELECTS)
		local <<= 1;
	return row->mux_id << 11 | bank->site.sa << 10 | local << 5 | counter;
}

/* Even counters can only go in even lines, and odd ones in odd. Returns the byte offset. */
static u32 take_slot(struct walk *walk, u32 segment, u32 parity, u16 muxsel)
{
	struct spm_layout *layout = walk->layout;
	u32 n = walk->slots[segment][parity]++;
	u32 line = layout->segments[segment].first_line + n / SPM_LINE_SLOTS * 2 + parity;
	u32 slot = line * SPM_LINE_SLOTS + n % SPM_LINE_SLOTS;

	if (layout->muxsels)
		layout->muxsels[slot] = muxsel;
	return slot * sizeof(u16);
}

static void take_timestamp(struct walk *walk)
{
	bool packed = walk->gpu->chip->gen->packed;

	for (u32 i = 0; i < SPM_TIMESTAMP_SLOTS; i++)
		take_slot(walk, 0, 0, packed ? MUXSEL_TIMESTAMP_GFX10 : MUXSEL_TIMESTAMP + i);
}

static void record_placement(struct walk *walk, const struct gpuperf_placement *placement)
{
	u16 flags = placement->counter.flags;
	/* Only saturation fills the high half in one interval, so that half is the one to watch. */
	u32 top = flags & GPUPERF_COUNTER_32BIT ? placement->high_offset : placement->offset;

	walk->placements[walk->nr_placements] = *placement;
	if (!(flags & (GPUPERF_COUNTER_LEVEL | GPUPERF_COUNTER_FUSED_OFF)))
		walk->layout->watch[top / sizeof(u64)] |= 0x8000ULL << (top % sizeof(u64) * 8);
}

static bool place_counter(struct walk *walk, const struct gpuperf_counter *wanted, u32 entry)
{
	const struct spm_block *block = &walk->gpu->blocks[wanted->block];
	struct gpuperf_placement placement = { .counter = *wanted, .entry = entry };
	u32 instance = wanted->instance;
	struct spm_bank *bank = &walk->layout->banks[walk->first_bank[wanted->block] + instance];
	int counter;

	bank->row = block->row;
	bank->site = spm_locate(walk->gpu, block, instance);
	if (spm_is_fused_off(walk->gpu, block, bank->site))
		placement.counter.flags |= GPUPERF_COUNTER_FUSED_OFF;
	counter = take_counter(bank, wanted);
	if (counter < 0)
		return false;

	placement.offset = take_slot(walk, segment_of(bank), counter % 2,
				     muxsel_of(walk->gpu, bank, instance, counter));
	if (wanted->flags & GPUPERF_COUNTER_32BIT)
		placement.high_offset =
			take_slot(walk, segment_of(bank), 1,
				  muxsel_of(walk->gpu, bank, instance, counter + 1));
	if (walk->placements)
		record_placement(walk, &placement);
	walk->nr_placements++;
	return true;
}

static u32 lines_needed(const u16 *slots)
{
	u32 even = DIV_ROUND_UP(slots[0], SPM_LINE_SLOTS);
	u32 odd = DIV_ROUND_UP(slots[1], SPM_LINE_SLOTS);

	return even > odd ? 2 * even - 1 : 2 * odd;
}

/* Lays the segments end to end. Returns the limit that they exceed, or 0. */
static u32 measure_segments(struct walk *walk)
{
	const struct spm_chip *chip = walk->gpu->chip;
	const struct spm_generation *gen = chip->gen;
	struct spm_layout *layout = walk->layout;
	u32 longest = 0;

	for (u32 i = gen->global_pads ? 0 : 1; i <= chip->ses; i++)
		longest = max(longest, lines_needed(walk->slots[i]));

	layout->lines = 0;
	for (u32 i = 0; i <= chip->ses; i++) {
		u32 lines = i && !gen->packed ? longest : lines_needed(walk->slots[i]);
		u32 limit = i ? gen->se_mux.max_lines : gen->global_mux.max_lines;

		if (lines > limit)
			return limit;
		layout->segments[i] = (struct spm_segment){ layout->lines, lines };
		layout->lines += lines;
	}
	return layout->lines > gen->max_lines ? gen->max_lines : 0;
}

/* The sequencers, and the blocks that Mesa's tables call windowed by shaders. */
static bool obeys_window(u16 block)
{
	switch (block) {
	case GPUPERF_BLOCK_SQG:
	case GPUPERF_BLOCK_SQ_WGP:
	case GPUPERF_BLOCK_TA:
	case GPUPERF_BLOCK_TD:
	case GPUPERF_BLOCK_TCP:
	case GPUPERF_BLOCK_GL1A:
	case GPUPERF_BLOCK_GL1C:
		return true;
	default:
		return false;
	}
}

static u16 applied_flags(const struct spm_gpu *gpu, const struct gpuperf_counter *entry)
{
	const struct spm_block_row *row = gpu->blocks[entry->block].row;
	u16 flags = entry->flags;

	if (row->kind == SPM_WIDE_SELECTS)
		flags |= GPUPERF_COUNTER_32BIT;
	/* A level must not be reset between samples, and the modes that keep it cannot clamp. */
	if (spm_is_level(gpu, entry->block, entry->event))
		flags |= GPUPERF_COUNTER_32BIT | GPUPERF_COUNTER_LEVEL;
	if (row->quirks & SPM_UNVERIFIED)
		flags |= GPUPERF_COUNTER_UNVERIFIED;
	if (gpu->by_job && obeys_window(entry->block))
		flags |= GPUPERF_COUNTER_WINDOWED;
	return flags;
}

static int add_entry(struct walk *walk, struct gpuperf_counter entry, u32 index,
		     struct gpuperf_refusal *why)
{
	const struct spm_block *block;
	u32 first = entry.instance, count = 1;

	if (entry.flags & ~GPUPERF_COUNTER_32BIT)
		return gpuperf_refuse(why, GPUPERF_REASON_FLAGS, index, 0);
	if (entry.block >= GPUPERF_BLOCK_LIMIT)
		return gpuperf_refuse(why, GPUPERF_REASON_BLOCK, index, 0);
	entry.block = array_index_nospec(entry.block, GPUPERF_BLOCK_LIMIT);
	block = &walk->gpu->blocks[entry.block];
	if (!block->row)
		return gpuperf_refuse(why, GPUPERF_REASON_BLOCK, index, 0);
	if (first == GPUPERF_ALL_INSTANCES) {
		first = 0;
		count = block->instances;
	}
	if (first >= block->instances)
		return gpuperf_refuse(why, GPUPERF_REASON_INSTANCE, index, block->instances);
	if (entry.event > block->last_event)
		return gpuperf_refuse(why, GPUPERF_REASON_EVENT, index, block->last_event);

	entry.flags = applied_flags(walk->gpu, &entry);
	for (entry.instance = array_index_nospec(first, block->instances); count--;
	     entry.instance++)
		if (!place_counter(walk, &entry, index))
			return gpuperf_refuse(why, GPUPERF_REASON_COUNTERS_FULL, index,
					      counters_of(block->row));
	return 0;
}

static int walk_entries(struct walk *walk, const struct gpuperf_unit_config *config,
			struct gpuperf_refusal *why)
{
	const struct gpuperf_counter *entries = config->entries;

	take_timestamp(walk);
	for (u32 i = 0; i < config->nr_entries; i++) {
		int err = add_entry(walk, entries[i], i, why);
		u32 limit;

		if (err)
			return err;
		limit = walk->placements ? 0 : measure_segments(walk);
		if (limit)
			return gpuperf_refuse(why, GPUPERF_REASON_SEGMENT, i, limit);
	}
	return 0;
}

/* Gives a bank to each instance of the blocks that the entries name. */
static u32 number_banks(const struct spm_gpu *gpu, const struct gpuperf_unit_config *config,
			u16 *first_bank)
{
	const struct gpuperf_counter *entries = config->entries;
	u64 named = 0;
	u32 count = 0;

	BUILD_BUG_ON(BITS_PER_TYPE(named) < GPUPERF_BLOCK_LIMIT);
	for (u32 i = 0; i < config->nr_entries; i++)
		if (entries[i].block < GPUPERF_BLOCK_LIMIT)
			named |= BIT_ULL(entries[i].block);

	for (u32 block = 0; block < GPUPERF_BLOCK_LIMIT; block++) {
		first_bank[block] = count;
		if (named & BIT_ULL(block))
			count += gpu->blocks[block].instances;
	}
	return count;
}

static struct spm_layout *alloc_layout(u32 nr_banks, u32 sample_size)
{
	struct spm_layout *layout;

	layout = kvzalloc(struct_size(layout, banks, nr_banks) + 2 * (size_t)sample_size,
			  GFP_KERNEL_ACCOUNT);
	if (!layout)
		return NULL;
	layout->nr_banks = nr_banks;
	if (sample_size) {
		layout->watch = (u64 *)(layout->banks + nr_banks);
		layout->muxsels = (u16 *)(layout->watch + sample_size / sizeof(u64));
	}
	return layout;
}

static int fill_in(const struct walk *measured, struct gpuperf_unit_config *config,
		   struct gpuperf_refusal *why)
{
	struct walk walk = { .gpu = measured->gpu, .first_bank = measured->first_bank };

	config->report_size = spm_sample_size(measured->layout);
	walk.layout = alloc_layout(measured->layout->nr_banks, config->report_size);
	walk.placements = kvcalloc(measured->nr_placements, sizeof(*walk.placements),
				   GFP_KERNEL_ACCOUNT);
	config->program = walk.layout;
	config->placements = walk.placements;
	if (!walk.layout || !walk.placements)
		return gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX, 0);

	config->nr_placements = measured->nr_placements;
	walk.layout->lines = measured->layout->lines;
	memcpy(walk.layout->segments, measured->layout->segments, sizeof(walk.layout->segments));
	return walk_entries(&walk, config, why);
}

/**
 * spm_layout_build() - check a config's entries, and lay out its sample
 * @gpu: the GPU
 * @config: gains its report size, its placements, and a &struct spm_layout as its
 *	program. The caller frees the last two, after a failure too
 * @why: the refusal
 *
 * Return: 0 or a negative errno.
 */
int spm_layout_build(const struct spm_gpu *gpu, struct gpuperf_unit_config *config,
		     struct gpuperf_refusal *why)
{
	u16 first_bank[GPUPERF_BLOCK_LIMIT];
	struct walk walk = { .gpu = gpu, .first_bank = first_bank };
	int err;

	if (!config->nr_entries)
		return gpuperf_refuse(why, GPUPERF_REASON_ENTRIES, GPUPERF_NO_INDEX, 0);

	walk.layout = alloc_layout(number_banks(gpu, config, first_bank), 0);
	if (!walk.layout)
		return gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX, 0);
	err = walk_entries(&walk, config, why) ?: fill_in(&walk, config, why);
	kvfree(walk.layout);
	return err;
}
