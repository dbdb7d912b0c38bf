/* SPDX-License-Identifier: MIT */
#ifndef LIB_PEERS_READER_H
#define LIB_PEERS_READER_H

#include <string.h>

#include <gpuperf/metrics.h>

#include "igt.h"
#include "base/source.h"
#include "timeline.h"

#define GP_PEER_BATCH 1024

struct gp_peer_reader {
	struct gpuperf_source source;
	const struct gp_peer *peer;
	struct gp_input *input;

	/* From the head of the file. */
	const struct gpuperf_intel_die *die;
	struct gpuperf_property properties[8];
	struct gpuperf_gpu gpu;
	struct gpuperf_device_info info;
	struct gpuperf_unit_info unit;
	struct gpuperf_sampling sampling;
	struct gpuperf_set *set;
	struct gp_timeline timeline;
	size_t timestamp_offset;

	bool announced;
	bool malformed;		/* or else cut short, if data is left over */
	size_t left_over;
	bool closed;		/* by a correlation, as a whole file is */
	uint64_t reports;
	uint64_t lost;
	uint16_t gap;
	uint64_t gpu_ticks[GP_PEER_BATCH];
	uint64_t time_ns[GP_PEER_BATCH];
};

struct gp_peer_view {
	enum gp_peer_kind kind;
	const uint8_t *payload;
	size_t size;		/* of the whole record */
};

#define gp_peer_notice(reader, format, ...) ({ \
	struct gp_peer_reader *of_ = (reader); \
	gp_source_notice(&of_->source, "%s " format, of_->input->name, ##__VA_ARGS__); })

/* View the record @ahead bytes on. Returns 1, 0 if no sound one is there, or a negative errno. */
int gp_peer_peek(struct gp_peer_reader *reader, size_t ahead, struct gp_peer_view *view);

/* Fill in all that comes from the head of the file. */
int gp_peer_read_head(struct gp_peer_reader *reader, const char *metrics_file);

static inline uint64_t gp_peer_timestamp(const struct gp_peer_reader *reader, const uint8_t *report)
{
	uint64_t timestamp;

	memcpy(&timestamp, report + reader->timestamp_offset, sizeof(timestamp));
	return timestamp & reader->timeline.mask;
}

#endif /* LIB_PEERS_READER_H */
