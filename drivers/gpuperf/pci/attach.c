// SPDX-License-Identifier: GPL-2.0-only
/*
 * Attaching to a GPU, beside its graphics driver or as its sole driver.
 *
 * Locks nest in this order: request_lock, the PCI device's lock, gpus_lock.
 */

#include <linux/cleanup.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "amd/amd.h"
#include "intel/intel.h"
#include "pci.h"

/* An attachment in progress. */
struct request {
	struct pci_dev *pdev;
	const struct gpuperf_backend *backend;
	const char *facts;
	const char **why;
	int result;
};

static const struct gpuperf_backend *const backends[] = {
	&gpuperf_intel_backend,
	&gpuperf_amd_backend,
};

static const struct owner {
	const char *driver;
	u16 vendor;
	enum gpuperf_owner id;
} owners[] = {
	{ "i915", PCI_VENDOR_ID_INTEL, GPUPERF_OWNER_I915 },
	{ "xe", PCI_VENDOR_ID_INTEL, GPUPERF_OWNER_XE },
	{ "amdgpu", PCI_VENDOR_ID_ATI, GPUPERF_OWNER_AMDGPU },
};

/* Serialises attaching and detaching. */
static DEFINE_MUTEX(request_lock);

/* Guards the three below, and is held while a GPU is made, removed or put to sleep. */
static DEFINE_MUTEX(gpus_lock);
static LIST_HEAD(gpus);
static bool system_sleeps;
static struct request *binding;

static struct gpuperf_pci *find_gpu(const struct pci_dev *pdev)
{
	struct gpuperf_pci *gpu;

	list_for_each_entry(gpu, &gpus, node)
		if (gpu->pdev == pdev)
			return gpu;
	return NULL;
}

static bool is_attached(const struct pci_dev *pdev)
{
	const struct gpuperf_pci *gpu = find_gpu(pdev);

	return gpu && gpu->gdev;
}

static struct gpuperf_pci *alloc_gpu(struct pci_dev *pdev, enum gpuperf_owner owner)
{
	struct gpuperf_pci *gpu = kzalloc(sizeof(*gpu), GFP_KERNEL);
	struct gpuperf_pci *detached = find_gpu(pdev);

	if (!gpu)
		return NULL;

	gpu->pdev = pdev;
	gpu->ops = gpuperf_pci_ops;
	gpu->host = (struct gpuperf_host){
		.keeps = owner != GPUPERF_OWNER_NONE,
		.ops = &gpu->ops,
		.dev = &pdev->dev,
		.vendor_id = pdev->vendor,
		.device_id = pdev->device,
		.revision = pdev->revision,
		.owner = owner,
		/* A GPU that is passed through to a guest keeps its board's ids. */
		.simulated = pdev->subsystem_vendor == PCI_SUBVENDOR_ID_REDHAT_QUMRANET &&
			     pdev->subsystem_device == PCI_SUBDEVICE_ID_QEMU,
	};
	if (detached) {
		gpu->host.kept = detached->host.kept;
		list_del(&detached->node);
		kfree(detached);
	}
	list_add_tail(&gpu->node, &gpus);
	return gpu;
}

static void detach_gpu(struct gpuperf_pci *gpu)
{
	gpuperf_device_destroy(gpu->gdev);
	gpu->gdev = NULL;
	gpuperf_pci_unmap(gpu);
}

/* A GPU with no device stays listed only while its back end keeps pages mapped. */
static void release_gpu(struct gpuperf_pci *gpu)
{
	if (gpu->host.kept)
		return;
	list_del(&gpu->node);
	kfree(gpu);
}

