// SPDX-License-Identifier: GPL-2.0-only
/*
 * Access to registers that have a copy in each XeCore, through the GT's selector.
 */
#include <linux/errno.h>

#include "gpu.h"

#define SEMAPHORE_TIMEOUT_US	100
#define ALL_CORES		UINT_MAX

static int take_semaphore(struct intel_gt *gt)
{
	struct gpuperf_host *host = gt->gpu->host;
	bool unsure = false;

	for (int us = 0; us < SEMAPHORE_TIMEOUT_US; us++) {
		u32 value = intel_read_once(gt, STEER_SEMAPHORE);

		if (value == 1)
			return 0;
		if (value == INTEL_DEAD && unsure)
			return -EIO;
		unsure |= value == INTEL_DEAD;
		host->ops->delay(host, 1, false);
		WRITE_ONCE(gt->steer_waited_us, gt->steer_waited_us + 1);
	}

	/* Nobody holds it this long, so it was the read whose answer was lost that took it. */
	return unsure ? 0 : -ETIMEDOUT;
}

static u32 selector_for(const struct intel_gpu *gpu, unsigned int core)
{
	u32 group = core / gpu->platform->cores_per_slice;
	u32 instance = core % gpu->platform->cores_per_slice;

	if (intel_has(gpu, INTEL_GMD))
		return FIELD_PREP(STEER_GROUP_MTL, group) |
		       FIELD_PREP(STEER_INSTANCE_MTL, instance);
	return FIELD_PREP(STEER_GROUP, group) | FIELD_PREP(STEER_INSTANCE, instance);
}

/* The selector is put back afterwards, because i915 relies on where it points. */
static int access_one(struct intel_gt *gt, unsigned int core, u32 reg, u32 *value, bool write)
{
	u32 selector = intel_has(gt->gpu, INTEL_GMD) ? STEER_SELECTOR_MTL : STEER_SELECTOR;
	u32 found = intel_read(gt, selector);

	if (found == INTEL_DEAD)
		return -EIO;

	intel_write(gt, selector, selector_for(gt->gpu, core) | (write ? 0 : STEER_MULTICAST));
	if (write)
		intel_write(gt, reg, *value);
	else
		*value = intel_read(gt, reg);
	intel_write(gt, selector, found);

	return !write && *value == INTEL_DEAD ? -EIO : 0;
}

/* xe warns if it waits 10 us for the semaphore: hold it for one access, with interrupts off. */
static int access(struct intel_gt *gt, unsigned int core, u32 reg, u32 *value, bool write)
{
	bool semaphore = intel_has(gt->gpu, INTEL_GMD);
	unsigned long flags;
	int err;

	spin_lock_irqsave(&gt->steer_lock, flags);
	err = semaphore ? take_semaphore(gt) : 0;
	if (err)
		goto unlock;

	if (core == ALL_CORES)
		intel_write(gt, reg, *value);
	else
		err = access_one(gt, core, reg, value, write);

	if (semaphore)
		intel_write(gt, STEER_SEMAPHORE, 1);
unlock:
	spin_unlock_irqrestore(&gt->steer_lock, flags);
	return err;
}

int intel_core_read(struct intel_gt *gt, unsigned int core, u32 reg, u32 *value)
{
	return access(gt, core, reg, value, false);
}

int intel_core_write(struct intel_gt *gt, unsigned int core, u32 reg, u32 value)
{
	return access(gt, core, reg, &value, true);
}

/* Whoever narrows the selector widens it again before letting go, so this reaches all. */
int intel_cores_write(struct intel_gt *gt, u32 reg, u32 value)
{
	return access(gt, ALL_CORES, reg, &value, true);
}
