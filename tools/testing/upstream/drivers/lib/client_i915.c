// SPDX-License-Identifier: GPL-2.0-only

#include <libdrm/i915_drm.h>
#include <stdint.h>

#include "client.h"

static __u64 create_i915_client(struct client *client)
{
	struct drm_i915_getparam rate = {
		.param = I915_PARAM_CS_TIMESTAMP_FREQUENCY,
		.value = (int *)&client->timestamp_hz,
	};
	/* The work of a persistent context would outlive its file. */
	struct drm_i915_gem_context_create_ext_setparam transient = {
		.base.name = I915_CONTEXT_CREATE_EXT_SETPARAM,
		.param.param = I915_CONTEXT_PARAM_PERSISTENCE,
	};
	struct drm_i915_gem_context_create_ext context = {
		.flags = I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS,
		.extensions = (uintptr_t)&transient,
	};
	struct drm_i915_gem_create buffer = { .size = CLIENT_BATCH_SIZE };
	struct drm_i915_gem_mmap_offset map = { .flags = I915_MMAP_OFFSET_WB };

	CLIENT_IOCTL(client, DRM_IOCTL_I915_GETPARAM, &rate);
	CLIENT_IOCTL(client, DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT, &context);
	CLIENT_IOCTL(client, DRM_IOCTL_I915_GEM_CREATE, &buffer);
	client->context = context.ctx_id;
	client->buffer = buffer.handle;
	map.handle = buffer.handle;
	CLIENT_IOCTL(client, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &map);
	return map.offset;
}

static void submit_to_i915(struct client *client)
{
	struct drm_i915_gem_exec_object2 batch = {
		.handle = client->buffer,
		.offset = CLIENT_BATCH_ADDRESS,
		.flags = EXEC_OBJECT_PINNED,
	};
	struct drm_i915_gem_exec_fence fence = { client->syncobj, I915_EXEC_FENCE_SIGNAL };
	struct drm_i915_gem_execbuffer2 exec = {
		.buffers_ptr = (uintptr_t)&batch,
		.buffer_count = 1,
		.cliprects_ptr = (uintptr_t)&fence,
		.num_cliprects = 1,
		.flags = I915_EXEC_RENDER | I915_EXEC_FENCE_ARRAY,
		.rsvd1 = client->context,
	};

	CLIENT_IOCTL(client, DRM_IOCTL_I915_GEM_EXECBUFFER2, &exec);
}

const struct client_driver client_i915 = { "i915", create_i915_client, submit_to_i915 };
