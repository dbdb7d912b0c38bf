// SPDX-License-Identifier: MIT

#include <search.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/names.h"
#include "figures.h"
#include "key.h"
#include "runs.h"
#include "spread.h"

/* Counts from a run that missed more than this part of its time say little about the work. */
#define MAX_MISSING_PART 0.01

/* Every group has these before its metrics, but only a region has the last two. */
static const struct gpuperf_metric facts[] = {
	{ .symbol = "elapsed_ns", .units = "ns" },
	{ .symbol = "reports", .units = "reports" },
	{ .symbol = "lost", .units = "reports" },
	{ .symbol = "gaps", .units = "gaps" },
	{ .symbol = "measured_ns", .units = "ns" },
	{ .symbol = "count", .units = "regions" },
	{ .symbol = "duration_ns", .units = "ns" },
};

#define REGION_FACTS 2

bool gp_is_fact_or_reason(const char *name)
{
	for (size_t i = 0; i < GP_COUNT(facts); i++)
		if (gp_name_matches(name, facts[i].symbol))
			return true;
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
		if (gp_name_matches(name, gpuperf_stall_name(reason)))
			return true;
	return false;
}

/* Add one run's @figure to the group's next, which *@at counts. Every run gives them in order. */
static int add_figure(struct gp_group *group, size_t *at, struct gp_figure figure)
{
	bool real = figure.metric->flags & GPUPERF_METRIC_REAL;
	struct gp_figure *sum;

	if (*at == group->nr_figures) {
		if (!gp_extend(&group->figures, group->nr_figures))
			return gp_no_memory();
		group->figures[group->nr_figures++] = (struct gp_figure){
			figure.metric, .state = group->runs ? GPUPERF_VALUE_UNMEASURED : 0,
			.fact = figure.fact,
		};
	}

	sum = &group->figures[(*at)++];
	sum->state = gp_worse_state(sum->state, figure.state);
	sum->covered_ns += figure.covered_ns;
	if (!GPUPERF_HAS_VALUE(figure.state))
		return 0;
	gp_spread_add(&sum->spread, real ? figure.value.real : (double)figure.value.integer);
	sum->value = sum->spread.count > 1 ? gp_mean_value(sum->metric, &sum->spread) :
					     figure.value;
	return 0;
}

static int add_facts(struct gp_group *group, size_t *at, const struct gpuperf_row *row,
		     const struct gpuperf_region *region)
{
	const uint64_t values[GP_COUNT(facts)] = {
		row->elapsed_ns, row->reports, row->lost, row->gaps, row->measured_ns,
		region ? region->count : 0, region ? region->duration_ns : 0,
	};
	/* Regions that were dropped are in no figure, so every one may be too low. */
	uint8_t state = region && region->dropped ? GPUPERF_VALUE_AT_LEAST : GPUPERF_VALUE_EXACT;
	int err = 0;

	for (size_t i = 0; !err && i < GP_COUNT(facts) - (region ? 0 : REGION_FACTS); i++)
		err = add_figure(group, at, (struct gp_figure){
			&facts[i], { values[i] }, state, .fact = true
		});
	return err;
}

/* Addresses change from build to build, so only the sums over them are compared. */
static int add_reasons(struct gp_side *side, struct gp_group *group, size_t *at,
		       const struct gpuperf_result *result)
{
	const struct gpuperf_profile *profile = result->profile;
	int err = 0;

	for (unsigned int reason = 0; !err && reason < GPUPERF_STALL_REASONS; reason++) {
		struct gp_figure figure = {
			.metric = &side->reasons[reason],
			.covered_ns = result->rows->measured_ns,
		};

		if (!(profile->reasons >> reason & 1))
			continue;
		side->reasons[reason] = (struct gpuperf_metric){
			.symbol = gpuperf_stall_name(reason),
			.units = "samples",
			.flags = GPUPERF_METRIC_ADDITIVE,
		};
		if (!result->rows->measured_ns && !result->rows->reports)
			figure.state = GPUPERF_VALUE_UNMEASURED;
		for (size_t i = 0; i < profile->nr_hotspots; i++)
			figure.value.integer += profile->hotspots[i].counts[reason];
		err = add_figure(group, at, figure);
	}
	return err;
}

static void note_cause(struct gp_group *group, const char *cause, uint64_t ns)
{
	if (ns > group->cause_ns) {
		group->cause = cause;
		group->cause_ns = ns;
	}
}

