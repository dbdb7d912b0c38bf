// SPDX-License-Identifier: MIT
/* Buffered output. stdio would drop its buffer when a signal interrupts a write to a pipe. */

#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "error.h"
#include "writer.h"

#define SPILL_SIZE	(256U << 10)

/* A write of this size goes straight to the file, because a copy would cost more than the call. */
#define DIRECT_SIZE	(64U << 10)

char *gp_writer_grow(struct gp_writer *writer, size_t size)
{
	size_t room = 2 * (writer->used + size + 1);
	char *data = realloc(writer->data, room);

	if (!data) {
		writer->error = writer->error ?: ENOMEM;
		return NULL;
	}
	writer->data = data;
	writer->room = room;
	return data + writer->used;
}

static void write_to_file(struct gp_writer *writer, const char *data, size_t size)
{
	struct pollfd room = { writer->file->fd, POLLOUT };

	while (size && !writer->error) {
		ssize_t done = write(room.fd, data, size);

		if (done >= 0) {
			writer->written += done;
			data += done;
			size -= done;
		} else if (errno == EAGAIN) {
			/* Whoever shares the descriptor has made it non-blocking. */
			poll(&room, 1, -1);
		} else if (errno != EINTR) {
			writer->error = errno;
		}
	}
}

void gp_write(struct gp_writer *writer, const void *data, size_t size)
{
	char *to;

	if (size >= DIRECT_SIZE && writer->file) {
		gp_writer_flush(writer);
		write_to_file(writer, data, size);
		return;
	}
	to = size ? gp_writer_reserve(writer, size) : NULL;
	if (to)
		gp_writer_commit(writer, mempcpy(to, data, size));
}

void gp_write_text(struct gp_writer *writer, const char *text)
{
	gp_write(writer, text, strlen(text));
}

void gp_write_and_free(struct gp_writer *writer, char *text)
{
	if (text)
		gp_write_text(writer, text);
	else
		writer->error = writer->error ?: ENOMEM;
	free(text);
}

void gp_write_format(struct gp_writer *writer, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	gp_write_and_free(writer, vasprintf(&text, format, args) < 0 ? NULL : text);
	va_end(args);
}

int gp_writer_status(const struct gp_writer *writer)
{
	const struct gp_file *file = writer->file;
	int error = writer->error;
	const char *remedy = "";

	if (!error)
		return 0;
	if (error == ENOMEM || !file)
		return gp_no_memory();
	if (error == ENOSPC || error == EDQUOT || error == EFBIG)
		remedy = gp_file_is_out(file) ?
			 "; what fitted is kept, so make room or write elsewhere" :
			 "; nothing was replaced, so make room or write elsewhere";
	return gp_fail(error, "cannot write %s: %s%s", file->name, strerror(error), remedy);
}

int gp_writer_flush(struct gp_writer *writer)
{
	write_to_file(writer, writer->data, writer->used);
	writer->used = 0;
	return gp_writer_status(writer);
}

int gp_writer_spill(struct gp_writer *writer)
{
	return writer->used >= SPILL_SIZE ? gp_writer_flush(writer) : gp_writer_status(writer);
}

int gp_writer_publish(struct gp_writer *writer)
{
	return gp_writer_flush(writer) ?: gp_file_publish(writer->file);
}

int gp_writer_close(struct gp_writer *writer)
{
	int ret = writer->file ? gp_file_close(writer->file) : 0;

	free(writer->data);
	*writer = (struct gp_writer){ .written = writer->written };
	return ret;
}
