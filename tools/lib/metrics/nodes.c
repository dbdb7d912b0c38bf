// SPDX-License-Identifier: MIT
/* Building a program's nodes: their types, their dimensions, and constant folding. */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "program.h"
#include "base/array.h"

/* The cap on a node's degree. Only 0 and 1 matter, and an int8_t must not overflow. */
#define MAX_DEGREE 16

/* How far back to look for a node that can be shared. It keeps compilation linear. */
#define SHARE_WINDOW 256

static bool is_same(const struct gp_node *a, const struct gp_node *b)
{
	if (a->op != b->op || a->real != b->real || a->degree != b->degree || a->block != b->block)
		return false;
	if (a->op != GP_CONSTANT)
		return a->a == b->a && a->b == b->b;
	return a->constant.state == b->constant.state &&
	       (a->real ? a->constant.real == b->constant.real :
			  a->constant.integer == b->constant.integer);
}

/* Equations have much in common, such as the clocks that they divide by. */
static int append_node(struct gp_program *program, const struct gp_node *node)
{
	for (size_t back = 1; back <= SHARE_WINDOW && back <= program->nr_nodes; back++)
		if (is_same(&program->nodes[program->nr_nodes - back], node))
			return (int)(program->nr_nodes - back);

	if (!gp_extend(&program->nodes, program->nr_nodes))
		return gp_no_memory();

	program->nodes[program->nr_nodes] = *node;
	return (int)program->nr_nodes++;
}

int gp_node_integer(struct gp_program *program, __int128_t value)
{
	return append_node(program, &(struct gp_node){ .constant.integer = value });
}

int gp_node_real(struct gp_program *program, double value)
{
	return append_node(program, &(struct gp_node){ .constant.real = value, .real = true });
}

/* An entry of &gp_program.input_nodes. */
struct input_node {
	struct gp_read input;
	int node;
};

static int compare_inputs(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct gp_read));
}

/* A sum leaves out instances that are fused off, so only a named instance can be one. */
static uint16_t caveats_of(const struct gp_program *program, const struct gp_read *input)
{
	for (size_t i = 0; i < program->nr_placements; i++) {
		const struct gpuperf_counter *counter = &program->placements[i].counter;

		if (counter->block != input->block)
			continue;
		if (input->instance == GPUPERF_ALL_INSTANCES)
			return counter->flags & GPUPERF_COUNTER_WINDOWED;
		if (input->instance == counter->instance)
			return counter->flags &
			       (GPUPERF_COUNTER_WINDOWED | GPUPERF_COUNTER_FUSED_OFF);
	}
	return 0;
}

static const struct input_node *find_input_node(const struct gp_program *program,
						const struct gp_read *input)
{
	void *found = tfind(input, &program->input_nodes, compare_inputs);

	return found ? *(struct input_node **)found : NULL;
}

size_t gp_find_input(const struct gp_program *program, const struct gp_read *input)
{
	const struct input_node *found = find_input_node(program, input);

	return found && found->node >= 0 ? (size_t)program->nodes[found->node].a : SIZE_MAX;
}

static int intern_input(struct gp_program *program, const struct gp_read *input)
{
	struct gp_node node = { .op = GP_INPUT, .degree = 1, .block = (int16_t)input->block };
	const struct input_node *found = find_input_node(program, input);
	struct input_node *entry;

	if (found)
		return found->node;

	entry = gp_extend(&program->inputs, program->nr_inputs) ? malloc(sizeof(*entry)) : NULL;
	if (entry)
		entry->input = *input;
	if (!entry || !tsearch(entry, &program->input_nodes, compare_inputs)) {
		free(entry);
		return gp_no_memory();
	}
	node.a = (int)program->nr_inputs++;
	node.caveats = caveats_of(program, input);
	program->inputs[node.a] = *input;
	entry->node = append_node(program, &node);
	return entry->node;
}

static bool is_level(const struct gp_program *program, const struct gp_read *input)
{
	for (size_t i = 0; i < program->nr_placements; i++) {
		const struct gpuperf_counter *counter = &program->placements[i].counter;

		if (counter->block == input->block && counter->event == input->number)
			return counter->flags & GPUPERF_COUNTER_LEVEL;
	}
	return false;
}

/* A level is taken to hold for its sample's whole period, which makes it a count. */
int gp_node_input(struct gp_program *program, const struct gp_read *input)
{
	int node = intern_input(program, input), clocks;

	if (node < 0 || !is_level(program, input))
		return node;
	if (!program->sample_clocks)
		return GP_ABSENT;
	clocks = gp_node_integer(program, program->sample_clocks);
	return clocks < 0 ? clocks : gp_node_operator(program, GP_UMUL, node, clocks);
}

static int result_degree(enum gp_op op, int a, int b)
{
	switch (op) {
	case GP_UMUL:
	case GP_FMUL:
		return a + b;
	case GP_UDIV:
	case GP_FDIV:
	case GP_RATIO:
		return a - b;
	case GP_IF:
	case GP_AT_LEAST:
	case GP_AT_MOST:
		return a;
	case GP_UGT:
	case GP_UGTE:
	case GP_ULT:
	case GP_ULTE:
	case GP_EQUALS:
	case GP_BOTH:
		return 0;
	default:
		return a > b ? a : b;
	}
}

static int append_operation(struct gp_program *program, enum gp_op op, int a, int b)
{
	const struct gp_node *left = &program->nodes[a], *right = &program->nodes[b];
	struct gp_node node = { .op = op, .a = a, .b = b };
	int power = result_degree(op, left->degree, right->degree);

	node.real = op == GP_TO_REAL || op >= GP_FADD;
	node.degree = (int8_t)(abs(power) < MAX_DEGREE ? power : MAX_DEGREE);
	node.caveats = left->caveats | right->caveats;
	node.block = left->block ?: right->block;
	if (right->block && right->block != node.block)
		node.block = -1;

	if (left->op == GP_CONSTANT && right->op == GP_CONSTANT) {
		node.constant = gp_evaluate_node(&node, &left->constant, &right->constant);
		node.op = GP_CONSTANT;
	}
	return append_node(program, &node);
}

static bool is_node(int node)
{
	return node >= 0 && node != GP_ABSENT;
}

int gp_node_convert(struct gp_program *program, int node, bool real)
{
	if (!is_node(node) || program->nodes[node].real == real)
		return node;
	return append_operation(program, real ? GP_TO_REAL : GP_TO_INTEGER, node, node);
}

/* Given a fraction, IGT and Mesa do these in floating point, and truncate the result. */
static enum gp_op real_twin(enum gp_op op)
{
	switch (op) {
	case GP_UADD:
		return GP_FADD;
	case GP_USUB:
		return GP_FSUB;
	case GP_UMUL:
		return GP_FMUL;
	default:
		return op;
	}
}

int gp_node_operator(struct gp_program *program, enum gp_op op, int a, int b)
{
	enum gp_op applied = op;

	if (a == GP_ABSENT || b == GP_ABSENT)
		return GP_ABSENT;
	if (program->nodes[a].real || program->nodes[b].real)
		applied = real_twin(op);

	a = gp_node_convert(program, a, applied >= GP_FADD);
	b = gp_node_convert(program, b, applied >= GP_FADD);
	if (a < 0 || b < 0)
		return a < 0 ? a : b;
	return gp_node_convert(program, append_operation(program, applied, a, b), op >= GP_FADD);
}
