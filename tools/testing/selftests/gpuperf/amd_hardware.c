// SPDX-License-Identifier: GPL-2.0-only
/*
 * SPM's sequences and ring, with each generation's traps and with faults injected.
 * The model fails a test for any sequence that hardware would not accept.
 * A GPU that the guest has on PCI is beside amdgpu, and is started by jobs.
 *
 * check: stock
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 * slow vm: --kernel 6.12 --pci navi10 --pci navi21 --pci navi48 --pci strix
 */
#include <stdint.h>
#include <stdlib.h>

#include <kselftest_harness.h>

#include "lib/tally.h"

#define GRBM_GFX_INDEX		0x30800
#define CP_PERFMON_CNTL		0x36020
#define SQ_PERFCOUNTER_CTRL	0x36780
#define RING_BASE_LO		0x37204
#define RING_SIZE		0x3720c
#define BROADCAST		0xe0000000

#define INTERVAL		60000
/* The driver's ring holds 32 ms of samples. */
#define LAP_NS			(32 * SIM_MS)

static const struct gpuperf_counter entries[] = {
	{ GPUPERF_BLOCK_CPG, 0, 0 },
	{ GPUPERF_BLOCK_GL2C, 1, 3 },
	{ GPUPERF_BLOCK_TCP, 1, 9 },
	{ GPUPERF_BLOCK_TCP, 15, 9 },
	{ GPUPERF_BLOCK_CB, 0, 5 },
	{ GPUPERF_BLOCK_SQG, 0, 4 },
};

FIXTURE(spm) {
	struct sim *sim;
	struct gpuperf_config config;
	struct tally tally;
	__u32 job_gap;
	int fd;
};

FIXTURE_VARIANT(spm) {
	const char *model;
	__u32 clock_reg, clock_bit, events_reg;
	bool overruns;
};

FIXTURE_VARIANT_ADD(spm, navi10) { "navi10", 0x37390, 1, 0x31100, true };
FIXTURE_VARIANT_ADD(spm, navi21) { "navi21,se_mask=0xe", 0x37390, 1, 0x31100, true };
FIXTURE_VARIANT_ADD(spm, navi31) { "navi31", 0x3b120, 1 << 10, 0x31100, true };
FIXTURE_VARIANT_ADD(spm, navi48) { "navi48", 0x3b120, 1 << 10, 0x31120, false };

FIXTURE_SETUP(spm)
{
	self->sim = sim_create("%s", variant->model);
	self->fd = -1;
	self->job_gap = stream_job_gap(self->sim);
	self->config = (struct gpuperf_config){
		.size = sizeof(self->config),
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD | stream_job_flag(self->sim),
		.native_period = INTERVAL,
		.entries = (uintptr_t)entries,
		.nr_entries = ARRAY_SIZE(entries),
		.ring_size = 2 << 20,
	};
}

FIXTURE_TEARDOWN(spm)
{
	close(self->fd);
	EXPECT_EQ(0, sim_get(self->sim, "mapped_pages"));
	sim_destroy(self->sim);
}

static __u64 peek(struct _test_data_spm *self, __u32 offset)
{
	return sim_get(self->sim, "reg.%u", offset);
}

static void configure(struct _test_data_spm *self)
{
	struct gpuperf_config config = self->config;

	self->fd = stream_configure(self->sim, &config);
	tally_init(&self->tally, self->fd);
}

static void start(struct _test_data_spm *self)
{
	configure(self);
	REQUIRE(!stream_ioctl(self->fd, GPUPERF_IOC_START, NULL));
}

static void run(struct _test_data_spm *self, __u64 ns)
{
	tally_run(&self->tally, self->sim, ns, 10 * SIM_MS);
}

static void stop(struct _test_data_spm *self)
{
	REQUIRE(!ioctl(self->fd, GPUPERF_IOC_STOP));
	tally_read(&self->tally);
}

static bool all_true(struct _test_data_spm *self)
{
	return self->tally.records && tally_is_true(&self->tally, self->sim, "spm");
}

/* Why a start was refused, or 0. */
static __u32 try_start(struct _test_data_spm *self)
{
	if (!stream_ioctl(self->fd, GPUPERF_IOC_START, NULL))
		return 0;
	return stream_stats(self->fd).failure.reason;
}

