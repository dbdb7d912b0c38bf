/* SPDX-License-Identifier: MIT */
/* What output.c shares with the writer of each format. */
#ifndef LIB_OUTPUT_WRITER_H
#define LIB_OUTPUT_WRITER_H

#include <gpuperf/analysis.h>
#include <gpuperf/text.h>

#include "base/names.h"
#include "buffer.h"
#include "number.h"
#include "base/target.h"

#define GP_MAX_OUTPUT_UNITS 1024
#define GP_FAMILIES 9

/* What is known of one unit's results. */
struct gp_unit {
	const struct gpuperf_sampling *sampling;	/* its first */
	size_t nr_samplings;
	struct gpuperf_row sum;

	/* Made for this many columns and samplings, and made again if they grow. */
	size_t made_columns;
	size_t made_samplings;
	char **names;			/* each column's symbol, quoted */
	struct gp_buffer label;		/* how the format names the unit */
	size_t *slots;			/* CSV: for each heading, a column or SIZE_MAX */

	/* OpenMetrics: the latest samples of each family. */
	struct gp_buffer families[GP_FAMILIES];
	bool unwritten;
};

struct gp_writer {
	/* Make unit->label, and whatever else depends only on the columns. */
	int (*prepare)(struct gpuperf_output *output, struct gp_unit *unit,
		       const struct gpuperf_result *result);
	int (*write)(struct gpuperf_output *output, struct gp_unit *unit,
		     const struct gpuperf_result *result);
	/* Optional. */
	int (*finish)(struct gpuperf_output *output);
};

extern const struct gp_writer gp_table_writer, gp_csv_writer, gp_json_writer, gp_openmetrics_writer;

struct gpuperf_output {
	struct gpuperf_output_options options;
	const struct gp_writer *writer;
	struct gpuperf_analysis *analysis;
	struct gp_target target;
	struct gp_buffer text;
	struct gp_unit *units[GP_MAX_OUTPUT_UNITS];
	size_t nr_units;
	struct gp_buffer notices;	/* strings, one after another */
	bool broken;
	bool has_header;

	/* Table: whose heading stands above. */
	const struct gp_unit *headed;

	/* CSV: the sets that were announced, and the headings that they give. */
	struct gp_names metrics;
	struct gp_buffer samplings;
	struct gp_buffer headings;
	struct gp_buffer lines;		/* room in which to build the values of some rows */
	bool has_shares;
	bool has_stalls;
};

/* Write out output->text and empty it. */
int gp_output_flush(struct gpuperf_output *output);

/* words.c */
bool gp_is_simulated(const struct gpuperf_sampling *sampling);
/* Such as "0x80" or "idle". */
struct gpuperf_text gp_owner_text(const struct gpuperf_row *row);
/* The name of each bit in @bits, each between two of @quote, with @separator between. */
void gp_put_gaps(struct gp_buffer *out, uint64_t bits, const char *quote, const char *separator);
void gp_put_problems(struct gp_buffer *out, uint64_t bits, const char *quote,
		     const char *separator);
size_t gp_hot_spots(const struct gpuperf_output *output, const struct gpuperf_profile *profile);
double gp_percent(uint64_t part, uint64_t whole);

static inline bool gp_has_reason(const struct gpuperf_profile *profile, unsigned int reason)
{
	return profile->reasons >> reason & 1;
}

static inline char *gp_put_value(char *out, const struct gpuperf_column *column, size_t row)
{
	if (column->metric->flags & GPUPERF_METRIC_REAL)
		return gp_put_real(out, column->values[row].real);
	return gp_put_count(out, column->values[row].integer);
}

void gp_buffer_value(struct gp_buffer *out, const struct gpuperf_column *column, size_t row);

#endif /* LIB_OUTPUT_WRITER_H */
