// SPDX-License-Identifier: GPL-2.0-only

#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/intel_platforms.h>

#include "metrics/set.h"
#include "metrics/usage.h"
#include "synth.h"

#define BATCH 256

static void must(int ret)
{
	if (ret)
		errx(1, "%s", gpuperf_error());
}

static void describe_gpu(struct synth *synth, uint16_t device_id)
{
	const struct gpuperf_intel_die *die = gpuperf_intel_die(device_id);
	const struct gpuperf_intel_platform *platform = gpuperf_intel_platform(die);
	unsigned int cores = device_id == SYNTH_TGL ? 6 : device_id == SYNTH_DG2 ? 32 : 8;
	const struct gpuperf_property properties[] = {
		{ GPUPERF_PROP_MAX_FREQUENCY, .value = 2000000000 },
		{ GPUPERF_PROP_MIN_FREQUENCY, .value = 300000000 },
		{ GPUPERF_PROP_CORE_MASK, .value = (1ULL << cores) - 1 },
		{ GPUPERF_PROP_CORES_PER_SLICE, .value = platform->cores_per_slice },
		{ GPUPERF_PROP_EU_MASK, .value = (1U << platform->eus_per_core) - 1 },
		{ GPUPERF_PROP_THREADS_PER_EU, .value = platform->threads_per_eu },
	};

	memcpy(synth->properties, properties, sizeof(properties));
	synth->info = (struct gpuperf_device_info){
		sizeof(synth->info), GPUPERF_DEVICE_SIMULATED, GPUPERF_INTEL_VENDOR_ID, device_id,
		.ip_version = die->ip_version, .nr_tiles = 1, .nr_units = 1, .address = "synth",
	};
	synth->gpu = (struct gpuperf_gpu){
		.info = &synth->info,
		.properties = synth->properties,
		.nr_properties = sizeof(properties) / sizeof(*properties),
	};
	snprintf(synth->info.platform, GPUPERF_NAME_SIZE, "%s", platform->name);
	snprintf(synth->info.chip, GPUPERF_NAME_SIZE, "%s", die->chip);
}

static void init_without_set(struct synth *synth, uint16_t device_id, const char *label)
{
	uint64_t hz = device_id == SYNTH_DG2 ? 38400000 : 19200000;

	*synth = (struct synth){ .period_ticks = 3 * 4096ULL, .context = 0x80 };
	synth->first_ticks = (7ULL << 32) - 5 * synth->period_ticks;
	describe_gpu(synth, device_id);
	synth->unit = (struct gpuperf_unit_info){ sizeof(synth->unit), 0, GPUPERF_UNIT_OAG,
						  GPUPERF_UNIT_CONTEXTS, hz, .name = "oag" };
	synth->sampling = (struct gpuperf_sampling){
		.gpu = &synth->gpu,
		.unit = &synth->unit,
		.period_ns = synth->period_ticks * 1000000000 / hz,
	};
	snprintf(synth->sampling.label, GPUPERF_LABEL_SIZE, "%s", label);
}

void synth_init(struct synth *synth, uint16_t device_id, const char *xml, const char *set)
{
	struct gpuperf_catalog *catalog;

	init_without_set(synth, device_id, set);
	must(gpuperf_catalog_open(&synth->gpu, 0, xml, &catalog));
	must(gpuperf_catalog_load(catalog, set, &synth->set));
	gpuperf_catalog_close(catalog);
	synth->sampling.set = synth->set;
	synth->sampling.format = gpuperf_intel_format(gpuperf_set_describe(synth->set)->format);
}

void synth_init_usage(struct synth *synth)
{
	static const struct gpuperf_format format = {
		GPUPERF_FORMAT_USAGE, GP_USAGE_COUNTERS * sizeof(uint64_t), GP_USAGE_SET,
		.fields[0] = { GPUPERF_FIELD_A, .count = GP_USAGE_COUNTERS, .bits = 64,
			       .bit_stride = 64 },
	};
	struct gp_definition *def;

	init_without_set(synth, SYNTH_TGL, GP_USAGE_SET);
	must(gp_builtin_usage(0, &def) != 1);
	must(gp_set_new(def, &(struct gp_target){ &synth->gpu }, &synth->set));
	gp_definition_put(def);
	synth->info.flags |= GPUPERF_DEVICE_NO_COUNTERS;
	synth->unit.id = GPUPERF_UNIT_ID(GPUPERF_UNIT_DRM, 0, 0);
	synth->unit.flags = 0;
	snprintf(synth->unit.name, sizeof(synth->unit.name), "drm");
	synth->sampling.set = synth->set;
	synth->sampling.format = &format;
}

void synth_free(struct synth *synth)
{
	gpuperf_set_free(synth->set);
}

uint64_t synth_ticks(const struct synth *synth, uint64_t report)
{
	return synth->first_ticks + report * synth->period_ticks;
}

uint64_t synth_time_ns(const struct synth *synth, uint64_t report)
{
	return SYNTH_START_NS + (uint64_t)((__uint128_t)report * synth->period_ticks *
					   1000000000 / synth->sampling.unit->tick_hz);
}

uint64_t synth_counter(const struct synth *synth, unsigned int number, uint64_t report)
{
	uint64_t step = synth->period_ticks * SYNTH_CLOCKS_PER_TICK / (2 + number % 13);
	uint64_t hash = (report + 1) * (2 * number + 1) * 0x9e3779b97f4a7c15ULL;
	uint64_t noise = (hash >> 48) * step >> 17;

	if (synth->work)
		return (uint64_t)(synth->work(report) * (double)step);
	return (1ULL << 40) - 3 * step + report * step + noise;
}

