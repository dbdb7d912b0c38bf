/* SPDX-License-Identifier: MIT */
/* The files of IGT's i915-perf-recorder and xe-perf-recorder, which differ only in numbering. */
#ifndef LIB_PEERS_PEER_H
#define LIB_PEERS_PEER_H

#include <gpuperf/intel_platforms.h>
#include <gpuperf/source.h>

#include "base/input.h"

#define GP_PEER_VERSION 1

enum gp_peer_kind {
	GP_PEER_UNKNOWN,
	GP_PEER_SAMPLE,
	GP_PEER_REPORT_LOST,
	GP_PEER_BUFFER_LOST,
	GP_PEER_HEADER,
	GP_PEER_DEVICE,
	GP_PEER_TOPOLOGY,
	GP_PEER_CORRELATION,
	GP_PEER_EXTRA,
	GP_PEER_KINDS
};

struct gp_peer {
	const char *name;
	const char *metrics_folder;
	uint32_t types[GP_PEER_KINDS];
	uint8_t formats[GPUPERF_FORMAT_STALL_PVC];	/* its numbers, by gpuperf's */
};

extern const struct gp_peer gp_i915_perf, gp_xe_perf;

struct gp_peer_record {
	uint32_t type;
	uint16_t reserved;
	uint16_t size;		/* with this header */
};

struct gp_peer_header {
	uint32_t version;
	uint32_t reserved;
};

struct gp_peer_device {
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

/* Three bitmaps follow: slices at 0, and the other two at their offsets. */
struct gp_peer_topology {
	uint16_t flags;
	uint16_t slices;
	uint16_t cores_per_slice;
	uint16_t eus_per_core;
	uint16_t core_offset;
	uint16_t core_stride;
	uint16_t eu_offset;
	uint16_t eu_stride;
};

struct gp_peer_correlation {
	uint64_t time_ns;
	uint64_t engine_ticks;
};

/* gpuperf's own record, which IGT's readers skip: an export still says that it is simulated. */
struct gp_peer_extra {
	uint32_t device_flags;
	uint32_t clock;
	uint64_t period_ns;
	uint64_t tick_hz;
};

/* The cores of a GPU, numbered through all its slices, and the EUs that each has. */
struct gp_peer_cores {
	uint64_t mask[2];
	uint64_t eus;
};

/* The peer whose files start with these bytes, or NULL. */
const struct gp_peer *gp_peer_of(const uint8_t *data, size_t size);
enum gp_peer_kind gp_peer_kind(const struct gp_peer *peer, uint32_t type);

/* Report ticks for each engine tick. */
static inline unsigned int gp_peer_tick_ratio(const struct gpuperf_intel_die *die)
{
	return gpuperf_intel_platform(die)->oa_counts_crystal ? 2 : 1;
}

/* Returns false if the bitmaps do not fit the payload, or show no EU. */
bool gp_peer_topology_read(const uint8_t *payload, size_t size, struct gp_peer_cores *cores);

#define GP_PEER_TOPOLOGY_MAX 512

/* Returns the size of the payload, which must start as zeros. */
size_t gp_peer_topology_write(const struct gpuperf_intel_platform *platform,
			      const struct gp_peer_cores *cores, uint8_t *payload);

/* Make a source of a peer's file. It takes @input, even if it fails. */
int gp_peer_open(const struct gp_peer *peer, struct gp_input *input, const char *metrics_file,
		 struct gpuperf_source **source);

#endif /* LIB_PEERS_PEER_H */
