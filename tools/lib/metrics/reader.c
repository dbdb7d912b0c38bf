// SPDX-License-Identifier: MIT
/* What the two dialects of metric XML share: expat, limits, formats and registers. */

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <gpuperf/intel_platforms.h>

#include "common/c_locale.h"
#include "program.h"
#include "reader.h"
#include "base/array.h"

#define PIECE_SIZE	(64 << 10)
#define MAX_FILE_MIB	256
#define MAX_TAG_MIB	1
#define MAX_NESTING	32
#define MAX_SETS	16384

const char *gp_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (**attributes == *name && !strcmp(*attributes, name))
			return attributes[1];
	return NULL;
}

bool gp_is_word(const char *text, const char *word)
{
	size_t length = text ? gp_trim(&text) : 0;

	return length == strlen(word) && (!length || !gp_ncasecmp(text, word, length));
}

int gp_reader_check_chip(struct gp_reader *reader, const char *chip)
{
	const struct gpuperf_device_info *info = reader->target.gpu->info;

	if (gp_is_word(chip, "") || gp_chip_matches(reader->target.gpu, chip))
		return 0;
	return gp_reader_fail(reader, EINVAL,
			      "these sets are for %s, but the GPU is %.32s; it needs oa-%.32s.xml",
			      chip, info->platform, info->chip);
}

