// SPDX-License-Identifier: GPL-2.0-only
/*
 * Access to replicated registers, which have a copy in each XeCore, slice or
 * memory pipe. The GT's selector picks the copy that a read gets, and whether a
 * write reaches one copy or all. A copy that is fused off reads as zero.
 */
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/time64.h>

#include "gpu.h"

#define STEER_TIMEOUT_US	100

/*
 * xe tries the semaphore twice, 10 us apart, and then goes on without it. So that
 * one try finds it free, each run of holds ends within 10 us, and a longer rest follows.
 */
#define BURST_NS		(4 * NSEC_PER_USEC)
#define REST_NS			(12 * NSEC_PER_USEC)

/* Taking the selector and putting it back costs twice what a read does, so reads share that. */
#define READS_PER_HOLD		8

/* Of the registers that we use, those that any platform replicates. */
static bool is_replicated(const struct intel_gt *gt, u32 reg)
{
	switch (intel_address(gt, reg) % TILE_SIZE) {
	case 0x8700 ... 0x887f:
	case 0xb000 ... 0xb3ff:
	case 0xdc00 ... 0xe9ff:
	case 0x13000 ... 0x135ff:
	case 0x393200 ... 0x39323f:
		return true;
	default:
		return false;
	}
}

bool intel_is_per_core(u32 reg)
{
	return (reg >= 0xe000 && reg < 0xe800) || (reg >= 0x13000 && reg < 0x13200);
}

static bool has_semaphore(const struct intel_gt *gt)
{
	return intel_has(gt->gpu, INTEL_GMD);
}

static u32 selector_register(const struct intel_gt *gt)
{
	return has_semaphore(gt) ? STEER_SELECTOR_MTL : STEER_SELECTOR;
}

static void wait_one_us(struct intel_gt *gt)
{
	struct gpuperf_host *host = gt->gpu->host;

	host->ops->delay(host, 1, false);
	WRITE_ONCE(gt->steer_waited_us, gt->steer_waited_us + 1);
}

static int take_semaphore(struct intel_gt *gt)
{
	bool unsure = false;

	for (int us = 0; us < STEER_TIMEOUT_US; us++) {
		u32 value = intel_read_once(gt, STEER_SEMAPHORE);

		if (value == 1)
			return 0;
		if (value == INTEL_DEAD && unsure)
			return -EIO;
		unsure |= value == INTEL_DEAD;
		wait_one_us(gt);
	}

	/* No driver holds it this long, so one of our failed reads must have taken it. */
	return unsure ? 0 : -ETIMEDOUT;
}

static bool takes_turns(const struct intel_gt *gt)
{
	return has_semaphore(gt) && gt->gpu->host->owner == GPUPERF_OWNER_XE;
}

/* Microseconds until the semaphore may be taken again. */
static u32 rest_left_us(struct intel_gt *gt)
{
	u64 now = gpuperf_now(gt->gpu->host), rested = now - gt->steer_released_ns;

	if (rested >= REST_NS)
		gt->steer_burst_ns = now;
	if (now - gt->steer_burst_ns < BURST_NS)
		return 0;
	return DIV_ROUND_UP((u32)(REST_NS - rested), NSEC_PER_USEC);
}

/*
 * Read the selector, with multicast on. Where there is a semaphore we hold it, so
 * a selector in unicast was left that way. Elsewhere the owner may be in mid-write.
 */
static int read_selector(struct intel_gt *gt, u32 *selector)
{
	for (int us = 0; us < STEER_TIMEOUT_US; us++) {
		*selector = intel_read(gt, selector_register(gt));
		if (*selector == INTEL_DEAD)
			return -EIO;
		if (*selector & STEER_MULTICAST)
			return 0;
		if (has_semaphore(gt) || !intel_is_shared(gt->gpu)) {
			*selector |= STEER_MULTICAST;
			intel_write(gt, selector_register(gt), *selector);
			return 0;
		}
		wait_one_us(gt);
	}
	return -ETIMEDOUT;
}

enum steered_op { READ_CORES, WRITE_CORE, WRITE_ALL };

struct steered {
	enum steered_op op;
	u32 reg;
	u32 value;			/* to write */
	unsigned int core;		/* a read moves it past those that it has read */
	unsigned int last;		/* a read may stop before this core */
	u32 *values;			/* of the first core that is read, and of those above it */
};

static u32 selector_for_core(const struct intel_gt *gt, unsigned int core)
{
	u32 group = core / gt->gpu->platform->cores_per_slice;
	u32 instance = core % gt->gpu->platform->cores_per_slice;

	if (has_semaphore(gt))
		return FIELD_PREP(STEER_GROUP_MTL, group) |
		       FIELD_PREP(STEER_INSTANCE_MTL, instance);
	return FIELD_PREP(STEER_GROUP, group) | FIELD_PREP(STEER_INSTANCE, instance);
}

/* With no semaphore, the owner may move the selector at any moment, so hold it for one read. */
static bool may_hold_on(const struct intel_gt *gt)
{
	if (!has_semaphore(gt))
		return !intel_is_shared(gt->gpu);
	return !takes_turns(gt) || gpuperf_now(gt->gpu->host) - gt->steer_burst_ns < BURST_NS;
}

