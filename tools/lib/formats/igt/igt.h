/* SPDX-License-Identifier: MIT */
/* The files of IGT's i915-perf-recorder and xe-perf-recorder, which differ only in numbering. */
#ifndef LIB_FORMATS_IGT_IGT_H
#define LIB_FORMATS_IGT_IGT_H

#include <stdbool.h>

#include <gpuperf/source.h>

#include "base/intel_gpu.h"

#define GP_IGT_VERSION 1

enum gp_igt_kind {
	GP_IGT_UNKNOWN,
	GP_IGT_SAMPLE,
	GP_IGT_REPORT_LOST,
	GP_IGT_BUFFER_LOST,
	GP_IGT_HEADER,
	GP_IGT_DEVICE,
	GP_IGT_TOPOLOGY,
	GP_IGT_CORRELATION,
	/* gpuperf's own records, which IGT's readers skip. */
	GP_IGT_EXTRA,
	GP_IGT_GAP,
	GP_IGT_SPAN,
	GP_IGT_KINDS
};

struct gp_igt_dialect {
	const char *name;
	const char *metrics_folder;
	uint32_t types[GP_IGT_KINDS];
	uint8_t formats[GPUPERF_FORMAT_STALL_PVC];	/* its numbers, by gpuperf's */
};

extern const struct gp_igt_dialect gp_i915_perf, gp_xe_perf;

struct gp_igt_record {
	uint32_t type;
	uint16_t reserved;
	uint16_t size;		/* with this header */
};

struct gp_igt_header {
	uint32_t version;
	uint32_t reserved;
};

struct gp_igt_device {
	uint64_t timestamp_hz;
	uint32_t device_id;
	uint32_t revision;
	uint32_t min_hz;
	uint32_t max_hz;
	uint32_t engine_class;
	uint32_t engine_instance;
	uint32_t format;
	char set[256];
	char guid[40];
	uint32_t reserved;
};

struct gp_igt_correlation {
	uint64_t time_ns;
	uint64_t engine_ticks;
};

/* What the device record has no room for, such as that the GPU is simulated. */
struct gp_igt_extra {
	uint32_t device_flags;
	uint32_t clock;
	uint64_t period_ns;
	uint64_t tick_hz;
	/* Absent in the exports of the first release. */
	uint32_t has_context_mask;
	uint32_t context_mask;
};

/* The size and the causes of what the loss records just before it only mark. */
struct gp_igt_gap {
	uint64_t lost;
	uint64_t missed;
	uint32_t causes;
	uint32_t reserved;
};

/* The beginning or end of the span. */
struct gp_igt_span {
	uint64_t time_ns;
	uint32_t ends;
	uint32_t causes;
};

/* The dialect whose files start with these bytes, or NULL. */
const struct gp_igt_dialect *gp_igt_dialect_of(const uint8_t *data, size_t size);
enum gp_igt_kind gp_igt_kind(const struct gp_igt_dialect *dialect, uint32_t type);

/* Report ticks for each engine tick. */
static inline unsigned int gp_igt_tick_ratio(const struct gpuperf_intel_die *die)
{
	return gpuperf_intel_platform(die)->oa_counts_crystal ? 2 : 1;
}

#define GP_IGT_TOPOLOGY_MAX 512

/* Returns the size of the payload, which must start as zeros. */
size_t gp_igt_topology_write(const struct gpuperf_intel_platform *platform,
			     const struct gp_intel_cores *cores, uint8_t *payload);

#endif /* LIB_FORMATS_IGT_IGT_H */
