// SPDX-License-Identifier: MIT
/*
 * The loop that touches every byte of an Intel report. It is written once on the
 * compiler's vectors, and built for the baseline and, on x86, for AVX2.
 */

#include "decoder.h"

/* Reports that one pass over the chunks takes: few enough to stay in the L1 cache. */
#define BLOCK		16
/* How many reports ahead of that pass the cache is filled. */
#define AHEAD		(2UL * BLOCK)
#define CACHE_LINE	64UL

typedef uint32_t words __attribute__((vector_size(GP_CHUNK_SIZE)));
typedef int32_t signed_words __attribute__((vector_size(GP_CHUNK_SIZE)));
typedef uint64_t pairs __attribute__((vector_size(GP_CHUNK_SIZE)));
typedef uint8_t bytes __attribute__((vector_size(GP_CHUNK_SIZE)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "reports are loaded as they lie");

/* Macros, since a vector cannot cross a call in the baseline's ABI. */
#define load_words(address) ({ words v_; memcpy(&v_, address, sizeof(v_)); v_; })

/* Vectors compare as signed, so flip the top bit of a 40-bit counter's low word. */
#define load_low(address, wide) ((signed_words)(load_words(address) ^ ((wide) ? 0x80000000 : 0)))

/* Eight bytes, each four times over in a lane of its own, which keeps their order. */
#define load_high(address) ({ \
	uint64_t all_ = gp_load(address, 8); \
	pairs v_ = { all_, all_, all_, all_ }; \
	(signed_words)__builtin_shufflevector((bytes)v_, (bytes)v_, \
		0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, \
		20, 20, 20, 20, 21, 21, 21, 21, 22, 22, 22, 22, 23, 23, 23, 23); \
})

/* A comparison gives -1 where it holds. */
static __always_inline void chunk_wraps(const struct gp_chunk chunk, bool wide,
					const struct gp_reports block, signed_words *total)
{
	signed_words low = load_low(block.previous + chunk.offset, wide);
	signed_words high = { 0 }, wraps = *total;
	const uint8_t *report = block.first;

	if (wide)
		high = load_high(block.previous + chunk.high);

#pragma GCC unroll 16
	for (size_t i = 0; i < block.count; i++, report += block.stride) {
		signed_words next = load_low(report + chunk.offset, wide), fell = low > next;

		low = next;
		if (wide) {
			next = load_high(report + chunk.high);
			fell = high > next + fell;
			high = next;
		}
		wraps -= fell;
	}
	*total = wraps;
}

/* It also fetches @lines of a later block for each chunk, so that the work hides the wait. */
static __always_inline void block_wraps(const struct gp_decoder *decoder,
					const struct gp_reports block, size_t lines,
					signed_words *wraps)
{
	uintptr_t ahead = (uintptr_t)block.first + AHEAD * block.stride;

	for (size_t c = 0; c < decoder->nr_chunks; c++) {
		const struct gp_chunk chunk = decoder->chunks[c];

		for (size_t line = 0; line < lines; line += 2, ahead += 2 * CACHE_LINE) {
			__builtin_prefetch((const void *)ahead);
			__builtin_prefetch((const void *)(ahead + CACHE_LINE));
		}

		if (chunk.high)
			chunk_wraps(chunk, true, block, wraps + c);
		else
			chunk_wraps(chunk, false, block, wraps + c);
	}
}

static __always_inline void count_wraps(const struct gp_decoder *decoder,
					const struct gp_reports *reports, uint32_t *wraps)
{
	size_t lines = BLOCK * reports->stride / CACHE_LINE / (decoder->nr_chunks ?: 1) + 1;
	struct gp_reports block = *reports;
	size_t left = reports->count;

	memset(wraps, 0, decoder->nr_chunks * GP_CHUNK_SIZE);

	/* With a constant count, the loop over a block's reports unrolls whole. */
	for (block.count = BLOCK; left >= BLOCK; left -= BLOCK) {
		block_wraps(decoder, block, lines, (signed_words *)wraps);
		block.previous = block.first + (BLOCK - 1) * block.stride;
		block.first = block.previous + block.stride;
	}
	block.count = left;
	block_wraps(decoder, block, 0, (signed_words *)wraps);
}

static void portable_wraps(const struct gp_decoder *decoder, const struct gp_reports *reports,
			   uint32_t *wraps)
{
	count_wraps(decoder, reports, wraps);
}

const struct gp_kernels gp_portable_kernels = { portable_wraps };

#ifdef __x86_64__
__attribute__((target("avx2")))
static void avx2_wraps(const struct gp_decoder *decoder, const struct gp_reports *reports,
		       uint32_t *wraps)
{
	count_wraps(decoder, reports, wraps);
}

const struct gp_kernels *gp_best_kernels(void)
{
	static const struct gp_kernels avx2 = { avx2_wraps };

	return __builtin_cpu_supports("avx2") ? &avx2 : &gp_portable_kernels;
}
#else
const struct gp_kernels *gp_best_kernels(void)
{
	return &gp_portable_kernels;
}
#endif
