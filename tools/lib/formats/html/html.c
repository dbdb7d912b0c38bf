// SPDX-License-Identifier: MIT
/*
 * One offline page: page.html, page.css and page.js, with the data as JSON in
 * script elements between them. Each timeline has an element of its own, so that
 * neither we nor the browser need hold them all as objects.
 */

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/words.h"
#include "common/c_locale.h"
#include "formats/sink.h"
#include "page.h"
#include "series.h"

#define MAX_LINES	256
#define MAX_MARKERS	4096

/* Digits that a plotted value keeps. Totals keep them all. */
#define PLOT_DIGITS	6

struct page {
	struct gpuperf_sink sink;
	/* The sink's own analysis gives the timelines. */
	struct gpuperf_analysis *totals;
	struct gp_notices notes;
	size_t nr_lines;
	uint64_t origin_ns;
	json_t *units;
	json_t *markers;
};

struct page_stream {
	struct gp_sink_stream base;
	struct gp_series series;
};

static struct gp_series *series_of(const struct page *page, size_t stream)
{
	struct page_stream *found = (struct page_stream *)page->sink.streams[stream];

	return found && found->series.nr_lines ? &found->series : NULL;
}

static json_t *page_text(const char *raw)
{
	char safe[4096];

	return raw ? json_string(gpuperf_printable(safe, sizeof(safe), raw)) : json_null();
}

static json_t *since_origin(const struct page *page, uint64_t time_ns)
{
	return json_integer((int64_t)(time_ns - page->origin_ns));
}

/* As text, because JavaScript's numbers hold only 53 bits. */
static json_t *page_count(uint64_t value)
{
	return json_sprintf("%ju", value);
}

static json_t *describe_metric(const struct gpuperf_column *column)
{
	const struct gpuperf_metric *metric = column->metric;
	uint8_t state = column->states[0];
	json_t *total = !GPUPERF_HAS_VALUE(state) ? json_null() :
			metric->flags & GPUPERF_METRIC_REAL ? json_real(column->values[0].real) :
							      page_count(column->values[0].integer);

	return json_pack("{so,so,so,so,so,sb,so,so,sf}", "symbol", page_text(metric->symbol),
			 "name", page_text(metric->name),
			 "description", page_text(metric->description),
			 "group", page_text(metric->group), "units", page_text(metric->units),
			 "rate", gp_plots_rate(metric), "total", total,
			 "state", page_text(state ? gpuperf_state_name(state) : NULL),
			 "share", column->shares[0]);
}

