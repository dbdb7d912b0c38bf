// SPDX-License-Identifier: MIT
/*
 * One offline page: page.html, page.css and the scripts, with the data as JSON in script
 * elements between them. Each timeline has an element of its own, and so have each section's
 * sums, so that neither we nor the browser need hold them all as objects.
 */

#include <stdlib.h>
#include <string.h>

#include "analysis/analysis.h"
#include "common/c_locale.h"
#include "element.h"
#include "lanes.h"
#include "page.h"
#include "section.h"
#include "series.h"

#define MAX_LINES	256
#define MAX_MARKERS	4096

struct page {
	struct gpuperf_sink sink;
	/* The sink's own analysis gives the timelines. */
	struct gpuperf_analysis *totals;
	struct gp_notices notes;
	size_t nr_lines;
	/* That of the first result. Every time in the page counts from it. */
	uint64_t origin_ns;
	bool has_origin;
	bool has_hot_spots;
	json_t *sections;
	/* The elements of the sections' sums, until the page is written. */
	struct gp_writer sums;
	json_t *markers;
};

struct page_stream {
	struct gp_sink_stream base;
	struct gp_series series;
	struct gp_ledger ledger;
	struct gp_activities activities;
	struct gp_lanes lanes;
};

static struct page_stream *stream_of(const struct page *page, size_t stream)
{
	return (struct page_stream *)page->sink.streams[stream];
}

static void note_origin(struct page *page, const struct gpuperf_result *result)
{
	if (!page->has_origin)
		page->origin_ns = result->origin_ns;
	page->has_origin = true;
}

static int add_to_ledger(const struct gp_stretch *stretch, uint64_t origin_ns, void *page)
{
	return gp_ledger_add(&stream_of(page, stretch->evaluator->sampling->stream)->ledger,
			     stretch, origin_ns);
}

static int add_section(const struct gpuperf_result *totals, void *data)
{
	struct page *page = data;
	struct gp_ledger *ledger = &stream_of(page, totals->samplings[0]->stream)->ledger;

	note_origin(page, totals);
	page->has_hot_spots |= totals->profile && totals->profile->total;
	if (ledger->nr_entries) {
		gp_element_open(&page->sums, "sums-%zu", json_array_size(page->sections));
		gp_element_put_sums(&page->sums, ledger, totals);
		gp_element_close(&page->sums);
	}
	gp_ledger_clear(ledger);
	if (json_array_append_new(page->sections, gp_section_describe(totals, page->origin_ns)))
		return gp_no_memory();
	return gp_writer_status(&page->sums);
}

static int page_result(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		       const struct gpuperf_result *result)
{
	struct gp_series *series = &((struct page_stream *)stream)->series;
	struct page *page = (struct page *)sink;

	note_origin(page, result);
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
			   "time", (json_int_t)*event->time_ns,
			   "name", gp_page_text(event->name ?: ""));
	return json_array_append_new(page->markers, marker) ? gp_no_memory() : 0;
}

/* A unit that was sampled only for its processes has no section, so they go with their GPU's. */
static struct gp_lanes *lanes_for(const struct page *page, const struct gpuperf_sampling *sampling)
{
	size_t i = sampling->unit->flags & GPUPERF_UNIT_BESIDE ? 0 : sampling->stream;

	while (!stream_of(page, i) ||
	       stream_of(page, i)->base.sampling->gpu->index != sampling->gpu->index)
		i++;
	return &stream_of(page, i)->lanes;
}

static int page_event(struct gpuperf_sink *sink, struct gp_sink_stream *base,
		      const struct gpuperf_event *event)
{
	struct page_stream *stream = (struct page_stream *)base;
	struct page *page = (struct page *)sink;

	if (!stream->activities.sink)
		stream->activities = (struct gp_activities){
			sink, gp_lanes_add, lanes_for(page, event->sampling)
		};
	return (event->type == GPUPERF_EVENT_MARKER ? add_marker(page, event) : 0) ?:
	       gp_activities_feed(&stream->activities, event) ?:
	       gpuperf_analysis_feed(page->totals, event);
}

static int page_note(struct gpuperf_sink *sink, const char *note)
{
	gp_notice_add(&((struct page *)sink)->notes, "%s", note);
	return 0;
}

