// SPDX-License-Identifier: MIT

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "columns.h"
#include "metrics/common.h"
#include "metrics/wanted.h"

#define MAX_COLUMNS 16384

/* A column owns a copy of its metric, since that of an instance has a symbol of its own. */
struct column_metric {
	struct gpuperf_metric metric;
	size_t column;
	/* The latest config that was bound to it. */
	const struct gpuperf_sampling *sampling;
	char text[];
};

struct binder {
	struct gp_columns *columns;
	struct gp_evaluator *evaluator;
	const struct gp_names *names;
	bool per_instance;
};

static struct column_metric *copy_metric(const struct gpuperf_metric *metric, unsigned int instance)
{
	size_t size = strlen(metric->symbol) + strlen(metric->name) + 2 * sizeof(" [65535]"), used;
	struct column_metric *copy = malloc(sizeof(*copy) + size);

	if (!copy)
		return NULL;

	copy->metric = *metric;
	copy->sampling = NULL;
	if (instance == GPUPERF_ALL_INSTANCES)
		return copy;

	used = snprintf(copy->text, size, "%s[%u]", metric->symbol, instance) + 1;
	snprintf(copy->text + used, size - used, "%s [%u]", metric->name, instance);
	copy->metric.symbol = copy->text;
	copy->metric.name = copy->text + used;
	return copy;
}

static int compare_symbols(const void *a, const void *b)
{
	return strcmp(((const struct gpuperf_metric *)a)->symbol,
		      ((const struct gpuperf_metric *)b)->symbol);
}

/* Takes over @copy, which may be NULL. */
static int add_column(struct gp_columns *columns, struct column_metric *copy)
{
	if (!copy || columns->count == MAX_COLUMNS || !gp_extend(&columns->items, columns->count)) {
		free(copy);
		return columns->count < MAX_COLUMNS ? gp_no_memory() :
		       gp_fail(E2BIG, "there are more than %d metrics; name some", MAX_COLUMNS);
	}
	copy->column = columns->count;
	columns->items[columns->count++] = (struct gpuperf_column){ .metric = &copy->metric };
	return 0;
}

/* Sets that rotate share the column of a symbol. Takes over *@copy, and points it at that. */
static int find_column(struct gp_columns *columns, struct column_metric **copy)
{
	void *found = *copy ? tfind(*copy, &columns->by_symbol, compare_symbols) : NULL;

	if (!found)
		return add_column(columns, *copy) ?:
		       tsearch(*copy, &columns->by_symbol, compare_symbols) ? 0 : gp_no_memory();

	free(*copy);
	*copy = *(struct column_metric **)found;
	return 0;
}

/* Takes what compiling returned as @node. */
static int bind_node(const struct binder *binder, struct column_metric *copy, int node)
{
	struct gp_evaluator *evaluator = binder->evaluator;
	bool real = copy->metric.flags & GPUPERF_METRIC_REAL;

	if (node >= 0 && node != GP_ABSENT &&
	    evaluator->program.nodes[node].caveats & GPUPERF_COUNTER_WINDOWED)
		copy->metric.flags |= GPUPERF_METRIC_MAY_BE_LOW;
	node = gp_node_convert(&evaluator->program, node, real);
	if (node < 0 || node == GP_ABSENT)
		return node < 0 ? node : 0;

	if (!gp_extend(&evaluator->bindings, evaluator->nr_bindings))
		return gp_no_memory();
	evaluator->bindings[evaluator->nr_bindings++] =
		(struct gp_binding){ copy->column, node, real };
	return 0;
}

/* @index is as in &gp_metric_fn. */
static int compile_metric(const struct binder *binder, const char *symbol, int index,
			  unsigned int instance)
{
	struct gp_evaluator *evaluator = binder->evaluator;
	struct gp_scope scope = { &evaluator->program, binder->names, instance };

	if (index < 0)
		return gp_compile_name(&scope, symbol);
	return gp_compile_counter(scope.program, evaluator->sampling->set->counters[index],
				  instance);
}

