// SPDX-License-Identifier: GPL-2.0-only
/*
 * Time never wraps, and follows the CPU's clock.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include <time.h>

#include "lib/gpu_fixture.h"

DEFINE_ALL_FIXTURE(gpu);
DEFINE_OA_FIXTURE(oa);

static __u64 distance(__u64 a, __u64 b)
{
	return a > b ? a - b : b - a;
}

/* Whether a tally's first and last records are where the model put them, to @error ns. */
static void expect_true_times(struct __test_metadata *_metadata, const struct tally *tally,
			      struct sim *sim, __u64 error)
{
	EXPECT_EQ(sim_get(sim, "last_ticks") - sim_get(sim, "first_ticks"),
		  tally->last.gpu_ticks - tally->first.gpu_ticks);
	EXPECT_GE(error, distance(sim_get(sim, "first_ns"), tally->first.time_ns));
	EXPECT_GE(error, distance(sim_get(sim, "last_ns"), tally->last.time_ns));
}

/* The OA clock is twice the 36-bit engine clock on dg2, which so wraps at bit 37. */
static const int wrap_bits[] = { 32, 36, 37, 56, 64 };

TEST_F(gpu, totals_and_times_hold_across_every_wrap)
{
	static struct tally mapped;

	for (size_t i = 0; i < ARRAY_SIZE(wrap_bits); i++) {
		struct stream_map map;
		int fd;

		sim_destroy(self->sim);
		self->sim = sim_create("%s,timestamp=%llu", variant->model,
				       (UINT64_MAX >> (64 - wrap_bits[i])) - 300000ULL);
		self->config = stream_config(self->sim, 0);
		fd = START_TALLY();
		tally_init(&mapped, stream_attach(self->sim, 0));
		map = stream_map(mapped.fd);

		for (int round = 0; round < 8; round++) {
			tally_run(&self->tally, self->sim, PERIODS(40), PERIODS(40));
			tally_map(&mapped, &map);
		}
		ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
		ASSERT_EQ(0, tally_read(&self->tally));
		tally_map(&mapped, &map);

		EXPECT_EQ(1, stream_stats(fd).wraps);
		EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
		EXPECT_TRUE(tally_is_true(&mapped, self->sim, variant->unit));
		expect_true_times(_metadata, &self->tally, self->sim, 200);
		expect_true_times(_metadata, &mapped, self->sim, 200);
		stream_unmap(&map);
		close(mapped.fd);
		close(fd);
	}
}

TEST_F(oa, totals_hold_across_counter_wraps)
{
	static const int bits[] = { 32, 40, 64 };
	static struct tally mapped;

	for (size_t i = 0; i < ARRAY_SIZE(bits); i++) {
		struct stream_map map;
		int fd;

		sim_destroy(self->sim);
		self->sim = sim_create("%s,counters=%llu", variant->model,
				       (UINT64_MAX >> (64 - bits[i])) - 3000000ULL);
		self->config = stream_config(self->sim, 0);
		fd = START_TALLY();
		tally_init(&mapped, stream_attach(self->sim, 0));
		map = stream_map(mapped.fd);

		sim_step(self->sim, PERIODS(60));
		ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
		ASSERT_EQ(0, tally_read(&self->tally));
		tally_map(&mapped, &map);

		EXPECT_LT(3000000, self->tally.totals[GPUPERF_FIELD_CLOCK][0]);
		EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
		EXPECT_TRUE(tally_is_true(&mapped, self->sim, variant->unit));
	}
}

TEST_F(oa, exponent_31_is_one_whole_wrap)
{
	int fd;

	self->config.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	self->config.native_period = 31;
	fd = START_TALLY();
	/* Twenty wraps, and so past the engine clock's own. */
	sim_step(self->sim, PERIODS(20));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&self->tally));

	EXPECT_EQ(20, self->tally.records);
	EXPECT_EQ(1ULL << 32, self->tally.min_step);
	EXPECT_EQ(1ULL << 32, self->tally.max_step);
	EXPECT_EQ(19, stream_stats(fd).wraps);
	expect_true_times(_metadata, &self->tally, self->sim, SIM_US);
}

