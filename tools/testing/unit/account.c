// SPDX-License-Identifier: GPL-2.0-only
/* The account of time: a span's ends, gaps across results, and who gets the time after a gap. */

#include <errno.h>

#include "support/hand.h"

#define BEGIN		GPUPERF_EVENT_BEGIN
#define PROGRESS	GPUPERF_EVENT_PROGRESS
#define END		GPUPERF_EVENT_END

#define unmeasured(row, cause) desk.unmeasured_ns[row][__builtin_ctz(GPUPERF_GAP_##cause)]

/* 300 ns of edge, 4 us measured, 10 us yielded, 5 us measured, and 700 ns of edge. */
static void with_a_yield(struct gpuperf_query query)
{
	hand_begin("acmgt3", query);
	hand_tell(BEGIN, 0);
	hand_run(300, 50);
	hand_report(TIMER, 0);
	hand_steady(4, 50);
	hand_over(0, 10, GPUPERF_GAP_YIELD);
	hand_run(9000, 100);
	hand_steady(6, 50);
	hand_run(700, 50);
	hand_tell(END, 0);
	hand_end();
}

static void totals_cover_the_span(void **state)
{
	with_a_yield((struct gpuperf_query){ 0 });
	assert_int_equal(desk.nr_rows, 1);
	assert_int_equal(desk.rows[0].start_ns, HAND_START_NS);
	assert_int_equal(desk.rows[0].elapsed_ns, 20000);
	assert_int_equal(desk.rows[0].gap, GPUPERF_GAP_YIELD);
	assert_int_equal(unmeasured(0, YIELD), 10000);
	assert_int_equal(unmeasured(0, EDGE), 1000);
	assert_int_equal(desk_integer(0, "Clocks"), 9000);
	assert_int_equal(desk_cell(0, "Clocks")->covered_ns, 9000);
	assert_int_equal(desk.verdict, 0);
	assert_non_null(strstr(desk.notices, "10us of 20us was not measured: yield 10us\n"));
}

static void an_interval_in_a_gap_has_a_row_and_no_values(void **state)
{
	static const uint64_t measured_ns[] = { 4000, 0, 0, 5000 }, lost[] = { 0, 5, 5, 0 };

	with_a_yield((struct gpuperf_query){ .interval_ns = 5000 });
	assert_int_equal(desk.nr_rows, 4);
	for (size_t i = 0; i < 4; i++) {
		assert_int_equal(desk.rows[i].measured_ns, measured_ns[i]);
		assert_int_equal(desk.rows[i].lost, lost[i]);
		assert_int_equal(desk.rows[i].gaps, i < 3);
		assert_int_equal(desk_cell(i, "Work")->state,
				 measured_ns[i] ? GPUPERF_VALUE_EXACT : GPUPERF_VALUE_UNMEASURED);
	}
	assert_int_equal(desk.rows[1].start_ns, HAND_START_NS + 5000);
	assert_int_equal(desk.rows[1].elapsed_ns, 5000);
	assert_int_equal(desk.total.elapsed_ns, 20000);
	assert_int_equal(desk.total.gaps, 1);
}

static void adjacent_ranges_add_up_wherever_they_meet(void **state)
{
	for (uint64_t length = 100; length < 20000; length += 700) {
		uint64_t next_ns = HAND_START_NS, work = 0, reports = 0, lost = 0;

		for (uint64_t from = 0; from < 20000; from += length) {
			struct gpuperf_query query = { .from_ns = from, .to_ns = from + length };

			with_a_yield(query);
			if (!desk.rows[0].elapsed_ns)
				continue;
			assert_int_equal(desk.rows[0].start_ns, next_ns);
			next_ns += desk.rows[0].elapsed_ns;
			work += desk.rows[0].measured_ns ? desk_integer(0, "Work") : 0;
			reports += desk.rows[0].reports;
			lost += desk.rows[0].lost;
		}
		assert_int_equal(next_ns, HAND_START_NS + 20000);
		assert_int_equal(work, 9000);
		assert_int_equal(reports, 11);
		assert_int_equal(lost, 10);
	}
}

