// SPDX-License-Identifier: MIT
/* Growing text. Unlike a FILE, it lets the number writers work in place. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "buffer.h"
#include "number.h"
#include "quote.h"

char *gp_buffer_reserve(struct gp_buffer *buffer, size_t size)
{
	if (buffer->room - buffer->used <= size) {
		size_t room = 2 * (buffer->used + size + 1);
		char *data = realloc(buffer->data, room);

		if (!data) {
			buffer->failed = true;
			return NULL;
		}
		buffer->data = data;
		buffer->room = room;
	}
	return buffer->data + buffer->used;
}

void gp_buffer_append(struct gp_buffer *buffer, const char *text, size_t length)
{
	char *out = length ? gp_buffer_reserve(buffer, length) : NULL;

	if (out)
		gp_buffer_commit(buffer, mempcpy(out, text, length));
}

void gp_buffer_text(struct gp_buffer *buffer, const char *text)
{
	gp_buffer_append(buffer, text, strlen(text));
}

/* Append @text, which is NULL if it could not be made, and free it. */
static void append_made(struct gp_buffer *buffer, char *text)
{
	buffer->failed |= !text;
	gp_buffer_text(buffer, text ?: "");
	free(text);
}

void gp_buffer_printf(struct gp_buffer *buffer, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	append_made(buffer, vasprintf(&text, format, args) < 0 ? NULL : text);
	va_end(args);
}

void gp_buffer_quoted(struct gp_buffer *buffer, enum gpuperf_output_format format, const char *text)
{
	append_made(buffer, gp_quote(format, text));
}

void gp_buffer_count(struct gp_buffer *buffer, const char *before, uint64_t count)
{
	char *out = gp_buffer_reserve(buffer, strlen(before) + GP_NUMBER_ROOM);

	if (out)
		gp_buffer_commit(buffer, gp_put_count(stpcpy(out, before), count));
}

void gp_buffer_real(struct gp_buffer *buffer, const char *before, double real)
{
	char *out = gp_buffer_reserve(buffer, strlen(before) + GP_NUMBER_ROOM);

	if (out)
		gp_buffer_commit(buffer, gp_put_real(stpcpy(out, before), real));
}

void gp_buffer_free(struct gp_buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct gp_buffer){ 0 };
}
