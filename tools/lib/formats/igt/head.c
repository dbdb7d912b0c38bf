// SPDX-License-Identifier: MIT
/* From the first records of an IGT file to a GPU, a set and a clock. */

#include <stdio.h>
#include <sys/param.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/error.h"
#include "common/c_locale.h"
#include "metrics/catalog.h"
#include "metrics/variables.h"
#include "reader.h"

/* How far into a pipe to look for two correlations. A file is searched to its end. */
#define MAX_LOOK_AHEAD	(40U << 20)

/* A period is believed after this many equal steps between timer reports. */
#define PERIOD_VOTES	3

#define MIN_HZ		1000
#define MAX_HZ		4000000000U

struct head {
	struct gp_igt_device device;
	struct gp_intel_cores cores;
	struct gp_igt_extra extra;
	struct gp_survey survey;
	uint64_t timer_timestamp;
	uint64_t timer_copies;	/* of the report with that timestamp */
	uint64_t period_ticks;
	unsigned int votes;
};

static int take_header(struct gp_igt_reader *reader, const struct gp_igt_view *view,
		       struct head *head)
{
	struct gp_igt_header header;

	switch (view->kind) {
	case GP_IGT_HEADER:
		memcpy(&header, view->payload, sizeof(header));
		if (header.version != GP_IGT_VERSION)
			return gp_fail(EOPNOTSUPP,
				       "%s has version %u of the %s format, and gpuperf reads version %d",
				       reader->input->name, header.version, reader->dialect->name,
				       GP_IGT_VERSION);
		return 0;
	case GP_IGT_DEVICE:
		memcpy(&head->device, view->payload, sizeof(head->device));
		head->device.set[sizeof(head->device.set) - 1] = '\0';
		head->device.guid[sizeof(head->device.guid) - 1] = '\0';
		return 0;
	case GP_IGT_TOPOLOGY:
		if (!gp_intel_topology_read(view->payload,
					    view->size - sizeof(struct gp_igt_record),
					    &head->cores))
			return gp_fail(EBADMSG,
				       "%s has a topology that overruns its record, or that no GPU from Tiger Lake on has",
				       reader->input->name);
		return 0;
	case GP_IGT_EXTRA:
		memcpy(&head->extra, view->payload,
		       MIN(sizeof(head->extra), view->size - sizeof(struct gp_igt_record)));
		return 0;
	default:
		return 0;
	}
}

static int read_headers(struct gp_igt_reader *reader, struct head *head)
{
	struct gp_igt_view view;
	int ret;

	while ((ret = gp_igt_peek(reader, 0, &view)) > 0 && view.kind != GP_IGT_SAMPLE &&
	       view.kind != GP_IGT_CORRELATION && view.kind != GP_IGT_SPAN) {
		ret = take_header(reader, &view, head);
		if (ret)
			return ret;
		gp_input_skip(reader->input, view.size);
	}
	if (ret < 0)
		return ret;

	if (!head->device.device_id || !head->cores.eus)
		return gp_fail(ENODATA,
			       "%s is an %s recording that is %s before its %s, so nothing in it can be decoded",
			       reader->input->name, reader->dialect->name,
			       ret || reader->malformed ? "damaged" : "cut short",
			       head->device.device_id ? "topology" : "device record");
	if (head->device.timestamp_hz < MIN_HZ || head->device.timestamp_hz > MAX_HZ)
		return gp_fail(EBADMSG, "%s is damaged: its timestamp frequency is impossible",
			       reader->input->name);

	reader->die = gpuperf_intel_die(head->device.device_id);
	if (!reader->die)
		return gp_fail(ENODEV,
			       "%s was recorded on PCI device %#06x; gpuperf knows Intel GPUs from Tiger Lake to Wildcat Lake",
			       reader->input->name, head->device.device_id);
	return 0;
}

static void add_property(struct gp_igt_reader *reader, struct gpuperf_property property)
{
	if (property.value)
		reader->properties[reader->gpu.nr_properties++] = property;
}

/*
 * IGT's recorders do not say how the graphics driver submits, so take its default. i915 uses
 * execlists on Tiger Lake, Rocket Lake and Alder Lake S, and their ids identify no context.
 */
static void describe_contexts(struct gp_igt_reader *reader, const struct head *head)
{
	const char *platform = reader->info.platform;
	bool execlists = reader->dialect == &gp_i915_perf &&
			 (!strcmp(platform, "tgl") || !strcmp(platform, "rkl") ||
			  head->device.device_id >> 5 == 0x4680 >> 5);
	bool ours = head->extra.tick_hz;

	if (!ours || head->extra.has_context_mask)
		reader->properties[reader->gpu.nr_properties++] = (struct gpuperf_property){
			GPUPERF_PROP_CONTEXT_MASK, .flags = ours ? 0 : GPUPERF_PROPERTY_ASSUMED,
			.value = ours ? head->extra.context_mask :
				 execlists ? 0 : GP_GUC_CONTEXT_MASK,
		};
}

