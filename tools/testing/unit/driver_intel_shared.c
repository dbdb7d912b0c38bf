// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Intel back end, while i915 or xe uses the same GPU. A violation aborts, and
 * every report is checked against the rates that the model gave the stream's own set.
 */

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#include <gpuperf/intel_formats.h>

#include "native/native.h"

#define US		1000ULL
#define MS		1000000ULL
#define OAG		GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, 0, 0)
#define OAM(n)		GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, n)
#define STALL		GPUPERF_UNIT_ID(GPUPERF_UNIT_STALL, 0, 0)
#define COUNT(array)	(sizeof(array) / sizeof(*(array)))

#define MAX_COUNTERS	80
#define MAX_REPORT	640

struct stream {
	struct native_gpu *gpu;
	struct file *file;
	struct gpuperf_config config;
	const char *unit;
	unsigned int nr_counters;
	unsigned int offsets[MAX_COUNTERS];
	__u64 rates[MAX_COUNTERS];
	unsigned int clock_offset;
	__u8 previous[MAX_REPORT];
	__u64 records;
	__u32 gaps;
};

struct setting {
	const char *model;
	__u32 unit;
};

static const struct setting oa_units[] = {
	{ "tgl,owner=i915", OAG }, { "dg2:0x56a5,owner=xe", OAG }, { "mtl,owner=i915", OAM(0) },
	{ "lnl,owner=xe", OAG }, { "bmg,owner=xe", OAM(1) },
};

/* One register from each range that some platform replicates, and from some that none does. */
static void choose_set(struct stream *stream)
{
	static const struct gpuperf_register noa[] = {
		{ 0x9888, 1 }, { 0xd940, 8 }, { 0xdc40, 2 }, { 0xe458, 0 }, { 0xe758, 3 },
		{ 0xe65c, 4 },
	};
	static const struct gpuperf_register pec[] = {
		{ 0x8704, 1 }, { 0xb1bc, 1 }, { 0xdc40, 2 }, { 0xdd00, 2 }, { 0x13000, 0x605 },
		{ 0x13008, 0x606 }, { 0x13300, 0x77 }, { 0x13400, 0x78 },
	};
	static const struct gpuperf_register media[][1] = {
		{ { 0x393200, 7 } }, { { 0x394200, 7 } },
	};
	struct gpuperf_device_info info = { .size = sizeof(info) };
	struct gpuperf_config *config = &stream->config;
	static const char *const names[] = { "oam0", "oam1" };

	assert_int_equal(native_ioctl(stream->file, GPUPERF_IOC_DEVICE_INFO, &info), 0);
	if (config->unit == OAG) {
		stream->unit = "oag";
		config->entries = (uintptr_t)(info.ip_version < 2000 ? noa : pec);
		config->nr_entries = info.ip_version < 2000 ? COUNT(noa) : COUNT(pec);
	} else {
		stream->unit = names[GPUPERF_UNIT_INSTANCE(config->unit)];
		config->entries = (uintptr_t)media[GPUPERF_UNIT_INSTANCE(config->unit)];
		config->nr_entries = 1;
	}
}

static void prepare(struct stream *stream, struct native_gpu *gpu, __u32 unit)
{
	*stream = (struct stream){
		.gpu = gpu,
		.file = native_open(gpu),
		.config = { .size = sizeof(stream->config), .unit = unit, .ring_size = 1 << 20 },
	};
	/* Rates are by the busy clock, which reports do not show. */
	native_set(gpu, "load=100");
	if (unit == STALL)
		return;
	stream->config.period_ns = 500 * US;
	choose_set(stream);
}

static long control(struct stream *stream, unsigned int command)
{
	return native_ioctl(stream->file, command, &stream->config);
}

static struct gpuperf_stats stats_of(struct stream *stream)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };

	assert_int_equal(native_ioctl(stream->file, GPUPERF_IOC_STATS, &stats), 0);
	return stats;
}

