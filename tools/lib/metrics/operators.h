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

enum gp_op {
	GP_CONSTANT, GP_INPUT, GP_TO_REAL, GP_TO_INTEGER,
	/* On integers. */
	GP_UADD, GP_USUB, GP_UMUL, GP_UDIV, GP_UMIN, GP_UMAX, GP_UGT, GP_UGTE, GP_ULT, GP_ULTE,
	GP_EQUALS, GP_AND, GP_OR, GP_XOR, GP_BOTH, GP_SHL, GP_SHR,
	/* On reals. */
	GP_FADD, GP_FSUB, GP_FMUL, GP_FDIV, GP_FMIN, GP_FMAX,
	/* A formula's division, which has no value if the divisor is 0. */
	GP_RATIO,
	/* The first operand: with no value if the second is 0, or else as a bound unless it is. */
	GP_IF, GP_AT_LEAST, GP_AT_MOST,
};

static __always_inline bool gp_narrow(__int128_t value)
{
	return value == (int64_t)value;
}

static __always_inline bool gp_multiply(__int128_t a, __int128_t b, __int128_t *result)
{
	if (!gp_narrow(a) || !gp_narrow(b))
		return !__builtin_mul_overflow(a, b, result);

	*result = a * b;
	return true;
}

/* As in the vendors' tools, division by zero gives zero. */
static __always_inline bool gp_divide(__int128_t a, __int128_t b, __int128_t *result)
{
	if (b == -1)
		return !__builtin_sub_overflow((__int128_t)0, a, result);

	if (!b)
		*result = 0;
	else if (gp_narrow(a) && gp_narrow(b))
		*result = (int64_t)a / (int64_t)b;
	else
		*result = a / b;
	return true;
}

static __always_inline __int128_t gp_select_or_mask(enum gp_op op, __int128_t a, __int128_t b)
{
	switch (op) {
	case GP_UMIN:
		return a < b ? a : b;
	case GP_UMAX:
		return a > b ? a : b;
	case GP_UGT:
		return a > b;
	case GP_UGTE:
		return a >= b;
	case GP_ULT:
		return a < b;
	case GP_ULTE:
		return a <= b;
	case GP_EQUALS:
		return a == b;
	case GP_AND:
		return a & b;
	case GP_OR:
		return a | b;
	case GP_XOR:
		return a ^ b;
	case GP_BOTH:
		return a && b;
	default:
		return b < 0 || b > 126 ? 0 : a >> b;
	}
}

/* Signed, so that a negative difference stays one. Returns false on overflow. */
static __always_inline bool gp_apply_integer(enum gp_op op, __int128_t a, __int128_t b,
					     __int128_t *result)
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
		return b >= 0 && b <= 126 && gp_multiply(a, (__int128_t)1 << b, result);
	default:
		*result = gp_select_or_mask(op, a, b);
		return true;
	}
}

static __always_inline double gp_apply_real(enum gp_op op, double a, double b)
{
	switch (op) {
	case GP_FADD:
		return a + b;
	case GP_FSUB:
		return a - b;
	case GP_FMUL:
		return a * b;
	case GP_FDIV:
		/* Zero if b is, with no branch; the addition turns -0 into 0. */
		return a / (b != 0 ? b : __builtin_inf()) + 0.0;
	case GP_RATIO:
		return a / b + 0.0;
	case GP_FMIN:
		return a < b ? a : b;
	default:
		return a > b ? a : b;
	}
}

#endif /* LIB_METRICS_OPERATORS_H */
