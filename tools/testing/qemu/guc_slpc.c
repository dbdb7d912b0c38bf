// SPDX-License-Identifier: GPL-2.0-only
/*
 * SLPC, GuC's frequency controller. It keeps the driver's limits and reports them
 * back. The clock itself stays where the model's gpu_mhz key puts it.
 */
#include "guc.h"

/* In the data that it shares with the driver. */
#define SHARED_STATE		4
#define  STATE_RUNNING		3
#define SHARED_TASKS		128
#define  TASK_FREQUENCY		BIT(0)
#define SHARED_LIMITS		132

/* The fused limits: in units of 50 MHz before Meteor Lake, and then of a third of that. */
#define GEN12_FREQUENCY_FUSE	0x145998
#define GT_FREQUENCY_FUSE	0x138000
#define MEDIA_FREQUENCY_FUSE	0x138020

enum { EVENT_RESET = 0, EVENT_QUERY = 5, EVENT_SET = 6, EVENT_UNSET = 7 };
enum { PARAMETER_MIN_MHZ = 6, PARAMETER_MAX_MHZ = 7 };

/* The lowest frequency or the highest, in units of 50/3 MHz. */
static u32 slpc_limit(struct guc *guc, bool highest)
{
	u32 fuse = guc->port->gt ? MEDIA_FREQUENCY_FUSE : GT_FREQUENCY_FUSE;
	unsigned int shift = highest ? 0 : 16;

	if (guc->slpc_limits[highest])
		return (guc->slpc_limits[highest] * 3 + 25) / 50;
	if (guc->gfx->platform->version == 12)
		return 3 * extract32(gfx_read(guc->gfx, GEN12_FREQUENCY_FUSE), shift, 8);
	return extract32(gfx_read(guc->gfx, fuse), shift, 9);
}

static void slpc_publish(struct guc *guc)
{
	u32 limits = slpc_limit(guc, false) << 8 | slpc_limit(guc, true);

	/* Slices have the same limits, in the upper half. */
	gfx_store32(guc->gfx, GFX_GGTT, guc->slpc + SHARED_LIMITS, limits << 16 | limits);
	gfx_store32(guc->gfx, GFX_GGTT, guc->slpc + SHARED_TASKS, TASK_FREQUENCY);
	gfx_store32(guc->gfx, GFX_GGTT, guc->slpc + SHARED_STATE, STATE_RUNNING);
}

static void slpc_set_parameter(struct guc *guc, u32 parameter, u32 value)
{
	if (parameter == PARAMETER_MIN_MHZ || parameter == PARAMETER_MAX_MHZ)
		guc->slpc_limits[parameter == PARAMETER_MAX_MHZ] = value;
}

int guc_slpc_request(struct guc *guc, const u32 *message, unsigned int length)
{
	u32 event = extract32(message[1], 8, 8);

	if (length < (event == EVENT_UNSET ? 3 : 4))
		return -GUC_INVALID_SIZE;
	if (!guc->slpc && event != EVENT_RESET)
		return -GUC_INVALID_STATE;

	switch (event) {
	case EVENT_RESET:
		guc->slpc = message[2];
		memset(guc->slpc_limits, 0, sizeof(guc->slpc_limits));
		slpc_publish(guc);
		return 0;
	case EVENT_QUERY:
		slpc_publish(guc);
		return 0;
	case EVENT_SET:
		slpc_set_parameter(guc, message[2], message[3]);
		return 0;
	case EVENT_UNSET:
		slpc_set_parameter(guc, message[2], 0);
		return 0;
	default:
		return -GUC_INVALID_PARAMETERS;
	}
}
