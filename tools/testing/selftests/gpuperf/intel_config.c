// SPDX-License-Identifier: GPL-2.0-only
/*
 * What an OA unit accepts, and the register writes that follow from it.
 */

#include "lib/gpu_fixture.h"
#include "lib/intel.h"

DEFINE_OA_FIXTURE(oa);

#define RULE(model, unit, offset, value, reason) \
	{ model, unit, { offset, value }, GPUPERF_REASON_REGISTER_##reason }

TEST(each_register_rule_names_its_entry_and_writes_nothing)
{
	static const struct {
		const char *model;
		__u32 unit;
		struct gpuperf_register bad;
		__u32 reason;
	} rules[] = {
		RULE("tgl", OAG, 0xd902, 0, ALIGN),
		RULE("tgl", OAG, 0xdaf4, 1, DENIED),
		RULE("tgl", OAG, 0xdc48, 0, DENIED),
		RULE("tgl", OAG, 0xd00, 0, DENIED),
		RULE("dg2", OAG, 0xd04, 0x201, VALUE),
		RULE("dg2", OAG, 0x9840, 0x80, VALUE),
		RULE("pvc", OAG, 0x100d900, 0, DENIED),
		RULE("lnl", OAG, 0x9888, 0, DENIED),
		RULE("lnl", OAG, 0x394200, 0, DENIED),
		RULE("lnl", OAM(1), 0x393000, 0, DENIED),
		RULE("lnl", OAM(1), 0x393200, 0, DENIED),
		RULE("lnl", OAM(1), 0xfffffffc, 0, DENIED),
	};

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		__u32 good = rules[i].unit == OAG ? 0xd900 : 0x394200;
		struct gpuperf_register entries[] = { { good }, { good }, rules[i].bad, { good } };
		struct gpuperf_config running = intel_config(rules[i].unit, FAST_PERIOD);
		struct gpuperf_config config = running;
		struct sim *sim = sim_create("%s", rules[i].model);
		struct tally tally;
		__u64 writes;

		intel_begin(&tally, sim, &running);
		tally_run(&tally, sim, SIM_MS, SIM_MS);
		writes = sim_get(sim, "writes");

		config.entries = (uintptr_t)entries;
		config.nr_entries = ARRAY_SIZE(entries);
		EXPECT_EQ(EINVAL, stream_ioctl(tally.fd, GPUPERF_IOC_CONFIG, &config));
		EXPECT_EQ(rules[i].reason, config.refusal.reason);
		EXPECT_EQ(2, config.refusal.index);
		EXPECT_EQ(rules[i].bad.offset, config.refusal.detail);
		EXPECT_EQ(writes, sim_get(sim, "writes"));

		tally_run(&tally, sim, SIM_MS, SIM_MS);
		intel_end(&tally);
		EXPECT_TRUE(tally_is_true(&tally, sim, intel_truth_name(rules[i].unit)));
		sim_destroy(sim);
	}
}

/* The model faults a write to a register that its platform lacks. */
TEST(every_allowed_register_exists)
{
	static const char *const models[] = { "tgl", "dg2", "lnl" };
	static const __u32 ranges[][2] = { { 0xd00, 0xd40 }, { 0x2b20, 0x2b30 }, { 0x5190, 0x5198 },
		{ 0x8700, 0x8720 }, { 0x9840, 0x9890 }, { 0xb1b8, 0xb1c0 }, { 0xd0dc, 0xd100 },
		{ 0xd8f8, 0xd988 }, { 0xdbf8, 0xdc50 }, { 0xdcf8, 0xdd50 }, { 0xe450, 0xe460 },
		{ 0xe550, 0xe598 }, { 0xe650, 0xe660 }, { 0xe750, 0xe760 }, { 0x137f0, 0x13808 },
		{ 0x145190, 0x145198 }, { 0x145338, 0x145388 } };
	const __u32 expected[] = { 70, 90, 109 };

	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		struct gpuperf_config config = intel_config(OAG, FAST_PERIOD);
		struct sim *sim = sim_create("%s", models[i]);
		struct gpuperf_register entries[256] = {};
		int fd = sim_open(sim, 0);

		config.entries = (uintptr_t)entries;
		config.flags |= GPUPERF_CONFIG_VALIDATE;
		for (size_t r = 0; r < ARRAY_SIZE(ranges); r++) {
			for (__u32 offset = ranges[r][0]; offset < ranges[r][1]; offset += 4) {
				entries[config.nr_entries++].offset = offset;
				config.nr_entries -= !!ioctl(fd, GPUPERF_IOC_CONFIG, &config);
			}
		}
		close(fd);
		EXPECT_EQ(expected[i], config.nr_entries);
		config.flags &= ~GPUPERF_CONFIG_VALIDATE;
		EXPECT_TRUE(intel_runs_true(sim, &config, 2 * SIM_MS));
		sim_destroy(sim);
	}
}

