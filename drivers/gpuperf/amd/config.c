// SPDX-License-Identifier: GPL-2.0-only
/*
 * Validation: the period, the sample and the ring that a configuration gets.
 */
#include <gpuperf/amd_ring.h>
#include <linux/time64.h>

#include "config.h"

/* The hardware's ring holds this long, memory allowing, and is drained four times a lap. */
#define RING_NS		(32 * NSEC_PER_MSEC)
#define DRAINS_PER_LAP	4
/* No placement has an offset beyond this. */
#define MAX_PADDED_SIZE	SZ_64K

u64 spm_period_ns(const struct spm_chip *chip, u32 interval)
{
	return DIV_ROUND_UP(interval * NSEC_PER_USEC, chip->max_mhz);
}

/*
 * Two or three intervals give the same period in whole nanoseconds. Choose the roundest, so
 * that the period written back for 4096, say, gives 4096 when asked for again.
 */
static u32 interval_of(const struct spm_chip *chip, u64 period_ns)
{
	u32 longest = period_ns * chip->max_mhz / NSEC_PER_USEC;
	u32 too_short = (period_ns - 1) * chip->max_mhz / NSEC_PER_USEC;

	if (longest >= SPM_MAX_INTERVAL)
		return SPM_MAX_INTERVAL;
	return round_down(longest, BIT(__fls(longest ^ too_short)));
}

static int apply_period(const struct spm_chip *chip, struct gpuperf_unit_config *config,
			struct gpuperf_refusal *why)
{
	u32 interval = SPM_DEFAULT_INTERVAL;

	if (config->flags & GPUPERF_CONFIG_NATIVE_PERIOD)
		interval = config->native_period;
	else if (config->period_ns)
		interval = interval_of(chip, config->period_ns);
	if (interval < SPM_MIN_INTERVAL || interval > SPM_MAX_INTERVAL)
		return gpuperf_refuse(why, GPUPERF_REASON_PERIOD, GPUPERF_NO_INDEX,
				      clamp(interval, SPM_MIN_INTERVAL, SPM_MAX_INTERVAL));

	config->native_period = interval;
	config->period_ns = spm_period_ns(chip, interval);
	config->period_ticks = ((u64)interval * chip->tick_khz << GPUPERF_PERIOD_SHIFT) /
			       (chip->max_mhz * MSEC_PER_SEC);
	return 0;
}

u32 spm_ring_samples(const struct gpuperf_unit_config *config)
{
	u32 most = (GPUPERF_SPM_RING_SIZE - SPM_RING_OVERHEAD) / spm_sample_size(config->program);

	return min_t(u64, RING_NS / config->period_ns, most);
}

int spm_config_validate(const struct spm_gpu *gpu, struct gpuperf_unit_config *config,
			struct gpuperf_refusal *why)
{
	u32 padded = config->flags & GPUPERF_CONFIG_PADDED ? config->report_size : 0;
	int err = apply_period(gpu->chip, config, why) ?: spm_layout_build(gpu, config, why);

	if (err)
		return err;
	if (padded > MAX_PADDED_SIZE)
		return gpuperf_refuse(why, GPUPERF_REASON_SEGMENT, GPUPERF_NO_INDEX,
				      MAX_PADDED_SIZE / SPM_LINE_SIZE);
	config->report_size = max(config->report_size, roundup(padded, SPM_LINE_SIZE));
	if (!config->stages)
		config->stages = gpu->chip->gen->stages;
	/* The period is rounded up, by as much as 7% at the shortest. */
	config->max_drain_ns = spm_ring_samples(config) * (config->period_ns - 1) / DRAINS_PER_LAP;
	return 0;
}
