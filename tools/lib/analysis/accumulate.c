// SPDX-License-Identifier: MIT
/* What was counted over a run of reports, and in each of them. */

#include <stdlib.h>

#include "base/word_sums.h"
#include "decoder.h"

/* A summed counter below this has no flags, and any number of them fit in 63 bits. */
#define PLAIN_SUM (1ULL << 47)

int gp_sums_init(struct gp_sums *sums, const struct gp_decoder *decoder)
{
	sums->values = calloc(decoder->nr_slots + 1, sizeof(*sums->values) + sizeof(*sums->states));
	if (!sums->values)
		return gp_no_memory();

	sums->states = (uint8_t *)(sums->values + decoder->nr_slots);
	return 0;
}

void gp_sums_clear(struct gp_sums *sums, const struct gp_decoder *decoder)
{
	sums->ticks = 0;
	memset(sums->values, 0,
	       decoder->nr_slots * (sizeof(*sums->values) + sizeof(*sums->states)));
}

static void worsen_state(uint8_t *state, uint8_t worse)
{
	if (*state < worse)
		*state = worse;
}

void gp_sums_add(struct gp_sums *sums, const struct gp_sums *more,
		 const struct gp_decoder *decoder)
{
	sums->ticks += more->ticks;
	for (size_t i = 0; i < decoder->nr_slots; i++) {
		worsen_state(&sums->states[i], more->states[i]);
		if (__builtin_add_overflow(sums->values[i], more->values[i], &sums->values[i]))
			worsen_state(&sums->states[i], GPUPERF_VALUE_RANGE);
	}
}

/* The differences between neighbours add up to last minus first, plus a lap for each fall. */
static uint64_t running_total(const struct gp_decoder *decoder, const struct gp_slot *slot,
			      const struct gp_reports *reports)
{
	const uint8_t *previous = reports->previous, *report = reports->first;
	uint64_t total = 0;

	if (slot->lane >= 0 || slot->mask == UINT64_MAX) {
		/* Wraps were counted by signed comparison, so flip the sign bits to match. */
		uint64_t sign = slot->mask / 2 + 1;

		report += (reports->count - 1) * reports->stride;
		total = (gp_slot_load(slot, slot->layout, report) ^ sign) -
			(gp_slot_load(slot, slot->layout, previous) ^ sign);
		return slot->lane < 0 ? total :
					total + decoder->scratch[slot->lane] * (slot->mask + 1);
	}

	for (size_t i = 0; i < reports->count; i++) {
		report = reports->first + i * reports->stride;
		total += gp_slot_count(slot, previous, report);
		previous = report;
	}
	return total;
}

/* An SPM counter's total, from the sums of the samples' words. */
static uint64_t fresh_total(const struct gp_decoder *decoder, const struct gp_slot *slot,
			    uint8_t *state)
{
	bool saturated;
	uint64_t total = gp_counter_sum((const void *)decoder->scratch, slot->offset, slot->high,
					slot->layout == GP_LAYOUT_HALVES, &saturated);

	if (saturated)
		worsen_state(state, GPUPERF_VALUE_SATURATED);
	return total;
}

static void add_summed_report(const struct gp_decoder *decoder, const uint8_t *report,
			      struct gp_sums *sums)
{
	for (size_t i = 0; i < decoder->nr_slots; i++) {
		uint64_t sum = gp_load(report + decoder->slots[i].offset, sizeof(sum));

		if (sum & GPUPERF_SUM_SATURATED)
			worsen_state(&sums->states[i], GPUPERF_VALUE_SATURATED);
		sum &= GPUPERF_SUM_MASK;
		if (__builtin_add_overflow(sums->values[i], sum, &sums->values[i]))
			worsen_state(&sums->states[i], GPUPERF_VALUE_RANGE);
	}
}

void gp_accumulate(const struct gp_decoder *decoder, const struct gp_reports *reports,
		   uint64_t longest_ticks, struct gp_sums *sums)
{
	size_t lines = decoder->report_size / GP_WORD_LINE;

	if (decoder->summed) {
		for (size_t i = 0; i < reports->count; i++)
			add_summed_report(decoder, reports->first + i * reports->stride, sums);
		return;
	}

	if (decoder->spm)
		gp_add_words(memset(decoder->scratch, 0, lines * sizeof(struct gp_word_sums)),
			     lines, reports->first, reports->stride, reports->count);
	else
		decoder->kernels->count_wraps(decoder, reports, decoder->scratch);

	for (size_t i = 0; i < decoder->nr_slots; i++) {
		const struct gp_slot *slot = &decoder->slots[i];
		uint64_t total = slot->running ? running_total(decoder, slot, reports) :
						 fresh_total(decoder, slot, &sums->states[i]);

		if (longest_ticks > slot->safe_ticks)
			worsen_state(&sums->states[i], GPUPERF_VALUE_WRAPPED);
		if (__builtin_add_overflow(sums->values[i], total, &sums->values[i]))
			worsen_state(&sums->states[i], GPUPERF_VALUE_RANGE);
	}
}