static void a_gap_at_either_end_has_its_length_and_cause(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	hand_tell(BEGIN, GPUPERF_GAP_YIELD);
	hand_run(6000, 50);
	hand_steady(3, 50);
	hand_run(8000, 50);
	hand_tell(END, GPUPERF_GAP_ENDED);
	hand_end();
	assert_int_equal(desk.rows[0].gaps, 2);
	assert_int_equal(desk.rows[0].measured_ns, 2000);
	assert_int_equal(unmeasured(0, YIELD), 7000);
	assert_int_equal(unmeasured(0, ENDED), 8000);
}

static void a_long_silence_at_the_end_is_no_edge(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	hand.sets[0].sampling.period_ns = 1000;
	hand_tell(BEGIN, 0);
	hand_steady(3, 50);
	hand_run(DESK_HZ, 50);
	hand_tell(END, 0);
	hand_end();
	assert_int_equal(desk.rows[0].gap, GPUPERF_GAP_SILENT);
	assert_int_equal(unmeasured(0, SILENT), DESK_HZ);
}

static void results_go_on_while_a_gap_lasts(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ .interval_ns = 2000 });
	hand_tell(BEGIN, 0);
	hand_steady(2, 50);
	hand_run(4500, 50);
	hand_tell(PROGRESS, GPUPERF_GAP_SUSPEND);
	assert_int_equal(desk.nr_rows, 3);
	assert_int_equal(unmeasured(2, SUSPEND), 2000);

	/* A gap of a million intervals gives the rest of one, one row for most, and the last. */
	hand_run(2 * DESK_HZ, 50);
	hand_tell(END, 0);
	hand_end();
	assert_int_equal(desk.nr_rows, 6);
	assert_int_equal(desk.total.elapsed_ns, 2 * DESK_HZ + 6500);
}

static void each_span_has_its_own_totals(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	for (int span = 1; span <= 3; span++) {
		hand_run(50000, 100);
		hand_tell(BEGIN, 0);
		hand_mark("frame");
		hand_steady(span, 50);
		hand_tell(END, 0);
	}
	hand_end();
	assert_int_equal(desk.nr_rows, 3);
	for (size_t i = 0; i < 3; i++) {
		assert_int_equal(desk.rows[i].elapsed_ns, 1000 * (i + 1));
		assert_int_equal(desk_integer(i, "Work"), 1000 * (i + 1));
	}
}

static void a_region_in_a_gap_has_its_own_time(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ .flags = GPUPERF_QUERY_REGIONS });
	hand_tell(BEGIN, 0);
	hand_mark("before");
	hand_steady(2, 50);
	hand_over(0, 0, GPUPERF_GAP_YIELD);
	hand_run(1000, 50);
	hand_mark("during");
	hand.event.count = 0;
	hand_run(3000, 50);
	hand_mark("after");
	hand_steady(1, 50);
	hand_end();
	assert_int_equal(desk.nr_rows, 3);
	assert_int_equal(desk.rows[0].elapsed_ns, 3000);
	assert_string_equal(desk.regions[1], "during");
	assert_int_equal(unmeasured(1, YIELD), 3000);
	assert_int_equal(desk_integer(2, "Work"), 1000);
}

static void scaling_invents_no_counts_for_a_suspend(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	hand_tell(BEGIN, 0);
	hand_report(TIMER, 0);
	hand_steady(2, 50);
	hand_over(0, 0, GPUPERF_GAP_SWITCH);
	hand.event.sampling = &hand.sets[1].sampling;
	hand_steady(3, 50);
	hand_run(100000, 0);
	hand_tell(END, GPUPERF_GAP_SUSPEND);
	hand_end();
	assert_int_equal(desk_cell(0, "Work")->state, GPUPERF_VALUE_SCALED);
	assert_int_equal(desk_cell(0, "Work")->value.integer, 5000);
	assert_int_equal(desk_cell(0, "Work")->covered_ns, 5000);
}

