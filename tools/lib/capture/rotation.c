// SPDX-License-Identifier: MIT
/* A set's configuration on a unit, and the period that all the unit's sets share. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <gpuperf/text.h>

#include "base/error.h"
#include "live.h"

#define DEFAULT_PERIOD_NS (10 * NS_PER_MS)
#define DEFAULT_ROTATION_NS (100 * NS_PER_MS)
#define DEFAULT_DEADLINE_NS (100 * NS_PER_MS)
/* What the defaults fit into the shortest span looked at, and into a turn. */
#define REPORTS_PER_SPAN 20
#define REPORTS_PER_TURN 8

struct gpuperf_config gp_set_config(const struct gpuperf_set *set)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);
	struct gpuperf_config config = {
		.unit = info->unit,
		.format = info->format,
		.entries = (uintptr_t)info->entries,
		.nr_entries = info->nr_entries,
	};

	gpuperf_printable(config.label, sizeof(config.label), info->symbol);
	return config;
}

int gp_turn_add(struct gp_feed *feed, struct gpuperf_set *set, struct gp_turn **result)
{
	const struct gpuperf_request *request = &feed->live->request;
	struct gp_turn *turn = calloc(1, sizeof(*turn));

	if (!turn) {
		gpuperf_set_free(set);
		return gp_no_memory();
	}
	turn->set = set;
	turn->config = set ? gp_set_config(set) : (struct gpuperf_config){ .label = "EuStall" };
	turn->config.unit = feed->unit->id;
	turn->config.clock = request->clock;
	turn->config.flags = request->flags & GPUPERF_REQUEST_YIELD ? GPUPERF_CONFIG_YIELD : 0;

	STAILQ_INSERT_TAIL(&feed->turns, turn, link);
	feed->nr_turns++;
	*result = turn;
	return 0;
}

void gp_turn_free(struct gp_turn *turn)
{
	gpuperf_set_free(turn->set);
	free(turn->placements);
	free(turn);
}

/* Fill in a turn's sampling from a configuration that the driver wrote back. */
static int describe(struct gp_feed *feed, struct gp_turn *turn, const struct gpuperf_config *config)
{
	struct gpuperf_sampling *sampling = &turn->sampling;
	int ret;

	*sampling = (struct gpuperf_sampling){
		.stream = feed->index,
		.gpu = gpuperf_device_gpu(feed->device),
		.unit = feed->unit,
		.format = &turn->format,
		.period_ns = config->flags & GPUPERF_CONFIG_NO_TIMER ? 0 : config->period_ns,
		.clock = config->clock,
		.placements = turn->placements,
		.nr_placements = config->nr_placements,
		.set = turn->set,
	};
	memcpy(sampling->label, config->label, sizeof(sampling->label));
	ret = gpuperf_device_format(feed->device, feed->unit, config->format, &turn->format);
	turn->format.report_size = config->record_size - sizeof(struct gpuperf_record);

	turn->config.period_ns = config->period_ns;
	turn->config.native_period = config->native_period;
	turn->config.record_size = config->record_size;
	turn->config.hash = config->hash;
	return ret;
}

static int make_placements(struct gp_turn *turn, size_t count)
{
	free(turn->placements);
	turn->placements = calloc(count + 1, sizeof(*turn->placements));
	return turn->placements ? 0 : gp_no_memory();
}

static int validate(struct gp_feed *feed, struct gp_turn *turn, uint64_t period_ns)
{
	struct gpuperf_config config = { 0 };
	uint32_t room;
	int ret;

	/* The first pass counts the placements. */
	do {
		room = config.nr_placements;
		ret = make_placements(turn, room);
		config = turn->config;
		config.flags |= GPUPERF_CONFIG_VALIDATE;
		config.period_ns = period_ns;
		config.native_period = 0;
		config.ring_size = feed->live->request.ring_size;
		config.placements = (uintptr_t)turn->placements;
		config.nr_placements = room;
		ret = ret ?: gpuperf_stream_configure(feed->stream, &config);
	} while (!ret && config.nr_placements > room);

	return ret ?: describe(feed, turn, &config);
}

int gp_turns_validate(struct gp_feed *feed, uint64_t period_ns)
{
	struct gp_turn *turn;
	int ret = 0;

	STAILQ_FOREACH(turn, &feed->turns, link)
		ret = ret ?: validate(feed, turn, period_ns);
	return ret;
}

uint64_t gp_turns_safe_period(const struct gp_feed *feed)
{
	const struct gpuperf_gpu *gpu = gpuperf_device_gpu(feed->device);
	uint64_t safe = feed->unit->max_period_ns;
	const struct gp_turn *turn;

	STAILQ_FOREACH(turn, &feed->turns, link) {
		uint64_t limit = turn->set ? gpuperf_set_safe_period(turn->set, gpu) : safe;

		safe = MIN(safe, limit);
	}
	return MAX(safe, feed->unit->min_period_ns);
}

/* Let every set have two turns in each span that will be looked at. */
static uint64_t default_rotation(const struct gp_feed *feed)
{
	uint64_t span = feed->live->request.resolution_ns ?: UINT64_MAX;

	return MIN(DEFAULT_ROTATION_NS, span / 2 / feed->nr_turns);
}