void gp_decode_sums(const struct gp_decoder *decoder, const struct gp_sums *sums,
		    struct gp_number *inputs)
{
	for (size_t i = 0; i < decoder->program->nr_inputs; i++) {
		const struct gp_read *input = &decoder->program->inputs[i];
		const struct gp_range *range = &decoder->ranges[i];
		struct gp_number number = { .integer = 0 };

		if (input->kind == GPUPERF_FIELD_TIMESTAMP)
			number.integer = sums->ticks;
		else if (!range->count)
			number.state = GPUPERF_VALUE_UNMEASURED;

		for (size_t s = range->first; s < range->first + range->count; s++) {
			if (!input->largest)
				number.integer += sums->values[s];
			else if (sums->values[s] > number.integer)
				number.integer = sums->values[s];
			worsen_state(&number.state, sums->states[s]);
		}
		inputs[i] = number;
	}
}

static __always_inline void running_column(const struct gp_slot slot, enum gp_layout layout,
					   const struct gp_reports reports,
					   union gpuperf_value *column, uint8_t *redo)
{
	uint64_t previous = gp_slot_load(&slot, layout, reports.previous);

	for (size_t i = 0; i < reports.count; i++) {
		uint64_t value = gp_slot_load(&slot, layout, reports.first + i * reports.stride);

		column[i].integer = (value - previous) & slot.mask;
		if (layout == GP_LAYOUT_64 && column[i].integer > INT64_MAX)
			redo[i] = 1;
		previous = value;
	}
}

static void instances_column(const struct gp_decoder *decoder, size_t input,
			     const struct gp_reports *reports, union gpuperf_value *column,
			     uint8_t *redo)
{
	const struct gp_slot *slots = decoder->slots + decoder->ranges[input].first;
	bool largest = decoder->program->inputs[input].largest;
	size_t count = decoder->ranges[input].count;
	/* Only a value this large can be saturated, and the slow path tells. */
	uint64_t doubtful = decoder->summed ? PLAIN_SUM :
			    slots->mask == UINT16_MAX ? UINT16_MAX : 0xffff0000;

	for (size_t i = 0; i < reports->count; i++) {
		const uint8_t *report = reports->first + i * reports->stride;
		uint64_t sum = 0, most = 0;

		for (size_t s = 0; s < count; s++) {
			uint64_t value = decoder->summed ? gp_load(report + slots[s].offset, 8) :
					 gp_slot_load(&slots[s], slots[s].layout, report) &
					 slots[s].mask;

			sum += value;
			most = value > most ? value : most;
		}
		if (most >= doubtful)
			redo[i] = 1;
		column[i].integer = largest ? most : sum;
	}
}

void gp_decode_column(const struct gp_decoder *decoder, size_t input,
		      const struct gp_reports *reports, union gpuperf_value *column, uint8_t *redo)
{
	const struct gp_slot *slot;

	if (!decoder->ranges[input].count) {
		memset(redo, 1, reports->count);
		return;
	}

	slot = &decoder->slots[decoder->ranges[input].first];
	if (decoder->spm)
		instances_column(decoder, input, reports, column, redo);
	else if (slot->layout == GP_LAYOUT_32)
		running_column(*slot, GP_LAYOUT_32, *reports, column, redo);
	else if (slot->layout == GP_LAYOUT_40)
		running_column(*slot, GP_LAYOUT_40, *reports, column, redo);
	else if (slot->layout == GP_LAYOUT_64)
		running_column(*slot, GP_LAYOUT_64, *reports, column, redo);
	else
		running_column(*slot, GP_LAYOUT_16, *reports, column, redo);
}

bool gp_is_still(const struct gp_decoder *decoder, const struct gp_reports *reports)
{
	for (size_t i = 0; i < decoder->nr_slots; i++)
		if (gp_slot_count(&decoder->slots[i], reports->previous, reports->first))
			return false;
	return decoder->has_clock;
}
