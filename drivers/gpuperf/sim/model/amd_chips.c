// SPDX-License-Identifier: GPL-2.0-only
/* AMD chips and their blocks. The figures are from AMD's PAL and Linux's register headers. */
#include "amd_chips.h"
#include "vendor.h"

const struct amd_chip amd_chips[] = {
	/*
	 * name, GC version, generation, PCI id, family, external revision,
	 * SEs, SAs, WGPs, above, RBs, GL2As, GL2Cs, SDMAs, MHz, overruns, clock, its kHz, APU
	 */
	{ "navi10", 0xa010a, AMD_GFX10, 0x731f, 143, 0x03,
	  2, 2, 5, 3, 4, 4, 16, 2, 2100, true, 0x5ac08, 100000, false },
	{ "navi12", 0xa0102, AMD_GFX10, 0x7360, 143, 0x0a,
	  2, 2, 5, 3, 4, 4, 16, 2, 1600, true, 0x5ac08, 100000, false },
	{ "navi14", 0xa0101, AMD_GFX10, 0x7340, 143, 0x14,
	  1, 2, 6, 3, 4, 2, 8, 2, 1900, true, 0x5ac08, 100000, false },
	{ "skillfish", 0xa0103, AMD_GFX10, 0x13fe, 143, 0x84,
	  2, 2, 5, 3, 4, 0, 16, 2, 2000, true, 0x5ac14, 100000, true },
	{ "navi21", 0xa0300, AMD_GFX10_3, 0x73bf, 143, 0x29,
	  4, 2, 5, 5, 2, 4, 16, 2, 2475, true, 0x5ac08, 100000, false },
	{ "navi22", 0xa0302, AMD_GFX10_3, 0x73df, 143, 0x32,
	  2, 2, 5, 5, 2, 2, 12, 2, 2600, true, 0x5ac08, 100000, false },
	{ "navi23", 0xa0304, AMD_GFX10_3, 0x73ff, 143, 0x3c,
	  2, 2, 4, 4, 2, 2, 8, 2, 2650, true, 0x5ac08, 100000, false },
	{ "navi24", 0xa0305, AMD_GFX10_3, 0x743f, 143, 0x46,
	  1, 2, 4, 4, 1, 2, 8, 1, 2825, true, 0x5ac08, 100000, false },
	{ "vangogh", 0xa0301, AMD_GFX10_3, 0x163f, 144, 0x01,
	  1, 1, 4, 4, 2, 0, 4, 1, 1600, true, 0x5a894, 100000, true },
	{ "rembrandt", 0xa0303, AMD_GFX10_3, 0x1681, 146, 0x20,
	  1, 2, 3, 3, 2, 4, 4, 1, 2400, true, 0x5a894, 100000, true },
	{ "raphael", 0xa0306, AMD_GFX10_3, 0x164e, 149, 0x02,
	  1, 1, 1, 1, 1, 2, 2, 1, 2200, true, 0x5a8b4, 100000, true },
	{ "mendocino", 0xa0307, AMD_GFX10_3, 0x1506, 151, 0x01,
	  1, 1, 1, 1, 1, 2, 2, 1, 1900, true, 0x5a894, 100000, true },
	{ "navi31", 0xb0000, AMD_GFX11, 0x744c, 145, 0x01,
	  6, 2, 4, 4, 2, 4, 24, 2, 2371, true, 0x5a8b4, 100000, false },
	{ "navi32", 0xb0003, AMD_GFX11, 0x747e, 145, 0x20,
	  3, 2, 5, 5, 2, 2, 16, 2, 2550, false, 0x5a8b4, 100000, false },
	{ "navi33", 0xb0002, AMD_GFX11, 0x7480, 145, 0x10,
	  2, 2, 4, 4, 2, 2, 8, 2, 2356, false, 0x5a8b4, 100000, false },
	{ "phoenix", 0xb0001, AMD_GFX11, 0x15bf, 148, 0x0a,
	  1, 2, 3, 3, 2, 4, 4, 1, 2800, false, 0x5a8b4, 99810, true },
	{ "phoenix2", 0xb0004, AMD_GFX11, 0x15c8, 148, 0x80,
	  1, 1, 2, 2, 1, 4, 4, 1, 2800, false, 0x5a8b4, 99810, true },
	{ "strix", 0xb0500, AMD_GFX11_5, 0x150e, 150, 0x11,
	  1, 2, 4, 4, 2, 4, 4, 1, 2900, false, 0x5a8b4, 99810, true },
	{ "strixhalo", 0xb0501, AMD_GFX11_5, 0x1586, 150, 0xc1,
	  2, 2, 5, 5, 2, 4, 8, 1, 2900, false, 0x5a8b4, 99810, true },
	{ "krackan", 0xb0502, AMD_GFX11_5, 0x1114, 150, 0x40,
	  1, 2, 2, 2, 1, 0, 4, 1, 3000, false, 0x5a8b4, 99810, true },
	{ "krackan2", 0xb0503, AMD_GFX11_5, 0x1902, 150, 0x50,
	  1, 1, 2, 2, 1, 0, 2, 1, 2900, false, 0x5a8b4, 99810, true },
	{ "navi44", 0xc0000, AMD_GFX12, 0x7590, 152, 0x41,
	  2, 2, 4, 4, 2, 0, 16, 2, 3130, false, 0x5a8b4, 100000, false },
	{ "navi48", 0xc0001, AMD_GFX12, 0x7550, 152, 0x51,
	  4, 2, 4, 4, 2, 4, 32, 2, 2460, false, 0x5a8b4, 100000, false },
	{ }
};

