// SPDX-License-Identifier: GPL-2.0-only
/*
 * IGT's two formats. Files are put together here as its recorders write them,
 * with numbers from its headers, so that our reader is not judged by our writer.
 */

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "support/replay.h"

enum { SAMPLE = 1, REPORT_LOST, BUFFER_LOST, XE = 4, I915 = 0x10000 };
enum { VERSION, DEVICE, TOPOLOGY, CORRELATION };

#define DEVICE_AT	(16 + 8)
#define TOPOLOGY_AT	(16 + 344 + 8)

static struct synth tgl, dg2, lnl;

static struct {
	struct bytes bytes;
	const struct synth *gpu;
	uint32_t driver;
} file;

static void put(uint32_t type, const void *payload, size_t size)
{
	uint32_t header[] = { type, (8 + size) << 16 };

	bytes_append(&file.bytes, header, sizeof(header));
	bytes_append(&file.bytes, payload, size);
}

/* Six cores of 16 EUs. As in xe-perf-recorder, slices are claimed that are not stored. */
static void begin(const struct synth *gpu, uint32_t driver, uint32_t stored_hz)
{
	uint16_t topology[16] = { 0, driver == XE ? 8 : 1, 6, 16, 1, 1, 2, 2, 0x3f01 };
	uint32_t device[84] = { stored_hz, 0, gpu->gpu.info->device_id, 0, 300000000, 2000000000 };

	file.bytes.size = 0;
	file.gpu = gpu;
	file.driver = driver;
	snprintf((char *)device + 36, 256, "Plain");
	snprintf((char *)device + 292, 40, "00000000-0000-4000-8000-000000000001");
	memset(topology + 9, 0xff, 14);
	put(driver + VERSION, (uint32_t[]){ 1, 0 }, 8);
	put(driver + DEVICE, device, sizeof(device));
	put(driver + TOPOLOGY, topology, sizeof(topology));
}

static void correlate(uint64_t report)
{
	uint64_t engine = synth_ticks(file.gpu, report) / (file.gpu == &dg2 ? 2 : 1);

	put(file.driver + CORRELATION,
	    (uint64_t[]){ synth_time_ns(file.gpu, report), engine % (1ULL << 36) }, 16);
}

static void samples(uint64_t first, uint64_t count)
{
	uint8_t report[576];

	for (; count--; first++) {
		synth_report(file.gpu, first, report);
		put(SAMPLE, report, file.gpu->sampling.format->report_size);
	}
}

static void usual(const struct synth *gpu, uint32_t driver, uint32_t stored_hz, uint64_t count)
{
	begin(gpu, driver, stored_hz);
	correlate(0);
	samples(0, count);
	correlate(count);
}

/* A pipe must give what a file does. */
static struct replay read_back(void)
{
	struct replay got = replay_bytes(file.gpu, file.bytes.data, file.bytes.size);
	struct replay piped = replay_pipe(file.gpu, file.bytes.data, file.bytes.size);

	assert_int_equal(piped.error, got.error);
	assert_int_equal(piped.reports, got.reports);
	assert_int_equal(piped.worst_ns, got.worst_ns);
	return got;
}

static void expect_whole(uint64_t reports)
{
	struct replay got = read_back();

	assert_int_equal(got.error, 0);
	assert_null(strstr(got.text, "missing"));
	assert_int_equal(got.reports, reports);
	assert_int_equal(got.tick_hz, file.gpu->sampling.unit->tick_hz);
	assert_in_range(got.worst_ns, 0, 60);
}

static void timestamps_come_out_unwrapped(void **state)
{
	usual(&tgl, I915, 19200000, 20000);
	expect_whole(20000);
	usual(&tgl, XE, 19200000, 30);
	expect_whole(30);
	usual(&lnl, XE, 19200000, 30);
	expect_whole(30);
}

static void correlations_settle_the_frequency(void **state)
{
	struct synth usual_crystal = dg2;

	for (uint32_t stored = 19200000; stored <= 38400000; stored *= 2) {
		usual(&dg2, I915, stored, 30);
		expect_whole(30);
	}

	/* Here the same stored figure means the other thing. */
	dg2.unit.tick_hz = 19200000;
	usual(&dg2, I915, 19200000, 30);
	expect_whole(30);
	dg2 = usual_crystal;
}

static void times_follow_a_drifting_clock(void **state)
{
	/* The file says 19.2 MHz, and the GPU runs 100 ppm faster: 640 us over these 6.4 s. */
	tgl.unit.tick_hz = 19201920;
	begin(&tgl, I915, 19200000);
	for (uint64_t first = 0; first < 10000; first += 2000) {
		correlate(first);
		samples(first, 2000);
	}
	correlate(10000);
	assert_in_range(read_back().worst_ns, 0, 60);
	tgl.unit.tick_hz = 19200000;
}

