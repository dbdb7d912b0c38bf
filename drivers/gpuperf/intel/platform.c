// SPDX-License-Identifier: GPL-2.0-only
/*
 * How each platform is programmed. PCI ids are in <gpuperf/intel_platforms.h>.
 */
#include "gpu.h"

#define XE_LP_FORMATS	GENMASK(GPUPERF_FORMAT_A32U40_A4U32_B8_C8, GPUPERF_FORMAT_A12)
#define XE_HP_FORMATS	BIT(GPUPERF_FORMAT_A24U40_A14U32_B8_C8)
#define XE2_FORMATS	GENMASK(GPUPERF_FORMAT_PEC36U64_G1_4_G2_32, GPUPERF_FORMAT_PEC64U64)

#define XE_HP_FEATURES	(INTEL_TILE_INTERRUPTS | INTEL_OA_TRIGGER)

#define XE_LP(more) {									\
	.features = INTEL_DISABLE_FUSES | INTEL_OA_TLB | (more),			\
	.oag_formats = XE_LP_FORMATS, .frequency_caps = FREQUENCY_CAPS,			\
	.dma_bits = 39, .geometry_fuses = 1,						\
}

#define XE_LPG {									\
	.features = XE_HP_FEATURES | INTEL_OA_TLB | INTEL_GMD | INTEL_WA_GGTT_HANG,	\
	.oag_formats = XE_HP_FORMATS, .frequency_caps = FREQUENCY_CAPS_MTL,		\
	.dma_bits = 46, .geometry_fuses = 1, .compute_fuses = 1, .nr_oams = 1, .pat = 3,\
}

#define XE2(oams, more) {								\
	.features = XE_HP_FEATURES | INTEL_GMD | INTEL_XE2 | (more),			\
	.oag_formats = XE2_FORMATS, .frequency_caps = FREQUENCY_CAPS_MTL,		\
	.dma_bits = 46, .geometry_fuses = 3, .compute_fuses = 3, .nr_oams = (oams),	\
	.pat = 2, .stall_mocs = 3,							\
}

static const struct intel_hw platforms[GPUPERF_INTEL_PLATFORMS] = {
	[GPUPERF_INTEL_TGL] = XE_LP(0),
	[GPUPERF_INTEL_RKL] = XE_LP(0),
	[GPUPERF_INTEL_ADL] = XE_LP(0),
	[GPUPERF_INTEL_DG1] = XE_LP(INTEL_TILE_INTERRUPTS),
	[GPUPERF_INTEL_DG2] = {
		.features = XE_HP_FEATURES | INTEL_OA_TLB | INTEL_WA_OA_GATING,
		.oag_formats = XE_HP_FORMATS, .frequency_caps = FREQUENCY_CAPS,
		.dma_bits = 46, .geometry_fuses = 1, .compute_fuses = 1,
	},
	[GPUPERF_INTEL_PVC] = {
		.features = XE_HP_FEATURES | INTEL_COMPUTE_ONLY | INTEL_WA_STALL_GATING,
		.oag_formats = XE_HP_FORMATS, .frequency_caps = FREQUENCY_CAPS_PVC,
		.dma_bits = 52, .compute_fuses = 2, .stall_mocs = 1,
	},
	[GPUPERF_INTEL_MTL] = XE_LPG,
	[GPUPERF_INTEL_ARL] = XE_LPG,
	[GPUPERF_INTEL_LNL] = XE2(2, INTEL_WA_READ_FLUSH),
	[GPUPERF_INTEL_BMG] = XE2(3, 0),
	[GPUPERF_INTEL_PTL] = XE2(2, INTEL_XE3 | INTEL_WA_READ_FLUSH),
	[GPUPERF_INTEL_WCL] = XE2(2, INTEL_XE3 | INTEL_WA_READ_FLUSH),
};

const struct intel_hw *intel_hw(enum gpuperf_intel_platform_id platform)
{
	return &platforms[platform];
}
