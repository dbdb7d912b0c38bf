/* SPDX-License-Identifier: MIT */
#ifndef COMMON_QUOTE_H
#define COMMON_QUOTE_H

#include <stddef.h>

/* As gpuperf_printable(). */
char *gp_printable(char *buffer, size_t size, const char *text);

/* Each spells @text so that it stays text, and returns a string to free, or NULL. */
char *gp_quote_for_terminal(const char *text);
char *gp_quote_csv(const char *text);
char *gp_quote_json(const char *text);
/* As the value of an OpenMetrics label. */
char *gp_quote_label(const char *text);

/* The columns that valid UTF-8 takes, counting one for each character. */
size_t gp_text_width(const char *text);

#endif /* COMMON_QUOTE_H */
