// SPDX-License-Identifier: GPL-2.0-only
/*
 * What each command does. Those for the 3D, media and blitter pipelines do
 * nothing unless they are listed, and a user's batch may touch any register.
 */
#include "engine.h"

#define MI_SET_PREDICATE	MI(0x01)
#define MI_GLOBAL		BIT(22)

/* In the commands that name registers. A register copy has these for its source one bit lower. */
#define REGISTER_REMAPPED	BIT(17)
#define REGISTER_RELATIVE	BIT(19)
#define RENDER_BASE		0x2000

#define SEMAPHORE_ON_REGISTER	BIT(16)
#define POST_SYNC_INDEXED	BIT(21)
#define FLUSH_GLOBAL		BIT(2)
#define PIPE_CONTROL_GLOBAL	BIT(24)
#define PIPE_CONTROL_REGISTER	BIT(23)

enum { POST_SYNC_NONE, POST_SYNC_DATA, POST_SYNC_DEPTH, POST_SYNC_TIMESTAMP };

enum command_result command_store(const struct command *command, bool global, u64 address,
				  const void *data, size_t size)
{
	struct engine *engine = command->engine;

	if (gfx_store(engine->gfx, engine_space(engine, global), address, data, size))
		return COMMAND_DONE;

	gfx_fault(engine->gfx, "command %#x on %s wrote to the unmapped address %#llx",
		  command->dw[0], engine->info->name, address);
	return COMMAND_HANGS;
}

static u32 load_dword(const struct command *command, bool global, unsigned int index)
{
	return gfx_load32(command->engine->gfx, engine_space(command->engine, global),
			  command_address(command, index));
}

static u32 register_offset(const struct command *command, u32 flags, unsigned int index)
{
	u32 offset = command->dw[index] & (GFX_GGTT_OFFSET - 4);

	if (flags & REGISTER_RELATIVE ||
	    (flags & REGISTER_REMAPPED && offset - RENDER_BASE < ENGINE_SIZE))
		return command->engine->info->base + offset % GFX_PAGE_SIZE;
	return offset;
}

static enum command_result do_nothing(const struct command *command)
{
	return COMMAND_DONE;
}

static enum command_result set_predicate(const struct command *command)
{
	bool result = *engine_reg(command->engine, PREDICATE_2) & 1;
	u32 mode = command->dw[0] & 0xf;

	command->engine->predicated = (mode == 1 && !result) || (mode == 2 && result);
	return COMMAND_DONE;
}

static enum command_result user_interrupt(const struct command *command)
{
	gfx_interrupt(command->engine->gfx, &command->engine->info->source, ENGINE_USER_INTERRUPT);
	return COMMAND_DONE;
}

static enum command_result check_arbitration(const struct command *command)
{
	struct engine *engine = command->engine;

	return engine->preempting && engine->arbitration ? COMMAND_PREEMPTED : COMMAND_DONE;
}

static enum command_result switch_arbitration(const struct command *command)
{
	command->engine->arbitration = command->dw[0] & 1;
	return COMMAND_DONE;
}

static bool compare(u32 header, u32 found, u32 given)
{
	const bool holds[8] = {
		found > given, found >= given, found < given, found <= given,
		found == given, found != given,
	};

	return holds[extract32(header, 12, 3)];
}

static enum command_result wait_for_semaphore(const struct command *command)
{
	u32 header = command->dw[0], found;

	if (header & SEMAPHORE_ON_REGISTER)
		found = gfx_read(command->engine->gfx, register_offset(command, 0, 2));
	else
		found = load_dword(command, header & MI_GLOBAL, 2);
	return compare(header, found, command->dw[1]) ? COMMAND_DONE : COMMAND_WAITS;
}

static enum command_result end_batch_unless(const struct command *command)
{
	u32 header = command->dw[0];

	if (compare(header, load_dword(command, header & MI_GLOBAL, 2), command->dw[1]))
		return COMMAND_DONE;
	return command_end_batch(command);
}

static enum command_result store_data(const struct command *command)
{
	return command_store(command, command->dw[0] & MI_GLOBAL, command_address(command, 1),
			     command->dw + 3, 4 * (MAX(command->length, 3) - 3));
}

static enum command_result copy_memory(const struct command *command)
{
	u32 value = load_dword(command, command->dw[0] & MI_GLOBAL, 3);

	return command_store(command, command->dw[0] & BIT(21), command_address(command, 1), &value,
			     sizeof(value));
}

static enum command_result load_registers(const struct command *command)
{
	for (unsigned int i = 1; i + 1 < command->length; i += 2)
		gfx_write(command->engine->gfx, register_offset(command, command->dw[0], i),
			  command->dw[i + 1]);
	return COMMAND_DONE;
}

static enum command_result load_register_from_memory(const struct command *command)
{
	gfx_write(command->engine->gfx, register_offset(command, command->dw[0], 1),
		  load_dword(command, command->dw[0] & MI_GLOBAL, 2));
	return COMMAND_DONE;
}

