// SPDX-License-Identifier: GPL-2.0-only
/* The simulator's own host: configfs, its two clocks, its interrupt and its page table. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <kselftest_harness.h>

#include "lib/tally.h"

#define TOP	"/sys/kernel/config/gpuperf-sim"
#define FOLDER	TOP "/by-hand"

/* Returns 0 or the errno. */
static int put(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY), err;

	REQUIRE(fd >= 0);
	err = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	return err;
}

/* The file's text, or why it cannot be read; valid until the next call. */
static const char *take(const char *path)
{
	static char text[16384];
	int fd = open(path, O_RDONLY);
	ssize_t length;

	REQUIRE(fd >= 0);
	length = read(fd, text, sizeof(text) - 1);
	if (length < 0)
		snprintf(text, sizeof(text), "%s", strerror(errno));
	else
		text[length] = '\0';
	close(fd);
	return text;
}

/* What /proc/interrupts counts for the one simulated GPU, over all CPUs. */
static unsigned long kernel_interrupts(void)
{
	FILE *file = fopen("/proc/interrupts", "r");
	unsigned long total = 0;
	char line[512];

	REQUIRE(file);
	while (fgets(line, sizeof(line), file))
		if (strstr(line, "gpuperf-sim"))
			for (char *at = strchr(line, ':') + 1, *was = NULL; at != was; ) {
				was = at;
				total += strtoul(was, &at, 10);
			}
	fclose(file);
	return total;
}

FIXTURE(folder) { };

FIXTURE_SETUP(folder)
{
	ASSERT_EQ(0, mkdir(FOLDER, 0700));
}

FIXTURE_TEARDOWN(folder)
{
	rmdir(FOLDER);
}

TEST_F(folder, needs_a_model_first)
{
	EXPECT_NE(NULL, strstr(take(TOP "/models"), "\ndg2\n"));
	EXPECT_EQ(ENODEV, put(FOLDER "/live", "1"));
	EXPECT_EQ(ENODEV, put(FOLDER "/control", "load=1"));
	EXPECT_EQ(ENODEV, put(FOLDER "/query", "now"));
	EXPECT_STREQ(strerror(ENODEV), take(FOLDER "/index"));
	EXPECT_STREQ("0\n", take(FOLDER "/live"));
}

TEST_F(folder, says_why_it_refuses)
{
	static const struct {
		const char *file, *text;
		int err;
		const char *words;
	} cases[] = {
		{ FOLDER "/model", "dg3", ENOENT, "\"dg3\"" },
		{ FOLDER "/model", "dg2:9a49", ENOENT, "PCI id" },
		{ FOLDER "/model", "dg2,lode=1", ENOENT, "lode=1: this model has no such key" },
		{ FOLDER "/model", "dg2,clock=fast", EINVAL, "real or stepped" },
		{ FOLDER "/control", "load=101", EINVAL, "load=101: the value" },
		{ FOLDER "/control", "hold_timer=2", EINVAL, "out of range" },
		{ FOLDER "/control", "clock=stepped", EINVAL, "chosen once" },
		{ FOLDER "/control", "step=1ms", EINVAL, "real time" },
		{ FOLDER "/control", "suspend", EINVAL, "not live" },
		{ FOLDER "/control", "now=1", EINVAL, "only be read" },
		{ FOLDER "/query", "reset", EINVAL, "only be set" },
		{ FOLDER "/live", "maybe", EINVAL, "0 or 1" },
	};

	ASSERT_EQ(0, put(FOLDER "/model", "tgl\n"));
	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].err, put(cases[i].file, cases[i].text));
		EXPECT_NE(NULL, strstr(take(FOLDER "/error"), cases[i].words))
			TH_LOG("%s: %s", cases[i].text, take(FOLDER "/error"));
	}
	EXPECT_STREQ("tgl\n", take(FOLDER "/model"));
}

TEST_F(folder, takes_settings_as_people_type_them)
{
	ASSERT_EQ(0, put(FOLDER "/model", " DG2:0x56A5, Clock=Stepped\r\n"));
	ASSERT_EQ(0, put(FOLDER "/control", "LOAD=40 step=1MS,,load=0\tSTEP=2ms\r\n"));
	ASSERT_EQ(0, put(FOLDER "/query", "Busy_Clocks\r\n"));
	EXPECT_STREQ("400000\n", take(FOLDER "/query"));
	ASSERT_EQ(0, put(FOLDER "/query", "now"));
	EXPECT_STREQ("1000003000000\n", take(FOLDER "/query"));
}

TEST_F(folder, is_fixed_while_live_and_unplugged_by_rmdir)
{
	struct gpuperf_device_info info = { .size = sizeof(info) };
	char node[32];
	int fd;

	ASSERT_EQ(0, put(FOLDER "/model", "lnl"));
	ASSERT_EQ(0, put(FOLDER "/live", "1"));
	EXPECT_EQ(EBUSY, put(FOLDER "/model", "tgl"));
	EXPECT_EQ(EBUSY, put(FOLDER "/control", "owner=xe"));

	snprintf(node, sizeof(node), "/dev/gpuperf%ld", strtol(take(FOLDER "/index"), NULL, 10));
	fd = open(node, O_RDWR);
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	EXPECT_EQ(0x64a0, info.device_id);

	ASSERT_EQ(0, rmdir(FOLDER));
	EXPECT_EQ(POLLHUP, stream_events(fd) & POLLHUP);
	EXPECT_EQ(-1, access(node, F_OK));
}

FIXTURE(gpu) {
	struct sim *sim;
	struct gpuperf_config config;
	int fd;
};

FIXTURE_SETUP(gpu)
{
}

