// SPDX-License-Identifier: MIT
/*
 * From the names in a request to a rotation for each unit. A name need not suit
 * every GPU and unit that was asked for, but it must suit one, and a notice
 * tells of each that it does not suit.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/intel_platforms.h>

#include "backends/drm/drm.h"
#include "base/names.h"
#include "common/c_locale.h"
#include "metrics/catalog.h"
#include "metrics/wanted.h"
#include "plan.h"
#include "wishes.h"

/* Without this, the reason reads like a failure. */
#define WITHOUT_COUNTERS " (going on without counters)"

/* One of the request's lists. */
struct wanted {
	enum gp_list list;
	struct gp_names names;
	bool found[GP_MAX_NAMES];
	char *first_miss[GP_MAX_NAMES];		/* the message, in case it is found nowhere */
	char missed[512];			/* the names that the unit in hand lacks */
	bool explained;				/* one of those has got its message */
	bool has_drm;				/* the GPU in hand has its drm unit planned too */
	const char *shortfall;			/* why it has no counters, or NULL */
};

struct planner {
	struct gp_plan *plan;
	const struct gpuperf_request *request;
	struct wanted units;
	struct wanted sets;
	struct wanted metrics;
	bool has_sets;				/* some unit is not for EU stall sampling */
	struct gp_wishes wishes;

	/* What is being planned. With no unit, each set goes to the one that it was made for. */
	const struct gpuperf_device *device;
	const struct gpuperf_unit_info *unit;
	struct gpuperf_catalog *catalog;
};

/*
 * A name that this unit lacks may still suit another. Returns true if the caller should
 * explain the miss. Explaining is slow, so only one name is explained for each unit.
 */
static bool note_lookup(struct wanted *wanted, size_t index, bool found)
{
	found |= wanted->has_drm && gp_is_drm_name(wanted->list, wanted->names.items[index]);
	wanted->found[index] |= found;
	if (found)
		return false;
	gp_names_append(wanted->missed, sizeof(wanted->missed), wanted->names.items[index]);
	return !wanted->found[index] && !wanted->first_miss[index] && !wanted->explained;
}

/* Keep the thread's last failure as the explanation. */
static void explain_miss(struct wanted *wanted, size_t index)
{
	/* A metric may be a misspelling of one that needs no counters. */
	if (wanted->shortfall && wanted->list == GP_METRICS_LIST)
		gp_set_error("%s; %s", gpuperf_error(), wanted->shortfall);
	else if (wanted->shortfall)
		gp_set_error("%s", wanted->shortfall);
	wanted->first_miss[index] = strdup(gpuperf_error());
	wanted->explained = true;
}

static void tell_missed(struct planner *planner, struct wanted *wanted, const char *kind,
			const char *outcome)
{
	const struct gpuperf_unit_info *unit = planner->unit;

	if (wanted->missed[0])
		gp_notice_add(planner->plan->notices, "%s%s%s has no %s %s%s",
			      gpuperf_gpu_title(&planner->device->gpu).text, unit ? " " : "",
			      unit ? unit->name : "", kind, wanted->missed, outcome);
	wanted->missed[0] = '\0';
	wanted->explained = false;
}

static int check_all_found(const struct wanted *wanted, bool has_sets)
{
	const char *unexplained = NULL;

	for (size_t i = 0; i < wanted->names.count; i++) {
		if (!wanted->found[i] && wanted->first_miss[i])
			return gp_fail(ENOENT, "%s", wanted->first_miss[i]);
		if (!wanted->found[i] && !unexplained)
			unexplained = wanted->names.items[i];
	}
	if (!unexplained)
		return 0;
	return gp_fail(ENOENT, "%s; leave out '%s'",
		       has_sets ? "a name suits none of these GPUs" :
				  "EU stall sampling takes no sets or metrics", unexplained);
}

