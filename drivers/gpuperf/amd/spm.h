/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_SPM_H
#define GPUPERF_AMD_SPM_H

#include "memory.h"
#include "program.h"

/**
 * struct spm - one GPU and its one sampler
 * @host: how to reach it
 * @gpu: what it consists of
 * @slots: while open: the core's slot area
 * @memory: while open: what @ring is in
 * @program: while open: its register writes
 * @ring: while open: the hardware's ring. From a start on, the unit's spinlock
 *	protects it and the two times
 * @progress_ns: when a poll last found samples
 * @checked_ns: when a poll last looked at registers
 * @vmid: the address space that the RLC had at the latest start
 * @vmid_import: &spm_memory.import_id at that start
 * @unstopped: samples kept coming after the latest stop
 */
struct spm {
	struct gpuperf_host *host;
	struct spm_gpu gpu;
	void *slots;
	struct spm_memory memory;
	struct spm_program program;
	struct spm_ring ring;
	u64 progress_ns;
	u64 checked_ns;
	u32 vmid;
	u64 vmid_import;
	bool unstopped;
};

/* sequence.c */
int spm_prepare(struct spm *spm, struct gpuperf_refusal *why);
int spm_start(void *data, struct gpuperf_refusal *why);
int spm_stop(void *data, struct gpuperf_refusal *why);
void spm_check(struct spm *spm, struct gpuperf_poll *poll);

/* show.c */
void spm_show(void *data, struct seq_file *m);

/* unit.c */
int spm_unit_add(struct spm *spm, struct gpuperf_device *gdev);

#endif /* GPUPERF_AMD_SPM_H */