/* The unit has just been given the stream's set. */
static void learn_rates(struct stream *stream)
{
	static const char *const kinds[] = {
		[GPUPERF_FIELD_A] = "A", [GPUPERF_FIELD_B] = "B", [GPUPERF_FIELD_C] = "C",
		[GPUPERF_FIELD_PEC] = "PEC",
	};
	const struct gpuperf_field *field = gpuperf_intel_format(stream->config.format)->fields;

	for (; stream->unit && field->kind; field++) {
		if (field->kind == GPUPERF_FIELD_CLOCK)
			stream->clock_offset = field->bit_offset / 8;
		for (int i = 0; i < field->count && kinds[field->kind]; i++) {
			stream->offsets[stream->nr_counters] =
				(field->bit_offset + i * field->bit_stride) / 8;
			stream->rates[stream->nr_counters++] =
				native_get(stream->gpu, "rate.%s.%s%d", stream->unit,
					   kinds[field->kind], field->first + i);
		}
	}
}

static void configure(struct stream *stream)
{
	assert_int_equal(control(stream, GPUPERF_IOC_CONFIG), 0);
	learn_rates(stream);
}

static void start(struct stream *stream, struct native_gpu *gpu, __u32 unit)
{
	prepare(stream, gpu, unit);
	configure(stream);
	assert_int_equal(control(stream, GPUPERF_IOC_START), 0);
}

static __u32 gain(const struct stream *stream, const __u8 *report, unsigned int offset)
{
	return *(const __u32 *)(report + offset) - *(const __u32 *)(stream->previous + offset);
}

static void check_record(struct stream *stream, const struct gpuperf_record *record)
{
	const __u8 *report = (const __u8 *)(record + 1);

	for (unsigned int i = 0; i < stream->nr_counters && stream->records && !record->gap; i++) {
		__u64 clocks = gain(stream, report, stream->clock_offset);
		__u64 expected = clocks * stream->rates[i] >> 32;

		assert_true(clocks);
		assert_in_range(gain(stream, report, stream->offsets[i]), expected, expected + 1);
	}
	memcpy(stream->previous, report, stream->config.record_size - sizeof(*record));
	stream->records++;
	stream->gaps |= record->gap;
}

/* Let time pass and check what arrives. Returns how many records did. */
static __u64 follow(struct stream *stream, __u64 ns)
{
	static __u64 records[1 << 15];
	__u64 before = stream->records;
	ssize_t size;

	for (int step = 0; step < 10; step++) {
		native_step(stream->gpu, ns / 10);
		size = native_read(stream->file, records, sizeof(records));
		for (ssize_t at = 0; at < size; at += stream->config.record_size)
			check_record(stream, (void *)records + at);
	}
	return stream->records - before;
}

static void finish(struct stream *stream)
{
	native_close(stream->file);
	assert_int_equal(native_get(stream->gpu, "forcewake"), 0);
	native_destroy(stream->gpu);
}

static void step_stock(struct stream *stream, const char *step)
{
	native_set(stream->gpu, "stock.%s=%s", stream->unit ?: "stall", step);
}

static void assert_taken_over(struct stream *stream)
{
	assert_int_equal(stats_of(stream).state, GPUPERF_STATE_FAILED);
	assert_int_equal(stats_of(stream).failure.reason, GPUPERF_REASON_FOREIGN);
}

static void a_set_reaches_every_copy_whatever_the_selector_was(void **state)
{
	static const struct setting settings[] = {
		{ "dg2,reg.0xfdc=0", OAG }, { "dg2,owner=xe", OAG },
		{ "mtl,owner=i915,reg.0xfd4=0x101", OAG }, { "lnl,owner=xe,reg.0xfd4=0x101", OAG },
		{ "mtl,owner=i915,reg.0x380fd4=0", OAM(0) }, { "lnl,owner=xe", OAG },
	};
	struct stream stream;

	for (const struct setting *s = settings; s < settings + COUNT(settings); s++) {
		prepare(&stream, native_create(s->model), s->unit);
		if (!strstr(s->model, "reg."))
			native_set(stream.gpu, "unicast=90us");
		configure(&stream);
		assert_int_equal(control(&stream, GPUPERF_IOC_START), 0);
		assert_in_range(follow(&stream, 10 * MS), 20, 50);
		finish(&stream);
	}
}

