// SPDX-License-Identifier: MIT
/*
 * Samples are added as vectors of words, whatever those hold. Only when a report is due are the
 * counters picked out of the sums, so their number costs nothing for each sample.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/word_sums.h"
#include "metrics/definition.h"
#include "spm_sum.h"

struct gp_spm_sum {
	const struct gpuperf_sampling *sampled;
	const struct gpuperf_placement *clock;
	struct gpuperf_format format;
	struct gpuperf_placement *placements;

	/* The report so far, but for the latest samples, which are still in @words. */
	uint64_t *report;
	struct gp_word_sums *words;
	size_t lines;
	size_t in_words;
};

static uint32_t counter_in(const uint8_t *sample, const struct gpuperf_placement *placement)
{
	uint16_t low, high = 0;

	memcpy(&low, sample + placement->offset, sizeof(low));
	if (placement->counter.flags & GPUPERF_COUNTER_32BIT)
		memcpy(&high, sample + placement->high_offset, sizeof(high));
	return low | (uint32_t)high << 16;
}

static void place_sums(struct gp_spm_sum *sum)
{
	const struct gpuperf_sampling *sampled = sum->sampled;

	for (size_t i = 0; i < sampled->nr_placements; i++) {
		const struct gpuperf_placement *placement = &sampled->placements[i];
		const struct gpuperf_counter *counter = &placement->counter;

		sum->placements[i] = *placement;
		sum->placements[i].offset = (1 + i) * sizeof(uint64_t);
		sum->placements[i].high_offset = 0;
		if (!sum->clock && counter->block == GP_SPM_CLOCK_BLOCK &&
		    counter->event == GP_SPM_CLOCK_EVENT)
			sum->clock = placement;
	}
}

struct gp_spm_sum *gp_spm_sum_new(const struct gpuperf_sampling *sampled,
				  struct gpuperf_sampling *summed)
{
	size_t count = sampled->nr_placements;
	size_t size = roundup((1 + count) * sizeof(uint64_t), GP_WORD_LINE);
	struct gp_spm_sum *sum = size > GPUPERF_MAX_REPORT_SIZE ? NULL : calloc(1, sizeof(*sum));

	if (!sum)
		return NULL;
	sum->sampled = sampled;
	sum->format = (struct gpuperf_format){ GPUPERF_FORMAT_SPM_SUMS, size, "spm_sums" };
	sum->lines = sampled->format->report_size / GP_WORD_LINE;
	sum->placements = calloc(count + 1, sizeof(*sum->placements));
	sum->report = calloc(1, size);
	sum->words = aligned_alloc(GP_WORD_LINE, sum->lines * sizeof(*sum->words));
	if (!sum->placements || !sum->report || !sum->words) {
		gp_spm_sum_free(sum);
		return NULL;
	}

	memset(sum->words, 0, sum->lines * sizeof(*sum->words));
	place_sums(sum);
	summed->format = &sum->format;
	summed->placements = sum->placements;
	return sum;
}

void gp_spm_sum_free(struct gp_spm_sum *sum)
{
	if (!sum)
		return;
	free(sum->placements);
	free(sum->report);
	free(sum->words);
	free(sum);
}

bool gp_spm_sum_is_still(const struct gp_spm_sum *sum, const uint8_t *sample)
{
	return sum->clock && !counter_in(sample, sum->clock);
}

static void move_words_to_report(struct gp_spm_sum *sum)
{
	const struct gpuperf_placement *placement = sum->sampled->placements;
	uint64_t *total = sum->report + 1;

	for (size_t left = sum->sampled->nr_placements; left; left--, placement++, total++) {
		unsigned int flags = placement->counter.flags;
		bool saturated;

		*total += gp_counter_sum(sum->words, placement->offset, placement->high_offset,
					 flags & GPUPERF_COUNTER_32BIT, &saturated);
		*total |= saturated ? GPUPERF_SUM_SATURATED : 0;
	}
	memset(sum->words, 0, sum->lines * sizeof(*sum->words));
	sum->report[0] += sum->in_words;
	sum->in_words = 0;
}

void gp_spm_sum_add(struct gp_spm_sum *sum, const struct gpuperf_event *event, size_t first,
		    size_t count)
{
	const uint8_t *samples = (const uint8_t *)event->reports + first * event->stride;

	for (size_t done = 0, part; done < count; done += part) {
		part = MIN(count - done, GP_MAX_WORD_SAMPLES - sum->in_words);
		gp_add_words(sum->words, sum->lines, samples + done * event->stride, event->stride,
			     part);
		sum->in_words += part;
		if (sum->in_words == GP_MAX_WORD_SAMPLES)
			move_words_to_report(sum);
	}
}

void gp_spm_sum_take(struct gp_spm_sum *sum, uint64_t *report)
{
	if (sum->in_words)
		move_words_to_report(sum);
	memcpy(report, sum->report, sum->format.report_size);
	memset(sum->report, 0, sum->format.report_size);
}
