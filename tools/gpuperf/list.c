// SPDX-License-Identifier: MIT
/* gpuperf list: devices, sets and metrics. */

#include <errno.h>
#include <search.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include <gpuperf/intel_platforms.h>

#include "cli.h"

#define MAX_NAMED_SETS 4096

enum topic { DEVICES, SETS, METRICS };

static const char * const topics[] = { "devices", "sets", "metrics", NULL };

/* A table has no room for the last column of the devices, so that goes to standard error. */
#define DEVICE_COLUMNS "device", "platform", "chip", "id", "address", "simulated", "shared", \
		       "units", "backend", "card", "driver"

static const char * const device_table_columns[] = { DEVICE_COLUMNS, NULL };

static const char * const columns[][13] = {
	[DEVICES] = { DEVICE_COLUMNS, "next_step" },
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
	char **sets;				/* the names given with -s, then NULL */
	bool *found;				/* for each, whether a GPU has had it */
	const char *pattern;			/* the sets or metrics to list, or NULL */
	bool matched;
	size_t listed;				/* GPUs that gave an answer */
	struct gpuperf_pci_gpu *pci_gpus;	/* the address is cleared once one is listed */
	int nr_pci_gpus;
	void *seen;				/* tsearch() tree of the metrics listed */
};

struct gpuperf_text pci_id_text(uint16_t vendor_id, uint16_t device_id)
{
	struct gpuperf_text id;

	snprintf(id.text, sizeof(id.text), "%04x:%04x", vendor_id, device_id);
	return id;
}

static struct sheet *start_sheet(const struct options *options, enum topic topic)
{
	return sheet_new(topic == DEVICES && options->output.format == GPUPERF_OUTPUT_TABLE ?
			 device_table_columns : columns[topic]);
}

static void list_next_step(const struct listing *list, const char *address, const char *step)
{
	if (list->options->output.format != GPUPERF_OUTPUT_TABLE)
		sheet_text(list->sheet, step);
	else if (step)
		say("%s: %s", address, step);
}

static void list_device(struct listing *list)
{
	const struct gpuperf_device_info *info = list->gpu->info;
	const struct gpuperf_unit_info *unit;
	char units[1024] = "";
	const char *driver;

	for (size_t i = 0; (unit = gpuperf_device_unit(list->device, i)); i++)
		snprintf(units + strlen(units), sizeof(units) - strlen(units), "%s%s", i ? " " : "",
			 unit->name);

	sheet_count(list->sheet, list->gpu->index);
	sheet_text(list->sheet, info->platform);
	sheet_text(list->sheet, info->chip);
	sheet_text(list->sheet, pci_id_text(info->vendor_id, info->device_id).text);
	sheet_text(list->sheet, info->address);
	sheet_flag(list->sheet, !!(info->flags & GPUPERF_DEVICE_SIMULATED));
	sheet_flag(list->sheet, !!(info->flags & GPUPERF_DEVICE_SHARED));
	sheet_text(list->sheet, units);
	sheet_text(list->sheet, gpuperf_device_backend(list->device));
	sheet_text(list->sheet, gpuperf_device_card(list->device, &driver));
	sheet_text(list->sheet, driver);
	list_next_step(list, info->address, gpuperf_device_next_step(list->device));

	for (int i = 0; i < list->nr_pci_gpus; i++)
		if (!strcmp(list->pci_gpus[i].address, info->address))
			list->pci_gpus[i].address[0] = '\0';
}

const char *pci_next_step(const struct gpuperf_pci_gpu *gpu)
{
	static char step[128];

	/* The gpuperf driver can have an Intel GPU to itself, but needs amdgpu beside it. */
	if (gpu->flags & GPUPERF_PCI_KNOWN && !gpu->driver[0] &&
	    gpu->vendor_id != GPUPERF_INTEL_VENDOR_ID)
		return "it has no graphics driver; run 'sudo modprobe amdgpu'";
	snprintf(step, sizeof(step), "%s it, or run 'sudo gpuperf attach %s'",
		 gpu->driver[0] ? "pass its /dev/dri nodes to this container to watch" :
				  "load a graphics driver for", gpu->address);
	return gpu->flags & GPUPERF_PCI_KNOWN ? step : NULL;
}

/* No back end reaches it, so it has no number. */
static void list_pci_gpu(struct listing *list, const struct gpuperf_pci_gpu *gpu)
{
	sheet_text(list->sheet, NULL);
	sheet_text(list->sheet, gpu->platform[0] ? gpu->platform : NULL);
	sheet_text(list->sheet, NULL);
	sheet_text(list->sheet, pci_id_text(gpu->vendor_id, gpu->device_id).text);
	sheet_text(list->sheet, gpu->address);
	/* From "simulated" to "card". */
	for (int i = 0; i < 5; i++)
		sheet_text(list->sheet, NULL);
	sheet_text(list->sheet, gpu->driver[0] ? gpu->driver : NULL);
	list_next_step(list, gpu->address, pci_next_step(gpu));
	list->listed++;
}

