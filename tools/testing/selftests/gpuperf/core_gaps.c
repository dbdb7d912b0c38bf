// SPDX-License-Identifier: GPL-2.0-only
/*
 * What hardware never hands over, and what it overwrites under a reader.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include <pthread.h>
#include <sys/mman.h>

#include "lib/gpu_fixture.h"

DEFINE_ALL_FIXTURE(gpu);
DEFINE_OA_FIXTURE(oa);

#define HOLD_DRAIN	"hold_timer=1,drop_irq=1"
#define FREE_DRAIN	"hold_timer=0,drop_irq=0"

/* The timer reports that belong between a tally's first record and its last. */
static __u64 periods_spanned(const struct tally *tally)
{
	return (tally->last.gpu_ticks - tally->first.gpu_ticks) / tally->max_step + 1;
}

TEST_F(oa, an_overflow_is_a_gap_with_the_right_estimate)
{
	int fd = START_TALLY();

	tally_run(&self->tally, self->sim, PERIODS(50), PERIODS(50));
	sim_set(self->sim, HOLD_DRAIN);
	sim_step(self->sim, PERIODS(3 * SLOTS + 7));
	sim_set(self->sim, FREE_DRAIN);
	sim_step(self->sim, PERIODS(1));
	tally_run(&self->tally, self->sim, PERIODS(100), PERIODS(50));

	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_OVERFLOW, self->tally.gap_causes);
	EXPECT_EQ(0, self->tally.lost);
	EXPECT_LE(3 * SLOTS, self->tally.missed);
	EXPECT_EQ(periods_spanned(&self->tally), self->tally.records + self->tally.missed);
	EXPECT_EQ(self->tally.missed, stream_stats(fd).missed);
	EXPECT_EQ(1, stream_stats(fd).gaps);
}

TEST_F(oa, an_overflow_at_the_very_end_is_counted)
{
	int fd = START_TALLY();
	struct gpuperf_stats stats;

	tally_run(&self->tally, self->sim, PERIODS(50), PERIODS(50));
	sim_set(self->sim, HOLD_DRAIN);
	sim_step(self->sim, PERIODS(2 * SLOTS));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&self->tally));

	stats = stream_stats(fd);
	EXPECT_EQ(GPUPERF_GAP_OVERFLOW, stats.trailing_gap);
	EXPECT_EQ(1, stats.gaps);
	/* No report ends this gap, and a period may end while the unit is stopping. */
	EXPECT_GE(1, self->tally.records + stats.missed - sim_get(self->sim, "reports"));
}

TEST_F(oa, dropped_reports_are_found_inside_a_batch)
{
	int fd = START_TALLY();

	sim_set(self->sim, HOLD_DRAIN);
	sim_step(self->sim, PERIODS(10));
	sim_set(self->sim, "lose=3");
	sim_step(self->sim, PERIODS(10));
	sim_set(self->sim, "lose=1");
	sim_step(self->sim, PERIODS(10));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	ASSERT_EQ(0, tally_read(&self->tally));

	EXPECT_EQ(2, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_DROPPED, self->tally.gap_causes);
	EXPECT_EQ(4, self->tally.missed);
	EXPECT_EQ(self->tally.min_step, self->tally.max_step);
	EXPECT_EQ(sim_get(self->sim, "reports"), self->tally.records);
}

TEST_F(oa, a_gap_survives_the_loss_of_its_record)
{
	START_TALLY();

	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	sim_set(self->sim, "lose=5");
	sim_step(self->sim, PERIODS(2 * SLOTS));
	ASSERT_EQ(EAGAIN, tally_read(&self->tally));

	EXPECT_EQ(GPUPERF_GAP_DROPPED, self->tally.gap_causes);
	EXPECT_EQ(5, self->tally.missed);
	EXPECT_EQ(periods_spanned(&self->tally), self->tally.records + self->tally.lost + 5);
}

TEST_F(gpu, suspend_is_a_gap)
{
	int fd = START_TALLY();

	sim_step(self->sim, PERIODS(20));
	sim_set(self->sim, "suspend=1");
	EXPECT_EQ(GPUPERF_STATE_SUSPENDED, stream_stats(fd).state);
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
	tally_run(&self->tally, self->sim, SIM_SECOND, SIM_SECOND);
	sim_set(self->sim, "suspend=0");
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));

	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(fd).state);
	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_SUSPEND | stream_job_gap(self->sim), self->tally.gap_causes);
	EXPECT_LE(38, self->tally.records);
}

