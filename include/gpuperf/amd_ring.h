/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef GPUPERF_AMD_RING_H
#define GPUPERF_AMD_RING_H

/* A dma-buf of this many bytes is large enough for any SPM configuration. */
#define GPUPERF_SPM_BUFFER_SIZE	(32U << 20)

#endif /* GPUPERF_AMD_RING_H */
