// SPDX-License-Identifier: GPL-2.0-only
/*
 * Beside i915 or xe. The model objects to any use of the owner's forcewake bits,
 * page table entries or interrupt, and to a write to a unit that the owner runs.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include "lib/gpu_fixture.h"
#include "lib/intel.h"

#define MIB		(1 << 20)
#define STEERING_OPTION	"/sys/module/gpuperf_intel/parameters/unlocked_steering"

DEFINE_GPU_FIXTURE(beside)
FIXTURE_VARIANT_ADD(beside, tgl_i915) { "tgl,owner=i915" };
FIXTURE_VARIANT_ADD(beside, adl_i915) { "adl,owner=i915" };
FIXTURE_VARIANT_ADD(beside, dg2_xe) { "dg2,owner=xe" };
FIXTURE_VARIANT_ADD(beside, lnl_xe) { "lnl,owner=xe" };

TEST_F(beside, an_idle_device_holds_and_does_nothing)
{
	__u64 accesses = sim_get(self->sim, "reads") + sim_get(self->sim, "writes");
	int fd = sim_open(self->sim, 0);

	/* Probing wrote nothing to the units, which may be the owner's. */
	EXPECT_TRUE(intel_wrote(self->sim, 0, NULL, 0));
	EXPECT_EQ(0, stream_unit(fd, OAG).flags & GPUPERF_UNIT_INTERRUPT);
	sim_step(self->sim, 100 * SIM_SECOND);
	EXPECT_EQ(accesses, sim_get(self->sim, "reads") + sim_get(self->sim, "writes"));
	EXPECT_EQ(0, sim_get(self->sim, "timers"));
	EXPECT_TRUE(intel_is_idle(self->sim));
}

TEST_F(beside, an_open_unit_keeps_the_gpu_awake)
{
	int fd = stream_configure(self->sim, &self->config);

	EXPECT_NE(0, sim_get(self->sim, "forcewake"));
	EXPECT_NE(0, sim_get(self->sim, "power_refs"));
	close(fd);
	EXPECT_TRUE(intel_is_idle(self->sim));
}

TEST_F(beside, entries_are_written_once_and_restored_at_removal)
{
	/* Lunar Lake's TLB may still point at the pages. The others' go with their stream. */
	__u64 kept = strncmp(variant->model, "lnl", 3) ? 0 : 4 * STREAM_SMALL_RING;

	for (int attach = 0; attach < 2; attach++) {
		EXPECT_TRUE(intel_runs_true(self->sim, &self->config, 100 * SIM_MS));
		EXPECT_EQ(kept / 4 / 4096, sim_get(self->sim, "ggtt_entries"));

		/* The model faults a write through an entry that changed since it was used. */
		self->config.ring_size = 4 * STREAM_SMALL_RING;
		EXPECT_TRUE(intel_runs_true(self->sim, &self->config, PERIODS(50)));
		EXPECT_EQ(kept / 4096, sim_get(self->sim, "ggtt_entries"));
		self->config.ring_size = STREAM_SMALL_RING;

		sim_unplug(self->sim);
		EXPECT_EQ(0, sim_get(self->sim, "ggtt_entries"));
		EXPECT_EQ(kept / getpagesize(), sim_get(self->sim, "mapped_pages"));
		EXPECT_EQ(0, sim_get(self->sim, "interrupts"));
		EXPECT_TRUE(intel_is_idle(self->sim));
		ASSERT_EQ(0, sim_plug(self->sim));
	}
}

TEST_F(beside, a_stream_survives_what_the_owner_does_to_the_gpu)
{
	static const struct {
		const char *event;
		__u32 gap;
	} events[] = {
		{ "suspend=1,suspend=0", GPUPERF_GAP_SUSPEND },
		{ "clear_forcewake", GPUPERF_GAP_RESET },
		{ "power_loss", GPUPERF_GAP_RESET },
		{ "refill_ggtt", GPUPERF_GAP_FAULT },
	};

	self->config = intel_config(OAG, 30 * SIM_MS);
	START_TALLY();
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		__u64 before;

		tally_run(&self->tally, self->sim, PERIODS(3), PERIODS(3));
		self->tally.gap_causes = 0;
		sim_set(self->sim, "%s", events[i].event);
		tally_run(&self->tally, self->sim, 2 * SIM_SECOND, PERIODS(10));
		EXPECT_NE(0, self->tally.gap_causes & events[i].gap)
			TH_LOG("%s", events[i].event);

		before = self->tally.records;
		tally_run(&self->tally, self->sim, PERIODS(10), PERIODS(10));
		EXPECT_LE(before + 9, self->tally.records);
	}
	intel_end(&self->tally);
	EXPECT_TRUE(intel_is_idle(self->sim));
}

