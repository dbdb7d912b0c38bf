// SPDX-License-Identifier: MIT
/* The loop is written once on the compiler's vectors, and built for the baseline and AVX2. */

#include <string.h>

#include "word_sums.h"

/* Samples that are added to a line while its sums are in registers. */
#define BLOCK 8

typedef uint32_t pairs __attribute__((vector_size(GP_WORD_LINE), __may_alias__));
typedef int16_t words __attribute__((vector_size(GP_WORD_LINE), __may_alias__));

static __always_inline void add_block(struct gp_word_sums *sums, size_t lines,
				      const uint8_t *samples, size_t stride, size_t count)
{
	for (; lines; lines--, sums++, samples += GP_WORD_LINE) {
		pairs pair = *(pairs *)sums->pair, upper = *(pairs *)sums->upper;
		words full = *(words *)sums->full;

#pragma GCC unroll 8
		for (size_t i = 0; i < count; i++) {
			pairs line;

			memcpy(&line, samples + i * stride, sizeof(line));
			pair += line;
			upper += line >> 16;
			full |= (words)line == -1;
		}
		*(pairs *)sums->pair = pair;
		*(pairs *)sums->upper = upper;
		*(words *)sums->full = full;
	}
}

static __always_inline void add_samples(struct gp_word_sums *sums, size_t lines,
					const uint8_t *samples, size_t stride, size_t count)
{
	for (; count > BLOCK; count -= BLOCK, samples += BLOCK * stride)
		add_block(sums, lines, samples, stride, BLOCK);
	add_block(sums, lines, samples, stride, count);
}

void gp_add_words_portably(struct gp_word_sums *sums, size_t lines, const uint8_t *samples,
			   size_t stride, size_t count)
{
	add_samples(sums, lines, samples, stride, count);
}

#ifdef __x86_64__
__attribute__((target("avx2")))
static void add_words_avx2(struct gp_word_sums *sums, size_t lines, const uint8_t *samples,
			   size_t stride, size_t count)
{
	add_samples(sums, lines, samples, stride, count);
}
#endif

void gp_add_words(struct gp_word_sums *sums, size_t lines, const uint8_t *samples, size_t stride,
		  size_t count)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2")) {
		add_words_avx2(sums, lines, samples, stride, count);
		return;
	}
#endif
	gp_add_words_portably(sums, lines, samples, stride, count);
}
