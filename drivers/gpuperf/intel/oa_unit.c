// SPDX-License-Identifier: GPL-2.0-only
/*
 * An OA unit's life, from probe to removal.
 */
#include <linux/err.h>
#include <linux/slab.h>

#include "oa.h"

#define OAM_FORMATS	(BIT(GPUPERF_FORMAT_MPEC8U64_B8_C8) | BIT(GPUPERF_FORMAT_MPEC8U32_B8_C8))
#define MAX_FORMATS	16

static int oa_wake(void *data, struct gpuperf_refusal *why)
{
	struct intel_oa *oa = data;

	return intel_wake(oa->gt, why);
}

static void oa_sleep(void *data)
{
	struct intel_oa *oa = data;

	intel_sleep(oa->gt);
}

static bool oa_clock(void *data, u64 *ticks)
{
	struct intel_oa *oa = data;

	return intel_clock_read(oa->gt, &oa->clock_high, ticks);
}

#define OA_OPS					\
	.validate = intel_oa_validate,		\
	.wake = oa_wake,			\
	.sleep = oa_sleep,			\
	.clock = oa_clock,			\
	.open = intel_oa_open,			\
	.close = intel_oa_close,		\
	.start = intel_oa_start,		\
	.stop = intel_oa_stop,			\
	.reprogram = intel_oa_reprogram,	\
	.poll = intel_oa_poll,			\
	.release = intel_oa_release,		\
	.show = intel_oa_show

static const struct gpuperf_unit_ops plain_ops = { OA_OPS };
static const struct gpuperf_unit_ops trigger_ops = { OA_OPS, .marker = intel_oa_marker };

/* The format that the platform's metric sets use goes first. */
static u32 list_formats(const struct intel_oa *oa, const struct gpuperf_format **formats)
{
	const struct intel_gpu *gpu = oa->gt->gpu;
	u32 first = oa->media_base ? gpu->platform->oam_format : gpu->platform->oag_format;
	unsigned long others = oa->media_base ? OAM_FORMATS : gpu->hw->oag_formats;
	unsigned int id, count = 0;

	formats[count++] = gpuperf_intel_format(first);
	for_each_set_bit(id, &others, BITS_PER_LONG)
		if (id != first)
			formats[count++] = gpuperf_intel_format(id);
	return count;
}

static struct gpuperf_unit *add_oa_unit(struct intel_oa *oa, unsigned int index)
{
	const struct gpuperf_format *formats[MAX_FORMATS];
	struct intel_gpu *gpu = oa->gt->gpu;
	struct gpuperf_unit_desc desc = {
		.info = {
			.flags = GPUPERF_UNIT_CONTEXTS,
			.min_period_ns = gpuperf_oa_period_ns(intel_tick_hz(oa->gt), 0),
			.max_period_ns = gpuperf_oa_period_ns(intel_tick_hz(oa->gt),
							      GPUPERF_OA_MAX_EXPONENT),
			.max_ring_size = oa->map->range.size,
			.max_entries = INTEL_OA_MAX_ENTRIES,
			.nr_formats = list_formats(oa, formats),
		},
		.formats = formats,
		.config_flags = GPUPERF_CONFIG_NO_TIMER | GPUPERF_CONFIG_NO_CONTEXT_REPORTS,
		.keeps_pages = !intel_has(gpu, INTEL_OA_TLB),
		.ops = &plain_ops,
		.data = oa,
	};

	if (index)
		intel_unit_identify(&desc, oa->gt, GPUPERF_UNIT_OAM, index - 1);
	else
		intel_unit_identify(&desc, oa->gt, GPUPERF_UNIT_OAG, 0);
	if (!index && gpu->has_irq)
		desc.info.flags |= GPUPERF_UNIT_INTERRUPT;
	if (intel_has(gpu, INTEL_OA_TRIGGER)) {
		desc.info.flags |= GPUPERF_UNIT_MARKERS | GPUPERF_UNIT_MARKER_TAGS;
		desc.ops = &trigger_ops;
	}
	return gpuperf_unit_add(gpu->gdev, &desc);
}

/* Create entry @index of &intel_tile.oa. Even if this fails, the entry may need removing. */
int intel_oa_add(struct intel_tile *tile, unsigned int index, struct intel_range range)
{
	struct intel_oa *oa = kzalloc(sizeof(*oa), GFP_KERNEL);
	struct gpuperf_unit *unit;

	if (!oa)
		return -ENOMEM;
	tile->oa[index] = oa;
	spin_lock_init(&oa->watch_lock);

	if (index) {
		oa->gt = &tile->media;
		oa->media_base = index == 1 ? OAM_FIRST_BASE : OAM_OTHER_BASE(index - 1);
		oa->block = oa->media_base + OAM_BLOCK;
		oa->timer = oa->media_base + OAM_TIMER;
		oa->trigger = oa->media_base + OAM_TRIGGER;
	} else {
		oa->gt = &tile->gt;
		oa->block = OAG_BLOCK;
		oa->timer = OAG_TIMER;
		oa->trigger = OAG_TRIGGER;
	}
	oa->map = intel_ggtt_claim(&tile->gt, range);
	if (!oa->map)
		return -ENOMEM;

	unit = add_oa_unit(oa, index);
	if (IS_ERR(unit))
		return PTR_ERR(unit);
	oa->unit = unit;
	return intel_ggtt_adopt(oa->map, unit);
}

/* As sole driver, stop whatever firmware or an earlier driver left running. */
int intel_oa_reset(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	int err = intel_wake(oa->gt, why);

	if (err)
		return err;
	intel_oa_write(oa, OA_CONTROL, 0);
	intel_oa_write(oa, OA_DEBUG, MASKED_SET(OA_DEBUG_NO_TRIGGER));
	intel_sleep(oa->gt);
	return 0;
}

void intel_oa_remove(struct intel_oa *oa)
{
	if (oa->map)
		intel_ggtt_retire(oa->map, oa->unit, oa->running ? &plain_ops : NULL, oa);
	kfree(oa);
}
