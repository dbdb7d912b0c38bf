// SPDX-License-Identifier: MIT
/* Programming one unit: choosing the period, rotating configs, and joining another's stream. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/error.h"
#include "metrics/catalog.h"
#include "rotation.h"

#define DEFAULT_PERIOD_NS (10 * NS_PER_MS)
#define DEFAULT_TURN_NS (100 * NS_PER_MS)
#define DEFAULT_DEADLINE_NS (100 * NS_PER_MS)
/* The default period gives this many reports in the request's resolution, and in a turn. */
#define REPORTS_PER_RESOLUTION 20
#define REPORTS_PER_TURN 8

struct gp_rotation *gp_rotation_new(const struct gpuperf_request *request,
				    struct gp_notices *notices, const struct gpuperf_device *device,
				    const struct gpuperf_unit_info *unit)
{
	struct gp_rotation *rotation = malloc(sizeof(*rotation));

	if (rotation)
		*rotation = (struct gp_rotation){
			request, notices, device, unit,
			.configs = STAILQ_HEAD_INITIALIZER(rotation->configs),
			.wakeup.threshold = request->wakeup.threshold,
			.wakeup.deadline_ns = request->wakeup.deadline_ns,
		};
	return rotation;
}

void gp_rotation_set_catalog(struct gp_rotation *rotation, struct gpuperf_catalog *catalog)
{
	if (rotation->catalog != rotation->request->catalog)
		gpuperf_catalog_close(rotation->catalog);
	rotation->catalog = catalog;
}

void gp_rotation_close(struct gp_rotation *rotation)
{
	if (rotation->stream)
		rotation->device->backend->close(rotation->stream);
	rotation->stream = NULL;
}

void gp_rotation_free(struct gp_rotation *rotation)
{
	struct gp_config *config;

	gp_rotation_close(rotation);
	gp_rotation_set_catalog(rotation, NULL);
	while ((config = STAILQ_FIRST(&rotation->configs))) {
		STAILQ_REMOVE_HEAD(&rotation->configs, link);
		gp_config_free(config);
	}
	free(rotation);
}

int gp_rotation_add(struct gp_rotation *rotation, struct gpuperf_set *set)
{
	struct gp_config *config = gp_config_new(set, rotation->unit);

	if (!config)
		return gp_no_memory();
	if (set && gpuperf_set_describe(set)->notice)
		gp_notice_add(rotation->notices, "%s", gpuperf_set_describe(set)->notice);
	config->uapi.clock = rotation->request->clock;
	config->uapi.ring_size = rotation->request->ring_size;
	if (rotation->request->flags & GPUPERF_REQUEST_YIELD)
		config->uapi.flags = GPUPERF_CONFIG_YIELD;
	STAILQ_INSERT_TAIL(&rotation->configs, config, link);
	rotation->nr_configs++;
	rotation->reading = rotation->reading ?: config;
	return 0;
}

static int validate_each(struct gp_rotation *rotation, uint64_t period_ns)
{
	struct gp_config *config;
	int ret = 0;

	STAILQ_FOREACH(config, &rotation->configs, link)
		ret = ret ?: gp_config_validate(config, rotation->stream, period_ns);
	return ret;
}

/*
 * SPM's samples differ in length, and a file keeps its record size. With all padded to the
 * longest, sets take turns in one file, which needs no privilege and keeps amdgpu's handles.
 */
static int validate_configs(struct gp_rotation *rotation, uint64_t period_ns)
{
	int ret = validate_each(rotation, period_ns);
	struct gp_config *config;
	uint32_t longest = 0;

	if (ret || rotation->nr_configs == 1 ||
	    GPUPERF_UNIT_TYPE(rotation->unit->id) != GPUPERF_UNIT_SPM)
		return ret;

	STAILQ_FOREACH(config, &rotation->configs, link)
		longest = MAX(longest, config->uapi.record_size);
	STAILQ_FOREACH(config, &rotation->configs, link) {
		config->uapi.flags |= GPUPERF_CONFIG_PADDED;
		config->uapi.record_size = longest;
	}
	return validate_each(rotation, period_ns);
}

