// SPDX-License-Identifier: GPL-2.0-only
/*
 * Telling which OA reports have reached memory.
 *
 * The tail register runs ahead of the data, but lines land whole and in order.
 * So if one report near the tail has landed, all before it have, and they need
 * not be read into the cache. There are two ways to tell that one has landed.
 *
 * A fast stream's slots are never cleared. A header that is no older than the
 * last report handed over belongs to this lap, and shows that the report before
 * it is complete. The newest report waits for the next, which is soon.
 *
 * Any other stream can afford a write for each report, and cannot afford the
 * wait. Free slots carry a mark in their last counter, and a report is complete
 * once that is overwritten.
 */
#include <linux/kernel.h>
#include <linux/time64.h>
#include <asm/barrier.h>

#include "landing.h"

#define LINE_SIZE	64
#define MARK		0xa5c3f00d5eed1e55ULL
#define FAST_PERIOD_NS	(250 * NSEC_PER_USEC)
/* Freed slots have long left the cache, so each is fetched this many marks early. */
#define MARKS_AHEAD	64

/* A header from the last lap must look older, in 32 bits and with room to spare. */
#define MAX_LAP_TICKS	BIT_ULL(29)

static bool is_fast(const struct gpuperf_unit_config *config, u32 wrap)
{
	u64 ticks = config->period_ticks >> GPUPERF_PERIOD_SHIFT;

	return ticks && config->period_ns <= FAST_PERIOD_NS &&
	       wrap / config->report_size * ticks <= MAX_LAP_TICKS;
}

void intel_landing_init(struct intel_landing *ring, const struct gpuperf_unit_config *config,
			const struct gpuperf_buffer *buffer)
{
	u32 end = 0;

	*ring = (struct intel_landing){
		.slots = buffer->slots,
		.wrap = buffer->wrap,
		.report_size = config->report_size,
	};

	/* Padding may follow the counters, and nothing promises that it is written. */
	for (const struct gpuperf_field *field = config->format->fields; field->kind; field++) {
		end = max_t(u32, end, field->bit_offset + field->count * field->bit_stride);
		if (field->kind == GPUPERF_FIELD_TIMESTAMP)
			ring->timestamp = field->bit_offset / BITS_PER_BYTE;
	}
	ring->mark = end / BITS_PER_BYTE - sizeof(u64);

	/* Where reports straddle the end, each lap puts them on other lines. */
	if (ring->wrap % ring->report_size)
		ring->mark_stride = LINE_SIZE;
	else if (!is_fast(config, ring->wrap))
		ring->mark_stride = ring->report_size;
}

/* The address of an offset of less than two laps. */
static void *slot_address(const struct intel_landing *ring, u32 offset)
{
	return ring->slots + (offset < ring->wrap ? offset : offset - ring->wrap);
}

static void mark_slots(const struct intel_landing *ring, u32 from, u32 bytes)
{
	u32 stride = ring->mark_stride;
	u32 first = (ring->mark % stride + stride - from % stride) % stride;

	for (u32 i = first; i < bytes; i += stride) {
		u8 *mark = slot_address(ring, from + i);

		__builtin_prefetch(mark + MARKS_AHEAD * stride, 1);
		WRITE_ONCE(*(u64 *)mark, MARK);
	}

	/* Hardware may write these slots as soon as the caller tells it so. */
	dma_wmb();
}

/* The slots are zero, and hardware is about to write from offset 0. */
void intel_landing_start(struct intel_landing *ring)
{
	ring->next = 0;
	ring->unmarked = 0;
	ring->has_last = false;
	if (ring->mark_stride)
		mark_slots(ring, 0, ring->wrap);
}

/* The word at @offset in the report @n places after the last one handed over. */
static const void *report_word(const struct intel_landing *ring, u32 n, u32 offset)
{
	return slot_address(ring, ring->next + n * ring->report_size + offset);
}

static bool has_landed(const struct intel_landing *ring, u32 n)
{
	u32 timestamp;

	if (ring->mark_stride)
		return READ_ONCE(*(const u64 *)report_word(ring, n, ring->mark)) != MARK;

	timestamp = READ_ONCE(*(const u32 *)report_word(ring, n, ring->timestamp));
	if (!timestamp && !READ_ONCE(*(const u32 *)report_word(ring, n, 0)))
		return false;
	return !ring->has_last || (s32)(timestamp - ring->last_timestamp) >= 0;
}

/* How many of the next @count slots hold a report that has landed. Nearly always all do. */
static u32 count_landed(const struct intel_landing *ring, u32 count)
{
	u32 low = 0, high = count;

	for (u32 n = count - 1; low < high; n = low + (high - low) / 2) {
		if (has_landed(ring, n))
			low = n + 1;
		else
			high = n;
	}
	return low;
}

/* Hand over the complete reports before @tail, an offset that was just read from hardware. */
void intel_landing_poll(struct intel_landing *ring, u32 tail, struct gpuperf_poll *poll)
{
	u32 bytes = intel_landing_distance(ring, ring->next, tail);
	u32 whole = bytes / ring->report_size;
	u32 begun = poll->stopped ? whole : DIV_ROUND_UP(bytes, ring->report_size);
	u32 complete;

	/* Look at memory only after the tail. */
	dma_rmb();
	if (ring->mark_stride || poll->stopped)
		complete = count_landed(ring, whole);
	else
		complete = max(count_landed(ring, begun), 1U) - 1;
	/* Reports are read only after the sign that they have landed. */
	dma_rmb();

	poll->ready = min(complete, poll->room);
	poll->pending = begun - poll->ready;
	poll->more = complete > poll->ready;
	if (!poll->ready)
		return;

	ring->last_timestamp = READ_ONCE(*(const u32 *)report_word(ring, poll->ready - 1,
								   ring->timestamp));
	ring->has_last = true;
	ring->next = (ring->next + poll->ready * ring->report_size) % ring->wrap;
	if (ring->mark_stride)
		ring->unmarked += poll->ready * ring->report_size;
}

/*
 * Make the slots before @offset ready for hardware. Early in a stream @offset
 * lies further back than the first report, and there is nothing to do.
 */
void intel_landing_release(struct intel_landing *ring, u32 offset)
{
	u32 kept = intel_landing_distance(ring, offset, ring->next);

	if (ring->unmarked <= kept)
		return;
	mark_slots(ring, (ring->next + ring->wrap - ring->unmarked) % ring->wrap,
		   ring->unmarked - kept);
	ring->unmarked = kept;
}
