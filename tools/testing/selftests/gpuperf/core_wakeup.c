// SPDX-License-Identifier: GPL-2.0-only
/*
 * What starts a drain, and when a reader is woken.
 *
 * vm: --pci dg2 --pci lnl --pci navi31
 */

#include <pthread.h>

#include "lib/gpu_fixture.h"

DEFINE_ALL_FIXTURE(gpu);
DEFINE_OA_FIXTURE(oa);

/* Reads only what poll() announces, so that no drain is the reader's own. */
static void follow(struct tally *tally, struct sim *sim, __u64 ns, __u64 stride)
{
	char *buffer = malloc(tally->config.record_size);

	for (__u64 done = 0; done < ns; done += stride) {
		sim_step(sim, stride);
		while (stream_events(tally->fd) & POLLIN) {
			REQUIRE(read(tally->fd, buffer, tally->config.record_size) > 0);
			tally_add(tally, (void *)buffer,
				  (void *)(buffer + sizeof(struct gpuperf_record)));
		}
	}
	free(buffer);
}

TEST_F(oa, reports_arrive_by_interrupt_alone)
{
	int fd;

	sim_set(self->sim, "hold_timer=1");
	fd = START_TALLY();
	follow(&self->tally, self->sim, PERIODS(2 * SLOTS), PERIODS(SLOTS / 8));

	EXPECT_EQ(0, stream_stats(fd).polls);
	EXPECT_LE(12, stream_stats(fd).interrupts);
	EXPECT_LE(SLOTS * 7 / 4, self->tally.records);
	EXPECT_EQ(0, self->tally.lost + self->tally.gaps);
}

TEST_F(gpu, reports_arrive_by_timer_alone)
{
	int fd;

	sim_set(self->sim, "drop_irq=1");
	fd = START_TALLY();
	follow(&self->tally, self->sim, PERIODS(2 * SLOTS), PERIODS(SLOTS / 8));

	EXPECT_EQ(0, stream_stats(fd).interrupts);
	EXPECT_LE(SLOTS * 3 / 2, self->tally.records);
	EXPECT_EQ(0, self->tally.lost + self->tally.gaps);
}

TEST_F(oa, spurious_interrupts_do_no_harm)
{
	int fd;

	sim_set(self->sim, "spurious_irq");
	fd = START_TALLY();
	for (int i = 0; i < 10; i++) {
		sim_set(self->sim, "spurious_irq");
		sim_step(self->sim, PERIODS(3));
	}
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&self->tally));
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
}

TEST_F(gpu, a_threshold_wakes_its_reader_alone)
{
	struct gpuperf_attach attach = { .size = sizeof(attach), .wakeup.threshold = 10 };
	int patient = stream_start(self->sim, &self->config), fd = sim_open(self->sim, 0);

	EXPECT_EQ(SLOTS / 8, self->config.wakeup.threshold);
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_ATTACH, &attach));
	sim_step(self->sim, PERIODS(8));
	EXPECT_EQ(0, stream_events(fd));
	sim_step(self->sim, PERIODS(8));
	EXPECT_EQ(POLLIN, stream_events(fd));
	EXPECT_LE(10, stream_stats(fd).pending);
	EXPECT_EQ(0, stream_events(patient));
}

/* Only markers make reports on this. */
static struct gpuperf_config timerless_config(struct sim *sim)
{
	struct gpuperf_config config = stream_config(sim, 0);

	config.flags |= GPUPERF_CONFIG_NO_TIMER;
	config.period_ns = 0;
	return config;
}

TEST(a_threshold_works_without_a_period)
{
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	struct sim *sim = sim_create("dg2");
	struct gpuperf_config config = timerless_config(sim);
	int fd;

	config.wakeup.threshold = 1;
	fd = stream_start(sim, &config);
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_MARKER, &marker));
	sim_step(sim, SIM_MS);
	EXPECT_EQ(POLLIN, stream_events(fd));
	sim_destroy(sim);
}

