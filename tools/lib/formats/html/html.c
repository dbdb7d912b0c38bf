// SPDX-License-Identifier: MIT
/*
 * One offline page: the files in page/, with the data as JSON in script elements
 * between them. Each timeline has an element of its own, so that neither we nor
 * the browser need hold them all as objects.
 */

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/text.h>

#include "base/error.h"
#include "formats/export.h"
#include "page.h"
#include "series.h"

#define MAX_LINES	256
#define MAX_MARKERS	4096

/* Digits that a plotted value keeps. Totals keep them all. */
#define PLOT_DIGITS	6

struct page {
	struct gpuperf_analysis *timelines;
	struct gpuperf_analysis *totals;
	struct gp_series *series[GP_EXPORT_STREAMS];
	size_t nr_lines;
	uint64_t origin_ns;
	bool has_origin;
	json_t *units;
	json_t *markers;
};

static json_t *text(const char *raw)
{
	char safe[4096];

	return raw ? json_string(gpuperf_printable(safe, sizeof(safe), raw)) : json_null();
}

static json_t *since_origin(const struct page *page, uint64_t time_ns)
{
	return json_integer((int64_t)(time_ns - page->origin_ns));
}

/* As text, because JavaScript's numbers hold only 53 bits. */
static json_t *count(uint64_t value)
{
	return json_sprintf("%ju", value);
}

static json_t *describe_metric(const struct gpuperf_column *column)
{
	const struct gpuperf_metric *metric = column->metric;
	uint8_t state = column->states[0];
	json_t *total = !GPUPERF_HAS_VALUE(state) ? json_null() :
			metric->flags & GPUPERF_METRIC_REAL ? json_real(column->values[0].real) :
							      count(column->values[0].integer);

	return json_pack("{so,so,so,so,so,sb,so,so,sf}", "symbol", text(metric->symbol),
			 "name", text(metric->name), "description", text(metric->description),
			 "group", text(metric->group), "units", text(metric->units),
			 "rate", gp_plots_rate(metric), "total", total,
			 "state", text(state ? gpuperf_state_name(state) : NULL),
			 "share", column->shares[0]);
}

static json_t *describe_hole(const struct page *page, const struct gp_hole *hole)
{
	char words[128];

	return json_pack("{so,so,sb,so}", "start", since_origin(page, hole->span.start_ns),
			 "end", since_origin(page, hole->span.end_ns), "partial", !!hole->merged,
			 "text", text(gp_export_hole(&hole->row, words, sizeof(words))));
}

static json_t *describe_timeline(const struct page *page, const struct gp_series *series)
{
	json_t *starts = json_array(), *ends = json_array(), *holes = json_array();
	int failed = 0;

	for (size_t i = 0; i < series->nr_cells; i++) {
		failed |= json_array_append_new(starts,
						since_origin(page, series->spans[i].start_ns));
		failed |= json_array_append_new(ends, since_origin(page, series->spans[i].end_ns));
	}
	for (size_t i = 0; i < series->nr_holes; i++)
		failed |= json_array_append_new(holes, describe_hole(page, &series->holes[i]));

	return json_pack("{so,so,so,so}", "starts", starts, "ends", ends, "holes", holes,
			 "rowsPerCell",
			 failed ? NULL : json_integer((int64_t)series->rows_per_cell));
}

