// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the real i915 or xe can do to a GPU while a stream runs. The stream must
 * keep right totals or name its gap, and neither driver may disturb the other's
 * page table entries.
 *
 * slow vm: --pci tgl,driver=i915,i915.enable_guc=2
 * slow vm: --pci tgl,driver=i915
 * slow vm: --pci lnl,driver=xe
 * slow vm: --pci lnl,driver=xe --kernel newest
 */
#include <poll.h>

#include <kselftest_harness.h>

#include "lib/client.h"
#include "lib/ggtt.h"
#include "lib/intel.h"
#include "lib/pci.h"

#define ADDRESS		"0000:01:00.0"
#define DEVICE		"/sys/bus/pci/devices/" ADDRESS
#define DEBUGFS		"/sys/kernel/debug/dri/" ADDRESS
#define I915_PARAMETERS	"/sys/module/i915/parameters/"

#define OAG_BUFFER	0xdb08

/* In the default reports of Tiger Lake and Lunar Lake. */
#define A_COUNTERS	36
#define PEC_COUNTERS	64

/* The ring holds more than a busy host keeps a guest waiting. */
#define PERIOD		(7 * SIM_MS)
#define RING_SIZE	(1 << 20)
#define RING_ENTRIES	(RING_SIZE / GGTT_PAGE_SIZE)
#define WORK		(20 * SIM_MS)
#define PATIENCE_MS	60000

/* @entries are the ring's, from number @first_entry, as they were when it started. */
FIXTURE(beside) {
	struct sim *sim;
	char driver[8];
	bool xe;
	struct gpuperf_config config;
	struct tally tally;
	__u32 first_entry;
	__u64 *entries;
};

FIXTURE_SETUP(beside)
{
	snprintf(self->driver, sizeof(self->driver), "%s", pci_driver(ADDRESS));
	self->xe = !strcmp(self->driver, "xe");
	pci_write("on", DEVICE "/power/control");
	self->sim = sim_create("%s,clock=real,load=0", self->xe ? "lnl" : "tgl");
	self->config = stream_config(self->sim, 0);
	self->config.period_ns = PERIOD;
	self->config.ring_size = RING_SIZE;
	self->tally.fd = -1;
}

FIXTURE_TEARDOWN(beside)
{
	free(self->entries);
	close(self->tally.fd);
	sim_destroy(self->sim);
	pci_write("auto", DEVICE "/power/control");
}

/* Read on until the stream has a report that was written after this call. */
static void await_fresh_report(struct tally *tally)
{
	struct pollfd pollfd = { .fd = tally->fd, .events = POLLIN };
	__u64 enough;

	REQUIRE(!ioctl(tally->fd, GPUPERF_IOC_FLUSH) && tally_read(tally) == EAGAIN);
	/* The newest may not have landed yet. */
	enough = tally->records + 3;
	while (tally->records < enough)
		REQUIRE(poll(&pollfd, 1, PATIENCE_MS) == 1 && tally_read(tally) == EAGAIN);
}

static void run_batch(void)
{
	struct client client;

	client_open(&client, NULL);
	client_run(&client, WORK);
	client_close(&client);
}

/*
 * Fills @shortfalls with each counter's truth less its total, and returns the sum
 * of the totals. These counters stand still while the GPU is idle.
 */
static __u64 find_shortfalls(FIXTURE_DATA(beside) * self, __u64 *shortfalls)
{
	const __u64 *totals = self->tally.totals[self->xe ? GPUPERF_FIELD_PEC : GPUPERF_FIELD_A];
	const char *kind = self->xe ? "PEC" : "A";
	__u64 sum = 0;

	await_fresh_report(&self->tally);
	for (int n = 0; n < (self->xe ? PEC_COUNTERS : A_COUNTERS); n++) {
		shortfalls[n] = sim_get(self->sim, "total.oag.%s%d", kind, n) - totals[n];
		sum += totals[n];
	}
	return sum;
}

/* Whether the stream sees all that a new batch adds to each counter. */
static bool measures_a_batch(FIXTURE_DATA(beside) * self)
{
	__u64 before[TALLY_MAX_COUNTERS] = {}, after[TALLY_MAX_COUNTERS] = {};
	__u64 counted = find_shortfalls(self, before);

	run_batch();
	return find_shortfalls(self, after) > counted && !memcmp(before, after, sizeof(after));
}

