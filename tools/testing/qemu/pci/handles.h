/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_QEMU_PCI_HANDLES_H
#define GPUPERF_QEMU_PCI_HANDLES_H

#include <linux/udmabuf.h>
#include <stdio.h>
#include <sys/mman.h>

#include "lib/pci.h"
#include "qemu/mailbox.h"

#define IMPORTED_SIZE	(4 << 20)

/* Have the stand-in for amdgpu map a udmabuf, and add its handles to @config. */
static inline void pci_add_handles(const char *address, struct gpuperf_config *config)
{
	int memory = memfd_create("ring", MFD_ALLOW_SEALING);
	struct udmabuf_create create = { .memfd = memory, .size = IMPORTED_SIZE };
	char number[16];

	REQUIRE(!ftruncate(memory, IMPORTED_SIZE));
	REQUIRE(!fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK));
	config->owner_fd = open("/dev/udmabuf", O_RDWR);
	config->ring_fd = ioctl(config->owner_fd, UDMABUF_CREATE, &create);
	config->ring_address = MAILBOX_RING_ADDRESS;
	config->flags |= GPUPERF_CONFIG_HANDLES;
	REQUIRE(config->ring_fd >= 0);
	close(memory);

	snprintf(number, sizeof(number), "%d", config->ring_fd);
	pci_write(number, PCI_DEVICES "%s/ring", address);
}

#endif /* GPUPERF_QEMU_PCI_HANDLES_H */
