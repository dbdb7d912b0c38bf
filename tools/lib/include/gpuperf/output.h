/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_OUTPUT_H
#define LIBGPUPERF_OUTPUT_H

#include <gpuperf/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum gpuperf_output_format - how results are written
 * @GPUPERF_OUTPUT_TABLE: for people
 * @GPUPERF_OUTPUT_CSV: one header row, then a row for each result
 * @GPUPERF_OUTPUT_JSON: one object on a line for each result
 * @GPUPERF_OUTPUT_OPENMETRICS: the latest results, for Prometheus
 */
enum gpuperf_output_format {
	GPUPERF_OUTPUT_TABLE,
	GPUPERF_OUTPUT_CSV,
	GPUPERF_OUTPUT_JSON,
	GPUPERF_OUTPUT_OPENMETRICS,
};

/**
 * enum gpuperf_output_flags - how results are split
 * @GPUPERF_OUTPUT_EACH: a result for each interval between two reports
 * @GPUPERF_OUTPUT_PER_CONTEXT: a result for each context, and one for idle time
 * @GPUPERF_OUTPUT_PER_INSTANCE: add a column for each instance of an AMD block
 * @GPUPERF_OUTPUT_PER_PROCESS: as %GPUPERF_QUERY_PER_PROCESS
 * @GPUPERF_OUTPUT_REQUESTED: as %GPUPERF_QUERY_REQUESTED
 * @GPUPERF_OUTPUT_PER_REGION: a result for each name of regions
 * @GPUPERF_OUTPUT_WALL_CLOCK: give each result its date and time too
 */
enum gpuperf_output_flags {
	GPUPERF_OUTPUT_EACH = GPUPERF_QUERY_EACH,
	GPUPERF_OUTPUT_PER_CONTEXT = GPUPERF_QUERY_PER_CONTEXT,
	GPUPERF_OUTPUT_PER_INSTANCE = GPUPERF_QUERY_PER_INSTANCE,
	GPUPERF_OUTPUT_PER_PROCESS = GPUPERF_QUERY_PER_PROCESS,
	GPUPERF_OUTPUT_REQUESTED = GPUPERF_QUERY_REQUESTED,
	GPUPERF_OUTPUT_PER_REGION = GPUPERF_QUERY_PER_REGION,
	GPUPERF_OUTPUT_WALL_CLOCK = 1 << 24,
};

#define GPUPERF_TABLE_WIDTH 80

/**
 * struct gpuperf_output_options - what to write. Zero in any field picks its default
 * @size: sizeof(struct gpuperf_output_options)
 * @format: an &enum gpuperf_output_format
 * @flags: &enum gpuperf_output_flags
 * @hot_spots: how many stall addresses to write; by default 20, or in CSV and JSON all
 * @path: the file to write; by default, or if "-", standard output
 * @metrics: as in &struct gpuperf_query
 * @interval_ns: write a result for each interval of this length, not totals
 * @from_ns: skip this much time at the start
 * @to_ns: stop this long after the start
 * @width: the columns that a table may take; by default %GPUPERF_TABLE_WIDTH
 * @code: as in &struct gpuperf_query
 */
struct gpuperf_output_options {
	uint32_t size;
	uint32_t format;
	uint32_t flags;
	uint32_t hot_spots;
	const char *path;
	const char *metrics;
	uint64_t interval_ns;
	uint64_t from_ns;
	uint64_t to_ns;
	uint64_t width;
	const char *code;
};

/**
 * gpuperf_output_open() - make an output: a sink that writes results as text
 * @options: what to write
 * @output: set to the sink
 *
 * &struct gpuperf_output, gpuperf_output_add(), gpuperf_output_finish(),
 * gpuperf_output_notice() and gpuperf_output_close() are names for the sink's.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_output_open(const struct gpuperf_output_options *options, struct gpuperf_sink **output);

#define gpuperf_output		gpuperf_sink
#define gpuperf_output_add	gpuperf_sink_add
#define gpuperf_output_finish	gpuperf_sink_finish
#define gpuperf_output_notice	gpuperf_sink_notice
#define gpuperf_output_close	gpuperf_sink_close

/**
 * gpuperf_output_name() - name a format of results
 * @format: an &enum gpuperf_output_format
 *
 * Return: a word such as "csv", or NULL after the last format.
 */
const char *gpuperf_output_name(unsigned int format);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_OUTPUT_H */
