// SPDX-License-Identifier: GPL-2.0-only
/*
 * The core's validation rules, one broken field at a time, and who may have a unit.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include "lib/gpu_fixture.h"

DEFINE_GPU_FIXTURE(gpu)
ADD_GPU(gpu, dg2, "oag");
ADD_GPU(gpu, navi31, "spm");

static void expect_refusal(struct __test_metadata *_metadata, struct sim *sim, int fd,
			   struct gpuperf_config config, int error, __u32 reason)
{
	__u64 writes = sim_get(sim, "writes");
	struct gpuperf_config sent;

	/* Beside amdgpu, handles here mark a program that expects to submit nothing. */
	if (reason == GPUPERF_REASON_HANDLES && stream_job_flag(sim))
		reason = GPUPERF_REASON_SUBMIT;
	config.generation = 7;
	sent = config;
	EXPECT_EQ(error, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	EXPECT_EQ(reason, config.refusal.reason);
	EXPECT_EQ(GPUPERF_NO_INDEX, config.refusal.index);
	EXPECT_EQ(writes, sim_get(sim, "writes"));
	EXPECT_EQ(0, memcmp(&sent, &config, offsetof(struct gpuperf_config, refusal)));
}

/* With @change made to a valid configuration, it is refused both on a new file and on @fd. */
#define EXPECT_REFUSED(change, error, reason) do {					\
	struct gpuperf_config bad = stream_config(self->sim, 1);			\
	const int files[] = { sim_open(self->sim, 0), fd };				\
											\
	change;										\
	for (int i = 0; i < 2; i++)							\
		expect_refusal(_metadata, self->sim, files[i], bad, error,		\
			       GPUPERF_REASON_##reason);				\
	close(files[0]);								\
} while (0)

TEST_F(gpu, each_rule_refuses_and_leaves_the_stream_alone)
{
	int fd = START_TALLY();
	struct gpuperf_unit_info unit = stream_unit(fd, 0);

	tally_run(&self->tally, self->sim, PERIODS(50), PERIODS(50));

	EXPECT_REFUSED(bad.flags |= 1 << 20, EOPNOTSUPP, FLAGS);
	EXPECT_REFUSED(bad.flags |= GPUPERF_CONFIG_NO_TIMER | GPUPERF_CONFIG_NATIVE_PERIOD,
		       EOPNOTSUPP, FLAGS);
	EXPECT_REFUSED(bad.wakeup.reserved = 1, EOPNOTSUPP, RESERVED);
	EXPECT_REFUSED(bad.unit = GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, 1, 0), ENOENT, UNIT);
	EXPECT_REFUSED(bad.format = GPUPERF_FORMAT_PEC64U64, EOPNOTSUPP, FORMAT);
	EXPECT_REFUSED(bad.period_ns = unit.min_period_ns - 1, EINVAL, PERIOD);
	EXPECT_REFUSED(bad.period_ns = unit.max_period_ns + 1, EINVAL, PERIOD);
	EXPECT_REFUSED(bad.clock = GPUPERF_CLOCK_MONOTONIC_RAW + 1, EOPNOTSUPP, CLOCK);
	EXPECT_REFUSED(memset(bad.label, 'x', sizeof(bad.label)), EINVAL, LABEL);
	EXPECT_REFUSED(bad.label[1] = '\033', EINVAL, LABEL);
	EXPECT_REFUSED(bad.ring_size = 3 * STREAM_SMALL_RING, EINVAL, RING_SIZE);
	EXPECT_REFUSED(bad.ring_size = unit.min_ring_size / 2, EINVAL, RING_SIZE);
	EXPECT_REFUSED(bad.ring_size = unit.max_ring_size * 2, EINVAL, RING_SIZE);
	EXPECT_REFUSED(bad.period_ns = unit.min_period_ns, EINVAL, RATE);
	EXPECT_REFUSED(bad.nr_entries = unit.max_entries + 1, EINVAL, ENTRIES);
	EXPECT_REFUSED(bad.stages = 1 << 7, EINVAL, STAGES);
	EXPECT_REFUSED(bad.ring_address = 4096, EINVAL, HANDLES);
	EXPECT_REFUSED(bad.flags |= GPUPERF_CONFIG_HANDLES, EINVAL, HANDLES);
	EXPECT_REFUSED(bad.entries = 0, EFAULT, NONE);

	tally_run(&self->tally, self->sim, PERIODS(50), PERIODS(50));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_EQ(0, self->tally.gaps + self->tally.lost);
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
}

