// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "contexts.h"
#include "each.h"

/* A batch's columns should fit the L2 cache; a huge program gets short ones. */
#define BATCH_BYTES (512 << 10)

/* An odd number of cache lines, or all the values of a row would compete for one cache set. */
#define MAX_HEIGHT 120UL

_Static_assert(MAX_HEIGHT <= GP_MAX_RUN, "a batch is one stretch");

static const union gpuperf_value no_values[MAX_HEIGHT];
static const uint64_t no_time[MAX_HEIGHT];
static const double no_shares[MAX_HEIGHT];
static const double whole_shares[MAX_HEIGHT] = { [0 ... MAX_HEIGHT - 1] = 1 };
static const uint8_t unmeasured[MAX_HEIGHT] = { [0 ... MAX_HEIGHT - 1] = GPUPERF_VALUE_UNMEASURED };

int gp_each_prepare(struct gp_evaluator *evaluator)
{
	const struct gp_program *program = &evaluator->program;
	size_t height = BATCH_BYTES / sizeof(*evaluator->batch) / (program->nr_nodes + 1) + 1;

	if (height > MAX_HEIGHT)
		height = MAX_HEIGHT;
	evaluator->height = height;
	evaluator->batch = calloc((program->nr_nodes + 1) * height, sizeof(*evaluator->batch));
	evaluator->batch_states = calloc(evaluator->nr_bindings + 1, height);
	if (!evaluator->batch || !evaluator->batch_states)
		return gp_no_memory();

	for (size_t n = 0; n < program->nr_nodes; n++)
		for (size_t i = 0; program->nodes[n].op == GP_CONSTANT && i < height; i++)
			gp_number_value(&program->nodes[n].constant, program->nodes[n].real,
					&evaluator->batch[n * height + i]);
	return 0;
}

static void fill_rows(const struct gp_stretch *stretch, struct gpuperf_row *rows,
		      uint64_t *covered_ns)
{
	const struct gp_stretch first = stretch->cause ? *stretch : gp_stretch_part(stretch, 0, 1);
	const struct gp_reports *reports = &stretch->reports;

	rows[0] = (struct gpuperf_row){
		.start_ns = first.start_ns,
		.end_ns = first.end_ns,
		.owner = first.owner.kind,
		.context = first.owner.context,
	};
	gp_row_add(rows, &first);
	covered_ns[0] = rows[0].measured_ns;

	for (size_t i = 1; i < reports->count; i++) {
		covered_ns[i] = stretch->times[i] - stretch->times[i - 1];
		rows[i] = (struct gpuperf_row){
			.start_ns = stretch->times[i - 1],
			.end_ns = stretch->times[i],
			.elapsed_ns = covered_ns[i],
			.measured_ns = covered_ns[i],
			.reports = 1,
			.owner = first.owner.kind,
			.context = first.owner.context,
		};
	}
	for (size_t i = 0; i < reports->count; i++)
		rows[i].trigger = gp_report_trigger(stretch->evaluator,
						    reports->first + i * reports->stride);
}

static void decode_inputs(const struct gp_stretch *stretch, uint8_t *redo)
{
	const struct gp_evaluator *evaluator = stretch->evaluator;

	for (size_t n = 0; n < evaluator->program.nr_nodes; n++) {
		const struct gp_node *node = &evaluator->program.nodes[n];
		union gpuperf_value *column = evaluator->batch + n * evaluator->height;

		if (node->op != GP_INPUT)
			continue;
		if (evaluator->program.inputs[node->a].kind != GPUPERF_FIELD_TIMESTAMP) {
			gp_decode_column(&evaluator->decoder, node->a, &stretch->reports, column,
					 redo);
			continue;
		}

		for (size_t i = 0; i < stretch->reports.count; i++) {
			column[i].integer = stretch->ticks[i] -
					    (i ? stretch->ticks[i - 1] : stretch->start_ticks);
			redo[i] |= column[i].integer > INT64_MAX;
		}
	}
}

/* The slow way, as for totals, which also finds each value's state. */
static void redo_row(const struct gp_stretch *stretch, size_t i, struct gpuperf_row *row)
{
	const struct gp_stretch one = gp_stretch_part(stretch, i, 1);
	struct gp_evaluator *evaluator = stretch->evaluator;
	size_t height = evaluator->height;

	gp_stretch_evaluate(&one);
	for (size_t b = 0; b < evaluator->nr_bindings; b++) {
		const struct gp_binding *binding = &evaluator->bindings[b];
		uint8_t state = gp_number_value(&evaluator->numbers[binding->node], binding->real,
						&evaluator->batch[binding->node * height + i]);

		evaluator->batch_states[b * height + i] = state;
		row->problems |= gp_problem(state);
	}
}

static void evaluate_rows(const struct gp_stretch *stretch, struct gpuperf_row *rows)
{
	const struct gp_evaluator *evaluator = stretch->evaluator;
	size_t count = stretch->reports.count;
	uint8_t redo[GP_MAX_RUN] = { 0 };

	redo[0] = stretch->ticks[0] - stretch->start_ticks > evaluator->decoder.safe_ticks;
	decode_inputs(stretch, redo);
	gp_evaluate_batch(&evaluator->program, evaluator->batch, evaluator->height, count, redo);

	for (size_t i = 0; i < count; i++)
		if (redo[i])
			redo_row(stretch, i, &rows[i]);
}

int gp_each_deliver(const struct gp_stretch *stretch, struct gp_results *results)
{
	struct gp_evaluator *evaluator = stretch->evaluator;
	struct gpuperf_column *columns = results->columns.items;
	const struct gpuperf_unmeasured gap = {
		.cause = stretch->cause,
		.ns = stretch->end_ns - stretch->start_ns,
	};
	struct gpuperf_row rows[MAX_HEIGHT];
	uint64_t covered_ns[MAX_HEIGHT];
	struct gpuperf_result result = {
		.rows = rows,
		.nr_rows = stretch->reports.count ?: 1,
		.unmeasured = &gap,
		.nr_unmeasured = gap.cause && gap.ns,
	};

	for (size_t c = 0; c < results->columns.count; c++)
		columns[c] = (struct gpuperf_column){
			columns[c].metric, no_values, unmeasured, no_shares, no_time
		};
	for (size_t b = 0; !gp_stretch_is_gap(stretch) && b < evaluator->nr_bindings; b++) {
		struct gpuperf_column *column = &columns[evaluator->bindings[b].column];
		uint8_t state = stretch->cause ? GPUPERF_VALUE_NOT_COUNTING : GPUPERF_VALUE_EXACT;

		column->values = evaluator->batch + evaluator->bindings[b].node * evaluator->height;
		column->shares = stretch->cause ? no_shares : whole_shares;
		column->covered_ns = covered_ns;
		column->states = memset(evaluator->batch_states + b * evaluator->height, state,
					result.nr_rows);
	}

	fill_rows(stretch, rows, covered_ns);
	if (!stretch->cause)
		evaluate_rows(stretch, rows);
	return gp_results_deliver(results, &result);
}
