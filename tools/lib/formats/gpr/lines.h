/* SPDX-License-Identifier: MIT */
/* The inner loops of columns.c, which take eight columns of 32 bits at a time. */
#ifndef LIB_FORMATS_GPR_LINES_H
#define LIB_FORMATS_GPR_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GP_LINE_COLUMNS	8
#define GP_LINE_SIZE	(GP_LINE_COLUMNS * sizeof(uint32_t))

/* One line of each of some rows. The row before the first can be read too. */
struct gp_lines {
	uint8_t *first;
	size_t stride;
	size_t count;
	/* All ones if a word's value is its difference from the word above; otherwise 0. */
	uint32_t above;
};

struct gp_line_survey {
	int32_t least[GP_LINE_COLUMNS];
	int32_t most[GP_LINE_COLUMNS];
	/* How many words equal the one above. */
	uint32_t repeats[GP_LINE_COLUMNS];
};

/* A packed line takes @size bytes. A field holds its value less @base, within four bytes. */
struct gp_line_layout {
	uint32_t base[GP_LINE_COLUMNS];
	uint32_t mask[GP_LINE_COLUMNS];
	uint32_t byte[GP_LINE_COLUMNS];
	uint32_t shift[GP_LINE_COLUMNS];
	size_t size;
};

/* Packing may write, and unpacking read, this far past the last packed line. */
#define GP_LINE_OVERRUN	16

struct gp_line_loops {
	void (*survey)(const struct gp_lines *lines, struct gp_line_survey *survey);
	void (*pack)(const struct gp_lines *lines, const struct gp_line_layout *layout,
		     uint8_t *to);
	void (*unpack)(const struct gp_lines *lines, const struct gp_line_layout *layout,
		       const uint8_t *from);
};

extern const struct gp_line_loops gp_portable_line_loops;
const struct gp_line_loops *gp_best_line_loops(void);

#endif /* LIB_FORMATS_GPR_LINES_H */
