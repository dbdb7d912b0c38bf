// SPDX-License-Identifier: MIT
/* Finding a program's inputs in a sampling's reports, whose layout may come from a file. */

#include <stdlib.h>

#include "decoder.h"
#include "base/array.h"

#define MAX_REPORT_SIZE	65536
#define MAX_SLOTS	65536

static uint64_t to_ticks(const struct gp_decoder *decoder, uint64_t ns)
{
	__uint128_t ticks = (__uint128_t)ns * decoder->program->target.tick_hz / 1000000000;

	return ns == UINT64_MAX || ticks > UINT64_MAX ? UINT64_MAX : (uint64_t)ticks;
}

/* Give a running counter of exactly 32 or 40 bits a lane, if a whole chunk fits around it. */
static int assign_lane(struct gp_decoder *decoder, struct gp_slot *slot)
{
	/* A 40-bit counter's lane follows its high byte, which needs the fewest chunks. */
	unsigned int lane = (slot->high ?: slot->offset / 4) % GP_CHUNK_LANES;
	struct gp_chunk chunk = { .offset = slot->offset - 4 * lane };
	size_t i = 0;

	if (slot->layout == GP_LAYOUT_40 && slot->high > lane && slot->offset >= 4 * lane)
		chunk.high = slot->high - lane;
	else if (slot->layout != GP_LAYOUT_32 || slot->mask != UINT32_MAX)
		return 0;
	if (chunk.offset + GP_CHUNK_SIZE > decoder->report_size ||
	    chunk.high + GP_CHUNK_LANES > decoder->report_size)
		return 0;

	while (i < decoder->nr_chunks && memcmp(&decoder->chunks[i], &chunk, sizeof(chunk)) != 0)
		i++;
	if (i == decoder->nr_chunks) {
		if (!gp_extend(&decoder->chunks, decoder->nr_chunks))
			return gp_no_memory();
		decoder->chunks[decoder->nr_chunks++] = chunk;
	}
	slot->lane = (int)(i * GP_CHUNK_LANES + lane);
	return 0;
}

static int add_slot(struct gp_decoder *decoder, struct gp_slot slot)
{
	static const uint8_t sizes[][2] = {
		[GP_LAYOUT_16] = { 2, 0 }, [GP_LAYOUT_32] = { 4, 0 }, [GP_LAYOUT_64] = { 8, 0 },
		[GP_LAYOUT_40] = { 4, 1 }, [GP_LAYOUT_HALVES] = { 2, 2 },
	};
	int err;

	if ((uint64_t)slot.offset + sizes[slot.layout][0] > decoder->report_size ||
	    (uint64_t)slot.high + sizes[slot.layout][1] > decoder->report_size)
		return gp_fail(EINVAL, "a counter lies outside the report's %zu bytes",
			       decoder->report_size);
	if (decoder->nr_slots == MAX_SLOTS)
		return gp_fail(E2BIG, "the metrics read more than %d counters", MAX_SLOTS);
	if (!gp_extend(&decoder->slots, decoder->nr_slots))
		return gp_no_memory();

	slot.lane = -1;
	err = assign_lane(decoder, &slot);
	decoder->slots[decoder->nr_slots++] = slot;
	if (slot.safe_ticks < decoder->safe_ticks)
		decoder->safe_ticks = slot.safe_ticks;
	return err;
}

static int add_field(struct gp_decoder *decoder, const struct gpuperf_format *format,
		     const struct gp_read *input)
{
	const struct gpuperf_field *field = gp_format_field(format, input->kind, input->number);
	struct gp_slot slot = { .running = true };
	unsigned int index, bit;

	if (!field)
		return 0;

	index = input->number - field->first;
	bit = field->bit_offset + index * field->bit_stride;
	if (bit % 8 || !field->bits || field->bits > 64 ||
	    (field->high_offset && (field->bits != 40 || field->high_offset > MAX_REPORT_SIZE)))
		return gp_fail(EINVAL, "the report format has a counter of an unknown shape");

	slot.offset = bit / 8;
	slot.mask = UINT64_MAX >> (64 - field->bits);
	slot.safe_ticks = to_ticks(decoder, gp_safe_ns(&decoder->program->target, format,
						       input->kind, input->number, field->bits));
	if (field->high_offset) {
		slot.layout = GP_LAYOUT_40;
		slot.high = field->high_offset + index;
	} else {
		slot.layout = field->bits <= 16 ? GP_LAYOUT_16 :
			      field->bits <= 32 ? GP_LAYOUT_32 : GP_LAYOUT_64;
	}
	return add_slot(decoder, slot);
}

