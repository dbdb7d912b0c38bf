// SPDX-License-Identifier: MIT
/* A row's metrics as a list: name, value and units, and for a count its rate. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/columns.h"
#include "analysis/words.h"
#include "base/error.h"
#include "table.h"

#define NS_PER_SECOND	1e9
#define INDENT		2

enum list_field { NUMBER, UNITS, SPREAD, RATE_NUMBER, RATE_UNITS, SHARE, STATE, FIELDS };

static const struct {
	int spaces;
	bool right;
} layout[FIELDS] = {
	[NUMBER] = { 2, true },
	[UNITS] = { 1 },
	[SPREAD] = { 2, true },
	[RATE_NUMBER] = { 2, true },
	[RATE_UNITS] = { 1 },
	[SHARE] = { 2, true },
	[STATE] = { 2 },
};

struct list_line {
	char fields[FIELDS][48];
	size_t widths[FIELDS];
};

static void set_field(struct list_line *line, enum list_field field, const char *text)
{
	char *to = line->fields[field];

	*(char *)mempcpy(to, text, strnlen(text, sizeof(*line->fields) - 1)) = '\0';
	line->widths[field] = gp_text_width(to);
}

struct gpuperf_text gp_table_value(const struct gpuperf_column *column, size_t row,
				   const char *units)
{
	static const char *const marks[GPUPERF_VALUE_UNMEASURED] = {
		[GPUPERF_VALUE_AT_LEAST] = ">",
		[GPUPERF_VALUE_AT_MOST] = "<",
		[GPUPERF_VALUE_SATURATED] = "*",
	};
	unsigned int state = column->states[row];
	struct gpuperf_text out = { "-" };
	double value;

	if (!GPUPERF_HAS_VALUE(state))
		return out;
	/* "<0" cannot be, and ">0" would claim that there was some. */
	value = gp_column_real(column, row);
	if (value == 0 && state != GPUPERF_VALUE_SATURATED)
		state = GPUPERF_VALUE_EXACT;
	if (!marks[state])
		return gpuperf_quantity_text(value, units);
	snprintf(out.text, sizeof(out.text), "%s%.100s", marks[state],
		 gpuperf_quantity_text(value, units).text);
	return out;
}

struct gpuperf_text gp_table_remark(const struct gpuperf_column *column, size_t row)
{
	unsigned int state = column->states[row], flags = column->metric->flags;
	const char *low = GPUPERF_HAS_VALUE(state) && flags & GPUPERF_METRIC_MAY_BE_LOW ?
			  GP_MAY_BE_LOW : "";
	const char *name = flags & GPUPERF_METRIC_FUSED_OFF ? "fused off" :
			   state == GPUPERF_VALUE_EXACT ? "" : gpuperf_state_name(state);
	struct gpuperf_text out = { "" };

	if (*name || *low)
		snprintf(out.text, sizeof(out.text), "(%s%s%s)", name, *name && *low ? ", " : "",
			 low);
	return out;
}

struct gpuperf_text gp_table_spread(const struct gpuperf_spread *spread, const char *before)
{
	double percent = spread->stddev ? 100 * spread->stddev / fabs(spread->mean) : 0;
	struct gpuperf_text out = { "" };

	if (spread->count > 1 && isfinite(percent))
		snprintf(out.text, sizeof(out.text), "%s+-%.16s", before,
			 gp_percent_text(percent).text);
	return out;
}

/* The number goes in @field, and its units in the next. */
static void split_quantity(struct list_line *line, enum list_field field,
			   struct gpuperf_text quantity)
{
	char *end = quantity.text + strcspn(quantity.text, " %/");
	const char *units = end + (*end == ' ');

	set_field(line, field + 1, strcmp(units, "%") ? units : "percent");
	*end = '\0';
	set_field(line, field, quantity.text);
}

static void spell_line(const struct gpuperf_result *result, size_t index, size_t row,
		       struct list_line *line)
{
	const struct gpuperf_column *column = &result->columns[index];
	const char *rate = gpuperf_rate_units(column->metric);
	unsigned int state = column->states[row];

