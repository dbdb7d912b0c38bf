/* SPDX-License-Identifier: MIT */
/*
 * The back end that needs no privilege. Its one unit is no hardware: the library polls what the
 * graphics driver publishes, and writes the reports itself.
 */
#ifndef LIB_CAPTURE_BACKENDS_DRM_DRM_H
#define LIB_CAPTURE_BACKENDS_DRM_DRM_H

#include "capture/backends/backend.h"
#include "scan.h"

#define GP_DRM_UNIT "drm"

/* A drm device's private data, which is set before a stream is opened on it. */
struct gp_drm_device {
	struct gp_scan *scan;		/* borrowed, so that GPUs can share one */
	bool beside_counters;
};

/* describe.c */
int gp_drm_describe(struct gpuperf_device *device);
int gp_drm_describe_format(const struct gpuperf_device *device,
			   const struct gpuperf_unit_info *unit, uint32_t id,
			   struct gpuperf_format *format);

#endif /* LIB_CAPTURE_BACKENDS_DRM_DRM_H */
