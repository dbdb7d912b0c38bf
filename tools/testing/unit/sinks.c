// SPDX-License-Identifier: GPL-2.0-only
/* Sinks, as a host program meets them: its locale, its descriptors, its mistakes and its spans. */

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "formats/gpr/format.h"
#include "support/replay.h"

#define NO_LOSS		((struct gpuperf_event){})
#define PERIOD_NS	640000

static struct synth gpu;
static char *folder;

/* Valid until the next call. */
static const char *text_of(const char *path)
{
	static struct bytes text;

	free(text.data);
	text = file_bytes(path);
	bytes_append(&text, "", 1);
	return (const char *)text.data;
}

static const char *in_folder(const char *name)
{
	static char path[64];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return path;
}

static struct gpuperf_sink *output(enum gpuperf_output_format format, const char *path,
				   uint64_t interval_ns)
{
	struct gpuperf_output_options options = {
		sizeof(options), format, .path = path, .interval_ns = interval_ns,
	};
	struct gpuperf_sink *sink;

	assert_int_equal(gpuperf_output_open(&options, &sink), 0);
	return sink;
}

/* Two busy clocks in all, which give a percentage that needs an exponent. */
static double little_work(uint64_t report)
{
	return report ? 2.0 / 245760 : 0;
}

static struct bytes written_as(unsigned int format, bool export)
{
	const char *path = scratch_file();
	struct gpuperf_sink *sink;
	struct synth idle = gpu;

	if (export)
		assert_int_equal(gpuperf_export_open(format, path, NULL, &sink), 0);
	else
		sink = output(format, path, 0);
	idle.work = little_work;
	synth_announce(&idle, sink);
	synth_reports(&idle, sink, 0, 11, NO_LOSS);
	synth_finish(sink);
	return file_bytes(path);
}

static void expect_same_in_locale(unsigned int format, bool export)
{
	struct bytes plain = written_as(format, export), other;
	/* OpenMetrics ends with the time of day. */
	size_t size = plain.size - (!export && format == GPUPERF_OUTPUT_OPENMETRICS ? 20 : 0);
	char half[8];

	assert_non_null(setlocale(LC_NUMERIC, "arabic"));
	snprintf(half, sizeof(half), "%.1f", 0.5);
	other = written_as(format, export);
	setlocale(LC_NUMERIC, "C");

	assert_string_equal(half, "0\u066b5");
	assert_true(export || memmem(plain.data, plain.size, "e-05", 4));
	assert_int_equal(other.size, plain.size);
	assert_memory_equal(other.data, plain.data, size);
	free(plain.data);
	free(other.data);
}

/* The decimal point of this locale takes two bytes. The other categories draw warnings. */
static void no_format_follows_the_locale(void **state)
{
	char command[512];

	snprintf(command, sizeof(command),
		 "cd %s && printf '%%s\\n' '<mb_cur_max> 2' '<escape_char> /' CHARMAP '<U066B> /xd9/xab' 'END CHARMAP' >map && printf '%%s\\n' LC_NUMERIC 'decimal_point \"<U066B>\"' 'thousands_sep \"\"' 'grouping -1' 'END LC_NUMERIC' | localedef -c -f ./map ./arabic 2>/dev/null",
		 folder);
	assert_int_not_equal(system(command), -1);
	setenv("LOCPATH", folder, 1);

	for (unsigned int format = 0; gpuperf_output_name(format); format++)
		expect_same_in_locale(format, false);
	/* Folded stacks are made of stall samples, and hold only whole numbers. */
	for (unsigned int format = 0; gpuperf_export_name(format); format++)
		if (format != GPUPERF_EXPORT_FOLDED)
			expect_same_in_locale(format, true);
}

