/* SPDX-License-Identifier: GPL-2.0-only */
/* The guest's emulated PCI GPUs, as sysfs shows them. A failure aborts the test. */
#ifndef GPUPERF_SELFTESTS_PCI_H
#define GPUPERF_SELFTESTS_PCI_H

#include "stream.h"

#define PCI_DEVICES	"/sys/bus/pci/devices/"
#define PCI_DRIVERS	"/sys/bus/pci/drivers/"

struct pci_address {
	char text[GPUPERF_NAME_SIZE];
};

/* Of the device that @sim holds, live or not. It aborts if that is the simulator's. */
struct pci_address pci_address(struct sim *sim);

void pci_write(const char *text, const char *path_format, ...) SIM_PRINTF(2, 3);

/* A file's first line, or the name of a device's driver; "" if there is none. */
const char *pci_read(const char *path_format, ...) SIM_PRINTF(1, 2);
const char *pci_driver(const char *address);

bool pci_is_attached(const char *address);

/* MSIs that gpuperf has had from the device, or -1 if it has no interrupt. */
long pci_interrupts(const char *address);

/* Wait, in real time, until a file has this first line; "" waits for it to go. */
void pci_await(const char *line, const char *path_format, ...) SIM_PRINTF(2, 3);

#endif /* GPUPERF_SELFTESTS_PCI_H */
