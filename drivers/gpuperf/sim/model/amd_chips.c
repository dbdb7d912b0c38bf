// SPDX-License-Identifier: GPL-2.0-only
/* AMD chips and their blocks. The figures are from AMD's PAL and Linux's register headers. */
#include "amd_chips.h"
#include "vendor.h"

const struct amd_chip amd_chips[] = {
	/* name, PCI id, generation, SEs, WGPs, above, RBs, GL2As, GL2Cs, SDMAs, MHz, overruns */
	{ "navi10", 0x731f, AMD_GFX10,   2, 5, 3, 4, 4, 16, 2, 2100, true },
	{ "navi21", 0x73bf, AMD_GFX10_3, 4, 5, 5, 2, 4, 16, 2, 2475, true },
	{ "navi31", 0x744c, AMD_GFX11,   6, 4, 4, 2, 4, 24, 2, 2371, true },
	{ "navi33", 0x7480, AMD_GFX11,   2, 4, 4, 2, 2,  8, 2, 2356, false },
	{ "strix",  0x150e, AMD_GFX11_5, 1, 4, 4, 2, 4,  4, 1, 2900, false },
	{ "navi48", 0x7550, AMD_GFX12,   4, 4, 4, 2, 4, 32, 2, 2460, false },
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
	  { 2, 2, 2, 2, 4 }, { 234, 253, 258, 258, 249 } },
	{ "SDMA", 9, AMD_GLOBAL, AMD_SDMAS, 0, 0, 0,
	  { 2, 0, 0, 0, 0 }, { 100 }, AMD_OWN_REGISTERS, sdma10 },
	{ "SDMA", 9, AMD_GLOBAL, AMD_SDMAS, 0, 0, 0,
	  { 0, 2, 2, 2, 2 }, { 0, 127, 100, 100, 125 }, AMD_OWN_REGISTERS, sdma },
	{ "GUS", 10, AMD_GLOBAL, 1, 0x37800, 0x37804, 0,
	  { 1, 1, 1, 0, 0 }, { 175, 175, 175 } },
	{ "EA", 11, AMD_GLOBAL, AMD_GL2CS, 0x36800, 0x36804, 0,
	  { 1, 1, 1, 1, 0 }, { 88, 89, 86, 86 } },
	{ "EA", 11, AMD_GLOBAL, 1, 0x36800, 0x36804, 0,
	  { 0, 0, 0, 0, 1 }, { 0, 0, 0, 0, 32 } },
	{ "CHA", 12, AMD_GLOBAL, 1, 0x37780, 0x37784, 8,
	  { 1, 1, 1, 1, 4 }, { 44, 39, 39, 31, 25 } },
	{ "CHC", 13, AMD_GLOBAL, 4, 0x36f00, 0x36f04, 8,
	  { 1, 1, 1, 1, 4 }, { 34, 39, 43, 43, 94 } },
	{ "CHCG", 14, AMD_GLOBAL, 1, 0x36f18, 0x36f1c, 0,
	  { 1, 1, 1, 0, 0 }, { 34, 39, 43 } },
	{ "ATCL2", 15, AMD_GLOBAL, 1, 0x37530, 0x37534, 0,
	  { 1, 0, 0, 0, 0 }, { 8 } },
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
	return block->modules[chip->generation] * (block->flags & AMD_SEQUENCER ? 1 : 2);
}

/* Counters of 16 bits in one instance. */
u32 amd_counters(const struct amd_chip *chip, const struct amd_block *block)
{
	return amd_selects(chip, block) * (block->flags & AMD_SIMD_SELECTS ? 1 : 2);
}

/* Navi33 is GFX11, but has the scan converter and parameter cache of GFX11.5. */
u32 amd_last_event(const struct amd_chip *chip, const struct amd_block *block)
{
	bool newer = model_same(chip->name, "navi33") &&
		     (model_same(block->name, "SC") || model_same(block->name, "PC"));

	return block->last_event[newer ? AMD_GFX11_5 : chip->generation];
}

u32 amd_select_offset(const struct amd_block *block, u32 select)
{
	if (block->offsets)
		return block->offsets[select];
	if (block->flags & AMD_SEQUENCER)
		return block->select + select * block->stride;
	return (select % 2 ? block->select1 : block->select) + select / 2 * block->stride;
}