/* The stop state kills GFX10's SQG counters, and later chips keep their write pointer. */
TEST_F(spm, counts_again_after_a_stop)
{
	configure(self);
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(0, try_start(self));
		run(self, SIM_MS);
		stop(self);
		EXPECT_TRUE(all_true(self));
	}
	EXPECT_EQ(GPUPERF_GAP_STOP | self->job_gap, self->tally.gap_causes);
	EXPECT_NE(0, self->tally.sums[ARRAY_SIZE(entries) - 1]);
}

/* The registers that other users of the GPU depend on. */
struct shared {
	__u64 values[6];
};

static struct shared peek_shared(struct _test_data_spm *self,
				 const struct _fixture_variant_spm *variant)
{
	return (struct shared){ {
		peek(self, variant->clock_reg), peek(self, variant->events_reg),
		peek(self, SQ_PERFCOUNTER_CTRL), peek(self, GRBM_GFX_INDEX),
		peek(self, RING_BASE_LO), peek(self, RING_SIZE),
	} };
}

/* Give them values that a stream has to change. A job cannot read them first. */
static struct shared set_shared(struct _test_data_spm *self,
				const struct _fixture_variant_spm *variant)
{
	if (!self->job_gap)
		sim_set(self->sim, "reg.%u=%llu,reg.%u=1", variant->clock_reg,
			peek(self, variant->clock_reg) & ~variant->clock_bit, SQ_PERFCOUNTER_CTRL);
	return peek_shared(self, variant);
}

#define EXPECT_SHARED(found) do {					\
	struct shared was = found, now = peek_shared(self, variant);	\
									\
	for (size_t i = 0; i < ARRAY_SIZE(now.values); i++)		\
		EXPECT_EQ(was.values[i], now.values[i]);		\
} while (0)

TEST_F(spm, leaves_registers_as_found)
{
	struct shared found = set_shared(self, variant);

	start(self);
	EXPECT_EQ(BROADCAST, peek(self, GRBM_GFX_INDEX));
	EXPECT_NE(0, peek(self, variant->clock_reg) & variant->clock_bit);
	run(self, SIM_MS);
	stop(self);
	EXPECT_NE(0, self->tally.sums[0]);
	/* amdgpu keeps the counters' clocks on until it has its file back. */
	if (self->job_gap)
		close(self->fd);
	EXPECT_SHARED(found);
	EXPECT_EQ(0, peek(self, CP_PERFMON_CNTL));
}

TEST_F(spm, stage_mask_filters_the_sequencer)
{
	self->config.stages = GPUPERF_STAGE_CS;
	start(self);
	EXPECT_EQ(0x40, peek(self, SQ_PERFCOUNTER_CTRL));
	run(self, SIM_MS);
	stop(self);
	EXPECT_TRUE(all_true(self));
}

TEST_F(spm, exact_across_wraps_and_overruns)
{
	static const int overruns[] = { 0x400, 0, 32, 0x260 };

	sim_set(self->sim, "land_lag=5us");
	start(self);
	run(self, LAP_NS / 2);
	for (size_t lap = 0; lap < ARRAY_SIZE(overruns); lap++) {
		sim_set(self->sim, "overrun=%d,late_wrap=%zu",
			variant->overruns ? overruns[lap] : 0, lap % 2);
		run(self, LAP_NS);
	}
	stop(self);
	EXPECT_EQ(0, self->tally.gaps + self->tally.lost + self->tally.flags);
	EXPECT_TRUE(all_true(self));
}

/* The shader clock is below its highest, so the estimate needs the measured period. */
TEST_F(spm, lap_is_a_gap_with_an_exact_estimate)
{
	sim_set(self->sim, "gpu_mhz=1700,overrun=%d", variant->overruns ? 0x400 : 0);
	start(self);
	run(self, 20 * SIM_MS);
	sim_set(self->sim, "hold_timer=1,step=%llu,hold_timer=0", 3 * LAP_NS + 5 * SIM_MS);
	run(self, 2 * LAP_NS);
	stop(self);
	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_OVERFLOW, self->tally.gap_causes);
	EXPECT_EQ(sim_get(self->sim, "reports"), self->tally.records + self->tally.missed);
	EXPECT_LE(self->tally.max_step - self->tally.min_step, 1);
}

TEST_F(spm, samples_never_taken_are_a_gap)
{
	start(self);
	run(self, SIM_MS);
	sim_set(self->sim, "lose=3");
	run(self, SIM_MS);
	stop(self);
	EXPECT_EQ(GPUPERF_GAP_DROPPED, self->tally.gap_causes);
	EXPECT_EQ(3, self->tally.missed);
	EXPECT_TRUE(all_true(self));
}

