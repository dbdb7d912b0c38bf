// SPDX-License-Identifier: GPL-2.0-only
/* Requests that the driver waits for, and that are done at once: resets, invalidations, pcode. */
#include "gfx.h"

#define RESET_DOMAINS		0x941c
#define PCODE_MAILBOX		0x138124
#define PCODE_DATA		0x138128

static bool is_invalidation(u32 offset)
{
	switch (offset) {
	case 0x4208 ... 0x42c8:		/* each engine's compression table */
		return offset % 16 == 8;
	case 0xced8 ... 0xcee8:		/* the engines' TLBs and the GuC's */
	case 0xcf04:
	case 0xcf7c:
		return true;
	default:
		return false;
	}
}

/* None of these is stored, so each reads as 0, which means done. */
static bool handshake_write(struct gfx *gfx, u32 offset, u32 value)
{
	u32 gt = (offset & GFX_MEDIA) == GFX_MEDIA ? GFX_MEDIA : 0;

	if (offset - gt == RESET_DOMAINS) {
		if (!gt && value & GFX_RESET_GT)
			gfx_set_model(gfx, "reset");
		gfx_reset(gfx, gt, value);
		return true;
	}
	return is_invalidation(offset - gt) || offset == PCODE_MAILBOX || offset == PCODE_DATA;
}

const struct gfx_block gfx_handshake_block = {
	.write = handshake_write,
};
