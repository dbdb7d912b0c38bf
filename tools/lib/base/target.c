// SPDX-License-Identifier: MIT
/* Standard output, or a file that is replaced atomically. */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "error.h"
#include "outfile.h"
#include "target.h"

static int failed(const struct gp_target *target)
{
	return gp_fail(errno, "cannot write %s: %m", target->path ?: "standard output");
}

/* Not mkstemp(): its files are private, and a collector must be able to read this one. */
static int open_temporary(struct gp_target *target)
{
	struct stat old;

	target->fd = open(target->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (target->fd < 0)
		return failed(target);
	target->published = false;
	if (!stat(target->path, &old) && fchmod(target->fd, old.st_mode & 0777))
		return failed(target);
	return 0;
}

int gp_target_open(struct gp_target *target, const char *path)
{
	unsigned int salt;
	struct stat status;

	*target = (struct gp_target){ .fd = STDOUT_FILENO, .published = true };
	if (!path || !strcmp(path, "-"))
		return 0;

	/* Follow a link, but not from /dev/stdout to a file that the shell has open. */
	target->path = strncmp(path, "/dev/", 5) && strncmp(path, "/proc/", 6) ?
		       realpath(path, NULL) : NULL;
	target->path = target->path ?: strdup(path);
	if (!target->path)
		return gp_no_memory();
	target->fd = -1;

	if (!lstat(target->path, &status) && !S_ISREG(status.st_mode)) {
		target->fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
		return target->fd < 0 ? failed(target) : 0;
	}

	if (getrandom(&salt, sizeof(salt), 0) < 0 ||
	    asprintf(&target->temporary, "%s.%08x.tmp", target->path, salt) < 0) {
		target->temporary = NULL;
		return failed(target);
	}
	return open_temporary(target);
}

static int publish(struct gp_target *target)
{
	struct stat old;
	int ret = 0;

	if (!target->ours && !stat(target->path, &old) && old.st_size)
		ret = gp_keep_old(target->path);
	if (!ret && rename(target->temporary, target->path))
		ret = failed(target);
	target->published = !ret;
	target->ours |= !ret;
	return ret;
}

int gp_target_write(struct gp_target *target, const char *data, size_t size, bool replace)
{
	if (replace && target->temporary && target->published) {
		int ret;

		close(target->fd);
		ret = open_temporary(target);
		if (ret)
			return ret;
	}

	while (size) {
		ssize_t written = TEMP_FAILURE_RETRY(write(target->fd, data, size));

		if (written < 0)
			return failed(target);
		data += written;
		size -= written;
	}

	return target->published ? 0 : publish(target);
}

void gp_target_close(struct gp_target *target)
{
	if (target->path && target->fd >= 0)
		close(target->fd);
	if (target->temporary && !target->published)
		unlink(target->temporary);
	free(target->temporary);
	free(target->path);
}