static json_t *describe_page(const struct page *page)
{
	json_t *notes = json_array(), *states = json_array(), *timelines = json_array();
	json_t *lanes = json_array(), *marker;
	const uint64_t origin_ns = page->origin_ns;
	const char *note;
	int failed = 0;
	size_t index;

	for (size_t i = 0; (note = gp_notice_get(&page->notes, i)); i++)
		failed |= json_array_append_new(notes, gp_page_text(note));
	for (unsigned int i = 0; gpuperf_state_name(i); i++)
		failed |= json_array_append_new(states, gp_page_text(gpuperf_state_name(i)));
	for (size_t i = 0; i < page->sink.nr_streams; i++) {
		struct page_stream *stream = stream_of(page, i);

		failed |= json_array_append_new(timelines, !stream ? json_null() :
						gp_series_describe(&stream->series, origin_ns));
		failed |= json_array_append_new(lanes, !stream ? json_null() :
						gp_lanes_describe(&stream->lanes, origin_ns));
	}
	json_array_foreach(page->markers, index, marker) {
		json_t *time = json_object_get(marker, "time");

		json_integer_set(time, (int64_t)(json_integer_value(time) - origin_ns));
	}
	return json_pack("{so,so,so,so,sf,sf,sO,sO}", "notes", notes, "states", states,
			 "timelines", timelines, "lanes", lanes,
			 "from", (double)page->sink.query.from_ns,
			 "to", (double)page->sink.query.to_ns, "markers", page->markers,
			 "sections", failed ? NULL : page->sections);
}

static int put_data(struct page *page)
{
	struct gp_writer *out = &page->sink.out;
	int ret;

	gp_element_open(out, "data");
	ret = gp_element_put_json(out, describe_page(page));
	gp_element_close(out);
	if (page->sums.used)
		gp_write(out, page->sums.data, page->sums.used);

	for (size_t s = 0; s < page->sink.nr_streams; s++) {
		const struct page_stream *stream = stream_of(page, s);

		for (size_t i = 0; stream && i < stream->series.nr_lines && !ret; i++) {
			gp_element_open(out, "line-%zu-%zu", s, i);
			gp_series_put_line(out, &stream->series, i);
			gp_element_close(out);
			ret = gp_writer_spill(out);
		}
	}
	return ret;
}

/* Write the page's markup up to @tag, and step over that. */
static const char *put_until(struct gp_writer *file, const char *html, const char *tag)
{
	size_t size = strstr(html, tag) - html;

	gp_write(file, html, size);
	return html + size + strlen(tag);
}

static int finish_lanes(struct page *page)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < page->sink.nr_streams; i++) {
		struct page_stream *stream = stream_of(page, i);

		ret = stream ? gp_activities_flush(&stream->activities) : 0;
		if (stream && stream->lanes.full)
			gp_notice_add(&page->sink.notices,
				      "the page shows only a unit's first %d contexts, processes and regions; export a shorter time range",
				      GP_MAX_LANES);
	}
	return ret;
}

static int page_finish(struct gpuperf_sink *sink)
{
	GP_IN_C_LOCALE;
	struct page *page = (struct page *)sink;
	struct gp_writer *out = &sink->out;
	const char *html;
	int ret = gpuperf_analysis_flush(page->totals) ?: finish_lanes(page) ?:
		  (page->has_hot_spots ? 0 : gp_timeline_check(sink));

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
	int ret;

	totals.interval_ns = 0;
	totals.flags |= GPUPERF_QUERY_SUMMARY;
	gp_timeline_query(&sink->query);
	page->sections = json_array();
	page->markers = json_array();
	ret = gpuperf_analysis_new(&totals, add_section, page, &page->totals);
	if (!ret)
		gp_analysis_watch(page->totals, (struct gp_watcher){ add_to_ledger, page });
	return ret;
}

static void page_free_stream(struct gp_sink_stream *base)
{
	struct page_stream *stream = (struct page_stream *)base;

	gp_series_free(&stream->series);
	gp_ledger_clear(&stream->ledger);
	gp_activities_release(&stream->activities);
	gp_lanes_free(&stream->lanes);
}

static void page_free(struct gpuperf_sink *sink)
{
	struct page *page = (struct page *)sink;

	gpuperf_analysis_free(page->totals);
	gp_notices_free(&page->notes);
	gp_writer_close(&page->sums);
	json_decref(page->sections);
	json_decref(page->markers);
}

const struct gp_sink_ops gp_html_ops = {
	.name = "html",
	.flags = GP_SINK_BESIDE,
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
