// SPDX-License-Identifier: MIT
/* Results and lists, through the library's writers. */

#include <unistd.h>

#include "cli.h"

static int add(void *output, const struct gpuperf_event *event)
{
	return gpuperf_output_add(output, event);
}

static int finish(void *output)
{
	int ret = gpuperf_output_finish(output);

	for (size_t i = 0; gpuperf_output_notice(output, i); i++)
		say("%s", gpuperf_output_notice(output, i));
	return ret;
}

int show_results(const struct options *options, struct gpuperf_source *source)
{
	struct sink sink = { .event = add, .finish = finish };
	struct gpuperf_output *output;
	int status;

	if (gpuperf_output_open(&options->output, &output))
		return fail_library();

	/* Rows that arrive at a terminal are progress enough. */
	if (options->given & (OPT(INTERVAL) | OPT(EACH)) && isatty(STDOUT_FILENO))
		progress_disable();

	sink.data = output;
	status = source ? run_file(source, &sink) : run_live(options, &sink);
	gpuperf_output_close(output);
	return status;
}

int show_sheet(const struct options *options, struct gpuperf_sheet *sheet)
{
	int ret = gpuperf_sheet_write(sheet, options->output.format, stdout);

	gpuperf_sheet_free(sheet);
	return ret ? fail_library() : EXIT_SUCCESS;
}
