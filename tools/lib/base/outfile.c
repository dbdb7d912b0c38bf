// SPDX-License-Identifier: MIT
/* Not stdio, which drops its buffer when a signal interrupts a write to a pipe. */

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"
#include "outfile.h"

#define PRIVATE 0600

static int create(const char *path, int flags)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC | flags, PRIVATE);

	return fd < 0 ? gp_fail(errno, "cannot write %s: %m", path) : fd;
}

int gp_keep_old(const char *path)
{
	char old[PATH_MAX + sizeof(".old")];

	snprintf(old, sizeof(old), "%s.old", path);
	if (rename(path, old))
		return gp_fail(errno, "cannot keep the existing %s as %s: %m", path, old);
	return 0;
}

/* A link keeps pointing at the new file. */
static int replace(const char *path)
{
	char real[PATH_MAX];

	if (!realpath(path, real))
		return gp_fail(errno, "cannot write %s: %m", path);
	return gp_keep_old(real) ?: create(real, O_CREAT | O_EXCL);
}

static int open_path(const char *path)
{
	struct stat st;
	int fd;

	if (!strcmp(path, "-")) {
		fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
		return fd < 0 ? gp_fail(errno, "cannot write standard output: %m") : fd;
	}
	if (stat(path, &st))
		return create(path, O_CREAT | O_EXCL);
	if (!S_ISREG(st.st_mode))
		return create(path, 0);
	if (st.st_size || st.st_uid != geteuid())
		return replace(path);

	/* An empty file, from mktemp perhaps, must not push out a real .old. */
	fd = create(path, 0);
	if (fd >= 0)
		fchmod(fd, PRIVATE);
	return fd;
}

int gp_outfile_open(struct gp_outfile *file, const char *path)
{
	const char *name = strcmp(path, "-") ? path : "standard output";
	int fd = open_path(path);

	if (fd < 0)
		return fd;
	if (isatty(fd)) {
		close(fd);
		return gp_fail(EINVAL, "%s is a terminal; name a file, or pipe the data on", name);
	}

	file->name = strdup(name);
	file->fd = fd;
	file->error = 0;
	file->written = 0;
	file->used = 0;
	if (!file->name) {
		close(fd);
		return gp_no_memory();
	}
	return 0;
}

static void write_all(struct gp_outfile *file, const uint8_t *data, size_t size)
{
	while (size && !file->error) {
		ssize_t done = write(file->fd, data, size);

		if (done < 0) {
			file->error = errno == EINTR ? 0 : errno;
			continue;
		}
		file->written += done;
		data += done;
		size -= done;
	}
}

int gp_outfile_status(const struct gp_outfile *file)
{
	bool full = file->error == ENOSPC || file->error == EDQUOT || file->error == EFBIG;

	if (!file->error)
		return 0;
	return gp_fail(file->error, "cannot write %s: %s%s", file->name, strerror(file->error),
		       full ? "; what fitted is kept, so make room or write elsewhere" : "");
}

int gp_outfile_flush(struct gp_outfile *file)
{
	write_all(file, file->buffer, file->used);
	file->used = 0;
	return gp_outfile_status(file);
}

void gp_outfile_write(struct gp_outfile *file, const void *data, size_t size)
{
	bool large = size > sizeof(file->buffer) / 4;

	if (large || size > sizeof(file->buffer) - file->used)
		gp_outfile_flush(file);

	if (large) {
		write_all(file, data, size);
	} else {
		memcpy(file->buffer + file->used, data, size);
		file->used += size;
	}
}

int gp_outfile_close(struct gp_outfile *file)
{
	int ret;

	if (!file->name)
		return 0;

	gp_outfile_flush(file);
	if (close(file->fd) && !file->error)
		file->error = errno;
	ret = gp_outfile_status(file);
	free(file->name);
	file->name = NULL;
	return ret;
}
