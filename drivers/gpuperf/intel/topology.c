// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a tile is made of, from its fuses.
 */
#include <linux/errno.h>
#include <linux/kernel.h>

#include <gpuperf/intel_figures.h>

#include "gpu.h"

#define FREQUENCY_STEP_HZ	50000000ULL

struct figures {
	struct gpuperf_property *next;
	unsigned int tile;
};

static struct gpuperf_property *add_figure(struct figures *out, enum gpuperf_property_id id,
					   u64 value)
{
	*out->next = (struct gpuperf_property){ .id = id, .tile = out->tile, .value = value };
	return out->next++;
}

static void assume_figure(struct figures *out, enum gpuperf_property_id id, u64 value)
{
	add_figure(out, id, value)->flags = GPUPERF_PROPERTY_ASSUMED;
}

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

	add_figure(out, GPUPERF_PROP_CORE_MASK, tile->cores[0]);
	if (tile->cores[1])
		add_figure(out, GPUPERF_PROP_CORE_MASK, tile->cores[1])->index = 1;
	add_figure(out, GPUPERF_PROP_EU_MASK, tile->eu_mask);
	add_figure(out, GPUPERF_PROP_THREADS_PER_EU, gpu->platform->threads_per_eu);
	if (intel_has(gpu, INTEL_XE3))
		assume_figure(out, GPUPERF_PROP_CORES_PER_SLICE, gpu->platform->cores_per_slice);
	else
		add_figure(out, GPUPERF_PROP_CORES_PER_SLICE, gpu->platform->cores_per_slice);
}

static u64 decode_frequency(const struct intel_gpu *gpu, u32 field)
{
	if (intel_has(gpu, INTEL_GMD))
		return DIV_ROUND_CLOSEST((field & GENMASK(8, 0)) * FREQUENCY_STEP_HZ, 3);
	return (field & GENMASK(7, 0)) * FREQUENCY_STEP_HZ;
}

/* One fuse says which groups of L3 banks exist, and another which banks each group has. */
static u64 read_l3_banks(const struct intel_gt *gt)
{
	bool xe3 = intel_has(gt->gpu, INTEL_XE3);
	u32 fuse = intel_read(gt, FUSE_L3);
	u64 group = xe3 ? intel_read(gt, FUSE_L3_BANKS_XE3) : FIELD_GET(FUSE_L3_BANKS, fuse);
	unsigned int stride = xe3 ? 32 : 4;
	u64 banks = 0;

	for (unsigned int n = 0; n * stride < BITS_PER_TYPE(banks); n++)
		if (FIELD_GET(FUSE_L3_NODES, fuse) & BIT(n))
			banks |= group << n * stride;
	return banks;
}

/* Figures that only the equations of Xe2 and later use. */
static void read_xe2(struct intel_tile *tile, struct figures *out)
{
	const struct intel_gpu *gpu = tile->gt.gpu;
	unsigned int slices = intel_count_slices(tile->cores, gpu->platform->cores_per_slice);
	u32 engines = intel_read(&tile->gt, FUSE_COMPUTE_ENGINES) & FUSE_COMPUTE_ENGINES_ON;
	u64 banks = read_l3_banks(&tile->gt);

	add_figure(out, GPUPERF_PROP_COMPUTE_ENGINES, hweight32(engines));
	out->next += gpuperf_intel_derive_figures(gpu->die, out->tile, banks, slices, out->next);
}

/*
 * With execlists, i915 gives a context the lowest free id each time that it runs,
 * so an id identifies nothing. It takes context switch interrupts only in that mode.
 */
static u32 read_context_mask(const struct intel_gt *gt)
{
	u32 enabled = RENDER_IRQ_USER | RENDER_IRQ_CONTEXT_SWITCH;

	if (gt->gpu->host->owner != GPUPERF_OWNER_I915)
		return OA_GUC_CONTEXT;
	enabled &= intel_read(gt, RENDER_IRQ_ENABLE);
	return enabled == RENDER_IRQ_USER ? OA_GUC_CONTEXT : 0;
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
	if (intel_is_shared(gpu))
		add_figure(&out, GPUPERF_PROP_CONTEXT_MASK, read_context_mask(&tile->gt));

	/*
	 * A fuse may hold all ones, but this cannot. Reading it last shows that the GPU
	 * answered.
	 */
	caps = intel_read(&tile->gt, gpu->hw->frequency_caps);
	tile->max_hz = decode_frequency(gpu, caps);
	if (caps == INTEL_DEAD || !tile->max_hz || !tile->eu_mask ||
	    bitmap_empty(tile->cores, INTEL_MAX_CORES))
		return -EIO;

	add_figure(&out, GPUPERF_PROP_MAX_FREQUENCY, tile->max_hz);
	add_figure(&out, GPUPERF_PROP_MIN_FREQUENCY, decode_frequency(gpu, caps >> 16));
	add_figure(&out, GPUPERF_PROP_ENGINE_FREQUENCY, tile->gt.engine_hz);
	return out.next - properties;
}
