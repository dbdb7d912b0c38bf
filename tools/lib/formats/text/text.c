// SPDX-License-Identifier: MIT
/* The pieces of a result that every format of text spells alike. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "common/c_locale.h"
#include "text.h"

static void free_symbols(struct gp_text_stream *stream)
{
	for (char **symbol = stream->symbols; symbol && *symbol; symbol++)
		free(*symbol);
	free((void *)stream->symbols);
}

int gp_text_stream_reset(struct gp_text_stream *stream, const struct gpuperf_result *result,
			 char *(*quote)(const char *text))
{
	stream->label.used = 0;
	free_symbols(stream);
	stream->symbols = (char **)calloc(result->nr_columns + 1, sizeof(*stream->symbols));
	if (!stream->symbols)
		return gp_no_memory();

	for (size_t i = 0; i < result->nr_columns; i++) {
		stream->symbols[i] = quote(result->columns[i].metric->symbol);
		if (!stream->symbols[i])
			return gp_no_memory();
	}
	return 0;
}

void gp_text_stream_free(struct gp_sink_stream *base)
{
	struct gp_text_stream *stream = (struct gp_text_stream *)base;

	free_symbols(stream);
	gp_writer_close(&stream->label);
}

void gp_write_quoted(struct gp_writer *out, const char *before, char *quoted)
{
	gp_write_text(out, before);
	gp_write_and_free(out, quoted);
}

void gp_write_count(struct gp_writer *out, const char *before, uint64_t count)
{
	char *end = gp_writer_reserve(out, strlen(before) + GP_NUMBER_ROOM);

	if (end)
		gp_writer_commit(out, gp_put_count(stpcpy(end, before), count));
}

void gp_write_real(struct gp_writer *out, const char *before, double real)
{
	char *end = gp_writer_reserve(out, strlen(before) + GP_NUMBER_ROOM);

	if (end)
		gp_writer_commit(out, gp_put_real(stpcpy(end, before), real));
}

void gp_write_value(struct gp_writer *out, const char *before, const struct gpuperf_column *column,
		    size_t row)
{
	if (column->metric->flags & GPUPERF_METRIC_REAL)
		gp_write_real(out, before, column->values[row].real);
	else
		gp_write_count(out, before, column->values[row].integer);
}

static const char *gap_bit_name(unsigned int bit)
{
	return gpuperf_gap_name(1U << bit);
}

static void write_bit_names(struct gp_writer *out, uint64_t bits, const char *(*name)(unsigned int),
			    const char *quote, const char *separator)
{
	for (; bits; bits &= bits - 1)
		gp_write_format(out, "%s%s%s%s", quote, name(__builtin_ctzll(bits)) ?: "unknown",
				quote, bits & (bits - 1) ? separator : "");
}

void gp_write_gaps(struct gp_writer *out, uint64_t bits, const char *quote, const char *separator)
{
	write_bit_names(out, bits, gap_bit_name, quote, separator);
}

void gp_write_problems(struct gp_writer *out, uint64_t bits, const char *quote,
		       const char *separator)
{
	write_bit_names(out, bits, gpuperf_state_name, quote, separator);
}

struct gpuperf_text gp_percent_text(double percent)
{
	GP_IN_C_LOCALE;
	struct gpuperf_text out;

	snprintf(out.text, sizeof(out.text), percent < 1e5 ? "%.1f%%" : "%.1g%%", percent);
	return out;
}

uint64_t gp_scaled_ns(const struct gpuperf_result *result, size_t row)
{
	uint64_t ns = 0;

	/* A count that was not scaled covers less. */
	for (size_t i = 0; i < result->nr_columns; i++)
		if (GPUPERF_HAS_VALUE(result->columns[i].states[row]))
			ns = MAX(ns, result->columns[i].covered_ns[row]);
	return ns;
}

size_t gp_hot_spots(const struct gpuperf_sink *sink, size_t count, size_t usual)
{
	return MIN(count, sink->hot_spots ?: usual);
}

void gp_write_csv_heading(struct gp_writer *out, const char *symbol, const char *part)
{
	char *name;

	if (asprintf(&name, "%s%s%s", symbol, *part ? "." : "", part) < 0)
		name = NULL;
	gp_write_quoted(out, ",", name ? gp_quote_csv(name) : NULL);
	free(name);
}
