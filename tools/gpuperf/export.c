// SPDX-License-Identifier: MIT
/* gpuperf export: convert a recording. */

#include <string.h>
#include <strings.h>

#include "cli.h"

/* A name may also end in a dot and a format's own name. */
static const struct {
	const char *ending;
	enum gpuperf_export_format format;
} usual_endings[] = {
	{ ".htm", GPUPERF_EXPORT_HTML },
	{ ".pftrace", GPUPERF_EXPORT_PERFETTO },
	{ ".perfetto-trace", GPUPERF_EXPORT_PERFETTO },
	{ "i915_perf.record", GPUPERF_EXPORT_I915_PERF },
	{ "xe_perf.record", GPUPERF_EXPORT_XE_PERF },
};

/* Returns the format, or complains and returns -1. */
static int format_of_file(const char *path)
{
	const char *dot = strrchr(path, '.'), *name;
	size_t length = strlen(path);

	for (int format = 0; dot && (name = gpuperf_export_name(format)); format++)
		if (!strcasecmp(dot + 1, name))
			return format;
	for (size_t i = 0; i < ARRAY_SIZE(usual_endings); i++) {
		size_t size = strlen(usual_endings[i].ending);

		if (length >= size && !strcasecmp(path + length - size, usual_endings[i].ending))
			return usual_endings[i].format;
	}
	say("export needs --to FORM, or a name such as game.html: '%s' tells no format", path);
	if (dot && (!strcasecmp(dot, ".csv") || !strcasecmp(dot, ".json")))
		say("for results in that format, use 'gpuperf report --format %s'", dot + 1);
	return -1;
}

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
	int format = options->to ? choose_format("--to", options->to, gpuperf_export_name) :
				   format_of_file(options->output.path);
	struct gpuperf_sink *exporter = NULL;
	struct gpuperf_source *source = NULL;
	int status;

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
	.examples = "  gpuperf export game.gpr -o game.html\n"
		    "  gpuperf export game.gpr -I 1ms -o game.pftrace\n"
		    "  gpuperf export stalls.gpr --to folded --code shaders.txt -o stacks\n"
		    "  gpuperf export all.gpr -D 0 --to i915-perf -o i915_perf.record\n",
	.options = OPTS_SELECT | OPT(INTERVAL) | OPT(TIME) | OPT(CODE) | OPT(TO) | OPT(OUTPUT) |
		   OPT(QUIET),
	.required = OPT(OUTPUT),
	.min_args = 1,
	.max_args = 1,
	.run = run_export,
};
