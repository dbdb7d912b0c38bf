// SPDX-License-Identifier: MIT
/* Finding amdgpu's render node, and asking it about the GPU, which takes no register access. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <linux/gpuperf.h>
#include <xf86drm.h>

#include "base/error.h"
#include "common/attribute.h"
#include "common/c_locale.h"
#include "render.h"

#define MAX_GPUS	64
#define MAX_ENGINES	8

int gp_render_fail(const char *address, const char *what)
{
	int error = errno;

	return gp_fail(error, "%s: amdgpu would not %s: %s", address, what, strerror(error));
}

static bool is_render_node_of(const drmDevice *device, const char *address)
{
	const drmPciBusInfo *pci = device->businfo.pci;
	char name[GPUPERF_NAME_SIZE];

	if (device->bustype != DRM_BUS_PCI || !(device->available_nodes & 1 << DRM_NODE_RENDER))
		return false;
	snprintf(name, sizeof(name), "%04x:%02x:%02x.%u", pci->domain, pci->bus, pci->dev,
		 pci->func);
	return !gp_casecmp(name, address);
}

int gp_render_open(const char *address)
{
	drmDevicePtr devices[MAX_GPUS];
	int count = drmGetDevices2(0, devices, MAX_GPUS);
	int i = 0, fd;

	while (i < count && !is_render_node_of(devices[i], address))
		i++;
	if (i < count) {
		const char *path = devices[i]->nodes[DRM_NODE_RENDER];

		fd = open(path, O_RDWR | O_CLOEXEC);
		if (fd < 0)
			fd = gp_fail(errno, "%s: %m; sampling needs access to this render node",
				     path);
	} else {
		fd = gp_fail(ENODEV, "%s has no render node in /dev/dri; is amdgpu driving it?",
			     address);
	}
	if (count > 0)
		drmFreeDevices(devices, count);
	return fd;
}

int gp_render_query(int fd, const char *address, struct drm_amdgpu_info_device *info)
{
	struct drm_amdgpu_info request = {
		.return_pointer = (uintptr_t)info,
		.return_size = sizeof(*info),
		.query = AMDGPU_INFO_DEV_INFO,
	};

	memset(info, 0, sizeof(*info));
	if (drmIoctl(fd, DRM_IOCTL_AMDGPU_INFO, &request))
		return gp_render_fail(address, "describe the GPU");
	return 0;
}

static int describe_version(const char *address, FILE *out)
{
	static const char * const parts[] = { "major", "minor", "revision" };
	char text[16];

	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++) {
		if (gp_attribute_read(text, sizeof(text),
				      GP_PCI_DEVICES "/%s/ip_discovery/die/0/GC/0/%s", address,
				      parts[i]))
			return gp_fail(ENODEV,
				       "cannot attach %s: amdgpu shows no GC version in ip_discovery; only Radeons from the RX 5000 series on can be sampled",
				       address);
		fprintf(out, "%s%s", i ? "." : " gc=", text);
	}
	return 0;
}

static void describe_shape(const struct drm_amdgpu_info_device *info, FILE *out)
{
	uint32_t nr_arrays = info->num_shader_engines * info->num_shader_arrays_per_engine;
	uint32_t all_rbs = info->num_rb_pipes < 32 ? (1U << info->num_rb_pipes) - 1 : UINT32_MAX;

	fprintf(out, " tick_khz=%u max_khz=%llu l2_slices=%u l2_disabled=%llx",
		info->gpu_counter_freq, info->max_engine_clock, info->num_tcc_blocks,
		info->tcc_disabled_mask);
	fprintf(out, " rbs=%u rb_disabled=%x", nr_arrays ? info->num_rb_pipes / nr_arrays : 0,
		all_rbs & ~info->enabled_rb_pipes_mask);

	/* The bitmap has rows for four engines, and keeps the next four beside them. */
	for (uint32_t se = 0; se < info->num_shader_engines && se < MAX_ENGINES; se++) {
		const uint32_t *arrays = &info->cu_bitmap[se % 4][se / 4 * 2];

		fprintf(out, "%s%x,%x", se ? "," : " cus=", arrays[0], arrays[1]);
	}
}

int gp_render_describe(const char *address, FILE *out)
{
	struct drm_amdgpu_info_device info;
	int ret = describe_version(address, out);
	int fd = ret ?: gp_render_open(address);

	if (fd < 0)
		return fd;
	ret = gp_render_query(fd, address, &info);
	if (!ret)
		describe_shape(&info, out);
	close(fd);
	return ret;
}
