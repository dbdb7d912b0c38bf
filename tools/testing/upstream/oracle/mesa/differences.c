// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where AMD's own PAL differs from Mesa, gpuperf follows PAL. Each such difference is made
 * here to the tables that Mesa has built, before Mesa turns them into packets. All the rest
 * must then be the same. Functions are in PAL's gfx9PerfExperiment.cpp unless a file is named.
 */

#include "sid.h"
#include "differences.h"

#define GLOBAL		AC_SPM_SEGMENT_TYPE_GLOBAL
#define LINE_SLOTS	AC_SPM_NUM_COUNTER_PER_MUXSEL
#define BELOW_SPI	0x20

static bool takes(const struct radv *radv, enum radv_difference difference)
{
	return radv->differences >> difference & 1;
}

static union ac_spm_muxsel *muxsel_of(struct ac_spm *spm, const struct ac_spm_counter_info *counter)
{
	unsigned int segment = counter->segment_type, line = counter->offset / LINE_SLOTS;

	if (segment != GLOBAL)
		line -= spm->num_muxsel_lines[GLOBAL];
	for (unsigned int se = 0; segment != GLOBAL && se < segment; se++)
		line -= spm->num_muxsel_lines[se];
	return &spm->muxsel_lines[segment][line].muxsel[counter->offset % LINE_SLOTS];
}

static void amend_muxsel(struct radv *radv, const struct ac_spm_counter_info *counter)
{
	union ac_spm_muxsel *muxsel = muxsel_of(&radv->spm, counter);

	/* Mesa measured the L2's order on GFX11.5, and assumes it of GFX11 and GFX12. */
	if (counter->gpu_block == GL2C && takes(radv, RADV_L2_ORDER) &&
	    (radv->info.gfx_level == GFX11 || radv->info.gfx_level == GFX12))
		muxsel->gfx11.instance = counter->instance;
}

/* BuildGrbmGfxIndex() names a CU by its WGP and side of the SPI. Mesa does so from GFX11. */
static unsigned int cu_index(const struct radv *radv, unsigned int cu)
{
	unsigned int wgp = cu / 2, above = radv->info.gfx_level == GFX10 ? 3 : wgp + 1;

	return (wgp < above ? wgp << 2 : BELOW_SPI | (wgp - above) << 2) | cu % 2;
}

/* Mesa takes the nth working engine for engine n. PAL has VirtualSeToRealSe(). */
static unsigned int physical_engine(const struct radv *radv, unsigned int nth)
{
	unsigned int se = 0;

	while (!(radv->info.cu_mask[se][0] | radv->info.cu_mask[se][1]) || nth--)
		se++;
	return se;
}

static void amend_index(const struct radv *radv, enum ac_pc_gpu_block block, uint32_t *index)
{
	if ((block == TA || block == TD || block == TCP) && radv->info.gfx_level < GFX11 &&
	    takes(radv, RADV_CU_INDEX))
		*index = (*index & C_030800_INSTANCE_INDEX) |
			 cu_index(radv, G_030800_INSTANCE_INDEX(*index));
	if (!G_030800_SE_BROADCAST_WRITES(*index) && takes(radv, RADV_PHYSICAL_ENGINES))
		*index = (*index & C_030800_SE_INDEX) |
			 S_030800_SE_INDEX(physical_engine(radv, G_030800_SE_INDEX(*index)));
}

static void move_engines(struct radv *radv)
{
	struct ac_spm *spm = &radv->spm;

	for (unsigned int nth = radv->info.num_se; nth--;) {
		unsigned int se = physical_engine(radv, nth);

		SWAP(spm->muxsel_lines[se], spm->muxsel_lines[nth]);
		SWAP(spm->num_muxsel_lines[se], spm->num_muxsel_lines[nth]);
		SWAP(spm->sqg[se], spm->sqg[nth]);
	}
}

/* In gfx12PerfExperiment.cpp, an engine's segment is at least as long as the global one. */
static void pad_engines(struct radv *radv)
{
	struct ac_spm *spm = &radv->spm;
	unsigned int had = spm->max_se_muxsel_lines;
	unsigned int lines = MAX2(had, spm->num_muxsel_lines[GLOBAL]);

	for (unsigned int se = 0; se < radv->info.num_se; se++) {
		struct ac_spm_muxsel_line *padded = calloc(lines, sizeof(*padded));

		memcpy(padded, spm->muxsel_lines[se], spm->num_muxsel_lines[se] * sizeof(*padded));
		free(spm->muxsel_lines[se]);
		spm->muxsel_lines[se] = padded;
		spm->num_muxsel_lines[se] = lines;
	}
	for (unsigned int i = 0; i < spm->num_counters; i++)
		if (spm->counters[i].segment_type != GLOBAL)
			spm->counters[i].offset += spm->counters[i].segment_type * (lines - had) *
						   LINE_SLOTS;
	spm->max_se_muxsel_lines = lines;
}

void radv_amend_layout(struct radv *radv)
{
	struct ac_spm *spm = &radv->spm;

	for (unsigned int i = 0; i < spm->num_counters; i++)
		amend_muxsel(radv, &spm->counters[i]);
	for (unsigned int b = 0; b < spm->num_block_sel; b++)
		for (unsigned int i = 0; i < spm->block_sel[b].num_instances; i++)
			amend_index(radv, spm->block_sel[b].b->b->b->gpu_block,
				    &spm->block_sel[b].instances[i].grbm_gfx_index);

	if (radv->info.gfx_level == GFX12 && takes(radv, RADV_GLOBAL_PADS))
		pad_engines(radv);
	if (takes(radv, RADV_PHYSICAL_ENGINES))
		move_engines(radv);
}
