// SPDX-License-Identifier: MIT
/* Results and lists, through the library's writers. */

#include <errno.h>
#include <math.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "cli.h"

size_t table_width(const struct options *options)
{
	struct winsize size;

	if (options->output.path || ioctl(STDOUT_FILENO, TIOCGWINSZ, &size))
		return GPUPERF_TABLE_WIDTH;
	return MAX(size.ws_col, GPUPERF_TABLE_WIDTH);
}

int show_results(const struct options *options, struct gpuperf_source *source)
{
	struct gpuperf_output_options output = options->output;
	struct gpuperf_sink *sink;
	int status;

	output.width = table_width(options);
	/* A reader that attaches gets the holder's set, whatever it asks for. */
	if (!source && !(options->given & OPT(ATTACH)))
		output.flags |= GPUPERF_OUTPUT_REQUESTED;
	if (gpuperf_output_open(&output, &sink))
		return fail_library();

	/* Rows that arrive at a terminal are progress enough. */
	if (options->given & (OPT(INTERVAL) | OPT(EACH)) && isatty(STDOUT_FILENO))
		progress_disable();

	status = source ? run_file(source, sink) : run_live(options, sink);
	gpuperf_sink_close(sink);
	return status;
}

double column_value(const struct gpuperf_column *column, size_t row)
{
	if (!GPUPERF_HAS_VALUE(column->states[row]))
		return NAN;
	return column->metric->flags & GPUPERF_METRIC_REAL ? column->values[row].real :
							     (double)column->values[row].integer;
}

int show_sheet(const struct options *options, struct sheet *sheet)
{
	int ret;

	progress_clear();
	ret = sheet_write(sheet, options->output.format, table_width(options), stdout);
	sheet_free(sheet);
	if (ret == -EINVAL)
		return fail("this can be written as table, csv or json");
	return ret ? fail("out of memory") : EXIT_SUCCESS;
}
