// SPDX-License-Identifier: GPL-2.0-only
/* A dma-buf, mapped for the GPU as amdgpu would map a buffer of its own. */
#include <linux/dma-buf.h>
#include <linux/module.h>

#include "rig.h"

int ring_import(struct owner_ring *ring, struct device *dev, int fd)
{
	struct dma_buf *buffer = dma_buf_get(fd);
	struct dma_buf_attachment *attachment;
	struct sg_table *table;

	if (IS_ERR(buffer))
		return PTR_ERR(buffer);

	attachment = dma_buf_attach(buffer, dev);
	if (IS_ERR(attachment)) {
		dma_buf_put(buffer);
		return PTR_ERR(attachment);
	}
	table = dma_buf_map_attachment_unlocked(attachment, DMA_BIDIRECTIONAL);
	if (IS_ERR(table)) {
		dma_buf_detach(buffer, attachment);
		dma_buf_put(buffer);
		return PTR_ERR(table);
	}
	*ring = (struct owner_ring){ attachment, table };
	return 0;
}

void ring_release(struct owner_ring *ring)
{
	struct dma_buf *buffer = ring->attachment->dmabuf;

	dma_buf_unmap_attachment_unlocked(ring->attachment, ring->table, DMA_BIDIRECTIONAL);
	dma_buf_detach(buffer, ring->attachment);
	dma_buf_put(buffer);
	ring->table = NULL;
}

GPUPERF_IMPORT_NS("DMA_BUF");
