// SPDX-License-Identifier: GPL-2.0-only
/*
 * Both halves of the ring protocol. A report's timestamp is its sequence number.
 */

#include <linux/prandom.h>

#include "test_ring.h"

KUNIT_DEFINE_ACTION_WRAPPER(free_ring, gpuperf_ring_fini, struct gpuperf_ring *);

struct gpuperf_ring *test_ring(struct kunit *test, u32 report_size, bool whole_slots)
{
	struct gpuperf_ring *ring = kunit_kzalloc(test, sizeof(*ring), GFP_KERNEL);
	void *slots = kunit_kzalloc(test, TEST_RING_SIZE, GFP_KERNEL);
	struct gpuperf_ring_shape shape = {
		.size = TEST_RING_SIZE,
		.wrap = TEST_RING_SIZE - (whole_slots ? TEST_RING_SIZE % report_size : 0),
		.report_size = report_size,
	};

	KUNIT_ASSERT_TRUE(test, ring && slots);
	KUNIT_ASSERT_EQ(test, gpuperf_ring_init(ring, slots, &shape), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_ring, ring), 0);
	return ring;
}

void test_ring_write(struct gpuperf_ring *ring, u32 ahead, u32 timestamp)
{
	*(u32 *)gpuperf_ring_slot(ring, ahead) = timestamp;
}

/* Publish @count reports, and return the offset that retiring gives back. */
static u32 produce(struct gpuperf_ring *ring, u32 count)
{
	u64 head = ring->control->head;
	struct gpuperf_anchor anchor = {
		.count = count,
		.gpu_ticks = head + count - 1,
		.timestamp = head + count - 1,
		.span = count - 1,
	};

	for (u32 i = 0; i < count; i++)
		test_ring_write(ring, i, head + i);
	gpuperf_ring_publish(ring, &anchor);
	return gpuperf_ring_retire(ring);
}

static void keeps_three_eighths(struct kunit *test)
{
	/* 64 slots, of which 24 are kept. */
	struct gpuperf_ring *ring = test_ring(test, 256, false);

	KUNIT_EXPECT_EQ(test, gpuperf_ring_retire(ring), 40 * 256);
	KUNIT_EXPECT_EQ(test, gpuperf_ring_room(ring), 39);
	KUNIT_EXPECT_EQ(test, produce(ring, 24), 0);
	KUNIT_EXPECT_EQ(test, ring->control->oldest, 0);
	KUNIT_EXPECT_EQ(test, produce(ring, 1), 256);
	KUNIT_EXPECT_EQ(test, ring->control->oldest, 1);
	KUNIT_EXPECT_EQ(test, produce(ring, 39), 40 * 256);
	KUNIT_EXPECT_EQ(test, ring->control->oldest, 40);
	KUNIT_EXPECT_EQ(test, ring->control->anchor_oldest, 2);
}

static void skipped_slots_take_room(struct kunit *test)
{
	struct gpuperf_ring *ring = test_ring(test, 256, false);

	produce(ring, 20);
	gpuperf_ring_skip(ring, 10);
	produce(ring, 2);
	KUNIT_EXPECT_EQ(test, ring->control->oldest, 8);
}

static void a_full_anchor_table_retires_too(struct kunit *test)
{
	/* 96 slots are kept, but there are only 32 anchors. */
	struct gpuperf_ring *ring = test_ring(test, 64, false);

	for (int i = 0; i < 40; i++)
		produce(ring, 2);
	KUNIT_EXPECT_EQ(test, ring->control->anchor_oldest, 8);
	KUNIT_EXPECT_EQ(test, ring->control->oldest, 16);
}

static void a_run_retired_during_its_copy_is_refused(struct kunit *test)
{
	struct gpuperf_ring *ring = test_ring(test, 256, false);
	struct gpuperf_cursor cursor = {};
	struct gpuperf_run run;

	produce(ring, 24);
	KUNIT_ASSERT_TRUE(test, gpuperf_cursor_peek(&ring->view, &cursor, 10, &run));
	produce(ring, 3);
	KUNIT_EXPECT_FALSE(test, gpuperf_cursor_take(&ring->view, &cursor, &run));
	KUNIT_EXPECT_EQ(test, cursor.seq, 3);
	KUNIT_EXPECT_EQ(test, cursor.lost, 3);
}

static void retiring_one_report_spoils_its_run(struct kunit *test)
{
	struct gpuperf_ring *ring = test_ring(test, 256, false);
	struct gpuperf_cursor cursor = {};
	struct gpuperf_run run;

	produce(ring, 24);
	KUNIT_ASSERT_TRUE(test, gpuperf_cursor_peek(&ring->view, &cursor, 10, &run));
	produce(ring, 1);
	KUNIT_EXPECT_FALSE(test, gpuperf_cursor_take(&ring->view, &cursor, &run));
	KUNIT_EXPECT_EQ(test, cursor.lost, 1);

	/* The oldest report that is left is good. */
	KUNIT_ASSERT_TRUE(test, gpuperf_cursor_peek(&ring->view, &cursor, 10, &run));
	KUNIT_EXPECT_TRUE(test, gpuperf_cursor_take(&ring->view, &cursor, &run));
	KUNIT_EXPECT_EQ(test, cursor.seq, 11);
}

