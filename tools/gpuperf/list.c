// SPDX-License-Identifier: MIT
/* gpuperf list: devices, sets and metrics. */

#include <errno.h>
#include <search.h>
#include <string.h>
#include <strings.h>

#include "cli.h"

enum topic { DEVICES, SETS, METRICS };

static const char * const topics[] = { "devices", "sets", "metrics", NULL };

static const char * const columns[][9] = {
	[DEVICES] = { "device", "platform", "chip", "id", "address", "simulated", "shared",
		      "units" },
	[SETS] = { "device", "set", "unit", "metrics", "builtin", "name" },
	[METRICS] = { "device", "metric", "set", "units", "description" },
};

struct listing {
	const struct options *options;
	enum topic topic;
	struct sheet *sheet;
	struct gpuperf_device *device;
	const struct gpuperf_gpu *gpu;
	const struct gpuperf_unit_info *unit;	/* list only what suits this one */
	void *seen;				/* tsearch() tree of the metrics listed */
};

static void list_device(struct listing *list)
{
	const struct gpuperf_device_info *info = list->gpu->info;
	const struct gpuperf_unit_info *unit;
	char id[16], units[1024] = "";

	snprintf(id, sizeof(id), "%04x:%04x", info->vendor_id, info->device_id);
	for (size_t i = 0; (unit = gpuperf_device_unit(list->device, i)); i++)
		snprintf(units + strlen(units), sizeof(units) - strlen(units), "%s%s", i ? " " : "",
			 unit->name);

	sheet_count(list->sheet, list->gpu->index);
	sheet_text(list->sheet, info->platform);
	sheet_text(list->sheet, info->chip);
	sheet_text(list->sheet, id);
	sheet_text(list->sheet, info->address);
	sheet_flag(list->sheet, !!(info->flags & GPUPERF_DEVICE_SIMULATED));
	sheet_flag(list->sheet, !!(info->flags & GPUPERF_DEVICE_SHARED));
	sheet_text(list->sheet, units);
}

static void list_set(struct listing *list, const struct gpuperf_set *set)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);
	const struct gpuperf_unit_info *unit;

	for (size_t i = 0; (unit = gpuperf_device_unit(list->device, i)); i++)
		if (unit->id == info->unit)
			break;
	sheet_count(list->sheet, list->gpu->index);
	sheet_text(list->sheet, info->symbol);
	sheet_text(list->sheet, unit ? unit->name : NULL);
	sheet_count(list->sheet, info->nr_metrics);
	sheet_flag(list->sheet, !!info->builtin);
	sheet_text(list->sheet, info->name);
}

static int compare(const void *a, const void *b)
{
	return strcasecmp(a, b);
}

static bool is_new(struct listing *list, const char *symbol)
{
	char *copy;

	if (tfind(symbol, &list->seen, compare))
		return false;
	copy = strdup(symbol);
	if (copy && !tsearch(copy, &list->seen, compare))
		free(copy);
	return true;
}

/* Over all sets, a metric is listed once, with the first set that has it. */
static void list_metrics(struct listing *list, const struct gpuperf_set *set)
{
	const struct gpuperf_metric *metric;

	for (size_t i = 0; (metric = gpuperf_set_metric(set, i)); i++) {
		if (!list->options->request.sets && !is_new(list, metric->symbol))
			continue;
		sheet_count(list->sheet, list->gpu->index);
		sheet_text(list->sheet, metric->symbol);
		sheet_text(list->sheet, gpuperf_set_describe(set)->symbol);
		sheet_text(list->sheet, metric->units);
		sheet_text(list->sheet, metric->description);
	}
}

