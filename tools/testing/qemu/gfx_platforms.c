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

const struct gfx_platform gfx_platforms[] = {
	{ "tgl", "i915", 12, 1, tgl_engines, tgl_presets },
	{ }
};
