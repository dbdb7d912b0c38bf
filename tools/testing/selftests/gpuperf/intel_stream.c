// SPDX-License-Identifier: GPL-2.0-only
/*
 * OA units while they run: late data, markers, resets, and several at once.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include <gpuperf/intel_formats.h>

#include "lib/gpu_fixture.h"
#include "lib/intel.h"

DEFINE_OA_FIXTURE(oa);

#define REASONS		0x03f80000
#define FIELD(tally, index, report)	tally_field(&(tally)->format.fields[index], 0, report)
#define REPORT_ID(tally, report)	FIELD(tally, 0, report)
#define CONTEXT(tally, report)		FIELD(tally, 2, report)

/* A torn, stale or repeated report would upset the totals, the steps or the count. */
TEST_F(oa, late_reports_are_whole_and_the_last_needs_no_successor)
{
	const __u64 periods[] = { FAST_PERIOD, SLOW_PERIOD };

	for (size_t i = 0; i < ARRAY_SIZE(periods); i++) {
		self->config = intel_config(OAG, periods[i]);
		sim_set(self->sim, "clear_truth");
		intel_begin(&self->tally, self->sim, &self->config);
		for (int lap = 0; lap < 3; lap++) {
			sim_set(self->sim, "land_lag=%llu", PERIODS(1 + 3 * lap) / 2);
			tally_run(&self->tally, self->sim, PERIODS(SLOTS), PERIODS(37) / 5);
		}
		intel_end(&self->tally);
		EXPECT_TRUE(tally_is_true(&self->tally, self->sim, "oag"));
		EXPECT_EQ(0, self->tally.gaps);
		EXPECT_EQ(self->tally.min_step, self->tally.max_step);
	}
}

TEST_F(oa, a_slow_report_arrives_as_it_lands)
{
	self->config = intel_config(OAG, 20 * SIM_MS);
	sim_set(self->sim, "land_lag=2ms");
	START_TALLY();

	for (__u64 n = 1; n <= 3; n++) {
		while (sim_get(self->sim, "reports") < n)
			tally_run(&self->tally, self->sim, SIM_MS, SIM_MS);
		EXPECT_EQ(n - 1, self->tally.records);
		tally_run(&self->tally, self->sim, 3 * SIM_MS, SIM_MS);
		EXPECT_EQ(n, self->tally.records);
	}
}

static void count_zeros(struct tally *tally, const struct gpuperf_record *record,
			const __u8 *report)
{
	REQUIRE(REPORT_ID(tally, report) & REASONS);
	*(int *)tally->data += !FIELD(tally, 1, report);
}

TEST_F(oa, every_report_has_a_reason_and_timestamp_zero_is_valid)
{
	int zeros = 0;

	sim_set(self->sim, "timestamp=%llu,workload=300us:80:0x80/200us:0", (1ULL << 56) - 100000);
	self->config.flags = 0;
	START_TALLY();
	self->tally.visit = count_zeros;
	self->tally.data = &zeros;
	tally_run(&self->tally, self->sim, PERIODS(100), PERIODS(1) / 2);
	intel_end(&self->tally);
	EXPECT_EQ(1, zeros);
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, "oag"));
}

TEST_F(oa, a_reset_is_a_gap_and_the_unit_is_programmed_again)
{
	__u64 clocks;

	START_TALLY();
	tally_run(&self->tally, self->sim, PERIODS(50), PERIODS(5));
	sim_set(self->sim, "reset");
	EXPECT_EQ(0, sim_get(self->sim, "reg.0xe458"));
	tally_run(&self->tally, self->sim, PERIODS(50), PERIODS(5));
	intel_end(&self->tally);

	EXPECT_EQ(0x00804704, sim_get(self->sim, "reg.0xe458"));
	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_RESET, self->tally.gap_causes);
	EXPECT_LE(85, self->tally.records);
	/* The counters went back to 0, and no total shows the jump. */
	clocks = PERIODS(self->tally.records - 2) * sim_get(self->sim, "gpu_mhz") / 1000;
	EXPECT_GT(clocks / 1000,
		  llabs((__s64)(self->tally.totals[GPUPERF_FIELD_CLOCK][0] - clocks)));
}