TEST_F(oa, exponents_give_their_periods)
{
	int fd = sim_open(self->sim, 0);

	self->config.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	self->config.native_period = 32;
	EXPECT_EQ(EINVAL, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	EXPECT_EQ(GPUPERF_REASON_PERIOD, self->config.refusal.reason);
	EXPECT_EQ(31, self->config.refusal.detail);
	close(fd);

	for (__u32 exponent = 4; exponent <= 28; exponent += 3) {
		self->config.native_period = exponent;
		self->config.ring_size = 8 * STREAM_SMALL_RING;
		intel_begin(&self->tally, self->sim, &self->config);
		tally_run(&self->tally, self->sim, PERIODS(8), PERIODS(8));
		intel_end(&self->tally);
		EXPECT_LE(7, self->tally.records);
		EXPECT_EQ(2ULL << exponent, self->tally.min_step);
		EXPECT_EQ(2ULL << exponent, self->tally.max_step);
	}
}

/* The model takes the size from the registers, and faults a head outside it. */
TEST(rings_grow_and_shrink)
{
	static const struct {
		__u32 size, code, x8;
	} rings[] = {
		{ 1 << 17, 0, 0 }, { 1 << 21, 4, 0 }, { 1 << 24, 7, 0 }, { 1 << 25, 5, 1 },
		{ 1 << 18, 1, 0 },
	};
	struct sim *sim = sim_create("lnl");

	for (size_t i = 0; i < ARRAY_SIZE(rings); i++) {
		struct gpuperf_config config = intel_config(OAG, FAST_PERIOD);

		config.ring_size = rings[i].size;
		EXPECT_TRUE(intel_runs_true(sim, &config, 2 * SIM_MS));
		EXPECT_EQ(rings[i].code, sim_get(sim, "reg.0xdb08") >> 3 & 7);
		EXPECT_EQ(rings[i].x8, sim_get(sim, "reg.0xdaf8") >> 12 & 1);
	}
	sim_destroy(sim);
}

/* A list of writes; an offset of 0 ends it. */
#define MAX_WRITES	16

static const struct gpuperf_register oag_set[] = { { 0xd920, 1 }, { 0xe458, 2 }, { 0xd920, 3 } };
static const struct gpuperf_register oam_set[] = { { 0x394200, 1 } };

static const struct sequence {
	const char *model;
	__u32 unit;
	struct sim_write up[MAX_WRITES];
	struct sim_write down[MAX_WRITES];
} sequences[] = {
	{ "tgl", OAG,
	  { { 0xdaf8, 0x50620060 }, { 0x2b28, 0x2b }, { 0x8718, 0x40000000 },
	    { 0xd920, 1 }, { 0xe458, 2 }, { 0xd920, 3 },
	    { 0xdafc, 0 }, { 0xdb00, 0x40000000 }, { 0xdb08, 0x40000001 },
	    { 0xdb04, 0x40000000 }, { 0xdb14, 0xefffffff }, { 0xdaf4, 0x15 } },
	  { { 0xdb14, 0xffffffff }, { 0xdaf4, 0 }, { 0xceec, 1 }, { 0xdaf8, 0x40004000 },
	    { 0xd04, 0 }, { 0x8718, 0 } } },
	{ "dg2,owner=xe", OAG,
	  { { 0xe4f0, 0x200020 }, { 0xe4f4, 0x10001 }, { 0xdaf8, 0x50620020 },
	    { 0x2b28, 0x2b }, { 0x8718, 0x60000000 },
	    { 0xd920, 1 }, { 0xe458, 2 }, { 0xd920, 3 },
	    { 0xdafc, 0 }, { 0xdb00, 0xff000000 }, { 0xdb08, 0xff000001 },
	    { 0xdb04, 0xff000000 }, { 0xdaf4, 0x15 } },
	  { { 0xdaf4, 0 }, { 0xceec, 1 }, { 0xe4f0, 0x200000 }, { 0xe4f4, 0x10000 },
	    { 0xdaf8, 0x40004000 }, { 0xd04, 0 }, { 0x8718, 0 } } },
	{ "mtl,owner=i915", OAG,
	  { { 0xdaf8, 0x50620020 }, { 0x2b28, 0x2b }, { 0x8718, 0x60000000 },
	    { 0xd920, 1 }, { 0xe458, 2 }, { 0xd920, 3 },
	    { 0xdafc, 0 }, { 0xdb00, 0xffc00000 }, { 0xdb08, 0xffc00001 },
	    { 0xdb04, 0xffc00000 }, { 0xdaf4, 0x15 } },
	  { { 0xdaf4, 0 }, { 0xceec, 1 }, { 0xd04, 0 }, { 0x8718, 0 } } },
	{ "lnl,owner=xe,reg.0xdaf4=0x80000000,reg.0x8718=0x5", OAG,
	  { { 0xdaf8, 0x71e221a0 }, { 0x2b28, 0x2b }, { 0x8718, 0x60000005 },
	    { 0xd920, 1 }, { 0xe458, 2 }, { 0xd920, 3 },
	    { 0xdafc, 0 }, { 0xdb00, 0xff000000 }, { 0xdb08, 0xff000001 },
	    { 0xdb04, 0xff000000 }, { 0xdaf4, 0x8fc00105 } },
	  { { 0xdaf4, 0x80000000 }, { 0xdaf8, 0x40004000 }, { 0xd04, 0 }, { 0x8718, 0x5 } } },
	{ "ptl", OAM(1),
	  { { 0x394198, 0x71e221e0 }, { 0x3941bc, 0x2b }, { 0x388718, 0x60000000 },
	    { 0x1c2e00, 0x10 }, { 0x394200, 1 },
	    { 0x39419c, 0 }, { 0x3941a0, 0x50000000 }, { 0x3941a8, 0x50000001 },
	    { 0x3941a4, 0x50000000 }, { 0x394194, 0x5 } },
	  { { 0x394194, 0 }, { 0x394198, 0x40004000 }, { 0x380d04, 0 }, { 0x388718, 0 },
	    { 0x1c2e00, 0 } } },
};

static size_t length_of(const struct sim_write *writes)
{
	size_t count = 0;

	while (writes[count].offset)
		count++;
	return count;
}

TEST(open_and_close_write_what_they_should)
{
	for (const struct sequence *s = sequences; s < sequences + ARRAY_SIZE(sequences); s++) {
		struct gpuperf_config config = intel_config(s->unit, 0);
		struct sim *sim = sim_create("%s", s->model);
		__u64 first = sim_get(sim, "writes");
		struct sim_write *writes;
		size_t count;
		int fd;

		config.flags = GPUPERF_CONFIG_NATIVE_PERIOD;
		config.native_period = 10;
		config.entries = (uintptr_t)(s->unit == OAG ? oag_set : oam_set);
		config.nr_entries = s->unit == OAG ? ARRAY_SIZE(oag_set) : ARRAY_SIZE(oam_set);
		fd = stream_start(sim, &config);

		/* One more write follows: the head's first move. */
		writes = intel_writes(sim, first, &count);
		ASSERT_EQ(length_of(s->up) + 1, count);
		EXPECT_EQ(0, memcmp(s->up, writes, length_of(s->up) * sizeof(*writes)))
			TH_LOG("%s", s->model);
		free(writes);

		first = sim_get(sim, "writes");
		close(fd);
		EXPECT_TRUE(intel_wrote(sim, first, s->down, length_of(s->down)));
		EXPECT_EQ(0, sim_get(sim, "forcewake"));
		sim_destroy(sim);
	}
}

static void check_generation(struct tally *tally, const struct gpuperf_record *record,
			     const __u8 *report)
{
	/* No difference is taken across a gap, so none spans the switch. */
	REQUIRE(!tally->records || record->gap || record->generation == tally->last.generation);
}

TEST_F(oa, a_live_switch_writes_only_the_set)
{
	struct gpuperf_config next = stream_config(self->sim, 1);
	int fd = START_TALLY();
	struct sim_write *writes;
	size_t count, kept = 0;
	__u64 first;

	self->tally.visit = check_generation;
	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	first = sim_get(self->sim, "writes");
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &next));

	writes = intel_writes(self->sim, first, &count);
	for (size_t i = 0; i < count; i++)
		if (writes[i].offset != 0xdb00)
			writes[kept++] = writes[i];
	ASSERT_EQ(next.nr_entries, kept);
	EXPECT_EQ(0, memcmp((void *)(uintptr_t)next.entries, writes, kept * sizeof(*writes)));
	free(writes);

	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	intel_end(&self->tally);
	EXPECT_EQ(2, self->tally.last.generation);
	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(GPUPERF_GAP_SWITCH, self->tally.gap_causes);
	EXPECT_EQ(sim_get(self->sim, "reports"), self->tally.records + self->tally.missed);
	/* While it settles, the model's multiplexer counts 16 events a clock. */
	EXPECT_GT(self->tally.totals[GPUPERF_FIELD_CLOCK][0],
		  self->tally.totals[GPUPERF_FIELD_C][0] +
		  self->tally.totals[GPUPERF_FIELD_PEC][0]);
}

TEST_HARNESS_MAIN
