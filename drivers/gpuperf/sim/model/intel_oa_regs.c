// SPDX-License-Identifier: GPL-2.0-only
/* An OA unit's registers, and what must be true of them when it starts. */
#include "intel.h"

#define CONTROL_ENABLE		0x1
#define CONTROL_DISAGGREGATE	0x0fc00000
#define DEBUG_SIZE_X8		MODEL_BIT(12)
#define POINTER_MASK		0xffffffc0
#define SMALLEST_RING		0x20000U
#define OAG_B_COUNTERS		0xda94
#define OAM_B_COUNTERS		0x84

static const u32 oag_offsets[NR_OA_REGS] = {
	0xdaf4, 0xdaf8, 0xdafc, 0xdb00, 0xdb04, 0xdb08, 0x2b28, 0xdb1c, 0xdb14,
};

/* From the unit's base. No interrupt of an OAM is known. */
static const u32 oam_offsets[OA_IRQ_MASK] = {
	0x194, 0x198, 0x19c, 0x1a0, 0x1a4, 0x1a8, 0x1bc, 0x1d0,
};

static struct intel_oa *find_oa_reg(struct intel_tile *tile, u32 offset, enum intel_oa_reg *reg)
{
	struct intel *gpu = tile->gpu;

	for (struct intel_oa *oa = gpu->units; oa < gpu->units + gpu->nr_units; oa++) {
		const u32 *offsets = oa->media ? oam_offsets : oag_offsets;
		unsigned int count = oa->media ? MODEL_COUNT(oam_offsets) : NR_OA_REGS;

		if (oa->tile != tile || offset - oa->media > 0xdb1c)
			continue;
		for (unsigned int i = 0; i < count; i++) {
			if (offset == oa->media + offsets[i]) {
				*reg = i;
				return i == OA_TRIGGER && intel_is(gpu, GEN_12_0) ? NULL : oa;
			}
		}
	}
	return NULL;
}

u32 *intel_oa_stored(struct intel_tile *tile, u32 offset)
{
	enum intel_oa_reg reg;
	struct intel_oa *oa = find_oa_reg(tile, offset, &reg);

	return oa ? &oa->reg[reg] : NULL;
}

void intel_oa_reset(struct intel_oa *oa)
{
	u32 tail;

	intel_oa_halt(oa);
	tail = oa->tile->gpu->reset_keeps_tail ? oa->reg[OA_TAIL] : 0;
	__builtin_memset(oa->reg, 0, sizeof(oa->reg));
	oa->reg[OA_TAIL] = tail;
	oa->reg[OA_IRQ_MASK] = ~0U;
	oa->owner_open = false;
	oa->order = 0;
	oa->mux = 0;
	oa->fresh_cec = 0;
	oa->settle_ns = MODEL_NEVER;
	intel_counters_show(oa, 0);
}

/* For a write by the driver that changes what a unit counts, or where it writes. */
void intel_oa_require_free(struct intel_oa *oa, u32 offset, u32 value)
{
	struct intel *gpu = oa->tile->gpu;

	intel_require(gpu, !oa->owner_open || !intel_shared(gpu) || intel_by_owner(gpu),
		      "write to a unit that another driver has open", offset, value);
}

static bool read_b_counter(struct intel_tile *tile, u32 offset, u32 *value)
{
	struct intel *gpu = tile->gpu;
	u64 counts[NR_COUNTERS];

	for (struct intel_oa *oa = gpu->units; oa < gpu->units + gpu->nr_units; oa++) {
		u32 n = (offset - (oa->media ? oa->media + OAM_B_COUNTERS : OAG_B_COUNTERS)) / 4;

		if (oa->tile != tile || n >= 8)
			continue;
		intel_counters_sample(oa, counts);
		if (intel_awake(tile, intel_oa_domain(oa), offset))
			*value = counts[COUNTER_B + n] + oa->counters[COUNTER_B + n].bias;
		return true;
	}
	return false;
}