const struct gpuperf_unit_info *find_unit_by_id(const struct gpuperf_device *device, uint32_t id)
{
	const struct gpuperf_unit_info *unit;

	for (size_t i = 0; (unit = gpuperf_device_unit(device, i)); i++)
		if (unit->id == id)
			break;
	return unit;
}

static bool is_asked_for(struct listing *list, const char *name)
{
	bool matches = !list->pattern;
	char *patterns = strdupa(list->pattern ?: ""), *pattern;

	while (!matches && (pattern = strsep(&patterns, ", ")))
		matches = name_matches(pattern, name);
	list->matched |= matches;
	return matches;
}

static void list_set(struct listing *list, const struct gpuperf_set *set)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);
	const struct gpuperf_unit_info *unit = find_unit_by_id(list->device, info->unit);

	if (!is_asked_for(list, info->symbol))
		return;
	sheet_count(list->sheet, list->gpu->index);
	sheet_text(list->sheet, info->symbol);
	sheet_text(list->sheet, unit ? unit->name : NULL);
	sheet_count(list->sheet, info->nr_metrics);
	sheet_flag(list->sheet, !!info->builtin);
	sheet_text(list->sheet, info->name);
}

static int compare_symbols(const void *a, const void *b)
{
	return strcasecmp(a, b);
}

static bool is_new(struct listing *list, const char *symbol)
{
	char *copy;

	if (tfind(symbol, &list->seen, compare_symbols))
		return false;
	copy = strdup(symbol);
	if (copy && !tsearch(copy, &list->seen, compare_symbols))
		free(copy);
	return true;
}

/* Over all sets, a metric is listed once, with the first set that has it. */
static void list_metric(struct listing *list, const struct gpuperf_set *set,
			const struct gpuperf_metric *metric)
{
	if (!is_asked_for(list, metric->symbol) ||
	    (!list->options->request.sets && !is_new(list, metric->symbol)))
		return;
	sheet_count(list->sheet, list->gpu->index);
	sheet_text(list->sheet, metric->symbol);
	sheet_text(list->sheet, gpuperf_set_describe(set)->symbol);
	sheet_text(list->sheet, metric->units);
	sheet_text(list->sheet, metric->description);
}

static bool has_own(const struct gpuperf_set *set, const char *symbol)
{
	const struct gpuperf_metric *metric;

	for (size_t i = 0; (metric = gpuperf_set_metric(set, i)); i++)
		if (!strcasecmp(metric->symbol, symbol))
			return true;
	return false;
}

/* A set that is named shows what sampling it shows: common metrics only if they are named too. */
static void list_metrics(struct listing *list, const struct gpuperf_set *set)
{
	bool commons = list->pattern || !list->options->request.sets;
	const struct gpuperf_metric *metric;
	struct gpuperf_common common;

	for (size_t i = 0; commons && gpuperf_common_metric(i, &common); i++)
		if (!tfind(common.metric->symbol, &list->seen, compare_symbols) &&
		    !has_own(set, common.metric->symbol) &&
		    gpuperf_set_gives(set, list->gpu, common.metric->symbol) > 0)
			list_metric(list, set, common.metric);
	for (size_t i = 0; (metric = gpuperf_set_metric(set, i)); i++)
		list_metric(list, set, metric);
}

/* Takes @set. */
static void visit_set(struct listing *list, struct gpuperf_set *set)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);

	progress("reading %s", info->symbol);
	if (info->notice)
		say("%s", info->notice);
	if (!list->unit || GPUPERF_UNIT_TYPE(list->unit->id) == GPUPERF_UNIT_TYPE(info->unit))
		(list->topic == SETS ? list_set : list_metrics)(list, set);
	gpuperf_set_free(set);
}

/* Visit the sets called @wanted, or all if it is NULL. Returns how many, or a negative errno. */
static int visit_sets(struct listing *list, struct gpuperf_catalog *catalog, const char *wanted)
{
	struct gpuperf_set *set;
	const char *name;
	int count = 0, ret;

	for (size_t i = 0; (ret = gpuperf_catalog_name(catalog, i, &name)) > 0; i++) {
		if (wanted && !name_matches(wanted, name))
			continue;
		ret = gpuperf_catalog_set(catalog, i, &set);
		if (ret <= 0)
			return ret;
		visit_set(list, set);
		count++;
	}
	if (ret || count || !wanted)
		return ret ?: count;

	/* For its message. */
	ret = gpuperf_catalog_load(catalog, wanted, &set);
	if (!ret)
		visit_set(list, set);
	return ret ?: 1;
}

