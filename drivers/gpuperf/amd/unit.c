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
/* Without the stable power state samples keep coming, but their counts are wrong. */
#define CHECK_POWER_NS		(20 * NSEC_PER_MSEC)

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
	if (!spm->gpu.by_job)
		spm_memory_free(&spm->memory, spm->host);
}

/* Beside amdgpu there is no ring yet, and the graphics core may be powered down. */
static int spm_open(void *data, const struct gpuperf_unit_config *config,
		    const struct gpuperf_buffer *buffer, struct gpuperf_refusal *why)
{
	const struct spm_layout *layout = config->program;
	struct spm *spm = data;
	struct spm_program *program = &spm->program;
	bool by_job = spm->gpu.by_job;
	int err;

	spm->slots = buffer->slots;
	spm->ring = (struct spm_ring){
		.watch = layout->watch,
		.sample_size = spm_sample_size(layout),
		.slot_size = config->report_size,
		.nr_samples = spm_ring_samples(config),
		.pointer_unit = spm->chip.gen->pointer_unit,
		.overruns = spm->chip.overruns,
	};
	err = by_job ? 0 : spm_memory_alloc(&spm->memory, spm->host,
					    spm_ring_bytes(&spm->ring) + SPM_RING_OVERHEAD, why);
	if (err)
		return err;

	/* The RLC would split a sample across the end of any ring but an exact fit. */
	*program = (struct spm_program){
		.gpu = &spm->gpu,
		.config = config,
		.ring_size = SPM_HEADER_SIZE + spm_ring_bytes(&spm->ring),
	};
	spm_use_memory(spm);
	spm_program_build(program);
	program->writes = kvmalloc_array(program->nr_writes, sizeof(*program->writes),
					 GFP_KERNEL_ACCOUNT);
	if (!program->writes)
		err = gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX, 0);
	else if (by_job)
		spm_program_build(program);
	else
		err = spm_prepare(spm, why);
	if (err)
		spm_close(spm);
	return err;
}

static bool inspection_is_due(const struct spm *spm, u64 now)
{
	if (now - max(spm->progress_ns, spm->checked_ns) >= CHECK_STALLED_NS)
		return true;
	return now - spm->checked_ns >= (spm->gpu.by_job ? CHECK_POWER_NS : CHECK_FLOWING_NS);
}

static void spm_poll(void *data, struct gpuperf_poll *poll)
{
	struct spm *spm = data;
	u64 now;

	WRITE_ONCE(spm->polled_pointer, spm_ring_pointer(&spm->ring));
	spm_ring_drain(&spm->ring, spm->slots, poll);
	if (poll->stopped)
		return;

	now = gpuperf_now(spm->host);
	if (poll->ready || poll->more || poll->queued)
		spm->progress_ns = now;
	WRITE_ONCE(spm->stalled_ns, now - spm->progress_ns);

	/* The first samples after a job show that the VMID is ours, so note it then. */
	poll->inspect = inspection_is_due(spm, now) ||
			(spm->gpu.by_job && poll->ready && !spm->sampled);
	if (poll->inspect)
		spm->checked_ns = now;
	if (poll->ready)
		WRITE_ONCE(spm->sampled, true);
}

#define SPM_OPS				\
	.validate = spm_validate,	\
	.wake = spm_wake,		\
	.sleep = spm_sleep,		\
	.clock = spm_clock,		\
	.open = spm_open,		\
	.close = spm_close,		\
	.poll = spm_poll,		\
	.show = spm_show

static const struct gpuperf_unit_ops spm_mmio_ops = {
	SPM_OPS,
	.start = spm_start,
	.stop = spm_stop,
	.inspect = spm_inspect,
};

static const struct gpuperf_unit_ops spm_job_ops = {
	SPM_OPS,
	.start = spm_job_start,
	.stop = spm_job_stop,
	.inspect = spm_job_inspect,
	.import = spm_job_import,
	.quiesce = spm_job_quiesce,
	.unimport = spm_job_unimport,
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
	bool by_job = spm->gpu.by_job;
	const struct gpuperf_unit_desc desc = {
		.info = {
			.id = GPUPERF_UNIT_ID(GPUPERF_UNIT_SPM, 0, 0),
			.flags = by_job ? GPUPERF_UNIT_NEEDS_HANDLES : 0,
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
		.config_flags = GPUPERF_CONFIG_PADDED | (by_job ? GPUPERF_CONFIG_SUBMITS : 0),
		.stages = chip->gen->stages,
		.clock_bits = 64,
		.ops = by_job ? &spm_job_ops : &spm_mmio_ops,
		.data = spm,
	};

	return PTR_ERR_OR_ZERO(gpuperf_unit_add(gdev, &desc));
}
