/* SPDX-License-Identifier: MIT */
/* From the bytes of reports to the inputs of a program. */
#ifndef LIB_ANALYSIS_DECODER_H
#define LIB_ANALYSIS_DECODER_H

#include <gpuperf/analysis.h>

#include "base/load.h"
#include "metrics/program.h"

/* The most reports that one call takes, which keeps the vector sums within 32 bits. */
#define GP_MAX_RUN	256

#define GP_CHUNK_SIZE	32
#define GP_CHUNK_LANES	(GP_CHUNK_SIZE / 4)

enum gp_layout {
	GP_LAYOUT_16,
	GP_LAYOUT_32,
	GP_LAYOUT_64,
	/* 32 bits, and 8 more at @high. */
	GP_LAYOUT_40,
	/* 16 bits, and 16 more at @high. */
	GP_LAYOUT_HALVES,
};

/* Where one hardware counter lies in a report. This is not a slot of the ring. */
struct gp_slot {
	uint64_t mask;
	/* Reports that are further apart may hide a wrap. */
	uint64_t safe_ticks;
	uint32_t offset;
	uint32_t high;
	enum gp_layout layout;
	/* It runs on from report to report; otherwise each report holds a fresh count. */
	bool running;
	/* Its lane among all chunks, or -1 if it is summed on its own. */
	int lane;
};

/* Eight running counters of 32 bits, or with @high of 40, whose wraps are counted together. */
struct gp_chunk {
	uint32_t offset;
	uint32_t high;
};

/* The slots of an input. */
struct gp_range {
	size_t first;
	size_t count;
};

/* Reports in a row, and the one before them, which only running counters need. */
struct gp_reports {
	const uint8_t *previous;
	const uint8_t *first;
	size_t stride;
	size_t count;
};

struct gp_decoder;

/* The inner loops, built once for each instruction set. */
struct gp_kernels {
	/* For each lane of each chunk, how often it fell, taken as a signed number. */
	void (*count_wraps)(const struct gp_decoder *decoder, const struct gp_reports *reports,
			    uint32_t *wraps);
};

extern const struct gp_kernels gp_portable_kernels;
const struct gp_kernels *gp_best_kernels(void);

struct gp_decoder {
	const struct gp_program *program;
	const struct gp_kernels *kernels;
	size_t report_size;
	bool spm;
	/* Each report is a sum of SPM samples, and each slot has flags above its mask. */
	bool summed;
	/* A slot is running or summed, so a report means nothing without the one before. */
	bool needs_previous;
	/* The least of the slots'. */
	uint64_t safe_ticks;
	/* If the reports have a GPU clock, it is the first slot. */
	bool has_clock;
	struct gp_slot *slots;
	size_t nr_slots;
	struct gp_range *ranges;
	struct gp_chunk *chunks;
	size_t nr_chunks;
	uint32_t *scratch;
};

/* A sum for each slot, and its &enum gpuperf_value_state. */
struct gp_sums {
	uint64_t ticks;
	uint64_t *values;
	uint8_t *states;
};

/* The decoder must start zeroed, and be released even after a failure. */
int gp_decoder_init(struct gp_decoder *decoder, const struct gp_program *program,
		    const struct gpuperf_sampling *sampling);
void gp_decoder_release(struct gp_decoder *decoder);

int gp_sums_init(struct gp_sums *sums, const struct gp_decoder *decoder);
void gp_sums_clear(struct gp_sums *sums, const struct gp_decoder *decoder);
void gp_sums_add(struct gp_sums *sums, const struct gp_sums *more,
		 const struct gp_decoder *decoder);

/* Add up what was counted. No report is more than @longest_ticks after the one before it. */
void gp_accumulate(const struct gp_decoder *decoder, const struct gp_reports *reports,
		   uint64_t longest_ticks, struct gp_sums *sums);

void gp_decode_sums(const struct gp_decoder *decoder, const struct gp_sums *sums,
		    struct gp_number *inputs);

/* An input's value in each report. Rows that it cannot give plainly get a byte in @redo. */
void gp_decode_column(const struct gp_decoder *decoder, size_t input,
		      const struct gp_reports *reports, union gpuperf_value *column, uint8_t *redo);

/* Whether nothing at all was counted by the first report. */
bool gp_is_still(const struct gp_decoder *decoder, const struct gp_reports *reports);

/* Bits above the slot's width are left in. */
static __always_inline uint64_t gp_slot_load(const struct gp_slot *slot, enum gp_layout layout,
					     const uint8_t *report)
{
	switch (layout) {
	case GP_LAYOUT_16:
		return gp_load(report + slot->offset, 2);
	case GP_LAYOUT_32:
		return gp_load(report + slot->offset, 4);
	case GP_LAYOUT_40:
		return gp_load(report + slot->offset, 4) | (uint64_t)report[slot->high] << 32;
	case GP_LAYOUT_HALVES:
		return gp_load(report + slot->offset, 2) | gp_load(report + slot->high, 2) << 16;
	default:
		return gp_load(report + slot->offset, 8);
	}
}

/* What a slot counted up to @report. */
static inline uint64_t gp_slot_count(const struct gp_slot *slot, const uint8_t *previous,
				     const uint8_t *report)
{
	uint64_t value = gp_slot_load(slot, slot->layout, report);

	if (slot->running)
		value -= gp_slot_load(slot, slot->layout, previous);
	return value & slot->mask;
}

#endif /* LIB_ANALYSIS_DECODER_H */
