// SPDX-License-Identifier: GPL-2.0-only
/* The hardware configuration table: the size of the whole die, whatever is fused off. */
#include "guc.h"

enum {
	MAX_SLICES = 1,
	MAX_DUAL_SUBSLICES = 2,
	MAX_EUS_PER_DUAL_SUBSLICE = 3,
	THREADS_PER_EU = 15,
	MAX_SUBSLICES = 70,
	MAX_EUS_PER_SUBSLICE = 71,
};

/* A key, a length in dwords and a value. These are the keys that xe and IGT look for. */
static const u32 lnl_table[][3] = {
	{ MAX_SLICES, 1, 2 },
	{ MAX_DUAL_SUBSLICES, 1, 8 },
	{ MAX_EUS_PER_DUAL_SUBSLICE, 1, 8 },
	{ THREADS_PER_EU, 1, 8 },
	{ MAX_SUBSLICES, 1, 8 },
	{ MAX_EUS_PER_SUBSLICE, 1, 8 },
};

/* The response is the table's size, which the driver first learns by giving no buffer. */
int guc_get_hwconfig(struct guc *guc, const u32 *message, unsigned int length)
{
	u32 address = message[1], size = message[3];

	/* Tiger Lake has no table. */
	if (guc->gfx->platform->version == 12)
		return -GUC_UNKNOWN_ACTION;
	if (size && size < sizeof(lnl_table))
		return -GUC_INVALID_SIZE;

	if (size)
		gfx_store(guc->gfx, GFX_GGTT, address, lnl_table, sizeof(lnl_table));
	return sizeof(lnl_table);
}
