// SPDX-License-Identifier: GPL-2.0-only
/* How fast each AMD event fires: believably if its meaning is known, else by a hash. */
#include "amd.h"

#define ONE_A_CLOCK	65536
#define NONE		0xffff

/* Stands for the block that has the sequencer's cache events: SQG, then SQ_WGP. */
#define SQ		NULL

/*
 * @per_mille is the count in 1,000 busy clocks, by &enum model_bound; where it is
 * left out, the first holds. @traffic events follow bytes_per_wgp instead.
 */
static const struct known_event {
	const char *block;
	u16 event[AMD_GENERATIONS];
	u16 per_mille[MODEL_BOUNDS];
	bool traffic;
} known_events[] = {
	/* Busy */
	{ "CPF",  { 0x18, 0x18, 0x18, 0x18, 0x18 }, { 1000 } },
	/* L0 requests, misses and stalls */
	{ "TCP",  { 0x09, 0x09, 0x09, 0x09, 0x09 }, { 400, 100, 700, 60 } },
	{ "TCP",  { 0x12, 0x12, 0x11, 0x11, 0x11 }, { 80, 10, 420, 40 } },
	{ "TCP",  { 0x24, 0x24, 0x27, 0x27, 0x27 }, { 70, 10, 450, 20 } },
	/* Busy */
	{ "TA",   { 0x0f, 0x0f, 0x0f, 0x0f, 0x0f }, { 600, 150, 900, 120 } },
	{ "DB",   { 0x90, 0x90, 0x90, 0x90, 0x90 }, { 200 } },
	{ "GL2C", { 0x02, 0x02, 0x02, 0x02, 0x02 }, { 500, 120, 900, 100 } },
	/* Ray tests: FP16 box, FP32 box, triangle */
	{ "TD",   { NONE, 0x74, 0x74, 0x74, 0x74 }, { 30 } },
	{ "TD",   { NONE, 0x75, 0x75, 0x75, 0x75 }, { 20 } },
	{ "TD",   { NONE, 0x76, 0x76, 0x76, 0x76 }, { 10 } },
	/* Waves; their clocks in all, waiting for a result, and waiting to issue */
	{ SQ,     { 0x04, 0x04, 0x04, 0x04, 0x04 }, { 8 } },
	{ SQ,     { 0x1a, 0x1a, 0x18, 0x18, 0x18 }, { 33000, 54000, 58000, 8800 } },
	{ SQ,     { 0x25, 0x25, 0x23, 0x23, 0x1b }, { 16500, 8100, 46400, 7500 } },
	{ SQ,     { 0x1c, 0x1c, 0x1a, 0x1a, 0x1a }, { 8000, 35000, 5000, 300 } },
	/* Vector ALU clocks, and vector and scalar instructions */
	{ SQ,     { 0x75, 0x75, 0x67, 0x67, 0x63 }, { 1600, 4000, 680, 360 } },
	{ SQ,     { 0x40, 0x40, 0x3e, 0x3e, 0x32 }, { 1400, 3600, 600, 320 } },
	{ SQ,     { 0x3c, 0x3c, 0x3a, 0x3a, 0x2e }, { 400, 600, 200, 100 } },
	/* Scalar cache hits, misses and duplicate misses */
	{ SQ,     { 0x14f, 0x14f, 0x126, 0x126, 0x146 }, { 270 } },
	{ SQ,     { 0x150, 0x150, 0x127, 0x127, 0x147 }, { 20 } },
	{ SQ,     { 0x151, 0x151, 0x128, 0x128, 0x148 }, { 10 } },
	/* The same for instructions */
	{ SQ,     { 0x12c, 0x12c, 0x10e, 0x10e, 0x12e }, { 768 } },
	{ SQ,     { 0x12d, 0x12d, 0x10f, 0x10f, 0x12f }, { 24 } },
	{ SQ,     { 0x12e, 0x12e, 0x110, 0x110, 0x130 }, { 8 } },
	/* LDS bank conflicts */
	{ SQ,     { 0x11d, 0x11d, 0x100, 0x100, 0x120 }, { 120 } },
	/* L1 and L2 requests and misses */
	{ "GL1C", { 0x0e, 0x0e, 0x0e, 0x0e, NONE }, { 250 } },
	{ "GL1C", { 0x12, 0x12, 0x12, 0x12, NONE }, { 150 } },
	{ "GL2C", { 0x03, 0x03, 0x03, 0x03, 0x03 }, { 360 } },
	{ "GL2C", { 0x23, 0x2b, 0x2b, 0x2b, 0x2a }, { 90, 40, 250, 180 } },
	/* Reads, smallest first, and then the compressed */
	{ "GL2C", { 0x59, 0x63, 0x63, 0x63, 0x92 }, { 10 }, true },
	{ "GL2C", { 0x5a, 0x64, 0x64, 0x64, 0x93 }, { 25 }, true },
	{ "GL2C", { 0x5b, 0x65, 0x65, 0x65, 0x94 }, { 5 }, true },
	{ "GL2C", { 0x5c, 0x66, 0x66, 0x66, 0x95 }, { 35 }, true },
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x96 }, { 3 }, true },
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x97 }, { 2 }, true },
	/* Writes: all, then likewise */
	{ "GL2C", { 0x4b, 0x53, 0x53, 0x53, 0x6c }, { 30 }, true },
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x71 }, { 2 }, true },
	{ "GL2C", { 0x4c, 0x55, 0x55, 0x55, 0x72 }, { 20 }, true },
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x73 }, { 2 }, true },
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x74 }, { 2 }, true },
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x75 }, { 2 }, true },
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x76 }, { 2 }, true },
	/* Writes stalled */
	{ "GL2C", { 0x4f, 0x58, 0x58, 0x58, 0x7a }, { 40, 5, 200, 5 } },
	/* DRAM traffic: both ways, or reads and writes */
	{ "EA",   { 0x37, 0x37, 0x37, 0x37, NONE }, { 260 }, true },
	{ "EA",   { NONE, NONE, NONE, NONE, 0x03 }, { 900 }, true },
	{ "EA",   { NONE, NONE, NONE, NONE, 0x04 }, { 300 }, true },
	/* The same for PCIe */
	{ "EA",   { 0x39, 0x39, 0x39, 0x39, NONE }, { 5 } },
	{ "EA_SE", { NONE, NONE, NONE, NONE, 0x01 }, { 4 } },
	{ "EA_SE", { NONE, NONE, NONE, NONE, 0x02 }, { 2 } },
};

