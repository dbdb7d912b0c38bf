// SPDX-License-Identifier: GPL-2.0-only
/* A range of time gives the same results whether or not the reader passes over the rest. */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/gpr/format.h"
#include "support/desk.h"
#include "support/replay.h"

#define STEP_NS		100000000ULL
#define PERIOD_NS	640000ULL
#define RUN		156		/* reports in a step */
#define STEPS		700		/* so that the file has about nine sections */
#define SAMPLINGS	3

static struct synth gpu;
static struct gpuperf_sampling samplings[SAMPLINGS];
static struct desk_results whole;
static char path[32];

struct seen {
	uint64_t reports;
	uint64_t others;
	char notice[512];
};

static void add_moment(struct gpuperf_sink *recorder, size_t sampling,
		       enum gpuperf_event_type type, uint64_t step, uint16_t gap)
{
	uint64_t time_ns = SYNTH_START_NS + step * STEP_NS;
	const struct gpuperf_event event = {
		type, &samplings[sampling], 1, &time_ns, &time_ns, .gap = gap, .name = "mark",
	};

	assert_ok(gpuperf_sink_add(recorder, &event));
}

/* Random reports do not pack, so that few of them fill a section. */
static void add_step(struct gpuperf_sink *recorder, size_t sampling, uint64_t step, uint16_t gap)
{
	static uint64_t reports[RUN][32], seed;
	uint64_t times[RUN];
	const struct gpuperf_event event = {
		GPUPERF_EVENT_REPORTS, &samplings[sampling], RUN, times, times, reports,
		sizeof(reports[0]), .gap = gap, .missed = gap ? 1000 : 0,
	};

	for (size_t i = 0; i < RUN; i++) {
		times[i] = SYNTH_START_NS + step * STEP_NS + (i + 1) * PERIOD_NS;
		for (size_t word = 0; word < DESK_COUNT(reports[0]); word++)
			reports[i][word] = desk_random(&seed);
	}
	assert_ok(gpuperf_sink_add(recorder, &event));
}

/* Stream 0 runs throughout. Stream 1 is suspended for several sections, then changes its set. */
static void record(uint64_t last)
{
	struct gpuperf_sink *recorder = synth_recorder(strcpy(path, scratch_file()), 0, last);

	for (size_t i = 0; i < SAMPLINGS; i++) {
		samplings[i] = gpu.sampling;
		samplings[i].id = i;
		samplings[i].stream = !!i;
	}
	for (size_t i = 0; i < 2; i++) {
		add_moment(recorder, i, GPUPERF_EVENT_SAMPLING, 0, 0);
		add_moment(recorder, i, GPUPERF_EVENT_BEGIN, 0, 0);
	}
	for (uint64_t step = 0; step < STEPS; step++) {
		add_step(recorder, 0, step, 0);
		if (step % 90 == 5)
			add_moment(recorder, 0, GPUPERF_EVENT_MARKER, step + 1, 0);
		if (step == 450)
			add_moment(recorder, 2, GPUPERF_EVENT_SAMPLING, step, 0);
		if (step == 300)
			add_moment(recorder, 1, GPUPERF_EVENT_PROGRESS, step, GPUPERF_GAP_SUSPEND);
		if (step < 130 || step >= 600)
			add_step(recorder, 1 + (step >= 600), step,
				 step == 600 ? GPUPERF_GAP_RESET : 0);
	}
	for (size_t i = 0; i < 2; i++)
		add_moment(recorder, i, GPUPERF_EVENT_END, STEPS, 0);
	assert_ok(gpuperf_sink_finish(recorder));
	gpuperf_sink_close(recorder);
}

static struct seen analyse(uint64_t from_ns, uint64_t to_ns, bool sliced)
{
	const struct gpuperf_request request = {
		sizeof(request), .from_ns = sliced ? from_ns : 0, .to_ns = sliced ? to_ns : 0,
	};
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	struct seen seen = {};
	int ret;

	assert_ok(gpuperf_recording_open(path, &request, &source));
	desk_begin((struct gpuperf_query){ .from_ns = from_ns, .to_ns = to_ns });
	while ((ret = gpuperf_source_next(source, -1, &event)) > 0) {
		seen.reports += event->type == GPUPERF_EVENT_REPORTS ? event->count : 0;
		seen.others += event->type != GPUPERF_EVENT_REPORTS;
		desk_feed(*event);
	}
	assert_int_equal(ret, 0);
	desk_end();
	snprintf(seen.notice, sizeof(seen.notice), "%s", gpuperf_source_notice(source, 0) ?: "");
	gpuperf_source_close(source);
	return seen;
}

/* Returns the share of the reports that the slice read, in percent. */
static uint64_t compare(uint64_t from_step, uint64_t to_step)
{
	struct seen all = analyse(from_step * STEP_NS, to_step * STEP_NS, false), some;

	memcpy(&whole, &desk, sizeof(desk));
	some = analyse(from_step * STEP_NS, to_step * STEP_NS, true);
	assert_int_equal(some.others, all.others);
	/* A slice may say less, but nothing else. */
	assert_int_equal(!*some.notice, !*all.notice);
	assert_memory_equal(some.notice, all.notice, strlen(some.notice));
	assert_int_equal(desk.nr_rows, 2);
	assert_string_equal(desk.notices, whole.notices);
	assert_memory_equal(desk.rows, whole.rows, 2 * sizeof(*desk.rows));
	assert_memory_equal(desk.unmeasured_ns, whole.unmeasured_ns,
			    2 * sizeof(*desk.unmeasured_ns));
	for (size_t r = 0; r < 2; r++)
		for (size_t c = 0; c < desk.nr_columns; c++)
			assert_int_equal(desk.cells[r][c].value.integer,
					 whole.cells[r][c].value.integer);
	return 100 * some.reports / all.reports;
}

static void a_slice_reads_less_and_gives_the_same(void **state)
{
	struct bytes file;

	record(0);
	assert_in_range(compare(690, 0), 1, 70);
	assert_in_range(compare(0, 10), 1, 70);
	assert_in_range(compare(400, 410), 1, 90);

	/* A file that was cut ends in no index. */
	file = file_bytes(path);
	assert_int_equal(truncate(path, file.size * 3 / 4 + 3), 0);
	assert_in_range(compare(600, 0), 1, 75);
	free(file.data);
}

static void so_does_one_from_a_flight_recorder(void **state)
{
	record(28 << 20);
	assert_in_range(compare(400, 0), 1, 80);
}

/* What is kept starts after stream 1 fell silent, so stream 0 is alone in the first section. */
static void a_span_with_no_begin_keeps_its_start(void **state)
{
	record(26 << 20);
	assert_in_range(compare(360, 370), 1, 90);
	assert_in_range(desk.rows[0].reports, 10 * RUN - 2, 10 * RUN + 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_slice_reads_less_and_gives_the_same),
		cmocka_unit_test(so_does_one_from_a_flight_recorder),
		cmocka_unit_test(a_span_with_no_begin_keeps_its_start),
	};
	int failed;

	synth_init(&gpu, SYNTH_TGL, SYNTH_XML, "Plain");
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	synth_free(&gpu);
	return failed;
}
