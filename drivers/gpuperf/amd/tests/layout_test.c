// SPDX-License-Identifier: GPL-2.0-only
/*
 * Layouts and register lists, against values worked out from PAL's rules.
 */
#include <kunit/test.h>
#include <linux/module.h>

#include "amd/program.h"
#include "amd/config.h"

#define BROADCAST	0xe0000000
#define ALL		GPUPERF_ALL_INSTANCES
#define WIDE		GPUPERF_COUNTER_32BIT

#define COUNTER(block, ...)	{ GPUPERF_BLOCK_##block, __VA_ARGS__ }
#define LIST(type, ...)		((const type[]) { __VA_ARGS__, {} })
#define COUNTERS(...)		LIST(struct gpuperf_counter, __VA_ARGS__)

enum { NAVI10 = 0xa010a, NAVI21 = 0xa0300, NAVI31 = 0xb0000, NAVI33 = 0xb0002, STRIX = 0xb0500,
	NAVI48 = 0xc0001 };

struct fixture {
	struct spm_gpu gpu;
	struct gpuperf_unit_config config;
	struct gpuperf_refusal why;
	struct spm_program program;
};

static int fixture_init(struct kunit *test)
{
	test->priv = kunit_kzalloc(test, sizeof(struct fixture), GFP_KERNEL);
	return test->priv ? 0 : -ENOMEM;
}

static void fixture_exit(struct kunit *test)
{
	struct fixture *f = test->priv;

	kvfree(f->config.placements);
	kvfree(f->config.program);
	f->config = (struct gpuperf_unit_config){};
}

static struct fixture *use_chip(struct kunit *test, u32 gc_version, unsigned long se_mask)
{
	const char *why;
	const struct spm_chip *chip = spm_chip_find(gc_version, &why);
	struct fixture *f = test->priv;

	KUNIT_ASSERT_NOT_NULL(test, chip);
	spm_gpu_init(&f->gpu, chip, se_mask ?: GENMASK(chip->ses - 1, 0));
	return f;
}

/* @entries ends with block 0. */
static int try_config(struct kunit *test, const struct gpuperf_counter *entries, u64 period_ns)
{
	struct fixture *f = test->priv;

	fixture_exit(test);
	f->config.entries = entries;
	f->config.period_ns = period_ns;
	while (entries[f->config.nr_entries].block)
		f->config.nr_entries++;
	return spm_config_validate(&f->gpu, &f->config, &f->why);
}

static void must_fit(struct kunit *test, const struct gpuperf_counter *entries)
{
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, try_config(test, entries, 0), 0);
	f->program = (struct spm_program){ .gpu = &f->gpu, .config = &f->config };
	spm_program_build(&f->program);
	f->program.writes = kunit_kcalloc(test, f->program.nr_writes, sizeof(struct spm_write),
					  GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, f->program.writes);
	spm_program_build(&f->program);
}

/* The writes must be in the list, next to each other and in this order. */
static void expect_writes(struct kunit *test, const struct spm_write *wanted)
{
	const struct spm_program *program = &((struct fixture *)test->priv)->program;
	u32 at = 0;

	while (at < program->nr_writes && memcmp(&program->writes[at], wanted, sizeof(*wanted)))
		at++;
	for (; wanted->reg; wanted++, at++) {
		KUNIT_ASSERT_LT_MSG(test, at, program->nr_writes, "no write to %#x", wanted->reg);
		KUNIT_EXPECT_MEMEQ(test, &program->writes[at], wanted, sizeof(*wanted));
	}
}

#define EXPECT_WRITES(...) expect_writes(test, LIST(struct spm_write, __VA_ARGS__))

static void expect_ram(struct kunit *test, u32 index, u32 address_reg, const u32 *words, u32 lines)
{
	struct spm_write *wanted = kunit_kcalloc(test, lines * 8 + 2, sizeof(*wanted), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, wanted);
	wanted[0] = (struct spm_write){ index, address_reg, 0 };
	for (u32 i = 0; i < lines * 8; i++)
		wanted[i + 1] = (struct spm_write){ index, address_reg + 4, words[i] };
	expect_writes(test, wanted);
}

#define EXPECT_RAM(index, reg, lines, ...) \
	expect_ram(test, index, reg, (const u32[16]) { __VA_ARGS__ }, lines)