TEST_F(oa, a_reader_sleeps_through_several_wraps)
{
	int fd;

	self->config.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	self->config.native_period = 27;
	fd = START_TALLY();
	sim_step(self->sim, PERIODS(16 * 4));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&self->tally));

	EXPECT_EQ(16 * 4, self->tally.records);
	EXPECT_EQ(1ULL << 28, self->tally.min_step);
	EXPECT_EQ(1ULL << 28, self->tally.max_step);
	expect_true_times(_metadata, &self->tally, self->sim, SIM_US);
}

TEST(no_reports_for_more_than_two_wraps)
{
	struct sim *sim = sim_create("dg2,timestamp=%#x", 0xffff0000);
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	struct gpuperf_config config = stream_config(sim, 0);
	static const __u64 waits[] = { 0, 5 * SIM_MS, 260 * SIM_SECOND };
	static struct tally tally;

	config.flags |= GPUPERF_CONFIG_NO_TIMER;
	config.period_ns = 0;
	config.wakeup.deadline_ns = 100 * SIM_SECOND;
	tally_init(&tally, stream_start(sim, &config));

	for (size_t i = 0; i < ARRAY_SIZE(waits); i++) {
		sim_step(sim, waits[i]);
		ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_MARKER, &marker));
		ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_FLUSH));
		ASSERT_EQ(EAGAIN, tally_read(&tally));
		ASSERT_EQ(i + 1, tally.records);
		EXPECT_GE(SIM_US, distance(marker.time_ns, tally.last.time_ns));
		expect_true_times(_metadata, &tally, sim, SIM_US);
	}
	sim_destroy(sim);
}

TEST_F(oa, reports_that_no_drain_saw_for_a_wrap_are_not_guessed_at)
{
	self->config.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	self->config.native_period = 29;
	START_TALLY();
	tally_run(&self->tally, self->sim, PERIODS(2), PERIODS(1));

	sim_set(self->sim, "hold_timer=1");
	sim_step(self->sim, PERIODS(6));
	sim_set(self->sim, "hold_timer=0");
	sim_step(self->sim, SIM_MS);
	tally_run(&self->tally, self->sim, PERIODS(2), PERIODS(1));

	EXPECT_EQ(GPUPERF_GAP_FAULT, self->tally.gap_causes);
	EXPECT_EQ(6, self->tally.missed);
	expect_true_times(_metadata, &self->tally, self->sim, SIM_US);
}

TEST_F(oa, times_follow_a_drifting_crystal)
{
	static const int drifts[] = { 100, -100 };

	for (size_t i = 0; i < ARRAY_SIZE(drifts); i++) {
		int fd;

		sim_destroy(self->sim);
		self->sim = sim_create("%s,drift_ppm=%d", variant->model, drifts[i]);
		self->config = stream_config(self->sim, 0);
		self->config.period_ns = SIM_SECOND;
		self->config.ring_size = 0;
		fd = START_TALLY();

		/* Ten minutes drift by 60 ms, and the reader comes only at the end. */
		sim_step(self->sim, 600 * SIM_SECOND);
		ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
		ASSERT_EQ(0, tally_read(&self->tally));
		expect_true_times(_metadata, &self->tally, self->sim, 100 * SIM_US);
		EXPECT_GE(SIM_US,
			  distance(sim_get(self->sim, "last_ns"), self->tally.last.time_ns));
	}
}

/* Notes the time of the first report by which A0, the busy clocks, has moved. */
static void find_work(struct tally *tally, const struct gpuperf_record *record, const __u8 *report)
{
	__u64 *found = tally->data;

	if (!*found && tally->records && memcmp(report + 16, tally->previous + 16, 4))
		*found = record->time_ns;
}

