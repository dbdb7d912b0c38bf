// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the driver makes of each Intel GPU: its name, clocks, topology and units.
 *
 * check: stock
 */

#include <gpuperf/intel_platforms.h>

#include "lib/gpu_fixture.h"
#include "lib/intel.h"

#define MHZ	1000000ULL

static struct gpuperf_device_info device_info(struct sim *sim)
{
	struct gpuperf_device_info info = { .size = sizeof(info) };
	int fd = sim_open(sim, 0);

	REQUIRE(!ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	close(fd);
	return info;
}

static struct gpuperf_unit_info unit_at(struct sim *sim, __u32 index)
{
	struct gpuperf_unit_info info = { .size = sizeof(info), .index = index };
	int fd = sim_open(sim, 0);

	REQUIRE(!ioctl(fd, GPUPERF_IOC_UNIT_INFO, &info));
	close(fd);
	return info;
}

/* A property with an id of 0 if there is none. */
static struct gpuperf_property find(struct sim *sim, __u32 id, __u32 tile, __u32 index)
{
	struct gpuperf_property all[64];
	struct gpuperf_topology topology = { sizeof(topology), ARRAY_SIZE(all), (uintptr_t)all };
	int fd = sim_open(sim, 0);

	REQUIRE(!ioctl(fd, GPUPERF_IOC_TOPOLOGY, &topology));
	close(fd);
	for (__u32 i = 0; i < topology.nr_properties; i++)
		if (all[i].id == id && all[i].tile == tile && all[i].index == index)
			return all[i];
	return (struct gpuperf_property){};
}

#define PROPERTY(sim, name)	find(sim, GPUPERF_PROP_##name, 0, 0)

FIXTURE(part) {
	struct sim *sim;
};

FIXTURE_VARIANT(part) {
	const char *model;
	const char *chip;
	__u32 version;
	__u64 tick_khz;
	__u64 engine_khz;
	__u64 max_mhz;
	__u64 cores;
	__u32 cores_per_slice;
	__u32 threads;
	const char *units;
};

FIXTURE_SETUP(part)
{
	self->sim = sim_create("%s", variant->model);
}

FIXTURE_TEARDOWN(part)
{
	sim_destroy(self->sim);
}

FIXTURE_VARIANT_ADD(part, tglgt1) {
	"tgl:0x9a60", "tglgt1", 1200, 19200, 19200, 1300, 0x3, 6, 7, "oag"
};

FIXTURE_VARIANT_ADD(part, tglgt2) {
	"tgl", "tglgt2", 1200, 19200, 19200, 1300, 0x3f, 6, 7, "oag"
};

FIXTURE_VARIANT_ADD(part, rkl) {
	"rkl", "rkl", 1200, 12000, 12000, 1300, 0x3, 6, 7, "oag"
};

FIXTURE_VARIANT_ADD(part, adl) {
	"adl:0xa7a0", "adl", 1200, 19200, 19200, 1400, 0x3f, 6, 7, "oag"
};

FIXTURE_VARIANT_ADD(part, adls) {
	"adl:0xa780", "adls", 1200, 19200, 19200, 1400, 0x3, 6, 7, "oag"
};

FIXTURE_VARIANT_ADD(part, dg1) {
	"dg1", "dg1", 1210, 19200, 19200, 1650, 0x3f, 6, 7, "oag"
};

FIXTURE_VARIANT_ADD(part, acmgt1) {
	"dg2:0x56a6", "acmgt1", 1255, 38400, 19200, 2400, 0x7d00, 4, 8, "oag"
};

FIXTURE_VARIANT_ADD(part, acmgt2) {
	"dg2:0x56a3", "acmgt2", 1255, 38400, 19200, 2400, 0xffff00, 4, 8, "oag"
};

FIXTURE_VARIANT_ADD(part, acmgt3) {
	"dg2", "acmgt3", 1255, 38400, 19200, 2400, 0xffffffff, 4, 8, "oag"
};

FIXTURE_VARIANT_ADD(part, pvc) {
	"pvc", "pvc", 1260, 25000, 12500, 1600, UINT64_MAX, 8, 8, "oag stall oag@1 stall@1"
};

FIXTURE_VARIANT_ADD(part, mtlgt2) {
	"mtl:0x7d45", "mtlgt2", 1270, 38400, 19200, 2250, 0xf, 4, 8, "oag oam0"
};

FIXTURE_VARIANT_ADD(part, mtlgt3) {
	"mtl", "mtlgt3", 1271, 38400, 19200, 2250, 0xff, 4, 8, "oag oam0"
};

FIXTURE_VARIANT_ADD(part, arlgt1) {
	"arl:0x7d67", "arlgt1", 1270, 38400, 19200, 2300, 0xf, 4, 8, "oag oam0"
};

FIXTURE_VARIANT_ADD(part, arlgt2) {
	"arl", "arlgt2", 1274, 38400, 19200, 2300, 0xff, 4, 8, "oag oam0"
};

FIXTURE_VARIANT_ADD(part, lnl) {
	"lnl:0x6420", "lnl", 2004, 19200, 19200, 1950, 0xfb, 4, 8, "oag oam0 oam1 stall"
};

FIXTURE_VARIANT_ADD(part, bmg) {
	"bmg", "bmg", 2001, 19200, 19200, 2850, 0xfffff, 4, 8, "oag oam0 oam1 oam2 stall"
};

FIXTURE_VARIANT_ADD(part, ptl) {
	"ptl", "ptl", 3000, 19200, 19200, 2500, 0xfff, 6, 10, "oag oam0 oam1 stall"
};

FIXTURE_VARIANT_ADD(part, wcl) {
	"wcl", "ptl", 3003, 19200, 19200, 2500, 0x3, 6, 10, "oag oam0 oam1 stall"
};

TEST_F(part, is_described_and_counts)
{
	struct gpuperf_device_info info = device_info(self->sim);
	struct sim *sim = self->sim;
	char units[128] = "";

	EXPECT_EQ(0, strncmp(variant->model, info.platform, 3));
	EXPECT_STREQ(variant->chip, info.chip);
	EXPECT_EQ(variant->version, info.ip_version);
	EXPECT_EQ(variant->engine_khz * 1000, PROPERTY(sim, ENGINE_FREQUENCY).value);
	EXPECT_EQ(variant->max_mhz * MHZ, PROPERTY(sim, MAX_FREQUENCY).value);
	EXPECT_EQ(300 * MHZ, PROPERTY(sim, MIN_FREQUENCY).value);
	EXPECT_EQ(variant->cores_per_slice, PROPERTY(sim, CORES_PER_SLICE).value);
	EXPECT_EQ(variant->threads, PROPERTY(sim, THREADS_PER_EU).value);
	EXPECT_EQ(sim_get(sim, "eus"), __builtin_popcountll(variant->cores) *
				       __builtin_popcountll(PROPERTY(sim, EU_MASK).value));
	for (__u32 tile = 0; tile < info.nr_tiles; tile++)
		EXPECT_EQ(variant->cores, find(sim, GPUPERF_PROP_CORE_MASK, tile, 0).value);

	for (__u32 i = 0; i < info.nr_units; i++) {
		struct gpuperf_unit_info unit = unit_at(sim, i);

		snprintf(strchr(units, 0), sizeof(units) - strlen(units), " %s", unit.name);
		EXPECT_EQ(variant->tick_khz * 1000, unit.tick_hz);
		if (GPUPERF_UNIT_TYPE(unit.id) != GPUPERF_UNIT_STALL)
			EXPECT_TRUE(intel_unit_works(sim, unit.id));
	}
	EXPECT_STREQ(variant->units, units + 1);
	EXPECT_TRUE(intel_is_idle(sim));
}

/* The model has its own list of ids. Short of time, try the last of each row. */
TEST(every_id_in_the_table_probes)
{
	for (__u32 i = 0; gpuperf_intel_die_at(i); i++) {
		const struct gpuperf_intel_die *die = gpuperf_intel_die_at(i);

		for (const __u16 *id = die->ids; *id; id++) {
			struct sim *sim;

			if (id[1] && !getenv("GPUPERF_SLOW"))
				continue;
			sim = sim_create("%s:%#x", gpuperf_intel_platform(die)->name, *id);
			EXPECT_EQ(die->ip_version, device_info(sim).ip_version);
			sim_destroy(sim);
		}
	}
}

TEST(fused_off_parts)
{
	struct sim *sim = sim_create("tgl,cores=0x2d,reg.0x9134=0x81");

	EXPECT_EQ(0x2d, PROPERTY(sim, CORE_MASK).value);
	EXPECT_EQ(0x3ffc, PROPERTY(sim, EU_MASK).value);
	sim_destroy(sim);

	/* A core counts if it has either geometry or compute. */
	sim = sim_create("bmg,reg.0x913c=0x3,reg.0x9144=0x300,reg.0x9134=0x7f,reg.0x914c=0x4");
	EXPECT_EQ(0x303, PROPERTY(sim, CORE_MASK).value);
	EXPECT_EQ(0x4, find(sim, GPUPERF_PROP_CORE_MASK, 0, 1).value);
	EXPECT_EQ(0x7f, PROPERTY(sim, EU_MASK).value);
	EXPECT_EQ(2, PROPERTY(sim, SQIDI).value);
	sim_destroy(sim);

	/* With half of its cores, the large die takes the small one's metric sets. */
	sim = sim_create("mtl,cores=0x5a");
	EXPECT_STREQ("mtlgt2", device_info(sim).chip);
	sim_destroy(sim);
}

TEST(engines_and_caches)
{
	struct sim *sim = sim_create("bmg,reg.0x9114=0x50000,reg.0x9118=0x3f00f0");

	EXPECT_EQ(2, PROPERTY(sim, COMPUTE_ENGINES).value);
	EXPECT_EQ(3, PROPERTY(sim, COPY_ENGINES).value);
	EXPECT_EQ(24, PROPERTY(sim, L3_BANKS).value);
	EXPECT_EQ(6, PROPERTY(sim, L3_NODES).value);
	EXPECT_EQ(0, PROPERTY(sim, CORES_PER_SLICE).flags);
	sim_destroy(sim);
}

TEST(what_only_firmware_knows_is_marked_as_assumed)
{
	struct sim *sim = sim_create("ptl,reg.0x9118=0x30000,reg.0x9130=0xff");

	EXPECT_EQ(16, PROPERTY(sim, L3_BANKS).value);
	EXPECT_EQ(0, PROPERTY(sim, L3_BANKS).flags);
	EXPECT_EQ(2, PROPERTY(sim, GEOMETRY_PIPES).value);
	EXPECT_EQ(4, PROPERTY(sim, COLOR_PIPES).value);
	EXPECT_EQ(GPUPERF_PROPERTY_ASSUMED, PROPERTY(sim, CORES_PER_SLICE).flags);
	EXPECT_EQ(GPUPERF_PROPERTY_ASSUMED, PROPERTY(sim, GEOMETRY_PIPES).flags);
	EXPECT_EQ(GPUPERF_PROPERTY_ASSUMED, PROPERTY(sim, DEPTH_PIPES).flags);
	sim_destroy(sim);
}

TEST(the_tick_rate_comes_from_the_registers)
{
	static const struct {
		const char *model;
		__u64 hz;
	} straps[] = {
		{ "tgl,reg.0xd00=0x04", 12000000 },
		{ "tgl,reg.0xd00=0x0e", 19200000 },
		{ "lnl,reg.0xd00=0x16", 38400000 },
		{ "lnl,reg.0xd00=0x1a", 6250000 },
		{ "dg2,reg.0xd00=0x08", 19200000 },
		{ "tgl,reg.0xa26c=1,reg.0x44074=0x4012", 19200000 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(straps); i++) {
		struct sim *sim = sim_create("%s", straps[i].model);
		struct gpuperf_config config = intel_config(OAG, 20 * SIM_MS);
		struct tally tally;

		EXPECT_EQ(straps[i].hz, unit_at(sim, 0).tick_hz);
		intel_begin(&tally, sim, &config);
		tally_run(&tally, sim, SIM_SECOND, SIM_SECOND / 4);
		intel_end(&tally);
		EXPECT_GE(SIM_US, llabs((__s64)(tally.first.time_ns - sim_get(sim, "first_ns"))));
		EXPECT_GE(SIM_US, llabs((__s64)(tally.last.time_ns - sim_get(sim, "last_ns"))));
		sim_destroy(sim);
	}
}

TEST(media_units_go_with_the_media_gt)
{
	struct sim *sim = sim_create("lnl,reg.0x389140=0");

	EXPECT_STREQ("stall", unit_at(sim, 1).name);
	sim_destroy(sim);
}

TEST(workarounds_follow_the_media_stepping)
{
	/* Meteor Lake at B0, with media C6 off and on. */
	struct sim *sim = sim_create("mtl,reg.0x380d8c=0x3400004,reg.0x38a094=0");

	EXPECT_EQ(2, device_info(sim).nr_units);
	sim_destroy(sim);
	sim = sim_create("mtl,reg.0x380d8c=0x3400004,reg.0x38a094=0x40000");
	EXPECT_EQ(1, device_info(sim).nr_units);
	sim_destroy(sim);

	/* Panther Lake at B0 needs no dummy writes, of which there would be four to a read. */
	sim = sim_create("ptl,reg.0x380d8c=0x7800004");
	EXPECT_TRUE(intel_unit_works(sim, OAG));
	EXPECT_GT(sim_get(sim, "reads"), sim_get(sim, "writes"));
	sim_destroy(sim);
}

TEST(nonsense_is_refused_with_a_sentence)
{
	EXPECT_TRUE(intel_is_refused(sim_prepare("tgl,reg.0xd00=0x24"), EIO, "make no sense"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("tgl,reg.0xd00=0x18"), EIO, "make no sense"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("dg2,cores=0"), EIO, "make no sense"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("lnl,reg.0xd8c=0x8c00000"), ENODEV, "version"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("dg2,hang=forcewake"), ETIMEDOUT, "forcewake"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("bmg,hang=forcewake"), ETIMEDOUT, "forcewake"));
}

TEST_HARNESS_MAIN
