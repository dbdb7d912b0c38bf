// SPDX-License-Identifier: MIT
/* gpuperf index: make a large metric file quick to open. */

#include "cli.h"

static int run_index(struct options *options)
{
	if (!options->nr_args)
		return fail_usage("index needs a metric file");
	return gpuperf_index_metric_file(options->args[0]) ? fail_library() : EXIT_SUCCESS;
}

const struct verb index_verb = {
	.name = "index",
	.operands = "FILE",
	.summary = "Make a large metric file quick to open",
	.examples = "  gpuperf index my-metrics/oa-acmgt3.xml\n",
	.max_args = 1,
	.run = run_index,
};
