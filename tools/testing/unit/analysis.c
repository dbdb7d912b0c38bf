// SPDX-License-Identifier: GPL-2.0-only
/* Dividing Intel reports: gaps, intervals, ranges, regions, contexts and sets that rotate. */

#include <errno.h>

#include "support/hand.h"

static void with_a_reset_and_a_loss(struct gpuperf_query query)
{
	hand_begin("acmgt3", query);
	hand_steady(11, 50);
	hand_over(0, 3, GPUPERF_GAP_RESET);
	hand_run(3000, 100);
	hand_set_counters(0);
	hand_steady(6, 50);
	hand_over(2, 0, 0);
	hand_run(2000, 50);
	hand_steady(1, 50);
	hand_over(0, 0, GPUPERF_GAP_OVERFLOW);
	hand_end();
}

static void no_difference_spans_a_gap(void **state)
{
	with_a_reset_and_a_loss((struct gpuperf_query){ 0 });
	assert_int_equal(desk.nr_rows, 1);
	assert_int_equal(desk.rows[0].reports, 18);
	assert_int_equal(desk.rows[0].lost, 5);
	assert_int_equal(desk.rows[0].estimated, 3);
	assert_int_equal(desk.rows[0].gaps, 2);
	assert_int_equal(desk.rows[0].gap, GPUPERF_GAP_RESET | GPUPERF_GAP_OVERFLOW);
	assert_int_equal(desk.rows[0].elapsed_ns, 22000);
	assert_int_equal(desk.rows[0].measured_ns, 18000);
	assert_int_equal(desk_integer(0, "Work"), 18000);
	assert_true(desk_real(0, "Busy") == 50);
	assert_true(desk_cell(0, "Work")->share == 18.0 / 22);
}

static void each_gap_and_loss_has_its_row(void **state)
{
	with_a_reset_and_a_loss((struct gpuperf_query){ .flags = GPUPERF_QUERY_EACH });
	assert_int_equal(desk.nr_rows, 18);
	assert_int_equal(desk.rows[9].trigger, GPUPERF_TRIGGER_TIMER);
	assert_int_equal(desk_integer(9, "Work"), 1000);
	assert_int_equal(desk.rows[10].gap, GPUPERF_GAP_RESET);
	assert_int_equal(desk.rows[10].elapsed_ns, 4000);
	assert_int_equal(desk_cell(10, "Work")->state, GPUPERF_VALUE_UNMEASURED);
	assert_int_equal(desk.rows[16].lost, 2);
	assert_int_equal(desk_integer(16, "Work"), 3000);
	assert_int_equal(desk.rows[17].gap, GPUPERF_GAP_OVERFLOW);
}

static void intervals_and_ranges_cut_at_reports(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ .interval_ns = 300000, .metrics = "work" });
	hand_steady(701, 50);
	hand_end();
	assert_int_equal(desk.nr_rows, 3);
	assert_int_equal(desk.nr_columns, 1);
	assert_int_equal(desk_integer(0, "Work"), 300000);
	assert_int_equal(desk.rows[1].start_ns, 306000);
	assert_int_equal(desk.rows[1].reports, 300);
	assert_int_equal(desk_integer(2, "Work"), 100000);

	hand_begin("acmgt3", (struct gpuperf_query){ .from_ns = 1500, .to_ns = 7500 });
	hand_steady(11, 50);
	hand_end();
	assert_int_equal(desk.rows[0].reports, 6);
	assert_int_equal(desk.rows[0].elapsed_ns, 6000);
	assert_int_equal(desk_integer(0, "Work"), 6000);
}

static void regions_run_from_marker_to_marker(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ .flags = GPUPERF_QUERY_REGIONS });
	hand_mark("draw");
	hand_steady(2, 100);
	hand_run(500, 100);
	hand_mark("wait");
	hand_steady(3, 10);
	hand_mark("end");
	hand_end();
	assert_int_equal(desk.nr_rows, 2);
	assert_string_equal(desk.regions[0], "draw");
	assert_int_equal(desk_integer(0, "Work"), 5000);
	assert_string_equal(desk.regions[1], "wait");
	assert_true(desk_real(1, "Busy") == 10);
}

