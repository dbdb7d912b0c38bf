/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_SPM_H
#define GPUPERF_AMD_SPM_H

#include "memory.h"
#include "program.h"

/**
 * struct spm - one GPU and its one sampler
 * @host: how to reach it
 * @chip: its die, with the board's clocks
 * @gpu: what it consists of
 * @compute_units: those that work
 * @slots: while open: the core's slot area
 * @memory: what @ring is in: our own while open, or amdgpu's while imported
 * @program: while open: its register writes
 * @ring: while open: the hardware's ring. From a start on, the unit's spinlock
 *	protects it and the fields up to @sampled, which an inspection only reads
 * @progress_ns: when a poll last found samples
 * @checked_ns: when a poll last asked for an inspection
 * @stalled_ns: how long the latest poll had found none
 * @polled_pointer: the write pointer before that poll
 * @sampled: a poll has found samples since the start
 * @vmid: the address space that the RLC had then, or %SPM_VMID_UNKNOWN
 * @unstopped: samples kept coming after the latest stop
 * @live: a job has been written, and the unit has not been seen to stop since
 * @barren: the last job that needed a restart had brought no sample
 * @stalls: times in quick succession that the running unit lost its ring
 * @last_stall_ns: the latest of them
 */
struct spm {
	struct gpuperf_host *host;
	struct spm_chip chip;
	struct spm_gpu gpu;
	u32 compute_units;
	void *slots;
	struct spm_memory memory;
	struct spm_program program;
	struct spm_ring ring;
	u64 progress_ns;
	u64 checked_ns;
	u64 stalled_ns;
	u32 polled_pointer;
	bool sampled;
	u32 vmid;
	bool unstopped;
	bool live;
	bool barren;
	u32 stalls;
	u64 last_stall_ns;
};

#define SPM_VMID_UNKNOWN	U32_MAX

static inline void spm_use_memory(struct spm *spm)
{
	spm->ring.memory = spm->memory.map.vaddr;
	spm->program.ring_address = spm->memory.address;
}

/* topology.c */
int spm_topology_find(struct spm *spm, const char **why);

/* sequence.c */
int spm_prepare(struct spm *spm, struct gpuperf_refusal *why);
void spm_begin(struct spm *spm);
int spm_start(void *data, struct gpuperf_refusal *why);
bool spm_is_writing(struct spm *spm);
int spm_stop(void *data, struct gpuperf_refusal *why);
bool spm_stop_at_once(struct spm *spm);
void spm_inspect(void *data, struct gpuperf_poll *poll);

/* job.c */
int spm_job_import(void *data, struct gpuperf_handles *handles, struct gpuperf_refusal *why);
void spm_job_unimport(void *data);
int spm_job_start(void *data, struct gpuperf_refusal *why);
int spm_job_stop(void *data, struct gpuperf_refusal *why);
bool spm_job_quiesce(void *data, bool last_chance);
void spm_job_inspect(void *data, struct gpuperf_poll *poll);

/* show.c */
void spm_show(void *data, struct seq_file *m);

/* unit.c */
int spm_unit_add(struct spm *spm, struct gpuperf_device *gdev);

#endif /* GPUPERF_AMD_SPM_H */
