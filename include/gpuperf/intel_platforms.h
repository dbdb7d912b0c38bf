/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a PCI id says about an Intel GPU, shared by the driver and the library.
 */
#ifndef GPUPERF_INTEL_PLATFORMS_H
#define GPUPERF_INTEL_PLATFORMS_H

#include <gpuperf/intel_formats.h>

#define GPUPERF_INTEL_VENDOR_ID		0x8086

/* Parts with at most this many EUs take gpuperf_intel_die.small_chip. */
#define GPUPERF_INTEL_SMALL_EUS		64

enum gpuperf_intel_platform_id {
	GPUPERF_INTEL_TGL,
	GPUPERF_INTEL_RKL,
	GPUPERF_INTEL_ADL,
	GPUPERF_INTEL_DG1,
	GPUPERF_INTEL_DG2,
	GPUPERF_INTEL_PVC,
	GPUPERF_INTEL_MTL,
	GPUPERF_INTEL_ARL,
	GPUPERF_INTEL_LNL,
	GPUPERF_INTEL_BMG,
	GPUPERF_INTEL_PTL,
	GPUPERF_INTEL_WCL,
	GPUPERF_INTEL_PLATFORMS
};

/**
 * struct gpuperf_intel_platform - what the dies of one platform share
 * @name: &gpuperf_device_info.platform
 * @oag_format: the &enum gpuperf_format_id that its OAG metric sets use
 * @oam_format: likewise for media sets, or 0 if it has no media unit
 * @stall_format: that of its EU stall records, or 0
 * @cores_per_slice: XeCores (dual subslices) in a full slice
 * @eus_per_core: EUs in a full XeCore
 * @threads_per_eu: hardware threads
 * @oa_counts_crystal: report timestamps count the crystal, which as shipped runs at
 *	twice the engine timestamp's rate. Elsewhere the two rates are equal
 * @context_valid_on_switch: %GPUPERF_INTEL_REPORT_CONTEXT_VALID is set only in a
 *	report that switches a context in. Elsewhere it is clear only while idle
 */
struct gpuperf_intel_platform {
	const char *name;
	__u8 oag_format;
	__u8 oam_format;
	__u8 stall_format;
	__u8 cores_per_slice;
	__u8 eus_per_core;
	__u8 threads_per_eu;
	__u8 oa_counts_crystal;
	__u8 context_valid_on_switch;
};

/**
 * struct gpuperf_intel_die - the PCI ids that share a version and metric sets
 * @platform: an &enum gpuperf_intel_platform_id
 * @ip_version: graphics version times 100. From Meteor Lake, a register has the last word
 * @chip: the vendor's metric sets are in oa-CHIP.xml
 * @small_chip: the same for parts with few EUs, where that differs; else NULL
 * @sqidis: memory interface queues, where there is not one for each L3 node; else 0
 * @ids: PCI device ids, up to the first 0
 */
struct gpuperf_intel_die {
	__u16 platform;
	__u16 ip_version;
	const char *chip;
	const char *small_chip;
	__u16 sqidis;
	__u16 ids[20];
};

