// SPDX-License-Identifier: GPL-2.0-only
/* The AMD model's knobs and truth. Documentation/simulator-amd.rst lists them. */
#include "amd.h"

#define MAX_GAIN	1000
#define MAX_VMID	14
#define MAX_SPACE	0xffff

/* How long amdgpu waits before it allows GFXOFF again. */
#define GFXOFF_DELAY_NS	(100 * MODEL_MS)

#define FIELD(member)	.offset = offsetof(struct amd, member)
#define TRUTH(member)	{ #member, FIELD(truth.member), .nr_args = 1 }

static bool number_argument(const struct model_request *request, unsigned int arg, u64 limit,
			    u64 *value)
{
	return request->arg[arg] && model_parse(request->arg[arg], value) && *value < limit;
}

static enum model_status set_se_mask(struct model *m, struct model_request *request)
{
	return request->value && !(request->value >> to_amd(m)->chip->ses) ? MODEL_OK :
									     MODEL_BAD_VALUE;
}

static enum model_status set_fused_wgps(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);
	u64 se, sa;

	if (!number_argument(request, 0, amd->chip->ses, &se) ||
	    !number_argument(request, 1, amd->chip->sas, &sa))
		return MODEL_NO_KEY;
	if (request->value >> amd->chip->wgps)
		return MODEL_BAD_VALUE;

	amd->knobs.fused_wgps[se][sa] = request->value;
	return MODEL_OK;
}

/* amdgpu sets the clock's bit as it enters a stable pstate, but on GFX10 it clears it. */
static enum model_status set_pstate(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);

	if (amd->knobs.pstate)
		amd->gfxoff_ns = m->now + GFXOFF_DELAY_NS;
	amd->regs[AMD_CLOCK_CONTROL] &= ~amd_clock_bit(amd);
	if (request->value && !amd_is_gfx10(amd))
		amd->regs[AMD_CLOCK_CONTROL] |= amd_clock_bit(amd);
	return MODEL_OK;
}

/* As amdgpu leaves a GPU that nobody has profiled. */
static enum model_status become_idle_desktop(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);

	amd->regs[AMD_CLOCK_CONTROL] &= ~amd_clock_bit(amd);
	amd->knobs.pstate = 0;
	amd->knobs.vmid = 0;
	amd->knobs.window = 0;
	amd->compute_shut = true;
	amd->gfxoff_ns = 0;
	return MODEL_OK;
}

static enum model_status keep_core_busy(struct model *m, struct model_request *request)
{
	to_amd(m)->gfxoff_ns = m->now + request->value;
	return MODEL_OK;
}

static enum model_status reset_queue(struct model *m, struct model_request *request)
{
	to_amd(m)->queue_resets++;
	return MODEL_OK;
}

static enum model_status report_broken_rule(struct model *m, struct model_request *request)
{
	model_violation(m, request->text, 0, 0);
	return MODEL_OK;
}

static enum model_status get_core_off(struct model *m, struct model_request *request)
{
	request->value = amd_core_is_off(to_amd(m));
	return MODEL_OK;
}

static enum model_status get_chip(struct model *m, struct model_request *request)
{
	const struct amd_chip *chip = to_amd(m)->chip;
	const struct {
		const char *name;
		u64 value;
	} facts[] = {
		{ "gc_version", m->id.gc_version }, { "family", chip->family },
		{ "external_rev", chip->external_rev }, { "apu", chip->apu },
		{ "tick_khz", chip->tick_khz }, { "mhz", chip->mhz }, { "ses", chip->ses },
		{ "sas", chip->sas }, { "wgps", chip->wgps }, { "rbs", chip->rbs },
		{ "gl2cs", chip->gl2cs },
	};

	for (unsigned int i = 0; request->arg[0] && i < MODEL_COUNT(facts); i++) {
		request->value = facts[i].value;
		if (model_same(request->arg[0], facts[i].name))
			return MODEL_OK;
	}
	return MODEL_NO_KEY;
}

/* "SE.SA": a bit for each compute unit that works, and 0 for an array that is not there. */
static enum model_status get_cus(struct model *m, struct model_request *request)
{
	const struct amd *amd = to_amd(m);
	u64 se, sa;

	if (!number_argument(request, 0, 64, &se) || !number_argument(request, 1, 64, &sa))
		return MODEL_NO_KEY;

	request->value = 0;
	if (amd->knobs.se_mask & MODEL_BIT(se) && sa < amd->chip->sas)
		for (u32 cu = 0; cu < 2U * amd->chip->wgps; cu++)
			if (!(amd->knobs.fused_wgps[se][sa] & MODEL_BIT(cu / 2)))
				request->value |= MODEL_BIT(cu);
	return MODEL_OK;
}

static enum model_status send_stop_event(struct model *m, struct model_request *request)
{
	amd_stop_event(to_amd(m));
	return MODEL_OK;
}

static enum model_status set_overrun(struct model *m, struct model_request *request)
{
	return request->value % AMD_LINE_SIZE || (request->value && !to_amd(m)->chip->overruns) ?
	       MODEL_BAD_VALUE : MODEL_OK;
}

