// SPDX-License-Identifier: MIT
/* The container: framing, checksums and compression, whatever the blocks hold. */

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "block.h"
#include "index.h"

/* The fastest level that still codes entropy: a recorder must keep up. */
#define ZSTD_LEVEL	1

#define SEARCH_WINDOW	(64 << 10)

static void set_checksums(struct gp_block_header *header)
{
	memset((uint8_t *)(header + 1) + header->size, 0, gp_padded(header->size) - header->size);
	header->payload_crc = gp_payload_crc(header);
	header->header_crc = gp_header_crc(header);
}

void gp_block_seal(struct gp_block_header *header, enum gp_block_type type, uint16_t flags,
		   size_t size)
{
	*header = (struct gp_block_header){
		.sync = GP_BLOCK_SYNC,
		.type = type,
		.flags = flags | (type > GP_BLOCK_END ? GP_BLOCK_OPTIONAL : 0),
		.size = size,
		.plain_size = size,
	};
	set_checksums(header);
}

const struct gp_block_header *gp_block_compress(ZSTD_CCtx *zstd,
						const struct gp_block_header *plain,
						struct gp_block *packed)
{
	size_t size = ZSTD_compressCCtx(zstd, packed->payload, plain->size, plain + 1, plain->size,
					ZSTD_LEVEL);

	if (ZSTD_isError(size))
		return plain;

	packed->header = *plain;
	packed->header.flags |= GP_BLOCK_ZSTD;
	packed->header.size = size;
	set_checksums(&packed->header);
	return &packed->header;
}

struct gp_block_writer gp_block_writer_start(struct gp_writer *out, struct gp_index *index)
{
	struct gp_file_header header = { .version = GP_VERSION };

	memcpy(header.magic, GP_MAGIC, sizeof(header.magic));
	gp_write(out, &header, sizeof(header));
	return (struct gp_block_writer){ out, index, sizeof(header) };
}

static void append_block(struct gp_block_writer *writer, const struct gp_block_header *header)
{
	gp_write(writer->out, header, gp_block_size(header));
	gp_writer_spill(writer->out);
	writer->offset += gp_block_size(header);
	writer->blocks++;
}

static void append_index_if_due(struct gp_block_writer *writer, bool last)
{
	const struct gp_block_header *index = gp_index_take(writer->index, writer->offset, last);

	if (index)
		append_block(writer, index);
}

void gp_block_write(struct gp_block_writer *writer, const struct gp_block_header *header,
		    const struct gp_block_about *about)
{
	append_index_if_due(writer, false);
	gp_index_add(writer->index, writer->offset, header->type, about);
	append_block(writer, header);
}

void gp_block_write_head(struct gp_block_writer *writer, enum gp_block_type type, const void *head,
			 size_t size)
{
	struct gp_block_header block[4];

	memcpy(block + 1, head, size);
	gp_block_seal(block, type, 0, size);
	gp_block_write(writer, block, &(struct gp_block_about){});
}

void gp_block_write_end(struct gp_block_writer *writer)
{
	struct gp_end_head end = { .size = sizeof(end) };

	append_index_if_due(writer, true);
	end.blocks = writer->blocks;
	gp_block_write_head(writer, GP_BLOCK_END, &end, sizeof(end));
}

static bool is_header(const uint8_t *data, struct gp_block_header *header)
{
	memcpy(header, data, sizeof(*header));
	return header->sync == GP_BLOCK_SYNC && header->header_crc == gp_header_crc(header) &&
	       header->size <= GP_BLOCK_MAX && header->plain_size <= GP_BLOCK_MAX;
}

static void skip_damage(struct gp_block_reader *reader, size_t size)
{
	if (!reader->damaged)
		reader->first_damage = reader->input->offset;
	reader->damaged += size;
	gp_input_skip(reader->input, size);
}

