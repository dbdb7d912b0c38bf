/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Buffers in the GPU's global address space.
 */
#ifndef GPUPERF_INTEL_GGTT_H
#define GPUPERF_INTEL_GGTT_H

#include "gpu.h"

struct intel_ggtt_page;

/* Addresses in the GGTT. The last may be the last that 32 bits hold. */
struct intel_range {
	u32 start;
	u32 size;
};

/**
 * struct intel_layout - how a tile's window is divided
 * @oa: for OAG, then each media unit; a power of two, aligned to its size
 * @stall: for EU stall sampling; empty if there is no room, or no such unit
 */
struct intel_layout {
	struct intel_range oa[1 + INTEL_MAX_OAMS];
	struct intel_range stall;
};

/**
 * struct intel_mapping - a unit's part of the GGTT
 * @gt: any GT of its tile; stale while the mapping is kept
 * @tile: that tile's number
 * @range: its addresses
 * @pages: what is mapped, from the start of @range
 * @nr_pages: their count; the mapping holds a reference to each
 * @memory: the pages' vmalloc() area, if they are the back end's own
 * @unit: else, while the mapping is kept, the unit that they belong to
 * @next: the next on &gpuperf_host.kept
 */
struct intel_mapping {
	struct intel_gt *gt;
	unsigned int tile;
	struct intel_range range;
	struct intel_ggtt_page *pages;
	unsigned int nr_pages;
	void *memory;
	struct gpuperf_unit *unit;
	struct intel_mapping *next;
};

/* layout.c, which touches no hardware */
struct intel_range intel_ggtt_window(enum gpuperf_owner owner, u64 size);
void intel_ggtt_divide(struct intel_range free, unsigned int nr_oams, unsigned int stall_cores,
		       struct intel_layout *layout);

/* ggtt.c */
int intel_ggtt_probe(struct intel_gpu *gpu, const char **why);
struct intel_mapping *intel_ggtt_claim(struct intel_gt *gt, struct intel_range range);
int intel_ggtt_adopt(struct intel_mapping *map, struct gpuperf_unit *unit);
int intel_ggtt_map(struct intel_mapping *map, struct page **pages, unsigned int count,
		   struct gpuperf_refusal *why);
void intel_ggtt_unmap(struct intel_mapping *map);
void intel_ggtt_retire(struct intel_mapping *map, struct gpuperf_unit *unit,
		       const struct gpuperf_unit_ops *running, void *data);
void intel_ggtt_drop_kept(struct gpuperf_host *host);

#endif /* GPUPERF_INTEL_GGTT_H */
