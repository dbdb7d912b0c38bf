// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes AMD samples. Under a steady load with no noise they repeat, but for the timestamp
 * and the counters that accumulate, so most are an earlier one with those patched.
 */
#include "amd.h"

u64 amd_total(const struct amd *amd, const struct amd_tally *tally, u32 rate)
{
	u64 total = amd_noise_total(tally, rate);

	for (u32 load = 0; load < AMD_LOADS; load++)
		for (u32 ripple = 0; ripple < AMD_RIPPLE; ripple++)
			if (tally->samples[load][ripple])
				total += tally->samples[load][ripple] *
					 amd_count(rate, amd_span(amd->run.interval, load, ripple));
	return total;
}

static void decode_segment(struct amd *amd, u32 ram)
{
	struct amd_plan *plan = &amd->plan;

	for (u32 i = 0; i < amd->run.lines[ram] * AMD_LINE_SLOTS; i++) {
		struct amd_slot slot = amd_route(amd, ram, i);

		if (slot.flags & AMD_SLOT_ACCUMULATES)
			slot.sum = amd_total(amd, &amd->run.tally, slot.rate);
		if (slot.flags & (AMD_SLOT_ACCUMULATES | AMD_SLOT_TIME))
			plan->moving[plan->nr_moving++] = plan->nr_slots;
		plan->slots[plan->nr_slots++] = slot;
	}
}

void amd_decode(struct amd *amd)
{
	struct amd_plan *plan = &amd->plan;

	amd->sqg_in_use = false;
	plan->stale = false;
	plan->nr_slots = 0;
	plan->nr_moving = 0;
	for (u32 ripple = 0; ripple < AMD_RIPPLE; ripple++)
		plan->load[ripple] = AMD_LOADS;

	decode_segment(amd, AMD_GLOBAL_RAM);
	for (u32 se = 0; se < amd->chip->ses; se++)
		decode_segment(amd, se);
}

/* Samples are little-endian, whatever runs the model. */
static void put_le16(u16 *at, u16 value)
{
	((u8 *)at)[0] = value;
	((u8 *)at)[1] = value >> 8;
}

static u16 slot_half(const struct amd_slot *slot, u32 value)
{
	return slot->flags & AMD_SLOT_HIGH ? value >> 16 : value;
}

static u64 slot_count(const struct amd *amd, const struct amd_slot *slot, struct amd_span span)
{
	return amd_count(slot->rate, span) + amd_noise(amd, slot->rate, span);
}

static void build_sample(const struct amd *amd, u16 *sample, struct amd_span span)
{
	const struct amd_plan *plan = &amd->plan;

	for (u32 i = 0; i < plan->nr_slots; i++) {
		const struct amd_slot *slot = &plan->slots[i];
		u32 most = slot->flags & AMD_SLOT_WIDE ? 0xffffffff : 0xffff;

		if (slot->flags)
			put_le16(&sample[i],
				 slot_half(slot, model_min(slot_count(amd, slot, span), most)));
		else
			put_le16(&sample[i], model_hash((u64)(i + 1) << 32 | span.busy));
	}
}

/* The result holds until the next call. */
const u16 *amd_sample(struct amd *amd, u32 load, u32 ripple, u64 ticks)
{
	struct amd_span span = amd_span(amd->run.interval, load, ripple);
	struct amd_plan *plan = &amd->plan;
	u16 *sample = plan->samples[ripple];

	if (plan->stale)
		amd_decode(amd);
	if (plan->load[ripple] != load || amd->m.knobs.noise)
		build_sample(amd, sample, span);
	plan->load[ripple] = load;

	for (u32 i = 0; i < plan->nr_moving; i++) {
		struct amd_slot *slot = &plan->slots[plan->moving[i]];

		if (slot->flags & AMD_SLOT_TIME) {
			put_le16(&sample[plan->moving[i]], ticks >> slot->rate * 16);
		} else {
			slot->sum += slot_count(amd, slot, span);
			put_le16(&sample[plan->moving[i]], slot_half(slot, slot->sum));
		}
	}
	return sample;
}
