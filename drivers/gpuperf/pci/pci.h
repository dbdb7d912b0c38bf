/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The PCI host: gives a back end a PCI function that the user has named.
 */
#ifndef GPUPERF_PCI_PCI_H
#define GPUPERF_PCI_PCI_H

#include <linux/pci.h>

#include "core/backend.h"

/**
 * struct gpuperf_pci - an attached GPU
 * @host: what its back end sees
 * @ops: those of the operations that it has
 * @pdev: the function
 * @regs: its register BAR
 * @memory: what &gpuperf_host_ops.map_memory has mapped, or NULL
 * @memory_offset: the offset in the BAR that it stands for
 * @backend: its vendor
 * @gdev: its character device; NULL if it is detached, and listed for what @host has kept
 * @node: in the list of attached GPUs
 */
struct gpuperf_pci {
	struct gpuperf_host host;
	struct gpuperf_host_ops ops;
	struct pci_dev *pdev;
	void __iomem *regs;
	void __iomem *memory;
	u32 memory_offset;
	const struct gpuperf_backend *backend;
	struct gpuperf_device *gdev;
	struct list_head node;
};

/**
 * struct gpuperf_pci_platform_data - optional platform data of an emulated function
 * @adapt: replaces operations, such as those for time, before the back end first uses them
 */
struct gpuperf_pci_platform_data {
	void (*adapt)(struct gpuperf_pci *gpu);
};

static inline struct gpuperf_pci *to_gpuperf_pci(struct gpuperf_host *host)
{
	return container_of(host, struct gpuperf_pci, host);
}

static inline int gpuperf_pci_refuse(const char **why, int error, const char *sentence)
{
	*why = sentence;
	return error;
}

/* amdgpu.c */
bool gpuperf_pci_parse_amd_facts(const char *text, struct gpuperf_host *host);
int gpuperf_pci_clocks_pinned(struct gpuperf_host *host);
void gpuperf_pci_with_clocks_pinned(struct gpuperf_host *host, void (*action)(void *data),
				    void *data);

/* attach.c */
int gpuperf_pci_attach(struct pci_dev *pdev, const char *facts, const char **why);
int gpuperf_pci_detach(struct pci_dev *pdev, const char **why);
void gpuperf_pci_remove(struct pci_dev *pdev);
void gpuperf_pci_set_sleeping(bool sleeping);
extern struct pci_driver gpuperf_pci_driver;

/* bar.c */
int gpuperf_pci_map(struct gpuperf_pci *gpu, const char **why);
void gpuperf_pci_unmap(struct gpuperf_pci *gpu);
int gpuperf_pci_map_memory(struct gpuperf_host *host, u32 offset, u64 address, u32 size);

/* host.c */
extern const struct gpuperf_host_ops gpuperf_pci_ops;

/* sysfs.c */
extern const struct attribute_group *gpuperf_pci_groups[];

#endif /* GPUPERF_PCI_PCI_H */
