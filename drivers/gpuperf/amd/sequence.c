// SPDX-License-Identifier: GPL-2.0-only
/*
 * Starting and stopping by MMIO. Nothing reserves the unit against other profilers
 * or survives a GPU reset, so every start programs it all and every stop undoes it.
 */
#include <linux/kernel.h>

#include "mmio.h"
#include "regs.h"
#include "spm.h"

#define SAMPLING_POLLS	20
#define SAMPLING_US	5
/* Longer than the longest interval, even at an idle shader clock of 400 MHz. */
#define QUIET_US	200
#define QUIET_POLLS	50
#define WRITING_POLLS	5

/**
 * enum spm_user - who has programmed the unit, going by its ring registers
 * @USER_US: they point at this stream's ring
 * @USER_NOBODY: they are clear, as after a reset
 * @USER_FOREIGN: they point elsewhere
 * @USER_UNKNOWN: they read as all ones
 */
enum spm_user { USER_US, USER_NOBODY, USER_FOREIGN, USER_UNKNOWN };

static enum spm_user find_spm_user(struct spm *spm)
{
	u32 low = spm_read(spm->host, RLC_SPM_RING_BASE_LO);
	u32 high = spm_read(spm->host, RLC_SPM_RING_BASE_HI);
	u64 address = (u64)high << 32 | low;

	if (low == U32_MAX || high == U32_MAX)
		return USER_UNKNOWN;
	if (address == spm->program.ring_address)
		return USER_US;
	return address ? USER_FOREIGN : USER_NOBODY;
}

static u32 read_vmid(struct spm *spm)
{
	return FIELD_GET(SPM_VMID, spm_read(spm->host, spm->gpu.chip->gen->mc_cntl));
}

static int refuse_register(struct gpuperf_refusal *why, enum gpuperf_reason reason, u32 reg)
{
	return gpuperf_refuse(why, reason, GPUPERF_NO_INDEX, reg);
}

static bool read_found(struct spm *spm, struct spm_found *found)
{
	const struct spm_generation *gen = spm->gpu.chip->gen;

	found->clock_on = spm_read(spm->host, gen->clock_on.reg);
	found->sqg_events = spm_read(spm->host, gen->sqg_events.reg);
	if (gen->has_sqg_ctrl)
		found->sqg_ctrl = spm_read(spm->host, SQG_PERFCOUNTER_CTRL);
	found->sq_ctrl = spm_read(spm->host, SQ_PERFCOUNTER_CTRL);
	return max3(found->clock_on, found->sqg_events, found->sq_ctrl) != U32_MAX &&
	       found->sqg_ctrl != U32_MAX;
}

static void restore_field(struct spm *spm, const struct spm_field *field, u32 found)
{
	u32 now, value;

	/* Which instance a read would reach is up to amdgpu's index. */
	if (spm->gpu.by_job) {
		gpuperf_write32(spm->host, field->reg, found);
		return;
	}

	now = spm_read(spm->host, field->reg);
	value = (now & ~field->mask) | (found & field->mask);
	if (now != U32_MAX && now != value)
		gpuperf_write32(spm->host, field->reg, value);
}

static void undo_programming(struct spm *spm)
{
	const struct spm_generation *gen = spm->gpu.chip->gen;
	const struct spm_found *found = &spm->program.found;

	/* Clear the ring's address, or the unit's next user could start it into freed memory. */
	gpuperf_write32(spm->host, RLC_SPM_RING_SIZE, 0);
	gpuperf_write32(spm->host, RLC_SPM_RING_BASE_LO, 0);
	gpuperf_write32(spm->host, RLC_SPM_RING_BASE_HI, 0);

	if (gen->has_sqg_ctrl)
		gpuperf_write32(spm->host, SQG_PERFCOUNTER_CTRL, found->sqg_ctrl);
	gpuperf_write32(spm->host, SQ_PERFCOUNTER_CTRL, found->sq_ctrl);
	restore_field(spm, &gen->sqg_events, found->sqg_events);
	if (spm_program_sets_clock(&spm->program))
		restore_field(spm, &gen->clock_on, found->clock_on);
}