static const u32 ph[] = { 0x37600, 0x37604, 0x37608, 0x37640, 0x3760c, 0x37644, 0x37610, 0x37648 };
static const u32 rmi[] = { 0x37400, 0x37404, 0x3740c, 0x37410 };
static const u32 sdma10[] = { 0x4b20, 0x4b24, 0x4b30, 0x4b34, 0x6320, 0x6324, 0x6330, 0x6334 };
static const u32 sdma[] = {
	0x37890, 0x37894, 0x37898, 0x3789c, 0x378c0, 0x378c4, 0x378c8, 0x378cc
};

const struct amd_block amd_blocks[] = {
	{ "CPG", 0, AMD_GLOBAL, 1, 0x36008, 0x36004, 0,
	  { 1, 1, 1, 1, 1 }, { 81, 81, 91, 91, 95 } },
	{ "CPC", 1, AMD_GLOBAL, 1, 0x36024, 0x36010, 0,
	  { 1, 1, 1, 1, 1 }, { 46, 46, 55, 55, 55 } },
	{ "CPF", 2, AMD_GLOBAL, 1, 0x3601c, 0x36018, 0,
	  { 1, 1, 1, 1, 1 }, { 39, 39, 43, 43, 43 } },
	{ "GDS", 3, AMD_GLOBAL, 1, 0x36a00, 0x36a10, 4,
	  { 1, 4, 4, 4, 0 }, { 120, 120, 147, 147 } },
	{ "GCR", 4, AMD_GLOBAL, 1, 0x37580, 0x37584, 8,
	  { 1, 1, 1, 1, 2 }, { 93, 141, 154, 125, 151 } },
	{ "PH", 5, AMD_GLOBAL, 1, 0, 0, 0,
	  { 4, 4, 4, 4, 0 }, { 959, 991, 1023, 1023 }, 0, ph },
	{ "GE", 6, AMD_GLOBAL, 1, 0x36200, 0x36204, 8,
	  { 4, 0, 0, 0, 0 }, { 314 } },
	{ "GE", 6, AMD_GLOBAL, 1, 0x36290, 0x36294, 8,
	  { 0, 4, 4, 4, 4 }, { 0, 39, 39, 39, 54 } },
	{ "GL2A", 7, AMD_GLOBAL, AMD_GL2AS, 0x36e40, 0x36e44, 8,
	  { 2, 2, 2, 2, 4 }, { 90, 90, 107, 107, 114 } },
	{ "GL2C", 8, AMD_GLOBAL, AMD_GL2CS, 0x36e00, 0x36e04, 8,
	  { 2, 2, 2, 2, 4 }, { 234, 253, 258, 258, 249 }, AMD_INTERLEAVES },
	{ "SDMA", 9, AMD_GLOBAL, AMD_SDMAS, 0, 0, 0,
	  { 2, 0, 0, 0, 0 }, { 100 }, AMD_OWN_REGISTERS, sdma10 },
	{ "SDMA", 9, AMD_GLOBAL, AMD_SDMAS, 0, 0, 0,
	  { 0, 2, 2, 2, 2 }, { 0, 127, 100, 100, 125 }, AMD_OWN_REGISTERS, sdma },
	{ "GUS", 10, AMD_GLOBAL, 1, 0x37800, 0x37804, 0,
	  { 1, 1, 1, 0, 0 }, { 175, 175, 175 }, AMD_CARDS },
	{ "EA", 11, AMD_GLOBAL, AMD_GL2CS, 0x36800, 0x36804, 0,
	  { 1, 1, 1, 1, 0 }, { 88, 89, 86, 86 } },
	{ "EA", 11, AMD_GLOBAL, 1, 0x36800, 0x36804, 0,
	  { 0, 0, 0, 0, 1 }, { 0, 0, 0, 0, 32 } },
	{ "CHA", 12, AMD_GLOBAL, 1, 0x37780, 0x37784, 8,
	  { 1, 1, 1, 1, 4 }, { 44, 39, 39, 31, 25 } },
	{ "CHC", 13, AMD_GLOBAL, 4, 0x36f00, 0x36f04, 8,
	  { 1, 1, 1, 1, 4 }, { 34, 39, 43, 43, 94 } },
	{ "CHCG", 14, AMD_GLOBAL, 1, 0x36f18, 0x36f1c, 0,
	  { 1, 1, 1, 0, 0 }, { 34, 39, 43 }, AMD_CARDS },
	{ "ATCL2", 15, AMD_GLOBAL, 1, 0x37530, 0x37534, 0,
	  { 1, 1, 0, 0, 0 }, { 8, 8 }, AMD_APUS },
	{ "VML2", 16, AMD_GLOBAL, 1, 0x374f0, 0x374f8, 4,
	  { 2, 2, 0, 0, 0 }, { 90, 90 } },
	{ "VML2", 16, AMD_GLOBAL, 1, 0x37480, 0x37488, 4,
	  { 0, 0, 2, 2, 2 }, { 0, 0, 90, 90, 90 } },
	{ "GE2_SE", 17, AMD_PER_SE, 1, 0x362d0, 0x362d4, 8,
	  { 0, 4, 4, 4, 4 }, { 0, 138, 87, 87, 103 }, AMD_GLOBAL_SEGMENT },
	{ "GE2_DIST", 18, AMD_GLOBAL, 1, 0x362b0, 0x362b4, 8,
	  { 0, 4, 4, 4, 4 }, { 0, 62, 100, 100, 188 } },
	{ "EA_SE", 19, AMD_GLOBAL, AMD_GL2CS, 0x36880, 0x36884, 0,
	  { 0, 0, 0, 0, 1 }, { 0, 0, 0, 0, 32 } },

	{ "CB", 0, AMD_PER_SA, AMD_RBS, 0x37004, 0x37008, 0,
	  { 1, 1, 1, 1, 1 }, { 452, 452, 313, 313, 315 }, AMD_WINDOWED | AMD_STICKS },
	{ "DB", 1, AMD_PER_SA, AMD_RBS, 0x37100, 0x37104, 8,
	  { 2, 2, 2, 2, 4 }, { 369, 390, 387, 387, 441 }, AMD_WINDOWED },
	{ "PA", 2, AMD_PER_SA, 1, 0x36400, 0x36404, 8,
	  { 4, 0, 0, 0, 0 }, { 265 } },
	{ "PA", 2, AMD_PER_SE, 1, 0x36400, 0x36404, 8,
	  { 0, 4, 4, 4, 4 }, { 0, 275, 310, 310, 828 } },
	{ "SX", 3, AMD_PER_SA, 1, 0x36900, 0x36910, 4,
	  { 2, 2, 2, 2, 4 }, { 224, 224, 81, 81, 81 } },
	{ "SC", 4, AMD_PER_SA, 2, 0x36500, 0x36504, 0,
	  { 1, 1, 1, 1, 1 }, { 551, 577, 664, 666, 821 } },
	{ "TA", 5, AMD_PER_SA, AMD_CUS, 0x36b00, 0x36b04, 0,
	  { 1, 1, 1, 1, 1 }, { 225, 235, 235, 235, 254 }, AMD_WINDOWED },
	{ "TD", 6, AMD_PER_SA, AMD_CUS, 0x36c00, 0x36c04, 0,
	  { 1, 1, 1, 1, 1 }, { 60, 191, 196, 196, 271 }, AMD_WINDOWED },
	{ "TCP", 7, AMD_PER_SA, AMD_CUS, 0x36d00, 0x36d04, 8,
	  { 2, 2, 2, 2, 2 }, { 76, 60, 77, 77, 99 }, AMD_WINDOWED },
	{ "SPI", 8, AMD_PER_SE, 1, 0x36600, 0x36610, 4,
	  { 4, 4, 4, 4, 0 }, { 328, 331, 283, 283 } },
	{ "SPI", 8, AMD_PER_SE, 1, 0x36600, 0x36618, 4,
	  { 0, 0, 0, 0, 6 }, { 0, 0, 0, 0, 318 } },
	{ "SQG", 9, AMD_PER_SE, 1, 0x36700, 0, 4,
	  { 16, 16, 0, 0, 0 }, { 511, 511 }, AMD_WINDOWED | AMD_WIRE_SELECTS },
	{ "SQG", 9, AMD_PER_SE, 1, 0x36740, 0, 4,
	  { 0, 0, 8, 8, 8 }, { 0, 0, 36, 36, 45 }, AMD_WINDOWED | AMD_WIRE_SELECTS },
	{ "GL1A", 10, AMD_PER_SA, 1, 0x37700, 0x37704, 8,
	  { 1, 1, 1, 1, 4 }, { 35, 23, 23, 23, 21 } },
	{ "RMI", 11, AMD_PER_SA, AMD_RB_PAIRS, 0, 0, 0,
	  { 2, 0, 0, 0, 0 }, { 257 }, AMD_SWAPS_MODULES, rmi },
	{ "RMI", 11, AMD_PER_SA, AMD_RBS, 0, 0, 0,
	  { 0, 2, 2, 2, 0 }, { 0, 257, 138, 138 }, 0, rmi },
	{ "GL1C", 12, AMD_PER_SA, 4, 0x36e80, 0x36e84, 8,
	  { 1, 1, 1, 1, 4 }, { 63, 82, 83, 83, 121 } },
	{ "SQ_WGP", 17, AMD_PER_SA, AMD_WGPS, 0x36700, 0, 4,
	  { 0, 0, 16, 16, 16 }, { 0, 0, 511, 511, 511 }, AMD_WINDOWED | AMD_SIMD_SELECTS },
	{ "PC", 18, AMD_PER_SE, 1, 0x36630, 0x36640, 4,
	  { 0, 0, 4, 4, 0 }, { 0, 0, 44, 46 } },
	{ "PC", 18, AMD_PER_SE, 1, 0x36640, 0x36650, 4,
	  { 0, 0, 0, 0, 4 }, { 0, 0, 0, 0, 164 } },
	{ "WGS", 23, AMD_PER_SE, 1, 0x376cc, 0x376c4, 0,
	  { 0, 0, 0, 0, 1 }, { 0, 0, 0, 0, 55 } },
	{ "GL1XA", 24, AMD_PER_SE, 1, 0x37720, 0x37724, 8,
	  { 0, 0, 0, 0, 4 }, { 0, 0, 0, 0, 21 } },
	{ "GL1XC", 25, AMD_PER_SE, 4, 0x36ea0, 0x36ea4, 8,
	  { 0, 0, 0, 0, 4 }, { 0, 0, 0, 0, 109 } },
	{ }
};