	split_quantity(line, NUMBER, gp_table_value(column, row, column->metric->units));
	set_field(line, STATE, gp_table_remark(column, row).text);
	if (!GPUPERF_HAS_VALUE(state))
		return;

	if (result->runs)
		set_field(line, SPREAD, gp_table_spread(&result->runs->spreads[index], "").text);
	if (rate && column->covered_ns[row])
		split_quantity(line, RATE_NUMBER,
			       gpuperf_quantity_text(gp_column_real(column, row) * NS_PER_SECOND /
						     (double)column->covered_ns[row], rate));
	if (result->nr_samplings > 1)
		set_field(line, SHARE, gp_percent_text(100 * column->shares[row]).text);
}

static void put_spaces(struct gp_writer *out, size_t count)
{
	char *at = gp_writer_reserve(out, count);

	if (at)
		gp_writer_commit(out, (char *)memset(at, ' ', count) + count);
}

/* Spaces are put off until text follows, so that no line ends in one. */
static void put_fields(struct gp_writer *out, const struct list_line *line, const size_t *widths,
		       size_t owed)
{
	for (size_t f = 0; f < FIELDS; f++) {
		size_t pad = widths[f] - line->widths[f];

		owed += (widths[f] ? layout[f].spaces : 0) + (layout[f].right ? pad : 0);
		if (*line->fields[f]) {
			put_spaces(out, owed);
			gp_write_text(out, line->fields[f]);
			owed = 0;
		}
		owed += layout[f].right ? 0 : pad;
	}
	gp_write_text(out, "\n");
}

/* The drm unit has a metric for every sensor and engine, and most GPUs lack half of them. */
static bool is_lacking(const struct gpuperf_result *result, size_t index, size_t row)
{
	return GPUPERF_UNIT_TYPE(result->samplings[0]->unit->id) == GPUPERF_UNIT_DRM &&
	       result->columns[index].states[row] == GPUPERF_VALUE_UNMEASURED;
}

static void put_lacking(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			const struct gpuperf_result *result, size_t row)
{
	size_t at = 0;

	for (size_t i = 0; i < result->nr_columns; i++) {
		size_t width = gp_text_width(stream->symbols[i]);
		const char *before = !at ? "  not measured: " :
				     at + width + 3 > sink->width ? ",\n    " : ", ";

		if (!is_lacking(result, i, row))
			continue;
		gp_write_format(&sink->out, "%s%s", before, stream->symbols[i]);
		at = (strchr(before, '\n') ? 2UL * INDENT : at + strlen(before)) + width;
	}
	gp_write_text(&sink->out, at ? "\n" : "");
}

int gp_table_list(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
		  const struct gpuperf_result *result, size_t row)
{
	size_t widths[FIELDS] = { 0 }, names = 0, taken = INDENT;
	struct list_line *lines = calloc(result->nr_columns + 1, sizeof(*lines));

	if (!lines)
		return gp_no_memory();
	for (size_t i = 0; i < result->nr_columns; i++) {
		if (is_lacking(result, i, row))
			continue;
		spell_line(result, i, row, &lines[i]);
		names = MAX(names, gp_text_width(stream->symbols[i]));
		for (size_t f = 0; f < FIELDS; f++)
			widths[f] = MAX(widths[f], lines[i].widths[f]);
	}
	for (size_t f = 0; f < FIELDS; f++)
		taken += widths[f] ? layout[f].spaces + widths[f] : 0;
	names = MIN(names, sink->width - MIN(sink->width, taken));

	/* A name that is too long gets a line of its own. */
	for (size_t i = 0; i < result->nr_columns; i++) {
		size_t width = gp_text_width(stream->symbols[i]);

		if (is_lacking(result, i, row))
			continue;
		put_spaces(&sink->out, INDENT);
		gp_write_text(&sink->out, stream->symbols[i]);
		gp_write_text(&sink->out, width > names ? "\n" : "");
		put_fields(&sink->out, &lines[i], widths,
			   width > names ? INDENT + names : names - width);
	}
	free(lines);
	put_lacking(sink, stream, result, row);
	if (widths[SHARE])
		gp_write_text(&sink->out,
			      "\nThe sets took turns: the last % is the part of the time that was measured.\n");
	return 0;
}
