// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stream over real BARs, MSI and DMA, and what the machine can do to it. The
 * QEMU device fails the run if a unit samples on when its GPU loses power.
 *
 * vm: --pci dg2 --pci lnl --pci navi31
 */
#include <poll.h>

#include <kselftest_harness.h>

#include "lib/pci.h"
#include "lib/tally.h"

#define TIMEOUT_S	180
#define STRIDE		(2 * SIM_MS)

FIXTURE(pci) {
	struct sim *sim;
	struct pci_address address;
	struct gpuperf_config config;
	struct tally tally;
	int fd;
};

/* @shared names registers that the owner relies on: selectors, and AMD's common ones. */
FIXTURE_VARIANT(pci) {
	const char *spec, *owner, *unit;
	__u32 shared[4];
};

FIXTURE_VARIANT_ADD(pci, dg2) { "dg2", NULL, "oag", { 0xfdc } };
FIXTURE_VARIANT_ADD(pci, lnl) { "lnl", NULL, "oag", { 0xfd4 } };
FIXTURE_VARIANT_ADD(pci, dg2_i915) { "dg2,owner=i915", "i915", "oag", { 0xfdc } };
FIXTURE_VARIANT_ADD(pci, lnl_xe) { "lnl,owner=xe", "xe", "oag", { 0xfd4 } };
FIXTURE_VARIANT_ADD(pci, navi31) {
	"navi31", "amdgpu", "spm", { 0x30800, 0x36020, 0x31100, 0x3b120 }
};

static bool is_intel(const FIXTURE_VARIANT(pci) * variant)
{
	return !strcmp(variant->unit, "oag");
}

FIXTURE_SETUP(pci)
{
	self->sim = sim_create("%s", variant->spec);
	self->address = pci_address(self->sim);
	self->config = stream_config(self->sim, 0);
	self->fd = -1;
}

FIXTURE_TEARDOWN(pci)
{
	close(self->fd);
	sim_destroy(self->sim);
}

static void start(FIXTURE_DATA(pci) * self)
{
	struct gpuperf_config config = self->config;

	self->fd = stream_start(self->sim, &config);
	tally_init(&self->tally, self->fd);
	tally_run(&self->tally, self->sim, 10 * STRIDE, STRIDE);
	REQUIRE(self->tally.records);
}

static __u64 accesses(struct sim *sim)
{
	return sim_get(sim, "reads") + sim_get(sim, "writes");
}

TEST_F_TIMEOUT(pci, reports_arrive_by_dma, TIMEOUT_S)
{
	start(self);
	tally_run(&self->tally, self->sim, 100 * SIM_MS, STRIDE);
	ASSERT_EQ(0, ioctl(self->fd, GPUPERF_IOC_STOP));
	tally_read(&self->tally);
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
}

TEST_F_TIMEOUT(pci, only_the_sole_driver_has_msi, TIMEOUT_S)
{
	start(self);
	if (variant->owner) {
		EXPECT_EQ(-1, pci_interrupts(self->address.text));
		EXPECT_FALSE(stream_unit(self->fd, 0).flags & GPUPERF_UNIT_INTERRUPT);
		return;
	}
	sim_set(self->sim, "hold_timer");
	sim_step(self->sim, 200 * SIM_MS);
	EXPECT_LT(3, pci_interrupts(self->address.text));
	EXPECT_EQ(sim_get(self->sim, "interrupts"), pci_interrupts(self->address.text));
	EXPECT_EQ(sim_get(self->sim, "interrupts"), stream_stats(self->fd).interrupts);
}

