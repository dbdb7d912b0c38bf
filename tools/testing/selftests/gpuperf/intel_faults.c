// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hardware that does not answer: every wait timing out, and each read in turn
 * giving all ones. Each must end cleanly, and the next attempt must work.
 *
 * check: stock
 */

#include "lib/gpu_fixture.h"
#include "lib/intel.h"

FIXTURE(unit) {
	struct sim *sim;
	struct gpuperf_config config;
};

FIXTURE_VARIANT(unit) {
	const char *model;
	__u32 unit;
};

FIXTURE_VARIANT_ADD(unit, dg2_oag) { "dg2", OAG };
FIXTURE_VARIANT_ADD(unit, tgl_oag) { "tgl,owner=i915", OAG };
FIXTURE_VARIANT_ADD(unit, lnl_oag) { "lnl,owner=xe", OAG };
FIXTURE_VARIANT_ADD(unit, ptl_oam) { "ptl,owner=xe", OAM(1) };
FIXTURE_VARIANT_ADD(unit, lnl_stall) { "lnl,cores=0x1", STALL };

FIXTURE_SETUP(unit)
{
	self->sim = sim_create("%s", variant->model);
	self->config = intel_config(variant->unit, FAST_PERIOD);
}

FIXTURE_TEARDOWN(unit)
{
	sim_destroy(self->sim);
}

static __u32 configure(int fd, struct gpuperf_config *config)
{
	if (ioctl(fd, GPUPERF_IOC_CONFIG, config))
		REQUIRE(config->refusal.reason);
	return config->refusal.reason;
}

static __u32 control(int fd, unsigned long command)
{
	ioctl(fd, command);
	return stream_stats(fd).failure.reason;
}

static __u32 run(struct sim *sim, int fd)
{
	sim_step(sim, 3 * FAST_PERIOD);
	return control(fd, GPUPERF_IOC_FLUSH);
}

/* A reading that succeeds must be true, to the one tick that DG2's register drops. */
static __u32 read_clock(struct sim *sim, int fd, __u32 unit)
{
	struct gpuperf_clock_pair pair = { .size = sizeof(pair), .unit = unit };
	__u64 before = sim_get(sim, "timestamp");

	if (ioctl(fd, GPUPERF_IOC_CLOCK, &pair))
		REQUIRE(pair.refusal.reason);
	else
		REQUIRE(pair.gpu_ticks + 1 >= before &&
			pair.gpu_ticks <= sim_get(sim, "timestamp") + 1);
	return pair.refusal.reason;
}

/* New entries are written to a running unit; a new period stops and starts it. */
static __u32 reconfigure(struct sim *sim, int fd, struct gpuperf_config config)
{
	struct gpuperf_config slower = config;

	slower.period_ns = config.period_ns * 3 / 2;
	if (config.unit != OAG)
		return configure(fd, &slower);
	config = stream_config(sim, 1);
	return configure(fd, &config) ?: run(sim, fd) ?: configure(fd, &slower);
}

/* A stream's whole life. Returns the first reason given for a failure. */
static __u32 live(struct sim *sim, struct gpuperf_config config)
{
	int fd = sim_open(sim, O_NONBLOCK);
	__u32 reason = read_clock(sim, fd, config.unit) ?:
		       configure(fd, &config) ?:
		       control(fd, GPUPERF_IOC_START) ?:
		       run(sim, fd) ?:
		       read_clock(sim, fd, config.unit) ?:
		       reconfigure(sim, fd, config) ?:
		       run(sim, fd) ?:
		       control(fd, GPUPERF_IOC_STOP);

	close(fd);
	return reason;
}

static __u64 count_reads(struct sim *sim, struct gpuperf_config config)
{
	__u64 before;

	REQUIRE(!live(sim, config));
	before = sim_get(sim, "reads");
	REQUIRE(!live(sim, config));
	return sim_get(sim, "reads") - before;
}

TEST_F(unit, one_bad_read_anywhere_does_no_harm)
{
	__u64 reads = count_reads(self->sim, self->config);

	for (__u64 n = 1; n <= reads; n++) {
		sim_set(self->sim, "ones_count=1,ones_after=%llu", n);
		ASSERT_EQ(0, live(self->sim, self->config))
			TH_LOG("read %llu", n);
		sim_set(self->sim, "ones_after=0");
		ASSERT_TRUE(intel_is_idle(self->sim));
	}
	EXPECT_TRUE(intel_unit_works(self->sim, variant->unit));
}

TEST_F(unit, all_ones_from_any_read_on_is_a_clean_error)
{
	__u64 reads = count_reads(self->sim, self->config), failures = 0;

	for (__u64 n = 1; n <= reads; n++) {
		__u32 reason;

		sim_set(self->sim, "ones_after=%llu", n);
		reason = live(self->sim, self->config);
		sim_set(self->sim, "ones_after=0");
		ASSERT_TRUE(!reason || reason == GPUPERF_REASON_UNRESPONSIVE)
			TH_LOG("read %llu gave reason %u", n, reason);
		failures += !!reason;
		ASSERT_EQ(0, sim_get(self->sim, "forcewake") + sim_get(self->sim, "power_refs"));
		ASSERT_EQ(0, sim_get(self->sim, "semaphore"));

		ASSERT_EQ(0, live(self->sim, self->config))
			TH_LOG("after read %llu", n);
		ASSERT_TRUE(intel_is_idle(self->sim));
	}
	EXPECT_LE(30, failures);
	EXPECT_TRUE(intel_unit_works(self->sim, variant->unit));
}

