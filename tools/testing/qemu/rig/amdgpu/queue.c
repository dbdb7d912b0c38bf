// SPDX-License-Identifier: GPL-2.0-only
/* The graphics queue. A job runs some time after it was submitted, whatever became of its owner. */
#include <drm/drm_drv.h>
#include <linux/pm_runtime.h>
#include <linux/slab.h>

#include "amdgpu.h"

/* So many jobs are on the hardware's ring, and past recall. The rest wait in the scheduler. */
#define JOBS_ON_THE_RING	2
#define HELD_POLL_NS		(10 * NSEC_PER_MSEC)

#define RING_BASE_LO		0x37204
#define RING_BASE_HI		0x37208
#define RING_SIZE		0x3720c

void radeon_job_free(struct radeon_job *job)
{
	for (u32 i = 0; i < job->nr_mappings; i++)
		radeon_mapping_put(job->mappings[i]);
	dma_fence_put(job->fence);
	kfree(job);
}

static void end_job(struct radeon *gpu, struct radeon_job *job, int error)
{
	list_del(&job->node);
	if (error)
		dma_fence_set_error(job->fence, error);
	dma_fence_signal(job->fence);
	radeon_job_free(job);
	pm_runtime_put(gpu->drm.dev);
}

static const struct radeon_mapping *find_ring(struct radeon *gpu, const struct radeon_job *job)
{
	u64 start = radeon_get(gpu, "reg.%u", RING_BASE_HI) << 32 |
		    radeon_get(gpu, "reg.%u", RING_BASE_LO);
	u64 end = start + radeon_get(gpu, "reg.%u", RING_SIZE);

	for (u32 i = 0; i < job->nr_mappings; i++) {
		const struct radeon_mapping *mapping = job->mappings[i];

		if (mapping->address <= start && end <= mapping->address + mapping->size)
			return mapping;
	}
	return NULL;
}

/* What a job that starts SPM owes to a reader of the live ring, and to other clients. */
static void judge_start(struct radeon *gpu, const struct radeon_job *job)
{
	const struct radeon_mapping *ring = find_ring(gpu, job);

	radeon_require(gpu, job->reserved, "start without the reserved VMID");
	radeon_require(gpu, ring, "start whose job does not list the ring");
	if (!ring)
		return;

	radeon_require(gpu, ring->flags & AMDGPU_VM_PAGE_WRITEABLE, "ring mapped read-only");
	radeon_require(gpu, (ring->flags & AMDGPU_VM_MTYPE_MASK) == AMDGPU_VM_MTYPE_UC,
		       "ring mapped cacheable");
}

static void run_job(struct radeon *gpu, struct radeon_job *job)
{
	u64 starts = radeon_get(gpu, "starts");

	radeon_vmid_enter(gpu, job);
	mailbox_call(gpu->mailbox, MAILBOX_JOB, job->address, job->words);
	if (radeon_get(gpu, "starts") != starts)
		judge_start(gpu, job);
	if (job->client)
		job->client->busy_ns += radeon_get(gpu, "job_time");
	end_job(gpu, job, 0);
}

static void run_later(struct radeon *gpu, u64 ns)
{
	queue_delayed_work(system_freezable_wq, &gpu->runner, nsecs_to_jiffies(ns) + 1);
}

static void run_first_job(struct work_struct *work)
{
	struct radeon *gpu = container_of(work, struct radeon, runner.work);
	struct radeon_job *job;
	bool held;

	guard(mutex)(&gpu->lock);
	job = list_first_entry_or_null(&gpu->queue, struct radeon_job, node);
	if (!job || drm_dev_is_unplugged(&gpu->drm))
		return;

	held = radeon_get(gpu, "hold_jobs");
	if (job->resets != radeon_resets(gpu))
		end_job(gpu, job, -ECANCELED);
	else if (!held)
		run_job(gpu, job);
	if (!list_empty(&gpu->queue))
		run_later(gpu, held ? HELD_POLL_NS : radeon_get(gpu, "job_time"));
}

void radeon_queue_init(struct radeon *gpu)
{
	INIT_LIST_HEAD(&gpu->queue);
	INIT_DELAYED_WORK(&gpu->runner, run_first_job);
}

/* The caller has the GPU awake, and the job keeps it so. */
void radeon_queue_add(struct radeon *gpu, struct radeon_job *job)
{
	pm_runtime_get_noresume(gpu->drm.dev);
	list_add_tail(&job->node, &gpu->queue);
	run_later(gpu, radeon_get(gpu, "job_time"));
}

/* A context has ended. Its jobs in the scheduler are dropped, and those on the ring will run. */
void radeon_queue_forget(struct radeon *gpu, const struct radeon_context *context)
{
	struct radeon_job *job, *next;
	unsigned int place = 0;

	list_for_each_entry_safe(job, next, &gpu->queue, node) {
		place++;
		if (job->context != context)
			continue;
		job->context = NULL;
		job->client = NULL;
		if (place > JOBS_ON_THE_RING)
			end_job(gpu, job, -ESRCH);
	}
}

void radeon_queue_cancel(struct radeon *gpu)
{
	struct radeon_job *job, *next;

	list_for_each_entry_safe(job, next, &gpu->queue, node)
		end_job(gpu, job, -ENODEV);
}
