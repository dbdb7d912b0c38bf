// SPDX-License-Identifier: GPL-2.0-only
/*
 * The OA interrupt's way out: the event sets a bit in bank 0, that sets one in
 * the tile's master register, and from DG1 that sets the tile's bit in a top
 * register. A message is sent when the enabled top level becomes pending.
 */
#include "intel.h"

#define TILE_MASTER	0x190008
#define MASTER		0x190010
#define BANK0		0x190018
#define BANK1		0x19001c
#define RENDER_ENABLE	0x190030
#define EVENT_ENABLE	0x19003c
#define IDENTITY	0x190060
#define SELECTOR	0x190070
#define EVENT_MASK	0x1900ec

#define MASTER_ENABLE	MODEL_BIT(31)
#define BANK_OA		MODEL_BIT(20)
#define EVENT_OA	MODEL_BIT(12)
#define RENDER_USER	MODEL_BIT(16)
#define RENDER_SWITCH	MODEL_BIT(24)
#define IDENTITY_VALID	MODEL_BIT(31)
#define IDENTITY_OA	(2 << 20 | 4 << 16)

static u32 pending_tiles(const struct intel *gpu)
{
	return gpu->tiles[0].irq.tile | gpu->tiles[1].irq.tile << 1;
}

static void update_line(struct intel *gpu)
{
	bool was = gpu->irq_line;

	gpu->irq_line = gpu->irq_enabled &&
			(intel_is(gpu, GEN_TGL) ? gpu->tiles[0].irq.bank : pending_tiles(gpu));
	if (gpu->irq_line && !was)
		model_interrupt(&gpu->m);
}

static void propagate_event(struct intel_irq *irq)
{
	if (irq->event && irq->unmasked & EVENT_OA) {
		irq->bank = true;
		irq->master = true;
		irq->tile = true;
	}
}

void intel_irq_raise(struct intel_tile *tile)
{
	if (!(tile->irq.enable & EVENT_OA))
		return;

	tile->irq.event = true;
	propagate_event(&tile->irq);
	update_line(tile->gpu);
}

static bool has_tile_master(const struct intel_tile *tile)
{
	return !intel_is(tile->gpu, GEN_TGL) && tile == tile->gpu->tiles;
}

bool intel_irq_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	struct intel *gpu = tile->gpu;
	struct intel_irq *irq = &tile->irq;
	u32 enabled = gpu->irq_enabled ? MASTER_ENABLE : 0;

	switch (offset) {
	case TILE_MASTER:
		*value = enabled | pending_tiles(gpu);
		return has_tile_master(tile);
	case MASTER:
		*value = intel_is(gpu, GEN_TGL) ? enabled | irq->bank : irq->master;
		return true;
	case BANK0:
		*value = irq->bank ? BANK_OA : 0;
		return true;
	case IDENTITY:
		if (irq->selected && gpu->hang != HANG_IDENTITY)
			*value = IDENTITY_VALID | IDENTITY_OA | (irq->event ? EVENT_OA : 0);
		return true;
	case RENDER_ENABLE:
		*value = RENDER_USER | (gpu->submission == SUBMISSION_GUC ? 0 : RENDER_SWITCH);
		return true;
	case EVENT_ENABLE:
		*value = irq->enable;
		return true;
	case EVENT_MASK:
		*value = ~irq->unmasked;
		return true;
	default:
		return offset == BANK1;
	}
}

static bool write_register(struct intel_tile *tile, u32 offset, u32 value)
{
	struct intel *gpu = tile->gpu;
	struct intel_irq *irq = &tile->irq;

	switch (offset) {
	case TILE_MASTER:
		if (!has_tile_master(tile))
			return false;
		gpu->irq_enabled = value & MASTER_ENABLE;
		for (unsigned int i = 0; i < INTEL_MAX_TILES; i++)
			gpu->tiles[i].irq.tile &= !(value & MODEL_BIT(i));
		return true;
	case MASTER:
		if (intel_is(gpu, GEN_TGL))
			gpu->irq_enabled = value & MASTER_ENABLE;
		irq->master &= !(value & 1);
		return true;
	case BANK0:
		if (!(value & BANK_OA))
			return true;
		/* An event that was not taken comes back, unless the identity was withheld. */
		irq->event &= gpu->hang != HANG_IDENTITY;
		irq->bank = false;
		propagate_event(irq);
		return true;
	case SELECTOR:
		irq->selected = value == BANK_OA;
		intel_require(gpu, irq->selected && irq->bank, "identity asked of an idle source",
			      offset, value);
		return true;
	case IDENTITY:
		irq->event &= !(irq->selected && value & IDENTITY_VALID && value & EVENT_OA);
		irq->selected = false;
		return true;
	case EVENT_ENABLE:
		irq->enable = value;
		return true;
	case EVENT_MASK:
		irq->unmasked = ~value;
		propagate_event(irq);
		return true;
	default:
		return offset == BANK1;
	}
}

bool intel_irq_write(struct intel_tile *tile, u32 offset, u32 value)
{
	if (!write_register(tile, offset, value))
		return false;

	intel_require(tile->gpu, !intel_shared(tile->gpu),
		      "write to the owner's interrupt registers", offset, value);
	update_line(tile->gpu);
	return true;
}
