/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Figures that the equations of Xe2 and later use and no fuse holds, shared by the
 * driver and the library. The equations come from Intel's metrics-discovery
 * library, and so do these ratios.
 */
#ifndef GPUPERF_INTEL_FIGURES_H
#define GPUPERF_INTEL_FIGURES_H

#include <gpuperf/intel_platforms.h>

#define GPUPERF_BANKS_PER_L3_NODE	4
#define GPUPERF_BANKS_PER_COPY_ENGINE	8
#define GPUPERF_XE3_PIXEL_PER_SLICE	2

#define GPUPERF_INTEL_DERIVED_FIGURES	7

/* How many runs of @width bits in @banks are not empty. */
static inline __u32 gpuperf_count_bank_groups(__u64 banks, __u32 width)
{
	__u32 count = 0;

	for (; banks; banks >>= width)
		count += !!(banks & ((1U << width) - 1));
	return count;
}

/* Write the figures of a tile that has these L3 @banks and this many @slices. Returns how many. */
static inline __u32 gpuperf_intel_derive_figures(const struct gpuperf_intel_die *die, __u16 tile,
						 __u64 banks, __u64 slices,
						 struct gpuperf_property *out)
{
	const __u16 assumed = GPUPERF_PROPERTY_ASSUMED;
	__u32 nodes = gpuperf_count_bank_groups(banks, GPUPERF_BANKS_PER_L3_NODE);
	__u64 pixel_pipes = slices * GPUPERF_XE3_PIXEL_PER_SLICE;
	const struct gpuperf_property figures[GPUPERF_INTEL_DERIVED_FIGURES] = {
		{ GPUPERF_PROP_COPY_ENGINES, tile, 0, 0,
		  gpuperf_count_bank_groups(banks, GPUPERF_BANKS_PER_COPY_ENGINE) },
		{ GPUPERF_PROP_L3_BANKS, tile, 0, 0, gpuperf_count_bank_groups(banks, 1) },
		{ GPUPERF_PROP_L3_NODES, tile, 0, 0, nodes },
		{ GPUPERF_PROP_SQIDI, tile, 0, die->sqidis ? assumed : 0, die->sqidis ?: nodes },
		/* Only Xe3's equations use the last three. */
		{ GPUPERF_PROP_GEOMETRY_PIPES, tile, 0, assumed, slices },
		{ GPUPERF_PROP_COLOR_PIPES, tile, 0, assumed, pixel_pipes },
		{ GPUPERF_PROP_DEPTH_PIPES, tile, 0, assumed, pixel_pipes },
	};
	__u32 count = GPUPERF_INTEL_DERIVED_FIGURES - (die->ip_version < 3000 ? 3 : 0);

	for (__u32 i = 0; i < count; i++)
		out[i] = figures[i];
	return count;
}

#endif /* GPUPERF_INTEL_FIGURES_H */