static enum command_result copy_register(const struct command *command)
{
	struct gfx *gfx = command->engine->gfx;

	gfx_write(gfx, register_offset(command, command->dw[0], 2),
		  gfx_read(gfx, register_offset(command, command->dw[0] << 1, 1)));
	return COMMAND_DONE;
}

static enum command_result store_register(const struct command *command)
{
	u32 value = gfx_read(command->engine->gfx, register_offset(command, command->dw[0], 1));

	return command_store(command, command->dw[0] & MI_GLOBAL, command_address(command, 2),
			     &value, sizeof(value));
}

/* The write after a flush. Its address is in the dwords from @index, and its data follows. */
static enum command_result post_sync(const struct command *command, u32 flags, bool global,
				     unsigned int index)
{
	struct engine *engine = command->engine;
	u64 address = command_address(command, index) & ~7ULL, data = 0;
	size_t size = sizeof(data);

	switch (extract32(flags, 14, 2)) {
	case POST_SYNC_NONE:
		return COMMAND_DONE;
	case POST_SYNC_DATA:
		data = ldq_le_p(command->dw + index + 2);
		size = command->length > index + 3 ? 8 : 4;
		break;
	case POST_SYNC_TIMESTAMP:
		data = engine_timestamp(engine);
		break;
	}
	if (!(flags & POST_SYNC_INDEXED))
		return command_store(command, global, address, &data, size);

	/* The index is into the engine's status page, or else the context's. */
	address %= GFX_PAGE_SIZE;
	address += global ? *engine_reg(engine, STATUS_PAGE) : engine->lrc;
	return command_store(command, true, address, &data, size);
}

static enum command_result flush(const struct command *command)
{
	return post_sync(command, command->dw[0], command->dw[1] & FLUSH_GLOBAL, 1);
}

static enum command_result control_pipe(const struct command *command)
{
	if (!(command->dw[1] & PIPE_CONTROL_REGISTER))
		return post_sync(command, command->dw[1], command->dw[1] & PIPE_CONTROL_GLOBAL, 2);

	gfx_write(command->engine->gfx, register_offset(command, 0, 2), command->dw[4]);
	return COMMAND_DONE;
}

/* The first that matches is taken. */
static const struct command_kind kinds[] = {
	{ MI_MASK, MI(0x00), do_nothing },			/* MI_NOOP */
	{ MI_MASK, MI_SET_PREDICATE, set_predicate },
	{ MI_MASK, MI(0x02), user_interrupt },			/* MI_USER_INTERRUPT */
	{ MI_MASK, MI(0x05), check_arbitration },		/* MI_ARB_CHECK */
	{ MI_MASK, MI(0x08), switch_arbitration },		/* MI_ARB_ON_OFF */
	{ MI_MASK, MI(0x0a), command_end_batch },		/* MI_BATCH_BUFFER_END */
	{ MI_MASK, MI(0x0e), do_nothing },			/* MI_SET_APPID */
	{ MI_MASK, MI(0x1a), command_math },			/* MI_MATH */
	{ MI_MASK, MI(0x1c), wait_for_semaphore },		/* MI_SEMAPHORE_WAIT */
	{ MI_MASK, MI_STORE_DATA_IMM, store_data },
	{ MI_MASK, MI_LOAD_REGISTER_IMM, load_registers },
	{ MI_MASK, MI(0x24), store_register },			/* MI_STORE_REGISTER_MEM */
	{ MI_MASK, MI_FLUSH_DW, flush },
	{ MI_MASK, MI(0x28), command_report_perf_count },	/* MI_REPORT_PERF_COUNT */
	{ MI_MASK, MI(0x29), load_register_from_memory },	/* MI_LOAD_REGISTER_MEM */
	{ MI_MASK, MI(0x2a), copy_register },			/* MI_LOAD_REGISTER_REG */
	{ MI_MASK, MI(0x2e), copy_memory },			/* MI_COPY_MEM_MEM */
	{ MI_MASK, MI(0x31), command_start_batch },		/* MI_BATCH_BUFFER_START */
	{ MI_MASK, MI(0x36), end_batch_unless },		/* MI_COND_BATCH_BUFFER_END */
	{ 0xffff0000, 0x7a000000, control_pipe },		/* PIPE_CONTROL */
	{ 0xc0000000, 0x40000000, do_nothing },			/* the other pipeline commands */
};

enum command_result command_run(const struct command *command)
{
	struct engine *engine = command->engine;
	u32 header = command->dw[0];

	if (engine->predicated && (header & MI_MASK) != MI_SET_PREDICATE)
		return COMMAND_DONE;

	for (unsigned int i = 0; i < ARRAY_SIZE(kinds); i++)
		if ((header & kinds[i].mask) == kinds[i].header)
			return kinds[i].run(command);

	gfx_fault(engine->gfx, "%s met the unknown command %#x", engine->info->name, header);
	return COMMAND_HANGS;
}
