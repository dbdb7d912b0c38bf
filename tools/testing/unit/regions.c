// SPDX-License-Identifier: GPL-2.0-only
/* The analysis of regions, on a GPU that reports every microsecond. Each clock is a nanosecond. */

#include <errno.h>
#include <math.h>

#include "support/hand.h"

#define US 1000ULL

static const struct gpuperf_query per_region = { .flags = GPUPERF_QUERY_PER_REGION };

static void begin_query(struct gpuperf_query query)
{
	hand_begin("acmgt3", query);
	hand.sets[0].sampling.period_ns = US;
	hand_tell(GPUPERF_EVENT_BEGIN, 0);
	hand_report(TIMER, 0);
}

static void tell_fact(struct gpuperf_fact fact)
{
	desk_feed((struct gpuperf_event){ GPUPERF_EVENT_FACTS, hand.event.sampling, 1,
		  .facts = &fact });
}

/* Times count from the start of the span. */
static void begin_at(uint64_t ns, uint32_t id, uint32_t thread, const char *name)
{
	tell_fact((struct gpuperf_fact){ HAND_START_NS + ns, GPUPERF_FACT_REGION_BEGIN, .id = id,
		  .values[GPUPERF_REGION_THREAD] = thread, .text = name });
}

static void end_at(uint64_t ns, uint32_t id)
{
	tell_fact((struct gpuperf_fact){ HAND_START_NS + ns, GPUPERF_FACT_REGION_END, .id = id });
}

static void assert_region(size_t row, const char *name, uint64_t count, uint64_t clocks)
{
	assert_string_equal(desk.regions[row], name);
	assert_int_equal(desk.named[row].count, count);
	assert_int_equal(desk_integer(row, "Clocks"), clocks);
}

static void a_name_has_totals_and_spread(void **state)
{
	begin_query(per_region);
	begin_at(0, 1, 7, "frame");
	begin_at(2 * US, 2, 7, "draw");
	end_at(6 * US, 2);
	end_at(10 * US, 1);
	begin_at(20 * US, 3, 7, "frame");
	end_at(50 * US, 3);
	hand_steady(10, 100);
	hand_steady(10, 0);
	hand_steady(40, 20);
	hand_end();

	assert_int_equal(desk.verdict, 0);
	assert_int_equal(desk.nr_rows, 2);
	assert_region(0, "frame", 2, 40 * US);
	assert_float_equal(desk_real(0, "Busy"), 40, 0.000001);
	assert_int_equal(desk.named[0].duration_ns, 40 * US);
	assert_float_equal(desk.named[0].duration.stddev, sqrt(2) * 10 * US, 0.01);
	assert_int_equal(desk_cell(0, "Busy")->spread.count, 2);
	assert_float_equal(desk_cell(0, "Busy")->spread.mean, 60, 0.000001);
	assert_float_equal(desk_cell(0, "Busy")->spread.min, 20, 0.000001);
	assert_float_equal(desk_cell(0, "Busy")->spread.max, 100, 0.000001);
	assert_region(1, "draw", 1, 4 * US);
	assert_int_equal(desk.named[1].depth, 1);
	assert_int_equal(desk.named[0].overlapped + desk.named[1].overlapped, 0);
}

/* The short one holds a report, and lies in no other: it must add nothing. */
static void shared_time_counts_once_and_is_marked(void **state)
{
	begin_query(per_region);
	begin_at(1 * US, 1, 0, "script");
	begin_at(2 * US - 100, 2, 7, "work");
	end_at(2 * US + 100, 2);
	begin_at(10 * US, 3, 7, "work");
	begin_at(12 * US, 4, 8, "work");
	begin_at(13 * US, 5, 9, "work");
	end_at(16 * US, 5);
	end_at(20 * US, 3);
	end_at(25 * US, 4);
	end_at(30 * US, 1);
	hand_steady(40, 50);
	hand_end();

	assert_region(0, "script", 1, 29 * US);
	assert_int_equal(desk.named[0].overlapped, 0);
	assert_region(1, "work", 4, 15 * US);
	assert_int_equal(desk.named[1].overlapped, 3);
	assert_int_equal(desk.named[1].too_short, 1);
	assert_int_equal(desk.named[1].too_short_ns, 200);
	assert_float_equal(desk_cell(1, "Clocks")->spread.mean, 26.0 * US / 3, 0.01);
	assert_non_null(strstr(desk.notices, "1 of 5 regions have no value"));
}

static void a_short_region_has_no_value(void **state)
{
	begin_query(per_region);
	begin_at(900, 1, 7, "short");
	end_at(2899, 1);
	/* Long enough for the period, but not for samples that come late. */
	begin_at(18 * US, 2, 7, "slow clock");
	end_at(24 * US, 2);
	hand_steady(10, 50);
	for (int i = 0; i < 3; i++) {
		hand_run(10 * US, 50);
		hand_report(TIMER, 0);
	}
	hand_end();

	for (size_t row = 0; row < 2; row++) {
		assert_int_equal(desk.named[row].too_short, 1);
		assert_int_equal(desk_cell(row, "Clocks")->state, GPUPERF_VALUE_UNMEASURED);
		assert_int_equal(desk_cell(row, "Clocks")->spread.count, 0);
	}
}