TEST_F(gpu, a_unit_that_stays_silent_fails_its_stream)
{
	/* Beside amdgpu, silence is what it looks like to have lost the address space. */
	__u32 reason = stream_job_flag(self->sim) ? GPUPERF_REASON_MAPPING : GPUPERF_REASON_SILENT;
	int fd = START_TALLY();

	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	sim_set(self->sim, "silent=1");
	for (int i = 0; i < 6; i++) {
		stream_submit(fd);
		sim_step(self->sim, SIM_SECOND);
	}

	EXPECT_EQ(EIO, tally_read(&self->tally));
	EXPECT_EQ(POLLHUP | POLLERR, stream_events(fd));
	EXPECT_EQ(GPUPERF_STATE_FAILED, stream_stats(fd).state);
	EXPECT_EQ(reason, stream_stats(fd).failure.reason);
	EXPECT_EQ(EIO, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	EXPECT_EQ(EIO, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	EXPECT_EQ(reason, self->config.refusal.reason);
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));

	sim_set(self->sim, "silent=0");
	self->config = stream_config(self->sim, 1);
	START_TALLY();
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	EXPECT_LE(18, self->tally.records);
}

/* Records as a reader got them while they were certainly intact. */
struct reference {
	char *records;
	size_t count;
	size_t size;
};

static void keep_reference(struct reference *reference, int fd, size_t size)
{
	ssize_t got = read(fd, reference->records, 2 * STREAM_SMALL_RING);

	REQUIRE(got > 0);
	reference->count = got / size;
	reference->size = size;
}

static bool is_intact(const struct reference *reference, const void *record)
{
	size_t header = sizeof(struct gpuperf_record);

	for (size_t i = 0; i < reference->count; i++) {
		const char *known = reference->records + i * reference->size;

		if (!memcmp(known, record, offsetof(struct gpuperf_record, lost)))
			return !memcmp(known + header, record + header, reference->size - header);
	}
	return false;
}

TEST_F(oa, a_mapped_reader_sees_that_it_was_lapped_in_mid_copy)
{
	int fd = stream_start(self->sim, &self->config);
	struct stream_map map = stream_map(fd);
	struct gpuperf_run run;

	sim_step(self->sim, PERIODS(20));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_FLUSH));
	sim_set(self->sim, HOLD_DRAIN);

	ASSERT_TRUE(gpuperf_cursor_peek(&map.view, map.cursor, 10, &run));
	sim_step(self->sim, PERIODS(SLOTS - 15));
	ASSERT_EQ(0, map.view.control->oldest);
	EXPECT_FALSE(gpuperf_cursor_take(&map.view, map.cursor, &run));
	EXPECT_EQ(10, map.cursor->total_lost);

	/* Hardware has not reached the rest. */
	ASSERT_TRUE(gpuperf_cursor_peek(&map.view, map.cursor, 10, &run));
	EXPECT_TRUE(gpuperf_cursor_take(&map.view, map.cursor, &run));
}

struct lap {
	struct sim *sim;
	__u64 ns;
};

static void *run_lap(void *data)
{
	struct lap *lap = data;

	sim_step(lap->sim, lap->ns);
	return NULL;
}

TEST_F(oa, read_delivers_nothing_torn_while_hardware_laps_it)
{
	struct reference reference = { .records = malloc(2 * STREAM_SMALL_RING) };
	char *buffer = malloc(STREAM_SMALL_RING);
	__u64 lost = 0, delivered = 0;

	for (int round = 0; round < 8; round++) {
		struct gpuperf_config config = stream_config(self->sim, 0);
		int fd = stream_start(self->sim, &config), witness = stream_attach(self->sim, 0);
		size_t size = config.record_size;
		struct lap lap = { self->sim };
		pthread_t thread;

		self->config = config;
		sim_step(self->sim, PERIODS(SLOTS / 3));
		ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_FLUSH));
		keep_reference(&reference, witness, size);
		sim_set(self->sim, HOLD_DRAIN);

		/* Even rounds race the reader; odd ones stop part of the way over its records. */
		sim_step(self->sim, PERIODS(SLOTS * 2 / 3 - 4));
		lap.ns = PERIODS(SLOTS / 5 + round);
		ASSERT_EQ(0, pthread_create(&thread, NULL, run_lap, &lap));
		if (round % 2)
			pthread_join(thread, NULL);

		while (stream_stats(fd).pending) {
			ssize_t got = read(fd, buffer, 8 * size);

			for (ssize_t at = 0; at < got; at += size)
				ASSERT_TRUE(is_intact(&reference, buffer + at));
		}
		if (round % 2 == 0)
			pthread_join(thread, NULL);

		lost += stream_stats(fd).lost;
		delivered += stream_stats(fd).delivered;
		sim_set(self->sim, FREE_DRAIN);
		close(witness);
		close(fd);
	}
	EXPECT_LT(0, lost);
	EXPECT_LT(0, delivered);
	free(buffer);
	free(reference.records);
}

TEST_HARNESS_MAIN
