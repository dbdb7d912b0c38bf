// SPDX-License-Identifier: MIT
/* The back end on i915, and what its queries say about a GPU. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "i915.h"

/* Returns 0 if the kernel lacks the parameter. */
static uint32_t get_parameter(const struct gpuperf_device *device, int id)
{
	int value = 0;
	struct drm_i915_getparam request = { id, &value };

	return gp_stock_ioctl(device->fd, DRM_IOCTL_I915_GETPARAM, &request) ? 0 : value;
}

/* Returns the size of the answer, or a negative errno. With no @data it only learns that. */
static int ask_topology(const struct gpuperf_device *device, void *data, int size)
{
	struct drm_i915_query_item item = {
		.query_id = DRM_I915_QUERY_TOPOLOGY_INFO,
		.length = size,
		.data_ptr = (uintptr_t)data,
	};
	struct drm_i915_query query = { .num_items = 1, .items_ptr = (uintptr_t)&item };

	return gp_stock_ioctl(device->fd, DRM_IOCTL_I915_QUERY, &query) ?: item.length;
}

static int read_i915_cores(const struct gpuperf_device *device, struct gp_intel_cores *cores)
{
	int size = ask_topology(device, NULL, 0);
	uint8_t *data = size > 0 ? calloc(1, size) : NULL;

	if (size > 0)
		size = data ? ask_topology(device, data, size) : -ENOMEM;
	if (size >= 0 && (!data || !gp_intel_topology_read(data, size, cores)))
		size = -EPROTO;
	free(data);
	return size < 0 ? gp_stock_query_failed(device, size) : 0;
}

/* i915 makes this folder only for a GPU whose counters it knows. */
static bool has_counters(const struct gpuperf_device *device)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/metrics", device->card.path);
	return !access(path, F_OK);
}

static void add_i915_units(struct gpuperf_device *device, const struct gp_stock_tile *tile)
{
	uint64_t tick_hz = get_parameter(device, GP_I915_PARAM_OA_FREQUENCY) ?: tile->engine_hz;
	struct gp_stock_unit unit = { .engine_hz = tile->engine_hz };

	unit.engine.class = I915_ENGINE_CLASS_RENDER;
	gp_stock_add_unit(device, tile, GPUPERF_UNIT_OAG, tick_hz, unit);
	if (!gpuperf_intel_platform(gp_stock_of(device)->die)->oam_format)
		return;

	unit.engine.class = I915_ENGINE_CLASS_VIDEO;
	if (get_parameter(device, I915_PARAM_PERF_REVISION) >= GP_I915_MEDIA_REVISION)
		gp_stock_add_unit(device, tile, GPUPERF_UNIT_OAM, tick_hz, unit);
	else
		device->missing_units = "this kernel's i915 has no media unit: " GP_STOCK_UPGRADE;
}

static int describe_i915(struct gpuperf_device *device)
{
	int ret = gp_stock_open_gpu(device, &gp_i915_driver);
	struct gp_stock_tile tile = { 0 };

	if (ret)
		return ret;
	if (!has_counters(device))
		return gp_fail(EOPNOTSUPP,
			       "this kernel's i915 is too old to sample the counters of %s; "
			       GP_STOCK_UPGRADE,
			       gpuperf_intel_platform(gp_stock_of(device)->die)->name);

	tile.engine_hz = get_parameter(device, I915_PARAM_CS_TIMESTAMP_FREQUENCY);
	tile.min_hz = gp_stock_read_frequency(device, "gt_RPn_freq_mhz");
	tile.max_hz = gp_stock_read_frequency(device, "gt_RP0_freq_mhz");
	/* Only the GuC's scheduler has this capability. Under execlists, an id names no context. */
	if (get_parameter(device, I915_PARAM_HAS_SCHEDULER) &
	    I915_SCHEDULER_CAP_STATIC_PRIORITY_MAP)
		tile.context_mask = GP_GUC_CONTEXT_MASK;

	ret = read_i915_cores(device, &tile.cores) ?: gp_stock_add_tile(device, &tile);
	if (!ret)
		add_i915_units(device, &tile);
	return ret;
}

/* i915 does not tell when a new config has been loaded, so a switch opens the stream anew. */
const struct gp_backend gp_i915_backend = {
	.name = "i915",
	.switch_needs_stop = true,
	.describe = describe_i915,
	GP_STOCK_OPERATIONS,
};
