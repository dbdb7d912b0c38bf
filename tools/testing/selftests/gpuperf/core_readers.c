// SPDX-License-Identifier: GPL-2.0-only
/*
 * Several readers of one stream: what each gets, and the count of what it does not.
 *
 * vm: --pci dg2 --pci lnl --pci navi31
 */

#include <sys/mman.h>

#include "lib/gpu_fixture.h"

DEFINE_ALL_FIXTURE(gpu);

static void expect_balanced(struct __test_metadata *_metadata, const struct tally *tally,
			    __u64 published)
{
	struct gpuperf_stats stats = stream_stats(tally->fd);

	EXPECT_EQ(published, tally->records + tally->lost);
	EXPECT_EQ(published, stats.published);
	EXPECT_EQ(tally->records, stats.delivered);
	EXPECT_EQ(tally->lost, stats.lost);
	EXPECT_EQ(0, stats.pending);
}

TEST_F(gpu, a_stalled_reader_harms_only_itself)
{
	static struct tally attached, mapped, stalled;
	int fd = START_TALLY();
	struct stream_map map;

	tally_init(&attached, stream_attach(self->sim, 0));
	tally_init(&mapped, stream_attach(self->sim, 0));
	tally_init(&stalled, stream_attach(self->sim, 0));
	map = stream_map(mapped.fd);

	for (int round = 0; round < 24; round++) {
		tally_run(&self->tally, self->sim, PERIODS(SLOTS / 6), PERIODS(SLOTS));
		ASSERT_EQ(EAGAIN, tally_read(&attached));
		tally_map(&mapped, &map);
		if (round == 2 || round == 12)
			ASSERT_EQ(EAGAIN, tally_read(&stalled));
	}
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_EQ(EAGAIN, tally_read(&attached));
	EXPECT_EQ(EAGAIN, tally_read(&stalled));
	tally_map(&mapped, &map);

	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
	EXPECT_TRUE(tally_is_true(&attached, self->sim, variant->unit));
	EXPECT_TRUE(tally_is_true(&mapped, self->sim, variant->unit));
	EXPECT_LT(2 * SLOTS, stalled.lost);
	EXPECT_EQ(0, stalled.gaps);

	expect_balanced(_metadata, &self->tally, sim_get(self->sim, "reports"));
	expect_balanced(_metadata, &attached, sim_get(self->sim, "reports"));
	expect_balanced(_metadata, &mapped, sim_get(self->sim, "reports"));
	expect_balanced(_metadata, &stalled, sim_get(self->sim, "reports"));
}

static void check_lost_fills_the_hole(struct tally *tally, const struct gpuperf_record *record,
				      const __u8 *report)
{
	__u64 step = tally->max_step;

	if (record->lost)
		REQUIRE((record->gpu_ticks - tally->last.gpu_ticks + step / 2) / step ==
			record->lost + 1);
}

TEST_F(gpu, loss_is_counted_where_it_fell)
{
	int fd = START_TALLY();
	struct gpuperf_stats stats;

	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	sim_step(self->sim, PERIODS(SLOTS));
	stats = stream_stats(fd);
	EXPECT_EQ(self->tally.records, stats.delivered);

	self->tally.visit = check_lost_fills_the_hole;
	ASSERT_EQ(EAGAIN, tally_read(&self->tally));
	EXPECT_LT(0, self->tally.lost);
	EXPECT_EQ(stats.lost, self->tally.lost);
}

TEST_F(gpu, a_late_reader_starts_at_the_head)
{
	int fd = stream_start(self->sim, &self->config);
	__u64 before;

	sim_step(self->sim, PERIODS(2 * SLOTS));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_FLUSH));
	before = stream_stats(fd).published;
	tally_init(&self->tally, stream_attach(self->sim, 0));

	sim_step(self->sim, PERIODS(30));
	close(fd);
	EXPECT_EQ(POLLIN | POLLHUP, stream_events(self->tally.fd));
	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_EQ(POLLHUP, stream_events(self->tally.fd));
	EXPECT_EQ(GPUPERF_STATE_ENDED, stream_stats(self->tally.fd).state);
	EXPECT_EQ(0, self->tally.lost);
	expect_balanced(_metadata, &self->tally, sim_get(self->sim, "reports") - before);
}

