// SPDX-License-Identifier: MIT
/* Following GPUs as they come, go and change drivers. No node stays open, or is ever woken. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/names.h"
#include "capture/backends/machine.h"
#include "collector.h"

/* A folder's time is coarse, so it can miss a change that comes just after a search. */
#define SEARCH_EVERY_NS (60 * NS_PER_S)

/* What one search found of a GPU. */
struct sighting {
	struct gpuperf_device_info info;
	const struct gpuperf_usage *usage;
	bool unreadable;
};

static bool nodes_changed(struct gpuperf_collector *collector)
{
	const char *const folders[] = { "/dev", gp_system.dri };
	bool changed = false;

	for (size_t i = 0; i < GP_COUNT(folders); i++) {
		struct timespec *known = &collector->node_times[i];
		struct stat folder = { 0 };

		stat(folders[i], &folder);
		changed |= folder.st_mtim.tv_sec != known->tv_sec ||
			   folder.st_mtim.tv_nsec != known->tv_nsec;
		*known = folder.st_mtim;
	}
	return changed;
}

/* Returns whether the GPU could be told by its address. */
static bool identify_gpu(struct gpuperf_collector *collector, const struct gp_machine_gpu *found,
			 struct sighting *sighting)
{
	struct gpuperf_device *device;

	*sighting = (struct sighting){ 0 };
	for (size_t i = 0; found->card; i++) {
		sighting->usage = gpuperf_monitor_usage(collector->monitor, i);
		if (!sighting->usage)
			return false;
		sighting->info = *sighting->usage->gpu->info;
		if (!strcmp(sighting->info.address, found->card->address))
			return true;
	}

	sighting->unreadable = gpuperf_device_open(found->index, &device);
	if (sighting->unreadable) {
		snprintf(sighting->info.address, sizeof(sighting->info.address), "gpuperf%u",
			 found->index);
		return true;
	}
	sighting->info = *gpuperf_device_gpu(device)->info;
	gpuperf_device_close(device);
	return true;
}

void gp_free_watched_gpu(struct gp_watched_gpu *gpu)
{
	gp_counters_release(gpu);
	gp_cgroups_release(gpu);
	gp_group_release(&gpu->collector->exposition, &gpu->usage_group);
	gp_group_release(&gpu->collector->exposition, &gpu->group);
	free(gpu);
}

static void forget_gpu(struct gpuperf_collector *collector, size_t index)
{
	gp_free_watched_gpu(collector->gpus[index]);
	for (collector->nr_gpus--; index < collector->nr_gpus; index++)
		collector->gpus[index] = collector->gpus[index + 1];
}

/* Another card in the same slot is another GPU. */
static struct gp_watched_gpu *find_watched_gpu(struct gpuperf_collector *collector,
					       const struct gpuperf_device_info *info)
{
	for (size_t i = 0; i < collector->nr_gpus; i++) {
		struct gp_watched_gpu *gpu = collector->gpus[i];

		if (strcmp(gpu->info.address, info->address) != 0)
			continue;
		if (gpu->info.vendor_id == info->vendor_id &&
		    gpu->info.device_id == info->device_id)
			return gpu;
		forget_gpu(collector, i);
		break;
	}
	return NULL;
}

static struct gp_watched_gpu *watch_gpu(struct gpuperf_collector *collector,
					const struct sighting *sighting)
{
	struct gp_watched_gpu *gpu;

	if (sighting->unreadable)
		gp_notice_add(&collector->notices, "%s", gpuperf_error());
	for (size_t i = 0; collector->nr_gpus == GPUPERF_MAX_DEVICES && i < collector->nr_gpus; i++)
		if (!collector->gpus[i]->present)
			forget_gpu(collector, i);

	gpu = collector->nr_gpus < GPUPERF_MAX_DEVICES ? calloc(1, sizeof(*gpu)) : NULL;
	if (!gpu)
		return NULL;
	gpu->collector = collector;
	gpu->info = sighting->info;
	gp_label_gpu(&gpu->group.labels, &gpu->info);
	collector->gpus[collector->nr_gpus++] = gpu;
	return gpu;
}

