/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_DEVICE_H
#define LIBGPUPERF_DEVICE_H

#include <gpuperf/source.h>
#include <gpuperf/text.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUPERF_MAX_DEVICES 256

struct gpuperf_device;

/**
 * gpuperf_device_list() - find the GPUs that the driver offers
 * @indices: set to the N of each /dev/gpuperfN, in rising order
 *
 * Return: their count, or a negative errno: -ENOENT without the driver, and
 * -ENODEV if it has no GPU.
 */
int gpuperf_device_list(unsigned int indices[GPUPERF_MAX_DEVICES]);

/**
 * gpuperf_device_find() - find the GPU that a user named
 * @name: its number, node, address, platform, chip or PCI id, such as
 *	"8086:56a0"; NULL for the first GPU that opens
 *
 * Return: the N of its /dev/gpuperfN, or a negative errno; -EINVAL if several have the name.
 */
int gpuperf_device_find(const char *name);

/**
 * gpuperf_device_select() - find the GPUs that a user listed
 * @names: as for gpuperf_device_find(), separated by commas, or "all". A name
 *	selects every GPU that has it
 * @indices: set to the N of each /dev/gpuperfN, without repeats
 *
 * Return: their count, or a negative errno.
 */
int gpuperf_device_select(const char *names, unsigned int indices[GPUPERF_MAX_DEVICES]);

/**
 * gpuperf_device_open() - open a GPU and query it; this needs no capability
 * @index: the N of its /dev/gpuperfN
 * @device: set to the device
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_device_open(unsigned int index, struct gpuperf_device **device);

/**
 * gpuperf_device_close() - free a device, once its streams are closed
 * @device: the device, or NULL
 */
void gpuperf_device_close(struct gpuperf_device *device);

/**
 * gpuperf_device_gpu() - a device's identity and topology
 * @device: the device
 *
 * Return: the facts, valid until the device is closed.
 */
const struct gpuperf_gpu *gpuperf_device_gpu(const struct gpuperf_device *device);

/**
 * gpuperf_device_unit() - one of a device's units
 * @device: the device
 * @index: which, from 0
 *
 * Return: the unit, or NULL after the last.
 */
const struct gpuperf_unit_info *gpuperf_device_unit(const struct gpuperf_device *device,
						    size_t index);

/**
 * gpuperf_device_find_unit() - find a unit by name, in any letter case
 * @device: the device
 * @name: such as "oag" or "stall"
 * @unit: set to the unit
 *
 * Return: 0 or -ENOENT.
 */
int gpuperf_device_find_unit(const struct gpuperf_device *device, const char *name,
			     const struct gpuperf_unit_info **unit);

/**
 * gpuperf_device_format() - the layout of one of a unit's report formats
 * @device: the device
 * @unit: the unit
 * @id: an &enum gpuperf_format_id
 * @format: set to the layout
 *
 * Return: 0 or a negative errno; -EOPNOTSUPP if the unit lacks the format.
 */
int gpuperf_device_format(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
			  uint32_t id, struct gpuperf_format *format);

/**
 * gpuperf_device_validate() - check a config, whichever back end serves the device
 * @device: the device
 * @config: the config, to which what would apply is written back
 *
 * This needs the privilege that sampling does, but leaves the unit alone.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_device_validate(const struct gpuperf_device *device, struct gpuperf_config *config);

/**
 * gpuperf_device_clock() - read a unit's clock and a CPU clock together
 * @device: the device
 * @unit: the unit
 * @clock: an &enum gpuperf_cpu_clock
 * @pair: set to the two times
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_device_clock(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
			 uint32_t clock, struct gpuperf_clock_pair *pair);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_DEVICE_H */