TEST_F(gpu, one_holder_stops_and_the_other_goes_on)
{
	struct gpuperf_config same = self->config;
	static struct tally early;
	int fd = START_TALLY();
	__u64 at_stop;

	tally_init(&early, stream_start(self->sim, &same));
	sim_step(self->sim, PERIODS(20));
	at_stop = sim_get(self->sim, "reports");
	ASSERT_EQ(0, ioctl(early.fd, GPUPERF_IOC_STOP));
	tally_run(&self->tally, self->sim, PERIODS(30), PERIODS(30));

	EXPECT_EQ(0, tally_read(&early));
	EXPECT_GE(1, llabs((long long)(early.records - at_stop)));
	expect_balanced(_metadata, &early, early.records);

	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_EQ(0, self->tally.gaps);
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
}

TEST_F(gpu, a_restart_is_a_gap)
{
	int fd = START_TALLY();

	sim_step(self->sim, PERIODS(20));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&self->tally));
	EXPECT_EQ(GPUPERF_STATE_STOPPED, stream_stats(fd).state);
	EXPECT_EQ(0, stream_stats(fd).gaps);

	sim_step(self->sim, PERIODS(100));
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	sim_step(self->sim, PERIODS(20));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&self->tally));

	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_STOP | stream_job_gap(self->sim), self->tally.gap_causes);
	expect_balanced(_metadata, &self->tally, sim_get(self->sim, "reports"));
}

TEST_F(gpu, read_gives_whole_records)
{
	int fd = stream_start(self->sim, &self->config);
	size_t size = self->config.record_size;
	char *buffer = malloc(4 * size);

	EXPECT_EQ(-1, read(fd, buffer, size));
	EXPECT_EQ(EAGAIN, errno);
	sim_step(self->sim, PERIODS(20));
	EXPECT_EQ(-1, read(fd, buffer, size - 1));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(size, read(fd, buffer, size));
	EXPECT_EQ(2 * size, read(fd, buffer + 1, 3 * size - 1));
	EXPECT_EQ(3, stream_stats(fd).delivered);
	free(buffer);
}

TEST_F(gpu, a_read_that_faults_loses_nothing)
{
	int fd = START_TALLY();
	size_t page = getpagesize(), size = self->config.record_size;
	char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);
	char *buffer = pages + page - 2 * size - 64;

	ASSERT_EQ(0, mprotect(pages + page, page, PROT_NONE));
	sim_step(self->sim, PERIODS(20));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));

	EXPECT_EQ(-1, read(fd, pages + page - 64, 10 * size));
	EXPECT_EQ(EFAULT, errno);
	ASSERT_EQ(2 * size, read(fd, buffer, 10 * size));
	for (const char *at = buffer; at < buffer + 2 * size; at += size)
		tally_add(&self->tally, (void *)at, (void *)(at + sizeof(struct gpuperf_record)));

	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
}

TEST_F(gpu, a_scribbled_cursor_harms_only_its_owner)
{
	int fd = START_TALLY(), vandal = stream_attach(self->sim, 0);
	struct stream_map map = stream_map(vandal);

	srand(1);
	for (int round = 0; round < 20; round++) {
		struct gpuperf_stats stats;

		for (size_t i = 0; i < sizeof(*map.cursor); i++)
			((char *)map.cursor)[i] = round % 3 ? rand() : -(round % 2);
		tally_run(&self->tally, self->sim, PERIODS(SLOTS / 6), PERIODS(SLOTS));
		stream_events(vandal);
		stats = stream_stats(vandal);
		EXPECT_EQ(stream_stats(fd).published, stats.delivered + stats.lost + stats.pending);
	}
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
}

TEST_HARNESS_MAIN
