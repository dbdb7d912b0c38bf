// SPDX-License-Identifier: MIT
/* CSV. All units share the one header, and leave each other's columns empty. */

#include <inttypes.h>
#include <stdlib.h>

#include "common/c_locale.h"
#include "base/error.h"
#include "writer.h"

#define NO_COLUMN	SIZE_MAX
#define CACHE_LINE	64
#define LINES		60

static size_t count_headings(const struct gpuperf_output *output)
{
	return output->headings.used / sizeof(const char *);
}

static const char *heading(const struct gpuperf_output *output, size_t index)
{
	return ((const char *const *)output->headings.data)[index];
}

/* Start at @guess, since units mostly list their metrics in the headings' order. */
static size_t find_heading(const struct gpuperf_output *output, const char *symbol, size_t guess)
{
	size_t count = count_headings(output);

	for (size_t i = 0; i < count; i++)
		if (!gp_casecmp(heading(output, (guess + i) % count), symbol))
			return (guess + i) % count;
	return NO_COLUMN;
}

static void add_heading(struct gpuperf_output *output, const char *symbol)
{
	gp_buffer_append(&output->headings, (const char *)&symbol, sizeof(symbol));
}

static bool is_wanted(const struct gpuperf_output *output, const char *symbol)
{
	for (size_t i = 0; i < output->metrics.count; i++)
		if (!gp_casecmp(output->metrics.items[i], symbol))
			return true;
	return !output->metrics.count;
}

/* The first result gives its own columns; for the other units, go by their sets. */
static void gather_headings(struct gpuperf_output *output, const struct gpuperf_result *first)
{
	const struct gpuperf_sampling *const *samplings = (const void *)output->samplings.data;
	const struct gpuperf_metric *metric;

	for (size_t i = 0; i < first->nr_columns; i++)
		add_heading(output, first->columns[i].metric->symbol);

	for (size_t i = 0; i < output->samplings.used / sizeof(void *); i++) {
		const struct gpuperf_set *set = samplings[i]->set;

		output->has_stalls |= !set;
		output->has_shares |= output->units[samplings[i]->stream]->nr_samplings > 1 &&
				      !(output->options.flags & GPUPERF_OUTPUT_EACH);
		if (!set || samplings[i]->stream == first->samplings[0]->stream)
			continue;
		for (size_t m = 0; (metric = gpuperf_set_metric(set, m)); m++)
			if (is_wanted(output, metric->symbol) &&
			    find_heading(output, metric->symbol, m) == NO_COLUMN)
				add_heading(output, metric->symbol);
	}
}

static void put_heading(struct gp_buffer *out, const char *symbol, const char *suffix)
{
	struct gp_buffer name = { 0 };

	gp_buffer_text(&name, symbol);
	gp_buffer_append(&name, suffix, strlen(suffix) + 1);
	out->failed |= name.failed;
	gp_buffer_text(out, ",");
	gp_buffer_quoted(out, GPUPERF_OUTPUT_CSV, name.failed ? "" : name.data);
	gp_buffer_free(&name);
}

static void put_header(struct gpuperf_output *output)
{
	struct gp_buffer *out = &output->text;

	gp_buffer_printf(out, "device,unit,simulated,%s%s%s",
			 "start_ns,elapsed_ns,reports,lost,estimated,gap,problems",
			 output->options.flags & GPUPERF_OUTPUT_EACH ? ",trigger" : "",
			 output->options.flags & GPUPERF_OUTPUT_PER_CONTEXT ? ",context" : "");
	for (size_t i = 0; i < count_headings(output); i++)
		put_heading(out, heading(output, i), "");
	for (size_t i = 0; output->has_shares && i < count_headings(output); i++)
		put_heading(out, heading(output, i), ".share");
	if (output->has_stalls) {
		gp_buffer_text(out, ",ip,samples,percent");
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			put_heading(out, gpuperf_stall_name(reason), "");
	}
	gp_buffer_text(out, "\n");
	output->has_header = true;
}

static int outgrown(const char *what)
{
	return gp_fail(EINVAL,
		       "%s turned up after the CSV header was written; use JSON, or choose metrics or one GPU",
		       what);
}

static int prepare(struct gpuperf_output *output, struct gp_unit *unit,
		   const struct gpuperf_result *result)
{
	const struct gpuperf_sampling *sampling = unit->sampling;

	if (!output->has_header) {
		gather_headings(output, result);
		put_header(output);
	}
	free(unit->slots);
	unit->slots = malloc((count_headings(output) + 1) * sizeof(*unit->slots));
	if (!unit->slots || output->headings.failed)
		return gp_no_memory();

	for (size_t i = 0; i < count_headings(output); i++)
		unit->slots[i] = NO_COLUMN;
	for (size_t i = 0; i < result->nr_columns; i++) {
		size_t slot = find_heading(output, result->columns[i].metric->symbol, i);

		if (slot == NO_COLUMN)
			return outgrown(result->columns[i].metric->symbol);
		unit->slots[slot] = i;
	}

	gp_buffer_printf(&unit->label, "%u,", sampling->gpu->index);
	gp_buffer_quoted(&unit->label, GPUPERF_OUTPUT_CSV, sampling->unit->name);
	gp_buffer_text(&unit->label, gp_is_simulated(sampling) ? ",true" : ",false");
	return result->profile && !output->has_stalls ? outgrown("EU stall sampling") : 0;
}

static char *put_field(char *end, uint64_t count)
{
	*end = ',';
	return gp_put_count(end + 1, count);
}

