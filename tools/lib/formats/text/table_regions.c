// SPDX-License-Identifier: MIT
/* Regions for people: a line for each name, and then each name's metrics with their spread. */

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "table.h"

#define CELL_WIDTH	10
#define CELLS		5
#define MAX_INDENT	8

static void put_figure(struct gp_writer *out, struct gpuperf_text figure)
{
	gp_write_format(out, " %*s", CELL_WIDTH, figure.text);
}

static void put_quantity(struct gp_writer *out, double value, const char *units, bool known)
{
	put_figure(out, known ? gpuperf_quantity_text(value, units) : (struct gpuperf_text){ "-" });
}

static void put_spread(struct gp_writer *out, const struct gpuperf_spread *spread,
		       const char *units)
{
	put_quantity(out, spread->mean, units, spread->count);
	if (!strcmp(units, "percent") && spread->stddev > 0 && spread->stddev < 0.001)
		put_figure(out, (struct gpuperf_text){ "<0.001%" });
	else
		put_quantity(out, spread->stddev, units, spread->count > 1);
	put_quantity(out, spread->min, units, spread->count);
	put_quantity(out, spread->max, units, spread->count);
}

static void put_headings(struct gp_writer *out)
{
	static const char *const headings[CELLS] = { "total", "mean", "stddev", "min", "max" };

	for (size_t i = 0; i < CELLS; i++)
		gp_write_format(out, " %*s", CELL_WIDTH, headings[i]);
}

void gp_table_region_overview(struct gpuperf_sink *sink, const struct gpuperf_result *result)
{
	struct gp_writer *out = &sink->out;
	bool overlaps = false;
	size_t start;

	gp_write_format(out, "\n%*s", CELL_WIDTH, "count");
	put_headings(out);
	gp_write_text(out, "  region\n");
	for (size_t row = 0; row < result->nr_rows; row++) {
		const struct gpuperf_region *region = &result->regions[row];

		gp_write_format(out, "%*" PRIu64, CELL_WIDTH, region->count);
		put_quantity(out, (double)region->duration_ns, "ns", true);
		put_spread(out, &region->duration, "ns");
		gp_write_format(out, "  %*s", (int)MIN(region->depth, MAX_INDENT), "");
		gp_write_and_free(out, gp_quote_for_terminal(region->name));
		gp_write_text(out, region->overlapped ? " +\n" : "\n");
		overlaps |= region->overlapped;
	}

	start = out->used;
	gp_write_text(out,
		      "\nA region is a window of CPU time on the whole GPU's counters: it gets all the work that ran then, whoever submitted it and whenever.\n");
	if (overlaps)
		gp_write_text(out,
			      "+ Some overlapped regions that they did not nest with, and share work with those.\n");
	gp_table_wrap(out, start, sink->width);
	gp_write_text(out, "\n");
}

void gp_table_region_title(struct gp_writer *out, const struct gpuperf_region *region)
{
	const struct {
		uint64_t count;
		const char *words;
	} remarks[] = {
		{ region->too_short, "too short and left out" },
		{ region->overlapped, "overlapped" },
		{ region->unfinished, "unfinished" },
		{ region->dropped, "dropped, of any name" },
	};

	gp_write_quoted(out, "region ", gp_quote_for_terminal(region->name));
	gp_write_format(out, ", %" PRIu64 " time%s", region->count, region->count == 1 ? "" : "s");
	for (size_t i = 0; i < sizeof(remarks) / sizeof(*remarks); i++)
		if (remarks[i].count)
			gp_write_format(out, "; %" PRIu64 " %s", remarks[i].count,
					remarks[i].words);
	gp_write_text(out, "\n");
}

void gp_table_region_list(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			  const struct gpuperf_result *result, size_t row)
{
	size_t names = 0, room = sink->width - MIN(sink->width, 2 + CELLS * (1 + CELL_WIDTH));
	struct gp_writer *out = &sink->out;

	for (size_t i = 0; i < result->nr_columns; i++)
		names = MAX(names, MIN(gp_text_width(stream->symbols[i]), room));
	gp_write_format(out, "  %*s", (int)names, "");
	put_headings(out);
	gp_write_text(out, "\n");

	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];
		const char *units = column->metric->units;
		struct gpuperf_text remark = gp_table_remark(column, row);
		size_t width = gp_text_width(stream->symbols[i]);

		/* A cell has no room for a word of units, and a long name takes its own line. */
		units = gpuperf_quantity_units(units);
		gp_write_format(out, "  %s%s%*s", stream->symbols[i], width > names ? "\n" : "",
				(int)(width > names ? 2 + names : names - width), "");
		put_figure(out, gp_table_value(column, row, units));
		put_spread(out, gp_region_spread(&result->regions[row], i), units);
		gp_write_text(out, "\n");
		if (*remark.text)
			gp_write_format(out, "    %s\n", remark.text);
	}
}
