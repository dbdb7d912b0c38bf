/* SPDX-License-Identifier: GPL-2.0-only */
/* Inside an engine. Its place in its commands is kept in its registers, as in hardware. */
#ifndef GPUPERF_QEMU_ENGINE_H
#define GPUPERF_QEMU_ENGINE_H

#include "gfx.h"

/* From the engine's base. */
#define RING_TAIL		0x030
#define RING_HEAD		0x034
#define  RING_OFFSET		0x001ffffc
#define RING_START		0x038
#define RING_CONTROL		0x03c
#define  RING_LAST_PAGE		0x001ff000
#define STATUS_PAGE		0x080
#define MI_MODE			0x09c
#define  MI_MODE_STOP		BIT(8)
#define  MI_MODE_IDLE		BIT(9)
#define RESET_CONTROL		0x0d0
#define BATCH_STATE		0x110
#define NESTED_BATCH		0x114
#define NESTED_BATCH_STATE	0x118
#define NESTED_BATCH_HIGH	0x11c
#define BATCH			0x140
#define  BATCH_VALID		BIT(0)
#define  BATCH_STATE_PPGTT	BIT(5)
#define BATCH_HIGH		0x168
#define CONTEXT_ID		0x238
#define PAGE_TABLE		0x270
#define TIMESTAMP		0x358
#define OA_CONTEXT_CONTROL	0x360
#define CONTEXT_TIMESTAMP	0x3a8
#define PREDICATE_2		0x3bc
#define PREDICATE_1		0x41c
#define GPR			0x600
#define NR_GPRS			16
#define ENGINE_SIZE		0x800

#define MI(opcode)		((opcode) << 23)
#define MI_MASK			0xff800000
#define MI_STORE_DATA_IMM	MI(0x20)
#define MI_LOAD_REGISTER_IMM	MI(0x22)
#define MI_FLUSH_DW		MI(0x26)

/* What a command, or a run of them, came to. */
enum command_result {
	COMMAND_DONE,
	COMMAND_YIELDS,		/* done, and time is to pass before the next */
	COMMAND_WAITS,		/* to be tried again */
	COMMAND_HANGS,		/* only a reset will move the engine on */
	COMMAND_PREEMPTED,
	COMMAND_RING_EMPTY,
};

/**
 * struct command - one that is being run
 * @engine: which runs it
 * @dw: its dwords
 * @length: their count
 */
struct command {
	struct engine *engine;
	const u32 *dw;
	unsigned int length;
};

/* A command is of this kind if its first dword, under @mask, is @header. */
struct command_kind {
	u32 mask;
	u32 header;
	enum command_result (*run)(const struct command *command);
};

static inline u64 engine_reg64(struct engine *engine, u32 offset)
{
	return ldq_le_p(engine_reg(engine, offset));
}

static inline void engine_set_reg64(struct engine *engine, u32 offset, u64 value)
{
	stq_le_p(engine_reg(engine, offset), value);
}

/* The @root for gfx_load(). */
static inline u64 engine_space(struct engine *engine, bool global)
{
	return global ? GFX_GGTT : engine_reg64(engine, PAGE_TABLE);
}

static inline u64 command_address(const struct command *command, unsigned int index)
{
	return ldq_le_p(command->dw + index) & MAKE_64BIT_MASK(2, 46);
}

/* engine.c */
void engine_wake(struct engine *engine);
void engine_begin_work(struct engine *engine);

/* engine_regs.c */
u64 engine_context_timestamp(struct engine *engine);

/* engine_context.c */
void context_restore(struct engine *engine);
void context_restore_tail(struct engine *engine);
void context_save(struct engine *engine);

/* streamer.c */
enum command_result streamer_run(struct engine *engine);
enum command_result command_start_batch(const struct command *command);
enum command_result command_end_batch(const struct command *command);

/* commands.c */
enum command_result command_run(const struct command *command);
enum command_result command_store(const struct command *command, bool global, u64 address,
				  const void *data, size_t size);

/* command_math.c */
enum command_result command_math(const struct command *command);

/* command_report.c */
u32 engine_query_control(const struct engine *engine);
enum command_result command_report_perf_count(const struct command *command);

#endif /* GPUPERF_QEMU_ENGINE_H */
