// SPDX-License-Identifier: GPL-2.0-only
/*
 * The landing check, against a writer whose tail runs ahead of its data.
 */
#include <kunit/test.h>
#include <linux/prandom.h>

#include <gpuperf/intel_formats.h>

#include "intel/landing.h"

#define SIZE		SZ_16K
#define LINE		64
#define FAST_TICKS	256
#define SLOW_TICKS	BIT(20)

/**
 * struct rig - a ring, and the hardware that writes it
 * @ring: under test
 * @ticks: between reports
 * @first_timestamp: that of report 0
 * @tail: lines that the tail has passed since the start
 * @landed: lines in memory
 * @taken: reports handed over
 */
struct rig {
	struct intel_landing ring;
	u32 ticks;
	u32 first_timestamp;
	u32 tail;
	u32 landed;
	u32 taken;
};

static void rig_start(struct kunit *test, struct rig *rig, u32 format, bool whole_slots, u32 ticks)
{
	struct gpuperf_buffer buffer = { .size = SIZE, .wrap = SIZE };
	struct gpuperf_unit_config config = {
		.format = gpuperf_intel_format(format),
		.report_size = gpuperf_intel_format(format)->report_size,
		.period_ticks = (u64)ticks << GPUPERF_PERIOD_SHIFT,
		.period_ns = ticks * 52ULL,
	};

	buffer.slots = kunit_kzalloc(test, SIZE, GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, buffer.slots);
	if (whole_slots)
		buffer.wrap -= SIZE % config.report_size;

	/* Report 100 has timestamp 0. */
	*rig = (struct rig){ .ticks = ticks, .first_timestamp = -100 * ticks };
	intel_landing_init(&rig->ring, &config, &buffer);
	intel_landing_start(&rig->ring);
}

static u32 lines_per_report(const struct rig *rig)
{
	return rig->ring.report_size / LINE;
}

/* Counters look like timestamps yet to come, which is the worst that stale bytes can do. */
static void fill_line(const struct rig *rig, u32 line, u32 *words)
{
	u32 timestamp = rig->first_timestamp + line / lines_per_report(rig) * rig->ticks;

	memset32(words, timestamp + SIZE * rig->ticks, LINE / sizeof(u32));
	if (line % lines_per_report(rig) == 0)
		words[rig->ring.timestamp / sizeof(u32)] = timestamp;
}

static void *line_at(const struct rig *rig, u32 line)
{
	return rig->ring.slots + line * LINE % rig->ring.wrap;
}

static void land_lines(struct rig *rig, u32 lines)
{
	for (; rig->landed < lines; rig->landed++)
		fill_line(rig, rig->landed, line_at(rig, rig->landed));
}

/* Poll as the core does, and check that what is handed over is whole. */
static struct gpuperf_poll rig_poll(struct kunit *test, struct rig *rig, u32 room, bool stopped)
{
	struct gpuperf_poll poll = { .room = room, .stopped = stopped };
	u32 per_report = lines_per_report(rig), wrap = rig->ring.wrap;
	u32 line = rig->taken * per_report;
	u32 words[LINE / sizeof(u32)];

	intel_landing_poll(&rig->ring, rig->tail * LINE % wrap, &poll);
	rig->taken += poll.ready;
	KUNIT_ASSERT_LE(test, rig->taken * per_report, rig->landed);

	for (; line < rig->taken * per_report; line++) {
		fill_line(rig, line, words);
		KUNIT_ASSERT_MEMEQ(test, line_at(rig, line), words, LINE);
	}
	intel_landing_release(&rig->ring, (line * LINE + wrap - SIZE * 3 / 8) % wrap);
	return poll;
}