static bool is_named(struct gpuperf_collector *collector, const char *name, unsigned int index)
{
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count = gpuperf_device_select(name, indices);

	if (count < 0)
		gp_notice_add(&collector->notices, "request.devices: %s", gpuperf_error());
	while (count > 0)
		if (indices[--count] == index)
			return true;
	return false;
}

/* Each name is looked up alone, since another may be that of a GPU which is not here now. */
static bool is_chosen(struct gpuperf_collector *collector, unsigned int index)
{
	struct gp_names names;
	bool chosen = false;

	if (!collector->counts || !collector->request.devices)
		return collector->counts;
	if (gp_names_split(collector->request.devices, &names))
		gp_notice_add(&collector->notices, "request.devices: %s", gpuperf_error());
	for (size_t i = 0; i < names.count; i++)
		chosen |= is_named(collector, names.items[i], index);
	gp_names_free(&names);
	return chosen;
}

static void note_sighting(struct gp_watched_gpu *gpu, const struct gp_machine_gpu *found,
			  const struct sighting *sighting)
{
	struct gpuperf_collector *collector = gpu->collector;
	const char *driver = found->card ? found->card->driver : "";
	bool new = !gpu->present || gpu->has_node != found->has_node ||
		   strcmp(gpu->driver, driver) != 0;

	gpu->present = true;
	gpu->seen = true;
	gpu->index = found->index;
	gpu->has_node = found->has_node;
	gpu->unreadable = sighting->unreadable;
	gpu->usage = sighting->usage ?: gpu->usage;
	snprintf(gpu->driver, sizeof(gpu->driver), "%s", driver);
	if (!new || gpu->unreadable)
		return;

	gp_notice_add(&collector->notices, "found %s, %s%s", gpu->info.address, gpu->info.platform,
		      found->card || collector->counts ? "" :
		      "; it has no graphics driver, so only collector.counters can measure it");
	gp_counters_stop(gpu);
	gpu->wanted = is_chosen(collector, gpu->index);
}

/* A GPU that has gone keeps gpuperf_up, at 0, for an alert to find. */
static void note_absences(struct gpuperf_collector *collector)
{
	for (size_t i = collector->nr_gpus; i--;) {
		struct gp_watched_gpu *gpu = collector->gpus[i];

		if (gpu->seen || !gpu->present) {
			gpu->seen = false;
		} else if (gpu->unreadable) {
			forget_gpu(collector, i);
		} else {
			gp_notice_add(&collector->notices, "%s has gone", gpu->info.address);
			gp_counters_stop(gpu);
			gpu->present = false;
		}
	}
}

int gp_search_gpus(struct gpuperf_collector *collector)
{
	bool due = !collector->searched_ns ||
		   collector->now_ns - collector->searched_ns > SEARCH_EVERY_NS;
	struct gp_machine machine;
	int ret;

	if (!nodes_changed(collector) && !due)
		return 0;
	ret = gp_machine_find(&machine);
	collector->searched_ns = ret ? 0 : collector->now_ns;
	if (ret)
		return ret;

	for (size_t i = 0; i < machine.count; i++) {
		struct gp_watched_gpu *gpu = NULL;
		struct sighting sighting;

		if (identify_gpu(collector, &machine.gpus[i], &sighting))
			gpu = find_watched_gpu(collector, &sighting.info) ?:
			      watch_gpu(collector, &sighting);
		if (gpu)
			note_sighting(gpu, &machine.gpus[i], &sighting);
		/* The monitor may not know it yet, and udev may not have set its node's group. */
		if (!gpu || gpu->unreadable)
			collector->searched_ns = 0;
	}
	note_absences(collector);
	gp_machine_release(&machine);
	return 0;
}
