// SPDX-License-Identifier: MIT
/* Names from files stay text, whatever reads the output. */

#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include <gpuperf/text.h>

#include "quote.h"

/* Put @text in quotes, after @guard, with @escape before each of @specials. */
static char *enclose(const char *text, const char *guard, const char *specials, char escape)
{
	char *quoted = malloc(2 * strlen(text) + strlen(guard) + sizeof("\"\"")), *out = quoted;

	if (!quoted)
		return NULL;
	*out++ = '"';
	for (out = stpcpy(out, guard); *text; *out++ = *text++)
		if (strchr(specials, *text))
			*out++ = escape;
	memcpy(out, "\"", sizeof("\""));
	return quoted;
}

static char *csv(const char *text)
{
	/* A spreadsheet would run these as a formula. */
	const char *guard = strcspn(text + strspn(text, " "), "=+-@") || !text[strspn(text, " ")] ?
			    "" : "'";

	return *guard || strpbrk(text, "\",;") ? enclose(text, guard, "\"", '"') : strdup(text);
}

/* JSON can carry control characters safely, but not bytes that are no UTF-8. */
static char *json(const char *text, const char *printable)
{
	json_t *string = json_string(text) ?: json_string(printable);
	char *quoted = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);

	json_decref(string);
	return quoted;
}

char *gp_quote(enum gpuperf_output_format format, const char *text)
{
	size_t size = 4 * strlen(text) + 1;
	char *printable = malloc(size), *quoted;

	if (!printable)
		return NULL;
	gpuperf_printable(printable, size, text);

	if (format == GPUPERF_OUTPUT_TABLE)
		return printable;
	if (format == GPUPERF_OUTPUT_CSV)
		quoted = csv(printable);
	else if (format == GPUPERF_OUTPUT_JSON)
		quoted = json(text, printable);
	else
		quoted = enclose(printable, "", "\"\\", '\\');
	free(printable);
	return quoted;
}

size_t gp_text_width(const char *text)
{
	size_t width = 0;

	for (; *text; text++)
		width += (*text & 0xc0) != 0x80;
	return width;
}
