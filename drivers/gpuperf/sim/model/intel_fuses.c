// SPDX-License-Identifier: GPL-2.0-only
/* Fuses and clock straps. The registers are the truth: topology and clocks follow from them. */
#include "intel.h"

#define CLOCK_MODE		0xa26c
#define CLOCK_OVERRIDE		0x44074
#define DEFAULT_CLOCK_SHIFT	2
#define MIN_MHZ			300
#define STEPPING_B0		4
#define MEDIA_STEPPING_C0	8

static const u32 geometry_fuses[] = { 0x913c, 0x9150 };
static const u32 compute_fuses[] = { 0x9144, 0x9148 };
static const u32 crystals[] = { 24000000, 19200000, 38400000, 25000000 };

/* Does nothing where the platform has no such register. */
static void set_fuse(struct intel_tile *tile, u32 offset, u32 value)
{
	u32 *reg = intel_stored(tile, offset);

	if (reg)
		*reg = value;
}

static u32 gmd_id(u32 version, u32 stepping)
{
	return version / 100 << 22 | version % 100 << 14 | stepping;
}

static void strap_clock(struct intel_tile *tile, u32 crystal, u32 shift)
{
	set_fuse(tile, RPM_CONFIG0, crystal << 3 | shift << 1);
	set_fuse(tile, INTEL_MEDIA + RPM_CONFIG0, crystal << 3 | shift << 1);
}

void intel_fuse_cores(struct intel_tile *tile, u64 cores)
{
	for (unsigned int i = 0; i < 2; i++) {
		set_fuse(tile, geometry_fuses[i], cores >> 32 * i);
		set_fuse(tile, compute_fuses[i], cores >> 32 * i);
	}
}

void intel_fuse(struct intel_tile *tile)
{
	struct intel *gpu = tile->gpu;
	const struct intel_platform *platform = gpu->platform;
	bool inverted = intel_is(gpu, GEN_12_0);
	u32 video = inverted ? ~platform->video_fuse & 0xf00ff : platform->video_fuse;
	u32 in_50_mhz = MIN_MHZ / 50 << 16 | platform->max_mhz / 50;

	strap_clock(tile, platform->crystal, DEFAULT_CLOCK_SHIFT);
	intel_fuse_cores(tile, gpu->part->cores);
	set_fuse(tile, EU_FUSE, inverted ? 0 : 0xff);
	set_fuse(tile, 0x9140, video);
	set_fuse(tile, INTEL_MEDIA + 0x9140, video);

	/* Compute engines; L3 nodes, with Xe2's banks; Xe3's banks. */
	set_fuse(tile, 0x9114, intel_is(gpu, GEN_DG2 | GEN_PVC) ? 0xf0000 : 0x10000);
	set_fuse(tile, 0x9118, intel_is(gpu, GEN_XE3) ? 0x10000 : 0x300f0);
	set_fuse(tile, 0x9130, gpu->part->version == 3000 ? 0xff : 0xf);

	set_fuse(tile, 0x145998, in_50_mhz);
	set_fuse(tile, 0x281014, in_50_mhz);
	set_fuse(tile, 0x138000, in_50_mhz * 3);
	set_fuse(tile, 0x138020, in_50_mhz * 3);
	set_fuse(tile, 0x101800, (gpu->part->nr_tiles - 1) << 8);

	/* Firmware lets the CPU at the GGTT's memory; GuC is loaded and ready. */
	set_fuse(tile, 0x138914, 1);
	set_fuse(tile, 0xc000, 0x8000f000);

	/* Lunar Lake is sold from B0, and xe's workarounds for earlier steppings clash. */
	set_fuse(tile, GMD_ID,
		 gmd_id(gpu->part->version, gpu->part->version == 2004 ? STEPPING_B0 : 0));
	set_fuse(tile, INTEL_MEDIA + GMD_ID,
		 gmd_id(platform->media_version, intel_is(gpu, GEN_MTL) ? MEDIA_STEPPING_C0 : 0));
}