TEST_F(gpu, the_longest_period_is_allowed)
{
	int fd = sim_open(self->sim, 0);
	__u64 longest = stream_unit(fd, 0).max_period_ns;

	self->config.flags |= GPUPERF_CONFIG_VALIDATE;
	self->config.period_ns = longest;
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	EXPECT_EQ(longest, self->config.period_ns);
	/* OA's highest exponent, and the most clocks that SPM's 16-bit interval holds. */
	EXPECT_EQ(strcmp(variant->unit, "spm") ? 31 : 65535, self->config.native_period);
}

TEST_F(gpu, a_refused_rate_names_a_ring_that_works)
{
	int fd = sim_open(self->sim, 0);

	self->config.flags |= GPUPERF_CONFIG_VALIDATE;
	self->config.period_ns = 500;
	ASSERT_EQ(EINVAL, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	ASSERT_EQ(GPUPERF_REASON_RATE, self->config.refusal.reason);
	self->config.ring_size = self->config.refusal.detail;
	EXPECT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
}

TEST_F(gpu, validation_changes_nothing_and_predicts_the_result)
{
	struct gpuperf_config checked = self->config;
	int fd = sim_open(self->sim, 0);
	__u64 accesses = sim_get(self->sim, "reads") + sim_get(self->sim, "writes");

	checked.flags |= GPUPERF_CONFIG_VALIDATE;
	checked.ring_size = 0;
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &checked));
	EXPECT_EQ(accesses, sim_get(self->sim, "reads") + sim_get(self->sim, "writes"));
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	EXPECT_GE(self->config.period_ns, checked.period_ns);
	EXPECT_LT(self->config.period_ns / 2, checked.period_ns);

	/* What was written back is itself a request for the same thing. */
	self->config = checked;
	self->config.flags &= ~GPUPERF_CONFIG_VALIDATE;
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	EXPECT_EQ(checked.period_ns, self->config.period_ns);
	EXPECT_EQ(checked.native_period, self->config.native_period);
	EXPECT_EQ(checked.ring_size, self->config.ring_size);
	EXPECT_EQ(checked.hash, self->config.hash);
	EXPECT_EQ(1, self->config.generation);
}

TEST_F(gpu, the_same_joins_and_another_is_told_who_holds_it)
{
	struct gpuperf_config same = stream_config(self->sim, 0);
	struct gpuperf_config other = stream_config(self->sim, 1);
	int first = stream_start(self->sim, &self->config);
	__u64 writes = sim_get(self->sim, "writes");
	int second, third = sim_open(self->sim, 0);

	strcpy(same.label, "another name");
	same.ring_size = 0;
	second = stream_start(self->sim, &same);
	EXPECT_EQ(writes, sim_get(self->sim, "writes"));
	EXPECT_EQ(self->config.hash, same.hash);
	EXPECT_EQ(STREAM_SMALL_RING, same.ring_size);

	EXPECT_EQ(EBUSY, stream_ioctl(third, GPUPERF_IOC_CONFIG, &other));
	EXPECT_EQ(GPUPERF_REASON_BUSY, other.refusal.reason);
	EXPECT_EQ(getpid(), other.refusal.holder_pid);
	EXPECT_STREQ("set 0", other.refusal.holder_label);
	expect_refusal(_metadata, self->sim, first, other, EBUSY, GPUPERF_REASON_SHARED);

	close(first);
	EXPECT_EQ(1, sim_get(self->sim, "running"));
	close(second);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(0, stream_ioctl(third, GPUPERF_IOC_CONFIG, &other));
	EXPECT_NE(self->config.hash, other.hash);
}

TEST_F(gpu, an_open_file_keeps_its_shape)
{
	int fd = stream_start(self->sim, &self->config);
	int attached = stream_attach(self->sim, 0);
	struct gpuperf_config config = stream_config(self->sim, 1);

	expect_refusal(_metadata, self->sim, attached, config, EBUSY, GPUPERF_REASON_BOUND);
	config.ring_size *= 2;
	expect_refusal(_metadata, self->sim, fd, config, EINVAL, GPUPERF_REASON_FIXED);
	config.ring_size = 0;
	config.clock = GPUPERF_CLOCK_BOOTTIME;
	expect_refusal(_metadata, self->sim, fd, config, EINVAL, GPUPERF_REASON_FIXED);
	config.clock = GPUPERF_CLOCK_MONOTONIC;
	config.flags |= GPUPERF_CONFIG_YIELD;
	expect_refusal(_metadata, self->sim, fd, config, EINVAL, GPUPERF_REASON_FIXED);

	EXPECT_EQ(EPERM, stream_ioctl(attached, GPUPERF_IOC_STOP, NULL));
	EXPECT_EQ(1, sim_get(self->sim, "running"));
}