bool intel_oa_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	enum intel_oa_reg reg;
	struct intel_oa *oa = find_oa_reg(tile, offset, &reg);

	if (!oa)
		return read_b_counter(tile, offset, value);
	if (!intel_awake(tile, intel_oa_domain(oa), offset))
		return true;

	*value = oa->reg[reg];
	if (reg == OA_CONTROL && oa->state == OA_STOPPING)
		*value |= CONTROL_ENABLE;
	if (reg == OA_TAIL && intel_oa_active(oa))
		*value = intel_ring_tail(oa);
	return true;
}

static void check_workarounds(struct intel_oa *oa, u32 offset, u32 control)
{
	struct intel_tile *tile = oa->tile;
	struct intel *gpu = tile->gpu;

	intel_require(gpu, intel_counting(oa), "started without PMON or the PEC debug bits",
		      offset, oa->reg[OA_DEBUG]);
	intel_require(gpu, oa->settle_ns == MODEL_NEVER, "started before the multiplexer settled",
		      offset, control);
	if (intel_is(gpu, GEN_DG2))
		intel_require(gpu, intel_reg(tile, ROW_CHICKEN) & MODEL_BIT(5) &&
			      intel_reg(tile, ROW_CHICKEN2) & 1,
			      "started with EU clock gating on", offset, control);
	if (intel_is(gpu, FROM_XE2) && !oa->media)
		intel_require(gpu, !(~control & CONTROL_DISAGGREGATE),
			      "started without PES disaggregation", offset, control);
	intel_require(gpu, !oa->media || !intel_media_c6_breaks_oam(gpu),
		      "started with media C6 on", offset, control);
	if (intel_is(gpu, GEN_XE3) && oa->media)
		intel_require(gpu, intel_reg(tile, MEDIA_LATENCY) & MODEL_BIT(4),
			      "started without media latency measurement", offset, control);
}

/* Takes the ring's place and size from the registers. */
static bool latch_ring(struct intel_oa *oa)
{
	struct intel_ring *ring = &oa->ring;
	u32 buffer = oa->reg[OA_BUFFER];
	u32 size = SMALLEST_RING << model_bits(buffer, 5, 3);

	if (oa->reg[OA_DEBUG] & DEBUG_SIZE_X8)
		size *= 8;
	ring->base = buffer & POINTER_MASK;
	ring->wrap = size;
	if (intel_is(oa->tile->gpu, FROM_XE2) && !oa->media)
		ring->wrap -= size % oa->format->size;
	ring->tail = 0;
	ring->half_full = false;

	return (buffer & 0x7) == 1 && !(ring->base % MODEL_PAGE_SIZE) &&
	       (u64)ring->base + size <= MODEL_BIT(32) && oa->reg[OA_TAIL] == ring->base &&
	       oa->reg[OA_HEAD] - ring->base < ring->wrap;
}

static void start_oa(struct intel_oa *oa, u32 offset, u32 control)
{
	struct intel *gpu = oa->tile->gpu;

	oa->detects_overflow = oa->order == 3;
	oa->order = 0;
	intel_require(gpu, oa->detects_overflow, "started without HEAD, BUFFER, TAIL in that order",
		      offset, control);
	check_workarounds(oa, offset, control);

	oa->format = intel_format(oa, control);
	if (!oa->format) {
		model_violation(&gpu->m, "started in a format that it lacks", offset, control);
	} else if (!latch_ring(oa)) {
		model_violation(&gpu->m, "started with a bad ring", offset, oa->reg[OA_BUFFER]);
	} else {
		oa->state = OA_RUNNING;
		oa->owner_started = intel_by_owner(gpu);
		oa->context = INTEL_IDLE;
		oa->context_id = 0;
		oa->timer_ns = MODEL_NEVER;
		intel_oa_notice_context(oa);
	}
}

static void write_control(struct intel_oa *oa, u32 offset, u32 value)
{
	struct intel *gpu = oa->tile->gpu;

	if (!(value & CONTROL_ENABLE) && oa->state == OA_RUNNING) {
		oa->state = OA_STOPPING;
		oa->stop_ns = gpu->m.now + gpu->latency;
	} else if (!(value & CONTROL_ENABLE) && oa->state == OA_FOREIGN) {
		oa->state = OA_OFF;
	} else if (value & CONTROL_ENABLE && intel_oa_active(oa)) {
		intel_require(gpu, value == oa->reg[OA_CONTROL], "started while it was running",
			      offset, value);
	} else if (value & CONTROL_ENABLE) {
		start_oa(oa, offset, value);
	}
	oa->reg[OA_CONTROL] = value;
}

