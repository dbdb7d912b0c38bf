/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_CONFIG_H
#define GPUPERF_AMD_CONFIG_H

#include "layout.h"

/* In shader clocks. */
#define SPM_MIN_INTERVAL	32U
#define SPM_MAX_INTERVAL	65535U
/* A 16-bit counter fills in this long only at 16 events a clock in one instance. */
#define SPM_DEFAULT_INTERVAL	4096

/* More than any chip has counters, even named one instance at a time. */
#define SPM_MAX_ENTRIES		8192

u64 spm_period_ns(const struct spm_chip *chip, u32 interval);
u32 spm_ring_samples(const struct gpuperf_unit_config *config);
int spm_config_validate(const struct spm_gpu *gpu, struct gpuperf_unit_config *config,
			struct gpuperf_refusal *why);

#endif /* GPUPERF_AMD_CONFIG_H */
