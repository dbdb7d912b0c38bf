/* SPDX-License-Identifier: MIT */
/*
 * A small grid of text and numbers, such as a list of devices, to write as a table,
 * as CSV or as a JSON array of objects. Its cells are filled row by row.
 */
#ifndef SHEET_H
#define SHEET_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gpuperf/output.h>

struct sheet;

/*
 * @columns end with NULL, and must outlive the sheet. Without memory this returns
 * NULL, which the other calls accept: sheet_write() reports any failure.
 */
struct sheet *sheet_new(const char *const *columns);
/* NULL and NaN are cells with no value. */
void sheet_text(struct sheet *sheet, const char *text);
void sheet_count(struct sheet *sheet, uint64_t count);
void sheet_real(struct sheet *sheet, double real);
void sheet_flag(struct sheet *sheet, bool flag);

/*
 * A table is folded to fit @width.
 * Returns 0, -ENOMEM, or -EINVAL for another format or an unfinished row. Check @file too.
 */
int sheet_write(const struct sheet *sheet, enum gpuperf_output_format format, size_t width,
		FILE *file);
void sheet_free(struct sheet *sheet);

/* Break @text at spaces, from column @at on, and end its last line. */
void write_wrapped(FILE *file, const char *text, size_t at, size_t indent, size_t width);

#endif /* SHEET_H */
