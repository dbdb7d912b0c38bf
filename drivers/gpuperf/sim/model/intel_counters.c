// SPDX-License-Identifier: GPL-2.0-only
/*
 * What OA counters count. Each gains a fixed amount per busy clock, and that
 * rate is a function of the registers that select its event: a believable one
 * where the meaning is known, and elsewhere a hash that stays below one event
 * a clock, so that any percentage stays below 100.
 */
#include "intel.h"

#define PERCENT(n)		(INTEL_ONE * (n) / 100)

/* Of the EUs and their thread slots; and bytes read in a clock, for each XeCore. */
static const struct usage {
	u64 active, stalled, occupied, read;
} usages[MODEL_BOUNDS] = {
	[MODEL_MIXED] = { PERCENT(62), PERCENT(27), PERCENT(70), PERCENT(250) },
	[MODEL_ALU] = { PERCENT(92), PERCENT(5), PERCENT(85), PERCENT(100) },
	[MODEL_MEMORY] = { PERCENT(22), PERCENT(72), PERCENT(88), PERCENT(860) },
	[MODEL_LATENCY] = { PERCENT(14), PERCENT(48), PERCENT(18), PERCENT(70) },
};

/* A quarter as much is written as is read. */
#define READS_PER_WRITE		4

/* From DG2 on, what a flexible counter's select or a PEC event of group 6 counts. */
enum { EU_OCCUPIED, EU_ACTIVE, EU_STALLED, EU_EVENTS };
static const u32 flex_selects[EU_EVENTS] = { 0x008, 0x004, 0x005 };
#define FIRST_EU_EVENT		0x604

#define A_MEMORY_READ		36
#define A_MEMORY_WRITE		37

#define SETTLE_NS		(500 * MODEL_US)
#define NOA_ENABLE		MODEL_BIT(9)
#define OAG_COMPARATORS		0xd940
#define OAM_COMPARATORS		0x40
#define OAM_SELECTS		0x200
#define OAM_SIZE		0x800

/* A7 to A20 are the flexible EU counters, two to a register. */
#define FIRST_FLEX		7
static const u32 flex_registers[] = { 0xe458, 0xe558, 0xe658, 0xe758, 0xe45c, 0xe55c, 0xe65c };

/* The comparator programs of the TestOa sets, which count patterns of a clock divider. */
static const struct {
	u32 program[2];
	u8 sixths;
} dividers[] = {
	{ { 0x000004, 0xffff }, 0 }, { { 0x000003, 0xffff }, 6 },
	{ { 0x000007, 0xffff }, 6 }, { { 0x100002, 0xfff7 }, 3 },
	{ { 0x100002, 0xffcf }, 2 }, { { 0x100082, 0xffef }, 2 },
	{ { 0x1000c2, 0xffe7 }, 1 }, { { 0x100001, 0xffe7 }, 4 },
};

/* Between 5% and 85%. */
static u64 hashed_rate(unsigned int counter, u64 selection)
{
	return PERCENT(5) + model_hash(model_hash(selection) + counter + 1) % PERCENT(80);
}

static const struct usage *usage_of(const struct intel *gpu)
{
	return &usages[gpu->m.workload.bound];
}

static u64 eu_rate(const struct intel *gpu, unsigned int event)
{
	const struct usage *usage = usage_of(gpu);

	/* Before Xe3, hardware adds up thread slots in eights. */
	if (event == EU_OCCUPIED)
		return usage->occupied * gpu->eus * gpu->platform->threads /
		       (intel_is(gpu, GEN_XE3) ? 1 : 8);
	return (event == EU_ACTIVE ? usage->active : usage->stalled) * gpu->eus;
}

/* Each count stands for as many bytes as Intel's metric files multiply it by. */
static u64 memory_read_rate(const struct intel *gpu)
{
	unsigned int bytes = intel_is(gpu, GEN_12_0) ? 64 :
			     intel_is(gpu, GEN_DG2 | GEN_PVC) ? 128 :
			     intel_is(gpu, GEN_MTL) ? 32 :
			     intel_is(gpu, GEN_XE2) ? 2 : 1;

	return usage_of(gpu)->read * gpu->nr_cores / bytes;
}

/* A workload that one thing holds back leaves every other part of the GPU with little to do. */
static u64 unknown_rate(const struct intel *gpu, unsigned int counter, u64 selection)
{
	return hashed_rate(counter, selection) / (gpu->m.workload.bound == MODEL_MIXED ? 1 : 4);
}

