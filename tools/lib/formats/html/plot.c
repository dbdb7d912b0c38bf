// SPDX-License-Identifier: MIT
/* A series as the page reads it. */

#include <math.h>

#include "element.h"
#include "formats/sink.h"
#include "formats/text/text.h"
#include "series.h"

static json_t *describe_hole(const struct gp_hole *hole, uint64_t origin_ns)
{
	return json_pack("{so,so,sb,sb,so}", "start", gp_page_time(hole->span.start_ns, origin_ns),
			 "end", gp_page_time(hole->span.end_ns, origin_ns),
			 "partial", !!hole->merged,
			 "planned", gp_gap_is_planned(hole->causes, &hole->row),
			 "text", gp_page_text(gp_gap_text(hole->causes, &hole->row).text));
}

json_t *gp_series_describe(const struct gp_series *series, uint64_t origin_ns)
{
	json_t *starts = json_array(), *ends = json_array(), *holes = json_array();
	int failed = 0;

	for (const struct gp_span *span = series->spans; span < series->spans + series->nr_cells;
	     span++)
		failed |= json_array_append_new(starts, gp_page_time(span->start_ns, origin_ns)) |
			  json_array_append_new(ends, gp_page_time(span->end_ns, origin_ns));
	for (size_t i = 0; i < series->nr_holes; i++)
		failed |= json_array_append_new(holes, describe_hole(&series->holes[i], origin_ns));

	return json_pack("{so,so,so,so}", "starts", starts, "ends", ends, "holes", holes,
			 "rowsPerCell",
			 failed ? NULL : json_integer((int64_t)series->rows_per_cell));
}

/* A plotted value keeps at least five digits. Totals keep them all. */
static double round_for_plot(double value)
{
	double size = fabs(value), scale = size >= 1e4 ? 1 : size >= 1e2 ? 1e2 : 1e4;

	return size < 1 ? value : rint(value * scale) / scale;
}

enum statistic { MEAN, MIN, MAX };

static void put_statistic(struct gp_writer *out, const struct gp_cell *cells, size_t count,
			  enum statistic statistic)
{
	for (size_t i = 0; i < count; i++) {
		double value = statistic == MEAN ? cells[i].sum / cells[i].weight :
			       statistic == MIN ? cells[i].min : cells[i].max;

		if (cells[i].weight && isfinite(value))
			gp_write_real(out, i ? "," : "", round_for_plot(value));
		else
			gp_write_text(out, i ? ",null" : "null");
	}
}

void gp_series_put_line(struct gp_writer *out, const struct gp_series *series, size_t line)
{
	const struct gp_cell *cells = series->lines[line].cells;
	size_t nr_ranges = series->rows_per_cell > 1 ? series->nr_cells : 0;
	const char *separator = "";

	gp_write_text(out, "{\"mean\":[");
	put_statistic(out, cells, series->nr_cells, MEAN);
	gp_write_text(out, "],\"min\":[");
	put_statistic(out, cells, nr_ranges, MIN);
	gp_write_text(out, "],\"max\":[");
	put_statistic(out, cells, nr_ranges, MAX);
	gp_write_text(out, "],\"saturated\":[");
	for (size_t i = 0; i < series->nr_cells; i++)
		if (cells[i].saturated) {
			gp_write_count(out, separator, i);
			separator = ",";
		}
	gp_write_text(out, "]}");
}
