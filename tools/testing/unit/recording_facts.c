// SPDX-License-Identifier: GPL-2.0-only
/* What a recording holds beside its reports. */

#include <stdio.h>
#include <stdlib.h>

#include "support/desk.h"
#include "support/replay.h"

#define MANY		2500
#define UNKNOWN_KIND	0xfff0

static struct synth gpu;

static void expect_facts(const char *path, const struct gpuperf_fact *expected, size_t count)
{
	const struct gpuperf_request request = { sizeof(request), .devices = "all" };
	const struct gpuperf_fact *end = expected + count;
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	int ret;

	assert_ok(gpuperf_recording_open(path, &request, &source));
	while ((ret = gpuperf_source_next(source, -1, &event)) > 0) {
		for (size_t i = 0; event->type == GPUPERF_EVENT_FACTS && i < event->count; i++) {
			assert_true(expected < end);
			assert_memory_equal(&event->facts[i], expected,
					    offsetof(struct gpuperf_fact, text));
			assert_string_equal(event->facts[i].text, expected->text ?: "");
			expected++;
		}
	}
	assert_int_equal(ret, 0);
	assert_ptr_equal(expected, end);
	gpuperf_source_close(source);
}

static void facts_of_any_kind_come_back_in_order(void **state)
{
	static const char * const texts[] = { NULL, "", "a \"name\"\n" };
	static struct gpuperf_fact facts[MANY];
	const char *path = scratch_file();
	struct gpuperf_sink *recorder = synth_recorder(path, 0, 0);
	uint64_t seed = 1;

	for (size_t i = 0; i < MANY; i++) {
		facts[i] = (struct gpuperf_fact){
			desk_random(&seed), UNKNOWN_KIND + i % 5, i % 2, i, .text = texts[i % 3],
		};
		desk_scramble(facts[i].values, i % 9 * sizeof(uint64_t), &seed);
	}
	synth_announce(&gpu, recorder);
	synth_facts(&gpu, recorder, facts, 1);
	synth_reports(&gpu, recorder, 0, 10, (struct gpuperf_event){});
	synth_facts(&gpu, recorder, facts + 1, MANY - 1);
	synth_finish(recorder);
	expect_facts(path, facts, MANY);
}

static void a_flight_recorder_keeps_the_facts_that_still_hold(void **state)
{
	const struct gpuperf_fact facts[] = {
		{ 1, UNKNOWN_KIND, GPUPERF_FACT_LASTING, 7, .text = "renamed later" },
		{ 2, UNKNOWN_KIND, 0, 7, .text = "of its moment" },
		{ 3, UNKNOWN_KIND, GPUPERF_FACT_LASTING, 8, .text = "another id" },
		{ 4, UNKNOWN_KIND + 1, GPUPERF_FACT_LASTING, 7, .text = "another kind" },
		{ 5, UNKNOWN_KIND, GPUPERF_FACT_LASTING, 7, .text = "the new name" },
		{ 6, UNKNOWN_KIND, 0, 7, .text = "recent" },
	};
	const char *path = scratch_file();
	struct gpuperf_sink *recorder = synth_recorder(path, 0, 64 << 10);

	synth_announce(&gpu, recorder);
	synth_facts(&gpu, recorder, facts, 5);
	synth_reports(&gpu, recorder, 0, 20000, (struct gpuperf_event){});
	synth_facts(&gpu, recorder, facts + 5, 1);
	synth_finish(recorder);
	expect_facts(path, facts + 2, 4);
}

/* Report 100 comes after an hour's suspend, which the stream's clock does not count. */
static void dates_follow_a_jump_of_the_wall_clock(void **state)
{
	const struct gpuperf_origin origin = { 86400 * DESK_HZ, SYNTH_START_NS };
	const struct gpuperf_fact jump = {
		synth_time_ns(&gpu, 100), GPUPERF_FACT_WALL_CLOCK,
		.values = { origin.wall_ns + 3600 * DESK_HZ + 100 * 640000ULL },
	};
	const struct gpuperf_output_options options = {
		sizeof(options), GPUPERF_OUTPUT_JSON, GPUPERF_OUTPUT_WALL_CLOCK,
		.path = scratch_file(), .interval_ns = 150 * 640000ULL,
	};
	struct gpuperf_sink *output;
	struct bytes text;

	gpu.sampling.origin = &origin;
	assert_ok(gpuperf_output_open(&options, &output));
	synth_announce(&gpu, output);
	synth_reports(&gpu, output, 0, 100, (struct gpuperf_event){});
	synth_facts(&gpu, output, &jump, 1);
	synth_reports(&gpu, output, 100, 100, (struct gpuperf_event){ .gap = GPUPERF_GAP_SUSPEND });
	synth_finish(output);
	gpu.sampling.origin = NULL;

	text = file_bytes(options.path);
	bytes_append(&text, "", 1);
	assert_non_null(strstr((char *)text.data, "\"time\":\"1970-01-02T00:00:00.000000Z\""));
	assert_non_null(strstr((char *)text.data, "\"time\":\"1970-01-02T01:00:00.096000Z\""));
	free(text.data);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(facts_of_any_kind_come_back_in_order),
		cmocka_unit_test(a_flight_recorder_keeps_the_facts_that_still_hold),
		cmocka_unit_test(dates_follow_a_jump_of_the_wall_clock),
	};
	int failed;

	synth_init(&gpu, SYNTH_TGL, SYNTH_XML, "Plain");
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	synth_free(&gpu);
	return failed;
}
