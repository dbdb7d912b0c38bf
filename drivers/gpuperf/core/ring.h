/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_CORE_RING_H
#define GPUPERF_CORE_RING_H

#include <linux/types.h>

#include <gpuperf/cursor.h>

/**
 * struct gpuperf_ring - the producer's half of a ring
 * @view: the readers' half
 * @control: the control page, with the anchor table after it
 * @anchors: the anchor table
 * @nr_slots: whole reports that fit
 * @keep: how many slots behind the newest stay readable
 * @head_offset: byte offset of the next slot
 *
 * The producer's calls are serialised by the unit's drain lock.
 */
struct gpuperf_ring {
	struct gpuperf_view view;
	struct gpuperf_control *control;
	struct gpuperf_anchor *anchors;
	u32 nr_slots;
	u32 keep;
	u32 head_offset;
};

/**
 * struct gpuperf_ring_shape - what a ring is made for
 * @size: bytes in the slot area
 * @wrap: offsets count modulo this
 * @report_size: bytes in a slot
 * @timestamp_offset: where a report has the low 32 bits of its timestamp
 */
struct gpuperf_ring_shape {
	u32 size;
	u32 wrap;
	u32 report_size;
	u32 timestamp_offset;
};

int gpuperf_ring_init(struct gpuperf_ring *ring, const void *slots,
		      const struct gpuperf_ring_shape *shape);
void gpuperf_ring_fini(struct gpuperf_ring *ring);
const u8 *gpuperf_ring_slot(const struct gpuperf_ring *ring, u32 ahead);
void gpuperf_ring_publish(struct gpuperf_ring *ring, struct gpuperf_anchor *anchor);
void gpuperf_ring_skip(struct gpuperf_ring *ring, u32 count);
u32 gpuperf_ring_retire(struct gpuperf_ring *ring);
void gpuperf_ring_rewind(struct gpuperf_ring *ring);
void gpuperf_ring_set_state(struct gpuperf_ring *ring, enum gpuperf_state state);
void gpuperf_ring_cursor(const struct gpuperf_ring *ring, struct gpuperf_cursor *cursor);

/* The most reports that can arrive between one retire and the next. */
static inline u32 gpuperf_ring_room(const struct gpuperf_ring *ring)
{
	return ring->nr_slots - ring->keep - 1;
}

/* What arrives between two fill-level interrupts, and the largest wake-up threshold. */
static inline u32 gpuperf_ring_batch(const struct gpuperf_ring *ring)
{
	return ring->nr_slots / 8;
}

#endif /* GPUPERF_CORE_RING_H */
