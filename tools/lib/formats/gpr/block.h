/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_GPR_BLOCK_H
#define LIB_FORMATS_GPR_BLOCK_H

#include <zstd.h>

#include "base/input.h"
#include "base/writer.h"
#include "format.h"

/* Room for a block of any size. Its pages cost nothing until they are used. */
struct gp_block {
	struct gp_block_header header;
	uint8_t payload[GP_BLOCK_MAX];
};

/* Pad the payload that follows @header, and fill the header in. */
void gp_block_seal(struct gp_block_header *header, enum gp_block_type type, uint16_t flags,
		   size_t size);

/* Returns @packed, or @plain if that is no larger. */
const struct gp_block_header *gp_block_compress(ZSTD_CCtx *zstd,
						const struct gp_block_header *plain,
						struct gp_block *packed);

/* What a block holds, for those who keep or find it without unpacking it. */
struct gp_block_about {
	unsigned int stream;
	unsigned int sampling;
	uint32_t reports;
	/* The earliest and latest time of those, or the time of a moment. */
	uint64_t first_ns;
	uint64_t last_ns;
	/* If it is one lasting fact, that fact's kind and id, with the top bit set. */
	uint64_t lasting;
};

struct gp_block_writer {
	struct gp_writer *out;
	struct gp_index *index;
	uint64_t offset;
	uint64_t blocks;
};

/* Write the file's header. */
struct gp_block_writer gp_block_writer_start(struct gp_writer *out, struct gp_index *index);
void gp_block_write(struct gp_block_writer *writer, const struct gp_block_header *header,
		    const struct gp_block_about *about);

/* Write a block whose payload is one small head. */
void gp_block_write_head(struct gp_block_writer *writer, enum gp_block_type type, const void *head,
			 size_t size);

void gp_block_write_end(struct gp_block_writer *writer);

struct gp_block_reader {
	struct gp_input *input;
	ZSTD_DCtx *zstd;
	uint8_t *plain;
	uint64_t damaged;	/* bytes that were passed over */
	uint64_t first_damage;	/* the offset of the first */
	size_t partial;		/* bytes of a block that the data ends in */
};

struct gp_payload {
	uint16_t type;		/* 0 if its flags are unknown */
	bool optional;
	bool by_column;
	const uint8_t *data;	/* aligned to 8 bytes */
	size_t size;
};

/* Find the next whole block. Returns 1, 0 at the end of the data, or a negative errno. */
int gp_block_read(struct gp_block_reader *reader, struct gp_payload *payload);
void gp_block_reader_free(struct gp_block_reader *reader);

/* Returns false unless a sound block that is not compressed lies at exactly @offset. */
bool gp_block_read_at(struct gp_input *input, uint64_t offset, struct gp_payload *payload);

/* Copy the head that starts a payload and step over it, a later release's fields included. */
bool gp_take_head(struct gp_payload *payload, void *head, size_t known);

#endif /* LIB_FORMATS_GPR_BLOCK_H */
