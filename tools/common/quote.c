// SPDX-License-Identifier: MIT
/* Names from files stay text, whatever reads the output. */

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "quote.h"

char *gp_quote_for_terminal(const char *text)
{
	size_t size = 4 * strlen(text) + 1;
	char *printable = malloc(size);

	return printable ? gp_printable(printable, size, text) : NULL;
}

/* Put @text, which is freed, in quotes after @guard, with @escape before each of @specials. */
static char *enclose_in_quotes(char *text, const char *guard, const char *specials, char escape)
{
	char *quoted = text ? malloc(2 * strlen(text) + strlen(guard) + sizeof("\"\"")) : NULL;

	if (quoted) {
		char *out = stpcpy(stpcpy(quoted, "\""), guard);

		for (const char *in = text; *in; *out++ = *in++)
			if (strchr(specials, *in))
				*out++ = escape;
		memcpy(out, "\"", sizeof("\""));
	}
	free(text);
	return quoted;
}

char *gp_quote_csv(const char *text)
{
	char first = text[strspn(text, " ")], *printable = gp_quote_for_terminal(text);
	/* A spreadsheet would run these as a formula. */
	bool formula = first && strchr("=+-@", first);

	if (!formula && !strpbrk(text, "\",;"))
		return printable;
	return enclose_in_quotes(printable, formula ? "'" : "", "\"", '"');
}

/* JSON can carry control characters safely, but not bytes that are no UTF-8. */
char *gp_quote_json(const char *text)
{
	json_t *string = json_string(text);
	char *printable = string ? NULL : gp_quote_for_terminal(text), *quoted;

	string = string ?: json_string(printable);
	quoted = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
	json_decref(string);
	free(printable);
	return quoted;
}

char *gp_quote_label(const char *text)
{
	return enclose_in_quotes(gp_quote_for_terminal(text), "", "\"\\", '\\');
}

size_t gp_text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text++)
		width += (*text & 0xc0) != 0x80;
	return width;
}
