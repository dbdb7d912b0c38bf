// SPDX-License-Identifier: MIT
/* Write one OA set's reports as i915-perf-recorder or xe-perf-recorder would. */

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "formats/export.h"
#include "metrics/variables.h"
#include "igt.h"

#define NS_PER_S	1000000000ULL
#define LAP		(1ULL << 32)

/* The last correlation lies this long after the last report, so that two always give a rate. */
#define TAIL_DIVISOR	256

struct writer {
	const struct gp_peer *peer;
	const struct gpuperf_sampling *sampling;
	const struct gpuperf_intel_die *die;
	unsigned int ratio;
	uint64_t ticks;			/* of the last report */
	uint64_t time_ns;
	uint64_t correlated;		/* ticks of the last correlation */
	bool lost;
	uint16_t gap;
};

static void put(struct gpuperf_export *exporter, enum gp_peer_kind kind, const void *payload,
		size_t size)
{
	const struct writer *writer = exporter->state;
	struct gp_peer_record record = {
		.type = writer->peer->types[kind],
		.size = sizeof(record) + size,
	};

	gp_outfile_write(&exporter->file, &record, sizeof(record));
	gp_outfile_write(&exporter->file, payload, size);
}

static uint64_t property(const struct gpuperf_sampling *sampling, uint16_t id, uint16_t index)
{
	struct gp_target target = { sampling->gpu, GPUPERF_UNIT_TILE(sampling->unit->id) };

	return gp_property(&target, id, index);
}

static void put_device(struct gpuperf_export *exporter)
{
	const struct writer *writer = exporter->state;
	const struct gpuperf_sampling *sampling = writer->sampling;
	const struct gpuperf_set_info *set = gpuperf_set_describe(sampling->set);
	/* IGT's readers halve the ticks where the ratio is 2, and then need the engine's rate. */
	struct gp_peer_device device = {
		.timestamp_hz = sampling->unit->tick_hz / writer->ratio,
		.device_id = sampling->gpu->info->device_id,
		.revision = sampling->gpu->info->revision,
		.min_hz = property(sampling, GPUPERF_PROP_MIN_FREQUENCY, 0),
		.max_hz = property(sampling, GPUPERF_PROP_MAX_FREQUENCY, 0),
		.format = writer->peer->formats[sampling->format->id],
	};

	snprintf(device.set, sizeof(device.set), "%s",
		 set->builtin ? sampling->label : set->symbol);
	snprintf(device.guid, sizeof(device.guid), "%s", set->guid);
	put(exporter, GP_PEER_DEVICE, &device, sizeof(device));
	if (set->builtin)
		gp_source_notice(&exporter->notices,
				 "%s-reader crashes on a set that it does not know, and %s is not from a metric file; record a set such as RenderBasic for it",
				 writer->peer->name, set->symbol);
}

static void put_headers(struct gpuperf_export *exporter)
{
	const struct writer *writer = exporter->state;
	const struct gpuperf_sampling *sampling = writer->sampling;
	struct gp_peer_header header = { .version = GP_PEER_VERSION };
	struct gp_peer_cores cores = {
		.mask = { property(sampling, GPUPERF_PROP_CORE_MASK, 0),
			  property(sampling, GPUPERF_PROP_CORE_MASK, 1) },
		.eus = property(sampling, GPUPERF_PROP_EU_MASK, 0),
	};
	struct gp_peer_extra extra = {
		.device_flags = sampling->gpu->info->flags,
		.clock = sampling->clock,
		.period_ns = sampling->period_ns,
		.tick_hz = sampling->unit->tick_hz,
	};
	uint8_t topology[GP_PEER_TOPOLOGY_MAX] = {};

	put(exporter, GP_PEER_HEADER, &header, sizeof(header));
	put_device(exporter);
	put(exporter, GP_PEER_EXTRA, &extra, sizeof(extra));
	put(exporter, GP_PEER_TOPOLOGY, topology,
	    gp_peer_topology_write(gpuperf_intel_platform(writer->die), &cores, topology));
}

/* Write a correlation for @ticks, which are near those of the last report. */
static void correlate(struct gpuperf_export *exporter, uint64_t ticks)
{
	struct writer *writer = exporter->state;
	int64_t ahead = (int64_t)(ticks - ticks % writer->ratio - writer->ticks);
	__int128_t ahead_ns = (__int128_t)ahead * NS_PER_S / writer->sampling->unit->tick_hz;
	struct gp_peer_correlation correlation = {
		.time_ns = writer->time_ns + (uint64_t)ahead_ns,
		.engine_ticks = ticks / writer->ratio,
	};

	writer->correlated = ticks;
	put(exporter, GP_PEER_CORRELATION, &correlation, sizeof(correlation));
}

