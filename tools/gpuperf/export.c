// SPDX-License-Identifier: MIT
/* gpuperf export: convert a recording. */

#include "cli.h"

static int run_export(struct options *options)
{
	struct gpuperf_query query = {
		.size = sizeof(query),
		.metrics = options->output.metrics,
		.interval_ns = options->output.interval_ns,
		.from_ns = options->output.from_ns,
		.to_ns = options->output.to_ns,
		.code = options->output.code,
	};
	int status, format = choose_format("--to", options->to, gpuperf_export_name);
	struct gpuperf_sink *exporter = NULL;
	struct gpuperf_source *source = NULL;

	if (format < 0)
		return EXIT_USAGE;

	if (gpuperf_recording_check_output(options->args[0], options->output.path) ||
	    gpuperf_export_open(format, options->output.path, &query, &exporter) ||
	    gpuperf_recording_open(options->args[0], &options->request, &source))
		status = fail_library();
	else
		status = run_file(source, exporter);
	gpuperf_sink_close(exporter);
	gpuperf_source_close(source);
	return status;
}

const struct verb export_verb = {
	.name = "export",
	.operands = "FILE",
	.summary = "Convert a recording for Perfetto, a browser, a flame graph or IGT",
	.examples = "  gpuperf export game.gpr --to html -o game.html\n"
		    "  gpuperf export game.gpr --to perfetto -I 1ms -o game.pftrace\n"
		    "  gpuperf export stalls.gpr --to folded --code shaders.txt -o stacks\n"
		    "  gpuperf export all.gpr -D 0 --to i915-perf -o i915_perf.record\n",
	.options = OPTS_SELECT | OPT(INTERVAL) | OPT(TIME) | OPT(CODE) | OPT(TO) | OPT(OUTPUT) |
		   OPT(QUIET),
	.required = OPT(TO) | OPT(OUTPUT),
	.min_args = 1,
	.max_args = 1,
	.run = run_export,
};
