// SPDX-License-Identifier: MIT
/* Text from files and users, made safe to show. */

#include <stdio.h>
#include <string.h>

#include "quote.h"

/* Unicode's well-formed UTF-8 sequences, less the C0 and C1 controls and DEL. */
static const struct sequence {
	unsigned char first_min, first_max, second_min, second_max, length;
} sequences[] = {
	{ 0x20, 0x7e, 0x00, 0xff, 1 }, { 0xc2, 0xc2, 0xa0, 0xbf, 2 }, { 0xc3, 0xdf, 0x80, 0xbf, 2 },
	{ 0xe0, 0xe0, 0xa0, 0xbf, 3 }, { 0xe1, 0xec, 0x80, 0xbf, 3 }, { 0xed, 0xed, 0x80, 0x9f, 3 },
	{ 0xee, 0xef, 0x80, 0xbf, 3 }, { 0xf0, 0xf0, 0x90, 0xbf, 4 }, { 0xf1, 0xf3, 0x80, 0xbf, 4 },
	{ 0xf4, 0xf4, 0x80, 0x8f, 4 }, { 0 },
};

static size_t printable_length(const unsigned char *text)
{
	for (const struct sequence *s = sequences; s->length; s++) {
		if (text[0] < s->first_min || text[0] > s->first_max ||
		    text[1] < s->second_min || text[1] > s->second_max)
			continue;
		for (size_t i = 2; i < s->length; i++)
			if ((text[i] & 0xc0) != 0x80)
				return 0;
		return s->length;
	}
	return 0;
}

char *gp_printable(char *buffer, size_t size, const char *text)
{
	size_t used = 0;

	while (*text) {
		size_t length = printable_length((const unsigned char *)text);

		if (used + (length ?: 4) >= size)
			break;
		if (length)
			memcpy(buffer + used, text, length);
		else
			snprintf(buffer + used, size - used, "\\x%02x", (unsigned char)*text);
		used += length ?: 4;
		text += length ?: 1;
	}
	buffer[used] = '\0';
	return buffer;
}