TEST_F(gpu, a_deadline_wakes_below_the_threshold)
{
	int fd = stream_configure(self->sim, &self->config);

	self->config.wakeup.deadline_ns = PERIODS(10);
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_START, NULL));

	sim_step(self->sim, PERIODS(8));
	EXPECT_EQ(0, stream_events(fd));
	sim_step(self->sim, PERIODS(3));
	EXPECT_EQ(POLLIN, stream_events(fd));
}

TEST(a_longer_deadline_is_cut_to_an_hour)
{
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	struct sim *sim = sim_create("dg2");
	struct gpuperf_config config = timerless_config(sim);
	int fd;

	config.wakeup.deadline_ns = UINT64_MAX;
	fd = stream_start(sim, &config);
	EXPECT_EQ(3600 * SIM_SECOND, config.wakeup.deadline_ns);

	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_MARKER, &marker));
	sim_step(sim, 3500 * SIM_SECOND);
	EXPECT_EQ(0, stream_events(fd));
	sim_step(sim, 100 * SIM_SECOND);
	EXPECT_EQ(POLLIN, stream_events(fd));
	sim_destroy(sim);
}

TEST_F(gpu, a_flush_wakes_at_once_with_everything)
{
	int fd = stream_start(self->sim, &self->config);
	__u64 written;

	sim_step(self->sim, PERIODS(5) + PERIODS(1) / 2);
	written = sim_get(self->sim, "reports");
	ASSERT_EQ(0, stream_events(fd));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_FLUSH));
	EXPECT_EQ(POLLIN, stream_events(fd));
	EXPECT_LE(written, stream_stats(fd).pending);
}

TEST_F(oa, a_slow_report_does_not_wait_for_the_next)
{
	int fd;

	self->config.period_ns = SIM_SECOND;
	fd = START_TALLY();
	follow(&self->tally, self->sim, PERIODS(2), PERIODS(1));

	for (int i = 0; i < 10; i++) {
		__u64 due = sim_get(self->sim, "last_ns") + PERIODS(1);

		follow(&self->tally, self->sim, 1, due + 2 * SIM_MS - sim_get(self->sim, "now"));
		EXPECT_EQ(sim_get(self->sim, "reports"), self->tally.records);
	}
	/* One timer for each report, and one more to find their phase. */
	EXPECT_GE(self->tally.records + 1, stream_stats(fd).polls);
}

TEST_F(gpu, no_setting_makes_the_timer_race)
{
	int fd;

	self->config.wakeup = (struct gpuperf_wakeup){ .threshold = 1, .deadline_ns = 1 };
	fd = stream_start(self->sim, &self->config);
	sim_step(self->sim, 10 * SIM_MS);
	EXPECT_GE(200, stream_stats(fd).polls);
	EXPECT_LE(190, stream_stats(fd).polls);
}

static void *read_until_the_end(void *tally)
{
	return (void *)(intptr_t)tally_read(tally);
}

TEST_F(gpu, a_blocked_read_returns_each_batch_and_then_the_end)
{
	int fd = START_TALLY();
	pthread_t thread;
	void *end;

	ASSERT_EQ(0, fcntl(fd, F_SETFL, 0));
	ASSERT_EQ(0, pthread_create(&thread, NULL, read_until_the_end, &self->tally));
	for (int round = 1; round <= 3; round++) {
		sim_step(self->sim, PERIODS(SLOTS / 4));
		while (stream_events(fd))
			usleep(1000);
	}
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	pthread_join(thread, &end);

	EXPECT_EQ(NULL, end);
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
}

static void ignore_signal(int signal)
{
}

TEST_F(gpu, a_signal_ends_a_blocked_read)
{
	struct sigaction action = { .sa_handler = ignore_signal };
	int fd = START_TALLY();

	ASSERT_EQ(0, fcntl(fd, F_SETFL, 0));
	ASSERT_EQ(0, sigaction(SIGALRM, &action, NULL));
	ualarm(10000, 10000);
	EXPECT_EQ(EINTR, tally_read(&self->tally));
	ualarm(0, 0);
}

TEST_HARNESS_MAIN
