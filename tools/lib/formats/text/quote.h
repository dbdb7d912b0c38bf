/* SPDX-License-Identifier: MIT */
#ifndef LIB_OUTPUT_QUOTE_H
#define LIB_OUTPUT_QUOTE_H

#include <gpuperf/output.h>

/*
 * Spell @text so that it stays text in @format: as a table's cell, a CSV field,
 * a JSON string or a label's value. Returns a string to free, or NULL.
 */
char *gp_quote(enum gpuperf_output_format format, const char *text);

/* The columns that valid UTF-8 takes, counting one for each character. */
size_t gp_text_width(const char *text);

#endif /* LIB_OUTPUT_QUOTE_H */