_Static_assert(MODEL_COUNT(amd_blocks) <= AMD_MAX_BLOCKS, "AMD_MAX_BLOCKS is too small");

u32 amd_population(const struct amd_chip *chip, const struct amd_block *block)
{
	switch (block->population) {
	case AMD_GL2AS:
		return chip->gl2as;
	case AMD_GL2CS:
		return chip->gl2cs;
	case AMD_SDMAS:
		return chip->sdmas;
	case AMD_RBS:
		return chip->rbs;
	case AMD_RB_PAIRS:
		return chip->rbs / 2;
	case AMD_CUS:
		return chip->wgps * 2;
	case AMD_WGPS:
		return chip->wgps;
	default:
		return block->population;
	}
}

/* Select registers in one instance; 0 if the chip lacks the block. */
u32 amd_selects(const struct amd_chip *chip, const struct amd_block *block)
{
	if (chip->generation != AMD_GFX10 && block->flags & (chip->apu ? AMD_CARDS : AMD_APUS))
		return 0;
	if (!amd_population(chip, block))
		return 0;
	return block->modules[chip->generation] * (block->flags & AMD_SEQUENCER ? 1 : 2);
}

/* Counters of 16 bits in one instance. */
u32 amd_counters(const struct amd_chip *chip, const struct amd_block *block)
{
	return amd_selects(chip, block) * (block->flags & AMD_SIMD_SELECTS ? 1 : 2);
}

