/* SPDX-License-Identifier: MIT */
/* What it takes to turn the reports of one config into values. */
#ifndef LIB_ANALYSIS_EVALUATOR_H
#define LIB_ANALYSIS_EVALUATOR_H

#include "decoder.h"

/* The node of a program that fills a column. */
struct gp_binding {
	size_t column;
	int node;
	bool real;
};

struct gp_evaluator {
	const struct gpuperf_sampling *sampling;
	struct gp_program program;
	struct gp_decoder decoder;
	struct gp_binding *bindings;
	size_t nr_bindings;
	/* The reports are EU stall records, which have no program or decoder. */
	bool stall;

	/* Byte offsets of the report id and the context id, or -1. */
	int id_offset;
	int context_offset;
	/* Only with contexts: the id's bits that count, and the node of GPU busy time or -1. */
	uint32_t context_mask;
	int busy_node;
	/* As in &struct gpuperf_intel_platform. Such GPUs also have tagged markers. */
	bool valid_on_switch;

	/* Room to evaluate one row. */
	struct gp_sums sums;
	struct gp_number *inputs;
	struct gp_number *numbers;
	/* Row by row: a column of @height for each node, and states for each binding. */
	size_t height;
	union gpuperf_value *batch;
	uint8_t *batch_states;
};

/*
 * Start a zeroed evaluator, compile nodes into its program, and then finish it.
 * Free it even after a failure.
 */
int gp_evaluator_start(struct gp_evaluator *evaluator, const struct gpuperf_sampling *sampling);
int gp_evaluator_finish(struct gp_evaluator *evaluator);
void gp_evaluator_free(struct gp_evaluator *evaluator);

/* Leave the value of every node for @sums in the evaluator's numbers. */
void gp_evaluator_run(struct gp_evaluator *evaluator, const struct gp_sums *sums);

#endif /* LIB_ANALYSIS_EVALUATOR_H */
