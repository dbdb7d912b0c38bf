// SPDX-License-Identifier: MIT
/* The totals of two sources, side by side. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <gpuperf/diff.h>

#include "analysis.h"
#include "base/array.h"
#include "base/sized.h"
#include "stretch.h"
#include "words.h"

#define MAX_UNITS 64

/* Counts from a side that missed more than this part of its time say little about the work. */
#define MAX_MISSING_PART 0.01

struct figure {
	const struct gpuperf_metric *metric;
	union gpuperf_value value;
	uint8_t state;
	uint64_t covered_ns;
	bool paired;
};

struct unit {
	const struct gpuperf_sampling *sampling;
	struct figure *figures;
	size_t nr_figures;
	/* The same figures, sorted by symbol and units. */
	struct figure **sorted;
	struct gpuperf_metric reasons[GPUPERF_STALL_REASONS];
	/* The cause that took most of the missing time, and whether that is too much. */
	unsigned int cause;
	bool incomplete;
	struct unit *partner;
	/* Its partner is of another GPU, since each side has only one unit. */
	bool stranger;
	char title[2 * sizeof(struct gpuperf_text) + 4];
};

struct side {
	struct gpuperf_analysis *analysis;
	struct unit units[MAX_UNITS];
	size_t nr_units;
	bool measured;
};

struct gpuperf_diff {
	struct side sides[2];
	struct gpuperf_change *changes;
	size_t nr_changes;
};

/* Every unit has these, before its metrics. */
static const struct gpuperf_metric facts[] = {
	{ .symbol = "elapsed_ns", .units = "ns" },
	{ .symbol = "reports", .units = "reports" },
	{ .symbol = "lost", .units = "reports" },
	{ .symbol = "gaps", .units = "gaps" },
	{ .symbol = "measured_ns", .units = "ns" },
};

/* Addresses change from build to build, so only the sums over them are compared. */
static void add_stall_figures(struct unit *unit, const struct gpuperf_result *result)
{
	const struct gpuperf_profile *profile = result->profile;

	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
		struct figure figure = {
			.metric = &unit->reasons[reason],
			.covered_ns = result->rows->measured_ns,
		};

		if (!(profile->reasons >> reason & 1))
			continue;
		unit->reasons[reason] = (struct gpuperf_metric){
			.symbol = gpuperf_stall_name(reason),
			.units = "samples",
			.flags = GPUPERF_METRIC_ADDITIVE,
		};
		if (!result->rows->measured_ns && !result->rows->reports)
			figure.state = GPUPERF_VALUE_UNMEASURED;
		for (size_t i = 0; i < profile->nr_hotspots; i++)
			figure.value.integer += profile->hotspots[i].counts[reason];
		unit->figures[unit->nr_figures++] = figure;
	}
}

static void note_missing_time(struct unit *unit, const struct gpuperf_result *result)
{
	/* If the other sets of a rotation are left out, no scaling makes up for their turns. */
	unsigned int routine = result->nr_samplings > 1 ? GP_ROUTINE_CAUSES : GPUPERF_GAP_EDGE;
	uint64_t most_ns = 0, missing_ns = 0;

	for (size_t i = 0; i < result->nr_unmeasured; i++) {
		const struct gpuperf_unmeasured *part = &result->unmeasured[i];

		if (part->cause & routine)
			continue;
		missing_ns += part->ns;
		if (part->ns > most_ns) {
			most_ns = part->ns;
			unit->cause = part->cause;
		}
	}
	unit->incomplete = (double)missing_ns > MAX_MISSING_PART * (double)result->rows->elapsed_ns;
}

static int compare_figures(const void *left, const void *right)
{
	const struct gpuperf_metric *a = (*(struct figure *const *)left)->metric;
	const struct gpuperf_metric *b = (*(struct figure *const *)right)->metric;

	return strcmp(a->symbol, b->symbol) ?: strcmp(a->units, b->units);
}