static void start_stream(FIXTURE_DATA(beside) * self)
{
	struct gpuperf_config config = self->config;

	sim_set(self->sim, "clear_truth");
	intel_begin(&self->tally, self->sim, &config);
	self->first_entry = sim_get(self->sim, "reg.%u", OAG_BUFFER) / GGTT_PAGE_SIZE;
	free(self->entries);
	self->entries = ggtt_read(ADDRESS, self->first_entry, RING_ENTRIES);
	REQUIRE(!ggtt_is_unused(ADDRESS, *self->entries));
	REQUIRE(measures_a_batch(self));
}

static bool entries_are_unchanged(FIXTURE_DATA(beside) * self)
{
	__u64 *now = ggtt_read(ADDRESS, self->first_entry, RING_ENTRIES);
	bool same = !memcmp(now, self->entries, RING_ENTRIES * sizeof(*now));

	free(now);
	return same;
}

static unsigned int count_unused_entries(FIXTURE_DATA(beside) * self)
{
	__u64 *now = ggtt_read(ADDRESS, self->first_entry, RING_ENTRIES);
	unsigned int unused = 0;

	for (unsigned int i = 0; i < RING_ENTRIES; i++)
		unused += ggtt_is_unused(ADDRESS, now[i]);
	free(now);
	return unused;
}

/* The stream must count the same events as before, with one gap of @cause, or none for 0. */
static void finish_stream(struct __test_metadata *_metadata, FIXTURE_DATA(beside) * self,
			  __u32 cause)
{
	const struct gpuperf_register *set = (void *)(uintptr_t)self->config.entries;

	EXPECT_TRUE(measures_a_batch(self));
	for (__u32 i = 0; i < self->config.nr_entries; i++)
		EXPECT_EQ(set[i].value, sim_get(self->sim, "reg.%u", set[i].offset));
	/* After a gap, the ring may be mapped anew. */
	EXPECT_TRUE(entries_are_unchanged(self) || cause);
	EXPECT_EQ(0, count_unused_entries(self));

	intel_end(&self->tally);
	self->tally.fd = -1;
	EXPECT_EQ(cause, self->tally.gap_causes);
	EXPECT_EQ(!!cause, self->tally.gaps);
	if (!cause)
		EXPECT_TRUE(tally_is_true(&self->tally, self->sim, "oag"));
	/* A restart rewinds the ring. Only a reset may take reports that were never published. */
	if (cause != GPUPERF_GAP_RESET)
		EXPECT_EQ(sim_get(self->sim, "reports"), self->tally.records + self->tally.lost);
}

/* Every entry of the table is compared, with both of its ends in the driver's use. */
TEST_F(beside, a_stream_takes_only_unused_entries)
{
	struct gpuperf_config config = self->config;
	__u64 *found, *taken, *left;
	struct client client;
	__u32 changed = 0;

	client_open(&client, NULL);
	client_run(&client, WORK);
	found = ggtt_read(ADDRESS, 0, GGTT_ENTRIES);
	intel_begin(&self->tally, self->sim, &config);
	taken = ggtt_read(ADDRESS, 0, GGTT_ENTRIES);
	sim_unplug(self->sim);
	left = ggtt_read(ADDRESS, 0, GGTT_ENTRIES);

	for (__u32 i = 0; i < GGTT_ENTRIES; i++) {
		ASSERT_EQ(found[i], left[i]) TH_LOG("entry %#x", i);
		if (found[i] == taken[i])
			continue;
		ASSERT_TRUE(ggtt_is_unused(ADDRESS, found[i])) TH_LOG("entry %#x", i);
		changed++;
	}
	EXPECT_EQ(RING_ENTRIES, changed);
	client_run(&client, WORK);
	client_close(&client);
}

/*
 * No ioctl fills all 4 GiB. Contexts take i915 to the top of the table, and its
 * aperture can be filled. xe evicts nothing, but shows how far it would go.
 */
