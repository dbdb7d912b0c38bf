/* SPDX-License-Identifier: MIT */
/* Packing a table of 32-bit words, without loss, into as many bits as each column varies by. */
#ifndef LIB_FORMATS_GPR_COLUMNS_H
#define LIB_FORMATS_GPR_COLUMNS_H

#include "lines.h"

struct gp_table {
	uint8_t *rows;		/* aligned to 4 bytes */
	size_t row_size;	/* a multiple of GP_LINE_SIZE */
	size_t count;		/* at least 1 */
	const struct gp_line_loops *loops;
};

/*
 * @running says that most columns are counters, so that their differences vary less than they do.
 * Returns the end of what was written: at most three times the table, and an overrun.
 */
uint8_t *gp_table_pack(const struct gp_table *table, bool running, uint8_t *to);

/* Returns the end of the packed table, or NULL unless it and an overrun lie before @end. */
const uint8_t *gp_table_unpack(const struct gp_table *table, const uint8_t *from,
			       const uint8_t *end);

#endif /* LIB_FORMATS_GPR_COLUMNS_H */
