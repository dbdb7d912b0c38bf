// SPDX-License-Identifier: GPL-2.0-only
/*
 * The stall sampler's life and configuration.
 */
#include <linux/device.h>
#include <linux/err.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/sched.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/time64.h>
#include <linux/vmalloc.h>

#include <gpuperf/intel_periods.h>

#include "stall.h"

/* Visiting every XeCore takes too long to be done more often than this. */
#define MIN_DRAIN_NS		(500 * NSEC_PER_USEC)

/* Hardware folds samples at one address into a record. This many sizes the default ring. */
#define SAMPLES_PER_RECORD	64

static bool unlocked_steering;
module_param(unlocked_steering, bool, 0644);
MODULE_PARM_DESC(unlocked_steering,
		 "Offer stall sampling on PVC beside a graphics driver, racing with its steering");

static int stall_validate(void *data, struct gpuperf_unit_config *config,
			  struct gpuperf_refusal *why)
{
	const struct intel_stall *stall = data;
	u64 cores = bitmap_weight(stall->tile->cores, INTEL_MAX_CORES);

	if (!(config->flags & GPUPERF_CONFIG_NATIVE_PERIOD))
		config->native_period = gpuperf_stall_rate(stall->tile->max_hz, config->period_ns);
	else if (config->native_period < GPUPERF_STALL_MIN_RATE ||
		 config->native_period > GPUPERF_STALL_MAX_RATE)
		return gpuperf_refuse(why, GPUPERF_REASON_PERIOD, GPUPERF_NO_INDEX,
				      config->native_period ? GPUPERF_STALL_MAX_RATE :
							      GPUPERF_STALL_MIN_RATE);

	config->period_ns = gpuperf_stall_period_ns(stall->tile->max_hz, config->native_period);
	config->report_size = INTEL_STALL_RECORD_SIZE;
	/* At worst each sample is a record. Come back when that would half fill a buffer. */
	config->max_drain_ns = max_t(u64, config->period_ns * stall->records / 2, MIN_DRAIN_NS);
	config->bytes_per_second = cores * INTEL_STALL_RECORD_SIZE * NSEC_PER_SEC /
				   (config->period_ns * SAMPLES_PER_RECORD);
	return 0;
}

static int stall_wake(void *data, struct gpuperf_refusal *why)
{
	struct intel_stall *stall = data;

	return intel_wake(&stall->tile->gt, why);
}

static void stall_sleep(void *data)
{
	struct intel_stall *stall = data;

	intel_sleep(&stall->tile->gt);
}

static bool stall_clock(void *data, u64 *ticks)
{
	struct intel_stall *stall = data;

	return intel_clock_read(&stall->tile->gt, &stall->clock_high, ticks);
}

static int map_buffers(struct intel_stall *stall, struct gpuperf_refusal *why)
{
	unsigned int count = stall->map->range.size >> PAGE_SHIFT;
	struct page **pages;
	int err;

	if (!stall->map->memory)
		stall->map->memory = vzalloc(stall->map->range.size);
	pages = stall->map->memory ? kvmalloc_array(count, sizeof(*pages), GFP_KERNEL) : NULL;
	if (!pages)
		return gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX, 0);

	for (unsigned int i = 0; i < count; i++)
		pages[i] = vmalloc_to_page(stall->map->memory + i * PAGE_SIZE);
	err = intel_ggtt_map(stall->map, pages, count, why);
	kvfree(pages);
	return err;
}

/* A write pointer is no proof that its records landed, so leave none of an earlier stream's. */
static void clear_buffers(const struct intel_mapping *map)
{
	for (u32 offset = 0; offset < map->range.size; offset += INTEL_STALL_MIN_BUFFER) {
		memset(map->memory + offset, 0, INTEL_STALL_MIN_BUFFER);
		cond_resched();
	}
}