static int visit_named_sets(struct listing *list, struct gpuperf_catalog *catalog)
{
	for (size_t i = 0; list->sets[i]; i++) {
		int ret = visit_sets(list, catalog, list->sets[i]);

		if (ret == -ENOENT)
			say("%s: %s", gpuperf_gpu_title(list->gpu).text, gpuperf_error());
		else if (ret < 0)
			return ret;
		list->found[i] |= ret > 0;
	}
	return 0;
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
	ret = list->sets[0] ? visit_named_sets(list, catalog) : visit_sets(list, catalog, NULL);
	gpuperf_catalog_close(catalog);
	tdestroy(list->seen, free);
	list->seen = NULL;
	return ret < 0 ? ret : 0;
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

/* Returns an exit status. It is no failure if a GPU is not ours to open, or lacks the unit. */
static int visit_devices(struct listing *list, const unsigned int *indices, int count)
{
	int status = EXIT_SUCCESS;

	for (int i = 0; i < count; i++) {
		int ret = visit_device(list, indices[i]);

		list->listed += !ret;
		if (ret && count == 1)
			return fail_library();
		if (ret)
			say("gpuperf%u is left out: %s", indices[i], gpuperf_error());
		if (ret && ret != -ENOENT && ret != -EACCES && ret != -EPERM)
			status = EXIT_FAILURE;
	}
	for (int i = 0; i < list->nr_pci_gpus; i++)
		if (list->pci_gpus[i].address[0] &&
		    !(list->pci_gpus[i].flags & GPUPERF_PCI_ATTACHED))
			list_pci_gpu(list, &list->pci_gpus[i]);
	for (size_t i = 0; list->topic != DEVICES && list->sets[i]; i++)
		status |= !list->found[i];
	return status | !list->listed;
}

static void say_if_one_of_several(const struct listing *list, unsigned int index)
{
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count = gpuperf_device_list(indices);

	if (count > 1 && list->topic != DEVICES && !list->options->request.devices)
		say("listing gpuperf%u, one of %d GPUs; choose others, or all, with -D", index,
		    count);
}

/* The last operand may be a list of names, which -m gives too. */
static int choose_topic(struct options *options)
{
	struct gpuperf_request *request = &options->request;
	bool named = options->nr_args && !strchr(options->args[0], '*');
	int topic = named ? choose("list", options->args[0], topics) :
		    options->nr_args || request->sets || request->metrics ? METRICS : DEVICES;
	int lists = options->nr_args - named + !!request->metrics;

	if (topic >= 0 && lists > (topic == DEVICES ? 0 : 1))
		return -fail_usage("list takes one list of sets or metrics; %s",
				   "put commas between names, and quotes around a '*'");
	if (topic == SETS && request->metrics)
		return -fail_usage("for the sets of a metric, use: list metrics -s '*' -m %s",
				   request->metrics);
	request->metrics = request->metrics ?: options->args[named];
	return topic;
}

static int list_topic(struct options *options)
{
	int topic = choose_topic(options);
	const char *devices = options->request.devices ?: topic == DEVICES ? "all" : NULL;
	char *sets[MAX_NAMED_SETS + 1], *names = strdupa(options->request.sets ?: "");
	bool found[MAX_NAMED_SETS] = { false };
	struct gpuperf_pci_gpu pci_gpus[GPUPERF_MAX_DEVICES];
	struct listing list = {
		options, topic, .sets = sets, .found = found, .pci_gpus = pci_gpus,
	};
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count, status;

	if (topic < 0)
		return EXIT_USAGE;
	list.pattern = options->request.metrics;
	for (size_t i = 0; (sets[i] = strtok(i ? NULL : names, ", ")); i++)
		if (i == MAX_NAMED_SETS)
			return fail_usage("--set takes at most %d names", MAX_NAMED_SETS);

	if (topic == DEVICES && !options->request.devices)
		list.nr_pci_gpus = gpuperf_pci_gpus(pci_gpus);
	count = gpuperf_device_select(devices, indices);
	if (list.nr_pci_gpus > 0 && (count == -ENODEV || count == -ENOENT))
		count = 0;
	/* An empty list of devices is an answer. */
	if (count == -ENODEV && topic == DEVICES && !options->request.devices) {
		say("%s", gpuperf_error());
		return show_sheet(options, start_sheet(options, topic));
	}
	if (count < 0)
		return fail_library();

	if (count)
		say_if_one_of_several(&list, indices[0]);
	list.sheet = start_sheet(options, topic);
	status = visit_devices(&list, indices, count);
	if (list.listed && list.pattern && !list.matched)
		status = fail("none of the %s matches '%s'; a '*' stands for any text",
			      topics[topic], list.pattern);
	else if (list.listed)
		return show_sheet(options, list.sheet) ?: status;
	sheet_free(list.sheet);
	return status;
}

static bool names_a_recording(const char *word)
{
	for (const char *const *topic = topics; *topic; topic++)
		if (!strcasecmp(word, *topic))
			return false;
	return !strcmp(word, "-") || !access(word, F_OK) ||
	       (strpbrk(word, "./") && !strchr(word, '*'));
}

static int run_list(struct options *options)
{
	if (options->nr_args == 1 && names_a_recording(options->args[0]))
		return show_header(options, options->args[0]);
	return list_topic(options);
}

const struct verb list_verb = {
	.name = "list",
	.operands = "[devices|sets|metrics] [NAMES] | FILE",
	.summary = "Show what can be measured, or what a recording holds",
	.examples = "  gpuperf list\n"
		    "  gpuperf list sets -D 1\n"
		    "  gpuperf list metrics 'gpu.*,*L3*'\n"
		    "  gpuperf list metrics -s RenderBasic --format csv\n",
	.options = OPTS_SELECT | OPT(FORMAT) | OPT(QUIET),
	.max_args = 2,
	.run = run_list,
};