/* Bit 23 is a workaround of the owner's, which a read of an absent copy would lose. */
static void a_replicated_switch_keeps_the_owners_bits(void **state)
{
	struct stream stream;

	start(&stream, native_create("mtl,owner=i915,reg.0xfd4=0x80000102,reg.0x8718=0x800000"),
	      OAG);
	assert_true(follow(&stream, 10 * MS));
	assert_int_equal(stream.gaps, 0);
	native_close(stream.file);
	assert_int_equal(native_get(stream.gpu, "reg.0x8718"), 0x800000);
	native_destroy(stream.gpu);
}

static void a_stock_stream_that_is_open_keeps_its_unit(void **state)
{
	static const char *const steps[] = { "open", "enable", "disable" };
	struct stream stream;

	for (const struct setting *s = oa_units; s < oa_units + COUNT(oa_units); s++) {
		prepare(&stream, native_create(s->model), s->unit);
		for (const char *const *step = steps; step < steps + COUNT(steps); step++) {
			step_stock(&stream, *step);
			assert_int_not_equal(control(&stream, GPUPERF_IOC_CONFIG), 0);
			assert_int_equal(stream.config.refusal.reason, GPUPERF_REASON_FOREIGN);
		}
		step_stock(&stream, "close");
		configure(&stream);
		assert_int_equal(control(&stream, GPUPERF_IOC_START), 0);
		assert_in_range(follow(&stream, 10 * MS), 20, 50);
		finish(&stream);
	}
}

static void a_stock_stream_ends_ours_as_it_opens(void **state)
{
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	struct stream stream;

	for (const struct setting *s = oa_units; s < oa_units + COUNT(oa_units); s++) {
		start(&stream, native_create(s->model), s->unit);
		assert_true(follow(&stream, 10 * MS));
		step_stock(&stream, "open");
		assert_int_not_equal(native_ioctl(stream.file, GPUPERF_IOC_MARKER, &marker), 0);
		follow(&stream, 10 * MS);
		assert_taken_over(&stream);
		assert_int_equal(native_get(stream.gpu, "running.%s", stream.unit), 0);
		assert_int_equal(native_get(stream.gpu, "ggtt_entries") == 0,
				 !strstr("lnl,owner=xe bmg,owner=xe", s->model));
		finish(&stream);
	}
}

static void a_stock_stream_between_two_drains_is_a_gap(void **state)
{
	struct stream stream;

	for (const struct setting *s = oa_units; s < oa_units + COUNT(oa_units); s++) {
		start(&stream, native_create(s->model), s->unit);
		assert_true(follow(&stream, 10 * MS));
		step_stock(&stream, "open");
		native_advance(stream.gpu, 2 * MS);
		step_stock(&stream, "close");
		assert_in_range(follow(&stream, 20 * MS), 30, 100);
		assert_int_equal(stream.gaps, GPUPERF_GAP_YIELD);
		finish(&stream);
	}
}

static void a_stock_stream_before_the_start_leaves_nothing_behind(void **state)
{
	struct stream stream;

	for (const struct setting *s = oa_units; s < oa_units + COUNT(oa_units); s++) {
		prepare(&stream, native_create(s->model), s->unit);
		configure(&stream);
		step_stock(&stream, "open");
		step_stock(&stream, "close");
		assert_int_equal(control(&stream, GPUPERF_IOC_START), 0);
		assert_in_range(follow(&stream, 10 * MS), 20, 50);
		finish(&stream);
	}
}

/* A reset erases the traces of a stock stream, which still switches the monitors off later. */
static void the_end_of_a_forgotten_stock_stream_is_a_gap(void **state)
{
	struct stream stream;

	for (const struct setting *s = oa_units; s < oa_units + COUNT(oa_units); s++) {
		start(&stream, native_create(s->model), s->unit);
		assert_true(follow(&stream, 10 * MS));
		step_stock(&stream, "close");
		assert_in_range(follow(&stream, 20 * MS), 30, 100);
		assert_int_equal(stream.gaps, GPUPERF_GAP_RESET);
		finish(&stream);
	}
}

