// SPDX-License-Identifier: MIT
/*
 * From the names in a request to feeds and turns. A set or a metric need not
 * suit every GPU and unit that was asked for, but it must suit one.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/c_locale.h"
#include "common/hint.h"
#include "capture/backends/gpuperf/device.h"
#include "base/error.h"
#include "base/names.h"
#include "live.h"

/* Not a bound on turns: a reader that attaches has one for each configuration that it meets. */
#define MAX_ROTATION GPUPERF_MAX_COVER

struct wanted {
	struct gp_names names;
	bool found[GP_MAX_NAMES];
	/* Why each was first missed. */
	char *why[GP_MAX_NAMES];
};

struct plan {
	struct gp_live *live;
	struct wanted units;
	struct wanted sets;
	struct wanted metrics;
};

/* Note the outcome of looking for a name. Only -ENOENT can be made up for elsewhere. */
static int note(struct wanted *wanted, size_t index, int ret)
{
	wanted->found[index] |= !ret;
	if (ret != -ENOENT)
		return ret;
	if (!wanted->why[index])
		wanted->why[index] = strdup(gpuperf_error());
	return 0;
}

static int check_found(const struct wanted *wanted)
{
	for (size_t i = 0; i < wanted->names.count; i++) {
		if (wanted->found[i])
			continue;
		if (wanted->why[i])
			return gp_fail(ENOENT, "%s", wanted->why[i]);
		return gp_fail(ENOENT, "EU stall sampling takes no sets or metrics; leave out '%s'",
			       wanted->names.items[i]);
	}
	return 0;
}

static void forget(struct wanted *wanted)
{
	for (size_t i = 0; i < wanted->names.count; i++)
		free(wanted->why[i]);
	gp_names_free(&wanted->names);
}

static bool is_all(const struct gp_names *names)
{
	return names->count == 1 && !gp_casecmp(names->items[0], "all");
}

struct gp_feed *gp_live_feed(struct gp_live *live, const struct gpuperf_device *device,
			     const struct gpuperf_unit_info *unit)
{
	struct gp_feed *feed;

	for (size_t i = 0; i < live->nr_feeds; i++)
		if (live->feeds[i]->unit == unit)
			return live->feeds[i];

	feed = live->nr_feeds < GPUPERF_MAX_LIVE_UNITS ? calloc(1, sizeof(*feed)) : NULL;
	if (!feed) {
		gp_set_error("no memory for another unit, or more than %d units",
			     GPUPERF_MAX_LIVE_UNITS);
		return NULL;
	}
	feed->live = live;
	feed->device = device;
	feed->unit = unit;
	STAILQ_INIT(&feed->turns);
	live->feeds[live->nr_feeds++] = feed;
	return feed;
}

/* Give @set a turn on @unit, or if that is NULL, on the unit that it was made for. */
static int place(struct plan *plan, const struct gpuperf_device *device,
		 const struct gpuperf_unit_info *unit, struct gpuperf_set *set)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);
	struct gp_turn *turn;
	struct gp_feed *feed;
	int ret;

	unit = unit ?: gp_device_unit(device, info->unit);
	if (!unit || GPUPERF_UNIT_TYPE(unit->id) != GPUPERF_UNIT_TYPE(info->unit)) {
		ret = gp_fail(ENOENT,
			      "set %s is not for %s%s of gpuperf%u; 'gpuperf list sets' shows each set's unit",
			      info->symbol, unit ? "unit " : "any unit", unit ? unit->name : "",
			      device->gpu.index);
		gpuperf_set_free(set);
		return ret;
	}

	feed = gp_live_feed(plan->live, device, unit);
	if (feed && feed->nr_turns < MAX_ROTATION)
		return gp_turn_add(feed, set, &turn);
	gpuperf_set_free(set);
	if (!feed)
		return -ENOMEM;
	return gp_fail(E2BIG, "at most %d sets can take turns on gpuperf%u %s; name fewer",
		       MAX_ROTATION, device->gpu.index, unit->name);
}

