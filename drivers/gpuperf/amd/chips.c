// SPDX-License-Identifier: GPL-2.0-only
/*
 * The generations and chips that the back end knows.
 */
#include <linux/gpuperf.h>
#include <linux/kernel.h>

#include "chips.h"
#include "regs.h"

#define FAMILY_GFX10							\
	.stages = GENMASK(6, 0),					\
	.user_array_config = 0x089c0,					\
	.mc_cntl = 0x3b1c4,						\
	.segment_size = 0x37210,					\
	.global_mux = { 0x37224, 0x37228, 32 },				\
	.se_mux = { 0x3721c, 0x37220, 64 },				\
	.max_lines = 255,						\
	.clock_on = { RLC_PERFMON_CLK_CNTL, PERFMON_CLK_ON },		\
	.sqg_events = { SPI_CONFIG_CNTL, SPI_CONFIG_SQG_EVENTS },	\
	.pointer_unit = 1,						\
	.packed = true

#define FROM_GFX11							\
	.stages = GPUPERF_STAGE_PS | GPUPERF_STAGE_GS |			\
		  GPUPERF_STAGE_HS | GPUPERF_STAGE_CS,			\
	.user_sa_disable = 0x3ee48,					\
	.user_array_config = 0x3ee40,					\
	.mc_cntl = 0x2a608,						\
	.segment_size = 0x3721c,					\
	.max_lines = U16_MAX,						\
	.clock_on = { RLC_CGTT_MGCG_OVERRIDE, MGCG_PERFMON_CLK_ON },	\
	.has_wrptr = true,						\
	.has_sqg_ctrl = true,						\
	.can_stop = true

#define FAMILY_GFX11							\
	FROM_GFX11,							\
	.global_mux = { 0x37220, 0x37224, 255 },			\
	.se_mux = { 0x37228, 0x3722c, 255 },				\
	.sqg_events = { SPI_CONFIG_CNTL, SPI_CONFIG_SQG_EVENTS },	\
	.pointer_unit = 32,						\
	.stop_when_sampling = true,					\
	.clear_sq_counters = true

#define VERSION(column, version, name)						\
	.gfx = column,								\
	.ip_version = version,							\
	.unknown_die = "this " name " die is newer than gpuperf; update gpuperf, "	\
		       "or add its GC version to drivers/gpuperf/amd/chips.c"

static const struct spm_generation gfx10 = { VERSION(GFX10, 1010, "GFX10.1"), FAMILY_GFX10 };
static const struct spm_generation gfx11 = { VERSION(GFX11, 1100, "GFX11"), FAMILY_GFX11 };
static const struct spm_generation gfx11_5 = { VERSION(GFX11_5, 1150, "GFX11.5"), FAMILY_GFX11 };

static const struct spm_generation gfx10_3 = {
	VERSION(GFX10_3, 1030, "GFX10.3"),
	FAMILY_GFX10,
	.user_sa_disable = 0x08928,
};

static const struct spm_generation gfx12 = {
	VERSION(GFX12, 1200, "GFX12"),
	FROM_GFX11,
	.global_mux = { 0x37220, 0x37224, 128 },
	.se_mux = { 0x37228, 0x3722c, 128 },
	.sqg_events = { SPI_SQG_EVENT_CTL, SPI_SQG_EVENTS },
	.pointer_unit = 1,
	.global_pads = true,
};

/* The reference clock is in the SMU's registers, which move from one kind of die to the next. */
#define CARD_GFX10	.clock = 0x5ac08, .tick_khz = 100000, .overruns = true
#define CARD		.clock = 0x5a8b4, .tick_khz = 100000
#define APU_GFX10(reg)	.clock = reg, .tick_khz = 100000, .overruns = true, .apu = true
#define APU		.clock = 0x5a8b4, .tick_khz = 99810, .apu = true

#define LAST(block, event)	{ GPUPERF_BLOCK_##block, event }

static const struct spm_last_event small_navi2[] = { LAST(GCR, 109), {} };
static const struct spm_last_event apu_navi2[] = { LAST(GCR, 109), LAST(CHA, 31), {} };
static const struct spm_last_event navi33[] = { LAST(SC, 666), LAST(PC, 46), {} };

static const struct spm_last_event phoenix[] = {
	LAST(GCR, 125), LAST(CHA, 31), LAST(SC, 666), LAST(PC, 46), {}
};

static const struct spm_last_event strixhalo[] = {
	LAST(GL2C, 270), LAST(DB, 392), LAST(SC, 674), LAST(TCP, 78), LAST(TD, 207), {}
};

#define GC GPUPERF_GC

/*
 * Shapes are from PAL. It lacks Cyan Skillfish, Van Gogh, Krackan and Navi44, so those are
 * from Mesa's dumps and from product data, neither of which counts the L2 arbiters.
 */
