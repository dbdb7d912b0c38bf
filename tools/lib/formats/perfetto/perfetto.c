// SPDX-License-Identifier: MIT
/*
 * Perfetto traces. Values go on plain counter tracks, where each holds from its
 * timestamp on in every version of the importer. Perfetto's GPU counters are of no
 * use: they look forwards before version 51, and backwards from then on.
 *
 * Time with no value gets NaN, which queries see as NULL. The viewer draws that at
 * 0, so each stream also has a counter of measured time, and slices that say what
 * is missing.
 */

#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/words.h"
#include "formats/activity.h"
#include "perfetto.pb-c.h"

#define SEQUENCE		0x3770
#define SEQUENCE_CLEARED	1
#define FIRST_PRIVATE_CLOCK	64

enum { SLICE_BEGIN = 1, SLICE_END, SLICE_INSTANT, COUNTER };
enum { UNIT_NS = 1, UNIT_BYTES = 3 };
enum { CLOCK_ID_MONOTONIC = 3, CLOCK_ID_RAW = 5, CLOCK_ID_BOOTTIME = 6 };

/* A packet of one value, and the slack with which put_value() copies its parts. */
#define VALUE_ROOM	64
#define NAME_SIZE	512

#define MAX_REGION_TRACKS 4096

struct counter {
	uint32_t uuid;
	/* Its last value was a number, which holds until something replaces it. */
	bool holding;
};

/* Slices on one track must nest. Regions need not, but those of one depth never overlap. */
struct region_track {
	uint64_t place[GPUPERF_REGION_DEPTH + 1];
	uint32_t uuid;
};

struct trace_stream {
	struct gp_sink_stream base;
	uint32_t uuid;
	struct counter measured;
	struct counter *counters;	/* for each column */
	uint64_t end_ns;		/* of its last row */
	char slice[NAME_SIZE];		/* the name of the slice that is open, or "" */
	struct gp_activities activities;
	uint32_t context_track;
	void *region_tracks;		/* a search tree, by place */
	size_t nr_region_tracks;
};

struct trace {
	struct gpuperf_sink sink;
	uint32_t nr_tracks;
	bool has_clock;
};

/* Write each packet as a whole trace: protobuf reads concatenated traces as one. */
static void put_packet(struct trace *trace, Gp__Packet *packet)
{
	Gp__Trace one = GP__TRACE__INIT;
	char *to;

	packet->sequence = SEQUENCE;
	one.n_packet = 1;
	one.packet = &packet;
	to = gp_writer_reserve(&trace->sink.out, gp__trace__get_packed_size(&one));
	if (to)
		gp_writer_commit(&trace->sink.out, to + gp__trace__pack(&one, (uint8_t *)to));
}

/* The first snapshot makes the recording's clock that of the trace, and of every packet. */
static void put_snapshot(struct trace *trace, const struct gpuperf_event *event)
{
	const struct gpuperf_sampling *sampling = event->sampling;
	Gp__Clock cpu = GP__CLOCK__INIT, gpu = GP__CLOCK__INIT, *clocks[] = { &cpu, &gpu };
	Gp__Defaults defaults = GP__DEFAULTS__INIT;
	Gp__Snapshot snapshot = GP__SNAPSHOT__INIT;
	Gp__Packet packet = GP__PACKET__INIT;
	bool first = !trace->has_clock;

	cpu.clock_id = sampling->clock == GPUPERF_CLOCK_BOOTTIME ? CLOCK_ID_BOOTTIME :
		       sampling->clock == GPUPERF_CLOCK_MONOTONIC_RAW ? CLOCK_ID_RAW :
		       CLOCK_ID_MONOTONIC;
	cpu.timestamp = *event->time_ns;
	gpu.clock_id = FIRST_PRIVATE_CLOCK + sampling->stream;
	gpu.timestamp = (__uint128_t)*event->gpu_ticks * 1000000000 /
			(sampling->unit->tick_hz ?: 1);
	/* Other events have no exact GPU time. */
	snapshot.n_clocks = event->type == GPUPERF_EVENT_CLOCK ? 2 : 1;
	snapshot.clocks = clocks;
	snapshot.has_primary_trace_clock = first;
	snapshot.primary_trace_clock = cpu.clock_id;
	defaults.timestamp_clock = cpu.clock_id;

	packet.has_sequence_flags = first;
	packet.sequence_flags = SEQUENCE_CLEARED;
	packet.defaults = first ? &defaults : NULL;
	packet.clock_snapshot = &snapshot;
	trace->has_clock = true;
	put_packet(trace, &packet);
}

