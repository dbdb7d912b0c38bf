// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loading the largest metric set, and the gap that switching to it leaves. The
 * model's registers take no time, so a GPU adds that of each write to both.
 */

#include <stdint.h>

#include "meter.h"

/* As many writes as the largest published set, DG2's DataportWrites. */
#define WRITES		2648
#define MUX_PORT	0x9888
#define ROUNDS		21

static struct gpuperf_register entries[WRITES];
static struct meter meter;

static struct gpuperf_config largest_set(__u32 which)
{
	for (__u32 i = 0; i < WRITES; i++)
		entries[i] = (struct gpuperf_register){ MUX_PORT, which + i };
	return (struct gpuperf_config){
		.size = sizeof(struct gpuperf_config),
		.flags = GPUPERF_CONFIG_NO_CONTEXT_REPORTS,
		.period_ns = 10000,
		.entries = (uintptr_t)entries,
		.nr_entries = WRITES,
	};
}

/* Read all that there is. Returns the time from the record before a gap to the one after. */
static __u64 read_gap(struct file *file, __u32 record_size, __u64 *last_ns)
{
	static __u64 records[1 << 15];
	__u64 gap_ns = 0;
	ssize_t size;

	while ((size = native_read(file, records, sizeof(records))) > 0) {
		for (ssize_t at = 0; at < size; at += record_size) {
			const struct gpuperf_record *record = (void *)records + at;

			if (record->gap)
				gap_ns = record->time_ns - *last_ns;
			*last_ns = record->time_ns;
		}
	}
	return gap_ns;
}

int main(void)
{
	struct native_gpu *gpu = meter_gpu(&meter, "dg2");
	struct gpuperf_config config = largest_set(0);
	struct file *file = meter_stream(gpu, &config);
	__u64 last_ns = 0, gaps_ns = 0;

	native_step(gpu, 1000000);
	for (__u32 round = 1; round <= ROUNDS; round++) {
		config = largest_set(round);
		meter_start(&meter);
		if (native_ioctl(file, GPUPERF_IOC_CONFIG, &config))
			abort();
		meter_stop(&meter, 1000);
		native_step(gpu, 1000000);
		gaps_ns += read_gap(file, config.record_size, &last_ns);
	}
	bench_report("config_largest_set", meter_median(&meter), NAN, NAN,
		     "us of CPU, besides the wait for the multiplexer");
	bench_report("switch_gap", gaps_ns / 1000.0 / ROUNDS, NAN, NAN, "us on the model's clock");
	native_close(file);
	native_destroy(gpu);
	return 0;
}