TEST_F(oa, a_reset_before_the_start_is_put_right)
{
	int fd = stream_configure(self->sim, &self->config);

	sim_set(self->sim, "reset");
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_START));
	tally_init(&self->tally, fd);
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(5));
	intel_end(&self->tally);
	EXPECT_LE(19, self->tally.records);
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, "oag"));
}

TEST_F(oa, the_interrupt_survives_a_loss_of_power)
{
	int fd = START_TALLY();

	sim_set(self->sim, "suspend=1,suspend=0,hold_timer=1");
	sim_step(self->sim, PERIODS(2 * SLOTS));
	EXPECT_LE(8, stream_stats(fd).interrupts);
	EXPECT_EQ(1, stream_stats(fd).gaps);
}

TEST_F(oa, an_interrupt_that_misbehaves_loses_nothing)
{
	static const char *const faults[] = {
		"irq_mode=repeat", "irq_mode=never", "irq_mode=spurious",
		"irq_mode=once,hang=identity",
	};

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++) {
		sim_set(self->sim, "%s", faults[i]);
		EXPECT_TRUE(intel_runs_true(self->sim, &self->config, 60 * SIM_MS));
	}
}

TEST_F(oa, harmless_status_bits_are_cleared_and_others_kept)
{
	START_TALLY();
	sim_set(self->sim, "status=0x104");
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(5));
	EXPECT_EQ(0x100, sim_get(self->sim, "reg.0xdafc"));
	intel_end(&self->tally);
	EXPECT_EQ(0, self->tally.gaps);
}

/* The four registers of a poll and the head, however many reports it finds. */
TEST_F(oa, a_drain_costs_five_accesses)
{
	__u64 reads, writes, per_read = strcmp(variant->model, "lnl") ? 0 : 4;

	sim_set(self->sim, "hold_timer=1,drop_irq=1");
	START_TALLY();
	sim_step(self->sim, PERIODS(SLOTS / 10));
	reads = sim_get(self->sim, "reads");
	writes = sim_get(self->sim, "writes");
	ASSERT_LT(0, read(self->tally.fd, self->tally.previous, self->config.record_size));
	EXPECT_LE(SLOTS / 10 - 1, stream_stats(self->tally.fd).published);
	EXPECT_EQ(4, sim_get(self->sim, "reads") - reads);
	EXPECT_EQ(1 + 4 * per_read, sim_get(self->sim, "writes") - writes);
}

TEST_F(oa, a_stream_with_nothing_to_say_is_not_an_error)
{
	int fd = stream_configure(self->sim, &self->config);

	tally_init(&self->tally, fd);
	tally_run(&self->tally, self->sim, SIM_MS, SIM_MS);

	self->config.flags |= GPUPERF_CONFIG_NO_TIMER;
	self->config.period_ns = 0;
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_START));
	tally_run(&self->tally, self->sim, 10 * SIM_SECOND, SIM_SECOND);
	EXPECT_EQ(0, self->tally.records);
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(fd).state);
}

TEST_F(oa, poll_stays_ready_through_small_reads)
{
	__u64 records = 0;
	int fd;

	self->config.wakeup.threshold = 1;
	fd = stream_start(self->sim, &self->config);
	sim_step(self->sim, PERIODS(20));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_FLUSH));
	for (; stream_events(fd) & POLLIN; records++)
		ASSERT_EQ(self->config.record_size,
			  read(fd, self->tally.previous, self->config.record_size));
	EXPECT_LE(19, records);
	EXPECT_EQ(stream_stats(fd).published, records);
}

TEST_F(oa, streams_come_and_go)
{
	for (int i = 0; i < 20; i++) {
		self->config.ring_size = STREAM_SMALL_RING << i % 3;
		close(i % 2 ? stream_start(self->sim, &self->config) :
			      stream_configure(self->sim, &self->config));
	}
	EXPECT_TRUE(intel_is_idle(self->sim));
	EXPECT_TRUE(intel_unit_works(self->sim, OAG));
}

static void note_marker(struct tally *tally, const struct gpuperf_record *record,
			const __u8 *report)
{
	struct gpuperf_marker *seen = tally->data;

	if (!(REPORT_ID(tally, report) & GPUPERF_INTEL_REPORT_MMIO))
		return;
	seen->tag = CONTEXT(tally, report);
	seen->time_ns = record->time_ns;
}

