// SPDX-License-Identifier: MIT
/* What a device says about itself. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <gpuperf/text.h>

#include "common/c_locale.h"
#include "common/hint.h"
#include "base/error.h"
#include "device.h"

static int ask(const struct gpuperf_device *device, unsigned long command, void *argument)
{
	if (ioctl(device->fd, command, argument))
		return gp_fail(errno, "cannot query gpuperf%u: %m", device->gpu.index);
	return 0;
}

static int query_topology(struct gpuperf_device *device)
{
	struct gpuperf_topology topology = { .size = sizeof(topology) };
	int ret = ask(device, GPUPERF_IOC_TOPOLOGY, &topology);

	if (ret || !topology.nr_properties)
		return ret;
	device->properties = calloc(topology.nr_properties, sizeof(*device->properties));
	if (!device->properties)
		return gp_no_memory();

	device->gpu.properties = device->properties;
	device->gpu.nr_properties = topology.nr_properties;
	topology.properties = (uintptr_t)device->properties;
	return ask(device, GPUPERF_IOC_TOPOLOGY, &topology);
}

static int query_units(struct gpuperf_device *device)
{
	int ret = 0;

	if (!device->gpu.info->nr_units)
		return gp_fail(ENODEV, "gpuperf%u has no unit that can be used", device->gpu.index);
	device->units = calloc(device->gpu.info->nr_units, sizeof(*device->units));
	if (!device->units)
		return gp_no_memory();

	for (uint32_t i = 0; !ret && i < device->gpu.info->nr_units; i++) {
		device->units[i].size = sizeof(*device->units);
		device->units[i].index = i;
		ret = ask(device, GPUPERF_IOC_UNIT_INFO, &device->units[i]);
	}
	return ret;
}

int gpuperf_device_open(unsigned int index, struct gpuperf_device **result)
{
	struct gpuperf_device *device = calloc(1, sizeof(*device));
	int ret;

	if (!device)
		return gp_no_memory();
	device->gpu.index = index;
	device->info.size = sizeof(device->info);
	device->gpu.info = &device->info;
	device->fd = gp_node_open(index);

	ret = device->fd < 0 ? device->fd :
	      ask(device, GPUPERF_IOC_DEVICE_INFO, &device->info);
	ret = ret ?: query_topology(device);
	ret = ret ?: query_units(device);
	if (ret) {
		gpuperf_device_close(device);
		return ret;
	}
	*result = device;
	return 0;
}

void gpuperf_device_close(struct gpuperf_device *device)
{
	if (!device)
		return;
	if (device->fd >= 0)
		close(device->fd);
	free(device->properties);
	free(device->units);
	free(device);
}

const struct gpuperf_gpu *gpuperf_device_gpu(const struct gpuperf_device *device)
{
	return &device->gpu;
}

const struct gpuperf_unit_info *gpuperf_device_unit(const struct gpuperf_device *device,
						    size_t index)
{
	return index < device->gpu.info->nr_units ? &device->units[index] : NULL;
}

const struct gpuperf_unit_info *gp_device_unit(const struct gpuperf_device *device, uint32_t id)
{
	for (uint32_t i = 0; i < device->gpu.info->nr_units; i++)
		if (!id || device->units[i].id == id)
			return &device->units[i];
	return NULL;
}

int gpuperf_device_find_unit(const struct gpuperf_device *device, const char *name,
			     const struct gpuperf_unit_info **unit)
{
	struct gp_hint hint = { .typed = name };
	char all[512] = "";

	for (size_t i = 0; (*unit = gpuperf_device_unit(device, i)); i++) {
		if (!gp_casecmp(name, (*unit)->name))
			return 0;
		gp_hint_offer(&hint, (*unit)->name);
		snprintf(all + strlen(all), sizeof(all) - strlen(all), "%s%s", i ? ", " : "",
			 (*unit)->name);
	}
	return gp_fail(ENOENT, "gpuperf%u (%s) has no unit '%s'%s; it has %s", device->gpu.index,
		       device->gpu.info->platform, name, hint.text, all);
}

int gpuperf_device_format(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
			  uint32_t id, struct gpuperf_format *format)
{
	static const struct gpuperf_refusal lacking = {
		.reason = GPUPERF_REASON_FORMAT,
		.index = GPUPERF_NO_INDEX,
	};

	for (uint32_t i = 0; i < unit->nr_formats; i++) {
		struct gpuperf_format_info info = { .size = sizeof(info), .unit = unit->id,
						    .index = i };
		int ret = ask(device, GPUPERF_IOC_FORMAT_INFO, &info);

		if (ret)
			return ret;
		if (id == GPUPERF_FORMAT_DEFAULT || id == info.format.id) {
			*format = info.format;
			return 0;
		}
	}
	return gp_refuse(device, unit->id, EOPNOTSUPP, &lacking, NULL);
}

int gpuperf_device_clock(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
			 uint32_t clock, struct gpuperf_clock_pair *pair)
{
	*pair = (struct gpuperf_clock_pair){ sizeof(*pair), .unit = unit->id, .clock = clock };
	if (ioctl(device->fd, GPUPERF_IOC_CLOCK, pair))
		return gp_refuse(device, unit->id, errno, &pair->refusal, NULL);
	return 0;
}