static int take_totals(const struct gpuperf_result *result, void *data)
{
	const struct gpuperf_sampling *sampling = result->samplings[0];
	json_t *metrics = json_array(), *sets = json_array(), *advice = json_array();
	struct gpuperf_export *exporter = data;
	struct page *page = exporter->state;
	const struct gp_series *series = page->series[sampling->stream];
	const struct gpuperf_row *row = result->rows;
	char title[128];
	json_t *unit;
	int failed = 0;

	for (size_t i = 0; i < result->nr_columns; i++)
		failed |= json_array_append_new(metrics, describe_metric(&result->columns[i]));
	for (size_t i = 0; i < result->nr_samplings; i++)
		failed |= json_array_append_new(sets, text(result->samplings[i]->label));
	for (unsigned int state = 0; state <= GPUPERF_VALUE_RANGE; state++)
		if (row->problems >> state & 1)
			failed |= json_array_append_new(advice,
							text(gpuperf_state_advice(state,
										  sampling)));
	if (result->profile)
		failed |= json_array_append_new(advice, text(GP_EXPORT_NO_STALLS));

	gp_export_title(sampling, title, sizeof(title));
	unit = json_pack("{si,so,so,so,so,so,so,so,so,so,so,so}",
			 "stream", sampling->stream, "title", text(title), "sets", sets,
			 "period", count(sampling->period_ns),
			 "elapsed", count(row->elapsed_ns), "reports", count(row->reports),
			 "lost", count(row->lost), "estimated", count(row->estimated),
			 "gaps", count(row->gaps), "advice", advice, "metrics", metrics,
			 "timeline", series ? describe_timeline(page, series) : json_null());
	return json_array_append_new(page->units, unit) || failed ? gp_no_memory() : 0;
}

static int take_rows(const struct gpuperf_result *result, void *data)
{
	struct gpuperf_export *exporter = data;
	struct page *page = exporter->state;
	struct gp_series **series = &page->series[result->samplings[0]->stream];

	if (!result->nr_columns)
		return 0;

	*series = *series ?: calloc(1, sizeof(**series));
	if (!*series)
		return gp_no_memory();

	page->nr_lines += result->nr_columns - (*series)->nr_lines;
	if (page->nr_lines > MAX_LINES)
		return gp_fail(E2BIG,
			       "a page holds at most %d timelines; choose with -m, -D, -u or -s",
			       MAX_LINES);
	return gp_series_add(*series, result);
}

static int add_marker(struct gpuperf_export *exporter, const struct gpuperf_event *event)
{
	struct page *page = exporter->state;
	json_t *marker;

	if (json_array_size(page->markers) == MAX_MARKERS) {
		gp_source_notice(&exporter->notices, "the page shows only the first %d markers",
				 MAX_MARKERS);
		return 0;
	}
	marker = json_pack("{si,sI,so}", "stream", event->sampling->stream,
			   "time", (json_int_t)*event->time_ns, "name", text(event->name));
	return json_array_append_new(page->markers, marker);
}

static int add(struct gpuperf_export *exporter, const struct gpuperf_event *event)
{
	struct page *page = exporter->state;

	if (event->type == GPUPERF_EVENT_REPORTS && event->count && !page->has_origin) {
		page->origin_ns = *event->time_ns;
		page->has_origin = true;
	}
	if (event->type == GPUPERF_EVENT_MARKER && add_marker(exporter, event))
		return gp_no_memory();
	return gpuperf_analysis_feed(page->timelines, event) ?:
	       gpuperf_analysis_feed(page->totals, event);
}

static void put(struct gp_outfile *file, const char *string)
{
	gp_outfile_write(file, string, strlen(string));
}

/* With no "<" in it, no text can end its element or open a comment. */
static int put_json(const char *json, size_t size, void *file)
{
	for (const char *open; (open = memchr(json, '<', size)); json = open + 1) {
		gp_outfile_write(file, json, open - json);
		put(file, "\\u003c");
		size -= open + 1 - json;
	}
	gp_outfile_write(file, json, size);
	return 0;
}

/* Takes @value, which is NULL if building it failed. */
static int put_element(struct gp_outfile *file, const char *id, json_t *value, size_t flags)
{
	int failed;

	put(file, "<script type=\"application/json\" id=\"");
	put(file, id);
	put(file, "\">");
	failed = json_dump_callback(value, put_json, file, JSON_COMPACT | flags);
	put(file, "</script>\n");
	json_decref(value);
	return failed ? gp_no_memory() : 0;
}

static json_t *plotted(const struct gp_cell *cell, double value)
{
	return cell->weight && isfinite(value) ? json_real(value) : json_null();
}

