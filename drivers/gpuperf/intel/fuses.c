// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the values of fuses and straps mean.
 */
#include <linux/kernel.h>

#include "gpu.h"

#define EU_FUSE_BITS	8

/* The crystal's rate, or 0 for a code that names none. */
u64 intel_crystal_hz(u32 rpm_config0)
{
	static const u32 hz[8] = { 24000000, 19200000, 38400000, 25000000 };

	return hz[FIELD_GET(RPM_CONFIG0_CRYSTAL, rpm_config0)];
}

/* The fuse has eight bits, so where a core has sixteen EUs each stands for a pair. */
u32 intel_eu_mask(u32 fuse, unsigned int eus_per_core, bool inverted)
{
	unsigned int per_bit = eus_per_core / EU_FUSE_BITS;
	u32 mask = 0;

	if (inverted)
		fuse = ~fuse;
	for (unsigned int eu = 0; eu < eus_per_core; eu++)
		if (fuse & BIT(eu / per_bit))
			mask |= BIT(eu);
	return mask;
}

/* Slices with at least one XeCore. */
unsigned int intel_count_slices(const unsigned long *cores, unsigned int cores_per_slice)
{
	unsigned int core = find_first_bit(cores, INTEL_MAX_CORES);
	unsigned int slices = 0;

	for (; core < INTEL_MAX_CORES; slices++)
		core = find_next_bit(cores, INTEL_MAX_CORES, roundup(core + 1, cores_per_slice));
	return slices;
}

/* Whether an empty slice comes before one that has XeCores. */
bool intel_slices_have_gap(const unsigned long *cores, unsigned int cores_per_slice)
{
	unsigned int last = find_last_bit(cores, INTEL_MAX_CORES) / cores_per_slice;

	return intel_count_slices(cores, cores_per_slice) <= last;
}
