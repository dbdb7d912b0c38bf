// SPDX-License-Identifier: GPL-2.0-only
/*
 * A reader that keeps up loses nothing when its ring is rewound or taken away.
 */

#include <sched.h>

#include "lib/gpu_fixture.h"
#include "lib/sleeper.h"

DEFINE_GPU_FIXTURE(gpu)
ADD_GPU(gpu, dg2, "oag");
ADD_GPU(gpu, lnl, "oag");

/* Have a reader sleep on @fd, with records in the ring that are too few to wake it. */
static void sleep_on_records(struct sleeper *sleeper, struct sim *sim, int fd)
{
	tally_init(sleeper->tally, fd);
	REQUIRE(!fcntl(fd, F_SETFL, 0));
	put_to_sleep(sleeper, sleep_in_read);
	/* So that being woken does not let it preempt the ioctl. */
	REQUIRE(!sched_setscheduler(sleeper->tid, SCHED_BATCH, &(struct sched_param){}));
	sim_step(sim, 10 * sleeper->tally->config.period_ns);
}

/* Whether the reader, whose stream is ending, gets all that was published for it. */
static bool gets_everything(struct sleeper *sleeper)
{
	struct gpuperf_stats stats;

	pthread_join(sleeper->thread, NULL);
	stats = stream_stats(sleeper->tally->fd);
	return stats.published >= 9 && sleeper->tally->records == stats.published;
}

TEST_F(gpu, across_a_suspend)
{
	struct sleeper sleeper = { .tally = &self->tally };
	int fd = stream_start(self->sim, &self->config);

	sleep_on_records(&sleeper, self->sim, fd);
	sim_set(self->sim, "suspend=1,suspend=0");
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(fd).state);
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	EXPECT_TRUE(gets_everything(&sleeper));
}

TEST_F(gpu, across_a_yield)
{
	struct gpuperf_config profiler = stream_config(self->sim, 1);
	struct sleeper sleeper = { .tally = &self->tally };
	int fd;

	self->config.flags |= GPUPERF_CONFIG_YIELD;
	fd = stream_start(self->sim, &self->config);
	sleep_on_records(&sleeper, self->sim, fd);
	close(stream_start(self->sim, &profiler));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	EXPECT_TRUE(gets_everything(&sleeper));
}

TEST_F(gpu, across_the_holders_switch_of_period)
{
	struct sleeper sleeper = { .tally = &self->tally };
	int fd = stream_start(self->sim, &self->config);

	sleep_on_records(&sleeper, self->sim, stream_attach(self->sim, 0));
	self->config.period_ns *= 2;
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	close(fd);
	EXPECT_TRUE(gets_everything(&sleeper));
}

TEST_F(gpu, when_the_next_stream_follows_at_once)
{
	struct gpuperf_config next = stream_config(self->sim, 1);
	struct sleeper sleeper = { .tally = &self->tally };
	int fd = stream_start(self->sim, &self->config);

	sleep_on_records(&sleeper, self->sim, stream_attach(self->sim, 0));
	close(fd);
	stream_start(self->sim, &next);
	EXPECT_TRUE(gets_everything(&sleeper));
}

TEST_HARNESS_MAIN
