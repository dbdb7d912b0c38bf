// SPDX-License-Identifier: MIT
/* From i915's bitmaps to cores, and from a die and its cores to a GPU's names. */

#include <stdio.h>
#include <string.h>

#include "intel_gpu.h"

struct bitmaps {
	const uint8_t *data;
	size_t size;
	bool overrun;
};

static bool has_bit(struct bitmaps *bitmaps, size_t offset, size_t bit)
{
	bitmaps->overrun |= offset + bit / 8 >= bitmaps->size;
	return !bitmaps->overrun && bitmaps->data[offset + bit / 8] >> bit % 8 & 1;
}

static uint64_t eus_of(struct bitmaps *bitmaps, const struct gp_intel_topology *head, size_t core)
{
	uint64_t eus = 0;

	for (size_t eu = 0; eu < head->eus_per_core; eu++)
		eus |= (uint64_t)has_bit(bitmaps, head->eu_offset + core * head->eu_stride, eu)
		       << eu;
	return eus;
}

/*
 * Read only the masks of slices and cores that are enabled: xe-perf-recorder counts
 * slices that it does not store, and gives EUs to cores that are fused off.
 */
bool gp_intel_topology_read(const uint8_t *payload, size_t size, struct gp_intel_cores *cores)
{
	struct gp_intel_topology head;
	struct bitmaps bitmaps = { payload + sizeof(head), size - sizeof(head) };

	if (size < sizeof(head))
		return false;
	memcpy(&head, payload, sizeof(head));
	if (head.eus_per_core > 64 || head.cores_per_slice > GP_INTEL_MAX_CORES)
		return false;

	*cores = (struct gp_intel_cores){};
	for (size_t slice = 0; slice < head.slices && slice / 8 < head.core_offset; slice++) {
		for (size_t i = 0; i < head.cores_per_slice && has_bit(&bitmaps, 0, slice); i++) {
			size_t core = slice * head.cores_per_slice + i;
			uint64_t eus;

			if (!has_bit(&bitmaps, head.core_offset + slice * head.core_stride, i))
				continue;

			/* From Gen12 on, one fuse register gives every core the same EUs. */
			eus = eus_of(&bitmaps, &head, core);
			if (core >= GP_INTEL_MAX_CORES || (cores->eus && eus != cores->eus))
				return false;
			cores->mask[core / 64] |= 1ULL << core % 64;
			cores->eus = eus;
		}
	}
	return !bitmaps.overrun && cores->eus;
}

void gp_intel_identify(struct gpuperf_device_info *info, const struct gpuperf_intel_die *die,
		       const struct gp_intel_cores *cores)
{
	int nr_cores = __builtin_popcountll(cores->mask[0]) + __builtin_popcountll(cores->mask[1]);
	unsigned int eus = nr_cores * __builtin_popcountll(cores->eus);

	info->ip_version = die->ip_version;
	snprintf(info->platform, sizeof(info->platform), "%s", gpuperf_intel_platform(die)->name);
	snprintf(info->chip, sizeof(info->chip), "%s", gpuperf_intel_chip(die, eus));
}
