// SPDX-License-Identifier: GPL-2.0-only
/* Those of an engine's registers that are more than storage. */
#include "engine.h"

#define RENDER_BASE		0x2000
#define IDLE_WAIT		0x054
#define  IDLE_WAIT_DEFAULT	10
#define RESET_REQUESTED		BIT(0)
#define RESET_READY		BIT(1)

struct engine *engine_at(struct gfx *gfx, u32 offset)
{
	for_each_engine(engine, gfx)
		if (offset - engine->info->base < ENGINE_SIZE)
			return engine;
	return NULL;
}

/* All engines share one clock. */
u64 engine_timestamp(struct engine *engine)
{
	struct model *model = engine->gfx->gpu->model;
	u32 low, high;

	model_owner_read32(model, MODEL_ACTOR_ENGINE, RENDER_BASE + TIMESTAMP, &low);
	model_owner_read32(model, MODEL_ACTOR_ENGINE, RENDER_BASE + TIMESTAMP + 4, &high);
	return (u64)high << 32 | low;
}

/* The ticks for which the running context has run, in all. */
u64 engine_context_timestamp(struct engine *engine)
{
	u64 now = engine_timestamp(engine);
	u64 ticks = engine_reg64(engine, CONTEXT_TIMESTAMP);

	if (engine->lrc && now > engine->loaded_ticks)
		ticks += now - engine->loaded_ticks;
	engine->loaded_ticks = now;
	engine_set_reg64(engine, CONTEXT_TIMESTAMP, ticks);
	return ticks;
}

static bool engine_read(struct gfx *gfx, u32 offset, u32 *value)
{
	struct engine *engine = engine_at(gfx, offset);

	if (!engine)
		return false;

	*value = *gfx_stored(gfx, offset);
	switch (offset - engine->info->base) {
	case MI_MODE:
		*value |= !engine->lrc || *value & MI_MODE_STOP ? MI_MODE_IDLE : 0;
		return true;
	case RESET_CONTROL:
		*value |= *value & RESET_REQUESTED ? RESET_READY : 0;
		return true;
	case IDLE_WAIT:
		/* xe warns if this is 0. */
		*value = *value ?: IDLE_WAIT_DEFAULT;
		return true;
	case CONTEXT_ID:
		*value = engine->lrc ? engine->id : 0;
		return true;
	case TIMESTAMP:
	case TIMESTAMP + 4:
		*value = engine_timestamp(engine) >> offset % 8 * 8;
		return true;
	case CONTEXT_TIMESTAMP:
	case CONTEXT_TIMESTAMP + 4:
		*value = engine_context_timestamp(engine) >> offset % 8 * 8;
		return true;
	default:
		return false;
	}
}

static bool engine_write(struct gfx *gfx, u32 offset, u32 value)
{
	struct engine *engine = engine_at(gfx, offset);

	if (!engine)
		return false;

	switch (offset - engine->info->base) {
	case MI_MODE:
	case RESET_CONTROL:
		*gfx_stored(gfx, offset) = gfx_masked(*gfx_stored(gfx, offset), value);
		engine_wake(engine);
		return true;
	default:
		return false;
	}
}

const struct gfx_block engine_regs_block = {
	.read = engine_read,
	.write = engine_write,
};
