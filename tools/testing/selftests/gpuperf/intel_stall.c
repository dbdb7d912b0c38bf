// SPDX-License-Identifier: GPL-2.0-only
/*
 * EU stall sampling.
 */

#include "lib/gpu_fixture.h"
#include "lib/intel.h"
#include "lib/sleeper.h"

#define NR_REASONS	(GPUPERF_STALL_TDR + 1)
#define IP_A		0x1000
#define IP_B		0x1fffff00

/* The model's names, in the order of enum gpuperf_stall_reason. */
static const char *const reasons[NR_REASONS] = {
	"active", "other", "control", "pipe", "send", "dist_acc", "sbid", "sync", "fetch", "tdr",
};

struct sums {
	__u64 reasons[NR_REASONS];
	__u64 at_a;
	__u64 at_b;
};

FIXTURE(stall) {
	struct sim *sim;
	struct gpuperf_config config;
	struct tally tally;
	struct sums sums;
};

FIXTURE_VARIANT(stall) {
	const char *model;
	__u32 unit;
	__u64 cores;
	__u64 records_per_core;
};

/* Few cores keep these quick; the holes between them are the point. */
FIXTURE_VARIANT_ADD(stall, pvc) {
	"pvc,cores=0x20206", GPUPERF_UNIT_ID(GPUPERF_UNIT_STALL, 1, 0), 4, 8192
};

FIXTURE_VARIANT_ADD(stall, bmg_beside_xe) { "bmg,owner=xe,cores=0x80000012", STALL, 3, 4096 };
FIXTURE_VARIANT_ADD(stall, lnl_beside_xe) { "lnl,owner=xe,cores=0x82", STALL, 2, 8192 };
FIXTURE_VARIANT_ADD(stall, ptl) { "ptl,cores=0x861", STALL, 4, 8192 };

FIXTURE_SETUP(stall)
{
	self->sim = sim_create("%s,stall_samples=16", variant->model);
	self->config = intel_config(variant->unit, 0);
}

FIXTURE_TEARDOWN(stall)
{
	sim_destroy(self->sim);
}

static void add(struct tally *tally, const struct gpuperf_record *record, const __u8 *report)
{
	const struct gpuperf_field *field = tally->format.fields;
	__u64 ip = tally_field(field++, 0, report);
	struct sums *sums = tally->data;

	REQUIRE(record->flags == GPUPERF_RECORD_APPROXIMATE);
	sums->at_a += ip - IP_A < 0x100;
	sums->at_b += ip - IP_B < 0x100;
	for (; field->kind; field++)
		for (int i = 0; i < field->count; i++)
			sums->reasons[field->first + i] += tally_field(field, i, report);
}

#define BEGIN() ({					\
	int fd_ = START_TALLY();			\
							\
	self->sums = (struct sums){};			\
	self->tally.visit = add;			\
	self->tally.data = &self->sums;			\
	fd_;						\
})

#define TRUTH(key)	sim_get(self->sim, key ".%s", intel_truth_name(variant->unit))

/* The time in which each core writes so many records, at rate 4 and the model's 1 GHz. */
#define RECORDS(n)	(16ULL * 4 * 251 * (n))

static bool sums_are_true(const struct sums *sums, struct sim *sim, __u32 unit)
{
	const char *name = intel_truth_name(unit);

	for (int i = 0; i < NR_REASONS; i++)
		if (sums->reasons[i] != sim_get(sim, "total.%s.%s", name, reasons[i]))
			return false;
	return sums->reasons[GPUPERF_STALL_ACTIVE];
}

/* Twice round each core's buffer, which is once round its pointer; then a second stream. */
TEST_F(stall, records_arrive_from_every_core)
{
	const __u64 lengths[] = { 2 * variant->records_per_core + 100, 100 };

	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		sim_set(self->sim, "clear_truth");
		BEGIN();
		tally_run(&self->tally, self->sim, RECORDS(lengths[i]), RECORDS(500));
		intel_end(&self->tally);

		EXPECT_LE(lengths[i] * variant->cores * 9 / 10, self->tally.records);
		EXPECT_EQ(TRUTH("reports"), self->tally.records);
		EXPECT_EQ(0, self->tally.gaps + self->tally.lost + TRUTH("dropped"));
		EXPECT_TRUE(sums_are_true(&self->sums, self->sim, variant->unit));
	}
	EXPECT_TRUE(intel_is_idle(self->sim));
}

TEST_F(stall, a_flush_parts_one_phase_from_the_next)
{
	int fd;

	sim_set(self->sim, "hold_timer=1,workload=0:100:0:%d", IP_A);
	fd = BEGIN();
	sim_step(self->sim, RECORDS(30));
	EXPECT_EQ(0, stream_events(fd));

	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_FLUSH));
	EXPECT_EQ(TRUTH("reports"), stream_stats(fd).published);
	tally_read(&self->tally);
	EXPECT_LT(0, self->sums.at_a);
	EXPECT_EQ(TRUTH("reports"), self->sums.at_a);

	sim_set(self->sim, "workload=0:100:0:%d", IP_B);
	self->sums.at_a = 0;
	sim_step(self->sim, RECORDS(30));
	intel_end(&self->tally);
	EXPECT_EQ(0, self->sums.at_a);
	EXPECT_LT(0, self->sums.at_b);
}

