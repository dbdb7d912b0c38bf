// SPDX-License-Identifier: MIT
/* gpuperf stat: totals or intervals from live GPUs. */

#include "cli.h"

static int run_stat(struct options *options)
{
	if (!options->command && !(options->given & (OPT(DURATION) | OPT(COUNT) | OPT(INTERVAL))))
		options->duration_ns = NS_PER_S;
	if (options->command)
		options->request.flags |= GPUPERF_REQUEST_PROCESSES;
	if (options->given & OPT(PER_CONTEXT))
		options->request.flags |= GPUPERF_REQUEST_PROCESSES | GPUPERF_REQUEST_NAME_CONTEXTS;
	if (options->given & OPT(PER_PROCESS))
		options->request.flags |= GPUPERF_REQUEST_WATCH | GPUPERF_REQUEST_PROCESSES |
					  GPUPERF_REQUEST_NEED_PROCESSES;
	return show_results(options, NULL);
}

const struct verb stat_verb = {
	.name = "stat",
	.summary = "Print totals or intervals, by default for one second",
	.examples = "  gpuperf stat -s RenderBasic -- ./game\n"
		    "  gpuperf stat -m GpuBusy,AvgGpuCoreFrequency -I 1s\n"
		    "  gpuperf stat -s RenderBasic,ComputeBasic -d 5s --format json\n"
		    "  gpuperf stat --per-process -d 5s\n"
		    "  gpuperf stat --regions -m gpu.busy -- ./game\n"
		    "  gpuperf stat -r 5 -m 'gpu.*' -- ./bench\n"
		    "  gpuperf stat -u stall -d 2s\n"
		    "  gpuperf stat -D all -I 15s --yield --format openmetrics -o gpuperf.prom\n",
	.options = OPTS_LIVE | OPTS_RESULTS | OPT(REPEAT),
	.takes_command = true,
	.run = run_stat,
};
