// SPDX-License-Identifier: GPL-2.0-only
/*
 * The real xe's EU stall stream beside gpuperf's. Only the newest kernel has one.
 *
 * slow vm: --pci lnl,driver=xe --kernel newest
 */
#include <kselftest_harness.h>

#include "lib/intel.h"
#include "lib/stock.h"

#define PATIENCE_MS	60000
#define FIRST_IP	0x1000

static void await_our_records(struct tally *tally)
{
	__u64 before = tally->records;

	for (int ms = 0; tally->records == before; ms++) {
		REQUIRE(ms < PATIENCE_MS && tally_read(tally) == EAGAIN);
		usleep(1000);
	}
}

/* Each record begins with an address, and the workload has only eight. */
static void check_their_records(struct stock_stream *stream, size_t count)
{
	static __u32 records[4096][16];

	for (size_t seen = 0; seen < count; ) {
		ssize_t size = read(stream->fd, records, sizeof(records));

		REQUIRE(size > 0);
		for (size_t i = 0; i < size / sizeof(*records); i++, seen++)
			REQUIRE((records[i][0] & 0x1fffffff) - FIRST_IP < 16);
	}
}

TEST(xe_takes_the_sampler_when_it_enables_and_gives_it_back)
{
	struct sim *sim = sim_create("lnl,clock=real,stall_samples=16384,workload=0:100:0:%d",
				     FIRST_IP);
	struct gpuperf_config config = intel_config(STALL, 0);
	struct stock_stream theirs;
	struct client client;
	struct tally tally;

	config.flags |= GPUPERF_CONFIG_YIELD;
	client_open(&client, NULL);
	intel_begin(&tally, sim, &config);
	stock_open_stall(&theirs, &client);
	await_our_records(&tally);
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(tally.fd).state);

	/* A drain may not begin between xe's writes, which nothing could make safe. */
	sim_set(sim, "hold_timer=1");
	stock_enable(&theirs, true);
	sim_set(sim, "hold_timer=0");
	/* Long enough for two tries at taking the sampler back. */
	check_their_records(&theirs, 8 * 40);
	EXPECT_EQ(GPUPERF_STATE_YIELDED, stream_stats(tally.fd).state);

	/* Take the records from before it gave way, so that the next one follows the gap. */
	EXPECT_EQ(EAGAIN, tally_read(&tally));
	stock_close(&theirs);
	await_our_records(&tally);
	EXPECT_TRUE(tally.gap_causes & GPUPERF_GAP_YIELD);
	intel_end(&tally);
	client_close(&client);
	sim_destroy(sim);
}

TEST_HARNESS_MAIN
