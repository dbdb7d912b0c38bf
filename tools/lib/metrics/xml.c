// SPDX-License-Identifier: MIT
/* What the two dialects of metric XML share: expat, limits, formats and registers. */

#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <gpuperf/intel_platforms.h>

#include "common/c_locale.h"
#include "index.h"
#include "program.h"
#include "usage.h"
#include "xml.h"
#include "base/array.h"

#define PIECE_SIZE	(64 << 10)
#define MAX_FILE_MIB	256
#define MAX_TAG_MIB	1
#define MAX_NESTING	32
#define MAX_SETS	16384

#define PIECES_BEFORE_INDEX 2UL

const char *gp_xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (gp_lower(**attributes) == gp_lower(*name) && !gp_casecmp(*attributes, name))
			return attributes[1];
	return NULL;
}

bool gp_is_word(const char *text, const char *word)
{
	size_t length = text ? gp_trim(&text) : 0;

	return length == strlen(word) && (!length || !gp_ncasecmp(text, word, length));
}

int gp_xml_check_chip(struct gp_xml *xml, const char *chip)
{
	const struct gpuperf_device_info *info = xml->target.gpu->info;

	if (gp_is_word(chip, "") || gp_chip_matches(xml->target.gpu, chip))
		return 0;
	return gp_xml_fail(xml, EINVAL,
			   "these sets are for %s, but the GPU is %.32s; it needs oa-%.32s.xml",
			   chip, info->platform, info->chip);
}

uint32_t gp_xml_format(const struct gp_xml *xml, const char *name)
{
	const struct gpuperf_device_info *info = xml->target.gpu->info;
	const struct gpuperf_intel_die *die = gpuperf_intel_die(info->device_id);
	const struct gpuperf_intel_platform *platform;
	bool pec;

	if (info->flags & GPUPERF_DEVICE_NO_COUNTERS)
		return gp_is_word(name, GP_USAGE_SET) ? GPUPERF_FORMAT_USAGE : 0;
	if (info->vendor_id == GP_AMD_VENDOR_ID)
		return gp_is_word(name, "") || gp_is_word(name, "SPM") ? GPUPERF_FORMAT_SPM : 0;
	if (!die)
		return 0;

	platform = gpuperf_intel_platform(die);
	pec = platform->oag_format == GPUPERF_FORMAT_PEC64U64;
	if (gp_is_word(name, "") || gp_is_word(name, pec ? "576B_PEC64LL" : "256B_GENERIC_NOA16"))
		return platform->oag_format;
	if (platform->oam_format && gp_is_word(name, "128B_MPEC8_NOA16"))
		return GPUPERF_FORMAT_MPEC8U32_B8_C8;
	if (platform->oam_format && gp_is_word(name, "192B_MPEC8LL_NOA16"))
		return GPUPERF_FORMAT_MPEC8U64_B8_C8;

	for (uint32_t id = 1; id < GPUPERF_FORMAT_STALL_PVC; id++)
		if (gp_is_word(name, gpuperf_intel_format(id)->name))
			return id;
	return 0;
}

int gp_xml_open_set(struct gp_xml *xml, const char *symbol, const char *name,
		    const char *guid)
{
	if (xml->def)
		return gp_xml_fail(xml, EINVAL, "a set lies inside set %s",
				   xml->def->symbol);
	if (gp_is_word(symbol, ""))
		return gp_xml_fail(xml, EINVAL, "the set has no symbol name");
	if (xml->nr_defs + xml->nr_unusable == MAX_SETS)
		return gp_xml_fail(xml, E2BIG, "the file has more than %d sets", MAX_SETS);

	xml->def = gp_definition_new(xml->path, symbol, name, guid);
	if (!xml->def)
		return gp_no_memory();
	xml->def->line = gp_xml_line(xml);
	xml->def_depth = xml->depth;
	xml->skip_registers = false;
	return 0;
}

int gp_xml_append(struct gp_xml *xml, struct gp_definition *def)
{
	struct gp_definition ***list = def->unusable ? &xml->unusable : &xml->defs;
	size_t *count = def->unusable ? &xml->nr_unusable : &xml->nr_defs;

	if (!gp_extend(list, *count)) {
		gp_definition_put(def);
		return gp_no_memory();
	}
	(*list)[(*count)++] = def;
	return 0;
}

static int close_set(struct gp_xml *xml)
{
	int err = xml->def->mdapi ? gp_mdapi_finish_set(xml) : 0;
	struct gp_definition *def = xml->def;

	if (err)
		return err;
	xml->def = NULL;
	return gp_xml_append(xml, def);
}

/* Returns 1, 0 or a negative errno. Guessing at a condition could program the wrong events. */
static int test_condition(struct gp_xml *xml, const char *equation)
{
	struct gp_program program;
	int ret;

	if (gp_is_word(equation, ""))
		return 1;

	ret = gp_program_init(&program, xml->def, &xml->target);
	if (ret)
		return ret;
	ret = gp_compile_condition(&program, equation, gp_xml_line(xml));
	gp_program_release(&program);
	if (ret != GP_ABSENT)
		return ret;

	xml->def->unusable = "depends on a fact about the GPU that is not known";
	return 0;
}

