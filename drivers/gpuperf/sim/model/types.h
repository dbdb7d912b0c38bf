/* SPDX-License-Identifier: GPL-2.0-only */
/* All that the model takes from the kernel or the compiler that builds it. */
#ifndef GPUPERF_MODEL_TYPES_H
#define GPUPERF_MODEL_TYPES_H

#ifdef __KERNEL__
#include <linux/stddef.h>
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long s64;
#endif

#define MODEL_NEVER		(~0ULL)
#define MODEL_PAGE_SIZE		4096U
#define MODEL_US		1000ULL
#define MODEL_MS		1000000ULL
#define MODEL_SECOND		1000000000ULL

#define MODEL_BIT(n)		(1ULL << (n))
#define MODEL_COUNT(array)	(sizeof(array) / sizeof(*(array)))

static inline u64 model_min(u64 a, u64 b)
{
	return a < b ? a : b;
}

/* Bits @high to @low of @value, both included. */
static inline u64 model_bits(u64 value, unsigned int high, unsigned int low)
{
	return (value & (~0ULL >> (63 - high))) >> low;
}

/* How much of @size bytes at @address lies in the first page. */
static inline u32 model_page_part(u64 address, u32 size)
{
	return model_min(size, MODEL_PAGE_SIZE - address % MODEL_PAGE_SIZE);
}

/* @value times a factor that has 32 fractional bits, modulo 2^64. */
static inline u64 model_scale(u64 value, u64 factor)
{
	return (u64)(((__uint128_t)value * factor) >> 32);
}

/* Spreads every bit of @value over the result. */
static inline u64 model_hash(u64 value)
{
	value = (value ^ (value >> 31)) * 0x9e3779b97f4a7c15ULL;
	value = (value ^ (value >> 29)) * 0xd6e8feb86659fd93ULL;
	return value ^ (value >> 32);
}

#endif /* GPUPERF_MODEL_TYPES_H */
