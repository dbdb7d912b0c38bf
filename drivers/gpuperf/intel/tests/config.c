// SPDX-License-Identifier: GPL-2.0-only
/*
 * Allow-lists and period arithmetic.
 */
#include <kunit/test.h>
#include <linux/module.h>

#include "intel/oa.h"

#define OAG	0
#define SAG	0x393000
#define SCMI0	0x394000
#define SCMI1	0x394800

#define ROW(platform, unit, offset, value, reason) \
	{ GPUPERF_INTEL_##platform, unit, { offset, value }, GPUPERF_REASON_##reason }
#define GOOD(platform, unit, offset)	ROW(platform, unit, offset, 1, NONE)
#define BAD(platform, unit, offset)	ROW(platform, unit, offset, 1, REGISTER_DENIED)

static const struct {
	enum gpuperf_intel_platform_id platform;
	u32 unit;
	struct gpuperf_register reg;
	enum gpuperf_reason reason;
} writes[] = {
	BAD(TGL, OAG, 0xd8fc), GOOD(TGL, OAG, 0xd900), GOOD(TGL, OAG, 0xd97c),
	BAD(TGL, OAG, 0xd980), GOOD(DG1, OAG, 0xdc44), BAD(DG1, OAG, 0xdc48),
	GOOD(DG2, OAG, 0xdc48), BAD(DG1, OAG, 0xdd00), GOOD(DG2, OAG, 0xdd48),
	BAD(DG2, OAG, 0xdd4c), GOOD(PTL, OAG, 0xe758), BAD(PTL, OAG, 0xe75c),
	GOOD(ARL, OAG, 0x9888), BAD(LNL, OAG, 0x9888), BAD(ARL, OAG, 0x13000),
	GOOD(LNL, OAG, 0x13000), GOOD(BMG, OAG, 0x137fc), BAD(BMG, OAG, 0x13800),

	/* Upstream allows these, and the graphics driver depends on them. */
	BAD(TGL, OAG, 0xd00), BAD(DG2, OAG, 0x20cc), BAD(LNL, OAG, 0xb01c), BAD(LNL, OAG, 0xe18c),

	/* No unit's registers are another's. */
	GOOD(MTL, SAG, 0x393000), GOOD(MTL, SAG, 0x38d114), BAD(LNL, SAG, 0x38d114),
	BAD(MTL, OAG, 0x393200), BAD(MTL, SAG, 0xd900), BAD(MTL, SAG, 0x9888),
	GOOD(BMG, SCMI0, 0x39423c), BAD(BMG, SCMI0, 0x394240), BAD(BMG, SCMI0, 0x393000),
	BAD(BMG, SCMI0, 0x394a00), GOOD(BMG, SCMI1, 0x394a00), BAD(BMG, SCMI1, 0x200),

	ROW(TGL, OAG, 0xd902, 0, REGISTER_ALIGN),
	ROW(TGL, OAG, 0xd04, 0x200, NONE),
	ROW(TGL, OAG, 0xd04, 0x201, REGISTER_VALUE),
	ROW(TGL, OAG, 0xd04, 0, REGISTER_VALUE),
	ROW(MTL, OAG, 0x9840, 0, NONE),
	ROW(MTL, OAG, 0x9840, 0x80, REGISTER_VALUE),
};

static void lists_end_where_they_should(struct kunit *test)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(writes); i++)
		KUNIT_EXPECT_EQ_MSG(test, intel_oa_check_register(writes[i].platform,
								  writes[i].unit, &writes[i].reg),
				    writes[i].reason, "row %u, 0x%x", i, writes[i].reg.offset);
}

static unsigned int count_allowed(enum gpuperf_intel_platform_id platform, u32 unit, u32 from,
				  u32 to)
{
	unsigned int count = 0;

	for (struct gpuperf_register reg = { from }; reg.offset < to; reg.offset += 4)
		count += intel_oa_check_register(platform, unit, &reg) !=
			 GPUPERF_REASON_REGISTER_DENIED;
	return count;
}

static void nothing_else_is_allowed(struct kunit *test)
{
	/* Multiplexer, boolean and flex registers; then what DG2 adds, and what Xe2 swaps. */
	const unsigned int mux = 1 + 9 + 1 + 2, tgl = mux + 1 + 32 + 18 + 7, dg2 = tgl + 1 + 19;

	KUNIT_EXPECT_EQ(test, count_allowed(GPUPERF_INTEL_TGL, OAG, 0, SZ_128K), tgl);
	KUNIT_EXPECT_EQ(test, count_allowed(GPUPERF_INTEL_MTL, OAG, 0, SZ_128K), dg2);
	KUNIT_EXPECT_EQ(test, count_allowed(GPUPERF_INTEL_LNL, OAG, 0, 0x150000),
			dg2 - mux + 4 + 6 + 512 + 1 + 16);
	KUNIT_EXPECT_EQ(test, count_allowed(GPUPERF_INTEL_MTL, SAG, 0x380000, 0x3a0000),
			6 + 32 + 16);
	KUNIT_EXPECT_EQ(test, count_allowed(GPUPERF_INTEL_BMG, SCMI1, 0x380000, 0x3a0000), 16);
}

static void periods_round_up(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, gpuperf_oa_period_ns(19200000, 0), 105);
	KUNIT_EXPECT_EQ(test, gpuperf_oa_period_ns(25000000, 9), 40960);
	KUNIT_EXPECT_EQ(test, gpuperf_oa_period_ns(19200000, 31), 223696213334);
	KUNIT_EXPECT_EQ(test, gpuperf_oa_period_ns(2400000, 31), 1789569706667);
}

static void exponents_round_down(struct kunit *test)
{
	static const u64 rates[] = { 12000000, 19200000, 25000000, 38400000 };

	for (unsigned int i = 0; i < ARRAY_SIZE(rates); i++) {
		for (unsigned int e = 1; e <= 31; e++) {
			u64 ns = gpuperf_oa_period_ns(rates[i], e);

			KUNIT_EXPECT_EQ(test, gpuperf_oa_exponent(rates[i], ns), e);
			KUNIT_EXPECT_EQ(test, gpuperf_oa_exponent(rates[i], ns - 1), e - 1);
		}
	}
	KUNIT_EXPECT_EQ(test, gpuperf_oa_exponent(19200000, 1000000), 13);
	KUNIT_EXPECT_EQ(test, gpuperf_oa_exponent(19200000, U64_MAX), 31);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(lists_end_where_they_should),
	KUNIT_CASE(nothing_else_is_allowed),
	KUNIT_CASE(periods_round_up),
	KUNIT_CASE(exponents_round_down),
	{}
};

static struct kunit_suite config_suite = { .name = "gpuperf_intel_config", .test_cases = cases };
kunit_test_suite(config_suite);

MODULE_DESCRIPTION("Tests of gpuperf's Intel back end");
MODULE_LICENSE("GPL");
