// SPDX-License-Identifier: MIT
/* The two numberings, and the topology record. */

#include <string.h>

#include "igt.h"

/* The first of the types of gpuperf's own records. */
#define OWN		0x66707067

const struct gp_igt_dialect gp_i915_perf = {
	.name = "i915-perf",
	.metrics_folder = "igt/i915",
	.types = { 0, 1, 2, 3, 0x10000, 0x10001, 0x10002, 0x10003, OWN, OWN + 1, OWN + 2 },
	.formats = {
		[GPUPERF_FORMAT_A32U40_A4U32_B8_C8] = 10,
		[GPUPERF_FORMAT_A24U40_A14U32_B8_C8] = 12,
		[GPUPERF_FORMAT_MPEC8U64_B8_C8] = 13,
		[GPUPERF_FORMAT_MPEC8U32_B8_C8] = 14,
	},
};

const struct gp_igt_dialect gp_xe_perf = {
	.name = "xe-perf",
	.metrics_folder = "igt/xe",
	.types = { 0, 1, 2, 3, 4, 5, 6, 7, OWN, OWN + 1, OWN + 2 },
	.formats = {
		[GPUPERF_FORMAT_A32U40_A4U32_B8_C8] = 4,
		[GPUPERF_FORMAT_A24U40_A14U32_B8_C8] = 6,
		[GPUPERF_FORMAT_MPEC8U64_B8_C8] = 9,
		[GPUPERF_FORMAT_MPEC8U32_B8_C8] = 10,
		[GPUPERF_FORMAT_PEC64U64] = 11,
	},
};

const struct gp_igt_dialect *gp_igt_dialect_of(const uint8_t *data, size_t size)
{
	static const struct gp_igt_dialect *const dialects[] = { &gp_i915_perf, &gp_xe_perf };

	for (size_t i = 0; i < sizeof(dialects) / sizeof(*dialects); i++) {
		struct gp_igt_record first = {
			.type = dialects[i]->types[GP_IGT_HEADER],
			.size = sizeof(first) + sizeof(struct gp_igt_header),
		};

		if (size >= sizeof(first) && !memcmp(data, &first, sizeof(first)))
			return dialects[i];
	}
	return NULL;
}

enum gp_igt_kind gp_igt_kind(const struct gp_igt_dialect *dialect, uint32_t type)
{
	for (int kind = GP_IGT_SAMPLE; kind < GP_IGT_KINDS; kind++)
		if (dialect->types[kind] == type)
			return kind;
	return GP_IGT_UNKNOWN;
}

/* One slice holds every core, as in both drivers from Gen12 on. */
size_t gp_igt_topology_write(const struct gpuperf_intel_platform *platform,
			     const struct gp_intel_cores *cores, uint8_t *payload)
{
	struct gp_intel_topology head = { .slices = 1, .core_offset = 1 };
	uint8_t *bitmaps = payload + sizeof(head);

	head.eus_per_core = cores->eus >> platform->eus_per_core ? 16 : platform->eus_per_core;
	for (size_t core = 0; core < GP_INTEL_MAX_CORES; core++)
		if (core < platform->cores_per_slice || cores->mask[core / 64] >> core % 64 & 1)
			head.cores_per_slice = core + 1;
	head.core_stride = (head.cores_per_slice + 7) / 8;
	head.eu_offset = head.core_offset + head.core_stride;
	head.eu_stride = head.eus_per_core / 8;

	memcpy(payload, &head, sizeof(head));
	bitmaps[0] = 1;
	memcpy(bitmaps + head.core_offset, cores->mask, head.core_stride);
	for (size_t core = 0; core < head.cores_per_slice; core++)
		if (cores->mask[core / 64] >> core % 64 & 1)
			memcpy(bitmaps + head.eu_offset + core * head.eu_stride, &cores->eus,
			       head.eu_stride);
	return (sizeof(head) + head.eu_offset + (size_t)head.cores_per_slice * head.eu_stride + 7) &
	       ~(size_t)7;
}
