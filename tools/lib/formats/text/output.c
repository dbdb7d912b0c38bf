// SPDX-License-Identifier: MIT
/* From events, through an analysis, to one of the writers; and the verdict at the end. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sized.h"
#include "quote.h"
#include "writer.h"

#define FLUSH_BYTES (256 * 1024UL)

#define KNOWN_FLAGS (GPUPERF_OUTPUT_EACH | GPUPERF_OUTPUT_PER_CONTEXT | GPUPERF_OUTPUT_PER_INSTANCE)

static const struct gp_writer *const writers[] = {
	[GPUPERF_OUTPUT_TABLE] = &gp_table_writer,
	[GPUPERF_OUTPUT_CSV] = &gp_csv_writer,
	[GPUPERF_OUTPUT_JSON] = &gp_json_writer,
	[GPUPERF_OUTPUT_OPENMETRICS] = &gp_openmetrics_writer,
};

int gp_output_flush(struct gpuperf_output *output)
{
	size_t size = output->text.used;

	output->text.used = 0;
	if (output->text.failed)
		return gp_no_memory();
	return !size ? 0 : gp_target_write(&output->target, output->text.data, size,
					   output->options.format == GPUPERF_OUTPUT_OPENMETRICS);
}

static void add_notice(struct gpuperf_output *output, const struct gp_unit *unit, const char *text)
{
	gp_buffer_printf(&output->notices, "gpuperf%u %s: %s", unit->sampling->gpu->index,
			 unit->sampling->unit->name, text);
	gp_buffer_append(&output->notices, "", 1);
}

static void forget_names(struct gp_unit *unit)
{
	for (size_t i = 0; i < unit->made_columns; i++)
		free(unit->names[i]);
	free((void *)unit->names);
	unit->made_columns = 0;
	unit->label.used = 0;
}

static int prepare(struct gpuperf_output *output, struct gp_unit *unit,
		   const struct gpuperf_result *result)
{
	forget_names(unit);
	unit->names = (char **)calloc(result->nr_columns + 1, sizeof(*unit->names));
	if (!unit->names)
		return gp_no_memory();

	unit->made_samplings = result->nr_samplings;
	for (size_t i = 0; i < result->nr_columns; i++) {
		unit->names[i] = gp_quote(output->options.format,
					  result->columns[i].metric->symbol);
		if (!unit->names[i])
			return gp_no_memory();
		unit->made_columns++;
	}
	return output->writer->prepare(output, unit, result) ?:
	       unit->label.failed ? gp_no_memory() : 0;
}

static void tally(struct gpuperf_output *output, struct gp_unit *unit,
		  const struct gpuperf_result *result)
{
	struct gpuperf_row sum = unit->sum;

	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct gpuperf_row *row = &result->rows[i];

		sum.measured_ns += row->measured_ns;
		sum.reports += row->reports;
		sum.lost += row->lost;
		sum.estimated += row->estimated;
		sum.gaps += row->gaps;
		sum.gap |= row->gap;
		sum.problems |= row->problems;
	}
	for (uint64_t new = sum.problems & ~unit->sum.problems; new; new &= new - 1)
		add_notice(output, unit,
			   gpuperf_state_advice(__builtin_ctzll(new), unit->sampling) ?: "");
	unit->sum = sum;
}

static int take_result(const struct gpuperf_result *result, void *data)
{
	struct gpuperf_output *output = data;
	struct gp_unit *unit = output->units[result->samplings[0]->stream];
	int ret = 0;

	if (unit->made_samplings != result->nr_samplings ||
	    unit->made_columns != result->nr_columns)
		ret = prepare(output, unit, result);
	tally(output, unit, result);
	ret = ret ?: output->writer->write(output, unit, result);
	return ret ?: output->text.used >= FLUSH_BYTES ? gp_output_flush(output) : 0;
}

static int check_options(const struct gpuperf_output_options *options)
{
	if (options->format > GPUPERF_OUTPUT_OPENMETRICS || options->flags & ~KNOWN_FLAGS)
		return gp_fail(EOPNOTSUPP, "the output's format or flags are unknown");
	if (options->flags & GPUPERF_OUTPUT_EACH && options->interval_ns)
		return gp_fail(EINVAL,
			       "results can be for each report or for intervals; choose one");
	if (options->flags & GPUPERF_OUTPUT_EACH && options->format == GPUPERF_OUTPUT_OPENMETRICS)
		return gp_fail(EINVAL, "openmetrics holds only the latest result; use intervals");
	return 0;
}

static int start_analysis(struct gpuperf_output *output)
{
	const struct gpuperf_output_options *options = &output->options;
	const struct gpuperf_query query = {
		.size = sizeof(query),
		.flags = options->flags,
		.metrics = options->metrics,
		.interval_ns = options->interval_ns,
		.from_ns = options->from_ns,
		.to_ns = options->to_ns,
	};

	output->writer = writers[options->format];
	return gp_names_split(options->metrics, &output->metrics) ?:
	       gpuperf_analysis_new(&query, take_result, output, &output->analysis);
}

int gpuperf_output_open(const struct gpuperf_output_options *options,
			struct gpuperf_output **result)
{
	struct gpuperf_output *output = calloc(1, sizeof(*output));
	int ret;

	if (!output)
		return gp_no_memory();
	ret = gp_copy_sized(&output->options, sizeof(*options), options, "gpuperf_output_options");
	ret = ret ?: check_options(&output->options);
	ret = ret ?: start_analysis(output);
	ret = ret ?: gp_target_open(&output->target, output->options.path);
	if (ret) {
		gpuperf_output_close(output);
		return ret;
	}
	*result = output;
	return 0;
}

static int note_sampling(struct gpuperf_output *output, const struct gpuperf_sampling *sampling)
{
	struct gp_unit **unit;

	if (sampling->stream >= GP_MAX_OUTPUT_UNITS)
		return gp_fail(E2BIG, "results can be written for at most %d units",
			       GP_MAX_OUTPUT_UNITS);
	unit = &output->units[sampling->stream];
	*unit = *unit ?: calloc(1, sizeof(**unit));
	if (!*unit)
		return gp_no_memory();

	if (!(*unit)->nr_samplings++)
		(*unit)->sampling = sampling;
	if (output->nr_units <= sampling->stream)
		output->nr_units = sampling->stream + 1;
	gp_buffer_append(&output->samplings, (const char *)&sampling, sizeof(void *));
	return output->samplings.failed ? gp_no_memory() : 0;
}

int gpuperf_output_add(struct gpuperf_output *output, const struct gpuperf_event *event)
{
	int ret = 0;

	if (event->type == GPUPERF_EVENT_SAMPLING)
		ret = note_sampling(output, event->sampling);
	ret = ret ?: gpuperf_analysis_feed(output->analysis, event);
	ret = ret ?: gp_output_flush(output);
	output->broken |= ret;
	return ret;
}

static int judge(struct gpuperf_output *output, const struct gp_unit *unit)
{
	const struct gpuperf_sampling *sampling = unit->sampling;
	const struct gpuperf_row *sum = &unit->sum;
	const char *why = NULL;
	char text[128];

	/* A table says so where its reader looks, and switches between sets are no surprise. */
	snprintf(text, sizeof(text),
		 "%" PRIu64 " reports were lost, %" PRIu64 " of them by estimate",
		 sum->lost, sum->estimated);
	if (sum->lost && output->options.format != GPUPERF_OUTPUT_TABLE &&
	    (sum->lost != sum->estimated || sum->gap != GPUPERF_GAP_SWITCH))
		add_notice(output, unit, text);

	if (sum->problems & 1 << GPUPERF_VALUE_NOT_COUNTING)
		why = "metrics are missing where it was not counting";
	else if (sum->measured_ns || !sampling->set)
		return 0;
	else if (!sum->gap && (output->options.from_ns || output->options.to_ns))
		why = "no two reports lie in the time range, which counts from the first report";
	else if (sum->gap & GPUPERF_GAP_YIELD)
		why = "nothing was measured, because another profiler had the unit";
	else
		why = "nothing was measured; two reports need more time, or a shorter period";
	return gp_fail(ENODATA, "gpuperf%u %s: %s", sampling->gpu->index, sampling->unit->name, why);
}