TEST_F(spm, a_fall_in_the_shader_clock_is_no_loss)
{
	start(self);
	run(self, SIM_MS);
	sim_set(self->sim, "gpu_mhz=400");
	run(self, 5 * SIM_MS);
	stop(self);
	EXPECT_EQ(0, self->tally.gaps + self->tally.missed);
	EXPECT_TRUE(all_true(self));
}

static void check_saturation(struct tally *tally, const struct gpuperf_record *record,
			     const __u8 *report)
{
	bool full = false;

	for (__u32 i = 0; i < tally->config.nr_placements; i++)
		if (!(tally->placements[i].counter.flags & GPUPERF_COUNTER_32BIT))
			full |= ((const __u16 *)report)[tally->placements[i].offset / 2] == 0xffff;
	REQUIRE(full == !!(record->flags & GPUPERF_RECORD_SATURATED));
	*(unsigned int *)tally->data += full;
}

TEST_F(spm, flags_exactly_the_saturated_samples)
{
	unsigned int saturated = 0;

	sim_set(self->sim, "gain=20,workload=90us:100/60us:1");
	start(self);
	self->tally.visit = check_saturation;
	self->tally.data = &saturated;
	run(self, 5 * SIM_MS);
	stop(self);
	EXPECT_GT(saturated, self->tally.records / 2);
	EXPECT_LT(saturated, self->tally.records * 7 / 10);
	EXPECT_EQ(sim_get(self->sim, "reports"), self->tally.records);
}

TEST_F(spm, default_period_holds_fifteen_events_a_clock)
{
	self->config.flags &= ~GPUPERF_CONFIG_NATIVE_PERIOD;
	self->config.ring_size = 0;
	sim_set(self->sim, "gain=15,load=100");
	start(self);
	run(self, 100 * SIM_US);
	stop(self);
	EXPECT_EQ(0, self->tally.flags);
	EXPECT_TRUE(all_true(self));
}

TEST_F(spm, wide_counters_hold_what_narrow_ones_cannot)
{
	static const struct gpuperf_counter wide = { GPUPERF_BLOCK_GL2C, 1, 3,
						     GPUPERF_COUNTER_32BIT };

	self->config.entries = (uintptr_t)&wide;
	self->config.nr_entries = 1;
	sim_set(self->sim, "gain=100");
	start(self);
	run(self, SIM_MS);
	stop(self);
	EXPECT_GT(self->tally.sums[0], self->tally.records * 0xffff);
	EXPECT_EQ(0, self->tally.flags);
	EXPECT_TRUE(all_true(self));
}

TEST_F(spm, refuses_what_the_unit_cannot_do)
{
	struct gpuperf_config bad[] = { self->config, self->config, self->config, self->config };
	static const __u32 reasons[] = { GPUPERF_REASON_PERIOD, GPUPERF_REASON_PERIOD,
					 GPUPERF_REASON_ENTRIES, GPUPERF_REASON_STAGES };

	bad[0].native_period = 31;
	bad[1].native_period = 65536;
	bad[2].nr_entries = 0;
	bad[3].stages = variant->clock_bit == 1 ? 0x80 : GPUPERF_STAGE_VS;
	self->fd = sim_open(self->sim, 0);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(EINVAL, stream_ioctl(self->fd, GPUPERF_IOC_CONFIG, &bad[i]));
		EXPECT_EQ(reasons[i], bad[i].refusal.reason);
	}
}

/* Selects and RAMs outlive a stop, so each round asks for events that the last did not. */
TEST_F_TIMEOUT(spm, survives_a_foreign_index_at_any_point, 120)
{
	struct gpuperf_counter varied[] = { entries[1], entries[1], entries[2], entries[3] };
	__u64 writes = sim_get(self->sim, "writes");

	varied[1].instance++;
	self->config.entries = (uintptr_t)varied;
	self->config.nr_entries = ARRAY_SIZE(varied);
	self->config.ring_size = STREAM_SMALL_RING;
	start(self);
	writes = sim_get(self->sim, "writes") - writes;
	/* A start by job has no write that another could come between. */
	ASSERT_EQ(!!self->job_gap, !writes);

	for (__u64 left = 1; left + 1 < writes; left += left < 20 ? 1 : 13) {
		close(self->fd);
		for (size_t i = 0; i < ARRAY_SIZE(varied); i++)
			varied[i].event = (left + 7 * i) % 60;
		sim_set(self->sim, "clear_truth,foreign_after=%llu,foreign_index=%u", writes - left,
			left % 2 ? BROADCAST : 0x100);
		start(self);
		run(self, 100 * SIM_US);
		stop(self);
		ASSERT_TRUE(all_true(self))
			TH_LOG("%llu writes before the end", left);
	}
}