TEST_F(beside, a_unit_in_use_is_refused_and_left_alone)
{
	int fd = sim_open(self->sim, 0);
	__u64 first = sim_get(self->sim, "writes");

	sim_set(self->sim, "foreign=1");
	EXPECT_EQ(EBUSY, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, self->config.refusal.reason);
	EXPECT_TRUE(intel_wrote(self->sim, first, NULL, 0));

	/* Likewise if it is taken between the configuration and the start. */
	sim_set(self->sim, "foreign=0");
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	sim_set(self->sim, "foreign=1");
	first = sim_get(self->sim, "writes");
	EXPECT_EQ(EBUSY, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, stream_stats(fd).failure.reason);
	close(fd);
	EXPECT_TRUE(intel_wrote(self->sim, first, NULL, 0));
}

TEST_F(beside, a_takeover_ends_the_stream_with_its_reason)
{
	int fd = START_TALLY();
	__u64 first;

	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	sim_set(self->sim, "foreign=1");
	first = sim_get(self->sim, "writes");
	sim_step(self->sim, SIM_SECOND);

	EXPECT_EQ(GPUPERF_STATE_FAILED, stream_stats(fd).state);
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, stream_stats(fd).failure.reason);
	EXPECT_EQ(0, sim_get(self->sim, "forcewake"));
	close(fd);
	/* Where the TLB can be invalidated, that is all, and the ring is then unmapped. */
	EXPECT_TRUE(intel_wrote(self->sim, first, &(struct sim_write){ 0xceec, 1 },
				!!strncmp(variant->model, "lnl", 3)));

	sim_set(self->sim, "foreign=0");
	EXPECT_TRUE(intel_unit_works(self->sim, OAG));
}

TEST_F(beside, a_switch_does_not_write_over_a_takeover)
{
	struct gpuperf_config next = stream_config(self->sim, 1);
	int fd = START_TALLY();

	sim_set(self->sim, "foreign=1");
	EXPECT_EQ(EBUSY, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &next));
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, next.refusal.reason);
	EXPECT_EQ(0x00804704, sim_get(self->sim, "reg.0xe458"));
}

TEST(the_window_is_divided_among_the_units)
{
	static const struct {
		const char *model;
		__u32 oag, oam;
	} gpus[] = {
		{ "dg2,owner=i915", 2 * MIB }, { "mtl,owner=i915", MIB, MIB },
		{ "lnl,owner=xe", 8 * MIB, 2 * MIB }, { "bmg,owner=xe", 8 * MIB, MIB },
		{ "arl", 128 * MIB, 128 * MIB },
	};

	for (size_t i = 0; i < ARRAY_SIZE(gpus); i++) {
		struct sim *sim = sim_create("%s", gpus[i].model);
		int fd = sim_open(sim, 0);

		EXPECT_EQ(gpus[i].oag, stream_unit(fd, OAG).max_ring_size);
		EXPECT_EQ(gpus[i].oam, gpus[i].oam ? stream_unit(fd, OAM(0)).max_ring_size : 0);
		close(fd);
		sim_destroy(sim);
	}
}

TEST(a_ring_may_end_at_four_gigabytes)
{
	struct gpuperf_config config = intel_config(OAG, 2 * SIM_US);
	struct sim *sim = sim_create("tgl,owner=xe");
	struct gpuperf_stats stats;
	int fd;

	config.ring_size = 16 * MIB;
	fd = stream_start(sim, &config);
	sim_step(sim, config.period_ns * (16 * MIB / 256 + 1000));
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	stats = stream_stats(fd);
	EXPECT_EQ(0xff000039, sim_get(sim, "reg.0xdb08"));
	EXPECT_EQ(sim_get(sim, "reports"), stats.published);
	EXPECT_EQ(0, stats.gaps);
	sim_destroy(sim);
}