static u64 flex_rate(struct intel_oa *oa, unsigned int flex)
{
	static const u8 usual[EU_EVENTS] = { EU_ACTIVE, EU_STALLED, EU_OCCUPIED };
	u32 selects = intel_reg(oa->tile, flex_registers[flex / 2]);
	const struct intel *gpu = oa->tile->gpu;
	/* Before DG2, each of those three is split over four counters. */
	unsigned int split = intel_is(gpu, GEN_12_0) ? 4 : 1;

	if (split == 1 && selects) {
		for (unsigned int event = 0; event < EU_EVENTS; event++)
			if (model_bits(selects >> flex % 2 * 12, 11, 0) == flex_selects[event])
				return eu_rate(gpu, event);
	} else if (flex < EU_EVENTS * split) {
		return eu_rate(gpu, usual[flex / split]) / split;
	}
	return hashed_rate(FIRST_FLEX + flex, selects) * gpu->eus / 3;
}

static u64 a_rate(struct intel_oa *oa, unsigned int n)
{
	const struct intel *gpu = oa->tile->gpu;

	if (!n)
		return INTEL_ONE;
	if (n < FIRST_FLEX)
		return hashed_rate(n, 0) / 64;
	if (n - FIRST_FLEX < 2 * MODEL_COUNT(flex_registers))
		return flex_rate(oa, n - FIRST_FLEX);
	if (n == A_MEMORY_READ || n == A_MEMORY_WRITE)
		return memory_read_rate(gpu) / (n == A_MEMORY_READ ? 1 : READS_PER_WRITE);
	return unknown_rate(gpu, n, 0);
}

static u64 pec_rate(struct intel_oa *oa, unsigned int n)
{
	u32 event = intel_reg(oa->tile, n < 32 ? 0x13000 + 8 * n : 0x13300 + 8 * (n - 32));
	const struct intel *gpu = oa->tile->gpu;

	switch (event) {
	case 0x5a00:
		return INTEL_ONE;
	case FIRST_EU_EVENT ... FIRST_EU_EVENT + EU_EVENTS - 1:
		return eu_rate(gpu, event - FIRST_EU_EVENT);
	case 0x5e0a:
		return memory_read_rate(gpu);
	case 0x5e0b:
		return memory_read_rate(gpu) / READS_PER_WRITE;
	case 0xa0b:	/* accesses to the load and store cache */
		return PERCENT(50);
	case 0xa0a:	/* its hits */
		return PERCENT(40);
	default:
		/* Group 6 holds the events that every EU adds to. */
		return event >> 8 == 6 ? hashed_rate(n, event) * gpu->eus / 3 :
					 hashed_rate(n, event);
	}
}

static u64 boolean_rate(struct intel_oa *oa, unsigned int n, bool *idle_too)
{
	u32 b = n - COUNTER_B, first = oa->media ? oa->media + OAM_COMPARATORS : OAG_COMPARATORS;
	const struct intel *gpu = oa->tile->gpu;

	for (unsigned int i = 0; b < 8 && i < MODEL_COUNT(dividers); i++) {
		if (oa->fresh_cec & MODEL_BIT(b) &&
		    intel_reg(oa->tile, first + 8 * b) == dividers[i].program[0] &&
		    intel_reg(oa->tile, first + 8 * b + 4) == dividers[i].program[1]) {
			*idle_too = true;
			return (INTEL_ONE * dividers[i].sixths + 5) / 6;
		}
	}

	/* The basic sets up to DG2 count memory traffic here, reads over as many as four. */
	if (n >= COUNTER_C && intel_is(gpu, GEN_12_0 | GEN_DG2))
		return model_scale(memory_read_rate(gpu) / (intel_is(gpu, GEN_12_0) ? 4 : 8),
				   PERCENT(90) + hashed_rate(n, oa->mux) / 4);
	return unknown_rate(gpu, n, oa->mux);
}

static u64 counter_rate(struct intel_oa *oa, unsigned int n, bool *idle_too)
{
	bool fixed = n < COUNTER_B && !oa->media && intel_is(oa->tile->gpu, BEFORE_XE2);

	*idle_too = n == COUNTER_CLOCKS;
	if (oa->counters[n].pinned)
		return oa->counters[n].pinned_rate;
	if (n == COUNTER_CLOCKS)
		return INTEL_ONE;
	if (fixed)
		return a_rate(oa, n);
	if (oa->settle_ns != MODEL_NEVER)
		return 16 * INTEL_ONE + hashed_rate(n, 0);
	if (n >= COUNTER_B)
		return boolean_rate(oa, n, idle_too);
	if (!oa->media)
		return pec_rate(oa, n);
	return n < 8 ? hashed_rate(n, intel_reg(oa->tile, oa->media + OAM_SELECTS + 8 * n)) : 0;
}