static void run_laps(struct kunit *test, u32 format, bool whole_slots, u32 ticks, bool waits)
{
	struct rnd_state random;
	struct rig rig;
	u32 per_report;

	prandom_seed_state(&random, format);
	rig_start(test, &rig, format, whole_slots, ticks);
	per_report = lines_per_report(&rig);

	while (rig.tail < 20 * SIZE / LINE) {
		struct gpuperf_poll poll;
		u32 lag;

		rig.tail += prandom_u32_state(&random) % 40;
		lag = prandom_u32_state(&random) % 30;
		land_lines(&rig, rig.tail - min(lag, rig.tail));
		do {
			poll = rig_poll(test, &rig, 1 + prandom_u32_state(&random) % 8, false);
		} while (poll.more);

		KUNIT_ASSERT_EQ(test, rig.taken, (rig.landed - (waits && rig.landed)) / per_report);
		KUNIT_ASSERT_EQ(test, rig.taken + poll.pending, DIV_ROUND_UP(rig.tail, per_report));
	}

	rig.tail = roundup(rig.tail, per_report);
	land_lines(&rig, rig.tail);
	KUNIT_EXPECT_EQ(test, rig_poll(test, &rig, U32_MAX, true).pending, 0);
	KUNIT_EXPECT_EQ(test, rig.taken, rig.tail / per_report);
}

static void a_fast_report_waits_for_the_next_header(struct kunit *test)
{
	run_laps(test, GPUPERF_FORMAT_A12, false, FAST_TICKS, true);
	run_laps(test, GPUPERF_FORMAT_A24U40_A14U32_B8_C8, false, FAST_TICKS, true);
	run_laps(test, GPUPERF_FORMAT_PEC64U64, true, FAST_TICKS, true);
}

static void a_slow_report_waits_for_nothing(struct kunit *test)
{
	run_laps(test, GPUPERF_FORMAT_C4_B8, false, SLOW_TICKS, false);
	run_laps(test, GPUPERF_FORMAT_A32U40_A4U32_B8_C8, false, SLOW_TICKS, false);
	run_laps(test, GPUPERF_FORMAT_PEC64U64, true, SLOW_TICKS, false);
	/* With no timer, or at the longest period, all timestamps may be equal. */
	run_laps(test, GPUPERF_FORMAT_PEC64U32, true, 0, false);
}

static void straddling_reports_are_marked_at_any_period(struct kunit *test)
{
	run_laps(test, GPUPERF_FORMAT_MPEC8U64_B8_C8, false, FAST_TICKS, false);
	run_laps(test, GPUPERF_FORMAT_MPEC8U64_B8_C8, false, SLOW_TICKS, false);
}

static void a_stop_hands_over_no_partial_report(struct kunit *test)
{
	struct rig rig;

	rig_start(test, &rig, GPUPERF_FORMAT_PEC64U64, true, FAST_TICKS);
	rig.tail = 3 * 9 + 4;
	land_lines(&rig, rig.tail);
	KUNIT_EXPECT_EQ(test, rig_poll(test, &rig, U32_MAX, true).ready, 3);
}

static void a_long_lap_is_marked(struct kunit *test)
{
	struct gpuperf_buffer buffer = { .size = SZ_128M, .wrap = SZ_128M };
	struct gpuperf_unit_config config = {
		.format = gpuperf_intel_format(GPUPERF_FORMAT_A12),
		.report_size = 64,
		.period_ticks = 2048ULL << GPUPERF_PERIOD_SHIFT,
		.period_ns = 106667,
	};
	struct intel_landing ring;

	/* A lap is exactly one wrap of the timestamp, so old headers would look new. */
	intel_landing_init(&ring, &config, &buffer);
	KUNIT_EXPECT_EQ(test, ring.mark_stride, 64);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_fast_report_waits_for_the_next_header),
	KUNIT_CASE(a_slow_report_waits_for_nothing),
	KUNIT_CASE(straddling_reports_are_marked_at_any_period),
	KUNIT_CASE(a_stop_hands_over_no_partial_report),
	KUNIT_CASE(a_long_lap_is_marked),
	{}
};

static struct kunit_suite landing_suite = { .name = "gpuperf_intel_landing", .test_cases = cases };
kunit_test_suite(landing_suite);