static char *describe_track(char *text, size_t size, const struct gpuperf_metric *metric)
{
	size_t used = 0;

	if (metric->flags & GPUPERF_METRIC_MAY_BE_LOW)
		used = snprintf(text, size, "This " GP_MAY_BE_LOW ", since " GP_WHY_LOW ". ");
	gpuperf_printable(text + used, size - used, metric->description);
	return text;
}

/* The stream's own track, or with a @metric, a counter below it. Returns its uuid. */
static uint32_t put_track(struct trace *trace, const struct trace_stream *stream,
			  const struct gpuperf_metric *metric)
{
	char text[NAME_SIZE], name[NAME_SIZE], units[128], description[4096];
	Gp__Counter counter = GP__COUNTER__INIT;
	Gp__Packet packet = GP__PACKET__INIT;
	Gp__Track track = GP__TRACK__INIT;

	snprintf(text, sizeof(text), "%s%s%s", gp_stream_title(stream->base.sampling).text,
		 metric ? " " : "", metric ? metric->symbol : "");
	track.uuid = ++trace->nr_tracks;
	track.name = gpuperf_printable(name, sizeof(name), text);
	if (metric) {
		counter.unit_name = gpuperf_printable(units, sizeof(units), metric->units);
		/* Old importers know only the numbered units. */
		counter.unit = !strcmp(units, "ns") ? UNIT_NS :
			       !strcmp(units, "bytes") ? UNIT_BYTES : 0;
		counter.has_unit = counter.unit;
		track.counter = &counter;
		track.description = describe_track(description, sizeof(description), metric);
		track.has_parent_uuid = true;
		track.parent_uuid = stream->uuid;
	}
	packet.track_descriptor = &track;
	put_packet(trace, &packet);
	return trace->nr_tracks;
}

/* A track of slices below the stream's. Returns its uuid. */
static uint32_t put_slice_track(struct trace *trace, const struct trace_stream *stream, char *name)
{
	Gp__Packet packet = GP__PACKET__INIT;
	Gp__Track track = GP__TRACK__INIT;

	track.uuid = ++trace->nr_tracks;
	track.name = name;
	track.has_parent_uuid = true;
	track.parent_uuid = stream->uuid;
	packet.track_descriptor = &track;
	put_packet(trace, &packet);
	return trace->nr_tracks;
}

static void put_slice(struct trace *trace, uint32_t track, uint32_t type, uint64_t time_ns,
		      const char *text)
{
	Gp__Packet packet = GP__PACKET__INIT;
	Gp__Event event = GP__EVENT__INIT;
	char name[NAME_SIZE];

	event.type = type;
	event.track_uuid = track;
	event.name = text ? gpuperf_printable(name, sizeof(name), text) : NULL;
	packet.has_timestamp = true;
	packet.timestamp = time_ns;
	packet.track_event = &event;
	put_packet(trace, &packet);
}

static char *put_varint(char *to, uint64_t value)
{
	for (; value > 0x7f; value >>= 7)
		*to++ = (char)(value | 0x80);
	*to = (char)value;
	return to + 1;
}

/* How all the value packets of one moment start: up to the event's track. */
struct moment {
	char bytes[24];
	size_t size;
};

static struct moment moment_at(uint64_t time_ns)
{
	struct moment moment;
	char *to = put_varint(stpcpy(moment.bytes, "\x0a?\x40"), time_ns);

	to = put_varint(stpcpy(to, "\x50"), SEQUENCE);
	moment.size = stpcpy(to, "\x5a?\x48\x04\x58") - moment.bytes;
	return moment;
}

/*
 * Packet { timestamp, sequence, track_event { COUNTER, track_uuid, value } }, with the two
 * lengths filled in last. There is one for every value, and protobuf-c is ten times as slow.
 */
static void put_value(struct trace *trace, const struct moment *moment, struct counter *counter,
		      union gpuperf_value value, bool real)
{
	char *packet = gp_writer_reserve(&trace->sink.out, VALUE_ROOM), *event, *to;

	if (!packet)
		return;
	memcpy(packet, moment->bytes, sizeof(moment->bytes));
	event = packet + moment->size - strlen("\x48\x04\x58");
	to = put_varint(packet + moment->size, counter->uuid);
	if (real || value.integer > INT64_MAX) {
		value.real = real ? value.real : (double)value.integer;
		to = mempcpy(mempcpy(to, "\xe1\x02", 2), &value.real, sizeof(value.real));
	} else {
		to = put_varint(mempcpy(to, "\xf0\x01", 2), value.integer);
	}
	packet[1] = (char)(to - packet - 2);
	event[-1] = (char)(to - event);
	gp_writer_commit(&trace->sink.out, to);
	counter->holding = true;
}

