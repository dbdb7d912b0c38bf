// SPDX-License-Identifier: GPL-2.0-only
/*
 * /sys/bus/pci/drivers/gpuperf/{attach,detach,refusal}.
 */

#include <linux/capability.h>
#include <linux/string.h>

#include "pci.h"

/* Why the last request failed: a constant of this module, or of one that it depends on. */
static const char *refusal = "";

/* @text is an address. To attach an AMD GPU, amdgpu's description of it follows a space. */
static int act_on_address(const char *text, bool attach, const char **why)
{
	size_t length = strcspn(text, "\n ");
	char address[GPUPERF_NAME_SIZE];
	struct device *dev;
	int ret;

	if (!capable(CAP_SYS_ADMIN))
		return gpuperf_pci_refuse(why, -EACCES, "this needs CAP_SYS_ADMIN; run as root");

	strscpy(address, text, min(length + 1, sizeof(address)));
	dev = bus_find_device_by_name(&pci_bus_type, NULL, address);
	if (!dev)
		return gpuperf_pci_refuse(why, -ENODEV,
					  "no PCI device has this address; 'lspci -D' lists them");

	ret = attach ? gpuperf_pci_attach(to_pci_dev(dev), skip_spaces(text + length), why) :
		       gpuperf_pci_detach(to_pci_dev(dev), why);
	put_device(dev);
	return ret;
}

static ssize_t store_address(const char *text, size_t count, bool attach)
{
	const char *why;
	int ret = act_on_address(text, attach, &why);

	WRITE_ONCE(refusal, ret < 0 ? why : "");
	return ret < 0 ? ret : count;
}

static ssize_t attach_store(struct device_driver *driver, const char *buffer, size_t count)
{
	return store_address(buffer, count, true);
}
static DRIVER_ATTR_WO(attach);

static ssize_t detach_store(struct device_driver *driver, const char *buffer, size_t count)
{
	return store_address(buffer, count, false);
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
