// SPDX-License-Identifier: MIT
/* Which metrics a unit's results show, and which lanes supply each. */

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/hint.h"
#include "metrics/set.h"
#include "track.h"
#include "base/array.h"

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
static bool search_columns(const struct gp_track *track, const char *symbol, size_t *place)
{
	size_t low = 0, high = track->nr_columns;

	while (low < high) {
		int order;

		*place = (low + high) / 2;
		order = strcmp(track->columns[track->by_symbol[*place]].metric->symbol, symbol);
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

/* Sets that take turns share the column of a symbol. Takes over @metric; returns the index. */
static int find_column(struct gp_track *track, struct gpuperf_metric *metric)
{
	size_t count = track->nr_columns, place;

	if (search_columns(track, metric->symbol, &place)) {
		free(metric);
		return track->by_symbol[place];
	}

	if (count == MAX_COLUMNS || !gp_extend(&track->columns, count) ||
	    !gp_extend(&track->by_symbol, count)) {
		free(metric);
		return count < MAX_COLUMNS ? gp_no_memory() :
		       gp_fail(E2BIG, "there are more than %d metrics; name some", MAX_COLUMNS);
	}
	memmove(track->by_symbol + place + 1, track->by_symbol + place,
		(count - place) * sizeof(*track->by_symbol));
	track->by_symbol[place] = (int)count;
	track->columns[count] = (struct gpuperf_column){ .metric = metric };
	return (int)track->nr_columns++;
}

static int add_output(struct gp_track *track, struct gp_lane *lane, size_t index,
		      unsigned int instance)
{
	const struct gpuperf_set *set = lane->sampling->set;
	struct gpuperf_metric *metric = copy_metric(&set->metrics[index], instance);
	struct gp_output output;
	int column = metric ? find_column(track, metric) : gp_no_memory();

	if (column < 0)
		return column;
	for (size_t i = 0; i < lane->nr_outputs; i++)
		if (lane->outputs[i].column == (size_t)column)
			return 0;

	output.column = column;
	output.real = track->columns[column].metric->flags & GPUPERF_METRIC_REAL;
	output.node = gp_compile_counter(&lane->program, set->counters[index], instance);
	output.node = gp_node_convert(&lane->program, output.node, output.real);
	if (output.node < 0 || output.node == GP_ABSENT)
		return output.node < 0 ? output.node : 0;

	if (!gp_extend(&lane->outputs, lane->nr_outputs))
		return gp_no_memory();
	lane->outputs[lane->nr_outputs++] = output;
	return 0;
}

/* A metric has instances if all that it reads is in one block, which has several. */
static int add_metric(struct gp_track *track, struct gp_lane *lane, size_t index)
{
	const struct gpuperf_sampling *sampling = lane->sampling;
	int block = sampling->set->blocks[index], err;
	unsigned int count = 0;

	if ((track->analysis->query.flags & GPUPERF_QUERY_PER_INSTANCE) &&
	    !strchr(sampling->set->metrics[index].symbol, '['))
		for (size_t i = 0; i < sampling->nr_placements; i++)
			if (sampling->placements[i].counter.block == block &&
			    sampling->placements[i].counter.instance >= count)
				count = sampling->placements[i].counter.instance + 1;

	err = add_output(track, lane, index, GPUPERF_ALL_INSTANCES);
	for (unsigned int instance = 0; !err && count > 1 && instance < count; instance++)
		err = add_output(track, lane, index, instance);
	return err;
}

int gp_lane_add_outputs(struct gp_track *track, struct gp_lane *lane)
{
	struct gpuperf_analysis *analysis = track->analysis;
	const struct gpuperf_set *set = lane->sampling->set;
	int err = 0;

	if ((analysis->query.flags & GPUPERF_QUERY_PER_INSTANCE) &&
	    set->info.format != GPUPERF_FORMAT_SPM)
		return gp_fail(EOPNOTSUPP, "unit %.32s of %.32s sums over instances in hardware",
			       lane->sampling->unit->name, lane->sampling->gpu->info->platform);

	for (size_t i = 0; !err && !analysis->names.count && i < set->info.nr_metrics; i++)
		err = add_metric(track, lane, i);

	for (size_t i = 0; !err && i < analysis->names.count; i++) {
		int index = gp_set_lookup(set, analysis->names.items[i]);

		if (index >= 0) {
			analysis->found[i] = true;
			err = add_metric(track, lane, index);
		}
	}
	return err;
}

static int refuse_name(const struct gpuperf_analysis *analysis, const char *name)
{
	struct gp_hint hint = { .typed = name };

	for (size_t t = 0; t < analysis->nr_tracks; t++) {
		for (size_t s = 0; s < analysis->tracks[t]->nr_lanes; s++) {
			const struct gpuperf_set *set = analysis->tracks[t]->samplings[s]->set;

			for (size_t i = 0; set && i < set->info.nr_metrics; i++)
				gp_hint_offer(&hint, set->metrics[i].symbol);
		}
	}
	return gp_fail(ENOENT, "no sampled set has a metric '%s'%s", name, hint.text);
}

/* A name may belong to any unit's set, so this waits for the first result. */
int gp_check_names(struct gpuperf_analysis *analysis)
{
	for (size_t i = 0; !analysis->names_checked && i < analysis->names.count; i++)
		if (!analysis->found[i])
			return refuse_name(analysis, analysis->names.items[i]);

	analysis->names_checked = true;
	return 0;
}