/* If the unit runs with no ring address, our last stop timed out: finish that stop. */
static int finish_stop(struct spm *spm, struct gpuperf_refusal *why)
{
	if (!spm->unstopped || find_spm_user(spm) != USER_NOBODY)
		return refuse_register(why, GPUPERF_REASON_FOREIGN, CP_PERFMON_CNTL);

	gpuperf_write32(spm->host, CP_PERFMON_CNTL, CP_PERFMON_RESET);
	undo_programming(spm);
	if (spm_read(spm->host, CP_PERFMON_CNTL) != CP_PERFMON_RESET)
		return refuse_register(why, GPUPERF_REASON_TIMEOUT, CP_PERFMON_CNTL);
	return 0;
}

/* Checks that the unit is free, and builds the list of writes. It writes only to finish a stop. */
int spm_prepare(struct spm *spm, struct gpuperf_refusal *why)
{
	u32 state = spm_read(spm->host, CP_PERFMON_CNTL);
	int err;

	if (state == U32_MAX || (!spm->gpu.by_job && !read_found(spm, &spm->program.found)))
		return refuse_register(why, GPUPERF_REASON_UNRESPONSIVE, CP_PERFMON_CNTL);
	err = state == CP_PERFMON_RESET ? 0 : finish_stop(spm, why);
	if (err)
		return err;

	spm->unstopped = false;
	spm_program_build(&spm->program);
	return 0;
}

static int program_and_go(struct spm *spm, struct gpuperf_refusal *why)
{
	bool replayed = spm_indexed_replay(spm->host, spm->program.writes, spm->program.nr_writes);

	switch (find_spm_user(spm)) {
	case USER_UNKNOWN:
		return refuse_register(why, GPUPERF_REASON_UNRESPONSIVE, RLC_SPM_RING_BASE_LO);
	case USER_NOBODY:
	case USER_FOREIGN:
		/* A graphics core that has powered down drops writes. */
		return refuse_register(why, GPUPERF_REASON_POWER, RLC_SPM_RING_BASE_LO);
	case USER_US:
		break;
	}
	if (!replayed)
		return refuse_register(why, GPUPERF_REASON_FOREIGN, GRBM_GFX_INDEX);

	gpuperf_write32(spm->host, CP_PERFMON_CNTL, CP_PERFMON_SPM_START);
	return 0;
}

/* Get ready for samples from a unit that is about to start. */
void spm_begin(struct spm *spm)
{
	spm_ring_reset(&spm->ring);
	/* The RLC must not see the start before it sees the cleared ring. */
	wmb();
	spm->progress_ns = gpuperf_now(spm->host);
	spm->checked_ns = spm->progress_ns;
	spm->sampled = false;
	spm->vmid = SPM_VMID_UNKNOWN;
}

int spm_start(void *data, struct gpuperf_refusal *why)
{
	struct spm *spm = data;
	int err = spm_prepare(spm, why);

	if (err)
		return err;

	spm_begin(spm);
	spm->vmid = read_vmid(spm);
	err = program_and_go(spm, why);
	if (err)
		undo_programming(spm);
	return err;
}

/* The state is brief and a CPU can miss it, so failing to see it is no error. */
static void wait_for_sampling(struct gpuperf_host *host)
{
	for (u32 i = 0; i < SAMPLING_POLLS; i++) {
		u32 status = spm_read(host, RLC_SPM_STATUS);

		if (FIELD_GET(FSM_MASTER_STATE, status) == FSM_SAMPLING)
			return;
		host->ops->delay(host, SAMPLING_US, false);
	}
}

static bool pointer_moves(struct spm *spm)
{
	u32 pointer = spm_ring_pointer(&spm->ring);

	spm->host->ops->delay(spm->host, QUIET_US, true);
	return spm_ring_pointer(&spm->ring) != pointer;
}