static void correlations_may_come_early_or_late(void **state)
{
	begin(&tgl, I915, 19200000);
	samples(0, 20);
	correlate(25);
	samples(20, 20);
	correlate(1000);
	samples(40, 20);
	correlate(1001);
	expect_whole(60);
}

static void losses_are_gaps_and_may_hide_wraps(void **state)
{
	/* Two million periods are 1,280 s, which is five wraps, and one of the engine's clock. */
	struct synth before = tgl;
	struct replay got;

	tgl.first_ticks = (1ULL << 36) - 100000;
	usual(&tgl, I915, 19200000, 10);
	put(REPORT_LOST, "", 0);
	samples(13, 10);
	put(BUFFER_LOST, "", 0);
	correlate(2000030);
	samples(2000023, 10);
	correlate(2000040);

	got = read_back();
	assert_int_equal(got.reports, 30);
	assert_int_equal(got.end, 2000033);
	assert_int_equal(got.missed, 2000003);
	assert_int_equal(got.gap, GPUPERF_GAP_DROPPED | GPUPERF_GAP_OVERFLOW);

	usual(&tgl, I915, 19200000, 10);
	put(BUFFER_LOST, "", 0);
	assert_int_equal(read_back().gap, GPUPERF_GAP_OVERFLOW);
	tgl = before;
}

static void a_stale_sample_is_no_wrap(void **state)
{
	struct replay got;

	begin(&tgl, I915, 19200000);
	correlate(0);
	samples(0, 10);
	samples(7, 1);
	samples(10, 10);
	correlate(20);

	got = read_back();
	assert_int_equal(got.reports, 20);
	assert_int_equal(got.end, 20);
	assert_says(got, "back in time");
}

/* IGT 2.0's recorder writes the first report of each read once for every report in it. */
static void copies_count_as_lost(void **state)
{
	struct replay got;

	begin(&lnl, XE, 19200000);
	correlate(0);
	for (int report = 0; report < 6000; report++)
		samples(report - report % 6, 1);
	correlate(6000);

	got = read_back();
	assert_int_equal(got.reports, 1000);
	assert_int_equal(got.lost, 5000);
	assert_int_equal(got.gap, 0);
	assert_int_equal(got.period_ns, 640000);
	assert_says(got, "5000 reports that are copies");
	assert_says(got, "xe-perf-recorder");
}

static uint64_t context_mask(const struct synth *gpu, uint32_t driver, uint16_t device_id)
{
	usual(gpu, driver, 19200000, 3);
	memcpy(file.bytes.data + DEVICE_AT + 8, &device_id, sizeof(device_id));
	return read_back().context_mask;
}

/* i915 leaves GuC submission off on Tiger Lake, Rocket Lake and Alder Lake S only. */
static void context_ids_are_those_of_the_driver_s_default(void **state)
{
	assert_int_equal(context_mask(&tgl, I915, 0x9a49), 0);
	assert_int_equal(context_mask(&tgl, I915, 0x4c8a), 0);
	assert_int_equal(context_mask(&tgl, I915, 0x4692), 0);
	assert_int_equal(context_mask(&tgl, I915, 0x46a6), 0x7fff80);
	assert_int_equal(context_mask(&tgl, I915, 0xa780), 0x7fff80);
	assert_int_equal(context_mask(&tgl, XE, 0x9a49), 0x7fff80);
}

static struct replay with_word(size_t at, uint16_t word)
{
	usual(&tgl, I915, 19200000, 10);
	memcpy(file.bytes.data + at, &word, sizeof(word));
	return read_back();
}

static void nothing_in_a_file_is_trusted(void **state)
{
	size_t third_sample = TOPOLOGY_AT + 32 + 24 + 2 * 264;
	struct replay got;

	assert_says(with_word(8, 2), "version 2");
	assert_says(with_word(DEVICE_AT + 8, 0x1912), "0x1912");
	assert_says(with_word(DEVICE_AT + 4, 1), "frequency is impossible");
	assert_says(with_word(DEVICE_AT + 36, 'Q'), "Q");
	assert_says(with_word(DEVICE_AT + 292, 'f'), "another version of Plain");
	assert_says(with_word(TOPOLOGY_AT + 12, 0xfff0), "topology");
	assert_says(with_word(TOPOLOGY_AT + 16, 0), "topology");

	for (uint16_t size = 0; size < 600; size += 136) {
		got = with_word(third_sample + 6, size);
		assert_says(got, "is damaged");
		assert_int_equal(got.reports, 2);
	}

	usual(&tgl, I915, 19200000, 10);
	put(0x777, "unknown", 8);
	correlate(11);
	expect_whole(10);
	put(I915 + VERSION, (uint32_t[]){ 1, 0 }, 8);
	assert_says(read_back(), "second recording");
}

