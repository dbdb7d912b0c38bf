// SPDX-License-Identifier: GPL-2.0-only
/* The command streamer's path: along the ring, into batches, and back. */
#include "engine.h"

/* A run ends after this many commands, or this many jumps, so that a loop costs the host little. */
#define COMMAND_BUDGET		16384
#define JUMP_BUDGET		2
#define MAX_COMMAND		1025

#define START_PPGTT		BIT(8)
#define START_PREDICATED	BIT(15)
#define START_NESTED		BIT(22)

enum { CLIENT_MI, CLIENT_BLITTER = 2, CLIENT_PIPELINE };

struct batch_level {
	u16 low;
	u16 high;
	u16 state;
};

static const struct batch_level first_level = { BATCH, BATCH_HIGH, BATCH_STATE };
static const struct batch_level second_level = {
	NESTED_BATCH, NESTED_BATCH_HIGH, NESTED_BATCH_STATE
};

/* Commands that have been fetched ahead: @size bytes from @address. */
struct prefetch {
	u64 address;
	u32 size;
	u32 dw[128];
};

/* NULL in the ring. */
static const struct batch_level *present_batch(struct engine *engine)
{
	if (*engine_reg(engine, NESTED_BATCH) & BATCH_VALID)
		return &second_level;
	return *engine_reg(engine, BATCH) & BATCH_VALID ? &first_level : NULL;
}

static u64 batch_address(struct engine *engine, const struct batch_level *level)
{
	return (u64)*engine_reg(engine, level->high) << 32 | (*engine_reg(engine, level->low) & ~3);
}

static void set_batch_address(struct engine *engine, const struct batch_level *level, u64 address)
{
	*engine_reg(engine, level->low) = address | BATCH_VALID;
	*engine_reg(engine, level->high) = address >> 32;
}

enum command_result command_start_batch(const struct command *command)
{
	struct engine *engine = command->engine;
	const struct batch_level *from = present_batch(engine), *to = from ?: &first_level;
	u32 header = command->dw[0];

	/* Later GPUs leave this to MI_SET_PREDICATE. */
	if (header & START_PREDICATED && engine->gfx->platform->version == 12 &&
	    !(*engine_reg(engine, PREDICATE_1) & 1))
		return COMMAND_DONE;

	if (from && header & START_NESTED)
		to = &second_level;
	set_batch_address(engine, to, command_address(command, 1));
	*engine_reg(engine, to->state) = header & START_PPGTT ? BATCH_STATE_PPGTT : 0;
	if (from || !(header & START_PPGTT) || engine->working)
		return COMMAND_DONE;

	/* A user's work takes some time, or no counter would see it. */
	engine_begin_work(engine);
	return engine->working ? COMMAND_YIELDS : COMMAND_DONE;
}

enum command_result command_end_batch(const struct command *command)
{
	const struct batch_level *level = present_batch(command->engine);

	if (level)
		*engine_reg(command->engine, level->low) &= ~BATCH_VALID;
	return COMMAND_DONE;
}

static u32 ring_size(struct engine *engine)
{
	return (*engine_reg(engine, RING_CONTROL) & RING_LAST_PAGE) + GFX_PAGE_SIZE;
}

/* The dword that is @index past the engine's place. */
static bool fetch(struct engine *engine, struct prefetch *ahead, unsigned int index, u32 *dword)
{
	const struct batch_level *level = present_batch(engine);
	bool global = !level || !(*engine_reg(engine, level->state) & BATCH_STATE_PPGTT);
	u64 address;

	if (level)
		address = batch_address(engine, level) + 4 * index;
	else
		address = *engine_reg(engine, RING_START) +
			  (*engine_reg(engine, RING_HEAD) + 4 * index) % ring_size(engine);

	if (address - ahead->address >= ahead->size) {
		ahead->address = address;
		ahead->size = model_page_part(address, sizeof(ahead->dw));
		if (!gfx_load(engine->gfx, engine_space(engine, global), address, ahead->dw,
			      ahead->size)) {
			gfx_fault(engine->gfx, "%s ran into the unmapped address %#llx",
				  engine->info->name, address);
			return false;
		}
	}
	*dword = ahead->dw[(address - ahead->address) / 4];
	return true;
}

static void move(struct engine *engine, int dwords)
{
	const struct batch_level *level = present_batch(engine);
	u32 *head = engine_reg(engine, RING_HEAD);

	if (level)
		set_batch_address(engine, level, batch_address(engine, level) + 4 * dwords);
	else
		*head = (*head + ring_size(engine) + 4 * dwords) % ring_size(engine);
}

static u32 mi_length_mask(u32 header)
{
	switch (header & MI_MASK) {
	case MI_STORE_DATA_IMM:
		return 0x3ff;
	case MI_FLUSH_DW:
		return 0x3f;
	default:
		return 0xff;
	}
}

static unsigned int command_length(u32 header)
{
	switch (header >> 29) {
	case CLIENT_MI:
		return header < MI(0x10) ? 1 : (header & mi_length_mask(header)) + 2;
	case CLIENT_PIPELINE:
		/* PIPELINE_SELECT and its like have none. */
		return extract32(header, 27, 2) == 1 ? 1 : (header & 0xff) + 2;
	default:
		return (header & 0xff) + 2;
	}
}

static bool fetch_command(struct command *command, struct prefetch *ahead, u32 *dw)
{
	if (!fetch(command->engine, ahead, 0, dw))
		return false;

	command->length = command_length(dw[0]);
	for (unsigned int i = 1; i < command->length; i++)
		if (!fetch(command->engine, ahead, i, dw + i))
			return false;
	return true;
}

/* Runs commands until there is a reason to stop, which is the result. */
enum command_result streamer_run(struct engine *engine)
{
	struct prefetch ahead = { };
	u32 dw[MAX_COMMAND] = { };
	unsigned int jumps = 0;

	for (unsigned int count = 0; count < COMMAND_BUDGET && jumps < JUMP_BUDGET; count++) {
		const struct batch_level *level = present_batch(engine);
		struct command command = { .engine = engine, .dw = dw };
		enum command_result result;
		u64 next;

		if (!level && *engine_reg(engine, RING_HEAD) == *engine_reg(engine, RING_TAIL))
			return COMMAND_RING_EMPTY;
		if (!fetch_command(&command, &ahead, dw))
			return COMMAND_HANGS;

		move(engine, command.length);
		next = level ? batch_address(engine, level) : 0;
		result = command_run(&command);
		if (result == COMMAND_WAITS || result == COMMAND_HANGS)
			move(engine, -command.length);
		if (result == COMMAND_WAITS && engine->preempting && engine->arbitration)
			return COMMAND_PREEMPTED;
		if (result != COMMAND_DONE)
			return result;

		if (level != present_batch(engine)) {
			ahead.size = 0;
		} else if (level && next != batch_address(engine, level)) {
			ahead.size = 0;
			jumps += batch_address(engine, level) < next;
		}
	}
	return COMMAND_YIELDS;
}
