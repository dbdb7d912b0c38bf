// SPDX-License-Identifier: MIT
/*
 * Perfetto traces. The importer applies a counter's value to the span that ends
 * at its timestamp, so a row is stamped with its end. A span with no value gets
 * NaN, which queries see as NULL. The viewer draws that at 0, so a slice on the
 * unit's track says why.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/text.h>

#include "base/error.h"
#include "formats/export.h"
#include "formats/text/buffer.h"
#include "perfetto.pb-c.h"
#include "base/array.h"

#define SEQUENCE		0x67707566
#define SEQUENCE_CLEARED	1
#define FIRST_PRIVATE_CLOCK	64

enum { SLICE_BEGIN = 1, SLICE_END, SLICE_INSTANT };

static const struct {
	const char *name;
	uint32_t numerator;
	uint32_t denominator;
} units[] = {
	{ "bytes", 7 }, { "gbps", 10, 22 }, { "hz", 13 }, { "ns", 19 }, { "pixels", 26 },
	{ "percent", 37 },
};

/* The first word that a metric's group holds decides; with none, it is the system's. */
static const struct {
	const char *word;
	uint32_t group;
} groups[] = {
	{ "Vertex", 2 }, { "Pixel", 3 }, { "Fragment", 3 }, { "Raster", 3 }, { "Output Merger", 3 },
	{ "Geometry", 4 }, { "Hull", 4 }, { "Domain", 4 }, { "Clipper", 4 }, { "Strip", 4 },
	{ "Memory", 5 }, { "Cache", 5 }, { "L3", 5 }, { "GTI", 5 }, { "Data Port", 5 },
	{ "Compute", 6 }, { "EU Array", 6 }, { "Vector", 6 }, { "XVE", 6 }, { "", 1 },
};

struct lane {
	const struct gpuperf_sampling *sampling;
	bool has_track;
	uint64_t end_ns;		/* of the last counter event */
	size_t nr_counters;
	Gp__Counter *counters;
	Gp__Counter **pointers;
};

struct trace {
	struct gpuperf_analysis *analysis;
	struct lane lanes[GP_EXPORT_STREAMS];
	uint32_t next_counter;
	bool has_clock;
	/* Packets wait here until the first counter shows that the trace is worth a file. */
	struct gp_buffer out;
};

static uint32_t clock_of(const struct gpuperf_sampling *sampling)
{
	return sampling->clock == GPUPERF_CLOCK_BOOTTIME ? 6 :
	       sampling->clock == GPUPERF_CLOCK_MONOTONIC_RAW ? 5 : 3;
}

static Gp__Packet packet_at(const struct lane *lane, uint64_t time_ns)
{
	Gp__Packet packet = GP__PACKET__INIT;

	packet.sequence = SEQUENCE;
	packet.has_timestamp = true;
	packet.timestamp = time_ns;
	packet.has_timestamp_clock = true;
	packet.timestamp_clock = clock_of(lane->sampling);
	return packet;
}

/* Traces of one packet each, in a row, are one trace. @most bounds the size, or is 0. */
static int put(struct gpuperf_export *exporter, Gp__Packet *packet, size_t most)
{
	struct trace *trace = exporter->state;
	Gp__Trace one = GP__TRACE__INIT;
	char *to;

	one.n_packet = 1;
	one.packet = &packet;
	most = most ?: gp__trace__get_packed_size(&one);
	to = gp_buffer_reserve(&trace->out, most);
	if (!to)
		return gp_no_memory();
	gp_buffer_commit(&trace->out, to + gp__trace__pack(&one, (uint8_t *)to));

	if (exporter->file.name) {
		gp_outfile_write(&exporter->file, trace->out.data, trace->out.used);
		trace->out.used = 0;
	}
	return 0;
}

/* The first snapshot makes the recording's clock the trace's own. */
static int put_snapshot(struct gpuperf_export *exporter, const struct gpuperf_event *event)
{
	const struct gpuperf_sampling *sampling = event->sampling;
	Gp__Clock cpu = GP__CLOCK__INIT, gpu = GP__CLOCK__INIT, *clocks[] = { &cpu, &gpu };
	Gp__Snapshot snapshot = GP__SNAPSHOT__INIT;
	Gp__Packet packet = GP__PACKET__INIT;
	struct trace *trace = exporter->state;
	bool first = !trace->has_clock;

	cpu.clock_id = clock_of(sampling);
	cpu.timestamp = *event->time_ns;
	gpu.clock_id = FIRST_PRIVATE_CLOCK + sampling->stream;
	gpu.timestamp = (__uint128_t)event->gpu_ticks[0] * 1000000000 /
			(sampling->unit->tick_hz ?: 1);
	snapshot.n_clocks = GP_COUNT(clocks);
	snapshot.clocks = clocks;
	snapshot.has_primary_trace_clock = first;
	snapshot.primary_trace_clock = cpu.clock_id;

	packet.sequence = SEQUENCE;
	packet.has_sequence_flags = first;
	packet.sequence_flags = SEQUENCE_CLEARED;
	packet.clock_snapshot = &snapshot;
	trace->has_clock = true;
	return put(exporter, &packet, 0);
}

