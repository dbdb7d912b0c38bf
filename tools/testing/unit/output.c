// SPDX-License-Identifier: GPL-2.0-only
/* The writers, given names that would be code to a terminal, a spreadsheet or a parser. */

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <jansson.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gpuperf/sheet.h"
#include "metrics/usage.h"
#include "support/replay.h"

#define NASTY "=a\"b,\\<script>\033[2J\n"

static char text[1 << 16];

static const char *sheet_as(enum gpuperf_output_format format)
{
	static const char * const columns[] = { "name", "n", "x", "on", NULL };
	struct sheet *sheet = sheet_new(columns);
	FILE *file = fmemopen(text, sizeof(text), "w");

	sheet_text(sheet, NASTY);
	sheet_count(sheet, UINT64_MAX);
	sheet_real(sheet, NAN);
	sheet_flag(sheet, 1);
	sheet_text(sheet, "\u00e9\xff");
	assert_int_equal(sheet_write(sheet, format, 80, file), -EINVAL);
	sheet_count(sheet, 0);
	sheet_real(sheet, 1.126);
	sheet_flag(sheet, 0);

	assert_int_equal(sheet_write(sheet, format, 80, file), 0);
	sheet_free(sheet);
	fclose(file);
	return text;
}

static void sheets_keep_text_as_text(void **state)
{
	assert_string_equal(sheet_as(GPUPERF_OUTPUT_CSV),
			    "name,n,x,on\n"
			    "\"'=a\"\"b,\\<script>\\x1b[2J\\x0a\",18446744073709551615,,true\n"
			    "\u00e9\\xff,0,1.126,false\n");
	assert_string_equal(sheet_as(GPUPERF_OUTPUT_JSON),
			    "[\n{\"name\":\"=a\\\"b,\\\\<script>\\u001B[2J\\n\",\"n\":18446744073709551615,\"x\":null,\"on\":true},\n"
			    "{\"name\":\"\\u00E9\\\\xff\",\"n\":0,\"x\":1.126,\"on\":false}\n]\n");
	assert_string_equal(sheet_as(GPUPERF_OUTPUT_TABLE),
			    "name                                          n     x  on\n"
			    "=a\"b,\\<script>\\x1b[2J\\x0a  18446744073709551615     -  yes\n"
			    "\u00e9\\xff                                         0  1.13  no\n");
}

/* Write the results of @count reports from a GPU whose every name is NASTY. */
static int results_as(enum gpuperf_output_format format, uint64_t count)
{
	char path[32];
	struct gpuperf_output_options options = { sizeof(options), format, .path = path };
	struct gpuperf_event event = { .type = GPUPERF_EVENT_SAMPLING };
	int fd = memfd_create("results", 0), ret;
	struct gpuperf_output *output;
	uint64_t report[32], ticks, time;
	struct synth gpu;

	synth_init(&gpu, SYNTH_TGL, NULL, "RenderBasic");
	snprintf(gpu.info.platform, GPUPERF_NAME_SIZE, NASTY);
	snprintf(gpu.unit.name, GPUPERF_NAME_SIZE, NASTY);
	snprintf(gpu.sampling.label, GPUPERF_LABEL_SIZE, NASTY);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	event.sampling = &gpu.sampling;

	assert_int_equal(gpuperf_output_open(&options, &output), 0);
	assert_int_equal(gpuperf_output_add(output, &event), 0);
	event = (struct gpuperf_event){ GPUPERF_EVENT_REPORTS, &gpu.sampling, 1, &ticks, &time,
					report, sizeof(report) };
	for (uint64_t i = 0; i < count; i++) {
		ticks = synth_ticks(&gpu, i);
		time = synth_time_ns(&gpu, i);
		synth_report(&gpu, i, report);
		assert_int_equal(gpuperf_output_add(output, &event), 0);
	}
	ret = gpuperf_output_finish(output);
	gpuperf_output_close(output);
	synth_free(&gpu);

	memset(text, 0, sizeof(text));
	assert_true(read(fd, text, sizeof(text) - 1) > 0);
	close(fd);
	return ret;
}

static void results_keep_text_as_text(void **state)
{
	static const char * const spellings[] = {
		[GPUPERF_OUTPUT_TABLE] = "(simulated =a\"b,\\<script>\\x1b[2J\\x0a)",
		[GPUPERF_OUTPUT_CSV] = "\n0,\"'=a\"\"b,\\<script>\\x1b[2J\\x0a\",true,",
		[GPUPERF_OUTPUT_JSON] = "\"sets\":[\"=a\\\"b,\\\\<script>\\u001B[2J\\n\"]",
		[GPUPERF_OUTPUT_OPENMETRICS] = "unit=\"=a\\\"b,\\\\<script>\\\\x1b[2J\\\\x0a\"",
	};

	for (int format = 0; format <= GPUPERF_OUTPUT_OPENMETRICS; format++) {
		assert_int_equal(results_as(format, 3), 0);
		assert_non_null(strstr(text, spellings[format]));
		assert_null(strchr(text, '\033'));
	}
}

