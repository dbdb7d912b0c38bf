// SPDX-License-Identifier: GPL-2.0-only
/*
 * The producer's half of the ring protocol. It knows nothing of hardware, and
 * never waits for a reader. The readers' half is include/gpuperf/cursor.h.
 *
 *	producer			reader
 *	--------			------
 *	write slots and anchor
 *	A: release anchor_head		acquire anchor_head
 *					copy anchor and slots
 *	store oldest, anchor_oldest
 *	B: write barrier		read barrier
 *	reuse slots and anchors		load oldest, anchor_oldest
 *
 * By A, a reader that sees an anchor sees all that it covers. By B, a reader
 * that copied a reused byte sees that it was retired.
 */

#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "ring.h"

/* An anchor per 512 bytes of slots costs an eighth more memory at worst. */
#define BYTES_PER_ANCHOR	512

int gpuperf_ring_init(struct gpuperf_ring *ring, const void *slots,
		      const struct gpuperf_ring_shape *shape)
{
	u32 nr_slots = shape->wrap / shape->report_size;
	/* An eighth under half: the half-full interrupt then comes every eighth. */
	u32 keep = nr_slots * 3 / 8;
	u32 nr_anchors = min_t(u32, shape->size / BYTES_PER_ANCHOR, roundup_pow_of_two(keep + 1));
	u32 slots_offset = PAGE_SIZE + PAGE_ALIGN(nr_anchors * sizeof(struct gpuperf_anchor));
	struct gpuperf_control *control;

	control = __vmalloc(slots_offset, GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_NOWARN);
	if (!control)
		return -ENOMEM;

	*control = (struct gpuperf_control){
		.state = GPUPERF_STATE_STOPPED,
		.report_size = shape->report_size,
		.timestamp_offset = shape->timestamp_offset,
		.nr_anchors = nr_anchors,
		.anchors_offset = PAGE_SIZE,
		.slots_offset = slots_offset,
		.wrap = shape->wrap,
		.map_size = slots_offset + 2 * shape->size,
	};
	*ring = (struct gpuperf_ring){
		.control = control,
		.anchors = (void *)control + PAGE_SIZE,
		.nr_slots = nr_slots,
		.keep = keep,
	};
	gpuperf_view_init(&ring->view, control, slots);
	return 0;
}

void gpuperf_ring_fini(struct gpuperf_ring *ring)
{
	vfree(ring->control);
}

static u32 offset_after(const struct gpuperf_ring *ring, u32 offset, u32 count)
{
	offset += count * ring->view.report_size;
	return offset < ring->view.wrap ? offset : offset - ring->view.wrap;
}

/* The unpublished slot that is @ahead places after the next. */
const u8 *gpuperf_ring_slot(const struct gpuperf_ring *ring, u32 ahead)
{
	return ring->view.slots + offset_after(ring, ring->head_offset, ahead);
}

static struct gpuperf_anchor *anchor_at(const struct gpuperf_ring *ring, u64 number)
{
	return &ring->anchors[number & (ring->view.nr_anchors - 1)];
}

static void set_oldest(struct gpuperf_ring *ring, u64 oldest, u64 anchor_oldest)
{
	WRITE_ONCE(ring->control->oldest, oldest);
	/* A reader that skips to this anchor must also see how many it lost. */
	smp_store_release(&ring->control->anchor_oldest, anchor_oldest);
	/* B. Hardware is among those that reuse slots, so this is no smp_wmb(). */
	dma_wmb();
}

/* Publish the next @anchor->count slots. Fills in the anchor's seq and offset. */
void gpuperf_ring_publish(struct gpuperf_ring *ring, struct gpuperf_anchor *anchor)
{
	struct gpuperf_control *control = ring->control;
	struct gpuperf_anchor *entry = anchor_at(ring, control->anchor_head);

	if (control->anchor_head - control->anchor_oldest == ring->view.nr_anchors)
		set_oldest(ring, entry->seq + entry->count, control->anchor_oldest + 1);

	anchor->seq = control->head;
	anchor->offset = ring->head_offset;
	/* A reader may be copying the retired entry, and will find that it was. */
	data_race(*entry = *anchor);
	gpuperf_ring_skip(ring, anchor->count);

	/* A. */
	smp_store_release(&control->anchor_head, control->anchor_head + 1);
	/* Whoever is woken by the new head must find its anchor. */
	smp_store_release(&control->head, control->head + anchor->count);
}

/* Pass over slots that no reader is to see. */
void gpuperf_ring_skip(struct gpuperf_ring *ring, u32 count)
{
	ring->head_offset = offset_after(ring, ring->head_offset, count);
}

static u32 slots_behind(const struct gpuperf_ring *ring, u32 offset)
{
	u32 bytes = ring->head_offset - offset + (offset > ring->head_offset ? ring->view.wrap : 0);

	return bytes / ring->view.report_size;
}

/*
 * Drop all but the newest slots, whatever readers hold. Returns the byte offset
 * up to which slots may be reused. Call it before the ring's room runs out.
 */
u32 gpuperf_ring_retire(struct gpuperf_ring *ring)
{
	const struct gpuperf_control *control = ring->control;
	u32 kept = ring->keep * ring->view.report_size;
	u64 number = control->anchor_oldest;
	u64 oldest = control->oldest;

	for (; number < control->anchor_head; number++) {
		const struct gpuperf_anchor *anchor = anchor_at(ring, number);
		u32 done = oldest - anchor->seq;
		u32 behind = slots_behind(ring, offset_after(ring, anchor->offset, done));
		u32 excess = behind - min(behind, ring->keep);

		oldest += min(excess, anchor->count - done);
		if (excess < anchor->count - done)
			break;
	}
	if (oldest != control->oldest)
		set_oldest(ring, oldest, number);

	return ring->head_offset - kept + (kept > ring->head_offset ? ring->view.wrap : 0);
}

/* Drop everything, so that the slots can be cleared and filled from the start. */
void gpuperf_ring_rewind(struct gpuperf_ring *ring)
{
	set_oldest(ring, ring->control->head, ring->control->anchor_head);
	ring->head_offset = 0;
}

void gpuperf_ring_set_state(struct gpuperf_ring *ring, enum gpuperf_state state)
{
	/* A reader that sees the end must see the last records too. */
	smp_store_release(&ring->control->state, state);
}

/* Place a new reader just after the newest report. */
void gpuperf_ring_cursor(const struct gpuperf_ring *ring, struct gpuperf_cursor *cursor)
{
	const struct gpuperf_control *control = ring->control;
	/* With nothing published, this is an entry that is still zero. */
	const struct gpuperf_anchor *last = anchor_at(ring, control->anchor_head - 1);

	*cursor = (struct gpuperf_cursor){
		.seq = control->head,
		.anchor = control->anchor_head,
		.missed = last->missed,
		.gaps = last->gaps,
	};
}
