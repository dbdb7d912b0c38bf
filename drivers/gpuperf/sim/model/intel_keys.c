// SPDX-License-Identifier: GPL-2.0-only
/* The Intel model's knobs, actions and truth. */
#include "intel.h"

#define FIELD(member)	.offset = offsetof(struct intel, member)
#define ANY		(~0ULL)

/* One of the two is set. */
struct unit {
	struct intel_oa *oa;
	struct intel_stall *stall;
};

/* Matches @prefix and a number below @limit; a bare prefix is number 0. */
static bool is_numbered(const char *text, const char *prefix, u64 limit, u64 *number)
{
	char head[8];
	size_t length = 0;

	while (prefix[length])
		length++;
	model_copy(head, length + 1, text);
	*number = 0;
	return model_same(head, prefix) && (!text[length] || model_parse(text + length, number)) &&
	       *number < limit;
}

/* Takes a unit's name off the front of @args, if one is there. */
static struct unit take_unit(struct model *m, const char *const **args)
{
	struct intel *gpu = to_intel(m);
	unsigned int tiles = gpu->part->nr_tiles;
	const char *name = **args ?: "";
	struct unit unit = { };
	u64 n;

	if (is_numbered(name, "oag", tiles, &n))
		unit.oa = &gpu->units[n];
	else if (is_numbered(name, "oam", gpu->platform->nr_oam, &n))
		unit.oa = &gpu->units[tiles + n];
	else if (is_numbered(name, "stall", tiles, &n) && intel_is(gpu, HAS_STALL))
		unit.stall = &gpu->tiles[n].stall;
	else
		return (struct unit){ .oa = gpu->units };

	++*args;
	return unit;
}

/* For a key whose only argument is a unit. */
static bool only_unit(struct model *m, const struct model_request *request, struct unit *unit)
{
	const char *const *args = request->arg;

	*unit = take_unit(m, &args);
	return !*args;
}

/* The counter or stall reason that the last of @args names, or -1. */
static int last_counter(struct unit unit, const char *const *args)
{
	u64 n;

	if (!args[0] || args[1])
		return -1;
	if (unit.stall) {
		for (int reason = 0; reason < STALL_REASONS; reason++)
			if (model_same(*args, intel_stall_reasons[reason]))
				return reason;
		return -1;
	}
	if (model_same(*args, "clocks"))
		return COUNTER_CLOCKS;
	if (is_numbered(*args, "A", COUNTER_B, &n) || is_numbered(*args, "PEC", COUNTER_B, &n))
		return n;
	if (is_numbered(*args, "B", 8, &n))
		return COUNTER_B + n;
	return is_numbered(*args, "C", 8, &n) ? (int)(COUNTER_C + n) : -1;
}

static enum model_status get_truth(struct model *m, struct model_request *request, size_t offset)
{
	struct intel_truth *truth;
	struct unit unit;

	if (!only_unit(m, request, &unit))
		return MODEL_NO_KEY;

	truth = unit.oa ? &unit.oa->truth : &unit.stall->truth;
	request->value = *(u64 *)((char *)truth + offset);
	return MODEL_OK;
}

#define TRUTH_GETTER(member)								\
static enum model_status get_##member(struct model *m, struct model_request *request)	\
{											\
	return get_truth(m, request, offsetof(struct intel_truth, member));		\
}

TRUTH_GETTER(reports)
TRUTH_GETTER(dropped)
TRUTH_GETTER(first_ticks)
TRUTH_GETTER(last_ticks)
TRUTH_GETTER(first_ns)
TRUTH_GETTER(last_ns)

static enum model_status get_running(struct model *m, struct model_request *request)
{
	struct unit unit;

	if (!only_unit(m, request, &unit))
		return MODEL_NO_KEY;

	request->value = unit.oa ? intel_oa_active(unit.oa) :
				   unit.stall->base && !unit.stall->foreign;
	return MODEL_OK;
}

static enum model_status get_span(struct model *m, struct model_request *request, bool with_gaps)
{
	const char *const *args = request->arg;
	struct unit unit = take_unit(m, &args);
	int n = last_counter(unit, args);

	if (n < 0)
		return MODEL_NO_KEY;