static u32 media_stepping(struct intel *gpu)
{
	return model_bits(intel_reg(gpu->tiles, INTEL_MEDIA + GMD_ID), 5, 0);
}

/* Lunar Lake always needs its bus workarounds, and Xe3 until media stepping B0. */
bool intel_first_stepping(struct intel *gpu)
{
	return gpu->platform->flush_reads &&
	       (intel_is(gpu, GEN_XE2) || media_stepping(gpu) < STEPPING_B0);
}

bool intel_media_c6_breaks_oam(struct intel *gpu)
{
	return intel_is(gpu, GEN_MTL) && media_stepping(gpu) < MEDIA_STEPPING_C0 &&
	       model_bits(intel_reg(gpu->tiles, MEDIA_RC_STATE), 18, 16);
}

static u64 timestamp_hz(const struct intel *gpu, u32 crystal, u32 shift)
{
	u64 hz = crystals[crystal % MODEL_COUNT(crystals)];

	return intel_is(gpu, GEN_12_5) ? hz : hz >> (3 - shift);
}

/* Finds straps that give the OA timestamp this rate. */
bool intel_fuse_clock(struct intel *gpu, u64 hz)
{
	static const u8 shifts[] = { DEFAULT_CLOCK_SHIFT, 3, 1, 0 };

	for (unsigned int i = 0; i < MODEL_COUNT(shifts) * MODEL_COUNT(crystals); i++) {
		u32 crystal = i % MODEL_COUNT(crystals), shift = shifts[i / MODEL_COUNT(crystals)];

		if (timestamp_hz(gpu, crystal, shift) != hz)
			continue;
		for (unsigned int t = 0; t < gpu->part->nr_tiles; t++)
			strap_clock(&gpu->tiles[t], crystal, shift);
		return true;
	}
	return false;
}

/* Tunes the clock of the GT at offset @gt, and returns its engines' shift. */
static unsigned int read_clock(struct intel *gpu, u32 gt, struct model_clock *clock)
{
	u32 straps = intel_reg(gpu->tiles, gt + RPM_CONFIG0), shift = model_bits(straps, 2, 1);
	u32 override = intel_reg(gpu->tiles, CLOCK_OVERRIDE);
	u64 hz = timestamp_hz(gpu, model_bits(straps, 5, 3), shift);

	if (intel_is(gpu, GEN_12_0) && intel_reg(gpu->tiles, CLOCK_MODE) & 1)
		hz = (model_bits(override, 9, 0) + 1) * 1000000 +
		     1000000 / (model_bits(override, 15, 12) + 1);

	model_clock_tune(clock, gpu->m.now, model_drifted(&gpu->m, hz));
	return intel_is(gpu, GEN_12_5) ? 3 - shift : 0;
}

static unsigned int count_bits(u64 mask)
{
	unsigned int count = 0;

	for (; mask; mask &= mask - 1)
		count++;
	return count;
}

void intel_read_fuses(struct intel *gpu)
{
	u32 eus = intel_reg(gpu->tiles, EU_FUSE);

	gpu->cores = 0;
	for (unsigned int i = 0; i < 2; i++)
		gpu->cores |= (u64)(intel_reg(gpu->tiles, geometry_fuses[i]) |
				    intel_reg(gpu->tiles, compute_fuses[i])) << 32 * i;

	eus = count_bits((intel_is(gpu, GEN_12_0) ? ~eus : eus) & 0xff);
	gpu->nr_cores = count_bits(gpu->cores);
	gpu->eus = gpu->nr_cores * eus * (intel_is(gpu, GEN_PVC | FROM_XE2) ? 1 : 2);
	gpu->engine_shift = read_clock(gpu, 0, &gpu->timestamp);
	gpu->media_shift = read_clock(gpu, intel_is(gpu, FROM_MTL) ? INTEL_MEDIA : 0,
				      &gpu->media_timestamp);
}