bool intel_counting(struct intel_oa *oa)
{
	if (!(intel_reg(oa->tile, intel_oa_monitor(oa)) & SQCNT1_PMON))
		return false;
	return oa->media || intel_is(oa->tile->gpu, BEFORE_XE2) ||
	       !(~oa->reg[OA_DEBUG] & OA_DEBUG_PEC_RUNS);
}

void intel_counters_sample(struct intel_oa *oa, u64 counts[NR_COUNTERS])
{
	const struct model *m = &oa->tile->gpu->m;
	u64 clocks = model_clocks(m), busy = model_busy_clocks(m);

	for (unsigned int n = 0; n < NR_COUNTERS; n++) {
		const struct intel_counter *counter = &oa->counters[n];

		counts[n] = counter->origin +
			    model_scale(counter->idle_too ? clocks : busy, counter->rate);
	}
}

/* Brings the previous report's @counts up to now. Noise stays in a counter, so it is true. */
void intel_counters_gain(struct intel_oa *oa, u64 counts[NR_COUNTERS])
{
	const struct intel *gpu = oa->tile->gpu;
	u64 now[NR_COUNTERS], clocks;

	if (!gpu->m.knobs.noise) {
		intel_counters_sample(oa, counts);
		return;
	}

	intel_counters_sample(oa, now);
	clocks = now[COUNTER_CLOCKS] - counts[COUNTER_CLOCKS];
	for (unsigned int n = 0; n < NR_COUNTERS; n++) {
		struct intel_counter *counter = &oa->counters[n];
		s64 noise = model_noise(&gpu->m, (oa - gpu->units) * NR_COUNTERS + n,
					now[n] - counts[n],
					counter->rate <= INTEL_ONE ? clocks : MODEL_NEVER);

		counter->origin += noise;
		counts[n] = now[n] + noise;
	}
}

/* Gives each counter the rate that the registers now call for, with no jump in its count. */
void intel_counters_tune(struct intel_oa *oa)
{
	const struct model *m = &oa->tile->gpu->m;
	u64 clocks[] = { model_busy_clocks(m), model_clocks(m) };
	bool counting = intel_counting(oa);

	for (unsigned int n = 0; n < NR_COUNTERS; n++) {
		struct intel_counter *counter = &oa->counters[n];

		counter->origin += model_scale(clocks[counter->idle_too], counter->rate);
		counter->rate = counting ? counter_rate(oa, n, &counter->idle_too) : 0;
		counter->origin -= model_scale(clocks[counter->idle_too], counter->rate);
	}
}

/* Makes every counter show @value now. */
void intel_counters_show(struct intel_oa *oa, u64 value)
{
	u64 counts[NR_COUNTERS];

	intel_counters_sample(oa, counts);
	for (unsigned int n = 0; n < NR_COUNTERS; n++)
		oa->counters[n].bias = value - counts[n];
}

static struct intel_oa *unit_of(struct intel_tile *tile, u32 offset)
{
	struct intel *gpu = tile->gpu;

	for (struct intel_oa *oa = gpu->units; oa < gpu->units + gpu->nr_units; oa++)
		if (oa->media ? offset - oa->media < OAM_SIZE :
				oa->tile == tile && offset < INTEL_MEDIA)
			return oa;
	return NULL;
}

/*
 * What the real multiplexer keeps of an earlier set is unknown. Here a set
 * starts afresh when NOA is enabled or the timer is set, so that it counts the
 * same whatever ran before it. Only an OAG that has NOA keeps a digest.
 */
void intel_set_written(struct intel_tile *tile, u32 offset, u32 value)
{
	struct intel_oa *oa = unit_of(tile, offset);
	bool settled;
	u32 b;

	if (!oa || (offset == RPM_CONFIG1 && !(value & NOA_ENABLE)))
		return;

	intel_oa_require_free(oa, offset, value);
	if (offset == RPM_CONFIG1) {
		oa->mux = 0;
		oa->fresh_cec = 0;
	}
	if (!oa->media && intel_is(tile->gpu, BEFORE_XE2))
		oa->mux = model_hash(oa->mux + ((u64)offset << 32 | value));
	b = (offset - (oa->media ? oa->media + OAM_COMPARATORS : OAG_COMPARATORS)) / 8;
	if (b < 8)
		oa->fresh_cec |= MODEL_BIT(b);

	settled = oa->settle_ns == MODEL_NEVER;
	oa->settle_ns = tile->gpu->m.now + SETTLE_NS;
	if (settled) {
		intel_counters_tune(oa);
		intel_oa_plan(oa);
	}
}
