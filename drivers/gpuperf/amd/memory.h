/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_MEMORY_H
#define GPUPERF_AMD_MEMORY_H

#include <gpuperf/amd_ring.h>
#include <linux/iosys-map.h>

#include "core/backend.h"

/**
 * struct spm_memory - memory that both the RLC and the CPU can address
 * @map: the CPU's view
 * @address: the GPU's virtual address
 * @pages: what it consists of, if it is the driver's own
 * @attachment: the dma-buf, if it is imported
 * @table: the mapping that pins the dma-buf in system memory
 * @ring_room: likewise: its bytes that the ring may take
 * @gate: likewise: the rest, for a job's gate and then its packets
 * @gate_address: the address of @gate, in the form that amdgpu takes
 */
struct spm_memory {
	struct iosys_map map;
	u64 address;
	struct page **pages;
	struct dma_buf_attachment *attachment;
	struct sg_table *table;
	u64 ring_room;
	__le32 *gate;
	u64 gate_address;
};

int spm_memory_alloc(struct spm_memory *memory, struct gpuperf_host *host, u32 size,
		     struct gpuperf_refusal *why);
void spm_memory_free(struct spm_memory *memory, struct gpuperf_host *host);
int spm_memory_import(struct spm_memory *memory, struct gpuperf_host *host,
		      const struct gpuperf_handles *handles, struct gpuperf_refusal *why);
void spm_memory_unimport(struct spm_memory *memory);
bool spm_memory_await_jobs(const struct spm_memory *memory, u32 timeout_ms);

#endif /* GPUPERF_AMD_MEMORY_H */
