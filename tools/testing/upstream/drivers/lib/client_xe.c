// SPDX-License-Identifier: GPL-2.0-only

#include <stdint.h>
#include <stdlib.h>

#include <xe_drm.h>

#include "client.h"

/* Cached and coherent both ways, from Xe2. */
#define PAT_WRITE_BACK	2

static struct drm_xe_sync signal_of(const struct client *client)
{
	return (struct drm_xe_sync){
		.type = DRM_XE_SYNC_TYPE_SYNCOBJ,
		.flags = DRM_XE_SYNC_FLAG_SIGNAL,
		.handle = client->syncobj,
	};
}

static struct drm_xe_gt query_first_gt(struct client *client)
{
	struct drm_xe_device_query query = { .query = DRM_XE_DEVICE_QUERY_GT_LIST };
	struct drm_xe_query_gt_list *list;
	struct drm_xe_gt gt;

	CLIENT_IOCTL(client, DRM_IOCTL_XE_DEVICE_QUERY, &query);
	list = calloc(1, query.size);
	query.data = (uintptr_t)list;
	CLIENT_IOCTL(client, DRM_IOCTL_XE_DEVICE_QUERY, &query);
	gt = list->gt_list[0];
	free(list);
	return gt;
}

static void bind_batch(struct client *client, __u32 vm)
{
	struct drm_xe_sync sync = signal_of(client);
	struct drm_xe_vm_bind bind = {
		.vm_id = vm,
		.num_binds = 1,
		.bind = {
			.obj = client->buffer,
			.pat_index = PAT_WRITE_BACK,
			.range = CLIENT_BATCH_SIZE,
			.addr = CLIENT_BATCH_ADDRESS,
			.op = DRM_XE_VM_BIND_OP_MAP,
		},
		.num_syncs = 1,
		.syncs = (uintptr_t)&sync,
	};

	CLIENT_IOCTL(client, DRM_IOCTL_XE_VM_BIND, &bind);
	client_wait(client);
}

static __u64 create_xe_client(struct client *client)
{
	const struct drm_xe_gt gt = query_first_gt(client);
	struct drm_xe_engine_class_instance engine = { DRM_XE_ENGINE_CLASS_RENDER };
	struct drm_xe_exec_queue_create queue = {
		.width = 1,
		.num_placements = 1,
		.instances = (uintptr_t)&engine,
	};
	struct drm_xe_gem_create buffer = {
		.size = CLIENT_BATCH_SIZE,
		.placement = gt.near_mem_regions,
		.cpu_caching = DRM_XE_GEM_CPU_CACHING_WB,
	};
	struct drm_xe_gem_mmap_offset map = {};
	struct drm_xe_vm_create vm = {};

	CLIENT_IOCTL(client, DRM_IOCTL_XE_VM_CREATE, &vm);
	queue.vm_id = vm.vm_id;
	CLIENT_IOCTL(client, DRM_IOCTL_XE_EXEC_QUEUE_CREATE, &queue);
	CLIENT_IOCTL(client, DRM_IOCTL_XE_GEM_CREATE, &buffer);
	client->timestamp_hz = gt.reference_clock;
	client->context = queue.exec_queue_id;
	client->buffer = buffer.handle;
	bind_batch(client, vm.vm_id);
	map.handle = buffer.handle;
	CLIENT_IOCTL(client, DRM_IOCTL_XE_GEM_MMAP_OFFSET, &map);
	return map.offset;
}

static void submit_to_xe(struct client *client)
{
	struct drm_xe_sync sync = signal_of(client);
	struct drm_xe_exec exec = {
		.exec_queue_id = client->context,
		.num_syncs = 1,
		.syncs = (uintptr_t)&sync,
		.address = CLIENT_BATCH_ADDRESS,
		.num_batch_buffer = 1,
	};

	CLIENT_IOCTL(client, DRM_IOCTL_XE_EXEC, &exec);
}

const struct client_driver client_xe = { "xe", create_xe_client, submit_to_xe };
