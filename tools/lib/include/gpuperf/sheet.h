/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_SHEET_H
#define LIBGPUPERF_SHEET_H

#include <stdio.h>

#include <gpuperf/output.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Sheets
 *
 * A sheet is a small grid of text and numbers, such as a list of devices, that
 * can be written as a table, as CSV or as a JSON array of objects. Text stays
 * text in all three. A failure while filling it is reported when it is written.
 */

struct gpuperf_sheet;

/**
 * gpuperf_sheet_new() - make an empty sheet
 * @columns: the names of its columns, then NULL; they must outlive the sheet
 *
 * Return: the sheet, or NULL without memory, which the other calls accept.
 */
struct gpuperf_sheet *gpuperf_sheet_new(const char *const *columns);

/**
 * gpuperf_sheet_text() - fill the next cell, row by row, with text
 * @sheet: the sheet
 * @text: the text, or NULL for none
 */
void gpuperf_sheet_text(struct gpuperf_sheet *sheet, const char *text);

/**
 * gpuperf_sheet_count() - fill the next cell with a whole number
 * @sheet: the sheet
 * @count: the number
 */
void gpuperf_sheet_count(struct gpuperf_sheet *sheet, uint64_t count);

/**
 * gpuperf_sheet_real() - fill the next cell with a real number
 * @sheet: the sheet
 * @real: the number, or NaN if it was not measured
 */
void gpuperf_sheet_real(struct gpuperf_sheet *sheet, double real);

/**
 * gpuperf_sheet_flag() - fill the next cell with true or false
 * @sheet: the sheet
 * @flag: non-zero for true
 */
void gpuperf_sheet_flag(struct gpuperf_sheet *sheet, int flag);

/**
 * gpuperf_sheet_write() - write a sheet
 * @sheet: the sheet
 * @format: any but %GPUPERF_OUTPUT_OPENMETRICS
 * @file: where to write it
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_sheet_write(const struct gpuperf_sheet *sheet, enum gpuperf_output_format format,
			FILE *file);

/**
 * gpuperf_sheet_free() - free a sheet
 * @sheet: the sheet, or NULL
 */
void gpuperf_sheet_free(struct gpuperf_sheet *sheet);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_SHEET_H */
