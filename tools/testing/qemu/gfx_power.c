// SPDX-License-Identifier: GPL-2.0-only
/* What the driver sees of the GT's power: its own forcewake, time in RC6, and the clock. */
#include "gfx.h"

#define WORK_POINT		0xc60
#define  WORK_POINT_C6		(3 << 9)
#define FORCEWAKE_GT		0xa188
#define FORCEWAKE_RENDER	0xa278
#define RC6_RESIDENCY		0x138108
#define  RC6_TICK_NS		1280
#define FREQUENCY_STATUS	0x1381b4
#define  FREQUENCY_SHIFT	11

static const struct {
	u32 first;
	u32 last;
} requests[] = {
	{ FORCEWAKE_GT, FORCEWAKE_GT },
	{ FORCEWAKE_RENDER, FORCEWAKE_RENDER },
	{ 0xa540, 0xa56c },
	{ GFX_MEDIA + FORCEWAKE_GT, GFX_MEDIA + FORCEWAKE_GT },
	{ GFX_MEDIA + 0xa540, GFX_MEDIA + 0xa56c },
};

/* gpuperf's forcewake is not counted. */
static bool gt_is_awake(struct gfx *gfx)
{
	bool awake = *gfx_stored(gfx, FORCEWAKE_GT) || *gfx_stored(gfx, FORCEWAKE_RENDER);

	for_each_engine(engine, gfx)
		awake |= engine->lrc && !engine->info->media;
	return awake;
}

/* Call it before anything wakes the GT or lets it sleep. */
void gfx_count_rc6(struct gfx *gfx)
{
	u64 now = gfx_now();

	if (!gt_is_awake(gfx))
		gfx->rc6_ns += now - gfx->rc6_counted_ns;
	gfx->rc6_counted_ns = now;
}

static bool power_read(struct gfx *gfx, u32 offset, u32 *value)
{
	u64 mhz;

	switch (offset) {
	case RC6_RESIDENCY:
		gfx_count_rc6(gfx);
		*value = gfx->rc6_ns / RC6_TICK_NS;
		return true;
	case FREQUENCY_STATUS:
		model_value(gfx->gpu->model, "gpu_mhz", &mhz);
		*value = mhz * 3 / 50 << FREQUENCY_SHIFT;
		return true;
	case WORK_POINT:
		model_value(gfx->gpu->model, "gpu_mhz", &mhz);
		*value = gt_is_awake(gfx) ? mhz * 3 / 50 : WORK_POINT_C6;
		return true;
	default:
		return false;
	}
}

/* The model answers forcewake requests. This keeps a copy of the driver's. */
static bool power_write(struct gfx *gfx, u32 offset, u32 value)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(requests); i++) {
		if (offset >= requests[i].first && offset <= requests[i].last) {
			gfx_count_rc6(gfx);
			*gfx_stored(gfx, offset) = gfx_masked(*gfx_stored(gfx, offset), value);
		}
	}
	return false;
}

static void repeat_forcewake(struct gfx *gfx)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(requests); i++) {
		for (u32 offset = requests[i].first; offset <= requests[i].last; offset += 4) {
			u32 held = *gfx_stored(gfx, offset);

			if (held)
				gfx_write(gfx, offset, held << 16 | held);
		}
	}
}

const struct gfx_block gfx_power_block = {
	.read = power_read,
	.write = power_write,
	.renew = repeat_forcewake,
};
