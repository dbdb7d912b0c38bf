/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_WRITER_H
#define LIB_BASE_WRITER_H

#include <stddef.h>
#include <stdint.h>

#include "file.h"

/*
 * Bytes on their way to a file or a descriptor. A zeroed writer has no file, and
 * keeps them in memory. The first failure sticks, so check gp_writer_status()
 * once, after many writes.
 */
struct gp_writer {
	char *data;
	size_t used;
	size_t room;
	int error;
	struct gp_file *file;
	uint64_t written;
};

/* Make room for @size more bytes, and return where they go, or NULL. */
char *gp_writer_grow(struct gp_writer *writer, size_t size);

/* The same, for formatting in place. Pass the end of what was written to gp_writer_commit(). */
static inline char *gp_writer_reserve(struct gp_writer *writer, size_t size)
{
	return writer->room - writer->used > size ? writer->data + writer->used :
						    gp_writer_grow(writer, size);
}

static inline void gp_writer_commit(struct gp_writer *writer, const char *end)
{
	writer->used = end - writer->data;
}

void gp_write(struct gp_writer *writer, const void *data, size_t size);
void gp_write_text(struct gp_writer *writer, const char *text);
/* Write @text, which is NULL if there was no memory for it, and free it. */
void gp_write_and_free(struct gp_writer *writer, char *text);
/* Real numbers would follow the caller's locale: write those with gp_write_real(). */
__attribute__((format(__printf__, 2, 3)))
void gp_write_format(struct gp_writer *writer, const char *format, ...);

/* These return 0, or a negative errno for the first failure. */
int gp_writer_status(const struct gp_writer *writer);
int gp_writer_flush(struct gp_writer *writer);
/* Flush if enough has gathered. Call it between lines or records, so that none is torn. */
int gp_writer_spill(struct gp_writer *writer);
/* Flush, and give the file its name. */
int gp_writer_publish(struct gp_writer *writer);

/* Free the memory and close the file, with no flush. Returns the file's late write error, or 0. */
int gp_writer_close(struct gp_writer *writer);

#endif /* LIB_BASE_WRITER_H */
