/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_PCI_H
#define LIBGPUPERF_PCI_H

#include <gpuperf/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum gpuperf_pci_flags - how a GPU stands with the gpuperf driver
 * @GPUPERF_PCI_KNOWN: the driver may know it, though only attaching tells for sure
 * @GPUPERF_PCI_ATTACHED: it has a /dev/gpuperfN
 */
enum gpuperf_pci_flags {
	GPUPERF_PCI_KNOWN = 1 << 0,
	GPUPERF_PCI_ATTACHED = 1 << 1,
};

/**
 * struct gpuperf_pci_gpu - a display controller on PCI. This structure never grows
 * @vendor_id: PCI vendor
 * @device_id: PCI device
 * @flags: &enum gpuperf_pci_flags
 * @address: such as "0000:03:00.0"
 * @driver: the one that is bound to it, or ""
 * @platform: such as "dg2", or "" if its ids do not tell
 */
struct gpuperf_pci_gpu {
	uint16_t vendor_id;
	uint16_t device_id;
	uint32_t flags;
	char address[GPUPERF_NAME_SIZE];
	char driver[GPUPERF_NAME_SIZE];
	char platform[GPUPERF_NAME_SIZE];
};

/**
 * gpuperf_pci_gpus() - find every GPU on PCI, even one that has no driver
 * @gpus: filled in, in order of address
 *
 * Return: their count, or a negative errno.
 */
int gpuperf_pci_gpus(struct gpuperf_pci_gpu gpus[GPUPERF_MAX_DEVICES]);

/**
 * gpuperf_pci_attach() - make a real GPU measurable
 * @address: its PCI address, such as "0000:03:00.0" or "03:00.0"
 *
 * Works beside i915, xe or amdgpu, and becomes the sole driver of an Intel GPU
 * that has none. Needs CAP_SYS_ADMIN.
 *
 * Return: the N of /dev/gpuperfN, or a negative errno; -EEXIST if it is attached already.
 */
int gpuperf_pci_attach(const char *address);

/**
 * gpuperf_pci_detach() - undo gpuperf_pci_attach()
 * @address: the GPU's PCI address
 *
 * Its streams end, and files that are still open get ENODEV.
 *
 * Return: 0, or a negative errno.
 */
int gpuperf_pci_detach(const char *address);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_PCI_H */