static json_t *describe_line(const struct gp_series *series, const struct gp_line *line)
{
	json_t *mean = json_array(), *min = json_array(), *max = json_array();
	json_t *saturated = json_array(), *object;
	int failed = 0;

	for (size_t i = 0; i < series->nr_cells; i++) {
		const struct gp_cell *cell = &line->cells[i];

		failed |= json_array_append_new(mean, plotted(cell, cell->sum / cell->weight));
		if (cell->saturated)
			failed |= json_array_append_new(saturated, json_integer((json_int_t)i));
		if (series->rows_per_cell > 1)
			failed |= json_array_append_new(min, plotted(cell, cell->min)) |
				  json_array_append_new(max, plotted(cell, cell->max));
	}

	object = json_pack("{so,so,so,so}", "mean", mean, "min", min, "max", max,
			   "saturated", saturated);
	if (failed)
		json_decref(object);
	return failed ? NULL : object;
}

static int put_data(struct gpuperf_export *exporter)
{
	struct page *page = exporter->state;
	json_t *notes = json_array(), *marker;
	size_t index;
	int ret;

	for (size_t i = 0; gpuperf_source_notice(&exporter->notes, i); i++)
		json_array_append_new(notes, text(gpuperf_source_notice(&exporter->notes, i)));
	json_array_foreach(page->markers, index, marker) {
		json_t *time = json_object_get(marker, "time");

		json_integer_set(time, (int64_t)(json_integer_value(time) - page->origin_ns));
	}
	ret = put_element(&exporter->file, "data",
			  json_pack("{sO,sO,so}", "units", page->units, "markers", page->markers,
				    "notes", notes), 0);

	for (size_t stream = 0; stream < GP_EXPORT_STREAMS; stream++) {
		const struct gp_series *series = page->series[stream];

		for (size_t i = 0; series && i < series->nr_lines && !ret; i++) {
			char id[64];

			snprintf(id, sizeof(id), "line-%zu-%zu", stream, i);
			ret = put_element(&exporter->file, id,
					  describe_line(series, &series->lines[i]),
					  JSON_REAL_PRECISION(PLOT_DIGITS));
		}
	}
	return ret;
}

/* Write the page's markup up to @tag, and step over that. */
static const char *put_until(struct gp_outfile *file, const char *html, const char *tag)
{
	size_t size = strstr(html, tag) - html;

	gp_outfile_write(file, html, size);
	return html + size + strlen(tag);
}

static int finish(struct gpuperf_export *exporter)
{
	struct gp_outfile *file = &exporter->file;
	struct page *page = exporter->state;
	const char *html;
	int ret;

	ret = gpuperf_analysis_flush(page->timelines) ?: gpuperf_analysis_flush(page->totals);
	if (ret || !page->nr_lines)
		return ret;
	ret = gp_export_start(exporter);
	if (ret)
		return ret;

	html = put_until(file, gp_page_html, "<link rel=\"stylesheet\" href=\"page.css\">");
	put(file, "<style>\n");
	put(file, gp_page_css);
	put(file, "</style>");
	html = put_until(file, html, "<script src=\"page.js\">");
	ret = put_data(exporter);
	put(file, "<script>\n");
	put(file, gp_page_js);
	put(file, html);
	return ret;
}

static int open_page(struct gpuperf_export *exporter, const struct gpuperf_query *query)
{
	struct page *page = exporter->state;
	struct gpuperf_query totals = *query;

	totals.flags = 0;
	totals.interval_ns = 0;
	page->units = json_array();
	page->markers = json_array();
	return gpuperf_analysis_new(query, take_rows, exporter, &page->timelines) ?:
	       gpuperf_analysis_new(&totals, take_totals, exporter, &page->totals);
}

static void close_page(struct gpuperf_export *exporter)
{
	struct page *page = exporter->state;

	for (size_t i = 0; i < GP_EXPORT_STREAMS; i++) {
		if (page->series[i])
			gp_series_free(page->series[i]);
		free(page->series[i]);
	}
	gpuperf_analysis_free(page->timelines);
	gpuperf_analysis_free(page->totals);
	json_decref(page->units);
	json_decref(page->markers);
}

const struct gp_export_ops gp_html_ops = {
	.state_size = sizeof(struct page),
	.open = open_page,
	.add = add,
	.finish = finish,
	.close = close_page,
};
