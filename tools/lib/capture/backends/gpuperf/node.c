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

#include "common/c_locale.h"
#include "common/hint.h"
#include "base/error.h"
#include "base/names.h"
#include "device.h"

#define NODE_PREFIX "gpuperf"

/* "3", "gpuperf3" and "/dev/gpuperf3" give 3; anything else -1. */
static int index_of(const char *name)
{
	if (!strncmp(name, "/dev/", strlen("/dev/")))
		name += strlen("/dev/");
	if (!gp_ncasecmp(name, NODE_PREFIX, strlen(NODE_PREFIX)))
		name += strlen(NODE_PREFIX);
	if (!*name || strlen(name) > 6 || name[strspn(name, "0123456789")])
		return -1;
	return (int)strtol(name, NULL, 10);
}

static int is_device(const struct dirent *entry)
{
	return index_of(entry->d_name) >= 0;
}

int gpuperf_device_list(unsigned int indices[GPUPERF_MAX_DEVICES])
{
	struct dirent **entries;
	int count = scandir(GP_CLASS_PATH, &entries, is_device, versionsort);

	if (count < 0 && errno == ENOENT)
		return gp_fail(ENOENT,
			       "the gpuperf driver is not loaded: as root, run 'modprobe gpuperf_pci' for a real GPU or 'modprobe gpuperf_sim' for a simulated one");
	if (count < 0)
		return gp_fail(errno, "cannot list " GP_CLASS_PATH ": %m");

	for (int i = 0; i < count; i++) {
		if (i < GPUPERF_MAX_DEVICES)
			indices[i] = index_of(entries[i]->d_name);
		free(entries[i]);
	}
	free((void *)entries);
	if (!count)
		return gp_fail(ENODEV,
			       "the driver has no GPU: as root, run 'gpuperf attach ADDRESS' for a real one or 'gpuperf sim add MODEL' for a simulated one");
	return count < GPUPERF_MAX_DEVICES ? count : GPUPERF_MAX_DEVICES;
}

static bool goes_by(unsigned int index, const char *name, struct gp_hint *hint)
{
	const struct gpuperf_device_info *info;
	struct gpuperf_device *device;
	bool found;

	if (gpuperf_device_open(index, &device))
		return false;
	info = device->gpu.info;
	/* lspci leaves out a domain of 0000. */
	found = !gp_casecmp(name, info->platform) || !gp_casecmp(name, info->address) ||
		(!strncmp(info->address, "0000:", 5) && !gp_casecmp(name, info->address + 5));
	gp_hint_offer(hint, info->platform);
	gp_hint_offer(hint, info->address);
	gpuperf_device_close(device);
	return found;
}

int gpuperf_device_find(const char *name)
{
	unsigned int indices[GPUPERF_MAX_DEVICES] = { 0 };
	struct gp_hint hint = { .typed = name };
	int count = gpuperf_device_list(indices), number;
	char *target;

	if (count < 0 || !name)
		return count < 0 ? count : (int)indices[0];

	/* Follow a by-path link. */
	target = name[0] == '/' ? realpath(name, NULL) : NULL;
	number = index_of(target ?: name);
	free(target);

	for (int i = 0; i < count; i++)
		if (number >= 0 ? number == (int)indices[i] : goes_by(indices[i], name, &hint))
			return (int)indices[i];
	return gp_fail(ENOENT, "there is no GPU '%s'%s; 'gpuperf list devices' shows them", name,
		       hint.text);
}

int gpuperf_device_select(const char *list, unsigned int indices[GPUPERF_MAX_DEVICES])
{
	struct gp_names names;
	int count = 0, ret;

	if (list && !gp_casecmp(list, "all"))
		return gpuperf_device_list(indices);

	ret = gp_names_split(list, &names);
	for (size_t i = 0; ret >= 0 && i < (names.count ?: 1); i++) {
		int at = 0;

		ret = gpuperf_device_find(list ? names.items[i] : NULL);
		while (at < count && (int)indices[at] != ret)
			at++;
		if (ret >= 0 && at == count && count < GPUPERF_MAX_DEVICES)
			indices[count++] = ret;
	}
	gp_names_free(&names);
	return ret < 0 ? ret : count;
}

int gp_node_open(unsigned int index)
{
	char path[32], expected[32], found[32];
	struct stat status;
	int fd;

	snprintf(path, sizeof(path), "/dev/" NODE_PREFIX "%u", index);
	if (gp_attribute_read(expected, sizeof(expected), GP_CLASS_PATH "/" NODE_PREFIX "%u/dev",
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