int gp_xml_set_condition(struct gp_xml *xml, const char *equation)
{
	int ret = test_condition(xml, equation);

	if (!ret && !xml->def->unusable)
		xml->def->unusable = "needs hardware that this GPU lacks";
	return ret < 0 ? ret : 0;
}

int gp_xml_register_condition(struct gp_xml *xml, const char *equation)
{
	int ret = test_condition(xml, equation);

	xml->skip_registers = !ret;
	return ret < 0 ? ret : 0;
}

/* Always hexadecimal, with or without its 0x. */
static int parse_word(struct gp_xml *xml, const char *text, const char *what, uint32_t *word)
{
	unsigned long long value;
	char *end;

	if (!text)
		return gp_xml_fail(xml, EINVAL, "the register has no %s", what);

	value = strtoull(text, &end, 16);
	if (end == text || end[strspn(end, GP_BLANKS)] || value > UINT32_MAX)
		return gp_xml_fail(xml, EINVAL,
				   "the register's %s, '%s', is not a 32-bit hexadecimal number",
				   what, text);
	*word = value;
	return 0;
}

int gp_xml_register(struct gp_xml *xml, const char *offset, const char *value,
		    struct gpuperf_register *entry)
{
	return parse_word(xml, offset, "address", &entry->offset) ?:
	       parse_word(xml, value, "value", &entry->value);
}

static int start_element(struct gp_xml *xml, const char *element, const char **attributes)
{
	if (xml->def ? xml->def->mdapi : !gp_mesa_has_element(element))
		return gp_mdapi_start(xml, element, attributes);
	return gp_mesa_start(xml, element, attributes);
}

/* Checking an index takes as long as parsing a few pieces, so the first sets do without. */
static void seek_index(struct gp_xml *xml)
{
	if (xml->index_sought || xml->fed <= PIECES_BEFORE_INDEX * PIECE_SIZE)
		return;
	xml->index_sought = true;
	xml->index = gp_xml_index_open(xml->path, fileno(xml->file),
				       XML_GetCurrentByteIndex(xml->parser));
}

static int end_element(struct gp_xml *xml)
{
	if (!xml->def || xml->depth != xml->def_depth)
		return 0;
	seek_index(xml);
	return close_set(xml);
}

static const struct gp_xml_handlers set_handlers = { start_element, end_element };

static int descend(struct gp_xml *xml, const char *element, const char **attributes)
{
	if (++xml->depth > MAX_NESTING)
		return gp_xml_fail(xml, E2BIG, "elements nest more than %d deep", MAX_NESTING);
	return xml->handlers->start(xml, element, attributes);
}

static int ascend(struct gp_xml *xml)
{
	int err = xml->handlers->end(xml);

	xml->depth--;
	return err;
}

static void stop_expat_if_due(struct gp_xml *xml, int err)
{
	xml->error = err;
	if (err || xml->index)
		XML_StopParser(xml->parser, XML_FALSE);
}

static void on_start(void *data, const char *element, const char **attributes)
{
	struct gp_xml *xml = data;

	if (!xml->error)
		stop_expat_if_due(xml, descend(xml, element, attributes));
}

static void on_end(void *data, const char *element)
{
	struct gp_xml *xml = data;

	if (!xml->error)
		stop_expat_if_due(xml, ascend(xml));
}

/* Entities and attribute defaults both let a small file swell, and both need a DTD. */
static void on_doctype(void *data, const char *name, const char *system, const char *public,
		       int has_subset)
{
	struct gp_xml *xml = data;

	if (has_subset || system)
		stop_expat_if_due(xml, gp_xml_fail(xml, EINVAL, "a metric file may not declare %s",
						   "entities or a DTD"));
}

/* Expat knows Unicode and Latin-1. For another encoding it wants each byte's character. */
static int on_unknown_encoding(void *data, const char *name, XML_Encoding *encoding)
{
	iconv_t converter = iconv_open("WCHAR_T", name);

	if ((intptr_t)converter == -1)
		return XML_STATUS_ERROR;

	for (int i = 0; i < 256; i++) {
		char byte = (char)i, *in = &byte, *out = (char *)&encoding->map[i];
		size_t in_size = 1, out_size = sizeof(wchar_t);

		encoding->map[i] = -1;
		iconv(converter, &in, &in_size, &out, &out_size);
		/* Some converters hold a letter back, in case an accent follows. */
		iconv(converter, NULL, NULL, &out, &out_size);
	}
	iconv_close(converter);
	return XML_STATUS_OK;
}

static int check_size(const struct gp_xml *xml, uint64_t size)
{
	if (size > MAX_FILE_MIB << 20)
		return gp_fail(E2BIG, "%s is over %d MiB, the limit for a metric file",
			       xml->path, MAX_FILE_MIB);
	return 0;
}

