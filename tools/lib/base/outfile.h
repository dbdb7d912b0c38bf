/* SPDX-License-Identifier: MIT */
#ifndef LIB_RECORDING_OUTFILE_H
#define LIB_RECORDING_OUTFILE_H

#include <stddef.h>
#include <stdint.h>

/*
 * A private file or a pipe, written through a buffer. The first failure sticks:
 * later writes do nothing, and gp_outfile_status() tells of it.
 */
struct gp_outfile {
	char *name;		/* for messages; NULL while closed */
	int fd;
	int error;
	uint64_t written;
	size_t used;
	uint8_t buffer[256 << 10];
};

/* Rename a file to PATH.old. */
int gp_keep_old(const char *path);

/* "-" is standard output. A file that exists is renamed to PATH.old. */
int gp_outfile_open(struct gp_outfile *file, const char *path);
void gp_outfile_write(struct gp_outfile *file, const void *data, size_t size);
int gp_outfile_status(const struct gp_outfile *file);
int gp_outfile_flush(struct gp_outfile *file);

/* Flushes first. A file that is closed already, or zeroed, is left alone. */
int gp_outfile_close(struct gp_outfile *file);

#endif /* LIB_RECORDING_OUTFILE_H */