static void a_silent_stream_is_not_served_beside_a_live_one(void **state)
{
	const char *path = in_folder("gpu.prom");
	struct gpuperf_sink *sink = output(GPUPERF_OUTPUT_OPENMETRICS, path, 10UL * PERIOD_NS);
	struct synth second = gpu;

	second.gpu.index = 1;
	second.gpu.info = &second.info;
	second.info.address[0] = '2';
	second.sampling.gpu = &second.gpu;
	second.sampling.id = 1;
	second.sampling.stream = 1;
	synth_announce(&gpu, sink);
	synth_announce(&second, sink);
	synth_reports(&gpu, sink, 0, 15, NO_LOSS);
	synth_reports(&second, sink, 0, 15, NO_LOSS);
	assert_non_null(strstr(text_of(path), "gpuperf_value{address=\"2"));

	synth_reports(&gpu, sink, 15, 40, NO_LOSS);
	assert_non_null(strstr(text_of(path), "gpuperf_value{address=\"synth"));
	assert_null(strstr(text_of(path), "gpuperf_value{address=\"2"));
	assert_non_null(strstr(text_of(path), "gpuperf_updated_timestamp_seconds{address=\"2"));
	gpuperf_sink_close(sink);
}

static void a_context_that_has_long_gone_is_not_served(void **state)
{
	const struct gpuperf_output_options options = {
		sizeof(options), GPUPERF_OUTPUT_OPENMETRICS, GPUPERF_QUERY_PER_CONTEXT,
		.path = in_folder("contexts.prom"), .interval_ns = PERIOD_NS,
	};
	struct gpuperf_sink *sink;
	struct synth later = gpu;

	assert_int_equal(gpuperf_output_open(&options, &sink), 0);
	synth_announce(&later, sink);
	synth_reports(&later, sink, 0, 5, NO_LOSS);
	later.context = 0x100;
	synth_reports(&later, sink, 5, 95, NO_LOSS);
	assert_non_null(strstr(text_of(options.path), "context=\"0x80\""));
	synth_reports(&later, sink, 100, 15, NO_LOSS);
	assert_null(strstr(text_of(options.path), "context=\"0x80\""));
	assert_non_null(strstr(text_of(options.path), "context=\"0x100\""));
	gpuperf_sink_close(sink);
}

static void expect_no_values_after(uint16_t gap, const char *cause)
{
	const char *path = in_folder("gone.prom");
	struct gpuperf_sink *sink = output(GPUPERF_OUTPUT_OPENMETRICS, path, 10UL * PERIOD_NS);

	synth_announce(&gpu, sink);
	synth_span(&gpu, sink, 0, GPUPERF_EVENT_BEGIN, 0);
	synth_reports(&gpu, sink, 0, 15, NO_LOSS);
	assert_non_null(strstr(text_of(path), "gpuperf_value{"));
	synth_span(&gpu, sink, 16, GPUPERF_EVENT_END, gap);
	synth_finish(sink);
	assert_null(strstr(text_of(path), "gpuperf_value{"));
	assert_non_null(strstr(text_of(path), cause));
}

static void the_last_values_of_a_dead_stream_are_not_served(void **state)
{
	expect_no_values_after(GPUPERF_GAP_GONE, "cause=\"gone\"");
	expect_no_values_after(GPUPERF_GAP_FAULT, "cause=\"fault\"");
	expect_no_values_after(GPUPERF_GAP_YIELD, "cause=\"yield\"");
}