static void an_overwritten_run_is_refused(struct kunit *test)
{
	struct gpuperf_ring *ring = test_ring(test, 256, false);
	struct gpuperf_cursor cursor = {};
	struct gpuperf_run run;

	produce(ring, 20);

	/* Under the copy, with a timestamp that is still in range. */
	KUNIT_ASSERT_TRUE(test, gpuperf_cursor_peek(&ring->view, &cursor, 5, &run));
	test_ring_write(ring, 64 - 20, 1);
	KUNIT_EXPECT_FALSE(test, gpuperf_cursor_take(&ring->view, &cursor, &run));

	/* Before the copy, by the next lap. */
	test_ring_write(ring, 64 - 15, 64 + 5);
	KUNIT_ASSERT_TRUE(test, gpuperf_cursor_peek(&ring->view, &cursor, 5, &run));
	KUNIT_EXPECT_FALSE(test, gpuperf_cursor_take(&ring->view, &cursor, &run));
	KUNIT_EXPECT_EQ(test, cursor.total_lost, 10);
}

/* Take up to @most reports, checking that each is the next but for what was lost. */
static void consume(struct kunit *test, struct gpuperf_ring *ring, struct gpuperf_cursor *cursor,
		    u32 most, u64 *expected)
{
	struct gpuperf_record record;
	struct gpuperf_run run;

	while (most && gpuperf_cursor_peek(&ring->view, cursor, most, &run)) {
		KUNIT_ASSERT_GT(test, run.count, 0);
		gpuperf_cursor_header(cursor, &run, &record);
		*expected += record.lost;
		KUNIT_ASSERT_EQ(test, record.gpu_ticks, *expected);
		for (u32 i = 0; i < run.count; i++) {
			const u8 *report = run.reports + i * ring->view.report_size;

			KUNIT_ASSERT_TRUE(test, report < ring->view.slots + ring->view.wrap);
			KUNIT_ASSERT_EQ(test, *(const u32 *)report, (u32)(*expected + i));
		}
		KUNIT_ASSERT_TRUE(test, gpuperf_cursor_take(&ring->view, cursor, &run));
		*expected += run.count;
		most -= run.count;
	}
}

static void random_walk(struct kunit *test, u32 report_size, bool whole_slots)
{
	struct gpuperf_ring *ring = test_ring(test, report_size, whole_slots);
	/* Just below 2^32, where a narrow sequence number would wrap. */
	u64 expected = U32_MAX - 1000ULL;
	struct gpuperf_cursor cursor;
	struct rnd_state random;

	ring->control->head = expected;
	ring->control->oldest = expected;
	gpuperf_ring_cursor(ring, &cursor);
	prandom_seed_state(&random, report_size);

	for (int step = 0; step < 2000; step++) {
		u32 choice = prandom_u32_state(&random) % 64;
		u32 count = 1 + prandom_u32_state(&random) % (gpuperf_ring_room(ring) - 1);

		if (!choice)
			gpuperf_ring_rewind(ring);
		if (choice == 1)
			gpuperf_ring_skip(ring, 1);
		if (choice < 40)
			produce(ring, choice % 4 ? 1 + count / 8 : count);
		else
			consume(test, ring, &cursor, count, &expected);
		KUNIT_ASSERT_LE(test, ring->control->head - ring->control->oldest, ring->keep);
	}
	produce(ring, 1);
	consume(test, ring, &cursor, U32_MAX, &expected);
	KUNIT_EXPECT_EQ(test, expected, ring->control->head);
	KUNIT_EXPECT_GT(test, cursor.total_lost, 0);
}

static void delivered_and_lost_make_up_published(struct kunit *test)
{
	random_walk(test, 64, false);
	random_walk(test, 192, false);
	random_walk(test, 256, false);
	random_walk(test, 576, true);
}

static struct kunit_case ring_cases[] = {
	KUNIT_CASE(keeps_three_eighths),
	KUNIT_CASE(skipped_slots_take_room),
	KUNIT_CASE(a_full_anchor_table_retires_too),
	KUNIT_CASE(a_run_retired_during_its_copy_is_refused),
	KUNIT_CASE(retiring_one_report_spoils_its_run),
	KUNIT_CASE(an_overwritten_run_is_refused),
	KUNIT_CASE(delivered_and_lost_make_up_published),
	{}
};

static struct kunit_suite ring_suite = { .name = "gpuperf_ring", .test_cases = ring_cases };

kunit_test_suite(ring_suite);
