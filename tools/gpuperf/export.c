// SPDX-License-Identifier: MIT
/* gpuperf export: convert a recording. */

#include "cli.h"

static int add(void *exporter, const struct gpuperf_event *event)
{
	return gpuperf_export_add(exporter, event);
}

static int note(void *exporter, const char *text)
{
	gpuperf_export_note(exporter, text);
	return 0;
}

static int finish(void *exporter)
{
	int ret = gpuperf_export_finish(exporter);

	for (size_t i = 0; gpuperf_export_notice(exporter, i); i++)
		say("%s", gpuperf_export_notice(exporter, i));
	return ret;
}

static int run(struct options *options)
{
	static const char * const formats[] = { "perfetto", "html", "i915-perf", "xe-perf", NULL };
	struct gpuperf_query query = {
		.size = sizeof(query),
		.metrics = options->output.metrics,
		.interval_ns = options->output.interval_ns,
		.from_ns = options->output.from_ns,
		.to_ns = options->output.to_ns,
	};
	struct sink sink = { .event = add, .notice = note, .finish = finish };
	int status, format = choose("--to", options->to, formats);
	struct gpuperf_export *exporter = NULL;
	struct gpuperf_source *source = NULL;

	if (format < 0)
		return EXIT_USAGE;

	if (gpuperf_recording_check_output(options->args[0], options->output.path) ||
	    gpuperf_export_open(format, options->output.path, &query, &exporter) ||
	    gpuperf_recording_open(options->args[0], &options->request, &source)) {
		status = fail_library();
	} else {
		sink.data = exporter;
		status = run_file(source, &sink);
	}
	gpuperf_export_close(exporter);
	gpuperf_source_close(source);
	return status;
}

const struct verb export_verb = {
	.name = "export",
	.operands = "FILE",
	.summary = "Convert a recording for Perfetto, a browser or IGT",
	.examples = "  gpuperf export game.gpr --to html -o game.html\n"
		    "  gpuperf export game.gpr --to perfetto -I 1ms -o game.pftrace\n"
		    "  gpuperf export all.gpr -D 0 --to i915-perf -o i915_perf.record\n",
	.options = OPTS_SELECT | OPT(INTERVAL) | OPT(TIME) | OPT(TO) | OPT(OUTPUT) | OPT(QUIET),
	.required = OPT(TO) | OPT(OUTPUT),
	.min_args = 1,
	.max_args = 1,
	.run = run,
};