TEST(a_step_in_load_lands_at_its_cpu_time)
{
	struct sim *sim = sim_create("dg2,drift_ppm=100,timestamp=0x12345678,load=0");
	struct gpuperf_config config = stream_config(sim, 0);
	static struct tally tally;
	__u64 stepped, found = 0;

	config.period_ns = 30 * SIM_MS;
	config.ring_size = 16 << 20;
	config.wakeup.deadline_ns = 10 * SIM_SECOND;
	tally_init(&tally, stream_start(sim, &config));
	tally.visit = find_work;
	tally.data = &found;

	/* By now the crystal is 60 ms ahead, which is more than two periods. */
	sim_step(sim, 600 * SIM_SECOND);
	stepped = sim_get(sim, "now");
	sim_set(sim, "load=100");
	tally_run(&tally, sim, 20 * SIM_SECOND, 20 * SIM_SECOND);
	EXPECT_LT(stepped - SIM_US, found);
	EXPECT_GT(stepped + config.period_ns + SIM_US, found);
	sim_destroy(sim);
}

TEST_F(gpu, a_clock_pair_is_on_the_records_scale)
{
	struct gpuperf_clock_pair pair = { .size = sizeof(pair) }, later = pair;
	int fd = sim_open(self->sim, 0);
	__u64 ticks, before = sim_get(self->sim, "now");

	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CLOCK, &pair));
	EXPECT_LE(before, pair.time_ns);
	EXPECT_GE(sim_get(self->sim, "now"), pair.time_ns);
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));

	/* Longer than a 36-bit clock lasts, with nobody watching it. */
	sim_step(self->sim, 3 * 3600 * SIM_SECOND);
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CLOCK, &later));
	ticks = (later.time_ns - pair.time_ns) / 1e9 * stream_unit(fd, 0).tick_hz;
	EXPECT_GE(4, distance(ticks, later.gpu_ticks - pair.gpu_ticks));

	START_TALLY();
	tally_run(&self->tally, self->sim, PERIODS(10), PERIODS(10));
	ticks = (self->tally.last.time_ns - later.time_ns) / 1e9 * stream_unit(fd, 0).tick_hz;
	EXPECT_GE(6, distance(ticks, self->tally.last.gpu_ticks - later.gpu_ticks));
}

static __u64 clock_ns(clockid_t id)
{
	struct timespec now;

	clock_gettime(id, &now);
	return now.tv_sec * SIM_SECOND + now.tv_nsec;
}

TEST(records_are_on_the_chosen_cpu_clock)
{
	static const clockid_t ids[] = {
		[GPUPERF_CLOCK_MONOTONIC] = CLOCK_MONOTONIC,
		[GPUPERF_CLOCK_BOOTTIME] = CLOCK_BOOTTIME,
		[GPUPERF_CLOCK_MONOTONIC_RAW] = CLOCK_MONOTONIC_RAW,
	};
	struct sim *sim = sim_create("dg2,clock=real");
	static struct tally tally;

	for (__u32 clock = 0; clock < ARRAY_SIZE(ids); clock++) {
		struct gpuperf_marker marker = { .size = sizeof(marker) };
		struct gpuperf_config config = stream_config(sim, 0);
		struct gpuperf_clock_pair pair = { .size = sizeof(pair), .clock = clock };
		__u64 before = clock_ns(ids[clock]);

		config.flags |= GPUPERF_CONFIG_NO_TIMER;
		config.period_ns = 0;
		config.clock = clock;
		tally_init(&tally, stream_start(sim, &config));
		ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_MARKER, &marker));
		ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_CLOCK, &pair));
		ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_STOP));
		ASSERT_EQ(0, tally_read(&tally));

		ASSERT_EQ(1, tally.records);
		EXPECT_LT(before, tally.last.time_ns);
		EXPECT_GT(clock_ns(ids[clock]), tally.last.time_ns);
		EXPECT_LT(before, marker.time_ns);
		EXPECT_LT(marker.time_ns, pair.time_ns);
		EXPECT_GT(clock_ns(ids[clock]), pair.time_ns);
		close(tally.fd);
	}
	sim_destroy(sim);
}

TEST_HARNESS_MAIN