static void free_wanted(struct wanted *wanted)
{
	for (size_t i = 0; i < wanted->names.count; i++)
		free(wanted->first_miss[i]);
	gp_names_free(&wanted->names);
}

static struct gp_rotation *find_rotation(const struct gp_plan *plan,
					 const struct gpuperf_unit_info *unit)
{
	for (size_t i = 0; i < plan->nr_rotations; i++)
		if (plan->rotations[i]->unit == unit)
			return plan->rotations[i];
	return NULL;
}

static int find_or_add_rotation(struct planner *planner, const struct gpuperf_unit_info *unit,
				struct gp_rotation **rotation)
{
	const struct gp_drm_device *drm = planner->device->private;
	const struct gpuperf_request *request = planner->request;
	struct gp_plan *plan = planner->plan;

	*rotation = find_rotation(plan, unit);
	if (*rotation)
		return 0;
	if (plan->nr_rotations == GPUPERF_MAX_LIVE_UNITS)
		return gp_fail(E2BIG, "gpuperf%u: at most %d units can be sampled at once",
			       planner->device->gpu.index, GPUPERF_MAX_LIVE_UNITS);

	if (planner->device->backend == &gp_drm_backend)
		request = drm->beside_counters ? &plan->drm_beside : &plan->drm_alone;
	*rotation = gp_rotation_new(request, plan->notices, planner->device, unit);
	if (!*rotation)
		return gp_no_memory();
	plan->rotations[plan->nr_rotations++] = *rotation;
	return 0;
}

/* Takes @set. */
static int place_set(struct planner *planner, struct gpuperf_set *set)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);
	const struct gpuperf_device *device = planner->device;
	const struct gpuperf_unit_info *unit = planner->unit ?: gp_device_unit(device, info->unit);
	struct gp_rotation *rotation;
	int ret;

	if (!unit && device->missing_units)
		ret = gp_fail(ENOENT, "set %s is for a unit that gpuperf%u lacks, because %s",
			      info->symbol, device->gpu.index, device->missing_units);
	else if (!unit || GPUPERF_UNIT_TYPE(unit->id) != GPUPERF_UNIT_TYPE(info->unit))
		ret = gp_fail(ENOENT,
			      "set %s is not for %s%s of gpuperf%u; 'gpuperf list sets' shows each set's unit",
			      info->symbol, unit ? "unit " : "any unit", unit ? unit->name : "",
			      device->gpu.index);
	else
		ret = find_or_add_rotation(planner, unit, &rotation);

	if (!ret && rotation->nr_configs < GPUPERF_MAX_COVER)
		return gp_rotation_add(rotation, set);
	gpuperf_set_free(set);
	return ret ?: gp_fail(E2BIG, "at most %d sets can take turns on gpuperf%u %s; name fewer",
			      GPUPERF_MAX_COVER, device->gpu.index, unit->name);
}

static uint32_t unit_id(const struct planner *planner)
{
	return planner->unit ? planner->unit->id : 0;
}

static int place_covering_sets(struct planner *planner)
{
	struct wanted *metrics = &planner->metrics;
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	bool found[GP_MAX_NAMES] = { false };
	int count = gp_catalog_cover(planner->catalog, unit_id(planner), &metrics->names, found,
				     sets);
	int ret = count < 0 ? count : 0;

	for (size_t i = 0; !ret && i < metrics->names.count; i++) {
		if (note_lookup(metrics, i, found[i])) {
			gp_catalog_refuse_metric(planner->catalog, &metrics->names,
						 metrics->names.items[i]);
			explain_miss(metrics, i);
		}
	}
	tell_missed(planner, metrics, "metric",
		    count || planner->request->flags & GPUPERF_REQUEST_ATTACH ? "" :
		    ", so it is left out");

	for (int i = 0; i < count; i++) {
		if (ret)
			gpuperf_set_free(sets[i]);
		else
			ret = place_set(planner, sets[i]);
	}
	return ret;
}

