// SPDX-License-Identifier: GPL-2.0-only
/*
 * Submission without the GuC. The driver loads two ports with context
 * descriptors, and learns of each switch from a ring in the status page.
 */
#include "engine.h"

#define STATUS_POINTER		0x3a0
#define SUBMIT_QUEUE		0x510
#define SUBMIT_CONTROL		0x550
#define  SUBMIT_LOAD		BIT(0)

/* In the status page. An entry names the contexts switched to and from. */
#define STATUS_RING		0x40
#define STATUS_ENTRIES		12
#define STATUS_WRITE_INDEX	0xbc
#define STATUS_NEW_QUEUE	BIT(0)
#define STATUS_ID_SHIFT		15
#define STATUS_NO_CONTEXT	0x7ff

static u32 descriptor_image(u64 descriptor)
{
	return QEMU_ALIGN_DOWN((u32)descriptor, GFX_PAGE_SIZE);
}

static u64 status_id(u64 descriptor)
{
	return (descriptor ? extract64(descriptor, 37, 11) : STATUS_NO_CONTEXT) << STATUS_ID_SHIFT;
}

/* Makes @first and @second the active ports, and tells the driver. */
static void switch_ports(struct engine *engine, u64 first, u64 second, u32 flags)
{
	struct execlists *lists = &engine->execlists;
	u64 entry = status_id(lists->active[0]) << 32 | status_id(first) | flags;
	u32 page = *engine_reg(engine, STATUS_PAGE);

	lists->active[0] = first;
	lists->active[1] = second;
	lists->status_index = (lists->status_index + 1) % STATUS_ENTRIES;
	gfx_store(engine->gfx, GFX_GGTT, page + STATUS_RING + 8 * lists->status_index, &entry,
		  sizeof(entry));
	gfx_store32(engine->gfx, GFX_GGTT, page + STATUS_WRITE_INDEX, lists->status_index);
	gfx_interrupt(engine->gfx, &engine->info->source, ENGINE_CONTEXT_SWITCH);
}

static void promote_pending(struct engine *engine)
{
	struct execlists *lists = &engine->execlists;

	switch_ports(engine, lists->pending[0], lists->pending[1], STATUS_NEW_QUEUE);
	lists->pending[0] = 0;
}

static void run_next_port(struct engine *engine, bool finished)
{
	struct execlists *lists = &engine->execlists;

	if (lists->pending[0])
		promote_pending(engine);
	else
		switch_ports(engine, lists->active[1], 0, 0);
	if (lists->active[0])
		engine_run(engine, descriptor_image(lists->active[0]), lists->active[0] >> 32,
			   run_next_port);
}

static void load_ports(struct engine *engine)
{
	struct execlists *lists = &engine->execlists;

	for (unsigned int port = 0; port < EXECLIST_PORTS; port++)
		lists->pending[port] = engine_reg64(engine, SUBMIT_QUEUE + 8 * port);

	if (!engine->lrc) {
		run_next_port(engine, true);
	} else if (engine->lrc == descriptor_image(lists->pending[0])) {
		promote_pending(engine);
		engine_update_tail(engine);
	} else {
		engine_preempt(engine);
	}
}

static bool execlists_write(struct gfx *gfx, u32 offset, u32 value)
{
	struct engine *engine = engine_at(gfx, offset);

	if (engine && offset == engine->info->base + STATUS_POINTER)
		engine->execlists.status_index = value & 0xf;
	if (engine && offset == engine->info->base + SUBMIT_CONTROL && value & SUBMIT_LOAD)
		load_ports(engine);
	return false;
}

const struct gfx_block execlists_block = {
	.write = execlists_write,
};