static int keep_totals(const struct gpuperf_result *result, void *data)
{
	const struct gpuperf_row *row = result->rows;
	const uint64_t values[GP_COUNT(facts)] = {
		row->elapsed_ns, row->reports, row->lost, row->gaps, row->measured_ns
	};
	size_t room = GP_COUNT(facts) + result->nr_columns + GPUPERF_STALL_REASONS;
	struct side *side = data;
	struct unit *unit;

	if (side->nr_units == MAX_UNITS)
		return gp_fail(E2BIG,
			       "at most %d units can be compared; choose with request.devices and request.units",
			       MAX_UNITS);

	unit = &side->units[side->nr_units++];
	unit->sampling = result->samplings[0];
	unit->figures = calloc(room, sizeof(*unit->figures));
	unit->sorted = (struct figure **)calloc(room, sizeof(*unit->sorted));
	if (!unit->figures || !unit->sorted)
		return gp_no_memory();

	for (size_t i = 0; i < GP_COUNT(facts); i++)
		unit->figures[unit->nr_figures++] = (struct figure){ &facts[i], { values[i] } };
	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];

		unit->figures[unit->nr_figures++] = (struct figure){
			column->metric, column->values[0], column->states[0], column->covered_ns[0]
		};
	}
	if (result->profile)
		add_stall_figures(unit, result);

	for (size_t i = 0; i < unit->nr_figures; i++)
		unit->sorted[i] = &unit->figures[i];
	qsort((void *)unit->sorted, unit->nr_figures, sizeof(*unit->sorted), compare_figures);
	note_missing_time(unit, result);
	side->measured |= row->measured_ns || row->problems || (result->profile && row->reports);
	return 0;
}

int gpuperf_diff_new(const struct gpuperf_query *query, struct gpuperf_diff **diff)
{
	struct gpuperf_query copy = {};
	struct gpuperf_diff *new;
	int ret = query ? gp_copy_sized(&copy, sizeof(copy), query, "gpuperf_query") : 0;

	if (ret)
		return ret;
	if (copy.flags || copy.interval_ns)
		return gp_fail(EINVAL, "only totals can be compared");

	new = calloc(1, sizeof(*new));
	if (!new)
		return gp_no_memory();

	copy.size = sizeof(copy);
	/* A metric need be on only one side, so the names are checked once both are known. */
	copy.flags = GPUPERF_QUERY_REQUESTED;
	for (struct side *side = new->sides; side < new->sides + 2 && !ret; side++)
		ret = gpuperf_analysis_new(&copy, keep_totals, side, &side->analysis);
	if (ret)
		gpuperf_diff_free(new);
	else
		*diff = new;
	return ret;
}

int gpuperf_diff_add(struct gpuperf_diff *diff, unsigned int side,
		     const struct gpuperf_event *event)
{
	return gpuperf_analysis_feed(diff->sides[!!side].analysis, event);
}

/* How closely two units must match. A GPU's number is ignored: it can change at each boot. */
enum likeness { SAME_ADDRESS, SAME_DEVICE };

static bool are_alike(const struct unit *a, const struct unit *b, enum likeness likeness)
{
	const struct gpuperf_device_info *x = a->sampling->gpu->info, *y = b->sampling->gpu->info;

	return !a->partner && !b->partner &&
	       !strcmp(a->sampling->unit->name, b->sampling->unit->name) &&
	       x->vendor_id == y->vendor_id && x->device_id == y->device_id &&
	       (likeness == SAME_DEVICE || !strcmp(x->address, y->address));
}

/* Sets *@first to the first of them. */
static size_t count_alike(struct side *side, const struct unit *unit, enum likeness likeness,
			  struct unit **first)
{
	size_t count = 0;

	for (size_t i = side->nr_units; i--;) {
		if (are_alike(&side->units[i], unit, likeness)) {
			*first = &side->units[i];
			count++;
		}
	}
	return count;
}

