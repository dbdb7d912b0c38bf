// SPDX-License-Identifier: MIT
/* What the driver says about a GPU. */

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "driver.h"

static int query_ioctl(const struct gpuperf_device *device, unsigned long command, void *argument)
{
	if (TEMP_FAILURE_RETRY(ioctl(device->fd, command, argument)))
		return gp_fail(errno, "cannot query gpuperf%u: %m", device->gpu.index);
	return 0;
}

static int query_topology(struct gpuperf_device *device)
{
	struct gpuperf_topology topology = { .size = sizeof(topology) };
	int ret = query_ioctl(device, GPUPERF_IOC_TOPOLOGY, &topology);

	if (ret || !topology.nr_properties)
		return ret;
	device->properties = calloc(topology.nr_properties, sizeof(*device->properties));
	if (!device->properties)
		return gp_no_memory();

	device->gpu.nr_properties = topology.nr_properties;
	topology.properties = (uintptr_t)device->properties;
	return query_ioctl(device, GPUPERF_IOC_TOPOLOGY, &topology);
}

static int query_units(struct gpuperf_device *device)
{
	int ret = 0;

	if (!device->info.nr_units)
		return gp_fail(ENODEV, "gpuperf%u has no unit that can be used", device->gpu.index);
	device->units = calloc(device->info.nr_units, sizeof(*device->units));
	if (!device->units)
		return gp_no_memory();

	for (uint32_t i = 0; !ret && i < device->info.nr_units; i++) {
		device->units[i].size = sizeof(*device->units);
		device->units[i].index = i;
		ret = query_ioctl(device, GPUPERF_IOC_UNIT_INFO, &device->units[i]);
	}
	return ret;
}

int gp_query_device(struct gpuperf_device *device)
{
	device->fd = gp_node_open(device->gpu.index);
	if (device->fd < 0)
		return device->fd;

	device->info.size = sizeof(device->info);
	return query_ioctl(device, GPUPERF_IOC_DEVICE_INFO, &device->info) ?:
	       query_topology(device) ?: query_units(device);
}

int gp_query_format(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
		    uint32_t id, struct gpuperf_format *format)
{
	static const struct gpuperf_refusal lacking = {
		.reason = GPUPERF_REASON_FORMAT,
		.index = GPUPERF_NO_INDEX,
	};

	for (uint32_t i = 0; i < unit->nr_formats; i++) {
		struct gpuperf_format_info info = { .size = sizeof(info), .unit = unit->id,
						    .index = i };
		int ret = query_ioctl(device, GPUPERF_IOC_FORMAT_INFO, &info);

		if (ret)
			return ret;
		if (id == GPUPERF_FORMAT_DEFAULT || id == info.format.id) {
			*format = info.format;
			return 0;
		}
	}
	return gp_refuse(device, unit->id, EOPNOTSUPP, &lacking, NULL);
}

int gp_query_clock(const struct gpuperf_device *device, struct gpuperf_clock_pair *pair)
{
	pair->size = sizeof(*pair);
	if (TEMP_FAILURE_RETRY(ioctl(device->fd, GPUPERF_IOC_CLOCK, pair)))
		return gp_refuse(device, pair->unit, errno, &pair->refusal, NULL);
	return 0;
}