static json_t *describe_hole(const struct page *page, const struct gp_hole *hole)
{
	return json_pack("{so,so,sb,so}", "start", since_origin(page, hole->span.start_ns),
			 "end", since_origin(page, hole->span.end_ns), "partial", !!hole->merged,
			 "text", page_text(gp_gap_text(hole->causes, &hole->row).text));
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

static int describe_totals(const struct gpuperf_result *result, void *data)
{
	const struct gpuperf_sampling *sampling = result->samplings[0];
	json_t *metrics = json_array(), *sets = json_array(), *advice = json_array();
	struct page *page = data;
	const struct gpuperf_row *row = result->rows;
	json_t *unit, *unmeasured = json_object();
	int failed = 0;

	for (size_t i = 0; i < result->nr_columns; i++)
		failed |= json_array_append_new(metrics, describe_metric(&result->columns[i]));
	for (size_t i = 0; i < result->nr_samplings; i++)
		failed |= json_array_append_new(sets, page_text(result->samplings[i]->label));
	for (unsigned int state = 0; state <= GPUPERF_VALUE_RANGE; state++)
		if (row->problems >> state & 1)
			failed |= json_array_append_new(advice,
							page_text(gpuperf_state_advice(state,
										       sampling)));
	if (result->profile)
		failed |= json_array_append_new(advice, page_text(GP_NO_STALL_TIMELINE));
	for (size_t i = 0; i < result->nr_unmeasured; i++)
		failed |= json_object_set_new(unmeasured,
					      gpuperf_gap_name(result->unmeasured[i].cause),
					      page_count(result->unmeasured[i].ns));

	unit = json_pack("{si,so,so,so,so,so,so,so,so,so,so,so,so}",
			 "stream", sampling->stream,
			 "title", page_text(gp_stream_title(sampling).text),
			 "sets", sets, "period", page_count(sampling->period_ns),
			 "measured", page_count(row->measured_ns), "unmeasured", unmeasured,
			 "elapsed", page_count(row->elapsed_ns),
			 "reports", page_count(row->reports),
			 "lost", page_count(row->lost), "estimated", page_count(row->estimated),
			 "gaps", page_count(row->gaps), "advice", advice, "metrics", metrics);
	return json_array_append_new(page->units, unit) || failed ? gp_no_memory() : 0;
}

static int page_result(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		       const struct gpuperf_result *result)
{
	struct gp_series *series = &((struct page_stream *)stream)->series;
	struct page *page = (struct page *)sink;

	page->origin_ns = page->nr_lines ? page->origin_ns : result->origin_ns;
	page->nr_lines += result->nr_columns - series->nr_lines;
	if (page->nr_lines > MAX_LINES)
		return gp_fail(E2BIG,
			       "a page holds at most %d timelines; choose with query.metrics, request.devices, request.units or request.sets",
			       MAX_LINES);
	return result->nr_columns ? gp_series_add(series, result) : 0;
}

static int add_marker(struct page *page, const struct gpuperf_event *event)
{
	json_t *marker;

	if (json_array_size(page->markers) == MAX_MARKERS) {
		gp_notice_add(&page->sink.notices, "the page shows only the first %d markers",
			      MAX_MARKERS);
		return 0;
	}
	marker = json_pack("{si,sI,so}", "stream", event->sampling->stream,
			   "time", (json_int_t)*event->time_ns, "name", page_text(event->name));
	return json_array_append_new(page->markers, marker) ? gp_no_memory() : 0;
}

static int page_event(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		      const struct gpuperf_event *event)
{
	struct page *page = (struct page *)sink;

	return (event->type == GPUPERF_EVENT_MARKER ? add_marker(page, event) : 0) ?:
	       gpuperf_analysis_feed(page->totals, event);
}

static int page_note(struct gpuperf_sink *sink, const char *note)
{
	gp_notice_add(&((struct page *)sink)->notes, "%s", note);
	return 0;
}

/* With no "<" in it, no text can end its element or open a comment. */
static int put_json(const char *json, size_t size, void *file)
{
	for (const char *open; (open = memchr(json, '<', size)); json = open + 1) {
		gp_write(file, json, open - json);
		gp_write_text(file, "\\u003c");
		size -= open + 1 - json;
	}
	gp_write(file, json, size);
	return 0;
}

/* Takes @value, which is NULL if building it failed. */
static int put_element(struct gp_writer *file, const char *id, json_t *value, size_t flags)
{
	int failed;

	gp_write_text(file, "<script type=\"application/json\" id=\"");
	gp_write_text(file, id);
	gp_write_text(file, "\">");
	failed = json_dump_callback(value, put_json, file, JSON_COMPACT | flags);
	gp_write_text(file, "</script>\n");
	json_decref(value);
	return failed ? gp_no_memory() : gp_writer_spill(file);
}

static json_t *plotted_value(const struct gp_cell *cell, double value)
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

		failed |= json_array_append_new(mean,
						plotted_value(cell, cell->sum / cell->weight));
		if (cell->saturated)
			failed |= json_array_append_new(saturated, json_integer((json_int_t)i));
		if (series->rows_per_cell > 1)
			failed |= json_array_append_new(min, plotted_value(cell, cell->min)) |
				  json_array_append_new(max, plotted_value(cell, cell->max));
	}

	object = json_pack("{so,so,so,so}", "mean", mean, "min", min, "max", max,
			   "saturated", saturated);
	if (failed)
		json_decref(object);
	return failed ? NULL : object;
}