uint64_t gp_rotation_safe_period(const struct gp_rotation *rotation)
{
	const struct gpuperf_gpu *gpu = &rotation->device->gpu;
	uint64_t safe = rotation->unit->max_period_ns;
	const struct gp_config *config;

	STAILQ_FOREACH(config, &rotation->configs, link) {
		uint64_t limit = config->set ? gpuperf_set_safe_period(config->set, gpu) : safe;

		safe = MIN(safe, limit);
	}
	return MAX(safe, rotation->unit->min_period_ns);
}

/* Every set gets at least two turns within the request's resolution. */
static uint64_t default_turn(const struct gp_rotation *rotation)
{
	uint64_t resolution = rotation->request->resolution_ns ?: UINT64_MAX;

	return MIN(DEFAULT_TURN_NS, resolution / 2 / rotation->nr_configs);
}

static uint64_t default_period(const struct gp_rotation *rotation, uint64_t safe)
{
	const struct gpuperf_request *request = rotation->request;
	uint64_t turn = request->rotation_ns ?: default_turn(rotation);
	uint64_t period = MIN(DEFAULT_PERIOD_NS, safe);

	if (GPUPERF_UNIT_TYPE(rotation->unit->id) == GPUPERF_UNIT_STALL)
		return 0;
	if (request->flags & GPUPERF_REQUEST_REGIONS)
		period = MIN(period, GPUPERF_REGIONS_PERIOD_NS);
	if (request->resolution_ns)
		period = MIN(period, request->resolution_ns / REPORTS_PER_RESOLUTION);
	if (rotation->nr_configs > 1)
		period = MIN(period, turn / REPORTS_PER_TURN);
	return MAX(period, rotation->unit->min_period_ns);
}

static void choose_turn_and_deadline(struct gp_rotation *rotation, uint64_t period)
{
	uint64_t deadline = rotation->request->resolution_ns ?: UINT64_MAX;

	if (rotation->nr_configs > 1) {
		rotation->turn_ns = rotation->request->rotation_ns ?:
				    MAX(default_turn(rotation), period * REPORTS_PER_TURN / 2);
		deadline = MIN(deadline, rotation->turn_ns / 4);
	}
	if (!rotation->wakeup.deadline_ns && deadline < DEFAULT_DEADLINE_NS)
		rotation->wakeup.deadline_ns = MAX(deadline, NS_PER_MS);
}

static bool is_spm(const struct gp_rotation *rotation)
{
	return GPUPERF_UNIT_TYPE(rotation->unit->id) == GPUPERF_UNIT_SPM;
}

/* The period to which a faster unit's samples are summed, or 0. SPM is always too fast. */
static uint64_t readers_period(const struct gp_rotation *rotation)
{
	const struct gpuperf_request *request = rotation->request;

	if (request->flags & GPUPERF_REQUEST_EVERY_SAMPLE)
		return 0;
	return request->period_ns ?: is_spm(rotation) ? default_period(rotation, UINT64_MAX) : 0;
}

void gp_rotation_tell_of_wrap(const struct gp_rotation *rotation, uint64_t period_ns)
{
	gp_rotation_notice(rotation,
			   "sampling every %s, not %s: counters could wrap unseen at a period above %s",
			   gpuperf_duration_text(period_ns).text,
			   gpuperf_duration_text(rotation->request->period_ns).text,
			   gpuperf_duration_text(gp_rotation_safe_period(rotation)).text);
}

/* Sets *@shortened if the period that was asked for is not safe. */
static int choose_period(struct gp_rotation *rotation, bool *shortened)
{
	const struct gpuperf_config *first = &rotation->reading->uapi;
	uint64_t asked = rotation->request->period_ns, safe = gp_rotation_safe_period(rotation);
	int ret;

	if (is_spm(rotation) && readers_period(rotation) > safe) {
		rotation->summed_period_ns = readers_period(rotation);
		asked = safe;
	}
	ret = validate_configs(rotation, asked ?: default_period(rotation, safe));

	/* SPM counters saturate, which shows. Intel's wrap, which would give a wrong count. */
	*shortened = !ret && first->period_ns > safe && !is_spm(rotation);
	if (*shortened)
		ret = validate_configs(rotation, safe);
	choose_turn_and_deadline(rotation, first->period_ns);
	return ret;
}

