// SPDX-License-Identifier: MIT
/* Write one OA set's reports as i915-perf-recorder or xe-perf-recorder would. */

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "formats/sink.h"
#include "igt.h"
#include "metrics/variables.h"

#define LAP		(1ULL << 32)

/* The last correlation lies this long after the last report, so that two always give a rate. */
#define TAIL_DIVISOR	256

/* The two clocks agree across a gap if they differ by no more than this. */
#define JITTER_NS	1000

struct igt_writer {
	struct gpuperf_sink sink;
	const struct gp_igt_dialect *dialect;
	const struct gpuperf_sampling *sampling;
	const struct gpuperf_intel_die *die;
	const struct gpuperf_field *timestamp;
	unsigned int ratio;
	bool has_reports;
	uint64_t shift;			/* from the source's ticks to the file's */
	uint64_t ticks;			/* of the last report, in the file */
	uint64_t time_ns;
	uint64_t correlated;		/* ticks of the last correlation */
	struct gp_igt_gap gap;		/* since the last report */
};

/* Returns the copy of the payload, or NULL. */
static char *put_record(struct igt_writer *writer, enum gp_igt_kind kind, const void *payload,
			size_t size)
{
	struct gp_igt_record record = {
		.type = writer->dialect->types[kind],
		.size = sizeof(record) + size,
	};
	char *to = gp_writer_reserve(&writer->sink.out, record.size);

	if (to) {
		to = mempcpy(to, &record, sizeof(record));
		gp_writer_commit(&writer->sink.out, mempcpy(to, payload, size));
	}
	return to;
}

static uint64_t gpu_property(const struct gpuperf_sampling *sampling, uint16_t id, uint16_t index)
{
	struct gp_target target = { sampling->gpu, GPUPERF_UNIT_TILE(sampling->unit->id) };

	return gp_property(&target, id, index);
}

static void put_device(struct igt_writer *writer)
{
	const struct gpuperf_sampling *sampling = writer->sampling;
	const struct gpuperf_set_info *set = gpuperf_set_describe(sampling->set);
	/* IGT's readers halve the ticks where the ratio is 2, and then need the engine's rate. */
	struct gp_igt_device device = {
		.timestamp_hz = sampling->unit->tick_hz / writer->ratio,
		.device_id = sampling->gpu->info->device_id,
		.revision = sampling->gpu->info->revision,
		.min_hz = gpu_property(sampling, GPUPERF_PROP_MIN_FREQUENCY, 0),
		.max_hz = gpu_property(sampling, GPUPERF_PROP_MAX_FREQUENCY, 0),
		.format = writer->dialect->formats[sampling->format->id],
	};

	snprintf(device.set, sizeof(device.set), "%s",
		 set->builtin ? sampling->label : set->symbol);
	snprintf(device.guid, sizeof(device.guid), "%s", set->guid);
	put_record(writer, GP_IGT_DEVICE, &device, sizeof(device));
	if (set->builtin)
		gp_notice_add(&writer->sink.notices,
			      "%s-reader crashes on a set that it does not know, and %s is not from a metric file; record a set such as RenderBasic for it",
			      writer->dialect->name, set->symbol);
}

static void put_headers(struct igt_writer *writer)
{
	const struct gpuperf_sampling *sampling = writer->sampling;
	struct gp_igt_header header = { .version = GP_IGT_VERSION };
	struct gp_intel_cores cores = {
		.mask = { gpu_property(sampling, GPUPERF_PROP_CORE_MASK, 0),
			  gpu_property(sampling, GPUPERF_PROP_CORE_MASK, 1) },
		.eus = gpu_property(sampling, GPUPERF_PROP_EU_MASK, 0),
	};
	struct gp_igt_extra extra = {
		.device_flags = sampling->gpu->info->flags,
		.clock = sampling->clock,
		.period_ns = sampling->period_ns,
		.tick_hz = sampling->unit->tick_hz,
		.context_mask = gpu_property(sampling, GPUPERF_PROP_CONTEXT_MASK, 0),
	};
	uint8_t topology[GP_IGT_TOPOLOGY_MAX] = {};

	for (size_t i = 0; i < sampling->gpu->nr_properties; i++)
		extra.has_context_mask |=
			sampling->gpu->properties[i].id == GPUPERF_PROP_CONTEXT_MASK;
	put_record(writer, GP_IGT_HEADER, &header, sizeof(header));
	put_device(writer);
	put_record(writer, GP_IGT_EXTRA, &extra, sizeof(extra));
	put_record(writer, GP_IGT_TOPOLOGY, topology,
		   gp_igt_topology_write(gpuperf_intel_platform(writer->die), &cores, topology));
}

