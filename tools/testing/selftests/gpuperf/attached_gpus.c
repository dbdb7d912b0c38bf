// SPDX-License-Identifier: GPL-2.0-only
/*
 * What can be checked with no model to compare with, on each unit of each GPU that
 * is attached. These are the tests for a real GPU. They allow for a busy machine:
 * loss and gaps are no failure, so long as they are reported.
 *
 * vm: --kernel 6.12 --pci tgl --pci lnl,cores=0x1 --pci navi21
 * check: vm only
 */

#include <glob.h>
#include <poll.h>
#include <stdint.h>
#include <time.h>

#include <kselftest_harness.h>

#include "lib/tally.h"

#define MAX_UNITS	256
#define TIMEOUT_S	600
#define RECORDS		100
/* A unit that has not given the records in this long is taken to give none. */
#define PATIENCE_NS	(30 * SIM_SECOND)

struct unit {
	char node[32];
	struct gpuperf_unit_info info;
};

FIXTURE(gpus) {
	struct unit units[MAX_UNITS];
	size_t count;
};

static void add_units(struct _test_data_gpus *self, const char *node)
{
	struct gpuperf_device_info device = { .size = sizeof(device) };
	int fd = open(node, O_RDWR);

	REQUIRE(fd >= 0 && !ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &device));
	printf("# %s: %s (%04x:%04x rev %u) at %s%s%s\n", node, device.platform, device.vendor_id,
	       device.device_id, device.revision, device.address,
	       device.flags & GPUPERF_DEVICE_SHARED ? ", shared" : "",
	       device.flags & GPUPERF_DEVICE_SIMULATED ? ", simulated" : "");

	for (__u32 i = 0; i < device.nr_units && self->count < MAX_UNITS; i++) {
		struct unit *unit = &self->units[self->count++];

		snprintf(unit->node, sizeof(unit->node), "%s", node);
		unit->info = (struct gpuperf_unit_info){ .size = sizeof(unit->info), .index = i };
		REQUIRE(!ioctl(fd, GPUPERF_IOC_UNIT_INFO, &unit->info));
	}
	close(fd);
}

FIXTURE_SETUP(gpus)
{
	glob_t nodes;

	setvbuf(stdout, NULL, _IOLBF, 0);
	if (geteuid())
		SKIP(return, "run this as root");
	if (glob("/dev/gpuperf[0-9]*", 0, NULL, &nodes))
		SKIP(return, "no GPU is attached: see gpuperf attach");
	for (size_t i = 0; i < nodes.gl_pathc; i++)
		add_units(self, nodes.gl_pathv[i]);
	globfree(&nodes);
}

FIXTURE_TEARDOWN(gpus)
{
}

static __u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SIM_SECOND + now.tv_nsec;
}

static int open_node(const struct unit *unit)
{
	int fd = open(unit->node, O_RDWR | O_NONBLOCK);

	REQUIRE(fd >= 0);
	return fd;
}

/* About a millisecond between reports, or SPM's longest period. It selects no Intel events. */
static struct gpuperf_config plain_config(const struct unit *unit)
{
	static const struct gpuperf_counter counter = { GPUPERF_BLOCK_GL2C, 0, 3 };
	struct gpuperf_config config = { .size = sizeof(config), .unit = unit->info.id };

	if (GPUPERF_UNIT_TYPE(unit->info.id) == GPUPERF_UNIT_SPM) {
		config.entries = (uintptr_t)&counter;
		config.nr_entries = 1;
		config.period_ns = unit->info.max_period_ns;
		if (unit->info.flags & GPUPERF_UNIT_NEEDS_HANDLES)
			config.flags = GPUPERF_CONFIG_SUBMITS;
	} else {
		config.flags = GPUPERF_CONFIG_NO_CONTEXT_REPORTS;
		config.period_ns = SIM_MS;
	}
	return config;
}

static int hold_stream(const struct unit *unit, struct gpuperf_config *config)
{
	int fd = open_node(unit), err = stream_ioctl(fd, GPUPERF_IOC_CONFIG, config);

	if (err)
		printf("# refused: reason %u, detail %#llx\n", config->refusal.reason,
		       config->refusal.detail);
	REQUIRE(!err);
	return fd;
}

static void read_records(struct tally *tally, __u64 count)
{
	struct pollfd pollfd = { .fd = tally->fd, .events = POLLIN };
	__u64 end = now_ns() + PATIENCE_NS;

	count += tally->records;
	while (tally_read(tally) == EAGAIN && tally->records < count && now_ns() < end)
		poll(&pollfd, 1, 100);
	REQUIRE(tally->records >= count);
}

/* An idle GPU gives no stall samples. */
static bool streams_unaided(const struct unit *unit)
{
	return GPUPERF_UNIT_TYPE(unit->info.id) != GPUPERF_UNIT_STALL;
}

static bool has_markers(const struct unit *unit)
{
	return unit->info.flags & GPUPERF_UNIT_MARKERS;
}

/* Define a test whose body runs for each unit that @suits, or for all if that is NULL. */
#define UNIT_TEST(name, suits)								\
	static void name(struct __test_metadata *_metadata, const struct unit *unit);	\
	TEST_F_TIMEOUT(gpus, name, TIMEOUT_S)						\
	{										\
		test_each_unit(_metadata, self, suits, name);				\
	}										\
	static void name(struct __test_metadata *_metadata, const struct unit *unit)

