// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mapping a GPU's registers and, as its sole driver, claiming the function.
 */

#include <linux/io.h>
#include <linux/mm.h>

#include "pci.h"

#define INTEL_REGISTER_BAR	0
#define AMD_REGISTER_BAR	5

static int register_bar(const struct pci_dev *pdev)
{
	return pdev->vendor == PCI_VENDOR_ID_ATI ? AMD_REGISTER_BAR : INTEL_REGISTER_BAR;
}

static bool is_virtual_machine(void)
{
#ifdef CONFIG_X86
	return boot_cpu_has(X86_FEATURE_HYPERVISOR);
#else
	return false;
#endif
}

/* Memory that the firmware has set aside for the GPU, and so is none of the kernel's. */
int gpuperf_pci_map_memory(struct gpuperf_host *host, u32 offset, u64 address, u32 size)
{
	struct gpuperf_pci *gpu = to_gpuperf_pci(host);

	/* A GPU that is passed through gives the addresses of the machine outside. */
	if (is_virtual_machine() && !host->simulated)
		return -EOPNOTSUPP;
	if (region_intersects(address, size, IORESOURCE_SYSTEM_RAM, IORES_DESC_NONE) !=
	    REGION_DISJOINT)
		return -EIO;

	gpu->memory = ioremap(address, size);
	gpu->memory_offset = offset;
	return gpu->memory ? 0 : -ENOMEM;
}

/* Without MSI, the back end polls as it does beside an owner. */
static int claim_function(struct pci_dev *pdev, const char **why)
{
	int err = pci_enable_device_mem(pdev);

	if (err)
		return gpuperf_pci_refuse(why, err, "the GPU could not be enabled");

	err = pci_request_region(pdev, register_bar(pdev), "gpuperf");
	if (err) {
		pci_disable_device(pdev);
		return gpuperf_pci_refuse(why, err,
					  "something else has claimed the GPU's registers; /proc/iomem names it");
	}
	pci_set_master(pdev);
	pci_alloc_irq_vectors(pdev, 1, 1, PCI_IRQ_MSI);
	return 0;
}

void gpuperf_pci_unmap(struct gpuperf_pci *gpu)
{
	struct pci_dev *pdev = gpu->pdev;

	if (gpu->memory)
		iounmap(gpu->memory);
	if (gpu->regs)
		pci_iounmap(pdev, gpu->regs);
	if (gpu->host.owner != GPUPERF_OWNER_NONE)
		return;

	pci_free_irq_vectors(pdev);
	pci_release_region(pdev, register_bar(pdev));
	pci_disable_device(pdev);
}

int gpuperf_pci_map(struct gpuperf_pci *gpu, const char **why)
{
	bool sole = gpu->host.owner == GPUPERF_OWNER_NONE;
	struct pci_dev *pdev = gpu->pdev;
	int err = sole ? claim_function(pdev, why) : 0;

	if (err)
		return err;
	if (!sole || !pci_dev_msi_enabled(pdev)) {
		gpu->ops.request_irq = NULL;
		gpu->ops.free_irq = NULL;
	}

	gpu->host.mmio_size = pci_resource_len(pdev, register_bar(pdev));
	if (pci_resource_flags(pdev, register_bar(pdev)) & IORESOURCE_MEM)
		gpu->regs = pci_iomap(pdev, register_bar(pdev), 0);
	if (gpu->regs)
		return 0;

	gpuperf_pci_unmap(gpu);
	return gpuperf_pci_refuse(why, -ENOMEM, "the GPU's registers could not be mapped");
}