static uint64_t default_period(const struct gp_feed *feed, uint64_t safe)
{
	const struct gpuperf_request *request = &feed->live->request;
	uint64_t period = MIN(DEFAULT_PERIOD_NS, safe);

	if (GPUPERF_UNIT_TYPE(feed->unit->id) == GPUPERF_UNIT_STALL)
		return 0;
	if (request->resolution_ns)
		period = MIN(period, request->resolution_ns / REPORTS_PER_SPAN);
	if (feed->nr_turns > 1)
		period = MIN(period,
			     (request->rotation_ns ?: default_rotation(feed)) / REPORTS_PER_TURN);
	return MAX(period, feed->unit->min_period_ns);
}

static void choose_pace(struct gp_feed *feed, uint64_t period)
{
	const struct gpuperf_request *request = &feed->live->request;
	uint64_t deadline = request->resolution_ns ?: UINT64_MAX;

	feed->rotation_ns = request->rotation_ns ?:
			    MAX(default_rotation(feed), period * REPORTS_PER_TURN / 2);
	if (feed->nr_turns > 1)
		deadline = MIN(deadline, feed->rotation_ns / 4);
	if (!feed->wakeup.deadline_ns && deadline < DEFAULT_DEADLINE_NS)
		feed->wakeup.deadline_ns = MAX(deadline, NS_PER_MS);
}

int gp_turns_prepare(struct gp_feed *feed)
{
	const struct gpuperf_config *first = &STAILQ_FIRST(&feed->turns)->config;
	uint64_t asked = feed->live->request.period_ns, safe = gp_turns_safe_period(feed);
	int ret = gp_turns_validate(feed, asked ?: default_period(feed, safe));

	/* An SPM counter that saturates says so; one that wraps twice does not. */
	if (!ret && first->period_ns > safe &&
	    GPUPERF_UNIT_TYPE(feed->unit->id) != GPUPERF_UNIT_SPM) {
		ret = gp_turns_validate(feed, safe);
		gp_feed_notice(feed,
			       "sampling every %s, not %s: counters could wrap unseen at a period above %s",
			       gpuperf_duration_text(first->period_ns).text,
			       gpuperf_duration_text(asked).text, gpuperf_duration_text(safe).text);
	}
	choose_pace(feed, first->period_ns);
	return ret;
}

static bool programs(const struct gpuperf_config *ours, const struct gpuperf_config *theirs)
{
	return ours->format == theirs->format && ours->nr_entries == theirs->nr_entries &&
	       (!ours->nr_entries ||
		!memcmp((const void *)(uintptr_t)ours->entries,
			(const void *)(uintptr_t)theirs->entries,
			ours->nr_entries * sizeof(struct gpuperf_register)));
}

/* A label is only a claim: the set must program the unit just as it is programmed. */
static int recognise(struct gp_feed *feed, const struct gpuperf_config *config,
		     struct gp_turn **result)
{
	struct gpuperf_set *set = NULL;
	struct gpuperf_config ours;

	STAILQ_FOREACH(*result, &feed->turns, link)
		if (!(*result)->sampling.gpu &&
		    (!(*result)->set || programs(&(*result)->config, config)))
			return 0;
	if (!feed->catalog)
		return gp_turn_add(feed, NULL, result);

	if (!gpuperf_catalog_load(feed->catalog, config->label, &set)) {
		ours = gp_set_config(set);
		if (programs(&ours, config))
			return gp_turn_add(feed, set, result);
		gpuperf_set_free(set);
	}
	return gp_fail(ENOENT,
		       "gpuperf%u %s streams '%s', which is not a set known here; name the metric file, set or metrics that its holder uses",
		       gpuperf_device_gpu(feed->device)->index, feed->unit->name, config->label);
}

static int adopt(struct gp_feed *feed, const struct gpuperf_config *config)
{
	struct gp_turn *turn;
	int ret = recognise(feed, config, &turn);

	ret = ret ?: make_placements(turn, config->nr_placements);
	if (ret)
		return ret;
	memcpy(turn->placements, (const void *)(uintptr_t)config->placements,
	       config->nr_placements * sizeof(*turn->placements));
	feed->reading = turn;
	feed->live->all_announced = false;
	return describe(feed, turn, config);
}

int gp_turn_find(struct gp_feed *feed, uint32_t generation)
{
	struct gpuperf_config config;
	struct gp_turn *turn;
	int ret;

	/* Of our own, only the last two can be in the ring: a switch waits for it to empty. */
	if (feed->configured) {
		if (generation == feed->configured->config.generation)
			feed->reading = feed->configured;
		feed->generation = generation;
		return 0;
	}

	ret = gpuperf_stream_config(feed->stream, generation, &config);
	if (ret)
		return ret;
	feed->generation = config.generation;
	STAILQ_FOREACH(turn, &feed->turns, link) {
		if (turn->sampling.gpu && turn->config.hash == config.hash &&
		    turn->config.period_ns == config.period_ns) {
			feed->reading = turn;
			return 0;
		}
	}
	return adopt(feed, &config);
}
