// SPDX-License-Identifier: GPL-2.0-only
/* GuC's registers: loading its firmware, its doorbell and its reset. */
#include "guc.h"

#define GUC_STATUS		0xc000
#define  STATUS_IN_RESET	0x00000001
#define  STATUS_READY		0x8001f0ec
#define WOPCM_SIZE		0xc050
#define WOPCM_OFFSET		0xc340
#define  WOPCM_LOCKED		BIT(0)
#define ADS_PARAMETER		0xc194
#define HUC_STATUS		0xc1dc
#define  HUC_AUTHENTICATED	BIT(0)
#define DMA_SOURCE		0xc300
#define DMA_CONTROL		0xc314
#define  DMA_START		BIT(0)
#define  DMA_HUC		BIT(9)

#define IMAGE_VENDOR		16
#define IMAGE_VERSION		64
#define FIRMWARE_MAJOR		70

#define SCRATCH_DWORDS		4

static const struct guc_port ports[] = {
	{ 0, 0x1901f0, 0x190240, { 0, 25, CLASS_OTHER, 0 } },
	{ GFX_MEDIA, 0x190304, 0x190310, { 0, 24, CLASS_OTHER, 16 } },
};

#define NR_GUCS			ARRAY_SIZE(ports)

struct guc *guc_of_engine(const struct engine *engine)
{
	return &engine->gfx->guc[engine->info->media];
}

static u32 *guc_register(struct guc *guc, u32 offset)
{
	return gfx_stored(guc->gfx, guc->port->gt + offset);
}

/* The model has the primary GT's status register, which gpuperf reads too. */
static void guc_show_status(struct guc *guc)
{
	u32 status = guc->booted ? STATUS_READY : STATUS_IN_RESET;

	if (guc->port->gt)
		*guc_register(guc, GUC_STATUS) = status;
	else
		gfx_set_model(guc->gfx, "reg.%#x=%#x", GUC_STATUS, status);
}

static void guc_load_firmware(struct guc *guc, u32 control)
{
	u32 image = *guc_register(guc, DMA_SOURCE);
	u32 version = gfx_load32(guc->gfx, GFX_GGTT, image + IMAGE_VERSION);
	bool valid = gfx_load32(guc->gfx, GFX_GGTT, image + IMAGE_VENDOR) == 0x8086;

	if (control & DMA_HUC) {
		guc->huc_loaded = valid;
		return;
	}
	if (!valid || extract32(version, 16, 8) != FIRMWARE_MAJOR) {
		gfx_fault(guc->gfx, "GuC was given no firmware of version %d", FIRMWARE_MAJOR);
		return;
	}
	guc->booted = true;
	guc_show_status(guc);
	guc->ads = extract32(*guc_register(guc, ADS_PARAMETER), 1, 20) * GFX_PAGE_SIZE;
	guc_find_engines(guc);
}

int guc_authenticate_huc(struct guc *guc, const u32 *message, unsigned int length)
{
	if (!guc->huc_loaded)
		return -GUC_INVALID_STATE;

	*guc_register(guc, HUC_STATUS) = HUC_AUTHENTICATED;
	return 0;
}

/* Both drivers ask for this before they suspend. */
int guc_soft_reset(struct guc *guc, const u32 *message, unsigned int length)
{
	guc_drop_contexts(guc);
	guc->transport = false;
	return 0;
}

static void guc_ring_doorbell(struct guc *guc)
{
	u32 *scratch = gfx_stored(guc->gfx, guc->port->scratch);

	if (!guc->booted)
		return;

	if (guc->mmio_request)
		scratch[0] = guc_execute(guc, scratch, SCRATCH_DWORDS);
	guc->mmio_request = false;
	guc_receive(guc);
	guc_schedule(guc);
}

static bool guc_read_register(struct gfx *gfx, u32 offset, u32 *value)
{
	for (struct guc *guc = gfx->guc; guc < gfx->guc + NR_GUCS; guc++)
		if (guc_read_timestamp(guc, offset - guc->port->gt, value))
			return true;
	return false;
}

static bool guc_write_own_register(struct guc *guc, u32 offset, u32 value)
{
	u32 *reg = gfx_stored(guc->gfx, offset);

	if (offset == guc->port->scratch)
		guc->mmio_request = true;
	if (offset == guc->port->doorbell)
		guc_ring_doorbell(guc);

	switch (offset - guc->port->gt) {
	case WOPCM_SIZE:
	case WOPCM_OFFSET:
		if (!(*reg & WOPCM_LOCKED))
			*reg = value | WOPCM_LOCKED;
		return true;
	case DMA_CONTROL:
		*reg = gfx_masked(*reg, value);
		if (*reg & DMA_START)
			guc_load_firmware(guc, *reg);
		*reg &= ~DMA_START;
		return true;
	default:
		return false;
	}
}

static bool guc_write_register(struct gfx *gfx, u32 offset, u32 value)
{
	for (struct guc *guc = gfx->guc; guc < gfx->guc + NR_GUCS; guc++)
		if (guc_write_own_register(guc, offset, value))
			return true;
	return false;
}

static void guc_reset(struct gfx *gfx, u32 gt, u32 domains)
{
	struct guc *guc = &gfx->guc[gt == GFX_MEDIA];

	if (!(domains & (GFX_RESET_GT | GFX_RESET_GUC)))
		return;

	guc_drop_contexts(guc);
	memset(&guc->booted, 0, sizeof(*guc) - offsetof(struct guc, booted));
	*guc_register(guc, HUC_STATUS) = 0;
	guc_show_status(guc);
}

static void guc_renew(struct gfx *gfx)
{
	guc_show_status(gfx->guc);
}

static void guc_init(struct gfx *gfx)
{
	gfx->guc = g_new0(struct guc, NR_GUCS);
	for (struct guc *guc = gfx->guc; guc < gfx->guc + NR_GUCS; guc++) {
		guc->gfx = gfx;
		guc->port = &ports[guc - gfx->guc];
		guc->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, guc_scheduler_tick, guc);
		guc->contexts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	}
}

static void guc_exit(struct gfx *gfx)
{
	for (struct guc *guc = gfx->guc; guc < gfx->guc + NR_GUCS; guc++) {
		timer_free(guc->timer);
		g_queue_clear(&guc->runnable);
		g_hash_table_destroy(guc->contexts);
	}
	g_free(gfx->guc);
}

const struct gfx_block guc_block = {
	.init = guc_init,
	.exit = guc_exit,
	.read = guc_read_register,
	.write = guc_write_register,
	.reset = guc_reset,
	.renew = guc_renew,
};