TEST_F(beside, the_driver_fills_and_evicts_its_entries)
{
	struct client clients[24];

	start_stream(self);
	for (size_t i = 0; i < ARRAY_SIZE(clients); i++) {
		client_open(&clients[i], NULL);
		client_run(&clients[i], SIM_MS);
		await_fresh_report(&self->tally);
	}
	if (self->xe)
		EXPECT_LE(ggtt_end_of_xe(ADDRESS) / GGTT_PAGE_SIZE, self->first_entry);
	if (!self->xe)
		ggtt_overfill_aperture(clients);
	EXPECT_TRUE(entries_are_unchanged(self));

	for (size_t i = 0; i < ARRAY_SIZE(clients); i++)
		client_close(&clients[i]);
	if (!self->xe)
		pci_write("0x7f", DEBUGFS "/i915_gem_drop_caches");
	finish_stream(_metadata, self, 0);
}

static long suspended_ms(void)
{
	const char *text = pci_read(DEVICE "/power/runtime_suspended_time");

	REQUIRE(*text);
	return strtol(text, NULL, 10);
}

TEST_F(beside, the_gpu_sleeps_between_streams_but_not_in_one)
{
	pci_write("0", DEVICE "/power/autosuspend_delay_ms");
	pci_write("auto", DEVICE "/power/control");
	for (int stream = 0; stream < 2; stream++) {
		long slept;

		pci_await("suspended", DEVICE "/power/runtime_status");
		start_stream(self);
		slept = suspended_ms();
		/* Longer than either driver stays awake after its last batch. */
		tally_run(&self->tally, self->sim, 2 * SIM_SECOND, 100 * SIM_MS);
		EXPECT_EQ(slept, suspended_ms());
		finish_stream(_metadata, self, 0);
	}
	pci_await("suspended", DEVICE "/power/runtime_status");
	pci_write("1000", DEVICE "/power/autosuspend_delay_ms");
}

TEST_F(beside, suspend_to_ram_is_a_gap)
{
	start_stream(self);
	pci_write("deep", "/sys/power/mem_sleep");
	pci_write("mem", "/sys/power/state");
	finish_stream(_metadata, self, GPUPERF_GAP_SUSPEND);
}

/* Only a reset can take the engine from the hung batch, and give it to the next. */
TEST_F(beside, an_engine_reset_is_a_gap_if_it_clears_the_set)
{
	/* Only i915 has the GuC restore the flexible EU counters. */
	bool restored = !self->xe && !strcmp(pci_read(I915_PARAMETERS "enable_guc"), "3");
	struct client hung;

	start_stream(self);
	client_open(&hung, NULL);
	client_hang(&hung);
	client_close(&hung);
	run_batch();
	await_fresh_report(&self->tally);
	finish_stream(_metadata, self, restored ? 0 : GPUPERF_GAP_RESET);
}

static void reset_gt(bool xe)
{
	if (!xe) {
		/* With 1, i915 does not try the engines one by one. */
		pci_write("1", DEBUGFS "/i915_params/reset");
		pci_write("0xffffffff", DEBUGFS "/i915_wedged");
		pci_write("3", DEBUGFS "/i915_params/reset");
	} else {
		/* Reading is what resets, though later kernels take a write too. */
		pci_read(DEBUGFS "/gt0/force_reset_sync");
	}
}

TEST_F(beside, a_gt_reset_is_a_gap)
{
	start_stream(self);
	reset_gt(self->xe);
	await_fresh_report(&self->tally);
	finish_stream(_metadata, self, GPUPERF_GAP_RESET);
}

TEST_F(beside, unbinding_ends_the_stream_and_another_can_follow)
{
	start_stream(self);
	pci_write(ADDRESS, PCI_DRIVERS "%s/unbind", self->driver);
	EXPECT_TRUE(stream_events(self->tally.fd) & POLLHUP);
	EXPECT_EQ(ENODEV, tally_read(&self->tally));
	EXPECT_EQ(0, self->tally.lost + self->tally.gaps);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(RING_ENTRIES, count_unused_entries(self));
	close(self->tally.fd);

	sim_unplug(self->sim);
	pci_write(ADDRESS, PCI_DRIVERS "%s/bind", self->driver);
	ASSERT_EQ(0, sim_plug(self->sim));
	start_stream(self);
	finish_stream(_metadata, self, 0);
}

TEST_HARNESS_MAIN
