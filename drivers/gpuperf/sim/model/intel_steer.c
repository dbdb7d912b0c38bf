// SPDX-License-Identifier: GPL-2.0-only
/* MCR steering: the selector that picks one core's copy of a register, and its semaphore. */
#include "intel.h"

#define SEMAPHORE	0xfd0
#define MULTICAST	MODEL_BIT(31)

static u32 selector_offset(const struct intel *gpu)
{
	return intel_is(gpu, FROM_MTL) ? 0xfd4 : 0xfdc;
}

static u32 selector(struct intel_tile *tile)
{
	return intel_reg(tile, selector_offset(tile->gpu));
}

static void require_semaphore(struct intel_tile *tile, u32 offset)
{
	intel_require(tile->gpu, tile->semaphore || intel_is(tile->gpu, BEFORE_MTL),
		      "steering without the semaphore", offset, selector(tile));
}

/* For a write that must reach every core. */
bool intel_multicast(struct intel_tile *tile, u32 offset)
{
	u32 value = selector(tile);

	intel_require(tile->gpu, value & MULTICAST, "write for all cores with multicast off",
		      offset, value);
	return value & MULTICAST;
}

/* The cores that an access to a per-core register reaches. */
u64 intel_steered_cores(struct intel_tile *tile, u32 offset, bool write)
{
	struct intel *gpu = tile->gpu;
	bool old = intel_is(gpu, BEFORE_MTL);
	u32 value = selector(tile);
	u32 group = old ? model_bits(value, 30, 27) : model_bits(value, 12, 8);
	u32 instance = old ? model_bits(value, 26, 24) : model_bits(value, 3, 0);
	u32 core = group * gpu->platform->cores_per_group + instance;

	if (write && value & MULTICAST)
		return gpu->cores;

	require_semaphore(tile, offset);
	intel_require(gpu, write || value & MULTICAST, "read with multicast off", offset, value);
	if (instance < gpu->platform->cores_per_group && core < INTEL_MAX_CORES &&
	    gpu->cores & MODEL_BIT(core))
		return MODEL_BIT(core);

	model_violation(&gpu->m, "steered to a core that is not there", offset, value);
	return 0;
}

bool intel_steer_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	if (offset != SEMAPHORE || intel_is(tile->gpu, BEFORE_MTL))
		return false;

	*value = !tile->semaphore && tile->gpu->hang != HANG_SEMAPHORE;
	tile->semaphore |= *value;
	return true;
}

bool intel_steer_write(struct intel_tile *tile, u32 offset, u32 value)
{
	struct intel *gpu = tile->gpu;

	if (offset == selector_offset(gpu)) {
		require_semaphore(tile, offset);
		*intel_stored(tile, offset) = value;
		return true;
	}
	if (offset != SEMAPHORE || intel_is(gpu, BEFORE_MTL))
		return false;

	intel_require(gpu, tile->semaphore && value == 1, "semaphore released but not held",
		      offset, value);
	intel_require(gpu, selector(tile) & MULTICAST, "semaphore released with multicast off",
		      offset, selector(tile));
	tile->semaphore = false;
	return true;
}
