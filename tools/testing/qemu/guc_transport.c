// SPDX-License-Identifier: GPL-2.0-only
/* The command transport: a ring of requests to GuC, and one of responses and events back. */
#include "guc.h"

/* A ring's descriptor. Both positions count dwords. */
#define RING_HEAD		0
#define RING_TAIL		4

/* The dword before each message. A response repeats its request's fence. */
#define HEADER_FENCE		0xffff0000
#define HEADER_LENGTH(header)	extract32(header, 0, 8)

#define FIRST_RING_KEY		0x902
#define INTERRUPT_TO_HOST	BIT(15)

int guc_configure_transport(struct guc *guc, const u32 *message, unsigned int length)
{
	u32 *const settings[] = {
		&guc->to_guc.address, &guc->to_guc.descriptor, &guc->to_guc.size,
		&guc->to_host.address, &guc->to_host.descriptor, &guc->to_host.size,
	};
	u32 index = GUC_KLV_KEY(message[1]) - FIRST_RING_KEY;

	/* The response is the number of keys that were recognised. */
	if (index >= ARRAY_SIZE(settings))
		return 0;
	if (guc->transport)
		return -GUC_INVALID_STATE;

	*settings[index] = message[2];
	return 1;
}

static bool guc_ring_is_valid(const struct guc_ring *ring)
{
	return ring->address && ring->descriptor && ring->size && !(ring->size % GFX_PAGE_SIZE);
}

int guc_switch_transport(struct guc *guc, const u32 *message, unsigned int length)
{
	if (message[1] && !(guc_ring_is_valid(&guc->to_guc) && guc_ring_is_valid(&guc->to_host)))
		return -GUC_INVALID_PARAMETERS;

	guc->transport = message[1];
	return 0;
}

static u32 guc_ring_position(struct guc *guc, const struct guc_ring *ring, u32 which)
{
	return gfx_load32(guc->gfx, GFX_GGTT, ring->descriptor + which);
}

static u32 guc_ring_wrap(const struct guc_ring *ring, u32 position)
{
	return position % (ring->size / 4);
}

static u32 guc_ring_fill(struct guc *guc, const struct guc_ring *ring)
{
	return guc_ring_wrap(ring, ring->size / 4 + guc_ring_position(guc, ring, RING_TAIL) -
				   guc_ring_position(guc, ring, RING_HEAD));
}

static u32 guc_ring_slot(const struct guc_ring *ring, u32 position)
{
	return ring->address + 4 * guc_ring_wrap(ring, position);
}

static void guc_send(struct guc *guc, u32 fence, u32 first, const u32 *data, unsigned int count)
{
	const struct guc_ring *ring = &guc->to_host;
	struct gfx *gfx = guc->gfx;
	u32 tail;

	if (!guc->transport)
		return;
	if (guc_ring_fill(guc, ring) + 2 + count >= ring->size / 4) {
		gfx_fault(gfx, "GuC has no room for message %#x", first);
		return;
	}

	tail = guc_ring_position(guc, ring, RING_TAIL);
	gfx_store32(gfx, GFX_GGTT, guc_ring_slot(ring, tail++), fence | (1 + count));
	gfx_store32(gfx, GFX_GGTT, guc_ring_slot(ring, tail++), first);
	for (unsigned int i = 0; i < count; i++)
		gfx_store32(gfx, GFX_GGTT, guc_ring_slot(ring, tail++), data[i]);
	gfx_store32(gfx, GFX_GGTT, ring->descriptor + RING_TAIL, guc_ring_wrap(ring, tail));
	gfx_interrupt(gfx, &guc->port->source, INTERRUPT_TO_HOST);
}

void guc_send_event(struct guc *guc, enum guc_event event, const u32 *data, unsigned int count)
{
	guc_send(guc, 0, GUC_MSG(GUC_EVENT, event), data, count);
}

static void guc_receive_one(struct guc *guc)
{
	const struct guc_ring *ring = &guc->to_guc;
	struct gfx *gfx = guc->gfx;
	u32 head = guc_ring_position(guc, ring, RING_HEAD);
	u32 header = gfx_load32(gfx, GFX_GGTT, guc_ring_slot(ring, head++));
	u32 length = HEADER_LENGTH(header), message[GUC_MAX_DWORDS], response;

	if (length >= guc_ring_fill(guc, ring)) {
		gfx_fault(gfx, "GuC found a message that runs past the ring's tail");
		guc->transport = false;
		return;
	}
	for (unsigned int i = 0; i < length; i++)
		message[i] = gfx_load32(gfx, GFX_GGTT, guc_ring_slot(ring, head++));
	gfx_store32(gfx, GFX_GGTT, ring->descriptor + RING_HEAD, guc_ring_wrap(ring, head));

	/* xe pads the end of the ring with empty messages. */
	if (!length)
		return;

	response = guc_execute(guc, message, length);
	if (GUC_MSG_TYPE(message[0]) == GUC_REQUEST || GUC_MSG_TYPE(response) == GUC_FAILURE)
		guc_send(guc, header & HEADER_FENCE, response, NULL, 0);
}

void guc_receive(struct guc *guc)
{
	/* Bounded, in case the head cannot be stored. */
	for (u32 i = 0; i < guc->to_guc.size / 4; i++) {
		if (!guc->transport || !guc_ring_fill(guc, &guc->to_guc))
			return;
		guc_receive_one(guc);
	}
}
