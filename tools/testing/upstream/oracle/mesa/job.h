/* SPDX-License-Identifier: GPL-2.0-only */
/* A job that starts SPM, as either side builds it. */
#ifndef ORACLE_MESA_JOB_H
#define ORACLE_MESA_JOB_H

#include <linux/gpuperf.h>

#define JOB_RING_ADDRESS	0x765400200000ULL
#define JOB_INTERVAL		4096
#define JOB_MAX_ENTRIES		64

struct job {
	struct gpuperf_counter entries[JOB_MAX_ENTRIES];
	__u32 nr_entries;
	__u32 ring_size;
	__u32 words[1 << 17];
	__u32 nr_words;
};

/* Fill in @job's words from its entries and ring size, as the driver does. */
void gpuperf_build_job(struct job *job, __u32 gc_version, __u32 se_mask);

#endif
