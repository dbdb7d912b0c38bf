// SPDX-License-Identifier: GPL-2.0-only
/* The times and gaps that raw reports of i915 and xe get, on a clock of one tick in 40 ns. */

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "capture/backends/stock/timeline.h"

#define TICK_NS		40ULL
#define HZ		25000000
#define PERIOD		16384ULL
#define START_NS	7000000000ULL
/* Three and a half periods before the low 32 bits wrap. */
#define START		((5ULL << 32) - 7 * PERIOD / 2)

struct record {
	struct gpuperf_record header;
	uint32_t report[16];
};

static struct gp_timeline line;
static struct record records[8];
static bool sound;

/* A reading that is exact, @ticks after the start. */
static struct gpuperf_clock_pair reading(uint64_t ticks)
{
	return (struct gpuperf_clock_pair){
		.gpu_ticks = START + ticks, .time_ns = START_NS + ticks * TICK_NS,
	};
}

static bool correlate(struct gpuperf_clock_pair pair)
{
	return gp_timeline_correlate(&line, &pair);
}

static int start_line(void **state)
{
	struct gpuperf_clock_pair now = reading(0);

	line = (struct gp_timeline){
		sizeof(records->report), sizeof(uint32_t), PERIOD * TICK_NS, .generation = 1,
	};
	gp_timeline_start(&line, HZ, &now);
	return 0;
}

/* Reports at these periods, laid at the end of the buffer as a read does. 0 is an empty slot. */
static size_t add_reports(const uint64_t *periods, size_t count)
{
	uint32_t (*raw)[16] = (uint32_t (*)[16])(records + 8) - count;

	memset(records, 0, sizeof(records));
	for (size_t i = 0; i < count; i++) {
		raw[i][0] = periods[i] ? 0x80000 : 0;
		raw[i][1] = periods[i] ? START + periods[i] * PERIOD : 0;
		raw[i][15] = periods[i];
	}
	return gp_timeline_add(&line, (const uint8_t *)raw, sizeof(*raw), count, records, &sound);
}

#define add(...) add_reports((const uint64_t[]){ __VA_ARGS__ }, \
			     sizeof((uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t))

static void expect_record(size_t index, uint64_t period, uint16_t gap, uint64_t missed)
{
	const struct gpuperf_record *header = &records[index].header;

	assert_int_equal(header->gpu_ticks, START + period * PERIOD);
	assert_int_equal(header->time_ns, START_NS + period * PERIOD * TICK_NS);
	assert_int_equal(header->gap, gap);
	assert_int_equal(header->missed, missed);
	assert_int_equal(records[index].report[15], period);
}

static void a_full_buffer_is_dated_across_a_wrap(void **state)
{
	assert_true(correlate(reading(9 * PERIOD)));
	assert_int_equal(add(1, 2, 3, 4, 5, 6, 7, 8), 8);
	assert_true(sound);
	for (size_t i = 0; i < 8; i++)
		expect_record(i, i + 1, 0, 0);
}

static void an_overflow_may_last_several_wraps(void **state)
{
	const uint64_t later = (3ULL << 32) / PERIOD + 100;

	correlate(reading(3 * PERIOD));
	add(1, 2);
	assert_true(correlate(reading(later * PERIOD)));
	gp_timeline_lose(&line, GPUPERF_GAP_OVERFLOW, reading(later * PERIOD).time_ns);
	correlate(reading((later + 3) * PERIOD));
	assert_int_equal(add(later + 1, later + 2), 2);
	expect_record(0, later + 1, GPUPERF_GAP_OVERFLOW, later - 2);
	expect_record(1, later + 2, 0, 0);
}

static void a_drop_goes_to_its_hole(void **state)
{
	correlate(reading(8 * PERIOD));
	gp_timeline_lose(&line, GPUPERF_GAP_DROPPED, 0);
	correlate(reading(10 * PERIOD));
	assert_int_equal(add(1, 2, 6, 7, 8, 9), 6);
	expect_record(1, 2, 0, 0);
	expect_record(2, 6, GPUPERF_GAP_DROPPED, 3);
	assert_int_equal(line.gaps, 1);
}

static void reports_of_mixed_configs_are_left_out(void **state)
{
	line.generation = 2;
	line.switch_from = START + 5 * PERIOD / 2;
	line.switch_until = START + 9 * PERIOD / 2;
	correlate(reading(7 * PERIOD));
	assert_int_equal(add(1, 2, 3, 4, 5, 6), 4);
	expect_record(2, 5, GPUPERF_GAP_SWITCH, 2);
	for (size_t i = 0; i < 4; i++)
		assert_int_equal(records[i].header.generation, i < 2 ? 1 : 2);
}

static void impossible_reports_end_the_run(void **state)
{
	/* The empty slot's timestamp of 0 would fit, at the wrap. */
	correlate(reading(50 * PERIOD));
	assert_int_equal(add(1, 2, 0, 5), 2);
	assert_false(sound);
	assert_int_equal(add(40, 30), 1);
	assert_false(sound);
	assert_int_equal(add(41, 60), 1);
	assert_false(sound);
}

static void a_slow_reading_moves_nothing_and_a_jump_shows(void **state)
{
	struct gpuperf_clock_pair slow = reading(3 * PERIOD), jumped = reading(5 * PERIOD);

	slow.time_ns += 20000000;
	slow.error_ns = 21000000;
	assert_true(correlate(slow));
	assert_int_equal(add(1), 1);
	expect_record(0, 1, 0, 0);
	assert_true(correlate(reading(4 * PERIOD)));
	jumped.gpu_ticks += HZ / 10;
	assert_false(correlate(jumped));
	assert_int_equal(add(2, 4), 2);
	expect_record(1, 4, 0, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(a_full_buffer_is_dated_across_a_wrap, start_line),
		cmocka_unit_test_setup(an_overflow_may_last_several_wraps, start_line),
		cmocka_unit_test_setup(a_drop_goes_to_its_hole, start_line),
		cmocka_unit_test_setup(reports_of_mixed_configs_are_left_out, start_line),
		cmocka_unit_test_setup(impossible_reports_end_the_run, start_line),
		cmocka_unit_test_setup(a_slow_reading_moves_nothing_and_a_jump_shows, start_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
