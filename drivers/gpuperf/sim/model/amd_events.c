// SPDX-License-Identifier: GPL-2.0-only
/* How fast each AMD event fires: believably if its meaning is known, else by a hash. */
#include "amd_chips.h"
#include "vendor.h"

#define ONE_A_CLOCK	65536
#define NONE		0xffff

/* Stands for the block that has the sequencer's cache events: SQG, then SQ_WGP. */
#define SQ		NULL

static const struct known_event {
	const char *block;
	u16 event[AMD_GENERATIONS];
	u16 per_mille;
} known_events[] = {
	{ "CPF",  { 0x18, 0x18, 0x18, 0x18, 0x18 }, 1000 },	/* busy */
	{ "TCP",  { 0x09, 0x09, 0x09, 0x09, 0x09 }, 400 },	/* requests */
	{ "TCP",  { 0x12, 0x12, 0x11, 0x11, 0x11 }, 80 },	/* misses */
	{ "TCP",  { 0x24, 0x24, 0x27, 0x27, 0x27 }, 70 },	/* stalled */
	{ "TA",   { 0x0f, 0x0f, 0x0f, 0x0f, 0x0f }, 600 },	/* busy */
	{ "TD",   { NONE, 0x74, 0x74, 0x74, 0x74 }, 30 },	/* FP16 ray-box tests */
	{ "TD",   { NONE, 0x75, 0x75, 0x75, 0x75 }, 20 },	/* FP32 ray-box tests */
	{ "TD",   { NONE, 0x76, 0x76, 0x76, 0x76 }, 10 },	/* ray-triangle tests */
	{ SQ,     { 0x14f, 0x14f, 0x126, 0x126, 0x146 }, 270 },	/* scalar cache hits */
	{ SQ,     { 0x150, 0x150, 0x127, 0x127, 0x147 }, 20 },	/* misses */
	{ SQ,     { 0x151, 0x151, 0x128, 0x128, 0x148 }, 10 },	/* duplicate misses */
	{ SQ,     { 0x12c, 0x12c, 0x10e, 0x10e, 0x12e }, 768 },	/* instruction cache hits */
	{ SQ,     { 0x12d, 0x12d, 0x10f, 0x10f, 0x12f }, 24 },	/* misses */
	{ SQ,     { 0x12e, 0x12e, 0x110, 0x110, 0x130 }, 8 },	/* duplicate misses */
	{ SQ,     { 0x11d, 0x11d, 0x100, 0x100, 0x120 }, 120 },	/* LDS bank conflicts */
	{ "GL1C", { 0x0e, 0x0e, 0x0e, 0x0e, NONE }, 250 },	/* requests */
	{ "GL1C", { 0x12, 0x12, 0x12, 0x12, NONE }, 150 },	/* misses */
	{ "GL2C", { 0x03, 0x03, 0x03, 0x03, 0x03 }, 360 },	/* requests */
	{ "GL2C", { 0x23, 0x2b, 0x2b, 0x2b, 0x2a }, 90 },	/* misses */
	{ "GL2C", { 0x59, 0x63, 0x63, 0x63, 0x92 }, 10 },	/* reads, smallest first */
	{ "GL2C", { 0x5a, 0x64, 0x64, 0x64, 0x93 }, 25 },
	{ "GL2C", { 0x5b, 0x65, 0x65, 0x65, 0x94 }, 5 },
	{ "GL2C", { 0x5c, 0x66, 0x66, 0x66, 0x95 }, 35 },
	{ "GL2C", { 0x4b, 0x53, 0x53, 0x53, 0x6c }, 30 },	/* writes */
	{ "GL2C", { 0x4c, 0x55, 0x55, 0x55, 0x72 }, 20 },	/* 64-byte writes */
	{ "GL2C", { NONE, NONE, NONE, NONE, 0x7a }, 40 },	/* writes stalled */
	{ "EA",   { 0x37, 0x37, 0x37, 0x37, NONE }, 260 },	/* DRAM traffic */
	{ "EA",   { 0x39, 0x39, 0x39, 0x39, NONE }, 5 },	/* PCIe traffic */
	{ "EA",   { NONE, NONE, NONE, NONE, 0x03 }, 900 },	/* DRAM reads */
	{ "EA",   { NONE, NONE, NONE, NONE, 0x04 }, 300 },	/* DRAM writes */
	{ "EA_SE", { NONE, NONE, NONE, NONE, 0x01 }, 4 },	/* PCIe reads */
	{ "EA_SE", { NONE, NONE, NONE, NONE, 0x02 }, 2 },	/* PCIe writes */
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

/* A known event's rate in the busiest instance, or 0. */
static u64 known_rate(const struct amd_chip *chip, const struct amd_block *block, u32 event)
{
	bool whole_engine = block->flags & AMD_WIRE_SELECTS && chip->generation < AMD_GFX11;
	bool sequencer = block->flags & AMD_SIMD_SELECTS || whole_engine;

	for (unsigned int i = 0; i < MODEL_COUNT(known_events); i++) {
		const struct known_event *known = &known_events[i];

		if (known->event[chip->generation] == event &&
		    (known->block ? model_same(known->block, block->name) : sequencer))
			return known->per_mille * ONE_A_CLOCK / 1000 *
			       (whole_engine ? chip->sas * chip->wgps : 1);
	}
	return 0;
}

u32 amd_rate(const struct amd_chip *chip, const struct amd_block *block, u32 instance, u32 event)
{
	u64 unit = (u64)block->id << 32 | (u64)block->scope << 24 | instance << 12;
	u64 rate = known_rate(chip, block, event);

	if (!event && model_same(block->name, "CPG"))
		return AMD_EVERY_CLOCK;
	if (!rate)
		rate = ONE_A_CLOCK / 8 + model_hash(unit | (event + 1)) % (ONE_A_CLOCK * 7 / 8);
	else if (instance)
		rate -= rate * (1 + model_hash(unit) % 256) / 1024;
	return rate - rate % AMD_SIMDS;
}
