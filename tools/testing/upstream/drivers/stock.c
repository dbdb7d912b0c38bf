// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stream of the real i915 or xe on the unit that gpuperf wants. Each side programs
 * B0 to count its own fraction of the clock, so every report shows whose set it had.
 *
 * vm: --pci tgl,driver=i915
 * vm: --pci lnl,driver=xe
 * slow vm: --pci lnl,driver=xe --kernel newest
 */
#include <kselftest_harness.h>

#include <gpuperf/intel_formats.h>

#include "lib/intel.h"
#include "lib/pci.h"
#include "lib/stock.h"

#define ADDRESS		"0000:01:00.0"
#define PATIENCE_MS	60000

/* 7 ms for both sides, so that the timer does not tell them apart. */
#define EXPONENT	16

static const struct gpuperf_register every_clock[] = { { 0xd940, 0x3 }, { 0xd944, 0xffff } };
static const struct gpuperf_register every_other_clock[] = {
	{ 0xd940, 0x100002 }, { 0xd944, 0xfff7 },
};

FIXTURE(stock) {
	struct sim *sim;
	struct client client;
	struct gpuperf_config config;
	struct tally tally;
	struct stock_stream theirs;
};

FIXTURE_SETUP(stock)
{
	bool xe = !strcmp(pci_driver(ADDRESS), "xe");

	self->sim = sim_create("%s,clock=real,load=0", xe ? "lnl" : "tgl");
	self->config = intel_config(OAG, 0);
	self->config.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	self->config.native_period = EXPONENT;
	self->config.format = xe ? GPUPERF_FORMAT_PEC64U64_B8_C8 :
				   GPUPERF_FORMAT_A32U40_A4U32_B8_C8;
	self->config.ring_size = 1 << 21;
	self->config.entries = (uintptr_t)every_clock;
	self->config.nr_entries = ARRAY_SIZE(every_clock);
	self->tally.fd = -1;

	client_open(&self->client, NULL);
	stock_prepare(&self->theirs, &self->client, every_other_clock,
		      ARRAY_SIZE(every_other_clock), EXPONENT);
}

FIXTURE_TEARDOWN(stock)
{
	close(self->tally.fd);
	stock_finish(&self->theirs);
	client_close(&self->client);
	sim_destroy(self->sim);
}

static __u32 gain(__u32 format, __u32 kind, const __u8 *before, const __u8 *after)
{
	const struct gpuperf_field *field = gpuperf_intel_format(format)->fields;

	while (field->kind != kind)
		field++;
	return tally_field(field, 0, after) - tally_field(field, 0, before);
}

/* Requires that B0 gained one count in @every clocks. Returns whether the clock ran. */
static bool check_pair(__u32 format, const __u8 *before, const __u8 *after, __u32 every)
{
	__s64 clocks = gain(format, GPUPERF_FIELD_CLOCK, before, after);
	__s64 counted = gain(format, GPUPERF_FIELD_B, before, after);

	REQUIRE(llabs(counted - clocks / every) <= 1);
	return clocks;
}

static void check_our_record(struct tally *tally, const struct gpuperf_record *record,
			     const __u8 *report)
{
	if (tally->records && !record->gap && !record->lost)
		REQUIRE(check_pair(tally->format.id, tally->previous, report, 1));
}

static void start_ours(FIXTURE_DATA(stock) * self)
{
	intel_begin(&self->tally, self->sim, &self->config);
	self->tally.visit = check_our_record;
}

static void ours_counts(FIXTURE_DATA(stock) * self)
{
	__u64 enough = self->tally.records + 5;

	for (int ms = 0; self->tally.records < enough; ms++) {
		REQUIRE(ms < PATIENCE_MS && tally_read(&self->tally) == EAGAIN);
		usleep(1000);
	}
}

/* Check all that the stock stream has, until @count reports show that its clock runs. */
static void theirs_counts(FIXTURE_DATA(stock) * self, int count)
{
	static __u8 reports[2][STREAM_MAX_REPORT];

	stock_read(&self->theirs, reports[0]);
	for (int n = 1; count > 0 || stock_is_readable(&self->theirs); n++) {
		REQUIRE(n < PATIENCE_MS);
		stock_read(&self->theirs, reports[n % 2]);
		count -= check_pair(self->config.format, reports[!(n % 2)], reports[n % 2], 2);
	}
}