/* *@next is the row's first entry of unmeasured time, and moves on to the next row's. */
static void note_missing_time(struct gp_group *group, const struct gpuperf_result *result,
			      size_t row, size_t *next)
{
	/* If the other sets of a rotation are left out, no scaling makes up for their turns. */
	unsigned int routine = result->nr_samplings > 1 ? GP_ROUTINE_CAUSES : GPUPERF_GAP_EDGE;
	const struct gpuperf_region *region = result->regions ? &result->regions[row] : NULL;
	uint64_t missing_ns = region ? region->too_short_ns : 0;

	note_cause(group, "too short", missing_ns);
	for (; *next < result->nr_unmeasured && result->unmeasured[*next].row == row; ++*next) {
		const struct gpuperf_unmeasured *part = &result->unmeasured[*next];

		if (part->cause & routine)
			continue;
		missing_ns += part->ns;
		note_cause(group, gpuperf_gap_name(part->cause), part->ns);
	}
	group->incomplete |= (double)missing_ns >
			     MAX_MISSING_PART * (double)result->rows[row].elapsed_ns;
	if (region && region->dropped) {
		note_cause(group, "dropped", UINT64_MAX);
		group->incomplete = true;
	}
}

static int compare_groups(const void *a, const void *b)
{
	return strcmp(((const struct gp_group *)a)->name, ((const struct gp_group *)b)->name);
}

struct gp_group *gp_find_group(const struct gp_compared_unit *unit, const char *name)
{
	void *found = unit ? tfind(&(struct gp_group){ name }, &unit->by_name, compare_groups) :
			     NULL;

	return found ? *(struct gp_group **)found : NULL;
}

/* Of a process's key, the name comes last; its pid is another in each run. */
static struct gp_group *group_of_row(const struct gp_side *side, struct gp_compared_unit *unit,
				     const struct gpuperf_result *result, size_t row)
{
	struct gp_group *group;
	struct gp_key key;
	const char *name;

	gp_row_key(side->flags, result, row, &key);
	name = key.count ? key.fields[key.count - 1].text : "";
	group = gp_find_group(unit, name);
	if (group || !gp_extend(&unit->groups, unit->nr_groups))
		return group;

	group = calloc(1, sizeof(*group) + strlen(name) + 1);
	if (!group)
		return NULL;
	group->name = memcpy(group + 1, name, strlen(name) + 1);
	unit->groups[unit->nr_groups++] = group;
	return tsearch(group, &unit->by_name, compare_groups) ? group : NULL;
}

static int keep_row(struct gp_side *side, struct gp_group *group,
		    const struct gpuperf_result *result, size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	size_t at = 0;
	int err = add_facts(group, &at, row, result->regions ? &result->regions[index] : NULL);

	for (size_t i = 0; !err && i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];

		err = add_figure(group, &at, (struct gp_figure){
			column->metric, column->values[index], column->states[index],
			.covered_ns = column->covered_ns[index],
		});
	}
	if (!err && result->profile)
		err = add_reasons(side, group, &at, result);
	group->runs++;
	side->measured |= row->measured_ns || row->problems || (result->profile && row->reports);
	return err;
}

/* A later run adds to its stream's unit. Any other span is a unit of its own. */
static struct gp_compared_unit *unit_of_result(struct gp_side *side,
					       const struct gpuperf_result *result)
{
	for (size_t i = side->nr_units; result->run > 1 && i--;)
		if (side->units[i].sampling == result->samplings[0])
			return &side->units[i];
	if (side->nr_units == GP_MAX_COMPARED_UNITS)
		return NULL;
	side->units[side->nr_units].sampling = result->samplings[0];
	return &side->units[side->nr_units++];
}

int gp_side_keep(const struct gpuperf_result *result, void *side)
{
	struct gp_compared_unit *unit = unit_of_result(side, result);
	size_t next = 0;
	int err = 0;

	if (!unit)
		return gp_fail(E2BIG,
			       "at most %d units can be compared; choose with request.devices and request.units",
			       GP_MAX_COMPARED_UNITS);

	unit->runs++;
	for (size_t row = 0; !err && row < result->nr_rows; row++) {
		struct gp_group *group = group_of_row(side, unit, result, row);

		if (!group)
			return gp_no_memory();
		note_missing_time(group, result, row, &next);
		err = keep_row(side, group, result, row);
	}
	return err;
}

static void leave_to_list(void *group)
{
}

void gp_side_release(struct gp_side *side)
{
	for (struct gp_compared_unit *unit = side->units; unit < side->units + side->nr_units;
	     unit++) {
		tdestroy(unit->by_name, leave_to_list);
		for (size_t i = 0; i < unit->nr_groups; i++) {
			free(unit->groups[i]->figures);
			free(unit->groups[i]);
		}
		free((void *)unit->groups);
	}
	gpuperf_analysis_free(side->analysis);
}
