// SPDX-License-Identifier: GPL-2.0-only
/*
 * The clock's arithmetic, at 20 MHz so that a tick is 50 ns.
 */

#include <kunit/test.h>
#include <linux/module.h>
#include <linux/prandom.h>

#include "../clock.h"

#define HZ_20M	20000000ULL
#define START	(1000 * NSEC_PER_SEC)

static void read_between(struct gpuperf_clock *clock, u64 raw, u64 before, u64 after)
{
	struct gpuperf_reading reading = { raw, before, after, before, after };

	gpuperf_clock_update(clock, &reading);
}

static struct gpuperf_clock started(unsigned int bits, u64 raw)
{
	struct gpuperf_clock clock;

	gpuperf_clock_init(&clock, HZ_20M, bits);
	read_between(&clock, raw, START, START);
	return clock;
}

static void extends_across_a_wrap(struct kunit *test)
{
	struct gpuperf_clock clock = started(36, BIT_ULL(36) - 5);

	read_between(&clock, 15, START + 1000, START + 1000);
	KUNIT_EXPECT_EQ(test, clock.ticks, BIT_ULL(36) + 15);
	KUNIT_EXPECT_EQ(test, clock.jumps, 0);
}

static void counts_unseen_wraps_by_the_cpu_clock(struct kunit *test)
{
	struct gpuperf_clock clock = started(36, 100);
	/* Three wraps and a bit, on a crystal that is a million ticks slow. */
	u64 ticks = 3 * BIT_ULL(36) + 12345;
	u64 now = START + (ticks + 1000000) * 50;

	read_between(&clock, 100 + 12345, now, now);
	KUNIT_EXPECT_EQ(test, clock.ticks, 100 + ticks);
}

static void the_cpu_clock_may_be_out_by_nearly_half_a_wrap(struct kunit *test)
{
	const u64 ticks = 3 * BIT_ULL(36) + 12345, error = BIT_ULL(35) - 1;
	const u64 nows[] = { START + (ticks - error) * 50, START + (ticks + error) * 50 };

	for (unsigned int i = 0; i < ARRAY_SIZE(nows); i++) {
		struct gpuperf_clock clock = started(36, 100);

		read_between(&clock, 100 + 12345, nows[i], nows[i]);
		KUNIT_EXPECT_EQ(test, clock.ticks, 100 + ticks);
	}
}

static void a_64_bit_counter_starts_with_room(struct kunit *test)
{
	struct gpuperf_clock clock = started(64, U64_MAX - 9);

	read_between(&clock, 10, START + 1000, START + 1000);
	KUNIT_EXPECT_EQ(test, clock.ticks, BIT_ULL(56) + 10);
}

static void a_reset_is_a_jump_and_time_goes_on(struct kunit *test)
{
	struct gpuperf_clock clock = started(64, 5000000000ULL);

	read_between(&clock, 7, START + NSEC_PER_SEC, START + NSEC_PER_SEC);
	KUNIT_EXPECT_EQ(test, clock.jumps, 1);
	KUNIT_EXPECT_EQ(test, clock.ticks, 5000000000ULL + HZ_20M);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_extend(&clock, clock.ticks, 4), (s64)clock.ticks - 3);
}

static void a_wrong_rate_is_not_hidden(struct kunit *test)
{
	struct gpuperf_clock clock = started(64, 0);

	read_between(&clock, 2 * HZ_20M, START + NSEC_PER_SEC, START + NSEC_PER_SEC);
	KUNIT_EXPECT_EQ(test, clock.jumps, 0);
	KUNIT_EXPECT_EQ(test, clock.ticks, 2 * HZ_20M);
	KUNIT_EXPECT_EQ(test, clock.slope, 50U << GPUPERF_SLOPE_SHIFT);
}