static void put_loss(struct gpuperf_export *exporter)
{
	struct writer *writer = exporter->state;

	if (writer->lost || writer->gap & GPUPERF_GAP_DROPPED)
		put(exporter, GP_PEER_REPORT_LOST, "", 0);
	if (writer->gap & ~GPUPERF_GAP_DROPPED)
		put(exporter, GP_PEER_BUFFER_LOST, "", 0);
	writer->lost = false;
	writer->gap = 0;
}

/*
 * IGT's readers abort unless a report lies between two correlations of the same
 * lap of the timestamp. So each lap that has reports opens and closes with one.
 */
static void put_report(struct gpuperf_export *exporter, const struct gpuperf_event *event, size_t i,
		       bool first)
{
	struct writer *writer = exporter->state;
	uint64_t ticks = event->gpu_ticks[i];
	bool lapped = !first && (ticks ^ writer->ticks) >= LAP;

	if (lapped)
		correlate(exporter, writer->ticks | (LAP - 1));
	writer->ticks = ticks;
	writer->time_ns = event->time_ns[i];
	if (first || lapped || ticks - writer->correlated >= writer->sampling->unit->tick_hz)
		correlate(exporter, ticks);

	put_loss(exporter);
	put(exporter, GP_PEER_SAMPLE, (const uint8_t *)event->reports + i * event->stride,
	    writer->sampling->format->report_size);
}

static int add_reports(struct gpuperf_export *exporter, const struct gpuperf_event *event)
{
	struct writer *writer = exporter->state;
	bool first = !exporter->file.name;

	writer->lost |= event->lost;
	writer->gap |= event->gap;
	if (event->lost)
		gp_source_notice(&exporter->notices,
				 "the %s format marks where reports were lost, but not how many",
				 writer->peer->name);
	if (first && event->count) {
		int ret = gp_export_start(exporter);

		if (ret)
			return ret;
		put_headers(exporter);
	}
	for (size_t i = 0; i < event->count; i++)
		put_report(exporter, event, i, first && !i);
	return 0;
}

static int add_sampling(struct gpuperf_export *exporter, const struct gpuperf_sampling *sampling)
{
	const struct gpuperf_device_info *info = sampling->gpu->info;
	struct writer *writer = exporter->state;
	const struct gp_peer *peer = writer->peer;
	uint32_t format = sampling->format->id;

	if (writer->sampling)
		return gp_fail(EINVAL,
			       "an %s file holds one set of one unit, and this recording has more; choose with -D, -u and -s, such as '-D %u -u %s -s %s'",
			       peer->name, writer->sampling->gpu->index,
			       writer->sampling->unit->name,
			       gpuperf_set_describe(writer->sampling->set)->symbol);

	writer->die = gpuperf_intel_die(info->device_id);
	if (info->vendor_id != GPUPERF_INTEL_VENDOR_ID || !writer->die || !sampling->set ||
	    format >= sizeof(peer->formats) || !sampling->unit->tick_hz)
		return gp_fail(EINVAL,
			       "an %s file holds only Intel OA reports, not those of %s %s; choose others with -D and -u, or export to perfetto",
			       peer->name, info->platform, sampling->unit->name);
	if (!peer->formats[format])
		return gp_fail(EINVAL, "the %s format cannot hold %s reports; export to %s",
			       peer->name, sampling->format->name,
			       gp_xe_perf.formats[format] ? gp_xe_perf.name : "perfetto");

	writer->sampling = sampling;
	writer->ratio = gp_peer_tick_ratio(writer->die);
	return 0;
}

static int add(struct gpuperf_export *exporter, const struct gpuperf_event *event)
{
	switch (event->type) {
	case GPUPERF_EVENT_SAMPLING:
		return add_sampling(exporter, event->sampling);
	case GPUPERF_EVENT_REPORTS:
		return add_reports(exporter, event);
	default:
		return 0;
	}
}

static int finish(struct gpuperf_export *exporter)
{
	struct writer *writer = exporter->state;
	uint64_t end;

	if (!exporter->file.name)
		return 0;

	put_loss(exporter);
	end = writer->ticks + writer->sampling->unit->tick_hz / TAIL_DIVISOR;
	if ((end ^ writer->ticks) >= LAP)
		correlate(exporter, writer->ticks | (LAP - 1));
	correlate(exporter, end);
	return 0;
}

static int open_writer(struct gpuperf_export *exporter, const struct gpuperf_query *query)
{
	struct writer *writer = exporter->state;

	writer->peer = exporter->format == GPUPERF_EXPORT_XE_PERF ? &gp_xe_perf : &gp_i915_perf;
	if (query->metrics || query->interval_ns || query->from_ns || query->to_ns)
		return gp_fail(EINVAL,
			       "an %s file holds every raw report, so it takes no metrics, interval or time range",
			       writer->peer->name);
	return 0;
}

const struct gp_export_ops gp_peer_ops = {
	.state_size = sizeof(struct writer),
	.open = open_writer,
	.add = add,
	.finish = finish,
};
