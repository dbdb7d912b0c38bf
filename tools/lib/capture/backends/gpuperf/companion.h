/* SPDX-License-Identifier: MIT */
/*
 * What an SPM stream needs from amdgpu, which only user space can ask for. Each function
 * returns 0, or a negative errno through gp_fail(); -EBUSY if another profiler is in the way.
 */
#ifndef LIB_CAPTURE_BACKENDS_GPUPERF_COMPANION_H
#define LIB_CAPTURE_BACKENDS_GPUPERF_COMPANION_H

#include <stdbool.h>

#include <linux/gpuperf.h>

/*
 * Give a claimed @job that has no handles a new DRM file, with the reserved VMID, the stable
 * power state and a mapped ring. @shared says whether other processes can have that VMID too.
 */
int gp_companion_open(const char *address, struct gpuperf_job *job, bool *shared);
/* Renew the power state of the handles that the driver has lent. */
int gp_companion_renew(const char *address, const struct gpuperf_job *job);
/* Submit a written @job, and wait a while for it to run. */
int gp_companion_run(const char *address, const struct gpuperf_job *job);
/* Close @job's descriptors. What the driver has taken lasts as long as it needs it. */
void gp_companion_close(struct gpuperf_job *job);

#endif /* LIB_CAPTURE_BACKENDS_GPUPERF_COMPANION_H */
