// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every OA format, against the model's truth.
 *
 * check: stock
 */

#include "lib/gpu_fixture.h"
#include "lib/intel.h"

FIXTURE(format) {
	struct sim *sim;
	struct gpuperf_config config;
};

FIXTURE_VARIANT(format) {
	const char *model;
	__u32 unit;
	__u32 id;
	__u32 size;
};

FIXTURE_SETUP(format)
{
	self->sim = sim_create("%s", variant->model);
}

FIXTURE_TEARDOWN(format)
{
	sim_destroy(self->sim);
}

FIXTURE_VARIANT_ADD(format, tgl_a12) { "tgl", OAG, GPUPERF_FORMAT_A12, 64 };
FIXTURE_VARIANT_ADD(format, adl_a12_b8_c8) { "adl", OAG, GPUPERF_FORMAT_A12_B8_C8, 128 };
FIXTURE_VARIANT_ADD(format, rkl_c4_b8) { "rkl", OAG, GPUPERF_FORMAT_C4_B8, 64 };
FIXTURE_VARIANT_ADD(format, dg1_a32u40_a4u32_b8_c8) {
	"dg1", OAG, GPUPERF_FORMAT_A32U40_A4U32_B8_C8, 256
};

FIXTURE_VARIANT_ADD(format, pvc_a24u40_a14u32_b8_c8) {
	"pvc", OAG, GPUPERF_FORMAT_A24U40_A14U32_B8_C8, 256
};

FIXTURE_VARIANT_ADD(format, mtl_mpec8u64_b8_c8) {
	"mtl", OAM(0), GPUPERF_FORMAT_MPEC8U64_B8_C8, 192
};

FIXTURE_VARIANT_ADD(format, bmg_mpec8u64_b8_c8) {
	"bmg", OAM(2), GPUPERF_FORMAT_MPEC8U64_B8_C8, 192
};

FIXTURE_VARIANT_ADD(format, ptl_mpec8u32_b8_c8) {
	"ptl", OAM(1), GPUPERF_FORMAT_MPEC8U32_B8_C8, 128
};

FIXTURE_VARIANT_ADD(format, lnl_pec64u64) { "lnl", OAG, GPUPERF_FORMAT_PEC64U64, 576 };
FIXTURE_VARIANT_ADD(format, bmg_pec64u64_b8_c8) { "bmg", OAG, GPUPERF_FORMAT_PEC64U64_B8_C8, 640 };
FIXTURE_VARIANT_ADD(format, ptl_pec64u32) { "ptl", OAG, GPUPERF_FORMAT_PEC64U32, 320 };
FIXTURE_VARIANT_ADD(format, lnl_pec32u64_g1) { "lnl", OAG, GPUPERF_FORMAT_PEC32U64_G1, 320 };
FIXTURE_VARIANT_ADD(format, lnl_pec32u64_g2) { "lnl", OAG, GPUPERF_FORMAT_PEC32U64_G2, 320 };
FIXTURE_VARIANT_ADD(format, bmg_pec32u32_g1) { "bmg", OAG, GPUPERF_FORMAT_PEC32U32_G1, 192 };
FIXTURE_VARIANT_ADD(format, bmg_pec32u32_g2) { "bmg", OAG, GPUPERF_FORMAT_PEC32U32_G2, 192 };
FIXTURE_VARIANT_ADD(format, ptl_pec36u64_g1_32_g2_4) {
	"ptl", OAG, GPUPERF_FORMAT_PEC36U64_G1_32_G2_4, 320
};

FIXTURE_VARIANT_ADD(format, ptl_pec36u64_g1_4_g2_32) {
	"ptl", OAG, GPUPERF_FORMAT_PEC36U64_G1_4_G2_32, 320
};

/* Over a lap and a half, with data landing late and every counter wrapping on the way. */
TEST_F(format, totals_equal_the_truth)
{
	const __u64 periods[] = { FAST_PERIOD, SLOW_PERIOD };
	__u64 reports = STREAM_SMALL_RING / variant->size * 3 / 2;

	for (size_t i = 0; i < ARRAY_SIZE(periods); i++) {
		self->config = intel_config(variant->unit, periods[i]);
		self->config.format = variant->id;
		sim_set(self->sim, "counters=-3000000,land_lag=%llu", periods[i] * 3 / 2);
		EXPECT_TRUE(intel_runs_true(self->sim, &self->config, reports * periods[i]));
		EXPECT_EQ(sizeof(struct gpuperf_record) + variant->size, self->config.record_size);
	}
}

TEST(a_unit_has_its_platforms_formats_and_no_others)
{
	static const struct {
		const char *model;
		__u32 unit, usual, first, last;
	} units[] = {
		{ "tgl", OAG, GPUPERF_FORMAT_A32U40_A4U32_B8_C8, GPUPERF_FORMAT_A12,
		  GPUPERF_FORMAT_A32U40_A4U32_B8_C8 },
		{ "dg2", OAG, GPUPERF_FORMAT_A24U40_A14U32_B8_C8,
		  GPUPERF_FORMAT_A24U40_A14U32_B8_C8, GPUPERF_FORMAT_A24U40_A14U32_B8_C8 },
		{ "arl", OAM(0), GPUPERF_FORMAT_MPEC8U32_B8_C8, GPUPERF_FORMAT_MPEC8U64_B8_C8,
		  GPUPERF_FORMAT_MPEC8U32_B8_C8 },
		{ "lnl", OAG, GPUPERF_FORMAT_PEC64U64, GPUPERF_FORMAT_PEC64U64,
		  GPUPERF_FORMAT_PEC36U64_G1_4_G2_32 },
		{ "lnl", STALL, GPUPERF_FORMAT_STALL_XE2, GPUPERF_FORMAT_STALL_XE2,
		  GPUPERF_FORMAT_STALL_XE2 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		struct sim *sim = sim_create("%s", units[i].model);
		int fd = sim_open(sim, 0);

		EXPECT_EQ(units[i].usual, stream_format(fd, units[i].unit, 0).id);
		for (__u32 id = 1; id <= GPUPERF_FORMAT_SPM + 1; id++) {
			struct gpuperf_config config = intel_config(units[i].unit, 0);
			bool has = id >= units[i].first && id <= units[i].last;

			config.flags |= GPUPERF_CONFIG_VALIDATE;
			config.format = id;
			EXPECT_EQ(has ? 0 : EOPNOTSUPP,
				  stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
			EXPECT_EQ(has ? 0 : GPUPERF_REASON_FORMAT, config.refusal.reason);
		}
		close(fd);
		sim_destroy(sim);
	}
}

TEST_HARNESS_MAIN
