// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loading a configuration into an OA unit, and taking it out again.
 */
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/mm.h>
#include <linux/seq_file.h>

#include "oa.h"

/* How long the multiplexer gives wrong values after it is written. */
#define SETTLE_US	500

/*
 * Writes between checks for a graphics driver's stream. That driver loads its set by a batch,
 * which takes longer to arrive after its open than this many writes do.
 */
#define WRITES_PER_CHECK	16

static u32 buffer_value(const struct intel_oa *oa, u32 size)
{
	u32 code = ilog2(size > SZ_16M ? size / 8 : size) - ilog2(SZ_128K);

	return oa->map->range.start | FIELD_PREP(OA_BUFFER_SIZE, code) | OA_BUFFER_GGTT;
}

static u32 debug_value(const struct intel_oa *oa)
{
	u32 set = OA_DEBUG_NO_RATIO_REPORTS;

	/* Beside a graphics driver, oa_watch.c needs this bit clear. */
	if (!intel_is_shared(oa->gt->gpu))
		set |= OA_DEBUG_INCLUDE_RATIO;
	if (intel_has(oa->gt->gpu, INTEL_XE2))
		set |= OA_DEBUG_RUN_PEC;
	if (oa->config->flags & GPUPERF_CONFIG_NO_CONTEXT_REPORTS)
		set |= OA_DEBUG_NO_CONTEXT_REPORTS;
	if (oa->ring.wrap > SZ_16M)
		set |= OA_DEBUG_SIZE_X8;
	return MASKED_SET(set) | MASKED_CLEAR(OA_DEBUG_NO_CONTEXT_REPORTS | OA_DEBUG_INCLUDE_RATIO |
					      OA_DEBUG_SIZE_X8 | OA_DEBUG_NO_TRIGGER);
}

static u32 timer_value(const struct gpuperf_unit_config *config)
{
	if (config->flags & GPUPERF_CONFIG_NO_TIMER)
		return OA_TIMER_RESUME;
	return OA_TIMER_RESUME | OA_TIMER_ENABLE |
	       FIELD_PREP(OA_TIMER_EXPONENT, config->native_period);
}

static int set_clock_gating(struct intel_oa *oa, bool gate, struct gpuperf_refusal *why)
{
	u32 stall = gate ? 0 : ROW_CHICKEN_NO_STALL_GATING;
	u32 eu = gate ? 0 : ROW_CHICKEN2_NO_EU_GATING;
	struct intel_gt *gt = oa->gt;
	int ret;

	if (!intel_has(gt->gpu, INTEL_WA_OA_GATING))
		return 0;
	ret = intel_multicast_write(gt, ROW_CHICKEN, MASKED(ROW_CHICKEN_NO_STALL_GATING, stall)) ?:
	      intel_multicast_write(gt, ROW_CHICKEN2, MASKED(ROW_CHICKEN2_NO_EU_GATING, eu)) ?:
	      intel_oa_arm(oa, INTEL_CANARY_GATING, ROW_CHICKEN, stall);
	return intel_refuse(gt, ROW_CHICKEN, min(ret, 0), why);
}

static u32 monitor_bits(const struct intel_gpu *gpu)
{
	return SQCNT1_PMON | (intel_has(gpu, INTEL_OA_TRIGGER) ? SQCNT1_BYTES_PER_CLOCK : 0);
}

static bool measures_latency(const struct intel_oa *oa)
{
	return oa->media_base && intel_has(oa->gt->gpu, INTEL_XE3);
}

/* Entry @index of the tile's OA units, if that is another one with the same monitors; or NULL. */
static struct intel_oa *find_sibling(const struct intel_oa *oa, unsigned int index)
{
	struct intel_oa *other = oa->gt->gpu->tiles[oa->gt->tile].oa[index];

	return other != oa && other->gt == oa->gt ? other : NULL;
}

/* If a graphics driver has switched the monitors off, the others must see it while it lasts. */
static void check_siblings(const struct intel_oa *oa)
{
	for (unsigned int i = 0; i <= oa->gt->gpu->nr_oams; i++)
		if (find_sibling(oa, i))
			intel_oa_check_canaries(find_sibling(oa, i));
}

