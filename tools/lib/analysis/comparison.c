// SPDX-License-Identifier: MIT
/* The totals of two sources, side by side. */

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <gpuperf/diff.h>
#include <gpuperf/stall.h>

#include "base/error.h"
#include "formats/export.h"
#include "base/sized.h"

struct figure {
	const struct gpuperf_metric *metric;
	union gpuperf_value value;
	uint8_t state;
	double measured_ns;	/* the time that a count stands for */
	bool shown;
};

struct unit {
	const struct gpuperf_sampling *sampling;
	struct figure *figures;
	size_t nr_figures;
	struct gpuperf_metric reasons[GPUPERF_STALL_REASONS];
	bool shown;
};

struct side {
	struct gpuperf_analysis *analysis;
	struct unit units[GP_EXPORT_STREAMS];
	size_t nr_units;
	bool measured;
};

struct gpuperf_diff {
	struct side sides[2];
};

static const char *const columns[] = {
	"unit", "metric", "a", "b", "change", "percent", "rate_percent", "units", "note", NULL
};

/* Every unit has these, before its metrics. */
static const struct gpuperf_metric facts[] = {
	{ .symbol = "elapsed_ns", .units = "ns" },
	{ .symbol = "reports", .units = "reports" },
	{ .symbol = "lost", .units = "reports" },
	{ .symbol = "gaps", .units = "gaps" },
};

#define NR_FACTS (sizeof(facts) / sizeof(*facts))

/* Addresses change from build to build, so only the sums over them are compared. */
static void add_stalls(struct unit *unit, const struct gpuperf_profile *profile, uint64_t ns)
{
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
		struct figure figure = { &unit->reasons[reason], .measured_ns = (double)ns };

		if (!(profile->reasons >> reason & 1))
			continue;
		unit->reasons[reason] = (struct gpuperf_metric){
			.symbol = gpuperf_stall_name(reason),
			.units = "samples",
			.flags = GPUPERF_METRIC_ADDITIVE,
		};
		for (size_t i = 0; i < profile->nr_hotspots; i++)
			figure.value.integer += profile->hotspots[i].counts[reason];
		unit->figures[unit->nr_figures++] = figure;
	}
}

static int take_totals(const struct gpuperf_result *result, void *data)
{
	const struct gpuperf_row *row = result->rows;
	const uint64_t values[NR_FACTS] = { row->elapsed_ns, row->reports, row->lost, row->gaps };
	struct side *side = data;
	struct unit *unit = &side->units[side->nr_units];

	if (side->nr_units == GP_EXPORT_STREAMS)
		return gp_fail(E2BIG, "at most %d units can be compared; choose with -D and -u",
			       GP_EXPORT_STREAMS);

	unit->sampling = result->samplings[0];
	unit->nr_figures = NR_FACTS + result->nr_columns;
	unit->figures = calloc(unit->nr_figures + GPUPERF_STALL_REASONS, sizeof(*unit->figures));
	if (!unit->figures)
		return gp_no_memory();
	side->nr_units++;

	for (size_t i = 0; i < NR_FACTS; i++)
		unit->figures[i] = (struct figure){ &facts[i], { values[i] } };
	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];
		double share = column->states[0] == GPUPERF_VALUE_SCALED ? 1 : column->shares[0];

		unit->figures[NR_FACTS + i] = (struct figure){
			column->metric, column->values[0], column->states[0],
			share * (double)row->elapsed_ns
		};
	}
	if (result->profile)
		add_stalls(unit, result->profile, row->elapsed_ns);
	side->measured |= row->measured_ns || (result->profile && row->reports);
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
	for (struct side *side = new->sides; side < new->sides + 2 && !ret; side++)
		ret = gpuperf_analysis_new(&copy, take_totals, side, &side->analysis);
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

static bool is_count(const struct figure *figure)
{
	return figure && GPUPERF_HAS_VALUE(figure->state) &&
	       !(figure->metric->flags & GPUPERF_METRIC_REAL);
}

/* A long double holds any count exactly, so the difference of two is exact too. */
static long double value_of(const struct figure *figure)
{
	if (!figure || !GPUPERF_HAS_VALUE(figure->state))
		return NAN;
	return is_count(figure) ? (long double)figure->value.integer : figure->value.real;
}

static long double rate_of(const struct figure *figure)
{
	return figure && figure->metric->flags & GPUPERF_METRIC_ADDITIVE ?
	       value_of(figure) / figure->measured_ns : NAN;
}

static double percent(long double a, long double b)
{
	double change = a == b ? 0 : (double)(100 * (b - a) / fabsl(a));

	return isfinite(change) ? change : NAN;
}