/* amdgpu may have the graphics core powered down, so its fuses must not be read. */
static int take_facts(struct gpuperf_pci *gpu, const struct request *request)
{
	bool wanted = gpu->host.owner == GPUPERF_OWNER_AMDGPU;

	if (*request->facts && !(wanted && gpuperf_pci_parse_amd_facts(request->facts, &gpu->host)))
		return gpuperf_pci_refuse(request->why, -EINVAL,
					  "the text after the address is not amdgpu's description of this GPU; use 'gpuperf attach'");
	if (wanted && !gpu->ops.gpu_map && !gpu->host.amd.ses)
		return gpuperf_pci_refuse(request->why, -EINVAL,
					  "an AMD GPU's address must be followed by amdgpu's description of it; use 'gpuperf attach'");
	return 0;
}

/* The PCI device is locked and has a driver, whose unbinding removes the GPU again. */
static int add_gpu(const struct request *request, enum gpuperf_owner owner)
{
	const struct gpuperf_pci_platform_data *emulator = dev_get_platdata(&request->pdev->dev);
	struct gpuperf_device *gdev;
	struct gpuperf_pci *gpu;
	int err;

	lockdep_assert_held(&gpus_lock);
	if (system_sleeps)
		return gpuperf_pci_refuse(request->why, -EAGAIN,
					  "the system is going to sleep or shutting down");

	gpu = alloc_gpu(request->pdev, owner);
	if (!gpu)
		return gpuperf_pci_refuse(request->why, -ENOMEM, "there is not enough memory");

	gpu->backend = request->backend;
	err = gpuperf_pci_map(gpu, request->why);
	if (err)
		goto err_free;
	if (gpu->host.simulated && emulator)
		emulator->adapt(gpu);
	err = take_facts(gpu, request);
	if (err)
		goto err_unmap;

	gdev = gpuperf_device_create(&gpu->host, gpu->backend, request->why);
	err = PTR_ERR_OR_ZERO(gdev);
	if (err)
		goto err_unmap;

	gpu->gdev = gdev;
	return gpuperf_device_index(gdev);

err_unmap:
	gpuperf_pci_unmap(gpu);
err_free:
	release_gpu(gpu);
	return err;
}

/* Stop and remove the GPU of @pdev, if it has one; with NULL, every GPU. */
void gpuperf_pci_remove(struct pci_dev *pdev)
{
	struct gpuperf_pci *gpu, *next;

	guard(mutex)(&gpus_lock);
	list_for_each_entry_safe(gpu, next, &gpus, node) {
		if (pdev && gpu->pdev != pdev)
			continue;
		if (gpu->gdev)
			detach_gpu(gpu);
		if (gpu->host.kept)
			gpu->backend->forget(&gpu->host);
		release_gpu(gpu);
	}
}

/* The driver core offers every GPU that has no driver. Only the one asked for is taken. */
static int gpuperf_pci_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	guard(mutex)(&gpus_lock);
	if (!binding || binding->pdev != pdev)
		return -ENODEV;

	binding->result = add_gpu(binding, GPUPERF_OWNER_NONE);
	return binding->result < 0 ? -ENODEV : 0;
}

/* With no MODULE_DEVICE_TABLE(), nothing loads this module unasked. */
static const struct pci_device_id ids[] = {
	{
		PCI_DEVICE(PCI_VENDOR_ID_INTEL, PCI_ANY_ID),
		.class = PCI_BASE_CLASS_DISPLAY << 16,
		.class_mask = 0xff0000,
	},
	{ }
};

struct pci_driver gpuperf_pci_driver = {
	.name = "gpuperf",
	.id_table = ids,
	.probe = gpuperf_pci_probe,
	.groups = gpuperf_pci_groups,
	.driver.suppress_bind_attrs = true,
};

static int attach_alone(struct request *request)
{
	if (request->pdev->vendor == PCI_VENDOR_ID_ATI)
		return gpuperf_pci_refuse(request->why, -EOPNOTSUPP,
					  "an AMD GPU can only be measured beside amdgpu; run 'modprobe amdgpu' first");

	request->result = gpuperf_pci_refuse(request->why, -EBUSY,
					     "the GPU cannot be bound; check that its driver_override is empty");
	scoped_guard(mutex, &gpus_lock)
		binding = request;
	/* The probe leaves its own result, and the one above stands if it never ran. */
	if (device_driver_attach(&gpuperf_pci_driver.driver, &request->pdev->dev))
		pci_dbg(request->pdev, "not bound: %s\n", *request->why);
	scoped_guard(mutex, &gpus_lock)
		binding = NULL;
	return request->result;
}

