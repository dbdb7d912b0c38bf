// SPDX-License-Identifier: GPL-2.0-only
/*
 * An Intel and an AMD GPU at once. Stepped clocks belong to one GPU each, so only
 * real time can show that two share one. Nothing here needs that time to be short.
 *
 * slow vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#include <kselftest_harness.h>

#include "lib/tally.h"

/* What reading a clock under emulation can cost, if the guest is not stalled in it. */
#define TOLERANCE_NS	SIM_MS
#define ATTEMPTS	5

struct gpu {
	struct sim *sim;
	struct tally tally;
};

static __s64 now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * SIM_SECOND + time.tv_nsec;
}

static void start(struct gpu *gpu, const char *model, __u64 period_ns)
{
	struct gpuperf_config config;

	gpu->sim = sim_create("%s,clock=real", model);
	config = stream_config(gpu->sim, 0);
	/* Slow enough for the slowest guest: SPM has no long periods but by a slow clock. */
	config.period_ns = period_ns;
	config.ring_size = 2 << 20;
	tally_init(&gpu->tally, stream_start(gpu->sim, &config));
}

/* The first and last records must have the times at which the model wrote them. */
static bool finish(struct gpu *gpu, __s64 began, __s64 both_ran)
{
	const struct tally *tally = &gpu->tally;
	__s64 first, last, first_error, last_error;

	REQUIRE(!ioctl(tally->fd, GPUPERF_IOC_STOP));
	tally_read(&gpu->tally);
	first = tally->first.time_ns;
	last = tally->last.time_ns;
	first_error = first - sim_get(gpu->sim, "first_ns");
	last_error = last - sim_get(gpu->sim, "last_ns");
	printf("# %llu records, off by %lld and %lld ns\n", tally->records, first_error,
	       last_error);
	close(tally->fd);
	sim_destroy(gpu->sim);

	return llabs(first_error) < TOLERANCE_NS && llabs(last_error) < TOLERANCE_NS &&
	       began < first && first < both_ran && both_ran < last && last < now();
}

static bool line_up(void)
{
	static struct gpu intel, amd;
	__s64 began = now(), both_ran = 0;

	/* The clocks differ in rate, in width and in where they stand. */
	start(&intel, "dg2,timestamp=0xfff00000", 4 * SIM_MS);
	start(&amd, "navi31,timestamp=0x123456789abc,gpu_mhz=20", 27 * SIM_US);
	for (int i = 0; i < 10; i++) {
		if (i == 5)
			both_ran = now();
		usleep(20000);
		tally_read(&intel.tally);
		tally_read(&amd.tally);
	}
	return finish(&intel, began, both_ran) + finish(&amd, began, both_ran) == 2;
}

/* A stall can cost the first or last records, which a wrong clock would do every time. */
TEST(records_line_up_on_the_monotonic_clock)
{
	int attempts = ATTEMPTS;

	while (!line_up())
		ASSERT_NE(0, --attempts);
}

TEST_HARNESS_MAIN