static void expect_offsets(struct kunit *test, const u16 *offsets)
{
	const struct gpuperf_unit_config *config = &((struct fixture *)test->priv)->config;

	for (u32 i = 0; i < config->nr_placements; i++) {
		KUNIT_ASSERT_EQ(test, config->placements[i].offset, *offsets++);
		if (config->placements[i].counter.flags & WIDE)
			KUNIT_ASSERT_EQ(test, config->placements[i].high_offset, *offsets++);
	}
	KUNIT_EXPECT_EQ(test, *offsets, 0);
}

#define EXPECT_OFFSETS(...) expect_offsets(test, (const u16[]){ __VA_ARGS__, 0 })

static void navi10_example(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI10, 0);

	must_fit(test, COUNTERS(COUNTER(GL2C, 5, 0x03), COUNTER(GL2C, 5, 0x23),
				COUNTER(TCP, 37, 0x09), COUNTER(TCP, 37, 0x12),
				COUNTER(SQG, 1, 0x12c)));
	KUNIT_EXPECT_EQ(test, f->config.report_size, 128);
	EXPECT_OFFSETS(8, 32, 64, 96, 66, 98);
	EXPECT_WRITES({ BROADCAST, 0x37210, 0 }, { BROADCAST, 0x3727c, 0x200 },
		      { BROADCAST, 0x37280, 0x204 });
	EXPECT_RAM(BROADCAST, 0x37224, 2, 0xf0f0f0f0, 0xf0f0f0f0, 0x2a00, [8] = 0x2a01);
	EXPECT_RAM(0x60010000, 0x3721c, 2, 0x02403dc0, [8] = 0x02413dc1);
	EXPECT_WRITES({ 0xa0000005, 0x36e00, 0x00108c03 }, { 0xa0000005, 0x36e04, 0 },
		      { 0x00010121, 0x36d00, 0x00104809 }, { 0x00010121, 0x36d04, 0 },
		      { 0x60010000, 0x36700, 0x0030f12c });
	/* Enables, ring, sizes, two RAMs and selects: nothing else. */
	KUNIT_EXPECT_EQ(test, f->program.nr_writes, 4 + 5 + 3 + 2 * 17 + 5);
}

static void harvested_navi21_example(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI21, 0xd);

	must_fit(test, COUNTERS(COUNTER(GE2_DIST, 0, 0x01), COUNTER(TCP, 37, 0x09)));
	KUNIT_EXPECT_EQ(test, f->config.report_size, 64);
	EXPECT_OFFSETS(8, 32);
	EXPECT_WRITES({ BROADCAST, 0x37210, 0 }, { BROADCAST, 0x3727c, 0x10000 },
		      { BROADCAST, 0x37280, 0x102 });
	EXPECT_RAM(BROADCAST, 0x37224, 1, 0xf0f0f0f0, 0xf0f0f0f0, 0x0480);
	EXPECT_RAM(0x60020000, 0x3721c, 1, 0x3dc0);
	EXPECT_WRITES({ 0xa0000000, 0x362b0, 0x00100001 }, { 0xa0000000, 0x362b4, 0 },
		      { 0x0002010d, 0x36d00, 0x00100009 }, { 0x0002010d, 0x36d04, 0 });
	KUNIT_EXPECT_EQ(test, f->program.nr_writes, 4 + 5 + 3 + 2 * 9 + 4);
}