static void media_units_share_their_monitors_with_a_stock_stream(void **state)
{
	struct stream stream;

	start(&stream, native_create("bmg,owner=xe"), OAM(1));
	native_set(stream.gpu, "stock.oam2=open");
	assert_true(follow(&stream, 10 * MS));
	assert_int_equal(stream.gaps, 0);

	native_set(stream.gpu, "stock.oam2=close");
	assert_in_range(follow(&stream, 20 * MS), 30, 100);
	assert_int_equal(stream.gaps, GPUPERF_GAP_RESET);

	native_set(stream.gpu, "stock.oam0=open");
	finish(&stream);
}

/* The first to notice switches the monitors on again, before the second has looked. */
static void every_media_unit_hears_that_the_monitors_were_off(void **state)
{
	struct stream first, second;

	start(&first, native_create("bmg,owner=xe"), OAM(0));
	start(&second, first.gpu, OAM(1));
	native_set(first.gpu, "stock.oam2=open");
	assert_true(follow(&second, 10 * MS));

	native_set(first.gpu, "stock.oam2=close");
	native_advance(first.gpu, 2 * MS);
	native_ioctl(first.file, GPUPERF_IOC_FLUSH, NULL);
	assert_true(follow(&second, 20 * MS));
	assert_true(follow(&first, 20 * MS));
	assert_int_equal(first.gaps, GPUPERF_GAP_RESET);
	assert_int_equal(second.gaps, GPUPERF_GAP_RESET);
	native_close(second.file);
	finish(&first);
}

/* That read is the last access before the wait for the multiplexer. */
static __u32 start_stock_after_set(void *data, __u32 offset, __u32 value)
{
	struct native_gpu **gpu = data;

	if (offset == 0xdaf4 && *gpu && native_get(*gpu, "reg.0xe65c")) {
		native_set(*gpu, "stock=open");
		native_set(*gpu, "stock=enable");
		*gpu = NULL;
	}
	return value;
}

static void a_start_that_loads_the_set_again_looks_again(void **state)
{
	struct native_gpu *gpu = native_create("tgl,owner=xe");
	struct stream stream;

	prepare(&stream, gpu, OAG);
	configure(&stream);
	native_set(gpu, "engine_reset");
	native_hook(gpu, &(struct native_hooks){ &gpu, .read = start_stock_after_set });
	assert_int_equal(control(&stream, GPUPERF_IOC_START), -EBUSY);
	assert_null(gpu);
	finish(&stream);
}

/* The selector is at a copy of PMON that is fused off, and cannot be moved. */
static void a_stock_stream_keeps_its_unit_while_steering_is_stuck(void **state)
{
	struct stream stream;

	prepare(&stream, native_create("mtl,owner=i915,reg.0xfd4=0x80000102"), OAG);
	step_stock(&stream, "open");
	native_set(stream.gpu, "hang=semaphore");
	assert_int_not_equal(control(&stream, GPUPERF_IOC_CONFIG), 0);
	assert_int_equal(stream.config.refusal.reason, GPUPERF_REASON_FOREIGN);
	finish(&stream);
}

static void open_stock_at_register(void *data, __u32 offset, __u32 value)
{
	if (offset == 0x9888 && value == 15)
		native_set(data, "stock=open");
}

static void a_long_set_stops_for_a_stock_stream(void **state)
{
	struct gpuperf_register set[100];
	struct stream stream;

	for (__u32 i = 0; i < COUNT(set); i++)
		set[i] = (struct gpuperf_register){ 0x9888, i };
	prepare(&stream, native_create("dg2,owner=i915,expect_violations"), OAG);
	stream.config.entries = (uintptr_t)set;
	stream.config.nr_entries = COUNT(set);
	native_hook(stream.gpu, &(struct native_hooks){ stream.gpu, NULL, open_stock_at_register });

	assert_int_not_equal(control(&stream, GPUPERF_IOC_CONFIG), 0);
	assert_int_equal(stream.config.refusal.reason, GPUPERF_REASON_FOREIGN);
	/* Only the write that was already on its way. */
	assert_int_equal(native_get(stream.gpu, "violations"), 1);
	finish(&stream);
}