static void timestamps_extend_to_just_before_now(struct kunit *test)
{
	struct gpuperf_clock clock = started(64, 5 * BIT_ULL(32));
	u64 now = gpuperf_clock_predict(&clock, START + 5000);

	KUNIT_EXPECT_EQ(test, now, 5 * BIT_ULL(32) + 100);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_extend(&clock, now, 0), 5LL << 32);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_extend(&clock, now, U32_MAX), (5LL << 32) - 1);
	/* Half a millisecond ahead is prediction error; two milliseconds is the last wrap. */
	KUNIT_EXPECT_EQ(test, gpuperf_clock_extend(&clock, now, 10000), (5LL << 32) + 10000);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_extend(&clock, now, 40000), (4LL << 32) + 40000);
}

static void a_wide_reading_moves_nothing(struct kunit *test)
{
	struct gpuperf_clock clock = started(64, 0);

	read_between(&clock, 1000, START + 49000, START + 9000000);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_to_cpu(&clock, 1000), START + 50000);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_to_cpu(&clock, 900), START + 45000);

	read_between(&clock, 200000, START + 10000300, START + 10000400);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_to_cpu(&clock, 200000), START + 10000300);
}

static void no_time_is_before_the_cpu_clocks_origin(struct kunit *test)
{
	struct gpuperf_clock clock = started(64, 2000 * HZ_20M);

	/* The counter has run for 2000 s, and the CPU clock only for the last 1000. */
	KUNIT_EXPECT_EQ(test, gpuperf_clock_to_cpu(&clock, 1000 * HZ_20M + 1), 50);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_to_cpu(&clock, 1000 * HZ_20M - 1), 0);
}

static void another_cpu_clock_starts_a_new_line(struct kunit *test)
{
	struct gpuperf_reading reading = { 20, START + 900, START + 1100, 7900, 8100 };
	struct gpuperf_clock clock = started(64, 0);

	gpuperf_clock_select(&clock, GPUPERF_CLOCK_MONOTONIC_RAW);
	gpuperf_clock_update(&clock, &reading);
	KUNIT_EXPECT_EQ(test, gpuperf_clock_to_cpu(&clock, 30), 8500);
}

static void follows_drift_through_noisy_readings(struct kunit *test)
{
	struct gpuperf_clock clock = started(36, 0);
	/* 100 ppm fast: 2,000,200 ticks in a tenth of a second. */
	const u64 step_ticks = 2000200, step_ns = 100 * NSEC_PER_MSEC;
	struct rnd_state random;

	prandom_seed_state(&random, 1);
	for (u64 i = 1; i <= 40000; i++) {
		u64 now = START + i * step_ns;

		read_between(&clock, (i * step_ticks) & GENMASK_ULL(35, 0),
			     now - prandom_u32_state(&random) % 1000,
			     now + prandom_u32_state(&random) % 1000);
		KUNIT_ASSERT_EQ(test, clock.ticks, i * step_ticks);
		/* A second ahead, the nominal slope would be 100 us out. */
		if (i > 50)
			KUNIT_ASSERT_LT(test, abs((s64)(gpuperf_clock_to_cpu(&clock, (i + 10) *
									     step_ticks) -
							now - NSEC_PER_SEC)), 2500);
	}
}

static struct kunit_case clock_cases[] = {
	KUNIT_CASE(extends_across_a_wrap),
	KUNIT_CASE(counts_unseen_wraps_by_the_cpu_clock),
	KUNIT_CASE(the_cpu_clock_may_be_out_by_nearly_half_a_wrap),
	KUNIT_CASE(a_64_bit_counter_starts_with_room),
	KUNIT_CASE(a_reset_is_a_jump_and_time_goes_on),
	KUNIT_CASE(a_wrong_rate_is_not_hidden),
	KUNIT_CASE(timestamps_extend_to_just_before_now),
	KUNIT_CASE(a_wide_reading_moves_nothing),
	KUNIT_CASE(no_time_is_before_the_cpu_clocks_origin),
	KUNIT_CASE(another_cpu_clock_starts_a_new_line),
	KUNIT_CASE(follows_drift_through_noisy_readings),
	{}
};

static struct kunit_suite clock_suite = { .name = "gpuperf_clock", .test_cases = clock_cases };

kunit_test_suite(clock_suite);

MODULE_DESCRIPTION("KUnit tests of the gpuperf core");
MODULE_LICENSE("GPL");