TEST(a_record_size_never_changes)
{
	struct sim *sim = sim_create("tgl");
	struct gpuperf_config config = stream_config(sim, 0);
	int fd = stream_start(sim, &config);

	config.format = GPUPERF_FORMAT_A12;
	expect_refusal(_metadata, sim, fd, config, EINVAL, GPUPERF_REASON_FIXED);
	sim_destroy(sim);
}

#define EXPECT_NO_ATTACH(fd, error, why, ...) do {					\
	struct gpuperf_attach attach = { .size = sizeof(attach), __VA_ARGS__ };		\
											\
	EXPECT_EQ(error, stream_ioctl(fd, GPUPERF_IOC_ATTACH, &attach));		\
	EXPECT_EQ(GPUPERF_REASON_##why, attach.refusal.reason);				\
} while (0)

TEST_F(gpu, attach_rules)
{
	struct gpuperf_device_info info = { .size = sizeof(info) };
	int fd = sim_open(self->sim, 0), holder, old;

	EXPECT_NO_ATTACH(fd, ENOENT, NO_STREAM);
	holder = stream_start(self->sim, &self->config);
	EXPECT_NO_ATTACH(fd, EOPNOTSUPP, FLAGS, .flags = 1);
	EXPECT_NO_ATTACH(fd, EOPNOTSUPP, RESERVED, .wakeup.reserved = 1);
	EXPECT_NO_ATTACH(fd, ENOENT, UNIT, .unit = 0x77);

	old = stream_attach(self->sim, 0);
	close(holder);
	EXPECT_NO_ATTACH(fd, ENOENT, NO_STREAM);
	stream_start(self->sim, &self->config);
	EXPECT_NO_ATTACH(old, EBUSY, BOUND);

	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	for (int i = 1; i < info.max_readers; i++)
		stream_attach(self->sim, 0);
	EXPECT_NO_ATTACH(fd, EMFILE, READERS);
}

static void check_generation(struct tally *tally, const struct gpuperf_record *record,
			     const __u8 *report)
{
	if (tally->records)
		REQUIRE((record->generation != tally->last.generation) ==
			((record->gap & ~GPUPERF_GAP_SUBMIT) == GPUPERF_GAP_SWITCH));
}

TEST_F(gpu, every_generation_reads_back_and_follows_a_gap)
{
	struct gpuperf_device_info info = { .size = sizeof(info) };
	struct gpuperf_config back;
	int fd = START_TALLY();
	__u64 entries[3];

	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	self->tally.visit = check_generation;
	for (int generation = 2; generation <= info.max_generations + 1; generation++) {
		struct gpuperf_config next = stream_config(self->sim, generation % 2 == 0);

		sim_step(self->sim, PERIODS(5));
		ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &next));
		ASSERT_EQ(generation, next.generation);
		ASSERT_EQ(EAGAIN, tally_read(&self->tally));
	}
	EXPECT_EQ(0, self->tally.lost);
	EXPECT_EQ(info.max_generations - 1, self->tally.gaps);

	back = (struct gpuperf_config){ .size = sizeof(back), .generation = 2, .nr_entries = 3,
					.entries = (uintptr_t)entries };
	ASSERT_EQ(0, stream_ioctl(stream_attach(self->sim, 0), GPUPERF_IOC_GET_CONFIG, &back));
	EXPECT_STREQ("set 1", back.label);
	EXPECT_EQ(self->config.period_ns, back.period_ns);
	EXPECT_NE(self->config.hash, back.hash);
	EXPECT_EQ(0, memcmp(entries, (void *)(uintptr_t)stream_config(self->sim, 1).entries,
			    sizeof(entries)));

	back = (struct gpuperf_config){ .size = sizeof(back), .generation = 1 };
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_GET_CONFIG, &back));
	back.generation = info.max_generations + 2;
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_GET_CONFIG, &back));
}

TEST_F(gpu, the_period_can_change)
{
	struct gpuperf_config faster = stream_config(self->sim, 0);
	int fd = START_TALLY();
	__u64 slow_step;

	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	slow_step = self->tally.max_step;

	faster.period_ns = self->config.period_ns / 2 + 1;
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &faster));
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	EXPECT_EQ(GPUPERF_GAP_SWITCH | stream_job_gap(self->sim), self->tally.gap_causes);
	EXPECT_EQ(2, self->tally.last.generation);
	EXPECT_GE(2, labs((long)(slow_step / 2 - self->tally.min_step)));
}

TEST_HARNESS_MAIN