TEST_F(spm, refuses_a_unit_in_use)
{
	__u64 writes;

	configure(self);
	sim_set(self->sim, "reg.%u=1", CP_PERFMON_CNTL);
	writes = sim_get(self->sim, "writes");
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, try_start(self));
	EXPECT_EQ(writes, sim_get(self->sim, "writes"));
}

TEST_F(spm, gives_way_to_another_profiler)
{
	__u64 writes;

	start(self);
	run(self, SIM_MS);
	writes = sim_get(self->sim, "writes");
	sim_set(self->sim, "expect_violations,silent,reg.%u=0x7654000,step=50ms", RING_BASE_LO);
	EXPECT_EQ(GPUPERF_STATE_FAILED, stream_stats(self->fd).state);
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, stream_stats(self->fd).failure.reason);
	EXPECT_EQ(writes, sim_get(self->sim, "writes"));
	tally_read(&self->tally);
	EXPECT_TRUE(all_true(self));
}

TEST_F(spm, notices_a_powered_down_core)
{
	configure(self);
	if (self->job_gap) {
		/* It has been down all along, and to touch it would have been a violation. */
		EXPECT_EQ(1, sim_get(self->sim, "core_off"));
		EXPECT_EQ(0, try_start(self));
		return;
	}
	sim_set(self->sim, "gfxoff");
	EXPECT_EQ(GPUPERF_REASON_POWER, try_start(self));
	EXPECT_EQ(0, sim_get(self->sim, "running"));
}

TEST_F(spm, goes_on_after_a_reset)
{
	start(self);
	run(self, 3 * SIM_MS);
	sim_set(self->sim, "reset");
	run(self, 40 * SIM_MS);
	stop(self);
	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_RESET | self->job_gap, self->tally.gap_causes);
	EXPECT_GT(self->tally.records, 500);
	EXPECT_EQ(self->tally.records * INTERVAL, self->tally.sums[0]);
}

TEST_F(spm, goes_on_after_a_wild_pointer)
{
	start(self);
	run(self, 10 * SIM_MS);
	sim_set(self->sim, "bad_pointer=0xfffffff0");
	ioctl(self->fd, GPUPERF_IOC_FLUSH);
	sim_set(self->sim, "bad_pointer=0");
	run(self, 20 * SIM_MS);
	stop(self);
	EXPECT_EQ(GPUPERF_GAP_FAULT | self->job_gap, self->tally.gap_causes);
	EXPECT_EQ(self->tally.records * INTERVAL, self->tally.sums[0]);
}

TEST_F(spm, stop_gives_up_on_a_stuck_unit)
{
	struct shared found = set_shared(self, variant);
	struct gpuperf_config config = self->config;

	/* The driver keeps amdgpu's file for a stuck unit, and so the counters' clocks stay on. */
	if (self->job_gap && variant->clock_bit != 1)
		found.values[0] |= variant->clock_bit;
	start(self);
	sim_set(self->sim, "expect_violations,stuck");
	EXPECT_EQ(ETIMEDOUT, stream_ioctl(self->fd, GPUPERF_IOC_STOP, NULL));
	EXPECT_EQ(GPUPERF_REASON_TIMEOUT, stream_stats(self->fd).failure.reason);
	EXPECT_SHARED(found);
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
	close(self->fd);

	self->fd = sim_open(self->sim, 0);
	EXPECT_EQ(ETIMEDOUT, stream_ioctl(self->fd, GPUPERF_IOC_CONFIG, &config) ?:
		  self->job_gap ? stream_ioctl(self->fd, GPUPERF_IOC_START, NULL) : 0);
	close(self->fd);

	sim_set(self->sim, "stuck=0");
	configure(self);
	if (!self->job_gap)
		EXPECT_SHARED(found);
	sim_set(self->sim, "clear_truth");
	ASSERT_EQ(0, try_start(self));
	run(self, SIM_MS);
	stop(self);
	EXPECT_TRUE(all_true(self));
}