TEST_F(stall, a_full_buffer_is_flagged_once_and_a_flush_takes_all_of_it)
{
	__u64 gaps;
	int fd;

	self->config.ring_size = 1 << 23;
	sim_set(self->sim, "hold_timer=1");
	fd = BEGIN();
	sim_step(self->sim, RECORDS(variant->records_per_core * 9 / 8));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_FLUSH));
	EXPECT_EQ(variant->cores * variant->records_per_core, stream_stats(fd).published);

	tally_read(&self->tally);
	EXPECT_LT(0, TRUTH("dropped"));
	EXPECT_EQ(GPUPERF_GAP_DROPPED, self->tally.gap_causes);
	gaps = self->tally.gaps;
	EXPECT_GE(variant->cores, gaps);

	tally_run(&self->tally, self->sim, RECORDS(100), RECORDS(10));
	intel_end(&self->tally);
	EXPECT_EQ(gaps, self->tally.gaps);
	EXPECT_TRUE(sums_are_true(&self->sums, self->sim, variant->unit));
}

TEST_F(stall, a_reset_is_a_gap_and_brings_back_no_old_record)
{
	BEGIN();
	tally_run(&self->tally, self->sim, RECORDS(100), RECORDS(100));
	sim_set(self->sim, "reset");
	tally_run(&self->tally, self->sim, RECORDS(100), RECORDS(10));
	intel_end(&self->tally);

	EXPECT_EQ(GPUPERF_GAP_RESET, self->tally.gap_causes);
	EXPECT_LE(150 * variant->cores, self->tally.records);
	EXPECT_TRUE(sums_are_true(&self->sums, self->sim, variant->unit));
}

TEST_F(stall, each_rate_reaches_the_hardware)
{
	int fd = sim_open(self->sim, 0);
	__u64 one_step = stream_unit(fd, variant->unit).min_period_ns;

	self->config.flags = GPUPERF_CONFIG_NATIVE_PERIOD;
	for (__u32 rate = 0; rate <= 8; rate += 8) {
		self->config.native_period = rate;
		EXPECT_EQ(EINVAL, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
		EXPECT_EQ(GPUPERF_REASON_PERIOD, self->config.refusal.reason);
	}
	close(fd);

	for (__u32 rate = 1; rate < 7; rate += 2) {
		self->config.flags = 0;
		self->config.period_ns = rate * one_step + one_step / 2;
		BEGIN();
		EXPECT_EQ(rate, self->config.native_period);
		sim_step(self->sim, RECORDS(100) * rate / 4);
		intel_end(&self->tally);
		EXPECT_GE(variant->cores, 100 * variant->cores - self->tally.records);
	}
}

TEST_F(stall, a_reader_wakes_at_its_threshold)
{
	struct sleeper reader = { .tally = &self->tally };
	int fd;

	self->config.wakeup = (struct gpuperf_wakeup){ 1000, .deadline_ns = 10 * SIM_SECOND };
	fd = BEGIN();
	ASSERT_EQ(0, fcntl(fd, F_SETFL, 0));
	put_to_sleep(&reader, sleep_in_read);

	sim_step(self->sim, RECORDS(750 / variant->cores));
	EXPECT_LT(0, stream_stats(fd).pending);
	EXPECT_EQ(0, stream_stats(fd).wakeups + stream_stats(fd).delivered);
	sim_step(self->sim, RECORDS(750 / variant->cores));
	ASSERT_LE(1, stream_stats(fd).wakeups);
	while (stream_stats(fd).delivered < 1000)
		usleep(1000);

	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	pthread_join(reader.thread, NULL);
	EXPECT_EQ(0, reader.result);
	EXPECT_EQ(TRUTH("reports"), self->tally.records);
	EXPECT_TRUE(sums_are_true(&self->sums, self->sim, variant->unit));
}

TEST_F(stall, it_needs_privilege_and_takes_no_entries)
{
	struct gpuperf_register entry = { 0xe53c };
	int fd = sim_open(self->sim, 0);

	self->config.entries = (uintptr_t)&entry;
	self->config.nr_entries = 1;
	EXPECT_EQ(EINVAL, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	EXPECT_EQ(GPUPERF_REASON_ENTRIES, self->config.refusal.reason);

	self->config.nr_entries = 0;
	ASSERT_EQ(0, seteuid(65534));
	EXPECT_EQ(EACCES, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	ASSERT_EQ(0, seteuid(0));
}

TEST_HARNESS_MAIN
