// SPDX-License-Identifier: GPL-2.0-only
/*
 * The graphics driver's interrupts. A source sets its bit in a bank, the driver
 * selects that bit and reads the source's identity and events, and a message is
 * sent whenever the master switch is on and a bank becomes pending. No source is
 * masked, because both drivers leave unmasked all that are raised here.
 */
#include "gfx.h"

#define POWER_EVENTS	0x0444e8
#define MISC_EVENTS	0x0444f8
#define TILE_MASTER	0x190008
#define MASTER		0x190010
#define  MASTER_ENABLE	BIT(31)
#define BANK		0x190018
#define RENDER_ENABLE	0x190030
#define IDENTITY	0x190060
#define  IDENTITY_VALID	BIT(31)
#define SELECTOR	0x190070

static u32 pending_banks(const struct gfx_irq *irq)
{
	return !!irq->banks[0] | !!irq->banks[1] << 1;
}

static void update_line(struct gfx *gfx)
{
	struct gfx_irq *irq = &gfx->irq;
	bool was = irq->line;

	irq->line = irq->enabled && pending_banks(irq);
	if (irq->line && !was)
		gpu_send_msi(gfx->gpu);
}

void gfx_interrupt(struct gfx *gfx, const struct gfx_source *source, u16 events)
{
	gfx->irq.pending[source->bank][source->bit] |=
		source->instance << 20 | source->class << 16 | events;
	gfx->irq.banks[source->bank] |= BIT(source->bit);
	update_line(gfx);
}

static u32 master_switch(const struct gfx *gfx)
{
	return gfx->platform->version > 12 ? TILE_MASTER : MASTER;
}

static bool irq_read(struct gfx *gfx, u32 offset, u32 *value)
{
	struct gfx_irq *irq = &gfx->irq;

	switch (offset) {
	case TILE_MASTER:
	case MASTER:
		*value = offset == MASTER ? pending_banks(irq) : !!pending_banks(irq);
		if (offset == master_switch(gfx) && irq->enabled)
			*value |= MASTER_ENABLE;
		return true;
	case BANK:
	case BANK + 4:
		*value = irq->banks[(offset - BANK) / 4];
		return true;
	case IDENTITY:
	case IDENTITY + 4:
		*value = irq->identity[(offset - IDENTITY) / 4];
		return true;
	case 0x190030 ... 0x190048:
	case 0x190090 ... 0x1900fc:
		/* Enables and masks, which the model would take for gpuperf's. */
		*value = *gfx_stored(gfx, offset);
		return true;
	default:
		return false;
	}
}

static void select_source(struct gfx_irq *irq, unsigned int bank, u32 bits)
{
	u32 *pending = &irq->pending[bank][ctz32(bits) % 32];

	irq->identity[bank] = IDENTITY_VALID | *pending;
	*pending = 0;
}

/* A source that has spoken again since its identity was read stays pending. */
static void acknowledge_sources(struct gfx_irq *irq, unsigned int bank, u32 bits)
{
	for (unsigned int bit = 0; bit < 32; bit++)
		if (!irq->pending[bank][bit])
			irq->banks[bank] &= ~(bits & BIT(bit));
}

/* Only with execlists does the driver want to hear of context switches. */
static void show_submission(struct gfx *gfx)
{
	u32 enabled = *gfx_stored(gfx, RENDER_ENABLE);

	if (enabled)
		gfx_set_model(gfx, "submission=%s",
			      enabled & ENGINE_CONTEXT_SWITCH ? "execlists" : "guc");
}

static bool irq_write(struct gfx *gfx, u32 offset, u32 value)
{
	struct gfx_irq *irq = &gfx->irq;

	switch (offset) {
	case TILE_MASTER:
	case MASTER:
		if (offset == master_switch(gfx))
			irq->enabled = value & MASTER_ENABLE;
		break;
	case BANK:
	case BANK + 4:
		acknowledge_sources(irq, (offset - BANK) / 4, value);
		break;
	case IDENTITY:
	case IDENTITY + 4:
		irq->identity[(offset - IDENTITY) / 4] = 0;
		break;
	case SELECTOR:
	case SELECTOR + 4:
		select_source(irq, (offset - SELECTOR) / 4, value);
		break;
	case 0x190030 ... 0x190048:
	case 0x190090 ... 0x1900fc:
		*gfx_stored(gfx, offset) = value;
		if (offset == RENDER_ENABLE)
			show_submission(gfx);
		break;
	case POWER_EVENTS:
	case MISC_EVENTS:
		/* A write clears events, and there are none. */
		break;
	default:
		return false;
	}
	update_line(gfx);
	return true;
}

const struct gfx_block gfx_irq_block = {
	.read = irq_read,
	.write = irq_write,
	.renew = show_submission,
};
