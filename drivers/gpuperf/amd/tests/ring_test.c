// SPDX-License-Identifier: GPL-2.0-only
/*
 * Draining the RLC's ring, with a writer that the test moves a sample at a time.
 */
#include <kunit/test.h>
#include <linux/prandom.h>

#include "amd/ring.h"
#include "core/backend.h"

#define SAMPLE_SIZE	96
#define SAMPLE_WORDS	(SAMPLE_SIZE / 8)
#define SAMPLES		64
#define RING_BYTES	(SAMPLES * SAMPLE_SIZE)
#define PERIOD		173

struct fixture {
	struct spm_ring ring;
	struct gpuperf_poll poll;
	u64 watch[SAMPLE_WORDS];
	u32 overrun;
	/* Sample n, counted from 1, has the timestamp n x PERIOD. */
	u64 number;
	u64 written;
	u64 taken;
	__le64 slots[SAMPLES][SAMPLE_WORDS];
	__le32 header[SPM_HEADER_SIZE / 4];
	__le64 data[(RING_BYTES + SPM_SPARE_SIZE) / 8];
};

static int fixture_init(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	if (!f)
		return -ENOMEM;
	f->ring = (struct spm_ring){
		.memory = f->header,
		.watch = f->watch,
		.sample_size = SAMPLE_SIZE,
		.slot_size = SAMPLE_SIZE,
		.nr_samples = SAMPLES,
		.pointer_unit = 32,
		.overruns = true,
	};
	spm_ring_reset(&f->ring);
	test->priv = f;
	return 0;
}

static __le64 word_of(u64 number, u32 word)
{
	return cpu_to_le64(word ? number << 8 | word : number * PERIOD);
}

static void rlc_write(struct fixture *f, u32 count)
{
	while (count--) {
		u32 first = f->written % SAMPLES * SAMPLE_WORDS;

		f->number++;
		for (u32 i = 0; i < SAMPLE_WORDS; i++) {
			bool past_end = f->written >= SAMPLES && (first + i) * 8 < f->overrun;
			u32 at = first + i + (past_end ? RING_BYTES / 8 : 0);

			f->data[at] = word_of(f->number, i);
		}
		f->header[0] = cpu_to_le32(++f->written % SAMPLES * SAMPLE_SIZE / 32);
	}
}

static u32 drain_ring(struct fixture *f, u32 room)
{
	f->poll = (struct gpuperf_poll){ .room = room };
	spm_ring_drain(&f->ring, f->slots, &f->poll);
	return f->poll.ready;
}

/* What was drained must be whole, and follow on from the last unless a gap is flagged. */
static void check_run(struct kunit *test, bool after_gap)
{
	struct fixture *f = test->priv;
	u64 first = le64_to_cpu(f->slots[0][0]) / PERIOD;

	if (after_gap) {
		KUNIT_ASSERT_GT(test, first, f->taken + 1);
		f->taken = first - 1;
	}
	for (u32 i = 0; i < f->poll.ready; i++) {
		f->taken++;
		for (u32 word = 0; word < SAMPLE_WORDS; word++)
			KUNIT_ASSERT_TRUE(test, f->slots[i][word] == word_of(f->taken, word));
	}
}

static void takes_no_more_than_the_room(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_EXPECT_EQ(test, drain_ring(f, 4), 0);
	rlc_write(f, 6);
	KUNIT_EXPECT_EQ(test, drain_ring(f, 4), 4);
	KUNIT_EXPECT_TRUE(test, f->poll.more);
	KUNIT_EXPECT_NULL(test, memchr_inv(f->slots[4], 0, SAMPLE_SIZE));
	check_run(test, false);
	KUNIT_EXPECT_EQ(test, drain_ring(f, 4), 2);
	KUNIT_EXPECT_FALSE(test, f->poll.more);
	KUNIT_EXPECT_EQ(test, f->poll.period_ticks, PERIOD << GPUPERF_PERIOD_SHIFT);
	check_run(test, false);
}

