// SPDX-License-Identifier: GPL-2.0-only
/* A report's way into an OA ring: pointers first, and the data perhaps later. */
#include "intel.h"

#define IRQ_MASKED		MODEL_BIT(28)
#define SPURIOUS_INTERVAL	7

u32 intel_ring_fill(const struct intel_oa *oa)
{
	const struct intel_ring *ring = &oa->ring;
	u32 head = oa->reg[OA_HEAD] - ring->base;

	return ring->tail >= head ? ring->tail - head : ring->tail + ring->wrap - head;
}

/* TAIL crosses the newest report a line at a time, in the first quarter of the lag. */
u32 intel_ring_tail(const struct intel_oa *oa)
{
	const struct model *m = &oa->tile->gpu->m;
	const struct intel_ring *ring = &oa->ring;
	u64 age = m->now - ring->newest_ns, crossing = m->knobs.land_lag / 4;
	u32 later_lines = oa->format->size / INTEL_LINE - 1, hidden = 0;

	if (age < crossing)
		hidden = model_min(later_lines - later_lines * age / crossing,
				   ring->sent - ring->landed);
	return ring->base + (ring->tail + ring->wrap - hidden * INTEL_LINE) % ring->wrap;
}

u64 intel_ring_next_landing(const struct intel_oa *oa)
{
	const struct intel_ring *ring = &oa->ring;

	if (ring->landed == ring->sent)
		return MODEL_NEVER;
	return ring->flight[ring->landed % INTEL_FLIGHT_LINES].land_ns;
}

static void land_line(struct intel_oa *oa)
{
	const struct intel_line *line = &oa->ring.flight[oa->ring.landed++ % INTEL_FLIGHT_LINES];

	intel_ggtt_store(oa->tile, line->address, line->data, INTEL_LINE);
}

void intel_ring_land(struct intel_oa *oa, u64 ns)
{
	while (oa->ring.landed != oa->ring.sent && intel_ring_next_landing(oa) <= ns)
		land_line(oa);
}

/* The lines land one by one, the last of them a whole lag from now. */
static void send_late(struct intel_oa *oa, const u8 *report, u32 size)
{
	const struct model *m = &oa->tile->gpu->m;
	struct intel_ring *ring = &oa->ring;

	for (u32 done = 0; done < size; done += INTEL_LINE) {
		struct intel_line *line = &ring->flight[ring->sent % INTEL_FLIGHT_LINES];

		if (ring->sent - ring->landed == INTEL_FLIGHT_LINES)
			land_line(oa);
		line->land_ns = m->now + m->knobs.land_lag * (done + INTEL_LINE) / size;
		line->address = ring->base + (ring->tail + done) % ring->wrap;
		__builtin_memcpy(line->data, report + done, INTEL_LINE);
		ring->sent++;
	}
}

static void send_now(struct intel_oa *oa, const u8 *report, u32 size)
{
	struct intel_ring *ring = &oa->ring;
	u32 before_end = model_min(size, ring->wrap - ring->tail);

	intel_ring_land(oa, MODEL_NEVER);
	intel_ggtt_store(oa->tile, ring->base + ring->tail, report, before_end);
	intel_ggtt_store(oa->tile, ring->base, report + before_end, size - before_end);
}

static void signal_fill(struct intel_oa *oa, u32 fill)
{
	u64 mode = oa->tile->gpu->irq_mode;
	bool was = oa->ring.half_full, raise;

	oa->ring.half_full = fill >= oa->ring.wrap / 2;
	raise = oa->ring.half_full && (!was || mode == IRQ_REPEAT);
	if (mode == IRQ_SPURIOUS && !(oa->truth.reports % SPURIOUS_INTERVAL))
		raise = true;

	if (raise && mode != IRQ_NEVER && !(oa->reg[OA_IRQ_MASK] & IRQ_MASKED))
		intel_irq_raise(oa->tile);
}

/* A full ring does not stop the unit: it says so, and writes on. */
void intel_ring_push(struct intel_oa *oa, const u8 *report)
{
	const struct model *m = &oa->tile->gpu->m;
	struct intel_ring *ring = &oa->ring;
	u32 size = oa->format->size, fill = intel_ring_fill(oa) + size;

	if (fill >= ring->wrap && oa->detects_overflow)
		oa->reg[OA_STATUS] |= OA_STATUS_OVERFLOW;

	if (m->knobs.land_lag)
		send_late(oa, report, size);
	else
		send_now(oa, report, size);

	ring->tail += size;
	if (ring->tail >= ring->wrap)
		ring->tail -= ring->wrap;
	ring->newest_ns = m->now;
	oa->reg[OA_TAIL] = ring->base + ring->tail;
	signal_fill(oa, fill);
}
