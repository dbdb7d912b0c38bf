// SPDX-License-Identifier: GPL-2.0-only
/* The Intel model as the framework sees it: power, time, and the way to each block's registers. */
#include "intel.h"

#define DUMMY_REGISTER		0x130030
#define FLUSHES_PER_READ	4
/* Several CPUs may each make their dummy writes before any of them reads. */
#define MAX_FLUSHES		(16 * FLUSHES_PER_READ)

#define GRAPHICS_CONTROL	0x50
#define GGTT_8_MIB		3

#define DEFAULT_TIMESTAMP	0x10000000
#define DEFAULT_LATENCY		(5 * MODEL_US)
#define DEFAULT_STALL_IPS	8
#define DEFAULT_STALL_SAMPLES	512

static const u32 oam_bases[] = { 0x393000, 0x394000, 0x394800 };

/* Each returns false for an offset that is not its own. */
static const struct block {
	bool (*read)(struct intel_tile *tile, u32 offset, u32 *value);
	bool (*write)(struct intel_tile *tile, u32 offset, u32 value);
} blocks[] = {
	{ intel_oa_read, intel_oa_write },
	{ intel_irq_read, intel_irq_write },
	{ intel_steer_read, intel_steer_write },
	{ intel_stall_read, intel_stall_write },
	{ intel_ggtt_read, intel_ggtt_write },
	{ intel_wake_read, intel_wake_write },
	{ intel_regs_read, intel_regs_write },
};

void intel_require(struct intel *gpu, bool holds, const char *rule, u64 where, u64 value)
{
	if (!holds)
		model_violation(&gpu->m, rule, where, value);
}

void intel_count_report(struct intel *gpu, const struct model_clock *clock,
			struct intel_truth *truth)
{
	truth->last_ticks = model_clock_read(clock, gpu->m.now);
	truth->last_ns = gpu->m.now;
	if (!truth->reports++) {
		truth->first_ticks = truth->last_ticks;
		truth->first_ns = truth->last_ns;
	}
}

/* Uses up one of a knob's count, if any is left. */
bool intel_take(u64 *count)
{
	if (!*count)
		return false;
	--*count;
	return true;
}

void intel_plan(struct intel *gpu)
{
	for (unsigned int i = 0; i < gpu->nr_units; i++)
		intel_oa_plan(&gpu->units[i]);
	for (unsigned int i = 0; i < gpu->part->nr_tiles; i++)
		intel_stall_plan(&gpu->tiles[i]);
}

static void intel_model_changed(struct model *m)
{
	struct intel *gpu = to_intel(m);

	intel_read_fuses(gpu);
	for (unsigned int i = 0; i < gpu->nr_units; i++) {
		struct intel_oa *oa = &gpu->units[i];

		/* The timestamp may have jumped; but a report that is due stays due. */
		if (oa->timer_ns > m->now)
			oa->timer_ns = MODEL_NEVER;
		intel_counters_tune(oa);
	}
	intel_plan(gpu);
}

/* A GT reset spares forcewake, the GGTT, the interrupt registers and the timestamp. */
static void intel_model_reset(struct model *m, bool power_lost)
{
	struct intel *gpu = to_intel(m);

	for (unsigned int i = 0; i < gpu->nr_units; i++)
		intel_oa_reset(&gpu->units[i]);

	for (unsigned int i = 0; i < gpu->part->nr_tiles; i++) {
		struct intel_tile *tile = &gpu->tiles[i];

		intel_regs_reset(tile);
		intel_stall_reset(tile);
		intel_ggtt_forget(tile);
		if (power_lost) {
			intel_wake_clear(tile);
			intel_ggtt_clear(tile);
			tile->irq = (struct intel_irq){ };
			__builtin_memset(tile->semaphores, 0, sizeof(tile->semaphores));
		}
	}
	if (power_lost) {
		gpu->irq_enabled = false;
		gpu->irq_line = false;
		gpu->timestamp = (struct model_clock){ m->now, 0, gpu->timestamp.hz };
		gpu->media_timestamp = (struct model_clock){ m->now, 0, gpu->media_timestamp.hz };
	}
}

static void intel_model_init(struct model *m, const void *row)
{
	struct intel *gpu = to_intel(m);
	const struct intel_part *part = row;

	gpu->part = part;
	gpu->platform = part->platform;
	gpu->latency = DEFAULT_LATENCY;
	gpu->ggtt_size = GGTT_8_MIB;
	gpu->stall_ips = DEFAULT_STALL_IPS;
	gpu->stall_samples = DEFAULT_STALL_SAMPLES;
	m->id.vendor_id = 0x8086;
	m->id.device_id = m->id.device_id ?: part->ids[0];
	m->id.mmio_size = (u64)part->nr_tiles * INTEL_TILE_SIZE;

	for (unsigned int i = 0; i < part->nr_tiles; i++) {
		gpu->tiles[i].gpu = gpu;
		gpu->units[gpu->nr_units++].tile = &gpu->tiles[i];
		intel_fuse(&gpu->tiles[i]);
	}
	for (unsigned int i = 0; i < part->platform->nr_oam; i++) {
		gpu->units[gpu->nr_units].tile = gpu->tiles;
		gpu->units[gpu->nr_units++].media = oam_bases[i];
	}
	intel_model_reset(m, true);
	gpu->timestamp.ticks = DEFAULT_TIMESTAMP;
	gpu->media_timestamp.ticks = DEFAULT_TIMESTAMP;
}

