// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stream's changes of state, with timers and work items run at the worst moment,
 * and what one reader's requests may do to another.
 */

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "native/native.h"

#define MS		1000000ULL
#define SECOND		(1000 * MS)
#define RING_SIZE	(1 << 20)

static struct native_gpu *gpu;

static struct file *start_stream(__u32 flags)
{
	struct gpuperf_config config = {
		.size = sizeof(config),
		.flags = flags | GPUPERF_CONFIG_NO_CONTEXT_REPORTS,
		.period_ns = MS,
		.ring_size = RING_SIZE,
	};
	struct file *file = native_open(gpu);

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CONFIG, &config), 0);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_START, NULL), 0);
	return file;
}

static struct file *attach_reader(void)
{
	struct gpuperf_attach attach = { .size = sizeof(attach) };
	struct file *file = native_open(gpu);

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_ATTACH, &attach), 0);
	return file;
}

static struct gpuperf_stats stats_of(struct file *file)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_STATS, &stats), 0);
	return stats;
}

/* Read all that there is. Returns how many records, and adds their gaps' causes to @gaps. */
static __u64 read_all(struct file *file, __u16 *gaps)
{
	struct {
		struct gpuperf_record header;
		__u8 report[256];
	} record;
	__u64 count = 0;

	for (; native_read(file, &record, sizeof(record)) > 0; count++)
		if (gaps)
			*gaps |= record.header.gap;
	return count;
}

/* The reader must have its second to finish, and the monitor must then come back. */
static void expect_grace(struct file *reader, struct file *monitor)
{
	__u64 published = stats_of(reader).published;

	assert_true(published > 20);
	native_step(gpu, SECOND - MS);
	assert_int_equal(stats_of(monitor).state, GPUPERF_STATE_YIELDED);
	assert_int_equal(read_all(reader, NULL), published);
	native_step(gpu, 2 * MS);
	assert_int_equal(stats_of(monitor).state, GPUPERF_STATE_RUNNING);
	native_close(reader);
	native_close(monitor);
}

static void a_drain_timer_that_fires_as_it_is_cancelled_ends_no_grace(void **state)
{
	struct file *monitor = start_stream(GPUPERF_CONFIG_YIELD), *holder = start_stream(0);
	struct file *reader = attach_reader();

	native_step(gpu, 50 * MS);
	native_hook(gpu, &(struct native_hooks){ .late_timers = true });
	native_close(holder);
	expect_grace(reader, monitor);
}

static void a_restart_that_is_still_queued_ends_no_grace(void **state)
{
	struct file *monitor = start_stream(GPUPERF_CONFIG_YIELD), *holder = start_stream(0);
	struct file *reader = attach_reader();

	native_step(gpu, 50 * MS);
	assert_int_equal(native_ioctl(holder, GPUPERF_IOC_FLUSH, NULL), 0);
	native_set(gpu, "reset");
	assert_int_equal(native_ioctl(holder, GPUPERF_IOC_FLUSH, NULL), 0);
	native_close(holder);
	expect_grace(reader, monitor);
}

static void an_earlier_return_timer_ends_no_grace(void **state)
{
	struct file *monitor = start_stream(GPUPERF_CONFIG_YIELD), *holder = start_stream(0);
	struct file *reader = attach_reader();

	native_close(holder);
	/* The monitor returns now, and the timer that was to bring it back fires too. */
	native_hook(gpu, &(struct native_hooks){ .late_timers = true });
	native_close(reader);

	holder = start_stream(0);
	reader = attach_reader();
	native_advance(gpu, 50 * MS);
	native_close(holder);
	expect_grace(reader, monitor);
}

static void a_flush_wakes_only_its_caller(void **state)
{
	struct file *holder = start_stream(0), *reader = attach_reader();

	for (int i = 0; i < 9; i++) {
		native_step(gpu, 10 * MS);
		assert_int_equal(native_ioctl(holder, GPUPERF_IOC_FLUSH, NULL), 0);
		assert_true(native_readable(holder));
		assert_false(native_readable(reader));
		read_all(holder, NULL);
	}
	/* The other's deadline of 100 ms still holds. */
	native_step(gpu, 11 * MS);
	assert_true(native_readable(reader));
	assert_int_equal(stats_of(reader).wakeups, 1);
	native_close(reader);
	native_close(holder);
}

static void a_stop_or_a_switch_wakes_no_other_reader(void **state)
{
	static const struct gpuperf_register entry = { 0xd940, 0x4 };
	struct gpuperf_config next = {
		.size = sizeof(next),
		.flags = GPUPERF_CONFIG_NO_CONTEXT_REPORTS,
		.period_ns = MS,
		.entries = (uintptr_t)&entry,
		.nr_entries = 1,
	};
	struct file *holder = start_stream(0), *second = start_stream(0), *reader = attach_reader();

	native_step(gpu, 10 * MS);
	assert_int_equal(native_ioctl(second, GPUPERF_IOC_STOP, NULL), 0);
	assert_true(native_readable(second));
	assert_false(native_readable(reader));
	native_close(second);

	native_step(gpu, 10 * MS);
	assert_int_equal(native_ioctl(holder, GPUPERF_IOC_CONFIG, &next), 0);
	assert_int_equal(next.generation, 2);
	assert_false(native_readable(reader));
	native_close(reader);
	native_close(holder);
}

