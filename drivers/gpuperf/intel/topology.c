// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a tile is made of, from its fuses.
 */
#include <kunit/visibility.h>
#include <linux/errno.h>
#include <linux/kernel.h>

#include "gpu.h"

#define EU_FUSE_BITS		8
#define FREQUENCY_STEP_HZ	50000000ULL
#define BANKS_PER_L3_NODE	4

/* Figures that no register holds. */
#define XE2_COPY_ENGINES	2
#define XE3_GEOMETRY_PER_SLICE	1
#define XE3_PIXEL_PER_SLICE	2

struct figures {
	struct gpuperf_property *next;
	unsigned int tile;
};

static struct gpuperf_property *add(struct figures *out, enum gpuperf_property_id id, u64 value)
{
	*out->next = (struct gpuperf_property){ .id = id, .tile = out->tile, .value = value };
	return out->next++;
}

static void assume(struct figures *out, enum gpuperf_property_id id, u64 value)
{
	add(out, id, value)->flags = GPUPERF_PROPERTY_ASSUMED;
}

/* The fuse has eight bits, so where a core has sixteen EUs each stands for a pair. */
u32 intel_eu_mask(u32 fuse, unsigned int eus_per_core, bool inverted)
{
	unsigned int per_bit = eus_per_core / EU_FUSE_BITS;
	u32 mask = 0;

	if (inverted)
		fuse = ~fuse;
	for (unsigned int eu = 0; eu < eus_per_core; eu++)
		if (fuse & BIT(eu / per_bit))
			mask |= BIT(eu);
	return mask;
}
EXPORT_SYMBOL_IF_KUNIT(intel_eu_mask);

/* Slices with at least one XeCore. */
unsigned int intel_count_slices(const unsigned long *cores, unsigned int cores_per_slice)
{
	unsigned int core = find_first_bit(cores, INTEL_MAX_CORES);
	unsigned int slices = 0;

	for (; core < INTEL_MAX_CORES; slices++)
		core = find_next_bit(cores, INTEL_MAX_CORES, roundup(core + 1, cores_per_slice));
	return slices;
}
EXPORT_SYMBOL_IF_KUNIT(intel_count_slices);

static void read_cores(struct intel_tile *tile, struct figures *out)
{
	const struct intel_gpu *gpu = tile->gt.gpu;
	u32 words[INTEL_MAX_CORES / 32] = {};
	unsigned int i;

	for (i = 0; i < gpu->hw->geometry_fuses; i++)
		words[i] |= intel_read(&tile->gt, i ? FUSE_MORE_GEOMETRY(i) : FUSE_GEOMETRY);
	for (i = 0; i < gpu->hw->compute_fuses; i++)
		words[i] |= intel_read(&tile->gt, FUSE_COMPUTE(i));
	bitmap_from_arr32(tile->cores, words, INTEL_MAX_CORES);
	tile->eu_mask = intel_eu_mask(intel_read(&tile->gt, FUSE_EUS), gpu->platform->eus_per_core,
				      intel_has(gpu, INTEL_DISABLE_FUSES));

	add(out, GPUPERF_PROP_CORE_MASK, tile->cores[0]);
	if (tile->cores[1])
		add(out, GPUPERF_PROP_CORE_MASK, tile->cores[1])->index = 1;
	add(out, GPUPERF_PROP_EU_MASK, tile->eu_mask);
	add(out, GPUPERF_PROP_THREADS_PER_EU, gpu->platform->threads_per_eu);
	if (intel_has(gpu, INTEL_XE3))
		assume(out, GPUPERF_PROP_CORES_PER_SLICE, gpu->platform->cores_per_slice);
	else
		add(out, GPUPERF_PROP_CORES_PER_SLICE, gpu->platform->cores_per_slice);
}

static u64 decode_frequency(const struct intel_gpu *gpu, u32 field)
{
	if (intel_has(gpu, INTEL_GMD))
		return DIV_ROUND_CLOSEST((field & GENMASK(8, 0)) * FREQUENCY_STEP_HZ, 3);
	return (field & GENMASK(7, 0)) * FREQUENCY_STEP_HZ;
}

/* Figures that only the equations of Xe2 and later use. */
static void read_xe2(struct intel_tile *tile, struct figures *out)
{
	const struct intel_gt *gt = &tile->gt;
	unsigned int per_slice = gt->gpu->platform->cores_per_slice;
	unsigned int max_slices = find_last_bit(tile->cores, INTEL_MAX_CORES) / per_slice + 1;
	bool xe3 = intel_has(gt->gpu, INTEL_XE3);
	u32 engines = intel_read(gt, FUSE_COMPUTE_ENGINES);
	u32 l3 = intel_read(gt, FUSE_L3);
	u32 node = xe3 ? intel_read(gt, FUSE_L3_BANKS_XE3) : FIELD_GET(FUSE_L3_BANKS, l3);
	u32 banks = hweight32(l3 & FUSE_L3_NODES) * hweight32(node);

	add(out, GPUPERF_PROP_COMPUTE_ENGINES, hweight32(engines & FUSE_COMPUTE_ENGINES_ON));
	assume(out, GPUPERF_PROP_COPY_ENGINES, XE2_COPY_ENGINES);
	add(out, GPUPERF_PROP_L3_BANKS, banks);
	add(out, GPUPERF_PROP_L3_NODES, banks / BANKS_PER_L3_NODE);
	if (!xe3) {
		add(out, GPUPERF_PROP_SQIDI, intel_count_slices(tile->cores, per_slice));
		return;
	}
	assume(out, GPUPERF_PROP_SQIDI, intel_count_slices(tile->cores, per_slice));
	assume(out, GPUPERF_PROP_GEOMETRY_PIPES, max_slices * XE3_GEOMETRY_PER_SLICE);
	assume(out, GPUPERF_PROP_COLOR_PIPES, max_slices * XE3_PIXEL_PER_SLICE);
	assume(out, GPUPERF_PROP_DEPTH_PIPES, max_slices * XE3_PIXEL_PER_SLICE);
}

/* Describe an awake tile in at most %INTEL_MAX_PROPERTIES figures. Returns how many, or -EIO. */
int intel_topology_probe(struct intel_tile *tile, struct gpuperf_property *properties)
{
	struct figures out = { properties, tile->gt.tile };
	const struct intel_gpu *gpu = tile->gt.gpu;
	u32 caps;

	read_cores(tile, &out);
	if (intel_has(gpu, INTEL_XE2))
		read_xe2(tile, &out);

	/* A fuse may hold all ones. This cannot, so it goes last and vouches for them. */
	caps = intel_read(&tile->gt, gpu->hw->frequency_caps);
	tile->max_hz = decode_frequency(gpu, caps);
	if (caps == INTEL_DEAD || !tile->max_hz || !tile->eu_mask ||
	    bitmap_empty(tile->cores, INTEL_MAX_CORES))
		return -EIO;

	add(&out, GPUPERF_PROP_MAX_FREQUENCY, tile->max_hz);
	add(&out, GPUPERF_PROP_MIN_FREQUENCY, decode_frequency(gpu, caps >> 16));
	add(&out, GPUPERF_PROP_ENGINE_FREQUENCY, gpu->engine_hz);
	return out.next - properties;
}
