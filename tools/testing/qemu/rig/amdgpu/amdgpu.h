/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stand-in for amdgpu: a DRM driver with as much of amdgpu's interface as a
 * profiler uses. Where amdgpu leaves room, it does what is hardest on the profiler.
 */
#ifndef GPUPERF_RIG_AMDGPU_H
#define GPUPERF_RIG_AMDGPU_H

#include <drm/amdgpu_drm.h>
#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <linux/cleanup.h>
#include <linux/dma-fence.h>
#include <linux/scatterlist.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "../rig.h"

/* VMID 0 is the kernel's own, and those from 8 on are KFD's. */
#define RADEON_VMIDS		8
#define RADEON_FENCES		32
#define RADEON_SYSFS_DEPTH	5

/* Addresses have 48 bits, and the upper half is sign-extended. */
#define RADEON_ADDRESS_MASK	GENMASK_ULL(47, 0)
#define RADEON_HOLE_START	0x0000800000000000ULL
#define RADEON_HOLE_END		0xffff800000000000ULL
#define RADEON_RESERVED_BOTTOM	SZ_64K
#define RADEON_RESERVED_TOP	(SZ_4M + SZ_64K)

/**
 * struct radeon_vmid - one of the GPU's slots for an address space
 * @node: in the list of those that are not reserved, least recently used first
 * @granted: the space that the last job to be given it belongs to
 * @resets: the GPU's resets, when a job last ran in it
 */
struct radeon_vmid {
	struct list_head node;
	u16 granted;
	u64 resets;
};

/**
 * struct radeon - a GPU
 * @drm: its DRM device
 * @mailbox: the way to its model, until @drm is unplugged
 * @kernel: whose amdgpu it acts as
 * @folders: in sysfs, from "ip_discovery" down
 * @hwmon: and that of its sensors
 * @lock: guards the rest, and all clients. It is taken before a buffer's lock
 * @resident: the mappings that are in the GPU's page table
 * @queue: jobs that have not run, oldest first
 * @runner: runs them
 * @vmids: by number
 * @idle_vmids: see &radeon_vmid.node
 * @reserved: the VMID that is set aside, or NULL
 * @reservations: how many hold it
 * @isolated: the attribute "enforce_isolation"
 * @pstate: an AMDGPU_CTX_STABLE_PSTATE_* value
 * @pstate_owner: the context that set it, or NULL
 */
struct radeon {
	struct drm_device drm;
	void __iomem *mailbox;
	enum model_kernel kernel;
	struct kobject *folders[RADEON_SYSFS_DEPTH];
	struct kobject *hwmon;

	struct mutex lock; /* see above */
	struct list_head resident;
	struct list_head queue;
	struct delayed_work runner;
	struct radeon_vmid vmids[RADEON_VMIDS];
	struct list_head idle_vmids;
	struct radeon_vmid *reserved;
	unsigned int reservations;
	bool isolated;
	u32 pstate;
	struct radeon_context *pstate_owner;
};

/**
 * struct radeon_client - an open file
 * @space: the number of its address space, never 0
 * @mappings: what is in that
 * @contexts: by id
 * @reserves: it holds the reserved VMID
 * @busy_ns: how long its jobs have run
 */
struct radeon_client {
	u16 space;
	struct list_head mappings;
	struct xarray contexts;
	bool reserves;
	u64 busy_ns;
};

/**
 * struct radeon_buffer - a buffer object, in system memory whatever its domain
 * @gem: DRM's part
 * @memory: its contents
 * @pages: the same
 * @domains: where it was asked to be
 * @announced: an importer has called dma_buf_begin_cpu_access()
 */
struct radeon_buffer {
	struct drm_gem_object gem;
	void *memory;
	struct page **pages;
	u32 domains;
	bool announced;
};

/**
 * struct radeon_mapping - part of a buffer, in a client's address space
 * @refs: the client's, and one for each job that may still use it
 * @node: in &radeon_client.mappings
 * @resident: in &radeon.resident, or empty
 * @buffer: which one
 * @space: see &radeon_client.space
 * @address: where it starts
 * @offset: the same within @buffer
 * @size: in bytes
 * @flags: AMDGPU_VM_* values
 * @table: its bus addresses, while resident
 */
struct radeon_mapping {
	struct kref refs;
	struct list_head node;
	struct list_head resident;
	struct radeon_buffer *buffer;
	u16 space;
	u64 address;
	u64 offset;
	u64 size;
	u32 flags;
	struct sg_table table;
};

