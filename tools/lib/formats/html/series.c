// SPDX-License-Identifier: MIT
/* Each cell keeps its least and greatest value, so that a spike outlives merging. */

#include <stdlib.h>
#include <string.h>

#include "formats/sink.h"
#include "series.h"

static void merge_cell(struct gp_cell *cell, const struct gp_cell *other)
{
	if (!other->weight)
		return;

	cell->min = cell->weight && cell->min < other->min ? cell->min : other->min;
	cell->max = cell->weight && cell->max > other->max ? cell->max : other->max;
	cell->sum += other->sum;
	cell->weight += other->weight;
	cell->saturated |= other->saturated;
}

static void halve_cells(struct gp_series *series)
{
	size_t half = GP_SERIES_CELLS / 2;

	for (size_t i = 0; i < half; i++)
		series->spans[i] = (struct gp_span){ series->spans[2 * i].start_ns,
						     series->spans[2 * i + 1].end_ns };
	for (size_t line = 0; line < series->nr_lines; line++) {
		struct gp_cell *cells = series->lines[line].cells;

		for (size_t i = 0; i < half; i++) {
			cells[i] = cells[2 * i];
			merge_cell(&cells[i], &cells[2 * i + 1]);
		}
		memset(cells + half, 0, half * sizeof(*cells));
	}
	series->nr_cells = half;
	series->rows_per_cell *= 2;
}

static void add_values(struct gp_cell *cell, const struct gpuperf_column *column, size_t first,
		       size_t end)
{
	bool real = column->metric->flags & GPUPERF_METRIC_REAL;
	bool rate = gp_plots_rate(column->metric);
	double sum = 0, weight = 0, min = __builtin_inf(), max = -min;
	bool saturated = false;

	for (size_t i = first; i < end; i++) {
		double value = real ? column->values[i].real : (double)column->values[i].integer;
		double ns = (double)(int64_t)column->covered_ns[i];

		if (!GPUPERF_HAS_VALUE(column->states[i]) || ns <= 0)
			continue;
		if (rate)
			value *= 1e9 / ns;
		sum += value * ns;
		weight += ns;
		min = value < min ? value : min;
		max = value > max ? value : max;
		saturated |= column->states[i] == GPUPERF_VALUE_SATURATED;
	}
	merge_cell(cell, &(struct gp_cell){ sum, weight, (float)min, (float)max, saturated });
}

static void keep_hole(struct gp_series *series, const struct gp_hole *hole)
{
	struct gp_hole *last = series->nr_holes ? &series->holes[series->nr_holes - 1] : NULL;

	if (!last || hole->span.start_ns - last->span.end_ns >= series->hole_reach_ns) {
		series->holes[series->nr_holes++] = *hole;
		return;
	}
	last->span.end_ns = hole->span.end_ns;
	last->merged += 1 + hole->merged;
	last->row.lost += hole->row.lost;
	last->row.estimated += hole->row.estimated;
	last->causes |= hole->causes;
}

static void add_hole(struct gp_series *series, const struct gpuperf_row *row, unsigned int causes)
{
	/* A row that was measured in part is drawn like merged holes: its values show through. */
	struct gp_hole hole = { { row->start_ns, row->end_ns }, !!row->measured_ns, causes, *row };

	while (series->nr_holes == GP_SERIES_HOLES) {
		if (series->hole_reach_ns == UINT64_MAX)
			return;
		series->hole_reach_ns = 2 * series->hole_reach_ns + 1;
		series->nr_holes = 0;
		for (size_t i = 0; i < GP_SERIES_HOLES; i++)
			keep_hole(series, &series->holes[i]);
	}
	keep_hole(series, &hole);
}

static int add_lines(struct gp_series *series, const struct gpuperf_result *result)
{
	struct gp_line *lines = reallocarray(series->lines, result->nr_columns, sizeof(*lines));

	if (!lines)
		return gp_no_memory();

	series->lines = lines;
	for (; series->nr_lines < result->nr_columns; series->nr_lines++) {
		struct gp_line *line = &lines[series->nr_lines];

		line->cells = calloc(GP_SERIES_CELLS, sizeof(*line->cells));
		if (!line->cells)
			return gp_no_memory();
	}
	return 0;
}

int gp_series_add(struct gp_series *series, const struct gpuperf_result *result)
{
	const struct gpuperf_row *rows = result->rows;
	int ret = series->nr_lines < result->nr_columns ? add_lines(series, result) : 0;

	series->rows_per_cell = series->rows_per_cell ?: 1;
	for (size_t first = 0, end; first < result->nr_rows && !ret; first = end) {
		if (!series->rows_in_last) {
			if (series->nr_cells == GP_SERIES_CELLS)
				halve_cells(series);
			series->spans[series->nr_cells++].start_ns = rows[first].start_ns;
		}

		end = first + series->rows_per_cell - series->rows_in_last;
		end = end < result->nr_rows ? end : result->nr_rows;
		series->spans[series->nr_cells - 1].end_ns = rows[end - 1].end_ns;
		series->rows_in_last = (series->rows_in_last + end - first) % series->rows_per_cell;

		for (size_t i = 0; i < result->nr_columns; i++)
			add_values(&series->lines[i].cells[series->nr_cells - 1],
				   &result->columns[i], first, end);
		for (size_t i = first; i < end; i++) {
			unsigned int causes = gp_gap_causes(result, i);

			if (causes || rows[i].lost)
				add_hole(series, &rows[i], causes);
		}
	}
	return ret;
}

void gp_series_free(struct gp_series *series)
{
	for (size_t i = 0; i < series->nr_lines; i++)
		free(series->lines[i].cells);
	free(series->lines);
}
