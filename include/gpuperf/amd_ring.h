/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef GPUPERF_AMD_RING_H
#define GPUPERF_AMD_RING_H

#define GPUPERF_SPM_RING_SIZE	(32U << 20)
/* The driver keeps the job that starts the unit in this many bytes at a dma-buf's end. */
#define GPUPERF_SPM_JOB_SIZE	(1U << 20)
/* A dma-buf of this many bytes is large enough for any SPM configuration. */
#define GPUPERF_SPM_BUFFER_SIZE	(GPUPERF_SPM_RING_SIZE + GPUPERF_SPM_JOB_SIZE)

#endif /* GPUPERF_AMD_RING_H */
