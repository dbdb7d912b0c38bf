// SPDX-License-Identifier: MIT
/* gpuperf diff: the totals of two recordings, side by side. */

#include <string.h>

#include "cli.h"

struct side {
	struct gpuperf_diff *diff;
	unsigned int index;
};

static int add(void *data, const struct gpuperf_event *event)
{
	const struct side *side = data;

	return gpuperf_diff_add(side->diff, side->index, event);
}

static int compare(const struct options *options, struct gpuperf_diff *diff,
		   struct gpuperf_source **sources)
{
	struct gpuperf_sheet *sheet;

	for (unsigned int i = 0; i < 2; i++)
		if (gpuperf_recording_open(options->args[i], &options->request, &sources[i]))
			return fail_library();

	for (unsigned int i = 0; i < 2; i++) {
		struct sink sink = { .event = add, .data = &(struct side){ diff, i } };

		if (run_file(sources[i], &sink))
			return EXIT_FAILURE;
	}
	return gpuperf_diff_finish(diff, &sheet) ? fail_library() : show_sheet(options, sheet);
}

static int run(struct options *options)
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

	status = compare(options, diff, sources);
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
	.run = run,
};
