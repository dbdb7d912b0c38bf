/* SPDX-License-Identifier: MIT */
/* An AMD GPU's render node. Each function returns a negative errno through gp_fail(). */
#ifndef LIB_CAPTURE_BACKENDS_GPUPERF_RENDER_H
#define LIB_CAPTURE_BACKENDS_GPUPERF_RENDER_H

#include <stdio.h>

#include <amdgpu_drm.h>

#define GP_PCI_DEVICES "/sys/bus/pci/devices"

/* Returns a new DRM file of the GPU at this PCI address. */
int gp_render_open(const char *address);
int gp_render_query(int fd, const char *address, struct drm_amdgpu_info_device *info);
/* Write what the driver needs to know of the GPU, as its attach file takes it. */
int gp_render_describe(const char *address, FILE *out);
/* Fail with errno, because amdgpu would not do @what. */
int gp_render_fail(const char *address, const char *what);

#endif /* LIB_CAPTURE_BACKENDS_GPUPERF_RENDER_H */
