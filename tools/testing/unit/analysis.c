// SPDX-License-Identifier: GPL-2.0-only
/* Dividing Intel reports: gaps, intervals, ranges, regions, contexts and sets that take turns. */

#include <errno.h>

#include <gpuperf/intel_formats.h>

#include "support/desk.h"

#define TIMER	GPUPERF_INTEL_REPORT_TIMER
#define SWITCH	GPUPERF_INTEL_REPORT_CONTEXT_SWITCH
#define VALID	GPUPERF_INTEL_REPORT_CONTEXT_VALID

#define COMMON(own) (COUNTER("Clocks", "uint64", "GPU_CLOCK 0 READ") \
		     COUNTER("Busy", "float", "A 0 READ 100 UMUL $Clocks FDIV") \
		     COUNTER("Time", "uint64", "GPU_TIME 0 READ") own)

static struct desk_sampling lanes[2];

/* A GPU that the test runs by hand, and the reports that it has not yet handed over. */
static struct gpu {
	uint64_t now, clocks, busy, work;
	struct gpuperf_event event;
	uint64_t times[1024];
	uint8_t reports[1024][256];
} gpu;

static void set_counters(uint64_t value)
{
	gpu.clocks = value;
	gpu.busy = value;
	gpu.work = value;
}

static int release(void **state)
{
	for (size_t i = 0; i < DESK_COUNT(lanes); i++) {
		gpuperf_set_free((struct gpuperf_set *)lanes[i].sampling.set);
		lanes[i].sampling.set = NULL;
	}
	return 0;
}

/* Every counter starts just short of its wrap. */
static void begin(const char *chip, struct gpuperf_query query)
{
	static const char *const counters[] = {
		COMMON(COUNTER("Work", "uint64", "A 32 READ")
		       COUNTER("Zero", "uint64", "B 0 READ")),
		COMMON(COUNTER("Other", "float", "A 32 READ 100 UMUL $Clocks FDIV")),
	};
	const struct gpuperf_gpu *chosen = desk_intel(chip, 0xf);
	struct gpuperf_set *set;

	release(NULL);
	for (size_t i = 0; i < DESK_COUNT(lanes); i++) {
		assert_ok(desk_counters(chosen, counters[i], &set));
		desk_sample(&lanes[i], chosen, set, 0);
	}
	gpu.now = 5000;
	set_counters(-1500);
	gpu.event = (struct gpuperf_event){ .type = GPUPERF_EVENT_REPORTS,
		.sampling = &lanes[0].sampling, .gpu_ticks = gpu.times, .time_ns = gpu.times,
		.reports = gpu.reports, .stride = sizeof(gpu.reports[0]) };
	desk_begin(query);
}

static void run(uint64_t ns, unsigned int load)
{
	gpu.now += ns;
	gpu.clocks += ns;
	gpu.busy += ns * load / 100;
	gpu.work += ns * load / 50;
}

static void report(uint32_t id, uint32_t context)
{
	const struct gpuperf_format *format = lanes[0].sampling.format;
	uint8_t *bytes = gpu.reports[gpu.event.count];

	desk_put(format, bytes, GPUPERF_FIELD_REPORT_ID, 0, id);
	desk_put(format, bytes, GPUPERF_FIELD_CONTEXT, 0, context);
	desk_put(format, bytes, GPUPERF_FIELD_CLOCK, 0, gpu.clocks);
	desk_put(format, bytes, GPUPERF_FIELD_A, 0, gpu.busy);
	desk_put(format, bytes, GPUPERF_FIELD_A, 32, gpu.work);
	gpu.times[gpu.event.count++] = gpu.now;
}

/* @count reports, each after a microsecond of load. */
static void steady(int count, unsigned int load)
{
	while (count--) {
		run(1000, load);
		report(TIMER, 0);
	}
}

/* Hand over the reports. The next ones follow this loss and gap. */
static void then(uint64_t lost, uint64_t missed, uint16_t gap)
{
	desk_feed(gpu.event);
	gpu.event.count = 0;
	gpu.event.lost = lost;
	gpu.event.missed = missed;
	gpu.event.gap = gap;
}

static void end(void)
{
	then(0, 0, 0);
	desk_end();
}

