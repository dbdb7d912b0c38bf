// SPDX-License-Identifier: MIT
/* Results and lists, through the library's writers. */

#include <unistd.h>

#include "cli.h"

struct results {
	struct gpuperf_output *output;
	size_t notices;
};

static int say_notices(struct results *results, int ret)
{
	while (gpuperf_output_notice(results->output, results->notices))
		say("%s", gpuperf_output_notice(results->output, results->notices++));
	return ret;
}

static int add(void *data, const struct gpuperf_event *event)
{
	struct results *results = data;

	return say_notices(results, gpuperf_output_add(results->output, event));
}

static int finish(void *data)
{
	struct results *results = data;

	return say_notices(results, gpuperf_output_finish(results->output));
}

int show_results(const struct options *options, struct gpuperf_source *source)
{
	struct results results = { 0 };
	const struct sink sink = { .event = add, .finish = finish, .data = &results };
	struct gpuperf_output_options output = options->output;
	int status;

	/* Units start one after another, and stall samples are dated late: neither adds a row. */
	if (!source)
		output.to_ns = intervals_span(options);
	if (gpuperf_output_open(&output, &results.output))
		return fail_library();

	/* Rows that arrive at a terminal are progress enough. */
	if (options->given & (OPT(INTERVAL) | OPT(EACH)) && isatty(STDOUT_FILENO))
		progress_disable();

	status = source ? run_file(source, &sink) : run_live(options, &sink);
	gpuperf_output_close(results.output);
	return status;
}

int show_sheet(const struct options *options, struct gpuperf_sheet *sheet)
{
	int ret;

	progress_clear();
	ret = gpuperf_sheet_write(sheet, options->output.format, stdout);
	gpuperf_sheet_free(sheet);
	return ret ? fail_library() : EXIT_SUCCESS;
}