TEST(a_marker_carries_its_tag_and_time)
{
	static const struct {
		const char *model;
		__u32 unit;
		__u64 period;
	} streams[] = {
		{ "dg2", OAG, 0 }, { "dg2", OAG, FAST_PERIOD }, { "lnl", OAG, SLOW_PERIOD },
		{ "bmg", OAM(2), 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(streams); i++) {
		struct gpuperf_config config = intel_config(streams[i].unit, streams[i].period);
		struct sim *sim = sim_create("%s,land_lag=30us", streams[i].model);
		struct gpuperf_marker seen = {};
		struct tally tally;

		config.flags |= streams[i].period ? 0 : GPUPERF_CONFIG_NO_TIMER;
		intel_begin(&tally, sim, &config);
		tally.visit = note_marker;
		tally.data = &seen;
		for (__u32 tag = 0xc0de0001; tag < 0xc0de0004; tag++) {
			struct gpuperf_marker marker = { sizeof(marker), tag };

			sim_step(sim, 777 * SIM_US);
			ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_MARKER, &marker));
			ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_FLUSH));
			tally_read(&tally);
			EXPECT_EQ(tag, seen.tag);
			EXPECT_GT(SIM_US, llabs((__s64)(seen.time_ns - marker.time_ns)));
		}
		intel_end(&tally);
		EXPECT_TRUE(streams[i].period || tally.records == 3);
		EXPECT_TRUE(tally_is_true(&tally, sim, intel_truth_name(streams[i].unit)));
		sim_destroy(sim);
	}
}

TEST(there_is_no_marker_before_dg2)
{
	struct gpuperf_config config = intel_config(OAG, FAST_PERIOD);
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	struct sim *sim = sim_create("dg1");
	int fd = stream_start(sim, &config);

	EXPECT_EQ(0, stream_unit(fd, OAG).flags & GPUPERF_UNIT_MARKERS);
	EXPECT_EQ(EOPNOTSUPP, stream_ioctl(fd, GPUPERF_IOC_MARKER, &marker));
	sim_destroy(sim);
}

/* They end one by one, and the model objects if one takes what another still needs. */
TEST(all_units_stream_at_once)
{
	static const struct {
		const char *model;
		__u32 units[6];
	} gpus[] = {
		{ "mtl", { OAM(0), OAG } },
		{ "bmg,owner=xe", { OAG, OAM(0), OAM(1), OAM(2), STALL } },
		{ "ptl", { STALL, OAM(1), OAM(0), OAG } },
		{ "pvc", { OAG, GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, 1, 0) } },
	};
	static struct tally tallies[5];

	for (size_t i = 0; i < ARRAY_SIZE(gpus); i++) {
		struct sim *sim = sim_create("%s", gpus[i].model);
		const __u32 *units = gpus[i].units;
		size_t count;

		for (count = 0; units[count]; count++) {
			struct gpuperf_config config = intel_config(units[count],
								    FAST_PERIOD << count);

			intel_begin(&tallies[count], sim, &config);
		}
		for (size_t n = 0; n < count; n++) {
			sim_step(sim, 2 * SIM_MS);
			for (size_t other = n; other < count; other++)
				tally_read(&tallies[other]);
			intel_end(&tallies[n]);
			EXPECT_LE(4, tallies[n].records);
			EXPECT_TRUE(tally_is_true(&tallies[n], sim, intel_truth_name(units[n])));
		}
		EXPECT_TRUE(intel_is_idle(sim));
		sim_destroy(sim);
	}
}

TEST(each_tile_has_its_own_interrupt)
{
	struct gpuperf_config config = intel_config(GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, 1, 0),
						    FAST_PERIOD);
	struct sim *sim = sim_create("pvc,hold_timer=1");
	int fd = stream_start(sim, &config);

	sim_step(sim, 1000 * config.period_ns);
	EXPECT_LE(900, stream_stats(fd).published);
	EXPECT_EQ(0, stream_stats(fd).gaps);
	sim_destroy(sim);
}

TEST_HARNESS_MAIN
