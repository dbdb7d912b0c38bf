// SPDX-License-Identifier: MIT
/*
 * Edges are paired here, and become facts. Each stream is told all of them, so that it can be
 * analysed or selected alone.
 */

#include <sys/param.h>

#include <gpuperf/live.h>

#include "base/error.h"
#include "collector.h"
#include "common/quote.h"
#include "region_buffer.h"
#include "stream_clock.h"

/* The facts in one event. A stream's end needs one for each open region. */
#define BATCH GPUPERF_MAX_OPEN_REGIONS

struct open_region {
	uint64_t ticket;
	/* Of its beginning, with no text. */
	struct gpuperf_fact fact;
	struct gpuperf_text name;
};

struct told_stream {
	/* Its sampler's event, while that waits for what was marked before it. */
	struct gpuperf_event held;
	const struct gpuperf_unit_info *unit;
	/* Its latest pair of times, from which a marker gets its GPU time. */
	uint64_t ticks;
	uint64_t time_ns;
	bool ending;
	bool ended;
};

struct gp_collector {
	struct gp_region_buffer buffer;
	struct gp_notices *notices;
	size_t next_edge;

	/* Oldest first. */
	struct open_region open[GPUPERF_MAX_OPEN_REGIONS];
	size_t nr_open;
	uint32_t last_id;
	uint64_t crowded_out;
	uint64_t told_dropped;

	/* What the streams from @next_stream to @last_stream have yet to be told. */
	struct gpuperf_event news;
	struct gpuperf_fact facts[BATCH];
	struct gpuperf_text names[BATCH];
	uint64_t marker_ns;
	uint64_t marker_ticks;
	size_t next_stream;
	size_t last_stream;

	struct told_stream streams[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_streams;
};

int gp_collector_open(clockid_t clock, size_t nr_streams, struct gp_notices *notices,
		      struct gp_collector **out)
{
	struct gp_collector *collector = calloc(1, sizeof(*collector));
	int ret;

	if (!collector)
		return gp_no_memory();
	collector->notices = notices;
	collector->nr_streams = nr_streams;
	ret = gp_region_buffer_open(&collector->buffer, clock);
	if (ret)
		gp_collector_close(collector);
	else
		*out = collector;
	return ret;
}

void gp_collector_close(struct gp_collector *collector)
{
	if (collector)
		gp_region_buffer_close(&collector->buffer);
	free(collector);
}

const char *gp_collector_variable(const struct gp_collector *collector)
{
	return collector->buffer.variable;
}

static void read_name(struct gp_collector *collector, struct gpmark_slot *slot,
		      struct gpuperf_text *name)
{
	size_t length = strnlen(slot->name, sizeof(slot->name));

	if (length == sizeof(slot->name)) {
		gp_notice_add(collector->notices,
			      "names of regions and markers were cut to %zu bytes", --length);
		/* Not in the middle of a character. */
		while (length > sizeof(slot->name) - 4 && (slot->name[length] & 0xc0) == 0x80)
			length--;
		slot->name[length] = '\0';
	}
	gp_printable(name->text, sizeof(name->text), length ? slot->name : "unnamed");
}

static struct gpuperf_fact *add_region_fact(struct gp_collector *collector,
					    const struct open_region *region)
{
	size_t index = collector->news.count++;

	collector->names[index] = region->name;
	collector->facts[index] = region->fact;
	collector->facts[index].text = collector->names[index].text;
	return &collector->facts[index];
}

static struct gpuperf_fact *add_end_fact(struct gp_collector *collector,
					 const struct open_region *region, uint64_t time_ns)
{
	struct gpuperf_fact *fact = add_region_fact(collector, region);

	fact->kind = GPUPERF_FACT_REGION_END;
	fact->values[GPUPERF_REGION_START_NS] = fact->time_ns;
	fact->time_ns = MAX(time_ns, fact->time_ns);
	return fact;
}

static void begin_region(struct gp_collector *collector, struct gp_edge *edge)
{
	struct open_region *region = &collector->open[collector->nr_open];
	uint64_t depth = 0;

	if (collector->nr_open == GPUPERF_MAX_OPEN_REGIONS) {
		collector->crowded_out++;
		return;
	}
	for (const struct open_region *outer = collector->open; outer < region; outer++)
		if (outer->fact.values[GPUPERF_REGION_PID] == edge->slot.pid &&
		    outer->fact.values[GPUPERF_REGION_THREAD] == edge->slot.thread)
			depth = outer->fact.values[GPUPERF_REGION_DEPTH] + 1;

	region->ticket = edge->ticket;
	region->fact = (struct gpuperf_fact){
		.time_ns = edge->slot.time_ns,
		.kind = GPUPERF_FACT_REGION_BEGIN,
		.id = ++collector->last_id,
		.values[GPUPERF_REGION_PID] = edge->slot.pid,
		.values[GPUPERF_REGION_THREAD] = edge->slot.thread,
		.values[GPUPERF_REGION_DEPTH] = depth,
	};
	read_name(collector, &edge->slot, &region->name);
	collector->nr_open++;
	add_region_fact(collector, region);
}

/* The latest of this name that the same script began, or else that any script did. */
static struct open_region *find_by_name(struct gp_collector *collector, struct gp_edge *edge)
{
	struct open_region *found = NULL;
	struct gpuperf_text name;