static int put_data(struct page *page)
{
	json_t *notes = json_array(), *marker, *unit;
	int ret, failed = 0;
	size_t index;

	for (size_t i = 0; gp_notice_get(&page->notes, i); i++)
		json_array_append_new(notes, page_text(gp_notice_get(&page->notes, i)));
	json_array_foreach(page->units, index, unit) {
		const struct gp_series *series;

		series = series_of(page, json_integer_value(json_object_get(unit, "stream")));
		if (series)
			failed |= json_object_set_new(unit, "timeline",
						      describe_timeline(page, series));
	}
	json_array_foreach(page->markers, index, marker) {
		json_t *time = json_object_get(marker, "time");

		json_integer_set(time, (int64_t)(json_integer_value(time) - page->origin_ns));
	}
	ret = put_element(&page->sink.out, "data",
			  json_pack("{sO,sO,so}", "units", page->units, "markers", page->markers,
				    "notes", notes), 0);

	for (size_t stream = 0; stream < page->sink.nr_streams; stream++) {
		const struct gp_series *series = series_of(page, stream);

		for (size_t i = 0; series && i < series->nr_lines && !ret; i++) {
			char id[64];

			snprintf(id, sizeof(id), "line-%zu-%zu", stream, i);
			ret = put_element(&page->sink.out, id,
					  describe_line(series, &series->lines[i]),
					  JSON_REAL_PRECISION(PLOT_DIGITS));
		}
	}
	return failed ? gp_no_memory() : ret;
}

/* Write the page's markup up to @tag, and step over that. */
static const char *put_until(struct gp_writer *file, const char *html, const char *tag)
{
	size_t size = strstr(html, tag) - html;

	gp_write(file, html, size);
	return html + size + strlen(tag);
}

static int page_finish(struct gpuperf_sink *sink)
{
	GP_IN_C_LOCALE;
	struct page *page = (struct page *)sink;
	struct gp_writer *out = &sink->out;
	const char *html;
	int ret = gpuperf_analysis_flush(page->totals) ?: gp_timeline_check(sink);

	if (ret)
		return ret;

	html = put_until(out, gp_page_html, "<link rel=\"stylesheet\" href=\"page.css\">");
	gp_write_format(out, "<style>\n%s</style>", gp_page_css);
	html = put_until(out, html, "<script src=\"page.js\">");
	ret = put_data(page);
	gp_write_format(out, "<script>\n%s%s", gp_page_js, html);
	return ret;
}

static int page_open(struct gpuperf_sink *sink)
{
	struct page *page = (struct page *)sink;
	struct gpuperf_query totals = sink->query;

	totals.interval_ns = 0;
	gp_timeline_query(&sink->query);
	page->units = json_array();
	page->markers = json_array();
	return gpuperf_analysis_new(&totals, describe_totals, page, &page->totals);
}

static void page_free_stream(struct gp_sink_stream *stream)
{
	gp_series_free(&((struct page_stream *)stream)->series);
}

static void page_free(struct gpuperf_sink *sink)
{
	struct page *page = (struct page *)sink;

	gpuperf_analysis_free(page->totals);
	gp_notices_free(&page->notes);
	json_decref(page->units);
	json_decref(page->markers);
}

const struct gp_sink_ops gp_html_ops = {
	.name = "html",
	.file_flags = GP_FILE_NO_TERMINAL,
	.max_streams = GP_TIMELINE_STREAMS,
	.sink_size = sizeof(struct page),
	.stream_size = sizeof(struct page_stream),
	.open = page_open,
	.event = page_event,
	.result = page_result,
	.note = page_note,
	.finish = page_finish,
	.free_stream = page_free_stream,
	.free = page_free,
};
