// SPDX-License-Identifier: GPL-2.0-only
/* EU stall sampling: a buffer and a pair of pointers in every XeCore. */
#include "intel.h"

#define BASE			0xe520
#define  BASE_ENABLE		0x2
#define BASE_UPPER		0xe524
#define REPORT			0xe528
#define  REPORT_DROPPED		0x2
#define REPORT1			0xe52c
#define CONTROL			0xe53c

#define CLOCKS_PER_RATE		251
#define SMALLEST_BUFFER		(0x20000 / INTEL_LINE)
#define IP_BITS			29

/* In the order of an Xe2 record. PVC has no TDR count, and puts "active" there. */
enum { TDR, ACTIVE = STALL_REASONS - 1 };
const char *const intel_stall_reasons[STALL_REASONS] = {
	"tdr", "other", "control", "pipe", "send", "dist_acc", "sbid", "sync", "fetch", "active",
};

/* The records that one core's buffer holds. */
static u32 buffer_records(const struct intel_stall *stall)
{
	return SMALLEST_BUFFER << model_bits(stall->base, 5, 3);
}

static u32 unread_records(const struct intel_stall *stall, const struct intel_stall_core *core)
{
	return (core->write - core->read) % (2 * buffer_records(stall));
}

static u64 interval_ns(const struct intel_tile *tile)
{
	const struct intel *gpu = tile->gpu;

	return 1 + CLOCKS_PER_RATE * model_bits(tile->stall.control, 2, 0) * gpu->stall_samples *
		   1000 / gpu->m.knobs.gpu_mhz;
}

/* An earlier user left the pointers somewhere, and a drop unacknowledged. */
void intel_stall_reset(struct intel_tile *tile)
{
	tile->stall.base = 0;
	tile->stall.control = 0;
	tile->stall.foreign = false;
	for (unsigned int i = 0; i < INTEL_MAX_CORES; i++)
		tile->stall.cores[i] = (struct intel_stall_core){
			.write = 1 + model_hash(i + 1) % (2 * SMALLEST_BUFFER - 1),
			.dropped = i % 4 == 1,
		};
}

void intel_stall_plan(struct intel_tile *tile)
{
	const struct model *m = &tile->gpu->m;
	struct intel_stall *stall = &tile->stall;

	if (stall->stopping && !intel_stuck(tile->gpu))
		stall->base = 0;
	if (!(stall->base & BASE_ENABLE) || stall->foreign || !tile->wake[DOMAIN_RENDER].request ||
	    m->knobs.silent || m->knobs.gated || m->knobs.gone)
		stall->next_ns = MODEL_NEVER;
	else if (stall->next_ns == MODEL_NEVER)
		stall->next_ns = m->now + interval_ns(tile);
}

/* The entry that holds @ip, or else a free one; NULL if the table is full. */
struct intel_stall_address *intel_stall_address(struct intel_stall *stall, u32 ip)
{
	u64 first = model_hash(ip);

	for (unsigned int i = 0; i < STALL_ADDRESSES; i++) {
		struct intel_stall_address *entry;

		entry = &stall->addresses[(first + i) % STALL_ADDRESSES];
		if (!entry->used || entry->ip == ip)
			return entry;
	}
	return NULL;
}

/* Each address has one reason that stands out. */
static u32 stall_count(u32 ip, unsigned int reason, u64 load)
{
	u32 full = model_hash((u64)ip << 8 | reason) % 64;

	if (reason == 1 + ip % (STALL_REASONS - 1))
		full += 192;
	return (full * load + 99) / 100;
}

static void put_bits(u64 *words, unsigned int first, u64 value)
{
	words[first / 64] |= value << first % 64;
	words[first / 64 + 1] |= value >> 1 >> (63 - first % 64);
}

