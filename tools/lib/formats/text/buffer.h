/* SPDX-License-Identifier: MIT */
#ifndef LIB_OUTPUT_BUFFER_H
#define LIB_OUTPUT_BUFFER_H

#include <stdbool.h>

#include <gpuperf/output.h>

/* Text under construction. Running out of memory sticks, so check @failed once, at the end. */
struct gp_buffer {
	char *data;
	size_t used;
	size_t room;
	bool failed;
};

/* Room for @size more bytes, or NULL. Write them, and pass their end to gp_buffer_commit(). */
char *gp_buffer_reserve(struct gp_buffer *buffer, size_t size);

static inline void gp_buffer_commit(struct gp_buffer *buffer, const char *end)
{
	buffer->used = end - buffer->data;
}

void gp_buffer_append(struct gp_buffer *buffer, const char *text, size_t length);
void gp_buffer_text(struct gp_buffer *buffer, const char *text);
__attribute__((format(__printf__, 2, 3)))
void gp_buffer_printf(struct gp_buffer *buffer, const char *format, ...);
void gp_buffer_quoted(struct gp_buffer *buffer, enum gpuperf_output_format format,
		      const char *text);
/* These two put @before first. */
void gp_buffer_count(struct gp_buffer *buffer, const char *before, uint64_t count);
void gp_buffer_real(struct gp_buffer *buffer, const char *before, double real);
void gp_buffer_free(struct gp_buffer *buffer);

#endif /* LIB_OUTPUT_BUFFER_H */
