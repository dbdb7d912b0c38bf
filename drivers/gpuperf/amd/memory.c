// SPDX-License-Identifier: GPL-2.0-only
/*
 * Memory for the RLC's ring. The RLC takes a GPU virtual address, so where
 * amdgpu owns the page tables, user space has to bring a buffer that is mapped.
 */
#include <linux/dma-buf.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "memory.h"
#include "ring.h"

#define ADDRESS_LIMIT	BIT_ULL(48)

static enum gpuperf_reason allocate_ring(struct spm_memory *memory, struct gpuperf_host *host,
					 u32 size)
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
	return GPUPERF_REASON_NONE;

err_free:
	kvfree(memory->pages);
	vfree(vaddr);
	return reason;
}

/* Attaching without move or peer-to-peer support pins the buffer in system memory. */
static enum gpuperf_reason import_ring(struct spm_memory *memory, struct gpuperf_host *host,
				       const struct gpuperf_buffer *buffer, u32 size)
{
	struct dma_buf *dmabuf = buffer->import;
	u64 address = buffer->import_address;

	if (!dmabuf || dmabuf->size < size || !address || !IS_ALIGNED(address, SPM_LINE_SIZE) ||
	    address > ADDRESS_LIMIT - size)
		return GPUPERF_REASON_HANDLES;
	/* The driver clears the ring, which the file's holder must be allowed to do too. */
	if (!(dmabuf->file->f_mode & FMODE_WRITE))
		return GPUPERF_REASON_HANDLES;

	memory->attachment = dma_buf_attach(dmabuf, host->dev);
	if (IS_ERR(memory->attachment))
		return GPUPERF_REASON_HANDLES;
	memory->table = dma_buf_map_attachment_unlocked(memory->attachment, DMA_BIDIRECTIONAL);
	if (IS_ERR(memory->table))
		goto err_detach;
	if (dma_buf_vmap_unlocked(dmabuf, &memory->map))
		goto err_unmap;
	if (memory->map.is_iomem)
		goto err_vunmap;
	memory->address = address;
	memory->import_id = file_inode(dmabuf->file)->i_ino;
	return GPUPERF_REASON_NONE;

err_vunmap:
	dma_buf_vunmap_unlocked(dmabuf, &memory->map);
err_unmap:
	dma_buf_unmap_attachment_unlocked(memory->attachment, memory->table, DMA_BIDIRECTIONAL);
err_detach:
	dma_buf_detach(dmabuf, memory->attachment);
	return GPUPERF_REASON_HANDLES;
}

int spm_memory_get(struct spm_memory *memory, struct gpuperf_host *host,
		   const struct gpuperf_buffer *buffer, u32 size, struct gpuperf_refusal *why)
{
	enum gpuperf_reason reason;

	*memory = (struct spm_memory){};
	reason = host->ops->gpu_map ? allocate_ring(memory, host, size) :
				      import_ring(memory, host, buffer, size);
	return reason ? gpuperf_refuse(why, reason, GPUPERF_NO_INDEX, size) : 0;
}

void spm_memory_put(struct spm_memory *memory, struct gpuperf_host *host)
{
	struct dma_buf_attachment *attachment = memory->attachment;

	if (attachment) {
		dma_buf_vunmap_unlocked(attachment->dmabuf, &memory->map);
		dma_buf_unmap_attachment_unlocked(attachment, memory->table, DMA_BIDIRECTIONAL);
		dma_buf_detach(attachment->dmabuf, attachment);
	} else {
		host->ops->gpu_unmap(host, memory->address);
		kvfree(memory->pages);
		vfree(memory->map.vaddr);
	}
}

GPUPERF_IMPORT_NS("DMA_BUF");