static int put_track(struct gpuperf_export *exporter, struct lane *lane)
{
	Gp__Packet packet = GP__PACKET__INIT;
	Gp__Track track = GP__TRACK__INIT;
	char title[128], name[512];

	lane->has_track = true;
	gp_export_title(lane->sampling, title, sizeof(title));
	track.uuid = SEQUENCE + lane->sampling->stream;
	track.name = gpuperf_printable(name, sizeof(name), title);
	packet.sequence = SEQUENCE;
	packet.track_descriptor = &track;
	return put(exporter, &packet, 0);
}

static int put_slice(struct gpuperf_export *exporter, const struct lane *lane, uint32_t type,
		     uint64_t time_ns, const char *text)
{
	Gp__Packet packet = packet_at(lane, time_ns);
	Gp__Slice slice = GP__SLICE__INIT;
	char name[512];

	slice.type = type;
	slice.track_uuid = SEQUENCE + lane->sampling->stream;
	slice.name = text ? gpuperf_printable(name, sizeof(name), text) : NULL;
	packet.track_event = &slice;
	return put(exporter, &packet, 0);
}

static void classify(const struct gpuperf_metric *metric, Gp__Spec *spec)
{
	size_t i = 0;

	while (!strcasestr(metric->group, groups[i].word))
		i++;
	spec->group = groups[i].group;

	for (i = 0; i < GP_COUNT(units); i++) {
		if (!strcmp(metric->units, units[i].name)) {
			spec->has_numerator_unit = true;
			spec->numerator_unit = units[i].numerator;
			spec->has_denominator_unit = units[i].denominator;
			spec->denominator_unit = units[i].denominator;
		}
	}
	spec->has_double_peak_value = metric->max > 0;
	spec->double_peak_value = metric->max;
}

static int put_spec(struct gpuperf_export *exporter, const struct lane *lane,
		    const struct gpuperf_metric *metric, uint32_t id, uint64_t time_ns)
{
	const struct gpuperf_sampling *sampling = lane->sampling;
	Gp__Spec spec = GP__SPEC__INIT, *all = &spec;
	Gp__Packet packet = packet_at(lane, time_ns);
	Gp__Counters event = GP__COUNTERS__INIT;
	Gp__Specs specs = GP__SPECS__INIT;
	char text[2048], name[512], description[4096];

	/* Tracks are told apart by GPU and name, so only a GPU's first unit goes unnamed. */
	snprintf(text, sizeof(text), "%s%s%s", sampling->unit->index ? sampling->unit->name : "",
		 sampling->unit->index ? " " : "", metric->symbol);
	spec.name = gpuperf_printable(name, sizeof(name), text);
	snprintf(text, sizeof(text), "%s%s [%s]",
		 sampling->gpu->info->flags & GPUPERF_DEVICE_SIMULATED ? "Simulated. " : "",
		 metric->description, metric->units);
	spec.description = gpuperf_printable(description, sizeof(description), text);
	spec.counter_id = id;
	classify(metric, &spec);

	specs.n_specs = 1;
	specs.specs = &all;
	event.counter_descriptor = &specs;
	event.gpu_id = (int32_t)sampling->gpu->index;
	packet.gpu_counter_event = &event;
	return put(exporter, &packet, 0);
}

/* Describe the columns that the lane has not seen yet. */
static int add_counters(struct gpuperf_export *exporter, struct lane *lane,
			const struct gpuperf_result *result)
{
	Gp__Counter *counters = reallocarray(lane->counters, result->nr_columns, sizeof(*counters));
	struct trace *trace = exporter->state;
	int ret = 0;

	lane->counters = counters ?: lane->counters;
	free(lane->pointers);
	lane->pointers = calloc(result->nr_columns, sizeof(Gp__Counter *));
	if (!counters || !lane->pointers)
		return gp_no_memory();

	for (size_t i = 0; i < result->nr_columns && !ret; i++) {
		lane->pointers[i] = &counters[i];
		if (i < lane->nr_counters)
			continue;
		gp__counter__init(&counters[i]);
		counters[i].counter_id = ++trace->next_counter;
		ret = put_spec(exporter, lane, result->columns[i].metric, counters[i].counter_id,
			       result->rows->start_ns);
	}
	lane->nr_counters = result->nr_columns;
	lane->end_ns = UINT64_MAX;
	return ret;
}

