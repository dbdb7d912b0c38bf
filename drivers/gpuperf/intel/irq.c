// SPDX-License-Identifier: GPL-2.0-only
/*
 * The interrupt that OAG raises when its ring is half full. Sole driver only:
 * i915 and xe would take it first, and complain.
 */
#include "oa.h"

#define IDENTITY_TIMEOUT_US	100

static u32 top_register(const struct intel_gpu *gpu)
{
	return intel_has(gpu, INTEL_TILE_INTERRUPTS) ? IRQ_TILES : IRQ_MASTER;
}

/* Ask who raised @bit of the bank, and acknowledge the answer. */
static bool came_from_oa(const struct intel_gt *gt, unsigned int bit)
{
	u32 identity;

	intel_write(gt, IRQ_SELECTOR, BIT(bit));
	if (intel_wait(gt, IRQ_IDENTITY, IRQ_IDENTITY_VALID, IRQ_IDENTITY_VALID,
		       IDENTITY_TIMEOUT_US))
		return false;
	identity = intel_read(gt, IRQ_IDENTITY);
	intel_write(gt, IRQ_IDENTITY, identity);

	return FIELD_GET(IRQ_IDENTITY_CLASS, identity) == IRQ_CLASS_OTHER &&
	       FIELD_GET(IRQ_IDENTITY_INSTANCE, identity) == IRQ_INSTANCE_OA &&
	       identity & IRQ_OA_EVENT;
}

/* Read a register of pending bits, of which a GPU that does not answer has none. */
static u32 read_pending(const struct intel_gt *gt, u32 reg)
{
	u32 pending = intel_read(gt, reg);

	return pending == INTEL_DEAD ? 0 : pending;
}

static u32 ack_pending(const struct intel_gt *gt, u32 reg)
{
	u32 pending = read_pending(gt, reg);

	if (pending)
		intel_write(gt, reg, pending);
	return pending;
}

static void handle_bank(struct intel_tile *tile, u64 began)
{
	unsigned long bank = read_pending(&tile->gt, IRQ_BANK0);
	bool half_full = false;
	unsigned int bit;

	for_each_set_bit(bit, &bank, BITS_PER_TYPE(u32))
		half_full |= came_from_oa(&tile->gt, bit);
	intel_write(&tile->gt, IRQ_BANK0, bank);

	if (half_full)
		gpuperf_unit_interrupt(tile->oa[0]->unit, began);
}

static irqreturn_t handle_irq(int irq, void *data)
{
	struct intel_gpu *gpu = data;
	struct intel_gt *root = &gpu->tiles[0].gt;
	u64 began = gpuperf_now(gpu->host);
	u32 pending;

	intel_write(root, top_register(gpu), 0);
	if (intel_has(gpu, INTEL_TILE_INTERRUPTS)) {
		pending = ack_pending(root, IRQ_TILES);
		for (unsigned int i = 0; i < gpu->nr_tiles; i++) {
			if (pending & BIT(i) &&
			    ack_pending(&gpu->tiles[i].gt, IRQ_MASTER) & IRQ_MASTER_BANK0) {
				handle_bank(&gpu->tiles[i], began);
				/*
				 * Restart the timing, so that this tile's drain is not charged
				 * to the next tile.
				 */
				began = gpuperf_now(gpu->host);
			}
		}
	} else {
		pending = read_pending(root, IRQ_MASTER);
		if (pending & IRQ_MASTER_BANK0)
			handle_bank(&gpu->tiles[0], began);
	}
	intel_write(root, top_register(gpu), IRQ_MASTER_ENABLE);

	return IRQ_RETVAL(pending);
}

/* The mask register resets to all ones, and we use no other event in either register. */
static void route_oa_irq(struct intel_gpu *gpu, bool on)
{
	struct gpuperf_host *host = gpu->host;
	u32 event = on ? IRQ_OA_EVENT : 0;

	if (host->ops->power_get(host))
		return;
	for (unsigned int i = 0; i < gpu->nr_tiles; i++) {
		intel_write(&gpu->tiles[i].gt, IRQ_OA_ENABLE, event);
		intel_write(&gpu->tiles[i].gt, IRQ_OA_MASK, ~event);
	}
	intel_write(&gpu->tiles[0].gt, top_register(gpu), on ? IRQ_MASTER_ENABLE : 0);
	host->ops->power_put(host);
}

/* Called at each start, because a reset or system sleep loses the routing. */
void intel_irq_enable(struct intel_gpu *gpu)
{
	route_oa_irq(gpu, true);
}

/* Every tile has its OAG unit by now. */
int intel_irq_init(struct intel_gpu *gpu)
{
	return gpu->has_irq ? gpu->host->ops->request_irq(gpu->host, handle_irq, gpu) : 0;
}

void intel_irq_fini(struct intel_gpu *gpu)
{
	if (!gpu->has_irq)
		return;
	/* The handler goes first, because it turns the master register back on. */
	gpu->host->ops->free_irq(gpu->host, gpu);
	route_oa_irq(gpu, false);
}
