// SPDX-License-Identifier: GPL-2.0-only
/* DRM_AMDGPU_INFO: the die, as the model describes it. */
#include <linux/uaccess.h>

#include "amdgpu.h"

#define GB_ADDR_CONFIG	0x263e
#define IB_ALIGNMENT	32

static int reply(const struct drm_amdgpu_info *info, const void *data, size_t size)
{
	return copy_to_user(u64_to_user_ptr(info->return_pointer), data,
			    min_t(size_t, size, info->return_size)) ? -EFAULT : 0;
}

/* Engines past the fourth take the third and fourth columns. */
static void fill_compute_units(struct radeon *gpu, struct drm_amdgpu_info_device *device)
{
	for (u32 se = 0; se < device->num_shader_engines; se++) {
		for (u32 sa = 0; sa < device->num_shader_arrays_per_engine; sa++) {
			u32 cus = radeon_get(gpu, "cus.%u.%u", se, sa);

			device->cu_bitmap[se % 4][sa + se / 4 * 2] = cus;
			device->cu_active_number += hweight32(cus);
		}
	}
}

static int reply_device(struct radeon *gpu, const struct drm_amdgpu_info *info)
{
	const struct pci_dev *pdev = to_pci_dev(gpu->drm.dev);
	struct drm_amdgpu_info_device device = {
		.device_id = pdev->device,
		.pci_rev = pdev->revision,
		.family = radeon_get(gpu, "chip.family"),
		.external_rev = radeon_get(gpu, "chip.external_rev"),
		.num_shader_engines = radeon_get(gpu, "chip.ses"),
		.num_shader_arrays_per_engine = radeon_get(gpu, "chip.sas"),
		.num_cu_per_sh = 2 * radeon_get(gpu, "chip.wgps"),
		.num_tcc_blocks = radeon_get(gpu, "chip.gl2cs"),
		.tcc_disabled_mask = radeon_get(gpu, "l2_disabled"),
		.gpu_counter_freq = radeon_get(gpu, "chip.tick_khz"),
		.max_engine_clock = radeon_get(gpu, "chip.mhz") * 1000,
		.ids_flags = radeon_get(gpu, "chip.apu") ? AMDGPU_IDS_FLAGS_FUSION : 0,
		.virtual_address_offset = RADEON_RESERVED_BOTTOM,
		.virtual_address_max = RADEON_HOLE_START,
		.high_va_offset = RADEON_HOLE_END,
		.high_va_max = -(u64)RADEON_RESERVED_TOP,
		.virtual_address_alignment = PAGE_SIZE,
		.gart_page_size = MODEL_PAGE_SIZE,
		.pte_fragment_size = SZ_2M,
	};

	device.num_rb_pipes = device.num_shader_engines * device.num_shader_arrays_per_engine *
			      radeon_get(gpu, "chip.rbs");
	device.enabled_rb_pipes_mask = GENMASK(device.num_rb_pipes - 1, 0) &
				       ~radeon_get(gpu, "rb_disabled");
	fill_compute_units(gpu, &device);
	return reply(info, &device, sizeof(device));
}

static int reply_queues(struct radeon *gpu, const struct drm_amdgpu_info *info)
{
	u32 version = radeon_get(gpu, "chip.gc_version");
	struct drm_amdgpu_info_hw_ip queues = {};

	if (info->query_hw_ip.type == AMDGPU_HW_IP_GFX)
		queues = (struct drm_amdgpu_info_hw_ip){
			.hw_ip_version_major = version >> 16,
			.ib_start_alignment = IB_ALIGNMENT,
			.ib_size_alignment = IB_ALIGNMENT,
			.available_rings = 1,
			.ip_discovery_version = version,
		};
	return reply(info, &queues, sizeof(queues));
}

int radeon_info_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	const struct drm_amdgpu_info *info = data;
	struct radeon *gpu = to_radeon(drm);

	if (!info->return_size || !info->return_pointer)
		return -EINVAL;

	switch (info->query) {
	case AMDGPU_INFO_ACCEL_WORKING:
		return reply(info, &(u32){ 1 }, sizeof(u32));
	case AMDGPU_INFO_DEV_INFO:
		return reply_device(gpu, info);
	case AMDGPU_INFO_HW_IP_INFO:
		return reply_queues(gpu, info);
	case AMDGPU_INFO_TIMESTAMP:
		return reply(info, &(u64){ radeon_get(gpu, "timestamp") }, sizeof(u64));
	case AMDGPU_INFO_READ_MMR_REG:
		/* libdrm_amdgpu reads this one as it starts. The model has no tiling. */
		if (info->read_mmr_reg.dword_offset != GB_ADDR_CONFIG)
			return -EFAULT;
		return reply(info, &(u32){ 0 }, sizeof(u32));
	default:
		return -EINVAL;
	}
}
