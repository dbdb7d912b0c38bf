// SPDX-License-Identifier: GPL-2.0-only
/*
 * Jobs, against words worked out from the PM4 formats, and the marks on a board's placements.
 */
#include <kunit/test.h>

#include "amd/config.h"
#include "amd/packets.h"

#define NAVI10		GPUPERF_GC(10, 1, 10)
#define NAVI31		GPUPERF_GC(11, 0, 0)
#define NAVI48		GPUPERF_GC(12, 0, 1)
#define BROADCAST	0xe0000000
#define PADDING		0xffff1000
/* A write is this header, a register's place among the user's, and the value. */
#define SET		0xc0017904
#define REG(offset)	(((offset) - 0x30000) / 4)

#define WORDS(...)	((const u32[]) { __VA_ARGS__ })
#define FIND(f, ...)	find_words(f, WORDS(__VA_ARGS__), ARRAY_SIZE(WORDS(__VA_ARGS__)))

struct fixture {
	struct spm_gpu gpu;
	struct gpuperf_unit_config config;
	struct spm_program program;
	__le32 *words;
	u32 nr_words;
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

static struct fixture *use_chip(struct kunit *test, u32 gc_version)
{
	struct fixture *f = test->priv;
	const struct spm_chip *chip;
	const char *why;

	chip = spm_chip_find(gc_version, &why);
	KUNIT_ASSERT_NOT_NULL(test, chip);
	spm_gpu_init(&f->gpu, chip, GENMASK(chip->ses - 1, 0));
	f->gpu.by_job = true;
	return f;
}

static void build_job(struct kunit *test, u16 block, u16 instance, u16 event)
{
	const struct gpuperf_counter entry = { block, instance, event };
	struct fixture *f = test->priv;
	struct gpuperf_refusal why;

	fixture_exit(test);
	f->config.entries = &entry;
	f->config.nr_entries = 1;
	KUNIT_ASSERT_EQ(test, spm_config_validate(&f->gpu, &f->config, &why), 0);

	f->program = (struct spm_program){
		.gpu = &f->gpu,
		.config = &f->config,
		.ring_address = 0xa12345600000,
	};
	spm_program_build(&f->program);
	f->program.writes = kunit_kcalloc(test, f->program.nr_writes, sizeof(struct spm_write),
					  GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, f->program.writes);
	spm_program_build(&f->program);

	f->nr_words = spm_packets_build(&f->program, NULL);
	f->words = kunit_kcalloc(test, f->nr_words, sizeof(*f->words), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, f->words);
	KUNIT_ASSERT_EQ(test, spm_packets_build(&f->program, f->words), f->nr_words);
}

/* Where these words follow each other in the job, or -1. */
static int find_words(const struct fixture *f, const u32 *words, u32 count)
{
	for (u32 start = 0; start + count <= f->nr_words; start++) {
		u32 i = 0;

		while (i < count && le32_to_cpu(f->words[start + i]) == words[i])
			i++;
		if (i == count)
			return start;
	}
	return -1;
}

static void job_idles_programs_starts_and_opens_the_window(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI31);
	int end;

	build_job(test, GPUPERF_BLOCK_GL2C, 5, 0x2b);
	KUNIT_EXPECT_EQ(test, FIND(f, 0xc0004600, 0x410, 0xc0004600, 0x407,
				   SET, REG(0x30800), BROADCAST, SET, REG(0x36020), 0), 0);
	KUNIT_EXPECT_GT(test, FIND(f, SET, REG(0x37204), 0x45600000,
				   SET, REG(0x37208), 0xa123), 0);
	KUNIT_EXPECT_GT(test, FIND(f, SET, REG(0x37220), 0, 0xc00a3700, 0x110000, 0x37224 / 4, 0,
				   0xf841f840, 0xf843f842, 0x40a0, 0, 0, 0, 0, 0), 0);

