// SPDX-License-Identifier: MIT
/* The rows after the whole GPU's, with a line for each process. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "table.h"

#define PID_WIDTH	7
#define NAME_WIDTH	15
#define CELL_WIDTH	9

/* Most classes of engine are never used, and would only widen the table. */
static bool says_something(const struct gpuperf_result *result, const struct gpuperf_column *column)
{
	bool is_main = column == result->columns;

	for (size_t row = 1; row < result->nr_rows; row++)
		if (GPUPERF_HAS_VALUE(column->states[row]) &&
		    (is_main || column->values[row].integer))
			return true;
	return false;
}

static void put_process_line(struct gp_writer *out, const struct gpuperf_result *result, size_t row,
			     const bool *shown)
{
	const struct gpuperf_process *process = result->processes[row];
	char *name = gp_quote_for_terminal(gp_process_text(result, row));
	int pad = name ? NAME_WIDTH - (int)MIN(gp_text_width(name), NAME_WIDTH) : 0;

	if (process && process->pid)
		gp_write_format(out, "  %*d", PID_WIDTH, process->pid);
	else
		gp_write_format(out, "  %*s", PID_WIDTH, "-");
	gp_write_quoted(out, "  ", name);
	gp_write_format(out, "%*s", pad, "");
	for (size_t i = 0; i < result->nr_columns; i++)
		if (shown[i])
			gp_write_format(out, "  %*s", CELL_WIDTH,
					gp_table_value(&result->columns[i], row,
						       result->columns[i].metric->units).text);
	gp_write_text(out, "\n");
}

int gp_table_processes(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
		       const struct gpuperf_result *result)
{
	bool *shown = calloc(result->nr_columns + 1, sizeof(*shown));
	struct gp_writer *out = &sink->out;

	if (!shown)
		return gp_no_memory();
	gp_write_format(out, "\n  %*s  %-*s", PID_WIDTH, "pid", NAME_WIDTH, "process");
	for (size_t i = 0; i < result->nr_columns; i++) {
		const char *dot = strchr(stream->symbols[i], '.');

		shown[i] = says_something(result, &result->columns[i]);
		if (shown[i])
			gp_write_format(out, "  %*s", CELL_WIDTH,
					dot ? dot + 1 : stream->symbols[i]);
	}
	gp_write_text(out, "\n");
	for (size_t row = 1; row < result->nr_rows; row++)
		put_process_line(out, result, row, shown);
	free(shown);
	return 0;
}
