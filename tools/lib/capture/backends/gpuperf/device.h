/* SPDX-License-Identifier: MIT */
#ifndef LIB_DEVICE_DEVICE_H
#define LIB_DEVICE_DEVICE_H

#include <stdbool.h>

#include <gpuperf/device.h>

#define GP_CLASS_PATH "/sys/class/gpuperf"
#define GP_VENDOR_INTEL 0x8086

struct gpuperf_device {
	int fd;
	struct gpuperf_gpu gpu;
	struct gpuperf_device_info info;
	struct gpuperf_property *properties;
	struct gpuperf_unit_info *units;
};

/* Open /dev/gpuperfN, non-blocking, once sysfs has vouched for it. */
int gp_node_open(unsigned int index);

/* Read a small sysfs or configfs file, less its newline. Returns 0 or -errno, with no message. */
__attribute__((format(__printf__, 3, 4)))
int gp_attribute_read(char *value, size_t size, const char *path_format, ...);
__attribute__((format(__printf__, 2, 3)))
int gp_attribute_write(const char *value, const char *path_format, ...);

/* The unit with this id, where 0 is the first; or NULL. */
const struct gpuperf_unit_info *gp_device_unit(const struct gpuperf_device *device, uint32_t id);

/*
 * Fail with @error and a sentence about a unit that gives the cause and its
 * remedy. @config is what was refused, if anything was.
 */
int gp_refuse(const struct gpuperf_device *device, uint32_t unit, int error,
	      const struct gpuperf_refusal *refusal, const struct gpuperf_config *config);

/* The reason behind the thread's last gp_refuse(). */
uint32_t gp_last_reason(void);

#endif /* LIB_DEVICE_DEVICE_H */