/* Power the monitors that a GT's units share. SQCNT1 also holds the owner's Wa_22016670082. */
static int power_monitors(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	struct intel_gt *gt = oa->gt;
	int err;

	mutex_lock(&gt->lock);
	check_siblings(oa);
	err = intel_update(gt, SQCNT1, 0, monitor_bits(gt->gpu));
	if (!err && measures_latency(oa))
		err = intel_update(gt, OAM_COMPRESSION, 0, OAM_COMPRESSION_LATENCY);
	mutex_unlock(&gt->lock);

	err = err ?: intel_oa_arm(oa, INTEL_CANARY_MONITORS, SQCNT1, SQCNT1_PMON);
	return intel_refuse(gt, SQCNT1, min(err, 0), why);
}

static bool owner_uses_sibling(const struct intel_oa *oa)
{
	struct gpuperf_refusal why = {};

	for (unsigned int i = 0; i <= oa->gt->gpu->nr_oams && !why.reason; i++)
		if (find_sibling(oa, i))
			intel_oa_check_not_open(find_sibling(oa, i), &why);
	return why.reason == GPUPERF_REASON_FOREIGN;
}

static void put_monitors(struct intel_oa *oa, bool power_down)
{
	struct intel_gt *gt = oa->gt;

	mutex_lock(&gt->lock);
	if (!--gt->oa_users && power_down && !owner_uses_sibling(oa)) {
		intel_update(gt, RPM_CONFIG1, RPM_CONFIG1_NOA, 0);
		intel_update(gt, SQCNT1, monitor_bits(gt->gpu), 0);
		if (measures_latency(oa))
			intel_update(gt, OAM_COMPRESSION, OAM_COMPRESSION_LATENCY, 0);
	}
	mutex_unlock(&gt->lock);
}

static int write_entries(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	const struct gpuperf_register *regs = oa->config->entries;

	for (u32 i = 0; i < oa->config->nr_entries; i++) {
		int err = i % WRITES_PER_CHECK ? 0 : intel_oa_check_not_open(oa, why);

		if (err)
			return err;
		err = intel_multicast_write(oa->gt, regs[i].offset, regs[i].value);
		if (err)
			return intel_refuse(oa->gt, regs[i].offset, err, why);
	}
	return 0;
}

/* The first of a set's writes whose loss in an engine reset would show. Its value is 0 if none. */
static struct gpuperf_register pick_canary(const struct gpuperf_unit_config *config)
{
	const struct gpuperf_register *regs = config->entries;
	struct gpuperf_register canary = {};

	for (u32 i = 0; i < config->nr_entries; i++) {
		if (intel_is_per_core(regs[i].offset) &&
		    (!canary.value || regs[i].offset == canary.offset)) {
			canary = regs[i];
			/* All ones would read as a GPU that does not answer. */
			if (canary.value == INTEL_DEAD)
				canary.value = 0;
		}
	}
	return canary;
}

static int write_set(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	struct gpuperf_register canary = pick_canary(oa->config);
	struct gpuperf_host *host = oa->gt->gpu->host;
	int armed, tries = 2, err;

	intel_oa_arm(oa, INTEL_CANARY_SET, 0, 0);
	/* A second try tells a reset just now from a register that never reads back. */
	do {
		err = write_entries(oa, why);
		if (err)
			return err;
		armed = intel_oa_arm(oa, INTEL_CANARY_SET, canary.offset, canary.value);
	} while (!armed && canary.value && --tries);
	if (armed < 0)
		return intel_refuse(oa->gt, canary.offset, armed, why);

	/* The read ends the posted writes, so that the wait begins after the last. */
	if (intel_oa_read(oa, OA_CONTROL) == INTEL_DEAD)
		return intel_refuse(oa->gt, oa->block + OA_CONTROL, -EIO, why);
	host->ops->delay(host, SETTLE_US, true);
	return 0;
}

