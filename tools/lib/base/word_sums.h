/* SPDX-License-Identifier: MIT */
/* Adding up SPM samples, all of their 16-bit words at once. */
#ifndef LIB_BASE_WORD_SUMS_H
#define LIB_BASE_WORD_SUMS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GP_WORD_LINE		32

/* The most samples that can be added before a sum overflows. */
#define GP_MAX_WORD_SAMPLES	65536

/* The sums of one line of a sample. They start zeroed. */
struct __attribute__((__aligned__(GP_WORD_LINE))) gp_word_sums {
	/* Each pair of words as one number, modulo 2^32, and its upper word alone. */
	uint32_t pair[GP_WORD_LINE / 4];
	uint32_t upper[GP_WORD_LINE / 4];
	/* Not 0 if the word was ever all ones. */
	uint16_t full[GP_WORD_LINE / 2];
};

/* Add @count samples of @lines each. The second is the first without wider vectors. */
void gp_add_words(struct gp_word_sums *sums, size_t lines, const uint8_t *samples, size_t stride,
		  size_t count);
void gp_add_words_portably(struct gp_word_sums *sums, size_t lines, const uint8_t *samples,
			   size_t stride, size_t count);

/* The sum of the word at byte @offset of the samples. */
static inline uint64_t gp_word_sum(const struct gp_word_sums *sums, size_t offset, bool *full)
{
	const struct gp_word_sums *line = sums + offset / GP_WORD_LINE;
	size_t word = offset % GP_WORD_LINE / 2;

	*full = line->full[word];
	if (word % 2)
		return line->upper[word / 2];
	return (uint32_t)(line->pair[word / 2] - (line->upper[word / 2] << 16));
}

/* The sum of a counter, of 32 bits if @wide. Only saturation fills such a counter's high half. */
static inline uint64_t gp_counter_sum(const struct gp_word_sums *sums, size_t low, size_t high,
				      bool wide, bool *saturated)
{
	uint64_t sum = gp_word_sum(sums, low, saturated);

	return wide ? sum + (gp_word_sum(sums, high, saturated) << 16) : sum;
}

#endif /* LIB_BASE_WORD_SUMS_H */