static void a_stream_frees_its_pages(void **state)
{
	size_t before = native_pages_in_use();
	struct file *monitor = start_stream(GPUPERF_CONFIG_YIELD);
	size_t with_one = native_pages_in_use();

	assert_true(with_one - before > RING_SIZE / 4096);
	native_close(start_stream(0));
	assert_int_equal(native_pages_in_use(), with_one);
	native_close(monitor);
	assert_int_equal(native_pages_in_use(), before);
	assert_int_equal(native_get(gpu, "ggtt_entries"), 0);
}

static void a_yielded_stream_keeps_its_unread_records(void **state)
{
	struct file *monitor = start_stream(GPUPERF_CONFIG_YIELD), *holder;
	__u64 written;

	native_step(gpu, 50 * MS);
	written = native_get(gpu, "reports");
	holder = start_stream(0);
	native_step(gpu, 50 * MS);
	assert_int_equal(read_all(monitor, NULL), written);
	native_close(holder);
	native_close(monitor);
}

static void a_stream_says_when_and_why_it_did_not_sample(void **state)
{
	struct file *holder = start_stream(0), *reader = attach_reader(), *monitor;
	__u64 then = native_now(gpu);

	monitor = start_stream(GPUPERF_CONFIG_YIELD);
	native_step(gpu, 10 * MS);
	assert_int_equal(stats_of(monitor).leading_gap, GPUPERF_GAP_YIELD);
	assert_int_equal(stats_of(monitor).state_ns, then);

	native_close(holder);
	then = native_now(gpu);
	native_step(gpu, 2 * SECOND);
	assert_int_equal(stats_of(reader).state, GPUPERF_STATE_ENDED);
	assert_int_equal(stats_of(reader).state_ns, then);
	assert_int_equal(stats_of(reader).leading_gap, 0);
	assert_in_range(stats_of(monitor).state_ns, then + SECOND, then + SECOND + 20 * MS);
	assert_int_equal(stats_of(monitor).leading_gap, GPUPERF_GAP_YIELD);
	assert_int_equal(stats_of(monitor).gaps, 0);

	/* Stopped before the system sleeps, and started again while it does. */
	assert_int_equal(native_ioctl(monitor, GPUPERF_IOC_STOP, NULL), 0);
	native_suspend(gpu, true);
	assert_int_equal(stats_of(monitor).trailing_gap, 0);
	assert_int_equal(native_ioctl(monitor, GPUPERF_IOC_START, NULL), 0);
	assert_int_equal(stats_of(monitor).trailing_gap, GPUPERF_GAP_STOP | GPUPERF_GAP_SUSPEND);
	native_suspend(gpu, false);
	native_close(reader);
	native_close(monitor);
}

static void the_cpu_time_can_be_read_while_the_gpu_sleeps(void **state)
{
	struct gpuperf_clock_pair pair = { .size = sizeof(pair) };
	struct file *file = native_open(gpu);

	native_suspend(gpu, true);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CLOCK, &pair), -ETIMEDOUT);
	assert_int_equal(pair.time_ns, native_now(gpu));
	native_suspend(gpu, false);
	native_close(file);
}

static void a_monitor_waits_for_the_graphics_drivers_stream(void **state)
{
	struct file *monitor;
	__u16 gaps = 0;

	native_set(gpu, "foreign=1");
	monitor = start_stream(GPUPERF_CONFIG_YIELD);
	for (int round = 0; round < 2; round++) {
		native_step(gpu, SECOND);
		assert_int_equal(stats_of(monitor).state, GPUPERF_STATE_YIELDED);
		assert_int_equal(stats_of(monitor).failure.reason, 0);

		native_set(gpu, "foreign=0");
		native_step(gpu, 400 * MS);
		assert_int_equal(stats_of(monitor).state, GPUPERF_STATE_RUNNING);
		assert_true(read_all(monitor, &gaps) >= 100);
		assert_int_equal(gaps, round ? GPUPERF_GAP_YIELD : 0);
		native_set(gpu, "foreign=1");
	}
	native_step(gpu, SECOND);
	native_close(monitor);
	assert_int_equal(native_next(gpu, 10 * SECOND), 0);
}

static int create_gpu(void **state)
{
	gpu = native_create("dg2,owner=xe");
	return 0;
}

static int destroy_gpu(void **state)
{
	native_destroy(gpu);
	return 0;
}

#define GPU_TEST(name) cmocka_unit_test_setup_teardown(name, create_gpu, destroy_gpu)

int main(void)
{
	const struct CMUnitTest tests[] = {
		GPU_TEST(a_drain_timer_that_fires_as_it_is_cancelled_ends_no_grace),
		GPU_TEST(a_restart_that_is_still_queued_ends_no_grace),
		GPU_TEST(an_earlier_return_timer_ends_no_grace),
		GPU_TEST(a_flush_wakes_only_its_caller),
		GPU_TEST(a_stop_or_a_switch_wakes_no_other_reader),
		GPU_TEST(a_stream_frees_its_pages),
		GPU_TEST(a_yielded_stream_keeps_its_unread_records),
		GPU_TEST(a_stream_says_when_and_why_it_did_not_sample),
		GPU_TEST(the_cpu_time_can_be_read_while_the_gpu_sleeps),
		GPU_TEST(a_monitor_waits_for_the_graphics_drivers_stream),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
