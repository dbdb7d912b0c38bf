// SPDX-License-Identifier: GPL-2.0-only

#include <libdrm/i915_drm.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <xe_drm.h>

#include "stock.h"

#define I915_REPORT_SIZE	256
#define XE_REPORT_SIZE		640

/* PEC64u64_B8_C8. From the low byte: type, counter select, counter size, B and C. */
#define XE_FORMAT		(DRM_XE_OA_FMT_TYPE_PEC | 0x01010100)

/* These are newer than the xe_drm.h that we build with. */
#define XE_OBSERVATION_STALL	1
#define XE_STALL_PROPERTY_GT	1

static bool is_xe(const struct stock_stream *stream)
{
	return stream->client->driver == &client_xe;
}

static int observe(struct stock_stream *stream, __u64 operation, void *argument)
{
	struct drm_xe_observation_param param = {
		.observation_type = DRM_XE_OBSERVATION_TYPE_OA,
		.observation_op = operation,
		.param = (uintptr_t)argument,
	};

	return ioctl(stream->client->fd, DRM_IOCTL_XE_OBSERVATION, &param);
}

void stock_prepare(struct stock_stream *stream, struct client *client,
		   const struct gpuperf_register *set, __u32 count, unsigned int exponent)
{
	struct drm_i915_perf_oa_config i915 = {
		.n_boolean_regs = count,
		.boolean_regs_ptr = (uintptr_t)set,
	};
	struct drm_xe_oa_config xe = { .n_regs = count, .regs_ptr = (uintptr_t)set };
	char uuid[sizeof(xe.uuid) + 1];
	int id;

	/* A set outlives a test that aborts, so each process names its own. */
	snprintf(uuid, sizeof(uuid), "%08x-0000-4000-8000-000000000000", getpid());
	memcpy(i915.uuid, uuid, sizeof(i915.uuid));
	memcpy(xe.uuid, uuid, sizeof(xe.uuid));

	*stream = (struct stock_stream){ .client = client, .exponent = exponent, .fd = -1 };
	id = is_xe(stream) ? observe(stream, DRM_XE_OBSERVATION_OP_ADD_CONFIG, &xe) :
			     ioctl(client->fd, DRM_IOCTL_I915_PERF_ADD_CONFIG, &i915);
	REQUIRE(id > 0);
	stream->set = id;
}

void stock_finish(struct stock_stream *stream)
{
	stock_close(stream);
	if (is_xe(stream))
		REQUIRE(!observe(stream, DRM_XE_OBSERVATION_OP_REMOVE_CONFIG, &stream->set));
	else
		CLIENT_IOCTL(stream->client, DRM_IOCTL_I915_PERF_REMOVE_CONFIG, &stream->set);
}

/* In both lists, the last property is one that only a stream of reports has. */
static int open_i915_stream(struct stock_stream *stream, enum stock_mode mode)
{
	bool queries = mode == STOCK_QUERIES;
	const __u64 properties[][2] = {
		{ DRM_I915_PERF_PROP_OA_METRICS_SET, stream->set },
		{ DRM_I915_PERF_PROP_OA_FORMAT, I915_OA_FORMAT_A32u40_A4u32_B8_C8 },
		{ queries ? DRM_I915_PERF_PROP_CTX_HANDLE : DRM_I915_PERF_PROP_SAMPLE_OA,
		  queries ? stream->client->context : 1 },
		{ DRM_I915_PERF_PROP_OA_EXPONENT, stream->exponent },
	};
	struct drm_i915_perf_open_param param = {
		.flags = mode == STOCK_DISABLED ? I915_PERF_FLAG_DISABLED : 0,
		.num_properties = sizeof(properties) / sizeof(*properties) - queries,
		.properties_ptr = (uintptr_t)properties,
	};

	return ioctl(stream->client->fd, DRM_IOCTL_I915_PERF_OPEN, &param);
}

static int open_xe_stream(struct stock_stream *stream, enum stock_mode mode)
{
	bool queries = mode == STOCK_QUERIES;
	struct drm_xe_ext_set_property properties[] = {
		{ .property = DRM_XE_OA_PROPERTY_OA_METRIC_SET, .value = stream->set },
		{ .property = DRM_XE_OA_PROPERTY_OA_FORMAT, .value = XE_FORMAT },
		{ .property = DRM_XE_OA_PROPERTY_OA_DISABLED, .value = mode == STOCK_DISABLED },
		{ .property = queries ? DRM_XE_OA_PROPERTY_EXEC_QUEUE_ID :
					DRM_XE_OA_PROPERTY_SAMPLE_OA,
		  .value = queries ? stream->client->context : 1 },
		{ .property = DRM_XE_OA_PROPERTY_OA_PERIOD_EXPONENT, .value = stream->exponent },
	};

	for (size_t i = 1; i < sizeof(properties) / sizeof(*properties) - queries; i++)
		properties[i - 1].base.next_extension = (uintptr_t)&properties[i];
	return observe(stream, DRM_XE_OBSERVATION_OP_STREAM_OPEN, properties);
}

void stock_open(struct stock_stream *stream, enum stock_mode mode)
{
	stream->fd = is_xe(stream) ? open_xe_stream(stream, mode) : open_i915_stream(stream, mode);
	REQUIRE(stream->fd >= 0);
}

void stock_open_stall(struct stock_stream *stream, struct client *client)
{
	struct drm_xe_ext_set_property first_gt = { .property = XE_STALL_PROPERTY_GT };
	struct drm_xe_observation_param param = {
		.observation_type = XE_OBSERVATION_STALL,
		.observation_op = DRM_XE_OBSERVATION_OP_STREAM_OPEN,
		.param = (uintptr_t)&first_gt,
	};

	*stream = (struct stock_stream){
		.client = client,
		.fd = ioctl(client->fd, DRM_IOCTL_XE_OBSERVATION, &param),
	};
	REQUIRE(stream->fd >= 0);
}

/* xe's two ioctls have the same numbers. */
void stock_enable(struct stock_stream *stream, bool enable)
{
	REQUIRE(!ioctl(stream->fd, enable ? I915_PERF_IOCTL_ENABLE : I915_PERF_IOCTL_DISABLE));
}

void stock_close(struct stock_stream *stream)
{
	if (stream->fd >= 0)
		close(stream->fd);
	stream->fd = -1;
}

void stock_read(struct stock_stream *stream, __u8 *report)
{
	struct {
		struct drm_i915_perf_record_header header;
		__u8 report[I915_REPORT_SIZE];
	} record;

	if (is_xe(stream)) {
		REQUIRE(read(stream->fd, report, XE_REPORT_SIZE) == XE_REPORT_SIZE);
		return;
	}
	REQUIRE(read(stream->fd, &record, sizeof(record)) == sizeof(record));
	REQUIRE(record.header.type == DRM_I915_PERF_RECORD_SAMPLE);
	memcpy(report, record.report, sizeof(record.report));
}

bool stock_is_readable(struct stock_stream *stream)
{
	struct pollfd pollfd = { .fd = stream->fd, .events = POLLIN };

	return poll(&pollfd, 1, 0) == 1;
}