/* An IGT file has no address. */
static bool is_another_gpu(const struct unit *a, const struct unit *b)
{
	const struct gpuperf_device_info *x = a->sampling->gpu->info, *y = b->sampling->gpu->info;

	return x->vendor_id != y->vendor_id || x->device_id != y->device_id ||
	       (*x->address && *y->address && strcmp(x->address, y->address) != 0);
}

static void pair_units(struct side *a, struct side *b, enum likeness likeness)
{
	for (struct unit *unit = a->units; unit < a->units + a->nr_units; unit++) {
		struct unit *partner = b->units, *twin;
		size_t count = count_alike(b, unit, likeness, &partner);

		/* Identical cards that moved cannot be told apart, and are not guessed at. */
		if (likeness == SAME_DEVICE && count * count_alike(a, unit, likeness, &twin) > 1)
			continue;
		if (count || (a->nr_units == 1 && b->nr_units == 1)) {
			partner->stranger = !count && is_another_gpu(unit, partner);
			unit->partner = partner;
			partner->partner = unit;
		}
	}
}

/* A long double holds any count exactly, so the difference of two is exact too. */
static long double value_of(const struct figure *figure)
{
	if (!figure || !GPUPERF_HAS_VALUE(figure->state))
		return NAN;
	return figure->metric->flags & GPUPERF_METRIC_REAL ? figure->value.real :
							     (long double)figure->value.integer;
}

static long double rate_of(const struct figure *figure)
{
	return figure && figure->metric->flags & GPUPERF_METRIC_ADDITIVE ?
	       value_of(figure) / figure->covered_ns : NAN;
}

static double percent_change(long double a, long double b)
{
	double change = a == b ? 0 : (double)(100 * (b - a) / fabsl(a));

	return isfinite(change) ? change : NAN;
}

static bool is_fact(const struct figure *figure)
{
	return (uintptr_t)figure->metric - (uintptr_t)facts < sizeof(facts);
}

static void append_note(char *note, size_t size, char side, const char *text)
{
	size_t used = strlen(note);

	snprintf(note + used, size - used, "%s%c: %s", used ? ", " : "", side, text);
}

/* Either of @figures may be NULL, and then its unit may be too. */
static int add_change(struct gpuperf_diff *diff, struct unit *const units[2],
		      struct figure *const figures[2])
{
	long double a = value_of(figures[0]), b = value_of(figures[1]);
	struct gpuperf_change change = {
		.unit = (units[0] ?: units[1])->title,
		.states = { GPUPERF_VALUE_UNMEASURED, GPUPERF_VALUE_UNMEASURED },
		.rate_percent = percent_change(rate_of(figures[0]), rate_of(figures[1])),
	};
	char note[128] = "";

	for (size_t i = 0; i < 2; i++) {
		struct figure *figure = figures[i];

		if (!figure) {
			append_note(note, sizeof(note), "ab"[i], "absent");
			continue;
		}
		figure->paired = true;
		change.metric = change.metric ?: figure->metric;
		change.states[i] = figure->state;
		change.values[i] = figure->value;
		if (change.metric->flags & ~figure->metric->flags & GPUPERF_METRIC_REAL)
			change.values[i].real = (double)figure->value.integer;
		/* A count and a real under one symbol are both shown as reals. */
		if (figure->metric->flags & ~change.metric->flags & GPUPERF_METRIC_REAL) {
			change.metric = figure->metric;
			change.values[0].real = (double)change.values[0].integer;
		}

		if (units[i]->stranger && figures[0])
			append_note(note, sizeof(note), "ab"[i], "another GPU or address");
		if (figure->state)
			append_note(note, sizeof(note), "ab"[i], gpuperf_state_name(figure->state));
		if (is_fact(figure) || !GPUPERF_HAS_VALUE(figure->state) || !units[i]->cause)
			continue;
		append_note(note, sizeof(note), "ab"[i], gpuperf_gap_name(units[i]->cause));
		if (units[i]->incomplete && figure->metric->flags & GPUPERF_METRIC_ADDITIVE)
			a = NAN;
	}
	change.change = (double)(b - a);
	change.percent = percent_change(a, b);