	if (unit.stall)
		request->value = unit.stall->total[n];
	else
		request->value = unit.oa->totals.last[n] - unit.oa->totals.first[n] -
				 (with_gaps ? 0 : unit.oa->totals.unseen[n]);
	return MODEL_OK;
}

static enum model_status get_total(struct model *m, struct model_request *request)
{
	return get_span(m, request, true);
}

static enum model_status get_run_total(struct model *m, struct model_request *request)
{
	return get_span(m, request, false);
}

/* The share of a context in an OA counter, or of an address in a stall reason. */
static enum model_status get_share(struct model *m, struct model_request *request)
{
	const char *const *args = request->arg;
	struct unit unit = take_unit(m, &args);
	int n = *args ? last_counter(unit, args + 1) : -1;
	const struct intel_stall_address *entry;
	u64 whose = INTEL_IDLE;

	if (n < 0 || !(model_same(*args, "idle") || model_parse(*args, &whose)))
		return MODEL_NO_KEY;

	if (unit.oa) {
		request->value = intel_context_total(unit.oa, whose, n);
	} else {
		entry = intel_stall_address(unit.stall, whose);
		request->value = entry ? entry->total[n] : 0;
	}
	return MODEL_OK;
}

static struct intel_counter *find_counter(struct model *m, const struct model_request *request)
{
	const char *const *args = request->arg;
	struct unit unit = take_unit(m, &args);
	int n = last_counter(unit, args);

	return unit.oa && n >= 0 ? &unit.oa->counters[n] : NULL;
}

static enum model_status get_rate(struct model *m, struct model_request *request)
{
	const struct intel_counter *counter = find_counter(m, request);

	if (!counter)
		return MODEL_NO_KEY;

	request->value = counter->rate;
	return MODEL_OK;
}

static enum model_status set_rate(struct model *m, struct model_request *request)
{
	struct intel_counter *counter = find_counter(m, request);

	if (!counter)
		return MODEL_NO_KEY;

	counter->pinned = true;
	counter->pinned_rate = request->value;
	return MODEL_OK;
}

static enum model_status clear_truth(struct model *m, struct model_request *request)
{
	struct intel *gpu = to_intel(m);

	for (struct intel_oa *oa = gpu->units; oa < gpu->units + gpu->nr_units; oa++) {
		struct intel_stall *stall = &oa->tile->stall;

		__builtin_memset(&oa->truth, 0, sizeof(oa->truth));
		__builtin_memset(&oa->totals, 0, sizeof(oa->totals));
		__builtin_memset(&stall->truth, 0, sizeof(stall->truth));
		__builtin_memset(stall->addresses, 0, sizeof(stall->addresses));
		__builtin_memset(stall->total, 0, sizeof(stall->total));
	}
	return MODEL_OK;
}

static enum model_status get_timestamp(struct model *m, struct model_request *request)
{
	request->value = intel_timestamp(to_intel(m));
	return MODEL_OK;
}

static enum model_status set_timestamp(struct model *m, struct model_request *request)
{
	to_intel(m)->timestamp.ns = m->now;
	to_intel(m)->timestamp.ticks = request->value;
	to_intel(m)->media_timestamp.ns = m->now;
	to_intel(m)->media_timestamp.ticks = request->value;
	return MODEL_OK;
}

static enum model_status get_timestamp_hz(struct model *m, struct model_request *request)
{
	request->value = to_intel(m)->timestamp.hz;
	return MODEL_OK;
}

static enum model_status set_timestamp_hz(struct model *m, struct model_request *request)
{
	return intel_fuse_clock(to_intel(m), request->value) ? MODEL_OK : MODEL_BAD_VALUE;
}

static enum model_status set_counters(struct model *m, struct model_request *request)
{
	for (unsigned int i = 0; i < to_intel(m)->nr_units; i++)
		intel_counters_show(&to_intel(m)->units[i], request->value);
	return MODEL_OK;
}

static enum model_status set_cores(struct model *m, struct model_request *request)
{
	for (unsigned int i = 0; i < to_intel(m)->part->nr_tiles; i++)
		intel_fuse_cores(&to_intel(m)->tiles[i], request->value);
	return MODEL_OK;
}