static void a_refused_description_replaces_nothing(void **state)
{
	struct gpuperf_sampling huge = gpu.sampling;
	struct gpuperf_event event = { GPUPERF_EVENT_SAMPLING, &huge };
	struct gpuperf_format format = *huge.format;
	const char *path = in_folder("kept");

	synth_record(&gpu, path, 0, 7);
	format.report_size = GPUPERF_MAX_REPORT_SIZE + 8;
	huge.format = &format;
	huge.id = 1;
	for (int run = 0; run < 2; run++) {
		struct gpuperf_sink *sink = synth_recorder(path, 0, 0);

		synth_announce(&gpu, sink);
		assert_int_equal(gpuperf_sink_note(sink, "a notice"), 0);
		assert_int_equal(gpuperf_sink_add(sink, &event), -E2BIG);
		assert_int_equal(gpuperf_sink_flush(sink), -E2BIG);
		assert_int_equal(gpuperf_sink_finish(sink), -E2BIG);
		assert_non_null(strstr(gpuperf_error(), "too large to record"));
		assert_string_equal(gpuperf_recorder_summary(sink), "");
		gpuperf_sink_close(sink);
	}
	assert_int_equal(replay_file(&gpu, path).reports, 7);
	assert_int_equal(access(in_folder("kept.old"), F_OK), -1);
}

static void a_finished_sink_refuses_more(void **state)
{
	struct gpuperf_event event = { GPUPERF_EVENT_SAMPLING, &gpu.sampling };
	struct gpuperf_sink *sink = output(GPUPERF_OUTPUT_CSV, scratch_file(), 0);
	const char *path;

	synth_announce(&gpu, sink);
	synth_reports(&gpu, sink, 0, 3, NO_LOSS);
	assert_int_equal(gpuperf_recorder_snapshot(sink, &path), -EINVAL);
	assert_int_equal(gpuperf_sink_finish(sink), 0);
	assert_int_equal(gpuperf_sink_finish(sink), -EBADF);
	assert_int_equal(gpuperf_sink_add(sink, &event), -EBADF);
	gpuperf_sink_close(sink);
}

/* Some parents leave both ends of a pipe non-blocking. */
static void a_non_blocking_pipe_loses_nothing(void **state)
{
	int fds[2], status, saved = dup(STDIN_FILENO);
	pid_t pid;

	assert_int_equal(pipe2(fds, O_NONBLOCK), 0);
	fflush(stdout);
	pid = fork();
	if (!pid) {
		dup2(fds[1], STDOUT_FILENO);
		synth_record(&gpu, "-", 0, 20000);
		_exit(0);
	}
	close(fds[1]);
	dup2(fds[0], STDIN_FILENO);
	assert_int_equal(replay_file(&gpu, "-").reports, 20000);
	assert_int_equal(waitpid(pid, &status, 0), pid);
	assert_int_equal(status, 0);
	dup2(saved, STDIN_FILENO);
}

/* The types of a recording's events, a letter each, with a letter for each run of one type. */
static const char *events_of(const char *path, const char *sets, uint16_t *last_gap)
{
	struct gpuperf_request request = { sizeof(request), .sets = sets };
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	static char letters[32];
	size_t count = 0;

	assert_int_equal(gpuperf_recording_open(path, &request, &source), 0);
	*last_gap = 0;
	while (gpuperf_source_next(source, -1, &event) > 0) {
		if (!count || letters[count - 1] != "SRCMBPE"[event->type])
			letters[count++] = "SRCMBPE"[event->type];
		/* A gap may be told in parts. */
		*last_gap = event->type >= GPUPERF_EVENT_PROGRESS ? *last_gap | event->gap : 0;
	}
	gpuperf_source_close(source);
	letters[count] = '\0';
	return letters;
}

static const char *record_span(uint64_t last)
{
	const char *path = scratch_file();
	struct gpuperf_sink *sink = synth_recorder(path, 0, last);

	synth_announce(&gpu, sink);
	synth_span(&gpu, sink, 0, GPUPERF_EVENT_BEGIN, 0);
	synth_reports(&gpu, sink, 1, 1000, NO_LOSS);
	synth_span(&gpu, sink, 1100, GPUPERF_EVENT_PROGRESS, GPUPERF_GAP_GONE);
	synth_span(&gpu, sink, 1200, GPUPERF_EVENT_END, GPUPERF_GAP_GONE);
	synth_finish(sink);
	return path;
}