static int program_unit(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	/* The write to OA_DEBUG erases the trace of another's open, so look just before it. */
	int err = set_clock_gating(oa, false, why) ?: intel_oa_check_not_open(oa, why);

	if (err)
		return err;
	intel_oa_write(oa, OA_DEBUG, debug_value(oa));
	intel_write(oa->gt, oa->timer, timer_value(oa->config));
	return power_monitors(oa, why) ?: write_set(oa, why);
}

/* Nothing watches an open unit until it starts. Put back what it has lost meanwhile. */
int intel_oa_refresh(struct intel_oa *oa, struct gpuperf_refusal *why)
{
	if (intel_read(oa->gt, oa->timer) == timer_value(oa->config) &&
	    intel_oa_programmer(oa) == INTEL_HOLDER_US)
		return 0;
	/* Programming sleeps, which gives the graphics driver time to start a stream. */
	return program_unit(oa, why) ?: intel_oa_check_idle(oa, why);
}

int intel_oa_open(void *data, const struct gpuperf_unit_config *config,
		  const struct gpuperf_buffer *buffer, struct gpuperf_refusal *why)
{
	struct intel_oa *oa = data;
	int err;

	/* A close that could not stop the unit has left the last stream's ring mapped. */
	err = intel_oa_claim(oa, why) ?: intel_oa_unmap_ring(oa, why);
	if (err)
		return err;
	err = intel_ggtt_map(oa->map, buffer->pages, buffer->size >> PAGE_SHIFT, why);
	if (err) {
		intel_oa_unmap_ring(oa, why);
		return err;
	}

	oa->config = config;
	oa->buffer = buffer_value(oa, buffer->size);
	intel_landing_init(&oa->ring, config, buffer);

	mutex_lock(&oa->gt->lock);
	oa->gt->oa_users++;
	mutex_unlock(&oa->gt->lock);

	err = program_unit(oa, why);
	if (err)
		intel_oa_close(oa);
	return err;
}

void intel_oa_close(void *data)
{
	struct gpuperf_refusal why = {};
	struct intel_oa *oa = data;
	bool ours;

	/* Whoever has taken the unit over needs all of this left as it is. */
	intel_oa_claim(oa, &why);
	ours = why.reason != GPUPERF_REASON_FOREIGN && why.reason != GPUPERF_REASON_POWER;
	if (ours) {
		set_clock_gating(oa, true, &why);
		/* i915 expects the trigger to be on, and never turns it on itself. */
		if (oa->gt->gpu->host->owner != GPUPERF_OWNER_I915)
			intel_oa_write(oa, OA_DEBUG, MASKED_SET(OA_DEBUG_NO_TRIGGER));
	}
	put_monitors(oa, ours);
	if (!oa->running && why.reason != GPUPERF_REASON_POWER)
		intel_oa_unmap_ring(oa, &why);
	oa->config = NULL;
}

int intel_oa_reprogram(void *data, const struct gpuperf_unit_config *config,
		       struct gpuperf_refusal *why)
{
	struct intel_oa *oa = data;

	oa->config = config;
	return intel_oa_check_ours(oa, why) ?: write_set(oa, why);
}

void intel_oa_show(void *data, struct seq_file *m)
{
	static const char * const names[] = {
		"control", "debug", "status", "head", "tail", "buffer"
	};
	const struct intel_oa *oa = data;
	const struct gpuperf_register *regs = oa->config->entries;
	u32 i;

	for (i = 0; i < ARRAY_SIZE(names); i++)
		seq_printf(m, "%s: 0x%08x\n", names[i], intel_oa_read(oa, i * sizeof(u32)));
	seq_printf(m, "timer: 0x%08x\n", intel_read(oa->gt, oa->timer));
	seq_printf(m, "landing: by %s\n", oa->ring.mark_stride ? "marks" : "headers");
	for (i = 0; i < oa->config->nr_entries; i++)
		seq_printf(m, "entry %u: 0x%06x = 0x%08x\n", i, regs[i].offset, regs[i].value);
}
