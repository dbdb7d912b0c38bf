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
 * gpuperf_device_list() - find the GPUs that have the gpuperf driver or a graphics driver
 * @indices: set to their numbers, in rising order
 *
 * A GPU with a /dev/gpuperfN has the number N. The others follow, in order of address, so their
 * numbers change when a GPU is attached or removed.
 *
 * Return: their count, or a negative errno. With no GPU that is -ENODEV, or -ENOENT if the
 * gpuperf driver is not loaded either.
 */
int gpuperf_device_list(unsigned int indices[GPUPERF_MAX_DEVICES]);

/**
 * gpuperf_device_find() - find the GPU that a user named
 * @name: its number, node, card, graphics driver, address, platform, chip or PCI id, such as
 *	"8086:56a0"; NULL for the first GPU that opens
 *
 * Return: its number, or a negative errno; -EINVAL if several have the name.
 */
int gpuperf_device_find(const char *name);

/**
 * gpuperf_device_select() - find the GPUs that a user listed
 * @names: as for gpuperf_device_find(), separated by commas, or "all". A name
 *	selects every GPU that has it
 * @indices: set to their numbers, without repeats
 *
 * Return: their count, or a negative errno.
 */
int gpuperf_device_select(const char *names, unsigned int indices[GPUPERF_MAX_DEVICES]);

/**
 * gpuperf_device_open() - open a GPU and query it; this needs no capability
 * @index: its number
 * @device: set to the device
 *
 * It takes the best back end that works: the gpuperf driver, the stream of i915 or xe, or
 * else drm, which has no counters.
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
 * gpuperf_device_backend() - the way in which a device is reached
 * @device: the device
 *
 * Return: "gpuperf", "i915", "xe" or "drm".
 */
const char *gpuperf_device_backend(const struct gpuperf_device *device);

/**
 * gpuperf_device_card() - what a device is to its graphics driver
 * @device: the device
 * @driver: unless NULL, set to that driver's name, or to NULL
 *
 * Return: a name such as "card0", or NULL if it has no graphics driver.
 */
const char *gpuperf_device_card(const struct gpuperf_device *device, const char **driver);

/**
 * gpuperf_device_next_step() - what this user could do to measure more of a device
 * @device: the device
 *
 * Return: a sentence, valid until the device is closed or the thread's next call; or NULL.
 */
const char *gpuperf_device_next_step(const struct gpuperf_device *device);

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
