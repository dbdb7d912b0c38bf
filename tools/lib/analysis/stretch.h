/* SPDX-License-Identifier: MIT */
/* A stretch of time that is all measured, or all unmeasured for one cause. */
#ifndef LIB_ANALYSIS_STRETCH_H
#define LIB_ANALYSIS_STRETCH_H

#include "evaluator.h"

/* One for each bit of &gpuperf_row.gap. */
#define GP_CAUSES 16

struct gp_owner {
	uint32_t kind;
	uint32_t context;
};

/* As in &struct gpuperf_row. */
struct gp_loss {
	uint64_t lost;
	uint64_t estimated;
	uint16_t gap;
	/* An earlier stretch had the start of the gap. */
	bool continued;
};

struct gp_stretch {
	/* As in &struct gpuperf_unmeasured, or 0 if it was measured. */
	uint16_t cause;
	uint64_t start_ns;
	uint64_t end_ns;
	struct gp_owner owner;
	/* What is missing at its start. */
	struct gp_loss loss;
	/* It ends with the last of these. An unmeasured stretch has at most one. */
	struct gp_reports reports;
	struct gp_evaluator *evaluator;
	const uint64_t *times;
	const uint64_t *ticks;
	uint64_t start_ticks;
};

/* Whether reports are missing from it, so that its time can be divided at any moment. */
static inline bool gp_stretch_is_gap(const struct gp_stretch *stretch)
{
	return stretch->cause && stretch->cause != GPUPERF_GAP_NOT_COUNTING;
}

/* The part of a measured stretch that @count of its reports end, from its report @first on. */
static inline struct gp_stretch gp_stretch_part(const struct gp_stretch *stretch, size_t first,
						size_t count)
{
	struct gp_stretch part = *stretch;

	part.reports.count = count;
	part.end_ns = stretch->times[first + count - 1];
	if (!first)
		return part;

	part.reports.first += first * stretch->reports.stride;
	part.reports.previous = part.reports.first - stretch->reports.stride;
	part.times += first;
	part.ticks += first;
	part.start_ns = stretch->times[first - 1];
	part.start_ticks = stretch->ticks[first - 1];
	return part;
}

/* The &gpuperf_row.problems bit of a value's state, if it has one. */
static inline uint64_t gp_problem(uint8_t state)
{
	return state > GPUPERF_VALUE_SCALED && state != GPUPERF_VALUE_UNMEASURED ?
	       1ULL << state : 0;
}

/* Add a stretch's time, reports and loss to a row. */
static inline void gp_row_add(struct gpuperf_row *row, const struct gp_stretch *stretch)
{
	row->elapsed_ns += stretch->end_ns - stretch->start_ns;
	row->reports += stretch->reports.count;
	row->lost += stretch->loss.lost;
	row->estimated += stretch->loss.estimated;
	row->gaps += stretch->loss.gap && (!stretch->loss.continued || !row->gaps);
	row->gap |= stretch->loss.gap;
	if (!stretch->cause)
		row->measured_ns += stretch->end_ns - stretch->start_ns;
	if (stretch->cause == GPUPERF_GAP_NOT_COUNTING)
		row->problems |= gp_problem(GPUPERF_VALUE_NOT_COUNTING);
}

/* A row, and its unmeasured time by the number of the cause's bit. */
struct gp_tally {
	struct gpuperf_row row;
	uint64_t unmeasured_ns[GP_CAUSES];
};

static inline void gp_tally_add(struct gp_tally *tally, const struct gp_stretch *stretch)
{
	gp_row_add(&tally->row, stretch);
	if (stretch->cause)
		tally->unmeasured_ns[__builtin_ctz(stretch->cause)] += stretch->end_ns -
								       stretch->start_ns;
}

static inline void gp_row_append(struct gpuperf_row *row, const struct gpuperf_row *next)
{
	row->elapsed_ns += next->elapsed_ns;
	row->measured_ns += next->measured_ns;
	row->reports += next->reports;
	row->lost += next->lost;
	row->estimated += next->estimated;
	row->gaps += next->gaps;
	row->gap |= next->gap;
	row->problems |= next->problems;
}

static inline void gp_tally_append(struct gp_tally *tally, const struct gp_tally *next)
{
	gp_row_append(&tally->row, &next->row);
	for (unsigned int bit = 0; bit < GP_CAUSES; bit++)
		tally->unmeasured_ns[bit] += next->unmeasured_ns[bit];
}

/* Rotation and a span's edges always cost some time, and nothing went wrong in it. */
#define GP_ROUTINE_CAUSES (GPUPERF_GAP_SWITCH | GPUPERF_GAP_EDGE)

/* The unmeasured time that has other causes. */
static inline uint64_t gp_tally_missing_ns(const struct gp_tally *tally)
{
	uint64_t ns = tally->row.elapsed_ns - tally->row.measured_ns;

	for (unsigned int causes = GP_ROUTINE_CAUSES; causes; causes &= causes - 1)
		ns -= tally->unmeasured_ns[__builtin_ctz(causes)];
	return ns;
}

/* Add what a measured stretch counted. */
static inline void gp_stretch_accumulate(const struct gp_stretch *stretch, struct gp_sums *sums)
{
	/* Only its first report can be too far from the one before. */
	gp_accumulate(&stretch->evaluator->decoder, &stretch->reports,
		      stretch->ticks[0] - stretch->start_ticks, sums);
	sums->ticks += stretch->ticks[stretch->reports.count - 1] - stretch->start_ticks;
}

/* Leave the value of every node for a measured stretch in its evaluator's numbers. */
static inline void gp_stretch_evaluate(const struct gp_stretch *stretch)
{
	struct gp_evaluator *evaluator = stretch->evaluator;

	gp_sums_clear(&evaluator->sums, &evaluator->decoder);
	gp_stretch_accumulate(stretch, &evaluator->sums);
	gp_evaluator_run(evaluator, &evaluator->sums);
}

#endif /* LIB_ANALYSIS_STRETCH_H */
