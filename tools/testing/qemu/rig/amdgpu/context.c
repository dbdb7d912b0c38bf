// SPDX-License-Identifier: GPL-2.0-only
/* Contexts, and the stable power state that one of them at a time may own. */
#include <linux/slab.h>

#include "amdgpu.h"

void radeon_set_pstate(struct radeon *gpu, u32 pstate)
{
	if (!pstate != !gpu->pstate)
		radeon_set(gpu, "pstate=%d", pstate != AMDGPU_CTX_STABLE_PSTATE_NONE);
	gpu->pstate = pstate;
}

/* To ask for the state that the GPU is in succeeds, but gives no ownership. */
static int claim_pstate(struct radeon *gpu, struct radeon_context *context, u32 pstate)
{
	if (pstate > AMDGPU_CTX_STABLE_PSTATE_PEAK)
		return -EINVAL;
	if (gpu->pstate_owner && gpu->pstate_owner != context)
		return -EBUSY;
	if (pstate == gpu->pstate)
		return 0;

	if (!gpu->pstate_owner)
		context->pstate_before = gpu->pstate;
	gpu->pstate_owner = context;
	radeon_set_pstate(gpu, pstate);
	return 0;
}

static int create_context(struct radeon *gpu, struct radeon_client *client, u32 *id)
{
	struct radeon_context *context = kzalloc(sizeof(*context), GFP_KERNEL);
	int err;

	if (!context)
		return -ENOMEM;

	context->resets = radeon_resets(gpu);
	context->vram_losses = radeon_vram_losses(gpu);
	context->timeline = dma_fence_context_alloc(1);
	err = xa_alloc(&client->contexts, id, context, XA_LIMIT(1, 4095), GFP_KERNEL);
	if (err)
		kfree(context);
	return err;
}

void radeon_context_free(struct radeon *gpu, struct radeon_context *context)
{
	radeon_queue_forget(gpu, context);
	if (gpu->pstate_owner == context) {
		radeon_set_pstate(gpu, context->pstate_before);
		gpu->pstate_owner = NULL;
	}
	for (unsigned int i = 0; i < RADEON_FENCES; i++)
		dma_fence_put(context->fences[i]);
	kfree(context);
}

static u64 reset_flags(struct radeon *gpu, const struct radeon_context *context)
{
	u64 flags = 0;

	if (context->resets != radeon_resets(gpu))
		flags |= AMDGPU_CTX_QUERY2_FLAGS_RESET;
	if (context->vram_losses != radeon_vram_losses(gpu))
		flags |= AMDGPU_CTX_QUERY2_FLAGS_VRAMLOST;
	return flags;
}

int radeon_ctx_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct radeon_client *client = file->driver_priv;
	struct radeon *gpu = to_radeon(drm);
	union drm_amdgpu_ctx *args = data;
	struct drm_amdgpu_ctx_in in = args->in;
	struct radeon_context *context;

	if (in.flags && in.op != AMDGPU_CTX_OP_SET_STABLE_PSTATE)
		return -EINVAL;

	guard(mutex)(&gpu->lock);
	if (in.op == AMDGPU_CTX_OP_ALLOC_CTX)
		return create_context(gpu, client, &args->out.alloc.ctx_id);

	context = xa_load(&client->contexts, in.ctx_id);
	if (!context)
		return -EINVAL;

	switch (in.op) {
	case AMDGPU_CTX_OP_FREE_CTX:
		radeon_context_free(gpu, xa_erase(&client->contexts, in.ctx_id));
		return 0;
	case AMDGPU_CTX_OP_QUERY_STATE2:
		args->out.state.flags = reset_flags(gpu, context);
		args->out.state.hangs = 0;
		return 0;
	case AMDGPU_CTX_OP_GET_STABLE_PSTATE:
		args->out.pstate.flags = gpu->pstate;
		return 0;
	case AMDGPU_CTX_OP_SET_STABLE_PSTATE:
		return claim_pstate(gpu, context, in.flags);
	default:
		return -EINVAL;
	}
}
