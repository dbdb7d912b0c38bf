/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_IGT_READER_H
#define LIB_FORMATS_IGT_READER_H

#include <string.h>

#include <gpuperf/metrics.h>

#include "base/input.h"
#include "base/source.h"
#include "clock.h"
#include "igt.h"

#define GP_IGT_BATCH 1024
#define GP_IGT_MAX_REPORT 576

struct gp_igt_reader {
	struct gpuperf_source source;
	const struct gp_igt_dialect *dialect;
	struct gp_input *input;

	/* From the head of the file. */
	const struct gpuperf_intel_die *die;
	struct gpuperf_property properties[9];
	struct gpuperf_gpu gpu;
	struct gpuperf_device_info info;
	struct gpuperf_unit_info unit;
	struct gpuperf_sampling sampling;
	struct gpuperf_set *set;
	struct gp_igt_clock clock;
	size_t timestamp_offset;

	bool announced;
	bool malformed;		/* or else cut short, if data is left over */
	size_t left_over;
	bool closed;		/* by a correlation, as a whole file is */
	uint64_t reports;
	uint64_t copies;
	/* What is missing before the next report. */
	uint64_t lost;
	uint64_t missed;
	uint16_t gap;
	bool gap_is_counted;	/* by a record of ours, so it needs no estimate */
	/* The last record, if it was a sample. */
	bool has_previous;
	uint8_t previous[GP_IGT_MAX_REPORT];
	uint64_t gpu_ticks[GP_IGT_BATCH];
	uint64_t time_ns[GP_IGT_BATCH];
};

struct gp_igt_view {
	enum gp_igt_kind kind;
	const uint8_t *payload;
	size_t size;		/* of the whole record */
};

#define gp_igt_notice(reader, format, ...) ({ \
	struct gp_igt_reader *of_ = (reader); \
	gp_source_notice(&of_->source, "%s " format, of_->input->name, ##__VA_ARGS__); })

/* View the record @ahead bytes on. Returns 1, 0 if no sound one is there, or a negative errno. */
int gp_igt_peek(struct gp_igt_reader *reader, size_t ahead, struct gp_igt_view *view);

/* Fill in all that comes from the head of the file. */
int gp_igt_read_head(struct gp_igt_reader *reader, const char *metrics_file);

static inline uint64_t gp_igt_timestamp(const struct gp_igt_reader *reader, const uint8_t *report)
{
	uint64_t timestamp;

	memcpy(&timestamp, report + reader->timestamp_offset, sizeof(timestamp));
	return timestamp & reader->clock.line.mask;
}

#endif /* LIB_FORMATS_IGT_READER_H */