/* Write a correlation for @ticks, which are near those of the last report. */
static void put_correlation(struct igt_writer *writer, uint64_t ticks)
{
	int64_t ahead = (int64_t)(ticks - ticks % writer->ratio - writer->ticks);
	__int128_t ahead_ns = (__int128_t)ahead * NS_PER_S / writer->sampling->unit->tick_hz;
	struct gp_igt_correlation correlation = {
		.time_ns = writer->time_ns + (uint64_t)ahead_ns,
		.engine_ticks = ticks / writer->ratio,
	};

	writer->correlated = ticks;
	put_record(writer, GP_IGT_CORRELATION, &correlation, sizeof(correlation));
}

static void put_gap(struct igt_writer *writer)
{
	struct gp_igt_gap *gap = &writer->gap;

	/* IGT's format has one mark for both, so a report lost by the reader is a gap there too. */
	gap->causes |= gap->lost ? GPUPERF_GAP_DROPPED : 0;
	if (gap->causes & GPUPERF_GAP_DROPPED)
		put_record(writer, GP_IGT_REPORT_LOST, "", 0);
	if (gap->causes & ~GPUPERF_GAP_DROPPED)
		put_record(writer, GP_IGT_BUFFER_LOST, "", 0);
	if (gap->causes)
		put_record(writer, GP_IGT_GAP, gap, sizeof(*gap));
	*gap = (struct gp_igt_gap){};
}

/*
 * IGT's files have one clock, the reports' timestamp, and a suspend or a reset may stop or
 * restart that. So across a gap, the file's timestamps advance as much as the CPU's time did.
 */
static void bridge_gap(struct igt_writer *writer, uint64_t ticks, uint64_t time_ns)
{
	uint64_t hz = writer->sampling->unit->tick_hz;
	uint64_t passed_ns = time_ns > writer->time_ns ? time_ns - writer->time_ns : 0;
	uint64_t due = writer->ticks + (uint64_t)((__uint128_t)passed_ns * hz / NS_PER_S);
	int64_t error = (int64_t)(due - ticks - writer->shift);
	int64_t jitter = (int64_t)(hz / (NS_PER_S / JITTER_NS));

	if (error > jitter || error < -jitter)
		writer->shift += error;
}

/*
 * IGT's readers abort unless a report lies between two correlations of the same
 * lap of the timestamp. So each lap that has reports opens and closes with one.
 */
static void put_report(struct igt_writer *writer, const void *report, uint64_t ticks,
		       uint64_t time_ns)
{
	bool first = !writer->has_reports, lapped = !first && (ticks ^ writer->ticks) >= LAP;
	uint64_t mask = UINT64_MAX >> (64 - writer->timestamp->bits), word;
	char *copy;

	if (lapped)
		put_correlation(writer, writer->ticks | (LAP - 1));
	writer->has_reports = true;
	writer->ticks = ticks;
	writer->time_ns = time_ns;
	if (first || lapped || writer->gap.causes ||
	    ticks - writer->correlated >= writer->sampling->unit->tick_hz)
		put_correlation(writer, ticks);
	if (writer->gap.causes || writer->gap.lost)
		put_gap(writer);

	copy = put_record(writer, GP_IGT_SAMPLE, report, writer->sampling->format->report_size);
	if (copy) {
		copy += writer->timestamp->bit_offset / 8;
		memcpy(&word, copy, sizeof(word));
		word = (word & ~mask) | (ticks & mask);
		memcpy(copy, &word, sizeof(word));
	}
}

static void put_reports(struct igt_writer *writer, const struct gpuperf_event *event)
{
	writer->gap.lost += event->lost;
	writer->gap.missed += event->missed;
	writer->gap.causes |= event->gap;
	if (event->lost)
		gp_notice_add(&writer->sink.notices,
			      "IGT's tools are told where reports were lost, but not how many");
	if (event->count && writer->gap.causes && writer->has_reports)
		bridge_gap(writer, *event->gpu_ticks, *event->time_ns);
	for (size_t i = 0; i < event->count; i++)
		put_report(writer, (const uint8_t *)event->reports + i * event->stride,
			   event->gpu_ticks[i] + writer->shift, event->time_ns[i]);
}

