/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_INPUT_H
#define LIB_BASE_INPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A file or pipe, read through a window. */
struct gp_input {
	char *name;		/* for messages */
	int fd;
	off_t origin;		/* where the data starts in a regular file; else -1 */
	uint64_t offset;	/* of the window, in the data */
	const uint8_t *window;	/* in the buffer, or in what was read ahead */
	size_t have;
	bool ended;
	bool sparse;		/* reads are far apart, so take little more than is asked */
	uint8_t *buffer;
	size_t room;
	struct gp_ahead *ahead;
	uint64_t ahead_from;	/* the offset at which reading ahead is next worth a try */
};

int gp_input_open(const char *path, struct gp_input **input);
void gp_input_close(struct gp_input *input);

/*
 * Point @data at the window, valid until the next peek. Returns its length,
 * which is below @size only at the end of the data, or a negative errno.
 */
ssize_t gp_input_peek(struct gp_input *input, size_t size, const uint8_t **data);

static inline void gp_input_skip(struct gp_input *input, size_t size)
{
	input->window += size;
	input->have -= size;
	input->offset += size;
}

/* Move the window to an aligned address, after skipping an odd number of bytes. */
void gp_input_align(struct gp_input *input);

static inline bool gp_input_can_seek(const struct gp_input *input)
{
	return input->origin >= 0;
}

void gp_input_seek(struct gp_input *input, uint64_t offset);

/* The present size of the data in a file that can seek, or 0. */
uint64_t gp_input_size(const struct gp_input *input);

#endif /* LIB_BASE_INPUT_H */