	end = FIND(f, SET, REG(0x30800), 0xa0000005, SET, REG(0x36e00), 0x10002b,
		   SET, REG(0x36e04), 0, SET, REG(0x30800), BROADCAST, SET, REG(0x36020), 0x10,
		   0xc0004600, 0x17, 0xc0017600, 0x20b, 1);
	KUNIT_ASSERT_GT(test, end, 0);
	KUNIT_EXPECT_EQ(test, f->nr_words, round_up(end + 20, 8));
	for (end += 20; end < f->nr_words; end++)
		KUNIT_EXPECT_EQ(test, le32_to_cpu(f->words[end]), PADDING);
}

static void job_writes_only_what_packets_may(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI10);

	build_job(test, GPUPERF_BLOCK_SDMA, 1, 3);
	KUNIT_EXPECT_GT(test, FIND(f, SET, REG(0x37390), 1, SET, REG(0x31100), 0xc362c688), 0);
	KUNIT_EXPECT_GT(test, FIND(f, 0xc0044000, 0x405, 0x100003, 0, 0x6320 / 4, 0), 0);

	use_chip(test, NAVI48);
	build_job(test, GPUPERF_BLOCK_CPF, 0, 0);
	KUNIT_EXPECT_GT(test, FIND(f, SET, REG(0x36020), 0, SET, REG(0x31120), 3), 0);
}

static void one_word_shuts_the_gate(struct kunit *test)
{
	__le32 gate[SPM_FETCH_WORDS];
	struct fixture *f = test->priv;

	f->words = gate;
	f->nr_words = ARRAY_SIZE(gate);
	spm_gate_open(gate, 0xffffa12345600020, 0x1238);
	KUNIT_EXPECT_EQ(test, FIND(f, PADDING, PADDING, PADDING, PADDING, 0xc0023f00, 0x45600020,
				   0xffffa123, 0x901238), 0);
	spm_gate_shut(gate);
	KUNIT_EXPECT_EQ(test, FIND(f, PADDING, PADDING, PADDING, PADDING, 0xc0021000, 0x45600020,
				   0xffffa123, 0x901238), 0);
}

/* The instances, of the first 64, whose placements have @flag. */
static u64 instances_with(struct kunit *test, u16 block, u16 flag)
{
	struct fixture *f = test->priv;
	u64 mask = 0;

	build_job(test, block, GPUPERF_ALL_INSTANCES, 1);
	for (u32 i = 0; i < min(f->config.nr_placements, 64U); i++)
		if (f->config.placements[i].counter.flags & flag)
			mask |= BIT_ULL(i);
	return mask;
}

static void fused_off_instances_are_marked(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI31);
	const u16 off = GPUPERF_COUNTER_FUSED_OFF;

	/* The third processor of the second array, and all of the third array. */
	f->gpu.cus_disabled[0][1] = 0x30;
	f->gpu.cus_disabled[1][0] = U32_MAX;
	f->gpu.l2_disabled = 0xc00;
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_TCP, off), 0xff3000);
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_SQ_WGP, off), 0xf40);
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_GL1C, off), 0xf00);
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_GL2C, off), 0xc00);
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_EA, off), 0xc00);
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_SPI, off), 0);

	f->gpu.rb_disabled = 0x800002;
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_CB, off), 0x800032);
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_DB, off), 0x800032);
}

static void windowed_counts_are_marked_beside_amdgpu(struct kunit *test)
{
	struct fixture *f = use_chip(test, NAVI48);
	const u16 windowed = GPUPERF_COUNTER_WINDOWED;

	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_SQG, windowed), 0xf);
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_GL2C, windowed), 0);
	f->gpu.by_job = false;
	KUNIT_EXPECT_EQ(test, instances_with(test, GPUPERF_BLOCK_SQG, windowed), 0);
}

static struct kunit_case packets_cases[] = {
	KUNIT_CASE(job_idles_programs_starts_and_opens_the_window),
	KUNIT_CASE(job_writes_only_what_packets_may),
	KUNIT_CASE(one_word_shuts_the_gate),
	KUNIT_CASE(fused_off_instances_are_marked),
	KUNIT_CASE(windowed_counts_are_marked_beside_amdgpu),
	{}
};

static struct kunit_suite packets_suite = {
	.name = "gpuperf_amd_packets",
	.init = fixture_init,
	.exit = fixture_exit,
	.test_cases = packets_cases,
};

kunit_test_suite(packets_suite);
