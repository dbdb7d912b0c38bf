// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which GGTT addresses each unit gets.
 */
#include <linux/log2.h>
#include <linux/minmax.h>

#include "ggtt.h"
#include "stall.h"

/* The addresses that @owner leaves unused, of @size in all. Empty if there are none. */
struct intel_range intel_ggtt_window(enum gpuperf_owner owner, u64 size)
{
	if (!size)
		return (struct intel_range){};

	switch (owner) {
	case GPUPERF_OWNER_NONE:
		/* Firmware puts its framebuffer at the bottom or near the top. */
		return (struct intel_range){ size / 4, size / 4 };
	case GPUPERF_OWNER_XE:
		/* GuC cannot reach the last 18 MiB of 4 GiB, so xe leaves only those empty. */
		return (struct intel_range){ SZ_4G - SZ_16M, size == SZ_4G ? SZ_16M : 0 };
	default:
		/* i915 keeps firmware images below this, and a guard page at the top. */
		return (struct intel_range){ size - SZ_4M, SZ_2M };
	}
}

/* Take the largest ring of at most @limit bytes from the start of @free. */
static struct intel_range take_ring(struct intel_range *free, u32 limit)
{
	struct intel_range ring = { free->start };

	ring.size = min_t(u32, rounddown_pow_of_two(limit), GPUPERF_MAX_RING_SIZE);
	free->start += ring.size;
	free->size -= ring.size;
	return ring;
}

/*
 * Stall buffers get up to half of @free, at its top. OAG gets the largest
 * ring that leaves the media units their smallest, and they share the rest.
 * @stall_cores counts up to the last XeCore, fused-off ones included.
 */
void intel_ggtt_divide(struct intel_range free, unsigned int nr_oams, unsigned int stall_cores,
		       struct intel_layout *layout)
{
	u32 per_core = INTEL_STALL_MAX_BUFFER;
	u32 share;

	while (per_core * stall_cores > free.size / 2)
		per_core /= 2;
	layout->stall.size = per_core < INTEL_STALL_MIN_BUFFER ? 0 : per_core * stall_cores;
	free.size -= layout->stall.size;
	layout->stall.start = free.start + free.size;

	layout->oa[0] = take_ring(&free, free.size - nr_oams * GPUPERF_MIN_RING_SIZE);
	share = nr_oams ? free.size / nr_oams : 0;
	for (unsigned int i = 1; i <= nr_oams; i++)
		layout->oa[i] = take_ring(&free, share);
}
