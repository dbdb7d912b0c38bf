/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_MEMORY_H
#define GPUPERF_AMD_MEMORY_H

#include <linux/iosys-map.h>

#include "core/backend.h"

/**
 * struct spm_memory - memory that both the RLC and the CPU can address
 * @map: the CPU's view
 * @address: the GPU's virtual address
 * @pages: what it consists of, if it is the driver's own
 * @attachment: the dma-buf, if it is imported
 * @table: the mapping that pins the dma-buf in system memory
 * @import_id: tells that dma-buf from all others, or 0 if there is none
 */
struct spm_memory {
	struct iosys_map map;
	u64 address;
	struct page **pages;
	struct dma_buf_attachment *attachment;
	struct sg_table *table;
	u64 import_id;
};

int spm_memory_get(struct spm_memory *memory, struct gpuperf_host *host,
		   const struct gpuperf_buffer *buffer, u32 size, struct gpuperf_refusal *why);
void spm_memory_put(struct spm_memory *memory, struct gpuperf_host *host);

#endif /* GPUPERF_AMD_MEMORY_H */