uint32_t gp_reader_format(const struct gp_reader *reader, const char *name)
{
	const struct gpuperf_device_info *info = reader->target.gpu->info;
	const struct gpuperf_intel_die *die = gpuperf_intel_die(info->device_id);
	const struct gpuperf_intel_platform *platform;
	bool pec;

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

int gp_reader_open_set(struct gp_reader *reader, const char *symbol, const char *name,
		       const char *guid)
{
	if (reader->def)
		return gp_reader_fail(reader, EINVAL, "a set lies inside set %s",
				      reader->def->symbol);
	if (gp_is_word(symbol, ""))
		return gp_reader_fail(reader, EINVAL, "the set has no symbol name");
	if (reader->nr_defs == MAX_SETS)
		return gp_reader_fail(reader, E2BIG, "the file has more than %d sets", MAX_SETS);

	reader->def = gp_definition_new(reader->path, symbol, name, guid);
	if (!reader->def)
		return gp_no_memory();
	reader->def->line = gp_reader_line(reader);
	reader->def_depth = reader->depth;
	reader->skip_registers = false;
	return 0;
}

int gp_reader_append(struct gp_reader *reader, struct gp_definition *def)
{
	if (!gp_extend(&reader->defs, reader->nr_defs)) {
		gp_definition_put(def);
		return gp_no_memory();
	}
	reader->defs[reader->nr_defs++] = def;
	return 0;
}

static int close_set(struct gp_reader *reader)
{
	int err = reader->def->lenient ? gp_mdapi_finish_set(reader) : 0;
	struct gp_definition *def = reader->def;

	if (err)
		return err;
	reader->def = NULL;
	return gp_reader_append(reader, def);
}

int gp_reader_condition(struct gp_reader *reader, const char *equation)
{
	struct gp_program program;
	int ret;

	if (gp_is_word(equation, ""))
		return 1;

	ret = gp_program_init(&program, reader->def, &reader->target);
	if (ret)
		return ret;
	ret = gp_compile_condition(&program, equation, gp_reader_line(reader));
	gp_program_release(&program);
	return ret;
}

/* Always hexadecimal, with or without its 0x. */
static int parse_word(struct gp_reader *reader, const char *text, const char *what, uint32_t *word)
{
	unsigned long long value;
	char *end;

	if (!text)
		return gp_reader_fail(reader, EINVAL, "the register has no %s", what);

	value = strtoull(text, &end, 16);
	if (end == text || end[strspn(end, GP_BLANKS)] || value > UINT32_MAX)
		return gp_reader_fail(reader, EINVAL,
				      "the register's %s, '%s', is not a 32-bit hexadecimal number",
				      what, text);
	*word = value;
	return 0;
}

int gp_reader_register(struct gp_reader *reader, const char *offset, const char *value,
		       struct gpuperf_register *entry)
{
	return parse_word(reader, offset, "address", &entry->offset) ?:
	       parse_word(reader, value, "value", &entry->value);
}

static void stop(struct gp_reader *reader, int err)
{
	reader->error = err;
	if (err)
		XML_StopParser(reader->parser, XML_FALSE);
}

static void on_start(void *data, const char *element, const char **attributes)
{
	struct gp_reader *reader = data;

	if (reader->error)
		return;

	/* MDAPI's elements start with a capital, and those of Mesa and IGT do not. */
	if (++reader->depth > MAX_NESTING)
		stop(reader, gp_reader_fail(reader, E2BIG, "elements nest more than %d deep",
					    MAX_NESTING));
	else if (*element >= 'A' && *element <= 'Z')
		stop(reader, gp_mdapi_start(reader, element, attributes));
	else
		stop(reader, gp_mesa_start(reader, element, attributes));
}

static void on_end(void *data, const char *element)
{
	struct gp_reader *reader = data;

	if (reader->error)
		return;
	if (reader->def && reader->depth == reader->def_depth)
		stop(reader, close_set(reader));
	reader->depth--;
}

/* Entities and attribute defaults both let a small file swell, and both need a DTD. */
static void on_doctype(void *data, const char *name, const char *system, const char *public,
		       int has_subset)
{
	struct gp_reader *reader = data;

	if (has_subset || system)
		stop(reader, gp_reader_fail(reader, EINVAL,
					    "a metric file may not declare entities or a DTD"));
}

static int check_size(const struct gp_reader *reader, uint64_t size)
{
	if (size > MAX_FILE_MIB << 20)
		return gp_fail(E2BIG, "%s is over %d MiB, the limit for a metric file",
			       reader->path, MAX_FILE_MIB);
	return 0;
}

int gp_reader_init(struct gp_reader *reader, FILE *file, const char *path,
		   const struct gp_target *target)
{
	struct stat status;

	*reader = (struct gp_reader){ .target = *target, .file = file };
	reader->path = strdup(path);
	reader->parser = XML_ParserCreate(NULL);
	if (!reader->path || !reader->parser)
		return gp_no_memory();

	XML_SetUserData(reader->parser, reader);
	XML_SetElementHandler(reader->parser, on_start, on_end);
	XML_SetStartDoctypeDeclHandler(reader->parser, on_doctype);

	/* A pipe has no size, and so is refused only once that much has been read. */
	return fstat(fileno(file), &status) ? 0 : check_size(reader, status.st_size);
}

static void close_file(struct gp_reader *reader)
{
	if (reader->file)
		fclose(reader->file);
	reader->file = NULL;
}

void gp_reader_release(struct gp_reader *reader)
{
	close_file(reader);
	XML_ParserFree(reader->parser);
	gp_mdapi_free(reader->mdapi);
	gp_definition_put(reader->def);
	for (size_t i = 0; i < reader->nr_defs; i++)
		gp_definition_put(reader->defs[i]);
	free(reader->defs);
	free(reader->path);
}

static int read_piece(struct gp_reader *reader)
{
	void *buffer = XML_GetBuffer(reader->parser, PIECE_SIZE);
	XML_Index parsed;
	size_t size;

	if (!buffer)
		return gp_no_memory();
	size = fread(buffer, 1, PIECE_SIZE, reader->file);
	if (ferror(reader->file))
		return gp_fail(errno ?: EIO, "cannot read %s: %m", reader->path);

	reader->fed += size;
	if (!reader->fed)
		return gp_fail(EINVAL, "%s is empty, so it holds no metric sets", reader->path);
	if (check_size(reader, reader->fed))
		return -E2BIG;

	if (XML_ParseBuffer(reader->parser, (int)size, size < PIECE_SIZE) != XML_STATUS_OK)
		return reader->error ?:
		       gp_reader_fail(reader, EINVAL, "not valid XML: %s",
				      XML_ErrorString(XML_GetErrorCode(reader->parser)));

	parsed = XML_GetCurrentByteIndex(reader->parser);
	if (size < PIECE_SIZE)
		close_file(reader);
	else if (parsed >= 0 && reader->fed - parsed > MAX_TAG_MIB << 20)
		return gp_reader_fail(reader, E2BIG, "a tag or comment is over %d MiB",
				      MAX_TAG_MIB);
	return 0;
}

int gp_reader_need(struct gp_reader *reader, size_t count)
{
	if (reader->error)
		return gp_fail(-reader->error, "%s has already been refused", reader->path);

	while (reader->file && reader->nr_defs < count) {
		reader->error = read_piece(reader);
		if (reader->error)
			return reader->error;
	}
	if (reader->parser && !reader->nr_defs)
		return gp_fail(EINVAL, "%s holds no metric sets that this GPU can stream",
			       reader->path);
	return reader->nr_defs >= count;
}