static int place_named(struct plan *plan, const struct gpuperf_device *device,
		       const struct gpuperf_unit_info *unit, struct gpuperf_catalog *catalog)
{
	struct gpuperf_set *set;
	int ret = 0;

	for (size_t i = 0; !ret && i < plan->sets.names.count; i++) {
		ret = gpuperf_catalog_load(catalog, plan->sets.names.items[i], &set);
		ret = note(&plan->sets, i, ret ?: place(plan, device, unit, set));
	}
	return ret;
}

/* Write the metrics that @catalog can give to @list. */
static int keep_known(struct plan *plan, struct gpuperf_catalog *catalog, uint32_t unit, char *list)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	char *end = list;
	int ret = 0;

	for (size_t i = 0; !ret && i < plan->metrics.names.count; i++) {
		const char *name = plan->metrics.names.items[i];
		int count = gpuperf_catalog_cover(catalog, unit, name, sets);

		ret = note(&plan->metrics, i, count < 0 ? count : 0);
		if (count > 0)
			end = stpcpy(stpcpy(end, end == list ? "" : ","), name);
		while (count > 0)
			gpuperf_set_free(sets[--count]);
	}
	return ret;
}

static int place_covering(struct plan *plan, const struct gpuperf_device *device,
			  const struct gpuperf_unit_info *unit, struct gpuperf_catalog *catalog)
{
	const char *metrics = plan->live->request.metrics;
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	uint32_t id = unit ? unit->id : 0;
	int count = gpuperf_catalog_cover(catalog, id, metrics, sets), ret;

	if (count == -ENOENT) {
		char *known = calloc(1, strlen(metrics) + 1);

		count = known ? keep_known(plan, catalog, id, known) : gp_no_memory();
		if (!count && known[0])
			count = gpuperf_catalog_cover(catalog, id, known, sets);
		free(known);
	} else {
		memset(plan->metrics.found, true, sizeof(plan->metrics.found));
	}

	ret = count < 0 ? count : 0;
	for (int i = 0; i < count; i++) {
		if (ret)
			gpuperf_set_free(sets[i]);
		else
			ret = place(plan, device, unit, sets[i]);
	}
	return ret;
}

static int place_default(struct plan *plan, const struct gpuperf_device *device,
			 const struct gpuperf_unit_info *unit, struct gpuperf_catalog *catalog)
{
	struct gpuperf_set *set;

	return gpuperf_catalog_default(catalog, unit ? unit->id : 0, &set) ?:
	       place(plan, device, unit, set);
}

static int open_catalog(struct gp_live *live, const struct gpuperf_device *device,
			const struct gpuperf_unit_info *unit, struct gpuperf_catalog **catalog)
{
	return gpuperf_catalog_open(&device->gpu, unit ? GPUPERF_UNIT_TILE(unit->id) : 0,
				    live->request.metrics_file, catalog);
}

const char *gpuperf_missing_metrics(const struct gpuperf_gpu *gpu,
				    const struct gpuperf_catalog *catalog)
{
	static __thread char text[256];

	if (gpuperf_catalog_path(catalog) || gpu->info->vendor_id != GP_VENDOR_INTEL)
		return NULL;
	snprintf(text, sizeof(text),
		 "no metric file was found for %s, so only the built-in set is known; 'sudo gpuperf-metrics', or 'make metrics' in a checkout, fetches Intel's sets",
		 gpu->info->chip);
	return text;
}

static int plan_sets(struct plan *plan, const struct gpuperf_device *device,
		     const struct gpuperf_unit_info *unit)
{
	struct gp_live *live = plan->live;
	bool by_metric = plan->metrics.names.count && !plan->sets.names.count;
	bool attach = live->request.flags & GPUPERF_REQUEST_ATTACH;
	size_t before = live->nr_feeds;
	struct gpuperf_catalog *catalog;
	int ret = open_catalog(live, device, unit, &catalog);

	if (ret)
		return ret;
	ret = (by_metric ? place_covering : place_named)(plan, device, unit, catalog);
	if (!ret && live->nr_feeds == before && !by_metric && !attach)
		ret = place_default(plan, device, unit, catalog);

	if (!ret && live->nr_feeds > before && gpuperf_missing_metrics(&device->gpu, catalog))
		gp_source_notice(&live->source, "%s",
				 gpuperf_missing_metrics(&device->gpu, catalog));
	gpuperf_catalog_close(catalog);
	return ret;
}

