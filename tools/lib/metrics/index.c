// SPDX-License-Identifier: MIT
/* Reading an index. It is trusted no more than the metric file beside it. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <isa-l/crc.h>

#include "index.h"

#define PIECE_SIZE (64 << 10)

/* The most that the shortest elements can swell by. */
#define MAX_GROWTH 8

struct gp_xml_index {
	const uint32_t *next;
	const uint32_t *end;
	uint32_t texts_size;
	uint32_t words[];		/* and then the texts */
};

bool gp_xml_index_identify(int fd, struct gp_xml_index_head *head)
{
	uint8_t *piece = malloc(PIECE_SIZE);
	ssize_t got = -1;

	head->file_size = 0;
	head->file_crc = 0;
	while (piece && (got = pread(fd, piece, PIECE_SIZE, head->file_size)) > 0) {
		head->file_crc = crc32_gzip_refl(head->file_crc, piece, got);
		head->file_size += got;
	}
	free(piece);
	return !got;
}

static const char *text_at(const struct gp_xml_index *index, uint32_t offset)
{
	return offset < index->texts_size ? (const char *)index->end + offset : NULL;
}

/* Returns the record's words after the first, or NULL if it does not fit. */
static const uint32_t *take_record(struct gp_xml_index *index, enum gp_xml_record_kind *kind,
				   uint32_t *pairs)
{
	static const size_t fixed_words[1 << GP_XML_KIND_BITS] = {
		[GP_XML_START] = 3, [GP_XML_END] = 2, [GP_XML_REGISTERS] = 1,
	};
	const uint32_t *first = index->next;
	size_t size;

	*kind = *first % (1 << GP_XML_KIND_BITS);
	*pairs = *first >> GP_XML_KIND_BITS;
	size = fixed_words[*kind] + 2 * (size_t)*pairs;
	if (!fixed_words[*kind] || size > (size_t)(index->end - first))
		return NULL;
	index->next += size;
	return first + 1;
}

int gp_xml_index_next(struct gp_xml_index *index, struct gp_xml_record *record)
{
	const uint32_t *words;
	uint32_t pairs;

	if (index->next == index->end)
		return 0;
	words = take_record(index, &record->kind, &pairs);
	if (!words)
		return -EBADMSG;

	record->registers = words;
	record->nr_registers = pairs;
	if (record->kind != GP_XML_START)
		return 1;

	record->line = *words++;
	record->element = text_at(index, *words++);
	if (!record->element || pairs > GP_XML_MAX_ATTRIBUTES)
		return -EBADMSG;
	for (size_t i = 0; i < 2UL * pairs; i++) {
		record->attributes[i] = text_at(index, words[i]);
		if (!record->attributes[i])
			return -EBADMSG;
	}
	record->attributes[2UL * pairs] = NULL;
	return 1;
}

static bool seek_past_end(struct gp_xml_index *index, uint64_t offset)
{
	enum gp_xml_record_kind kind;
	const uint32_t *words;
	uint32_t pairs;

	while (index->next < index->end && (words = take_record(index, &kind, &pairs)))
		if (kind == GP_XML_END && *words == offset)
			return true;
	return false;
}

/* In a shared folder, anyone can put an index with other registers beside another's file. */
static bool has_trusted_owner(int fd, int file_fd)
{
	struct stat index, file;

	return !fstat(fd, &index) && !fstat(file_fd, &file) &&
	       (index.st_uid == file.st_uid || index.st_uid == geteuid() || !index.st_uid);
}

static struct gp_xml_index *read_index(int fd, int file_fd)
{
	struct gp_xml_index_head head, found;
	struct gp_xml_index *index;
	uint64_t size;

	if (read(fd, &head, sizeof(head)) != sizeof(head) ||
	    memcmp(head.magic, GP_XML_INDEX_MAGIC, sizeof(head.magic)) != 0 ||
	    !gp_xml_index_identify(file_fd, &found) || found.file_size != head.file_size ||
	    found.file_crc != head.file_crc)
		return NULL;

	size = head.nr_words * sizeof(uint32_t) + head.texts_size;
	if (!head.texts_size || size / MAX_GROWTH > head.file_size)
		return NULL;
	index = malloc(sizeof(*index) + size);
	if (!index)
		return NULL;

	*index = (struct gp_xml_index){
		index->words, index->words + head.nr_words, head.texts_size
	};
	if (read(fd, index->words, size) == (ssize_t)size &&
	    crc32_gzip_refl(0, (const uint8_t *)index->words, size) == head.crc &&
	    !*text_at(index, head.texts_size - 1))
		return index;
	free(index);
	return NULL;
}

struct gp_xml_index *gp_xml_index_open(const char *path, int fd, uint64_t offset)
{
	struct gp_xml_index *index;
	char name[PATH_MAX];
	int index_fd;

	if (fd < 0 || snprintf(name, sizeof(name), "%s" GP_XML_INDEX_SUFFIX, path) >= PATH_MAX)
		return NULL;
	index_fd = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (index_fd < 0)
		return NULL;
	index = has_trusted_owner(index_fd, fd) ? read_index(index_fd, fd) : NULL;
	close(index_fd);

	if (index && seek_past_end(index, offset))
		return index;
	free(index);
	return NULL;
}
