// SPDX-License-Identifier: GPL-2.0-only
/* When AMD samples are taken, and how they reach the ring. */
#include "amd.h"

/* From the taking of a sample until it is in memory, unless the next one pushes it out. */
#define FLIGHT_NS	MODEL_US

void amd_schedule(struct amd *amd)
{
	struct amd_run *run = &amd->run;
	const struct model_clock *clocks = &amd->shader;

	run->due_ns = run->due_clocks < clocks->ticks ? amd->m.now :
							model_clock_time(clocks, run->due_clocks);
}

void amd_write_header(struct amd *amd)
{
	enum amd_generation generation = amd->chip->generation;
	u32 pointer = amd->regs[AMD_RING_WRPTR];
	u8 bytes[4];

	if (!pointer && amd->run.lapped && amd->knobs.late_wrap)
		pointer = amd->run.size;
	if (generation == AMD_GFX11 || generation == AMD_GFX11_5)
		pointer /= AMD_LINE_SIZE;
	if (amd->knobs.bad_pointer)
		pointer = amd->knobs.bad_pointer;

	for (unsigned int i = 0; i < sizeof(bytes); i++)
		bytes[i] = pointer >> 8 * i;
	amd_ring_write(amd, 0, bytes, sizeof(bytes));
}

static void write_sample(struct amd *amd, const u8 *data)
{
	u32 left = amd->plan.nr_slots * sizeof(u16), *pointer = &amd->regs[AMD_RING_WRPTR];
	struct amd_run *run = &amd->run;

	*pointer %= run->size;
	while (left) {
		u32 part = model_min(left, run->size - *pointer);
		u64 offset = AMD_LINE_SIZE + (u64)*pointer;

		if (run->lapped && *pointer < amd->knobs.overrun) {
			part = model_min(part, amd->knobs.overrun - *pointer);
			offset += run->size;
		}
		if (!amd_ring_write(amd, offset, data, part))
			return;

		data += part;
		left -= part;
		*pointer += part;
		if (*pointer == run->size) {
			*pointer = 0;
			run->lapped = true;
		}
	}
	amd_write_header(amd);
}

void amd_land(struct amd *amd)
{
	const u8 *sample = (const u8 *)amd->run.in_flight;

	if (!sample)
		return;

	amd->run.in_flight = NULL;
	write_sample(amd, sample);
	if (amd->m.knobs.duplicate) {
		amd->m.knobs.duplicate--;
		write_sample(amd, sample);
	}
}

static u32 present_load(const struct amd *amd)
{
	u64 end_ns;

	if (amd->m.knobs.gated || !amd->knobs.pstate ||
	    !(amd->regs[AMD_CLOCK_CONTROL] & amd_clock_bit(amd)))
		return AMD_GATED;
	return model_phase(&amd->m, &end_ns)->load;
}

static void pass_samples(struct amd *amd, u64 samples)
{
	amd->run.taken += samples;
	amd->run.due_clocks += samples * amd->run.interval;
	amd_schedule(amd);
}

static void take_sample(struct amd *amd)
{
	u32 load = present_load(amd), ripple = amd->run.taken % AMD_RIPPLE;
	u64 now = amd->m.now, ticks = model_clock_read(&amd->timestamp, now);
	const u16 *sample = amd_sample(amd, load, ripple, ticks);
	struct amd_truth *truth = &amd->truth;

	amd_tally_sample(amd, &amd->run.tally, load, ripple);
	pass_samples(amd, 1);
	if (amd->m.knobs.silent || amd_core_is_off(amd))
		return;
	if (amd->m.knobs.lose) {
		amd->m.knobs.lose--;
		truth->dropped++;
		return;
	}

	amd->run.in_flight = sample;
	amd->run.land_ns = now + FLIGHT_NS + amd->m.knobs.land_lag;
	if (!truth->reports++) {
		truth->first_ticks = ticks;
		truth->first_ns = now;
	}
	truth->last_ticks = ticks;
	truth->last_ns = now;
	amd_tally_sample(amd, &truth->tally, load, ripple);
}

static u64 next_sample(const struct amd_run *run)
{
	return run->sampling && run->valid ? run->due_ns : MODEL_NEVER;
}

u64 amd_next_event(struct model *m)
{
	const struct amd_run *run = &to_amd(m)->run;

	return model_min(next_sample(run), run->in_flight ? run->land_ns : MODEL_NEVER);
}

void amd_run(struct model *m)
{
	struct amd *amd = to_amd(m);

	amd_land(amd);
	if (next_sample(&amd->run) <= m->now)
		take_sample(amd);
}

/* The ring has no flag for loss: only the timestamps show it. */
void amd_skip(struct model *m, u64 ns)
{
	struct amd *amd = to_amd(m);
	struct amd_run *run = &amd->run;
	u32 load = present_load(amd);
	u64 samples;

	if (next_sample(run) > ns)
		return;

	samples = (model_clock_read(&amd->shader, ns) - run->due_clocks) / run->interval + 1;
	for (u32 i = 0; i < AMD_RIPPLE; i++)
		run->tally.samples[load][(run->taken + i) % AMD_RIPPLE] +=
			(samples + AMD_RIPPLE - 1 - i) / AMD_RIPPLE;
	amd->truth.dropped += samples;
	pass_samples(amd, samples);

	for (u32 i = 0; i < amd->plan.nr_moving; i++) {
		struct amd_slot *slot = &amd->plan.slots[amd->plan.moving[i]];

		if (slot->flags & AMD_SLOT_ACCUMULATES)
			slot->sum = amd_total(amd, &run->tally, slot->rate);
	}
}
