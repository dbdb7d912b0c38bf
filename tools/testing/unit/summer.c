// SPDX-License-Identifier: GPL-2.0-only
/* Summed or not, a stream gives the same results: for each interval, region and context. */

#include <stdlib.h>

#include <gpuperf/intel_formats.h>

#include "capture/summer.h"
#include "support/desk.h"

#define SAMPLE_NS	1000ULL
#define PERIOD_NS	(50 * SAMPLE_NS)
#define ORIGIN_NS	1000000007ULL
#define MAX_RUN		300
#define STRIDE		296
#define ROUNDS		12

static struct desk_sampling unit;
static struct desk_results expected;

/* A stream on its way to the desk, through a summer or past it. */
static struct {
	struct gp_summer *summer;
	uint64_t seed;
	uint64_t now_ns;
	uint64_t clock;
	uint64_t level;
	uint32_t context;
	bool still;
	uint64_t reports;
	uint64_t last_report_ns;
	uint64_t end_ns;
} stream;

static uint64_t below(uint64_t limit)
{
	return (desk_random(&stream.seed) >> 20) % limit;
}

static void deliver(const struct gpuperf_event *event)
{
	if (event->type == GPUPERF_EVENT_REPORTS && event->count) {
		stream.reports += event->count;
		stream.last_report_ns = event->time_ns[event->count - 1];
	}
	if (event->type == GPUPERF_EVENT_END)
		stream.end_ns = *event->time_ns;
	desk_feed(*event);
}

static void send(struct gpuperf_event event)
{
	event.sampling = &unit.sampling;
	if (!stream.summer) {
		deliver(&event);
		return;
	}
	assert_ok(gp_summer_add(stream.summer, &event));
	while (gp_summer_take(stream.summer, &event))
		deliver(&event);
}

static void send_moment(enum gpuperf_event_type type, uint16_t gap)
{
	uint64_t now_ns = stream.now_ns;

	send((struct gpuperf_event){ type, NULL, 1, &now_ns, &now_ns, .gap = gap, .name = "mark" });
}

static void fill_spm(uint8_t *sample, uint64_t ns)
{
	for (size_t i = 0; i < unit.sampling.nr_placements; i++) {
		const struct gpuperf_placement *p = &unit.placements[i];
		bool wide = p->counter.flags & GPUPERF_COUNTER_32BIT;
		uint32_t value = below(3000) ? below(wide ? 1 << 30 : UINT16_MAX) : UINT32_MAX;

		if (p->counter.block == GPUPERF_BLOCK_CPG)
			value = ns;
		if (p->counter.flags & GPUPERF_COUNTER_LEVEL)
			value = below(64);
		value = stream.still ? 0 : value;
		memcpy(sample + p->offset, &value, 2);
		if (wide)
			memcpy(sample + p->high_offset, (uint8_t *)&value + 2, 2);
	}
}

static void fill_intel(uint8_t *report, uint64_t ns)
{
	bool switches = !below(150);

	stream.clock += stream.still ? 0 : ns;
	stream.level += stream.still ? 0 : below(ns);
	stream.context = switches ? below(4) : stream.context;
	desk_put(&unit.format, report, GPUPERF_FIELD_REPORT_ID, 0,
		 (switches ? GPUPERF_INTEL_REPORT_CONTEXT_SWITCH : GPUPERF_INTEL_REPORT_TIMER) |
		 (stream.context ? GPUPERF_INTEL_REPORT_CONTEXT_VALID : 0));
	desk_put(&unit.format, report, GPUPERF_FIELD_CONTEXT, 0, stream.context);
	desk_put(&unit.format, report, GPUPERF_FIELD_CLOCK, 0, stream.clock);
	desk_put(&unit.format, report, GPUPERF_FIELD_A, 1, stream.level);
}

static void send_samples(size_t count, struct gpuperf_event event)
{
	static uint8_t samples[MAX_RUN][STRIDE];
	static uint64_t times[MAX_RUN];

	for (size_t i = 0; i < count; i++) {
		uint64_t ns = SAMPLE_NS + below(SAMPLE_NS);

		stream.now_ns += ns;
		times[i] = stream.now_ns;
		stream.still ^= !below(stream.still ? 20 : 1500);
		(unit.format.id == GPUPERF_FORMAT_SPM ? fill_spm : fill_intel)(samples[i], ns);
	}
	event.type = GPUPERF_EVENT_REPORTS;
	event.count = count;
	event.gpu_ticks = times;
	event.time_ns = times;
	event.reports = samples;
	event.stride = STRIDE;
	send(event);
}