static u32 *find_register(struct model *m, const struct model_request *request)
{
	struct intel_tile *tile;
	u64 offset;

	if (!request->arg[0] || !model_parse(request->arg[0], &offset) || offset >= m->id.mmio_size)
		return NULL;

	tile = &to_intel(m)->tiles[offset / INTEL_TILE_SIZE];
	offset %= INTEL_TILE_SIZE;
	return intel_oa_stored(tile, offset) ?: intel_stored(tile, offset);
}

static enum model_status get_register(struct model *m, struct model_request *request)
{
	const u32 *reg = find_register(m, request);

	if (!reg)
		return MODEL_NO_KEY;

	request->value = *reg;
	return MODEL_OK;
}

static enum model_status set_register(struct model *m, struct model_request *request)
{
	u32 *reg = find_register(m, request);

	if (!reg)
		return MODEL_NO_KEY;

	*reg = request->value;
	return MODEL_OK;
}

static enum model_status set_status(struct model *m, struct model_request *request)
{
	struct unit unit;

	if (!only_unit(m, request, &unit) || !unit.oa)
		return MODEL_NO_KEY;

	unit.oa->reg[OA_STATUS] |= request->value;
	return MODEL_OK;
}

static void step_stock_stream(struct unit unit, enum intel_stock_step step)
{
	if (unit.oa)
		intel_stock_oa(unit.oa, step);
	else
		intel_stock_stall(unit.stall, step);
}

static enum model_status set_stock(struct model *m, struct model_request *request)
{
	struct unit unit;

	if (!only_unit(m, request, &unit))
		return MODEL_NO_KEY;

	step_stock_stream(unit, request->value);
	return MODEL_OK;
}

static enum model_status set_foreign(struct model *m, struct model_request *request)
{
	struct unit unit;

	if (!only_unit(m, request, &unit))
		return MODEL_NO_KEY;

	if (request->value) {
		step_stock_stream(unit, STOCK_OPEN);
		step_stock_stream(unit, STOCK_ENABLE);
	} else if (!unit.oa || unit.oa->owner_open) {
		step_stock_stream(unit, STOCK_CLOSE);
	}
	return MODEL_OK;
}

static enum model_status reset_engines(struct model *m, struct model_request *request)
{
	for (unsigned int i = 0; i < to_intel(m)->part->nr_tiles; i++)
		intel_engine_reset(&to_intel(m)->tiles[i]);
	return MODEL_OK;
}

static enum model_status set_unicast(struct model *m, struct model_request *request)
{
	to_intel(m)->unicast_ns = m->now + request->value;
	return MODEL_OK;
}

static enum model_status set_write_only(struct model *m, struct model_request *request)
{
	u64 offset;

	if (!request->arg[0] || !model_parse(request->arg[0], &offset) || offset >= m->id.mmio_size)
		return MODEL_NO_KEY;

	to_intel(m)->hidden_offset = offset;
	to_intel(m)->hidden_bits = request->value;
	return MODEL_OK;
}

static enum model_status get_forcewake(struct model *m, struct model_request *request)
{
	request->value = intel_wake_held(&to_intel(m)->tiles[0]) |
			 (u64)intel_wake_held(&to_intel(m)->tiles[1]) << 32;
	return MODEL_OK;
}

static enum model_status clear_forcewake(struct model *m, struct model_request *request)
{
	for (unsigned int i = 0; i < INTEL_MAX_TILES; i++)
		intel_wake_clear(&to_intel(m)->tiles[i]);
	return MODEL_OK;
}

static enum model_status get_semaphore(struct model *m, struct model_request *request)
{
	request->value = to_intel(m)->tiles[0].semaphores[0].held ||
			 to_intel(m)->tiles[0].semaphores[1].held;
	return MODEL_OK;
}

static enum model_status get_ggtt_entries(struct model *m, struct model_request *request)
{
	request->value = to_intel(m)->tiles[0].ggtt.changed + to_intel(m)->tiles[1].ggtt.changed;
	return MODEL_OK;
}

static enum model_status invalidate_tlb(struct model *m, struct model_request *request)
{
	for (unsigned int i = 0; i < INTEL_MAX_TILES; i++)
		intel_ggtt_forget(&to_intel(m)->tiles[i]);
	return MODEL_OK;
}

