/* SPDX-License-Identifier: GPL-2.0-only */
/* Types, compiler helpers, errors, arithmetic and strings. */

#include <assert.h>
#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <limits.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __KERNEL__

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s32 s32;
typedef __s64 s64;

#define U8_MAX			UINT8_MAX
#define U16_MAX			UINT16_MAX
#define U32_MAX			UINT32_MAX
#define U64_MAX			(~0ULL)

#define __user
#define __force
#define __init
#define __exit
#define __no_kcsan
#define noinline		__attribute__((__noinline__))
#define __maybe_unused		__attribute__((__unused__))
#define __counted_by(member)
#define likely(x)		__builtin_expect(!!(x), 1)

#define CONFIG_64BIT		1
#define CONFIG_CPU_BIG_ENDIAN	0
#define IS_ENABLED(option)	(option)
#undef static_assert
#define static_assert(...)	_Static_assert(__VA_ARGS__, #__VA_ARGS__)
#define BUILD_BUG_ON(x)		static_assert(!(x))
/* The kernel must never warn. */
#define WARN_ON(x)		({ assert(!(x)); false; })
#define WARN_ON_ONCE		WARN_ON

#define ARRAY_SIZE(a)		(sizeof(a) / sizeof(*(a)))
#define offsetofend(type, f)	(offsetof(type, f) + sizeof(((type *)0)->f))
#define container_of(p, type, f) ((type *)((char *)(p) - offsetof(type, f)))
#define struct_size(p, f, n)	(sizeof(*(p)) + sizeof(*(p)->f) * (n))
#define array_index_nospec(i, n) (i)

#define ERESTARTSYS		512
#define ERR_PTR(error)		((void *)(long)(error))
#define PTR_ERR(p)		((long)(p))
#define IS_ERR(p)		((unsigned long)(p) >= -4095UL)
#define PTR_ERR_OR_ZERO(p)	((int)(IS_ERR(p) ? PTR_ERR(p) : 0))

#define PICK(a, op, b)		({ __auto_type a_ = (a); __auto_type b_ = (b); \
				   a_ op b_ ? a_ : b_; })
#define min(a, b)		PICK(a, <, b)
#define max(a, b)		PICK(a, >, b)
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define max_t(type, a, b)	max((type)(a), (type)(b))
#define min3(a, b, c)		min(min(a, b), c)
#define max3(a, b, c)		max(max(a, b), c)
#define clamp(x, low, high)	min(max(x, low), high)
#define clamp_t(type, x, l, h)	clamp((type)(x), (type)(l), (type)(h))
#define min_not_zero(a, b)	min((a) ?: (b), (b) ?: (a))
#define abs(x)			llabs(x)
#define swap(a, b)		({ __auto_type swapped_ = (a); (a) = (b); (b) = swapped_; })

#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define DIV_ROUND_CLOSEST(n, d)	(((n) + (d) / 2) / (d))
#define roundup(x, to)		(DIV_ROUND_UP(x, to) * (to))
#define rounddown(x, to)	((x) / (to) * (to))
#define round_down		rounddown
#define IS_ALIGNED(x, to)	(!((x) % (to)))
#define div_u64(n, d)		((u64)(n) / (u32)(d))
#define div64_u64(n, d)		((u64)(n) / (u64)(d))
#define mul_u64_u32_shr(a, b, shift) ((u64)((__uint128_t)(a) * (u32)(b) >> (shift)))

/* As on x86, a quotient that does not fit is fatal. */
static inline u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 divisor)
{
	__uint128_t quotient = (__uint128_t)a * b / divisor;

	assert(quotient <= U64_MAX);
	return quotient;
}

#define MSEC_PER_SEC		1000L
#define USEC_PER_MSEC		1000L
#define USEC_PER_SEC		1000000L
#define NSEC_PER_USEC		1000L
#define NSEC_PER_MSEC		1000000L
#define NSEC_PER_SEC		1000000000L
#define HZ_PER_MHZ		1000000UL

#define strscpy(to, from, size)	snprintf(to, size, "%s", from)
#define scnprintf(to, size, ...) min_t(size_t, snprintf(to, size, __VA_ARGS__), (size) - 1)

typedef struct { u64 key[2]; } siphash_key_t;

/* Only equality is ever asked of a hash, so any will do. */
static inline u64 siphash(const void *data, size_t size, const siphash_key_t *key)
{
	u64 hash = key->key[0] * 31 + key->key[1];

	for (size_t i = 0; i < size; i++)
		hash = hash * 1099511628211ULL ^ ((const u8 *)data)[i];
	return hash;
}
