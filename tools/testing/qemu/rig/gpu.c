// SPDX-License-Identifier: GPL-2.0-only
/* /sys/kernel/config/gpuperf-pci: a simulated GPU's life, lived on a QEMU device. */
#include <linux/module.h>
#include <linux/slab.h>

#include "rig.h"

static DEFINE_SPINLOCK(rigs_lock);
static LIST_HEAD(rigs);

/* Held while a device is being chosen. */
static DEFINE_MUTEX(create_lock);

static struct rig *to_rig(struct sim_gpu *gpu)
{
	return container_of(gpu, struct rig, sim);
}

struct rig *rig_of(const struct pci_dev *pdev)
{
	struct rig *rig;

	guard(spinlock_irqsave)(&rigs_lock);
	list_for_each_entry(rig, &rigs, node)
		if (rig->pdev == pdev)
			return rig;
	return NULL;
}

void sim_violation(void *context, const char *text, bool expected)
{
	pr_err("gpuperf_rig: VIOLATION: %s: %s\n", pci_name(to_rig(context)->pdev), text);
}

/* Takes the first device of this model that no folder holds. */
static bool take_device(struct rig *rig, const char *name)
{
	char model[32];

	for_each_pci_dev(rig->pdev) {
		rig->model.mailbox = rig_of(rig->pdev) ? NULL : mailbox_open(rig->pdev);
		if (!rig->model.mailbox)
			continue;

		mailbox_text(rig->model.mailbox, MAILBOX_NAME, "", model, sizeof(model));
		if (!strcasecmp(model, name))
			return true;
		pci_iounmap(rig->pdev, rig->model.mailbox);
	}
	return false;
}

/* Detaches gpuperf, if the guest attached it as it started. A real graphics driver stays. */
static void release_device(struct pci_dev *pdev)
{
	rig_detach(pdev);
	if (owner_is_stand_in(pdev))
		device_release_driver(&pdev->dev);
}

struct sim_gpu *sim_gpu_create(const char *name, bool stepped, char *error)
{
	struct rig *rig = kzalloc(sizeof(*rig), GFP_KERNEL);

	if (!rig)
		return ERR_PTR(-ENOMEM);

	guard(mutex)(&create_lock);
	if (!take_device(rig, name)) {
		scnprintf(error, SIM_ERROR_SIZE, "no free PCI device is a \"%.40s\"", name);
		kfree(rig);
		return ERR_PTR(-ENOENT);
	}
	release_device(rig->pdev);

	init_completion(&rig->handled);
	rig->sim.stepped = stepped;
	rig->sim.model = &rig->model;
	rig->sim.host.ops = &rig->sim.ops;
	rig->model.now = sim_clock_init(&rig->sim);
	mailbox_call(rig->model.mailbox, MAILBOX_RENEW, rig->model.now, stepped);
	if (rig->pdev->vendor == PCI_VENDOR_ID_ATI)
		model_set(&rig->model, "owner=amdgpu");
	scoped_guard(spinlock_irqsave, &rigs_lock)
		list_add(&rig->node, &rigs);
	return &rig->sim;
}

void sim_gpu_destroy(struct sim_gpu *gpu)
{
	struct rig *rig = to_rig(gpu);

	sim_gpu_unplug(gpu);
	release_device(rig->pdev);
	sim_clock_fini(gpu);
	if (pci_device_is_present(rig->pdev))
		mailbox_call(rig->model.mailbox, MAILBOX_RENEW, ktime_get_ns(), false);

	scoped_guard(spinlock_irqsave, &rigs_lock)
		list_del(&rig->node);
	pci_iounmap(rig->pdev, rig->model.mailbox);
	pci_dev_put(rig->pdev);
	kfree(rig);
}

int sim_gpu_plug(struct sim_gpu *gpu, char *error)
{
	struct rig *rig = to_rig(gpu);
	char name[24];
	u64 owner;
	int err;

	if (gpu->gdev)
		return 0;

	/* Of the stand-ins, the one that the model's "owner" names will bind. */
	owner = mailbox_value(rig->model.mailbox, "owner");
	if (owner != rig->owner)
		release_device(rig->pdev);
	rig->owner = owner;
	owner_bind(rig->pdev);

	err = rig_attach(rig->pdev, error);
	if (err)
		return err;
	snprintf(name, sizeof(name), "gpuperf%u", gpuperf_device_index(rig->gpu->gdev));
	rig->child = device_find_child_by_name(&rig->pdev->dev, name);
	gpu->gdev = rig->gpu->gdev;
	return 0;
}

void sim_gpu_unplug(struct sim_gpu *gpu)
{
	struct rig *rig = to_rig(gpu);

	if (!gpu->gdev)
		return;

	rig_detach(rig->pdev);
	put_device(rig->child);
	gpu->gdev = NULL;
	gpu->suspended = false;
	if (atomic64_read(&gpu->power_refs))
		sim_violation(gpu, "removed with a power reference held", false);
}

void sim_gpu_suspend(struct sim_gpu *gpu, bool suspend)
{
	if (suspend == gpu->suspended || !device_is_registered(to_rig(gpu)->child))
		return;

	gpu->suspended = suspend;
	if (suspend) {
		gpuperf_device_suspend(gpu->gdev);
		model_set(gpu->model, "power_loss");
	} else {
		gpuperf_device_resume(gpu->gdev);
	}
}

/* QEMU keeps the guest's files and console powered in suspend to RAM, so Linux must too. */
static void __init spare_virtio(void)
{
	struct pci_dev *pdev = NULL;

	while ((pdev = pci_get_device(PCI_VENDOR_ID_REDHAT_QUMRANET, PCI_ANY_ID, pdev)))
		dev_pm_syscore_device(&pdev->dev, true);
}

/* Beside a real graphics driver, a device tells gpuperf's accesses by where they come from. */
static void __init announce_code(const struct module *host)
{
#ifndef for_each_mod_mem_type
	unsigned long start = (unsigned long)host->core_layout.base;
	unsigned long size = host->core_layout.text_size;
#else
	unsigned long start = (unsigned long)host->mem[MOD_TEXT].base;
	unsigned long size = host->mem[MOD_TEXT].size;
#endif
	struct pci_dev *pdev = NULL;

	for_each_pci_dev(pdev) {
		void __iomem *mailbox = mailbox_open(pdev);

		if (!mailbox)
			continue;
		mailbox_call(mailbox, MAILBOX_CODE, start, start + size);
		pci_iounmap(pdev, mailbox);
	}
}

static int __init rig_init(void)
{
	struct module *host = rig_get_host();
	int err;

	if (!host)
		return -ENODEV;
	err = owner_register();
	if (err)
		goto err_put_host;

	spare_virtio();
	announce_code(host);
	err = sim_configfs_init("gpuperf-pci");
	if (err)
		goto err_unregister;
	return 0;

err_unregister:
	owner_unregister();
err_put_host:
	rig_put_host();
	return err;
}
module_init(rig_init);

static void __exit rig_exit(void)
{
	sim_configfs_exit();
	owner_unregister();
	rig_put_host();
}
module_exit(rig_exit);

MODULE_DESCRIPTION("Test rig for gpuperf's QEMU device");
MODULE_LICENSE("GPL");