static int attach_beside(const struct request *request, const char *driver)
{
	guard(mutex)(&gpus_lock);
	if (is_attached(request->pdev))
		return gpuperf_pci_refuse(request->why, -EEXIST, "the GPU is attached already");

	for (unsigned int i = 0; i < ARRAY_SIZE(owners); i++)
		if (owners[i].vendor == request->pdev->vendor && !strcmp(owners[i].driver, driver))
			return add_gpu(request, owners[i].id);
	return gpuperf_pci_refuse(request->why, -EBUSY,
				  "the GPU's driver is none of i915, xe and amdgpu, so it cannot be shared; unbind that driver");
}

/**
 * gpuperf_pci_attach() - give a GPU a character device
 * @pdev: the GPU. If it has no driver, gpuperf becomes that
 * @facts: for an AMD GPU, what amdgpu says of it; else empty
 * @why: set to a sentence for the user on failure
 *
 * Return: the N of /dev/gpuperfN, or a negative errno.
 */
int gpuperf_pci_attach(struct pci_dev *pdev, const char *facts, const char **why)
{
	struct request request = { .pdev = pdev, .facts = facts, .why = why };
	bool has_driver;

	for (unsigned int i = 0; i < ARRAY_SIZE(backends); i++)
		if (backends[i]->vendor_id == pdev->vendor)
			request.backend = backends[i];
	if (!request.backend || pdev->class >> 16 != PCI_BASE_CLASS_DISPLAY)
		return gpuperf_pci_refuse(why, -ENODEV,
					  "this is not an Intel or AMD GPU; 'lspci -d ::0300' and 'lspci -d ::0380' list GPUs");
	if (pdev->is_virtfn)
		return gpuperf_pci_refuse(why, -EOPNOTSUPP,
					  "this is an SR-IOV virtual function; attach its physical function");

	guard(mutex)(&request_lock);
	device_lock(&pdev->dev);
	has_driver = pdev->dev.driver;
	if (has_driver)
		request.result = attach_beside(&request, pdev->dev.driver->name);
	device_unlock(&pdev->dev);
	return has_driver ? request.result : attach_alone(&request);
}

/**
 * gpuperf_pci_detach() - undo gpuperf_pci_attach()
 * @pdev: the GPU. Files that are open get ENODEV
 * @why: set to a sentence for the user on failure
 *
 * Return: 0 or -ENOENT.
 */
int gpuperf_pci_detach(struct pci_dev *pdev, const char **why)
{
	guard(mutex)(&request_lock);
	scoped_guard(mutex, &gpus_lock) {
		struct gpuperf_pci *gpu = find_gpu(pdev);

		if (!is_attached(pdev))
			return gpuperf_pci_refuse(why, -ENOENT,
						  "the GPU is not attached; 'gpuperf list' shows those that are");
		if (gpu->host.owner != GPUPERF_OWNER_NONE) {
			detach_gpu(gpu);
			release_gpu(gpu);
			return 0;
		}
	}
	device_release_driver(&pdev->dev);
	return 0;
}

void gpuperf_pci_set_sleeping(bool sleeping)
{
	struct gpuperf_pci *gpu;

	guard(mutex)(&gpus_lock);
	if (sleeping == system_sleeps)
		return;

	system_sleeps = sleeping;
	list_for_each_entry(gpu, &gpus, node) {
		if (!gpu->gdev)
			continue;
		if (sleeping)
			gpuperf_device_suspend(gpu->gdev);
		else
			gpuperf_device_resume(gpu->gdev);
	}
}