/* Two contexts at 20% and 50%. An idle GPU repeats the last id, and a marker carries a tag. */
static void contexts_add_up_and_idle_is_apart(void **state)
{
	for (int dg2 = 0; dg2 < 2; dg2++) {
		hand_begin(dg2 ? "acmgt3" : "tglgt2",
			   (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
		for (int lap = 0; lap < 10; lap++) {
			hand_report(SWITCH | VALID, 0x80);
			hand_run(2000, 100);
			hand_report(SWITCH | VALID, 0x100);
			hand_run(1000, 100);
			hand_report(dg2 ? GPUPERF_INTEL_REPORT_MMIO : TIMER | VALID,
				    dg2 ? 77 : 0x100);
			hand_run(2000, 100);
			hand_report(dg2 ? TIMER : TIMER | VALID, 0x100);
			hand_run(2000, 100);
			hand_report(SWITCH, 0x100);
			hand_run(1000, 0);
			hand_report(TIMER, 0x100);
			hand_run(2000, 0);
		}
		hand_report(TIMER, 0x100);
		hand_end();

		assert_int_equal(desk.nr_rows, 3);
		assert_int_equal(desk.rows[0].context, 0x80);
		assert_int_equal(desk_integer(0, "Clocks"), 20000);
		assert_int_equal(desk.rows[1].context, 0x100);
		assert_int_equal(desk_integer(1, "Clocks"), 50000);
		assert_int_equal(desk.rows[2].owner, GPUPERF_OWNER_IDLE);
		assert_int_equal(desk.rows[2].elapsed_ns, 30000);
		assert_int_equal(desk_integer(2, "Work"), 0);
	}
}

static void lost_reports_belong_to_no_known_context(void **state)
{
	hand_begin("tglgt2", (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
	hand_report(TIMER | VALID, 1);
	hand_run(1000, 100);
	hand_report(TIMER | VALID, 1);
	hand_over(4, 0, 0);
	hand_run(5000, 100);
	hand_report(TIMER | VALID, 1);
	hand_end();
	assert_int_equal(desk_integer(0, "Clocks"), 1000);
	assert_int_equal(desk.rows[1].owner, GPUPERF_OWNER_UNKNOWN);
	assert_int_equal(desk_integer(1, "Clocks"), 5000);

	hand_begin("tglgt2", (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
	hand.sets[0].unit.flags = 0;
	assert_refused(gpuperf_analysis_feed(desk.analysis, &hand.event), EOPNOTSUPP,
		       "no context ids");
	gpuperf_analysis_free(desk.analysis);
}

static void a_still_clock_is_not_a_zero(void **state)
{
	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		hand_begin("acmgt3", (struct gpuperf_query){ .flags = flags });
		for (int i = 0; i < 5; i++, hand.now += 1000)
			hand_report(TIMER, 0);
		hand_end();
		assert_int_equal(desk_cell(0, "Work")->state, GPUPERF_VALUE_NOT_COUNTING);
		assert_int_equal(desk.rows[0].problems, 1 << GPUPERF_VALUE_NOT_COUNTING);
	}

	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	hand_steady(4, 0);
	hand.now += 1000;
	hand_report(TIMER, 0);
	hand_end();
	assert_int_equal(desk_integer(0, "Work"), 0);
	assert_true(desk_cell(0, "Work")->share == 0.75);
	assert_int_equal(desk.rows[0].problems, 1 << GPUPERF_VALUE_NOT_COUNTING);
}

/* Four cores can fill A32 in 1.07 s, and the clock wraps in 4.29 s. */
static void a_total_that_may_have_wrapped_is_withheld(void **state)
{
	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		hand_begin("acmgt3", (struct gpuperf_query){ .flags = flags });
		hand_steady(2, 100);
		hand_run(3 * DESK_HZ, 100);
		hand_report(TIMER, 0);
		hand_end();
		assert_int_equal(desk_cell(flags, "Work")->state, GPUPERF_VALUE_WRAPPED);
		assert_true(desk_real(flags, "Busy") == 100);
	}

	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	hand_report(TIMER, 0);
	hand_run(1ULL << 33, 100);
	hand_report(TIMER, 0);
	hand_end();
	assert_int_equal(desk_cell(0, "Clocks")->state, GPUPERF_VALUE_WRAPPED);
	assert_int_equal(desk_integer(0, "Time"), 1ULL << 33);
	hand.sets[0].sampling.period_ns = 1ULL << 33;
	assert_non_null(strstr(gpuperf_state_advice(GPUPERF_VALUE_WRAPPED, &hand.sets[0].sampling),
			       "the longest safe period is 1.073s"));
}

/* At a count for each of four cores, A32 has room for (2^32 - 1) / 4 clocks. */
static void the_longest_safe_interval_is_exact(void **state)
{
	const uint64_t longest = 1073741823;

	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		for (uint64_t ns = longest; ns <= longest + 1; ns++) {
			hand_begin("acmgt3", (struct gpuperf_query){ .flags = flags });
			hand_report(TIMER, 0);
			hand_run(ns, 200);
			hand_report(TIMER, 0);
			hand_end();
			if (ns == longest)
				assert_int_equal(desk_integer(0, "Work"), 0xfffffffc);
			else
				assert_int_equal(desk_cell(0, "Work")->state,
						 GPUPERF_VALUE_WRAPPED);
		}
	}
}

/* Each set counts for 4 us, under its own load, and a switch takes 1 us. */
static void rotate_sets(struct gpuperf_query query)
{
	hand_begin("acmgt3", query);
	desk_feed((struct gpuperf_event){ .sampling = &hand.sets[0].sampling });
	desk_feed((struct gpuperf_event){ .sampling = &hand.sets[1].sampling });
	for (int turn = 0; turn < 4; turn++) {
		hand.event.sampling = &hand.sets[turn % 2].sampling;
		hand_steady(5, turn % 2 ? 90 : 10);
		hand_over(0, 0, turn < 3 ? GPUPERF_GAP_SWITCH : 0);
	}
	hand_end();
}

static void counts_are_scaled_and_ratios_are_not(void **state)
{
	rotate_sets((struct gpuperf_query){ 0 });
	assert_int_equal(desk.rows[0].elapsed_ns, 19000);
	assert_int_equal(desk_cell(0, "Work")->state, GPUPERF_VALUE_SCALED);
	assert_int_equal(desk_cell(0, "Work")->value.integer, 1600 * 19 / 8);
	assert_true(desk_cell(0, "Work")->share == 8.0 / 19);
	assert_int_equal(desk_cell(0, "Clocks")->value.integer, 19000);
	assert_true(desk_real(0, "Other") == 180);
	assert_true(desk_real(0, "Busy") == 50);
}

/* Counted for 3 us of 5, one event makes 1.67 and two make 3.33. */
static void scaled_counts_round_to_the_nearest(void **state)
{
	for (uint64_t events = 1; events <= 2; events++) {
		hand_begin("acmgt3", (struct gpuperf_query){ 0 });
		desk_feed((struct gpuperf_event){ .sampling = &hand.sets[0].sampling });
		desk_feed((struct gpuperf_event){ .sampling = &hand.sets[1].sampling });
		hand_steady(3, 0);
		hand.work += events;
		hand_steady(1, 0);
		hand_over(0, 0, GPUPERF_GAP_SWITCH);
		hand.event.sampling = &hand.sets[1].sampling;
		hand_steady(2, 0);
		hand_end();
		assert_int_equal(desk_cell(0, "Work")->value.integer, events + 1);
	}
}

static void unmeasured_is_not_zero(void **state)
{
	rotate_sets((struct gpuperf_query){ .interval_ns = 2000 });
	assert_int_equal(desk_integer(0, "Zero"), 0);
	assert_int_equal(desk_cell(0, "Other")->state, GPUPERF_VALUE_UNMEASURED);
	assert_true(desk_cell(0, "Other")->share == 0);
	assert_int_equal(desk_cell(3, "Zero")->state, GPUPERF_VALUE_UNMEASURED);
	assert_true(desk_real(3, "Other") == 180);
}

static void an_unknown_metric_is_refused(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ .metrics = "Busy,Wrok" });
	desk_feed(hand.event);
	assert_refused(gpuperf_analysis_flush(desk.analysis), ENOENT, "did you mean 'Work'");
	gpuperf_analysis_free(desk.analysis);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_difference_spans_a_gap),
		cmocka_unit_test(each_gap_and_loss_has_its_row),
		cmocka_unit_test(intervals_and_ranges_cut_at_reports),
		cmocka_unit_test(regions_run_from_marker_to_marker),
		cmocka_unit_test(contexts_add_up_and_idle_is_apart),
		cmocka_unit_test(lost_reports_belong_to_no_known_context),
		cmocka_unit_test(a_still_clock_is_not_a_zero),
		cmocka_unit_test(a_total_that_may_have_wrapped_is_withheld),
		cmocka_unit_test(the_longest_safe_interval_is_exact),
		cmocka_unit_test(counts_are_scaled_and_ratios_are_not),
		cmocka_unit_test(scaled_counts_round_to_the_nearest),
		cmocka_unit_test(unmeasured_is_not_zero),
		cmocka_unit_test(an_unknown_metric_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, hand_release);
}
