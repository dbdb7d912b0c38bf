// SPDX-License-Identifier: MIT
/* The public monitor: the usage of each GPU, and GPUs that come and go. */

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "capture/backends/backend.h"
#include "capture/backends/machine.h"
#include "common/c_locale.h"
#include "usage.h"

/* A driver adds its sensors after its nodes, and no event tells that a GPU's number has changed. */
#define SETTLING_NS (2 * NS_PER_S)
#define RENUMBERING_NS (60 * NS_PER_S)

struct watched_gpu {
	struct gp_usage usage;
	struct gpuperf_device *device;
};

struct gpuperf_monitor {
	struct gp_scan *scan;
	struct watched_gpu **gpus;
	size_t nr_gpus;
	bool takes_new_gpus;
	uint64_t changes;
	uint64_t search_ns;
};

static struct watched_gpu *find_watched(const struct gpuperf_monitor *monitor, const char *address)
{
	for (size_t i = 0; i < monitor->nr_gpus; i++)
		if (!strcmp(monitor->gpus[i]->usage.card.address, address))
			return monitor->gpus[i];
	return NULL;
}

static int watch_gpu(struct gpuperf_monitor *monitor, const struct gp_machine_gpu *found)
{
	struct watched_gpu *gpu = find_watched(monitor, found->card->address);
	struct gpuperf_device *device;
	int ret = gp_machine_open_drm(found, &device);

	if (ret)
		return ret;
	if (!gpu) {
		gpu = gp_extend(&monitor->gpus, monitor->nr_gpus) ? calloc(1, sizeof(*gpu)) : NULL;
		if (!gpu) {
			gpuperf_device_close(device);
			return gp_no_memory();
		}
		monitor->gpus[monitor->nr_gpus++] = gpu;
	}
	gpuperf_device_close(gpu->device);
	gpu->device = device;
	gpu->usage.public.gpu = &device->gpu;
	return gp_usage_is_bound(&gpu->usage) ? gp_sensors_find(&gpu->usage.sensors, found->card) :
						gp_usage_bind(&gpu->usage, found->card);
}

static bool is_among(unsigned int index, const unsigned int *indices, int count)
{
	while (count > 0 && indices[count - 1] != index)
		count--;
	return count > 0;
}

/* Take up the GPUs that are there, if they are known, or wanted, or among @indices. */
static int search_for_gpus(struct gpuperf_monitor *monitor, const unsigned int *indices, int count)
{
	struct gp_machine machine;
	int ret = gp_machine_find(&machine);

	if (ret)
		return ret;
	for (size_t i = 0; !ret && i < machine.count; i++) {
		const struct gp_machine_gpu *gpu = &machine.gpus[i];

		if (gpu->card && (monitor->takes_new_gpus || is_among(gpu->index, indices, count) ||
				  find_watched(monitor, gpu->card->address)))
			ret = watch_gpu(monitor, gpu);
	}
	gp_machine_release(&machine);
	return ret;
}

static int follow_hotplug(struct gpuperf_monitor *monitor)
{
	bool changed = monitor->changes != monitor->scan->changes;
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC);

	for (size_t i = 0; i < monitor->nr_gpus; i++) {
		struct gp_usage *usage = &monitor->gpus[i]->usage;

		if (usage->public.state == GPUPERF_USAGE_GONE || gp_usage_is_bound(usage))
			continue;
		gp_usage_bind(usage, NULL);
		changed = true;
	}
	if (!changed && now_ns < monitor->search_ns)
		return 0;

	monitor->changes = monitor->scan->changes;
	monitor->search_ns = now_ns + (changed ? SETTLING_NS : RENUMBERING_NS);
	return search_for_gpus(monitor, NULL, 0);
}

int gpuperf_monitor_refresh(struct gpuperf_monitor *monitor)
{
	int ret = gp_scan_update(monitor->scan) ?: follow_hotplug(monitor);

	for (size_t i = 0; !ret && i < monitor->nr_gpus; i++)
		ret = gp_usage_refresh(&monitor->gpus[i]->usage, monitor->scan, 0);
	return ret;
}

static int choose_gpus(struct gpuperf_monitor *monitor, const char *devices)
{
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count;

	monitor->takes_new_gpus = !devices || !gp_casecmp(devices, "all");
	if (monitor->takes_new_gpus)
		return 0;
	count = gpuperf_device_select(devices, indices);
	return count < 0 ? count : search_for_gpus(monitor, indices, count);
}

int gpuperf_monitor_open(const char *devices, struct gpuperf_monitor **result)
{
	struct gpuperf_monitor *monitor = calloc(1, sizeof(*monitor));
	int ret;

	if (!monitor)
		return gp_no_memory();
	ret = gp_scan_new(&monitor->scan) ?: choose_gpus(monitor, devices) ?:
	      gpuperf_monitor_refresh(monitor);
	if (ret)
		gpuperf_monitor_close(monitor);
	else
		*result = monitor;
	return ret;
}

const struct gpuperf_usage *gpuperf_monitor_usage(const struct gpuperf_monitor *monitor,
						  size_t index)
{
	return index < monitor->nr_gpus ? &monitor->gpus[index]->usage.public : NULL;
}

void gpuperf_monitor_close(struct gpuperf_monitor *monitor)
{
	if (!monitor)
		return;
	for (size_t i = 0; i < monitor->nr_gpus; i++) {
		gp_usage_release(&monitor->gpus[i]->usage);
		gpuperf_device_close(monitor->gpus[i]->device);
		free(monitor->gpus[i]);
	}
	free((void *)monitor->gpus);
	gp_scan_free(monitor->scan);
	free(monitor);
}

const char *gpuperf_engine_name(unsigned int engine)
{
	static const char *const names[GPUPERF_ENGINES] = {
		"render", "compute", "copy", "video", "enhance", "other",
	};

	return engine < GPUPERF_ENGINES ? names[engine] : NULL;
}