#define ROW(id, name, oag, oam, stall, ...) \
	[GPUPERF_INTEL_##id] = { name, GPUPERF_FORMAT_##oag, GPUPERF_FORMAT_##oam, \
				 GPUPERF_FORMAT_##stall, __VA_ARGS__ }

static inline const struct gpuperf_intel_platform *
gpuperf_intel_platform(const struct gpuperf_intel_die *die)
{
	static const struct gpuperf_intel_platform platforms[] = {
		ROW(TGL, "tgl", A32U40_A4U32_B8_C8, DEFAULT, DEFAULT, 6, 16, 7, 0, 0),
		ROW(RKL, "rkl", A32U40_A4U32_B8_C8, DEFAULT, DEFAULT, 6, 16, 7, 0, 0),
		ROW(ADL, "adl", A32U40_A4U32_B8_C8, DEFAULT, DEFAULT, 6, 16, 7, 0, 0),
		ROW(DG1, "dg1", A32U40_A4U32_B8_C8, DEFAULT, DEFAULT, 6, 16, 7, 0, 0),
		ROW(DG2, "dg2", A24U40_A14U32_B8_C8, DEFAULT, DEFAULT, 4, 16, 8, 1, 1),
		ROW(PVC, "pvc", A24U40_A14U32_B8_C8, DEFAULT, STALL_PVC, 8, 8, 8, 1, 1),
		ROW(MTL, "mtl", A24U40_A14U32_B8_C8, MPEC8U32_B8_C8, DEFAULT, 4, 16, 8, 1, 1),
		ROW(ARL, "arl", A24U40_A14U32_B8_C8, MPEC8U32_B8_C8, DEFAULT, 4, 16, 8, 1, 1),
		ROW(LNL, "lnl", PEC64U64, MPEC8U32_B8_C8, STALL_XE2, 4, 8, 8, 0, 1),
		ROW(BMG, "bmg", PEC64U64, MPEC8U32_B8_C8, STALL_XE2, 4, 8, 8, 0, 1),
		ROW(PTL, "ptl", PEC64U64, MPEC8U32_B8_C8, STALL_XE2, 6, 8, 10, 0, 1),
		ROW(WCL, "wcl", PEC64U64, MPEC8U32_B8_C8, STALL_XE2, 6, 8, 10, 0, 1),
	};

	return &platforms[die->platform];
}

#undef ROW
#define ROW(platform, version, chip, small_chip, ...) \
	{ GPUPERF_INTEL_##platform, version, chip, small_chip, 0, { __VA_ARGS__ } }
#define SMALL_XE3(platform, version, ...) \
	{ GPUPERF_INTEL_##platform, version, "ptl", NULL, 2, { __VA_ARGS__ } }

static const struct gpuperf_intel_die gpuperf_intel_dies[] = {
	ROW(TGL, 1200, "tglgt1", NULL, 0x9a60, 0x9a68, 0x9a70),
	ROW(TGL, 1200, "tglgt2", NULL, 0x9a40, 0x9a49, 0x9a59, 0x9a78, 0x9ac0, 0x9ac9,
	    0x9ad9, 0x9af8),
	ROW(RKL, 1200, "rkl", NULL, 0x4c80, 0x4c8a, 0x4c8b, 0x4c8c, 0x4c90, 0x4c9a),
	/* Each of Alder Lake's P, S and N has its own sets. Raptor Lake's ids begin with 0xa7. */
	ROW(ADL, 1200, "adl", NULL, 0x4626, 0x4628, 0x462a, 0x46a0, 0x46a1, 0x46a2, 0x46a3,
	    0x46a6, 0x46a8, 0x46aa, 0x46b0, 0x46b1, 0x46b2, 0x46b3, 0x46c0, 0x46c1, 0x46c2,
	    0x46c3),
	ROW(ADL, 1200, "adl", NULL, 0xa720, 0xa721, 0xa7a0, 0xa7a1, 0xa7a8, 0xa7a9, 0xa7aa,
	    0xa7ab, 0xa7ac, 0xa7ad),
	ROW(ADL, 1200, "adls", NULL, 0x4680, 0x4682, 0x4688, 0x468a, 0x468b, 0x4690, 0x4692,
	    0x4693, 0xa780, 0xa781, 0xa782, 0xa783, 0xa788, 0xa789, 0xa78a, 0xa78b),
	ROW(ADL, 1200, "adln", NULL, 0x46d0, 0x46d1, 0x46d2, 0x46d3, 0x46d4),
	ROW(DG1, 1210, "dg1", NULL, 0x4905, 0x4906, 0x4907, 0x4908, 0x4909),
	ROW(DG2, 1255, "acmgt3", NULL, 0x5690, 0x5691, 0x5692, 0x56a0, 0x56a1, 0x56a2,
	    0x56be, 0x56bf, 0x56c0, 0x56c2),
	ROW(DG2, 1255, "acmgt1", NULL, 0x5693, 0x5694, 0x5695, 0x56a5, 0x56a6, 0x56b0,
	    0x56b1, 0x56ba, 0x56bb, 0x56bc, 0x56bd, 0x56c1),
	ROW(DG2, 1255, "acmgt2", NULL, 0x5696, 0x5697, 0x56a3, 0x56a4, 0x56b2, 0x56b3),
	ROW(PVC, 1260, "pvc", NULL, 0x0b69, 0x0b6e, 0x0bd4, 0x0bd5, 0x0bd6, 0x0bd7, 0x0bd8,
	    0x0bd9, 0x0bda, 0x0bdb, 0x0be0, 0x0be1, 0x0be5),
	ROW(MTL, 1270, "mtlgt3", "mtlgt2", 0x7d40, 0x7d45, 0x7d60),
	ROW(MTL, 1271, "mtlgt3", "mtlgt2", 0x7d55, 0x7dd5),
	ROW(ARL, 1270, "arlgt2", "arlgt1", 0x7d41, 0x7d67, 0xb640),
	ROW(ARL, 1274, "arlgt2", "arlgt1", 0x7d51, 0x7dd1),
	ROW(LNL, 2004, "lnl", NULL, 0x6420, 0x64a0, 0x64b0),
	ROW(BMG, 2001, "bmg", NULL, 0xe202, 0xe209, 0xe20b, 0xe20c, 0xe20d, 0xe210, 0xe211,
	    0xe212, 0xe216),
	ROW(BMG, 2002, "bmg", NULL, 0xe220, 0xe221, 0xe222, 0xe223),
	ROW(PTL, 3000, "ptl", NULL, 0xb080, 0xb081, 0xb082, 0xb083, 0xb084, 0xb085, 0xb086,
	    0xb087, 0xb08f, 0xb0b0),
	SMALL_XE3(PTL, 3001, 0xb090, 0xb0a0),
	SMALL_XE3(WCL, 3003, 0xfd80, 0xfd81),
};

/* Every die in turn, and NULL after the last. */
static inline const struct gpuperf_intel_die *gpuperf_intel_die_at(__u32 index)
{
	if (index >= sizeof(gpuperf_intel_dies) / sizeof(*gpuperf_intel_dies))
		return NULL;
	return &gpuperf_intel_dies[index];
}

#undef SMALL_XE3
#undef ROW

/* The die with this PCI device id, or NULL. */
static inline const struct gpuperf_intel_die *gpuperf_intel_die(__u32 device_id)
{
	for (__u32 i = 0; gpuperf_intel_die_at(i); i++)
		for (const __u16 *id = gpuperf_intel_die_at(i)->ids; *id; id++)
			if (*id == device_id)
				return gpuperf_intel_die_at(i);
	return NULL;
}

/* The name of the metric sets for a part with @eus enabled EUs. */
static inline const char *gpuperf_intel_chip(const struct gpuperf_intel_die *die, __u32 eus)
{
	return die->small_chip && eus <= GPUPERF_INTEL_SMALL_EUS ? die->small_chip : die->chip;
}

#endif /* GPUPERF_INTEL_PLATFORMS_H */
