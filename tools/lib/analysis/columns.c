// SPDX-License-Identifier: MIT

#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "columns.h"
#include "metrics/set.h"

#define MAX_COLUMNS 16384

/* A column owns a copy of its metric, since that of an instance has a symbol of its own. */
static struct gpuperf_metric *copy_metric(const struct gpuperf_metric *metric,
					  unsigned int instance)
{
	size_t size = strlen(metric->symbol) + strlen(metric->name) + 2 * sizeof(" [65535]");
	struct gpuperf_metric *copy = malloc(sizeof(*copy) + size);
	char *text;

	if (!copy)
		return NULL;

	*copy = *metric;
	if (instance == GPUPERF_ALL_INSTANCES)
		return copy;

	text = (char *)(copy + 1);
	copy->symbol = text;
	text += snprintf(text, size, "%s[%u]", metric->symbol, instance) + 1;
	copy->name = text;
	snprintf(text, size - (text - copy->symbol), "%s [%u]", metric->name, instance);
	return copy;
}

/* Whether a column has @symbol. Either way, *@place is where it belongs in the sorted list. */
static bool search_columns(const struct gp_columns *columns, const char *symbol, size_t *place)
{
	size_t low = 0, high = columns->count;

	while (low < high) {
		int order;

		*place = (low + high) / 2;
		order = strcmp(columns->items[columns->by_symbol[*place]].metric->symbol, symbol);
		if (!order)
			return true;
		if (order < 0)
			low = *place + 1;
		else
			high = *place;
	}
	*place = low;
	return false;
}

/* Sets that rotate share the column of a symbol. Takes over @metric; returns the index. */
static int find_column(struct gp_columns *columns, struct gpuperf_metric *metric)
{
	size_t count = columns->count, place;

	if (search_columns(columns, metric->symbol, &place)) {
		free(metric);
		return columns->by_symbol[place];
	}

	if (count == MAX_COLUMNS || !gp_extend(&columns->items, count) ||
	    !gp_extend(&columns->by_symbol, count)) {
		free(metric);
		return count < MAX_COLUMNS ? gp_no_memory() :
		       gp_fail(E2BIG, "there are more than %d metrics; name some", MAX_COLUMNS);
	}
	memmove(columns->by_symbol + place + 1, columns->by_symbol + place,
		(count - place) * sizeof(*columns->by_symbol));
	columns->by_symbol[place] = (int)count;
	columns->items[count] = (struct gpuperf_column){ .metric = metric };
	return (int)columns->count++;
}

static int bind_instance(struct gp_columns *columns, struct gp_evaluator *evaluator, size_t index,
			 unsigned int instance)
{
	const struct gpuperf_set *set = evaluator->sampling->set;
	struct gpuperf_metric *metric = copy_metric(&set->metrics[index], instance);
	size_t known = columns->count;
	int column = metric ? find_column(columns, metric) : gp_no_memory();
	struct gp_binding binding;

	if (column < 0)
		return column;
	for (size_t i = 0; (size_t)column < known && i < evaluator->nr_bindings; i++)
		if (evaluator->bindings[i].column == (size_t)column)
			return 0;

	binding.column = column;
	binding.real = columns->items[column].metric->flags & GPUPERF_METRIC_REAL;
	binding.node = gp_compile_counter(&evaluator->program, set->counters[index], instance);
	binding.node = gp_node_convert(&evaluator->program, binding.node, binding.real);
	if (binding.node < 0 || binding.node == GP_ABSENT)
		return binding.node < 0 ? binding.node : 0;

	if (!gp_extend(&evaluator->bindings, evaluator->nr_bindings))
		return gp_no_memory();
	evaluator->bindings[evaluator->nr_bindings++] = binding;
	return 0;
}

/* A metric has instances if all that it reads is in one block, which has several. */
static int bind_metric(struct gp_columns *columns, struct gp_evaluator *evaluator, size_t index,
		       bool per_instance)
{
	const struct gpuperf_sampling *sampling = evaluator->sampling;
	int block = sampling->set->blocks[index], err;
	unsigned int count = 0;

	if (per_instance && !strchr(sampling->set->metrics[index].symbol, '['))
		for (size_t i = 0; i < sampling->nr_placements; i++)
			if (sampling->placements[i].counter.block == block &&
			    sampling->placements[i].counter.instance >= count)
				count = sampling->placements[i].counter.instance + 1;

	err = bind_instance(columns, evaluator, index, GPUPERF_ALL_INSTANCES);
	for (unsigned int instance = 0; !err && count > 1 && instance < count; instance++)
		err = bind_instance(columns, evaluator, index, instance);
	return err;
}

int gp_columns_bind(struct gp_columns *columns, struct gp_evaluator *evaluator,
		    const struct gp_names *names, bool per_instance)
{
	const struct gpuperf_sampling *sampling = evaluator->sampling;
	const struct gpuperf_set *set = sampling->set;
	int err = 0;

	if (per_instance && set->info.format != GPUPERF_FORMAT_SPM)
		return gp_fail(EOPNOTSUPP, "unit %.32s of %.32s sums over instances in hardware",
			       sampling->unit->name, sampling->gpu->info->platform);

	for (size_t i = 0; !err && i < (names->count ?: set->info.nr_metrics); i++) {
		int index = names->count ? gp_set_lookup(set, names->items[i]) : (int)i;

		if (index >= 0)
			err = bind_metric(columns, evaluator, index, per_instance);
	}
	return err;
}

void gp_columns_release(struct gp_columns *columns)
{
	for (size_t i = 0; i < columns->count; i++)
		free((void *)columns->items[i].metric);
	free(columns->items);
	free(columns->by_symbol);
}