static void two_reports_of_one_moment_give_no_zero(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	hand_mark("begin");
	hand_mark("end");
	hand_end();
	assert_int_equal(desk.rows[0].reports, 2);
	assert_int_equal(desk_cell(0, "Busy")->state, GPUPERF_VALUE_UNMEASURED);

	hand_begin("acmgt3", (struct gpuperf_query){ .flags = GPUPERF_QUERY_EACH });
	hand_steady(2, 50);
	hand_mark("frame");
	hand_steady(1, 50);
	hand_end();
	assert_int_equal(desk.nr_rows, 2);
	assert_true(desk_real(1, "Busy") == 50);
}

/* Stall records come in drains, and an idle GPU has none. */
static void stall_sampling_measures_idle_time_but_no_gap(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ 0 });
	hand.sets[0].sampling.format = gpuperf_intel_format(GPUPERF_FORMAT_STALL_PVC);
	hand_release(NULL);
	hand_tell(BEGIN, 0);
	hand.now += 3000;
	hand.times[hand.event.count++] = hand.now;
	hand_over(0, 0, GPUPERF_GAP_SUSPEND);
	hand.now += 5000;
	hand.times[hand.event.count++] = hand.now;
	hand.now += 4000;
	hand_tell(END, 0);
	hand_end();
	assert_int_equal(desk.rows[0].reports, 2);
	assert_int_equal(desk.rows[0].gaps, 1);
	assert_int_equal(desk.rows[0].measured_ns, 7000);
	assert_int_equal(unmeasured(0, SUSPEND), 5000);
}

static void sample_an_idle_gpu_for_stalls(struct gpuperf_query query)
{
	hand_begin("acmgt3", query);
	hand.sets[0].sampling.format = gpuperf_intel_format(GPUPERF_FORMAT_STALL_PVC);
	hand_release(NULL);
	hand_tell(BEGIN, 0);
	hand.now += 10000;
	hand_tell(END, 0);
	hand_end();
}

static void idle_time_of_stall_sampling_is_divided(void **state)
{
	sample_an_idle_gpu_for_stalls((struct gpuperf_query){ .interval_ns = 3000 });
	assert_int_equal(desk.nr_rows, 4);
	for (size_t i = 0; i < 4; i++)
		assert_int_equal(desk.rows[i].measured_ns, i < 3 ? 3000 : 1000);

	sample_an_idle_gpu_for_stalls((struct gpuperf_query){ .from_ns = 2000, .to_ns = 4500 });
	assert_int_equal(desk.rows[0].start_ns, HAND_START_NS + 2000);
	assert_int_equal(desk.rows[0].measured_ns, 2500);
	assert_int_equal(desk.verdict, 0);

	sample_an_idle_gpu_for_stalls((struct gpuperf_query){ .from_ns = 20000 });
	assert_refused(desk.verdict, ENODATA, "time range");
}

static void the_verdict_needs_no_metrics(void **state)
{
	hand_begin("acmgt3", (struct gpuperf_query){ .flags = GPUPERF_QUERY_TIME_ONLY });
	hand_steady(4, 50);
	hand.now += 1000;
	hand_report(TIMER, 0);
	hand_end();
	assert_int_equal(desk.nr_columns, 0);
	assert_int_equal(unmeasured(0, NOT_COUNTING), 1000);
	assert_refused(desk.verdict, ENODATA, "not counting");

	hand_begin("acmgt3", (struct gpuperf_query){ .flags = GPUPERF_QUERY_TIME_ONLY });
	hand_tell(BEGIN, GPUPERF_GAP_YIELD);
	hand_run(1000, 0);
	hand_tell(END, 0);
	hand_end();
	assert_refused(desk.verdict, ENODATA, "another profiler had the unit");
}

