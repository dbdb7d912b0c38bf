// SPDX-License-Identifier: GPL-2.0-only
/* The little string handling that a model with no C library needs. */
#include "internal.h"

static int to_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool model_same(const char *a, const char *b)
{
	while (*a && to_lower(*a) == to_lower(*b)) {
		a++;
		b++;
	}
	return !*a && !*b;
}

/* Returns false if @from did not fit. */
bool model_copy(char *to, size_t size, const char *from)
{
	struct model_text text = model_text(to, size);

	model_put(&text, from);
	return !from[text.at - to];
}

/* Cuts @text into at most @max parts, of which the last keeps the rest. */
unsigned int model_split(char *text, char separator, const char **parts, unsigned int max)
{
	unsigned int count = 1;

	for (parts[0] = text; *text && count < max; text++) {
		if (*text == separator) {
			*text = '\0';
			parts[count++] = text + 1;
		}
	}
	return count;
}

static unsigned int hex_digit(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : 16;
}

bool model_parse(const char *text, u64 *value)
{
	static const struct {
		const char *suffix;
		u64 scale;
	} units[] = {
		{ "", 1 }, { "ns", 1 }, { "us", MODEL_US }, { "ms", MODEL_MS },
		{ "s", MODEL_SECOND },
	};
	bool negative = *text == '-';
	unsigned int base = 10;
	u64 number = 0;

	text += negative;
	if (text[0] == '0' && to_lower(text[1]) == 'x') {
		base = 16;
		text += 2;
	}
	if (hex_digit(*text) >= base)
		return false;

	for (; hex_digit(*text) < base; text++)
		if (__builtin_mul_overflow(number, base, &number) ||
		    __builtin_add_overflow(number, hex_digit(*text), &number))
			return false;

	for (unsigned int i = 0; i < MODEL_COUNT(units); i++) {
		if (model_same(text, units[i].suffix) &&
		    !__builtin_mul_overflow(number, units[i].scale, &number)) {
			*value = negative ? -number : number;
			return true;
		}
	}
	return false;
}

struct model_text model_text(char *buffer, size_t size)
{
	*buffer = '\0';
	return (struct model_text){ buffer, buffer + size - 1 };
}

void model_put(struct model_text *text, const char *string)
{
	while (*string && text->at < text->end)
		*text->at++ = *string++;
	*text->at = '\0';
}

void model_put_number(struct model_text *text, u64 value, unsigned int base)
{
	char digits[21], *at = &digits[20];

	*at = '\0';
	do {
		*--at = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);

	if (base == 16)
		model_put(text, "0x");
	model_put(text, at);
}

const char *model_status_text(enum model_status status)
{
	static const char *const texts[] = {
		[MODEL_OK] = "done",
		[MODEL_NO_KEY] = "this model has no such key",
		[MODEL_BAD_VALUE] = "the value is malformed or out of range",
		[MODEL_READ_ONLY] = "this key can only be read",
		[MODEL_WRITE_ONLY] = "this key can only be set",
	};

	return texts[status];
}
