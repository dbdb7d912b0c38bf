// SPDX-License-Identifier: MIT

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "changes.h"
#include "common/quote.h"

#define VALUE_WIDTH	10
#define PERCENT_WIDTH	7
#define INDENT		2

/* A change, and which unit, region or process it is of. */
struct entry {
	const struct gpuperf_change *change;
	size_t place;
};

struct layout {
	size_t width;
	size_t names;
	bool rates;
	bool noise;
};

double change_percent(const struct gpuperf_change *change)
{
	return isnan(change->percent) ? change->change * INFINITY : change->percent;
}

struct gpuperf_text change_place(const struct gpuperf_change *change)
{
	struct gpuperf_text place;
	char text[sizeof(place.text)];

	snprintf(text, sizeof(text), "%s%s%s%s%s", change->unit, change->region ? ", region " : "",
		 change->region ?: "", change->process ? ", process " : "", change->process ?: "");
	gpuperf_printable(place.text, sizeof(place.text), text);
	return place;
}

/* What cannot be compared goes last. */
static double size_of_change(const struct gpuperf_change *change)
{
	return fmax(fabs(change_percent(change)), -1);
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;
	double x = size_of_change(a->change), y = size_of_change(b->change);

	if (a->place != b->place)
		return a->place < b->place ? -1 : 1;
	return (x < y) - (x > y) ?: (a->change > b->change) - (a->change < b->change);
}

static struct entry *sort_changes(const struct gpuperf_change *changes, size_t count)
{
	struct entry *entries = calloc(count, sizeof(*entries));
	size_t place = 0;

	for (size_t i = 0; entries && i < count; i++) {
		place += i && (changes[i].unit != changes[i - 1].unit ||
			       changes[i].region != changes[i - 1].region ||
			       changes[i].process != changes[i - 1].process);
		entries[i] = (struct entry){ &changes[i], place };
	}
	if (entries)
		qsort(entries, count, sizeof(*entries), compare_entries);
	return entries;
}

static bool exceeds_noise(const struct gpuperf_change *change)
{
	return fabs(change->change) > change->noise;
}

static void put_change(struct sheet *sheet, const struct options *options,
		       const struct gpuperf_change *change)
{
	sheet_text(sheet, change->unit);
	sheet_text(sheet, change->metric->symbol);
	for (size_t i = 0; i < 2; i++) {
		if (!GPUPERF_HAS_VALUE(change->states[i]))
			sheet_real(sheet, NAN);
		else if (change->metric->flags & GPUPERF_METRIC_REAL)
			sheet_real(sheet, change->values[i].real);
		else
			sheet_count(sheet, change->values[i].integer);
	}
	sheet_real(sheet, change->change);
	sheet_real(sheet, change->percent);
	sheet_real(sheet, change->rate_percent);
	sheet_text(sheet, change->metric->units);
	sheet_text(sheet, change->note);

	sheet_count(sheet, change->runs[0]);
	sheet_count(sheet, change->runs[1]);
	sheet_real(sheet, change->noise);
	sheet_real(sheet, change->noise_percent);
	if (isnan(change->noise))
		sheet_text(sheet, NULL);
	else
		sheet_flag(sheet, exceeds_noise(change));

	if (options->given & OPT(REGIONS))
		sheet_text(sheet, change->region);
	if (options->given & OPT(PER_PROCESS)) {
		sheet_text(sheet, NULL);
		sheet_text(sheet, change->process);
	}
}

static int show_as_sheet(const struct options *options, const struct entry *entries, size_t count)
{
	const char *columns[18] = {
		"unit", "metric", "a", "b", "change", "percent", "rate_percent", "units", "note",
		"runs_a", "runs_b", "noise", "noise_percent", "exceeds_noise",
	};
	size_t used = 0;
	struct sheet *sheet;

	while (columns[used])
		used++;
	if (options->given & OPT(REGIONS))
		columns[used++] = "region";
	if (options->given & OPT(PER_PROCESS)) {
		columns[used++] = "pid";
		columns[used++] = "process";
	}

	sheet = sheet_new(columns);
	for (size_t i = 0; i < count; i++)
		put_change(sheet, options, entries[i].change);
	return show_sheet(options, sheet);
}

static size_t figures_width(const struct layout *layout)
{
	return 2 * (2 + VALUE_WIDTH) + (1 + layout->rates + layout->noise) * (2 + PERCENT_WIDTH) +
	       (layout->noise ? 2 : 0);
}