static void build_record(struct intel_tile *tile, const struct model_phase *phase, u8 *record)
{
	struct intel_stall *stall = &tile->stall;
	struct intel *gpu = tile->gpu;
	bool pvc = intel_is(gpu, GEN_PVC);
	u64 dice = model_hash(++stall->serial);
	/* The lesser of two throws makes the first address the hottest. */
	u64 step = model_min((u32)dice % gpu->stall_ips, (dice >> 32) % gpu->stall_ips);
	u32 ip = model_bits(phase->ip + 2 * step, IP_BITS - 1, 0);
	struct intel_stall_address *entry = intel_stall_address(stall, ip);
	u64 words[INTEL_LINE / 8] = { ip };

	for (unsigned int reason = pvc ? TDR + 1 : TDR; reason < STALL_REASONS; reason++) {
		unsigned int place = pvc && reason == ACTIVE ? TDR : reason;
		u32 value = stall_count(ip, reason, phase->load);

		put_bits(words, IP_BITS + 8 * place, value);
		stall->total[reason] += value;
		if (entry)
			entry->total[reason] += value;
	}
	if (entry) {
		entry->used = true;
		entry->ip = ip;
	}

	/* Junk in the bits that PVC leaves unused; an execution id and the end flag on Xe2. */
	if (pvc)
		put_bits(words, 101, 0xa5a);
	else
		put_bits(words, 109, 8 | dice >> 61);
	__builtin_memcpy(record, words, INTEL_LINE);
}

static void sample_core(struct intel_tile *tile, unsigned int index,
			const struct model_phase *phase)
{
	struct intel_stall *stall = &tile->stall;
	struct intel_stall_core *core = &stall->cores[index];
	u32 size = buffer_records(stall), slot = index * size + core->write % size;
	u8 record[INTEL_LINE];

	if (unread_records(stall, core) >= size || intel_take(&tile->gpu->m.knobs.lose)) {
		core->dropped = true;
		stall->truth.dropped++;
		return;
	}
	build_record(tile, phase, record);
	intel_ggtt_store(tile, (stall->base & ~0x3fU) + slot * INTEL_LINE, record, INTEL_LINE);
	core->write = (core->write + 1) % (2 * size);
	intel_count_report(tile->gpu, &tile->gpu->timestamp, &stall->truth);
}

void intel_stall_run(struct intel_tile *tile)
{
	u64 end_ns;
	const struct model_phase *phase = model_phase(&tile->gpu->m, &end_ns);

	tile->stall.next_ns += interval_ns(tile);
	for (unsigned int i = 0; phase->load && i < INTEL_MAX_CORES; i++)
		if (tile->gpu->cores & MODEL_BIT(i))
			sample_core(tile, i, phase);
}

void intel_stall_skip(struct intel_tile *tile, u64 ns)
{
	struct intel_stall *stall = &tile->stall;
	u64 rounds;

	if (stall->next_ns > ns)
		return;

	rounds = (ns - stall->next_ns) / interval_ns(tile) + 1;
	stall->next_ns += rounds * interval_ns(tile);
	for (unsigned int i = 0; i < INTEL_MAX_CORES; i++) {
		if (tile->gpu->cores & MODEL_BIT(i)) {
			stall->cores[i].dropped = true;
			stall->truth.dropped += rounds;
		}
	}
}

static bool is_register(const struct intel_tile *tile, u32 offset)
{
	return intel_is(tile->gpu, HAS_STALL) &&
	       ((offset >= BASE && offset <= REPORT1) || offset == CONTROL);
}

bool intel_stall_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	const struct intel_stall_core *core;
	u64 cores;

	if (!is_register(tile, offset))
		return false;
	if (!intel_awake(tile, DOMAIN_RENDER, offset))
		return true;

	cores = intel_steered_cores(tile, offset, false);
	if (!cores)
		return true;

	core = &tile->stall.cores[__builtin_ctzll(cores)];
	if (offset == REPORT)
		*value = core->write << 2 | (core->dropped ? REPORT_DROPPED : 0);
	else if (offset == REPORT1)
		*value = core->read << 2;
	else if (offset != BASE_UPPER)
		*value = offset == BASE ? tile->stall.base : tile->stall.control;
	return true;
}