static void put_span(struct igt_writer *writer, const struct gpuperf_event *event)
{
	struct gp_igt_span span = { *event->time_ns, event->type == GPUPERF_EVENT_END, event->gap };

	put_gap(writer);
	put_record(writer, GP_IGT_SPAN, &span, sizeof(span));
}

static int add_igt_sampling(struct igt_writer *writer, const struct gpuperf_sampling *sampling)
{
	const struct gpuperf_device_info *info = sampling->gpu->info;
	const struct gp_igt_dialect *dialect = writer->dialect;
	uint32_t format = sampling->format->id;

	if (writer->sampling)
		return gp_fail(EINVAL,
			       "an %s file holds one set of one unit, and this recording has more; choose with request.devices, request.units and request.sets, such as 'request.devices %u request.units %s request.sets %s'",
			       dialect->name, writer->sampling->gpu->index,
			       writer->sampling->unit->name,
			       gpuperf_set_describe(writer->sampling->set)->symbol);

	writer->die = gpuperf_intel_die(info->device_id);
	writer->timestamp = gp_format_field(sampling->format, GPUPERF_FIELD_TIMESTAMP, 0);
	if (info->vendor_id != GPUPERF_INTEL_VENDOR_ID || !writer->die || !sampling->set ||
	    format >= sizeof(dialect->formats) || !sampling->unit->tick_hz ||
	    !writer->timestamp ||
	    writer->timestamp->bit_offset / 8 + sizeof(uint64_t) > sampling->format->report_size)
		return gp_fail(EINVAL,
			       "an %s file holds only Intel OA reports, not those of %s %s; choose others with request.devices and request.units, or export to perfetto",
			       dialect->name, info->platform, sampling->unit->name);
	if (!dialect->formats[format])
		return gp_fail(EINVAL, "the %s format cannot hold %s reports; export to %s",
			       dialect->name, sampling->format->name,
			       gp_xe_perf.formats[format] ? gp_xe_perf.name : "perfetto");

	writer->sampling = sampling;
	writer->ratio = gp_igt_tick_ratio(writer->die);
	put_headers(writer);
	return 0;
}

static int igt_event(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		     const struct gpuperf_event *event)
{
	struct igt_writer *writer = (struct igt_writer *)sink;

	if (event->sampling != writer->sampling)
		return add_igt_sampling(writer, event->sampling);
	if (event->type == GPUPERF_EVENT_REPORTS)
		put_reports(writer, event);
	else if (event->type == GPUPERF_EVENT_PROGRESS)
		writer->gap.causes |= event->gap;
	else if (event->type == GPUPERF_EVENT_BEGIN || event->type == GPUPERF_EVENT_END)
		put_span(writer, event);
	return 0;
}

static int igt_finish(struct gpuperf_sink *sink)
{
	struct igt_writer *writer = (struct igt_writer *)sink;
	uint64_t end;

	if (!writer->has_reports)
		return gp_fail(ENODATA, "there is nothing to export: there are no reports");

	put_gap(writer);
	end = writer->ticks + writer->sampling->unit->tick_hz / TAIL_DIVISOR;
	if ((end ^ writer->ticks) >= LAP)
		put_correlation(writer, writer->ticks | (LAP - 1));
	put_correlation(writer, end);
	return 0;
}

static int igt_open(struct gpuperf_sink *sink)
{
	const struct gpuperf_query *query = &sink->query;

	((struct igt_writer *)sink)->dialect = sink->ops == &gp_xe_perf_ops ? &gp_xe_perf :
									      &gp_i915_perf;
	if (query->metrics || query->interval_ns || query->from_ns || query->to_ns)
		return gp_fail(EINVAL,
			       "an %s file holds every raw report, so it takes no metrics, interval or time range",
			       sink->ops->name);
	return 0;
}

#define IGT_OPS(format) { \
	.name = (format), \
	.file_flags = GP_FILE_NO_TERMINAL, \
	.max_streams = GP_TIMELINE_STREAMS, \
	.sink_size = sizeof(struct igt_writer), \
	.open = igt_open, \
	.event = igt_event, \
	.finish = igt_finish, \
}

const struct gp_sink_ops gp_i915_perf_ops = IGT_OPS("i915-perf");
const struct gp_sink_ops gp_xe_perf_ops = IGT_OPS("xe-perf");