TEST_F_TIMEOUT(pci, detaching_leaves_the_gpu_as_found, TIMEOUT_S)
{
	__u64 found[ARRAY_SIZE(variant->shared)];

	for (size_t i = 0; i < ARRAY_SIZE(found) && variant->shared[i]; i++)
		found[i] = sim_get(self->sim, "reg.%u", variant->shared[i]);
	start(self);
	if (is_intel(variant)) {
		EXPECT_NE(0, sim_get(self->sim, "forcewake"));
		EXPECT_NE(0, sim_get(self->sim, "ggtt_entries"));
	}

	pci_write(self->address.text, PCI_DRIVERS "gpuperf/detach");
	EXPECT_EQ(ENODEV, tally_read(&self->tally));
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	/* Beside xe, the TLB may still point at the ring. */
	EXPECT_EQ(strstr(variant->spec, "owner=xe") ? STREAM_SMALL_RING / getpagesize() : 0,
		  sim_get(self->sim, "mapped_pages"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
	for (size_t i = 0; i < ARRAY_SIZE(found) && variant->shared[i]; i++)
		EXPECT_EQ(found[i], sim_get(self->sim, "reg.%u", variant->shared[i]));
	if (is_intel(variant)) {
		EXPECT_EQ(0, sim_get(self->sim, "forcewake"));
		EXPECT_EQ(0, sim_get(self->sim, "ggtt_entries"));
		/* The close sequence ends by switching the counters' PMON enable off. */
		EXPECT_EQ(0, sim_get(self->sim, "reg.0x8718") & 1 << 30);
	}
}

/* Beside xe, the model's TLB still holds the first attachment's entries. */
TEST_F_TIMEOUT(pci, a_gpu_can_be_attached_again, TIMEOUT_S)
{
	for (int attach = 0; attach < 2; attach++) {
		ASSERT_EQ(0, sim_plug(self->sim));
		close(self->fd);
		start(self);
		sim_unplug(self->sim);
	}
	if (variant->owner)
		pci_write(self->address.text, PCI_DRIVERS "%s/unbind", variant->owner);
	EXPECT_EQ(0, sim_get(self->sim, "mapped_pages"));
}

TEST_F_TIMEOUT(pci, a_stream_ends_with_the_driver, TIMEOUT_S)
{
	start(self);
	if (variant->owner)
		pci_write(self->address.text, PCI_DRIVERS "%s/unbind", variant->owner);
	else
		pci_write(self->address.text, PCI_DRIVERS "gpuperf/detach");

	EXPECT_FALSE(pci_is_attached(self->address.text));
	EXPECT_TRUE(stream_events(self->fd) & POLLHUP);
	EXPECT_EQ(ENODEV, tally_read(&self->tally));
	EXPECT_EQ(0, sim_get(self->sim, "mapped_pages"));

	/* A write now would fault in the IOMMU. */
	sim_step(self->sim, STRIDE);
}

static void expect_one_gap(struct __test_metadata *_metadata, FIXTURE_DATA(pci) * self,
			   __u32 cause)
{
	__u64 before = self->tally.records;

	tally_run(&self->tally, self->sim, 100 * SIM_MS, STRIDE);
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(self->fd).state);
	EXPECT_LT(2 * before, self->tally.records);
	EXPECT_EQ(1, self->tally.gaps);
	EXPECT_EQ(cause | stream_job_gap(self->sim), self->tally.gap_causes);
}

TEST_F_TIMEOUT(pci, a_stream_survives_a_reset, TIMEOUT_S)
{
	start(self);
	if (variant->owner)
		pci_write("1", PCI_DEVICES "%s/recover", self->address.text);
	else
		sim_set(self->sim, "reset");
	expect_one_gap(_metadata, self, GPUPERF_GAP_RESET);
}

/* QEMU wakes the guest again. */
TEST_F_TIMEOUT(pci, a_stream_survives_suspend_to_ram, TIMEOUT_S)
{
	const __u64 late = 1ULL << 40;

	sim_set(self->sim, "timestamp=%llu", late);
	start(self);
	pci_write("deep", "/sys/power/mem_sleep");
	pci_write("mem", "/sys/power/state");
	/* The GPU did lose power. */
	EXPECT_GT(late, sim_get(self->sim, "timestamp"));
	expect_one_gap(_metadata, self, GPUPERF_GAP_SUSPEND);

	if (!variant->owner) {
		long before = pci_interrupts(self->address.text);

		sim_set(self->sim, "hold_timer");
		sim_step(self->sim, 100 * SIM_MS);
		EXPECT_LT(before, pci_interrupts(self->address.text));
	}
}

TEST_F_TIMEOUT(pci, an_idle_gpu_is_left_alone, TIMEOUT_S)
{
	const char *address = self->address.text;
	__u64 before, timers;

	if (variant->owner) {
		pci_write("auto", PCI_DEVICES "%s/power/control", address);
		pci_await("suspended", PCI_DEVICES "%s/power/runtime_status", address);
	}
	start(self);
	EXPECT_STREQ("active", pci_read(PCI_DEVICES "%s/power/runtime_status", address));
	close(self->fd);
	if (is_intel(variant))
		EXPECT_EQ(0, sim_get(self->sim, "forcewake"));
	if (variant->owner)
		pci_await("suspended", PCI_DEVICES "%s/power/runtime_status", address);

	self->fd = sim_open(self->sim, 0);
	before = accesses(self->sim);
	timers = sim_get(self->sim, "timers");
	sim_step(self->sim, 3600 * SIM_SECOND);
	EXPECT_EQ(before, accesses(self->sim));
	EXPECT_EQ(timers, sim_get(self->sim, "timers"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));

	/* The GPU may have lost its page table meanwhile. */
	close(self->fd);
	start(self);
}

TEST(a_slow_stream_wakes_the_cpu_seldom)
{
	struct sim *sim = sim_create("dg2,owner=xe");
	struct gpuperf_config config = stream_config(sim, 0);
	static struct tally tally;

	config.period_ns = SIM_SECOND;
	tally_init(&tally, stream_start(sim, &config));
	tally_run(&tally, sim, 20 * SIM_SECOND, SIM_SECOND);
	EXPECT_LE(20, tally.records);
	EXPECT_GE(2 * 20, sim_get(sim, "timers"));
	close(tally.fd);
	sim_destroy(sim);
}

TEST_HARNESS_MAIN