/* Look for a metric in the sets of the rotations from @first on. */
static int find_placed_metric(const struct planner *planner, size_t first, const char *name)
{
	struct gp_lack lack = { name };
	struct gp_wanted wanted = {
		&planner->metrics.names, .gpu = &planner->device->gpu, .miss = &lack.miss
	};
	const struct gp_config *config;

	for (size_t i = first; i < planner->plan->nr_rotations; i++) {
		STAILQ_FOREACH(config, &planner->plan->rotations[i]->configs, link) {
			int ret;

			wanted.set = config->set;
			ret = gp_set_gives(&wanted, name);
			if (ret)
				return ret < 0 ? ret : 0;
		}
	}
	for (size_t i = first; i < planner->plan->nr_rotations; i++)
		STAILQ_FOREACH(config, &planner->plan->rotations[i]->configs, link)
			gp_lack_offer(&lack, config->set);
	return gp_fail(ENOENT,
		       "%s has no metric %s; name no set, and one that has it will be chosen",
		       planner->request->sets, gp_lack_text(&lack));
}

/* A file may have a set of this name for each media unit. */
static int place_sets_called(struct planner *planner, size_t index)
{
	const char *name = planner->sets.names.items[index];
	bool known = false, placed = false;
	struct gpuperf_set *set;
	size_t cursor = 0;
	int ret;

	while ((ret = gp_catalog_next_named(planner->catalog, name, unit_id(planner), &cursor,
					    &set)) > 0) {
		ret = place_set(planner, set);
		if (ret && ret != -ENOENT)
			return ret;
		known = true;
		placed |= !ret;
	}
	if (!ret && note_lookup(&planner->sets, index, placed)) {
		if (!known)
			gp_catalog_refuse_set(planner->catalog, name, unit_id(planner));
		explain_miss(&planner->sets, index);
	}
	return ret;
}

/* A profiler needs the figures for a verdict. A monitor runs for long, and takes less data. */
static int load_default_set(const struct planner *planner, struct gpuperf_set **set)
{
	size_t cursor = 0;
	int ret = 0;

	if (planner->device->gpu.info->vendor_id == GP_AMD_VENDOR_ID &&
	    !gpuperf_catalog_path(planner->catalog) &&
	    !(planner->request->flags & GPUPERF_REQUEST_YIELD))
		ret = gp_catalog_next_named(planner->catalog, "Overview", unit_id(planner), &cursor,
					    set);
	if (ret)
		return ret < 0 ? ret : 0;
	return gpuperf_catalog_default(planner->catalog, unit_id(planner), set);
}

static int place_named_sets(struct planner *planner)
{
	size_t first = planner->plan->nr_rotations;
	struct wanted *metrics = &planner->metrics;
	char outcome[128] = "";
	struct gpuperf_set *set;
	int ret = 0;

	for (size_t i = 0; !ret && i < planner->sets.names.count; i++)
		ret = place_sets_called(planner, i);
	if (!ret && planner->plan->nr_rotations == first &&
	    !(planner->request->flags & GPUPERF_REQUEST_ATTACH)) {
		ret = load_default_set(planner, &set);
		if (!ret)
			snprintf(outcome, sizeof(outcome), ", so it samples its default set, %s",
				 gpuperf_set_describe(set)->symbol);
		ret = ret ?: place_set(planner, set);
	}
	tell_missed(planner, &planner->sets, "set", outcome);

	/* Say so now, not after the measurement, if the sets lack a metric. */
	for (size_t i = 0; !ret && i < metrics->names.count; i++)
		if (note_lookup(metrics, i,
				!find_placed_metric(planner, first, metrics->names.items[i])))
			explain_miss(metrics, i);
	tell_missed(planner, metrics, "metric", " in the sets that it samples");
	return ret;
}