static void set_counter(Gp__Counter *counter, const struct gpuperf_column *column, size_t row)
{
	union gpuperf_value value = column ? column->values[row] : (union gpuperf_value){};
	bool known = column && GPUPERF_HAS_VALUE(column->states[row]);
	bool real = !known || column->metric->flags & GPUPERF_METRIC_REAL;

	counter->has_int_value = !real && value.integer <= INT64_MAX;
	counter->int_value = (int64_t)value.integer;
	counter->has_double_value = !counter->has_int_value;
	counter->double_value = !known ? NAN : real ? value.real : (double)value.integer;
}

/* Write a row's values, or with no @columns, end a span that has none. */
static int put_values(struct gpuperf_export *exporter, struct lane *lane,
		      const struct gpuperf_column *columns, size_t row, uint64_t time_ns)
{
	Gp__Packet packet = packet_at(lane, time_ns);
	Gp__Counters event = GP__COUNTERS__INIT;

	for (size_t i = 0; i < lane->nr_counters; i++)
		set_counter(&lane->counters[i], columns ? &columns[i] : NULL, row);

	event.n_counters = lane->nr_counters;
	event.counters = lane->pointers;
	event.gpu_id = (int32_t)lane->sampling->gpu->index;
	packet.gpu_counter_event = &event;
	lane->end_ns = time_ns;
	return put(exporter, &packet, 128 + 32 * lane->nr_counters);
}

static int put_row(struct gpuperf_export *exporter, struct lane *lane,
		   const struct gpuperf_result *result, size_t index)
{
	const struct gpuperf_row *row = &result->rows[index];
	char text[128];
	const char *trouble = gp_export_hole(row, text, sizeof(text));
	int ret = 0;

	if (!trouble && row->problems)
		trouble = gpuperf_state_name(__builtin_ctzll(row->problems));
	if (trouble)
		ret = put_slice(exporter, lane, SLICE_BEGIN, row->start_ns, trouble) ?:
		      put_slice(exporter, lane, SLICE_END, row->end_ns, NULL);
	if (!ret && lane->end_ns != row->start_ns)
		ret = put_values(exporter, lane, NULL, 0, row->start_ns);
	return ret ?: put_values(exporter, lane, result->columns, index, row->end_ns);
}

static int take_result(const struct gpuperf_result *result, void *data)
{
	struct gpuperf_export *exporter = data;
	struct trace *trace = exporter->state;
	struct lane *lane = &trace->lanes[result->samplings[0]->stream];
	int ret = 0;

	if (!result->nr_columns || !result->nr_rows || !trace->has_clock)
		return 0;
	if (result->nr_columns != lane->nr_counters)
		ret = gp_export_start(exporter) ?: add_counters(exporter, lane, result);
	for (size_t i = 0; i < result->nr_rows && !ret; i++)
		ret = put_row(exporter, lane, result, i);
	return ret;
}

static int add(struct gpuperf_export *exporter, const struct gpuperf_event *event)
{
	struct trace *trace = exporter->state;
	struct lane *lane = &trace->lanes[event->sampling->stream];
	int ret = 0;

	lane->sampling = event->sampling;
	if (!event->sampling->set)
		gp_source_notice(&exporter->notices, GP_EXPORT_NO_STALLS);

	if (event->type == GPUPERF_EVENT_CLOCK || (event->count && !trace->has_clock))
		ret = put_snapshot(exporter, event);
	if (!ret && trace->has_clock && !lane->has_track)
		ret = put_track(exporter, lane);
	if (!ret && event->type == GPUPERF_EVENT_MARKER)
		ret = put_slice(exporter, lane, SLICE_INSTANT, *event->time_ns, event->name);
	return ret ?: gpuperf_analysis_feed(trace->analysis, event);
}

static int finish(struct gpuperf_export *exporter)
{
	struct trace *trace = exporter->state;

	return gpuperf_analysis_flush(trace->analysis);
}

static int open_trace(struct gpuperf_export *exporter, const struct gpuperf_query *query)
{
	struct trace *trace = exporter->state;

	return gpuperf_analysis_new(query, take_result, exporter, &trace->analysis);
}

static void close_trace(struct gpuperf_export *exporter)
{
	struct trace *trace = exporter->state;

	for (size_t i = 0; i < GP_EXPORT_STREAMS; i++) {
		free(trace->lanes[i].counters);
		free(trace->lanes[i].pointers);
	}
	gpuperf_analysis_free(trace->analysis);
	gp_buffer_free(&trace->out);
}

const struct gp_export_ops gp_perfetto_ops = {
	.state_size = sizeof(struct trace),
	.open = open_trace,
	.add = add,
	.finish = finish,
	.close = close_trace,
};
