// SPDX-License-Identifier: MIT
/* gpuperf diff: the totals of two recordings, side by side. */

#include <errno.h>
#include <string.h>

#include "changes.h"
#include "gate.h"

/* A comparison that fails its verdict is still shown, before the failure. */
static int show_and_judge(const struct options *options, const struct gates *gates,
			  struct gpuperf_diff *diff)
{
	const struct gpuperf_change *changes;
	size_t count;
	int ret = gpuperf_diff_finish(diff, &changes, &count), status;

	status = count ? show_changes(options, changes, count) : 0;
	if (status)
		return status;

	/* The reasons come after the table, also in a log that has both. */
	fflush(stdout);
	status = ret ? fail_library() : EXIT_SUCCESS;
	if (!gates->count || (ret && ret != -ENODATA))
		return status;
	return (count && gates_judge(gates, changes, count)) || ret ? EXIT_GATE : EXIT_SUCCESS;
}

static int read_recordings(const struct options *options, struct gpuperf_diff *diff,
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
	return EXIT_SUCCESS;
}

static int compare_recordings(const struct options *options, const struct gates *gates,
			      const char *metrics)
{
	struct gpuperf_query query = {
		.size = sizeof(query),
		.flags = options->output.flags,
		.metrics = metrics,
		.from_ns = options->output.from_ns,
		.to_ns = options->output.to_ns,
	};
	struct gpuperf_source *sources[2] = {};
	struct gpuperf_diff *diff;
	int status;

	if (gpuperf_diff_new(&query, &diff))
		return fail_library();

	status = read_recordings(options, diff, sources) ?: show_and_judge(options, gates, diff);
	gpuperf_diff_free(diff);
	gpuperf_source_close(sources[0]);
	gpuperf_source_close(sources[1]);
	return status;
}

static int run_diff(struct options *options)
{
	static struct gates gates;
	char *metrics;
	int status;

	if (!strcmp(options->args[0], "-") && !strcmp(options->args[1], "-"))
		return fail_usage("only one of the two recordings can come from standard input");
	if (gates_parse(options, &gates))
		return EXIT_USAGE;

	metrics = gates_metrics(&gates, options->output.metrics);
	status = metrics ? compare_recordings(options, &gates, metrics) : fail("out of memory");
	free(metrics);
	return status;
}

const struct verb diff_verb = {
	.name = "diff",
	.operands = "A B",
	.summary = "Compare the totals of two recordings",
	.examples = "  gpuperf diff before.gpr after.gpr\n"
		    "  gpuperf diff before.gpr after.gpr --fail-if 'total.busy_time>5%'\n"
		    "  gpuperf diff game.gpr.old game.gpr -m GpuBusy --time 5s, --format csv\n",
	.options = OPTS_SELECT | OPT(TIME) | OPT(FORMAT) | OPT(QUIET) | OPT(FAIL_IF) |
		   OPT(REGIONS) | OPT(PER_PROCESS),
	.min_args = 2,
	.max_args = 2,
	.run = run_diff,
};
