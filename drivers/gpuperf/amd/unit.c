// SPDX-License-Identifier: GPL-2.0-only
/*
 * The streaming performance monitor, as the core sees it.
 */
#include <linux/err.h>
#include <linux/slab.h>
#include <linux/time64.h>

#include "mmio.h"
#include "config.h"
#include "spm.h"

/* Registers are looked at this long after samples stop coming, and now and then anyway. */
#define CHECK_STALLED_NS	NSEC_PER_MSEC
#define CHECK_FLOWING_NS	(250 * NSEC_PER_MSEC)

static int spm_validate(void *data, struct gpuperf_unit_config *config, struct gpuperf_refusal *why)
{
	struct spm *spm = data;

	return spm_config_validate(&spm->gpu, config, why);
}

static int spm_wake(void *data, struct gpuperf_refusal *why)
{
	struct spm *spm = data;

	if (spm->host->ops->power_get(spm->host))
		return gpuperf_refuse(why, GPUPERF_REASON_POWER, GPUPERF_NO_INDEX, 0);
	return 0;
}

static void spm_sleep(void *data)
{
	struct spm *spm = data;

	spm->host->ops->power_put(spm->host);
}

/* The counter is outside the graphics core, and runs while that is powered down. */
static bool spm_clock(void *data, u64 *ticks)
{
	struct spm *spm = data;
	u32 reg = spm->gpu.chip->clock;
	u32 before = spm_read(spm->host, reg);
	u32 low = spm_read(spm->host, reg + 4);
	u32 high = spm_read(spm->host, reg);

	if (high != before)
		low = spm_read(spm->host, reg + 4);
	*ticks = (u64)high << 32 | low;
	return high != U32_MAX || (before == high && low != U32_MAX);
}

static void spm_close(void *data)
{
	struct spm *spm = data;

	kvfree(spm->program.writes);
	spm->program.writes = NULL;
	spm_memory_put(&spm->memory, spm->host);
}

static int spm_open(void *data, const struct gpuperf_unit_config *config,
		    const struct gpuperf_buffer *buffer, struct gpuperf_refusal *why)
{
	const struct spm_layout *layout = config->program;
	struct spm *spm = data;
	struct spm_program *program = &spm->program;
	int err;

	spm->slots = buffer->slots;
	spm->ring = (struct spm_ring){
		.watch = layout->watch,
		.sample_size = config->report_size,
		.nr_samples = spm_ring_samples(config),
		.pointer_unit = spm->gpu.chip->gen->pointer_unit,
		.overruns = spm->gpu.chip->overruns,
	};
	err = spm_memory_get(&spm->memory, spm->host, buffer,
			     spm_ring_bytes(&spm->ring) + SPM_RING_OVERHEAD, why);
	if (err)
		return err;
	spm->ring.memory = spm->memory.map.vaddr;

	/* The RLC would split a sample across the end of any ring but an exact fit. */
	*program = (struct spm_program){
		.gpu = &spm->gpu,
		.config = config,
		.ring_address = spm->memory.address,
		.ring_size = SPM_HEADER_SIZE + spm_ring_bytes(&spm->ring),
	};
	spm_program_build(program);
	program->writes = kvmalloc_array(program->nr_writes, sizeof(*program->writes),
					 GFP_KERNEL_ACCOUNT);
	if (program->writes)
		err = spm_prepare(spm, why);
	else
		err = gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX, 0);
	if (err)
		spm_close(spm);
	return err;
}

static void spm_poll(void *data, struct gpuperf_poll *poll)
{
	struct spm *spm = data;
	u64 now;

	spm_ring_drain(&spm->ring, spm->slots, poll);
	if (poll->stopped || poll->more)
		return;

	now = gpuperf_now(spm->host);
	if (poll->ready)
		spm->progress_ns = now;
	if (now - spm->checked_ns >= CHECK_FLOWING_NS ||
	    now - max(spm->progress_ns, spm->checked_ns) >= CHECK_STALLED_NS) {
		spm->checked_ns = now;
		spm_check(spm, poll);
	}
}

static const struct gpuperf_unit_ops spm_ops = {
	.validate = spm_validate,
	.wake = spm_wake,
	.sleep = spm_sleep,
	.clock = spm_clock,
	.open = spm_open,
	.close = spm_close,
	.start = spm_start,
	.stop = spm_stop,
	.poll = spm_poll,
	.show = spm_show,
};

static const struct gpuperf_format spm_format = {
	.id = GPUPERF_FORMAT_SPM,
	.name = "SPM",
	.fields = { { .kind = GPUPERF_FIELD_TIMESTAMP, .count = 1, .bits = 64, .bit_stride = 64 } },
};

int spm_unit_add(struct spm *spm, struct gpuperf_device *gdev)
{
	static const struct gpuperf_format *const formats[] = { &spm_format };
	const struct spm_chip *chip = spm->gpu.chip;
	const struct gpuperf_unit_desc desc = {
		.info = {
			.id = GPUPERF_UNIT_ID(GPUPERF_UNIT_SPM, 0, 0),
			.flags = spm->host->ops->gpu_map ? 0 : GPUPERF_UNIT_NEEDS_HANDLES,
			.tick_hz = spm->gpu.chip->tick_khz * MSEC_PER_SEC,
			.min_period_ns = spm_period_ns(chip, SPM_MIN_INTERVAL),
			.max_period_ns = spm_period_ns(chip, SPM_MAX_INTERVAL),
			.min_ring_size = GPUPERF_MIN_RING_SIZE,
			.max_ring_size = GPUPERF_MAX_RING_SIZE,
			.max_entries = SPM_MAX_ENTRIES,
			.nr_formats = ARRAY_SIZE(formats),
			.name = "spm",
		},
		.formats = formats,
		.stages = chip->gen->stages,
		.clock_bits = 64,
		.ops = &spm_ops,
		.data = spm,
	};

	return PTR_ERR_OR_ZERO(gpuperf_unit_add(gdev, &desc));
}
