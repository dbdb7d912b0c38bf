// SPDX-License-Identifier: GPL-2.0-only
/* How long each engine has been busy, which the drivers show through perf. */
#include "guc.h"

#define RPM_CONFIG0		0xd00
#define CRYSTAL_TIMESTAMP	0xa500

#define NO_CONTEXT		0xffffffff
#define WHOLE_ENGINE		0x8000

/* What i915 reads. */
struct usage_record {
	u32 context;
	u32 started_ticks;
	u32 reserved0;
	u32 busy_ticks;
	u32 reserved1[4];
};

/* What xe reads. */
struct activity_record {
	u16 changes;
	u16 share;
	u32 started_ticks;
	u64 busy_ticks;
};

struct activity_header {
	u32 hz;
	u32 lag_us;
	u32 changes;
};

static u64 guc_model_value(struct guc *guc, const char *key)
{
	u64 value = 0;

	model_value(guc->gfx->gpu->model, key, &value);
	return value;
}

/* The drivers divide this count of the crystal down to the timestamp that GuC uses. */
bool guc_read_timestamp(struct guc *guc, u32 offset, u32 *value)
{
	unsigned int shift;

	if (offset != CRYSTAL_TIMESTAMP && offset != CRYSTAL_TIMESTAMP + 4)
		return false;

	shift = 3 - extract32(gfx_read(guc->gfx, RPM_CONFIG0), 1, 2);
	*value = guc_model_value(guc, "timestamp") << shift >> offset % 8 * 8;
	return true;
}

static void guc_store_record(struct guc *guc, u32 table, const struct guc_engine *slot,
			     const void *record, size_t size)
{
	gfx_store(guc->gfx, GFX_GGTT, table + (slot->class * GUC_INSTANCES + slot->logical) * size,
		  record, size);
}

static void guc_publish_usage(struct guc *guc, const struct guc_engine *slot)
{
	const struct usage_record record = {
		.context = slot->context ? slot->context->id : NO_CONTEXT,
		.started_ticks = slot->context ? slot->started_ticks : 0,
		.busy_ticks = slot->busy_ticks,
	};

	guc_store_record(guc, guc->usage, slot, &record, sizeof(record));
}

static void guc_publish_activity(struct guc *guc, struct guc_engine *slot)
{
	struct activity_record record = {
		.share = WHOLE_ENGINE,
		.started_ticks = slot->context ? slot->started_ticks : 0,
		.busy_ticks = slot->busy_ticks,
	};
	struct activity_header header;

	/* xe takes a count of 0 to mean that nothing has been written. */
	slot->changes = slot->changes % UINT16_MAX + 1;
	record.changes = slot->changes;
	guc_store_record(guc, guc->activity, slot, &record, sizeof(record));

	gfx_load(guc->gfx, GFX_GGTT, guc->activity_header, &header, sizeof(header));
	header.hz = guc_model_value(guc, "timestamp_hz");
	header.changes++;
	gfx_store(guc->gfx, GFX_GGTT, guc->activity_header, &header, sizeof(header));
}

/* A context has just come to @slot, or just left it. */
void guc_count_switch(struct guc *guc, struct guc_engine *slot)
{
	u64 ticks = guc_model_value(guc, "timestamp");

	if (slot->context)
		slot->started_ticks = ticks;
	else
		slot->busy_ticks += ticks - slot->started_ticks;

	if (guc->usage)
		guc_publish_usage(guc, slot);
	if (guc->activity)
		guc_publish_activity(guc, slot);
}

int guc_set_usage_buffer(struct guc *guc, const u32 *message, unsigned int length)
{
	guc->usage = message[1];
	return 0;
}

int guc_set_activity_buffer(struct guc *guc, const u32 *message, unsigned int length)
{
	guc->activity_header = message[1];
	guc->activity = message[3];
	for (unsigned int i = 0; guc->activity && i < guc->nr_engines; i++)
		guc_publish_activity(guc, &guc->engines[i]);
	return 0;
}