/* With no @unit, the sets choose theirs. */
static int plan_unit(struct plan *plan, const struct gpuperf_device *device,
		     const struct gpuperf_unit_info *unit)
{
	bool stall = unit && GPUPERF_UNIT_TYPE(unit->id) == GPUPERF_UNIT_STALL;
	bool attach = plan->live->request.flags & GPUPERF_REQUEST_ATTACH;
	int ret = stall ? 0 : plan_sets(plan, device, unit);
	struct gp_turn *turn;
	struct gp_feed *feed;

	if (ret || (!stall && !attach))
		return ret;

	feed = gp_live_feed(plan->live, device, unit ?: device->units);
	if (!feed)
		return -ENOMEM;
	return stall ? gp_turn_add(feed, NULL, &turn) :
		       open_catalog(plan->live, device, unit, &feed->catalog);
}

static int plan_device(struct plan *plan, const struct gpuperf_device *device)
{
	const struct gp_names *names = &plan->units.names;
	const struct gpuperf_unit_info *unit;
	int ret = 0;

	if (!names->count)
		return plan_unit(plan, device, NULL);

	if (is_all(names)) {
		plan->units.found[0] = true;
		for (size_t i = 0; !ret && (unit = gpuperf_device_unit(device, i)); i++)
			ret = plan_unit(plan, device, unit);
		return ret;
	}

	for (size_t i = 0; !ret && i < names->count; i++) {
		ret = note(&plan->units, i,
			   gpuperf_device_find_unit(device, names->items[i], &unit));
		if (!ret && unit)
			ret = plan_unit(plan, device, unit);
	}
	return ret;
}

static int add_devices(struct plan *plan)
{
	unsigned int indices[GPUPERF_MAX_DEVICES];
	struct gp_live *live = plan->live;
	int count = gpuperf_device_select(live->request.devices, indices);
	int ret = count < 0 ? count : 0;

	for (int i = 0; !ret && i < count; i++) {
		ret = gpuperf_device_open(indices[i], &live->devices[i]);
		ret = ret ?: plan_device(plan, live->devices[live->nr_devices++]);
	}
	return ret;
}

/* Say so now, not after the measurement, if the named sets lack a metric. */
static int check_metric(const struct gp_live *live, const char *name)
{
	struct gp_hint hint = { .typed = name };
	const struct gpuperf_metric *metric;
	const struct gp_turn *turn;

	for (size_t i = 0; i < live->nr_feeds; i++) {
		STAILQ_FOREACH(turn, &live->feeds[i]->turns, link) {
			if (!turn->set)
				continue;
			if (gpuperf_set_find(turn->set, name) >= 0)
				return 0;
			for (size_t m = 0; (metric = gpuperf_set_metric(turn->set, m)); m++)
				gp_hint_offer(&hint, metric->symbol);
		}
	}
	return gp_fail(ENOENT,
		       "%s has no metric '%s'%s; name no set, and one that has it will be chosen",
		       live->request.sets, name, hint.text);
}

int gp_live_plan(struct gp_live *live)
{
	struct plan *plan = calloc(1, sizeof(*plan));
	int ret;

	if (!plan)
		return gp_no_memory();
	plan->live = live;

	ret = gp_names_split(live->request.units, &plan->units.names);
	ret = ret ?: gp_names_split(live->request.sets, &plan->sets.names);
	ret = ret ?: gp_names_split(live->request.metrics, &plan->metrics.names);
	ret = ret ?: add_devices(plan);
	ret = ret ?: check_found(&plan->units);
	ret = ret ?: check_found(live->request.sets ? &plan->sets : &plan->metrics);
	for (size_t i = 0; !ret && live->request.sets && i < plan->metrics.names.count; i++)
		ret = check_metric(live, plan->metrics.names.items[i]);

	forget(&plan->units);
	forget(&plan->sets);
	forget(&plan->metrics);
	free(plan);
	return ret;
}
