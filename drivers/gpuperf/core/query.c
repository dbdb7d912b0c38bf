// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ioctls that describe a device. They need only an open file.
 */

#include <linux/nospec.h>
#include <linux/uaccess.h>

#include "core.h"

/* The unit with this id, where 0 stands for the first; or NULL. */
struct gpuperf_unit *gpuperf_find_unit(const struct gpuperf_device *gdev, u32 id)
{
	for (u32 i = 0; i < gdev->info.nr_units; i++)
		if (!id || gdev->units[i]->desc.info.id == id)
			return gdev->units[i];
	return NULL;
}

/* Fill an output array that has room for @count elements, and set that to @have. */
int gpuperf_copy_array(u64 to, u32 *count, const void *from, u32 have, size_t size)
{
	size_t bytes = to ? min(*count, have) * size : 0;

	*count = have;
	return bytes && copy_to_user(u64_to_user_ptr(to), from, bytes) ? -EFAULT : 0;
}

int gpuperf_ioctl_device_info(struct gpuperf_reader *reader, void *arg)
{
	*(struct gpuperf_device_info *)arg = reader->gdev->info;
	return 0;
}

int gpuperf_ioctl_topology(struct gpuperf_reader *reader, void *arg)
{
	const struct gpuperf_device *gdev = reader->gdev;
	struct gpuperf_topology *topology = arg;

	return gpuperf_copy_array(topology->properties, &topology->nr_properties, gdev->properties,
				  gdev->nr_properties, sizeof(*gdev->properties));
}

int gpuperf_ioctl_unit_info(struct gpuperf_reader *reader, void *arg)
{
	const struct gpuperf_device *gdev = reader->gdev;
	struct gpuperf_unit_info *info = arg;

	if (info->index >= gdev->info.nr_units)
		return -ENOENT;
	*info = gdev->units[array_index_nospec(info->index, gdev->info.nr_units)]->desc.info;
	return 0;
}

int gpuperf_ioctl_format_info(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_format_info *info = arg;
	const struct gpuperf_unit *unit = gpuperf_find_unit(reader->gdev, info->unit);

	if (info->reserved)
		return -EOPNOTSUPP;
	if (!unit || info->index >= unit->desc.info.nr_formats)
		return -ENOENT;
	info->format = unit->formats[array_index_nospec(info->index, unit->desc.info.nr_formats)];
	return 0;
}

static int read_pair(struct gpuperf_unit *unit, struct gpuperf_clock_pair *pair)
{
	struct gpuperf_host *host = unit->gdev->host;
	u64 before;

	guard(spinlock_bh)(&unit->drain_lock);
	before = host->ops->now(host, pair->clock);
	if (!gpuperf_drain_read_clock(unit))
		return gpuperf_refuse_for(&pair->refusal, GPUPERF_REASON_UNRESPONSIVE);

	pair->error_ns = DIV_ROUND_UP(host->ops->now(host, pair->clock) - before, 2);
	pair->time_ns = before + pair->error_ns;
	/* The counter was read at some point within a tick. */
	pair->error_ns += gpuperf_clock_ns(&unit->clock, 1) + 1;
	pair->gpu_ticks = unit->clock.ticks;
	return 0;
}

static int wake_and_read_pair(struct gpuperf_unit *unit, struct gpuperf_clock_pair *pair)
{
	int err = unit->desc.ops->wake(unit->desc.data, &pair->refusal);

	if (err)
		return err;
	err = read_pair(unit, pair);
	unit->desc.ops->sleep(unit->desc.data);
	return err;
}

int gpuperf_ioctl_clock(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_clock_pair *pair = arg;
	struct gpuperf_unit *unit = gpuperf_find_unit(reader->gdev, pair->unit);
	struct gpuperf_host *host = reader->gdev->host;
	struct gpuperf_refusal *why = &pair->refusal;
	int err;

	if (pair->reserved)
		return gpuperf_refuse_for(why, GPUPERF_REASON_RESERVED);
	if (pair->clock > GPUPERF_CLOCK_MONOTONIC_RAW)
		return gpuperf_refuse_for(why, GPUPERF_REASON_CLOCK);
	if (!unit)
		return gpuperf_refuse_for(why, GPUPERF_REASON_UNIT);

	guard(mutex)(&unit->lock);
	if (unit->gone)
		return gpuperf_refuse_for(why, GPUPERF_REASON_GONE);

	err = unit->suspended ? gpuperf_refuse_for(why, GPUPERF_REASON_POWER) :
				wake_and_read_pair(unit, pair);
	if (err)
		pair->time_ns = host->ops->now(host, pair->clock);
	return err;
}
