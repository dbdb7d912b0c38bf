// SPDX-License-Identifier: GPL-2.0-only
/*
 * A monitor's stream gives way to a profiler's, and comes back.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include <sys/mman.h>

#include "lib/gpu_fixture.h"

DEFINE_GPU_FIXTURE(gpu)
ADD_GPU(gpu, dg2, "oag");
ADD_GPU(gpu, navi31, "spm");

static int start_profiler(struct sim *sim)
{
	struct gpuperf_config config = stream_config(sim, 1);

	config.ring_size *= 2;
	return stream_start(sim, &config);
}

TEST_F(gpu, a_monitor_gives_way_and_resumes_after_a_gap)
{
	static struct tally profiler;
	__u64 before;
	int fd;

	self->config.flags |= GPUPERF_CONFIG_YIELD;
	fd = START_TALLY();
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));

	tally_init(&profiler, start_profiler(self->sim));
	tally_read(&self->tally);
	before = self->tally.records;
	sim_set(self->sim, "clear_truth");
	EXPECT_EQ(GPUPERF_STATE_YIELDED, stream_stats(fd).state);
	tally_run(&profiler, self->sim, PERIODS(100), PERIODS(50));
	ASSERT_EQ(0, ioctl(profiler.fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&profiler));
	EXPECT_TRUE(tally_is_true(&profiler, self->sim, variant->unit));
	EXPECT_EQ(EAGAIN, tally_read(&self->tally));
	EXPECT_EQ(before, self->tally.records);

	close(profiler.fd);
	EXPECT_EQ(0, stream_submit(fd));
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(fd).state);
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	EXPECT_LE(before + 18, self->tally.records);
	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_YIELD | stream_job_gap(self->sim), self->tally.gap_causes);
	EXPECT_LE(100, self->tally.missed);
}

TEST_F(gpu, a_monitor_that_comes_second_waits_its_turn)
{
	int profiler = start_profiler(self->sim), fd;
	struct gpuperf_config other = stream_config(self->sim, 1);
	__u64 writes = sim_get(self->sim, "writes");

	self->config.flags |= GPUPERF_CONFIG_YIELD;
	fd = START_TALLY();
	EXPECT_EQ(writes, sim_get(self->sim, "writes"));
	EXPECT_EQ(GPUPERF_STATE_YIELDED, stream_stats(fd).state);

	other.flags |= GPUPERF_CONFIG_YIELD;
	EXPECT_EQ(EBUSY, stream_ioctl(sim_open(self->sim, 0), GPUPERF_IOC_CONFIG, &other));
	EXPECT_STREQ("set 0", other.refusal.holder_label);

	/* It can change its mind while it waits. */
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &other));
	close(profiler);
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	EXPECT_LE(18, self->tally.records);
	EXPECT_EQ(2, self->tally.first.generation);
	EXPECT_EQ(0, self->tally.gaps);
}

TEST_F(gpu, a_lingering_reader_gets_its_records_but_cannot_keep_the_unit)
{
	static struct tally lingerer;
	int fd, profiler;

	self->config.flags |= GPUPERF_CONFIG_YIELD;
	fd = START_TALLY();
	profiler = start_profiler(self->sim);
	sim_set(self->sim, "clear_truth");
	tally_init(&lingerer, stream_attach(self->sim, 0));
	sim_step(self->sim, PERIODS(20));
	close(profiler);

	sim_step(self->sim, SIM_SECOND - SIM_MS);
	EXPECT_EQ(0, tally_read(&lingerer));
	EXPECT_TRUE(tally_is_true(&lingerer, self->sim, variant->unit));
	sim_step(self->sim, 2 * SIM_MS);
	EXPECT_EQ(0, stream_submit(fd));
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(fd).state);
}

TEST_F(gpu, a_monitor_that_closes_while_it_waits_is_forgotten)
{
	int fd, profiler;

	self->config.flags |= GPUPERF_CONFIG_YIELD;
	fd = stream_start(self->sim, &self->config);
	EXPECT_EQ(MAP_FAILED, mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, GPUPERF_MMAP_RING));
	EXPECT_EQ(EOPNOTSUPP, errno);

	profiler = start_profiler(self->sim);
	close(fd);
	EXPECT_EQ(1, sim_get(self->sim, "running"));
	close(profiler);
	sim_step(self->sim, 2 * SIM_SECOND);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
}

TEST_F(gpu, removal_ends_a_waiting_monitor)
{
	self->config.flags |= GPUPERF_CONFIG_YIELD;
	START_TALLY();
	start_profiler(self->sim);
	sim_unplug(self->sim);
	EXPECT_EQ(ENODEV, tally_read(&self->tally));
}

TEST_HARNESS_MAIN