static enum model_status set_bad_pointer(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);

	amd->knobs.bad_pointer = request->value;
	if (amd->run.sampling && amd->run.valid)
		amd_write_header(amd);
	return MODEL_OK;
}

static bool register_offset(struct model *m, const struct model_request *request, u64 *offset)
{
	return number_argument(request, 0, m->id.mmio_size, offset);
}

static enum model_status get_register(struct model *m, struct model_request *request)
{
	u64 offset;

	if (!register_offset(m, request, &offset))
		return MODEL_NO_KEY;

	request->value = amd_load(to_amd(m), offset);
	return MODEL_OK;
}

static enum model_status set_register(struct model *m, struct model_request *request)
{
	u64 offset;

	if (!register_offset(m, request, &offset))
		return MODEL_NO_KEY;

	amd_store(to_amd(m), offset, request->value);
	return MODEL_OK;
}

static enum model_status get_timestamp(struct model *m, struct model_request *request)
{
	request->value = model_clock_read(&to_amd(m)->timestamp, m->now);
	return MODEL_OK;
}

static enum model_status set_timestamp(struct model *m, struct model_request *request)
{
	struct model_clock *clock = &to_amd(m)->timestamp;

	*clock = (struct model_clock){ m->now, request->value, clock->hz };
	return MODEL_OK;
}

static enum model_status clear_truth(struct model *m, struct model_request *request)
{
	__builtin_memset(&to_amd(m)->truth, 0, sizeof(struct amd_truth));
	return MODEL_OK;
}

static enum model_status get_running(struct model *m, struct model_request *request)
{
	request->value = to_amd(m)->run.sampling;
	return MODEL_OK;
}

static const struct amd_block *named_block(const struct amd *amd, const char *name)
{
	for (const struct amd_block *block = amd_blocks; name && block->name; block++)
		if (amd_selects(amd->chip, block) && model_same(block->name, name))
			return block;
	return NULL;
}

/* From GFX11 no source says how a muxsel names GE2_SE in any engine but the first. */
static enum model_status get_instances(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);
	struct amd_unit unit = { named_block(amd, request->arg[0]) };

	request->value = 0;
	while (unit.block && amd_unit_find(amd, request->value, &unit))
		request->value++;
	if (unit.block && unit.block->flags & AMD_GLOBAL_SEGMENT && !amd_is_gfx10(amd))
		request->value = 1;
	return MODEL_OK;
}

static enum model_status get_last_event(struct model *m, struct model_request *request)
{
	const struct amd_block *block = named_block(to_amd(m), request->arg[0]);

	if (!block)
		return MODEL_NO_KEY;

	request->value = amd_last_event(to_amd(m)->chip, block);
	return MODEL_OK;
}

static enum model_status get_counters(struct model *m, struct model_request *request)
{
	const struct amd_block *block = named_block(to_amd(m), request->arg[0]);

	if (!block)
		return MODEL_NO_KEY;

	request->value = amd_counters(to_amd(m)->chip, block);
	return MODEL_OK;
}

/* "BLOCK.INSTANCE.N[.SIMD]": each module's SELECT and SELECT1 count in turn. */
static enum model_status get_select(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);
	struct amd_unit unit = { named_block(amd, request->arg[0]) };
	u64 instance, n, simd = 0;

	if (!unit.block || !number_argument(request, 1, ~0U, &instance) ||
	    !amd_unit_find(amd, instance, &unit) ||
	    !number_argument(request, 2, amd_selects(amd->chip, unit.block), &n))
		return MODEL_NO_KEY;
	if (request->arg[3] && !(unit.block->flags & AMD_SIMD_SELECTS &&
				 number_argument(request, 3, AMD_SIMDS, &simd)))
		return MODEL_NO_KEY;

	request->value = amd_unit_selects(amd, &unit, simd)[n];
	return MODEL_OK;
}

/* "RAM.WORD", where RAM is a physical engine's number, or "global". */
static enum model_status get_muxsel(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);
	u64 ram = AMD_GLOBAL_RAM, word;

	if (!request->arg[0] ||
	    !(model_same(request->arg[0], "global") ||
	      number_argument(request, 0, amd->chip->ses, &ram)) ||
	    !number_argument(request, 1, amd_ram_words(amd, ram), &word))
		return MODEL_NO_KEY;

	request->value = amd->ram[ram][word];
	return MODEL_OK;
}

/* Adds up @of for the rate of "BLOCK.INSTANCE.EVENT", whose instance may be "all". */
static enum model_status sum_instances(struct amd *amd, struct model_request *request,
				       struct amd_span span,
				       u64 (*of)(const struct amd *amd, u32 rate,
						 struct amd_span span))
{
	struct amd_unit unit = { named_block(amd, request->arg[0]) };
	u64 instance = 0, event;
	bool all;

	if (!unit.block ||
	    !number_argument(request, 2, amd_last_event(amd->chip, unit.block) + 1, &event))
		return MODEL_NO_KEY;

	all = model_same(request->arg[1], "all");
	if (!all && !(number_argument(request, 1, ~0U, &instance) &&
		      amd_unit_find(amd, instance, &unit)))
		return MODEL_NO_KEY;