static void a_recording_keeps_the_span_in_optional_blocks(void **state)
{
	const char *path = record_span(0);
	struct bytes file = file_bytes(path);
	const struct gp_block_header *header;
	size_t optional = 0;
	uint16_t gap;

	assert_string_equal(events_of(path, NULL, &gap), "SCBRPE");
	assert_int_equal(gap, GPUPERF_GAP_GONE);

	/* The first release knows types 1 to 7, and skips any other block that has flag 1. */
	for (size_t at = 16; at < file.size; at += gp_block_size(header)) {
		header = (const void *)(file.data + at);
		assert_int_equal(header->flags & ~GP_BLOCK_COLUMNS, header->type > 7);
		optional += header->flags & GP_BLOCK_OPTIONAL;
	}
	assert_int_equal(optional, 3);
	free(file.data);
}

static void a_flight_recorder_drops_the_beginning_with_the_first_reports(void **state)
{
	uint16_t gap;

	assert_string_equal(events_of(record_span(1 << 20), NULL, &gap), "SCBRPE");
	assert_string_equal(events_of(record_span(64 << 10), NULL, &gap), "SCRPE");
}

/* Of 40 periods, three turns measure 9 each, a switch takes 2, a reset 10 and the edge 1. */
static void rotate_into(struct gpuperf_sink *sink)
{
	struct synth plain;

	synth_init(&plain, SYNTH_TGL, SYNTH_XML, "Plain");
	plain.sampling.id = 1;
	synth_announce(&gpu, sink);
	synth_announce(&plain, sink);
	synth_span(&gpu, sink, 0, GPUPERF_EVENT_BEGIN, 0);
	synth_reports(&gpu, sink, 0, 10, NO_LOSS);
	synth_reports(&plain, sink, 11, 10, (struct gpuperf_event){ .gap = GPUPERF_GAP_SWITCH });
	synth_reports(&gpu, sink, 30, 10, (struct gpuperf_event){ .gap = GPUPERF_GAP_RESET });
	synth_span(&gpu, sink, 40, GPUPERF_EVENT_END, 0);
	synth_finish(sink);
	synth_free(&plain);
}

static void one_set_of_a_rotation_keeps_the_span(void **state)
{
	const char *path = scratch_file();
	uint16_t gap;

	rotate_into(synth_recorder(path, 0, 0));
	assert_string_equal(events_of(path, "Plain", &gap), "SCBRPE");
	assert_int_equal(gap, GPUPERF_GAP_SWITCH | GPUPERF_GAP_RESET);
}

/* 27 periods were measured, and counts are scaled to all 40 but for the reset's 10. */
static void a_rotation_gives_the_time_that_counts_stand_for(void **state)
{
	static const char *const expected[] = {
		[GPUPERF_OUTPUT_CSV] =
			",17280000,reset=6400000+switch=1280000+edge=640000,19200000,",
		[GPUPERF_OUTPUT_JSON] = "\"measured_ns\":17280000,\"scaled_ns\":19200000,",
		[GPUPERF_OUTPUT_OPENMETRICS] = "units=\"bytes\"} 0.0192\n",
	};

	for (int format = GPUPERF_OUTPUT_CSV; format <= GPUPERF_OUTPUT_OPENMETRICS; format++) {
		const char *path = scratch_file();

		rotate_into(output(format, path, 0));
		if (!strstr(text_of(path), expected[format]))
			fail_msg("no '%s' in %s", expected[format], text_of(path));
	}
}

