// SPDX-License-Identifier: GPL-2.0-only
/*
 * Running an OA unit.
 *
 * No lock in hardware guards a unit, and no reset is announced. The only way to
 * know that it is still ours is to compare its registers with what we wrote.
 */
#include <linux/errno.h>

#include "oa.h"

#define OAG_CONTROL_BITS	(OA_CONTROL_ENABLE | OAG_CONTROL_FORMAT | OAG_CONTROL_PEC64 | \
				 OAG_CONTROL_BC | OAG_CONTROL_ENGINE | OAG_CONTROL_DISAGGREGATE)
#define OAM_CONTROL_BITS	(OA_CONTROL_ENABLE | OAM_CONTROL_FORMAT)

#define STATUS_LOST		(OA_STATUS_REPORT_LOST | OA_STATUS_TRIGGER_LOST)
#define STATUS_HARMLESS		(STATUS_LOST | OA_STATUS_COUNTER_WRAP)

#define OAG(id)			FIELD_PREP(OAG_CONTROL_FORMAT, id)
#define PEC32(id)		(OAG(id) | OAG_CONTROL_DISAGGREGATE)
#define PEC64(id)		(PEC32(id) | OAG_CONTROL_PEC64)

enum holder {
	HOLDER_US,
	HOLDER_NOBODY,
	HOLDER_OTHER,
	HOLDER_UNKNOWN,
};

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

static u32 control_bits(const struct intel_oa *oa)
{
	return oa->media_base ? OAM_CONTROL_BITS : OAG_CONTROL_BITS;
}

static bool has_irq(const struct intel_oa *oa)
{
	return oa->gt->gpu->has_irq && !oa->media_base;
}

/* Who has a unit that we started. */
static enum holder find_holder(const struct intel_oa *oa)
{
	u32 control = intel_oa_read(oa, OA_CONTROL);
	u32 buffer = intel_oa_read(oa, OA_BUFFER);

	if (control == INTEL_DEAD || buffer == INTEL_DEAD)
		return HOLDER_UNKNOWN;
	if (buffer != oa->buffer)
		return buffer ? HOLDER_OTHER : HOLDER_NOBODY;
	if (!(control & OA_CONTROL_ENABLE))
		return HOLDER_NOBODY;
	return (control ^ oa->control) & control_bits(oa) ? HOLDER_OTHER : HOLDER_US;
}

static int refuse_foreign(const struct intel_oa *oa, struct gpuperf_refusal *why)
{
	return gpuperf_refuse(why, GPUPERF_REASON_FOREIGN, GPUPERF_NO_INDEX,
			      intel_address(oa->gt, oa->block + OA_CONTROL));
}

/* Make sure that a started unit may be written. A reset is left for the next poll to find. */
int intel_oa_check_ours(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	enum holder holder = find_holder(oa);

	if (holder == HOLDER_OTHER)
		return refuse_foreign(oa, why);
	if (holder == HOLDER_UNKNOWN)
		return intel_refuse(oa->gt, oa->block + OA_CONTROL, -EIO, why);
	return holder == HOLDER_NOBODY ? intel_stay_awake(oa->gt, why) : 0;
}

/* Make sure that the unit is awake and idle, finishing a stop of ours that failed. */
int intel_oa_claim(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	int err = oa->running ? intel_oa_stop(oa, why) : intel_stay_awake(oa->gt, why);

	if (err)
		return err;
	oa->control = intel_oa_read(oa, OA_CONTROL);
	if (oa->control == INTEL_DEAD)
		return intel_refuse(oa->gt, oa->block + OA_CONTROL, -EIO, why);
	return oa->control & OA_CONTROL_ENABLE ? refuse_foreign(oa, why) : 0;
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
	oa->control &= ~control_bits(oa);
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

/* Let go of the ring's pages, if the TLB can be made to forget them. The unit is claimed. */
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

int intel_oa_stop(void *data, struct gpuperf_refusal *why)
{
	struct intel_oa *oa = data;
	enum holder holder;
	int err;

	/* A GPU that does not answer may still hear the write that stops it. */
	err = intel_stay_awake(oa->gt, why);
	if (err == -ETIMEDOUT)
		return err;

	holder = find_holder(oa);
	oa->interrupted = holder != HOLDER_US;
	if (has_irq(oa))
		intel_write(oa->gt, OAG_IRQ_MASK, U32_MAX);

	/* Another's stream is not ours to stop, unless it writes to our ring. */
	if (holder == HOLDER_OTHER && intel_oa_read(oa, OA_BUFFER) != oa->buffer) {
		oa->running = false;
		return 0;
	}

	intel_oa_write(oa, OA_CONTROL, oa->control & ~control_bits(oa));
	err = intel_wait(oa->gt, oa->block + OA_CONTROL, OA_CONTROL_ENABLE, 0, INTEL_TIMEOUT_US);
	if (err)
		return intel_refuse(oa->gt, oa->block + OA_CONTROL, err, why);
	oa->running = false;
	return invalidate_tlb(oa, why);
}

/* The holder is checked after the two registers are read, so that it vouches for them. */
static enum holder read_progress(struct intel_oa *oa, bool stopped, u32 *tail, u32 *status)
{
	*tail = intel_oa_read(oa, OA_TAIL);
	*status = intel_oa_read(oa, OA_STATUS);
	if (*tail == INTEL_DEAD || *status == INTEL_DEAD)
		return HOLDER_UNKNOWN;
	if (!stopped)
		return find_holder(oa);
	return oa->interrupted || intel_oa_read(oa, OA_BUFFER) != oa->buffer ? HOLDER_NOBODY :
									       HOLDER_US;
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
	case HOLDER_US:
		break;
	case HOLDER_NOBODY:
		poll->restart = GPUPERF_GAP_RESET;
		return;
	case HOLDER_OTHER:
		poll->failure = GPUPERF_REASON_FOREIGN;
		return;
	case HOLDER_UNKNOWN:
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

	intel_write(oa->gt, oa->trigger, tag);
	return 0;
}
