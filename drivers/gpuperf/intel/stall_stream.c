// SPDX-License-Identifier: GPL-2.0-only
/*
 * Running the stall sampler, and merging its XeCores' buffers into one ring.
 */
#include <linux/errno.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <asm/barrier.h>

#include "stall.h"

/* A drain pass steers up to three times for each XeCore, with a spinlock held throughout. */
#define PASS_WAIT_US	1000

/*
 * Drains are timed for the highest rate of records, and mostly find only a few. So an XeCore gets
 * its space back once that is this fraction of its buffer, which saves half of the steering.
 */
#define RETURN_FRACTION	32

/* Every XeCore has the same value, so any that exists will do. */
static int read_base(struct intel_stall *stall, u32 *base)
{
	struct intel_tile *tile = stall->tile;

	return intel_core_read(&tile->gt, find_first_bit(tile->cores, INTEL_MAX_CORES), STALL_BASE,
			       base);
}

/* Upstream reads no other field of the register back, so we rely on no other. */
static bool base_is_ours(const struct intel_stall *stall, u32 base)
{
	return !((base ^ stall->base) & (STALL_BASE_ADDRESS | STALL_BASE_ENABLE));
}

/* A pointer goes twice round its buffer, which tells full from empty. */
static u32 wrap_pointer(const struct intel_stall *stall, u32 pointer)
{
	return pointer & (2 * stall->records - 1);
}

/* Give an XeCore the records before @pointer back. @report is what its STALL_WRITE held. */
static int consume_records(struct intel_stall *stall, unsigned int core, u32 pointer, u32 report)
{
	struct intel_gt *gt = &stall->tile->gt;
	/* The flag is cleared by writing 1 to it on PVC, and 0 later. */
	u32 clear = intel_has(gt->gpu, INTEL_XE2) ? MASKED_CLEAR(STALL_WRITE_DROPPED) :
						    MASKED_SET(STALL_WRITE_DROPPED);
	int err;

	stall->read[core] = wrap_pointer(stall, pointer);
	stall->returned[core] = stall->read[core];
	err = intel_core_write(gt, core, STALL_READ,
			       MASKED(STALL_POINTER, FIELD_PREP(STALL_POINTER, stall->read[core])));
	if (!err && report & STALL_WRITE_DROPPED)
		err = intel_core_write(gt, core, STALL_WRITE, clear);
	return err;
}

/* Make sure that the sampler is awake and idle, finishing a stop of ours that failed. */
int intel_stall_claim(struct intel_stall *stall, struct gpuperf_refusal *why)
{
	struct intel_gt *gt = &stall->tile->gt;
	u32 base;
	int err;

	err = stall->running ? intel_stall_stop(stall, why) : intel_stay_awake(gt, why);
	if (err)
		return err;
	err = read_base(stall, &base);
	if (err)
		return intel_refuse(gt, STALL_BASE, err, why);
	if (base & STALL_BASE_ENABLE)
		return gpuperf_refuse(why, GPUPERF_REASON_FOREIGN, GPUPERF_NO_INDEX,
				      intel_address(gt, STALL_BASE));
	return 0;
}

static int set_clock_gating(struct intel_gt *gt, u32 value)
{
	if (!intel_has(gt->gpu, INTEL_WA_STALL_GATING))
		return 0;
	return intel_multicast_write(gt, ROW_CHICKEN2, value);
}

/* The newest xe sets this switch as it loads and leaves it set, so we never clear it. */
static int allow_for_slice_gap(struct intel_tile *tile)
{
	const struct intel_gpu *gpu = tile->gt.gpu;

	if (!intel_has(gpu, INTEL_WA_SLICE_GAP) ||
	    !intel_slices_have_gap(tile->cores, gpu->platform->cores_per_slice))
		return 0;
	return intel_multicast_write(&tile->gt, TDL_CHICKEN, MASKED_SET(TDL_CHICKEN_NO_STALL_PERF));
}

/* Pointers keep their places from one run to the next, so skip what an earlier one left. */
static int empty_buffers(struct intel_stall *stall)
{
	unsigned int core;
	u32 report;

	for_each_set_bit(core, stall->tile->cores, INTEL_MAX_CORES) {
		int err = intel_core_read(&stall->tile->gt, core, STALL_WRITE, &report) ?:
			  consume_records(stall, core, FIELD_GET(STALL_POINTER, report), report);

		if (err)
			return err;
	}
	return 0;
}

int intel_stall_start(void *data, struct gpuperf_refusal *why)
{
	struct intel_stall *stall = data;
	struct intel_gt *gt = &stall->tile->gt;
	u32 control = FIELD_PREP(STALL_CONTROL_MOCS, gt->gpu->hw->stall_mocs * 2) |
		      FIELD_PREP(STALL_CONTROL_RATE, stall->rate);
	int err;

	err = intel_stall_claim(stall, why);
	if (err)
		return err;

	err = set_clock_gating(gt, MASKED_SET(ROW_CHICKEN2_NO_EU_GATING)) ?:
	      allow_for_slice_gap(stall->tile) ?:
	      empty_buffers(stall) ?:
	      intel_multicast_write(gt, STALL_CONTROL,
				    MASKED(STALL_CONTROL_MOCS | STALL_CONTROL_RATE, control)) ?:
	      intel_multicast_write(gt, STALL_BASE_UPPER, 0) ?:
	      intel_multicast_write(gt, STALL_BASE, stall->base);
	if (err)
		set_clock_gating(gt, MASKED_CLEAR(ROW_CHICKEN2_NO_EU_GATING));
	stall->running = !err;
	return intel_refuse(gt, STALL_BASE, err, why);
}