int gpuperf_output_finish(struct gpuperf_output *output)
{
	int ret;

	/* The failure was returned when it happened. */
	if (output->broken)
		return 0;

	ret = gpuperf_analysis_flush(output->analysis);
	if (!ret && output->writer->finish)
		ret = output->writer->finish(output);
	ret = ret ?: gp_output_flush(output);
	if (ret)
		return ret;

	if (!output->nr_units)
		return gp_fail(ENODATA, "there are no reports");
	for (size_t i = 0; i < output->nr_units; i++)
		if (output->units[i])
			ret = judge(output, output->units[i]) ?: ret;
	return ret;
}

const char *gpuperf_output_notice(const struct gpuperf_output *output, size_t index)
{
	const struct gp_buffer *notices = &output->notices;
	size_t end = notices->failed ? 0 : notices->used;

	for (size_t at = 0; at < end; at += strlen(notices->data + at) + 1)
		if (!index--)
			return notices->data + at;
	return NULL;
}

static void free_unit(struct gp_unit *unit)
{
	if (!unit)
		return;
	forget_names(unit);
	gp_buffer_free(&unit->label);
	for (size_t i = 0; i < GP_FAMILIES; i++)
		gp_buffer_free(&unit->families[i]);
	free(unit->slots);
	free(unit);
}

void gpuperf_output_close(struct gpuperf_output *output)
{
	if (!output)
		return;
	gpuperf_analysis_free(output->analysis);
	gp_target_close(&output->target);
	for (size_t i = 0; i < output->nr_units; i++)
		free_unit(output->units[i]);
	gp_buffer_free(&output->text);
	gp_buffer_free(&output->notices);
	gp_buffer_free(&output->samplings);
	gp_buffer_free(&output->headings);
	gp_buffer_free(&output->lines);
	gp_names_free(&output->metrics);
	free(output);
}