/* Whichever read it is, the unit ends up stopped and the next stream is right. */
TEST_F_TIMEOUT(spm, survives_a_read_of_all_ones, 120)
{
	__u64 found = peek(self, variant->events_reg), clock = peek(self, variant->clock_reg);
	unsigned int n = 0;

	self->config.ring_size = STREAM_SMALL_RING;
	do {
		struct gpuperf_config config = self->config;

		sim_set(self->sim, "ones_count=1,ones_after=%u", ++n);
		self->fd = sim_open(self->sim, O_NONBLOCK);
		if (!ioctl(self->fd, GPUPERF_IOC_CONFIG, &config))
			try_start(self);
		close(self->fd);
		ASSERT_EQ(0, sim_get(self->sim, "running"))
			TH_LOG("read %u", n);
		ASSERT_TRUE(found == peek(self, variant->events_reg) &&
			    clock == peek(self, variant->clock_reg))
			TH_LOG("read %u", n);
	} while (sim_get(self->sim, "ones_after") <= 1);
	EXPECT_GT(n, self->job_gap ? 10 : 20);

	sim_set(self->sim, "ones_after=0,clear_truth");
	start(self);
	run(self, SIM_MS);
	stop(self);
	EXPECT_TRUE(all_true(self));
}

TEST_F(spm, draining_reads_no_register)
{
	__u64 reads;

	start(self);
	reads = sim_get(self->sim, "reads");
	tally_run(&self->tally, self->sim, 50 * SIM_MS, SIM_MS);
	EXPECT_GT(self->tally.records, 1000);
	/* Beside amdgpu, five are inspected at the first sample and then every 20 ms. */
	EXPECT_GE(reads + (self->job_gap ? 3 * 5 : 0), sim_get(self->sim, "reads"));
}

TEST(debugfs_decodes_the_mux_tables)
{
	static const struct gpuperf_counter asked[] = {
		{ GPUPERF_BLOCK_TCP, 37, 0x09 }, { GPUPERF_BLOCK_SQG, 1, 0x12c },
	};
	static const char *const lines[] = {
		"segment se0: 0 lines\nsegment se1: 2 lines\n",
		"byte     6  muxsel 0xf0f0  timestamp word 3\n",
		"byte    32  muxsel 0x3dc0  TCP[37] event 0x009 (sa 1, unit 7)\n",
		"byte    64  muxsel 0x0241  SQG[1] event 0x12c high\n",
		"0x00010121 0x36d00 0x00100009\n",
	};
	struct sim *sim = sim_create("navi10");
	struct gpuperf_config config = stream_config(sim, 0);
	int fd;

	config.entries = (uintptr_t)asked;
	config.nr_entries = ARRAY_SIZE(asked);
	fd = stream_start(sim, &config);
	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		EXPECT_NE(NULL, strstr(stream_debugfs(sim, "spm/registers"), lines[i]))
			TH_LOG("no %s", lines[i]);
	}
	close(fd);
	sim_destroy(sim);
}

/* At 100 MHz, the last record would be placed 0.19% early. */
TEST(an_apu_has_a_slower_timestamp)
{
	struct sim *sim = sim_create("strix,gpu_mhz=500");
	struct gpuperf_config config = stream_config(sim, 0);
	static struct tally tally;

	tally_init(&tally, stream_start(sim, &config));
	EXPECT_EQ(99810000, stream_unit(tally.fd, 0).tick_hz);
	tally_run(&tally, sim, 60 * SIM_MS, 10 * SIM_MS);
	ASSERT_EQ(0, ioctl(tally.fd, GPUPERF_IOC_STOP));
	tally_read(&tally);
	EXPECT_GT(1000, llabs((__s64)(tally.last.time_ns - sim_get(sim, "last_ns"))));
	close(tally.fd);
	sim_destroy(sim);
}

TEST(probe_refuses_what_it_cannot_identify)
{
	static const char *const models[] = {
		"navi31,gc_version=0xb0009", "navi31,gfxoff", "navi10,gone"
	};

	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		struct sim *sim = sim_prepare("%s", models[i]);

		/* Beside amdgpu, nothing is read. */
		EXPECT_EQ(!i ? -ENODEV : stream_job_flag(sim) ? 0 : -EIO, sim_plug(sim));
		sim_destroy(sim);
	}
}

TEST_HARNESS_MAIN