static void navi31_example(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI31, 0);

	must_fit(test, COUNTERS(COUNTER(GL2C, 21, 0x03), COUNTER(GL2C, 21, 0x2b),
				COUNTER(GL2C, 21, 0x63), COUNTER(GL2C, 21, 0x64),
				COUNTER(GL2C, 21, 0x65), COUNTER(TCP, 45, 0x09),
				COUNTER(SQ_WGP, 23, 0x10e), COUNTER(SQ_WGP, 23, 0x10f)));
	KUNIT_EXPECT_EQ(test, f->config.report_size, 448);
	EXPECT_OFFSETS(8, 32, 10, 34, 12, 192, 194, 224);
	EXPECT_WRITES({ BROADCAST, 0x37210, 0 }, { BROADCAST, 0x3726c, 0 },
		      { BROADCAST, 0x3721c, 0x0202000e });
	EXPECT_RAM(BROADCAST, 0x37220, 2, 0xf841f840, 0xf843f842, 0x42a242a0, 0x42a4,
		   [8] = 0x42a342a1);
	EXPECT_RAM(0x60020000, 0x37228, 2, 0x8cc03ca0, [8] = 0x8cc1);
	EXPECT_RAM(0x60050000, 0x37228, 2, 0);
	EXPECT_WRITES({ 0xa0000015, 0x36e00, 0x0010ac03 }, { 0xa0000015, 0x36e04, 0x00019063 },
		      { 0xa0000015, 0x36e08, 0x00100065 }, { 0xa0000015, 0x36e0c, 0 },
		      { 0x00020109, 0x36d00, 0x00100009 }, { 0x00020109, 0x36d04, 0 });
	for (u32 index = 0x0002010c; index <= 0x0002010f; index++)
		EXPECT_WRITES({ index, 0x36700, 0x0010010e }, { index, 0x34700, 0 },
			      { index, 0x36704, 0x0010010f });
	KUNIT_EXPECT_EQ(test, f->program.nr_writes, 5 + 6 + 1 + 7 * 17 + 6 + 4 * 3);
}

/* Only how many events each block has decides a sample's size. */
#define SET(...)	((const u8[GPUPERF_BLOCK_LIMIT]) { __VA_ARGS__ })

static const u8 cache_gfx10[GPUPERF_BLOCK_LIMIT] = {
	[GPUPERF_BLOCK_TCP] = 2, [GPUPERF_BLOCK_SQG] = 6, [GPUPERF_BLOCK_GL1C] = 2,
	[GPUPERF_BLOCK_GL2C] = 2,
}, cache_gfx11[GPUPERF_BLOCK_LIMIT] = {
	[GPUPERF_BLOCK_TCP] = 2, [GPUPERF_BLOCK_SQ_WGP] = 6, [GPUPERF_BLOCK_GL1C] = 2,
	[GPUPERF_BLOCK_GL2C] = 2,
}, cache_gfx12[GPUPERF_BLOCK_LIMIT] = {
	[GPUPERF_BLOCK_TCP] = 2, [GPUPERF_BLOCK_SQ_WGP] = 6, [GPUPERF_BLOCK_GL2C] = 2,
}, full_gfx10[GPUPERF_BLOCK_LIMIT] = {
	[GPUPERF_BLOCK_TCP] = 3, [GPUPERF_BLOCK_SQG] = 7, [GPUPERF_BLOCK_GL1C] = 2,
	[GPUPERF_BLOCK_GL2C] = 8, [GPUPERF_BLOCK_CPF] = 1, [GPUPERF_BLOCK_EA] = 2,
	[GPUPERF_BLOCK_TA] = 1,
}, full_gfx10_3[GPUPERF_BLOCK_LIMIT] = {
	[GPUPERF_BLOCK_TCP] = 3, [GPUPERF_BLOCK_SQG] = 7, [GPUPERF_BLOCK_GL1C] = 2,
	[GPUPERF_BLOCK_GL2C] = 8, [GPUPERF_BLOCK_CPF] = 1, [GPUPERF_BLOCK_EA] = 2,
	[GPUPERF_BLOCK_TA] = 1, [GPUPERF_BLOCK_TD] = 3,
}, full_gfx11[GPUPERF_BLOCK_LIMIT] = {
	[GPUPERF_BLOCK_TCP] = 3, [GPUPERF_BLOCK_SQ_WGP] = 7, [GPUPERF_BLOCK_GL1C] = 2,
	[GPUPERF_BLOCK_GL2C] = 8, [GPUPERF_BLOCK_CPF] = 1, [GPUPERF_BLOCK_EA] = 2,
	[GPUPERF_BLOCK_TA] = 1, [GPUPERF_BLOCK_TD] = 3,
}, full_gfx12[GPUPERF_BLOCK_LIMIT] = {
	[GPUPERF_BLOCK_TCP] = 3, [GPUPERF_BLOCK_SQ_WGP] = 7, [GPUPERF_BLOCK_EA_SE] = 2,
	[GPUPERF_BLOCK_GL2C] = 9, [GPUPERF_BLOCK_CPF] = 1, [GPUPERF_BLOCK_EA] = 2,
	[GPUPERF_BLOCK_TA] = 1, [GPUPERF_BLOCK_TD] = 3,
};

