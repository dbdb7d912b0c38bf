// SPDX-License-Identifier: GPL-2.0-only
/* The GPUs that a real graphics driver can bind to. */
#include "gfx.h"

/* name, registers, { bank, bit, class, instance }, reset domain */
static const struct engine_info tgl_engines[] = {
	{ "rcs0", 0x002000, { 0, 0, CLASS_RENDER, 0 }, BIT(1) },
	{ "bcs0", 0x022000, { 0, 15, CLASS_COPY, 0 }, BIT(2) },
	{ "vcs0", 0x1c0000, { 1, 0, CLASS_VIDEO, 0 }, BIT(5) },
	{ "vcs2", 0x1d0000, { 1, 2, CLASS_VIDEO, 2 }, BIT(7) },
	{ "vecs0", 0x1c8000, { 1, 31, CLASS_ENHANCE, 0 }, BIT(13) },
	{ }
};

static const struct gfx_preset tgl_presets[] = {
	{ 0x009138, 0x00000001 },	/* one slice */
	{ 0x051000, 0x50600000 },	/* all four display pipes are fused off */
	{ 0x145ef0, 0x00000800 },	/* the efficient frequency is 400 MHz */
	{ }
};

/* xe keeps bcs8 for itself. The GSC's engine goes unused without its firmware. */
static const struct engine_info lnl_engines[] = {
	{ "rcs0", 0x002000, { 0, 0, CLASS_RENDER, 0 }, BIT(1) },
	{ "ccs0", 0x01a000, { 0, 4, CLASS_COMPUTE, 0 }, BIT(1) },
	{ "bcs0", 0x022000, { 0, 15, CLASS_COPY, 0 }, BIT(2) },
	{ "bcs8", 0x3ee000, { 1, 23, CLASS_COPY, 8 }, BIT(31) },
	{ "vcs0", 0x1c0000, { 1, 0, CLASS_VIDEO, 0 }, BIT(5), .media = true },
	{ "vecs0", 0x1c8000, { 1, 31, CLASS_ENHANCE, 0 }, BIT(13), .media = true },
	{ }
};

static const struct gfx_preset lnl_presets[] = {
	{ 0x009120, 0x00000004 },	/* a production part */
	{ 0x10100c, 0x80000000 },	/* the driver may not reset the whole function */
	{ 0x108040, 0x0000ffc0 },	/* an 8 MiB GGTT, and no valid size of stolen memory */
	{ 0x138008, 0x00000075 },	/* the achievable frequency is 1950 MHz */
	{ 0x13800c, 0x00000018 },	/* the efficient frequency is 400 MHz */
	{ 0x138028, 0x00000075 },	/* the same two, for media */
	{ 0x13802c, 0x00000018 },
	{ }
};

const struct gfx_platform gfx_platforms[] = {
	{ "tgl", "i915", 12, 1, tgl_engines, tgl_presets },
	{ "lnl", "xe", 20, 4, lnl_engines, lnl_presets },
	{ }
};