int gp_xml_init(struct gp_xml *xml, FILE *file, const char *path,
		const struct gp_target *target)
{
	struct stat status;

	*xml = (struct gp_xml){ &set_handlers, *target, .file = file };
	xml->path = strdup(path);
	xml->parser = XML_ParserCreate(NULL);
	if (!xml->path || !xml->parser)
		return gp_no_memory();

	XML_SetUserData(xml->parser, xml);
	XML_SetElementHandler(xml->parser, on_start, on_end);
	XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
	XML_SetUnknownEncodingHandler(xml->parser, on_unknown_encoding, NULL);

	/* A pipe has no size, and so is refused only once that much has been read. */
	return fstat(fileno(file), &status) ? 0 : check_size(xml, status.st_size);
}

static void close_file(struct gp_xml *xml)
{
	if (xml->file)
		fclose(xml->file);
	xml->file = NULL;
}

void gp_xml_release(struct gp_xml *xml)
{
	close_file(xml);
	XML_ParserFree(xml->parser);
	free(xml->index);
	gp_mdapi_free(xml->mdapi);
	gp_definition_put(xml->def);
	for (size_t i = 0; i < xml->nr_defs; i++)
		gp_definition_put(xml->defs[i]);
	for (size_t i = 0; i < xml->nr_unusable; i++)
		gp_definition_put(xml->unusable[i]);
	free(xml->defs);
	free(xml->unusable);
	free(xml->path);
}

static int refuse_syntax(const struct gp_xml *xml)
{
	enum XML_Error code = XML_GetErrorCode(xml->parser);
	bool encoding = code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_UNKNOWN_ENCODING ||
			code == XML_ERROR_INCORRECT_ENCODING;

	return gp_xml_fail(xml, EINVAL, "not valid XML: %s%s", XML_ErrorString(code),
			   encoding ? "; if it is XML, save it as UTF-8, and declare that" : "");
}

static int parse_piece(struct gp_xml *xml)
{
	void *buffer = XML_GetBuffer(xml->parser, PIECE_SIZE);
	XML_Index parsed;
	size_t size;

	if (!buffer)
		return gp_no_memory();
	size = fread(buffer, 1, PIECE_SIZE, xml->file);
	if (ferror(xml->file))
		return gp_fail(errno ?: EIO, "cannot read %s: %m", xml->path);

	xml->fed += size;
	if (!xml->fed)
		return gp_fail(EINVAL, "%s is empty, so it holds no metric sets", xml->path);
	if (check_size(xml, xml->fed))
		return -E2BIG;

	if (XML_ParseBuffer(xml->parser, (int)size, size < PIECE_SIZE) != XML_STATUS_OK)
		return xml->error || xml->index ? xml->error : refuse_syntax(xml);

	parsed = XML_GetCurrentByteIndex(xml->parser);
	if (size < PIECE_SIZE)
		close_file(xml);
	else if (parsed >= 0 && xml->fed - parsed > MAX_TAG_MIB << 20)
		return gp_xml_fail(xml, E2BIG, "a tag or comment is over %d MiB",
				   MAX_TAG_MIB);
	return 0;
}

static int add_indexed_registers(struct gp_xml *xml, const struct gp_xml_record *record)
{
	const uint32_t *words = record->registers;
	int err = 0;

	for (size_t i = 0; !err && !xml->skip_registers && i < record->nr_registers; i++)
		err = gp_definition_add_register(xml->def, words[2 * i], words[2 * i + 1]);
	return err;
}

static int read_indexed_element(struct gp_xml *xml)
{
	struct gp_xml_record record;
	int ret = gp_xml_index_next(xml->index, &record);

	if (!ret && !xml->depth) {
		close_file(xml);
		return 0;
	}
	if (ret > 0 && record.kind == GP_XML_START) {
		xml->indexed_line = record.line;
		return descend(xml, record.element, record.attributes);
	}
	if (ret > 0 && record.kind == GP_XML_END && xml->depth)
		return ascend(xml);
	if (ret > 0 && record.kind == GP_XML_REGISTERS && xml->def)
		return add_indexed_registers(xml, &record);
	return gp_fail(EBADMSG, "%s" GP_XML_INDEX_SUFFIX " is malformed; remove it", xml->path);
}

int gp_xml_read_piece(struct gp_xml *xml)
{
	return xml->index ? read_indexed_element(xml) : parse_piece(xml);
}

int gp_xml_read_sets(struct gp_xml *xml, size_t count)
{
	if (xml->error)
		return gp_fail(-xml->error, "%s has already been refused", xml->path);

	while (xml->file && xml->nr_defs < count) {
		xml->error = gp_xml_read_piece(xml);
		if (xml->error)
			return xml->error;
	}
	if (xml->nr_unusable && !xml->nr_defs)
		return gp_fail(EINVAL, "%s holds no metric sets that this GPU can stream: %s %s",
			       xml->path, xml->unusable[0]->symbol, xml->unusable[0]->unusable);
	if (xml->parser && !xml->nr_defs)
		return gp_fail(EINVAL, "%s holds no metric sets", xml->path);
	return xml->nr_defs >= count;
}
