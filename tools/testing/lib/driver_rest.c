// SPDX-License-Identifier: GPL-2.0-only
/* No configuration keeps a CPU in drains, even where registers are slow. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "native/native.h"

#define READ_NS	100000

struct slow_gpu {
	struct native_gpu *gpu;
	__u64 busy_ns;
};

static __u32 slow_read(void *data, __u32 offset, __u32 value)
{
	struct slow_gpu *slow = data;

	native_advance(slow->gpu, READ_NS);
	slow->busy_ns += READ_NS;
	return value;
}

static void drains_take_half_the_time_at_most(void **state)
{
	struct gpuperf_config config = { .size = sizeof(config), .wakeup = { 1, 0, 1 } };
	struct slow_gpu slow = { native_create("dg2") };
	struct file *file = native_open(slow.gpu);
	__u64 start, elapsed;

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CONFIG, &config), 0);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_START, NULL), 0);
	native_hook(slow.gpu, &(struct native_hooks){ &slow, .read = slow_read });

	start = native_now(slow.gpu);
	native_step(slow.gpu, 1000 * READ_NS);
	elapsed = native_now(slow.gpu) - start;
	assert_in_range(100 * slow.busy_ns / elapsed, 40, 50);

	native_close(file);
	native_destroy(slow.gpu);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(drains_take_half_the_time_at_most) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
