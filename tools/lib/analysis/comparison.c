// SPDX-License-Identifier: MIT
/* The figures of two sides, paired, and the change in each. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <gpuperf/diff.h>

#include "analysis.h"
#include "base/array.h"
#include "base/error.h"
#include "base/sized.h"
#include "figures.h"
#include "words.h"

#define KEY_FLAGS (GPUPERF_QUERY_PER_REGION | GPUPERF_QUERY_PER_PROCESS)

struct gpuperf_diff {
	struct gp_side sides[2];
	struct gpuperf_change *changes;
	size_t nr_changes;
};

/* What is being compared, on one side. Any of these may be NULL, and then so are the later. */
struct operand {
	struct gp_compared_unit *unit;
	struct gp_group *group;
	struct gp_figure *figure;
};

int gpuperf_diff_new(const struct gpuperf_query *query, struct gpuperf_diff **diff)
{
	struct gpuperf_query copy = {};
	struct gpuperf_diff *new;
	int ret = query ? gp_copy_sized(&copy, sizeof(copy), query, "gpuperf_query") : 0;

	if (ret)
		return ret;
	if (copy.flags & ~KEY_FLAGS || copy.interval_ns)
		return gp_fail(EINVAL, "only totals can be compared");

	new = calloc(1, sizeof(*new));
	if (!new)
		return gp_no_memory();

	copy.size = sizeof(copy);
	/* A metric need be on only one side, so the names are checked once both are known. */
	copy.flags |= GPUPERF_QUERY_REQUESTED;
	if (copy.flags & GPUPERF_QUERY_PER_PROCESS)
		copy.flags |= GPUPERF_QUERY_BY_NAME;
	for (struct gp_side *side = new->sides; side < new->sides + 2 && !ret; side++) {
		side->flags = copy.flags;
		ret = gpuperf_analysis_new(&copy, gp_side_keep, side, &side->analysis);
	}
	if (ret)
		gpuperf_diff_free(new);
	else
		*diff = new;
	return ret;
}

int gpuperf_diff_add(struct gpuperf_diff *diff, unsigned int side,
		     const struct gpuperf_event *event)
{
	struct gp_side *to = &diff->sides[!!side];

	to->open_spans += event->type == GPUPERF_EVENT_BEGIN;
	to->open_spans -= event->type == GPUPERF_EVENT_END && to->open_spans;
	return gpuperf_analysis_feed(to->analysis, event);
}

/* How closely two units must match. A GPU's number is ignored: it can change at each boot. */
enum likeness { SAME_ADDRESS, SAME_DEVICE };

static bool are_alike(const struct gp_compared_unit *a, const struct gp_compared_unit *b,
		      enum likeness likeness)
{
	const struct gpuperf_device_info *x = a->sampling->gpu->info, *y = b->sampling->gpu->info;

	return !a->partner && !b->partner &&
	       !strcmp(a->sampling->unit->name, b->sampling->unit->name) &&
	       x->vendor_id == y->vendor_id && x->device_id == y->device_id &&
	       (likeness == SAME_DEVICE || !strcmp(x->address, y->address));
}

/* Sets *@first to the first of them. */
static size_t count_alike(struct gp_side *side, const struct gp_compared_unit *unit,
			  enum likeness likeness, struct gp_compared_unit **first)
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
static bool is_another_gpu(const struct gp_compared_unit *a, const struct gp_compared_unit *b)
{
	const struct gpuperf_device_info *x = a->sampling->gpu->info, *y = b->sampling->gpu->info;

	return x->vendor_id != y->vendor_id || x->device_id != y->device_id ||
	       (*x->address && *y->address && strcmp(x->address, y->address) != 0);
}