	request->value = 0;
	while (amd_unit_find(amd, instance++, &unit)) {
		request->value += of(amd, amd_unit_rate(amd, &unit, event), span);
		if (!all)
			break;
	}
	return MODEL_OK;
}

static u64 count_of(const struct amd *amd, u32 rate, struct amd_span span)
{
	return amd_count(rate, span);
}

static u64 total_of(const struct amd *amd, u32 rate, struct amd_span span)
{
	return amd_total(amd, &amd->truth.tally, rate);
}

static enum model_status get_rate(struct model *m, struct model_request *request)
{
	return sum_instances(to_amd(m), request, (struct amd_span){ 1 << 16, 1 << 16 }, count_of);
}

static enum model_status get_count(struct model *m, struct model_request *request)
{
	struct amd *amd = to_amd(m);
	u64 sample, end_ns;
	u32 load = model_phase(m, &end_ns)->load;

	if (!number_argument(request, 3, ~0ULL, &sample))
		return MODEL_NO_KEY;

	return sum_instances(amd, request, amd_span(amd->run.interval, load, sample % AMD_RIPPLE),
			     count_of);
}

static enum model_status get_total(struct model *m, struct model_request *request)
{
	return sum_instances(to_amd(m), request, (struct amd_span){ }, total_of);
}

static const char *const kernels[] = { "6.12", "6.1", "7.3" };

const struct model_key amd_keys[] = {
	{ "gc_version", FIELD(m.id.gc_version), .max = 0xffffff },
	{ "se_mask", FIELD(knobs.se_mask), .max = 0xff, .set = set_se_mask },
	{ "fused_wgps", .max = 0xff, .nr_args = 2, .set = set_fused_wgps },
	{ "l2_disabled", FIELD(knobs.l2_disabled), .max = ~0U },
	{ "rb_disabled", FIELD(knobs.rb_disabled), .max = ~0U },
	{ "chip", .nr_args = 1, .get = get_chip },
	{ "cus", .nr_args = 2, .get = get_cus },
	{ "pstate", FIELD(knobs.pstate), .max = 1, .set = set_pstate },
	{ "vmid", FIELD(knobs.vmid), .max = MAX_VMID },
	{ "spm_space", FIELD(knobs.spm_space), .max = MAX_SPACE },
	{ "job_space", FIELD(knobs.job_space), .max = MAX_SPACE },
	{ "kernel", FIELD(knobs.kernel), .max = MODEL_LINUX_7_3, .choices = kernels },
	{ "job_time", FIELD(knobs.job_time), .max = 60 * MODEL_SECOND },
	{ "hold_jobs", FIELD(knobs.hold_jobs), .max = 1 },
	{ "idle_desktop", .max = 1, .set = become_idle_desktop },
	{ "core_busy", .max = 3600 * MODEL_SECOND, .set = keep_core_busy },
	{ "queue_reset", .max = 1, .set = reset_queue },
	{ "broken_rule", .set = report_broken_rule },
	{ "resets", FIELD(resets) },
	{ "queue_resets", FIELD(queue_resets) },
	{ "core_off", .get = get_core_off },
	{ "window", FIELD(knobs.window), .max = 1 },
	{ "stop_event", .max = 1, .set = send_stop_event },
	{ "gain", FIELD(knobs.gain), .max = MAX_GAIN },
	{ "overrun", FIELD(knobs.overrun), .max = AMD_MAX_OVERRUN, .set = set_overrun },
	{ "late_wrap", FIELD(knobs.late_wrap), .max = 1 },
	{ "bad_pointer", FIELD(knobs.bad_pointer), .max = ~0U, .set = set_bad_pointer },
	{ "foreign_after", FIELD(knobs.foreign_after), .max = ~0U },
	{ "foreign_index", FIELD(knobs.foreign_index), .max = ~0U },
	{ "gfxoff", FIELD(knobs.gfxoff), .max = 1 },
	{ "reg", .max = ~0U, .nr_args = 1, .get = get_register, .set = set_register },
	{ "timestamp", .max = ~0ULL, .get = get_timestamp, .set = set_timestamp },
	{ "clear_truth", .max = 1, .nr_args = 1, .set = clear_truth },
	{ "running", .nr_args = 1, .get = get_running },
	TRUTH(reports),
	TRUTH(dropped),
	TRUTH(jobs),
	TRUTH(starts),
	TRUTH(faults),
	TRUTH(first_ticks),
	TRUTH(last_ticks),
	TRUTH(first_ns),
	TRUTH(last_ns),
	{ "instances", .nr_args = 1, .get = get_instances },
	{ "last_event", .nr_args = 1, .get = get_last_event },
	{ "counters", .nr_args = 1, .get = get_counters },
	{ "select", .nr_args = 4, .get = get_select },
	{ "muxsel", .nr_args = 2, .get = get_muxsel },
	{ "rate", .nr_args = 3, .get = get_rate },
	{ "count", .nr_args = 4, .get = get_count },
	{ "total", .nr_args = 3, .get = get_total },
	{ }
};
