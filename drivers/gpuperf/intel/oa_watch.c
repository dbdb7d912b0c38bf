// SPDX-License-Identifier: GPL-2.0-only
/*
 * Telling who has an OA unit.
 *
 * No lock in hardware guards a unit, and no reset is announced, so the evidence
 * is in the registers. A stream of i915 or xe leaves these traces:
 *
 *   open     sets OA_DEBUG_INCLUDE_RATIO and PMON, and loads its timer and set
 *   enable   writes OA_BUFFER and OA_CONTROL
 *   disable  clears OA_CONTROL
 *   close    clears PMON; xe also sets OA_DEBUG_NO_TRIGGER
 *
 * Neither driver ever clears OA_DEBUG_INCLUDE_RATIO. Beside them we do, so the
 * bit shows that one of their streams has been opened since.
 */
#include <linux/cleanup.h>
#include <linux/errno.h>

#include "oa.h"

u32 intel_oa_control_bits(const struct intel_oa *oa)
{
	if (oa->media_base)
		return OA_CONTROL_ENABLE | OAM_CONTROL_FORMAT;
	return OA_CONTROL_ENABLE | OAG_CONTROL_FORMAT | OAG_CONTROL_PEC64 | OAG_CONTROL_BC |
	       OAG_CONTROL_ENGINE | OAG_CONTROL_DISAGGREGATE;
}

/* Watch those of @bits, just written to @reg, that read back. Returns 1 if any do, or 0. */
int intel_oa_arm(struct intel_oa *oa, enum intel_canary_id id, u32 reg, u32 bits)
{
	int err = bits ? intel_read_bits(oa->gt, reg, bits, &bits) : 0;

	guard(spinlock_bh)(&oa->watch_lock);
	oa->canaries[id] = (struct intel_canary){ reg, err ? 0 : bits };
	return err ?: !!bits;
}

enum intel_holder intel_oa_check_canaries(struct intel_oa *oa)
{
	guard(spinlock_bh)(&oa->watch_lock);

	for (struct intel_canary *c = oa->canaries; c < oa->canaries + INTEL_CANARIES; c++) {
		u32 bits = 0;
		int err = c->bits ? intel_read_bits(oa->gt, c->reg, c->bits, &bits) : 0;

		if (err == -EIO)
			return INTEL_HOLDER_UNKNOWN;
		c->lost |= err || bits != c->bits;
		if (c->lost)
			return INTEL_HOLDER_NOBODY;
	}
	return INTEL_HOLDER_US;
}

/* Gives %INTEL_HOLDER_US if the graphics driver has opened no stream since we did. */
static enum intel_holder find_owner_stream(struct intel_oa *oa)
{
	u32 debug, monitor;
	int err;

	if (!intel_is_shared(oa->gt->gpu))
		return INTEL_HOLDER_US;

	debug = intel_oa_read(oa, OA_DEBUG);
	if (debug == INTEL_DEAD)
		return INTEL_HOLDER_UNKNOWN;
	if (!(debug & OA_DEBUG_INCLUDE_RATIO))
		return INTEL_HOLDER_US;

	/* Media units share PMON, which may be on for another of them. */
	if (oa->media_base && debug & OA_DEBUG_NO_TRIGGER)
		return INTEL_HOLDER_LEFT;
	err = intel_read_bits(oa->gt, SQCNT1, SQCNT1_PMON, &monitor);
	if (err == -EIO)
		return INTEL_HOLDER_UNKNOWN;
	/* The stream counts as open until PMON is seen to be off. */
	return monitor || err ? INTEL_HOLDER_OTHER : INTEL_HOLDER_LEFT;
}

/* Whose set and switches an open unit has. */
enum intel_holder intel_oa_programmer(struct intel_oa *oa)
{
	return find_owner_stream(oa) ?: intel_oa_check_canaries(oa);
}

static enum intel_holder find_ring_holder(const struct intel_oa *oa)
{
	u32 buffer = intel_oa_read(oa, OA_BUFFER);

	if (buffer == INTEL_DEAD)
		return INTEL_HOLDER_UNKNOWN;
	if ((buffer & OA_ADDRESS) == oa->map->range.start)
		return INTEL_HOLDER_US;
	return buffer & OA_ADDRESS ? INTEL_HOLDER_OTHER : INTEL_HOLDER_NOBODY;
}

bool intel_oa_has_other_ring(const struct intel_oa *oa)
{
	return find_ring_holder(oa) == INTEL_HOLDER_OTHER;
}

/* Upstream reads only the enable bit back, so a format bit that reads as zero proves nothing. */
static enum intel_holder find_starter(const struct intel_oa *oa)
{
	u32 control = intel_oa_read(oa, OA_CONTROL);

	if (control == INTEL_DEAD)
		return INTEL_HOLDER_UNKNOWN;
	if (!(control & OA_CONTROL_ENABLE))
		return INTEL_HOLDER_NOBODY;
	return control & ~oa->control & intel_oa_control_bits(oa) ? INTEL_HOLDER_OTHER :
								    INTEL_HOLDER_US;
}

/* Who has a unit that we started, and have since @stopped or not. */
enum intel_holder intel_oa_holder(struct intel_oa *oa, bool stopped)
{
	enum intel_holder holder = find_owner_stream(oa) ?: find_ring_holder(oa);

	if (!holder && !stopped)
		holder = find_starter(oa);
	/* With no graphics driver, nothing resets an engine or ends a stream. */
	if (!holder && intel_is_shared(oa->gt->gpu))
		holder = intel_oa_check_canaries(oa);
	return holder;
}

static int refuse_for_holder(const struct intel_oa *oa, enum intel_holder holder,
			     struct gpuperf_refusal *why)
{
	if (holder == INTEL_HOLDER_OTHER)
		return gpuperf_refuse(why, GPUPERF_REASON_FOREIGN, GPUPERF_NO_INDEX,
				      intel_address(oa->gt, oa->block + OA_CONTROL));
	if (holder == INTEL_HOLDER_UNKNOWN)
		return intel_refuse(oa->gt, oa->block + OA_CONTROL, -EIO, why);
	return 0;
}

/* Refuse if the graphics driver has a stream open on the unit. */
int intel_oa_check_not_open(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	return refuse_for_holder(oa, find_owner_stream(oa), why);
}

/* Make sure that a started unit may be written. A reset is left for the next poll to find. */
int intel_oa_check_ours(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	enum intel_holder holder = intel_oa_holder(oa, false);

	if (holder == INTEL_HOLDER_NOBODY)
		return intel_stay_awake(oa->gt, why);
	return refuse_for_holder(oa, holder, why);
}

/* Refuse if anyone else has a unit that we are not running. */
int intel_oa_check_idle(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	oa->control = intel_oa_read(oa, OA_CONTROL);
	if (oa->control == INTEL_DEAD)
		return refuse_for_holder(oa, INTEL_HOLDER_UNKNOWN, why);
	if (oa->control & OA_CONTROL_ENABLE)
		return refuse_for_holder(oa, INTEL_HOLDER_OTHER, why);
	return intel_oa_check_not_open(oa, why);
}
