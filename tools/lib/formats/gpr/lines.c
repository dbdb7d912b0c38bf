// SPDX-License-Identifier: MIT
/*
 * Each loop is written plainly, which shows what it does, and again for AVX2. That needs byte
 * shuffles that are chosen at run time, which the compilers' own vectors do not share.
 */

#include <string.h>
#include <sys/param.h>

#include "lines.h"

/* Each loop works on copies of its arguments, which no store through a pointer can change. */

static void survey_lines(const struct gp_lines *given, struct gp_line_survey *result)
{
	const struct gp_lines lines = *given;
	struct gp_line_survey survey = {
		.least = { [0 ... GP_LINE_COLUMNS - 1] = INT32_MAX },
		.most = { [0 ... GP_LINE_COLUMNS - 1] = INT32_MIN },
	};

	for (size_t i = 0; i < lines.count; i++) {
		const uint32_t *word = (const uint32_t *)(lines.first + i * lines.stride);
		const uint32_t *above = word - lines.stride / sizeof(*word);

		for (size_t c = 0; c < GP_LINE_COLUMNS; c++) {
			int32_t value = (int32_t)(word[c] - (above[c] & lines.above));

			survey.least[c] = MIN(survey.least[c], value);
			survey.most[c] = MAX(survey.most[c], value);
			survey.repeats[c] += word[c] == above[c];
		}
	}
	*result = survey;
}

static void pack_lines(const struct gp_lines *given, const struct gp_line_layout *given_layout,
		       uint8_t *to)
{
	const struct gp_line_layout layout = *given_layout;
	const struct gp_lines lines = *given;
	uint32_t steps[GP_LINE_COLUMNS], scales[GP_LINE_COLUMNS];

	for (size_t c = 0; c < GP_LINE_COLUMNS; c++) {
		steps[c] = c ? 8 * (layout.byte[c] - layout.byte[c - 1]) : 0;
		scales[c] = 1U << layout.shift[c];
	}

	for (size_t i = 0; i < lines.count; i++, to += layout.size) {
		const uint32_t *word = (const uint32_t *)(lines.first + i * lines.stride);
		const uint32_t *above = word - lines.stride / sizeof(*word);
		uint32_t fields[GP_LINE_COLUMNS], bits = 0;

		for (size_t c = 0; c < GP_LINE_COLUMNS; c++)
			fields[c] = (word[c] - (above[c] & lines.above) - layout.base[c]) &
				    layout.mask[c];
#pragma GCC unroll 8
		for (size_t c = 0; c < GP_LINE_COLUMNS; c++) {
			/* The fields before may have begun this one's first byte. */
			bits = (uint64_t)bits >> steps[c] | (uint32_t)(fields[c] * scales[c]);
			memcpy(to + layout.byte[c], &bits, sizeof(bits));
		}
	}
}

static void unpack_lines(const struct gp_lines *given, const struct gp_line_layout *given_layout,
			 const uint8_t *from)
{
	const struct gp_line_layout layout = *given_layout;
	const struct gp_lines lines = *given;

	for (size_t i = 0; i < lines.count; i++, from += layout.size) {
		uint32_t *word = (uint32_t *)(lines.first + i * lines.stride);
		const uint32_t *above = word - lines.stride / sizeof(*word);

#pragma GCC unroll 8
		for (size_t c = 0; c < GP_LINE_COLUMNS; c++) {
			uint32_t bits;

			memcpy(&bits, from + layout.byte[c], sizeof(bits));
			word[c] = (bits >> layout.shift[c] & layout.mask[c]) + layout.base[c] +
				  (above[c] & lines.above);
		}
	}
}

const struct gp_line_loops gp_portable_line_loops = { survey_lines, pack_lines, unpack_lines };

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2		__attribute__((target("avx2")))
#define load(from)	_mm256_loadu_si256((const __m256i *)(from))
#define store(to, line)	_mm256_storeu_si256((__m256i *)(to), line)

/* A shuffle cannot cross the middle of a vector, so each half has its own 16 packed bytes. */
#define HALF_COLUMNS	(GP_LINE_COLUMNS / 2)
#define HALF_SIZE	(GP_LINE_SIZE / 2)
#define FOUR_BYTES	0x03020100
#define EACH_BYTE	0x01010101
#define NO_BYTE		0x80

AVX2 static void survey_lines_avx2(const struct gp_lines *given, struct gp_line_survey *survey)
{
	const struct gp_lines lines = *given;
	const __m256i kept = _mm256_set1_epi32((int)lines.above);
	__m256i least = _mm256_set1_epi32(INT32_MAX), most = _mm256_set1_epi32(INT32_MIN);
	__m256i repeats = _mm256_setzero_si256(), above = load(lines.first - lines.stride);

#pragma GCC unroll 4
	for (size_t i = 0; i < lines.count; i++) {
		__m256i line = load(lines.first + i * lines.stride);
		__m256i value = _mm256_sub_epi32(line, above & kept);

		least = _mm256_min_epi32(least, value);
		most = _mm256_max_epi32(most, value);
		repeats = _mm256_sub_epi32(repeats, _mm256_cmpeq_epi32(line, above));
		above = line;
	}
	store(survey->least, least);
	store(survey->most, most);
	store(survey->repeats, repeats);
}

