// SPDX-License-Identifier: GPL-2.0-only
/* Attaching and detaching, through the same attributes that user space writes. */
#include <linux/module.h>

#include "rig.h"

static struct device_driver *host_driver;

/* Keeps gpuperf_pci loaded, and returns it; or NULL if it is not. */
struct module *rig_get_host(void)
{
	host_driver = driver_find("gpuperf", &pci_bus_type);
	return host_driver && try_module_get(host_driver->owner) ? host_driver->owner : NULL;
}

void rig_put_host(void)
{
	module_put(host_driver->owner);
}

static struct driver_attribute *host_attribute(const char *name)
{
	struct attribute *const *attribute = host_driver->groups[0]->attrs;

	while (strcmp((*attribute)->name, name))
		attribute++;
	return container_of(*attribute, struct driver_attribute, attr);
}

static ssize_t store_address(const char *name, struct pci_dev *pdev)
{
	return host_attribute(name)->store(host_driver, pci_name(pdev), strlen(pci_name(pdev)));
}

/* Returns 0, or an errno with the host's sentence in @error. */
int rig_attach(struct pci_dev *pdev, char *error)
{
	static struct gpuperf_pci_platform_data wrapped = { rig_wrap };
	char *page = (char *)get_zeroed_page(GFP_KERNEL);
	ssize_t ret;

	if (!page)
		return -ENOMEM;

	pdev->dev.platform_data = &wrapped;
	ret = store_address("attach", pdev);
	pdev->dev.platform_data = NULL;
	if (ret < 0) {
		host_attribute("refusal")->show(host_driver, page);
		strscpy(error, strim(page), SIM_ERROR_SIZE);
	}
	free_page((unsigned long)page);
	return ret < 0 ? ret : 0;
}

void rig_detach(struct pci_dev *pdev)
{
	store_address("detach", pdev);
}
