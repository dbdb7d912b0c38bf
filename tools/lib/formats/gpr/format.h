/* SPDX-License-Identifier: MIT */
/*
 * gpuperf's recording format. Documentation/recording-format.rst is the
 * specification, and files in users' hands depend on every line of both.
 */
#ifndef LIB_FORMATS_GPR_FORMAT_H
#define LIB_FORMATS_GPR_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#include <isa-l/crc.h>

#include "formats/select.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read in place");

#define GP_MAGIC		"\x89GPUPERF\r\n\x1a\n"
#define GP_MAGIC_SIZE		12
#define GP_VERSION		2

struct gp_file_header {
	char magic[GP_MAGIC_SIZE];
	uint32_t version;
};

#define GP_BLOCK_SYNC		0xb10c9ef7U
#define GP_BLOCK_MAX		(4U << 20)

/* Limits on what a reader must keep, beside GP_MAX_SAMPLINGS. */
#define GP_MAX_DESCRIPTIONS	(32U << 20)
#define GP_MAX_FACTS		1024	/* in one block */

/* The recorder cuts a longer name or note. */
#define GP_MAX_TEXT		1024

enum gp_block_type {
	GP_BLOCK_SAMPLING = 1,
	GP_BLOCK_REPORTS = 2,
	GP_BLOCK_CLOCK = 3,
	GP_BLOCK_MARKER = 4,
	GP_BLOCK_NOTE = 5,
	GP_BLOCK_TRIMMED = 6,
	GP_BLOCK_END = 7,
	/* From here on, blocks are optional. */
	GP_BLOCK_SPAN_BEGIN = 8,
	GP_BLOCK_SPAN_PROGRESS = 9,
	GP_BLOCK_SPAN_END = 10,
	GP_BLOCK_FACTS = 11,
	GP_BLOCK_INDEX = 12,
};

/* The block that holds each type of event. */
static const uint8_t gp_event_blocks[] = {
	[GPUPERF_EVENT_SAMPLING] = GP_BLOCK_SAMPLING,
	[GPUPERF_EVENT_REPORTS] = GP_BLOCK_REPORTS,
	[GPUPERF_EVENT_CLOCK] = GP_BLOCK_CLOCK,
	[GPUPERF_EVENT_MARKER] = GP_BLOCK_MARKER,
	[GPUPERF_EVENT_BEGIN] = GP_BLOCK_SPAN_BEGIN,
	[GPUPERF_EVENT_PROGRESS] = GP_BLOCK_SPAN_PROGRESS,
	[GPUPERF_EVENT_END] = GP_BLOCK_SPAN_END,
	[GPUPERF_EVENT_FACTS] = GP_BLOCK_FACTS,
};

enum gp_block_flags {
	/* A reader that does not know the block's type or flags may skip it. */
	GP_BLOCK_OPTIONAL = 1 << 0,
	GP_BLOCK_ZSTD = 1 << 1,
	/* Reports and their times are packed by column. */
	GP_BLOCK_COLUMNS = 1 << 2,
};

struct gp_block_header {
	uint32_t sync;
	uint16_t type;
	uint16_t flags;
	uint32_t size;		/* of the stored payload, without its padding */
	uint32_t plain_size;
	uint32_t payload_crc;	/* of the stored payload, with its padding */
	uint32_t header_crc;
};

/* Each of these starts a payload with its own size, so that it can grow. */

/* Then, for each of @count reports: all the reports, all the ticks, all the times. */
struct gp_reports_head {
	uint32_t size;
	uint32_t sampling;
	uint64_t index;		/* reports of the sampling's stream that were recorded before */
	uint64_t lost;
	uint64_t missed;
	uint32_t count;
	uint16_t gap;
	uint16_t flags;
};

/* A clock pair, a moment of the span, or a marker, whose name follows. */
struct gp_moment_head {
	uint32_t size;
	uint32_t sampling;
	uint64_t gpu_ticks;
	uint64_t time_ns;
	uint32_t tag;
	uint16_t gap;
	uint16_t reserved;
};

/* Then @count facts. */
struct gp_facts_head {
	uint32_t size;
	uint32_t sampling;
	uint32_t count;
	uint32_t reserved;
};

/* A flight recorder let go of the stream's first @index reports. */
struct gp_trimmed_head {
	uint32_t size;
	uint32_t stream;
	uint64_t index;
};

/* An index follows once this much has been written since the last. */
#define GP_SECTION_SIZE		(4U << 20)

/* No block of the section may be passed over, as when a span begins or ends in it. */
#define GP_INDEX_WHOLE		1

/* Then the entries, and the offsets from @start of the blocks that every reader needs. */
struct gp_index_head {
	uint32_t size;
	uint32_t flags;
	uint64_t start;		/* of the section */
	uint64_t offset;	/* of this block, which ends it */
	uint64_t previous;	/* of the index block before, or 0 */
	uint32_t nr_entries;
	uint32_t nr_needed;
};

/* A sampling's reports in the section. Their times count from the start of their span. */
struct gp_index_entry {
	uint32_t sampling;
	uint32_t reserved;
	uint64_t first_ns;
	uint64_t last_ns;
};

struct gp_end_head {
	uint32_t size;
	uint32_t reserved;
	uint64_t blocks;	/* before this one */
};

static inline size_t gp_padded(size_t size)
{
	return (size + 7) & ~(size_t)7;
}

static inline size_t gp_block_size(const struct gp_block_header *header)
{
	return sizeof(*header) + gp_padded(header->size);
}

static inline uint32_t gp_payload_crc(const struct gp_block_header *header)
{
	return crc32_gzip_refl(0, (const uint8_t *)(header + 1), gp_padded(header->size));
}

static inline uint32_t gp_header_crc(const struct gp_block_header *header)
{
	return crc32_gzip_refl(0, (const uint8_t *)header,
			       offsetof(struct gp_block_header, header_crc));
}

#endif /* LIB_FORMATS_GPR_FORMAT_H */
