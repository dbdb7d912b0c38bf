// SPDX-License-Identifier: GPL-2.0-only
/*
 * /sys/bus/pci/drivers/gpuperf/{attach,detach,refusal}.
 */

#include <linux/capability.h>

#include "pci.h"

/* Why the last request failed: a constant of this module, or of one that it depends on. */
static const char *refusal = "";

static int act_on_address(const char *address, int (*act)(struct pci_dev *, const char **),
			  const char **why)
{
	struct device *dev;
	int ret;

	if (!capable(CAP_SYS_ADMIN))
		return gpuperf_pci_refuse(why, -EACCES, "this needs CAP_SYS_ADMIN; run as root");

	dev = bus_find_device_by_name(&pci_bus_type, NULL, address);
	if (!dev)
		return gpuperf_pci_refuse(why, -ENODEV,
					  "no PCI device has this address; 'lspci -D' lists them");

	ret = act(to_pci_dev(dev), why);
	put_device(dev);
	return ret;
}

static ssize_t store_address(const char *address, size_t count,
			     int (*act)(struct pci_dev *, const char **))
{
	const char *why;
	int ret = act_on_address(address, act, &why);

	WRITE_ONCE(refusal, ret < 0 ? why : "");
	return ret < 0 ? ret : count;
}

static ssize_t attach_store(struct device_driver *driver, const char *buffer, size_t count)
{
	return store_address(buffer, count, gpuperf_pci_attach);
}
static DRIVER_ATTR_WO(attach);

static ssize_t detach_store(struct device_driver *driver, const char *buffer, size_t count)
{
	return store_address(buffer, count, gpuperf_pci_detach);
}
static DRIVER_ATTR_WO(detach);

static ssize_t refusal_show(struct device_driver *driver, char *buffer)
{
	return sysfs_emit(buffer, "%s\n", READ_ONCE(refusal));
}
static DRIVER_ATTR_RO(refusal);

static struct attribute *attributes[] = {
	&driver_attr_attach.attr,
	&driver_attr_detach.attr,
	&driver_attr_refusal.attr,
	NULL
};

static const struct attribute_group group = { .attrs = attributes };

const struct attribute_group *gpuperf_pci_groups[] = { &group, NULL };