static void pointer_forms(struct kunit *test)
{
	struct fixture *f = test->priv;

	/* Part of the way through a sample, in bytes. */
	rlc_write(f, 3);
	f->ring.pointer_unit = 1;
	f->header[0] = cpu_to_le32(2 * SAMPLE_SIZE + 64);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 2);

	/* At the end, rather than back at the start. */
	rlc_write(f, SAMPLES - 3);
	f->header[0] = cpu_to_le32(RING_BYTES);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), SAMPLES - 2);
	KUNIT_EXPECT_EQ(test, f->poll.restart, 0);

	/* Out of range, by an amount that 32 bits would hide. */
	f->ring.pointer_unit = 32;
	f->header[0] = cpu_to_le32(BIT(27) + 3);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 0);
	KUNIT_EXPECT_EQ(test, f->poll.restart, GPUPERF_GAP_FAULT);
}

static void pointer_ahead_of_the_data(struct kunit *test)
{
	struct fixture *f = test->priv;

	/* Ahead lie zeros in the first lap, and old samples in the second. */
	for (u32 lap = 0; lap < 2; lap++) {
		rlc_write(f, 20);
		f->header[0] = cpu_to_le32(30 * SAMPLE_SIZE / 32);
		KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 20);
		KUNIT_EXPECT_FALSE(test, f->poll.more);
		check_run(test, false);
		rlc_write(f, SAMPLES - 20);
		KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), SAMPLES - 20);
		check_run(test, false);
	}
}

static void exact_lap_is_a_gap(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->ring.overruns = false;
	rlc_write(f, 5);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 5);
	rlc_write(f, SAMPLES - 1);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), SAMPLES - 1);
	KUNIT_EXPECT_EQ(test, f->poll.gap, 0);

	rlc_write(f, SAMPLES);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), SAMPLES / 2);
	KUNIT_EXPECT_EQ(test, f->poll.gap, GPUPERF_GAP_OVERFLOW);
	check_run(test, true);
	KUNIT_EXPECT_EQ(test, f->taken, f->number);
}

/* Copying onto the sample before the tail does to it what a lapping RLC would. */
static void lap_during_the_copy(struct kunit *test)
{
	struct fixture *f = test->priv;

	rlc_write(f, 20);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 20);
	rlc_write(f, 1);
	f->poll = (struct gpuperf_poll){ .room = 1, .offset = 19 * SAMPLE_SIZE };
	spm_ring_drain(&f->ring, f->data, &f->poll);
	KUNIT_EXPECT_EQ(test, f->poll.ready, 0);
	KUNIT_EXPECT_EQ(test, f->poll.gap, GPUPERF_GAP_OVERFLOW);
}

static void missing_sample_is_a_gap(struct kunit *test)
{
	struct fixture *f = test->priv;

	rlc_write(f, 4);
	f->number++;
	rlc_write(f, 5);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 4);
	KUNIT_EXPECT_TRUE(test, f->poll.more && !f->poll.gap);
	check_run(test, false);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 5);
	KUNIT_EXPECT_EQ(test, f->poll.gap, GPUPERF_GAP_DROPPED);
	KUNIT_EXPECT_EQ(test, f->poll.period_ticks, PERIOD << GPUPERF_PERIOD_SHIFT);
	check_run(test, true);
}

/* The clock falls to a fifth part of the way through an interval. Every sample is whole. */
static void fall_in_the_clock_is_no_gap(struct kunit *test)
{
	static const u32 steps[] = { 1, 1, 1, 3, 5, 5, 5, 5 };
	struct fixture *f = test->priv;
	u32 taken = 0;

	/* A drain after each sample is the hard case: none shows what follows a long step. */
	for (u32 i = 0; i < ARRAY_SIZE(steps); i++) {
		f->number += steps[i] - 1;
		rlc_write(f, 1);
		do {
			taken += drain_ring(f, SAMPLES);
			KUNIT_EXPECT_EQ(test, f->poll.gap, 0);
		} while (f->poll.more);
	}
	KUNIT_EXPECT_EQ(test, taken, ARRAY_SIZE(steps));
	KUNIT_EXPECT_EQ(test, f->poll.period_ticks, 5 * PERIOD << GPUPERF_PERIOD_SHIFT);
}

static void long_last_step_is_delivered_at_the_stop(struct kunit *test)
{
	struct fixture *f = test->priv;

	rlc_write(f, 4);
	f->number += 2;
	rlc_write(f, 1);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 4);
	check_run(test, false);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), 0);
	KUNIT_EXPECT_FALSE(test, f->poll.more);

	f->poll = (struct gpuperf_poll){ .room = SAMPLES, .stopped = true };
	spm_ring_drain(&f->ring, f->slots, &f->poll);
	KUNIT_EXPECT_EQ(test, f->poll.ready, 1);
	KUNIT_EXPECT_EQ(test, f->poll.gap, GPUPERF_GAP_DROPPED);
	check_run(test, true);
}