static struct intel_tile *tile_at(struct model *m, u32 offset)
{
	return &to_intel(m)->tiles[offset / INTEL_TILE_SIZE];
}

static void require_dummy_writes(struct intel *gpu, u32 offset)
{
	if (gpu->flushes >= FLUSHES_PER_READ)
		gpu->flushes -= FLUSHES_PER_READ;
	else
		intel_require(gpu, !intel_first_stepping(gpu), "read without four dummy writes",
			      offset, gpu->flushes);
}

static u32 intel_model_read32(struct model *m, u32 offset)
{
	struct intel *gpu = to_intel(m);
	u32 value = 0;

	if (!intel_by_owner(gpu))
		require_dummy_writes(gpu, offset);

	for (const struct block *block = blocks; block < blocks + MODEL_COUNT(blocks); block++)
		if (block->read(tile_at(m, offset), offset % INTEL_TILE_SIZE, &value))
			return offset == gpu->hidden_offset ? value & ~gpu->hidden_bits : value;

	model_unknown_register(m, "read of an unknown register", offset, 0);
	return 0;
}

static void intel_model_write32(struct model *m, u32 offset, u32 value)
{
	struct intel *gpu = to_intel(m);

	if (offset == DUMMY_REGISTER && !value && gpu->platform->flush_reads) {
		gpu->flushes += gpu->flushes < MAX_FLUSHES && !intel_by_owner(gpu);
		return;
	}
	for (const struct block *block = blocks; block < blocks + MODEL_COUNT(blocks); block++)
		if (block->write(tile_at(m, offset), offset % INTEL_TILE_SIZE, value))
			return;

	model_unknown_register(m, "write to an unknown register", offset, value);
}

static bool in_ggtt(struct model *m, u32 offset, u32 *page)
{
	bool inside = offset % INTEL_TILE_SIZE >= INTEL_GGTT_OFFSET;

	intel_require(to_intel(m), inside, "64-bit access outside the GGTT", offset, 0);
	*page = offset % INTEL_GGTT_OFFSET / 8;
	return inside;
}

static u64 intel_model_read64(struct model *m, u32 offset)
{
	u32 page;

	return in_ggtt(m, offset, &page) ? intel_ggtt_entry(tile_at(m, offset), page) : 0;
}

static void intel_model_write64(struct model *m, u32 offset, u64 value)
{
	u32 page;

	if (in_ggtt(m, offset, &page))
		intel_ggtt_set(tile_at(m, offset), page, value);
}

static u32 read_config(struct model *m, u32 offset)
{
	return offset == GRAPHICS_CONTROL ? to_intel(m)->ggtt_size << 6 : 0;
}

static u64 next_event(struct model *m)
{
	struct intel *gpu = to_intel(m);
	u64 next = MODEL_NEVER;

	for (unsigned int i = 0; i < gpu->nr_units; i++)
		next = model_min(next, gpu->units[i].next_ns);
	for (unsigned int i = 0; i < gpu->part->nr_tiles; i++)
		next = model_min(next, gpu->tiles[i].stall.next_ns);
	return next;
}

static void intel_model_run(struct model *m)
{
	struct intel *gpu = to_intel(m);

	for (unsigned int i = 0; i < gpu->nr_units; i++)
		if (gpu->units[i].next_ns <= m->now)
			intel_oa_run(&gpu->units[i]);
	for (unsigned int i = 0; i < gpu->part->nr_tiles; i++)
		if (gpu->tiles[i].stall.next_ns <= m->now)
			intel_stall_run(&gpu->tiles[i]);
}

static void intel_model_skip(struct model *m, u64 ns)
{
	struct intel *gpu = to_intel(m);

	for (unsigned int i = 0; i < gpu->nr_units; i++)
		intel_oa_skip(&gpu->units[i], ns);
	for (unsigned int i = 0; i < gpu->part->nr_tiles; i++)
		intel_stall_skip(&gpu->tiles[i], ns);
}

const struct model_vendor model_intel = {
	.size = sizeof(struct intel),
	.keys = intel_keys,
	.name = intel_name,
	.find = intel_find,
	.init = intel_model_init,
	.read32 = intel_model_read32,
	.write32 = intel_model_write32,
	.read64 = intel_model_read64,
	.write64 = intel_model_write64,
	.read_config = read_config,
	.next_event = next_event,
	.run = intel_model_run,
	.skip = intel_model_skip,
	.changed = intel_model_changed,
	.reset = intel_model_reset,
};
