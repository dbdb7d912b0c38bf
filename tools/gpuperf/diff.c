// SPDX-License-Identifier: MIT
/* gpuperf diff: the totals of two recordings, side by side. */

#include <math.h>
#include <string.h>

#include "cli.h"

static void put_change(struct sheet *sheet, const struct gpuperf_change *change)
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
}

/* A comparison that fails its verdict is still shown, before the failure. */
static int show_changes(const struct options *options, struct gpuperf_diff *diff)
{
	static const char *const columns[] = {
		"unit", "metric", "a", "b", "change", "percent", "rate_percent", "units", "note",
		NULL
	};
	const struct gpuperf_change *changes;
	struct sheet *sheet;
	size_t count;
	int ret = gpuperf_diff_finish(diff, &changes, &count);

	if (!count)
		return fail_library();

	sheet = sheet_new(columns);
	for (size_t i = 0; i < count; i++)
		put_change(sheet, &changes[i]);
	return show_sheet(options, sheet) ?: ret ? fail_library() : EXIT_SUCCESS;
}

static int compare_recordings(const struct options *options, struct gpuperf_diff *diff,
			      struct gpuperf_source **sources)
{
	for (unsigned int i = 0; i < 2; i++)
		if (gpuperf_recording_open(options->args[i], &options->request, &sources[i]))
			return fail_library();

	for (unsigned int i = 0; i < 2; i++) {
		struct gpuperf_sink *sink;
		int status;

		if (gpuperf_diff_sink(diff, i, &sink))
			return fail_library();
		status = run_file(sources[i], sink);
		gpuperf_sink_close(sink);
		if (status)
			return EXIT_FAILURE;
	}
	return show_changes(options, diff);
}

static int run_diff(struct options *options)
{
	struct gpuperf_query query = {
		.size = sizeof(query),
		.metrics = options->output.metrics,
		.from_ns = options->output.from_ns,
		.to_ns = options->output.to_ns,
	};
	struct gpuperf_source *sources[2] = {};
	struct gpuperf_diff *diff;
	int status;

	if (!strcmp(options->args[0], "-") && !strcmp(options->args[1], "-"))
		return fail_usage("only one of the two recordings can come from standard input");
	if (gpuperf_diff_new(&query, &diff))
		return fail_library();

	status = compare_recordings(options, diff, sources);
	gpuperf_diff_free(diff);
	gpuperf_source_close(sources[0]);
	gpuperf_source_close(sources[1]);
	return status;
}

const struct verb diff_verb = {
	.name = "diff",
	.operands = "A B",
	.summary = "Compare the totals of two recordings",
	.examples = "  gpuperf diff before.gpr after.gpr\n"
		    "  gpuperf diff game.gpr.old game.gpr -m GpuBusy --time 5s, --format csv\n",
	.options = OPTS_SELECT | OPT(TIME) | OPT(FORMAT) | OPT(QUIET),
	.min_args = 2,
	.max_args = 2,
	.run = run_diff,
};
