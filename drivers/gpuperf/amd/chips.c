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
	.clock = 0x5ac08,						\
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
	.clock = 0x5a8b4,						\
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

static const struct spm_generation gfx10 = { .gfx = GFX10, .ip_version = 1010, FAMILY_GFX10 };
static const struct spm_generation gfx11 = { .gfx = GFX11, .ip_version = 1100, FAMILY_GFX11 };
static const struct spm_generation gfx11_5 = { .gfx = GFX11_5, .ip_version = 1150, FAMILY_GFX11 };

static const struct spm_generation gfx10_3 = {
	.gfx = GFX10_3,
	.ip_version = 1030,
	FAMILY_GFX10,
	.user_sa_disable = 0x08928,
};

static const struct spm_generation gfx12 = {
	.gfx = GFX12,
	.ip_version = 1200,
	FROM_GFX11,
	.global_mux = { 0x37220, 0x37224, 128 },
	.se_mux = { 0x37228, 0x3722c, 128 },
	.sqg_events = { SPI_SQG_EVENT_CTL, SPI_SQG_EVENTS },
	.pointer_unit = 1,
	.global_pads = true,
};

#define IDS(...) ((const u16[]){ __VA_ARGS__, 0 })

static const struct spm_chip chips[] = {
	{
		.name = "navi10", .gen = &gfx10, .max_mhz = 2100,
		.device_ids = IDS(0x7310, 0x7312, 0x7318, 0x7319, 0x731a, 0x731b, 0x731e, 0x731f),
		.ses = 2, .wgps = 5, .wgps_above = 3, .rbs = 4, .gl2as = 4, .gl2cs = 16, .sdmas = 2,
		.overruns = true,
	}, {
		.name = "navi21", .gen = &gfx10_3, .max_mhz = 2475,
		.device_ids = IDS(0x73a0, 0x73a1, 0x73a2, 0x73a3, 0x73a5, 0x73a8, 0x73a9, 0x73ab,
				  0x73ac, 0x73ad, 0x73ae, 0x73af, 0x73bf),
		.ses = 4, .wgps = 5, .wgps_above = 5, .rbs = 2, .gl2as = 4, .gl2cs = 16, .sdmas = 2,
		.overruns = true,
	}, {
		.name = "navi31", .gen = &gfx11, .max_mhz = 2371, .device_ids = IDS(0x744b, 0x744c),
		.ses = 6, .wgps = 4, .wgps_above = 4, .rbs = 2, .gl2as = 4, .gl2cs = 24, .sdmas = 2,
		.overruns = true,
	}, {
		.name = "navi33", .gen = &gfx11, .max_mhz = 2356, .device_ids = IDS(0x7480),
		.ses = 2, .wgps = 4, .wgps_above = 4, .rbs = 2, .gl2as = 2, .gl2cs = 8, .sdmas = 2,
		.last_events = { { GPUPERF_BLOCK_SC, 666 }, { GPUPERF_BLOCK_PC, 46 } },
	}, {
		.name = "strix", .gen = &gfx11_5, .max_mhz = 2900, .device_ids = IDS(0x150e),
		.ses = 1, .wgps = 4, .wgps_above = 4, .rbs = 2, .gl2as = 4, .gl2cs = 4, .sdmas = 1,
	}, {
		.name = "navi48", .gen = &gfx12, .max_mhz = 2460, .device_ids = IDS(0x7550, 0x7551),
		.ses = 4, .wgps = 4, .wgps_above = 4, .rbs = 2, .gl2as = 4, .gl2cs = 32, .sdmas = 2,
	},
};

const struct spm_chip *spm_chip_find(u16 device_id)
{
	for (const struct spm_chip *chip = chips; chip < chips + ARRAY_SIZE(chips); chip++)
		for (const u16 *id = chip->device_ids; *id; id++)
			if (*id == device_id)
				return chip;
	return NULL;
}
