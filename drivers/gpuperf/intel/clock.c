// SPDX-License-Identifier: GPL-2.0-only
/*
 * The clock behind report timestamps.
 */
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/units.h>

#include "gpu.h"

#define ENGINE_TIMESTAMP_BITS	36
#define READ_TRIES		3

/* An anchor's slope cannot describe a tick of more than 256 ns. No GPU is known to ship so. */
#define MIN_TICK_HZ		(4 * HZ_PER_MHZ)

/* Firmware may run the timestamp from a divider, and not from the crystal. */
static u64 divider_hz(const struct intel_gt *gt)
{
	u32 value = intel_read(gt, TIMESTAMP_OVERRIDE);

	if (value == INTEL_DEAD)
		return 0;
	return (FIELD_GET(TIMESTAMP_OVERRIDE_MHZ, value) + 1) * HZ_PER_MHZ +
	       HZ_PER_MHZ / (FIELD_GET(TIMESTAMP_OVERRIDE_FRACTION, value) + 1);
}

/* Find the clock rates of an awake GT. */
int intel_clock_probe(struct intel_gt *gt)
{
	u32 config = intel_read(gt, RPM_CONFIG0);
	unsigned int shift = 3 - FIELD_GET(RPM_CONFIG0_SHIFT, config);

	if (!intel_has(gt->gpu, INTEL_XE2) && intel_read(gt, CTC_MODE) & CTC_MODE_DIVIDER)
		gt->engine_hz = divider_hz(gt);
	else
		gt->engine_hz = intel_crystal_hz(config) >> shift;

	/* Wa_14015568240, Wa_18013179988: the OA unit ignores the shift. */
	gt->clock_shift = gt->gpu->platform->oa_counts_crystal ? shift : 0;
	return intel_tick_hz(gt) >= MIN_TICK_HZ && config != INTEL_DEAD ? 0 : -EIO;
}

unsigned int intel_clock_bits(const struct intel_gt *gt)
{
	return intel_has(gt->gpu, INTEL_XE2) ? 64 : ENGINE_TIMESTAMP_BITS + gt->clock_shift;
}

/*
 * Read the engine timestamp, scaled to report ticks. The low word is good if
 * the high word is the same after it as before, and @last_high, which the
 * caller keeps between calls, usually saves the read before.
 */
bool intel_clock_read(const struct intel_gt *gt, u32 *last_high, u64 *ticks)
{
	const struct intel_gpu *gpu = gt->gpu;

	for (int i = 0; i < READ_TRIES; i++) {
		u32 low = intel_read(gt, gt->engine + ENGINE_TIMESTAMP_LOW);
		u32 high = intel_read(gt, gt->engine + ENGINE_TIMESTAMP_HIGH);
		u64 engine = (u64)high << 32 | low;

		if (high == INTEL_DEAD && (low == INTEL_DEAD || !intel_has(gpu, INTEL_XE2)))
			return false;
		if (high == *last_high) {
			/* Round up, so that no report already taken seems to lie ahead. */
			*ticks = (((engine + 1) << gt->clock_shift) - 1) &
				 GENMASK_ULL(intel_clock_bits(gt) - 1, 0);
			return true;
		}
		*last_high = high;
	}
	return false;
}