/* There is no room for a word of units, such as "threads", and the name mostly says it. */
static void print_value(const struct gpuperf_change *change, size_t side)
{
	const struct gpuperf_metric *metric = change->metric;
	double value = metric->flags & GPUPERF_METRIC_REAL ? change->values[side].real :
							     (double)change->values[side].integer;
	struct gpuperf_text shown = { "-" };

	if (GPUPERF_HAS_VALUE(change->states[side]))
		shown = gpuperf_quantity_text(value, gpuperf_quantity_units(metric->units));
	printf("  %*s", VALUE_WIDTH, shown.text);
}

static void print_percent(double percent, bool sign)
{
	char text[32] = "-";

	if (fabs(percent) >= 9999.5)
		stpcpy(text, percent > 0 ? ">9999%" : "<-9999%");
	else if (!isnan(percent))
		snprintf(text, sizeof(text), sign && percent != 0 ? "%+.*f%%" : "%.*f%%",
			 fabs(percent) < 999.95, percent);
	printf("  %*s", PERCENT_WIDTH, text);
}

static void print_change(const struct gpuperf_change *change, const struct layout *layout)
{
	size_t at = INDENT + layout->names + figures_width(layout), width;
	bool marked = exceeds_noise(change);
	char name[1024];

	width = gp_text_width(gpuperf_printable(name, sizeof(name), change->metric->symbol));
	printf("%*s%s%s%*s", INDENT, "", name, width > layout->names ? "\n" : "",
	       (int)(width > layout->names ? INDENT + layout->names : layout->names - width), "");
	print_value(change, 0);
	print_value(change, 1);
	print_percent(change_percent(change), true);
	if (layout->rates)
		print_percent(change->rate_percent, true);
	if (layout->noise)
		print_percent(change->noise_percent, false);
	fputs(marked ? " *" : "", stdout);

	if (change->note && at + 2 + strlen(change->note) <= layout->width)
		printf("%s  %s", layout->noise && !marked ? "  " : "", change->note);
	putchar('\n');
	if (change->note && at + 2 + strlen(change->note) > layout->width)
		write_wrapped(stdout, change->note, printf("%*s", 2 * INDENT, ""), 2UL * INDENT,
			      layout->width);
}

static void print_heading(const struct gpuperf_change *change, const struct layout *layout)
{
	write_wrapped(stdout, change_place(change).text, 0, 0, layout->width);
	printf("%*s%-*s  %*s  %*s  %*s", INDENT, "", (int)layout->names, "metric", VALUE_WIDTH, "a",
	       VALUE_WIDTH, "b", PERCENT_WIDTH, "change");
	if (layout->rates)
		printf("  %*s", PERCENT_WIDTH, "rate");
	if (layout->noise)
		printf("  %*s", PERCENT_WIDTH, "noise");
	putchar('\n');
}

/* A process has no sensors, and few use every class of engine that some GPU has. */
static bool applies(const struct gpuperf_change *change)
{
	return !change->process || GPUPERF_HAS_VALUE(change->states[0]) ||
	       GPUPERF_HAS_VALUE(change->states[1]);
}

static void show_as_table(const struct options *options, const struct entry *entries, size_t count)
{
	struct layout layout = { table_width(options), strlen("metric") };
	unsigned int runs[2] = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct gpuperf_change *change = entries[i].change;

		layout.names = MAX(layout.names, strlen(change->metric->symbol));
		layout.rates |= !isnan(change->rate_percent);
		layout.noise |= !isnan(change->noise);
		runs[0] = MAX(runs[0], change->runs[0]);
		runs[1] = MAX(runs[1], change->runs[1]);
	}
	layout.names = MIN(layout.names, layout.width - INDENT - figures_width(&layout));

	progress_clear();
	for (size_t i = 0; i < count; i++) {
		if (!i || entries[i].place != entries[i - 1].place) {
			fputs(i ? "\n" : "", stdout);
			print_heading(entries[i].change, &layout);
		}
		if (applies(entries[i].change))
			print_change(entries[i].change, &layout);
	}
	if (layout.noise)
		printf("\nMeans of %u and %u runs. A * marks a change that exceeds the noise.\n",
		       runs[0], runs[1]);
	else
		printf("\nThe noise is unknown; to measure it, record several runs with -r.\n");
}

int show_changes(const struct options *options, const struct gpuperf_change *changes, size_t count)
{
	struct entry *entries = sort_changes(changes, count);
	int status = EXIT_SUCCESS;

	if (!entries)
		return fail("out of memory");
	if (options->output.format == GPUPERF_OUTPUT_TABLE)
		show_as_table(options, entries, count);
	else
		status = show_as_sheet(options, entries, count);
	free(entries);
	return status;
}