	if (!gp_extend(&diff->changes, diff->nr_changes))
		return gp_no_memory();
	change.note = *note ? strdup(note) : NULL;
	diff->changes[diff->nr_changes++] = change;
	return *note && !change.note ? gp_no_memory() : 0;
}

static struct figure *find_figure(const struct unit *unit, struct figure *like)
{
	struct figure **found;

	if (!unit)
		return NULL;
	found = (struct figure **)bsearch((const void *)&like, (const void *)unit->sorted,
					  unit->nr_figures, sizeof(*unit->sorted), compare_figures);
	return found && !(*found)->paired ? *found : NULL;
}

/* One of @a and @b may be NULL. */
static int compare_units(struct gpuperf_diff *diff, struct unit *a, struct unit *b)
{
	struct unit *const units[] = { a, b }, *first = a ?: b;
	struct gpuperf_text title = gp_stream_title(first->sampling);
	struct gpuperf_text other = gp_stream_title((b ?: a)->sampling);
	bool same = !strcmp(title.text, other.text);
	int err = 0;

	snprintf(first->title, sizeof(first->title), "%s%s%s", title.text, same ? "" : " / ",
		 same ? "" : other.text);

	for (size_t i = 0; !err && a && i < a->nr_figures; i++)
		err = add_change(diff, units, (struct figure *[]){
			&a->figures[i], find_figure(b, &a->figures[i])
		});
	for (size_t i = 0; !err && b && i < b->nr_figures; i++)
		if (!b->figures[i].paired)
			err = add_change(diff, units, (struct figure *[]){ NULL, &b->figures[i] });
	return err;
}

static int judge_side(const struct side *side, const char *name)
{
	if (!gpuperf_analysis_verdict(side->analysis) && side->measured)
		return 0;
	if (side->measured)
		return gp_fail(ENODATA, "in the %s recording, %s", name, gpuperf_error());
	return gp_fail(ENODATA,
		       "the %s recording measured nothing, or nothing in the time range; a report of it says why",
		       name);
}

int gpuperf_diff_finish(struct gpuperf_diff *diff, const struct gpuperf_change **changes,
			size_t *count)
{
	struct side *a = &diff->sides[0], *b = &diff->sides[1];
	int err = gp_analysis_find_metrics(a->analysis, b->analysis) ?:
		  gpuperf_analysis_flush(a->analysis) ?: gpuperf_analysis_flush(b->analysis);

	*changes = NULL;
	*count = 0;
	if (err)
		return err;
	if (!a->measured || !b->measured)
		return a->measured ? judge_side(b, "second") : judge_side(a, "first");

	pair_units(a, b, SAME_ADDRESS);
	pair_units(a, b, SAME_DEVICE);
	for (size_t i = 0; !err && i < a->nr_units; i++)
		err = compare_units(diff, &a->units[i], a->units[i].partner);
	for (size_t i = 0; !err && i < b->nr_units; i++)
		if (!b->units[i].partner)
			err = compare_units(diff, NULL, &b->units[i]);
	if (err)
		return err;

	*changes = diff->changes;
	*count = diff->nr_changes;
	return judge_side(a, "first") ?: judge_side(b, "second");
}

void gpuperf_diff_free(struct gpuperf_diff *diff)
{
	if (!diff)
		return;

	for (struct side *side = diff->sides; side < diff->sides + 2; side++) {
		for (size_t i = 0; i < side->nr_units; i++) {
			free(side->units[i].figures);
			free((void *)side->units[i].sorted);
		}
		gpuperf_analysis_free(side->analysis);
	}
	for (size_t i = 0; i < diff->nr_changes; i++)
		free((void *)diff->changes[i].note);
	free(diff->changes);
	free(diff);
}