static bool ours_is_refused(FIXTURE_DATA(stock) * self)
{
	struct gpuperf_config config = self->config;
	int fd = sim_open(self->sim, 0);
	int error = stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config);

	close(fd);
	return error == EBUSY && config.refusal.reason == GPUPERF_REASON_FOREIGN;
}

/* Reading makes the driver look at the unit, and checks what it hands over. */
static void await_state(FIXTURE_DATA(stock) * self, __u32 state)
{
	for (int ms = 0; stream_stats(self->tally.fd).state != state; ms++) {
		REQUIRE(ms < PATIENCE_MS);
		tally_read(&self->tally);
		usleep(1000);
	}
	tally_read(&self->tally);
}

TEST_F(stock, an_open_stream_keeps_the_unit_even_while_disabled)
{
	stock_open(&self->theirs, STOCK_DISABLED);
	for (int run = 0; run < 2; run++) {
		EXPECT_TRUE(ours_is_refused(self));
		stock_enable(&self->theirs, true);
		EXPECT_TRUE(ours_is_refused(self));
		theirs_counts(self, 5);
		stock_enable(&self->theirs, false);
	}
	stock_close(&self->theirs);
	start_ours(self);
	ours_counts(self);
}

/* As Mesa opens for its queries: it takes no reports, and under i915 never starts the unit. */
TEST_F(stock, a_stream_for_one_context_is_seen_too)
{
	start_ours(self);
	ours_counts(self);
	stock_open(&self->theirs, STOCK_QUERIES);
	await_state(self, GPUPERF_STATE_FAILED);
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, stream_stats(self->tally.fd).failure.reason);
	EXPECT_TRUE(ours_is_refused(self));
}

TEST_F(stock, a_disabled_stream_ends_ours_and_then_works)
{
	start_ours(self);
	ours_counts(self);
	stock_open(&self->theirs, STOCK_DISABLED);
	await_state(self, GPUPERF_STATE_FAILED);
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, stream_stats(self->tally.fd).failure.reason);

	sim_unplug(self->sim);
	stock_enable(&self->theirs, true);
	theirs_counts(self, 5);
}

TEST_F(stock, a_stream_that_starts_over_ours_is_not_spoilt)
{
	sim_set(self->sim, "hold_timer=1");
	start_ours(self);
	ours_counts(self);
	stock_open(&self->theirs, STOCK_ENABLED);
	theirs_counts(self, 5);

	await_state(self, GPUPERF_STATE_FAILED);
	sim_unplug(self->sim);
	theirs_counts(self, 10);
}

TEST_F(stock, a_stream_between_two_drains_is_a_gap)
{
	sim_set(self->sim, "hold_timer=1");
	start_ours(self);
	for (int mode = STOCK_DISABLED; mode <= STOCK_ENABLED; mode++) {
		ours_counts(self);
		stock_open(&self->theirs, mode);
		usleep(30000);
		stock_close(&self->theirs);
	}
	ours_counts(self);
	EXPECT_EQ(2, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_YIELD, self->tally.gap_causes);
}

TEST_F(stock, a_stream_that_yields_waits_gives_way_and_resumes)
{
	self->config.flags |= GPUPERF_CONFIG_YIELD;
	stock_open(&self->theirs, STOCK_DISABLED);
	start_ours(self);
	EXPECT_EQ(GPUPERF_STATE_YIELDED, stream_stats(self->tally.fd).state);
	stock_close(&self->theirs);
	ours_counts(self);

	self->tally.gap_causes = 0;
	stock_open(&self->theirs, STOCK_ENABLED);
	await_state(self, GPUPERF_STATE_YIELDED);
	/* Long enough for two tries at taking the unit back. */
	theirs_counts(self, 80);
	EXPECT_EQ(GPUPERF_STATE_YIELDED, stream_stats(self->tally.fd).state);

	stock_close(&self->theirs);
	ours_counts(self);
	EXPECT_EQ(GPUPERF_GAP_YIELD, self->tally.gap_causes);
}

TEST_HARNESS_MAIN