/* The shuffle that moves the @nth column of each half to its packed bytes. */
AVX2 static __m256i column_mover(const struct gp_line_layout *layout, uint32_t nth)
{
	const uint32_t *byte = layout->byte, from = FOUR_BYTES + 4 * nth * EACH_BYTE;
	uint8_t shuffle[GP_LINE_SIZE];

	memset(shuffle, NO_BYTE, sizeof(shuffle));
	memcpy(shuffle + byte[nth], &from, sizeof(from));
	memcpy(shuffle + HALF_SIZE + byte[HALF_COLUMNS + nth] - byte[HALF_COLUMNS], &from,
	       sizeof(from));
	return load(shuffle);
}

AVX2 static void pack_lines_avx2(const struct gp_lines *given, const struct gp_line_layout *layout,
				 uint8_t *to)
{
	const struct gp_lines lines = *given;
	const size_t size = layout->size, middle = layout->byte[HALF_COLUMNS];
	const __m256i kept = _mm256_set1_epi32((int)lines.above), base = load(layout->base);
	const __m256i mask = load(layout->mask), shift = load(layout->shift);
	const __m256i first = column_mover(layout, 0), second = column_mover(layout, 1);
	const __m256i third = column_mover(layout, 2), fourth = column_mover(layout, 3);
	/* The first half's last byte may be the second half's first. */
	const __m128i shared = _mm_insert_epi8(_mm_set1_epi8(-1),
					       middle < HALF_SIZE ? (int)middle : -1, 0);
	__m256i above = load(lines.first - lines.stride);

#pragma GCC unroll 4
	for (size_t i = 0; i < lines.count; i++, to += size) {
		__m256i line = load(lines.first + i * lines.stride);
		__m256i bits = _mm256_sub_epi32(_mm256_sub_epi32(line, above & kept), base);
		__m128i low;

		bits = _mm256_sllv_epi32(bits & mask, shift);
		bits = _mm256_shuffle_epi8(bits, first) | _mm256_shuffle_epi8(bits, second) |
		       _mm256_shuffle_epi8(bits, third) | _mm256_shuffle_epi8(bits, fourth);
		low = _mm256_castsi256_si128(bits);
		_mm_storeu_si128((__m128i *)to, low);
		_mm_storeu_si128((__m128i *)(to + middle),
				 _mm256_extracti128_si256(bits, 1) | _mm_shuffle_epi8(low, shared));
		above = line;
	}
}

AVX2 static __always_inline void unpack_rows(const struct gp_lines *given,
					     const struct gp_line_layout *layout,
					     const uint8_t *from, bool running)
{
	const struct gp_lines lines = *given;
	const size_t size = layout->size, middle = layout->byte[HALF_COLUMNS];
	const __m256i base = load(layout->base), mask = load(layout->mask);
	const __m256i shift = load(layout->shift);
	const __m256i halves = _mm256_set_m128i(_mm_set1_epi32((int)middle), _mm_setzero_si128());
	const __m256i starts = _mm256_sub_epi32(load(layout->byte), halves);
	const __m256i spread = _mm256_add_epi32(_mm256_set1_epi32(FOUR_BYTES),
						_mm256_mullo_epi32(starts,
								   _mm256_set1_epi32(EACH_BYTE)));
	__m256i line = load(lines.first - lines.stride);

#pragma GCC unroll 4
	for (size_t i = 0; i < lines.count; i++, from += size) {
		__m256i bits = _mm256_loadu2_m128i((const __m128i *)(from + middle),
						   (const __m128i *)from);

		bits = _mm256_srlv_epi32(_mm256_shuffle_epi8(bits, spread), shift) & mask;
		bits = _mm256_add_epi32(bits, base);
		/* Or the compiler adds the base to the line, and each row waits twice as long. */
		asm("" : "+x"(bits));
		line = running ? _mm256_add_epi32(line, bits) : bits;
		store(lines.first + i * lines.stride, line);
	}
}

AVX2 static void unpack_lines_avx2(const struct gp_lines *lines,
				   const struct gp_line_layout *layout, const uint8_t *from)
{
	if (lines->above)
		unpack_rows(lines, layout, from, true);
	else
		unpack_rows(lines, layout, from, false);
}

const struct gp_line_loops *gp_best_line_loops(void)
{
	static const struct gp_line_loops avx2 = {
		survey_lines_avx2, pack_lines_avx2, unpack_lines_avx2,
	};

	return __builtin_cpu_supports("avx2") ? &avx2 : &gp_portable_line_loops;
}
#else
const struct gp_line_loops *gp_best_line_loops(void)
{
	return &gp_portable_line_loops;
}
#endif
