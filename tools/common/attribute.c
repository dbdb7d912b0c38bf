// SPDX-License-Identifier: MIT
/* One-value files in sysfs, configfs and procfs. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "attribute.h"

__attribute__((format(__printf__, 2, 0)))
static int open_path(int flags, const char *format, va_list args)
{
	char path[PATH_MAX];
	int fd;

	vsnprintf(path, sizeof(path), format, args);
	fd = open(path, flags | O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

static int close_after_io(int fd, ssize_t length)
{
	int ret = length < 0 ? -errno : 0;

	close(fd);
	return ret;
}

int gp_attribute_read(char *value, size_t size, const char *path_format, ...)
{
	va_list args;
	ssize_t length;
	int fd;

	value[0] = '\0';
	va_start(args, path_format);
	fd = open_path(O_RDONLY, path_format, args);
	va_end(args);
	if (fd < 0)
		return fd;

	length = read(fd, value, size - 1);
	if (length > 0)
		value[length - (value[length - 1] == '\n')] = '\0';
	return close_after_io(fd, length);
}

int gp_attribute_write(const char *value, const char *path_format, ...)
{
	va_list args;
	int fd;

	va_start(args, path_format);
	fd = open_path(O_WRONLY, path_format, args);
	va_end(args);
	return fd < 0 ? fd : close_after_io(fd, write(fd, value, strlen(value)));
}

int gp_link_name(char *name, size_t size, const char *path_format, ...)
{
	char path[PATH_MAX], target[PATH_MAX];
	va_list args;
	ssize_t length;

	name[0] = '\0';
	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	length = readlink(path, target, sizeof(target) - 1);
	if (length < 0)
		return -errno;

	target[length] = '\0';
	snprintf(name, size, "%s", basename(target));
	return 0;
}