static void write_core(struct intel_tile *tile, struct intel_stall_core *core, u32 offset,
		       u32 value)
{
	u32 before = unread_records(&tile->stall, core);

	if (offset == REPORT) {
		/* PVC clears the bit when a 1 is written; later parts simply take the value. */
		if (value >> 16 & REPORT_DROPPED && intel_is(tile->gpu, GEN_PVC))
			core->dropped &= !(value & REPORT_DROPPED);
		else if (value >> 16 & REPORT_DROPPED)
			core->dropped = value & REPORT_DROPPED;
		return;
	}

	core->read = intel_masked(core->read << 2, value) >> 2;
	if (tile->stall.base & BASE_ENABLE)
		intel_require(tile->gpu, unread_records(&tile->stall, core) <= before,
			      "read pointer moved past the write pointer", offset, value);
}

static bool slices_have_gap(const struct intel *gpu)
{
	unsigned int width = gpu->platform->cores_per_group;

	for (u64 cores = gpu->cores; cores; cores >>= width)
		if (!model_bits(cores, width - 1, 0))
			return true;
	return false;
}

static void start_stall(struct intel_tile *tile, u32 base)
{
	struct intel_stall *stall = &tile->stall;
	struct intel *gpu = tile->gpu;
	bool pvc = intel_is(gpu, GEN_PVC);

	if (model_bits(base, 5, 3) > 2 || !model_bits(stall->control, 2, 0)) {
		model_violation(&gpu->m, "started with a bad size or rate", BASE, base);
		return;
	}
	intel_require(gpu, model_bits(stall->control, 9, 3) == (pvc ? 2 : 6),
		      "stall buffers are not uncached", CONTROL, stall->control);
	intel_require(gpu, !pvc || intel_reg(tile, ROW_CHICKEN2) & 1,
		      "started with EU clock gating on", BASE, base);
	if (intel_is(gpu, FROM_XE2) && gpu->part->version <= 3000 && slices_have_gap(gpu))
		intel_require(gpu, intel_reg(tile, TDL_CHICKEN) & MODEL_BIT(5),
			      "started without allowing for a gap in the slices", BASE, base);

	stall->base = base;
	stall->stopping = false;
	for (unsigned int i = 0; i < INTEL_MAX_CORES; i++) {
		struct intel_stall_core *core = &stall->cores[i];

		core->write %= 2 * buffer_records(stall);
		core->read %= 2 * buffer_records(stall);
		intel_require(gpu, !(gpu->cores & MODEL_BIT(i)) || core->read == core->write,
			      "stall sampling started with old records unread", REPORT1, i);
	}
}

static void write_shared(struct intel_tile *tile, u32 offset, u32 value)
{
	struct intel_stall *stall = &tile->stall;

	if (offset == BASE_UPPER)
		intel_require(tile->gpu, !value, "stall buffers above 4 GiB", offset, value);
	else if (offset == CONTROL)
		stall->control = intel_masked(stall->control, value);
	else if (value & BASE_ENABLE)
		start_stall(tile, value);
	else
		stall->stopping = true;
	intel_stall_plan(tile);
}

bool intel_stall_write(struct intel_tile *tile, u32 offset, u32 value)
{
	if (!is_register(tile, offset))
		return false;
	if (!intel_awake(tile, DOMAIN_RENDER, offset))
		return true;

	intel_require(tile->gpu, !tile->stall.foreign,
		      "write to a unit that another driver runs", offset, value);
	if (offset == REPORT || offset == REPORT1)
		for (u64 cores = intel_steered_cores(tile, offset, true); cores; cores &= cores - 1)
			write_core(tile, &tile->stall.cores[__builtin_ctzll(cores)], offset, value);
	else if (intel_multicast(tile, offset))
		write_shared(tile, offset, value);
	return true;
}
