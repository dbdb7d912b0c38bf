// SPDX-License-Identifier: GPL-2.0-only
/* Reading one set of a recording in which sets took turns. */

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "support/replay.h"

#define PERIOD_NS 640000

#define after(cause) ((struct gpuperf_event){ .gap = GPUPERF_GAP_##cause })

static int check_causes(const struct gpuperf_result *result, void *data)
{
	uint64_t ns[16] = {};

	for (size_t i = 0; i < result->nr_unmeasured; i++)
		ns[__builtin_ctz(result->unmeasured[i].cause)] = result->unmeasured[i].ns;
	assert_int_equal(result->rows->elapsed_ns, 89 * PERIOD_NS);
	assert_int_equal(result->rows->measured_ns, (9 + 9 + 4) * PERIOD_NS);
	assert_int_equal(ns[__builtin_ctz(GPUPERF_GAP_SUSPEND)], (50 - 19) * PERIOD_NS);
	assert_int_equal(ns[__builtin_ctz(GPUPERF_GAP_RESET)], (85 - 79) * PERIOD_NS);
	assert_int_equal(ns[__builtin_ctz(GPUPERF_GAP_SWITCH)], 3 * 10 * PERIOD_NS);
	++*(int *)data;
	return 0;
}

static void record_turns(const char *path)
{
	struct gpuperf_recorder *recorder = synth_recorder(path, 0, 0);
	struct synth plain, work;

	synth_init(&plain, SYNTH_TGL, SYNTH_XML, "Plain");
	synth_init(&work, SYNTH_TGL, SYNTH_XML, "Work");
	work.sampling.id = 1;
	synth_announce(&plain, recorder);
	synth_announce(&work, recorder);
	synth_reports(&plain, recorder, 0, 10, (struct gpuperf_event){});
	synth_reports(&work, recorder, 10, 10, after(SWITCH));
	synth_reports(&work, recorder, 50, 10, after(SUSPEND));
	synth_reports(&plain, recorder, 60, 10, after(SWITCH));
	synth_reports(&work, recorder, 70, 10, after(SWITCH));
	synth_reports(&plain, recorder, 85, 5, after(RESET));
	synth_finish(recorder);
	synth_free(&plain);
	synth_free(&work);
}

static void other_turns_do_not_lengthen_a_suspend_or_reset(void **state)
{
	const struct gpuperf_request request = { .size = sizeof(request), .sets = "Plain" };
	const struct gpuperf_query query = { .size = sizeof(query) };
	const char *path = scratch_file();
	struct gpuperf_analysis *analysis;
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	int results = 0, ret;

	record_turns(path);
	assert_int_equal(gpuperf_recording_open(path, &request, &source), 0);
	assert_int_equal(gpuperf_analysis_new(&query, check_causes, &results, &analysis), 0);
	while ((ret = gpuperf_source_next(source, -1, &event)) > 0)
		assert_int_equal(gpuperf_analysis_feed(analysis, event), 0);
	assert_int_equal(ret, 0);
	assert_int_equal(gpuperf_analysis_flush(analysis), 0);
	assert_int_equal(results, 1);
	gpuperf_analysis_free(analysis);
	gpuperf_source_close(source);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(other_turns_do_not_lengthen_a_suspend_or_reset),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
