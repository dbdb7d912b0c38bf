// SPDX-License-Identifier: GPL-2.0-only
/*
 * PCI ids, fuses, and the division of the GGTT.
 */
#include <kunit/test.h>
#include <linux/log2.h>

#include "intel/ggtt.h"

static void each_id_names_one_die(struct kunit *test)
{
	for (u32 i = 0; gpuperf_intel_die_at(i); i++) {
		const struct gpuperf_intel_die *die = gpuperf_intel_die_at(i);

		KUNIT_ASSERT_EQ(test, die->ids[ARRAY_SIZE(die->ids) - 1], 0);
		for (const u16 *id = die->ids; *id; id++)
			KUNIT_EXPECT_PTR_EQ_MSG(test, gpuperf_intel_die(*id), die, "0x%x", *id);
	}
	KUNIT_EXPECT_NULL(test, gpuperf_intel_die(0));
	/* Ice Lake */
	KUNIT_EXPECT_NULL(test, gpuperf_intel_die(0x8a52));
}

static void chips_follow_the_eu_count(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, gpuperf_intel_chip(gpuperf_intel_die(0x7d55), 64), "mtlgt2");
	KUNIT_EXPECT_STREQ(test, gpuperf_intel_chip(gpuperf_intel_die(0x7d55), 65), "mtlgt3");
	KUNIT_EXPECT_STREQ(test, gpuperf_intel_chip(gpuperf_intel_die(0x7d67), 32), "arlgt1");
	KUNIT_EXPECT_STREQ(test, gpuperf_intel_chip(gpuperf_intel_die(0x9a49), 48), "tglgt2");
}

static void eu_fuses(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, intel_eu_mask(0x00, 16, true), 0xffff);
	KUNIT_EXPECT_EQ(test, intel_eu_mask(0x81, 16, true), 0x3ffc);
	KUNIT_EXPECT_EQ(test, intel_eu_mask(0xff81, 16, false), 0xc003);
	KUNIT_EXPECT_EQ(test, intel_eu_mask(0xff7e, 8, false), 0x7e);
}

static void slices_count_if_any_core_is_left(struct kunit *test)
{
	DECLARE_BITMAP(cores, INTEL_MAX_CORES) = { 0x10f8 };

	KUNIT_EXPECT_EQ(test, intel_count_slices(cores, 4), 3);
	KUNIT_EXPECT_EQ(test, intel_count_slices(cores, 8), 2);
	__set_bit(INTEL_MAX_CORES - 1, cores);
	KUNIT_EXPECT_EQ(test, intel_count_slices(cores, 6), 4);
}

static void crystal_rates(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, intel_crystal_hz(0x06), 24000000);
	KUNIT_EXPECT_EQ(test, intel_crystal_hz(0x08), 19200000);
	KUNIT_EXPECT_EQ(test, intel_crystal_hz(0x14), 38400000);
	KUNIT_EXPECT_EQ(test, intel_crystal_hz(0x58), 25000000);
	KUNIT_EXPECT_EQ(test, intel_crystal_hz(0x20), 0);
}

static void check_layout(struct kunit *test, enum gpuperf_owner owner, u64 start, u64 end)
{
	for (unsigned int oams = 0; oams <= INTEL_MAX_OAMS; oams++) {
		for (unsigned int cores = 0; cores <= INTEL_MAX_CORES; cores++) {
			struct intel_layout layout;
			u64 next = start;

			intel_ggtt_divide(intel_ggtt_window(owner, SZ_4G), oams, cores, &layout);
			for (const struct intel_range *r = layout.oa; r <= layout.oa + oams; r++) {
				KUNIT_ASSERT_TRUE(test, is_power_of_2(r->size));
				KUNIT_ASSERT_GE(test, r->size, SZ_128K);
				KUNIT_ASSERT_EQ(test, r->start % r->size, 0);
				KUNIT_ASSERT_GE(test, r->start, next);
				next = (u64)r->start + r->size;
			}
			if (layout.stall.size) {
				KUNIT_ASSERT_GE(test, layout.stall.start, next);
				next = (u64)layout.stall.start + layout.stall.size;
			}
			KUNIT_ASSERT_LE(test, next, end);
		}
	}
}

static void units_stay_in_the_window_and_apart(struct kunit *test)
{
	check_layout(test, GPUPERF_OWNER_I915, 0xffc00000, 0xffe00000);
	check_layout(test, GPUPERF_OWNER_XE, 0xff000000, 0x100000000);
	check_layout(test, GPUPERF_OWNER_NONE, 0x10000000, 0xf0000000);
}

static void stall_buffers_shrink_to_fit(struct kunit *test)
{
	struct intel_range window = intel_ggtt_window(GPUPERF_OWNER_XE, SZ_4G);
	struct intel_layout layout;

	intel_ggtt_divide(window, 2, 16, &layout);
	KUNIT_EXPECT_EQ(test, layout.stall.size, 16 * SZ_512K);
	intel_ggtt_divide(window, 3, 20, &layout);
	KUNIT_EXPECT_EQ(test, layout.stall.size, 20 * SZ_256K);
	intel_ggtt_divide(window, 0, 65, &layout);
	KUNIT_EXPECT_EQ(test, layout.stall.size, 0);
	KUNIT_EXPECT_EQ(test, layout.oa[0].size, SZ_16M);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(each_id_names_one_die),
	KUNIT_CASE(chips_follow_the_eu_count),
	KUNIT_CASE(eu_fuses),
	KUNIT_CASE(slices_count_if_any_core_is_left),
	KUNIT_CASE(crystal_rates),
	KUNIT_CASE(units_stay_in_the_window_and_apart),
	KUNIT_CASE(stall_buffers_shrink_to_fit),
	{}
};

static struct kunit_suite probe_suite = { .name = "gpuperf_intel_probe", .test_cases = cases };
kunit_test_suite(probe_suite);