static const struct default_set {
	const char *name;
	u32 gc_version;
	const u8 *events;
	u32 counters, global_lines, se_lines, bytes;
} default_sets[] = {
	{ "navi10 cache", NAVI10, cache_gfx10, 156, 3, 6, 480 },
	{ "navi21 cache", NAVI21, cache_gfx10, 280, 3, 6, 864 },
	{ "navi31 cache", NAVI31, cache_gfx11, 624, 4, 6, 1280 },
	{ "navi33 cache", NAVI33, cache_gfx11, 208, 2, 6, 448 },
	{ "strix cache", STRIX, cache_gfx11, 104, 2, 6, 256 },
	{ "navi48 cache", NAVI48, cache_gfx12, 384, 5, 6, 928 },
	{ "navi10 full", NAVI10, full_gfx10, 367, 11, 9, 928 },
	{ "navi21 full", NAVI21, full_gfx10_3, 813, 11, 15, 2272 },
	{ "navi31 full", NAVI31, full_gfx11, 1345, 16, 15, 3392 },
	{ "navi33 full", NAVI33, full_gfx11, 449, 6, 15, 1152 },
	{ "strix full", STRIX, full_gfx11, 225, 4, 15, 608 },
	{ "navi48 full", NAVI48, full_gfx12, 1027, 25, 25, 4000 },
};

KUNIT_ARRAY_PARAM_DESC(default_set, default_sets, name);

static const struct gpuperf_counter *to_entries(struct kunit *test, const u8 *events)
{
	struct gpuperf_counter *entries = kunit_kcalloc(test, 64, sizeof(*entries), GFP_KERNEL);
	u32 count = 0;

	KUNIT_ASSERT_NOT_NULL(test, entries);
	for (u16 block = 0; block < GPUPERF_BLOCK_LIMIT; block++)
		for (u32 i = 0; i < events[block]; i++)
			entries[count++] = (struct gpuperf_counter){ block, ALL, 1 };
	return entries;
}

static void default_set_sizes(struct kunit *test)
{
	const struct default_set *set = test->param_value;
	struct fixture *f = use_chip(test, set->gc_version, 0);
	const struct spm_layout *layout;

	KUNIT_ASSERT_EQ(test, try_config(test, to_entries(test, set->events), 0), 0);
	layout = f->config.program;
	KUNIT_EXPECT_EQ(test, f->config.nr_placements, set->counters);
	KUNIT_EXPECT_EQ(test, layout->segments[0].lines, set->global_lines);
	KUNIT_EXPECT_EQ(test, layout->segments[1].lines, set->se_lines);
	KUNIT_EXPECT_EQ(test, f->config.report_size, set->bytes);
}

static void expect_too_long(struct kunit *test, const u8 *events, u32 index, u32 limit)
{
	struct fixture *f = test->priv;

	KUNIT_EXPECT_EQ(test, try_config(test, to_entries(test, events), 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, f->why.reason, GPUPERF_REASON_SEGMENT);
	KUNIT_EXPECT_EQ(test, f->why.index, index);
	KUNIT_EXPECT_EQ(test, f->why.detail, limit);
}

/* No real chip has the counters to pass its limits, so this one gets smaller RAMs. */
static void segments_too_long(struct kunit *test)
{
	struct spm_chip chip = *use_chip(test, NAVI10, 0)->gpu.chip;
	struct spm_generation gen = *chip.gen;
	struct fixture *f = test->priv;

	gen.global_mux.max_lines = 3;
	gen.se_mux.max_lines = 4;
	gen.max_lines = 10;
	chip.gen = &gen;
	spm_gpu_init(&f->gpu, &chip, 0x3);

	/* 16 slices and the timestamp take 3 lines for two events, and 5 for three. */
	expect_too_long(test, SET([GPUPERF_BLOCK_GL2C] = 3), 2, 3);
	/* 20 caches in each engine take 4 and 5. */
	expect_too_long(test, SET([GPUPERF_BLOCK_TCP] = 3), 2, 4);
	expect_too_long(test, SET([GPUPERF_BLOCK_GL2C] = 1, [GPUPERF_BLOCK_TCP] = 2), 2, 10);
}

/* A module has one mode, so a wide counter skips the rest of a narrow one's. */
static void widths_do_not_share_a_module(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI31, 0);

	must_fit(test, COUNTERS(COUNTER(GL2C, 0, 1), COUNTER(GL2C, 0, 2, WIDE),
				COUNTER(GL2C, 0, 3, WIDE), COUNTER(GL2C, 0, 4)));
	EXPECT_OFFSETS(8, 10, 32, 12, 34, 36);
	EXPECT_WRITES({ 0xa0000000, 0x36e00, 0x00101001 }, { 0xa0000000, 0x36e04, 0 },
		      { 0xa0000000, 0x36e08, 0x00300002 }, { 0xa0000000, 0x36e0c, 0x00000003 });

	KUNIT_EXPECT_EQ(test, try_config(test, COUNTERS(COUNTER(TA, 0, 1), COUNTER(TA, 0, 2, WIDE)),
					 0), -EINVAL);
	KUNIT_EXPECT_EQ(test, f->why.reason, GPUPERF_REASON_COUNTERS_FULL);
}

