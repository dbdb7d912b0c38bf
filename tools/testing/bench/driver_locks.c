// SPDX-License-Identifier: GPL-2.0-only
/*
 * The longest that a drain keeps soft interrupts off, and the memory beyond the
 * slots. A drain takes its lock for one pass at a time, and interrupts stay on.
 */

#include <stdint.h>

#include "meter.h"

static struct meter meter;

/* A drain that is so late that it finds as much as it will ever do at once. */
static void worst_drain(const char *name, const char *model, struct gpuperf_config config,
			__u64 late_ns)
{
	struct native_gpu *gpu = meter_gpu(&meter, model);
	struct file *file = native_open(gpu);

	config.size = sizeof(config);
	config.ring_size = 128 << 20;
	if (native_ioctl(file, GPUPERF_IOC_CONFIG, &config) ||
	    native_ioctl(file, GPUPERF_IOC_START, NULL))
		abort();

	for (int round = 0; round < 9; round++) {
		native_advance(gpu, late_ns);
		meter_start(&meter);
		native_service(gpu);
		meter_stop(&meter, 1000);
		native_ioctl(file, GPUPERF_IOC_FLUSH, NULL);
	}
	bench_report(name, meter_quantile(&meter, 0.8), NAN, 1000, "us");
	native_close(file);
	native_destroy(gpu);
}

static void overhead(const char *name, __u32 ring_size)
{
	struct gpuperf_config config = { .ring_size = ring_size };
	struct native_gpu *gpu = native_create("dg2");
	struct file *file = meter_stream(gpu, &config);

	bench_report(name, 100.0 * native_pages_in_use() * 4096 / ring_size - 100, NAN, 15,
		     "% over the ring");
	native_close(file);
	native_destroy(gpu);
}

int main(void)
{
	static const struct gpuperf_counter counter = {
		GPUPERF_BLOCK_TCP, GPUPERF_ALL_INSTANCES, 9
	};

	worst_drain("longest_drain_oa_fast", "dg2", (struct gpuperf_config){ .period_ns = 4000 },
		    300000000);
	/* The most reports for their bytes, at a period that has each free slot marked. */
	worst_drain("longest_drain_oa_marked", "tgl",
		    (struct gpuperf_config){ .period_ns = 30000, .format = GPUPERF_FORMAT_A12 },
		    6000000000);
	worst_drain("longest_drain_spm", "navi31",
		    (struct gpuperf_config){ .entries = (uintptr_t)&counter, .nr_entries = 1 },
		    20000000);
	overhead("memory_128k", 128 << 10);
	overhead("memory_2m", 2 << 20);
	overhead("memory_128m", 128 << 20);
	return 0;
}
