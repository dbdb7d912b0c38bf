// SPDX-License-Identifier: GPL-2.0-only
/*
 * The emulated GuC, as the real drivers' users see it.
 *
 * slow vm: --pci tgl,driver=i915
 * slow vm: --pci lnl,driver=xe --kernel newest
 */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "lib/client.h"
#include "lib/pci.h"

#define ADDRESS		"0000:01:00.0"
#define DEVICE		"/sys/bus/pci/devices/" ADDRESS

/* The render engine's events. i915 counts nanoseconds, and xe ticks of the timestamp. */
#define I915_BUSY	0x0
#define XE_ACTIVE	0x2

/* At the model's 1 GHz, a clock is a nanosecond. */
#define WORK		(50 * SIM_MS)

FIXTURE(guc) {
	struct sim *sim;
	bool xe;
	struct client client;
};

FIXTURE_SETUP(guc)
{
	self->xe = !strcmp(pci_driver(ADDRESS), "xe");
	pci_write("on", DEVICE "/power/control");
	self->sim = sim_create("%s,clock=real,load=0", self->xe ? "lnl" : "tgl");
	client_open(&self->client, NULL);
}

FIXTURE_TEARDOWN(guc)
{
	client_close(&self->client);
	sim_destroy(self->sim);
	pci_write("auto", DEVICE "/power/control");
}

static __u64 read_event(int fd)
{
	__u64 count;

	REQUIRE(read(fd, &count, sizeof(count)) == sizeof(count));
	return count;
}

TEST_F(guc, engine_usage_is_the_time_that_batches_ran)
{
	struct perf_event_attr attr = {
		.type = atoi(pci_read("/sys/bus/event_source/devices/%s_0000_01_00.0/type",
				      self->client.driver->name)),
		.size = sizeof(attr),
		.config = self->xe ? XE_ACTIVE : I915_BUSY,
	};
	int fd = syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);
	/* While its GT sleeps, i915 gives an old total that may lack earlier programs' work. */
	int awake = open("/sys/kernel/debug/dri/" ADDRESS "/i915_forcewake_user", O_RDONLY);
	__u64 used, truth;

	ASSERT_LE(0, fd);
	ASSERT_TRUE(self->xe || awake >= 0);
	used = read_event(fd);
	truth = sim_get(self->sim, "busy_clocks");
	client_run(&self->client, WORK);
	client_run(&self->client, WORK);
	used = read_event(fd) - used;
	truth = sim_get(self->sim, "busy_clocks") - truth;
	if (self->xe)
		used = used * SIM_SECOND / self->client.timestamp_hz;

	/* An engine is also busy in the driver's own commands, which move no counter. */
	EXPECT_LE(2 * WORK, truth);
	EXPECT_LE(truth - SIM_MS, used);
	EXPECT_GE(truth + 5 * SIM_MS, used);
	close(awake);
	close(fd);
}

/* i915's sysfs shows what it asked for, so only its debugfs has GuC's answer. */
static int highest_mhz(bool xe)
{
	char line[128];
	FILE *info;
	int mhz = 0;

	if (xe)
		return atoi(pci_read(DEVICE "/tile0/gt0/freq0/max_freq"));

	info = fopen("/sys/kernel/debug/dri/" ADDRESS "/gt0/uc/guc_slpc_info", "r");
	REQUIRE(info);
	while (fgets(line, sizeof(line), info))
		if (!strncmp(line, "\tMax freq:", 10))
			mhz = atoi(line + 10);
	fclose(info);
	return mhz;
}

TEST_F(guc, slpc_keeps_the_frequency_limit)
{
	const char *limit = self->xe ? "tile0/gt0/freq0/max_freq" : "drm/card0/gt_max_freq_mhz";
	const char *fused = self->xe ? "1950" : "1300";

	EXPECT_EQ(atoi(fused), highest_mhz(self->xe));
	pci_write("900", DEVICE "/%s", limit);
	EXPECT_EQ(900, highest_mhz(self->xe));
	pci_write(fused, DEVICE "/%s", limit);
}

TEST_HARNESS_MAIN
