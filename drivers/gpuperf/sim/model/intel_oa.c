// SPDX-License-Identifier: GPL-2.0-only
/* When an OA unit reports. */
#include "intel.h"

#define TIMER_ENABLE		MODEL_BIT(1)
#define DEBUG_NO_SWITCHES	MODEL_BIT(1)
#define ID_CONTEXT_VALID	MODEL_BIT(16)

enum intel_domain intel_oa_domain(const struct intel_oa *oa)
{
	return oa->media ? DOMAIN_MEDIA : DOMAIN_GT;
}

static bool is_sampling(const struct intel_oa *oa)
{
	const struct intel *gpu = oa->tile->gpu;

	if (gpu->m.knobs.silent || gpu->m.knobs.gone ||
	    !oa->tile->wake[intel_oa_domain(oa)].request)
		return false;
	return oa->state == OA_RUNNING || (oa->state == OA_STOPPING && intel_stuck(gpu));
}

static u64 timer_period(const struct intel_oa *oa)
{
	return 2ULL << model_bits(oa->reg[OA_CONTEXT_CONTROL], 6, 2);
}

static void set_timer(struct intel_oa *oa, u64 ticks)
{
	oa->timer_ticks = ticks;
	oa->timer_ns = model_clock_time(intel_oa_clock(oa), ticks);
}

static void find_next_event(struct intel_oa *oa)
{
	u64 next = model_min(model_min(oa->timer_ns, oa->switch_ns), oa->settle_ns);

	if (oa->state == OA_STOPPING && !intel_stuck(oa->tile->gpu))
		next = model_min(next, oa->stop_ns);
	oa->next_ns = model_min(next, intel_ring_next_landing(oa));
}

/* What the GPU runs now. A media unit sees no contexts. */
static u64 present_context(const struct intel_oa *oa, u64 *end_ns)
{
	const struct model_phase *phase = model_phase(&oa->tile->gpu->m, end_ns);

	return phase->load && !oa->media ? phase->context : INTEL_IDLE;
}

/* Returns true if the context has changed. */
bool intel_oa_notice_context(struct intel_oa *oa)
{
	u64 before = oa->context, end_ns;

	oa->context = present_context(oa, &end_ns);
	if (oa->context != INTEL_IDLE && oa->context != before)
		oa->context_id = intel_context_id(oa);
	return oa->context != before;
}

static void plan_switch(struct intel_oa *oa)
{
	if (oa->media || oa->reg[OA_DEBUG] & DEBUG_NO_SWITCHES)
		oa->switch_ns = MODEL_NEVER;
	else if (present_context(oa, &oa->switch_ns) != oa->context)
		oa->switch_ns = oa->tile->gpu->m.now;
}

/* After any change. A timer that is set stays so: clear &intel_oa.timer_ns to move it. */
void intel_oa_plan(struct intel_oa *oa)
{
	u64 ticks = model_clock_read(intel_oa_clock(oa), oa->tile->gpu->m.now);
	u64 timer_ns = oa->timer_ns;

	oa->timer_ns = MODEL_NEVER;
	oa->switch_ns = MODEL_NEVER;
	if (is_sampling(oa)) {
		plan_switch(oa);
		if (timer_ns != MODEL_NEVER)
			oa->timer_ns = timer_ns;
		else if (oa->reg[OA_CONTEXT_CONTROL] & TIMER_ENABLE)
			set_timer(oa, (ticks | (timer_period(oa) - 1)) + 1);
	}
	find_next_event(oa);
}

/* Whatever is on its way lands first. */
void intel_oa_halt(struct intel_oa *oa)
{
	intel_ring_land(oa, MODEL_NEVER);
	oa->state = OA_OFF;
	oa->totals.broken = true;
}

static u32 report_id(const struct intel_oa *oa, u32 reasons)
{
	const struct intel *gpu = oa->tile->gpu;
	u32 id = reasons;

	if (oa->context != INTEL_IDLE && (intel_is(gpu, GEN_12_0) || reasons & OA_REASON_CONTEXT))
		id |= ID_CONTEXT_VALID;
	if (oa->reg[OA_DEBUG] & OA_DEBUG_CLOCK_RATIO)
		id |= model_bits(gpu->m.knobs.gpu_mhz * 3 / 50, 8, 0);
	return id;
}

static void drop_reports(struct intel_oa *oa, u64 count)
{
	oa->truth.dropped += count;
	oa->reg[OA_STATUS] |= OA_STATUS_LOST;
}

void intel_oa_report(struct intel_oa *oa, u32 reasons, u32 context_id)
{
	struct intel *gpu = oa->tile->gpu;
	u8 report[INTEL_MAX_REPORT];

	if (gpu->m.knobs.silent)
		return;
	if (intel_take(&gpu->m.knobs.lose)) {
		drop_reports(oa, 1);
		return;
	}

	intel_totals_take(oa);
	intel_count_report(gpu, intel_oa_clock(oa), &oa->truth);
	intel_report_build(oa, report_id(oa, reasons), context_id, report);
	intel_ring_push(oa, report);
	if (intel_take(&gpu->m.knobs.duplicate))
		intel_ring_push(oa, report);
}

void intel_oa_run(struct intel_oa *oa)
{
	struct intel *gpu = oa->tile->gpu;
	u64 now = gpu->m.now;
	u32 reasons = 0;

	intel_ring_land(oa, now);
	if (now >= oa->settle_ns) {
		oa->settle_ns = MODEL_NEVER;
		intel_counters_tune(oa);
	}
	if (oa->state == OA_STOPPING && now >= oa->stop_ns && !intel_stuck(gpu)) {
		intel_oa_halt(oa);
		intel_oa_plan(oa);
	}

	if (now >= oa->switch_ns) {
		reasons = intel_oa_notice_context(oa) ? OA_REASON_CONTEXT : 0;
		plan_switch(oa);
	}
	if (now >= oa->timer_ns) {
		reasons |= OA_REASON_TIMER;
		set_timer(oa, oa->timer_ticks + timer_period(oa));
		if (oa->reg[OA_DEBUG] & DEBUG_NO_SWITCHES)
			intel_oa_notice_context(oa);
	}
	if (reasons)
		intel_oa_report(oa, reasons, oa->context_id);
	find_next_event(oa);
}

void intel_oa_skip(struct intel_oa *oa, u64 ns)
{
	if (oa->timer_ns <= ns) {
		u64 late = model_clock_read(intel_oa_clock(oa), ns) - oa->timer_ticks;
		u64 count = late / timer_period(oa) + 1;

		drop_reports(oa, count);
		set_timer(oa, oa->timer_ticks + count * timer_period(oa));
	}
	if (oa->switch_ns < ns) {
		drop_reports(oa, 1);
		oa->switch_ns = ns;
	}
	find_next_event(oa);
}