const char *gpuperf_missing_metrics(const struct gpuperf_gpu *gpu,
				    const struct gpuperf_catalog *catalog)
{
	static __thread char text[256];

	if (gpuperf_catalog_path(catalog) || gpu->info->vendor_id != GPUPERF_INTEL_VENDOR_ID ||
	    gpu->info->flags & GPUPERF_DEVICE_NO_COUNTERS)
		return NULL;
	snprintf(text, sizeof(text),
		 "no metric file was found for %s, so only the built-in set is known; 'sudo gpuperf-metrics', or 'make metrics' in a checkout, fetches Intel's sets",
		 gpu->info->chip);
	return text;
}

static int plan_unit(struct planner *planner, const struct gpuperf_unit_info *unit)
{
	const struct gpuperf_request *request = planner->request;
	const struct gpuperf_device *device = planner->device;
	bool by_metric = planner->metrics.names.count && !planner->sets.names.count;
	struct gp_rotation *rotation;
	int ret = 0;

	planner->unit = unit;
	if (GPUPERF_UNIT_TYPE(unit_id(planner)) == GPUPERF_UNIT_STALL)
		return find_or_add_rotation(planner, unit, &rotation) ?:
		       gp_rotation_add(rotation, NULL);

	planner->has_sets = true;
	planner->catalog = request->catalog;
	if (!planner->catalog)
		ret = gpuperf_catalog_open(&device->gpu, GPUPERF_UNIT_TILE(unit_id(planner)),
					   request->metrics_file, &planner->catalog);
	if (ret)
		return ret;
	if (gpuperf_missing_metrics(&device->gpu, planner->catalog))
		gp_notice_add(planner->plan->notices, "%s",
			      gpuperf_missing_metrics(&device->gpu, planner->catalog));

	ret = by_metric ? place_covering_sets(planner) : place_named_sets(planner);
	if (!ret && request->flags & GPUPERF_REQUEST_ATTACH) {
		ret = find_or_add_rotation(planner, unit ?: device->units, &rotation);
		if (!ret) {
			gp_rotation_set_catalog(rotation, planner->catalog);
			return 0;
		}
	}
	if (!request->catalog)
		gpuperf_catalog_close(planner->catalog);
	return ret;
}

/*
 * A set chooses one unit, but a GPU may have several of that type, on one tile or on each.
 * A user who names units has chosen among those of a tile, but may not know of other tiles.
 */
static void tell_of_like_units(const struct planner *planner, size_t first)
{
	const struct gp_plan *plan = planner->plan;
	const struct gpuperf_unit_info *unit;
	bool named = planner->units.names.count;
	uint32_t types = 0;
	char others[256] = "";

	for (size_t i = first; i < plan->nr_rotations; i++) {
		unit = plan->rotations[i]->unit;
		/* The name of a later tile's unit says which tile it is on. */
		if (!named || !GPUPERF_UNIT_TILE(unit->id))
			types |= 1U << GPUPERF_UNIT_TYPE(unit->id);
	}
	for (size_t i = 0; (unit = gpuperf_device_unit(planner->device, i)); i++)
		if (types >> GPUPERF_UNIT_TYPE(unit->id) & 1 && !find_rotation(plan, unit) &&
		    (!named || GPUPERF_UNIT_TILE(unit->id)))
			gp_names_append(others, sizeof(others), unit->name);
	if (others[0])
		gp_notice_add(plan->notices,
			      "%s also has %s, whose work is not counted; choose units with request.units",
			      gpuperf_gpu_title(&planner->device->gpu).text, others);
}

