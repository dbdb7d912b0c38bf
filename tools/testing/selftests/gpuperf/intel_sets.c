// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mesa's metric sets, through the driver and into the model's registers.
 *
 * check: stock
 */

#include <gpuperf/device.h>
#include <gpuperf/error.h>
#include <gpuperf/metrics.h>

#include "lib/gpu_fixture.h"
#include "lib/intel.h"

#define MESA(chip)	GPUPERF_BUILD_METRICS "/mesa/oa-" chip ".xml"

FIXTURE(mesa) {
	struct sim *sim;
	struct gpuperf_device *device;
	struct gpuperf_catalog *catalog;
};

FIXTURE_VARIANT(mesa) {
	const char *model;
	const char *file;
	size_t sets;
	size_t most_writes;
	const char *test_set;
};

FIXTURE_VARIANT_ADD(mesa, tglgt2) { "tgl", MESA("tglgt2"), 26, 181, "TestOa" };
FIXTURE_VARIANT_ADD(mesa, acmgt3) { "dg2", MESA("acmgt3"), 1043, 2648, "TestOa" };
FIXTURE_VARIANT_ADD(mesa, lnl) { "lnl", MESA("lnl"), 9, 231, "RenderBasic" };

FIXTURE_SETUP(mesa)
{
	self->sim = sim_create("%s", variant->model);
	ASSERT_EQ(0, gpuperf_device_open(sim_index(self->sim), &self->device));
	ASSERT_EQ(0, gpuperf_catalog_open(gpuperf_device_gpu(self->device), 0, variant->file,
					  &self->catalog))
		TH_LOG("%s", gpuperf_error());
}

FIXTURE_TEARDOWN(mesa)
{
	gpuperf_catalog_close(self->catalog);
	gpuperf_device_close(self->device);
	sim_destroy(self->sim);
}

static struct gpuperf_config config_of(const struct gpuperf_set_info *info)
{
	struct gpuperf_config config = intel_config(info->unit, FAST_PERIOD);

	config.format = info->format;
	config.entries = (uintptr_t)info->entries;
	config.nr_entries = info->nr_entries;
	return config;
}

/* The set comes last in an open, just after the write that powers the monitors. */
static bool model_got(struct sim *sim, __u64 first, const struct gpuperf_set_info *info)
{
	size_t count;
	struct sim_write *writes = intel_writes(sim, first, &count);
	size_t before = count - info->nr_entries;
	bool ok = count > info->nr_entries && writes[before - 1].offset == 0x8718 &&
		  !memcmp(writes + before, info->entries, info->nr_entries * sizeof(*writes));

	free(writes);
	return ok;
}

TEST_F(mesa, every_set_is_written_exactly_and_in_order)
{
	size_t sets = 0, most_writes = 0;
	const char *name;

	for (size_t i = 0; gpuperf_catalog_name(self->catalog, i, &name) == 1; i++) {
		__u64 first = sim_get(self->sim, "writes");
		const struct gpuperf_set_info *info;
		struct gpuperf_config config;
		struct gpuperf_set *set;
		int fd;

		ASSERT_EQ(0, gpuperf_catalog_load(self->catalog, name, &set))
			TH_LOG("%s", gpuperf_error());
		info = gpuperf_set_describe(set);
		config = config_of(info);
		fd = stream_configure(self->sim, &config);
		ASSERT_TRUE(info->builtin || model_got(self->sim, first, info))
			TH_LOG("%s", name);
		close(fd);

		sets += !info->builtin;
		if (info->nr_entries > most_writes)
			most_writes = info->nr_entries;
		gpuperf_set_free(set);
	}
	EXPECT_EQ(variant->sets, sets);
	EXPECT_EQ(variant->most_writes, most_writes);
	EXPECT_TRUE(intel_is_idle(self->sim));
}

/* TestOa makes B0 to B7 count known fractions of the clock. Mesa has none for Xe2. */
TEST_F(mesa, the_test_set_counts_what_it_should)
{
	static const __u64 sixths[] = { 0, 6, 6, 3, 2, 2, 1, 4 };
	struct gpuperf_config config;
	struct gpuperf_set *set;
	struct tally tally;
	__u64 clocks;

	ASSERT_EQ(0, gpuperf_catalog_load(self->catalog, variant->test_set, &set));
	config = config_of(gpuperf_set_describe(set));
	intel_begin(&tally, self->sim, &config);
	tally_run(&tally, self->sim, 10 * SIM_MS, SIM_MS);
	intel_end(&tally);
	gpuperf_set_free(set);

	EXPECT_TRUE(tally_is_true(&tally, self->sim, "oag"));
	clocks = tally.totals[GPUPERF_FIELD_CLOCK][0];
	for (size_t n = 0; !strcmp(variant->test_set, "TestOa") && n < ARRAY_SIZE(sixths); n++)
		EXPECT_GE(1, llabs((__s64)(tally.totals[GPUPERF_FIELD_B][n] -
					   clocks * sixths[n] / 6)));
}

TEST_HARNESS_MAIN