static void a_gap_is_split_at_an_edge(void **state)
{
	begin_query(per_region);
	begin_at(5 * US, 1, 7, "hit");
	end_at(14 * US, 1);
	hand_steady(10, 50);
	hand_over(0, 9, GPUPERF_GAP_RESET);
	hand_run(9 * US, 50);
	hand_steady(5, 50);
	hand_end();

	assert_region(0, "hit", 1, 5 * US);
	assert_int_equal(desk.rows[0].elapsed_ns, 9 * US);
	assert_int_equal(desk.unmeasured_ns[0][__builtin_ctz(GPUPERF_GAP_RESET)], 4 * US);
	assert_int_equal(desk_cell(0, "Clocks")->spread.count, 0);
}

/* The edges cut the gap in four. */
static void a_gap_counts_once_in_each_region_that_it_touches(void **state)
{
	begin_query(per_region);
	begin_at(5 * US, 1, 7, "outer");
	begin_at(12 * US, 2, 7, "inner");
	end_at(15 * US, 2);
	begin_at(17 * US, 3, 8, "late");
	end_at(25 * US, 1);
	end_at(28 * US, 3);
	hand_steady(10, 50);
	hand_over(0, 9, GPUPERF_GAP_RESET);
	hand_run(9 * US, 50);
	hand_steady(15, 50);
	hand_end();

	assert_region(0, "outer", 1, 10 * US);
	assert_region(2, "late", 1, 8 * US);
	assert_int_equal(desk.rows[0].estimated, 9);
	assert_int_equal(desk.rows[1].elapsed_ns, 3 * US);
	for (size_t row = 0; row < 3; row++)
		assert_int_equal(desk.rows[row].gaps, 1);
}

static void a_range_or_the_end_leaves_regions_unfinished(void **state)
{
	struct gpuperf_query query = per_region;

	for (query.to_ns = 0; query.to_ns <= 20 * US; query.to_ns += 20 * US) {
		query.from_ns = 4 * US;
		begin_query(query);
		begin_at(1 * US, 1, 7, "early");
		begin_at(10 * US, 2, 7, "open");
		end_at(12 * US, 1);
		tell_fact((struct gpuperf_fact){
			.kind = GPUPERF_FACT_REGIONS_DROPPED, .values = { 3 }
		});
		end_at(35 * US, 2);
		hand_steady(30, 50);
		hand_end();

		assert_int_equal(desk.nr_rows, 1);
		assert_region(0, "open", 1, query.to_ns ? 10 * US : 20 * US);
		assert_int_equal(desk.named[0].unfinished, 1);
		assert_int_equal(desk.named[0].dropped, 3);
		assert_int_equal(desk.named[0].duration.count, 0);
	}
}

static void no_regions_is_an_error(void **state)
{
	begin_query(per_region);
	end_at(US, 1);
	hand_steady(5, 50);
	hand_end();
	assert_int_equal(desk.nr_rows, 0);
	assert_refused(desk.verdict, ENODATA, "no region was named");
}

/* Random regions of three names, against a count of the microseconds that each name covers. */
static void totals_are_those_of_the_union(void **state)
{
	static const char *const names[] = { "a", "b", "c" };

	for (uint64_t round = 1, seed = 1; round <= 20; round++) {
		struct { uint32_t id; uint64_t since; } open[6] = {};
		bool covered[3][500] = {};

		begin_query(per_region);
		for (uint32_t us = 1; us < 500; us++) {
			size_t i = desk_random(&seed) % DESK_COUNT(open);

			if (!open[i].id) {
				begin_at(us * US, us, i + 1, names[i % 3]);
				open[i].id = us;
				open[i].since = us;
				continue;
			}
			end_at(us * US, open[i].id);
			open[i].id = 0;
			if (us - open[i].since >= 2)
				memset(&covered[i % 3][open[i].since], 1, us - open[i].since);
		}
		for (size_t i = 0; i < DESK_COUNT(open); i++)
			if (open[i].id && 500 - open[i].since >= 2)
				memset(&covered[i % 3][open[i].since], 1, 500 - open[i].since);
		hand_steady(500, 50);
		hand_end();

		assert_int_equal(desk.nr_rows, 3);
		for (size_t row = 0; row < 3; row++) {
			uint64_t us = 0;

			for (size_t t = 0; t < 500; t++)
				us += covered[desk.regions[row][0] - 'a'][t];
			assert_int_equal(desk_integer(row, "Work"), us * US);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_name_has_totals_and_spread),
		cmocka_unit_test(shared_time_counts_once_and_is_marked),
		cmocka_unit_test(a_short_region_has_no_value),
		cmocka_unit_test(a_gap_is_split_at_an_edge),
		cmocka_unit_test(a_gap_counts_once_in_each_region_that_it_touches),
		cmocka_unit_test(a_range_or_the_end_leaves_regions_unfinished),
		cmocka_unit_test(no_regions_is_an_error),
		cmocka_unit_test(totals_are_those_of_the_union),
	};

	return cmocka_run_group_tests(tests, NULL, hand_release);
}
