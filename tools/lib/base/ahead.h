/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_AHEAD_H
#define LIB_BASE_AHEAD_H

#include <stdint.h>
#include <sys/types.h>

/* Reading a regular file on two processors. It only ever saves time, and reports no errors. */
struct gp_ahead;

/* Returns NULL if there is no second processor, or no thread to be had. */
struct gp_ahead *gp_ahead_start(int fd, off_t offset);
void gp_ahead_stop(struct gp_ahead *ahead);

/*
 * Point @data at the file's bytes from @offset, which must not fall, until the next call.
 * Returns how many there are: at least @size, or 0 if the caller must read them itself.
 */
size_t gp_ahead_peek(struct gp_ahead *ahead, off_t offset, size_t size, const uint8_t **data);

#endif /* LIB_BASE_AHEAD_H */
