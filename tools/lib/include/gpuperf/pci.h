/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_PCI_H
#define LIBGPUPERF_PCI_H

#ifdef __cplusplus
extern "C" {
#endif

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
