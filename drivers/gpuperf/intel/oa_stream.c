// SPDX-License-Identifier: GPL-2.0-only
/*
 * Running an OA unit.
 */
#include <linux/cleanup.h>
#include <linux/errno.h>

#include "oa.h"

#define STATUS_LOST		(OA_STATUS_REPORT_LOST | OA_STATUS_TRIGGER_LOST)
#define STATUS_HARMLESS		(STATUS_LOST | OA_STATUS_COUNTER_WRAP)

#define OAG(id)			FIELD_PREP(OAG_CONTROL_FORMAT, id)
#define PEC32(id)		(OAG(id) | OAG_CONTROL_DISAGGREGATE)
#define PEC64(id)		(PEC32(id) | OAG_CONTROL_PEC64)

static u32 format_bits(enum gpuperf_format_id id)
{
	const u32 bits[] = {
		[GPUPERF_FORMAT_A12] = OAG(0),
		[GPUPERF_FORMAT_A12_B8_C8] = OAG(2),
		[GPUPERF_FORMAT_C4_B8] = OAG(7),
		[GPUPERF_FORMAT_A32U40_A4U32_B8_C8] = OAG(5),
		[GPUPERF_FORMAT_A24U40_A14U32_B8_C8] = OAG(5),
		[GPUPERF_FORMAT_MPEC8U64_B8_C8] = FIELD_PREP(OAM_CONTROL_FORMAT, 1),
		[GPUPERF_FORMAT_MPEC8U32_B8_C8] = FIELD_PREP(OAM_CONTROL_FORMAT, 2),
		[GPUPERF_FORMAT_PEC64U64] = PEC64(1),
		[GPUPERF_FORMAT_PEC64U64_B8_C8] = PEC64(1) | OAG_CONTROL_BC,
		[GPUPERF_FORMAT_PEC64U32] = PEC32(1),
		[GPUPERF_FORMAT_PEC32U64_G1] = PEC64(5),
		[GPUPERF_FORMAT_PEC32U64_G2] = PEC64(6),
		[GPUPERF_FORMAT_PEC32U32_G1] = PEC32(5),
		[GPUPERF_FORMAT_PEC32U32_G2] = PEC32(6),
		[GPUPERF_FORMAT_PEC36U64_G1_32_G2_4] = PEC64(3),
		[GPUPERF_FORMAT_PEC36U64_G1_4_G2_32] = PEC64(4),
	};

	return bits[id];
}

static bool has_irq(const struct intel_oa *oa)
{
	return oa->gt->gpu->has_irq && !oa->media_base;
}

/* Make sure that the unit is awake and idle, finishing a stop of ours that failed. */
int intel_oa_claim(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	int err = oa->running ? intel_oa_stop(oa, why) : intel_stay_awake(oa->gt, why);

	return err ?: intel_oa_check_idle(oa, why);
}

int intel_oa_start(void *data, struct gpuperf_refusal *why)
{
	struct intel_oa *oa = data;
	int err;

	err = intel_oa_claim(oa, why) ?: intel_oa_refresh(oa, why);
	if (err)
		return err;

	/* Overflow is detected only if these three go in this order. */
	intel_oa_write(oa, OA_STATUS, 0);
	intel_oa_write(oa, OA_HEAD, oa->map->range.start);
	intel_oa_write(oa, OA_BUFFER, oa->buffer);
	intel_oa_write(oa, OA_TAIL, oa->map->range.start);
	oa->head = 0;
	intel_landing_start(&oa->ring);

	if (has_irq(oa)) {
		intel_irq_enable(oa->gt->gpu);
		intel_write(oa->gt, OAG_IRQ_MASK, (u32)~OAG_IRQ_HALF_FULL);
	}
	oa->control &= ~intel_oa_control_bits(oa);
	oa->control |= format_bits(oa->config->format->id) | OA_CONTROL_ENABLE;
	intel_oa_write(oa, OA_CONTROL, oa->control);
	oa->running = true;
	oa->tlb_stale = true;
	return 0;
}

static int invalidate_tlb(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	struct intel_gt *gt = oa->gt;
	int err;

	if (!intel_has(gt->gpu, INTEL_OA_TLB))
		return 0;
	intel_write(gt, OA_TLB_INVALIDATE, 1);
	err = intel_wait(gt, OA_TLB_INVALIDATE, 1, 0, INTEL_TIMEOUT_US);
	oa->tlb_stale = err;
	return intel_refuse(gt, OA_TLB_INVALIDATE, err, why);
}

/* Let go of the ring's pages, if the TLB can be made to forget them. The unit is awake. */
int intel_oa_unmap_ring(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	int err;

	if (!intel_has(oa->gt->gpu, INTEL_OA_TLB))
		return 0;
	err = oa->tlb_stale ? invalidate_tlb(oa, why) : 0;
	if (!err)
		intel_ggtt_unmap(oa->map);
	return err;
}