static int program_config(struct gp_rotation *rotation, struct gp_config *config)
{
	struct gpuperf_config applied = config->uapi;
	int ret;

	applied.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	applied.period_ns = 0;
	applied.ring_size = rotation->ring_size ?: applied.ring_size;
	applied.wakeup = rotation->wakeup;
	ret = rotation->device->backend->configure(rotation->stream, &applied);
	if (ret)
		return ret;

	config->uapi.generation = applied.generation;
	rotation->programmed = config;
	rotation->ring_size = applied.ring_size;
	rotation->record_size = applied.record_size;
	rotation->turn_end_ns = 0;
	rotation->generation = 0;
	return 0;
}

/* The period at which another program samples our first set, or 0. */
static uint64_t holders_period(const struct gp_rotation *rotation)
{
	const struct gp_backend *backend = rotation->device->backend;
	struct gpuperf_attach attach = { .size = sizeof(attach), .unit = rotation->unit->id };
	struct gpuperf_stream *stream;
	struct gpuperf_config theirs;
	uint64_t period = 0;

	if (backend->open(rotation->device, &stream))
		return 0;
	if (!backend->attach(stream, &attach) && !backend->read_config(stream, 0, &theirs) &&
	    !strcmp(theirs.label, STAILQ_FIRST(&rotation->configs)->uapi.label))
		period = theirs.period_ns;
	backend->close(stream);
	return period;
}

/* Whether a stream of this period can give what the request asks for. */
static bool can_join(const struct gp_rotation *rotation, uint64_t period)
{
	const struct gpuperf_request *request = rotation->request;

	if (!period || period > gp_rotation_safe_period(rotation))
		return false;
	if (request->period_ns)
		return period <= readers_period(rotation);
	return !request->resolution_ns || period <= request->resolution_ns / 2;
}

/* A user would rather share a running stream than be refused. */
static int program_or_join(struct gp_rotation *rotation)
{
	struct gp_config *first = STAILQ_FIRST(&rotation->configs);
	int ret = program_config(rotation, first);
	uint64_t period;

	if (ret != -EBUSY || gpuperf_error_reason() != GPUPERF_REASON_BUSY)
		return ret;

	period = holders_period(rotation);
	if (!can_join(rotation, period))
		return program_config(rotation, first);
	rotation->summed_period_ns = readers_period(rotation);
	return validate_configs(rotation, period) ?: program_config(rotation, first);
}

static int configure_unit(struct gp_rotation *rotation)
{
	bool shortened;
	int ret = choose_period(rotation, &shortened) ?: program_or_join(rotation);

	/* The period of a reader that joined is known only once its reports are summed. */
	if (!ret && shortened && !rotation->summed_period_ns)
		gp_rotation_tell_of_wrap(rotation, rotation->reading->uapi.period_ns);
	return ret;
}

static void tell_of_unmet_period(const struct gp_rotation *rotation)
{
	const struct gp_config *theirs = rotation->reading;
	uint64_t asked = rotation->request->period_ns;

	if (asked && (asked < theirs->sampling.period_ns || !theirs->set))
		gp_rotation_notice(rotation,
				   "its holder samples every %s, which cannot be summed to %s, so the reports are as they come",
				   gpuperf_duration_text(theirs->sampling.period_ns).text,
				   gpuperf_duration_text(asked).text);
}

int gp_rotation_open(struct gp_rotation *rotation)
{
	const struct gp_backend *backend = rotation->device->backend;
	struct gpuperf_attach attach = {
		.size = sizeof(attach), .unit = rotation->unit->id, .wakeup = rotation->wakeup,
	};
	int ret = backend->open(rotation->device, &rotation->stream);

	if (backend->is_exclusive && rotation->request->flags & GPUPERF_REQUEST_YIELD)
		gp_rotation_notice(rotation,
				   "a stream of %s cannot give way, so other profilers are refused while this runs",
				   backend->name);
	if (ret || !(rotation->request->flags & GPUPERF_REQUEST_ATTACH))
		return ret ?: configure_unit(rotation);

	ret = backend->attach(rotation->stream, &attach);
	rotation->record_size = attach.record_size;
	rotation->summed_period_ns = readers_period(rotation);
	ret = ret ?: gp_rotation_follow(rotation, 0);
	if (!ret)
		tell_of_unmet_period(rotation);
	return ret;
}