static int plan_device(struct planner *planner)
{
	const struct gp_names *names = &planner->units.names;
	const struct gpuperf_unit_info *unit;
	bool any = false;
	int ret = 0;

	if (!names->count)
		return plan_unit(planner, NULL);

	if (names->count == 1 && !gp_casecmp(names->items[0], "all")) {
		planner->units.found[0] = true;
		for (size_t i = 0; !ret && (unit = gpuperf_device_unit(planner->device, i)); i++)
			ret = plan_unit(planner, unit);
		return ret;
	}

	for (size_t i = 0; !ret && i < names->count; i++) {
		gpuperf_device_find_unit(planner->device, names->items[i], &unit);
		if (note_lookup(&planner->units, i, unit))
			explain_miss(&planner->units, i);
		ret = unit ? plan_unit(planner, unit) : 0;
		any |= !!unit;
	}
	planner->unit = NULL;
	tell_missed(planner, &planner->units, "unit", any ? "" : ", so it is left out");
	return ret;
}

/* Takes @device, even if it fails. */
static int keep_device(struct planner *planner, struct gpuperf_device *device, bool beside_counters)
{
	struct gp_plan *plan = planner->plan;
	int ret = 0;

	plan->devices[plan->nr_devices++] = device;
	planner->device = device;
	if (device->backend != &gp_drm_backend)
		return 0;
	if (!plan->scan)
		ret = gp_scan_new(&plan->scan);
	*(struct gp_drm_device *)device->private = (struct gp_drm_device){
		plan->scan, beside_counters
	};
	return ret;
}

/* With no privilege, a request that the drm unit can meet gets that, and is told why. */
static int open_best_for_request(const struct planner *planner, unsigned int index,
				 struct gpuperf_device **device)
{
	const struct gp_wishes wishes = planner->wishes;
	uint32_t flags = planner->request->flags;
	struct gpuperf_device *drm;
	int ret;

	if (!wishes.counters && (wishes.drm || flags & GPUPERF_REQUEST_WATCH) &&
	    !gp_device_open_drm(index, device))
		return 0;
	ret = gpuperf_device_open(index, device);
	if (ret || !(*device)->card.name[0])
		return ret;

	if (!wishes.counters && gp_device_check_privilege(*device)) {
		gp_notice_add(planner->plan->notices, "%s" WITHOUT_COUNTERS, gpuperf_error());
		if (gp_device_open_drm(index, &drm))
			return 0;
		gpuperf_device_close(*device);
		*device = drm;
	} else if (!wishes.counters && (*device)->shortfall.error) {
		gp_notice_add(planner->plan->notices, "gpuperf%u: %s" WITHOUT_COUNTERS, index,
			      (*device)->shortfall.message);
	} else if (flags & GPUPERF_REQUEST_ATTACH && (*device)->shortfall.error) {
		ret = gp_failure_raise(&(*device)->shortfall);
		gpuperf_device_close(*device);
	}
	return ret;
}

static int plan_opened_device(struct planner *planner)
{
	const struct gpuperf_device *device = planner->device;
	struct wanted *lists[] = { &planner->units, &planner->sets, &planner->metrics };

	if (planner->request->flags & GPUPERF_REQUEST_NEED_PROCESSES && !device->card.name[0])
		return gp_fail(ENODEV, "gpuperf%u has no graphics driver, and so no processes",
			       device->gpu.index);
	for (enum gp_list list = 0; list < GP_LISTS; list++) {
		lists[list]->list = list;
		lists[list]->has_drm = planner->wishes.drm && device->card.name[0] &&
				       device->backend != &gp_drm_backend;
		lists[list]->shortfall = device->shortfall.error ? device->shortfall.message : NULL;
	}
	return plan_device(planner);
}

/* Add the drm unit of a GPU whose counters are planned, if it has one. */
static int add_drm_unit(struct planner *planner, unsigned int index)
{
	struct gpuperf_catalog *catalog;
	struct gpuperf_device *device;
	struct gpuperf_set *set;
	int ret = gp_device_open_drm(index, &device);

	if (ret)
		return ret == -ENOMEM ? ret : 0;
	if (!planner->wishes.drm)
		device->units->flags |= GPUPERF_UNIT_BESIDE;
	planner->unit = NULL;
	ret = keep_device(planner, device, true) ?:
	      gpuperf_catalog_open(&device->gpu, 0, NULL, &catalog);
	if (ret)
		return ret;
	ret = gpuperf_catalog_default(catalog, 0, &set) ?: place_set(planner, set);
	gpuperf_catalog_close(catalog);
	return ret;
}