FIXTURE_TEARDOWN(gpu)
{
	sim_destroy(self->sim);
}

static void start(struct _test_data_gpu *self, const char *spec)
{
	self->sim = sim_create("%s", spec);
	self->config = stream_config(self->sim, 0);
	self->fd = stream_start(self->sim, &self->config);
}

TEST_F(gpu, stepped_time_moves_only_in_steps)
{
	__u64 now;

	start(self, "tgl,drop_irq");
	now = sim_get(self->sim, "now");
	usleep(20000);
	EXPECT_EQ(now, sim_get(self->sim, "now"));
	EXPECT_EQ(0, sim_get(self->sim, "timers"));

	sim_step(self->sim, 1000 * self->config.period_ns);
	EXPECT_EQ(now + 1000 * self->config.period_ns, sim_get(self->sim, "now"));
	EXPECT_GE(sim_get(self->sim, "reports"), 999);
	EXPECT_LE(sim_get(self->sim, "reports"), 1001);
	EXPECT_GT(sim_get(self->sim, "timers"), 0);
}

TEST_F(gpu, a_step_waits_for_a_real_interrupt)
{
	unsigned long before;
	__u64 raised;

	start(self, "dg2,hold_timer");
	before = kernel_interrupts();
	sim_step(self->sim, 2000 * self->config.period_ns);
	raised = sim_get(self->sim, "interrupts");
	EXPECT_GT(raised, 3);
	EXPECT_EQ(raised, kernel_interrupts() - before);
	EXPECT_EQ(0, sim_get(self->sim, "timers"));

	sim_set(self->sim, "drop_irq,hold_timer=0");
	sim_step(self->sim, 2000 * self->config.period_ns);
	EXPECT_EQ(raised, kernel_interrupts() - before);
	EXPECT_GT(sim_get(self->sim, "timers"), 0);
}

TEST_F(gpu, an_owner_keeps_the_interrupt)
{
	start(self, "dg2,owner=xe");
	EXPECT_EQ(NULL, strstr(take("/proc/interrupts"), "gpuperf-sim"));
}

/* Waits up to 20 s of real time for the model to write this many more reports. */
static bool writes_reports(struct sim *sim, __u64 count)
{
	count += sim_get(sim, "reports");
	for (int i = 0; i < 2000 && sim_get(sim, "reports") < count; i++)
		usleep(10000);
	return sim_get(sim, "reports") >= count;
}

TEST_F(gpu, a_real_timer_can_be_held_and_let_go)
{
	__u64 reads;

	start(self, "tgl,clock=real,drop_irq,hold_timer");
	reads = sim_get(self->sim, "reads");
	ASSERT_TRUE(writes_reports(self->sim, 1000));
	EXPECT_EQ(reads, sim_get(self->sim, "reads"));

	sim_set(self->sim, "hold_timer=0");
	for (int i = 0; i < 20 && sim_get(self->sim, "reads") == reads; i++)
		writes_reports(self->sim, 1000);
	EXPECT_GT(sim_get(self->sim, "reads"), reads);
}

/* No CPU here writes 19 million reports a second. */
TEST_F(gpu, real_time_drops_what_it_cannot_write)
{
	start(self, "dg2,clock=real");
	sim_set(self->sim, "hold_timer,drop_irq,reg.0x2b28=3");
	ASSERT_TRUE(writes_reports(self->sim, 20000));
	EXPECT_GT(sim_get(self->sim, "dropped"), 0);
}

TEST_F(gpu, the_model_outlives_the_driver)
{
	struct sim_write *writes;
	size_t count;

	start(self, "lnl");
	sim_step(self->sim, SIM_MS);
	EXPECT_GT(sim_get(self->sim, "mapped_pages"), 0);
	EXPECT_GT(sim_get(self->sim, "power_refs"), 0);

	sim_unplug(self->sim);
	EXPECT_EQ(0, sim_get(self->sim, "mapped_pages"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
	writes = sim_writes(self->sim, 0, &count);
	EXPECT_EQ(sim_get(self->sim, "writes"), count);
	EXPECT_EQ(0x130030, writes[0].offset);
	free(writes);

	ASSERT_EQ(0, sim_plug(self->sim));
	self->config = stream_config(self->sim, 0);
	stream_start(self->sim, &self->config);
	sim_step(self->sim, SIM_MS);
}

TEST_F(gpu, suspend_cuts_the_power)
{
	start(self, "dg2");
	sim_set(self->sim, "suspend");
	EXPECT_EQ(0, sim_get(self->sim, "ggtt_entries"));
	EXPECT_EQ(0, sim_get(self->sim, "timestamp"));
	sim_set(self->sim, "step=1s,suspend=0,step=1ms");
	EXPECT_EQ(1, sim_get(self->sim, "running"));
}

TEST_F(gpu, a_violation_is_counted_and_logged)
{
	int log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	char line[1024] = "", *text;

	ASSERT_EQ(0, lseek(log, 0, SEEK_END));
	/* The driver finds stepping B0, and is not told when that turns into A0. */
	start(self, "ptl,expect_violations,reg.0x380d8c=0x7800004");
	EXPECT_EQ(0, sim_get(self->sim, "violations"));
	sim_set(self->sim, "reg.0x380d8c=0x7800000,step=1s");

	ASSERT_GT(sim_get(self->sim, "violations"), 0);
	text = sim_get_text(self->sim, "violation.0");
	EXPECT_NE(NULL, strstr(text, "dummy writes"));
	while (!strstr(line, text) && read(log, line, sizeof(line) - 1) > 0)
		;
	EXPECT_NE(NULL, strstr(line, "gpuperf_sim: expected violation"));
	free(text);
}

TEST_HARNESS_MAIN
