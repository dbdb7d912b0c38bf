/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_CORE_CLOCK_H
#define GPUPERF_CORE_CLOCK_H

#include <linux/gpuperf.h>
#include <linux/types.h>

/**
 * struct gpuperf_reading - a GPU counter value, bracketed by CPU clock readings
 * @raw: the counter
 * @mono_before: the monotonic clock before it was read
 * @mono_after: and after
 * @before: the clock that records are stamped with, before
 * @after: and after
 */
struct gpuperf_reading {
	u64 raw;
	u64 mono_before;
	u64 mono_after;
	u64 before;
	u64 after;
};

/**
 * struct gpuperf_clock - a GPU counter, extended to 64 bits and tied to a CPU clock
 * @hz: its nominal rate
 * @bits: its width
 * @known: it has been read
 * @raw: its value at the last reading
 * @ticks: that value, extended
 * @mono_ns: the monotonic clock just before that reading
 * @jumps: how often it has leapt, as in a reset. @ticks carries on regardless
 * @cpu_clock: the &enum gpuperf_cpu_clock of the fields below
 * @tied: the fields below are set
 * @ns: the CPU time of @ticks
 * @slope: nanoseconds per tick, shifted left by %GPUPERF_SLOPE_SHIFT
 * @base_ticks: where the stretch that will give the next @slope began
 * @base_ns: its CPU time
 */
struct gpuperf_clock {
	u64 hz;
	unsigned int bits;
	bool known;
	u64 raw;
	u64 ticks;
	u64 mono_ns;
	u32 jumps;
	u32 cpu_clock;
	bool tied;
	u64 ns;
	u32 slope;
	u64 base_ticks;
	u64 base_ns;
};

void gpuperf_clock_init(struct gpuperf_clock *clock, u64 hz, unsigned int bits);
void gpuperf_clock_select(struct gpuperf_clock *clock, u32 cpu_clock);
void gpuperf_clock_update(struct gpuperf_clock *clock, const struct gpuperf_reading *reading);
void gpuperf_clock_raise(struct gpuperf_clock *clock, u64 ticks);
u64 gpuperf_clock_predict(const struct gpuperf_clock *clock, u64 mono_ns);
s64 gpuperf_clock_extend(const struct gpuperf_clock *clock, u64 now_ticks, u32 timestamp);
u64 gpuperf_clock_to_cpu(const struct gpuperf_clock *clock, u64 ticks);
u64 gpuperf_clock_ns(const struct gpuperf_clock *clock, u64 ticks);

#endif /* GPUPERF_CORE_CLOCK_H */