static void put_facts(struct gpuperf_output *output, const struct gp_unit *unit,
		      const struct gpuperf_row *row)
{
	struct gp_buffer *out = &output->text;
	char *end = gp_buffer_reserve(out, unit->label.used + 6UL * GP_NUMBER_ROOM);

	if (!end)
		return;
	end = mempcpy(end, unit->label.data, unit->label.used);
	end = put_field(end, row->start_ns);
	end = put_field(end, row->elapsed_ns);
	end = put_field(end, row->reports);
	end = put_field(end, row->lost);
	end = put_field(end, row->estimated);
	gp_buffer_commit(out, mempcpy(end, ",,", row->gap || row->problems ? 1 : 2));

	if (row->gap || row->problems) {
		gp_put_gaps(out, row->gap, "", "+");
		gp_buffer_text(out, ",");
		gp_put_problems(out, row->problems, "", "+");
	}
	if (output->options.flags & GPUPERF_OUTPUT_EACH) {
		gp_buffer_append(out, ",", 1);
		gp_buffer_text(out, gpuperf_trigger_name(row->trigger));
	}
	if (output->options.flags & GPUPERF_OUTPUT_PER_CONTEXT) {
		gp_buffer_append(out, ",", 1);
		gp_buffer_text(out, gp_owner_text(row).text);
	}
}

static __always_inline void put_cells(char **ends, size_t rows, const uint8_t *states,
				      const union gpuperf_value *values, bool real)
{
	for (size_t i = 0; i < rows; i++) {
		union gpuperf_value value = values[i];
		bool known = GPUPERF_HAS_VALUE(states[i]);
		char *end = ends[i];

		*end++ = ',';
		if (known)
			end = real ? gp_put_real(end, value.real) :
				     gp_put_count(end, value.integer);
		ends[i] = end;
	}
}

/* Add to several lines a column at a time: its numbers are alike, and none waits for another. */
static void put_column(char **ends, size_t rows, const struct gpuperf_column *column, size_t first)
{
	if (!column)
		for (size_t i = 0; i < rows; i++)
			*ends[i]++ = ',';
	else if (column->metric->flags & GPUPERF_METRIC_REAL)
		put_cells(ends, rows, column->states + first, column->values + first, true);
	else
		put_cells(ends, rows, column->states + first, column->values + first, false);
}

static void put_shares(struct gpuperf_output *output, const struct gp_unit *unit,
		       const struct gpuperf_result *result, size_t row)
{
	for (size_t i = 0; i < count_headings(output); i++) {
		if (unit->slots[i] == NO_COLUMN)
			gp_buffer_text(&output->text, ",");
		else
			gp_buffer_real(&output->text, ",",
				       result->columns[unit->slots[i]].shares[row]);
	}
}

/* With no @spot, the stall columns are left empty. */
static void end_row(struct gpuperf_output *output, const struct gpuperf_profile *profile,
		    const struct gpuperf_hotspot *spot)
{
	struct gp_buffer *out = &output->text;

	if (!output->has_stalls) {
		gp_buffer_append(out, "\n", 1);
		return;
	}

	if (spot) {
		gp_buffer_printf(out, ",0x%" PRIx64 ",%" PRIu64, spot->ip, spot->total);
		gp_buffer_real(out, ",", gp_percent(spot->total, profile->total));
	} else {
		gp_buffer_text(out, ",,,");
	}
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
		if (spot && gp_has_reason(profile, reason))
			gp_buffer_count(out, ",", spot->counts[reason]);
		else
			gp_buffer_text(out, ",");
	}
	gp_buffer_append(out, "\n", 1);
}

/* A row of stall samples is repeated for each hot spot. */
static void put_row(struct gpuperf_output *output, const struct gp_unit *unit,
		    const struct gpuperf_result *result, size_t row, const char *values,
		    size_t size)
{
	size_t spots = result->profile ? gp_hot_spots(output, result->profile) : 0;

	for (size_t i = 0; i < (spots ?: 1); i++) {
		put_facts(output, unit, &result->rows[row]);
		gp_buffer_append(&output->text, values, size);
		if (output->has_shares)
			put_shares(output, unit, result, row);
		end_row(output, result->profile, spots ? &result->profile->hotspots[i] : NULL);
	}
}

static int write_result(struct gpuperf_output *output, struct gp_unit *unit,
			const struct gpuperf_result *result)
{
	size_t count = count_headings(output);
	/* An odd number of cache lines each, to spread them over the cache's sets. */
	size_t room = ((count * (GP_NUMBER_ROOM + 1) / CACHE_LINE + 1) | 1) * CACHE_LINE;
	char *lines = gp_buffer_reserve(&output->lines, LINES * room), *ends[LINES];

	if (!lines)
		return gp_no_memory();

	for (size_t first = 0; first < result->nr_rows; first += LINES) {
		size_t rows = result->nr_rows - first < LINES ? result->nr_rows - first : LINES;

		for (size_t i = 0; i < rows; i++)
			ends[i] = lines + i * room;
		for (const size_t *slot = unit->slots; slot < unit->slots + count; slot++)
			put_column(ends, rows, *slot == NO_COLUMN ? NULL : &result->columns[*slot],
				   first);
		for (size_t i = 0; i < rows; i++)
			put_row(output, unit, result, first + i, lines + i * room,
				ends[i] - (lines + i * room));
	}
	return 0;
}

const struct gp_writer gp_csv_writer = { .prepare = prepare, .write = write_result };
