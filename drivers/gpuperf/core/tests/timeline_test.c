// SPDX-License-Identifier: GPL-2.0-only
/*
 * Placing reports in time, at 50 ns a tick and a period of 100 ticks.
 */

#include "../backend.h"
#include "../timeline.h"
#include "test_ring.h"

#define ORIGIN		(BIT_ULL(32) - 250)
#define ORIGIN_NS	(1000 * NSEC_PER_SEC)

struct fixture {
	struct gpuperf_timeline line;
	struct gpuperf_clock clock;
	struct gpuperf_cursor cursor;
};

/* Read the clock @ticks after the origin, with the CPU clock @skew_ns off. */
static void set_time(struct fixture *f, u64 ticks, s64 skew_ns)
{
	u64 ns = ORIGIN_NS + 50 * ticks + skew_ns;
	struct gpuperf_reading reading = { ORIGIN + ticks, ns, ns, ns, ns };

	gpuperf_clock_update(&f->clock, &reading);
	f->line.now_ticks = f->clock.ticks;
}

static int init_fixture(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->line.ring = test_ring(test, 256, false);
	f->line.clock = &f->clock;
	f->line.period_ticks = 100 << GPUPERF_PERIOD_SHIFT;
	gpuperf_clock_init(&f->clock, 20000000, 64);
	set_time(f, 0, 0);
	gpuperf_timeline_start(&f->line);
	test->priv = f;
	return 0;
}

static void add_reports(struct kunit *test, const u32 *ticks, u32 count)
{
	struct fixture *f = test->priv;

	for (u32 i = 0; i < count; i++)
		test_ring_write(f->line.ring, i, ORIGIN + ticks[i]);
	KUNIT_ASSERT_TRUE(test, gpuperf_timeline_fits(&f->line, count));
	gpuperf_timeline_add(&f->line, count, 0);
}

#define ADD(...) add_reports(test, (u32[]){ __VA_ARGS__ }, COUNT_ARGS(__VA_ARGS__))

static struct gpuperf_record expect_next(struct kunit *test, u32 ticks, u16 gap, u64 missed)
{
	struct fixture *f = test->priv;
	const struct gpuperf_view *view = &f->line.ring->view;
	struct gpuperf_record record;
	struct gpuperf_run run;

	KUNIT_ASSERT_TRUE(test, gpuperf_cursor_peek(view, &f->cursor, 1, &run));
	gpuperf_cursor_header(&f->cursor, &run, &record);
	KUNIT_ASSERT_TRUE(test, gpuperf_cursor_take(view, &f->cursor, &run));
	KUNIT_EXPECT_EQ(test, record.gpu_ticks, ORIGIN + ticks);
	KUNIT_EXPECT_EQ(test, record.gap, gap);
	KUNIT_EXPECT_EQ(test, record.missed, missed);
	return record;
}

static void one_anchor_times_a_batch_across_the_wrap(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 450, 0);
	ADD(100, 200, 300, 400);
	KUNIT_EXPECT_EQ(test, f->line.ring->control->anchor_head, 1);
	for (u32 ticks = 100; ticks <= 400; ticks += 100)
		KUNIT_EXPECT_EQ(test, expect_next(test, ticks, 0, 0).time_ns,
				ORIGIN_NS + 50 * ticks);
	KUNIT_EXPECT_EQ(test, gpuperf_timeline_wraps(&f->line), 1);
}

static void time_does_not_fall_when_the_line_does(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 100, 0);
	ADD(100);
	/* The line now puts tick 200 before the time that tick 100 was given. */
	set_time(f, 300, -8000);
	ADD(200, 300);
	KUNIT_EXPECT_EQ(test, expect_next(test, 100, 0, 0).time_ns, ORIGIN_NS + 5000);
	KUNIT_EXPECT_EQ(test, expect_next(test, 200, 0, 0).time_ns, ORIGIN_NS + 7500);
	KUNIT_EXPECT_EQ(test, expect_next(test, 300, 0, 0).time_ns, ORIGIN_NS + 10000);
}

static void stale_and_future_reports_do_not_fit(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 200, 0);
	ADD(200);
	test_ring_write(f->line.ring, 0, ORIGIN + 199);
	KUNIT_EXPECT_FALSE(test, gpuperf_timeline_fits(&f->line, 1));
	test_ring_write(f->line.ring, 0, (u32)(ORIGIN + 200 + 40000));
	KUNIT_EXPECT_FALSE(test, gpuperf_timeline_fits(&f->line, 1));
}

