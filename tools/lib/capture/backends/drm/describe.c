// SPDX-License-Identifier: MIT
/* What is known of a GPU without opening it. */

#include <stdio.h>
#include <stdlib.h>

#include <gpuperf/intel_platforms.h>

#include "base/clock.h"
#include "drm.h"
#include "metrics/usage.h"

int gp_drm_describe(struct gpuperf_device *device)
{
	struct gpuperf_device_info *info = &device->info;
	const struct gpuperf_intel_die *die = info->vendor_id == GPUPERF_INTEL_VENDOR_ID ?
					      gpuperf_intel_die(info->device_id) : NULL;

	device->private = calloc(1, sizeof(struct gp_drm_device));
	device->units = malloc(sizeof(*device->units));
	if (!device->private || !device->units)
		return gp_no_memory();

	info->flags |= GPUPERF_DEVICE_NO_COUNTERS | GPUPERF_DEVICE_SHARED;
	info->nr_tiles = 1;
	info->nr_units = 1;
	snprintf(info->platform, sizeof(info->platform), "%s",
		 die ? gpuperf_intel_platform(die)->name : device->card.driver);
	snprintf(info->chip, sizeof(info->chip), "%s", die ? die->chip : device->card.driver);
	*device->units = (struct gpuperf_unit_info){
		.size = sizeof(*device->units),
		.id = GPUPERF_UNIT_ID(GPUPERF_UNIT_DRM, 0, 0),
		.flags = GPUPERF_UNIT_MARKERS,
		.tick_hz = NS_PER_S,
		.min_period_ns = 2 * NS_PER_MS,
		.max_period_ns = 3600 * NS_PER_S,
		.nr_formats = 1,
		.name = GP_DRM_UNIT,
	};
	return 0;
}

int gp_drm_describe_format(const struct gpuperf_device *device,
			   const struct gpuperf_unit_info *unit, uint32_t id,
			   struct gpuperf_format *format)
{
	if (id != GPUPERF_FORMAT_DEFAULT && id != GPUPERF_FORMAT_USAGE)
		return gp_fail(EOPNOTSUPP, "gpuperf%u %s has no counters, and only one format",
			       device->gpu.index, unit->name);
	*format = (struct gpuperf_format){
		GPUPERF_FORMAT_USAGE, GP_USAGE_COUNTERS * sizeof(uint64_t), GP_USAGE_SET,
		{ { GPUPERF_FIELD_A, .count = GP_USAGE_COUNTERS, .bits = 64, .bit_stride = 64 } },
	};
	return 0;
}