static void levels_are_wide_and_never_saturate(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI48, 0);
	const struct spm_layout *layout;

	must_fit(test, COUNTERS(COUNTER(SQ_WGP, 0, 0x07)));
	layout = f->config.program;
	KUNIT_EXPECT_EQ(test, f->config.placements[0].counter.flags, WIDE | GPUPERF_COUNTER_LEVEL);
	EXPECT_WRITES({ 0, 0x36700, 0x00400007 }, { 0, 0x36704, 0 });
	KUNIT_EXPECT_NULL(test, memchr_inv(layout->watch, 0, f->config.report_size));
}

static void periods_come_back_the_same(struct kunit *test)
{
	static const u32 chips[] = { NAVI10, NAVI21, NAVI31, NAVI33, STRIX, NAVI48 };
	static const u32 intervals[] = { 32, 64, 1000, 4096, 32768, 65535 };
	const struct gpuperf_counter *entries = COUNTERS(COUNTER(CPG, 0, 0));
	struct fixture *f = use_chip(test, NAVI31, 0);

	/* 4096 clocks at 2371 MHz are 1727.5 ns, or 172.75 ticks. */
	KUNIT_ASSERT_EQ(test, try_config(test, entries, 0), 0);
	KUNIT_EXPECT_EQ(test, f->config.native_period, 4096);
	KUNIT_EXPECT_EQ(test, f->config.period_ns, 1728);
	KUNIT_EXPECT_EQ(test, f->config.period_ticks * 100 >> GPUPERF_PERIOD_SHIFT, 17275);

	for (u32 c = 0; c < ARRAY_SIZE(chips); c++) {
		use_chip(test, chips[c], 0);
		for (u32 i = 0; i < ARRAY_SIZE(intervals); i++) {
			u64 period_ns = spm_period_ns(f->gpu.chip, intervals[i]);

			KUNIT_ASSERT_EQ(test, try_config(test, entries, period_ns), 0);
			KUNIT_EXPECT_EQ(test, f->config.native_period, intervals[i]);
			KUNIT_EXPECT_EQ(test, f->config.period_ns, period_ns);
		}
	}
}

static struct kunit_case layout_cases[] = {
	KUNIT_CASE(navi10_example),
	KUNIT_CASE(harvested_navi21_example),
	KUNIT_CASE(navi31_example),
	KUNIT_CASE_PARAM(default_set_sizes, default_set_gen_params),
	KUNIT_CASE(segments_too_long),
	KUNIT_CASE(widths_do_not_share_a_module),
	KUNIT_CASE(levels_are_wide_and_never_saturate),
	KUNIT_CASE(periods_come_back_the_same),
	{}
};

static struct kunit_suite layout_suite = {
	.name = "gpuperf_amd_layout",
	.init = fixture_init,
	.exit = fixture_exit,
	.test_cases = layout_cases,
};

kunit_test_suite(layout_suite);

MODULE_DESCRIPTION("KUnit tests of gpuperf's AMD back end");
MODULE_LICENSE("GPL");
