// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which OA configurations are allowed.
 */
#include <linux/kernel.h>

#include "oa.h"

#define FROM(first)		GENMASK(GPUPERF_INTEL_PLATFORMS - 1, GPUPERF_INTEL_##first)
#define ALL			FROM(TGL)
#define XE2			FROM(LNL)
#define NOA			(ALL & ~XE2)
#define XE_LPG			(FROM(MTL) & ~XE2)

/* Registers from @first to @last, on the platforms with a bit in @platforms. */
struct allowed {
	u32 first;
	u32 last;
	u32 platforms;
};

/*
 * These are upstream's lists, split by unit so that no stream can program
 * another's. Four registers are left out, which no published set writes and the
 * graphics driver depends on: 0xd00, 0x20cc, 0xb01c and 0xe18c.
 */
static const struct allowed oag[] = {
	/* The multiplexer */
	{ RPM_CONFIG1, RPM_CONFIG1, NOA },
	{ 0x0d0c, 0x0d2c, NOA },
	{ NOA_CHICKEN, NOA_CHICKEN, NOA },
	{ 0x9884, 0x9888, NOA },
	/* Boolean counters and triggers */
	{ 0x2b2c, 0x2b2c, ALL },
	{ 0xd900, 0xd97c, ALL },
	{ 0xdc00, 0xdc44, ALL },
	{ 0xdc48, 0xdc48, FROM(DG2) },
	{ 0xdd00, 0xdd48, FROM(DG2) },
	/* Flexible EU counters */
	{ 0xe458, 0xe45c, ALL },
	{ 0xe558, 0xe55c, ALL },
	{ 0xe658, 0xe65c, ALL },
	{ 0xe758, 0xe758, ALL },
	/* Event selects and latency measurement */
	{ 0x5194, 0x5194, XE2 },
	{ 0x8704, 0x8704, XE2 },
	{ 0xb1bc, 0xb1bc, XE2 },
	{ 0xd0e0, 0xd0f4, XE2 },
	{ 0xe590, 0xe590, XE2 },
	{ 0x13000, 0x137fc, XE2 },
	{ 0x145194, 0x145194, XE2 },
	{ 0x145340, 0x14537c, XE2 },
	{}
};

static const struct allowed first_oam[] = {
	{ 0x38d100, 0x38d114, XE_LPG },
	{ 0x393000, 0x39307c, FROM(MTL) },
	{}
};

/* From the unit's base. */
static const struct allowed any_oam[] = {
	{ 0x200, 0x23c, FROM(MTL) },
	{}
};

static bool is_listed(const struct allowed *list, enum gpuperf_intel_platform_id platform,
		      u32 offset)
{
	for (; list->platforms; list++)
		if (offset >= list->first && offset <= list->last)
			return list->platforms & BIT(platform);
	return false;
}

static bool is_allowed(enum gpuperf_intel_platform_id platform, u32 media_base, u32 offset)
{
	if (!media_base)
		return is_listed(oag, platform, offset);
	return is_listed(any_oam, platform, offset - media_base) ||
	       (media_base == OAM_FIRST_BASE && is_listed(first_oam, platform, offset));
}

/* Why a unit may not be given this write, or %GPUPERF_REASON_NONE. */
enum gpuperf_reason intel_oa_check_register(enum gpuperf_intel_platform_id platform,
					    u32 media_base, const struct gpuperf_register *reg)
{
	if (reg->offset % sizeof(u32))
		return GPUPERF_REASON_REGISTER_ALIGN;
	if (!is_allowed(platform, media_base, reg->offset))
		return GPUPERF_REASON_REGISTER_DENIED;

	/* The other bits of these two are not ours to change. */
	if (reg->offset == RPM_CONFIG1 && reg->value != RPM_CONFIG1_NOA)
		return GPUPERF_REASON_REGISTER_VALUE;
	if (reg->offset == NOA_CHICKEN && reg->value)
		return GPUPERF_REASON_REGISTER_VALUE;
	return GPUPERF_REASON_NONE;
}

static int apply_period(u64 tick_hz, struct gpuperf_unit_config *config,
			struct gpuperf_refusal *why)
{
	if (config->flags & GPUPERF_CONFIG_NO_TIMER) {
		config->native_period = 0;
		config->period_ns = 0;
		return 0;
	}

	if (!(config->flags & GPUPERF_CONFIG_NATIVE_PERIOD))
		config->native_period = gpuperf_oa_exponent(tick_hz, config->period_ns ?:
								     GPUPERF_OA_DEFAULT_NS);
	else if (config->native_period > GPUPERF_OA_MAX_EXPONENT)
		return gpuperf_refuse(why, GPUPERF_REASON_PERIOD, GPUPERF_NO_INDEX,
				      GPUPERF_OA_MAX_EXPONENT);

	config->period_ns = gpuperf_oa_period_ns(tick_hz, config->native_period);
	config->period_ticks = BIT_ULL(config->native_period + 1 + GPUPERF_PERIOD_SHIFT);
	return 0;
}

int intel_oa_validate(void *data, struct gpuperf_unit_config *config, struct gpuperf_refusal *why)
{
	const struct gpuperf_register *regs = config->entries;
	const struct intel_oa *oa = data;
	const struct intel_gpu *gpu = oa->gt->gpu;

	for (u32 i = 0; i < config->nr_entries; i++) {
		enum gpuperf_reason reason;

		reason = intel_oa_check_register(gpu->die->platform, oa->media_base, &regs[i]);
		if (reason)
			return gpuperf_refuse(why, reason, i, regs[i].offset);
	}

	config->report_size = config->format->report_size;
	config->whole_slots = intel_has(gpu, INTEL_XE2) && !oa->media_base;
	return apply_period(intel_tick_hz(oa->gt), config, why);
}