static void json_totals_have_the_promised_fields(void **state)
{
	json_int_t reports, lost, elapsed, clocks;
	json_t *totals;

	assert_int_equal(results_as(GPUPERF_OUTPUT_JSON, 11), 0);
	totals = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
	assert_int_equal(json_unpack(totals, "{sI sI sI s{sI}}", "reports", &reports, "lost", &lost,
				     "elapsed_ns", &elapsed, "metrics", "GpuCoreClocks", &clocks),
			 0);
	assert_int_equal(reports, 11);
	assert_int_equal(lost, 0);
	/* Ten periods of 12,288 ticks at 19.2 MHz. */
	assert_int_equal(elapsed, 6400000);
	assert_int_equal(clocks, 122880 * SYNTH_CLOCKS_PER_TICK);
	json_decref(totals);
}

static void one_report_measures_nothing(void **state)
{
	assert_int_equal(results_as(GPUPERF_OUTPUT_JSON, 1), -ENODATA);
	assert_non_null(strstr(text, "\"GpuBusy\":null"));
	assert_int_equal(results_as(GPUPERF_OUTPUT_OPENMETRICS, 1), -ENODATA);
	assert_null(strstr(text, "gpuperf_value"));
}

static void options_may_come_from_another_release(void **state)
{
	struct {
		struct gpuperf_output_options options;
		uint64_t newer;
	} larger = { .options.size = sizeof(larger), .newer = 1 };
	struct gpuperf_output *output;

	assert_int_equal(gpuperf_output_open(&larger.options, &output), -E2BIG);
	larger.newer = 0;
	assert_int_equal(gpuperf_output_open(&larger.options, &output), 0);
	gpuperf_output_close(output);
	larger.options.size = 0;
	assert_int_equal(gpuperf_output_open(&larger.options, &output), -EINVAL);
}

/* Three reports of the drm unit, in which each counter gains its number and one. */
static void add_usage_reports(struct synth *gpu, struct gpuperf_sink *sink)
{
	uint64_t report[GP_USAGE_COUNTERS], ticks, time;
	const struct gpuperf_event event = {
		GPUPERF_EVENT_REPORTS, &gpu->sampling, 1, &ticks, &time, report, sizeof(report)
	};

	synth_announce(gpu, sink);
	for (uint64_t i = 0; i < 3; i++) {
		ticks = synth_ticks(gpu, i);
		time = synth_time_ns(gpu, i);
		for (size_t c = 0; c < GP_USAGE_COUNTERS; c++)
			report[c] = i * (c + 1);
		assert_int_equal(gpuperf_sink_add(sink, &event), 0);
	}
	synth_finish(sink);
}

static json_t *page_element(const char *path, const char *start)
{
	struct bytes page = file_bytes(path);
	const char *at = memmem(page.data, page.size, start, strlen(start));
	json_t *element;

	assert_non_null(at);
	at += strlen(start);
	element = json_loadb(at, (char *)page.data + page.size - at, JSON_DISABLE_EOF_CHECK, NULL);
	free(page.data);
	return element;
}

/* The drm unit has no summary, and so no hidden columns. */
static void a_page_can_total_every_metric_of_the_drm_unit(void **state)
{
	const char *path = scratch_file();
	json_t *sums, *bindings, *binding;
	struct gpuperf_sink *sink;
	struct synth gpu;
	size_t column;

	synth_init_usage(&gpu);
	assert_int_equal(gpuperf_export_open(GPUPERF_EXPORT_HTML, path, NULL, &sink), 0);
	add_usage_reports(&gpu, sink);

	sums = page_element(path, "id=\"sums-0\">");
	assert_int_equal(json_unpack(sums, "{s{s{so}}}", "configs", "0", "bindings", &bindings), 0);
	assert_int_equal(json_array_size(bindings), gpuperf_set_describe(gpu.set)->nr_metrics);
	json_array_foreach(bindings, column, binding)
		assert_int_equal(json_integer_value(json_array_get(binding, 0)), column);
	json_decref(sums);
	synth_free(&gpu);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sheets_keep_text_as_text),
		cmocka_unit_test(results_keep_text_as_text),
		cmocka_unit_test(json_totals_have_the_promised_fields),
		cmocka_unit_test(one_report_measures_nothing),
		cmocka_unit_test(a_page_can_total_every_metric_of_the_drm_unit),
		cmocka_unit_test(options_may_come_from_another_release),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