int intel_stall_stop(void *data, struct gpuperf_refusal *why)
{
	struct intel_stall *stall = data;
	struct intel_gt *gt = &stall->tile->gt;
	u32 base = 0;
	int err;

	/* A GPU that does not answer may still hear the write that stops it. */
	err = intel_stay_awake(gt, why);
	if (err == -ETIMEDOUT)
		return err;

	err = read_base(stall, &base);
	stall->interrupted = !base_is_ours(stall, base);
	if (!err && stall->interrupted && base & STALL_BASE_ENABLE) {
		/* Another's stream is not ours to stop. */
		stall->running = false;
		return 0;
	}

	/* Stopping matters more than the semaphore. */
	if (intel_multicast_write(gt, STALL_BASE, 0))
		intel_write(gt, STALL_BASE, 0);
	err = read_base(stall, &base);
	set_clock_gating(gt, MASKED_CLEAR(ROW_CHICKEN2_NO_EU_GATING));
	if (!err && base & STALL_BASE_ENABLE)
		err = -ETIMEDOUT;
	stall->running = err;
	return intel_refuse(gt, STALL_BASE, err, why);
}

static void copy_records(struct intel_stall *stall, unsigned int core, u32 count,
			 struct gpuperf_poll *poll)
{
	const size_t size = INTEL_STALL_RECORD_SIZE;
	const void *buffer = stall->map->memory + core * stall->records * size;
	void *to = stall->slots + poll->offset + poll->ready * size;
	u32 first = stall->read[core] % stall->records;
	u32 to_end = min(count, stall->records - first);

	/* Read the records only after the pointer that covers them. */
	dma_rmb();
	memcpy(to, buffer + first * size, to_end * size);
	memcpy(to + to_end * size, buffer, (count - to_end) * size);
	/* Finish with them before hardware hears that it may write there again. */
	mb();
	poll->ready += count;
	stall->read[core] = wrap_pointer(stall, stall->read[core] + count);
}

static int drain_core(struct intel_stall *stall, unsigned int core, u32 report,
		      struct gpuperf_poll *poll)
{
	u32 waiting = wrap_pointer(stall, FIELD_GET(STALL_POINTER, report) - stall->read[core]);
	u32 count = min(waiting, poll->room - poll->ready);
	/* With no room for records, leave the flag set, or one drop would be reported twice. */
	bool dropped = report & STALL_WRITE_DROPPED && (count || !waiting);
	u32 owed;

	if (waiting > stall->records) {
		poll->restart = GPUPERF_GAP_FAULT;
		return 0;
	}
	if (count < waiting && !poll->pending)
		stall->next_core = core + 1;
	poll->pending += waiting - count;

	if (dropped)
		poll->gap = GPUPERF_GAP_DROPPED;
	if (count)
		copy_records(stall, core, count, poll);

	owed = wrap_pointer(stall, stall->read[core] - stall->returned[core]);
	if (!dropped && owed < (poll->stopped ? 1 : stall->records / RETURN_FRACTION))
		return 0;
	return consume_records(stall, core, stall->read[core], dropped ? report : 0);
}

/* Sets the poll's verdict, and returns false, unless the programming is still ours. */
static bool still_ours(struct intel_stall *stall, struct gpuperf_poll *poll, int *err)
{
	u32 base = stall->interrupted ? 0 : stall->base;

	if (!poll->stopped)
		*err = read_base(stall, &base);
	if (*err || base_is_ours(stall, base))
		return !*err;

	if (base & STALL_BASE_ENABLE)
		poll->failure = GPUPERF_REASON_FOREIGN;
	else
		poll->restart = GPUPERF_GAP_RESET;
	return false;
}

static int check_waits(const struct intel_gt *gt, u32 before)
{
	return READ_ONCE(gt->steer_waited_us) - before > PASS_WAIT_US ? -ETIMEDOUT : 0;
}

static int drain_cores(struct intel_stall *stall, struct gpuperf_poll *poll)
{
	struct intel_tile *tile = stall->tile;
	unsigned int core, first = stall->next_core;
	u32 waited = READ_ONCE(tile->gt.steer_waited_us);
	u32 reports[INTEL_MAX_CORES];
	int err = 0;

	for (core = find_first_bit(tile->cores, INTEL_MAX_CORES); core < INTEL_MAX_CORES;) {
		err = check_waits(&tile->gt, waited) ?:
		      intel_cores_read(&tile->gt, &core, STALL_WRITE, reports);
		if (err)
			return err;
	}
	/* A reset zeroes the pointers, so they are good only if the programming outlived them. */
	if (!still_ours(stall, poll, &err))
		return err;

	for (unsigned int i = 0; i < INTEL_MAX_CORES && !err && !poll->restart; i++) {
		core = (first + i) % INTEL_MAX_CORES;
		if (test_bit(core, tile->cores))
			err = check_waits(&tile->gt, waited) ?:
			      drain_core(stall, core, reports[core], poll);
	}
	return err;
}

void intel_stall_poll(void *data, struct gpuperf_poll *poll)
{
	int err = drain_cores(data, poll);

	poll->flags = GPUPERF_RECORD_APPROXIMATE;
	poll->more = poll->pending;
	if (err == -EIO)
		poll->failure = GPUPERF_REASON_UNRESPONSIVE;
	else if (err)
		poll->restart = GPUPERF_GAP_FAULT;
}
