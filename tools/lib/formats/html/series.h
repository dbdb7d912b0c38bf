/* SPDX-License-Identifier: MIT */
/* A stream's timelines in bounded memory: when the cells run out, neighbours merge. */
#ifndef LIB_FORMATS_HTML_SERIES_H
#define LIB_FORMATS_HTML_SERIES_H

#include <jansson.h>
#include <stdbool.h>

#include <gpuperf/analysis.h>

#include "base/writer.h"

#define GP_SERIES_CELLS	8192
#define GP_SERIES_HOLES	1024

/* A count is kept as a rate per second, so that rows of any length compare. */
struct gp_cell {
	double sum;		/* of value times nanoseconds */
	float weight;		/* those nanoseconds; 0 if nothing was measured */
	float min;
	float max;
	bool saturated;
};

struct gp_span {
	uint64_t start_ns;
	uint64_t end_ns;
};

struct gp_hole {
	struct gp_span span;
	uint64_t merged;	/* other holes that it took in, with what lay between */
	unsigned int causes;
	struct gpuperf_row row;	/* for its loss */
};

struct gp_line {
	struct gp_cell *cells;
};

struct gp_series {
	uint64_t rows_per_cell;
	uint64_t rows_in_last;
	size_t nr_cells;
	struct gp_span spans[GP_SERIES_CELLS];
	struct gp_line *lines;
	size_t nr_lines;
	uint64_t hole_reach_ns;	/* holes closer than this are one */
	size_t nr_holes;
	struct gp_hole holes[GP_SERIES_HOLES];
};

static inline bool gp_plots_rate(const struct gpuperf_metric *metric)
{
	return metric->flags & GPUPERF_METRIC_ADDITIVE;
}

/* @series starts as zeros. */
int gp_series_add(struct gp_series *series, const struct gpuperf_result *result);
void gp_series_free(struct gp_series *series);

/* In plot.c: the cells' times and the holes, and one line's values, as JSON. */
json_t *gp_series_describe(const struct gp_series *series, uint64_t origin_ns);
void gp_series_put_line(struct gp_writer *out, const struct gp_series *series, size_t line);

#endif /* LIB_FORMATS_HTML_SERIES_H */
