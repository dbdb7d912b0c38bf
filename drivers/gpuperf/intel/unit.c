// SPDX-License-Identifier: GPL-2.0-only
/*
 * What every Intel unit tells the core about itself.
 */
#include <linux/kernel.h>

#include "gpu.h"

/* Fill in a unit's id, name and clock. */
void intel_unit_identify(struct gpuperf_unit_desc *desc, const struct intel_gt *gt,
			 enum gpuperf_unit_type type, unsigned int instance)
{
	struct gpuperf_unit_info *info = &desc->info;
	int len;

	if (type == GPUPERF_UNIT_OAM)
		len = scnprintf(info->name, sizeof(info->name), "oam%u", instance);
	else
		len = scnprintf(info->name, sizeof(info->name), "%s",
				type == GPUPERF_UNIT_OAG ? "oag" : "stall");
	if (gt->tile)
		scnprintf(info->name + len, sizeof(info->name) - len, "@%u", gt->tile);

	info->id = GPUPERF_UNIT_ID(type, gt->tile, instance);
	info->tick_hz = intel_tick_hz(gt);
	info->min_ring_size = GPUPERF_MIN_RING_SIZE;
	desc->clock_bits = intel_clock_bits(gt);
}
