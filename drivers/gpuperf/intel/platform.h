/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How each platform is programmed.
 */
#ifndef GPUPERF_INTEL_PLATFORM_H
#define GPUPERF_INTEL_PLATFORM_H

#include <linux/bits.h>
#include <linux/types.h>

#include <gpuperf/intel_platforms.h>

#define INTEL_MAX_TILES		2
#define INTEL_MAX_OAMS		3

enum intel_feature {
	/* Fuses for EUs and media engines are set for what is absent. */
	INTEL_DISABLE_FUSES	= BIT(0),
	/* One interrupt master register stands above those of the tiles. */
	INTEL_TILE_INTERRUPTS	= BIT(1),
	/* The MMIO trigger, and reporting of bytes per clock. */
	INTEL_OA_TRIGGER	= BIT(2),
	/* The OA unit's TLB is invalidated by a register. */
	INTEL_OA_TLB		= BIT(3),
	/* Compute engines alone, on one or more tiles. */
	INTEL_COMPUTE_ONLY	= BIT(4),
	/* GMD_ID, a separate media GT, and a semaphore for steering. */
	INTEL_GMD		= BIT(5),
	/* PEC counters, a 64-bit engine timestamp, and no report across OAG's wrap. */
	INTEL_XE2		= BIT(6),
	INTEL_XE3		= BIT(7),
	/* Wa_1508761755: clock gating in the EUs upsets their NOA signals. */
	INTEL_WA_OA_GATING	= BIT(8),
	/* Wa_22016596838: likewise for stall sampling. */
	INTEL_WA_STALL_GATING	= BIT(9),
	/* Wa_22018444074: page table access through the BAR can hang the GPU. */
	INTEL_WA_GGTT_HANG	= BIT(10),
	/* Wa_15015404425: four dummy writes go before each read. */
	INTEL_WA_READ_FLUSH	= BIT(11),
	/* Wa_18041344222: stall sampling needs a switch set if the slices have a gap. */
	INTEL_WA_SLICE_GAP	= BIT(12),
};

/**
 * struct intel_hw - one platform's row
 * @features: &enum intel_feature
 * @oag_formats: a bit for each &enum gpuperf_format_id that OAG has
 * @frequency_caps: the register with the fused clock limits
 * @dma_bits: width of a bus address
 * @geometry_fuses: registers that hold the mask of XeCores with geometry
 * @compute_fuses: likewise for compute
 * @nr_oams: media units
 * @pat: index of the page attributes that make GPU writes coherent
 * @stall_mocs: index of the uncached memory object setting
 */
struct intel_hw {
	u32 features;
	u32 oag_formats;
	u32 frequency_caps;
	u8 dma_bits;
	u8 geometry_fuses;
	u8 compute_fuses;
	u8 nr_oams;
	u8 pat;
	u8 stall_mocs;
};

const struct intel_hw *intel_hw(enum gpuperf_intel_platform_id platform);

#endif /* GPUPERF_INTEL_PLATFORM_H */
