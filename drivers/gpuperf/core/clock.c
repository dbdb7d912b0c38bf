// SPDX-License-Identifier: GPL-2.0-only
/*
 * GPU time: a counter that never wraps, and a line from it to a CPU clock.
 * Only arithmetic is here; the caller reads the clocks and holds the lock.
 */

#include <linux/bitops.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/time64.h>

#include "clock.h"

/* The most drift to believe: about 1000 ppm. Crystals are good to 100, and NTP adds 500. */
#define DRIFT_SHIFT		10
/* A stretch this long gives the slope to 1 ppm from readings good to 1 us. */
#define SLOPE_SECONDS		2
/* The counter starts with this many bits, so that it has centuries left to run. */
#define START_BITS		56

static u64 ns_to_ticks(const struct gpuperf_clock *clock, u64 ns)
{
	return mul_u64_u64_div_u64(ns, clock->hz, NSEC_PER_SEC);
}

/* The nominal length of so many ticks. */
u64 gpuperf_clock_ns(const struct gpuperf_clock *clock, u64 ticks)
{
	return mul_u64_u64_div_u64(ticks, NSEC_PER_SEC, clock->hz);
}

static u32 nominal_slope(const struct gpuperf_clock *clock)
{
	return gpuperf_clock_ns(clock, BIT_ULL(GPUPERF_SLOPE_SHIFT));
}

void gpuperf_clock_init(struct gpuperf_clock *clock, u64 hz, unsigned int bits)
{
	*clock = (struct gpuperf_clock){ .hz = hz, .bits = bits };
}

void gpuperf_clock_select(struct gpuperf_clock *clock, u32 cpu_clock)
{
	if (cpu_clock != clock->cpu_clock)
		clock->tied = false;
	clock->cpu_clock = cpu_clock;
}

/* How far the counter has come since the last reading. */
static u64 ticks_since_reading(struct gpuperf_clock *clock, const struct gpuperf_reading *reading)
{
	u64 most = ns_to_ticks(clock, reading->mono_after - clock->mono_ns);
	u64 mask = GENMASK_ULL(clock->bits - 1, 0);
	u64 delta = (reading->raw - clock->raw) & mask;

	/* Whole wraps may have passed, and the CPU clock says how many. */
	if (most > mask / 8)
		return max_t(s64, most + sign_extend64(delta - most, clock->bits - 1), 0);

	/* The margin is wide, so that a wrong nominal rate is not mistaken for resets. */
	if (delta <= 4 * most + clock->hz / MSEC_PER_SEC)
		return delta;

	clock->jumps++;
	return most;
}

static void start_stretch(struct gpuperf_clock *clock)
{
	clock->base_ticks = clock->ticks;
	clock->base_ns = clock->ns;
}

static void learn_slope(struct gpuperf_clock *clock)
{
	u64 ticks = clock->ticks - clock->base_ticks;
	u64 nominal = nominal_slope(clock);
	u64 slope;

	if (ticks < SLOPE_SECONDS * clock->hz)
		return;

	/* A slope out of range means that one clock stood still, as in a suspend. */
	slope = mul_u64_u64_div_u64(clock->ns - clock->base_ns, BIT_ULL(GPUPERF_SLOPE_SHIFT),
				    ticks);
	if (abs((s64)(slope - nominal)) <= nominal >> DRIFT_SHIFT)
		clock->slope = slope;
	start_stretch(clock);
}

void gpuperf_clock_update(struct gpuperf_clock *clock, const struct gpuperf_reading *reading)
{
	u32 jumps = clock->jumps;
	u64 ticks;

	if (clock->known)
		ticks = clock->ticks + ticks_since_reading(clock, reading);
	else
		ticks = reading->raw & GENMASK_ULL(min(clock->bits, START_BITS + 0U) - 1, 0);

	/*
	 * The line moves only as far as the bracket forces it to, so a reading
	 * that was interrupted, and is therefore wide, does no harm.
	 */
	if (clock->tied)
		clock->ns = clamp(gpuperf_clock_to_cpu(clock, ticks), reading->before,
				  reading->after);
	else
		clock->ns = reading->before + (reading->after - reading->before) / 2;

	clock->known = true;
	clock->raw = reading->raw;
	clock->ticks = ticks;
	clock->mono_ns = reading->mono_before;

	if (!clock->tied)
		clock->slope = nominal_slope(clock);
	if (!clock->tied || jumps != clock->jumps)
		start_stretch(clock);
	clock->tied = true;
	learn_slope(clock);
}

/*
 * Make the last reading count as @ticks at least. A counter that is reset soon
 * after it last was can look as if it had merely run slowly.
 */
void gpuperf_clock_raise(struct gpuperf_clock *clock, u64 ticks)
{
	if (clock->ticks >= ticks)
		return;
	clock->ticks = ticks;
	start_stretch(clock);
}

/* The counter at a monotonic time after the last reading, without asking the GPU. */
u64 gpuperf_clock_predict(const struct gpuperf_clock *clock, u64 mono_ns)
{
	return clock->ticks + ns_to_ticks(clock, max(mono_ns, clock->mono_ns) - clock->mono_ns);
}

/*
 * Extend the low 32 bits of a report's timestamp to the latest time that has
 * them and is not after now, give or take a millisecond of prediction error.
 * The result is negative if that time is before the counter's origin.
 */
s64 gpuperf_clock_extend(const struct gpuperf_clock *clock, u64 now_ticks, u32 timestamp)
{
	u64 limit = now_ticks + (clock->hz >> DRIFT_SHIFT);

	return limit - (u32)(clock->raw + (limit - clock->ticks) - timestamp);
}

u64 gpuperf_clock_to_cpu(const struct gpuperf_clock *clock, u64 ticks)
{
	u64 back;

	if (ticks >= clock->ticks)
		return clock->ns + mul_u64_u32_shr(ticks - clock->ticks, clock->slope,
						   GPUPERF_SLOPE_SHIFT);

	back = mul_u64_u32_shr(clock->ticks - ticks, clock->slope, GPUPERF_SLOPE_SHIFT);
	return clock->ns - min(back, clock->ns);
}
