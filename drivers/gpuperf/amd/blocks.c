// SPDX-License-Identifier: GPL-2.0-only
/*
 * The blocks that can stream: how many each GPU has, and how to address one.
 */
#include <linux/bitmap.h>
#include <linux/kernel.h>

#include "blocks.h"
#include "regs.h"

/* Values of spm_block_row.count that stand for a figure of the chip. */
enum { GL2AS = 0x80, GL2CS, SDMAS, RBS, RB_PAIRS, WGPS, CUS };

#define GLOBAL(block, first, last, id, ...) \
	{ GPUPERF_BLOCK_##block, GFX##first, GFX##last, id, SPM_GLOBAL, __VA_ARGS__ }
#define PER_SE(block, first, last, id, ...) \
	{ GPUPERF_BLOCK_##block, GFX##first, GFX##last, id, SPM_PER_SE, __VA_ARGS__ }
#define PER_SA(block, first, last, id, ...) \
	{ GPUPERF_BLOCK_##block, GFX##first, GFX##last, id, SPM_PER_SA, __VA_ARGS__ }

static const struct spm_block_row rows[] = {
	/*     block     from  to    id  count  groups select select1 stride */
	GLOBAL(CPG,      10,   12,    0, 1,     1, 0x36008, 0x36004, 0),
	GLOBAL(CPC,      10,   12,    1, 1,     1, 0x36024, 0x36010, 0),
	GLOBAL(CPF,      10,   12,    2, 1,     1, 0x3601c, 0x36018, 0),
	GLOBAL(GDS,      10,   10,    3, 1,     1, 0x36a00, 0x36a10, 4),
	GLOBAL(GDS,      10_3, 11_5,  3, 1,     4, 0x36a00, 0x36a10, 4),
	GLOBAL(GCR,      10,   11_5,  4, 1,     1, 0x37580, 0x37584, 8),
	GLOBAL(GCR,      12,   12,    4, 1,     2, 0x37580, 0x37584, 8),
	GLOBAL(PH,       10,   11_5,  5, 1,     4, 0x37604, 0x3763c, 4, SPM_SPLIT_SELECTS),
	GLOBAL(GE,       10,   10,    6, 1,     4, 0x36200, 0x36204, 8),
	GLOBAL(GE,       10_3, 12,    6, 1,     4, 0x36290, 0x36294, 8),
	GLOBAL(GL2A,     10,   11_5,  7, GL2AS, 2, 0x36e40, 0x36e44, 8),
	GLOBAL(GL2A,     12,   12,    7, GL2AS, 4, 0x36e40, 0x36e44, 8),
	GLOBAL(GL2C,     10,   11,    8, GL2CS, 2, 0x36e00, 0x36e04, 8),
	GLOBAL(GL2C,     11_5, 11_5,  8, GL2CS, 2, 0x36e00, 0x36e04, 8, SPM_INTERLEAVED),
	GLOBAL(GL2C,     12,   12,    8, GL2CS, 4, 0x36e00, 0x36e04, 8),
	GLOBAL(SDMA,     10,   10,    9, SDMAS, 2, 0x04b20, 0x04b24, 16, SPM_OWN_REGISTERS),
	GLOBAL(SDMA,     10_3, 12,    9, SDMAS, 2, 0x37890, 0x37894, 8, SPM_OWN_REGISTERS),
	GLOBAL(GUS,      10,   10,   10, 1,     1, 0x37800, 0x37804, 0),
	GLOBAL(GUS,      10_3, 11,   10, 1,     1, 0x37800, 0x37804, 0, SPM_CARD_ONLY),
	GLOBAL(EA,       10,   11_5, 11, GL2CS, 1, 0x36800, 0x36804, 0),
	GLOBAL(EA,       12,   12,   11, 1,     1, 0x36800, 0x36804, 0),
	GLOBAL(CHA,      10,   11_5, 12, 1,     1, 0x37780, 0x37784, 8),
	GLOBAL(CHA,      12,   12,   12, 1,     4, 0x37780, 0x37784, 8),
	GLOBAL(CHC,      10,   11_5, 13, 4,     1, 0x36f00, 0x36f04, 8),
	GLOBAL(CHC,      12,   12,   13, 4,     4, 0x36f00, 0x36f04, 8),
	GLOBAL(CHCG,     10,   10,   14, 1,     1, 0x36f18, 0x36f1c, 0),
	GLOBAL(CHCG,     10_3, 11,   14, 1,     1, 0x36f18, 0x36f1c, 0, SPM_CARD_ONLY),
	GLOBAL(ATCL2,    10,   10,   15, 1,     1, 0x37530, 0x37534, 0),
	GLOBAL(ATCL2,    10_3, 10_3, 15, 1,     1, 0x37530, 0x37534, 0, SPM_APU_ONLY),
	GLOBAL(VML2,     10,   10_3, 16, 1,     2, 0x374f0, 0x374f8, 4),
	GLOBAL(VML2,     11,   12,   16, 1,     2, 0x37480, 0x37488, 4),
	PER_SE(GE2_SE,   10_3, 10_3, 17, 1,     4, 0x362d0, 0x362d4, 8, SPM_GLOBAL_WIRES),
	PER_SE(GE2_SE,   11,   12,   17, 1,     4, 0x362d0, 0x362d4, 8,
	       SPM_GLOBAL_WIRES | SPM_FIRST_SE_ONLY),
	GLOBAL(GE2_DIST, 10_3, 12,   18, 1,     4, 0x362b0, 0x362b4, 8),
	GLOBAL(EA_SE,    12,   12,   19, GL2CS, 1, 0x36880, 0x36884, 0, SPM_UNVERIFIED),

	PER_SA(CB,       10,   12,    0, RBS,   1, 0x37004, 0x37008, 0),
	PER_SA(DB,       10,   11_5,  1, RBS,   2, 0x37100, 0x37104, 8),
	PER_SA(DB,       12,   12,    1, RBS,   4, 0x37100, 0x37104, 8),
	PER_SA(PA,       10,   10,    2, 1,     4, 0x36400, 0x36404, 8),
	PER_SE(PA,       10_3, 12,    2, 1,     4, 0x36400, 0x36404, 8),
	PER_SA(SX,       10,   11_5,  3, 1,     2, 0x36900, 0x36910, 4),
	PER_SA(SX,       12,   12,    3, 1,     4, 0x36900, 0x36910, 4),
	PER_SA(SC,       10,   12,    4, 2,     1, 0x36500, 0x36504, 0),
	PER_SA(TA,       10,   12,    5, CUS,   1, 0x36b00, 0x36b04, 0, SPM_IN_WGP),
	PER_SA(TD,       10,   12,    6, CUS,   1, 0x36c00, 0x36c04, 0, SPM_IN_WGP),
	PER_SA(TCP,      10,   12,    7, CUS,   2, 0x36d00, 0x36d04, 8, SPM_IN_WGP),
	PER_SE(SPI,      10,   11_5,  8, 1,     4, 0x36600, 0x36610, 4),
	PER_SE(SPI,      12,   12,    8, 1,     6, 0x36600, 0x36618, 4),
	PER_SE(SQG,      10,   10,    9, 1,    16, 0x36700, 0,       4,
	       SPM_INDEX_ALL | SPM_BANK_MASK, SPM_WIDE_SELECTS),
	PER_SE(SQG,      10_3, 10_3,  9, 1,    16, 0x36700, 0, 4, SPM_INDEX_ALL, SPM_WIDE_SELECTS),
	PER_SE(SQG,      11,   11_5,  9, 1,     8, 0x36740, 0, 4, SPM_INDEX_ALL, SPM_WIDE_SELECTS),
	PER_SE(SQG,      12,   12,    9, 1,     8, 0x36740, 0, 4, 0, SPM_WIDE_SELECTS),
	PER_SA(GL1A,     10,   11_5, 10, 1,     1, 0x37700, 0x37704, 8),
	PER_SA(GL1A,     12,   12,   10, 1,     4, 0x37700, 0x37704, 8),
	PER_SA(RMI,      10,   10,   11, RB_PAIRS, 2, 0x37400, 0x37404, 12, SPM_SWAPPED_MODULES),
	PER_SA(RMI,      10_3, 11_5, 11, RBS,   2, 0x37400, 0x37404, 12),
	PER_SA(GL1C,     10,   11_5, 12, 4,     1, 0x36e80, 0x36e84, 8),
	PER_SA(GL1C,     12,   12,   12, 4,     4, 0x36e80, 0x36e84, 8),
	PER_SA(SQ_WGP,   11,   12,   17, WGPS, 16, 0x36700, 0, 4, SPM_IN_WGP, SPM_NARROW_SELECTS),
	PER_SE(PC,       11,   11_5, 18, 1,     4, 0x36630, 0x36640, 4),
	PER_SE(PC,       12,   12,   18, 1,     4, 0x36640, 0x36650, 4),
	PER_SE(WGS,      12,   12,   23, 1,     1, 0x376cc, 0x376c4, 0),
	PER_SE(GL1XA,    12,   12,   24, 1,     4, 0x37720, 0x37724, 8),
	PER_SE(GL1XC,    12,   12,   25, 4,     4, 0x36ea0, 0x36ea4, 8),
};

static const u16 last_events[GPUPERF_BLOCK_LIMIT][SPM_NR_GFX] = {
	/*                             10  10.3    11  11.5    12 */
	[GPUPERF_BLOCK_CPG]      = {   81,   81,   91,   91,   95 },
	[GPUPERF_BLOCK_CPC]      = {   46,   46,   55,   55,   55 },
	[GPUPERF_BLOCK_CPF]      = {   39,   39,   43,   43,   43 },
	[GPUPERF_BLOCK_GDS]      = {  120,  120,  147,  147,    0 },
	[GPUPERF_BLOCK_GCR]      = {   93,  141,  154,  125,  151 },
	[GPUPERF_BLOCK_PH]       = {  959,  991, 1023, 1023,    0 },
	[GPUPERF_BLOCK_GE]       = {  314,   39,   39,   39,   54 },
	[GPUPERF_BLOCK_GL2A]     = {   90,   90,  107,  107,  114 },
	[GPUPERF_BLOCK_GL2C]     = {  234,  253,  258,  258,  249 },
	[GPUPERF_BLOCK_SDMA]     = {  100,  127,  100,  100,  125 },
	[GPUPERF_BLOCK_GUS]      = {  175,  175,  175,    0,    0 },
	[GPUPERF_BLOCK_EA]       = {   88,   89,   86,   86,   32 },
	[GPUPERF_BLOCK_CHA]      = {   44,   39,   39,   31,   25 },
	[GPUPERF_BLOCK_CHC]      = {   34,   39,   43,   43,   94 },
	[GPUPERF_BLOCK_CHCG]     = {   34,   39,   43,    0,    0 },
	[GPUPERF_BLOCK_ATCL2]    = {    8,    8,    0,    0,    0 },
	[GPUPERF_BLOCK_VML2]     = {   90,   90,   90,   90,   90 },
	[GPUPERF_BLOCK_GE2_SE]   = {    0,  138,   87,   87,  103 },
	[GPUPERF_BLOCK_GE2_DIST] = {    0,   62,  100,  100,  188 },
	[GPUPERF_BLOCK_EA_SE]    = {    0,    0,    0,    0,   32 },
	[GPUPERF_BLOCK_CB]       = {  452,  452,  313,  313,  315 },
	[GPUPERF_BLOCK_DB]       = {  369,  390,  387,  387,  441 },
	[GPUPERF_BLOCK_PA]       = {  265,  275,  310,  310,  828 },
	[GPUPERF_BLOCK_SX]       = {  224,  224,   81,   81,   81 },
	[GPUPERF_BLOCK_SC]       = {  551,  577,  664,  666,  821 },
	[GPUPERF_BLOCK_TA]       = {  225,  235,  235,  235,  254 },
	[GPUPERF_BLOCK_TD]       = {   60,  191,  196,  196,  271 },
	[GPUPERF_BLOCK_TCP]      = {   76,   60,   77,   77,   99 },
	[GPUPERF_BLOCK_SPI]      = {  328,  331,  283,  283,  318 },
	[GPUPERF_BLOCK_SQG]      = {  511,  511,   36,   36,   45 },
	[GPUPERF_BLOCK_GL1A]     = {   35,   23,   23,   23,   21 },
	[GPUPERF_BLOCK_RMI]      = {  257,  257,  138,  138,    0 },
	[GPUPERF_BLOCK_GL1C]     = {   63,   82,   83,   83,  121 },
	[GPUPERF_BLOCK_SQ_WGP]   = {    0,    0,  511,  511,  511 },
	[GPUPERF_BLOCK_PC]       = {    0,    0,   44,   46,  164 },
	[GPUPERF_BLOCK_WGS]      = {    0,    0,    0,    0,   55 },
	[GPUPERF_BLOCK_GL1XA]    = {    0,    0,    0,    0,   21 },
	[GPUPERF_BLOCK_GL1XC]    = {    0,    0,    0,    0,  109 },
};

#define LEVEL(block, first, last, from, to) \
	{ GPUPERF_BLOCK_##block, GFX##first, GFX##last, from, to }

/* Events whose counter goes up and down with the waves or requests in flight. */
static const struct level_range {
	u8 block, first, last;
	u16 from, to;
} levels[] = {
	LEVEL(SQG,    10, 10_3, 0x007, 0x007),	LEVEL(SQG,    10, 10_3, 0x061, 0x066),
	LEVEL(SQG,    10, 10_3, 0x068, 0x068),	LEVEL(SQG,    10, 10_3, 0x0b0, 0x0bf),
	LEVEL(SQG,    10, 10_3, 0x131, 0x135),	LEVEL(SQG,    10, 10_3, 0x190, 0x190),
	LEVEL(SQG,    10, 10_3, 0x192, 0x192),	LEVEL(SQG,    10, 10_3, 0x195, 0x195),
	LEVEL(SQG,    10, 10_3, 0x197, 0x197),	LEVEL(SQG,    11, 11_5, 0x017, 0x017),
	LEVEL(SQG,    12, 12,   0x02c, 0x02c),	LEVEL(SQ_WGP, 11, 12,   0x007, 0x007),
	LEVEL(SQ_WGP, 11, 11_5, 0x056, 0x05b),	LEVEL(SQ_WGP, 11, 11_5, 0x05d, 0x05d),
	LEVEL(SQ_WGP, 11, 11_5, 0x098, 0x0a7),	LEVEL(SQ_WGP, 11, 11_5, 0x113, 0x117),
	LEVEL(SQ_WGP, 12, 12,   0x04a, 0x04e),	LEVEL(SQ_WGP, 12, 12,   0x050, 0x050),
	LEVEL(SQ_WGP, 12, 12,   0x092, 0x0a1),	LEVEL(SQ_WGP, 12, 12,   0x0d9, 0x0da),
	LEVEL(SQ_WGP, 12, 12,   0x0fa, 0x0fa),	LEVEL(SQ_WGP, 12, 12,   0x0fc, 0x0fc),
	LEVEL(SQ_WGP, 12, 12,   0x133, 0x137),
};

bool spm_is_level(const struct spm_gpu *gpu, u32 block, u32 event)
{
	enum spm_gfx gfx = gpu->chip->gen->gfx;

	for (const struct level_range *l = levels; l < levels + ARRAY_SIZE(levels); l++)
		if (l->block == block && l->first <= gfx && gfx <= l->last &&
		    l->from <= event && event <= l->to)
			return true;
	return false;
}

static u16 count_per_scope(const struct spm_chip *chip, u8 count)
{
	switch (count) {
	case GL2AS:
		return chip->gl2as;
	case GL2CS:
		return chip->gl2cs;
	case SDMAS:
		return chip->sdmas;
	case RBS:
		return chip->rbs;
	case RB_PAIRS:
		return chip->rbs / 2;
	case WGPS:
		return chip->wgps;
	case CUS:
		return chip->wgps * 2;
	default:
		return count;
	}
}

static u16 count_scopes(const struct spm_gpu *gpu, const struct spm_block_row *row)
{
	if (row->scope == SPM_GLOBAL || row->quirks & SPM_FIRST_SE_ONLY)
		return 1;
	return hweight_long(gpu->se_mask) * (row->scope == SPM_PER_SA ? gpu->chip->sas : 1);
}

static bool chip_has_block(const struct spm_chip *chip, const struct spm_block_row *row)
{
	return row->first <= chip->gen->gfx && chip->gen->gfx <= row->last &&
	       !(row->quirks & (chip->apu ? SPM_CARD_ONLY : SPM_APU_ONLY)) &&
	       count_per_scope(chip, row->count);
}

void spm_gpu_init(struct spm_gpu *gpu, const struct spm_chip *chip, unsigned long se_mask)
{
	*gpu = (struct spm_gpu){ .chip = chip, .se_mask = se_mask };
	for (const struct spm_block_row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		struct spm_block *block = &gpu->blocks[row->block];

		if (!chip_has_block(chip, row))
			continue;
		block->row = row;
		block->per_scope = count_per_scope(chip, row->count);
		block->instances = block->per_scope * count_scopes(gpu, row);
		block->last_event = last_events[row->block][chip->gen->gfx];
	}
	for (const struct spm_last_event *last = chip->last_events; last && last->block; last++)
		gpu->blocks[last->block].last_event = last->event;
}

/* Users count instances over active engines, but hardware numbers every engine. */
struct spm_site spm_locate(const struct spm_gpu *gpu, const struct spm_block *block, u32 instance)
{
	struct spm_site site = { .local = instance % block->per_scope };
	u32 scope = instance / block->per_scope;

	if (block->row->scope == SPM_PER_SA) {
		site.sa = scope % gpu->chip->sas;
		scope /= gpu->chip->sas;
	}
	if (block->row->scope != SPM_GLOBAL)
		site.se = find_nth_bit(&gpu->se_mask, SPM_MAX_SES, scope);
	return site;
}

bool spm_is_fused_off(const struct spm_gpu *gpu, const struct spm_block *block,
		      struct spm_site site)
{
	const struct spm_chip *chip = gpu->chip;
	u32 working = ~gpu->cus_disabled[site.se][site.sa];

	/* Each L2 slice has its own EA, its way to memory. */
	if (block->row->count == GL2CS)
		return gpu->l2_disabled & BIT_ULL(site.local);
	if (block->row->count == RBS &&
	    gpu->rb_disabled & BIT_ULL((site.se * chip->sas + site.sa) * chip->rbs + site.local))
		return true;
	if (block->row->quirks & SPM_IN_WGP)
		working &= SPM_WGP_CUS(site.local * chip->wgps / block->per_scope);
	return block->row->scope == SPM_PER_SA && !working;
}

static u32 index_in_wgp(const struct spm_chip *chip, u32 wgp, u32 unit)
{
	if (!chip->wgps_above || wgp < chip->wgps_above)
		return wgp << INDEX_WGP_SHIFT | unit;
	return INDEX_BELOW_SPI | (wgp - chip->wgps_above) << INDEX_WGP_SHIFT | unit;
}

/* The GRBM_GFX_INDEX of an instance; where each SIMD has selects, of its first. */
u32 spm_site_index(const struct spm_gpu *gpu, const struct spm_block_row *row, struct spm_site site)
{
	u32 index = FIELD_PREP(INDEX_SE, site.se) | FIELD_PREP(INDEX_SA, site.sa);

	if (row->scope == SPM_GLOBAL)
		index |= INDEX_ALL_SES;
	if (row->scope != SPM_PER_SA)
		index |= INDEX_ALL_SAS;

	if (row->quirks & SPM_INDEX_ALL)
		return index | INDEX_ALL_INSTANCES;
	if (!(row->quirks & SPM_IN_WGP))
		return index | site.local;
	if (row->count == WGPS)
		return index | index_in_wgp(gpu->chip, site.local, 0);
	return index | index_in_wgp(gpu->chip, site.local / 2, site.local % 2);
}

/* An instance's nth select register. A module's two count as neighbours. */
u32 spm_select_register(const struct spm_block_row *row, struct spm_site site, u32 n)
{
	u32 reg = (n % 2 ? row->select1 : row->select) + n / 2 * row->stride;

	if (row->kind != SPM_MODULES)
		return row->select + n * row->stride;
	if (row->quirks & SPM_SPLIT_SELECTS && n < 2)
		return n ? row->select : row->select - row->stride;
	if (row->quirks & SPM_OWN_REGISTERS)
		reg += site.local * (row->first == GFX10 ? SDMA_STRIDE_GFX10 : SDMA_STRIDE);
	return reg;
}
