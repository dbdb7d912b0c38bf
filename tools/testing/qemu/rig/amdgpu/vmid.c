// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which VMID a job runs in, and which one SPM writes through. amdgpu_ids.c and
 * amdgpu_vm_flush() decide that differently in each kernel.
 */
#include "amdgpu.h"

static const struct vmid_rules {
	/* The answer to a second reservation; with 0, all who ask share the VMID. */
	int taken;
	/* After a reset, each VMID's first job points SPM at itself. */
	bool reset_moves_spm;
	/* With enforce_isolation, every job runs in the reserved VMID. */
	bool isolation_reserves;
} rules[] = {
	[MODEL_LINUX_6_1] = { .taken = -EINVAL },
	[MODEL_LINUX_6_12] = { .reset_moves_spm = true, .isolation_reserves = true },
	[MODEL_LINUX_7_3] = { .taken = -ENOENT, .reset_moves_spm = true },
};

void radeon_vmids_init(struct radeon *gpu)
{
	INIT_LIST_HEAD(&gpu->idle_vmids);
	for (unsigned int i = 1; i < RADEON_VMIDS; i++) {
		gpu->vmids[i].resets = radeon_resets(gpu);
		list_add_tail(&gpu->vmids[i].node, &gpu->idle_vmids);
	}
}

static struct radeon_vmid *oldest_vmid(struct radeon *gpu)
{
	return list_first_entry(&gpu->idle_vmids, struct radeon_vmid, node);
}

static void get_reservation(struct radeon *gpu)
{
	if (gpu->reservations++)
		return;

	gpu->reserved = oldest_vmid(gpu);
	list_del(&gpu->reserved->node);
}

/* It goes to the head of the list, so the very next client is given it. */
static void put_reservation(struct radeon *gpu)
{
	if (--gpu->reservations)
		return;

	list_add(&gpu->reserved->node, &gpu->idle_vmids);
	gpu->reserved = NULL;
}

static int reserve_vmid(struct radeon *gpu, struct radeon_client *client)
{
	if (client->reserves)
		return 0;
	if (gpu->reserved && rules[gpu->kernel].taken)
		return rules[gpu->kernel].taken;

	get_reservation(gpu);
	client->reserves = true;
	return 0;
}

void radeon_vmid_unreserve(struct radeon *gpu, struct radeon_client *client)
{
	if (client->reserves)
		put_reservation(gpu);
	client->reserves = false;
}

void radeon_vmid_isolate(struct radeon *gpu, bool isolated)
{
	if (rules[gpu->kernel].isolation_reserves && isolated != gpu->isolated)
		(isolated ? get_reservation : put_reservation)(gpu);
	gpu->isolated = isolated;
}

static struct radeon_vmid *ordinary_vmid(struct radeon *gpu, u16 space)
{
	struct radeon_vmid *vmid;

	list_for_each_entry(vmid, &gpu->idle_vmids, node)
		if (vmid->granted == space)
			return vmid;
	return oldest_vmid(gpu);
}

/* As the job is submitted. */
void radeon_vmid_grant(struct radeon *gpu, struct radeon_job *job)
{
	job->reserved = job->client->reserves ||
			(gpu->isolated && rules[gpu->kernel].isolation_reserves);
	job->vmid = job->reserved ? gpu->reserved : ordinary_vmid(gpu, job->space);
	job->vmid->granted = job->space;
	if (!job->reserved)
		list_move_tail(&job->vmid->node, &gpu->idle_vmids);
}

/* As it is about to run. SPM follows its VMID, whichever space that now stands for. */
void radeon_vmid_enter(struct radeon *gpu, const struct radeon_job *job)
{
	struct radeon_vmid *vmid = job->vmid;
	u64 number = vmid - gpu->vmids;
	bool moves_spm = job->reserved ||
			 (vmid->resets != job->resets && rules[gpu->kernel].reset_moves_spm);

	vmid->resets = job->resets;
	radeon_set(gpu, "job_space=%u", job->space);
	if (moves_spm || radeon_get(gpu, "vmid") == number) {
		radeon_set(gpu, "spm_space=%u", job->space);
		radeon_set(gpu, "vmid=%llu", number);
	}
}

int radeon_vm_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	const union drm_amdgpu_vm *args = data;
	struct radeon *gpu = to_radeon(drm);

	if (args->in.flags)
		return -EINVAL;

	guard(mutex)(&gpu->lock);
	if (args->in.op == AMDGPU_VM_OP_RESERVE_VMID)
		return reserve_vmid(gpu, file->driver_priv);
	if (args->in.op != AMDGPU_VM_OP_UNRESERVE_VMID)
		return -EINVAL;

	radeon_vmid_unreserve(gpu, file->driver_priv);
	return 0;
}
