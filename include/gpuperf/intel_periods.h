/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The periods of Intel's units, shared by the driver and the library.
 */
#ifndef GPUPERF_INTEL_PERIODS_H
#define GPUPERF_INTEL_PERIODS_H

#include <linux/types.h>

#define GPUPERF_OA_MAX_EXPONENT		31
#define GPUPERF_OA_DEFAULT_NS		1000000

/* Each XeCore takes a sample every rate x GPUPERF_STALL_STEP shader clocks. */
#define GPUPERF_STALL_STEP		251
#define GPUPERF_STALL_MIN_RATE		1
#define GPUPERF_STALL_DEFAULT_RATE	4
#define GPUPERF_STALL_MAX_RATE		7

/* Rounded up, so that a period gives its exponent or rate back. */
static inline __u64 gpuperf_ticks_to_period(__u64 ticks, __u64 hz)
{
	return (ticks * 1000000000 + hz - 1) / hz;
}

static inline __u64 gpuperf_oa_period_ns(__u64 tick_hz, __u32 exponent)
{
	return gpuperf_ticks_to_period(2ULL << exponent, tick_hz);
}

/* The largest exponent whose period is at most @period_ns, or else 0. */
static inline __u32 gpuperf_oa_exponent(__u64 tick_hz, __u64 period_ns)
{
	__u32 exponent = GPUPERF_OA_MAX_EXPONENT;

	while (exponent && gpuperf_oa_period_ns(tick_hz, exponent) > period_ns)
		exponent--;
	return exponent;
}

static inline __u64 gpuperf_stall_period_ns(__u64 max_hz, __u32 rate)
{
	return gpuperf_ticks_to_period((__u64)rate * GPUPERF_STALL_STEP, max_hz);
}

/* The largest rate whose period is at most @period_ns, or else the least; for 0, the default. */
static inline __u32 gpuperf_stall_rate(__u64 max_hz, __u64 period_ns)
{
	__u32 rate = GPUPERF_STALL_MAX_RATE;

	while (rate > GPUPERF_STALL_MIN_RATE && gpuperf_stall_period_ns(max_hz, rate) > period_ns)
		rate--;
	return period_ns ? rate : GPUPERF_STALL_DEFAULT_RATE;
}

#endif /* GPUPERF_INTEL_PERIODS_H */