/* What the file does not tell, such as counts of engines and L3 banks, stays unknown. */
static void describe_gpu(struct gp_igt_reader *reader, const struct head *head)
{
	const struct gpuperf_intel_platform *platform = gpuperf_intel_platform(reader->die);
	const struct gp_intel_cores *cores = &head->cores;
	struct gpuperf_device_info *info = &reader->info;
	const struct gpuperf_property properties[] = {
		{ GPUPERF_PROP_MAX_FREQUENCY, .value = head->device.max_hz },
		{ GPUPERF_PROP_MIN_FREQUENCY, .value = head->device.min_hz },
		{ GPUPERF_PROP_CORE_MASK, .value = cores->mask[0] },
		{ GPUPERF_PROP_CORE_MASK, .index = 1, .value = cores->mask[1] },
		{ GPUPERF_PROP_EU_MASK, .value = cores->eus },
		{ GPUPERF_PROP_CORES_PER_SLICE, .flags = GPUPERF_PROPERTY_ASSUMED,
		  .value = platform->cores_per_slice },
		{ GPUPERF_PROP_THREADS_PER_EU, .flags = GPUPERF_PROPERTY_ASSUMED,
		  .value = platform->threads_per_eu },
	};

	*info = (struct gpuperf_device_info){
		.size = sizeof(*info),
		.flags = head->extra.device_flags,
		.vendor_id = GPUPERF_INTEL_VENDOR_ID,
		.device_id = head->device.device_id,
		.revision = head->device.revision,
		.nr_tiles = 1,
		.nr_units = 1,
	};
	gp_intel_identify(info, reader->die, cores);
	snprintf(info->address, sizeof(info->address), "%s", reader->dialect->name);

	reader->gpu.info = info;
	reader->gpu.properties = reader->properties;
	for (size_t i = 0; i < GP_COUNT(properties); i++)
		add_property(reader, properties[i]);
	describe_contexts(reader, head);
	if (info->ip_version >= 2000)
		gp_igt_notice(reader,
			      "holds no counts of engines, L3 banks or pipes, so the metrics that need them are left out");
}

static const char *builtin_set(const struct gp_igt_reader *reader, const struct head *head)
{
	const uint8_t *formats = reader->dialect->formats;
	bool media = head->device.format == formats[GPUPERF_FORMAT_MPEC8U32_B8_C8] ||
		     head->device.format == formats[GPUPERF_FORMAT_MPEC8U64_B8_C8];

	return media ? "MediaClocks" : "Basic";
}

static int load_set(struct gp_igt_reader *reader, const struct head *head,
		    const char *metrics_file)
{
	struct gpuperf_catalog *catalog;
	int ret = gp_catalog_open_from(&reader->gpu, 0, metrics_file,
				       reader->dialect->metrics_folder, &catalog);

	if (ret)
		return ret;

	/* Counters of fixed meaning count the same under every set. */
	ret = gpuperf_catalog_load(catalog, head->device.set, &reader->set);
	if (ret == -ENOENT && !metrics_file) {
		gp_igt_notice(reader, "gives only the built-in metrics: %s", gpuperf_error());
		ret = gpuperf_catalog_load(catalog, builtin_set(reader, head), &reader->set);
	}
	gpuperf_catalog_close(catalog);
	return ret;
}

/* As in IGT, the set decides the layout. */
static void describe_unit(struct gp_igt_reader *reader, const struct head *head)
{
	const struct gpuperf_set_info *set = gpuperf_set_describe(reader->set);
	bool media = GPUPERF_UNIT_TYPE(set->unit) == GPUPERF_UNIT_OAM;
	struct gpuperf_sampling *sampling = &reader->sampling;
	const struct gpuperf_field *field;

	reader->unit = (struct gpuperf_unit_info){
		.size = sizeof(reader->unit),
		.id = set->unit,
		.flags = media ? 0 : GPUPERF_UNIT_CONTEXTS,
		.nr_formats = 1,
	};
	*sampling = (struct gpuperf_sampling){
		.gpu = &reader->gpu,
		.unit = &reader->unit,
		.format = gpuperf_intel_format(set->format),
		.clock = head->extra.clock,
		.set = reader->set,
	};
	snprintf(reader->unit.name, sizeof(reader->unit.name), media ? "oam0" : "oag");
	snprintf(sampling->label, sizeof(sampling->label), "%.*s", GPUPERF_LABEL_SIZE - 1,
		 head->device.set);

	field = gp_format_field(sampling->format, GPUPERF_FIELD_TIMESTAMP, 0);
	reader->timestamp_offset = field->bit_offset / 8;
	reader->clock.line.mask = (1ULL << field->bits) - 1;

	if (set->notice)
		gp_source_notice(&reader->source, "%s", set->notice);
	if (!set->builtin && gp_casecmp(set->guid, head->device.guid) != 0)
		gp_igt_notice(reader,
			      "was recorded with another version of %s (GUID %s, not %s), so its programmable counters may mean something else",
			      set->symbol, head->device.guid, set->guid);
}

