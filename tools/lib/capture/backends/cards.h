/* SPDX-License-Identifier: MIT */
/* The GPUs that have a graphics driver. Finding them opens no node, and so wakes none. */
#ifndef LIB_CAPTURE_BACKENDS_CARDS_H
#define LIB_CAPTURE_BACKENDS_CARDS_H

#include <stdbool.h>
#include <sys/types.h>

#include <gpuperf/device.h>

/* Where the kernel shows its GPUs and processes. A test replaces cards.c, and so all of that. */
extern const struct gp_system {
	const char *proc;
	const char *dri;
	unsigned int major;		/* of DRM nodes */
	ino_t first_pid_namespace;	/* which holds every process */
} gp_system;

struct gp_card {
	char address[GPUPERF_NAME_SIZE];	/* on PCI, or else the device's name on its bus */
	char driver[GPUPERF_NAME_SIZE];
	char name[GPUPERF_NAME_SIZE];		/* such as "card0" */
	char path[128];				/* such as "/sys/class/drm/card0" */
	char render_node[64];			/* such as "/dev/dri/renderD128" */
	dev_t nodes[2];				/* the primary and render nodes, or 0 */
	uint16_t vendor_id;			/* these three are 0 off PCI */
	uint16_t device_id;
	uint32_t revision;
	bool simulated;
};

/* Sets *@cards, to free, in order of address. Returns their count, or a negative errno. */
int gp_cards_find(struct gp_card **cards);

#endif /* LIB_CAPTURE_BACKENDS_CARDS_H */
