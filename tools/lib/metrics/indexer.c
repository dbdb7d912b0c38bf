// SPDX-License-Identifier: MIT
/* Writing the index of a metric file. */

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <isa-l/crc.h>

#include "base/writer.h"
#include "common/c_locale.h"
#include "index.h"
#include "xml.h"

struct indexer {
	struct gp_xml xml;
	struct gp_writer words;
	struct gp_writer texts;
	void *known_texts;		/* a tsearch() tree */
	struct gp_writer registers;	/* that wait to be one record */
	unsigned int set_depth;		/* 0 outside a set */
	unsigned int register_depth;	/* likewise */
	bool has_sets;
};

struct known_text {
	const char *text;
	uint32_t offset;
	char copy[];
};

static int compare_texts(const void *a, const void *b)
{
	return strcmp(((const struct known_text *)a)->text, ((const struct known_text *)b)->text);
}

static void put_word(struct indexer *indexer, uint32_t word)
{
	gp_write(&indexer->words, &word, sizeof(word));
}

/* Names and most values come again and again, so each text is kept once. */
static void put_text(struct indexer *indexer, const char *text)
{
	struct known_text **found = tfind(&(struct known_text){ text }, &indexer->known_texts,
					  compare_texts), *new;
	size_t size = strlen(text) + 1;

	put_word(indexer, found ? (*found)->offset : indexer->texts.used);
	if (found)
		return;

	new = malloc(sizeof(*new) + size);
	if (new) {
		new->text = memcpy(new->copy, text, size);
		new->offset = indexer->texts.used;
	}
	/* Without memory, the text is merely kept again the next time. */
	if (new && !tsearch(new, &indexer->known_texts, compare_texts))
		free(new);
	gp_write(&indexer->texts, text, size);
}

static void begin_record(struct indexer *indexer, enum gp_xml_record_kind kind, size_t pairs)
{
	struct gp_writer *registers = &indexer->registers;

	if (registers->used) {
		put_word(indexer, GP_XML_REGISTERS | registers->used /
				  sizeof(struct gpuperf_register) << GP_XML_KIND_BITS);
		gp_write(&indexer->words, registers->data, registers->used);
		registers->used = 0;
	}
	put_word(indexer, kind | pairs << GP_XML_KIND_BITS);
}

static int index_register(struct indexer *indexer, const char **attributes)
{
	struct gpuperf_register entry;
	int err = gp_mesa_register(&indexer->xml, attributes, &entry);

	if (err)
		return err;
	gp_write(&indexer->registers, &entry, sizeof(entry));
	indexer->register_depth = indexer->xml.depth;
	return 0;
}

static int index_start(struct gp_xml *xml, const char *element, const char **attributes)
{
	struct indexer *indexer = (struct indexer *)xml;
	size_t count = 0;

	if (indexer->set_depth && !indexer->register_depth && !gp_casecmp(element, "register"))
		return index_register(indexer, attributes);
	if (!indexer->set_depth && !gp_casecmp(element, "set"))
		indexer->set_depth = xml->depth;
	indexer->has_sets |= indexer->set_depth != 0;

	while (attributes[count])
		count++;
	if (count / 2 > GP_XML_MAX_ATTRIBUTES)
		return gp_xml_fail(xml, E2BIG, "an index holds at most %d attributes of an element",
				   GP_XML_MAX_ATTRIBUTES);

	begin_record(indexer, GP_XML_START, count / 2);
	put_word(indexer, gp_xml_line(xml));
	put_text(indexer, element);
	for (size_t i = 0; i < count; i++)
		put_text(indexer, attributes[i]);
	return 0;
}

static int index_end(struct gp_xml *xml)
{
	struct indexer *indexer = (struct indexer *)xml;
	bool is_set = xml->depth == indexer->set_depth;

	if (xml->depth == indexer->register_depth) {
		indexer->register_depth = 0;
		return 0;
	}
	begin_record(indexer, GP_XML_END, 0);
	put_word(indexer, is_set ? XML_GetCurrentByteIndex(xml->parser) : 0);
	if (is_set)
		indexer->set_depth = 0;
	return 0;
}

static int write_index(struct indexer *indexer, struct gp_xml_index_head *head, mode_t file_mode)
{
	struct gp_writer *body = &indexer->words, out = {};
	char *name;
	int err;

	head->nr_words = body->used / sizeof(uint32_t);
	head->texts_size = indexer->texts.used;
	gp_write(body, indexer->texts.data, indexer->texts.used);
	if (body->error || indexer->texts.error || indexer->registers.error ||
	    asprintf(&name, "%s" GP_XML_INDEX_SUFFIX, indexer->xml.path) < 0)
		return gp_no_memory();
	head->crc = crc32_gzip_refl(0, (const uint8_t *)body->data, body->used);

	/* It holds all that the file does, so a private file gets a private index. */
	err = gp_file_open(name, GP_FILE_DERIVED | (file_mode & 0004 ? GP_FILE_SERVED : 0),
			   &out.file);
	free(name);
	if (err)
		return err;
	gp_write(&out, head, sizeof(*head));
	gp_write(&out, body->data, body->used);
	err = gp_writer_publish(&out);
	return gp_writer_close(&out) ?: err;
}

static int index_file(struct indexer *indexer)
{
	static const struct gp_xml_handlers handlers = { index_start, index_end };
	struct gp_xml_index_head head = { GP_XML_INDEX_MAGIC };
	struct gp_xml *xml = &indexer->xml;
	struct stat status;
	int err = 0;

	/* A device may have no end to take a checksum up to. */
	if (fstat(fileno(xml->file), &status) || !S_ISREG(status.st_mode))
		return gp_fail(EINVAL, "%s is not a regular file; name a metric file", xml->path);
	if (!gp_xml_index_identify(fileno(xml->file), &head))
		return gp_fail(errno, "cannot read %s: %m", xml->path);

	xml->handlers = &handlers;
	while (!err && xml->file)
		err = gp_xml_read_piece(xml);
	if (!err && !indexer->has_sets)
		return gp_fail(EINVAL, "%s has no <set>; only Mesa's and IGT's files take an index",
			       xml->path);
	return err ?: write_index(indexer, &head, status.st_mode);
}

int gpuperf_index_metric_file(const char *path)
{
	FILE *file = fopen(path, "re");
	struct indexer indexer = {};
	int err;

	if (!file)
		return gp_fail(errno, "cannot open %s: %m", path);

	err = gp_xml_init(&indexer.xml, file, path, &(struct gp_target){}) ?: index_file(&indexer);
	gp_xml_release(&indexer.xml);
	gp_writer_close(&indexer.words);
	gp_writer_close(&indexer.texts);
	gp_writer_close(&indexer.registers);
	tdestroy(indexer.known_texts, free);
	return err;
}