static void a_stock_stall_stream_is_left_alone(void **state)
{
	struct stream stream;

	start(&stream, native_create("lnl,owner=xe"), STALL);
	step_stock(&stream, "open");
	assert_true(follow(&stream, 5 * MS));
	step_stock(&stream, "enable");
	follow(&stream, 5 * MS);
	assert_taken_over(&stream);
	finish(&stream);
}

static void an_engine_reset_is_a_gap_where_it_loses_the_set(void **state)
{
	static const struct reset_case {
		const char *model;
		__u32 unit, gaps;
	} cases[] = {
		{ "tgl,owner=i915,submission=execlists", OAG, GPUPERF_GAP_RESET },
		{ "adl,owner=i915", OAG, 0 },
		/* GuC restores the flex registers, but not the switches for clock gating. */
		{ "dg2:0x56a5,owner=i915", OAG, GPUPERF_GAP_RESET },
		{ "dg2:0x56a3,owner=xe", OAG, GPUPERF_GAP_RESET },
		{ "mtl,owner=xe", OAG, GPUPERF_GAP_RESET },
		{ "mtl,owner=xe", OAM(0), 0 },
		{ "lnl,owner=xe,cores=0xf0", OAG, GPUPERF_GAP_RESET },
		{ "lnl,owner=xe,cores=0xf0", STALL, GPUPERF_GAP_RESET },
	};
	struct stream stream;

	for (const struct reset_case *c = cases; c < cases + COUNT(cases); c++) {
		start(&stream, native_create(c->model), c->unit);
		assert_true(follow(&stream, 10 * MS));
		assert_int_equal(stream.gaps, 0);
		native_set(stream.gpu, "engine_reset");
		assert_true(follow(&stream, 20 * MS) >= 30);
		assert_int_equal(stream.gaps, c->gaps);
		finish(&stream);
	}
}

static void reset_engine_in_set(void *data, __u32 offset, __u32 value)
{
	struct native_gpu **gpu = data;

	if (offset != 0xe65c || !*gpu)
		return;
	native_set(*gpu, "engine_reset");
	*gpu = NULL;
}

static void an_engine_reset_while_the_set_loads_is_put_right(void **state)
{
	struct native_gpu *gpu = native_create("tgl,owner=xe");
	struct stream stream;

	prepare(&stream, gpu, OAG);
	native_hook(gpu, &(struct native_hooks){ &gpu, .write = reset_engine_in_set });
	configure(&stream);
	assert_null(gpu);
	assert_int_equal(native_get(stream.gpu, "reg.0xe758"), 3);
	finish(&stream);
}

static void bits_that_read_as_zero_do_no_harm(void **state)
{
	static const struct setting settings[] = {
		{ "tgl,write_only.0xdaf4=0x1c", OAG }, { "lnl,write_only.0xdaf4=0xfc00000", OAG },
		{ "dg2,owner=xe,write_only.0xdb08=0x39", OAG },
		{ "dg2,owner=xe,write_only.0xdaf8=0xffff", OAG },
		{ "tgl,owner=i915,write_only.0xe758=0xffffffff", OAG },
		{ "tgl,owner=i915,write_only.0xe758=0x1", OAG },
		{ "tgl,owner=i915,write_only.0x8718=0x40000000", OAG },
		{ "lnl,write_only.0xe520=0x38", STALL },
	};
	struct stream stream;

	for (const struct setting *s = settings; s < settings + COUNT(settings); s++) {
		start(&stream, native_create(s->model), s->unit);
		assert_true(follow(&stream, 10 * MS) >= 20);
		assert_int_equal(stream.gaps, 0);
		finish(&stream);
	}
}

