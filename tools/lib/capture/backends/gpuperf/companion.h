/* SPDX-License-Identifier: MIT */
/*
 * What an SPM stream needs from amdgpu, which only user space can ask for.
 */
#ifndef LIB_CAPTURE_BACKENDS_GPUPERF_COMPANION_H
#define LIB_CAPTURE_BACKENDS_GPUPERF_COMPANION_H

#include <linux/gpuperf.h>

struct gp_companion;

/**
 * gp_companion_open() - prepare a GPU for a unit with %GPUPERF_UNIT_NEEDS_HANDLES
 * @device: the GPU
 * @config: gains %GPUPERF_CONFIG_HANDLES and the three handles, which stay valid,
 *	for later configurations too, until gp_companion_close()
 * @companion: set on success
 *
 * Fixes the clocks, reserves the VMID, maps a ring and opens the counter window.
 * Only one process can hold these, so call it only when about to configure:
 * validating, and attaching to a running stream, need no companion.
 *
 * Return: 0, or a negative errno through gp_fail(); -EBUSY if another process
 * holds the clocks or the VMID.
 */
int gp_companion_open(const struct gpuperf_device_info *device, struct gpuperf_config *config,
		      struct gp_companion **companion);

/**
 * gp_companion_close() - undo gp_companion_open()
 * @companion: may be NULL
 *
 * Close the gpuperf file first. If others still hold the stream, the clocks, the
 * VMID, the ring and the window stay as they are until the last has gone.
 */
void gp_companion_close(struct gp_companion *companion);

#endif /* LIB_CAPTURE_BACKENDS_GPUPERF_COMPANION_H */
