// SPDX-License-Identifier: GPL-2.0-only
/*
 * The longest that a drain keeps soft interrupts off, and the memory beyond the
 * slots. A drain takes its lock for one pass at a time, so this bounds that too.
 */

#include <stdint.h>

#include "meter.h"

#define ROUNDS	9

static struct meter meter;

/*
 * A drain that is so late that it finds as much as it will ever do at once.
 * Registers cost nothing here, so their accesses are counted.
 */
static void worst_drain(const char *name, const char *model, struct gpuperf_config config,
			__u64 late_ns, const char *action)
{
	struct native_gpu *gpu = meter_gpu(&meter, model);
	struct file *file = native_open(gpu);
	double accesses = 0;
	char full[64];

	config.size = sizeof(config);
	config.ring_size = 128 << 20;
	if (native_ioctl(file, GPUPERF_IOC_CONFIG, &config) ||
	    native_ioctl(file, GPUPERF_IOC_START, NULL))
		abort();

	for (int round = 0; round < ROUNDS; round++) {
		__u64 before = meter_accesses(gpu);

		native_advance(gpu, late_ns);
		if (action)
			native_set(gpu, "%s", action);
		meter_start(&meter);
		native_service(gpu);
		meter_stop(&meter, 1000);
		accesses = fmax(accesses, meter_accesses(gpu) - before);
		native_ioctl(file, GPUPERF_IOC_FLUSH, NULL);
	}
	bench_report(name, meter_quantile(&meter, 1), NAN, 1000, "us");
	snprintf(full, sizeof(full), "%s_registers", name);
	bench_report(full, accesses, NAN, NAN, "accesses");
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
	const struct gpuperf_config fast = { .period_ns = 4000 };
	const struct gpuperf_config stall = {
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.unit = GPUPERF_UNIT_STALL,
		.native_period = 1,
	};

	worst_drain("longest_drain_oa_fast", "dg2", fast, 300000000, NULL);
	/* Told that reports were dropped, the driver reads each one's time to find the hole. */
	worst_drain("longest_drain_oa_dropped", "dg2", fast, 300000000, "status.oag=1");
	/* The most reports for their bytes, at a period that has each free slot marked. */
	worst_drain("longest_drain_oa_marked", "tgl",
		    (struct gpuperf_config){ .period_ns = 30000, .format = GPUPERF_FORMAT_A12 },
		    6000000000, NULL);
	worst_drain("longest_drain_stall", "bmg:0xe220,stall_samples=1", stall, 1000000, NULL);
	worst_drain("longest_drain_spm", "navi31",
		    (struct gpuperf_config){ .entries = (uintptr_t)&counter, .nr_entries = 1 },
		    20000000, NULL);
	overhead("memory_2m", 2 << 20);
	overhead("memory_128m", 128 << 20);
	return 0;
}