static int read_cores(struct intel_gt *gt, struct steered *access)
{
	const unsigned long *cores = gt->gpu->tiles[gt->tile].cores;
	unsigned int first = access->core, reads = 0;

	do {
		u32 *value = &access->values[access->core - first];

		/* Wa_22013088509: multicast stays on for a read. */
		intel_write(gt, selector_register(gt),
			    selector_for_core(gt, access->core) | STEER_MULTICAST);
		*value = intel_read(gt, access->reg);
		if (*value == INTEL_DEAD)
			return -EIO;
		access->core = find_next_bit(cores, INTEL_MAX_CORES, access->core + 1);
	} while (access->core <= access->last && ++reads < READS_PER_HOLD && may_hold_on(gt));
	return 0;
}

/* The selector is put back afterwards, because i915 relies on where it points. */
static int access_copies(struct intel_gt *gt, struct steered *access)
{
	u32 found;
	int err;

	err = read_selector(gt, &found);
	if (err)
		return err;

	if (access->op == WRITE_CORE)
		intel_write(gt, selector_register(gt), selector_for_core(gt, access->core));
	if (access->op == READ_CORES)
		err = read_cores(gt, access);
	else
		intel_write(gt, access->reg, access->value);
	if (access->op != WRITE_ALL)
		intel_write(gt, selector_register(gt), found);
	return err;
}

/* One hold of the semaphore, with interrupts off. Wa_22018931422: the GT is awake. */
static int steered_access(struct intel_gt *gt, struct steered *access)
{
	struct gpuperf_host *host = gt->gpu->host;
	unsigned long flags;
	u32 rest_us;
	int err;

	spin_lock_irqsave(&gt->steer_lock, flags);
	while (takes_turns(gt) && (rest_us = rest_left_us(gt))) {
		spin_unlock_irqrestore(&gt->steer_lock, flags);
		host->ops->delay(host, rest_us, false);
		spin_lock_irqsave(&gt->steer_lock, flags);
	}

	err = has_semaphore(gt) ? take_semaphore(gt) : 0;
	if (err)
		goto unlock;
	err = access_copies(gt, access);
	if (has_semaphore(gt))
		intel_write(gt, STEER_SEMAPHORE, 1);
	if (takes_turns(gt))
		gt->steer_released_ns = gpuperf_now(host);
unlock:
	spin_unlock_irqrestore(&gt->steer_lock, flags);
	return err;
}

int intel_core_read(struct intel_gt *gt, unsigned int core, u32 reg, u32 *value)
{
	return steered_access(gt, &(struct steered){
		READ_CORES, reg, .core = core, .last = core, .values = value
	});
}

/*
 * Read the XeCores from *@core on, for as long as one hold may last, into their places in
 * @values. *@core is left at the next to read, or at %INTEL_MAX_CORES.
 */
int intel_cores_read(struct intel_gt *gt, unsigned int *core, u32 reg, u32 *values)
{
	struct steered access = {
		READ_CORES, reg, .core = *core, .last = INTEL_MAX_CORES - 1,
		.values = values + *core,
	};
	int err = steered_access(gt, &access);

	*core = access.core;
	return err;
}

int intel_core_write(struct intel_gt *gt, unsigned int core, u32 reg, u32 value)
{
	return steered_access(gt, &(struct steered){ WRITE_CORE, reg, value, core });
}

/* Write every copy of a register, however many it has. */
int intel_multicast_write(struct intel_gt *gt, u32 reg, u32 value)
{
	if (is_replicated(gt, reg))
		return steered_access(gt, &(struct steered){ WRITE_ALL, reg, value });
	intel_write(gt, reg, value);
	return 0;
}

/*
 * Read the bits in @mask from a register that never holds all ones. Only if none
 * is set can the selector be at a copy that is fused off, so only then is it moved.
 * Before Meteor Lake, i915 keeps it at a copy that exists.
 */
int intel_read_bits(struct intel_gt *gt, u32 reg, u32 mask, u32 *bits)
{
	const unsigned long *cores = gt->gpu->tiles[gt->tile].cores;
	bool may_steer = has_semaphore(gt) || gt->gpu->host->owner != GPUPERF_OWNER_I915;
	u32 value = intel_read(gt, reg);
	int err = 0;

	if (value == INTEL_DEAD)
		err = -EIO;
	else if (!(value & mask) && intel_is_per_core(reg) && may_steer)
		err = intel_core_read(gt, find_first_bit(cores, INTEL_MAX_CORES), reg, &value);
	else if (!(value & mask) && is_replicated(gt, reg) && has_semaphore(gt))
		err = intel_core_read(gt, 0, reg, &value);

	*bits = value & mask;
	return err;
}

/* Change some bits of a register that never holds all ones. */
int intel_update(struct intel_gt *gt, u32 reg, u32 clear, u32 set)
{
	u32 kept;

	return intel_read_bits(gt, reg, ~clear, &kept) ?:
	       intel_multicast_write(gt, reg, kept | set);
}
