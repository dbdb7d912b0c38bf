// SPDX-License-Identifier: GPL-2.0-only
/*
 * Devices: how hosts and back ends make and remove them.
 */

#include <linux/idr.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "core.h"

static dev_t gpuperf_devt;
static DEFINE_IDA(gpuperf_ida);

static struct class gpuperf_class = {
	.name = "gpuperf",
};

/**
 * gpuperf_device_index() - the N of a device's /dev/gpuperfN
 * @gdev: the device
 *
 * Return: N.
 */
unsigned int gpuperf_device_index(const struct gpuperf_device *gdev)
{
	return gpuperf_minor(gdev);
}
EXPORT_SYMBOL_GPL(gpuperf_device_index);

/**
 * gpuperf_device_describe() - say what a GPU is, once, from the back end's probe
 * @gdev: the device
 * @desc: copied
 *
 * Return: 0 or -ENOMEM.
 */
int gpuperf_device_describe(struct gpuperf_device *gdev, const struct gpuperf_device_desc *desc)
{
	gdev->properties = kmemdup(desc->properties,
				   desc->nr_properties * sizeof(*desc->properties), GFP_KERNEL);
	if (!gdev->properties)
		return -ENOMEM;

	gdev->nr_properties = desc->nr_properties;
	gdev->info.ip_version = desc->ip_version;
	gdev->info.nr_tiles = desc->nr_tiles;
	strscpy(gdev->info.platform, desc->platform, sizeof(gdev->info.platform));
	strscpy(gdev->info.chip, desc->chip, sizeof(gdev->info.chip));
	return 0;
}
EXPORT_SYMBOL_GPL(gpuperf_device_describe);

static void release_device(struct device *dev)
{
	struct gpuperf_device *gdev = container_of(dev, struct gpuperf_device, dev);

	for (u32 i = 0; i < gdev->info.nr_units; i++)
		gpuperf_unit_free(gdev->units[i]);
	kfree(gdev->properties);
	kfree(gdev);
}

static struct gpuperf_device *alloc_device(struct gpuperf_host *host, int index)
{
	struct gpuperf_device *gdev = kzalloc(sizeof(*gdev), GFP_KERNEL);

	if (!gdev)
		return NULL;

	gdev->host = host;
	gdev->info = (struct gpuperf_device_info){
		.flags = (host->simulated ? GPUPERF_DEVICE_SIMULATED : 0) |
			 (host->owner != GPUPERF_OWNER_NONE ? GPUPERF_DEVICE_SHARED : 0),
		.vendor_id = host->vendor_id,
		.device_id = host->device_id,
		.revision = host->revision,
		.max_readers = GPUPERF_MAX_READERS,
		.max_generations = GPUPERF_MAX_GENERATIONS,
	};
	strscpy(gdev->info.address, dev_name(host->dev), sizeof(gdev->info.address));
	spin_lock_init(&gdev->refusal_lock);

	device_initialize(&gdev->dev);
	gdev->dev.class = &gpuperf_class;
	gdev->dev.parent = host->dev;
	gdev->dev.devt = gpuperf_devt + index;
	gdev->dev.release = release_device;
	cdev_init(&gdev->cdev, &gpuperf_fops);
	gdev->cdev.owner = THIS_MODULE;
	return gdev;
}

static void remove_backend(struct gpuperf_device *gdev)
{
	for (u32 i = 0; i < gdev->info.nr_units; i++)
		gpuperf_unit_remove(gdev->units[i]);
	gdev->backend->remove(gdev->backend_data);
}

/**
 * gpuperf_device_create() - probe a GPU and give it a character device
 * @host: the hardware
 * @backend: its vendor
 * @why: set to a sentence for the user on failure
 *
 * Return: the device, to be given to gpuperf_device_destroy(), or an ERR_PTR().
 */