static uint64_t field_value(const struct synth *synth, const struct gpuperf_field *field,
			    unsigned int index, uint64_t report)
{
	switch (field->kind) {
	case GPUPERF_FIELD_REPORT_ID:
		return GPUPERF_INTEL_REPORT_TIMER | GPUPERF_INTEL_REPORT_CONTEXT_VALID;
	case GPUPERF_FIELD_TIMESTAMP:
		return synth_ticks(synth, report) - synth->restarted_ticks;
	case GPUPERF_FIELD_CONTEXT:
		return synth->context;
	case GPUPERF_FIELD_CLOCK:
		return synth_ticks(synth, report) * SYNTH_CLOCKS_PER_TICK;
	default:
		return synth_counter(synth, field->first + index, report);
	}
}

void synth_report(const struct synth *synth, uint64_t report, void *data)
{
	const struct gpuperf_format *format = synth->sampling.format;
	uint8_t *bytes = memset(data, 0, format->report_size);

	for (const struct gpuperf_field *field = format->fields; field->kind; field++) {
		for (unsigned int i = 0; i < field->count; i++) {
			uint8_t *to = bytes + (field->bit_offset + i * field->bit_stride) / 8;
			uint64_t value = field_value(synth, field, i, report);

			if (field->bits > 40)
				memcpy(to, &value, sizeof(uint64_t));
			else
				memcpy(to, &value, sizeof(uint32_t));
			if (field->high_offset)
				bytes[field->high_offset + i] = value >> 32;
		}
	}
}

static void moment(const struct synth *synth, struct gpuperf_recorder *recorder, uint64_t report,
		   enum gpuperf_event_type type, const char *name, uint16_t gap)
{
	uint64_t ticks = synth_ticks(synth, report), time_ns = synth_time_ns(synth, report);
	struct gpuperf_event event = { type, &synth->sampling, 1, &ticks, &time_ns,
				       .gap = gap, .name = name };

	must(gpuperf_recorder_add(recorder, &event));
}

void synth_announce(const struct synth *synth, struct gpuperf_recorder *recorder)
{
	struct gpuperf_event event = { GPUPERF_EVENT_SAMPLING, &synth->sampling };

	must(gpuperf_recorder_add(recorder, &event));
	moment(synth, recorder, 0, GPUPERF_EVENT_CLOCK, NULL, 0);
}

void synth_marker(const struct synth *synth, struct gpuperf_recorder *recorder, uint64_t report,
		  const char *name)
{
	moment(synth, recorder, report, GPUPERF_EVENT_MARKER, name, 0);
}

void synth_span(const struct synth *synth, struct gpuperf_recorder *recorder, uint64_t report,
		enum gpuperf_event_type type, uint16_t gap)
{
	moment(synth, recorder, report, type, NULL, gap);
}

void synth_facts(const struct synth *synth, struct gpuperf_recorder *recorder,
		 const struct gpuperf_fact *facts, size_t count)
{
	struct gpuperf_event event = { GPUPERF_EVENT_FACTS, &synth->sampling, count,
				       .facts = facts };

	must(gpuperf_recorder_add(recorder, &event));
}

void synth_reports(const struct synth *synth, struct gpuperf_recorder *recorder, uint64_t first,
		   uint64_t count, struct gpuperf_event before)
{
	static uint64_t ticks[BATCH], times[BATCH], reports[BATCH][80];
	struct gpuperf_event event = before;

	do {
		event.type = GPUPERF_EVENT_REPORTS;
		event.sampling = &synth->sampling;
		event.count = count < BATCH ? count : BATCH;
		event.gpu_ticks = ticks;
		event.time_ns = times;
		event.reports = reports;
		event.stride = sizeof(*reports);
		for (size_t i = 0; i < event.count; i++, first++, count--) {
			ticks[i] = synth_ticks(synth, first);
			times[i] = synth_time_ns(synth, first);
			synth_report(synth, first, reports[i]);
		}
		must(gpuperf_recorder_add(recorder, &event));
		event = (struct gpuperf_event){ .flags = before.flags };
	} while (count);
}

struct gpuperf_recorder *synth_recorder(const char *path, uint32_t flags, uint64_t last)
{
	struct gpuperf_recorder_options options = { sizeof(options), flags, path, last };
	struct gpuperf_recorder *recorder;

	must(gpuperf_recorder_open(&options, &recorder));
	return recorder;
}

void synth_finish(struct gpuperf_recorder *recorder)
{
	int ret = gpuperf_recorder_finish(recorder);

	/* A recording that measured nothing is whole too. */
	must(ret == -ENODATA ? 0 : ret);
	gpuperf_recorder_close(recorder);
}

void synth_record(const struct synth *synth, const char *path, uint32_t flags, uint64_t count)
{
	struct gpuperf_recorder *recorder = synth_recorder(path, flags, 0);

	synth_announce(synth, recorder);
	synth_reports(synth, recorder, 0, count, (struct gpuperf_event){});
	synth_finish(recorder);
}

int synth_export(const char *from, const char *xml, enum gpuperf_export_format format,
		 const char *to)
{
	struct gpuperf_request request = { sizeof(request), .metrics_file = xml };
	struct gpuperf_export *exporter = NULL;
	struct gpuperf_source *source = NULL;
	const struct gpuperf_event *event;
	int ret;

	ret = gpuperf_recording_open(from, &request, &source) ?:
	      gpuperf_export_open(format, to, NULL, &exporter);
	while (!ret && (ret = gpuperf_source_next(source, -1, &event)) > 0)
		ret = gpuperf_export_add(exporter, event);
	ret = ret ?: gpuperf_export_finish(exporter);
	gpuperf_export_close(exporter);
	gpuperf_source_close(source);
	return ret;
}