/* Context 0x80 runs for 1 us and leaves. After a lost report, 5 us pass under @load. */
static void lose_a_report_on_dg2(size_t set, unsigned int load)
{
	hand_begin("acmgt3", (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
	hand.event.sampling = &hand.sets[set].sampling;
	hand_report(SWITCH | VALID, 0x80);
	hand_run(1000, 100);
	hand_report(SWITCH, 0x80);
	hand_over(1, 0, 0);
	for (int i = 0; i < 6; i++) {
		hand_run(i ? 1000 : 2000, load);
		hand_report(TIMER, 0x80);
	}
	hand_end();
	assert_int_equal(desk.rows[0].context, 0x80);
	assert_int_equal(desk.rows[1].owner, GPUPERF_OWNER_UNKNOWN);
}

static void a_repeated_id_is_a_context_only_if_the_gpu_is_busy(void **state)
{
	lose_a_report_on_dg2(1, 0);
	assert_int_equal(desk.rows[0].elapsed_ns, 1000);
	lose_a_report_on_dg2(1, 100);
	assert_int_equal(desk.rows[0].elapsed_ns, 6000);
	assert_int_equal(desk.rows[1].elapsed_ns, 2000);

	/* This set cannot tell. */
	lose_a_report_on_dg2(0, 100);
	assert_int_equal(desk.rows[0].elapsed_ns, 1000);
}

static void begin_with_context_mask(uint64_t mask)
{
	static struct gpuperf_property properties[32];
	static struct gpuperf_gpu gpu;

	hand_begin("tglgt2", (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
	gpu = *hand.sets[0].sampling.gpu;
	memcpy(properties, gpu.properties, gpu.nr_properties * sizeof(*properties));
	properties[gpu.nr_properties++] = (struct gpuperf_property){
		.id = GPUPERF_PROP_CONTEXT_MASK, .value = mask
	};
	gpu.properties = properties;
	hand.sets[0].sampling.gpu = &gpu;
}

static void only_a_stable_id_names_a_context(void **state)
{
	begin_with_context_mask(0x7fff80);
	for (uint32_t junk = 0; junk < 4; junk++) {
		hand_report(SWITCH | VALID, junk << 24 | 0x180 | junk);
		hand_run(1000, 100);
	}
	hand_end();
	assert_int_equal(desk.nr_rows, 1);
	assert_int_equal(desk.rows[0].context, 0x180);

	begin_with_context_mask(0);
	assert_refused(gpuperf_analysis_feed(desk.analysis, &hand.event), EOPNOTSUPP, "execlists");
	gpuperf_analysis_free(desk.analysis);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(totals_cover_the_span),
		cmocka_unit_test(an_interval_in_a_gap_has_a_row_and_no_values),
		cmocka_unit_test(adjacent_ranges_add_up_wherever_they_meet),
		cmocka_unit_test(a_gap_at_either_end_has_its_length_and_cause),
		cmocka_unit_test(a_long_silence_at_the_end_is_no_edge),
		cmocka_unit_test(results_go_on_while_a_gap_lasts),
		cmocka_unit_test(each_span_has_its_own_totals),
		cmocka_unit_test(a_region_in_a_gap_has_its_own_time),
		cmocka_unit_test(scaling_invents_no_counts_for_a_suspend),
		cmocka_unit_test(two_reports_of_one_moment_give_no_zero),
		cmocka_unit_test(stall_sampling_measures_idle_time_but_no_gap),
		cmocka_unit_test(idle_time_of_stall_sampling_is_divided),
		cmocka_unit_test(the_verdict_needs_no_metrics),
		cmocka_unit_test(a_repeated_id_is_a_context_only_if_the_gpu_is_busy),
		cmocka_unit_test(only_a_stable_id_names_a_context),
	};

	return cmocka_run_group_tests(tests, NULL, hand_release);
}