static int visit_set(struct listing *list, struct gpuperf_catalog *catalog, const char *name)
{
	const struct gpuperf_set_info *info;
	struct gpuperf_set *set;
	int ret = gpuperf_catalog_load(catalog, name, &set);

	if (ret)
		return ret;
	progress("reading %s", name);
	info = gpuperf_set_describe(set);
	if (info->notice)
		say("%s", info->notice);
	if (!list->unit || GPUPERF_UNIT_TYPE(list->unit->id) == GPUPERF_UNIT_TYPE(info->unit))
		(list->topic == SETS ? list_set : list_metrics)(list, set);
	gpuperf_set_free(set);
	return 0;
}

static int visit_sets(struct listing *list, struct gpuperf_catalog *catalog)
{
	const char *name, *sets = list->options->request.sets;
	char *rest = strdupa(sets ?: "");
	int ret = 0;

	while (sets && !ret && (name = strsep(&rest, ", ")))
		ret = *name ? visit_set(list, catalog, name) : 0;
	for (size_t i = 0; !sets && !ret; i++) {
		ret = gpuperf_catalog_name(catalog, i, &name);
		if (ret <= 0)
			break;
		ret = visit_set(list, catalog, name);
	}
	return ret;
}

static int visit_catalog(struct listing *list)
{
	const struct gpuperf_request *request = &list->options->request;
	struct gpuperf_catalog *catalog;
	unsigned int tile;
	int ret = 0;

	if (request->units && strcasecmp(request->units, "all"))
		ret = gpuperf_device_find_unit(list->device, request->units, &list->unit);
	tile = list->unit ? GPUPERF_UNIT_TILE(list->unit->id) : 0;
	ret = ret ?: gpuperf_catalog_open(list->gpu, tile, request->metrics_file, &catalog);
	if (ret)
		return ret;

	if (list->unit && GPUPERF_UNIT_TYPE(list->unit->id) == GPUPERF_UNIT_STALL)
		say("EU stall sampling has no sets or metrics; 'gpuperf stat -u %s' runs it",
		    list->unit->name);
	else if (gpuperf_missing_metrics(list->gpu, catalog))
		say("%s", gpuperf_missing_metrics(list->gpu, catalog));
	ret = visit_sets(list, catalog);
	gpuperf_catalog_close(catalog);
	tdestroy(list->seen, free);
	list->seen = NULL;
	return ret;
}

static int visit_device(struct listing *list, unsigned int index)
{
	int ret = gpuperf_device_open(index, &list->device);

	if (ret)
		return ret;
	list->gpu = gpuperf_device_gpu(list->device);
	if (list->topic == DEVICES)
		list_device(list);
	else
		ret = visit_catalog(list);
	gpuperf_device_close(list->device);
	return ret;
}

static int run(struct options *options)
{
	int topic = options->nr_args ? choose("list", options->args[0], topics) :
		    options->request.sets ? METRICS : DEVICES;
	struct listing list = { .options = options, .topic = topic };
	const char *devices = options->request.devices ?: topic == DEVICES ? "all" : NULL;
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count, ret;

	if (topic < 0)
		return EXIT_USAGE;
	list.sheet = sheet_new(columns[topic]);
	count = gpuperf_device_select(devices, indices);
	ret = count < 0 ? count : 0;
	for (int i = 0; !ret && i < count; i++)
		ret = visit_device(&list, indices[i]);

	/* An empty list of devices is an answer. */
	if (count == -ENODEV && topic == DEVICES && !options->request.devices) {
		say("%s", gpuperf_error());
	} else if (ret) {
		sheet_free(list.sheet);
		return fail_library();
	}
	return show_sheet(options, list.sheet);
}

const struct verb list_verb = {
	.name = "list",
	.operands = "[devices|sets|metrics]",
	.summary = "Show what can be measured",
	.examples = "  gpuperf list\n"
		    "  gpuperf list sets -D 1\n"
		    "  gpuperf list metrics -s RenderBasic --format csv\n",
	.options = (OPTS_SELECT & ~OPT(METRICS)) | OPT(FORMAT) | OPT(QUIET),
	.max_args = 1,
	.run = run,
};
