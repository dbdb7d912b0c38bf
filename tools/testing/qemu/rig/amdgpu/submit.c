// SPDX-License-Identifier: GPL-2.0-only
/* Taking a job from user space, and waiting for it. The packets are not looked at. */
#include <drm/drm_drv.h>
#include <linux/dma-resv.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "amdgpu.h"

#define MAX_BUFFERS	16

/* The chunks of a submission: one indirect buffer, and the buffers that it needs. */
struct submission {
	struct drm_amdgpu_cs_chunk_ib ib;
	struct drm_gem_object *buffers[MAX_BUFFERS];
	u32 nr_buffers;
};

static DEFINE_SPINLOCK(fence_lock);

static const char *fence_name(struct dma_fence *fence)
{
	return "amdgpu";
}

static const struct dma_fence_ops fence_ops = {
	.get_driver_name = fence_name,
	.get_timeline_name = fence_name,
};

static int copy_chunk(void *to, size_t size, const struct drm_amdgpu_cs_chunk *chunk)
{
	if (chunk->length_dw < size / sizeof(u32))
		return -EINVAL;
	return copy_from_user(to, u64_to_user_ptr(chunk->chunk_data), size) ? -EFAULT : 0;
}

static int read_buffer_list(struct drm_file *file, const struct drm_amdgpu_cs_chunk *chunk,
			    struct submission *submission)
{
	struct drm_amdgpu_bo_list_in list;
	int err = copy_chunk(&list, sizeof(list), chunk);

	if (err)
		return err;
	if (submission->nr_buffers || list.bo_number > MAX_BUFFERS)
		return -EINVAL;

	for (u32 i = 0; i < list.bo_number; i++) {
		u64 entry = list.bo_info_ptr + (u64)i * list.bo_info_size;
		u32 handle;

		if (copy_from_user(&handle, u64_to_user_ptr(entry), sizeof(handle)))
			return -EFAULT;
		submission->buffers[i] = drm_gem_object_lookup(file, handle);
		if (!submission->buffers[i])
			return -ENOENT;
		submission->nr_buffers++;
	}
	return 0;
}

static int read_chunks(struct drm_file *file, const struct drm_amdgpu_cs_in *in,
		       struct submission *submission)
{
	for (u32 i = 0; i < in->num_chunks; i++) {
		struct drm_amdgpu_cs_chunk chunk;
		int err = -EINVAL;
		u64 pointer;

		if (copy_from_user(&pointer, u64_to_user_ptr(in->chunks + i * sizeof(pointer)),
				   sizeof(pointer)) ||
		    copy_from_user(&chunk, u64_to_user_ptr(pointer), sizeof(chunk)))
			return -EFAULT;

		if (chunk.chunk_id == AMDGPU_CHUNK_ID_BO_HANDLES)
			err = read_buffer_list(file, &chunk, submission);
		else if (chunk.chunk_id == AMDGPU_CHUNK_ID_IB && !submission->ib.ib_bytes)
			err = copy_chunk(&submission->ib, sizeof(submission->ib), &chunk);
		if (err)
			return err;
	}
	return in->bo_list_handle || !submission->ib.ib_bytes || submission->ib.ip_instance ||
	       submission->ib.ring || submission->ib.ip_type != AMDGPU_HW_IP_GFX ? -EINVAL : 0;
}

static bool is_listed(const struct submission *submission, const struct radeon_mapping *mapping)
{
	for (u32 i = 0; i < submission->nr_buffers; i++)
		if (submission->buffers[i] == &mapping->buffer->gem)
			return true;
	return false;
}

static struct radeon_job *create_job(struct radeon *gpu, struct radeon_client *client,
				     const struct submission *submission)
{
	struct radeon_mapping *mapping;
	struct radeon_job *job;
	size_t count = 0;

	list_for_each_entry(mapping, &client->mappings, node)
		count += is_listed(submission, mapping);
	job = kzalloc(struct_size(job, mappings, count), GFP_KERNEL);
	if (!job)
		return ERR_PTR(-ENOMEM);

	list_for_each_entry(mapping, &client->mappings, node) {
		int err;

		if (!is_listed(submission, mapping))
			continue;
		err = radeon_mapping_make_resident(gpu, mapping);
		if (err) {
			radeon_job_free(job);
			return ERR_PTR(err);
		}
		kref_get(&mapping->refs);
		job->mappings[job->nr_mappings++] = mapping;
	}
	job->client = client;
	job->space = client->space;
	job->resets = radeon_resets(gpu);
	job->address = submission->ib.va_start;
	job->words = submission->ib.ib_bytes / sizeof(u32);
	return job;
}