TEST(all_ones_during_a_probe_is_refused_and_never_misread)
{
	static const char *const models[] = { "tgl", "pvc", "lnl" };

	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		struct sim *sim = sim_create("%s,owner=xe", models[i]);
		__u64 reads = sim_get(sim, "reads"), refused = 0;

		for (__u64 n = 1; n <= reads; n++) {
			int err;

			sim_unplug(sim);
			sim_set(sim, "ones_after=%llu", n);
			err = sim_plug(sim);
			sim_set(sim, "ones_after=0");
			ASSERT_TRUE(!err || err == -EIO);
			ASSERT_TRUE(intel_is_idle(sim));
			/* Only the wait for the last release of forcewake can be spared. */
			ASSERT_TRUE(err ? n == ++refused : reads - n < 8);
		}
		sim_unplug(sim);
		ASSERT_EQ(0, sim_plug(sim));
		EXPECT_TRUE(intel_unit_works(sim, OAG));
		sim_destroy(sim);
	}
}

TEST(each_wait_ends_and_the_next_attempt_works)
{
	static const struct {
		const char *model;
		__u32 unit;
		const char *hang;
		__u32 reason;
	} waits[] = {
		{ "dg2", OAG, "forcewake", GPUPERF_REASON_POWER },
		{ "mtl", OAM(0), "forcewake", GPUPERF_REASON_POWER },
		{ "dg2", OAG, "disable", GPUPERF_REASON_TIMEOUT },
		{ "mtl", OAM(0), "disable", GPUPERF_REASON_TIMEOUT },
		{ "lnl,cores=0x1", STALL, "disable", GPUPERF_REASON_TIMEOUT },
		{ "pvc,cores=0x1", STALL, "disable", GPUPERF_REASON_TIMEOUT },
		{ "tgl", OAG, "tlb", GPUPERF_REASON_TIMEOUT },
		{ "lnl", OAG, "semaphore", GPUPERF_REASON_TIMEOUT },
		{ "lnl", STALL, "semaphore", GPUPERF_REASON_TIMEOUT },
	};

	for (size_t i = 0; i < ARRAY_SIZE(waits); i++) {
		struct sim *sim = sim_create("%s", waits[i].model);
		struct gpuperf_config config = waits[i].unit == OAG ? stream_config(sim, 0) :
					       intel_config(waits[i].unit, FAST_PERIOD);
		__u64 start = sim_get(sim, "now");

		sim_set(sim, "hang=%s", waits[i].hang);
		EXPECT_EQ(waits[i].reason, live(sim, config))
			TH_LOG("%s", waits[i].hang);
		EXPECT_GT(SIM_SECOND / 4, sim_get(sim, "now") - start);
		sim_set(sim, "hang=none,step=1ms");
		EXPECT_TRUE(intel_is_idle(sim));
		EXPECT_TRUE(intel_unit_works(sim, waits[i].unit));
		sim_destroy(sim);
	}
}

TEST(a_flush_gives_up_on_a_late_report_and_the_next_gets_it)
{
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	struct gpuperf_config config = intel_config(OAG, 0);
	struct sim *sim = sim_create("dg2,land_lag=80ms");
	struct tally tally;
	int fd;

	config.flags |= GPUPERF_CONFIG_NO_TIMER;
	fd = intel_begin(&tally, sim, &config);
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_MARKER, &marker));
	EXPECT_EQ(ETIMEDOUT, stream_ioctl(fd, GPUPERF_IOC_FLUSH, NULL));
	EXPECT_EQ(0, stream_stats(fd).published);
	EXPECT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_FLUSH, NULL));
	EXPECT_EQ(1, stream_stats(fd).published);

	intel_end(&tally);
	EXPECT_EQ(0, tally.gaps);
	EXPECT_TRUE(tally_is_true(&tally, sim, "oag"));
	sim_destroy(sim);
}

/* The model faults a write to a page that is no longer mapped. */
TEST(a_unit_that_will_not_stop_keeps_its_pages)
{
	struct gpuperf_config config = intel_config(OAG, FAST_PERIOD);
	struct sim *sim = sim_create("dg2,stuck");

	EXPECT_EQ(GPUPERF_REASON_TIMEOUT, live(sim, config));
	EXPECT_EQ(GPUPERF_REASON_TIMEOUT, live(sim, config));
	sim_unplug(sim);
	EXPECT_EQ(STREAM_SMALL_RING / 4096, sim_get(sim, "ggtt_entries"));
	EXPECT_EQ(STREAM_SMALL_RING / getpagesize(), sim_get(sim, "mapped_pages"));
	sim_destroy(sim);
}

TEST(a_unit_that_stops_late_gives_its_pages_back)
{
	struct sim *sim = sim_create("dg2,stuck");

	EXPECT_EQ(GPUPERF_REASON_TIMEOUT, live(sim, intel_config(OAG, FAST_PERIOD)));
	sim_set(sim, "stuck=0");
	sim_unplug(sim);
	EXPECT_EQ(0, sim_get(sim, "ggtt_entries") + sim_get(sim, "mapped_pages"));
	sim_destroy(sim);
}

TEST_HARNESS_MAIN
