// SPDX-License-Identifier: GPL-2.0-only
/* When each engine runs, and the workload that the model sees as a result. */
#include "engine.h"

/* How often an engine that loops or waits looks again. */
#define POLL_NS		(500 * MODEL_US)

struct engine *engine_find(struct gfx *gfx, enum gfx_class class, unsigned int instance)
{
	for_each_engine(engine, gfx)
		if (engine->info->source.class == class &&
		    engine->info->source.instance == instance)
			return engine;
	return NULL;
}

/* Timer reports fall on ticks too. IGT takes two reports a few clocks apart for a fault. */
static void advance_to_next_tick(struct gfx *gfx)
{
	struct model *model = gfx->gpu->model;
	u64 ticks = engine_timestamp(gfx->engines);

	while (!gfx->gpu->stepped && engine_timestamp(gfx->engines) == ticks)
		model_advance(model, model_now(model) + 1);
}

/* The model runs one context at a time: that of the first engine with a user's batch. */
static void show_workload(struct gfx *gfx)
{
	advance_to_next_tick(gfx);
	for_each_engine(engine, gfx) {
		if (engine->working) {
			gfx_set_model(gfx, "workload=0:100:%u", engine->id);
			return;
		}
	}
	gfx_set_model(gfx, "load=0");
}

/* Only render and compute work moves the counters. */
static bool uses_eus(const struct engine *engine)
{
	u8 class = engine->info->source.class;

	return class == CLASS_RENDER || class == CLASS_COMPUTE;
}

void engine_begin_work(struct engine *engine)
{
	if (engine->working || !uses_eus(engine))
		return;

	engine->working = true;
	show_workload(engine->gfx);
}

static void become_idle(struct engine *engine)
{
	gfx_count_rc6(engine->gfx);
	engine->lrc = 0;
	engine->preempting = false;
	engine->due_ns = MODEL_NEVER;
	if (engine->working) {
		engine->working = false;
		show_workload(engine->gfx);
	}
}

void engine_wake(struct engine *engine)
{
	if (!engine->lrc)
		return;

	engine->due_ns = gfx_now();
	timer_mod_anticipate(engine->gfx->timer, engine->due_ns);
}

void engine_run(struct engine *engine, u32 lrc, u32 id, engine_stopped_fn *stopped)
{
	gfx_count_rc6(engine->gfx);
	engine->lrc = lrc;
	engine->id = id;
	engine->stopped = stopped;
	context_restore(engine);
	engine_wake(engine);
}

void engine_update_tail(struct engine *engine)
{
	context_restore_tail(engine);
	engine_wake(engine);
}

void engine_preempt(struct engine *engine)
{
	engine->preempting = engine->lrc;
	engine_wake(engine);
}

void engine_reset(struct engine *engine)
{
	become_idle(engine);
	if (uses_eus(engine))
		gfx_set_model(engine->gfx, "engine_reset");
	engine->execlists = (struct execlists){ };
	memset(engine_reg(engine, 0), 0, ENGINE_SIZE);
}

static void run_commands(struct engine *engine)
{
	enum command_result result;

	engine->due_ns = MODEL_NEVER;
	if (*engine_reg(engine, MI_MODE) & MI_MODE_STOP)
		return;

	engine->gfx->actor = MODEL_ACTOR_ENGINE;
	result = streamer_run(engine);
	engine->gfx->actor = MODEL_ACTOR_OWNER;

	if (result == COMMAND_PREEMPTED || result == COMMAND_RING_EMPTY) {
		context_save(engine);
		become_idle(engine);
		engine->stopped(engine, result == COMMAND_RING_EMPTY);
	} else if (result != COMMAND_HANGS) {
		engine->due_ns = gfx_now() + POLL_NS;
	}
}

/* A driver's write runs what it has made due, so short work is done however busy the host is. */
void engines_run_due(struct gfx *gfx)
{
	u64 next = MODEL_NEVER;

	for_each_engine(engine, gfx)
		while (engine->lrc && engine->due_ns <= gfx_now())
			run_commands(engine);
	for_each_engine(engine, gfx)
		if (engine->lrc)
			next = MIN(next, engine->due_ns);

	if (next != MODEL_NEVER)
		timer_mod_anticipate(gfx->timer, next);
	gpu_schedule(gfx->gpu);
}

static void engines_tick(void *opaque)
{
	struct gfx *gfx = opaque;

	gpu_catch_up(gfx->gpu);
	engines_run_due(gfx);
}

static void engines_init(struct gfx *gfx)
{
	gfx->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, engines_tick, gfx);
}

static void engines_exit(struct gfx *gfx)
{
	timer_free(gfx->timer);
}

const struct gfx_block engine_block = {
	.init = engines_init,
	.exit = engines_exit,
};