static int stall_open(void *data, const struct gpuperf_unit_config *config,
		      const struct gpuperf_buffer *buffer, struct gpuperf_refusal *why)
{
	struct intel_stall *stall = data;
	int err;

	stall->rate = config->native_period;
	stall->slots = buffer->slots;
	err = intel_stall_claim(stall, why) ?: map_buffers(stall, why);
	if (!err)
		clear_buffers(stall->map);
	return err;
}

/* All of the programming is in start and stop. */
static void stall_close(void *data)
{
	struct intel_stall *stall = data;

	stall->slots = NULL;
}

static void stall_show(void *data, struct seq_file *m)
{
	const struct intel_stall *stall = data;

	seq_printf(m, "base: 0x%08x\nrate: %u\n", stall->base, stall->rate);
	seq_printf(m, "cores: %*pbl\n", INTEL_MAX_CORES, stall->tile->cores);
	seq_printf(m, "records per core: %u\n", stall->records);
}

static const struct gpuperf_unit_ops stall_ops = {
	.validate = stall_validate,
	.wake = stall_wake,
	.sleep = stall_sleep,
	.clock = stall_clock,
	.open = stall_open,
	.close = stall_close,
	.start = intel_stall_start,
	.stop = intel_stall_stop,
	.poll = intel_stall_poll,
	.show = stall_show,
};

static unsigned int count_buffers(const struct intel_tile *tile)
{
	return find_last_bit(tile->cores, INTEL_MAX_CORES) + 1;
}

/* How many XeCores need a buffer, fused-off ones included; 0 if the tile has no sampler. */
unsigned int intel_stall_cores(const struct intel_tile *tile)
{
	return tile->gt.gpu->platform->stall_format ? count_buffers(tile) : 0;
}

/* The answer may differ at the next attachment, so the GGTT is divided regardless of it. */
bool intel_stall_allowed(const struct intel_gpu *gpu)
{
	if (!intel_is_shared(gpu) || intel_has(gpu, INTEL_GMD) || READ_ONCE(unlocked_steering))
		return true;
	dev_info(gpu->host->dev,
		 "no stall sampling: its steering would race with the graphics driver's; gpuperf_intel.unlocked_steering=1 accepts that\n");
	return false;
}

/* Create &intel_tile.stall. Even if this fails, it may need removing. */
int intel_stall_add(struct intel_tile *tile, struct intel_range range)
{
	struct intel_gpu *gpu = tile->gt.gpu;
	const struct gpuperf_format *format = gpuperf_intel_format(gpu->platform->stall_format);
	struct gpuperf_unit_desc desc = { .formats = &format, .ops = &stall_ops };
	u32 size = range.size / count_buffers(tile);
	struct intel_stall *stall;

	stall = kzalloc(sizeof(*stall), GFP_KERNEL);
	if (!stall)
		return -ENOMEM;
	tile->stall = stall;
	stall->tile = tile;
	stall->map = intel_ggtt_claim(&tile->gt, range);
	if (!stall->map)
		return -ENOMEM;
	stall->records = size / INTEL_STALL_RECORD_SIZE;
	stall->base = range.start | FIELD_PREP(STALL_BASE_SIZE, size / SZ_256K) | STALL_BASE_ENABLE;

	intel_unit_identify(&desc, &tile->gt, GPUPERF_UNIT_STALL, 0);
	desc.info.min_period_ns = gpuperf_stall_period_ns(tile->max_hz, GPUPERF_STALL_MIN_RATE);
	desc.info.max_period_ns = gpuperf_stall_period_ns(tile->max_hz, GPUPERF_STALL_MAX_RATE);
	desc.info.max_ring_size = GPUPERF_MAX_RING_SIZE;
	desc.info.nr_formats = 1;
	desc.data = stall;
	return PTR_ERR_OR_ZERO(gpuperf_unit_add(gpu->gdev, &desc));
}

void intel_stall_remove(struct intel_stall *stall)
{
	if (stall->map)
		intel_ggtt_retire(stall->map, NULL, stall->running ? &stall_ops : NULL, stall);
	kfree(stall);
}
