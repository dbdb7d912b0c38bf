// SPDX-License-Identifier: GPL-2.0-only
/* The Intel GPUs that can be modelled. */
#include "intel.h"

enum { TGL, RKL, ADL, DG1, DG2, PVC, MTL, ARL, LNL, BMG, PTL, WCL };
enum { MHZ_24, MHZ_19_2, MHZ_38_4, MHZ_25 };

static const struct intel_platform platforms[] = {
	/* name, gen, DMA, group, threads, OAMs, video, crystal, MHz, media, dummy writes */
	[TGL] = { "tgl", GEN_TGL, 39, 6, 7, 0, 0x10005, MHZ_38_4, 1300 },
	[RKL] = { "rkl", GEN_TGL, 39, 6, 7, 0, 0x10001, MHZ_24, 1300 },
	[ADL] = { "adl", GEN_TGL, 39, 6, 7, 0, 0x10005, MHZ_38_4, 1400 },
	[DG1] = { "dg1", GEN_DG1, 39, 6, 7, 0, 0x10005, MHZ_38_4, 1650 },
	[DG2] = { "dg2", GEN_DG2, 46, 4, 8, 0, 0x30005, MHZ_38_4, 2400 },
	[PVC] = { "pvc", GEN_PVC, 52, 8, 8, 0, 0x00000, MHZ_25, 1600 },
	[MTL] = { "mtl", GEN_MTL, 46, 4, 8, 1, 0x10005, MHZ_38_4, 2250, 1300 },
	[ARL] = { "arl", GEN_MTL, 46, 4, 8, 1, 0x10005, MHZ_38_4, 2300, 1300 },
	[LNL] = { "lnl", GEN_XE2, 46, 4, 8, 2, 0x10001, MHZ_38_4, 1950, 2000, true },
	[BMG] = { "bmg", GEN_XE2, 46, 4, 8, 3, 0x30005, MHZ_38_4, 2850, 1301 },
	[PTL] = { "ptl", GEN_XE3, 46, 6, 10, 2, 0x10001, MHZ_38_4, 2500, 3000, true },
	[WCL] = { "wcl", GEN_XE3, 46, 6, 10, 2, 0x10001, MHZ_38_4, 2500, 3002, true },
};

#define PART(platform, version, tiles, cores, ...) \
	{ &platforms[platform], version, tiles, cores, (const u16[]){ __VA_ARGS__, 0 } }

/*
 * A platform's first row is its usual part. The smaller DG2 dies begin at slice 2.
 * Which cores a cut-down part lacks is made up.
 */
static const struct intel_part parts[] = {
	PART(TGL, 1200, 1, 0x3f, 0x9a49, 0x9a40, 0x9a59, 0x9a78, 0x9ac0, 0x9ac9, 0x9ad9, 0x9af8),
	PART(TGL, 1200, 1, 0x03, 0x9a60, 0x9a68, 0x9a70),
	PART(RKL, 1200, 1, 0x03, 0x4c8a, 0x4c80, 0x4c8b, 0x4c8c, 0x4c90, 0x4c9a),
	PART(ADL, 1200, 1, 0x3f, 0x46a6, 0x46a0, 0x46a1, 0x46a2, 0x46a3, 0x46a8, 0x46aa, 0x462a,
	     0x4626, 0x4628, 0x46b0, 0x46b1, 0x46b2, 0x46b3, 0x46c0, 0x46c1, 0x46c2, 0x46c3,
	     0xa720, 0xa7a0, 0xa7a8, 0xa7aa, 0xa7ab, 0xa721, 0xa7a1, 0xa7a9, 0xa7ac, 0xa7ad),
	PART(ADL, 1200, 1, 0x03, 0x4680, 0x4682, 0x4688, 0x468a, 0x468b, 0x4690, 0x4692, 0x4693,
	     0x46d0, 0x46d1, 0x46d2, 0x46d3, 0x46d4, 0xa780, 0xa781, 0xa782, 0xa783, 0xa788,
	     0xa789, 0xa78a, 0xa78b),
	PART(DG1, 1210, 1, 0x3f, 0x4905, 0x4906, 0x4907, 0x4908, 0x4909),
	PART(DG2, 1255, 1, 0xffffffff, 0x56a0, 0x5690, 0x56c0, 0x56c2),
	PART(DG2, 1255, 1, 0xffff0fff, 0x56a1, 0x56a2, 0x5691, 0x5692, 0x56be, 0x56bf),
	PART(DG2, 1255, 1, 0xff00, 0x56a5, 0x5693, 0x56b0, 0x56b1, 0x56ba, 0x56bc, 0x56c1),
	PART(DG2, 1255, 1, 0x7d00, 0x56a6, 0x5694, 0x5695, 0x56bb, 0x56bd),
	PART(DG2, 1255, 1, 0xffff00, 0x56a3, 0x56a4, 0x5696, 0x5697, 0x56b2, 0x56b3),
	PART(PVC, 1260, 2, 0xffffffffffffffff, 0x0bd5, 0x0bd4, 0x0bd6, 0x0bd7, 0x0bd8, 0x0b69),
	PART(PVC, 1260, 1, 0x7f7ffefe7f7ffefe, 0x0bda, 0x0bd9, 0x0bdb, 0x0b6e, 0x0be0, 0x0be1,
	     0x0be5),
	PART(MTL, 1271, 1, 0xff, 0x7d55, 0x7dd5),
	PART(MTL, 1270, 1, 0x0f, 0x7d45, 0x7d40, 0x7d60),
	PART(ARL, 1274, 1, 0xff, 0x7d51, 0x7dd1),
	PART(ARL, 1270, 1, 0x0f, 0x7d67, 0x7d41, 0xb640),
	PART(LNL, 2004, 1, 0xff, 0x64a0, 0x64b0),
	PART(LNL, 2004, 1, 0xfb, 0x6420),
	PART(BMG, 2001, 1, 0xfffff, 0xe20b, 0xe202, 0xe209, 0xe20d, 0xe210, 0xe211, 0xe216),
	PART(BMG, 2001, 1, 0xf7fef, 0xe20c, 0xe212),
	PART(BMG, 2002, 1, 0xffffffff, 0xe220, 0xe221, 0xe222, 0xe223),
	PART(PTL, 3000, 1, 0xfff, 0xb080, 0xb081, 0xb082, 0xb083, 0xb084, 0xb085, 0xb086, 0xb087,
	     0xb08f, 0xb0b0),
	PART(PTL, 3001, 1, 0x0f, 0xb0a0, 0xb090),
	PART(WCL, 3003, 1, 0x03, 0xfd80, 0xfd81),
};

const char *intel_name(unsigned int index)
{
	return index < MODEL_COUNT(platforms) ? platforms[index].name : NULL;
}

const void *intel_find(const char *name, u32 device_id)
{
	for (const struct intel_part *part = parts; part < parts + MODEL_COUNT(parts); part++) {
		if (!model_same(name, part->platform->name))
			continue;
		for (const u16 *id = part->ids; *id; id++)
			if (!device_id || *id == device_id)
				return part;
	}
	return NULL;
}