static void with_a_reset_and_a_loss(struct gpuperf_query query)
{
	begin("acmgt3", query);
	steady(11, 50);
	then(0, 3, GPUPERF_GAP_RESET);
	run(3000, 100);
	set_counters(0);
	steady(6, 50);
	then(2, 0, 0);
	run(2000, 50);
	steady(1, 50);
	then(0, 0, GPUPERF_GAP_OVERFLOW);
	end();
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
	begin("acmgt3", (struct gpuperf_query){ .interval_ns = 300000, .metrics = "work" });
	steady(701, 50);
	end();
	assert_int_equal(desk.nr_rows, 3);
	assert_int_equal(desk.nr_columns, 1);
	assert_int_equal(desk_integer(0, "Work"), 300000);
	assert_int_equal(desk.rows[1].start_ns, 306000);
	assert_int_equal(desk.rows[1].reports, 300);
	assert_int_equal(desk_integer(2, "Work"), 100000);

	begin("acmgt3", (struct gpuperf_query){ .from_ns = 1500, .to_ns = 7500 });
	steady(11, 50);
	end();
	assert_int_equal(desk.rows[0].reports, 6);
	assert_int_equal(desk.rows[0].elapsed_ns, 6000);
	assert_int_equal(desk_integer(0, "Work"), 6000);
}

static void mark(const char *name)
{
	desk_feed((struct gpuperf_event){ .type = GPUPERF_EVENT_MARKER, .count = 1, .name = name,
		  .sampling = gpu.event.sampling, .time_ns = &gpu.now, .gpu_ticks = &gpu.now });
	report(0, 77);
}

