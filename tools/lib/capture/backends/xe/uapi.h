/* SPDX-License-Identifier: MIT */
/*
 * The part of xe's interface that the back end uses. The kernel's xe_drm.h describes it,
 * but the systems that we build on have either none or one without EU stall sampling.
 */
#ifndef LIB_CAPTURE_BACKENDS_XE_UAPI_H
#define LIB_CAPTURE_BACKENDS_XE_UAPI_H

#include <stdint.h>
#include <sys/ioctl.h>

#include <drm.h>

enum xe_query_id {
	XE_QUERY_ENGINES = 0,
	XE_QUERY_GTS = 3,
	XE_QUERY_HWCONFIG = 4,
	XE_QUERY_TOPOLOGY = 5,
	XE_QUERY_CYCLES = 6,
	XE_QUERY_OA_UNITS = 8,
	XE_QUERY_STALL = 10,
};

struct xe_query {
	uint64_t extensions;
	uint32_t id;
	uint32_t size;
	uint64_t data;
	uint64_t reserved[2];
};

#define XE_IOCTL_QUERY		DRM_IOWR(DRM_COMMAND_BASE + 0x00, struct xe_query)

#define XE_CLASS_COMPUTE	4

struct xe_engine_id {
	uint16_t class;
	uint16_t instance;
	uint16_t gt;
	uint16_t reserved;
};

struct xe_engines {
	uint32_t count;
	uint32_t reserved;
	struct {
		struct xe_engine_id id;
		uint64_t reserved[3];
	} items[];
};

#define XE_GT_MAIN		0

struct xe_gt {
	uint16_t type;
	uint16_t tile;
	uint16_t id;
	uint16_t reserved[3];
	uint32_t engine_hz;
	uint64_t unused[10];
};

struct xe_gts {
	uint32_t count;
	uint32_t reserved;
	struct xe_gt items[];
};

#define XE_HWCONFIG_SLICES	1
#define XE_HWCONFIG_CORES	70

enum xe_mask_type {
	XE_MASK_GEOMETRY_CORES = 1,
	XE_MASK_COMPUTE_CORES = 2,
	XE_MASK_L3_BANKS = 3,
	XE_MASK_EUS = 4,
	XE_MASK_SIMD16_EUS = 5,
};

/* The mask's bytes follow. */
struct xe_mask {
	uint16_t gt;
	uint16_t type;
	uint32_t size;
};

struct xe_cycles {
	struct xe_engine_id engine;
	int32_t clock;
	uint32_t bits;
	uint64_t ticks;
	uint64_t before_ns;
	uint64_t duration_ns;
};

enum xe_oa_type { XE_OA_OAG, XE_OA_OAM, XE_OA_OAM_SHARED };

#define XE_OA_HAS_RING_SIZE	0x04
#define XE_OA_HAS_XE2_MEDIA	0x10
#define XE_OA_HAS_GT		0x20

struct xe_oa_unit {
	uint64_t extensions;
	uint32_t id;
	uint32_t type;
	uint64_t capabilities;
	uint64_t tick_hz;
	uint16_t gt;
	uint16_t reserved[15];
	uint64_t nr_engines;
	struct xe_engine_id engines[];
};

/* The units follow, each with its engines. */
struct xe_oa_units {
	uint64_t extensions;
	uint32_t count;
	uint32_t reserved;
};

enum xe_stream_type { XE_STREAM_OA, XE_STREAM_STALL };
enum xe_operation { XE_OPEN_STREAM, XE_ADD_CONFIG, XE_REMOVE_CONFIG };

struct xe_observation {
	uint64_t extensions;
	uint64_t type;
	uint64_t operation;
	uint64_t argument;
};

#define XE_IOCTL_OBSERVE	DRM_IOW(DRM_COMMAND_BASE + 0x0b, struct xe_observation)

struct xe_config {
	uint64_t extensions;
	char uuid[36];
	uint32_t nr_registers;
	uint64_t registers;
};

enum xe_property_id {
	XE_OA_UNIT = 1,
	XE_OA_SAMPLE = 2,
	XE_OA_CONFIG = 3,
	XE_OA_FORMAT = 4,
	XE_OA_EXPONENT = 5,
	XE_OA_DISABLED = 6,
	XE_OA_RING_SIZE = 12,

	XE_STALL_GT = 1,
	XE_STALL_CLOCKS = 2,
};

struct xe_property {
	uint64_t next;
	uint64_t extension;
	uint32_t id;
	uint32_t unused;
	uint64_t value;
	uint64_t reserved[2];
};

enum xe_format_type { XE_FORMAT_OAG = 0, XE_FORMAT_MPEC = 4, XE_FORMAT_PEC = 5 };

#define XE_FORMAT(type, select, wide, with_b_and_c) \
	(XE_FORMAT_##type | (select) << 8 | (wide) << 16 | (with_b_and_c) << 24)

#define XE_STREAM_SWITCH	_IO('i', 2)
#define XE_STREAM_STATUS	_IO('i', 3)

#define XE_STATUS_DROPPED	1
#define XE_STATUS_OVERFLOW	2

struct xe_status {
	uint64_t extensions;
	uint64_t bits;
	uint64_t reserved[3];
};

#endif /* LIB_CAPTURE_BACKENDS_XE_UAPI_H */
