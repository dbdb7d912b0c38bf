// SPDX-License-Identifier: GPL-2.0-only
/* No configuration keeps a CPU in drains, even where registers are slow. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "native/native.h"

#define RUN_NS	50000000

struct slow_gpu {
	struct native_gpu *gpu;
	__u64 read_ns;
	__u64 end_ns;
	__u64 busy_ns;
};

static __u32 slow_read(void *data, __u32 offset, __u32 value)
{
	struct slow_gpu *slow = data;

	/* A step does not end while the next interrupt is always pending. */
	if (native_now(slow->gpu) >= slow->end_ns)
		return value;
	native_advance(slow->gpu, slow->read_ns);
	slow->busy_ns += slow->read_ns;
	return value;
}

/* Run a stream on a GPU whose reads take @read_ns. Returns the percentage of time in them. */
static __u64 run(const char *model, struct gpuperf_config config, __u64 read_ns,
		 struct gpuperf_stats *stats)
{
	struct slow_gpu slow = { native_create(model), read_ns };
	struct file *file = native_open(slow.gpu);

	/* A native period is slowed until the ring allows it. */
	while (native_ioctl(file, GPUPERF_IOC_CONFIG, &config)) {
		assert_int_equal(config.refusal.reason, GPUPERF_REASON_RATE);
		config.native_period++;
	}
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_START, NULL), 0);
	native_hook(slow.gpu, &(struct native_hooks){ &slow, .read = slow_read });

	slow.end_ns = native_now(slow.gpu) + RUN_NS;
	native_step(slow.gpu, RUN_NS);

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_STOP, NULL), 0);
	*stats = (struct gpuperf_stats){ .size = sizeof(*stats) };
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_STATS, stats), 0);
	assert_int_equal(stats->gaps, 0);
	assert_int_equal(stats->published, native_get(slow.gpu, "reports"));

	native_close(file);
	native_destroy(slow.gpu);
	return 100 * slow.busy_ns / RUN_NS;
}

static void drains_take_half_the_time_at_most(void **state)
{
	struct gpuperf_config config = { .size = sizeof(config), .wakeup = { 1, 0, 1 } };
	struct gpuperf_stats stats;

	assert_in_range(run("dg2", config, 100000, &stats), 40, 50);
}

/* Each interrupt takes about as long as the ring needs to raise the next. */
static void interrupts_take_half_the_time_at_most(void **state)
{
	static const char *const models[] = { "dg2", "tgl", "dg2,irq_mode=repeat" };
	struct gpuperf_config config = {
		.size = sizeof(config),
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.ring_size = 128 << 10,
	};
	struct gpuperf_stats stats;

	for (size_t i = 0; i < sizeof(models) / sizeof(*models); i++) {
		assert_in_range(run(models[i], config, 20000, &stats), 40, 50);
		assert_in_range(stats.interrupts, 50, RUN_NS);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(drains_take_half_the_time_at_most),
		cmocka_unit_test(interrupts_take_half_the_time_at_most),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