static void survey_sample(const struct gp_igt_reader *reader, const uint8_t *report,
			  struct head *head)
{
	uint64_t timestamp = gp_igt_timestamp(reader, report), mask = reader->clock.line.mask;
	uint64_t step = (timestamp - head->timer_timestamp) & mask;
	struct gp_survey *survey = &head->survey;
	uint32_t id;

	if (!survey->samples++)
		survey->first_timestamp = timestamp;
	else if (!survey->nr_correlations)
		survey->lead += (timestamp - survey->last_timestamp) & mask;
	survey->last_timestamp = timestamp;

	memcpy(&id, report, sizeof(id));
	if (!(id & GPUPERF_INTEL_REPORT_TIMER) || head->votes == PERIOD_VOTES)
		return;

	/*
	 * IGT's recorder writes copies in place of later reports, so this step spans several
	 * periods.
	 */
	head->timer_copies += !step;
	if (!step)
		return;
	step /= head->timer_copies + 1;
	head->timer_copies = 0;
	head->votes = step == head->period_ticks ? head->votes + 1 : 1;
	head->period_ticks = step;
	head->timer_timestamp = timestamp;
}

/* Returns true once there is no more to learn. */
static bool survey_record(const struct gp_igt_reader *reader, const struct gp_igt_view *view,
			  struct head *head)
{
	struct gp_survey *survey = &head->survey;
	struct gp_igt_correlation next;

	if (view->kind == GP_IGT_SAMPLE) {
		survey_sample(reader, view->payload, head);
	} else if (view->kind == GP_IGT_CORRELATION && survey->nr_correlations < 2) {
		memcpy(&next, view->payload, sizeof(next));
		if (!survey->nr_correlations || gp_survey_spans(survey, &next))
			survey->correlations[survey->nr_correlations++] = next;
	}
	return survey->nr_correlations == 2 &&
	       (head->votes == PERIOD_VOTES || survey->samples > GP_IGT_BATCH);
}

static int look_ahead(struct gp_igt_reader *reader, struct head *head)
{
	struct gp_input *input = reader->input;
	uint64_t start = input->offset;
	struct gp_igt_view view;
	size_t ahead = 0;
	int ret;

	while ((ret = gp_igt_peek(reader, ahead, &view)) > 0 &&
	       !survey_record(reader, &view, head) && ahead < MAX_LOOK_AHEAD) {
		if (gp_input_can_seek(input))
			gp_input_skip(input, view.size);
		else
			ahead += view.size;
	}
	if (gp_input_can_seek(input))
		gp_input_seek(input, start);
	return ret < 0 ? ret : 0;
}

static void start_clock(struct gp_igt_reader *reader, const struct head *head)
{
	struct gp_igt_clock *clock = &reader->clock;
	struct gpuperf_sampling *sampling = &reader->sampling;
	bool stated = head->extra.tick_hz >= MIN_HZ && head->extra.tick_hz <= MAX_HZ;

	clock->ratio = gp_igt_tick_ratio(reader->die);
	clock->line.tick_hz = stated ? head->extra.tick_hz :
			      gp_survey_tick_hz(&head->survey, head->device.timestamp_hz,
						clock->ratio);
	gp_igt_clock_start(clock, &head->survey);

	reader->unit.tick_hz = clock->line.tick_hz;
	sampling->period_ns = head->extra.period_ns;
	if (!stated && head->votes == PERIOD_VOTES && head->period_ticks <= UINT32_MAX)
		sampling->period_ns = head->period_ticks * NS_PER_S / clock->line.tick_hz;
	add_property(reader, (struct gpuperf_property){
		GPUPERF_PROP_ENGINE_FREQUENCY, .value = clock->line.tick_hz / clock->ratio
	});

	if (!head->survey.samples)
		return;
	if (!clock->has_cpu_time)
		gp_igt_notice(reader,
			      "has no CPU clock correlation in reach, so its times count from its first report");
	if (!stated && clock->ratio > 1 && head->survey.nr_correlations < 2)
		gp_igt_notice(reader,
			      "has too few clock correlations to confirm its timestamp frequency; %ju Hz is assumed",
			      clock->line.tick_hz);
}

int gp_igt_read_head(struct gp_igt_reader *reader, const char *metrics_file)
{
	struct head head = {};
	int ret = read_headers(reader, &head);

	if (ret)
		return ret;

	describe_gpu(reader, &head);
	ret = load_set(reader, &head, metrics_file);
	if (ret)
		return ret;

	describe_unit(reader, &head);
	ret = look_ahead(reader, &head);
	if (!ret)
		start_clock(reader, &head);
	return ret;
}