/* Whether samples are arriving, going by memory alone. */
bool spm_is_writing(struct spm *spm)
{
	for (u32 i = 0; i < WRITING_POLLS; i++)
		if (pointer_moves(spm))
			return true;
	return false;
}

static bool wait_for_quiet(struct spm *spm)
{
	for (u32 i = 0; i < QUIET_POLLS; i++)
		if (!pointer_moves(spm))
			return true;
	return false;
}

int spm_stop(void *data, struct gpuperf_refusal *why)
{
	struct spm *spm = data;
	const struct spm_generation *gen = spm->gpu.chip->gen;
	enum spm_user user = find_spm_user(spm);

	/* Another profiler has pointed the unit at its own ring, so leave it running. */
	if (user == USER_FOREIGN) {
		wait_for_quiet(spm);
		return 0;
	}

	/* The job never ran, or a reset has undone it. */
	if (user == USER_NOBODY && spm->gpu.by_job && !spm->unstopped)
		return 0;

	if (gen->can_stop && user == USER_US) {
		if (gen->stop_when_sampling)
			wait_for_sampling(spm->host);
		gpuperf_write32(spm->host, CP_PERFMON_CNTL, CP_PERFMON_SPM_STOP);
		wait_for_quiet(spm);
	}
	gpuperf_write32(spm->host, CP_PERFMON_CNTL, CP_PERFMON_RESET);
	spm->unstopped = !wait_for_quiet(spm);
	undo_programming(spm);

	if (user == USER_UNKNOWN)
		return refuse_register(why, GPUPERF_REASON_UNRESPONSIVE, RLC_SPM_RING_BASE_LO);
	return spm->unstopped ? refuse_register(why, GPUPERF_REASON_TIMEOUT, CP_PERFMON_CNTL) : 0;
}

/*
 * For a core that has just written a sample to our ring, but that nothing keeps powered.
 * Returns whether the unit stopped.
 */
bool spm_stop_at_once(struct spm *spm)
{
	gpuperf_write32(spm->host, CP_PERFMON_CNTL, CP_PERFMON_RESET);
	return wait_for_quiet(spm);
}

/* amdgpu sets the VMID as our job runs, and only a sample in our ring shows that it has. */
static bool vmid_changed(struct spm *spm)
{
	bool sampled = READ_ONCE(spm->sampled);
	u32 vmid = read_vmid(spm);

	if (spm->vmid == SPM_VMID_UNKNOWN && sampled)
		spm->vmid = vmid;
	return spm->vmid != SPM_VMID_UNKNOWN && spm->vmid != vmid;
}

/* Looks for what ends a stream without notice: a reset, or another profiler. */
void spm_inspect(void *data, struct gpuperf_poll *poll)
{
	struct spm *spm = data;
	u32 control = spm_read(spm->host, RLC_SPM_PERFMON_CNTL);
	u32 state = spm_read(spm->host, CP_PERFMON_CNTL);
	enum spm_user user = find_spm_user(spm);

	if (user == USER_UNKNOWN || max(state, control) == U32_MAX)
		poll->failure = GPUPERF_REASON_UNRESPONSIVE;
	else if (state == CP_PERFMON_RESET && (user != USER_FOREIGN || !READ_ONCE(spm->sampled)))
		poll->restart = GPUPERF_GAP_RESET;
	else if (user != USER_US || state != CP_PERFMON_SPM_START ||
		 FIELD_GET(SAMPLE_INTERVAL, control) != spm->program.config->native_period)
		poll->failure = GPUPERF_REASON_FOREIGN;
	else if (!vmid_changed(spm))
		return;
	else if (spm->gpu.by_job)
		/* After a queue's reset, each VMID's first job points the unit at itself. */
		poll->restart = GPUPERF_GAP_RESET;
	else
		poll->failure = GPUPERF_REASON_MAPPING;
}
