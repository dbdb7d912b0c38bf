// SPDX-License-Identifier: GPL-2.0-only
/*
 * Memory for the RLC's ring. The RLC takes a GPU virtual address, so where
 * amdgpu owns the page tables, user space has to bring a buffer that is mapped.
 */
#include <linux/dma-buf.h>
#include <linux/dma-resv.h>
#include <linux/jiffies.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "memory.h"
#include "ring.h"

#define HALF_SPACE	BIT_ULL(47)

int spm_memory_alloc(struct spm_memory *memory, struct gpuperf_host *host, u32 size,
		     struct gpuperf_refusal *why)
{
	u32 count = DIV_ROUND_UP(size, PAGE_SIZE);
	void *vaddr = __vmalloc(size, GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_NOWARN);
	enum gpuperf_reason reason = GPUPERF_REASON_MEMORY;
	int err;

	memory->pages = kvmalloc_array(count, sizeof(struct page *), GFP_KERNEL_ACCOUNT);
	if (!vaddr || !memory->pages)
		goto err_free;

	for (u32 i = 0; i < count; i++)
		memory->pages[i] = vmalloc_to_page(vaddr + i * PAGE_SIZE);
	err = host->ops->gpu_map(host, memory->pages, count, &memory->address);
	if (err) {
		if (err != -ENOMEM)
			reason = GPUPERF_REASON_MAPPING;
		goto err_free;
	}
	iosys_map_set_vaddr(&memory->map, vaddr);
	return 0;

err_free:
	kvfree(memory->pages);
	vfree(vaddr);
	return gpuperf_refuse(why, reason, GPUPERF_NO_INDEX, size);
}

void spm_memory_free(struct spm_memory *memory, struct gpuperf_host *host)
{
	host->ops->gpu_unmap(host, memory->address);
	kvfree(memory->pages);
	vfree(memory->map.vaddr);
}

/* amdgpu gives the upper half of its address space sign-extended, and the RLC takes 48 bits. */
static bool handles_fit(const struct gpuperf_handles *handles)
{
	const struct dma_buf *dmabuf = handles->ring;
	u64 address = handles->address, last = address + dmabuf->size - 1;

	if (!address || !IS_ALIGNED(address, SPM_LINE_SIZE) || last < address ||
	    (last >= HALF_SPACE && address < -HALF_SPACE))
		return false;
	/* The driver clears the ring, which the file's holder must be allowed to do too. */
	return dmabuf->size > GPUPERF_SPM_JOB_SIZE && dmabuf->file->f_mode & FMODE_WRITE;
}

/* Attaching without move or peer-to-peer support pins the buffer in system memory. */
static bool map_for_cpu(struct spm_memory *memory, struct dma_buf *dmabuf, struct device *dev)
{
	struct dma_buf_attachment *attachment = dma_buf_attach(dmabuf, dev);

	if (IS_ERR(attachment))
		return false;
	memory->table = dma_buf_map_attachment_unlocked(attachment, DMA_BIDIRECTIONAL);
	if (IS_ERR(memory->table))
		goto err_detach;
	if (dma_buf_begin_cpu_access(dmabuf, DMA_BIDIRECTIONAL))
		goto err_unmap;
	if (dma_buf_vmap_unlocked(dmabuf, &memory->map))
		goto err_end_access;
	if (memory->map.is_iomem)
		goto err_vunmap;
	memory->attachment = attachment;
	return true;

err_vunmap:
	dma_buf_vunmap_unlocked(dmabuf, &memory->map);
err_end_access:
	dma_buf_end_cpu_access(dmabuf, DMA_BIDIRECTIONAL);
err_unmap:
	dma_buf_unmap_attachment_unlocked(attachment, memory->table, DMA_BIDIRECTIONAL);
err_detach:
	dma_buf_detach(dmabuf, attachment);
	return false;
}

int spm_memory_import(struct spm_memory *memory, struct gpuperf_host *host,
		      const struct gpuperf_handles *handles, struct gpuperf_refusal *why)
{
	if (!handles_fit(handles) || !map_for_cpu(memory, handles->ring, host->dev))
		return gpuperf_refuse(why, GPUPERF_REASON_HANDLES, GPUPERF_NO_INDEX, 0);

	memory->address = handles->address % (2 * HALF_SPACE);
	memory->ring_room = handles->ring->size - GPUPERF_SPM_JOB_SIZE;
	memory->gate = memory->map.vaddr + memory->ring_room;
	memory->gate_address = handles->address + memory->ring_room;
	return 0;
}

void spm_memory_unimport(struct spm_memory *memory)
{
	struct dma_buf_attachment *attachment = memory->attachment;
	struct dma_buf *dmabuf = attachment->dmabuf;

	dma_buf_vunmap_unlocked(dmabuf, &memory->map);
	dma_buf_end_cpu_access(dmabuf, DMA_BIDIRECTIONAL);
	dma_buf_unmap_attachment_unlocked(attachment, memory->table, DMA_BIDIRECTIONAL);
	dma_buf_detach(dmabuf, attachment);
	*memory = (struct spm_memory){};
}

/* Every job that lists the buffer leaves its fence there. Returns whether all have ended. */
bool spm_memory_await_jobs(const struct spm_memory *memory, u32 timeout_ms)
{
	return dma_resv_wait_timeout(memory->attachment->dmabuf->resv, DMA_RESV_USAGE_READ,
				     false, msecs_to_jiffies(timeout_ms)) > 0;
}

GPUPERF_IMPORT_NS("DMA_BUF");
