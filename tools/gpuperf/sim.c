// SPDX-License-Identifier: MIT
/* gpuperf sim: add and remove simulated GPUs. */

#include "cli.h"

static int add(const char *spec)
{
	int index = gpuperf_sim_add(spec);

	if (index >= 0)
		printf("/dev/gpuperf%d\n", index);
	return index;
}

static int remove_one(const char *name)
{
	int index = gpuperf_device_find(name);

	return index < 0 ? index : gpuperf_sim_remove(index);
}

static int run(struct options *options)
{
	static const char * const actions[] = { "add", "remove", NULL };
	int action = choose("sim", options->args[0], actions);

	if (action < 0)
		return EXIT_USAGE;
	for (int i = 1; i < options->nr_args; i++)
		if ((action ? remove_one(options->args[i]) : add(options->args[i])) < 0)
			return fail_library();
	return EXIT_SUCCESS;
}

const struct verb sim_verb = {
	.name = "sim",
	.operands = "add MODEL[:PCIID][,KEY=VALUE]... | remove N...",
	.summary = "Add or remove a simulated GPU",
	.examples = "  gpuperf sim add dg2 navi31\n"
		    "  gpuperf sim add dg2:0x56a5\n"
		    "  gpuperf sim remove 0\n",
	.min_args = 2,
	.max_args = GPUPERF_MAX_DEVICES,
	.run = run,
};