static void test_each_unit(struct __test_metadata *_metadata, struct _test_data_gpus *self,
			   bool (*suits)(const struct unit *),
			   void (*test)(struct __test_metadata *, const struct unit *))
{
	size_t tested = 0;

	for (const struct unit *unit = self->units; unit < self->units + self->count; unit++) {
		if (suits && !suits(unit))
			continue;
		printf("# testing %s of %s\n", unit->info.name, unit->node);
		test(_metadata, unit);
		tested++;
	}
	if (!tested)
		SKIP(return, "no unit here can do this");
}

static struct gpuperf_clock_pair read_clock(int fd, const struct unit *unit)
{
	struct gpuperf_clock_pair pair = { .size = sizeof(pair), .unit = unit->info.id };

	REQUIRE(!ioctl(fd, GPUPERF_IOC_CLOCK, &pair));
	return pair;
}

UNIT_TEST(the_clock_runs_at_its_stated_rate, NULL)
{
	int fd = open_node(unit);
	struct gpuperf_clock_pair first = read_clock(fd, unit), last;
	__s64 cpu_ns, gpu_ns;

	usleep(200000);
	last = read_clock(fd, unit);
	cpu_ns = last.time_ns - first.time_ns;
	gpu_ns = (double)(last.gpu_ticks - first.gpu_ticks) * SIM_SECOND / unit->info.tick_hz;
	EXPECT_GE(cpu_ns / 100 + first.error_ns + last.error_ns, llabs(gpu_ns - cpu_ns));
	close(fd);
}

UNIT_TEST(reports_come_a_period_apart_and_at_their_cpu_time, streams_unaided)
{
	struct gpuperf_config config = plain_config(unit);
	int fd = hold_stream(unit, &config);
	__u64 began = now_ns(), period;
	static struct tally tally;

	tally_init(&tally, fd);
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	read_records(&tally, RECORDS);
	EXPECT_LE(began - SIM_MS, tally.first.time_ns);
	EXPECT_GE(now_ns() + SIM_MS, tally.last.time_ns);

	/* SPM counts shader clocks, and its period is stated for the highest. */
	period = (double)config.period_ns * unit->info.tick_hz / SIM_SECOND;
	EXPECT_LE(period - period / 100, tally.max_step);
	if (GPUPERF_UNIT_TYPE(unit->info.id) != GPUPERF_UNIT_SPM)
		EXPECT_GE(period + period / 100, tally.max_step);
	close(fd);
}

UNIT_TEST(read_and_mmap_account_for_every_record, streams_unaided)
{
	struct gpuperf_config config = plain_config(unit);
	int fd = hold_stream(unit, &config), mapper = hold_stream(unit, &config);
	struct stream_map map = stream_map(mapper);
	static struct tally by_read, by_map;
	__u64 published;

	tally_init(&by_read, fd);
	tally_init(&by_map, mapper);
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	read_records(&by_read, RECORDS);
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&by_read));
	tally_map(&by_map, &map);

	published = stream_stats(fd).published;
	EXPECT_EQ(published, by_read.records + by_read.lost);
	EXPECT_EQ(published, by_map.records + by_map.lost);
	EXPECT_EQ(by_read.last.gpu_ticks, by_map.last.gpu_ticks);
	EXPECT_EQ(0, memcmp(by_read.previous, by_map.previous, by_read.format.report_size));
	stream_unmap(&map);
	close(mapper);
	close(fd);
}

UNIT_TEST(a_marker_makes_a_report, has_markers)
{
	struct gpuperf_marker marker = { .size = sizeof(marker), .tag = 0x1234 };
	struct gpuperf_config config = plain_config(unit);
	static struct tally tally;
	int fd;

	config.flags |= GPUPERF_CONFIG_NO_TIMER;
	config.period_ns = 0;
	fd = hold_stream(unit, &config);
	tally_init(&tally, fd);
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_MARKER, &marker));
	read_records(&tally, 1);
	EXPECT_LE(marker.time_ns - SIM_MS, tally.last.time_ns);
	EXPECT_GE(now_ns() + SIM_MS, tally.last.time_ns);
	close(fd);
}

/* Where a unit is given new pages, a stale TLB entry would leave the second stream empty. */
UNIT_TEST(a_monitor_gives_way_to_a_profiler_and_comes_back, streams_unaided)
{
	struct gpuperf_config config = plain_config(unit), yielding = config;
	static struct tally monitor, profiler;

	yielding.flags |= GPUPERF_CONFIG_YIELD;
	tally_init(&monitor, hold_stream(unit, &yielding));
	ASSERT_EQ(0, stream_ioctl(monitor.fd, GPUPERF_IOC_START, NULL));
	read_records(&monitor, RECORDS);

	tally_init(&profiler, hold_stream(unit, &config));
	EXPECT_EQ(GPUPERF_STATE_YIELDED, stream_stats(monitor.fd).state);
	ASSERT_EQ(0, stream_ioctl(profiler.fd, GPUPERF_IOC_START, NULL));
	read_records(&profiler, RECORDS);
	tally_read(&monitor);
	close(profiler.fd);

	read_records(&monitor, RECORDS);
	EXPECT_TRUE(monitor.gap_causes & GPUPERF_GAP_YIELD);
	close(monitor.fd);
}

TEST_HARNESS_MAIN
