// SPDX-License-Identifier: GPL-2.0-only
/*
 * Running the unit beside amdgpu: a job starts it, and only the stop is ours.
 *
 * amdgpu powers the graphics core down when it idles, and an access to its registers can
 * then hang the GPU. So they are touched only while amdgpu says that a stable power state
 * is in force. Holding the DRM file is no proof of that, since root can end the state.
 * A unit that cannot be stopped for that reason stays &spm.live, and keeps its buffer.
 * Only when the device goes, and the buffer with it, do we overrule root and wake the core.
 */
#include <linux/kernel.h>
#include <linux/time64.h>

#include "packets.h"
#include "spm.h"

/* A job that is taken back does nothing, so a stop waits only for one that is running. */
#define STOP_WAIT_MS	100
#define START_WAIT_MS	2000

/* Longer than the longest interval, even at a shader clock of 10 MHz. */
#define STALL_NS	(10 * NSEC_PER_MSEC)
/* A ring that is taken away this often is given up, since each time costs page faults. */
#define MAX_STALLS	3
#define STALL_MEMORY_NS	(10 * NSEC_PER_SEC)

static int clocks_pinned(const struct spm *spm)
{
	return spm->host->ops->clocks_pinned(spm->host);
}

int spm_job_import(void *data, struct gpuperf_handles *handles, struct gpuperf_refusal *why)
{
	struct spm *spm = data;
	int err = spm_memory_import(&spm->memory, spm->host, handles, why);

	if (err)
		return err;
	spm_use_memory(spm);
	spm->stalls = 0;
	handles->ib_address = spm->memory.gate_address;
	handles->ib_size = SPM_FETCH_WORDS * sizeof(u32);
	return 0;
}

void spm_job_unimport(void *data)
{
	struct spm *spm = data;

	spm_memory_unimport(&spm->memory);
	spm_use_memory(spm);
}

static int halt_if_live(struct spm *spm, struct gpuperf_refusal *why)
{
	int err = spm->live ? spm_stop(spm, why) : 0;

	if (!err)
		spm->live = false;
	return err;
}

static int write_packets(struct spm *spm, struct gpuperf_refusal *why)
{
	const struct spm_memory *memory = &spm->memory;
	u32 needed = spm_ring_bytes(&spm->ring) + SPM_RING_OVERHEAD;
	u32 words = spm_packets_build(&spm->program, NULL);

	if (needed > memory->ring_room)
		return gpuperf_refuse(why, GPUPERF_REASON_HANDLES, GPUPERF_NO_INDEX,
				      needed + GPUPERF_SPM_JOB_SIZE);
	if (WARN_ON(words > GPUPERF_SPM_JOB_SIZE / sizeof(u32) - SPM_FETCH_WORDS))
		return gpuperf_refuse(why, GPUPERF_REASON_ENTRIES, GPUPERF_NO_INDEX, 0);

	spm_begin(spm);
	spm_packets_build(&spm->program, memory->gate + SPM_FETCH_WORDS);
	spm_gate_open(memory->gate, memory->gate_address + SPM_FETCH_WORDS * sizeof(u32), words);
	spm->live = true;
	return 0;
}

int spm_job_start(void *data, struct gpuperf_refusal *why)
{
	struct spm *spm = data;

	/* An earlier job that is still queued would run these packets too. */
	if (!spm_memory_await_jobs(&spm->memory, START_WAIT_MS))
		return gpuperf_refuse(why, GPUPERF_REASON_JOB, GPUPERF_NO_INDEX, ETIMEDOUT);
	if (clocks_pinned(spm) <= 0)
		return gpuperf_refuse(why, GPUPERF_REASON_POWER, GPUPERF_NO_INDEX, 0);

	return halt_if_live(spm, why) ?: spm_prepare(spm, why) ?: write_packets(spm, why);
}

int spm_job_stop(void *data, struct gpuperf_refusal *why)
{
	struct spm *spm = data;

	spm_gate_shut(spm->memory.gate);
	if (!spm_memory_await_jobs(&spm->memory, STOP_WAIT_MS) || clocks_pinned(spm) <= 0)
		return 0;
	return halt_if_live(spm, why);
}

static void halt_pinned_unit(void *data)
{
	struct gpuperf_refusal ignored;

	halt_if_live(data, &ignored);
}

bool spm_job_quiesce(void *data, bool last_chance)
{
	struct spm *spm = data;
	struct gpuperf_host *host = spm->host;
	bool pinned, writing;

	if (!spm->live)
		return true;
	if (!spm_memory_await_jobs(&spm->memory, last_chance ? START_WAIT_MS : 0) && !last_chance)
		return false;

	/* A unit sleeps and wakes with the core, so its samples show when that is powered. */
	pinned = clocks_pinned(spm) > 0;
	writing = !pinned && spm_is_writing(spm);
	if ((!pinned && !writing && !last_chance) || host->ops->power_get(host))
		return false;
	if (pinned)
		halt_pinned_unit(spm);
	else if (writing)
		spm->live = !spm_stop_at_once(spm);
	else
		host->ops->with_clocks_pinned(host, halt_pinned_unit, spm);
	host->ops->power_put(host);
	return !spm->live;
}

/*
 * The unit runs as programmed, and yet nothing arrives: its writes go to another address
 * space under our VMID's number. A new job takes that back.
 */
static void check_stall(struct spm *spm, struct gpuperf_poll *poll)
{
	u64 now = gpuperf_now(spm->host);

	if (READ_ONCE(spm->stalled_ns) < STALL_NS || spm_is_writing(spm) ||
	    spm_ring_pointer(&spm->ring) != READ_ONCE(spm->polled_pointer))
		return;

	spm->stalls = now - spm->last_stall_ns < STALL_MEMORY_NS ? spm->stalls + 1 : 1;
	spm->last_stall_ns = now;
	if (spm->stalls < MAX_STALLS)
		poll->restart = GPUPERF_GAP_FAULT;
	else
		poll->failure = GPUPERF_REASON_MAPPING;
}

void spm_job_inspect(void *data, struct gpuperf_poll *poll)
{
	struct spm *spm = data;
	int pinned = clocks_pinned(spm);

	if (pinned > 0)
		spm_inspect(spm, poll);
	else
		poll->restart = pinned ? GPUPERF_GAP_RESET : GPUPERF_GAP_POWER;

	if (!poll->restart && !poll->failure)
		check_stall(spm, poll);

	/* A reset can cancel one job, but if no job ever starts the unit, that is a fault. */
	if (READ_ONCE(spm->sampled))
		spm->barren = false;
	else if (poll->restart && spm->barren)
		poll->restart |= GPUPERF_GAP_FAULT;
	else if (poll->restart)
		spm->barren = true;
}
