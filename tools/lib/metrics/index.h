/* SPDX-License-Identifier: MIT */
/*
 * The index of a metric file: its elements as expat found them, to be read again in a fraction of
 * the time. It holds nothing of any GPU, and is used only if the file still has its checksum.
 *
 * After the head come the records, in 32-bit words, and then the texts, which records give as
 * offsets. A record's first word holds its kind, and above that a count of the pairs that end it.
 */
#ifndef LIB_METRICS_INDEX_H
#define LIB_METRICS_INDEX_H

#include <stdbool.h>
#include <stdint.h>

#define GP_XML_INDEX_SUFFIX	".index"
#define GP_XML_INDEX_MAGIC	"GPXMLIX1"
#define GP_XML_KIND_BITS	2
#define GP_XML_MAX_ATTRIBUTES	64

enum gp_xml_record_kind {
	/* The line, the element's name, and a name and a value for each attribute. */
	GP_XML_START,
	/* For a set, the offset in the file at which expat told of its end; otherwise 0. */
	GP_XML_END,
	/* Whole <register> elements, as an address and a value each. They are most of a file. */
	GP_XML_REGISTERS,
};

struct gp_xml_index_head {
	char magic[8];
	uint32_t file_size;
	uint32_t file_crc;
	uint32_t nr_words;
	uint32_t texts_size;
	uint32_t crc;			/* of the records and the texts */
};

struct gp_xml_record {
	enum gp_xml_record_kind kind;
	uint32_t line;
	const char *element;
	const char *attributes[2 * GP_XML_MAX_ATTRIBUTES + 1];
	const uint32_t *registers;
	uint32_t nr_registers;
};

struct gp_xml_index;

/* Fill in what @head says of the file. Returns false if @fd cannot be read from its start. */
bool gp_xml_index_identify(int fd, struct gp_xml_index_head *head);

/*
 * The index of @path, which is open as @fd, from just after the set that ends at @offset.
 * Returns NULL unless there is a sound one that fits. Release it with free().
 */
struct gp_xml_index *gp_xml_index_open(const char *path, int fd, uint64_t offset);

/* Returns 1, 0 at the end, or -EBADMSG with no message. */
int gp_xml_index_next(struct gp_xml_index *index, struct gp_xml_record *record);

#endif /* LIB_METRICS_INDEX_H */