static const struct spm_chip chips[] = {
	/*                                      MHz   SEs SAs WGPs RBs GL2As GL2Cs SDMAs */
	{ "navi10",    GC(10, 1, 10), &gfx10,   2100, 2,  2,  5,   4,  4,    16,   2,
	  CARD_GFX10, .wgps_above = 3 },
	{ "navi12",    GC(10, 1, 2),  &gfx10,   1600, 2,  2,  5,   4,  4,    16,   2,
	  CARD_GFX10, .wgps_above = 3 },
	{ "navi14",    GC(10, 1, 1),  &gfx10,   1900, 1,  2,  6,   4,  2,    8,    2,
	  CARD_GFX10, .wgps_above = 3 },
	{ "skillfish", GC(10, 1, 3),  &gfx10,   2000, 2,  2,  5,   4,  0,    16,   2,
	  APU_GFX10(0x5ac14), .wgps_above = 3 },
	{ "skillfish", GC(10, 1, 4),  &gfx10,   2000, 2,  2,  5,   4,  0,    16,   2,
	  APU_GFX10(0x5ac14), .wgps_above = 3 },
	{ "navi21",    GC(10, 3, 0),  &gfx10_3, 2475, 4,  2,  5,   2,  4,    16,   2,
	  CARD_GFX10 },
	{ "navi22",    GC(10, 3, 2),  &gfx10_3, 2600, 2,  2,  5,   2,  2,    12,   2,
	  CARD_GFX10, .last_events = small_navi2 },
	{ "navi23",    GC(10, 3, 4),  &gfx10_3, 2650, 2,  2,  4,   2,  2,    8,    2,
	  CARD_GFX10, .last_events = small_navi2 },
	{ "navi24",    GC(10, 3, 5),  &gfx10_3, 2825, 1,  2,  4,   1,  2,    8,    1,
	  CARD_GFX10, .last_events = small_navi2 },
	{ "vangogh",   GC(10, 3, 1),  &gfx10_3, 1600, 1,  1,  4,   2,  0,    4,    1,
	  APU_GFX10(0x5a894), .last_events = apu_navi2 },
	{ "rembrandt", GC(10, 3, 3),  &gfx10_3, 2400, 1,  2,  3,   2,  4,    4,    1,
	  APU_GFX10(0x5a894), .last_events = apu_navi2 },
	{ "raphael",   GC(10, 3, 6),  &gfx10_3, 2200, 1,  1,  1,   1,  2,    2,    1,
	  APU_GFX10(0x5a8b4), .last_events = apu_navi2 },
	{ "mendocino", GC(10, 3, 7),  &gfx10_3, 1900, 1,  1,  1,   1,  2,    2,    1,
	  APU_GFX10(0x5a894), .last_events = apu_navi2 },
	{ "navi31",    GC(11, 0, 0),  &gfx11,   2371, 6,  2,  4,   2,  4,    24,   2,
	  CARD, .overruns = true },
	{ "navi32",    GC(11, 0, 3),  &gfx11,   2550, 3,  2,  5,   2,  2,    16,   2,
	  CARD },
	{ "navi33",    GC(11, 0, 2),  &gfx11,   2356, 2,  2,  4,   2,  2,    8,    2,
	  CARD, .last_events = navi33 },
	{ "phoenix",   GC(11, 0, 1),  &gfx11,   2800, 1,  2,  3,   2,  4,    4,    1,
	  APU, .last_events = phoenix },
	{ "phoenix2",  GC(11, 0, 4),  &gfx11,   2800, 1,  1,  2,   1,  4,    4,    1,
	  APU, .last_events = phoenix },
	{ "strix",     GC(11, 5, 0),  &gfx11_5, 2900, 1,  2,  4,   2,  4,    4,    1,
	  APU },
	{ "strixhalo", GC(11, 5, 1),  &gfx11_5, 2900, 2,  2,  5,   2,  4,    8,    1,
	  APU, .last_events = strixhalo },
	{ "krackan",   GC(11, 5, 2),  &gfx11_5, 3000, 1,  2,  2,   1,  0,    4,    1,
	  APU },
	{ "krackan2",  GC(11, 5, 3),  &gfx11_5, 2900, 1,  1,  2,   1,  0,    2,    1,
	  APU },
	{ "navi44",    GC(12, 0, 0),  &gfx12,   3130, 2,  2,  4,   2,  0,    16,   2,
	  CARD },
	{ "navi48",    GC(12, 0, 1),  &gfx12,   2460, 4,  2,  4,   2,  4,    32,   2,
	  CARD },
};

/* A GC version without its revision names the generation. */
static const char *explain_unknown(u32 gc_version)
{
	if (!gc_version)
		return "the GPU's GC version is not known, and only that tells its die";
	if (gc_version < GC(10, 1, 0))
		return "the GPU is older than Navi 10, the first whose counters gpuperf can stream";

	for (const struct spm_chip *chip = chips; chip < chips + ARRAY_SIZE(chips); chip++)
		if (chip->gc_version >> 8 == gc_version >> 8)
			return chip->gen->unknown_die;
	return "the GPU is of a generation that is newer than gpuperf; update gpuperf";
}

/*
 * A new die is not run as its relatives: its clock may be in another register,
 * and its events may have other numbers.
 */
const struct spm_chip *spm_chip_find(u32 gc_version, const char **why)
{
	for (const struct spm_chip *chip = chips; chip < chips + ARRAY_SIZE(chips); chip++)
		if (chip->gc_version == gc_version)
			return chip;
	*why = explain_unknown(gc_version);
	return NULL;
}
