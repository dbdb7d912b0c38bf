// SPDX-License-Identifier: GPL-2.0-only
/*
 * Context images. The driver lays out the start of the register page, and the
 * engine adds a list of its own further on. The drivers' workaround batches,
 * which hardware runs at each switch, are not run.
 */
#include "engine.h"

/* Dwords of the register page. */
#define IMAGE_CONTROL		0x03
#define  CONTROL_INDIRECT_RING	BIT(4)
#define IMAGE_TIMESTAMP		0x23
#define IMAGE_TIMESTAMP_HIGH	0x25
#define IMAGE_INDIRECT_RING	0x27
#define IMAGE_PAGE_TABLE_HIGH	0x31
#define IMAGE_PAGE_TABLE	0x33
#define IMAGE_OWN_LIST		0x300

/* The dwords that hold the ring's registers: in the register page, or from Xe2 in another. */
struct ring_layout {
	u8 head;
	u8 tail;
	u8 start;
	u8 control;
};

static const struct ring_layout direct_ring = { 0x5, 0x7, 0x9, 0xb };
static const struct ring_layout indirect_ring = { 0x3, 0x5, 0x7, 0xb };

/* i915 searches an image for OA_CONTEXT_CONTROL. */
static const u16 own_registers[] = {
	RING_HEAD, BATCH, BATCH_HIGH, BATCH_STATE, NESTED_BATCH, NESTED_BATCH_HIGH,
	NESTED_BATCH_STATE, PREDICATE_1, PREDICATE_2, OA_CONTEXT_CONTROL,
};

/* Those, both halves of each GPR, and the switch of MI_REPORT_PERF_COUNT. */
#define NR_OWN_REGISTERS	(ARRAY_SIZE(own_registers) + 2 * NR_GPRS + 1)

struct own_list {
	u32 header;
	struct {
		u32 offset;
		u32 value;
	} registers[NR_OWN_REGISTERS];
};

#define OWN_LIST_HEADER		(MI_LOAD_REGISTER_IMM | (2 * NR_OWN_REGISTERS - 1))

static u32 own_register(const struct engine *engine, unsigned int index)
{
	if (index < ARRAY_SIZE(own_registers))
		return engine->info->base + own_registers[index];
	index -= ARRAY_SIZE(own_registers);
	return index < 2 * NR_GPRS ? engine->info->base + GPR + 4 * index :
				     engine_query_control(engine);
}

static u32 image_address(const struct engine *engine, unsigned int dword)
{
	return engine->lrc + GFX_PAGE_SIZE + 4 * dword;
}

static u32 image_load(struct engine *engine, unsigned int dword)
{
	return gfx_load32(engine->gfx, GFX_GGTT, image_address(engine, dword));
}

static bool has_wide_timestamp(const struct engine *engine)
{
	return engine->gfx->platform->version >= 20;
}

static const struct ring_layout *find_ring(struct engine *engine, u32 *page)
{
	if (engine->gfx->platform->version >= 20 &&
	    image_load(engine, IMAGE_CONTROL) & CONTROL_INDIRECT_RING) {
		*page = QEMU_ALIGN_DOWN(image_load(engine, IMAGE_INDIRECT_RING), GFX_PAGE_SIZE);
		return &indirect_ring;
	}
	*page = image_address(engine, 0);
	return &direct_ring;
}

void context_restore_tail(struct engine *engine)
{
	u32 page;
	const struct ring_layout *ring = find_ring(engine, &page);

	*engine_reg(engine, RING_TAIL) =
		gfx_load32(engine->gfx, GFX_GGTT, page + 4 * ring->tail) & RING_OFFSET;
}

static void restore_own_list(struct engine *engine)
{
	struct own_list list;

	gfx_load(engine->gfx, GFX_GGTT, image_address(engine, IMAGE_OWN_LIST), &list, sizeof(list));
	for (unsigned int i = 0; i < NR_OWN_REGISTERS; i++)
		*gfx_stored(engine->gfx, own_register(engine, i)) =
			list.header == OWN_LIST_HEADER ? list.registers[i].value : 0;
}

static void restore_ring(struct engine *engine)
{
	u32 page, dw[16], head;
	const struct ring_layout *ring = find_ring(engine, &page);

	gfx_load(engine->gfx, GFX_GGTT, page, dw, sizeof(dw));
	head = dw[ring->head] & RING_OFFSET;
	/* After a reset the driver moves the head, and the batch that was running is given up. */
	if (head != *engine_reg(engine, RING_HEAD)) {
		*engine_reg(engine, BATCH) = 0;
		*engine_reg(engine, NESTED_BATCH) = 0;
	}
	*engine_reg(engine, RING_HEAD) = head;
	*engine_reg(engine, RING_TAIL) = dw[ring->tail] & RING_OFFSET;
	*engine_reg(engine, RING_START) = dw[ring->start];
	*engine_reg(engine, RING_CONTROL) = dw[ring->control];
}

void context_restore(struct engine *engine)
{
	restore_own_list(engine);
	restore_ring(engine);
	*engine_reg(engine, PAGE_TABLE) = image_load(engine, IMAGE_PAGE_TABLE);
	*engine_reg(engine, PAGE_TABLE + 4) = image_load(engine, IMAGE_PAGE_TABLE_HIGH);
	*engine_reg(engine, CONTEXT_TIMESTAMP) = image_load(engine, IMAGE_TIMESTAMP);
	*engine_reg(engine, CONTEXT_TIMESTAMP + 4) =
		has_wide_timestamp(engine) ? image_load(engine, IMAGE_TIMESTAMP_HIGH) : 0;
	*engine_reg(engine, MI_MODE) &= ~MI_MODE_STOP;
	engine->loaded_ticks = engine_timestamp(engine);
	engine->arbitration = true;
	engine->predicated = false;

	/* A context that was preempted goes on with its batch. */
	if (*engine_reg(engine, BATCH) & BATCH_VALID &&
	    *engine_reg(engine, BATCH_STATE) & BATCH_STATE_PPGTT)
		engine_begin_work(engine);
}

void context_save(struct engine *engine)
{
	struct own_list list = { .header = OWN_LIST_HEADER };
	u64 ticks = engine_context_timestamp(engine);
	struct gfx *gfx = engine->gfx;
	u32 page;
	const struct ring_layout *ring = find_ring(engine, &page);

	for (unsigned int i = 0; i < NR_OWN_REGISTERS; i++) {
		list.registers[i].offset = own_register(engine, i);
		list.registers[i].value = *gfx_stored(gfx, list.registers[i].offset);
	}
	gfx_store(gfx, GFX_GGTT, image_address(engine, IMAGE_OWN_LIST), &list, sizeof(list));
	gfx_store32(gfx, GFX_GGTT, page + 4 * ring->head, *engine_reg(engine, RING_HEAD));
	gfx_store32(gfx, GFX_GGTT, image_address(engine, IMAGE_TIMESTAMP), ticks);
	if (has_wide_timestamp(engine))
		gfx_store32(gfx, GFX_GGTT, image_address(engine, IMAGE_TIMESTAMP_HIGH),
			    ticks >> 32);
}