static void begin(struct gpuperf_query query, uint64_t seed, uint64_t period_ns)
{
	memset(&stream, 0, sizeof(stream));
	stream.seed = seed;
	stream.now_ns = ORIGIN_NS;
	stream.level = UINT32_MAX - 1000000;
	stream.clock = stream.level;
	stream.summer = period_ns ? gp_summer_new(period_ns) : NULL;
	if (period_ns)
		assert_int_equal(gp_summer_announce(stream.summer, &unit.sampling)->period_ns,
				 period_ns);
	desk_begin(query);
	send_moment(GPUPERF_EVENT_BEGIN, 0);
	stream.now_ns += 2 * SAMPLE_NS;
}

static void end(void)
{
	stream.now_ns += SAMPLE_NS / 2;
	send_moment(GPUPERF_EVENT_END, 0);
	desk_end();
	gp_summer_free(stream.summer);
}

static void play(struct gpuperf_query query, uint64_t seed, uint64_t period_ns)
{
	begin(query, seed, period_ns);
	for (int step = 0; step < 30; step++) {
		struct gpuperf_event before = {};
		unsigned int trouble = step ? below(12) : 11;

		if (trouble < 3)
			stream.now_ns += (3 + below(200)) * SAMPLE_NS;
		if (trouble == 0)
			before.lost = 1 + below(100);
		else if (trouble == 1)
			before = (struct gpuperf_event){ .gap = GPUPERF_GAP_RESET, .missed = 9 };
		else if (trouble == 2)
			send_moment(GPUPERF_EVENT_PROGRESS, GPUPERF_GAP_SUSPEND);
		else if (trouble == 3)
			send_moment(GPUPERF_EVENT_CLOCK, 0);
		stream.now_ns += trouble == 4;
		if (trouble == 4)
			send_moment(GPUPERF_EVENT_MARKER, 0);
		before.flags = trouble == 5 ? GPUPERF_RECORD_SATURATED : 0;
		send_samples(1 + below(MAX_RUN), before);
	}
	end();
}

static void expect_same_results(void)
{
	assert_int_equal(desk.nr_rows, expected.nr_rows);
	for (size_t r = 0; r < desk.nr_rows; r++) {
		desk.rows[r].reports = expected.rows[r].reports;
		assert_memory_equal(&desk.rows[r], &expected.rows[r], sizeof(desk.rows[r]));
		assert_memory_equal(desk.unmeasured_ns[r], expected.unmeasured_ns[r],
				    sizeof(desk.unmeasured_ns[r]));
		for (size_t c = 0; c < desk.nr_columns; c++) {
			assert_int_equal(desk.cells[r][c].state, expected.cells[r][c].state);
			assert_int_equal(desk.cells[r][c].value.integer,
					 expected.cells[r][c].value.integer);
		}
	}
}

/* Returns the problems that the streams had between them. */
static uint64_t compare_streams(uint32_t flags)
{
	const struct gpuperf_query queries[] = {
		{ .flags = flags, .interval_ns = 3 * PERIOD_NS },
		{ .flags = flags | GPUPERF_QUERY_REGIONS },
	};
	uint64_t problems = 0;

	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		uint64_t samples;

		play(queries[seed % 2], seed, 0);
		memcpy(&expected, &desk, sizeof(desk));
		samples = stream.reports;
		problems |= desk.total.problems;

		play(queries[seed % 2], seed, PERIOD_NS);
		expect_same_results();
		assert_in_range(stream.reports, samples / 40, samples / 15);
	}
	return problems;
}

/* Two instances each of a narrow counter, a wide one, and one with @third_flags. */
static struct gpuperf_set *sample_spm(uint16_t third_flags)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	struct gpuperf_catalog *catalog;

	assert_ok(gpuperf_catalog_open(desk_amd(1100), 0, NULL, &catalog));
	assert_ok(gpuperf_catalog_cover(catalog, 0, "GL2C:0x1,GL2C:0x2,GL2C:0x3", sets));
	gpuperf_catalog_close(catalog);
	desk_sample(&unit, desk_amd(1100), sets[0], 2);
	for (size_t i = 0; i < unit.sampling.nr_placements; i++) {
		struct gpuperf_placement *p = &unit.placements[i];

		p->counter.flags = p->counter.event == 2 ? GPUPERF_COUNTER_32BIT :
				   p->counter.event == 3 ? third_flags : 0;
		p->offset = 8 + 2 * i;
		p->high_offset = 40 + 2 * i;
	}
	unit.format.report_size = 64;
	return sets[0];
}