TEST(the_selector_is_left_where_it_was_found)
{
	struct sim *sim = sim_create("lnl,owner=xe,reg.0xfd4=0x80000102");

	EXPECT_TRUE(intel_unit_works(sim, STALL));
	EXPECT_EQ(0x80000102, sim_get(sim, "reg.0xfd4"));
	EXPECT_TRUE(intel_is_idle(sim));
	sim_destroy(sim);
}

static void allow_steering(bool allow)
{
	int fd = open(STEERING_OPTION, O_WRONLY);

	REQUIRE(write(fd, allow ? "1" : "0", 1) == 1);
	close(fd);
}

TEST(stall_sampling_on_pvc_must_be_asked_for)
{
	struct gpuperf_config config = intel_config(STALL, 0);
	struct sim *sim = sim_create("pvc:0x0bda,owner=xe");
	int fd = sim_open(sim, 0);

	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	close(fd);
	sim_unplug(sim);

	allow_steering(true);
	EXPECT_EQ(0, sim_plug(sim));
	allow_steering(false);
	EXPECT_TRUE(intel_unit_works(sim, STALL));
	sim_destroy(sim);
}

/* The model's TLB still holds the first attachment's entries, and faults any others. */
TEST(a_later_attachment_writes_the_same_entries)
{
	static const struct {
		const char *model;
		__u32 units[4];
	} gpus[] = {
		{ "lnl,owner=xe,cores=0x1", { OAG, OAM(1), STALL } },
		{ "pvc,owner=xe,cores=0x1", { OAG, GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, 1, 0) } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(gpus); i++) {
		struct sim *sim = sim_create("%s", gpus[i].model);

		for (int attach = 0; attach < 2; attach++) {
			for (const __u32 *unit = gpus[i].units; *unit; unit++)
				EXPECT_TRUE(intel_unit_works(sim, *unit));
			sim_unplug(sim);
			EXPECT_EQ(0, sim_get(sim, "ggtt_entries"));

			/* Nothing is forgotten by one that uses no unit, or has others. */
			allow_steering(true);
			EXPECT_EQ(0, sim_plug(sim));
			allow_steering(false);
			sim_unplug(sim);
			ASSERT_EQ(0, sim_plug(sim));
		}

		sim_unplug(sim);
		sim_set(sim, "reset,owner=none");
		ASSERT_EQ(0, sim_plug(sim));
		EXPECT_EQ(0, sim_get(sim, "mapped_pages"));
		sim_destroy(sim);
	}
}

TEST(an_old_file_sees_nothing_of_a_later_attachment)
{
	struct gpuperf_config config = intel_config(OAG, FAST_PERIOD);
	struct sim *sim = sim_create("lnl,owner=xe");
	struct stream_map old;
	struct tally tally;

	intel_begin(&tally, sim, &config);
	old = stream_map(stream_attach(sim, OAG));
	sim_step(sim, 3 * SIM_MS);
	sim_unplug(sim);
	ASSERT_NE(0, *(const __u32 *)old.view.slots);

	ASSERT_EQ(0, sim_plug(sim));
	EXPECT_TRUE(intel_unit_works(sim, OAG));
	EXPECT_EQ(0, *(const __u32 *)old.view.slots);
	EXPECT_EQ(GPUPERF_STATE_REVOKED, old.view.control->state);
	EXPECT_EQ(ENODEV, tally_read(&tally));
	EXPECT_EQ(0, tally.records);
	sim_destroy(sim);
}

TEST(unsafe_combinations_are_refused_with_a_sentence)
{
	EXPECT_TRUE(intel_is_refused(sim_prepare("tgl,owner=i915,reg.0xc000=1"), EOPNOTSUPP,
				     "i915.enable_guc"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("lnl,owner=i915"), EOPNOTSUPP, "use xe"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("bmg,owner=xe,reg.0x1901f8=1"), EOPNOTSUPP,
				     "virtual function"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("mtl,owner=i915,reg.0x138914=0"), EOPNOTSUPP,
				     "page table"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("tgl,owner=xe,ggtt_size=4M"), ENOSPC, "GTT size"));
	EXPECT_TRUE(intel_is_refused(sim_prepare("rkl,ggtt_size=0"), ENOSPC, "GTT size"));
}

TEST_HARNESS_MAIN
