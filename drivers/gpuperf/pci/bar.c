// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mapping a GPU's registers and, as its sole driver, claiming the function.
 */

#include <linux/io.h>
#include <linux/mm.h>
#include <linux/sizes.h>

#include <gpuperf/intel_platforms.h>

#include "pci.h"

#define INTEL_REGISTER_BAR	0
#define AMD_REGISTER_BAR	5

#define INTEL_GSM_BASE		0x108100
#define INTEL_TABLE_OFFSET	SZ_8M
#define INTEL_TABLE_SIZE	SZ_8M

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

/* Wa_22018444074: reaching the page table through the BAR can hang these GPUs. */
static bool bar_hangs(const struct pci_dev *pdev)
{
	const struct gpuperf_intel_die *die = gpuperf_intel_die(pdev->device);

	return pdev->vendor == PCI_VENDOR_ID_INTEL && die &&
	       (die->platform == GPUPERF_INTEL_MTL || die->platform == GPUPERF_INTEL_ARL);
}

static int map_table(struct gpuperf_pci *gpu, const char **why)
{
	struct gpuperf_host *host = &gpu->host;
	u64 base;
	int err;

	if (is_virtual_machine() && !host->simulated)
		return gpuperf_pci_refuse(why, -EOPNOTSUPP,
					  "a virtual machine cannot write this GPU's page table safely; measure it on the host");

	err = host->ops->power_get(host);
	if (err)
		return gpuperf_pci_refuse(why, err, "the GPU could not be powered on");
	base = readl(gpu->regs + INTEL_GSM_BASE);
	base |= (u64)readl(gpu->regs + INTEL_GSM_BASE + 4) << 32;
	host->ops->power_put(host);

	if (base && base != U64_MAX) {
		base = round_down(base, SZ_1M);
		if (region_intersects(base, INTEL_TABLE_SIZE, IORESOURCE_SYSTEM_RAM,
				      IORES_DESC_NONE) == REGION_DISJOINT)
			gpu->table = ioremap(base, INTEL_TABLE_SIZE);
	}
	if (!gpu->table)
		return gpuperf_pci_refuse(why, -EIO,
					  "the firmware has not said where the GPU's page table is; update it");
	return 0;
}

void __iomem *gpuperf_pci_entry(struct gpuperf_pci *gpu, u32 offset)
{
	return gpu->table ? gpu->table + (offset - INTEL_TABLE_OFFSET) : gpu->regs + offset;
}

/* Without MSI, the back end polls as it does beside an owner. */
static int claim(struct pci_dev *pdev, const char **why)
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

	if (gpu->table)
		iounmap(gpu->table);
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
	int err = sole ? claim(pdev, why) : 0;

	if (err)
		return err;
	if (!sole || !pci_dev_msi_enabled(pdev)) {
		gpu->ops.request_irq = NULL;
		gpu->ops.free_irq = NULL;
	}

	gpu->host.mmio_size = pci_resource_len(pdev, register_bar(pdev));
	if (pci_resource_flags(pdev, register_bar(pdev)) & IORESOURCE_MEM)
		gpu->regs = pci_iomap(pdev, register_bar(pdev), 0);
	if (!gpu->regs)
		err = gpuperf_pci_refuse(why, -ENOMEM, "the GPU's registers could not be mapped");
	else if (bar_hangs(pdev) && gpu->host.mmio_size > INTEL_GSM_BASE)
		err = map_table(gpu, why);
	if (err)
		gpuperf_pci_unmap(gpu);
	return err;
}
