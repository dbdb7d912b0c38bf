// SPDX-License-Identifier: GPL-2.0-only
/* The in-kernel simulator, through configfs. A GPU's handle is the path of its folder. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim_transport.h"

#define TOP	"/sys/kernel/config/gpuperf-sim"

static int open_file(const char *folder, const char *name, int flags)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return open(path, flags | O_CLOEXEC);
}

static int put(const char *folder, const char *name, const char *text)
{
	int fd = open_file(folder, name, O_WRONLY);
	int err = fd < 0 || write(fd, text, strlen(text)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return err;
}

static int take(const char *folder, const char *name, char *text)
{
	int fd = open_file(folder, name, O_RDONLY);
	ssize_t length = fd < 0 ? -1 : read(fd, text, SIM_TEXT_SIZE - 1);
	int err = length < 0 ? -errno : 0;

	text[length < 0 ? 0 : length] = '\0';
	if (fd >= 0)
		close(fd);
	return err;
}

static int create(const char *spec, void **gpu)
{
	char *folder = strdup(TOP "/test-XXXXXX");
	char text[SIM_TEXT_SIZE];

	*gpu = folder;
	if (!folder || !mkdtemp(folder))
		return -errno;

	snprintf(text, sizeof(text), "%s%s", spec, strstr(spec, "clock=") ? "" : ",clock=stepped");
	return put(folder, "model", text);
}

static int destroy(void *gpu)
{
	int err = rmdir(gpu) ? -errno : 0;

	free(gpu);
	return err;
}

static int plug(void *gpu)
{
	char text[SIM_TEXT_SIZE];

	return put(gpu, "live", "1") ?: take(gpu, "index", text) ?: (int)strtol(text, NULL, 10);
}

static int unplug(void *gpu)
{
	return put(gpu, "live", "0");
}

static int set(void *gpu, const char *settings)
{
	return put(gpu, "control", settings);
}

static int get(void *gpu, const char *key, char *reply)
{
	int lock = open_file(gpu, ".", O_RDONLY), err;

	if (lock < 0)
		return -errno;

	while (flock(lock, LOCK_EX) && errno == EINTR)
		;
	err = put(gpu, "query", key) ?: take(gpu, "query", reply);
	/* A child that another thread has forked meanwhile would keep the lock past close(). */
	flock(lock, LOCK_UN);
	close(lock);
	return err;
}

static int last_error(void *gpu, char *text)
{
	return take(gpu, "error", text);
}

const struct sim_transport sim_configfs = {
	.create = create,
	.destroy = destroy,
	.plug = plug,
	.unplug = unplug,
	.set = set,
	.get = get,
	.error = last_error,
};