	read_name(collector, &edge->slot, &name);
	for (size_t i = collector->nr_open; i--;) {
		struct open_region *region = &collector->open[i];

		if (region->fact.values[GPUPERF_REGION_THREAD] ||
		    strcmp(region->name.text, name.text) != 0)
			continue;
		if (region->fact.values[GPUPERF_REGION_PID] == edge->slot.pid)
			return region;
		found = found ?: region;
	}
	if (!found)
		gp_notice_add(collector->notices, "a script ended region '%s', which had not begun",
			      name.text);
	return found;
}

/* There is none if its beginning was dropped, or if both sides of a fork() end it. */
static struct open_region *find_by_ticket(struct gp_collector *collector, uint64_t ticket)
{
	for (size_t i = collector->nr_open; i--;)
		if (collector->open[i].ticket == ticket)
			return &collector->open[i];
	return NULL;
}

static void end_region(struct gp_collector *collector, struct gp_edge *edge)
{
	struct open_region *region = edge->slot.kind == GPMARK_END ?
				     find_by_ticket(collector, edge->slot.region - 1) :
				     find_by_name(collector, edge);

	if (!region)
		return;
	add_end_fact(collector, region, edge->slot.time_ns);
	collector->nr_open--;
	memmove(region, region + 1, (collector->open + collector->nr_open - region) *
		sizeof(*region));
}

static void start_news(struct gp_collector *collector)
{
	collector->news = (struct gpuperf_event){ GPUPERF_EVENT_FACTS, .facts = collector->facts };
	collector->next_stream = 0;
	collector->last_stream = collector->nr_streams - 1;
}

static void make_marker(struct gp_collector *collector, struct gp_edge *edge)
{
	read_name(collector, &edge->slot, collector->names);
	collector->marker_ns = edge->slot.time_ns;
	collector->news = (struct gpuperf_event){
		GPUPERF_EVENT_MARKER, NULL, 1, &collector->marker_ticks, &collector->marker_ns,
		.name = collector->names->text,
	};
}

static uint64_t count_drops(const struct gp_collector *collector)
{
	return collector->buffer.dropped + collector->buffer.refused + collector->crowded_out;
}

static void add_drops(struct gp_collector *collector)
{
	uint64_t dropped = count_drops(collector);

	if (dropped <= collector->told_dropped || collector->news.count == BATCH)
		return;
	collector->facts[collector->news.count++] = (struct gpuperf_fact){
		.time_ns = collector->buffer.taken_ns,
		.kind = GPUPERF_FACT_REGIONS_DROPPED,
		.values = { dropped - collector->told_dropped },
	};
	collector->told_dropped = dropped;
}

/* Make the next event from the edges that were taken. Returns false if they give none. */
static bool make_news(struct gp_collector *collector)
{
	struct gpuperf_event *news = &collector->news;

	start_news(collector);
	while (collector->next_edge < collector->buffer.nr_taken && news->count < BATCH) {
		struct gp_edge *edge = &collector->buffer.edges[collector->next_edge];

		if (edge->slot.kind == GPMARK_MARKER && news->count)
			return true;
		collector->next_edge++;
		if (edge->slot.kind == GPMARK_MARKER) {
			make_marker(collector, edge);
			return true;
		}
		if (edge->slot.kind == GPMARK_BEGIN)
			begin_region(collector, edge);
		else
			end_region(collector, edge);
	}
	add_drops(collector);
	return news->count;
}

int gp_collector_next(struct gp_collector *collector, struct gpuperf_event *event)
{
	do {
		while (collector->news.count && collector->next_stream <= collector->last_stream) {
			struct told_stream *stream = &collector->streams[collector->next_stream++];

			if (stream->ended)
				continue;
			collector->marker_ticks = !stream->unit ? 0 :
						  gp_ticks_at(stream->unit, collector->marker_ns,
							      stream->ticks, stream->time_ns);
			*event = collector->news;
			return (int)(stream - collector->streams);
		}
	} while (make_news(collector));
	return -1;
}

/* Returns whether there is anything to tell. */
static bool take_edges(struct gp_collector *collector)
{
	size_t count = gp_region_buffer_take(&collector->buffer);

	collector->next_edge = 0;
	return count || count_drops(collector) > collector->told_dropped;
}

void gp_collector_poll(struct gp_collector *collector)
{
	/* What waits may belong to the next span. */
	for (size_t i = 0; i < collector->nr_streams; i++)
		if (collector->streams[i].ended)
			return;
	take_edges(collector);
}

bool gp_collector_hold(struct gp_collector *collector, size_t index,
		       const struct gpuperf_event *event)
{
	struct told_stream *stream = &collector->streams[index];

	/* A stream goes on after its end only when the command is run again. */
	if (stream->ended) {
		for (size_t i = 0; i < collector->nr_streams; i++)
			collector->streams[i].ended = false;
		collector->nr_open = 0;
	}
	if (event->count && event->gpu_ticks && event->time_ns) {
		stream->unit = event->sampling->unit;
		stream->ticks = *event->gpu_ticks;
		stream->time_ns = *event->time_ns;
	}

	if (!take_edges(collector) && event->type != GPUPERF_EVENT_END)
		return false;
	stream->held = *event;
	return true;
}

/* Close the regions that are still open, for this stream alone. */
static void tell_unfinished(struct gp_collector *collector, size_t index)
{
	uint64_t end_ns = MAX(collector->streams[index].time_ns, collector->buffer.taken_ns);

	start_news(collector);
	collector->next_stream = index;
	collector->last_stream = index;
	for (size_t i = collector->nr_open; i--;) {
		struct gpuperf_fact *fact = add_end_fact(collector, &collector->open[i], end_ns);

		fact->values[GPUPERF_REGION_UNFINISHED] = 1;
	}
}

enum gp_release gp_collector_release(struct gp_collector *collector, size_t index,
				     struct gpuperf_event *event)
{
	struct told_stream *stream = &collector->streams[index];

	if (!stream->held.sampling)
		return GP_NOTHING_HELD;
	if (stream->held.type == GPUPERF_EVENT_END && !stream->ending) {
		stream->ending = true;
		tell_unfinished(collector, index);
		return GP_STILL_HELD;
	}

	*event = stream->held;
	stream->held.sampling = NULL;
	stream->ended = stream->ending;
	stream->ending = false;
	return GP_RELEASED;
}

void gp_collector_tell_drops(const struct gp_collector *collector)
{
	if (collector->buffer.dropped)
		gp_notice_add(collector->notices,
			      "%ju regions or markers were dropped, as they came faster than gpuperf took them; name fewer",
			      collector->buffer.dropped);
	if (collector->crowded_out)
		gp_notice_add(collector->notices,
			      "%ju regions were dropped, as %d were open already; end each one that you begin",
			      collector->crowded_out, GPUPERF_MAX_OPEN_REGIONS);
	if (collector->buffer.refused)
		gp_notice_add(collector->notices,
			      "regions or markers were dropped, as the program wrote over their buffer or has another clock");
}
