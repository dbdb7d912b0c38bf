// SPDX-License-Identifier: MIT
/* gpuperf report: the results of a recording. */

#include "cli.h"

static int run_report(struct options *options)
{
	struct gpuperf_source *source;
	int status;

	if (options->given & OPT(HEADER) && options->given & (OPTS_RESULTS & ~OPT(FORMAT)))
		return fail_usage("--header prints no results; leave out the options for those");
	if (options->given & OPT(HEADER))
		return show_header(options, options->args[0]);

	/* Who owns a moment may depend on any report before it. */
	if (!(options->output.flags & ~(GPUPERF_OUTPUT_EACH | GPUPERF_OUTPUT_PER_INSTANCE |
					GPUPERF_OUTPUT_WALL_CLOCK))) {
		options->request.from_ns = options->output.from_ns;
		options->request.to_ns = options->output.to_ns;
	}
	if (gpuperf_recording_check_output(options->args[0], options->output.path) ||
	    gpuperf_recording_open(options->args[0], &options->request, &source))
		return fail_library();

	status = show_results(options, source);
	gpuperf_source_close(source);
	return status;
}

const struct verb report_verb = {
	.name = "report",
	.operands = "FILE",
	.summary = "Show the metrics in a recording by gpuperf, i915-perf or xe-perf",
	.examples = "  gpuperf report game.gpr\n"
		    "  gpuperf report game.gpr -I 100ms -m GpuBusy --time 2s,3s\n"
		    "  gpuperf report game.gpr --per-context\n"
		    "  gpuperf report game.gpr --header\n"
		    "  gpuperf report i915_perf.record --each --format csv\n",
	.options = OPTS_SELECT | OPTS_RESULTS | OPT(TIME) | OPT(HEADER) | OPT(QUIET),
	.min_args = 1,
	.max_args = 1,
	.run = run_report,
};
