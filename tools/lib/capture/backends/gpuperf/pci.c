// SPDX-License-Identifier: MIT
/* Attaching real GPUs, through the PCI host's sysfs folder. */

#include <fcntl.h>
#include <glob.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include <gpuperf/pci.h>

#include "capture/backends/backend.h"
#include "common/attribute.h"
#include "render.h"

#define DRIVER_PATH	GP_PCI_HOST_PATH
#define NAME_SIZE	sizeof("ffffffff:ff:1f.7")

/* Spells an address as sysfs does. */
static int normalise_address(const char *address, char name[NAME_SIZE])
{
	static const char pattern[] =
		"^\\s*(([0-9a-f]{1,8}):)?([0-9a-f]{1,2}):([0-9a-f]{1,2})\\.([0-7])\\s*$";
	unsigned int part[4];
	regmatch_t match[6];
	regex_t regex;
	int differs;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE))
		return gp_no_memory();
	differs = regexec(&regex, address, 6, match, 0);
	regfree(&regex);
	if (differs)
		return gp_fail(EINVAL,
			       "'%s' is not a PCI address such as 0000:03:00.0; 'lspci -D' lists them",
			       address);

	for (int i = 0; i < 4; i++)
		part[i] = match[i + 2].rm_so < 0 ? 0 :
						   strtoul(address + match[i + 2].rm_so, NULL, 16);
	snprintf(name, NAME_SIZE, "%04x:%02x:%02x.%x", part[0], part[1], part[2], part[3]);
	return 0;
}

static int check_access(const char *verb, const char *name)
{
	if (!faccessat(AT_FDCWD, DRIVER_PATH "/attach", W_OK, AT_EACCESS))
		return 0;
	if (errno == ENOENT)
		return gp_fail(ENODEV,
			       "cannot %s %s: the gpuperf driver is not loaded; with gpuperf-dkms installed, run 'sudo modprobe gpuperf_pci'",
			       verb, name);
	return gp_fail(errno, "cannot %s %s: %m; run as root", verb, name);
}

static bool is_amdgpus(const char *name)
{
	char path[sizeof("/sys/bus/pci/drivers/amdgpu/") + NAME_SIZE];

	snprintf(path, sizeof(path), "/sys/bus/pci/drivers/amdgpu/%s", name);
	return !access(path, F_OK);
}

/* The driver must not read an AMD GPU's fuses, so the request carries what amdgpu says of it. */
static int compose_attach(const char *name, char *text, size_t size)
{
	FILE *out = fmemopen(text, size, "w");
	int ret;

	if (!out)
		return gp_no_memory();
	fputs(name, out);
	ret = is_amdgpus(name) ? gp_render_describe(name, out) : 0;
	fclose(out);
	return ret;
}

static int write_request(const char *verb, const char *name, const char *text)
{
	char why[256];
	int fd, ret;

	/* Lock, so that the refusal read below is ours. Only root can open this file to lock it. */
	fd = open(DRIVER_PATH "/attach", O_WRONLY | O_CLOEXEC);
	if (fd < 0)
		return gp_fail(errno, "cannot open " DRIVER_PATH "/attach: %m");
	flock(fd, LOCK_EX);
	ret = gp_attribute_write(text, DRIVER_PATH "/%s", verb);
	gp_attribute_read(why, sizeof(why), DRIVER_PATH "/refusal");
	close(fd);
	return ret ? gp_fail(-ret, "cannot %s %s: %s", verb, name, why[0] ? why : strerror(-ret)) :
		     0;
}

static int attached_index(const char *name)
{
	char pattern[sizeof("/sys/bus/pci/devices//gpuperf/gpuperf*") + NAME_SIZE];
	glob_t found;
	int index;

	snprintf(pattern, sizeof(pattern), "/sys/bus/pci/devices/%s/gpuperf/gpuperf*", name);
	if (glob(pattern, 0, NULL, &found))
		index = gp_fail(ENODEV, "%s was detached again at once", name);
	else
		index = (int)strtol(found.gl_pathv[0] + strlen(pattern) - 1, NULL, 10);
	globfree(&found);
	return index;
}

int gpuperf_pci_attach(const char *address)
{
	char name[NAME_SIZE], text[512];

	return normalise_address(address, name) ?: check_access("attach", name) ?:
	       compose_attach(name, text, sizeof(text)) ?: write_request("attach", name, text) ?:
	       attached_index(name);
}

int gpuperf_pci_detach(const char *address)
{
	char name[NAME_SIZE];

	return normalise_address(address, name) ?: check_access("detach", name) ?:
	       write_request("detach", name, name);
}
