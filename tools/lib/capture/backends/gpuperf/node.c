// SPDX-License-Identifier: MIT
/* Finding and opening /dev/gpuperfN. */

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/error.h"
#include "base/gpu.h"
#include "common/attribute.h"
#include "driver.h"

static int is_gpu_entry(const struct dirent *entry)
{
	return gp_gpu_number(entry->d_name) >= 0;
}

int gp_node_list(unsigned int indices[GPUPERF_MAX_DEVICES])
{
	struct dirent **entries;
	int count = scandir(GP_NODE_CLASS_PATH, &entries, is_gpu_entry, versionsort);

	if (count < 0 && errno == ENOENT)
		return 0;
	if (count < 0)
		return gp_fail(errno, "cannot list " GP_NODE_CLASS_PATH ": %m");

	for (int i = 0; i < count; i++) {
		if (i < GPUPERF_MAX_DEVICES)
			indices[i] = gp_gpu_number(entries[i]->d_name);
		free(entries[i]);
	}
	free((void *)entries);
	return count < GPUPERF_MAX_DEVICES ? count : GPUPERF_MAX_DEVICES;
}

int gp_node_open(unsigned int index)
{
	char path[32], expected[32], found[32];
	struct stat status;
	int fd;

	snprintf(path, sizeof(path), "/dev/gpuperf%u", index);
	if (gp_attribute_read(expected, sizeof(expected), GP_NODE_CLASS_PATH "/gpuperf%u/dev",
			      index))
		return gp_fail(ENODEV, "there is no GPU %u; 'gpuperf list devices' shows them",
			       index);
	if (stat(path, &status))
		return gp_fail(errno,
			       "cannot find %s: %m; mount devtmpfs, or pass the node to the container",
			       path);

	snprintf(found, sizeof(found), "%u:%u", major(status.st_rdev), minor(status.st_rdev));
	if (!S_ISCHR(status.st_mode) || strcmp(found, expected))
		return gp_fail(ENODEV, "%s is not the driver's character device %s; replace it",
			       path, expected);

	fd = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return gp_fail(errno, "cannot open %s: %m%s", path,
			       errno == EACCES ? "; run as root, or join the group gpuperf" : "");
	return fd;
}
