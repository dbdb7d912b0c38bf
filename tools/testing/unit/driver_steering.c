// SPDX-License-Identifier: GPL-2.0-only
/* A neighbour that contends for the steering semaphore cannot keep a drain spinning. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "native/native.h"

#define SEMAPHORE	0xfd0
#define US		1000ULL

struct neighbour {
	/* How many reads of the semaphore each attempt takes; they are 1 us apart. */
	unsigned int delay;
	unsigned int refused;
};

/* The model grants the first read, so only the news of it is late. */
static __u32 contend(void *data, __u32 offset, __u32 value)
{
	struct neighbour *neighbour = data;

	if (offset != SEMAPHORE)
		return value;
	if (neighbour->refused++ < neighbour->delay)
		return 0;
	neighbour->refused = 0;
	return 1;
}

/* Returns how long one drain of 32 XeCores took, and the gaps that followed. */
static __u64 drain_beside(unsigned int delay, __u64 *gaps)
{
	struct gpuperf_config config = { .size = sizeof(config), .unit = GPUPERF_UNIT_STALL };
	struct native_gpu *gpu = native_create("bmg:0xe220,stall_samples=20");
	struct gpuperf_stats stats = { .size = sizeof(stats) };
	struct neighbour neighbour = { delay };
	struct file *file = native_open(gpu);
	char record[4096];
	__u64 start, took;

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CONFIG, &config), 0);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_START, NULL), 0);
	/* Each core writes 100 records in 2 ms, and gets its space back at the third drain. */
	for (int drains = 0; drains < 2; drains++) {
		native_advance(gpu, 2000 * US);
		while (native_read(file, record, sizeof(record)) > 0)
			;
	}
	native_advance(gpu, 2000 * US);

	native_hook(gpu, &(struct native_hooks){ &neighbour, .read = contend });
	start = native_now(gpu);
	native_read(file, record, sizeof(record));
	took = native_now(gpu) - start;
	native_hook(gpu, &(struct native_hooks){ 0 });

	native_step(gpu, 100000 * US);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_STATS, &stats), 0);
	assert_int_equal(stats.state, GPUPERF_STATE_RUNNING);
	assert_true(stats.published);
	*gaps = stats.gaps;
	native_close(file);
	native_destroy(gpu);
	return took;
}

static void short_waits_lose_nothing(void **state)
{
	__u64 gaps;

	/* Eight pointers are read in a hold, each is written, and one register vouches for them. */
	assert_int_equal(drain_beside(10, &gaps), (32 / 8 + 32 + 1) * 10 * US);
	assert_int_equal(gaps, 0);
}

static void long_waits_end_in_a_gap_after_a_millisecond(void **state)
{
	static const unsigned int delays[] = { 40, 99 };

	for (size_t i = 0; i < sizeof(delays) / sizeof(*delays); i++) {
		__u64 gaps;

		assert_in_range(drain_beside(delays[i], &gaps), 1000 * US, 1200 * US);
		assert_int_equal(gaps, 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(short_waits_lose_nothing),
		cmocka_unit_test(long_waits_end_in_a_gap_after_a_millisecond),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
