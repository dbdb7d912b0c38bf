// SPDX-License-Identifier: GPL-2.0-only
/* CP_PERFMON_CNTL: what AMD's sampler demands at a start, and what a stop or reset does. */
#include "amd.h"

#define MIN_INTERVAL	32

static bool require_rule(struct amd *amd, bool met, const char *rule, u32 value)
{
	if (!met)
		model_violation(&amd->m, rule, 0, value);
	return met;
}

/* Fills in the lines of each segment, and returns the total that was programmed. */
static u32 read_segments(struct amd *amd)
{
	u32 size = amd->regs[AMD_SEGMENT_SIZE], *lines = amd->run.lines;

	if (!amd_is_gfx10(amd)) {
		for (u32 se = 0; se < amd->chip->ses; se++)
			lines[se] = model_bits(size, 31, 24);
		lines[AMD_GLOBAL_RAM] = model_bits(size, 23, 16);
		return model_bits(size, 15, 0);
	}
	if (size) {
		for (u32 se = 0; se < 3; se++)
			lines[se] = model_bits(size >> 5 * se, 20, 16);
		lines[AMD_GLOBAL_RAM] = model_bits(size, 15, 11);
		return model_bits(size, 7, 0);
	}
	for (u32 se = 0; se < 4; se++)
		lines[se] = model_bits(amd->regs[AMD_SE_SEGMENT_SIZE] >> 8 * se, 7, 0);
	lines[AMD_GLOBAL_RAM] = model_bits(amd->regs[AMD_GLOBAL_SEGMENT_SIZE], 15, 8);
	return model_bits(amd->regs[AMD_GLOBAL_SEGMENT_SIZE], 7, 0);
}

static bool check_layout(struct amd *amd)
{
	u32 total = read_segments(amd), sum = 0;

	for (u32 ram = 0; ram < AMD_RAMS; ram++) {
		u32 lines = amd->run.lines[ram];
		bool takes_room = ram == AMD_GLOBAL_RAM || !amd_is_gfx10(amd) ||
				  amd->knobs.se_mask & MODEL_BIT(ram);

		if (!require_rule(amd, takes_room || !lines, "segment for an absent engine", ram) ||
		    !require_rule(amd, lines * AMD_LINE_SLOTS / 2 <= amd_ram_words(amd, ram),
				  "segment longer than its muxsel RAM", lines))
			return false;
		sum += lines;
	}
	return require_rule(amd, sum && sum == total, "total is not the sum of the segments",
			    total) &&
	       require_rule(amd, amd->regs[AMD_RING_SIZE] > total * AMD_LINE_SIZE,
			    "ring too small for one sample", amd->regs[AMD_RING_SIZE]);
}

static bool check_config(struct amd *amd)
{
	const u32 *regs = amd->regs;

	return require_rule(amd, regs[AMD_GFX_INDEX] == AMD_BROADCAST || amd->index_foreign,
			    "start with GRBM_GFX_INDEX not on broadcast", regs[AMD_GFX_INDEX]) &&
	       require_rule(amd, amd->run.interval >= MIN_INTERVAL, "interval below 32 clocks",
			    amd->run.interval) &&
	       require_rule(amd, !model_bits(regs[AMD_SPM_CNTL], 15, 0),
			    "ring mode or interval type other than 0", regs[AMD_SPM_CNTL]) &&
	       require_rule(amd, !((regs[AMD_RING_BASE_LO] | regs[AMD_RING_SIZE]) % AMD_LINE_SIZE),
			    "ring not aligned to 32 bytes", regs[AMD_RING_BASE_LO]) &&
	       require_rule(amd, !regs[AMD_ACCUM_MODE], "start with ACCUM_MODE not 0",
			    regs[AMD_ACCUM_MODE]) &&
	       require_rule(amd, !amd_is_gfx10(amd) || regs[AMD_CLOCK_CONTROL] & amd_clock_bit(amd),
			    "start with clock gating not held off", regs[AMD_CLOCK_CONTROL]) &&
	       check_layout(amd);
}

/* The sequencers count nothing unless the SPI sends them its events. */
static void latch_stages(struct amd *amd)
{
	u32 events = amd->chip->generation == AMD_GFX12 ? 3 : 3 << 24;

	if ((amd->regs[AMD_SQG_EVENTS] & events) != events)
		return;

	amd->run.stages[0] = amd->regs[AMD_SQ_CTRL];
	amd->run.stages[1] = amd->regs[amd_is_gfx10(amd) ? AMD_SQ_CTRL : AMD_SQG_CTRL];
}

static void start_sampling(struct amd *amd)
{
	u32 interval = amd->regs[AMD_SPM_CNTL] >> 16;
	struct amd_run *run = &amd->run;

	amd_land(amd);
	if (interval != run->interval)
		__builtin_memset(&amd->truth.tally, 0, sizeof(amd->truth.tally));
	__builtin_memset(run, 0, sizeof(*run));

	amd->truth.starts++;
	run->sampling = true;
	run->interval = interval;
	run->space = amd->knobs.job_space;
	run->base = model_bits(amd->regs[AMD_RING_BASE_HI], 15, 0) << 32 |
		    amd->regs[AMD_RING_BASE_LO];
	run->size = amd->regs[AMD_RING_SIZE] - AMD_LINE_SIZE;
	run->due_clocks = model_clock_read(&amd->shader, amd->m.now) + interval;
	run->valid = check_config(amd);
	if (!run->valid)
		return;

	amd->regs[AMD_RING_WRPTR] %= run->size;
	latch_stages(amd);
	amd_decode(amd);
	amd_schedule(amd);
}

static void stop_sampling(struct amd *amd)
{
	amd->run.sampling = false;
	if (amd_is_gfx10(amd) && amd->sqg_in_use) {
		amd->sqg_dead = true;
		model_violation(&amd->m, "GFX10's stopped state, with SQG counters in use", 0, 0);
	}
}

/* The command processor ties the stage enables to this register, so they go too. */
static void reset_sampler(struct amd *amd)
{
	amd->run.sampling = false;
	amd->sqg_in_use = false;
	amd->regs[AMD_SQ_CTRL] = 0;
	amd->regs[AMD_SQG_CTRL] = 0;
}

void amd_control(struct amd *amd, u32 value)
{
	u32 was = model_bits(amd->regs[AMD_CP_PERFMON_CNTL], 7, 4);
	u32 state = model_bits(value, 7, 4);

	if (!require_rule(amd, state <= AMD_STATE_STOP, "unknown SPM state", value) ||
	    (amd->run.sampling && amd->m.knobs.stuck))
		return;

	amd->regs[AMD_CP_PERFMON_CNTL] = value;
	if (state == AMD_STATE_RESET) {
		reset_sampler(amd);
	} else if (state == AMD_STATE_STOP) {
		stop_sampling(amd);
	} else if (was != AMD_STATE_START) {
		/* GFX10's rewind at a reset waits until the last sample has landed. */
		amd_land(amd);
		if (amd_is_gfx10(amd) && was == AMD_STATE_RESET)
			amd->regs[AMD_RING_WRPTR] = 0;
		start_sampling(amd);
	}
}
