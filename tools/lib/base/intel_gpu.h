/* SPDX-License-Identifier: MIT */
/* An Intel GPU as i915 and xe describe it, to a program or through an IGT file. */
#ifndef LIB_BASE_INTEL_GPU_H
#define LIB_BASE_INTEL_GPU_H

#include <stdbool.h>
#include <stdint.h>

#include <gpuperf/intel_platforms.h>

#define GP_INTEL_MAX_CORES 128

/* Under GuC submission, the other bits of a context id change as the context moves. */
#define GP_GUC_CONTEXT_MASK 0x7fff80

/* The cores of a tile, numbered through all its slices, and the EUs that each has. */
struct gp_intel_cores {
	uint64_t mask[GP_INTEL_MAX_CORES / 64];
	uint64_t eus;
};

/* i915's topology. Three bitmaps follow: slices at 0, and the other two at their offsets. */
struct gp_intel_topology {
	uint16_t flags;
	uint16_t slices;
	uint16_t cores_per_slice;
	uint16_t eus_per_core;
	uint16_t core_offset;
	uint16_t core_stride;
	uint16_t eu_offset;
	uint16_t eu_stride;
};

/* Returns false if the bitmaps do not fit the payload, or show no EU. */
bool gp_intel_topology_read(const uint8_t *payload, size_t size, struct gp_intel_cores *cores);

/* Set the version, platform and chip. */
void gp_intel_identify(struct gpuperf_device_info *info, const struct gpuperf_intel_die *die,
		       const struct gp_intel_cores *cores);

#endif /* LIB_BASE_INTEL_GPU_H */