/* The dies, by a range of GC versions, whose block has other events than their generation's. */
static const struct {
	u32 first, last;
	const char *block;
	u16 event;
} last_events[] = {
	{ 0xa0301, 0xa0307, "GCR", 109 },
	{ 0xa0301, 0xa0301, "CHA", 31 }, { 0xa0303, 0xa0303, "CHA", 31 },
	{ 0xa0306, 0xa0307, "CHA", 31 },
	{ 0xb0001, 0xb0002, "SC", 666 }, { 0xb0001, 0xb0002, "PC", 46 },
	{ 0xb0001, 0xb0001, "GCR", 125 }, { 0xb0001, 0xb0001, "CHA", 31 },
	{ 0xb0004, 0xb0004, "SC", 666 }, { 0xb0004, 0xb0004, "PC", 46 },
	{ 0xb0004, 0xb0004, "GCR", 125 }, { 0xb0004, 0xb0004, "CHA", 31 },
	{ 0xb0501, 0xb0501, "GL2C", 270 }, { 0xb0501, 0xb0501, "DB", 392 },
	{ 0xb0501, 0xb0501, "SC", 674 }, { 0xb0501, 0xb0501, "TCP", 78 },
	{ 0xb0501, 0xb0501, "TD", 207 },
};

u32 amd_last_event(const struct amd_chip *chip, const struct amd_block *block)
{
	for (unsigned int i = 0; i < MODEL_COUNT(last_events); i++)
		if (last_events[i].first <= chip->gc_version &&
		    chip->gc_version <= last_events[i].last &&
		    model_same(last_events[i].block, block->name))
			return last_events[i].event;
	return block->last_event[chip->generation];
}

u32 amd_select_offset(const struct amd_block *block, u32 select)
{
	if (block->offsets)
		return block->offsets[select];
	if (block->flags & AMD_SEQUENCER)
		return block->select + select * block->stride;
	return (select % 2 ? block->select1 : block->select) + select / 2 * block->stride;
}
