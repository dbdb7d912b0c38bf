// SPDX-License-Identifier: MIT
/* gpuperf attach and detach: real GPUs. */

#include "cli.h"

static int run_attach(struct options *options)
{
	int index = gpuperf_pci_attach(options->args[0]);

	if (index < 0)
		return fail_library();
	printf("/dev/gpuperf%d\n", index);
	return EXIT_SUCCESS;
}

static int run_detach(struct options *options)
{
	return gpuperf_pci_detach(options->args[0]) ? fail_library() : EXIT_SUCCESS;
}

const struct verb attach_verb = {
	.name = "attach",
	.operands = "ADDRESS",
	.summary = "Make the GPU at a PCI address measurable",
	.examples = "  lspci -d ::0300\n"
		    "  sudo gpuperf attach 03:00.0\n",
	.min_args = 1,
	.max_args = 1,
	.run = run_attach,
};

const struct verb detach_verb = {
	.name = "detach",
	.operands = "ADDRESS",
	.summary = "Let go of the GPU at a PCI address",
	.examples = "  sudo gpuperf detach 03:00.0\n",
	.min_args = 1,
	.max_args = 1,
	.run = run_detach,
};
