/* SPDX-License-Identifier: GPL-2.0-only */
/* The GPU's global page table as the hardware has it, and a load on its owner's part. */
#ifndef GPUPERF_TESTING_GGTT_H
#define GPUPERF_TESTING_GGTT_H

#include "client.h"

#define GGTT_PAGE_SIZE	4096
#define GGTT_ENTRIES	(1 << 20)

/* A copy of @count entries of the GPU at a PCI address. Free it. */
__u64 *ggtt_read(const char *address, __u32 first, __u32 count);

/* Whether @entry maps nothing, or only the driver's scratch page. */
bool ggtt_is_unused(const char *address, __u64 entry);

/* Have i915 map more than its aperture holds, so that it must evict, and read it all back. */
void ggtt_overfill_aperture(struct client *client);

/* The end of the addresses that xe's allocator manages, free or not. */
__u64 ggtt_end_of_xe(const char *address);

#endif /* GPUPERF_TESTING_GGTT_H */