static void end_value(struct trace *trace, const struct moment *moment, struct counter *counter)
{
	if (counter->holding)
		put_value(trace, moment, counter, (union gpuperf_value){ .real = NAN }, true);
	counter->holding = false;
}

/* Make @name, which may be "", the slice that is open from @time_ns on. */
static void switch_slice(struct trace *trace, struct trace_stream *stream, uint64_t time_ns,
			 const char *name)
{
	if (!strcmp(name, stream->slice))
		return;
	if (*stream->slice)
		put_slice(trace, stream->uuid, SLICE_END, time_ns, NULL);
	if (*name)
		put_slice(trace, stream->uuid, SLICE_BEGIN, time_ns, name);
	snprintf(stream->slice, sizeof(stream->slice), "%s", name);
}

/* Nothing follows the stream's last row, for now or for good. */
static void end_rows(struct trace *trace, struct trace_stream *stream)
{
	struct moment end = moment_at(stream->end_ns);

	for (size_t i = 0; i < stream->base.nr_columns; i++)
		end_value(trace, &end, &stream->counters[i]);
	end_value(trace, &end, &stream->measured);
	switch_slice(trace, stream, stream->end_ns, "");
}

/* Say why a row lacks values: by its gap, its problem, or else the metrics of other sets. */
static void explain_row(const struct gpuperf_result *result, size_t index, bool lacking,
			char name[NAME_SIZE])
{
	const struct gpuperf_row *row = &result->rows[index];
	unsigned int causes = gp_gap_causes(result, index);
	size_t used = 0;

	*name = '\0';
	if (causes || row->lost)
		used = snprintf(name, NAME_SIZE, "%s", gp_gap_text(causes, row).text);
	else if (row->problems)
		used = snprintf(name, NAME_SIZE, "%s",
				gpuperf_state_name(__builtin_ctzll(row->problems)));
	if (used || !lacking)
		return;

	for (size_t i = 0; i < result->nr_columns && used < NAME_SIZE / 2; i++) {
		if (GPUPERF_HAS_VALUE(result->columns[i].states[index]))
			continue;
		used = stpcpy(name + used, used ? ", " : "not measured: ") - name;
		used = stpncpy(name + used, result->columns[i].metric->symbol, 64) - name;
	}
	stpcpy(name + used, used < NAME_SIZE / 2 ? "" : ", ...");
}

static void put_trace_row(struct trace *trace, struct trace_stream *stream,
			  const struct gpuperf_result *result, size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	struct moment start = moment_at(row->start_ns);
	char name[NAME_SIZE];
	bool lacking = false;

	if (stream->end_ns != row->start_ns)
		end_rows(trace, stream);
	stream->end_ns = row->end_ns;

	put_value(trace, &start, &stream->measured, (union gpuperf_value){ row->measured_ns },
		  false);
	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];

		if (GPUPERF_HAS_VALUE(column->states[index])) {
			put_value(trace, &start, &stream->counters[i], column->values[index],
				  column->metric->flags & GPUPERF_METRIC_REAL);
		} else {
			end_value(trace, &start, &stream->counters[i]);
			lacking = true;
		}
	}

	/* Each loss has a slice of its own, even if the last was of the same size. */
	if (row->lost)
		switch_slice(trace, stream, row->start_ns, "");
	explain_row(result, index, lacking, name);
	switch_slice(trace, stream, row->start_ns, name);
}

static int trace_columns(struct gpuperf_sink *sink, struct gp_sink_stream *base,
			 const struct gpuperf_result *result)
{
	static const struct gpuperf_metric measured = {
		.symbol = "measured_ns",
		.description = "Time measured in each step: 0 in a gap, but not on an idle GPU",
		.units = "ns",
	};
	struct trace_stream *stream = (struct trace_stream *)base;
	struct trace *trace = (struct trace *)sink;
	struct counter *counters;

	counters = reallocarray(stream->counters, result->nr_columns + 1, sizeof(*counters));
	if (!counters)
		return gp_no_memory();
	stream->counters = counters;

	if (result->nr_columns && !stream->measured.uuid)
		stream->measured.uuid = put_track(trace, stream, &measured);
	for (size_t i = base->nr_columns; i < result->nr_columns; i++)
		counters[i] = (struct counter){
			put_track(trace, stream, result->columns[i].metric)
		};
	return 0;
}

static int trace_result(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
			const struct gpuperf_result *result)
{
	for (size_t i = 0; result->nr_columns && i < result->nr_rows; i++)
		put_trace_row((struct trace *)sink, (struct trace_stream *)stream, result, i);
	return 0;
}

static int compare_places(const void *left, const void *right)
{
	const struct region_track *a = left, *b = right;

	return memcmp(a->place, b->place, sizeof(a->place));
}