static int add_drm_units(struct planner *planner)
{
	const struct gp_plan *plan = planner->plan;
	size_t count = plan->nr_devices;
	int ret = 0;

	if (!planner->wishes.drm && !(planner->request->flags & GPUPERF_REQUEST_PROCESSES))
		return 0;
	for (size_t i = 0; !ret && i < count; i++)
		if (plan->devices[i]->card.name[0] && plan->devices[i]->backend != &gp_drm_backend)
			ret = add_drm_unit(planner, plan->devices[i]->gpu.index);
	return ret;
}

/* A GPU that fails is left out, with a notice. Returns its errno. */
static int add_device(struct planner *planner, unsigned int index)
{
	struct gp_plan *plan = planner->plan;
	size_t before = plan->nr_rotations;
	struct gpuperf_device *device;
	int ret = open_best_for_request(planner, index, &device);
	const char *names = planner->request->devices;
	/* "all" means the GPUs that this process was given. */
	bool excused = (ret == -ENOENT || ret == -EACCES || ret == -EPERM) && names &&
		       !gp_casecmp(names, "all");

	ret = ret ?: keep_device(planner, device, false) ?: plan_opened_device(planner);
	if (!ret) {
		tell_of_like_units(planner, before);
		return 0;
	}

	gp_notice_add(plan->notices, "gpuperf%u is left out: %s", index, gpuperf_error());
	if (!excused)
		gp_failure_keep(&plan->failure, ret);
	while (plan->nr_rotations > before)
		gp_rotation_free(plan->rotations[--plan->nr_rotations]);
	return ret;
}

static int add_devices(struct planner *planner)
{
	const struct gpuperf_request *request = planner->request;
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count = gpuperf_device_select(request->devices, indices), ret = count;
	struct gp_plan *plan = planner->plan;

	planner->wishes = gp_wishes_of(request, (const struct gp_names *[]){
		&planner->units.names, &planner->sets.names, &planner->metrics.names
	});
	plan->drm_alone = gp_drm_request(request, true);
	plan->drm_beside = gp_drm_request(request, false);
	if (count > 1 && request->catalog)
		return gp_fail(EINVAL, "a catalog is for one GPU, and the request names %d", count);
	for (int i = 0; i < count; i++)
		ret = add_device(planner, indices[i]);
	if (!plan->nr_devices)
		return gp_failure_raise(&plan->failure) ?: ret;

	count = request->devices ? 0 : gpuperf_device_list(indices);
	if (count > 1)
		gp_notice_add(plan->notices,
			      "sampling %s, one of %d GPUs; choose others, or all, with request.devices",
			      gpuperf_gpu_title(&plan->devices[0]->gpu).text, count);
	return add_drm_units(planner);
}

int gp_plan_make(struct gp_plan *plan)
{
	struct planner *planner = calloc(1, sizeof(*planner));
	int ret;

	if (!planner)
		return gp_no_memory();
	planner->plan = plan;
	planner->request = plan->request;

	ret = gp_names_split(plan->request->units, &planner->units.names) ?:
	      gp_names_split(plan->request->sets, &planner->sets.names) ?:
	      gp_metrics_split(plan->request->metrics, &planner->metrics.names) ?:
	      add_devices(planner);
	/* A name that was found nowhere may have been meant for a GPU that failed. */
	if (!ret && !plan->failure.error)
		ret = check_all_found(&planner->units, true) ?:
		      check_all_found(&planner->sets, planner->has_sets) ?:
		      check_all_found(&planner->metrics, planner->has_sets);

	free_wanted(&planner->units);
	free_wanted(&planner->sets);
	free_wanted(&planner->metrics);
	free(planner);
	return ret;
}
