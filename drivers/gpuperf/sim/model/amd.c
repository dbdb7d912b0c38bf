// SPDX-License-Identifier: GPL-2.0-only
/* AMD's streaming performance monitor, as the framework sees it. */
#include "amd.h"

#define VENDOR_ID	0x1002
#define MMIO_SIZE	0x80000

/* At a real GPU's clock, the default interval gives more than an emulated CPU can read. */
#define REAL_TIME_MHZ	100

/* Firmware has run before any driver, so the timestamp is never 0. */
#define BOOT_TICKS	100000000

static const char *chip_name(unsigned int index)
{
	for (unsigned int i = 0; amd_chips[i].name; i++)
		if (i == index)
			return amd_chips[i].name;
	return NULL;
}

/* Boards of one chip differ only in their PCI id, so any id is taken. */
static const void *find_chip(const char *name, u32 device_id)
{
	for (const struct amd_chip *chip = amd_chips; chip->name; chip++)
		if (model_same(chip->name, name))
			return chip;
	return NULL;
}

static void reset_gpu(struct model *m, bool power_lost)
{
	struct amd *amd = to_amd(m);

	if (power_lost) {
		amd->run.in_flight = NULL;
		amd->sqg_dead = false;
		amd->timestamp = (struct model_clock){ m->now, BOOT_TICKS, amd->timestamp.hz };
	}
	amd_land(amd);
	amd->run.sampling = false;
	amd->sqg_in_use = false;
	amd->cb_stuck = false;
	amd->compute_shut = amd_beside_amdgpu(amd);
	amd->resets += !power_lost;
	if (amd_beside_amdgpu(amd)) {
		amd->knobs.vmid = 0;
		amd->knobs.window = 0;
	}
	amd_registers_reset(amd);
}

static void init_gpu(struct model *m, const void *row)
{
	struct amd *amd = to_amd(m);

	amd->chip = row;
	m->id.vendor_id = VENDOR_ID;
	m->id.gc_version = amd->chip->gc_version;
	m->id.mmio_size = MMIO_SIZE;
	if (!m->id.device_id)
		m->id.device_id = amd->chip->device_id;
	m->knobs.gpu_mhz = m->env.out_of_time ? REAL_TIME_MHZ : amd->chip->mhz;

	amd->knobs.se_mask = MODEL_BIT(amd->chip->ses) - 1;
	amd->knobs.pstate = 1;
	amd->knobs.vmid = 1;
	amd->knobs.window = 1;
	amd->knobs.gain = 1;
	amd->knobs.job_time = MODEL_MS;
	amd->knobs.foreign_index = AMD_BROADCAST;
	reset_gpu(m, true);
}

static void apply_knobs(struct model *m)
{
	struct amd *amd = to_amd(m);

	model_clock_tune(&amd->timestamp, m->now, model_drifted(m, amd->chip->tick_khz * 1000ULL));
	model_clock_tune(&amd->shader, m->now, m->knobs.gpu_mhz * 1000000);
	amd->plan.stale = true;
	amd_schedule(amd);
}

const struct model_vendor model_amd = {
	.size = sizeof(struct amd),
	.keys = amd_keys,
	.name = chip_name,
	.find = find_chip,
	.init = init_gpu,
	.read32 = amd_read32,
	.write32 = amd_write32,
	.run_packets = amd_run_packets,
	.next_event = amd_next_event,
	.run = amd_run,
	.skip = amd_skip,
	.changed = apply_knobs,
	.reset = reset_gpu,
};