static void padded_samples_lie_a_slot_apart(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->ring.slot_size = 2 * SAMPLE_SIZE;
	rlc_write(f, 3);
	KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES / 2), 3);
	for (u32 i = 0; i < 3; i++) {
		KUNIT_EXPECT_TRUE(test, f->slots[2 * i][0] == word_of(i + 1, 0));
		KUNIT_EXPECT_NULL(test, memchr_inv(f->slots[2 * i + 1], 0, SAMPLE_SIZE));
	}
}

static void only_watched_slots_saturate(struct kunit *test)
{
	static const struct { u64 word; u16 flags; } samples[] = {
		{ 0xffffffff0000ffff }, { 0xfffffffffffeffff }, { 0x000000007fff0000 },
		{ 0x00000000ffff0000, GPUPERF_RECORD_SATURATED },
		{ 0xffffffffffffffff, GPUPERF_RECORD_SATURATED }, { 0x0000000180000000 },
	};
	struct fixture *f = test->priv;

	for (u32 word = 1; word < SAMPLE_WORDS; word++) {
		f->written = 0;
		spm_ring_reset(&f->ring);
		memset(f->watch, 0, sizeof(f->watch));
		f->watch[word] = 0x80000000;
		rlc_write(f, ARRAY_SIZE(samples));
		for (u32 i = 0; i < ARRAY_SIZE(samples); i++)
			f->data[i * SAMPLE_WORDS + word] = cpu_to_le64(samples[i].word);

		for (u32 run = 3, i = 0; run; i += run--) {
			KUNIT_EXPECT_EQ(test, drain_ring(f, SAMPLES), run);
			KUNIT_EXPECT_EQ(test, f->poll.flags, samples[i].flags);
			KUNIT_EXPECT_EQ(test, f->poll.more, run > 1);
		}
	}
}

/* Laps, overruns that differ from lap to lap, and any room: whole, in order, or flagged. */
static void random_schedule(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 gaps = 0, delivered = 0;
	struct rnd_state random;
	bool gap = false;

	prandom_seed_state(&random, 1);
	for (u32 round = 0; round < 3000; round++) {
		u32 count = prandom_u32_state(&random) % (round % 16 ? SAMPLES / 2 : 3 * SAMPLES);

		while (count--) {
			if (f->written % SAMPLES == 0)
				f->overrun = prandom_u32_state(&random) % 33 * SPM_LINE_SIZE;
			rlc_write(f, 1);
		}
		do {
			drain_ring(f, 1 + prandom_u32_state(&random) % SAMPLES);
			gaps += f->poll.gap && !gap;
			gap |= f->poll.gap;
			if (f->poll.ready) {
				check_run(test, gap);
				delivered += f->poll.ready;
				gap = false;
			}
		} while (f->poll.more);
		KUNIT_ASSERT_TRUE(test, gap || f->taken == f->number);
	}
	KUNIT_EXPECT_GT(test, gaps, 50);
	KUNIT_EXPECT_LE(test, gaps, 3000 / 16 + 1);
	KUNIT_EXPECT_GT(test, delivered, f->number / 2);
}

static struct kunit_case ring_cases[] = {
	KUNIT_CASE(takes_no_more_than_the_room),
	KUNIT_CASE(pointer_forms),
	KUNIT_CASE(pointer_ahead_of_the_data),
	KUNIT_CASE(exact_lap_is_a_gap),
	KUNIT_CASE(lap_during_the_copy),
	KUNIT_CASE(missing_sample_is_a_gap),
	KUNIT_CASE(fall_in_the_clock_is_no_gap),
	KUNIT_CASE(long_last_step_is_delivered_at_the_stop),
	KUNIT_CASE(padded_samples_lie_a_slot_apart),
	KUNIT_CASE(only_watched_slots_saturate),
	KUNIT_CASE(random_schedule),
	{}
};

static struct kunit_suite ring_suite = {
	.name = "gpuperf_amd_ring",
	.init = fixture_init,
	.test_cases = ring_cases,
};

kunit_test_suite(ring_suite);
