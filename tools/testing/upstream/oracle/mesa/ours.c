// SPDX-License-Identifier: GPL-2.0-only

#include "amd/config.h"
#include "amd/packets.h"
#include "job.h"

void gpuperf_build_job(struct job *job, u32 gc_version, u32 se_mask)
{
	struct gpuperf_unit_config config = {
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.native_period = JOB_INTERVAL,
		.entries = job->entries,
		.nr_entries = job->nr_entries,
	};
	struct gpuperf_refusal why;
	struct spm_gpu gpu;
	struct spm_program program = {
		.gpu = &gpu,
		.config = &config,
		.ring_address = JOB_RING_ADDRESS,
		.ring_size = job->ring_size,
	};
	const char *unknown;

	spm_gpu_init(&gpu, spm_chip_find(gc_version, &unknown), se_mask);
	gpu.by_job = true;
	if (spm_config_validate(&gpu, &config, &why))
		abort();

	spm_program_build(&program);
	program.writes = calloc(program.nr_writes, sizeof(*program.writes));
	spm_program_build(&program);
	assert(spm_packets_build(&program, NULL) <= ARRAY_SIZE(job->words));
	job->nr_words = spm_packets_build(&program, job->words);

	free(program.writes);
	kvfree(config.placements);
	kvfree(config.program);
}
