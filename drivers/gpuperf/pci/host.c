// SPDX-License-Identifier: GPL-2.0-only
/*
 * The host operations on a PCI function.
 */

#include <linux/dma-mapping.h>
#include <linux/io.h>
#include <linux/pm_runtime.h>

#include "pci.h"

static u32 pci_host_read32(struct gpuperf_host *host, u32 offset)
{
	return readl(to_gpuperf_pci(host)->regs + offset);
}

static void pci_host_write32(struct gpuperf_host *host, u32 offset, u32 value)
{
	writel(value, to_gpuperf_pci(host)->regs + offset);
}

static void __iomem *wide_address(struct gpuperf_host *host, u32 offset)
{
	struct gpuperf_pci *gpu = to_gpuperf_pci(host);

	return gpu->memory ? gpu->memory + (offset - gpu->memory_offset) : gpu->regs + offset;
}

static u64 pci_host_read64(struct gpuperf_host *host, u32 offset)
{
	return readq(wide_address(host, offset));
}

static void pci_host_write64(struct gpuperf_host *host, u32 offset, u64 value)
{
	writeq(value, wide_address(host, offset));
}

static u16 pci_host_read_config(struct gpuperf_host *host, u32 offset)
{
	u16 value;

	return pci_read_config_word(to_gpuperf_pci(host)->pdev, offset, &value) ? U16_MAX : value;
}

static int power_get(struct gpuperf_host *host)
{
	return pm_runtime_resume_and_get(host->dev);
}

/* A plain put runs the owner's idle callback, which may keep the GPU awake. */
static void power_put(struct gpuperf_host *host)
{
	pm_runtime_mark_last_busy(host->dev);
	pm_runtime_put(host->dev);
}

static void dma_unmap(struct gpuperf_host *host, dma_addr_t address)
{
	dma_unmap_page(host->dev, address, PAGE_SIZE, DMA_BIDIRECTIONAL);
}

static int dma_map(struct gpuperf_host *host, struct page *page, unsigned int bits,
		   dma_addr_t *address)
{
	struct device *dev = host->dev;

	/* An owner has set the mask, and it is not ours to change. */
	if (host->owner == GPUPERF_OWNER_NONE && dma_set_mask(dev, DMA_BIT_MASK(bits)))
		return -EIO;

	*address = dma_map_page(dev, page, 0, PAGE_SIZE, DMA_BIDIRECTIONAL);
	if (dma_mapping_error(dev, *address))
		return -ENOMEM;

	/* Readers see the page itself, so reports in a bounce buffer would never arrive. */
	if (*address > DMA_BIT_MASK(bits) ||
	    (!device_iommu_mapped(dev) && dma_need_sync(dev, *address))) {
		dma_unmap(host, *address);
		return -EIO;
	}
	return 0;
}

static int request_vector(struct gpuperf_host *host, irq_handler_t handler, void *data)
{
	struct pci_dev *pdev = to_gpuperf_pci(host)->pdev;

	return pci_request_irq(pdev, 0, NULL, handler, data, "gpuperf:%s", pci_name(pdev));
}

static void free_vector(struct gpuperf_host *host, void *data)
{
	pci_free_irq(to_gpuperf_pci(host)->pdev, 0, data);
}

const struct gpuperf_host_ops gpuperf_pci_ops = {
	.read32 = pci_host_read32,
	.write32 = pci_host_write32,
	.read64 = pci_host_read64,
	.write64 = pci_host_write64,
	.read_config = pci_host_read_config,
	.map_memory = gpuperf_pci_map_memory,
	.power_get = power_get,
	.power_put = power_put,
	.clocks_pinned = gpuperf_pci_clocks_pinned,
	.with_clocks_pinned = gpuperf_pci_with_clocks_pinned,
	.dma_map = dma_map,
	.dma_unmap = dma_unmap,
	.request_irq = request_vector,
	.free_irq = free_vector,
	.now = gpuperf_real_now,
	.delay = gpuperf_real_delay,
	.timer_start = gpuperf_real_timer_start,
	.timer_cancel = gpuperf_real_timer_cancel,
};
