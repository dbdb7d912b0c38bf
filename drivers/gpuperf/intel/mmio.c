// SPDX-License-Identifier: GPL-2.0-only
/*
 * Register access within a GT.
 */
#include <linux/errno.h>
#include <linux/minmax.h>

#include "gpu.h"

#define FLUSH_WRITES	4
#define MAX_PAUSE_US	1000U

/* Where a GT's register is in the BAR. */
u32 intel_address(const struct intel_gt *gt, u32 reg)
{
	return gt->tile * TILE_SIZE + reg + (reg < GT_LOCAL_END ? gt->offset : 0);
}

void intel_write(const struct intel_gt *gt, u32 reg, u32 value)
{
	gpuperf_write32(gt->gpu->host, intel_address(gt, reg), value);
}

/* For a register that reading changes. */
u32 intel_read_once(const struct intel_gt *gt, u32 reg)
{
	if (intel_has(gt->gpu, INTEL_WA_READ_FLUSH))
		for (int i = 0; i < FLUSH_WRITES; i++)
			intel_write(gt, READ_FLUSH, 0);

	return gpuperf_read32(gt->gpu->host, intel_address(gt, reg));
}

/*
 * A failed read gives all ones, but so do a full fuse mask and a timestamp about
 * to carry. Asking again keeps one failure from passing for either.
 */
u32 intel_read(const struct intel_gt *gt, u32 reg)
{
	u32 value = intel_read_once(gt, reg);

	return value == INTEL_DEAD ? intel_read_once(gt, reg) : value;
}

/* Sleep until the bits in @mask equal @value. */
int intel_wait(const struct intel_gt *gt, u32 reg, u32 mask, u32 value, u32 timeout_us)
{
	struct gpuperf_host *host = gt->gpu->host;
	u32 waited = 0;

	for (;;) {
		u32 pause = clamp(waited, 1U, MAX_PAUSE_US);
		u32 now = intel_read(gt, reg);

		if (now == INTEL_DEAD)
			return -EIO;
		if ((now & mask) == value)
			return 0;
		if (waited >= timeout_us)
			return -ETIMEDOUT;
		host->ops->delay(host, pause, true);
		waited += pause;
	}
}

/* Turn the result of an access to @reg into a refusal. Passes 0 through. */
int intel_refuse(const struct intel_gt *gt, u32 reg, int err, struct gpuperf_refusal *why)
{
	if (!err)
		return 0;
	return gpuperf_refuse(why, err == -ETIMEDOUT ? GPUPERF_REASON_TIMEOUT :
			      GPUPERF_REASON_UNRESPONSIVE, GPUPERF_NO_INDEX,
			      intel_address(gt, reg));
}
