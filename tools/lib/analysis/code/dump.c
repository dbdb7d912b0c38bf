// SPDX-License-Identifier: MIT
/*
 * What Mesa prints under INTEL_DEBUG=shaders-lineno: a heading for each shader, and each
 * instruction after its address. It goes to standard error, so the program's own messages lie
 * between the lines, and threads that compile at once mix their shaders.
 */

#include <stdio.h>

#include "base/array.h"
#include "base/error.h"
#include "kernel.h"

#define HEADING		"Dumping shader asm for "
#define BLANKS		" \t\r"
#define MAX_TEXT	256

/* An instruction takes one of these, or two. */
#define SHORT_INSTRUCTION 8

/* How many shaders may be printed at once. */
#define MAX_MIXED	64

static const char *next_line(const char *line)
{
	line = strchrnul(line, '\n');
	return line + !!*line;
}

static bool read_address(const char *line, uint64_t *address)
{
	size_t digits;

	if (line[0] != '0' || line[1] != 'x')
		return false;
	digits = strspn(line + 2, "0123456789abcdefABCDEF");
	*address = strtoull(line, NULL, 16);
	return digits >= 8 && digits <= 16 && line[2 + digits] == ':';
}

/* From "FS SIMD16 (src_hash 0x1f):" make "FS SIMD16 0x1f". */
static int add_shader(struct gp_code_file *file, const char *title, size_t length)
{
	char text[MAX_TEXT], stage[64] = "", hash[24] = "";
	struct gp_kernel shader = { 0 };

	snprintf(text, sizeof(text), "%.*s", (int)length, title);
	if (sscanf(text, "%63[^(](src_hash %23[^)]", stage, hash) != 2)
		return 0;
	if (!gp_extend(&file->kernels, file->nr_kernels) ||
	    asprintf(&shader.name, "%s%s", stage, hash) < 0)
		return gp_no_memory();
	file->kernels[file->nr_kernels++] = shader;
	return 0;
}

/* The shader that this address continues, or else the first that has yet to start. */
static struct gp_kernel *find_shader(struct gp_code_file *file, uint64_t address)
{
	struct gp_kernel *continued = NULL, *empty = NULL;
	size_t nr_empty = 0;

	for (size_t i = file->nr_kernels; i-- && file->nr_kernels - i <= MAX_MIXED;) {
		struct gp_kernel *shader = &file->kernels[i];
		uint64_t step = address - (shader->start + shader->size);

		if (!shader->nr_lines) {
			empty = shader;
			nr_empty++;
		} else if (!step || step == SHORT_INSTRUCTION) {
			continued = shader;
			break;
		}
	}
	/* A shader may start just where the one before it ends; they start at multiples of 64. */
	return nr_empty && !(address % 64) ? empty : continued;
}

static int add_instruction(struct gp_code_file *file, const char *line, uint64_t address)
{
	struct gp_kernel *shader = find_shader(file, address);

	if (!shader)
		return 0;
	if (!gp_extend(&shader->lines, shader->nr_lines))
		return gp_no_memory();
	if (!shader->nr_lines)
		shader->start = address;
	shader->lines[shader->nr_lines++] = (struct gp_dump_line){ address, line };
	shader->size = address - shader->start + SHORT_INSTRUCTION;
	return 0;
}

int gp_dump_read(struct gp_code_file *file)
{
	const char *end = file->data + file->size;
	size_t instructions = 0;
	int err = 0;

	for (const char *line = file->data; !err && line < end;) {
		const char *next = memchr(line, '\n', end - line) ?: end, *heading;
		uint64_t address;

		if (read_address(line, &address)) {
			err = add_instruction(file, line, address);
		} else {
			heading = memmem(line, next - line, HEADING, strlen(HEADING));
			if (heading)
				err = add_shader(file, heading + strlen(HEADING),
						 next - heading - strlen(HEADING));
		}
		line = next + 1;
	}

	for (size_t i = 0; i < file->nr_kernels; i++)
		instructions += file->kernels[i].nr_lines;
	if (err || instructions)
		return err;
	return gp_fail(EINVAL,
		       "%s is no ELF file, and holds no shader with addresses; run the program with INTEL_DEBUG=shaders-lineno, and keep its standard error",
		       file->path);
}

static int compare_with_line(const void *address, const void *line)
{
	uint64_t wanted = *(const uint64_t *)address;
	uint64_t there = ((const struct gp_dump_line *)line)->address;

	return (wanted > there) - (wanted < there);
}

const char *gp_dump_find(const struct gp_kernel *kernel, uint64_t address)
{
	const struct gp_dump_line *line = bsearch(&address, kernel->lines, kernel->nr_lines,
						  sizeof(*line), compare_with_line);

	return line ? line->text : NULL;
}

/* An instruction ends with a semicolon. A send takes a second line, indented, to get there. */
char *gp_dump_instruction(const char *line)
{
	char text[MAX_TEXT];
	size_t used = 0;

	for (const char *at = strchr(line, ':') + 1;;) {
		size_t length;

		at += strspn(at, BLANKS);
		length = strcspn(at, BLANKS "\n");
		if (used + length + 2 > sizeof(text))
			break;
		if (length) {
			used += sprintf(text + used, "%s%.*s", used ? " " : "", (int)length, at);
			at += length;
			continue;
		}
		at = next_line(at);
		if (!used || text[used - 1] == ';' || *at != ' ')
			break;
	}
	return strndup(text, used - (used && text[used - 1] == ';'));
}