/* Give one side of @diff 20 periods of even work, in which Plain has the last @others. */
static struct gpuperf_source *add_work_of_a_rotation(struct gpuperf_diff *diff, unsigned int side,
						     uint64_t others)
{
	const struct gpuperf_request request = { .size = sizeof(request), .sets = "Work" };
	const char *path = scratch_file();
	struct gpuperf_sink *sink = synth_recorder(path, 0, 0);
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	struct synth plain;

	synth_init(&plain, SYNTH_TGL, SYNTH_XML, "Plain");
	plain.sampling.id = 1;
	synth_announce(&gpu, sink);
	synth_announce(&plain, sink);
	synth_span(&gpu, sink, 0, GPUPERF_EVENT_BEGIN, 0);
	synth_reports(&gpu, sink, 0, 21 - others, NO_LOSS);
	if (others)
		synth_reports(&plain, sink, 21 - others, others, NO_LOSS);
	synth_span(&gpu, sink, 20, GPUPERF_EVENT_END, 0);
	synth_finish(sink);
	synth_free(&plain);

	assert_int_equal(gpuperf_recording_open(path, &request, &source), 0);
	while (gpuperf_source_next(source, -1, &event) > 0)
		assert_int_equal(gpuperf_diff_add(diff, side, event), 0);
	return source;
}

static void one_set_of_a_rotation_is_not_taken_for_less_work(void **state)
{
	const struct gpuperf_query query = { .size = sizeof(query), .metrics = "Bytes" };
	const struct gpuperf_change *changes, *bytes;
	struct gpuperf_source *a, *b;
	struct gpuperf_diff *diff;
	size_t count;

	assert_int_equal(gpuperf_diff_new(&query, &diff), 0);
	a = add_work_of_a_rotation(diff, 0, 0);
	b = add_work_of_a_rotation(diff, 1, 10);
	assert_int_equal(gpuperf_diff_finish(diff, &changes, &count), 0);

	bytes = changes + count - 1;
	assert_int_equal(100 * bytes->values[1].integer / bytes->values[0].integer, 50);
	assert_true(isnan(bytes->percent));
	assert_float_equal(bytes->rate_percent, 0, 0.01);
	assert_false(isnan(bytes->rate_percent));
	assert_string_equal(bytes->note, "b: switch");
	gpuperf_diff_free(diff);
	gpuperf_source_close(a);
	gpuperf_source_close(b);
}

static void a_trace_names_the_metrics_of_the_set_that_waits(void **state)
{
	const char *path = scratch_file(), *slice = "not measured: Busy, Bytes";
	struct gpuperf_sink *sink;
	struct bytes trace;

	assert_int_equal(gpuperf_export_open(GPUPERF_EXPORT_PERFETTO, path, NULL, &sink), 0);
	rotate_into(sink);
	trace = file_bytes(path);
	assert_non_null(memmem(trace.data, trace.size, slice, strlen(slice)));
	free(trace.data);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_format_follows_the_locale),
		cmocka_unit_test(a_silent_stream_is_not_served_beside_a_live_one),
		cmocka_unit_test(a_context_that_has_long_gone_is_not_served),
		cmocka_unit_test(the_last_values_of_a_dead_stream_are_not_served),
		cmocka_unit_test(a_refused_description_replaces_nothing),
		cmocka_unit_test(a_finished_sink_refuses_more),
		cmocka_unit_test(a_non_blocking_pipe_loses_nothing),
		cmocka_unit_test(a_recording_keeps_the_span_in_optional_blocks),
		cmocka_unit_test(a_flight_recorder_drops_the_beginning_with_the_first_reports),
		cmocka_unit_test(one_set_of_a_rotation_keeps_the_span),
		cmocka_unit_test(a_rotation_gives_the_time_that_counts_stand_for),
		cmocka_unit_test(one_set_of_a_rotation_is_not_taken_for_less_work),
		cmocka_unit_test(a_trace_names_the_metrics_of_the_set_that_waits),
	};
	char command[64];
	int failed;

	folder = mkdtemp(strdupa("/tmp/sinks.XXXXXX"));
	if (!folder)
		return 1;
	synth_init(&gpu, SYNTH_TGL, SYNTH_XML, "Work");
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	synth_free(&gpu);
	snprintf(command, sizeof(command), "rm -r %s", folder);
	return system(command) ? 1 : failed;
}