/* What a bound workload moves to and from memory in a busy clock. */
static const u8 bytes_per_wgp[MODEL_BOUNDS] = {
	[MODEL_ALU] = 1, [MODEL_MEMORY] = 8, [MODEL_LATENCY] = 1,
};

struct event_range {
	u16 first, last;
};

static const struct event_range sqg10_levels[] = {
	{ 7, 7 }, { 0x61, 0x66 }, { 0x68, 0x68 }, { 0xb0, 0xbf }, { 0x131, 0x135 },
	{ 0x190, 0x190 }, { 0x192, 0x192 }, { 0x195, 0x195 }, { 0x197, 0x197 }, { }
};

static const struct event_range sqg11_levels[] = { { 0x17, 0x17 }, { } };
static const struct event_range sqg12_levels[] = { { 0x2c, 0x2c }, { } };

static const struct event_range wgp11_levels[] = {
	{ 7, 7 }, { 0x56, 0x5b }, { 0x5d, 0x5d }, { 0x98, 0xa7 }, { 0x113, 0x117 }, { }
};

static const struct event_range wgp12_levels[] = {
	{ 7, 7 }, { 0x4a, 0x4e }, { 0x50, 0x50 }, { 0x92, 0xa1 }, { 0xd9, 0xda }, { 0xfa, 0xfa },
	{ 0xfc, 0xfc }, { 0x133, 0x137 }, { }
};

bool amd_is_level(const struct amd_chip *chip, const struct amd_block *block, u32 event)
{
	static const struct event_range *const levels[][AMD_GENERATIONS] = {
		{ sqg10_levels, sqg10_levels, sqg11_levels, sqg11_levels, sqg12_levels },
		{ NULL, NULL, wgp11_levels, wgp11_levels, wgp12_levels },
	};
	const struct event_range *range;

	if (!(block->flags & AMD_SEQUENCER))
		return false;

	range = levels[!!(block->flags & AMD_SIMD_SELECTS)][chip->generation];
	for (; range->last; range++)
		if (event >= range->first && event <= range->last)
			return true;
	return false;
}

static u64 bound_rate(const struct amd *amd, const struct known_event *known)
{
	enum model_bound bound = amd->m.workload.bound;
	u64 rate = (u64)(known->per_mille[bound] ?: known->per_mille[0]) * ONE_A_CLOCK / 1000;
	/* Roughly what the table's reads and writes come to in a clock, in the average slice. */
	u32 slice_bytes = amd->chip->generation == AMD_GFX12 ? 14 : 7, wgps = 0;

	if (!known->traffic || bound == MODEL_MIXED)
		return rate;

	for (u32 se = 0; se < amd->chip->ses; se++)
		wgps += amd_working_wgps(amd, se);
	return rate * bytes_per_wgp[bound] * wgps / (slice_bytes * amd->chip->gl2cs);
}

/* A known event's rate in the busiest instance, or 0. */
static u64 known_rate(const struct amd *amd, const struct amd_unit *unit, u32 event)
{
	const struct amd_block *block = unit->block;
	bool whole_engine = block->flags & AMD_WIRE_SELECTS && amd_is_gfx10(amd);
	bool sequencer = block->flags & AMD_SIMD_SELECTS || whole_engine;

	for (unsigned int i = 0; i < MODEL_COUNT(known_events); i++) {
		const struct known_event *known = &known_events[i];

		if (known->event[amd->chip->generation] == event &&
		    (known->block ? model_same(known->block, block->name) : sequencer))
			return bound_rate(amd, known) *
			       (whole_engine ? amd_working_wgps(amd, unit->se) : 1);
	}
	return 0;
}

u32 amd_rate(const struct amd *amd, const struct amd_unit *unit, u32 event)
{
	const struct amd_block *block = unit->block;
	u32 instance = amd_unit_instance(amd, unit);
	u64 seed = (u64)block->id << 32 | (u64)block->scope << 24 | instance << 12;
	u64 rate = known_rate(amd, unit, event);

	if (!event && (model_same(block->name, "CPG") || model_same(block->name, "CPF")))
		return AMD_EVERY_CLOCK;
	if (!rate)
		rate = ONE_A_CLOCK / 8 + model_hash(seed | (event + 1)) % (ONE_A_CLOCK * 7 / 8);
	else if (instance)
		rate -= rate * (1 + model_hash(seed) % 256) / 1024;
	return rate - rate % AMD_SIMDS;
}