/* The config that stands for @theirs: one described before, or else one of a matching set. */
static struct gp_config *find_config(struct gp_rotation *rotation,
				     const struct gpuperf_config *theirs)
{
	struct gp_config *config, *unused = NULL;

	STAILQ_FOREACH(config, &rotation->configs, link) {
		if (config->sampling.gpu) {
			if (config->uapi.hash == theirs->hash &&
			    config->uapi.period_ns == theirs->period_ns)
				return config;
		} else if (!unused && (!config->set || gp_set_matches(config->set, theirs))) {
			unused = config;
		}
	}
	return unused;
}

/* Any program can give any label, so the set of that name must match the registers too. */
static int add_holders_config(struct gp_rotation *rotation, const struct gpuperf_config *theirs)
{
	struct gpuperf_set *set;
	size_t cursor = 0;

	if (!rotation->catalog)
		return gp_rotation_add(rotation, NULL);
	while (gp_catalog_next_named(rotation->catalog, theirs->label, rotation->unit->id, &cursor,
				     &set) > 0) {
		if (gp_set_matches(set, theirs))
			return gp_rotation_add(rotation, set);
		gpuperf_set_free(set);
	}
	return gp_fail(ENOENT,
		       "gpuperf%u %s streams '%s', which is not a set known here; name the metric file, set or metrics that its holder uses",
		       rotation->device->gpu.index, rotation->unit->name, theirs->label);
}

int gp_rotation_follow(struct gp_rotation *rotation, uint32_t generation)
{
	struct gpuperf_config theirs;
	struct gp_config *config;
	int ret;

	/* We switch only once the ring is empty, so it holds no more than our last two configs. */
	if (rotation->programmed) {
		if (generation == rotation->programmed->uapi.generation)
			rotation->reading = rotation->programmed;
		rotation->generation = generation;
		return 0;
	}

	ret = rotation->device->backend->read_config(rotation->stream, generation, &theirs);
	if (!ret && !find_config(rotation, &theirs))
		ret = add_holders_config(rotation, &theirs);
	if (ret)
		return ret;

	config = find_config(rotation, &theirs);
	ret = config->sampling.gpu ? 0 : gp_config_describe(config, rotation->device, &theirs);
	if (!ret) {
		rotation->reading = config;
		rotation->generation = theirs.generation;
	}
	return ret;
}

void gp_rotation_saw_report(struct gp_rotation *rotation, uint64_t time_ns)
{
	if (rotation->turn_ns && !rotation->turn_end_ns &&
	    rotation->reading == rotation->programmed)
		rotation->turn_end_ns = time_ns + MIN(rotation->turn_ns, UINT64_MAX - time_ns);
}

static struct gp_config *next_config(const struct gp_rotation *rotation)
{
	return STAILQ_NEXT(rotation->programmed, link) ?: STAILQ_FIRST(&rotation->configs);
}

bool gp_rotation_needs_stop(const struct gp_rotation *rotation)
{
	const struct gpuperf_config *next = &next_config(rotation)->uapi;

	return rotation->device->backend->switch_needs_stop ||
	       next->record_size != rotation->record_size ||
	       next->format != rotation->programmed->uapi.format;
}

/* If a switch is refused, the present config keeps sampling and the others wait. */
static int keep_present_config(struct gp_rotation *rotation, int error)
{
	if (error == -EBUSY) {
		gp_rotation_notice(rotation,
				   "sets could not take turns while another program held the stream");
	} else if (error == -EACCES || error == -EPERM) {
		gp_rotation_notice(rotation,
				   "sets stopped taking turns when this program gave up its privilege");
		rotation->turn_ns = 0;
	} else {
		return error;
	}
	rotation->turn_end_ns = 0;
	return 0;
}

int gp_rotation_switch(struct gp_rotation *rotation)
{
	return keep_present_config(rotation, program_config(rotation, next_config(rotation)));
}

int gp_rotation_switch_stopped(struct gp_rotation *rotation)
{
	struct gp_config *next = next_config(rotation);
	int ret = rotation->device->backend->release(rotation->stream, &next->uapi);

	if (ret)
		return keep_present_config(rotation, ret);

	rotation->ring_size = 0;
	ret = program_config(rotation, next);
	if (ret == -EBUSY)
		ret = keep_present_config(rotation, ret) ?:
		      program_config(rotation, rotation->programmed);
	rotation->reading = rotation->programmed;
	return ret ?: 1;
}
