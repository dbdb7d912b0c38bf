// SPDX-License-Identifier: MIT
/* Intel's counters of fixed meaning, which need no register writes and so no metric file. */

#include <gpuperf/intel_platforms.h>

#include "definition.h"
#include "base/array.h"

#define ON(platform)	(1U << GPUPERF_INTEL_##platform)
#define GRAPHICS	(ON(TGL) | ON(RKL) | ON(ADL) | ON(DG1) | ON(DG2) | ON(MTL) | ON(ARL))

/* From Xe2 every counter is programmable, which leaves only the time and the clock. */
#define COMPUTE		(GRAPHICS | ON(PVC))

#define THREADS(symbol, stage, number) \
	{ symbol, stage " threads", "Threads that were started.", "Threads", "threads", \
	  "A " #number " READ" }

/* The hardware counts these in blocks of two by two. */
#define QUADS(symbol, name, description, group, units, number) \
	{ symbol, name, description, group, units, "A " #number " READ 4 UMUL" }

#define MESSAGES(symbol, name, description, number) \
	{ symbol, name, description, "Memory", "messages", "A " #number " READ" }

static const struct {
	unsigned int platforms;
	struct gp_counter counter;
} counters[] = {
	{ COMPUTE, { .real = true, .text = {
		"GpuBusy", "GPU busy", "Share of the clocks in which the GPU had work.", "GPU",
		"percent", "A 0 READ 100 UMUL $GpuCoreClocks FDIV", "100" } } },
	{ GRAPHICS, { .text = THREADS("VsThreads", "Vertex shader", 1) } },
	{ GRAPHICS, { .text = THREADS("HsThreads", "Hull shader", 2) } },
	{ GRAPHICS, { .text = THREADS("DsThreads", "Domain shader", 3) } },
	{ GRAPHICS, { .text = THREADS("GsThreads", "Geometry shader", 5) } },
	{ GRAPHICS, { .text = THREADS("PsThreads", "Pixel shader", 6) } },
	{ COMPUTE, { .text = THREADS("CsThreads", "Compute shader", 4) } },
	{ GRAPHICS, { .text = QUADS("RasterizedPixels", "Rasterized pixels",
				    "Pixels that left the rasterizer.", "Pixels", "pixels", 21) } },
	{ GRAPHICS, { .text = QUADS("HiDepthTestFails", "Coarse depth fails",
				    "Pixels that the hierarchical depth test removed.",
				    "Pixels", "pixels", 22) } },
	{ GRAPHICS, { .text = QUADS("EarlyDepthTestFails", "Early depth fails",
				    "Pixels that the depth test removed before shading.",
				    "Pixels", "pixels", 23) } },
	{ GRAPHICS, { .text = QUADS("SamplesKilledInPs", "Discarded samples",
				    "Samples that a pixel shader discarded.",
				    "Pixels", "pixels", 24) } },
	{ GRAPHICS, { .text = QUADS("PixelsFailingPostPsTests", "Late test fails",
				    "Pixels that a test removed after shading.",
				    "Pixels", "pixels", 25) } },
	{ GRAPHICS, { .text = QUADS("SamplesWritten", "Written samples",
				    "Samples stored in render targets.",
				    "Pixels", "pixels", 26) } },
	{ GRAPHICS, { .text = QUADS("SamplesBlended", "Blended samples",
				    "Samples blended into render targets.",
				    "Pixels", "pixels", 27) } },
	{ GRAPHICS, { .text = QUADS("SamplerTexels", "Texels", "Texels asked of the samplers.",
				    "Sampler", "texels", 28) } },
	{ GRAPHICS, { .text = QUADS("SamplerTexelMisses", "Texel misses",
				    "Texels that were not in a sampler's L1 cache.",
				    "Sampler", "texels", 29) } },
	{ COMPUTE, { .text = MESSAGES("SlmReads", "Local memory reads",
				      "Reads of shared local memory.", 30) } },
	{ COMPUTE, { .text = MESSAGES("SlmWrites", "Local memory writes",
				      "Writes to shared local memory.", 31) } },
	{ COMPUTE, { .text = MESSAGES("ShaderMemoryAccesses", "Shader memory accesses",
				      "Accesses to memory by shaders.", 32) } },
	{ COMPUTE, { .text = MESSAGES("ShaderAtomics", "Shader atomics",
				      "Atomic operations on memory by shaders.", 34) } },
	{ COMPUTE, { .text = MESSAGES("ShaderBarriers", "Shader barriers",
				      "Barrier messages from shaders.", 35) } },
};

int gp_builtin_intel(const struct gpuperf_gpu *gpu, unsigned int index, struct gp_definition **def)
{
	const struct gpuperf_intel_die *die = gpuperf_intel_die(gpu->info->device_id);
	const struct gpuperf_intel_platform *platform = die ? gpuperf_intel_platform(die) : NULL;
	int err;

	if (!platform || index > !!platform->oam_format)
		return 0;
	if (index)
		return gp_builtin_start("MediaClocks", "Media clocks (built in)",
					platform->oam_format, "GPU_CLOCK 0 READ", def) ?: 1;

	err = gp_builtin_start("Basic", "Counters of fixed meaning (built in)",
			       platform->oag_format, "GPU_CLOCK 0 READ", def);
	for (size_t i = 0; !err && i < GP_COUNT(counters); i++)
		if (counters[i].platforms >> die->platform & 1)
			err = gp_definition_add(*def, &counters[i].counter);
	return err ?: 1;
}
