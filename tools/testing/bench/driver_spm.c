// SPDX-License-Identifier: GPL-2.0-only
/*
 * The whole drain of a Navi31's SPM, with the library's own sets: the timer, the
 * copy out of the hardware's ring, the search for saturation, and the publishing.
 */

#include "unit/support/desk.h"
#include "meter.h"

#define INTERVAL	4096
/* About as much of the Full set as one drain takes. Together they lap both rings. */
#define BATCH_NS	1000000
#define ROUNDS		300

/* Twice the 2 GB/s that the Full set produces. */
#define GOAL_NS_PER_BYTE 0.25

static struct meter meter;

static struct gpuperf_set *builtin_set(const char *name)
{
	struct gpuperf_catalog *catalog;
	struct gpuperf_set *set;

	assert_ok(gpuperf_catalog_open(desk_amd(1100), 0, NULL, &catalog));
	assert_ok(gpuperf_catalog_load(catalog, name, &set));
	gpuperf_catalog_close(catalog);
	return set;
}

/* Samples so far, none of which the driver may have missed. */
static __u64 published(struct file *file)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };

	if (native_ioctl(file, GPUPERF_IOC_STATS, &stats) || stats.gaps)
		abort();
	return stats.published;
}

static void time_drain(const char *name, const char *symbol)
{
	struct gpuperf_set *set = builtin_set(symbol);
	struct gpuperf_config config = {
		.size = sizeof(config),
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.native_period = INTERVAL,
		.entries = (uintptr_t)gpuperf_set_describe(set)->entries,
		.nr_entries = gpuperf_set_describe(set)->nr_entries,
		/* Each batch then finds the timer due. */
		.wakeup.deadline_ns = BATCH_NS / 2,
	};
	struct native_gpu *gpu = meter_gpu(&meter, "navi31");
	struct file *file = native_open(gpu);
	double sample_size;

	if (native_ioctl(file, GPUPERF_IOC_CONFIG, &config) ||
	    native_ioctl(file, GPUPERF_IOC_START, NULL))
		abort();
	sample_size = config.record_size - sizeof(struct gpuperf_record);

	for (int round = 0; round < ROUNDS; round++) {
		__u64 before = published(file);

		native_advance(gpu, BATCH_NS);
		meter_start(&meter);
		native_service(gpu);
		meter_stop(&meter, sample_size * (published(file) - before));
	}
	bench_report(name, meter_median(&meter), NAN, GOAL_NS_PER_BYTE, "ns per byte");
	native_close(file);
	native_destroy(gpu);
	gpuperf_set_free(set);
}

int main(void)
{
	time_drain("spm_drain_full", "Full");
	time_drain("spm_drain_cache", "Cache");
	return 0;
}