/**
 * struct radeon_context - a client's stream of jobs
 * @resets: the GPU's resets, when it was made
 * @vram_losses: those among them that lost the video memory
 * @pstate_before: what to go back to, if it owns the power state
 * @submitter: the process that submitted last. Only to compare with
 * @killed: SIGKILL has ended that process, and with it the context
 * @timeline: of its fences
 * @submitted: the number of its last job
 * @fences: of the latest jobs, by number modulo the size
 */
struct radeon_context {
	u64 resets;
	u64 vram_losses;
	u32 pstate_before;
	const struct task_struct *submitter;
	bool killed;
	u64 timeline;
	u64 submitted;
	struct dma_fence *fences[RADEON_FENCES];
};

/**
 * struct radeon_job - one indirect buffer
 * @node: in &radeon.queue
 * @client: who submitted it, or NULL once that has closed
 * @context: likewise
 * @fence: signals its end
 * @space: see &radeon_client.space
 * @vmid: the slot in which it runs
 * @reserved: that is the reserved one
 * @resets: the GPU's resets, when it was submitted
 * @address: of its packets
 * @words: their length
 * @nr_mappings: the count of @mappings
 * @mappings: those of the buffers that it lists
 */
struct radeon_job {
	struct list_head node;
	struct radeon_client *client;
	struct radeon_context *context;
	struct dma_fence *fence;
	u16 space;
	struct radeon_vmid *vmid;
	bool reserved;
	u64 resets;
	u64 address;
	u32 words;
	u32 nr_mappings;
	struct radeon_mapping *mappings[];
};

static inline struct radeon *to_radeon(struct drm_device *drm)
{
	return container_of(drm, struct radeon, drm);
}

static inline struct radeon_buffer *to_radeon_buffer(struct drm_gem_object *gem)
{
	return container_of(gem, struct radeon_buffer, gem);
}

/* buffer.c */
struct drm_gem_object *radeon_buffer_import(struct drm_device *drm, struct dma_buf *dmabuf);
int radeon_gem_create_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int radeon_gem_mmap_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

/* context.c */
void radeon_set_pstate(struct radeon *gpu, u32 pstate);
void radeon_context_free(struct radeon *gpu, struct radeon_context *context);
int radeon_ctx_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

/* info.c */
int radeon_info_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

/* model.c. Once the GPU is unplugged, these do nothing and give 0. */
u64 radeon_get(struct radeon *gpu, const char *format, ...) __printf(2, 3);
void radeon_set(struct radeon *gpu, const char *format, ...) __printf(2, 3);
void radeon_require(struct radeon *gpu, bool met, const char *broken_rule);
u64 radeon_resets(struct radeon *gpu);
u64 radeon_vram_losses(struct radeon *gpu);

/* queue.c */
void radeon_queue_init(struct radeon *gpu);
void radeon_queue_add(struct radeon *gpu, struct radeon_job *job);
void radeon_queue_forget(struct radeon *gpu, const struct radeon_context *context);
void radeon_queue_cancel(struct radeon *gpu);
void radeon_job_free(struct radeon_job *job);

/* space.c */
int radeon_mapping_make_resident(struct radeon *gpu, struct radeon_mapping *mapping);
void radeon_mapping_put(struct radeon_mapping *mapping);
void radeon_unmap_buffer(struct drm_gem_object *gem, struct drm_file *file);
void radeon_evict_all(struct radeon *gpu);
int radeon_gem_va_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

/* submit.c */
int radeon_cs_ioctl(struct drm_device *drm, void *data, struct drm_file *file);
int radeon_wait_cs_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

/* sysfs.c */
int radeon_sysfs_add(struct radeon *gpu);
void radeon_sysfs_remove(struct radeon *gpu);

/* vmid.c */
void radeon_vmids_init(struct radeon *gpu);
void radeon_vmid_unreserve(struct radeon *gpu, struct radeon_client *client);
void radeon_vmid_isolate(struct radeon *gpu, bool isolated);
void radeon_vmid_grant(struct radeon *gpu, struct radeon_job *job);
void radeon_vmid_enter(struct radeon *gpu, const struct radeon_job *job);
int radeon_vm_ioctl(struct drm_device *drm, void *data, struct drm_file *file);

#endif /* GPUPERF_RIG_AMDGPU_H */