/* Each listed buffer shows the job as a writer. */
static int publish_fence(const struct submission *submission, struct dma_fence *fence)
{
	int err = 0;

	for (u32 i = 0; i < submission->nr_buffers && !err; i++) {
		struct dma_resv *resv = submission->buffers[i]->resv;

		dma_resv_lock(resv, NULL);
		err = dma_resv_reserve_fences(resv, 1);
		if (!err)
			dma_resv_add_fence(resv, fence, DMA_RESV_USAGE_WRITE);
		dma_resv_unlock(resv);
	}
	return err;
}

static int add_fence(struct radeon_job *job, const struct submission *submission)
{
	struct radeon_context *context = job->context;
	struct dma_fence **slot;
	int err;

	job->fence = kzalloc(sizeof(*job->fence), GFP_KERNEL);
	if (!job->fence)
		return -ENOMEM;

	dma_fence_init(job->fence, &fence_ops, &fence_lock, context->timeline,
		       ++context->submitted);
	slot = &context->fences[context->submitted % RADEON_FENCES];
	dma_fence_put(*slot);
	*slot = dma_fence_get(job->fence);

	err = publish_fence(submission, job->fence);
	if (err)
		dma_fence_signal(job->fence);
	return err;
}

static int submit_job(struct radeon *gpu, struct radeon_client *client, union drm_amdgpu_cs *args,
		      const struct submission *submission)
{
	struct radeon_context *context;
	struct radeon_job *job;
	int err;

	guard(mutex)(&gpu->lock);
	context = xa_load(&client->contexts, args->in.ctx_id);
	if (!context)
		return -EINVAL;
	if (drm_dev_is_unplugged(&gpu->drm))
		return -ENODEV;

	/* amdgpu would take this job, and never run it. */
	radeon_require(gpu, !context->killed, "job for a context whose last user was killed");
	if (context->killed || context->vram_losses != radeon_vram_losses(gpu))
		return -ECANCELED;

	job = create_job(gpu, client, submission);
	if (IS_ERR(job))
		return PTR_ERR(job);

	job->context = context;
	err = add_fence(job, submission);
	if (err) {
		radeon_job_free(job);
		return err;
	}
	context->submitter = current->group_leader;
	args->out.handle = context->submitted;
	radeon_vmid_grant(gpu, job);
	radeon_queue_add(gpu, job);
	return 0;
}

int radeon_cs_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct submission submission = {};
	union drm_amdgpu_cs *args = data;
	int err = read_chunks(file, &args->in, &submission) ?:
		  submit_job(to_radeon(drm), file->driver_priv, args, &submission);

	for (u32 i = 0; i < submission.nr_buffers; i++)
		drm_gem_object_put(submission.buffers[i]);
	return err;
}

/* NULL for a job so old that it must have ended. */
static struct dma_fence *find_fence(struct radeon *gpu, struct radeon_client *client,
				    const struct drm_amdgpu_wait_cs_in *in)
{
	struct radeon_context *context;
	u64 number;

	guard(mutex)(&gpu->lock);
	context = xa_load(&client->contexts, in->ctx_id);
	if (!context || in->ip_type != AMDGPU_HW_IP_GFX)
		return ERR_PTR(-EINVAL);

	number = in->handle == U64_MAX ? context->submitted : in->handle;
	if (number > context->submitted)
		return ERR_PTR(-EINVAL);
	if (context->submitted - number >= RADEON_FENCES)
		return NULL;
	return dma_fence_get(context->fences[number % RADEON_FENCES]);
}

/* A negative @deadline never comes. */
static long jiffies_until(s64 deadline)
{
	s64 ns = deadline - ktime_get_ns();

	if (deadline < 0)
		return MAX_SCHEDULE_TIMEOUT;
	return ns > 0 ? nsecs_to_jiffies(ns) + 1 : 0;
}

int radeon_wait_cs_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	union drm_amdgpu_wait_cs *args = data;
	struct dma_fence *fence = find_fence(to_radeon(drm), file->driver_priv, &args->in);
	long left = 1;

	if (IS_ERR(fence))
		return PTR_ERR(fence);

	if (fence) {
		left = dma_fence_wait_timeout(fence, true, jiffies_until(args->in.timeout));
		if (left > 0 && fence->error)
			left = fence->error;
		dma_fence_put(fence);
	}
	if (left < 0)
		return left;

	memset(args, 0, sizeof(*args));
	args->out.status = !left;
	return 0;
}