static void regions_run_from_marker_to_marker(void **state)
{
	begin("acmgt3", (struct gpuperf_query){ .flags = GPUPERF_QUERY_REGIONS });
	mark("draw");
	steady(2, 100);
	run(500, 100);
	mark("wait");
	steady(3, 10);
	mark("end");
	end();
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
		begin(dg2 ? "acmgt3" : "tglgt2",
		      (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
		for (int lap = 0; lap < 10; lap++) {
			report(SWITCH | VALID, 0x80);
			run(2000, 100);
			report(SWITCH | VALID, 0x100);
			run(1000, 100);
			report(dg2 ? GPUPERF_INTEL_REPORT_MMIO : TIMER | VALID, dg2 ? 77 : 0x100);
			run(2000, 100);
			report(dg2 ? TIMER : TIMER | VALID, 0x100);
			run(2000, 100);
			report(SWITCH, 0x100);
			run(1000, 0);
			report(TIMER, 0x100);
			run(2000, 0);
		}
		report(TIMER, 0x100);
		end();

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
	begin("tglgt2", (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
	report(TIMER | VALID, 1);
	run(1000, 100);
	report(TIMER | VALID, 1);
	then(4, 0, 0);
	run(5000, 100);
	report(TIMER | VALID, 1);
	end();
	assert_int_equal(desk_integer(0, "Clocks"), 1000);
	assert_int_equal(desk.rows[1].owner, GPUPERF_OWNER_UNKNOWN);
	assert_int_equal(desk_integer(1, "Clocks"), 5000);

	begin("tglgt2", (struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
	lanes[0].unit.flags = 0;
	assert_refused(gpuperf_analysis_feed(desk.analysis, &gpu.event), EOPNOTSUPP,
		       "no context ids");
	gpuperf_analysis_free(desk.analysis);
}

static void a_still_clock_is_not_a_zero(void **state)
{
	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		begin("acmgt3", (struct gpuperf_query){ .flags = flags });
		for (int i = 0; i < 5; i++, gpu.now += 1000)
			report(TIMER, 0);
		end();
		assert_int_equal(desk_cell(0, "Work")->state, GPUPERF_VALUE_NOT_COUNTING);
		assert_int_equal(desk.rows[0].problems, 1 << GPUPERF_VALUE_NOT_COUNTING);
	}

	begin("acmgt3", (struct gpuperf_query){ 0 });
	steady(4, 0);
	gpu.now += 1000;
	report(TIMER, 0);
	end();
	assert_int_equal(desk_integer(0, "Work"), 0);
	assert_true(desk_cell(0, "Work")->share == 0.75);
	assert_int_equal(desk.rows[0].problems, 1 << GPUPERF_VALUE_NOT_COUNTING);
}

/* Four cores can fill A32 in 1.07 s, and the clock wraps in 4.29 s. */
static void a_total_that_may_have_wrapped_is_withheld(void **state)
{
	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		begin("acmgt3", (struct gpuperf_query){ .flags = flags });
		steady(2, 100);
		run(3 * DESK_HZ, 100);
		report(TIMER, 0);
		end();
		assert_int_equal(desk_cell(flags, "Work")->state, GPUPERF_VALUE_WRAPPED);
		assert_true(desk_real(flags, "Busy") == 100);
	}

	begin("acmgt3", (struct gpuperf_query){ 0 });
	report(TIMER, 0);
	run(1ULL << 33, 100);
	report(TIMER, 0);
	end();
	assert_int_equal(desk_cell(0, "Clocks")->state, GPUPERF_VALUE_WRAPPED);
	assert_int_equal(desk_integer(0, "Time"), 1ULL << 33);
	lanes[0].sampling.period_ns = 1ULL << 33;
	assert_non_null(strstr(gpuperf_state_advice(GPUPERF_VALUE_WRAPPED, &lanes[0].sampling),
			       "the longest safe period is 1.073s"));
}

/* At a count for each of four cores, A32 has room for (2^32 - 1) / 4 clocks. */
static void the_longest_safe_interval_is_exact(void **state)
{
	const uint64_t longest = 1073741823;

	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		for (uint64_t ns = longest; ns <= longest + 1; ns++) {
			begin("acmgt3", (struct gpuperf_query){ .flags = flags });
			report(TIMER, 0);
			run(ns, 200);
			report(TIMER, 0);
			end();
			if (ns == longest)
				assert_int_equal(desk_integer(0, "Work"), 0xfffffffc);
			else
				assert_int_equal(desk_cell(0, "Work")->state,
						 GPUPERF_VALUE_WRAPPED);
		}
	}
}

/* Each set counts for 4 us, under its own load, and a switch takes 1 us. */
static void take_turns(struct gpuperf_query query)
{
	begin("acmgt3", query);
	desk_feed((struct gpuperf_event){ .sampling = &lanes[0].sampling });
	desk_feed((struct gpuperf_event){ .sampling = &lanes[1].sampling });
	for (int turn = 0; turn < 4; turn++) {
		gpu.event.sampling = &lanes[turn % 2].sampling;
		steady(5, turn % 2 ? 90 : 10);
		then(0, 0, turn < 3 ? GPUPERF_GAP_SWITCH : 0);
	}
	end();
}

static void counts_are_scaled_and_ratios_are_not(void **state)
{
	take_turns((struct gpuperf_query){ 0 });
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
		begin("acmgt3", (struct gpuperf_query){ 0 });
		desk_feed((struct gpuperf_event){ .sampling = &lanes[0].sampling });
		desk_feed((struct gpuperf_event){ .sampling = &lanes[1].sampling });
		steady(3, 0);
		gpu.work += events;
		steady(1, 0);
		then(0, 0, GPUPERF_GAP_SWITCH);
		gpu.event.sampling = &lanes[1].sampling;
		steady(2, 0);
		end();
		assert_int_equal(desk_cell(0, "Work")->value.integer, events + 1);
	}
}

static void unmeasured_is_not_zero(void **state)
{
	take_turns((struct gpuperf_query){ .interval_ns = 2000 });
	assert_int_equal(desk_integer(0, "Zero"), 0);
	assert_int_equal(desk_cell(0, "Other")->state, GPUPERF_VALUE_UNMEASURED);
	assert_true(desk_cell(0, "Other")->share == 0);
	assert_int_equal(desk_cell(3, "Zero")->state, GPUPERF_VALUE_UNMEASURED);
	assert_true(desk_real(3, "Other") == 180);
}

static void an_unknown_metric_is_refused(void **state)
{
	begin("acmgt3", (struct gpuperf_query){ .metrics = "Busy,Wrok" });
	desk_feed(gpu.event);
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

	return cmocka_run_group_tests(tests, NULL, release);
}