static void write_head(struct intel_oa *oa, u32 offset, u32 value)
{
	struct intel_ring *ring = &oa->ring;

	value &= POINTER_MASK;
	if (oa->state == OA_RUNNING && value - ring->base >= ring->wrap) {
		model_violation(&oa->tile->gpu->m, "HEAD outside the ring", offset, value);
		return;
	}
	oa->reg[OA_HEAD] = value;
	if (oa->state == OA_RUNNING)
		ring->half_full &= intel_ring_fill(oa) >= ring->wrap / 2;
	else if (oa->order != 3)
		oa->order = 1;
}

static void write_ring_register(struct intel_oa *oa, enum intel_oa_reg reg, u32 offset, u32 value)
{
	if (intel_oa_active(oa)) {
		model_violation(&oa->tile->gpu->m, "ring moved while in use", offset, value);
	} else if (reg == OA_BUFFER) {
		oa->reg[reg] = value;
		oa->order = oa->order == 1 ? 2 : 0;
	} else {
		oa->reg[reg] = value & POINTER_MASK;
		oa->order = oa->order == 2 ? 3 : 0;
	}
}

static void write_register(struct intel_oa *oa, enum intel_oa_reg reg, u32 offset, u32 value)
{
	switch (reg) {
	case OA_CONTROL:
		write_control(oa, offset, value);
		break;
	case OA_DEBUG:
		oa->reg[reg] = intel_masked(oa->reg[reg], value);
		intel_counters_tune(oa);
		break;
	case OA_STATUS:
		oa->reg[reg] &= value;
		break;
	case OA_HEAD:
		write_head(oa, offset, value);
		break;
	case OA_TAIL:
	case OA_BUFFER:
		write_ring_register(oa, reg, offset, value);
		break;
	case OA_CONTEXT_CONTROL:
		intel_require(oa->tile->gpu, !(value >> 7), "exponent above 31", offset, value);
		oa->reg[reg] = value & 0x7f;
		oa->timer_ns = MODEL_NEVER;
		oa->mux = 0;
		oa->fresh_cec = 0;
		break;
	case OA_TRIGGER:
		if (oa->state == OA_RUNNING && !(oa->reg[OA_DEBUG] & OA_DEBUG_NO_TRIGGER))
			intel_oa_report(oa, OA_REASON_TRIGGER, value);
		break;
	default:
		oa->reg[reg] = value;
	}
}

bool intel_oa_write(struct intel_tile *tile, u32 offset, u32 value)
{
	enum intel_oa_reg reg;
	struct intel_oa *oa = find_oa_reg(tile, offset, &reg);

	if (!oa || !intel_awake(tile, intel_oa_domain(oa), offset))
		return oa;

	/* A graphics driver that moves the ring takes the unit over. */
	if (intel_by_owner(tile->gpu) && reg == OA_HEAD && !oa->owner_started)
		intel_oa_halt(oa);

	/* No driver can rule out a takeover between its look at the unit and its drain's writes. */
	if ((oa->state == OA_FOREIGN || (oa->state == OA_RUNNING && oa->owner_started)) &&
	    intel_shared(tile->gpu) && !intel_by_owner(tile->gpu))
		intel_require(tile->gpu, reg == OA_HEAD || reg == OA_STATUS || reg == OA_TRIGGER,
			      "write to a unit that another driver runs", offset, value);
	if (reg == OA_DEBUG || reg == OA_CONTEXT_CONTROL || reg == OA_BUFFER ||
	    (reg == OA_CONTROL && value & CONTROL_ENABLE))
		intel_oa_require_free(oa, offset, value);
	if (intel_by_owner(tile->gpu) && reg == OA_CONTEXT_CONTROL)
		oa->owner_open = true;
	write_register(oa, reg, offset, value);
	intel_oa_plan(oa);
	return true;
}