static enum model_status refill_ggtt(struct model *m, struct model_request *request)
{
	for (unsigned int i = 0; i < INTEL_MAX_TILES; i++) {
		intel_ggtt_clear(&to_intel(m)->tiles[i]);
		to_intel(m)->tiles[i].ggtt.refilled = true;
	}
	return MODEL_OK;
}

static enum model_status refuse_zero(struct model *m, struct model_request *request)
{
	return request->value ? MODEL_OK : MODEL_BAD_VALUE;
}

static const char *const hangs[] = {
	"none", "forcewake", "disable", "tlb", "semaphore", "identity",
};

static const char *const irq_modes[] = { "once", "repeat", "never", "spurious" };
static const char *const submissions[] = { "guc", "execlists" };
static const char *const stock_steps[] = { "open", "enable", "disable", "close" };
static const char *const ggtt_sizes[] = { "0", "2M", "4M", "8M" };

const struct model_key intel_keys[] = {
	{ "timestamp", .max = ANY, .get = get_timestamp, .set = set_timestamp },
	{ "timestamp_hz", .max = ANY, .get = get_timestamp_hz, .set = set_timestamp_hz },
	{ "counters", .max = ANY, .set = set_counters },
	{ "rate", .max = ANY, .nr_args = 2, .get = get_rate, .set = set_rate },
	{ "cores", FIELD(cores), .max = ANY, .set = set_cores },
	{ "reg", .max = 0xffffffff, .nr_args = 1, .get = get_register, .set = set_register },
	{ "hang", FIELD(hang), .max = HANG_IDENTITY, .choices = hangs },
	{ "latency", FIELD(latency), .max = MODEL_SECOND },
	{ "irq_mode", FIELD(irq_mode), .max = IRQ_SPURIOUS, .choices = irq_modes },
	{ "stall_ips", FIELD(stall_ips), .max = 1 << 20, .set = refuse_zero },
	{ "stall_samples", FIELD(stall_samples), .max = 1 << 20, .set = refuse_zero },
	{ "status", .max = 0xffffffff, .nr_args = 1, .set = set_status },
	{ "foreign", .max = 1, .nr_args = 1, .set = set_foreign },
	{ "stock", .max = STOCK_CLOSE, .choices = stock_steps, .nr_args = 1, .set = set_stock },
	{ "submission", FIELD(submission), .max = SUBMISSION_EXECLISTS, .choices = submissions },
	{ "engine_reset", .max = 1, .set = reset_engines },
	{ "unicast", .max = MODEL_SECOND, .set = set_unicast },
	{ "timed_semaphore", FIELD(timed_semaphore), .max = 1 },
	{ "ggtt_size", FIELD(ggtt_size), .max = 3, .choices = ggtt_sizes },
	{ "guc_id_xor", FIELD(guc_id_xor), .max = 0xffff },
	{ "reset_keeps_tail", FIELD(reset_keeps_tail), .max = 1 },
	{ "ggtt_traffic", FIELD(ggtt_traffic), .max = 32 },
	{ "write_only", .max = 0xffffffff, .nr_args = 1, .set = set_write_only },
	{ "clear_forcewake", .max = 1, .set = clear_forcewake },
	{ "refill_ggtt", .max = 1, .set = refill_ggtt },
	{ "invalidate_tlb", .max = 1, .set = invalidate_tlb },
	{ "clear_truth", .max = 1, .set = clear_truth },
	{ "reports", .nr_args = 1, .get = get_reports },
	{ "dropped", .nr_args = 1, .get = get_dropped },
	{ "first_ticks", .nr_args = 1, .get = get_first_ticks },
	{ "last_ticks", .nr_args = 1, .get = get_last_ticks },
	{ "first_ns", .nr_args = 1, .get = get_first_ns },
	{ "last_ns", .nr_args = 1, .get = get_last_ns },
	{ "running", .nr_args = 1, .get = get_running },
	{ "total", .nr_args = 2, .get = get_total },
	{ "run_total", .nr_args = 2, .get = get_run_total },
	{ "context_total", .nr_args = 3, .get = get_share },
	{ "ip_total", .nr_args = 3, .get = get_share },
	{ "eus", FIELD(eus) },
	{ "forcewake", .get = get_forcewake },
	{ "semaphore", .get = get_semaphore },
	{ "ggtt_entries", .get = get_ggtt_entries },
	{ }
};
