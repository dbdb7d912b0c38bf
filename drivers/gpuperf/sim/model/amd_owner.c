// SPDX-License-Identifier: GPL-2.0-only
/* An AMD GPU beside amdgpu: when its core is powered, what MMIO may do, and where SPM writes. */
#include "amd.h"

bool amd_beside_amdgpu(const struct amd *amd)
{
	return amd->m.id.owner == MODEL_OWNER_AMDGPU;
}

/* Without a stable pstate, an idle core may power down at any time. This one always does. */
bool amd_core_is_off(const struct amd *amd)
{
	return amd->knobs.gfxoff ||
	       (amd_beside_amdgpu(amd) && !amd->knobs.pstate && amd->m.now >= amd->gfxoff_ns);
}

/* Whether an access by MMIO reaches the core. On silicon, one that does not may hang the GPU. */
bool amd_core_answers(struct amd *amd, u32 offset, u32 value)
{
	if (!amd_core_is_off(amd))
		return true;
	if (amd_beside_amdgpu(amd))
		model_violation(&amd->m, "access to a graphics core that is powered down", offset,
				value);
	return false;
}

/* Beside amdgpu the CPU may stop the unit and undo its set-up. The rest is for packets. */
bool amd_mmio_may_write(const struct amd *amd, enum amd_register name, u32 value)
{
	if (!amd_beside_amdgpu(amd))
		return true;

	switch (name) {
	case AMD_CP_PERFMON_CNTL:
		return model_bits(value, 7, 4) != AMD_STATE_START;
	case AMD_RING_BASE_LO:
	case AMD_RING_BASE_HI:
	case AMD_RING_SIZE:
		return !value;
	case AMD_SQ_CTRL:
	case AMD_SQG_CTRL:
	case AMD_SQG_EVENTS:
	case AMD_CLOCK_CONTROL:
		return true;
	default:
		return false;
	}
}

/* In another process's address space, the best that a write can do is to fault. */
static void write_astray(struct amd *amd, u64 address, const u8 *data, u32 size)
{
	for (u32 part; size; address += part, data += part, size -= part) {
		part = model_page_part(address, size);
		if (amd->m.env.gpu_write(amd->m.env.context, address, data, part))
			model_violation(&amd->m, "write into another process's memory", address,
					part);
		else
			amd->truth.faults++;
	}
}

/* Returns false if the unit cannot go on. */
bool amd_ring_write(struct amd *amd, u64 offset, const void *data, u32 size)
{
	u64 address = model_in_space(amd->knobs.spm_space, amd->run.base + offset);

	if (!amd->knobs.vmid) {
		model_violation(&amd->m, "fault: the SPM's VMID does not map the ring",
				amd->run.base, 0);
		return false;
	}
	if (amd->knobs.spm_space == amd->run.space)
		return model_gpu_write(&amd->m, address, data, size);

	write_astray(amd, address, data, size);
	return true;
}
