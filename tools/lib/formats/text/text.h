/* SPDX-License-Identifier: MIT */
/* What the formats of text have in common. */
#ifndef LIB_FORMATS_TEXT_TEXT_H
#define LIB_FORMATS_TEXT_TEXT_H

#include "analysis/key.h"
#include "common/number.h"
#include "common/quote.h"
#include "formats/sink.h"

#define GP_TEXT_STREAMS 1024

/* For people, a list of stall addresses stops here unless more are asked for. */
#define GP_USUAL_HOT_SPOTS 20

/* What is spelled once for a stream, and copied into each row. */
struct gp_text_stream {
	struct gp_sink_stream base;
	struct gp_writer label;		/* how the format names the stream */
	char **symbols;			/* of its columns, quoted, and then NULL */
};

/* Empty the label, and quote the symbols of the result's columns. */
int gp_text_stream_reset(struct gp_text_stream *stream, const struct gpuperf_result *result,
			 char *(*quote)(const char *text));
void gp_text_stream_free(struct gp_sink_stream *stream);

/* These four write @before first. */
void gp_write_quoted(struct gp_writer *out, const char *before, char *quoted);
void gp_write_count(struct gp_writer *out, const char *before, uint64_t count);
void gp_write_real(struct gp_writer *out, const char *before, double real);
void gp_write_value(struct gp_writer *out, const char *before, const struct gpuperf_column *column,
		    size_t row);

/* The name of each bit in @bits, each between two of @quote, with @separator between. */
void gp_write_gaps(struct gp_writer *out, uint64_t bits, const char *quote, const char *separator);
void gp_write_problems(struct gp_writer *out, uint64_t bits, const char *quote,
		       const char *separator);

/* The time that a row's scaled counts stand for. */
uint64_t gp_scaled_ns(const struct gpuperf_result *result, size_t row);

/* How many of a profile's @count addresses, kernels or lines to write. */
size_t gp_hot_spots(const struct gpuperf_sink *sink, size_t count, size_t usual);

/* A comma, and the heading for a @part of a metric's figures, or for its value if that is "". */
void gp_write_csv_heading(struct gp_writer *out, const char *symbol, const char *part);

/* Members of a result's object, each after a comma. */
void gp_write_profile_json(struct gpuperf_sink *sink, const struct gpuperf_result *result);
void gp_write_region_json(struct gp_writer *out, const struct gp_text_stream *stream,
			  const struct gpuperf_result *result, size_t row);
void gp_write_runs_json(struct gp_writer *out, const struct gp_text_stream *stream,
			const struct gpuperf_result *result);

/* Cells, each after a comma. @columns gives the column, if any, of each of @count symbols. */
void gp_write_region_headings(struct gp_writer *out, const char *const *symbols, size_t count);
void gp_write_region_csv(struct gp_writer *out, const struct gpuperf_region *region,
			 const size_t *columns, size_t count);
void gp_write_runs_headings(struct gp_writer *out, const char *const *symbols, size_t count);
void gp_write_runs_csv(struct gp_writer *out, const struct gpuperf_result *result,
		       const size_t *columns, size_t count);

static inline const struct gpuperf_spread *gp_region_spread(const struct gpuperf_region *region,
							    size_t column)
{
	static const struct gpuperf_spread none;

	return column < region->nr_spreads ? &region->spreads[column] : &none;
}

static inline double gp_percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* To a tenth, such as "7.5%". */
struct gpuperf_text gp_percent_text(double percent);

static inline const char *gp_simulated_text(const struct gpuperf_sampling *sampling)
{
	return sampling->gpu->info->flags & GPUPERF_DEVICE_SIMULATED ? "true" : "false";
}

/* An idle GPU gives no stall samples, so a count of 0 is a value unless a gap took all the time. */
static inline bool gp_has_stall_counts(const struct gpuperf_row *row)
{
	return row->measured_ns || row->reports || !row->gap;
}

static inline bool gp_has_reason(const struct gpuperf_profile *profile, unsigned int reason)
{
	return profile->reasons >> reason & 1;
}

#endif /* LIB_FORMATS_TEXT_TEXT_H */
