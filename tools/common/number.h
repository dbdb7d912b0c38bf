/* SPDX-License-Identifier: MIT */
/*
 * Numbers as text. printf() takes ten times as long as evaluating a metric
 * does, and follows the caller's locale.
 */
#ifndef COMMON_NUMBER_H
#define COMMON_NUMBER_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

/* The writers below return the end of the text, and may scribble up to this far. */
#define GP_NUMBER_ROOM 32

#define GP_E8 100000000ULL
#define GP_ZEROS 0x3030303030303030ULL

/* The four digits of each number below 10^4, a byte each, with the first in the lowest. */
extern __attribute__((visibility("hidden"))) uint32_t gp_quads[10000];

/* The same for the eight digits of @value. */
static inline uint64_t gp_digits(uint32_t value)
{
	return gp_quads[value / 10000] | (uint64_t)gp_quads[value % 10000] << 32;
}

static inline char *gp_put_digits(char *out, uint64_t digits, unsigned int count)
{
	uint64_t text = htole64(digits | GP_ZEROS);

	memcpy(out, &text, sizeof(text));
	return out + count;
}

static inline char *gp_put_short(char *out, uint32_t value)
{
	uint64_t digits = gp_digits(value);
	unsigned int zeros = __builtin_ctzll(digits | 1ULL << 56) / 8;

	return gp_put_digits(out, digits >> 8 * zeros, 8 - zeros);
}

char *gp_put_long(char *out, uint64_t value);

static inline char *gp_put_count(char *out, uint64_t value)
{
	return value < GP_E8 ? gp_put_short(out, value) : gp_put_long(out, value);
}

/* Such as "0x1f". */
static inline char *gp_put_hex(char *out, uint64_t value)
{
	char *end = out + 2 + (67 - __builtin_clzll(value | 1)) / 4;

	out[0] = '0';
	out[1] = 'x';
	for (char *digit = end; digit > out + 2; value >>= 4)
		*--digit = "0123456789abcdef"[value & 15];
	return end;
}

char *gp_put_rare_real(char *out, double value);

/* Round for people to read, but never to 0. */
double gp_round_for_table(double value);

/* A finite number, to eight decimals or at least five digits, with no zeros at the end. */
static inline char *gp_put_real(char *out, double value)
{
	uint64_t digits, part;
	int64_t whole;

	if (!(value >= 0.0001 && value < 1e15) && value != 0)
		return gp_put_rare_real(out, value);

	whole = (int64_t)value;
	part = (uint64_t)(int64_t)((value - (double)whole) * 2e8 + 1) / 2;
	if (!part || part == GP_E8)
		return gp_put_count(out, whole + !!part);

	/* Most are percentages. */
	if (whole < 10)
		*out++ = (char)('0' + whole);
	else if (whole < 100)
		out = gp_put_digits(out, gp_quads[whole] >> 16, 2);
	else
		out = gp_put_count(out, whole);
	digits = gp_digits(part);
	*out = '.';
	return gp_put_digits(out + 1, digits, 8 - __builtin_clzll(digits) / 8);
}

#endif /* COMMON_NUMBER_H */