/* Sets *@uuid to 0 if there is no room for another. */
static int find_region_track(struct trace *trace, struct trace_stream *stream,
			     const struct gpuperf_fact *region, uint32_t *uuid)
{
	const uint64_t thread = region->values[GPUPERF_REGION_THREAD];
	struct region_track wanted, *track, **found;
	char name[64];

	memcpy(wanted.place, region->values, sizeof(wanted.place));
	found = (struct region_track **)tfind(&wanted, &stream->region_tracks, compare_places);
	*uuid = found ? (*found)->uuid : 0;
	if (found)
		return 0;
	if (stream->nr_region_tracks == MAX_REGION_TRACKS) {
		gp_notice_add(&trace->sink.notices,
			      "the trace has only the first %d tracks of regions; export a shorter time range",
			      MAX_REGION_TRACKS);
		return 0;
	}
	track = malloc(sizeof(*track));
	if (!track || !tsearch(memcpy(track, &wanted, sizeof(wanted)), &stream->region_tracks,
			       compare_places)) {
		free(track);
		return gp_no_memory();
	}

	snprintf(name, sizeof(name), thread ? "regions of thread %ju" : "regions of scripts",
		 thread);
	stream->nr_region_tracks++;
	track->uuid = put_slice_track(trace, stream, name);
	*uuid = track->uuid;
	return 0;
}

static int put_activity(const struct gp_activity *activity, void *data)
{
	struct trace_stream *stream = data;
	struct trace *trace = (struct trace *)stream->activities.sink;
	char text[NAME_SIZE];
	uint32_t track = 0;
	int ret = 0;

	if (activity->kind == GP_ACTIVITY_REGION)
		ret = find_region_track(trace, stream, activity->region, &track);
	if (activity->kind == GP_ACTIVITY_CONTEXT && !activity->owner) {
		stream->context_track = stream->context_track ?:
					put_slice_track(trace, stream, "contexts");
		track = stream->context_track;
	}
	if (track) {
		put_slice(trace, track, SLICE_BEGIN, activity->start_ns, activity->name);
		put_slice(trace, track, SLICE_END, activity->end_ns, NULL);
	}
	if (activity->owner && *activity->owner) {
		snprintf(text, sizeof(text), "%s is %s", activity->name, activity->owner);
		put_slice(trace, stream->uuid, SLICE_INSTANT, activity->start_ns, text);
	}
	return ret;
}

static int trace_event(struct gpuperf_sink *sink, struct gp_sink_stream *base,
		       const struct gpuperf_event *event)
{
	struct trace_stream *stream = (struct trace_stream *)base;
	struct trace *trace = (struct trace *)sink;

	if (event->type == GPUPERF_EVENT_SAMPLING && !event->sampling->set)
		gp_notice_add(&sink->notices,
			      "stall samples have no times, and so no timeline; report them instead");
	if (event->type == GPUPERF_EVENT_CLOCK ||
	    (event->count && !event->facts && !trace->has_clock))
		put_snapshot(trace, event);
	stream->uuid = stream->uuid ?: put_track(trace, stream, NULL);
	if (event->type == GPUPERF_EVENT_MARKER)
		put_slice(trace, stream->uuid, SLICE_INSTANT, *event->time_ns, event->name);
	if (!stream->activities.sink)
		stream->activities = (struct gp_activities){ sink, put_activity, stream };
	return gp_activities_feed(&stream->activities, event);
}

static int trace_finish(struct gpuperf_sink *sink)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < sink->nr_streams; i++) {
		struct trace_stream *stream = (struct trace_stream *)sink->streams[i];

		if (!stream)
			continue;
		end_rows((struct trace *)sink, stream);
		ret = gp_activities_flush(&stream->activities);
	}
	return ret ?: gp_timeline_check(sink);
}

static int trace_open(struct gpuperf_sink *sink)
{
	gp_timeline_query(&sink->query);
	return 0;
}

static void trace_free_stream(struct gp_sink_stream *base)
{
	struct trace_stream *stream = (struct trace_stream *)base;

	free(stream->counters);
	tdestroy(stream->region_tracks, free);
	gp_activities_release(&stream->activities);
}

const struct gp_sink_ops gp_perfetto_ops = {
	.name = "perfetto",
	.file_flags = GP_FILE_NO_TERMINAL,
	.max_streams = GP_TIMELINE_STREAMS,
	.sink_size = sizeof(struct trace),
	.stream_size = sizeof(struct trace_stream),
	.open = trace_open,
	.event = trace_event,
	.columns = trace_columns,
	.result = trace_result,
	.finish = trace_finish,
	.free_stream = trace_free_stream,
};
