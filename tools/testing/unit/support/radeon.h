/* SPDX-License-Identifier: GPL-2.0-only */
/* A native AMD GPU as the library sees it, whose samples go to the desk's analysis. */
#ifndef SUPPORT_RADEON_H
#define SUPPORT_RADEON_H

#include <gpuperf/amd_blocks.h>

#include "desk.h"
#include "native/native.h"

struct radeon {
	struct native_gpu *native;
	struct file *file;
	struct gpuperf_device_info info;
	struct gpuperf_property properties[128];
	struct gpuperf_gpu gpu;
	struct gpuperf_catalog *catalog;
	/* What was configured last. */
	struct gpuperf_config config;
	struct desk_sampling sampled;
};

void radeon_open(struct radeon *radeon, const char *spec);
void radeon_close(struct radeon *radeon);

/* The value of a property, or 0 if the GPU has none. */
uint64_t radeon_property(const struct radeon *radeon, unsigned int id, unsigned int index);

/* Configure the unit with @set, for a sample every @interval shader clocks. */
void radeon_configure(struct radeon *radeon, const struct gpuperf_set *set, uint32_t interval);

/* Run it for about @count samples, with the truth cleared first, and feed them to the desk. */
void radeon_sample(struct radeon *radeon, unsigned int count);

#endif
