// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stand-ins for i915, xe and amdgpu, under those names. Whenever one sleeps,
 * unbinds or shuts down it cuts the GPU's power, and the QEMU device reports a
 * violation if a unit was sampling then, or if a register is touched afterwards.
 * The one for amdgpu is a DRM driver too: see the folder of that name.
 */
#include <linux/dma-mapping.h>
#include <linux/pm_runtime.h>

#include "rig.h"

#define DMA_BITS	39

struct owner {
	void __iomem *mailbox;
	struct radeon *radeon;
};

static struct pci_driver drivers[MODEL_OWNER_AMDGPU + 1];

static int set_power(struct device *dev, bool on)
{
	struct owner *owner = dev_get_drvdata(dev);

	mailbox_call(owner->mailbox, MAILBOX_POWER, on, 0);
	return 0;
}

static int power_off(struct device *dev)
{
	return set_power(dev, false);
}

static int power_on(struct device *dev)
{
	return set_power(dev, true);
}

static const struct dev_pm_ops pm_ops = {
	SYSTEM_SLEEP_PM_OPS(power_off, power_on)
	RUNTIME_PM_OPS(power_off, power_on, NULL)
};

static ssize_t recover_store(struct device *dev, struct device_attribute *attr, const char *text,
			     size_t count)
{
	struct owner *owner = dev_get_drvdata(dev);

	mailbox_text(owner->mailbox, MAILBOX_SET, "reset", NULL, 0);
	return count;
}
static DEVICE_ATTR_WO(recover);

static struct attribute *owner_attrs[] = { &dev_attr_recover.attr, NULL };
ATTRIBUTE_GROUPS(owner);

/* The one in the place of no owner has no ids, and binds through driver_override alone. */
static bool is_wanted(struct pci_dev *pdev, void __iomem *mailbox)
{
	const struct device_driver *driver = pdev->dev.driver;

	if (driver == &drivers[MODEL_OWNER_NONE].driver)
		return true;
	return driver == &drivers[mailbox_value(mailbox, "owner") % ARRAY_SIZE(drivers)].driver;
}

struct radeon *owner_radeon(struct device *dev)
{
	return ((struct owner *)dev_get_drvdata(dev))->radeon;
}

static int add_drm_device(struct pci_dev *pdev, struct owner *owner)
{
	if (pdev->dev.driver != &drivers[MODEL_OWNER_AMDGPU].driver)
		return 0;
	if (!IS_ENABLED(CONFIG_DRM) || pdev->vendor != PCI_VENDOR_ID_ATI)
		return -ENODEV;

	owner->radeon = radeon_create(pdev, owner->mailbox);
	return PTR_ERR_OR_ZERO(owner->radeon) ?: radeon_register(owner->radeon);
}

static int probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct owner *owner = devm_kzalloc(&pdev->dev, sizeof(*owner), GFP_KERNEL);
	int err;

	if (!owner)
		return -ENOMEM;

	owner->mailbox = mailbox_open(pdev);
	if (!owner->mailbox)
		return -ENODEV;

	err = is_wanted(pdev, owner->mailbox) ? 0 : -ENODEV;
	err = err ?: dma_set_mask(&pdev->dev, DMA_BIT_MASK(DMA_BITS)) ?: pci_enable_device(pdev);
	if (err)
		goto err_unmap;

	dma_set_max_seg_size(&pdev->dev, UINT_MAX);
	pci_set_master(pdev);
	pci_set_drvdata(pdev, owner);
	err = add_drm_device(pdev, owner);
	if (err)
		goto err_disable;

	/* It sleeps when idle, once a test writes "auto" to power/control. */
	pm_runtime_put_noidle(&pdev->dev);
	return 0;

err_disable:
	pci_disable_device(pdev);
err_unmap:
	pci_iounmap(pdev, owner->mailbox);
	return err;
}

static void remove(struct pci_dev *pdev)
{
	struct owner *owner = pci_get_drvdata(pdev);

	pm_runtime_get_noresume(&pdev->dev);
	pm_runtime_forbid(&pdev->dev);
	power_off(&pdev->dev);
	if (IS_ENABLED(CONFIG_DRM) && owner->radeon)
		radeon_unregister(owner->radeon);
	power_on(&pdev->dev);
	pci_disable_device(pdev);
	pci_iounmap(pdev, owner->mailbox);
}

static void shutdown(struct pci_dev *pdev)
{
	power_off(&pdev->dev);
}

static const struct pci_device_id ids[] = {
	{ PCI_DEVICE_CLASS(PCI_CLASS_DISPLAY_OTHER << 8, ~0) },
	{ }
};

static void unregister_drivers(unsigned int count)
{
	while (count--)
		if (drivers[count].name)
			pci_unregister_driver(&drivers[count]);
}

/* Offers a device with no driver to the stand-ins alone, since a real driver would take it too. */
void owner_bind(struct pci_dev *pdev)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(drivers) && !pdev->dev.driver; i++)
		if (drivers[i].name && !device_driver_attach(&drivers[i].driver, &pdev->dev))
			return;
}

bool owner_is_stand_in(const struct pci_dev *pdev)
{
	return pdev->dev.driver && pdev->dev.driver->owner == THIS_MODULE;
}

int owner_register(void)
{
	static const char *const names[] = { "stranger", "i915", "xe", "amdgpu" };

	for (unsigned int i = 0; i < ARRAY_SIZE(drivers); i++) {
		int err;

		/* The real driver of this name is loaded. */
		if (driver_find(names[i], &pci_bus_type))
			continue;

		drivers[i] = (struct pci_driver){
			.name = names[i],
			.id_table = i == MODEL_OWNER_NONE ? NULL : ids,
			.probe = probe,
			.remove = remove,
			.shutdown = shutdown,
			.dev_groups = owner_groups,
			.driver.pm = pm_ptr(&pm_ops),
		};
		err = pci_register_driver(&drivers[i]);
		if (err) {
			unregister_drivers(i);
			return err;
		}
	}
	return 0;
}

void owner_unregister(void)
{
	unregister_drivers(ARRAY_SIZE(drivers));
}
