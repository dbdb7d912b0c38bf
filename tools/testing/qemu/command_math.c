// SPDX-License-Identifier: GPL-2.0-only
/* MI_MATH: the command streamer's arithmetic on its general-purpose registers. */
#include "engine.h"

/* Each dword is an operation and two operands, of 12, 10 and 10 bits. */
#define INVERTED	0x400
#define NOOP		0x000
#define LOAD		0x080
#define LOAD_ZERO	0x081
#define ADD		0x100
#define SUBTRACT	0x101
#define AND		0x102
#define OR		0x103
#define XOR		0x104
#define STORE		0x180

/* Operands, after the GPRs. */
#define SOURCE_B	0x21
#define ACCUMULATOR	0x31
#define ZERO_FLAG	0x32
#define CARRY_FLAG	0x33

struct alu {
	struct engine *engine;
	u64 source[2];
	u64 accumulator;
	bool carry;
};

static u64 operand_value(const struct alu *alu, u32 operand)
{
	switch (operand) {
	case ACCUMULATOR:
		return alu->accumulator;
	case ZERO_FLAG:
		return alu->accumulator ? 0 : ~0ULL;
	case CARRY_FLAG:
		return alu->carry ? ~0ULL : 0;
	default:
		return engine_reg64(alu->engine, GPR + operand % NR_GPRS * 8);
	}
}

static bool run_operation(struct alu *alu, u32 dword)
{
	u32 operation = dword >> 20, first = extract32(dword, 10, 10), second = dword & 0x3ff;
	u64 a = alu->source[0], b = alu->source[1], invert = operation & INVERTED ? ~0ULL : 0;

	switch (operation & ~INVERTED) {
	case NOOP:
		break;
	case LOAD:
		alu->source[first == SOURCE_B] = operand_value(alu, second) ^ invert;
		break;
	case LOAD_ZERO:
		alu->source[first == SOURCE_B] = invert;
		break;
	case ADD:
		alu->carry = __builtin_add_overflow(a, b, &alu->accumulator);
		break;
	case SUBTRACT:
		alu->carry = __builtin_sub_overflow(a, b, &alu->accumulator);
		break;
	case AND:
		alu->accumulator = a & b;
		break;
	case OR:
		alu->accumulator = a | b;
		break;
	case XOR:
		alu->accumulator = a ^ b;
		break;
	case STORE:
		engine_set_reg64(alu->engine, GPR + first % NR_GPRS * 8,
				 operand_value(alu, second) ^ invert);
		break;
	default:
		return false;
	}
	return true;
}

enum command_result command_math(const struct command *command)
{
	struct alu alu = { .engine = command->engine };

	for (unsigned int i = 1; i < command->length; i++) {
		if (!run_operation(&alu, command->dw[i])) {
			gfx_fault(alu.engine->gfx, "%s met the unknown MI_MATH operation %#x",
				  alu.engine->info->name, command->dw[i]);
			return COMMAND_HANGS;
		}
	}
	return COMMAND_DONE;
}