static void pair_units(struct gp_side *a, struct gp_side *b, enum likeness likeness)
{
	for (struct gp_compared_unit *unit = a->units; unit < a->units + a->nr_units; unit++) {
		struct gp_compared_unit *partner = b->units, *twin;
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
static long double value_of(const struct gp_figure *figure)
{
	if (!figure || !GPUPERF_HAS_VALUE(figure->state))
		return NAN;
	if (figure->spread.count > 1 || figure->metric->flags & GPUPERF_METRIC_REAL)
		return figure->spread.mean;
	return figure->value.integer;
}

static long double rate_of(const struct gp_figure *figure)
{
	return figure && figure->metric->flags & GPUPERF_METRIC_ADDITIVE ?
	       value_of(figure) * figure->spread.count / figure->covered_ns : NAN;
}

static double percent_of(long double part, long double whole)
{
	double percent = part == 0 ? 0 : (double)(100 * part / fabsl(whole));

	return isfinite(percent) ? percent : NAN;
}

/* The 97.5th percentile of Student's t distribution. The series is within 0.1% of it. */
static double student_t(uint64_t freedom)
{
	static const double first[] = { 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365 };
	double n = (double)freedom;

	return freedom <= GP_COUNT(first) ? first[freedom - 1] : 1.96 + 2.372 / n + 3.1 / (n * n);
}

/* The variances are pooled, so that one side's runs can speak for another with a single run. */
static double noise_between(const struct gp_figure *a, const struct gp_figure *b)
{
	uint64_t runs = a && b ? a->spread.count + b->spread.count : 0;
	double x, y, squares;

	if (runs < 3)
		return NAN;
	x = (double)a->spread.count;
	y = (double)b->spread.count;
	squares = (x - 1) * pow(a->spread.stddev, 2) + (y - 1) * pow(b->spread.stddev, 2);
	return student_t(runs - 2) * sqrt(squares / (x + y - 2) * (1 / x + 1 / y));
}

static void append_note(char *note, size_t size, size_t side, const char *text)
{
	size_t used = strlen(note);

	snprintf(note + used, size - used, "%s%c: %s", used ? ", " : "", "ab"[side], text);
}

static void note_operand(const struct operand *operand, size_t side, bool paired, char *note,
			 size_t size)
{
	const struct gp_figure *figure = operand->figure;

	if (!operand->unit || !figure) {
		append_note(note, size, side, "absent");
		return;
	}
	if (operand->unit->stranger && paired)
		append_note(note, size, side, "another GPU or address");
	if (operand->group->runs < operand->unit->runs)
		append_note(note, size, side, "not in every run");
	if (figure->state)
		append_note(note, size, side, gpuperf_state_name(figure->state));
	if (GPUPERF_HAS_VALUE(figure->state) && figure->metric->flags & GPUPERF_METRIC_MAY_BE_LOW)
		append_note(note, size, side, GP_MAY_BE_LOW);
	if (!figure->fact && GPUPERF_HAS_VALUE(figure->state) && operand->group->cause)
		append_note(note, size, side, operand->group->cause);
}

static bool is_whole(const struct operand *operand)
{
	return operand->figure && (!operand->group->incomplete || operand->figure->fact ||
				   !(operand->figure->metric->flags & GPUPERF_METRIC_ADDITIVE));
}

static bool is_sure(const struct operand *operand)
{
	return operand->unit && operand->figure && operand->figure->state <= GPUPERF_VALUE_SCALED &&
	       is_whole(operand) && operand->group->runs == operand->unit->runs;
}

/* A count and a real under one symbol are both shown as reals. */
static void fill_values(struct gpuperf_change *change, const struct operand operands[2])
{
	for (size_t i = 0; i < 2; i++) {
		const struct gp_figure *figure = operands[i].figure;

		if (figure && (!change->metric || figure->metric->flags & ~change->metric->flags &
						  GPUPERF_METRIC_REAL))
			change->metric = figure->metric;
	}
	for (size_t i = 0; i < 2; i++) {
		const struct gp_figure *figure = operands[i].figure;

		change->states[i] = figure ? figure->state : GPUPERF_VALUE_UNMEASURED;
		if (!figure)
			continue;
		change->runs[i] = operands[i].group->runs;
		change->values[i] = figure->value;
		if (change->metric->flags & GPUPERF_METRIC_REAL)
			change->values[i].real = figure->spread.mean;
	}
}

static long double gain_between(const struct operand *a, const struct operand *b)
{
	return is_whole(a) && is_whole(b) ? value_of(b->figure) - value_of(a->figure) : NAN;
}

static int add_change(struct gpuperf_diff *diff, const struct operand operands[2])
{
	long double before = value_of(operands->figure), rate = rate_of(operands->figure);
	long double gain = gain_between(&operands[0], &operands[1]);
	const struct operand *a = &operands[0], *b = &operands[1];
	const char *name = (a->group ?: b->group)->name;
	uint32_t flags = diff->sides[0].flags;
	struct gpuperf_change change = {
		.unit = (a->unit ?: b->unit)->title,
		.change = (double)gain,
		.percent = percent_of(gain, before),
		.rate_percent = percent_of(rate_of(b->figure) - rate, rate),
		.noise = isnan(gain) ? NAN : noise_between(a->figure, b->figure),
		.comparable = is_sure(a) && is_sure(b),
		.region = flags & GPUPERF_QUERY_PER_REGION ? name : NULL,
		.process = flags & GPUPERF_QUERY_PER_PROCESS ? name : NULL,
	};
	char note[256] = "";

	change.noise_percent = percent_of(change.noise, before);
	fill_values(&change, operands);
	for (size_t i = 0; i < 2; i++) {
		note_operand(&operands[i], i, a->figure, note, sizeof(note));
		if (diff->sides[i].open_spans ||
		    (operands[i].unit && operands[i].unit->sampling->cut_short)) {
			append_note(note, sizeof(note), i, "cut short");
			change.comparable = false;
		}
	}

	if (!gp_extend(&diff->changes, diff->nr_changes))
		return gp_no_memory();
	change.note = *note ? strdup(note) : NULL;
	diff->changes[diff->nr_changes++] = change;
	return *note && !change.note ? gp_no_memory() : 0;
}

static int compare_figures(const void *left, const void *right)
{
	const struct gpuperf_metric *a = (*(struct gp_figure *const *)left)->metric;
	const struct gpuperf_metric *b = (*(struct gp_figure *const *)right)->metric;

	return strcmp(a->symbol, b->symbol) ?: strcmp(a->units, b->units);
}

/* Take from @count figures, sorted by symbol and units, the one that is like @figure. */
static struct gp_figure *take_partner(struct gp_figure **sorted, size_t count,
				      struct gp_figure *figure)
{
	struct gp_figure **found = (struct gp_figure **)bsearch((const void *)&figure,
								(const void *)sorted, count,
								sizeof(*sorted), compare_figures);

	if (!found || (*found)->paired)
		return NULL;
	(*found)->paired = true;
	return *found;
}

static int compare_groups(struct gpuperf_diff *diff, struct operand operands[2])
{
	struct gp_group *a = operands[0].group, *b = operands[1].group;
	size_t count = b ? b->nr_figures : 0;
	struct gp_figure **sorted = (struct gp_figure **)calloc(count + 1, sizeof(*sorted));
	int err = 0;

	if (!sorted)
		return gp_no_memory();
	for (size_t i = 0; i < count; i++)
		sorted[i] = &b->figures[i];
	qsort((void *)sorted, count, sizeof(*sorted), compare_figures);

	for (size_t i = 0; !err && a && i < a->nr_figures; i++) {
		operands[0].figure = &a->figures[i];
		operands[1].figure = take_partner(sorted, count, &a->figures[i]);
		err = add_change(diff, operands);
	}
	operands[0].figure = NULL;
	for (size_t i = 0; !err && i < count; i++) {
		operands[1].figure = &b->figures[i];
		err = b->figures[i].paired ? 0 : add_change(diff, operands);
	}
	free((void *)sorted);
	return err;
}

/* One of @a and @b may be NULL. */
static int compare_units(struct gpuperf_diff *diff, struct gp_compared_unit *a,
			 struct gp_compared_unit *b)
{
	struct gp_compared_unit *first = a ?: b;
	struct gpuperf_text title = gp_stream_title(first->sampling);
	struct gpuperf_text other = gp_stream_title((b ?: a)->sampling);
	struct operand operands[2] = { { a }, { b } };
	bool same = !strcmp(title.text, other.text);
	int err = 0;

	snprintf(first->title, sizeof(first->title), "%s%s%s", title.text, same ? "" : " / ",
		 same ? "" : other.text);

	for (size_t i = 0; !err && a && i < a->nr_groups; i++) {
		operands[0].group = a->groups[i];
		operands[1].group = gp_find_group(b, a->groups[i]->name);
		err = compare_groups(diff, operands);
	}
	operands[0].group = NULL;
	for (size_t i = 0; !err && b && i < b->nr_groups; i++) {
		operands[1].group = b->groups[i];
		err = gp_find_group(a, b->groups[i]->name) ? 0 : compare_groups(diff, operands);
	}
	return err;
}

static int judge_side(const struct gp_side *side, const char *name)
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
	struct gp_side *a = &diff->sides[0], *b = &diff->sides[1];
	int err = gp_analysis_find_metrics(a->analysis, b->analysis, gp_is_fact_or_reason) ?:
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

	gp_side_release(&diff->sides[0]);
	gp_side_release(&diff->sides[1]);
	for (size_t i = 0; i < diff->nr_changes; i++)
		free((void *)diff->changes[i].note);
	free(diff->changes);
	free(diff);
}
