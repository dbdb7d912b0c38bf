/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A client of amdgpu's render node, on its uAPI alone. A call that returns no
 * error code aborts the test when it fails. Error codes are positive.
 */
#ifndef GPUPERF_SELFTESTS_RENDER_H
#define GPUPERF_SELFTESTS_RENDER_H

#include <libdrm/amdgpu_drm.h>

#include "pci.h"

#define RENDER_ACCESS	(AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE | \
			 AMDGPU_VM_PAGE_EXECUTABLE)
#define RENDER_UNCACHED	(RENDER_ACCESS | AMDGPU_VM_MTYPE_UC)

/* A job, by its context and its number there. */
struct render_job {
	__u32 context;
	__u64 number;
};

int render_open(const char *pci_address);
int render_reserve_vmid(int fd);
__u32 render_context(int fd);
void render_free_context(int fd, __u32 context);
int render_set_pstate(int fd, __u32 context, __u32 pstate);

/* A new buffer in system memory, mapped for the GPU. Returns its handle. */
__u32 render_buffer(int fd, __u64 address, __u64 size, __u32 flags);
void *render_mmap(int fd, __u32 handle, size_t size);

/* From a handle to a dma-buf, and back. */
int render_export(int fd, __u32 handle);
__u32 render_import(int fd, int dmabuf);

/* Queues the packets at @address, which lie in the buffer @handle, in @job->context. */
int render_submit(int fd, __u32 handle, __u64 address, __u32 size, struct render_job *job);

/* 0, the error that the job ended with, or ETIME if it outlasts @ns. With 0, wait long. */
int render_wait(int fd, struct render_job job, __u64 ns);

/* Another program on the GPU, with one buffer. Its packets go in the buffer's last page. */
struct neighbour {
	int fd;
	__u32 handle;
	__u64 address;
	size_t size;
	__u8 *memory;
	struct render_job job;
};

struct neighbour neighbour_open(struct sim *sim, __u64 address, size_t size, __u32 flags);
void neighbour_close(struct neighbour *neighbour);

/* Submits the packets, padded; neighbour_run() waits for them too. */
int neighbour_submit(struct neighbour *neighbour, const __u32 *words, size_t count);
int neighbour_run(struct neighbour *neighbour, const __u32 *words, size_t count);

/* Whether all of its buffer, but for that page, is still as it was. */
bool neighbour_is_intact(const struct neighbour *neighbour);

#endif /* GPUPERF_SELFTESTS_RENDER_H */
