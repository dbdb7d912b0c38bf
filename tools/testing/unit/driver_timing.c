// SPDX-License-Identifier: GPL-2.0-only
/*
 * The driver on the model, where a test must choose how long things take.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "native/native.h"

#define US	1000ULL
#define MS	1000000ULL
#define SECOND	1000000000ULL
#define STALL	GPUPERF_UNIT_ID(GPUPERF_UNIT_STALL, 0, 0)

struct run {
	struct native_gpu *gpu;
	struct file *file;
	struct gpuperf_config config;
	__u64 records;
	__u64 lost;
	__u64 gaps;
	__u64 blank;
	struct gpuperf_record after_gap;
	struct gpuperf_record last;
};

static void start(struct run *run)
{
	run->file = native_open(run->gpu);
	run->config.size = sizeof(run->config);
	assert_int_equal(native_ioctl(run->file, GPUPERF_IOC_CONFIG, &run->config), 0);
	assert_int_equal(native_ioctl(run->file, GPUPERF_IOC_START, NULL), 0);
}

static void read_all(struct run *run)
{
	static __u64 records[1 << 15];
	ssize_t size;

	/* Only what poll() announces, so that no drain is the reader's own. */
	while (native_readable(run->file)) {
		size = native_read(run->file, records, sizeof(records));
		for (ssize_t at = 0; at < size; at += run->config.record_size) {
			const struct gpuperf_record *record = (void *)records + at;

			run->records++;
			run->lost += record->lost;
			run->gaps += !!record->gap;
			run->blank += !*(const __u64 *)(record + 1);
			run->last = *record;
			if (record->gap)
				run->after_gap = *record;
		}
	}
}

static void follow(struct run *run, __u64 ns)
{
	__u64 end = native_now(run->gpu) + ns;

	while (native_now(run->gpu) < end) {
		native_next(run->gpu, end - native_now(run->gpu));
		read_all(run);
	}
}

static void stop(struct run *run)
{
	assert_int_equal(native_ioctl(run->file, GPUPERF_IOC_STOP, NULL), 0);
	read_all(run);
}

static void finish(struct run *run)
{
	native_close(run->file);
	native_destroy(run->gpu);
}

/* 10,000 switches a second fill the default ring in under half of the period. */
#define SWITCHING "workload=100us:80:0x80/100us:80:0x100"

static void context_switches_do_not_overflow_a_slow_stream(void **state)
{
	struct run run = { native_create("lnl,owner=xe," SWITCHING), .config.period_ns = SECOND };

	start(&run);
	follow(&run, 2 * SECOND);
	stop(&run);
	assert_int_equal(run.gaps + run.lost, 0);
	assert_int_equal(run.records, native_get(run.gpu, "reports"));
	assert_true(run.records >= 20000);
	finish(&run);
}

static void a_sudden_burst_overflows_only_once(void **state)
{
	struct run run = { native_create("lnl,owner=xe"), .config.period_ns = SECOND };

	start(&run);
	follow(&run, 2 * SECOND);
	native_set(run.gpu, SWITCHING);
	follow(&run, 4 * SECOND);
	stop(&run);
	assert_int_equal(run.gaps, 1);
	assert_int_equal(run.after_gap.gap, GPUPERF_GAP_OVERFLOW);
	assert_true(run.records >= 20000);
	finish(&run);
}

static __u32 slow_read(void *gpu, __u32 offset, __u32 value)
{
	native_advance(gpu, US);
	return value;
}

/* Visiting 64 XeCores takes several times the shortest interval of the timer. */
static void an_impatient_reader_leaves_the_cpu_half_free(void **state)
{
	struct run run = {
		native_create("pvc:0x0bda,load=0"),
		.config = { .unit = STALL, .wakeup = { .threshold = 1, .deadline_ns = 1 } },
	};
	struct native_hooks hooks = { run.gpu, slow_read };
	__u64 reads, began;

	start(&run);
	native_hook(run.gpu, &hooks);
	reads = native_get(run.gpu, "reads");
	began = native_now(run.gpu);
	follow(&run, 20 * MS);
	reads = native_get(run.gpu, "reads") - reads;
	assert_in_range(100 * reads * US / (native_now(run.gpu) - began), 45, 55);
	finish(&run);
}

/* The monotonic clock stands still in a sleep, for two seconds in which the GPU's does not. */
static void times_are_true_straight_after_a_sleep(void **state)
{
	struct gpuperf_clock_pair pair = { .size = sizeof(pair) };
	struct run run = {
		native_create("lnl"), .config.flags = GPUPERF_CONFIG_NO_CONTEXT_REPORTS,
	};

	start(&run);
	follow(&run, 10 * MS);
	assert_int_equal(native_ioctl(run.file, GPUPERF_IOC_CLOCK, &pair), 0);
	native_suspend(run.gpu, true);
	read_all(&run);
	native_advance(run.gpu, SECOND);
	native_set(run.gpu, "timestamp=%llu", pair.gpu_ticks + 3 * 19200000);
	native_set(run.gpu, "clear_truth");
	native_suspend(run.gpu, false);
	follow(&run, 50 * MS);
	stop(&run);

	assert_int_equal(run.after_gap.gap, GPUPERF_GAP_SUSPEND);
	assert_true(llabs((__s64)(run.after_gap.time_ns - native_get(run.gpu, "first_ns"))) < US);
	assert_true(llabs((__s64)(run.last.time_ns - native_get(run.gpu, "last_ns"))) < US);
	finish(&run);
}

/* The second stream's records go astray, while its write pointer moves over the first one's. */
/* The second loss of power leaves the counter above where the driver last read it. */
static void time_goes_on_after_two_quick_sleeps(void **state)
{
	struct run run = { native_create("dg2"), .config.period_ns = 110 * US };

	start(&run);
	for (int i = 1; i <= 2; i++) {
		/* A unit that is found reset is stopped with no last reading of the clock. */
		native_set(run.gpu, "reset");
		native_ioctl(run.file, GPUPERF_IOC_FLUSH, NULL);
		native_suspend(run.gpu, true);
		native_advance(run.gpu, i * MS);
		native_suspend(run.gpu, false);
		follow(&run, 50 * MS / i);
		native_ioctl(run.file, GPUPERF_IOC_FLUSH, NULL);
		read_all(&run);
	}
	stop(&run);
	/* Each reset may take the one report that was held back. */
	assert_in_range(native_get(run.gpu, "reports") - run.records - run.lost, 0, 2);
	finish(&run);
}

static void a_stall_stream_never_shows_an_earlier_ones_records(void **state)
{
	struct run run = {
		native_create("lnl,owner=xe,cores=1,stall_samples=4"), .config.unit = STALL,
	};

	start(&run);
	follow(&run, 60 * MS);
	stop(&run);
	assert_true(run.records > 8192 && !run.blank);
	native_close(run.file);

	run.records = 0;
	start(&run);
	native_set(run.gpu, "refill_ggtt");
	follow(&run, MS);
	stop(&run);
	assert_true(run.records);
	assert_int_equal(run.blank, run.records);
	finish(&run);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(context_switches_do_not_overflow_a_slow_stream),
		cmocka_unit_test(a_sudden_burst_overflows_only_once),
		cmocka_unit_test(an_impatient_reader_leaves_the_cpu_half_free),
		cmocka_unit_test(times_are_true_straight_after_a_sleep),
		cmocka_unit_test(time_goes_on_after_two_quick_sleeps),
		cmocka_unit_test(a_stall_stream_never_shows_an_earlier_ones_records),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