/* The media unit is drained so seldom that the other meets the loss long before it. */
static void a_loss_of_power_renews_the_forcewake_of_both_gts(void **state)
{
	static const char *const models[] = { "mtl,owner=xe", "lnl,owner=xe" };
	struct stream fast, slow;

	for (const char *const *model = models; model < models + COUNT(models); model++) {
		start(&fast, native_create(*model), OAG);
		prepare(&slow, fast.gpu, OAM(0));
		slow.config.period_ns = 300 * MS;
		slow.config.flags = GPUPERF_CONFIG_NO_CONTEXT_REPORTS;
		configure(&slow);
		assert_int_equal(control(&slow, GPUPERF_IOC_START), 0);

		native_set(fast.gpu, "power_loss");
		assert_true(follow(&fast, 100 * MS));
		native_close(fast.file);
		assert_true(follow(&slow, 2000 * MS));
		assert_int_equal(stats_of(&slow).state, GPUPERF_STATE_RUNNING);
		finish(&slow);
	}
}

static __u32 take_time_to_read(void *gpu, __u32 offset, __u32 value)
{
	native_advance(gpu, 1500);
	return value;
}

static void xe_always_gets_the_semaphore_in_time(void **state)
{
	static const __u32 units[] = { STALL, OAG };
	struct stream stream;

	for (const __u32 *unit = units; unit < units + COUNT(units); unit++) {
		struct native_gpu *gpu = native_create("bmg,owner=xe,timed_semaphore");

		native_hook(gpu, &(struct native_hooks){ gpu, .read = take_time_to_read });
		start(&stream, gpu, *unit);
		assert_true(follow(&stream, 10 * MS));
		assert_int_equal(stream.gaps, 0);
		finish(&stream);
	}
}

static void entry_writes_leave_room_for_other_writers(void **state)
{
	static const char *const models[] = { "lnl", "ptl", "bmg" };
	struct stream stream;
	char spec[64];

	for (const char *const *model = models; model < models + COUNT(models); model++) {
		snprintf(spec, sizeof(spec), "%s,owner=xe,ggtt_traffic=2", *model);
		prepare(&stream, native_create(spec), OAG);
		stream.config.ring_size = 8 << 20;
		configure(&stream);
		assert_int_equal(native_get(stream.gpu, "ggtt_entries"), 2048);
		finish(&stream);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_set_reaches_every_copy_whatever_the_selector_was),
		cmocka_unit_test(a_replicated_switch_keeps_the_owners_bits),
		cmocka_unit_test(a_stock_stream_that_is_open_keeps_its_unit),
		cmocka_unit_test(a_stock_stream_ends_ours_as_it_opens),
		cmocka_unit_test(a_stock_stream_between_two_drains_is_a_gap),
		cmocka_unit_test(a_stock_stream_before_the_start_leaves_nothing_behind),
		cmocka_unit_test(the_end_of_a_forgotten_stock_stream_is_a_gap),
		cmocka_unit_test(media_units_share_their_monitors_with_a_stock_stream),
		cmocka_unit_test(every_media_unit_hears_that_the_monitors_were_off),
		cmocka_unit_test(a_start_that_loads_the_set_again_looks_again),
		cmocka_unit_test(a_stock_stream_keeps_its_unit_while_steering_is_stuck),
		cmocka_unit_test(a_long_set_stops_for_a_stock_stream),
		cmocka_unit_test(a_stock_stall_stream_is_left_alone),
		cmocka_unit_test(an_engine_reset_is_a_gap_where_it_loses_the_set),
		cmocka_unit_test(an_engine_reset_while_the_set_loads_is_put_right),
		cmocka_unit_test(bits_that_read_as_zero_do_no_harm),
		cmocka_unit_test(a_loss_of_power_renews_the_forcewake_of_both_gts),
		cmocka_unit_test(xe_always_gets_the_semaphore_in_time),
		cmocka_unit_test(entry_writes_leave_room_for_other_writers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