static int add_placement(struct gp_decoder *decoder, const struct gpuperf_placement *placement)
{
	unsigned int flags = placement->counter.flags;
	struct gp_slot slot = {
		.mask = UINT16_MAX,
		.safe_ticks = UINT64_MAX,
		.offset = placement->offset,
		.layout = GP_LAYOUT_16,
	};

	if (decoder->summed) {
		slot.mask = GPUPERF_SUM_MASK;
		slot.layout = GP_LAYOUT_64;
	} else if (flags & GPUPERF_COUNTER_32BIT) {
		slot.mask = UINT32_MAX;
		slot.high = placement->high_offset;
		slot.layout = GP_LAYOUT_HALVES;
	}
	if ((slot.offset | slot.high) % 2)
		return gp_fail(EINVAL, "an SPM counter lies at an odd byte");
	return add_slot(decoder, slot);
}

static int add_placements(struct gp_decoder *decoder, const struct gpuperf_sampling *sampling,
			  const struct gp_read *input)
{
	int err = 0;

	for (size_t i = 0; !err && i < sampling->nr_placements; i++) {
		const struct gpuperf_placement *placement = &sampling->placements[i];
		const struct gpuperf_counter *counter = &placement->counter;

		if (counter->block != input->block || counter->event != input->number ||
		    counter->flags & GPUPERF_COUNTER_FUSED_OFF ||
		    (input->instance != GPUPERF_ALL_INSTANCES &&
		     input->instance != counter->instance))
			continue;

		err = add_placement(decoder, placement);
		if (input->instance != GPUPERF_ALL_INSTANCES)
			break;
	}
	return err;
}

static int add_input(struct gp_decoder *decoder, const struct gpuperf_sampling *sampling,
		     const struct gp_read *input)
{
	/* Time comes from the ticks that the driver extended. */
	if (input->kind == GPUPERF_FIELD_TIMESTAMP)
		return 0;
	if (decoder->spm)
		return add_placements(decoder, sampling, input);
	return add_field(decoder, sampling->format, input);
}

int gp_decoder_init(struct gp_decoder *decoder, const struct gp_program *program,
		    const struct gpuperf_sampling *sampling)
{
	const struct gp_read clock = {
		.kind = GPUPERF_FIELD_CLOCK,
		.block = GP_SPM_CLOCK_BLOCK,
		.number = GP_SPM_CLOCK_EVENT,
	};
	int err;

	decoder->program = program;
	decoder->kernels = gp_best_kernels();
	decoder->report_size = sampling->format->report_size;
	decoder->summed = sampling->format->id == GPUPERF_FORMAT_SPM_SUMS;
	decoder->spm = decoder->summed || sampling->format->id == GPUPERF_FORMAT_SPM;
	decoder->needs_previous = decoder->summed || !decoder->spm;
	decoder->safe_ticks = UINT64_MAX;
	if (!decoder->report_size || decoder->report_size > MAX_REPORT_SIZE ||
	    (decoder->spm && decoder->report_size % GP_CHUNK_SIZE))
		return gp_fail(EINVAL, "no unit has reports of %zu bytes", decoder->report_size);

	decoder->ranges = calloc(program->nr_inputs + 1, sizeof(*decoder->ranges));
	if (!decoder->ranges)
		return gp_no_memory();

	err = add_input(decoder, sampling, &clock);
	decoder->has_clock = decoder->nr_slots;
	for (size_t i = 0; !err && i < program->nr_inputs; i++) {
		decoder->ranges[i].first = decoder->nr_slots;
		err = add_input(decoder, sampling, &program->inputs[i]);
		decoder->ranges[i].count = decoder->nr_slots - decoder->ranges[i].first;
	}
	if (err)
		return err;

	decoder->scratch = aligned_alloc(GP_CHUNK_SIZE, decoder->spm ? 3 * decoder->report_size :
					 (decoder->nr_chunks + 1) * GP_CHUNK_SIZE);
	return decoder->scratch ? 0 : gp_no_memory();
}

void gp_decoder_release(struct gp_decoder *decoder)
{
	free(decoder->slots);
	free(decoder->ranges);
	free(decoder->chunks);
	free(decoder->scratch);
}