static void cut_everywhere(const struct synth *gpu, struct bytes whole, uint64_t count)
{
	uint64_t before = 0;

	for (size_t size = 1; size < whole.size; size++) {
		struct replay got = replay_bytes(gpu, whole.data, size);

		/* Nothing tells a cut just after a correlation from a recording's end. */
		if (size % 8 || got.reports > before)
			assert_says(got, size < 8 ? "not a recording" : "cut short");
		assert_in_range(got.reports, before, before + 1);
		assert_int_equal(got.end, got.reports);
		assert_in_range(got.worst_ns, 0, 60);
		if (got.reports)
			assert_int_equal(got.tick_hz, gpu->sampling.unit->tick_hz);
		before = got.reports;
	}
	assert_int_equal(before, count);
}

static void a_cut_at_any_byte_gives_the_whole_reports(void **state)
{
	usual(&dg2, I915, 38400000, 7);
	cut_everywhere(&dg2, file.bytes, 7);
	usual(&lnl, XE, 19200000, 3);
	cut_everywhere(&lnl, file.bytes, 3);
}

static struct replay round_trip(const struct synth *gpu, enum gpuperf_export_format format)
{
	struct gpuperf_recorder *recorder;
	const char *exported;
	char path[32];

	snprintf(path, sizeof(path), "%s", scratch_file());
	recorder = synth_recorder(path, 0, 0);
	synth_announce(gpu, recorder);
	synth_reports(gpu, recorder, 0, 2000, (struct gpuperf_event){});
	synth_reports(gpu, recorder, 3000000, 2000,
		      (struct gpuperf_event){ .gap = GPUPERF_GAP_RESET });
	synth_finish(recorder);

	exported = scratch_file();
	assert_int_equal(synth_export(path, NULL, format, exported), 0);
	return replay_file(gpu, exported);
}

static void export_and_import_keep_every_report(void **state)
{
	struct synth slowest = tgl;
	struct replay got[5];

	/* At the longest period, every report has the same 32-bit timestamp. */
	slowest.period_ticks = 1ULL << 32;
	got[0] = round_trip(&tgl, GPUPERF_EXPORT_I915_PERF);
	got[1] = round_trip(&dg2, GPUPERF_EXPORT_I915_PERF);
	got[2] = round_trip(&dg2, GPUPERF_EXPORT_XE_PERF);
	got[3] = round_trip(&lnl, GPUPERF_EXPORT_XE_PERF);
	got[4] = round_trip(&slowest, GPUPERF_EXPORT_I915_PERF);

	for (size_t i = 0; i < sizeof(got) / sizeof(*got); i++) {
		assert_int_equal(got[i].error, 0);
		assert_int_equal(got[i].reports, 4000);
		assert_int_equal(got[i].end, 3002000);
		assert_int_equal(got[i].context_mask, UINT64_MAX);
		assert_int_equal(got[i].gap, GPUPERF_GAP_RESET);
		assert_in_range(got[i].worst_ns, 0, 60);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(timestamps_come_out_unwrapped),
		cmocka_unit_test(correlations_settle_the_frequency),
		cmocka_unit_test(times_follow_a_drifting_clock),
		cmocka_unit_test(correlations_may_come_early_or_late),
		cmocka_unit_test(losses_are_gaps_and_may_hide_wraps),
		cmocka_unit_test(a_stale_sample_is_no_wrap),
		cmocka_unit_test(copies_count_as_lost),
		cmocka_unit_test(context_ids_are_those_of_the_driver_s_default),
		cmocka_unit_test(nothing_in_a_file_is_trusted),
		cmocka_unit_test(a_cut_at_any_byte_gives_the_whole_reports),
		cmocka_unit_test(export_and_import_keep_every_report),
	};
	int failed;

	synth_init(&tgl, SYNTH_TGL, SYNTH_XML, "Plain");
	synth_init(&dg2, SYNTH_DG2, SYNTH_XML, "Plain");
	synth_init(&lnl, SYNTH_LNL, SYNTH_XML, "Plain");
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	synth_free(&tgl);
	synth_free(&dg2);
	synth_free(&lnl);
	free(file.bytes.data);
	return failed;
}