/* Move to the next sound header, at any offset: bytes may have been dropped or added. */
static int find_header(struct gp_block_reader *reader, struct gp_block_header *header)
{
	for (size_t want = sizeof(*header);; want = SEARCH_WINDOW) {
		const uint8_t *data;
		ssize_t have = gp_input_peek(reader->input, want, &data);
		size_t at = 0;

		if (have < (ssize_t)sizeof(*header)) {
			reader->partial = have < 0 ? 0 : have;
			return have < 0 ? (int)have : 0;
		}

		while (at + sizeof(*header) <= (size_t)have && !is_header(data + at, header))
			at++;
		if (at)
			skip_damage(reader, at);
		if (at + sizeof(*header) <= (size_t)have) {
			if ((uintptr_t)(data + at) % 8)
				gp_input_align(reader->input);
			return 1;
		}
	}
}

/* The payload as it is stored. Returns whether it matches its checksum. */
static bool find_payload(const struct gp_block_header *header, struct gp_payload *payload)
{
	uint16_t columns = header->type == GP_BLOCK_REPORTS ? GP_BLOCK_COLUMNS : 0;
	bool known = !(header->flags & ~(GP_BLOCK_OPTIONAL | GP_BLOCK_ZSTD | columns));

	*payload = (struct gp_payload){
		.type = known ? header->type : 0,
		.optional = header->flags & GP_BLOCK_OPTIONAL,
		.by_column = header->flags & GP_BLOCK_COLUMNS,
		.data = (const uint8_t *)(header + 1),
		.size = header->size,
	};
	return header->payload_crc == gp_payload_crc(header);
}

/* Returns 1, 0 if the payload is not what its header says, or a negative errno. */
static int unpack_payload(struct gp_block_reader *reader, const struct gp_block_header *header,
			  struct gp_payload *payload)
{
	if (!find_payload(header, payload))
		return 0;
	if (!payload->type || !(header->flags & GP_BLOCK_ZSTD))
		return 1;

	reader->zstd = reader->zstd ?: ZSTD_createDCtx();
	reader->plain = reader->plain ?: malloc(GP_BLOCK_MAX);
	if (!reader->zstd || !reader->plain)
		return gp_no_memory();

	payload->data = reader->plain;
	payload->size = ZSTD_decompressDCtx(reader->zstd, reader->plain, header->plain_size,
					    header + 1, header->size);
	return payload->size == header->plain_size;
}

int gp_block_read(struct gp_block_reader *reader, struct gp_payload *payload)
{
	struct gp_block_header header;
	int ret;

	while ((ret = find_header(reader, &header)) > 0) {
		size_t size = gp_block_size(&header);
		const uint8_t *data;
		ssize_t have = gp_input_peek(reader->input, size, &data);

		if (have < (ssize_t)size) {
			reader->partial = have < 0 ? 0 : have;
			return have < 0 ? (int)have : 0;
		}

		ret = unpack_payload(reader, (const struct gp_block_header *)data, payload);
		if (ret) {
			gp_input_skip(reader->input, size);
			break;
		}
		skip_damage(reader, size);
	}
	return ret;
}

void gp_block_reader_free(struct gp_block_reader *reader)
{
	ZSTD_freeDCtx(reader->zstd);
	free(reader->plain);
	gp_input_close(reader->input);
}

bool gp_block_read_at(struct gp_input *input, uint64_t offset, struct gp_payload *payload)
{
	struct gp_block_header header;
	const uint8_t *data;

	gp_input_seek(input, offset);
	return gp_input_peek(input, sizeof(header), &data) >= (ssize_t)sizeof(header) &&
	       is_header(data, &header) && !(header.flags & GP_BLOCK_ZSTD) &&
	       gp_input_peek(input, gp_block_size(&header), &data) >=
	       (ssize_t)gp_block_size(&header) &&
	       find_payload((const struct gp_block_header *)data, payload);
}

bool gp_take_head(struct gp_payload *payload, void *head, size_t known)
{
	uint32_t size;

	if (payload->size < known)
		return false;

	memcpy(head, payload->data, known);
	memcpy(&size, head, sizeof(size));
	if (size < known || size > payload->size || size % 8)
		return false;

	payload->data += size;
	payload->size -= size;
	return true;
}