static void spm_sums_give_what_the_samples_do(void **state)
{
	struct gpuperf_set *set = sample_spm(0);

	assert_int_equal(compare_streams(GPUPERF_QUERY_PER_INSTANCE),
			 1 << GPUPERF_VALUE_SATURATED | 1 << GPUPERF_VALUE_NOT_COUNTING);
	gpuperf_set_free(set);
}

static void so_do_levels(void **state)
{
	struct gpuperf_set *set = sample_spm(GPUPERF_COUNTER_32BIT | GPUPERF_COUNTER_LEVEL);

	compare_streams(GPUPERF_QUERY_PER_INSTANCE);
	gpuperf_set_free(set);
}

static void intel_reports_are_thinned_and_keep_their_contexts(void **state)
{
	static const char * const chips[] = { "tglgt2", "acmgt3" };

	for (size_t i = 0; i < DESK_COUNT(chips); i++) {
		const struct gpuperf_gpu *gpu = desk_intel(chips[i], 0x3f);
		struct gpuperf_set *set;

		assert_ok(desk_counters(gpu, COUNTER("One", "uint64", "A 1 READ"), &set));
		desk_sample(&unit, gpu, set, 1);
		assert_int_equal(compare_streams(GPUPERF_QUERY_PER_CONTEXT),
				 1 << GPUPERF_VALUE_NOT_COUNTING);
		gpuperf_set_free(set);
	}
}

/* A word's sum has 32 bits, and this period holds more samples than those can take. */
static void a_long_period_does_not_overflow(void **state)
{
	struct gpuperf_set *set = sample_spm(0);
	static uint8_t sample[64];
	static uint64_t times[70000];

	memset(sample, 0xfe, sizeof(sample));
	begin((struct gpuperf_query){}, 0, DESK_HZ);
	for (size_t i = 0; i < DESK_COUNT(times); i++)
		times[i] = stream.now_ns += SAMPLE_NS;
	send((struct gpuperf_event){
		GPUPERF_EVENT_REPORTS, NULL, DESK_COUNT(times), times, times, sample,
	});
	end();
	assert_int_equal(stream.reports, 2);
	assert_int_equal(desk_integer(0, "GL2C:0x1"), 2 * 70000ULL * 0xfefe);
	assert_int_equal(desk_integer(0, "GL2C:0x2"), 2 * 70000ULL * 0xfefefefe);
	gpuperf_set_free(set);
}

static void cuts_and_a_limit_close_reports(void **state)
{
	static const uint64_t cuts_us[] = { 400, 100, 300, 200, 500 };
	struct gpuperf_set *set = sample_spm(0);

	begin((struct gpuperf_query){ .flags = GPUPERF_QUERY_EACH }, 1, DESK_HZ);
	gp_summer_limit(stream.summer, 5);
	for (size_t i = 0; i < DESK_COUNT(cuts_us); i++)
		assert_ok(gp_summer_cut(stream.summer, ORIGIN_NS + cuts_us[i] * SAMPLE_NS));
	send_samples(MAX_RUN, (struct gpuperf_event){});
	send_samples(MAX_RUN, (struct gpuperf_event){});
	assert_true(gp_summer_is_done(stream.summer));
	end();

	assert_int_equal(stream.reports, 5);
	assert_int_equal(stream.end_ns, stream.last_report_ns);
	assert_int_equal(desk.nr_rows, 4);
	for (size_t r = 0; r < 4; r++)
		assert_in_range(ORIGIN_NS + (r + 1) * 100 * SAMPLE_NS - desk.rows[r].end_ns, 0,
				2 * SAMPLE_NS);
	gpuperf_set_free(set);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spm_sums_give_what_the_samples_do),
		cmocka_unit_test(so_do_levels),
		cmocka_unit_test(intel_reports_are_thinned_and_keep_their_contexts),
		cmocka_unit_test(a_long_period_does_not_overflow),
		cmocka_unit_test(cuts_and_a_limit_close_reports),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
