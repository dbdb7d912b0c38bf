/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For tests only: the guest's side of the QEMU device. It stands in for a
 * graphics driver, and gives the device the simulator's configfs interface and
 * stepped clock, by building those files over a model that lives in QEMU.
 */
#ifndef GPUPERF_RIG_H
#define GPUPERF_RIG_H

#include <linux/completion.h>
#include <linux/pci.h>

#include "../mailbox.h"
#include "pci/pci.h"
#include "sim/sim.h"

/**
 * struct model - a model in QEMU
 * @mailbox: the way to it
 * @now: its time, if that is stepped
 */
struct model {
	void __iomem *mailbox;
	u64 now;
};

/**
 * struct rig - a QEMU device that a configfs folder holds
 * @sim: what the simulator's files see
 * @model: behind @sim.model
 * @pdev: the device
 * @node: in the list of rigs
 * @gpu: the PCI host's state, while attaching
 * @real: its operations, unwrapped
 * @child: the character device, whose reference keeps @sim.gdev in memory
 * @owner: the model's, when it was last plugged
 * @handler: the back end's interrupt handler
 * @data: its argument
 * @handled: it has run
 */
struct rig {
	struct sim_gpu sim;
	struct model model;
	struct pci_dev *pdev;
	struct list_head node;
	struct gpuperf_pci *gpu;
	struct gpuperf_host_ops real;
	struct device *child;
	u64 owner;
	irq_handler_t handler;
	void *data;
	struct completion handled;
};

/* amdgpu/driver.c, in a kernel that has DRM */
struct radeon *radeon_create(struct pci_dev *pdev, void __iomem *mailbox);
int radeon_register(struct radeon *gpu);
void radeon_unregister(struct radeon *gpu);

/* attach.c */
struct module *rig_get_host(void);
void rig_put_host(void);
int rig_attach(struct pci_dev *pdev, char *error);
void rig_detach(struct pci_dev *pdev);

/* gpu.c */
struct rig *rig_of(const struct pci_dev *pdev);

/* mailbox.c */
void __iomem *mailbox_open(struct pci_dev *pdev);
u64 mailbox_call(void __iomem *mailbox, enum mailbox_command command, u64 first, u64 second);
u64 mailbox_text(void __iomem *mailbox, enum mailbox_command command, const char *text,
		 char *reply, size_t size);
u64 mailbox_value(void __iomem *mailbox, const char *key);

/* owner.c */
int owner_register(void);
void owner_unregister(void);
void owner_bind(struct pci_dev *pdev);
bool owner_is_stand_in(const struct pci_dev *pdev);
struct radeon *owner_radeon(struct device *dev);

/* wrap.c */
void rig_wrap(struct gpuperf_pci *gpu);

#endif /* GPUPERF_RIG_H */