/* Another's stream is not ours to stop. Until it has a ring, the unit still writes to ours. */
static int disable_unit(struct intel_oa *oa)
{
	int err;

	/* The lock keeps the look and the write together. */
	scoped_guard(spinlock_bh, &oa->watch_lock) {
		if (intel_oa_has_other_ring(oa))
			return 0;
		intel_oa_write(oa, OA_CONTROL, oa->control & ~intel_oa_control_bits(oa));
	}
	err = intel_wait(oa->gt, oa->block + OA_CONTROL, OA_CONTROL_ENABLE, 0, INTEL_TIMEOUT_US);
	return err == -ETIMEDOUT && intel_oa_has_other_ring(oa) ? 0 : err;
}

int intel_oa_stop(void *data, struct gpuperf_refusal *why)
{
	struct intel_oa *oa = data;
	int err;

	/* A GPU that does not answer may still hear the write that stops it. */
	err = intel_stay_awake(oa->gt, why);
	if (err == -ETIMEDOUT)
		return err;

	oa->stop_holder = intel_oa_holder(oa, false);
	if (has_irq(oa))
		intel_write(oa->gt, OAG_IRQ_MASK, U32_MAX);

	err = disable_unit(oa);
	if (err)
		return intel_refuse(oa->gt, oa->block + OA_CONTROL, err, why);
	oa->running = false;
	return invalidate_tlb(oa, why);
}

/* The two registers are good only if the unit is still ours after they are read. */
static enum intel_holder read_progress(struct intel_oa *oa, bool stopped, u32 *tail, u32 *status)
{
	enum intel_holder holder;

	*tail = intel_oa_read(oa, OA_TAIL);
	*status = intel_oa_read(oa, OA_STATUS);
	if (*tail == INTEL_DEAD || *status == INTEL_DEAD)
		return INTEL_HOLDER_UNKNOWN;
	if (!stopped)
		return intel_oa_holder(oa, false);

	/* A stream that has stopped anyway loses its last reports, and does not fail. */
	holder = oa->stop_holder ?: intel_oa_holder(oa, true);
	if (holder == INTEL_HOLDER_OTHER)
		return INTEL_HOLDER_LEFT;
	return holder == INTEL_HOLDER_UNKNOWN ? INTEL_HOLDER_NOBODY : holder;
}

/* Without an overflow, hardware stays between the last report handed over and the head. */
static bool tail_is_sane(const struct intel_oa *oa, u32 tail)
{
	const struct intel_landing *ring = &oa->ring;
	u32 room = intel_landing_distance(ring, ring->next, oa->head) ?: ring->wrap;

	return tail <= ring->wrap && intel_landing_distance(ring, ring->next, tail) <= room;
}

void intel_oa_poll(void *data, struct gpuperf_poll *poll)
{
	struct intel_oa *oa = data;
	u32 tail, status;

	switch (read_progress(oa, poll->stopped, &tail, &status)) {
	case INTEL_HOLDER_US:
		break;
	case INTEL_HOLDER_NOBODY:
		poll->restart = GPUPERF_GAP_RESET;
		return;
	case INTEL_HOLDER_LEFT:
		poll->restart = GPUPERF_GAP_YIELD;
		return;
	case INTEL_HOLDER_OTHER:
		poll->failure = GPUPERF_REASON_FOREIGN;
		return;
	case INTEL_HOLDER_UNKNOWN:
		poll->failure = GPUPERF_REASON_UNRESPONSIVE;
		return;
	}

	/* Hardware writes on regardless, so the unread slots may hold two laps. */
	if (status & OA_STATUS_OVERFLOW) {
		poll->restart = GPUPERF_GAP_OVERFLOW;
		return;
	}
	if (status & STATUS_HARMLESS) {
		intel_oa_write(oa, OA_STATUS, status & ~STATUS_HARMLESS);
		poll->dropped = status & STATUS_LOST;
	}

	tail = (tail & OA_ADDRESS) - oa->map->range.start;
	if (tail_is_sane(oa, tail))
		intel_landing_poll(&oa->ring, tail % oa->ring.wrap, poll);
	else
		poll->restart = GPUPERF_GAP_FAULT;
}

void intel_oa_release(void *data, u32 offset)
{
	struct intel_oa *oa = data;

	offset &= OA_ADDRESS;
	if (offset == oa->head)
		return;
	intel_landing_release(&oa->ring, offset);
	oa->head = offset;
	intel_oa_write(oa, OA_HEAD, oa->map->range.start + offset);
}

int intel_oa_marker(void *data, u32 tag, struct gpuperf_refusal *why)
{
	struct intel_oa *oa = data;
	int err = intel_oa_check_not_open(oa, why);

	if (!err)
		intel_write(oa->gt, oa->trigger, tag);
	return err;
}
