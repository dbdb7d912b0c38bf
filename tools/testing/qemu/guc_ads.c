// SPDX-License-Identifier: GPL-2.0-only
/* The driver's tables: which engines there are, and which registers outlive their reset. */
#include "guc.h"

/* The ADS begins with a register list for each engine. Pointers follow. */
#define ADS_POINTERS		(GUC_CLASSES * GUC_INSTANCES * sizeof(struct register_list))
#define ADS_POLICIES		(ADS_POINTERS + 4)
#define ADS_ENGINE_MAP		(ADS_POINTERS + 8)

#define POLICY_FLAGS		(4 * GUC_CLASSES + 12)
#define  POLICY_NO_RESET	BIT(0)

#define REGISTER_MASKED		BIT(0)

struct register_list {
	u32 address;
	u16 count;
	u16 reserved;
};

struct saved_register {
	u32 offset;
	u32 value;
	u32 flags;
	u32 mask;
};

static const u8 guc_classes[] = {
	[CLASS_RENDER] = 0,
	[CLASS_VIDEO] = 1,
	[CLASS_ENHANCE] = 2,
	[CLASS_COPY] = 3,
	[CLASS_COMPUTE] = 4,
	[CLASS_OTHER] = 5,
};

/* The map gives the physical instance of each logical one. */
void guc_find_engines(struct guc *guc)
{
	u32 address = gfx_load32(guc->gfx, GFX_GGTT, guc->ads + ADS_ENGINE_MAP);
	u8 map[GUC_CLASSES][GUC_INSTANCES];

	guc->nr_engines = 0;
	gfx_load(guc->gfx, GFX_GGTT, address, map, sizeof(map));
	for_each_engine(engine, guc->gfx) {
		u8 class = guc_classes[engine->info->source.class];
		u8 *entry = memchr(map[class], engine->info->source.instance, GUC_INSTANCES);

		if (entry && guc_of_engine(engine) == guc)
			guc->engines[guc->nr_engines++] =
				(struct guc_engine){ engine, class, entry - map[class] };
	}
}

bool guc_may_reset_engines(struct guc *guc)
{
	u32 policies = gfx_load32(guc->gfx, GFX_GGTT, guc->ads + ADS_POLICIES);

	return !(gfx_load32(guc->gfx, GFX_GGTT, policies + POLICY_FLAGS) & POLICY_NO_RESET);
}

/* i915 lists the flexible EU counters among the registers to keep. xe does not. */
void guc_reset_engine(struct guc *guc, const struct guc_engine *slot)
{
	const struct engine_info *info = slot->engine->info;
	unsigned int index = slot->class * GUC_INSTANCES + info->source.instance;
	struct gfx *gfx = guc->gfx;
	struct saved_register *saved;
	struct register_list list;

	gfx_load(gfx, GFX_GGTT, guc->ads + index * sizeof(list), &list, sizeof(list));
	saved = g_new(struct saved_register, list.count);
	gfx_load(gfx, GFX_GGTT, list.address, saved, list.count * sizeof(*saved));

	for (unsigned int i = 0; i < list.count; i++) {
		saved[i].value = gfx_read(gfx, saved[i].offset);
		if (saved[i].flags & REGISTER_MASKED)
			saved[i].value |= 0xffff0000;
	}
	gfx_reset(gfx, guc->port->gt, info->reset);
	for (unsigned int i = 0; i < list.count; i++)
		gfx_write(gfx, saved[i].offset, saved[i].value);
	g_free(saved);
}
