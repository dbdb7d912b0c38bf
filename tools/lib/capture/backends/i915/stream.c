// SPDX-License-Identifier: MIT
/* i915's ioctls for clocks, configs and streams. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "i915.h"

#define RENDER_TIMESTAMP 0x2358

enum register_list { MUX, BOOLEAN, FLEX, LISTS };

/* i915 gives only the render engine's clock, and no CPU time with it. */
static int read_i915_clock(int fd, const struct gp_stock_unit *unit, clockid_t clock,
			   struct gpuperf_clock_pair *pair)
{
	struct drm_i915_reg_read timestamp = { RENDER_TIMESTAMP | I915_REG_READ_8B_WA };
	uint64_t before_ns = gp_clock_ns(clock);
	int ret = gp_stock_ioctl(fd, DRM_IOCTL_I915_REG_READ, &timestamp);

	pair->error_ns = (gp_clock_ns(clock) - before_ns + 1) / 2;
	pair->time_ns = before_ns + pair->error_ns;
	pair->gpu_ticks = timestamp.val;
	return ret;
}

/* Each list has its own allow-list, which i915 checks. */
static enum register_list list_of_register(uint32_t offset)
{
	static const struct {
		uint32_t first;
		uint32_t last;
		enum register_list list;
	} ranges[] = {
		{ 0x0d00, 0x20cc, MUX },
		{ 0x9840, 0x9888, MUX },
		{ 0xe458, 0xe758, FLEX },
		{ 0x38d100, 0x38d114, MUX },
	};

	for (size_t i = 0; i < GP_COUNT(ranges); i++)
		if (offset >= ranges[i].first && offset <= ranges[i].last)
			return ranges[i].list;
	return BOOLEAN;
}

static int add_i915_config(int fd, const char *uuid, const struct gpuperf_register *registers,
			   uint32_t count)
{
	struct gpuperf_register *lists = calloc((size_t)LISTS * count, sizeof(*lists));
	struct drm_i915_perf_oa_config config;
	uint32_t lengths[LISTS] = { 0 };
	int ret;

	if (!lists)
		return -ENOMEM;
	for (uint32_t i = 0; i < count; i++) {
		enum register_list list = list_of_register(registers[i].offset);

		lists[list * count + lengths[list]++] = registers[i];
	}

	config = (struct drm_i915_perf_oa_config){
		.n_mux_regs = lengths[MUX],
		.n_boolean_regs = lengths[BOOLEAN],
		.n_flex_regs = lengths[FLEX],
		.mux_regs_ptr = (uintptr_t)lists,
		.boolean_regs_ptr = (uintptr_t)(lists + (size_t)BOOLEAN * count),
		.flex_regs_ptr = (uintptr_t)(lists + (size_t)FLEX * count),
	};
	memcpy(config.uuid, uuid, sizeof(config.uuid));
	ret = gp_stock_ioctl(fd, DRM_IOCTL_I915_PERF_ADD_CONFIG, &config);
	free(lists);
	return ret;
}

static void remove_i915_config(int fd, uint64_t id)
{
	gp_stock_ioctl(fd, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &id);
}

static int open_i915_stream(int fd, const struct gp_stock_unit *unit,
			    const struct gpuperf_config *config, uint64_t id, uint64_t interval_ns)
{
	static const uint8_t formats[] = {
		[GPUPERF_FORMAT_A12] = I915_OA_FORMAT_A12,
		[GPUPERF_FORMAT_A12_B8_C8] = I915_OA_FORMAT_A12_B8_C8,
		[GPUPERF_FORMAT_C4_B8] = I915_OA_FORMAT_C4_B8,
		[GPUPERF_FORMAT_A32U40_A4U32_B8_C8] = I915_OA_FORMAT_A32u40_A4u32_B8_C8,
		[GPUPERF_FORMAT_A24U40_A14U32_B8_C8] = GP_I915_FORMAT_A24U40,
		[GPUPERF_FORMAT_MPEC8U64_B8_C8] = GP_I915_FORMAT_MPEC8U64,
		[GPUPERF_FORMAT_MPEC8U32_B8_C8] = GP_I915_FORMAT_MPEC8U32,
	};
	const uint64_t properties[][2] = {
		{ DRM_I915_PERF_PROP_SAMPLE_OA, 1 },
		{ DRM_I915_PERF_PROP_OA_METRICS_SET, id },
		{ DRM_I915_PERF_PROP_OA_FORMAT,
		  config->format < GP_COUNT(formats) ? formats[config->format] : 0 },
		{ DRM_I915_PERF_PROP_OA_EXPONENT, config->native_period },
		{ DRM_I915_PERF_PROP_POLL_OA_PERIOD, MIN(interval_ns / 2, GP_STOCK_POLL_NS) },
		/* Only the media unit needs these two, and older kernels refuse them. */
		{ GP_I915_PROP_ENGINE_CLASS, unit->engine.class },
		{ GP_I915_PROP_ENGINE_INSTANCE, unit->engine.instance },
	};
	struct drm_i915_perf_open_param request = {
		.flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_DISABLED,
		.num_properties = GP_COUNT(properties) -
				  (unit->engine.class == I915_ENGINE_CLASS_RENDER ? 2 : 0),
		.properties_ptr = (uintptr_t)properties,
	};

	return gp_stock_ioctl(fd, DRM_IOCTL_I915_PERF_OPEN, &request);
}

/* i915 looks at the status once in each read, so records of loss come before all the reports. */
static int read_i915_stream(int stream_fd, const struct gp_stock_unit *unit, void *buffer,
			    size_t size, struct gp_stock_data *data)
{
	ssize_t got = TEMP_FAILURE_RETRY(read(stream_fd, buffer, size));
	const struct drm_i915_perf_record_header *header = buffer;

	if (got < 0)
		return errno == EAGAIN ? 0 : -errno;
	data->size = got;
	for (; data->size && header->type != DRM_I915_PERF_RECORD_SAMPLE; header++) {
		data->gap |= header->type == DRM_I915_PERF_RECORD_OA_BUFFER_LOST ?
			     GPUPERF_GAP_OVERFLOW : GPUPERF_GAP_DROPPED;
		data->size -= sizeof(*header);
	}
	data->reports = (const uint8_t *)header;
	return 0;
}

const struct gp_stock_driver gp_i915_driver = {
	.name = "i915",
	.header_size = sizeof(struct drm_i915_perf_record_header),
	.oa_file = "anon_inode:[i915_perf]",
	.read_clock = read_i915_clock,
	.add_config = add_i915_config,
	.remove_config = remove_i915_config,
	.open = open_i915_stream,
	.read = read_i915_stream,
};
