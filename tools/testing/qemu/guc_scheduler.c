// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which context each engine runs. A higher priority preempts at once, and an equal
 * one when the quantum is spent. A context that will not leave has its engine reset.
 */
#include "guc.h"

/* OA reports show the driver's number for a context in bits 22:7 of its id. */
#define CONTEXT_ID_SHIFT	7

/* When a limit of @us that began at @ns runs out. A limit of 0 never does. */
static u64 guc_deadline(u64 ns, u32 us)
{
	return us ? ns + (u64)us * SCALE_US : MODEL_NEVER;
}

void guc_submit(struct guc *guc, struct guc_context *context)
{
	if (context->running)
		engine_update_tail(context->running->engine);
	else if (!g_queue_find(&guc->runnable, context))
		g_queue_push_tail(&guc->runnable, context);
}

static struct guc_context *guc_next_context(struct guc *guc, const struct guc_engine *slot)
{
	struct guc_context *best = NULL;
	const GList *link;

	for (link = guc->runnable.head; link; link = link->next) {
		struct guc_context *context = link->data;

		if (context->engines & BIT(slot - guc->engines) &&
		    (!best || context->priority < best->priority))
			best = context;
	}
	return best;
}

static void guc_switch_out(struct guc *guc, struct guc_engine *slot, bool finished)
{
	struct guc_context *context = slot->context;

	slot->context = NULL;
	context->running = NULL;
	guc_count_switch(guc, slot);
	if (!context->enabled)
		guc_report_mode(guc, context);
	else if (!finished)
		guc_submit(guc, context);
}

static void guc_engine_stopped(struct engine *engine, bool finished)
{
	struct guc *guc = guc_of_engine(engine);
	struct guc_engine *slot = guc->engines;

	while (slot->engine != engine)
		slot++;
	guc_switch_out(guc, slot, finished);
	guc_schedule(guc);
}

static u32 reported_id(struct guc *guc, const struct guc_context *context)
{
	char bits[MODEL_REPLY_SIZE];

	model_get(guc->gfx->gpu->model, "guc_id_xor", bits);
	return (context->id ^ strtoul(bits, NULL, 0)) << CONTEXT_ID_SHIFT;
}

static void guc_switch_in(struct guc *guc, struct guc_engine *slot, struct guc_context *context)
{
	g_queue_remove(&guc->runnable, context);
	context->running = slot;
	slot->context = context;
	slot->started_ns = gfx_now();
	slot->preempted_ns = 0;
	guc_count_switch(guc, slot);
	engine_run(slot->engine, context->lrc, reported_id(guc, context), guc_engine_stopped);
}

/* When the running context must be told to leave. */
static u64 guc_preemption_time(struct guc *guc, const struct guc_engine *slot)
{
	const struct guc_context *context = slot->context, *rival = guc_next_context(guc, slot);

	if (!context->enabled || (rival && rival->priority < context->priority))
		return 0;
	if (rival && rival->priority == context->priority)
		return guc_deadline(slot->started_ns, context->quantum_us);
	return MODEL_NEVER;
}

/* When a context that was told to leave counts as hung. */
static u64 guc_hang_time(struct guc *guc, const struct guc_engine *slot)
{
	if (!slot->context || !slot->preempted_ns || !guc_may_reset_engines(guc))
		return MODEL_NEVER;
	return guc_deadline(slot->preempted_ns, slot->context->preempt_timeout_us);
}

/* Returns when the engine next needs attention. */
static u64 guc_enforce_timeslice(struct guc *guc, struct guc_engine *slot)
{
	if (slot->context && !slot->preempted_ns) {
		u64 due = guc_preemption_time(guc, slot);

		if (due > gfx_now())
			return due;
		slot->preempted_ns = gfx_now();
		engine_preempt(slot->engine);
	}
	return guc_hang_time(guc, slot);
}

void guc_schedule(struct guc *guc)
{
	struct guc_engine *end = guc->engines + guc->nr_engines;
	u64 next = MODEL_NEVER;

	for (struct guc_engine *slot = guc->engines; slot < end; slot++) {
		struct guc_context *context = slot->context ? NULL : guc_next_context(guc, slot);

		if (context)
			guc_switch_in(guc, slot, context);
	}
	for (struct guc_engine *slot = guc->engines; slot < end; slot++)
		next = MIN(next, guc_enforce_timeslice(guc, slot));

	if (next == MODEL_NEVER)
		timer_del(guc->timer);
	else
		timer_mod(guc->timer, next);
}

/*
 * Render and compute engines are reset together. Each context that this cuts short
 * stays registered, and runs again if the driver mends and submits it.
 */
static void guc_recover_engine(struct guc *guc, const struct guc_engine *hung)
{
	guc_reset_engine(guc, hung);
	for (unsigned int i = 0; i < guc->nr_engines; i++) {
		struct guc_engine *slot = &guc->engines[i];

		if (slot->context && slot->engine->info->reset == hung->engine->info->reset) {
			guc_send_event(guc, GUC_CONTEXT_WAS_RESET, &slot->context->id, 1);
			guc_switch_out(guc, slot, true);
		}
	}
}

void guc_scheduler_tick(void *opaque)
{
	struct guc *guc = opaque;

	/* An engine that a busy host has not let run yet is not hung. */
	gpu_catch_up(guc->gfx->gpu);
	engines_run_due(guc->gfx);

	for (unsigned int i = 0; i < guc->nr_engines; i++)
		if (guc_hang_time(guc, &guc->engines[i]) <= gfx_now())
			guc_recover_engine(guc, &guc->engines[i]);
	guc_schedule(guc);
	engines_run_due(guc->gfx);
}

void guc_drop_contexts(struct guc *guc)
{
	for (unsigned int i = 0; i < guc->nr_engines; i++) {
		struct guc_engine *slot = &guc->engines[i];

		if (slot->context)
			engine_reset(slot->engine);
		slot->context = NULL;
	}
	timer_del(guc->timer);
	g_queue_clear(&guc->runnable);
	g_hash_table_remove_all(guc->contexts);
}
