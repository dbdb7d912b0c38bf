// SPDX-License-Identifier: GPL-2.0-only
/* MCR steering: the selector that picks one copy of a register, and its semaphore. */
#include "intel.h"

#define SEMAPHORE	0xfd0
#define MULTICAST	MODEL_BIT(31)

/* xe tries the semaphore, and once more this much later. */
#define XE_PATIENCE	(10 * MODEL_US)

/* The media GT has its own of both. These two take any offset in a GT. */
static u32 selector_offset(const struct intel *gpu, u32 offset)
{
	if (intel_is(gpu, BEFORE_MTL))
		return 0xfdc;
	return offset >= INTEL_MEDIA ? INTEL_MEDIA + 0xfd4 : 0xfd4;
}

static struct intel_semaphore *semaphore_of(struct intel_tile *tile, u32 offset)
{
	return &tile->semaphores[offset >= INTEL_MEDIA];
}

static bool owner_is_steering(const struct intel *gpu)
{
	return gpu->m.now < gpu->unicast_ns;
}

static u32 read_selector(struct intel_tile *tile, u32 offset)
{
	u32 value = intel_reg(tile, selector_offset(tile->gpu, offset));

	return owner_is_steering(tile->gpu) ? value & ~MULTICAST : value;
}

static void require_semaphore(struct intel_tile *tile, u32 offset)
{
	struct intel *gpu = tile->gpu;

	intel_require(gpu, semaphore_of(tile, offset)->held || intel_is(gpu, BEFORE_MTL),
		      "steering without the semaphore", offset, read_selector(tile, offset));
}

/* For a write that must reach every copy. A command streamer's always does. */
bool intel_multicast(struct intel_tile *tile, u32 offset)
{
	u32 value = read_selector(tile, offset);

	if (value & MULTICAST || tile->gpu->m.actor == MODEL_ACTOR_ENGINE)
		return true;
	model_violation(&tile->gpu->m, "write for all copies with multicast off", offset, value);
	return false;
}

/* The bit of the core that the selector names; 0 if that is not there. */
static u64 selected_core(const struct intel *gpu, u32 selector)
{
	bool old = intel_is(gpu, BEFORE_MTL);
	u32 group = old ? model_bits(selector, 30, 27) : model_bits(selector, 12, 8);
	u32 instance = old ? model_bits(selector, 26, 24) : model_bits(selector, 3, 0);
	u32 core = group * gpu->platform->cores_per_group + instance;

	if (instance >= gpu->platform->cores_per_group || core >= INTEL_MAX_CORES)
		return 0;
	return gpu->cores & MODEL_BIT(core);
}

/* For a read with the selector wherever it was left. A copy that is not there reads as zero. */
bool intel_copy_exists(struct intel_tile *tile, bool per_core)
{
	const struct intel *gpu = tile->gpu;
	u32 target = read_selector(tile, 0) & ~MULTICAST;

	/* Before Meteor Lake, i915 points it at a core that exists as it loads. */
	if (gpu->m.actor == MODEL_ACTOR_ENGINE ||
	    (!target && gpu->m.id.owner == MODEL_OWNER_I915 && intel_is(gpu, BEFORE_MTL)))
		return true;
	return per_core ? selected_core(gpu, target) : !target;
}

/* The cores that an access to a per-core register reaches. */
u64 intel_steered_cores(struct intel_tile *tile, u32 offset, bool write)
{
	struct intel *gpu = tile->gpu;
	u32 value = read_selector(tile, offset);
	u64 core = selected_core(gpu, value);

	if (write && value & MULTICAST)
		return gpu->cores;

	require_semaphore(tile, offset);
	intel_require(gpu, write || value & MULTICAST, "read with multicast off", offset, value);
	intel_require(gpu, core, "steered to a core that is not there", offset, value);
	return core;
}

static bool is_semaphore(const struct intel *gpu, u32 offset)
{
	return (offset == SEMAPHORE || offset == INTEL_MEDIA + SEMAPHORE) &&
	       intel_is(gpu, FROM_MTL);
}

bool intel_steer_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	struct intel_semaphore *semaphore = semaphore_of(tile, offset);
	struct intel *gpu = tile->gpu;

	if (offset == selector_offset(gpu, offset)) {
		*value = read_selector(tile, offset);
		return true;
	}
	if (!is_semaphore(gpu, offset))
		return false;

	*value = !semaphore->held && gpu->hang != HANG_SEMAPHORE && !owner_is_steering(gpu);
	if (*value) {
		semaphore->held = true;
		semaphore->taken_ns[++semaphore->holds % SEMAPHORE_HOLDS] = gpu->m.now;
	}
	return true;
}

/* Whether xe, had it first tried during a recent hold, would have tried again during the last. */
static bool starves_xe(const struct intel_semaphore *semaphore)
{
	unsigned int last = semaphore->holds % SEMAPHORE_HOLDS;

	for (unsigned int i = 0; i < SEMAPHORE_HOLDS; i++)
		if (semaphore->taken_ns[i] + XE_PATIENCE < semaphore->released_ns[last] &&
		    semaphore->released_ns[i] + XE_PATIENCE > semaphore->taken_ns[last])
			return true;
	return false;
}

bool intel_steer_write(struct intel_tile *tile, u32 offset, u32 value)
{
	struct intel_semaphore *semaphore = semaphore_of(tile, offset);
	struct intel *gpu = tile->gpu;

	if (offset == selector_offset(gpu, offset)) {
		require_semaphore(tile, offset);
		intel_require(gpu, !owner_is_steering(gpu), "selector moved under the owner",
			      offset, value);
		*intel_stored(tile, offset) = value;
		return true;
	}
	if (!is_semaphore(gpu, offset))
		return false;

	intel_require(gpu, semaphore->held && value == 1, "semaphore released but not held",
		      offset, value);
	intel_require(gpu, read_selector(tile, offset) & MULTICAST,
		      "semaphore released with multicast off", offset, read_selector(tile, offset));
	semaphore->held = false;
	semaphore->released_ns[semaphore->holds % SEMAPHORE_HOLDS] = gpu->m.now;
	intel_require(gpu, !gpu->timed_semaphore || !starves_xe(semaphore),
		      "semaphore held at both of xe's tries", offset, value);
	return true;
}
