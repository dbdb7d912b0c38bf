// SPDX-License-Identifier: MIT
/* A row for each report, evaluated a column at a time. */

#include <stdlib.h>

#include "track.h"

/* A lane's columns should fit the L2 cache; a huge program gets short ones. */
#define BATCH_BYTES (512 << 10)

/* An odd number of cache lines, or all the values of a row would compete for one cache set. */
#define MAX_HEIGHT 120UL

_Static_assert(MAX_HEIGHT <= GP_MAX_SPAN, "a batch is one span");

static const union gpuperf_value no_values[GP_MAX_SPAN];
static const double no_shares[GP_MAX_SPAN];
static const double whole_shares[GP_MAX_SPAN] = { [0 ... GP_MAX_SPAN - 1] = 1 };
static const uint8_t unmeasured[GP_MAX_SPAN] = {
	[0 ... GP_MAX_SPAN - 1] = GPUPERF_VALUE_UNMEASURED
};

int gp_each_prepare(struct gp_lane *lane)
{
	const struct gp_program *program = &lane->program;

	lane->height = BATCH_BYTES / sizeof(*lane->batch) / (program->nr_nodes + 1) + 1;
	if (lane->height > MAX_HEIGHT)
		lane->height = MAX_HEIGHT;

	lane->batch = calloc((program->nr_nodes + 1) * lane->height, sizeof(*lane->batch));
	lane->batch_states = calloc(lane->nr_outputs + 1, lane->height);
	if (!lane->batch || !lane->batch_states)
		return gp_no_memory();

	for (size_t n = 0; n < program->nr_nodes; n++)
		for (size_t i = 0; program->nodes[n].op == GP_CONSTANT && i < lane->height; i++)
			gp_number_value(&program->nodes[n].constant, program->nodes[n].real,
					&lane->batch[n * lane->height + i]);
	return gp_sums_init(&lane->row_sums, &lane->decoder);
}

/* The part of a span that ends in its report @i. */
static struct gp_span one_report(const struct gp_span *span, size_t i)
{
	struct gp_span one = *span;

	one.reports.count = 1;
	one.end_ns = span->times[i];
	if (!i)
		return one;

	one.loss = (struct gp_loss){ 0 };
	one.reports.first += i * span->reports.stride;
	one.reports.previous = one.reports.first - span->reports.stride;
	one.times += i;
	one.ticks += i;
	one.start_ns = span->times[i - 1];
	one.start_ticks = span->ticks[i - 1];
	return one;
}

static void fill_rows(const struct gp_span *span, struct gpuperf_row *rows, size_t count)
{
	rows[0] = (struct gpuperf_row){ .start_ns = span->start_ns, .end_ns = span->end_ns };
	if (span->kind == GP_SPAN_HOLE) {
		gp_row_add(rows, span);
	} else {
		struct gp_span first = one_report(span, 0);

		rows[0].end_ns = first.end_ns;
		gp_row_add(rows, &first);
	}

	for (size_t i = 1; i < count; i++)
		rows[i] = (struct gpuperf_row){
			.start_ns = span->times[i - 1],
			.end_ns = span->times[i],
			.elapsed_ns = span->times[i] - span->times[i - 1],
			.measured_ns = span->times[i] - span->times[i - 1],
			.reports = 1,
			.owner = span->owner.kind,
			.context = span->owner.context,
		};
	for (size_t i = 0; i < span->reports.count; i++)
		rows[i].trigger = gp_report_trigger(span->lane,
						    span->reports.first + i * span->reports.stride);
}

static void decode(const struct gp_span *span, uint8_t *redo)
{
	const struct gp_lane *lane = span->lane;

	for (size_t n = 0; n < lane->program.nr_nodes; n++) {
		const struct gp_node *node = &lane->program.nodes[n];
		union gpuperf_value *column = lane->batch + n * lane->height;

		if (node->op != GP_INPUT)
			continue;
		if (lane->program.inputs[node->a].kind != GPUPERF_FIELD_TIMESTAMP) {
			gp_decode_column(&lane->decoder, node->a, &span->reports, column, redo);
			continue;
		}

		for (size_t i = 0; i < span->reports.count; i++) {
			column[i].integer = span->ticks[i] -
					    (i ? span->ticks[i - 1] : span->start_ticks);
			redo[i] |= column[i].integer > INT64_MAX;
		}
	}
}

/* The slow way, as for totals, which also finds each value's state. */
static void redo_row(const struct gp_span *span, size_t i, struct gpuperf_row *row)
{
	struct gp_span one = one_report(span, i);
	struct gp_lane *lane = span->lane;

	gp_sums_clear(&lane->row_sums, &lane->decoder);
	gp_span_accumulate(&one, &lane->row_sums);
	gp_lane_evaluate(lane, &lane->row_sums);

	for (size_t o = 0; o < lane->nr_outputs; o++) {
		const struct gp_output *output = &lane->outputs[o];
		uint8_t state = gp_number_value(&lane->numbers[output->node], output->real,
						&lane->batch[output->node * lane->height + i]);

		lane->batch_states[o * lane->height + i] = state;
		row->problems |= gp_problem(state);
	}
}

static void evaluate(const struct gp_span *span, struct gpuperf_row *rows)
{
	const struct gp_lane *lane = span->lane;
	uint8_t redo[GP_MAX_SPAN] = { 0 };

	redo[0] = span->ticks[0] - span->start_ticks > lane->decoder.safe_ticks;
	decode(span, redo);
	gp_evaluate_batch(&lane->program, lane->batch, lane->height, span->reports.count, redo);

	for (size_t i = 0; i < span->reports.count; i++)
		if (redo[i])
			redo_row(span, i, &rows[i]);
}

int gp_each_emit(struct gp_track *track, const struct gp_span *span)
{
	size_t count = span->reports.count ?: 1;
	struct gpuperf_row rows[GP_MAX_SPAN];
	struct gp_lane *lane = span->lane;

	/* The report that starts the count has no row. */
	if (span->kind == GP_SPAN_HOLE && span->start_ns == span->end_ns && !span->loss.lost &&
	    !span->loss.gaps)
		return 0;

	for (size_t c = 0; c < track->nr_columns; c++) {
		track->columns[c].values = no_values;
		track->columns[c].states = unmeasured;
		track->columns[c].shares = no_shares;
	}
	for (size_t o = 0; span->kind != GP_SPAN_HOLE && o < lane->nr_outputs; o++) {
		struct gpuperf_column *column = &track->columns[lane->outputs[o].column];
		bool counted = span->kind == GP_SPAN_COUNTED;

		column->values = lane->batch + lane->outputs[o].node * lane->height;
		column->shares = counted ? whole_shares : no_shares;
		column->states = memset(lane->batch_states + o * lane->height,
					counted ? GPUPERF_VALUE_EXACT : GPUPERF_VALUE_NOT_COUNTING,
					count);
	}

	fill_rows(span, rows, count);
	if (span->kind == GP_SPAN_COUNTED)
		evaluate(span, rows);
	return gp_deliver(track, rows, count);
}