struct gpuperf_device *gpuperf_device_create(struct gpuperf_host *host,
					     const struct gpuperf_backend *backend,
					     const char **why)
{
	int index = ida_alloc_max(&gpuperf_ida, GPUPERF_MAX_DEVICES - 1, GFP_KERNEL);
	struct gpuperf_device *gdev;
	int err = -ENOMEM;

	*why = index == -ENOSPC ? "there are too many gpuperf devices; remove one" :
				  "there is not enough memory";
	if (index < 0)
		return ERR_PTR(index);

	gdev = alloc_device(host, index);
	if (!gdev)
		goto err_free_index;

	gdev->backend = backend;
	gdev->backend_data = backend->probe(gdev, host, why);
	err = PTR_ERR_OR_ZERO(gdev->backend_data);
	if (err)
		goto err_put_device;

	err = dev_set_name(&gdev->dev, "gpuperf%d", index) ?:
	      cdev_device_add(&gdev->cdev, &gdev->dev);
	if (err)
		goto err_remove_backend;

	gpuperf_debugfs_add(gdev);
	return gdev;

err_remove_backend:
	remove_backend(gdev);
err_put_device:
	put_device(&gdev->dev);
err_free_index:
	ida_free(&gpuperf_ida, index);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(gpuperf_device_create);

/**
 * gpuperf_device_destroy() - stop a GPU's units and remove its character device
 * @gdev: the device. Open files keep its memory, and get ENODEV
 */
void gpuperf_device_destroy(struct gpuperf_device *gdev)
{
	gpuperf_debugfs_remove(gdev);
	cdev_device_del(&gdev->cdev, &gdev->dev);
	remove_backend(gdev);
	ida_free(&gpuperf_ida, gpuperf_device_index(gdev));
	put_device(&gdev->dev);
}
EXPORT_SYMBOL_GPL(gpuperf_device_destroy);

/**
 * gpuperf_device_suspend() - close every unit before the GPU loses power
 * @gdev: the device. Its streams wait for gpuperf_device_resume()
 */
void gpuperf_device_suspend(struct gpuperf_device *gdev)
{
	for (u32 i = 0; i < gdev->info.nr_units; i++)
		gpuperf_unit_suspend(gdev->units[i]);
	if (gdev->backend->suspend)
		gdev->backend->suspend(gdev->backend_data);
}
EXPORT_SYMBOL_GPL(gpuperf_device_suspend);

/**
 * gpuperf_device_resume() - carry on a suspended GPU's streams, after a gap
 * @gdev: the device
 */
void gpuperf_device_resume(struct gpuperf_device *gdev)
{
	if (gdev->backend->resume)
		gdev->backend->resume(gdev->backend_data);
	for (u32 i = 0; i < gdev->info.nr_units; i++)
		gpuperf_unit_resume(gdev->units[i]);
}
EXPORT_SYMBOL_GPL(gpuperf_device_resume);

/**
 * gpuperf_device_settle() - wait for the units' work items
 * @gdev: the device
 *
 * A host that steps time calls this, so that no time passes during a restart.
 */
void gpuperf_device_settle(struct gpuperf_device *gdev)
{
	for (u32 i = 0; i < gdev->info.nr_units; i++)
		gpuperf_unit_settle(gdev->units[i]);
}
EXPORT_SYMBOL_GPL(gpuperf_device_settle);

static int __init gpuperf_init(void)
{
	int err = alloc_chrdev_region(&gpuperf_devt, 0, GPUPERF_MAX_DEVICES, "gpuperf");

	if (err)
		return err;
	err = class_register(&gpuperf_class);
	if (err) {
		unregister_chrdev_region(gpuperf_devt, GPUPERF_MAX_DEVICES);
		return err;
	}

	gpuperf_debugfs_init();
	return 0;
}
module_init(gpuperf_init);

static void __exit gpuperf_exit(void)
{
	gpuperf_debugfs_exit();
	class_unregister(&gpuperf_class);
	unregister_chrdev_region(gpuperf_devt, GPUPERF_MAX_DEVICES);
}
module_exit(gpuperf_exit);

MODULE_DESCRIPTION("GPU hardware counter streams");
MODULE_LICENSE("GPL");
GPUPERF_IMPORT_NS("DMA_BUF");
