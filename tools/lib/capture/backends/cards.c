// SPDX-License-Identifier: MIT
/* Finding GPUs through libdrm, which lists the nodes that this process was given. */

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <xf86drm.h>

#include "base/error.h"
#include "cards.h"
#include "common/attribute.h"

/* The subsystem ids of a device that QEMU emulates. */
#define QEMU_VENDOR_ID 0x1af4
#define QEMU_DEVICE_ID 0x1100

/* The numbers are the kernel's DRM_MAJOR and PROC_PID_INIT_INO. */
const struct gp_system gp_system = { "/proc", DRM_DIR_NAME, 226, 0xeffffffc };

static dev_t node_number(const drmDevice *device, int type)
{
	struct stat status;

	if (!(device->available_nodes & 1 << type) || stat(device->nodes[type], &status))
		return 0;
	return status.st_rdev;
}

/* The name of one of the device's nodes, which sysfs has even if /dev does not. */
static bool find_node_name(dev_t node, const char *kind, char name[GPUPERF_NAME_SIZE])
{
	char pattern[96];
	glob_t found;
	bool exists;

	snprintf(pattern, sizeof(pattern), "/sys/dev/char/%u:%u/device/drm/%s[0-9]*", major(node),
		 minor(node), kind);
	exists = !glob(pattern, 0, NULL, &found);
	if (exists)
		snprintf(name, GPUPERF_NAME_SIZE, "%s", basename(found.gl_pathv[0]));
	globfree(&found);
	return exists;
}

/* Returns false for a device with no render node, which only drives displays. */
static bool describe_card(const drmDevice *device, struct gp_card *card)
{
	char render[GPUPERF_NAME_SIZE], revision[16];
	dev_t node;

	*card = (struct gp_card){
		.nodes = {
			node_number(device, DRM_NODE_PRIMARY), node_number(device, DRM_NODE_RENDER),
		},
	};
	node = card->nodes[0] ?: card->nodes[1];
	if (!find_node_name(node, "renderD", render))
		return false;
	if (!find_node_name(node, "card", card->name))
		memcpy(card->name, render, sizeof(render));
	snprintf(card->render_node, sizeof(card->render_node), "%s/%s", gp_system.dri, render);
	snprintf(card->path, sizeof(card->path), "/sys/class/drm/%s", card->name);

	if (device->bustype == DRM_BUS_PCI) {
		card->vendor_id = device->deviceinfo.pci->vendor_id;
		card->device_id = device->deviceinfo.pci->device_id;
		card->simulated = device->deviceinfo.pci->subvendor_id == QEMU_VENDOR_ID &&
				  device->deviceinfo.pci->subdevice_id == QEMU_DEVICE_ID;
		/* libdrm would read this from config space, which wakes the GPU. */
		gp_attribute_read(revision, sizeof(revision), "%s/device/revision", card->path);
		card->revision = strtoul(revision, NULL, 16);
	}
	return !gp_link_name(card->address, sizeof(card->address), "%s/device", card->path) &&
	       !gp_link_name(card->driver, sizeof(card->driver), "%s/device/driver", card->path);
}

static int compare_addresses(const void *a, const void *b)
{
	return strcmp(((const struct gp_card *)a)->address, ((const struct gp_card *)b)->address);
}

int gp_cards_find(struct gp_card **cards)
{
	drmDevice *devices[GPUPERF_MAX_DEVICES];
	int found = drmGetDevices2(0, devices, GPUPERF_MAX_DEVICES), count = 0;

	*cards = NULL;
	if (found <= 0)
		return found == -ENOMEM ? gp_no_memory() : 0;

	*cards = calloc(found, sizeof(**cards));
	for (int i = 0; *cards && i < found; i++)
		count += describe_card(devices[i], &(*cards)[count]);
	drmFreeDevices(devices, found);
	if (!*cards)
		return gp_no_memory();
	qsort(*cards, count, sizeof(**cards), compare_addresses);
	return count;
}