static void a_corrupt_timestamp_cannot_make_time_fall(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 450, 0);
	ADD(100, 350, 300, 400);
	expect_next(test, 100, 0, 0);
	expect_next(test, 350, 0, 0);
	expect_next(test, 350, 0, 0);
	expect_next(test, 400, 0, 0);
}

static void a_gap_is_estimated_to_the_nearest_period(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 100, 0);
	ADD(100);
	f->line.gap = GPUPERF_GAP_OVERFLOW;
	set_time(f, 750, 0);
	KUNIT_EXPECT_EQ(test, gpuperf_timeline_missed(&f->line), 6);
	ADD(599, 700);
	expect_next(test, 100, 0, 0);
	expect_next(test, 599, GPUPERF_GAP_OVERFLOW, 4);
	expect_next(test, 700, 0, 0);
	KUNIT_EXPECT_EQ(test, gpuperf_timeline_missed(&f->line), 4);
}

static void a_gap_at_the_start_counts_from_the_start(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->line.gap = GPUPERF_GAP_OVERFLOW;
	set_time(f, 310, 0);
	gpuperf_timeline_start(&f->line);
	ADD(310);
	expect_next(test, 310, GPUPERF_GAP_OVERFLOW, 3);
}

static void a_drop_is_found_in_a_later_batch(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 250, 0);
	gpuperf_timeline_dropped(&f->line);
	ADD(100);
	set_time(f, 650, 0);
	ADD(300, 400, 600);
	expect_next(test, 100, 0, 0);
	expect_next(test, 300, GPUPERF_GAP_DROPPED, 1);
	expect_next(test, 400, 0, 0);
	/* Hardware owned to no drop here, as when a unit idles. */
	expect_next(test, 600, 0, 0);
}

static void a_drop_that_leaves_no_hole_is_still_flagged(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 250, 0);
	gpuperf_timeline_dropped(&f->line);
	set_time(f, 450, 0);
	ADD(100, 200, 300, 400);
	expect_next(test, 100, 0, 0);
	expect_next(test, 200, 0, 0);
	expect_next(test, 300, GPUPERF_GAP_DROPPED, 0);
	expect_next(test, 400, 0, 0);

	gpuperf_timeline_dropped(&f->line);
	gpuperf_timeline_stop(&f->line);
	KUNIT_EXPECT_EQ(test, f->line.gap, GPUPERF_GAP_DROPPED);
}

static void mixed_reports_are_never_published(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 450, 0);
	ADD(100);
	f->line.gap = GPUPERF_GAP_SWITCH;
	f->line.skip_until = ORIGIN + 350;
	ADD(200);
	ADD(300, 400);
	expect_next(test, 100, 0, 0);
	expect_next(test, 400, GPUPERF_GAP_SWITCH, 2);
	KUNIT_EXPECT_EQ(test, f->line.ring->control->head, 2);
}

static void a_report_at_the_end_of_a_switch_is_kept(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_time(f, 350, 0);
	ADD(100);
	f->line.gap = GPUPERF_GAP_SWITCH;
	f->line.skip_until = ORIGIN + 300;
	ADD(299, 300);
	expect_next(test, 100, 0, 0);
	expect_next(test, 300, GPUPERF_GAP_SWITCH, 1);
}

static void reports_without_a_time_take_the_drains(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->line.approximate = true;
	set_time(f, 450, 0);
	ADD(99999, 7);
	KUNIT_EXPECT_EQ(test, expect_next(test, 450, 0, 0).flags, GPUPERF_RECORD_APPROXIMATE);
	KUNIT_EXPECT_EQ(test, expect_next(test, 450, 0, 0).time_ns, ORIGIN_NS + 22500);
}

static struct kunit_case timeline_cases[] = {
	KUNIT_CASE(one_anchor_times_a_batch_across_the_wrap),
	KUNIT_CASE(time_does_not_fall_when_the_line_does),
	KUNIT_CASE(stale_and_future_reports_do_not_fit),
	KUNIT_CASE(a_corrupt_timestamp_cannot_make_time_fall),
	KUNIT_CASE(a_gap_is_estimated_to_the_nearest_period),
	KUNIT_CASE(a_gap_at_the_start_counts_from_the_start),
	KUNIT_CASE(a_drop_is_found_in_a_later_batch),
	KUNIT_CASE(a_drop_that_leaves_no_hole_is_still_flagged),
	KUNIT_CASE(mixed_reports_are_never_published),
	KUNIT_CASE(a_report_at_the_end_of_a_switch_is_kept),
	KUNIT_CASE(reports_without_a_time_take_the_drains),
	{}
};

static struct kunit_suite timeline_suite = {
	.name = "gpuperf_timeline",
	.init = init_fixture,
	.test_cases = timeline_cases,
};

kunit_test_suite(timeline_suite);