/* Sets *@block to the SPM block that the metric reads, if this bound it. */
static int bind_instance(const struct binder *binder, const struct gpuperf_metric *metric,
			 int index, unsigned int instance, int *block)
{
	const struct gp_evaluator *evaluator = binder->evaluator;
	struct column_metric *copy = copy_metric(metric, instance);
	int node, err = find_column(binder->columns, &copy);

	if (err || copy->sampling == evaluator->sampling)
		return err;

	copy->sampling = evaluator->sampling;
	node = compile_metric(binder, metric->symbol, index, instance);
	if (node < 0 || node == GP_ABSENT)
		return bind_node(binder, copy, node);

	*block = evaluator->program.nodes[node].block;
	if (evaluator->program.nodes[node].caveats & GPUPERF_COUNTER_FUSED_OFF) {
		copy->metric.flags |= GPUPERF_METRIC_FUSED_OFF;
		return 0;
	}
	return bind_node(binder, copy, node);
}

static bool is_fused_off(const struct gpuperf_sampling *sampling, int block, unsigned int instance)
{
	for (size_t i = 0; i < sampling->nr_placements; i++) {
		const struct gpuperf_counter *counter = &sampling->placements[i].counter;

		if (counter->block == block && counter->instance == instance)
			return counter->flags & GPUPERF_COUNTER_FUSED_OFF;
	}
	return false;
}

/* A metric has instances if all that it reads is in one block, which has several. */
static int bind_metric(const struct gpuperf_metric *metric, int index, void *data)
{
	const struct binder *binder = data;
	const struct gpuperf_sampling *sampling = binder->evaluator->sampling;
	int block = 0, err = bind_instance(binder, metric, index, GPUPERF_ALL_INSTANCES, &block);
	unsigned int count = 0;

	if (binder->per_instance && !strchr(metric->symbol, '['))
		for (size_t i = 0; i < sampling->nr_placements; i++)
			if (sampling->placements[i].counter.block == block &&
			    sampling->placements[i].counter.instance >= count)
				count = sampling->placements[i].counter.instance + 1;

	for (unsigned int instance = 0; !err && count > 1 && instance < count; instance++)
		if (!is_fused_off(sampling, block, instance))
			err = bind_instance(binder, metric, index, instance, &block);
	return err;
}

static int bind_basis(const struct binder *binder)
{
	struct gp_columns *columns = binder->columns;
	int err = 0;

	for (size_t i = 0; !err && i < GP_BASIS; i++) {
		const struct gpuperf_metric *metric = &gp_common_at(i)->metric;

		if (i == columns->nr_basis) {
			err = add_column(columns, copy_metric(metric, GPUPERF_ALL_INSTANCES));
			columns->nr_basis += !err;
		}
		err = err ?: bind_node(binder, (struct column_metric *)columns->items[i].metric,
				       compile_metric(binder, metric->symbol, -1,
						      GPUPERF_ALL_INSTANCES));
	}
	return err;
}

int gp_columns_bind(struct gp_columns *columns, struct gp_evaluator *evaluator,
		    const struct gp_names *names, uint32_t flags)
{
	struct binder binder = { columns, evaluator, names, flags & GPUPERF_QUERY_PER_INSTANCE };
	const struct gpuperf_sampling *sampling = evaluator->sampling;
	const struct gp_wanted wanted = { names, sampling->set, sampling->gpu };

	if (binder.per_instance && sampling->set->info.format != GPUPERF_FORMAT_SPM)
		return gp_fail(EOPNOTSUPP, "unit %.32s of %.32s sums over instances in hardware",
			       sampling->unit->name, sampling->gpu->info->platform);

	return (flags & GPUPERF_QUERY_SUMMARY ? bind_basis(&binder) : 0) ?:
	       gp_visit_names(&wanted, bind_metric, &binder);
}

void gp_columns_show(const struct gp_columns *columns, struct gpuperf_result *result)
{
	result->basis = columns->nr_basis ? columns->items : NULL;
	result->columns = columns->count ? columns->items + columns->nr_basis : NULL;
	result->nr_columns = columns->count - columns->nr_basis;
}

static void leave_to_items(void *metric)
{
}

void gp_columns_release(struct gp_columns *columns)
{
	tdestroy(columns->by_symbol, leave_to_items);
	for (size_t i = 0; i < columns->count; i++)
		free((void *)columns->items[i].metric);
	free(columns->items);
}
