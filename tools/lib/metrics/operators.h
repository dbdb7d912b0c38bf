/* SPDX-License-Identifier: MIT */
/*
 * The arithmetic of equations, written once on 128-bit integers. Inlined with
 * a constant operator and 64-bit operands, it shrinks to 64-bit instructions.
 */
#ifndef LIB_METRICS_OPERATORS_H
#define LIB_METRICS_OPERATORS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/cdefs.h>

typedef __int128 gp_wide;

#define GP_INTEGER_OPERATORS(op) \
	op(UADD) op(USUB) op(UMUL) op(UDIV) op(UMIN) op(UMAX) op(UGT) op(UGTE) op(ULT) op(ULTE) \
	op(EQUALS) op(AND) op(OR) op(XOR) op(BOTH) op(SHL) op(SHR)
#define GP_REAL_OPERATORS(op) op(FADD) op(FSUB) op(FMUL) op(FDIV) op(FMIN) op(FMAX)

#define GP_ENUMERATE(name) GP_##name,

enum gp_op {
	GP_CONSTANT,
	GP_INPUT,
	GP_TO_REAL,
	GP_TO_INTEGER,
	GP_INTEGER_OPERATORS(GP_ENUMERATE)
	GP_REAL_OPERATORS(GP_ENUMERATE)
};

static __always_inline bool gp_narrow(gp_wide value)
{
	return value == (int64_t)value;
}

static __always_inline bool gp_multiply(gp_wide a, gp_wide b, gp_wide *result)
{
	if (!gp_narrow(a) || !gp_narrow(b))
		return !__builtin_mul_overflow(a, b, result);

	*result = a * b;
	return true;
}

/* As in the vendors' tools, division by zero gives zero. */
static __always_inline bool gp_divide(gp_wide a, gp_wide b, gp_wide *result)
{
	if (b == -1)
		return !__builtin_sub_overflow((gp_wide)0, a, result);

	if (!b)
		*result = 0;
	else if (gp_narrow(a) && gp_narrow(b))
		*result = (int64_t)a / (int64_t)b;
	else
		*result = a / b;
	return true;
}

static __always_inline gp_wide gp_select_or_mask(enum gp_op op, gp_wide a, gp_wide b)
{
	switch (op) {
	case GP_UMIN:	return a < b ? a : b;
	case GP_UMAX:	return a > b ? a : b;
	case GP_UGT:	return a > b;
	case GP_UGTE:	return a >= b;
	case GP_ULT:	return a < b;
	case GP_ULTE:	return a <= b;
	case GP_EQUALS:	return a == b;
	case GP_AND:	return a & b;
	case GP_OR:	return a | b;
	case GP_XOR:	return a ^ b;
	case GP_BOTH:	return a && b;
	default:	return b < 0 || b > 126 ? 0 : a >> b;
	}
}

/* Signed, so that a negative difference stays one. Returns false on overflow. */
static __always_inline bool gp_apply_integer(enum gp_op op, gp_wide a, gp_wide b, gp_wide *result)
{
	switch (op) {
	case GP_UADD:
		return !__builtin_add_overflow(a, b, result);
	case GP_USUB:
		return !__builtin_sub_overflow(a, b, result);
	case GP_UMUL:
		return gp_multiply(a, b, result);
	case GP_UDIV:
		return gp_divide(a, b, result);
	case GP_SHL:
		return b >= 0 && b <= 126 && gp_multiply(a, (gp_wide)1 << b, result);
	default:
		*result = gp_select_or_mask(op, a, b);
		return true;
	}
}

static __always_inline double gp_apply_real(enum gp_op op, double a, double b)
{
	switch (op) {
	case GP_FADD:	return a + b;
	case GP_FSUB:	return a - b;
	case GP_FMUL:	return a * b;
	case GP_FDIV:	return b != 0 ? a / b : 0;
	case GP_FMIN:	return a < b ? a : b;
	default:	return a > b ? a : b;
	}
}

#endif /* LIB_METRICS_OPERATORS_H */
