// SPDX-License-Identifier: MIT
/* Running a program: one row at full width, or a batch of rows in 64 bits. */

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "program.h"

#define GROUP 24

static uint8_t qualify(enum gp_op op, bool condition)
{
	if (op == GP_IF)
		return condition ? GPUPERF_VALUE_EXACT : GPUPERF_VALUE_UNMEASURED;
	if (!condition)
		return GPUPERF_VALUE_EXACT;
	return op == GP_AT_LEAST ? GPUPERF_VALUE_AT_LEAST : GPUPERF_VALUE_AT_MOST;
}

struct gp_number gp_evaluate_node(const struct gp_node *node, const struct gp_number *a,
				  const struct gp_number *b)
{
	struct gp_number result = { .state = a->state > b->state ? a->state : b->state };
	bool good = true;

	if (node->op == GP_TO_REAL) {
		result.real = (double)a->integer;
	} else if (node->op == GP_TO_INTEGER) {
		good = fabs(a->real) < 0x1p126;
		result.integer = good ? (__int128_t)a->real : 0;
	} else if (node->op == GP_RATIO && b->real == 0) {
		if (GPUPERF_HAS_VALUE(result.state))
			result.state = GPUPERF_VALUE_UNMEASURED;
	} else if (node->op >= GP_IF) {
		result.real = a->real;
		result.state = MAX(result.state, qualify(node->op, b->real != 0));
	} else if (node->real) {
		result.real = gp_apply_real(node->op, a->real, b->real);
		good = isfinite(result.real);
	} else {
		good = gp_apply_integer(node->op, a->integer, b->integer, &result.integer);
	}

	if (!good && GPUPERF_HAS_VALUE(result.state))
		result.state = GPUPERF_VALUE_RANGE;
	return result;
}

void gp_evaluate(const struct gp_program *program, const struct gp_number *inputs,
		 struct gp_number *nodes)
{
	for (size_t i = 0; i < program->nr_nodes; i++) {
		const struct gp_node *node = &program->nodes[i];

		if (node->op == GP_CONSTANT)
			nodes[i] = node->constant;
		else if (node->op == GP_INPUT)
			nodes[i] = inputs[node->a];
		else
			nodes[i] = gp_evaluate_node(node, &nodes[node->a], &nodes[node->b]);
	}
}

uint8_t gp_number_value(const struct gp_number *number, bool real, union gpuperf_value *value)
{
	value->integer = 0;
	if (!GPUPERF_HAS_VALUE(number->state))
		return number->state;
	if (real ? !isfinite(number->real) : number->integer != (uint64_t)number->integer)
		return GPUPERF_VALUE_RANGE;

	if (real)
		value->real = number->real;
	else
		value->integer = (uint64_t)number->integer;
	return number->state;
}

struct operands {
	const union gpuperf_value *a, *b;
	union gpuperf_value *result;
	size_t count;
	uint8_t *redo;
};

/* Columns hold only 0 to INT64_MAX, which lets the compiler drop most of the checks. */
static __always_inline void integer_column(enum gp_op op, const struct operands o)
{
	for (size_t i = 0; i < o.count; i++) {
		__int128_t result = 0;

		if (__builtin_expect(!gp_apply_integer(op, o.a[i].integer & INT64_MAX,
						       o.b[i].integer & INT64_MAX, &result) ||
				     (result >> 63), 0))
			o.redo[i] = 1;
		o.result[i].integer = (uint64_t)result;
	}
}

/*
 * The same as a cast, which has no vector form before AVX-512. Each half goes
 * into the mantissa of a power of two, and only their sum is rounded.
 */
static __always_inline double to_real(uint64_t integer)
{
	union gpuperf_value high = { .real = 0x1p84 }, low = { .real = 0x1p52 };

	high.integer |= integer >> 32;
	low.integer |= integer & UINT32_MAX;
	return high.real - (0x1p84 + 0x1p52) + low.real;
}

/* The top bit of what this returns is set if a result is not finite. */
static __always_inline uint64_t real_rows(enum gp_op op, const union gpuperf_value *restrict a,
					  const union gpuperf_value *restrict b,
					  union gpuperf_value *restrict result, size_t count)
{
	uint64_t carries = 0;

	for (size_t i = 0; i < count; i++) {
		union gpuperf_value value = {
			.real = op == GP_TO_REAL ? to_real(a[i].integer) :
						   gp_apply_real(op, a[i].real, b[i].real),
		};

		/* Only an exponent of all ones carries. */
		carries |= (value.integer & INT64_MAX) + (1ULL << 52);
		result[i].real = value.real;
	}
	return carries;
}

/* With no branch and a fixed count of rows, compilers use vectors even at -O2. */
static __always_inline void real_column(enum gp_op op, const struct operands o)
{
	uint64_t carries = 0;
	size_t i;

	for (i = 0; i + GROUP <= o.count; i += GROUP)
		carries |= real_rows(op, o.a + i, o.b + i, o.result + i, GROUP);
	carries |= real_rows(op, o.a + i, o.b + i, o.result + i, o.count - i);

	for (i = 0; carries >> 63 && i < o.count; i++)
		o.redo[i] |= !isfinite(o.result[i].real);
}

static void truncate_column(const struct operands o)
{
	for (size_t i = 0; i < o.count; i++) {
		double value = o.a[i].real;

		if (value >= 0 && value < 0x1p63)
			o.result[i].integer = (int64_t)value;
		else
			o.redo[i] = 1;
	}
}

/* The common operators each get a loop of their own. */
static void evaluate_column(enum gp_op op, const struct operands o)
{
	switch (op) {
	case GP_UADD:
		return integer_column(GP_UADD, o);
	case GP_UMUL:
		return integer_column(GP_UMUL, o);
	case GP_UDIV:
		return integer_column(GP_UDIV, o);
	case GP_FADD:
		return real_column(GP_FADD, o);
	case GP_FMUL:
		return real_column(GP_FMUL, o);
	case GP_FDIV:
		return real_column(GP_FDIV, o);
	case GP_TO_INTEGER:
		return truncate_column(o);
	case GP_TO_REAL:
		return real_column(GP_TO_REAL, o);
	case GP_IF:
	case GP_AT_LEAST:
	case GP_AT_MOST:
		/* A batch has no states. */
		memset(o.redo, 1, o.count);
		return;
	default:
		return op < GP_FADD ? integer_column(op, o) : real_column(op, o);
	}
}

void gp_evaluate_batch(const struct gp_program *program, union gpuperf_value *columns,
		       size_t height, size_t count, uint8_t *redo)
{
	for (size_t i = 0; i < program->nr_nodes; i++) {
		const struct gp_node *node = &program->nodes[i];

		if (node->op == GP_INPUT)
			continue;
		if (node->op != GP_CONSTANT)
			evaluate_column(node->op, (struct operands){
				columns + node->a * height, columns + node->b * height,
				columns + i * height, count, redo });
		else if (node->constant.state || (!node->real && (node->constant.integer >> 63)))
			memset(redo, 1, count);
	}
}
