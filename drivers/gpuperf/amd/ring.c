// SPDX-License-Identifier: GPL-2.0-only
/*
 * Taking samples from the RLC's ring, by reading memory alone.
 *
 * The RLC never waits, and tells nobody when it overwrites. But it writes in
 * order, timestamp first, so as long as the sample before the tail keeps its
 * timestamp, nothing from the tail on has been touched.
 *
 * Other processes can write this memory, so nothing read from it is used as an
 * index without a check.
 */
#include <asm/barrier.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "core/backend.h"
#include "ring.h"

/* The first word of each spare line, until the RLC writes there. */
#define SPARE_MARKER	0xc3a5e1d2b4f09687ULL

/* Enough periods to measure one to a part in 4096 of a tick. */
#define PERIOD_WINDOW	4096U
/* Ticks by which equal intervals can differ, as the two clocks are unrelated. */
#define STEP_JITTER	2

#define SLOTS_LOW_BITS	0x7fff7fff7fff7fffULL
#define SLOTS_ONE	0x0001000100010001ULL

static __le64 *line_at(const struct spm_ring *ring, u32 offset)
{
	return ring->memory + SPM_HEADER_SIZE + offset;
}

static __le64 *spare_at(const struct spm_ring *ring, u32 offset)
{
	return line_at(ring, spm_ring_bytes(ring) + offset);
}

static void mark_spare(struct spm_ring *ring, u32 offset)
{
	WRITE_ONCE(*spare_at(ring, offset), cpu_to_le64(SPARE_MARKER));
}

static void mark_all_spares(struct spm_ring *ring)
{
	for (u32 offset = 0; offset < SPM_SPARE_SIZE; offset += SPM_LINE_SIZE)
		mark_spare(ring, offset);
}

/* Whether the line that belongs at this offset landed past the end instead. */
static bool line_overran(const struct spm_ring *ring, u32 offset)
{
	return ring->overruns && offset < SPM_SPARE_SIZE &&
	       le64_to_cpu(READ_ONCE(*spare_at(ring, offset))) != SPARE_MARKER;
}

/* Only for published samples, whose lines the RLC has finished with. */
static void repair_sample(struct spm_ring *ring, u32 offset)
{
	u32 end = min_t(u32, offset + ring->sample_size, SPM_SPARE_SIZE);

	for (; offset < end; offset += SPM_LINE_SIZE) {
		if (!line_overran(ring, offset))
			continue;
		memcpy(line_at(ring, offset), spare_at(ring, offset), SPM_LINE_SIZE);
		mark_spare(ring, offset);
	}
}

static u64 timestamp_of(const struct spm_ring *ring, u32 sample)
{
	u32 offset = sample % ring->nr_samples * ring->sample_size;
	const __le64 *line = line_overran(ring, offset) ? spare_at(ring, offset) :
							  line_at(ring, offset);

	return le64_to_cpu(READ_ONCE(*line));
}

static u64 timestamp_before_tail(const struct spm_ring *ring)
{
	return timestamp_of(ring, ring->tail + ring->nr_samples - 1);
}

void spm_ring_reset(struct spm_ring *ring)
{
	memset(ring->memory, 0, SPM_HEADER_SIZE + spm_ring_bytes(ring));
	mark_all_spares(ring);
	ring->tail = 0;
	ring->last = 0;
	ring->step = 0;
	ring->lapped = false;
	ring->window_start = 0;
	ring->best_window = 0;
}

u32 spm_ring_pointer(const struct spm_ring *ring)
{
	return le32_to_cpu(READ_ONCE(*(__le32 *)ring->memory));
}

/* Returns the first sample that is not complete, or -ERANGE. */
static int read_head(const struct spm_ring *ring)
{
	u64 offset = (u64)spm_ring_pointer(ring) * ring->pointer_unit;

	/* The RLC writes samples, then the pointer: read them the other way round. */
	dma_rmb();
	if (offset > spm_ring_bytes(ring) + SPM_SPARE_SIZE)
		return -ERANGE;
	return (u32)offset / ring->sample_size % ring->nr_samples;
}

/* After a lap, go on from half a ring behind the RLC. Returns false if it must try later. */
static bool catch_up(struct spm_ring *ring, int head)
{
	int keep = ring->nr_samples / 2;

	/*
	 * A spare line does not show which lap wrote it. So reset them all while the RLC
	 * writes elsewhere, and drop the samples that they could belong to.
	 */
	if (ring->overruns) {
		int doubtful = DIV_ROUND_UP(SPM_SPARE_SIZE, ring->sample_size);

		if (head <= doubtful)
			return false;
		mark_all_spares(ring);
		/* Write the markers before checking that the RLC has not wrapped. */
		mb();
		if (read_head(ring) < head)
			return false;
		keep = min(keep, head - doubtful - 1);
	}

	ring->tail = (head + ring->nr_samples - keep) % ring->nr_samples;
	ring->last = timestamp_before_tail(ring);
	ring->window_start = 0;
	ring->lapped = false;
	return true;
}

/* Adding 1 to a slot's low 15 bits carries into its top bit only if all are set. */
static __always_inline u64 copy_word(__le64 *to, const __le64 *from, u64 watch)
{
	__le64 raw = READ_ONCE(*from);
	u64 word = le64_to_cpu(raw);

	*to = raw;
	return ((word & SLOTS_LOW_BITS) + SLOTS_ONE) & word & watch;
}