static const char *remark(const struct figure *figure)
{
	return !figure ? "absent" : figure->state ? gpuperf_state_name(figure->state) : NULL;
}

static void put_figure(struct gpuperf_sheet *sheet, const char *title, struct figure *a,
		       struct figure *b)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): one side has the figure. */
	const struct gpuperf_metric *metric = (a ?: b)->metric;
	struct figure *both[] = { a, b };
	char note[128] = "";

	gpuperf_sheet_text(sheet, title);
	gpuperf_sheet_text(sheet, metric->symbol);
	for (size_t i = 0; i < 2; i++) {
		if (is_count(both[i]))
			gpuperf_sheet_count(sheet, both[i]->value.integer);
		else
			gpuperf_sheet_real(sheet, (double)value_of(both[i]));
		if (remark(both[i]))
			snprintf(note + strlen(note), sizeof(note) - strlen(note), "%s%c: %s",
				 *note ? ", " : "", "ab"[i], remark(both[i]));
		if (both[i])
			both[i]->shown = true;
	}
	gpuperf_sheet_real(sheet, (double)(value_of(b) - value_of(a)));
	gpuperf_sheet_real(sheet, percent(value_of(a), value_of(b)));
	gpuperf_sheet_real(sheet, percent(rate_of(a), rate_of(b)));
	gpuperf_sheet_text(sheet, metric->units);
	gpuperf_sheet_text(sheet, *note ? note : NULL);
}

static struct figure *figure_like(struct unit *unit, const struct figure *like)
{
	for (size_t i = 0; unit && i < unit->nr_figures; i++)
		if (!unit->figures[i].shown &&
		    !strcmp(unit->figures[i].metric->symbol, like->metric->symbol) &&
		    !strcmp(unit->figures[i].metric->units, like->metric->units))
			return &unit->figures[i];
	return NULL;
}

static void put_unit(struct gpuperf_sheet *sheet, struct unit *a, struct unit *b)
{
	char titles[2][128] = {}, title[sizeof(titles) + 4];

	gp_export_title((a ?: b)->sampling, titles[0], sizeof(titles[0]));
	gp_export_title((b ?: a)->sampling, titles[1], sizeof(titles[1]));
	if (strcmp(titles[0], titles[1]) != 0)
		snprintf(title, sizeof(title), "%s / %s", titles[0], titles[1]);
	else
		snprintf(title, sizeof(title), "%s", titles[0]);

	for (size_t i = 0; a && i < a->nr_figures; i++)
		put_figure(sheet, title, &a->figures[i], figure_like(b, &a->figures[i]));
	for (size_t i = 0; b && i < b->nr_figures; i++)
		if (!b->figures[i].shown)
			put_figure(sheet, title, NULL, &b->figures[i]);
	if (b)
		b->shown = true;
}

static struct unit *unit_like(struct side *side, const struct unit *like)
{
	for (struct unit *unit = side->units; unit < side->units + side->nr_units; unit++)
		if (!unit->shown && !strcmp(unit->sampling->unit->name, like->sampling->unit->name))
			return unit;
	return NULL;
}

int gpuperf_diff_finish(struct gpuperf_diff *diff, struct gpuperf_sheet **sheet)
{
	struct side *a = &diff->sides[0], *b = &diff->sides[1];
	int ret = gpuperf_analysis_flush(a->analysis) ?: gpuperf_analysis_flush(b->analysis);
	bool single = a->nr_units == 1 && b->nr_units == 1;

	if (ret)
		return ret;
	if (!a->measured || !b->measured)
		return gp_fail(ENODATA,
			       "the %s recording measured nothing, or nothing in the time range; 'gpuperf report' says why",
			       a->measured ? "second" : "first");

	*sheet = gpuperf_sheet_new(columns);
	if (!*sheet)
		return gp_no_memory();

	for (struct unit *unit = a->units; unit < a->units + a->nr_units; unit++)
		put_unit(*sheet, unit, single ? b->units : unit_like(b, unit));
	for (struct unit *unit = b->units; unit < b->units + b->nr_units; unit++)
		if (!unit->shown)
			put_unit(*sheet, NULL, unit);
	return 0;
}

void gpuperf_diff_free(struct gpuperf_diff *diff)
{
	if (!diff)
		return;

	for (struct side *side = diff->sides; side < diff->sides + 2; side++) {
		for (size_t i = 0; i < side->nr_units; i++)
			free(side->units[i].figures);
		gpuperf_analysis_free(side->analysis);
	}
	free(diff);
}