static u16 copy_sample(const struct spm_ring *ring, __le64 *to, const __le64 *from)
{
	const u64 *watch = ring->watch, *end = watch + ring->sample_size / sizeof(u64);
	u64 full = 0;

	for (; watch < end; watch += 4, from += 4, to += 4)
		full |= copy_word(to, from, watch[0]) |
			copy_word(to + 1, from + 1, watch[1]) |
			copy_word(to + 2, from + 2, watch[2]) |
			copy_word(to + 3, from + 3, watch[3]);
	return full ? GPUPERF_RECORD_SATURATED : 0;
}

static bool is_much_longer(u64 step, u64 other)
{
	return step > other * 7 / 4 + STEP_JITTER;
}

/*
 * The RLC reports no sample that it fails to take. A long step is either that or a fall in
 * the shader clock, which loses nothing. Only in a fall is the next step long too, so the
 * sample at @timestamp has to wait for the next. Returns whether it can be taken, as the
 * first of a run.
 */
static bool judge_long_step(struct spm_ring *ring, u64 timestamp, u32 waiting,
			    struct gpuperf_poll *poll)
{
	u64 next = waiting > 1 ? timestamp_of(ring, ring->tail + 1) : 0;

	if (poll->ready || (next <= timestamp && !poll->stopped)) {
		poll->more = poll->ready;
		return false;
	}

	if (next <= timestamp || is_much_longer(timestamp - ring->last, next - timestamp))
		poll->gap |= GPUPERF_GAP_DROPPED;
	else
		ring->best_window = 0;
	ring->window_start = 0;
	return true;
}

/* Copies samples with equal flags, of the @waiting. Returns the last one's timestamp. */
static u64 copy_run(struct spm_ring *ring, void *to, u32 waiting, struct gpuperf_poll *poll)
{
	u32 offset = ring->tail * ring->sample_size, count = min(waiting, poll->room);
	u64 last = ring->last;

	for (; poll->ready < count; poll->ready++, to += ring->slot_size) {
		u64 timestamp;
		u16 flags;

		if (offset < SPM_SPARE_SIZE)
			repair_sample(ring, offset);
		flags = copy_sample(ring, to, line_at(ring, offset));

		/* If the pointer ran ahead of the data, this sample is from the last lap. */
		timestamp = le64_to_cpup(to);
		if (!timestamp || (last && (s64)(timestamp - last) < 0)) {
			poll->more = false;
			break;
		}
		if (poll->ready && flags != poll->flags) {
			poll->more = true;
			break;
		}
		if (ring->step && is_much_longer(timestamp - last, ring->step) &&
		    !judge_long_step(ring, timestamp, waiting, poll))
			break;

		ring->step = last ? timestamp - last : 0;
		poll->flags = flags;
		last = timestamp;
		offset += ring->sample_size;
		if (offset == spm_ring_bytes(ring))
			offset = 0;
	}
	return last;
}

/* The interval counts shader clocks, whose rate only the timestamps reveal. */
static void measure_period(struct spm_ring *ring, u64 first, struct gpuperf_poll *poll)
{
	if (ring->window_start) {
		ring->window += poll->ready;
	} else {
		ring->window_start = first;
		ring->window = poll->ready - 1;
	}
	if (!ring->window || ring->window < ring->best_window)
		return;

	poll->period_ticks = ((ring->last - ring->window_start) << GPUPERF_PERIOD_SHIFT) /
			     ring->window;
	ring->best_window = min(ring->window, PERIOD_WINDOW);
	if (ring->window >= PERIOD_WINDOW) {
		ring->window_start = ring->last;
		ring->window = 0;
	}
}

static bool check_lapped(struct spm_ring *ring, struct gpuperf_poll *poll)
{
	if (!ring->lapped && timestamp_before_tail(ring) != ring->last) {
		ring->lapped = true;
		poll->gap = GPUPERF_GAP_OVERFLOW;
	}
	return ring->lapped;
}

/**
 * spm_ring_drain() - copy out the next run of samples
 * @ring: the ring
 * @slots: the core's slot area
 * @poll: as for &gpuperf_unit_ops.poll
 */
void spm_ring_drain(struct spm_ring *ring, void *slots, struct gpuperf_poll *poll)
{
	int head = read_head(ring);
	void *to = slots + poll->offset;
	u32 waiting;
	u64 last;

	if (head < 0) {
		poll->restart = GPUPERF_GAP_FAULT;
		return;
	}
	if (check_lapped(ring, poll) && !catch_up(ring, head))
		return;

	waiting = (head + ring->nr_samples - ring->tail) % ring->nr_samples;
	poll->more = waiting > poll->room;
	last = copy_run(ring, to, waiting, poll);
	if (!poll->ready)
		return;

	/* The copy is good only if the RLC had not reached it by the time it was done. */
	dma_rmb();
	if (check_lapped(ring, poll)) {
		poll->ready = 0;
		poll->more = true;
		return;
	}

	ring->tail = (ring->tail + poll->ready) % ring->nr_samples;
	ring->last = last;
	measure_period(ring, le64_to_cpup(to), poll);
}
