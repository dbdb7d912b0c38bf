// SPDX-License-Identifier: GPL-2.0-only
/*
 * What debugfs and the tracepoints show agrees with the model.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include <sys/mount.h>

#include "lib/gpu_fixture.h"

#define TRACING "/sys/kernel/tracing"

DEFINE_GPU_FIXTURE(oa)
ADD_GPU(oa, dg2, "oag");

#define EXPECT_HAS(text, part) EXPECT_NE(NULL, strstr(text, part))

static __u64 oag_value(struct sim *sim, const char *key)
{
	return stream_debugfs_value(sim, "oag/stream", key);
}

TEST_F(oa, counts_and_positions)
{
	__u64 reports, keep;
	char line[128];
	int fd;

	EXPECT_HAS(stream_debugfs(self->sim, "oag/stream"), "state: idle");
	fd = stream_start(self->sim, &self->config);
	stream_attach(self->sim, 0);
	sim_set(self->sim, "lose=2");
	sim_step(self->sim, PERIODS(SLOTS + 10));
	EXPECT_HAS(stream_debugfs(self->sim, "oag/stream"), "state: running\nlabel: set 0");
	EXPECT_HAS(stream_debugfs(self->sim, "oag/registers"), "804704");
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));

	reports = sim_get(self->sim, "reports");
	keep = SLOTS * 3 / 8;
	EXPECT_EQ(reports, oag_value(self->sim, "head"));
	EXPECT_EQ(reports - keep, oag_value(self->sim, "oldest"));
	EXPECT_EQ(reports % SLOTS * 256, oag_value(self->sim, "head offset"));
	EXPECT_EQ(sim_get(self->sim, "interrupts"), oag_value(self->sim, "interrupts"));
	EXPECT_EQ(sim_get(self->sim, "timers"), oag_value(self->sim, "polls"));
	EXPECT_EQ(2, oag_value(self->sim, "missed"));
	EXPECT_EQ(STREAM_SMALL_RING, oag_value(self->sim, "slot memory"));
	EXPECT_EQ(sim_get(self->sim, "reads"),
		  stream_debugfs_value(self->sim, "device", "register reads"));
	EXPECT_EQ(sim_get(self->sim, "writes") + sim_get(self->sim, "ggtt_entries"),
		  stream_debugfs_value(self->sim, "device", "register writes"));

	snprintf(line, sizeof(line), "reader %d: lag %llu, delivered 0, lost %llu", getpid(), keep,
		 reports - keep);
	EXPECT_HAS(stream_debugfs(self->sim, "oag/stream"), line);
}

TEST_F(oa, the_last_refusal_in_words)
{
	const struct gpuperf_register registers[] = { { 0xd940, 0 }, { 0x1234, 0 } };
	struct gpuperf_config config = stream_config(self->sim, 1);
	int fd = sim_open(self->sim, 0);

	EXPECT_STREQ("none\n", stream_debugfs(self->sim, "refusal"));
	stream_start(self->sim, &self->config);
	ASSERT_EQ(EBUSY, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	EXPECT_HAS(stream_debugfs(self->sim, "refusal"),
		   "another configuration (\"set 0\", held by process");

	config.entries = (uintptr_t)registers;
	config.nr_entries = 2;
	ASSERT_EQ(EINVAL, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	EXPECT_HAS(stream_debugfs(self->sim, "refusal"),
		   "entry 1: the register is on none of the unit's allow-lists (0x1234)");
}

static void write_tracing(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC);

	REQUIRE(write(fd, text, strlen(text)) == (ssize_t)strlen(text));
	close(fd);
}

TEST_F(oa, tracepoints)
{
	char expected[64], *trace = NULL;
	size_t size = 0;
	FILE *file;

	ASSERT_TRUE(!mount("tracefs", TRACING, "tracefs", 0, NULL) || errno == EBUSY);
	write_tracing(TRACING "/trace", "\n");
	write_tracing(TRACING "/events/gpuperf/enable", "1");
	START_TALLY();
	sim_set(self->sim, "lose=2");
	sim_step(self->sim, PERIODS(SLOTS));
	ASSERT_EQ(EAGAIN, tally_read(&self->tally));
	write_tracing(TRACING "/events/gpuperf/enable", "0");

	file = fopen(TRACING "/trace", "r");
	ASSERT_LT(0, getdelim(&trace, &size, 0, file));
	EXPECT_HAS(trace, "entries=3 generation=1 error=0");
	EXPECT_HAS(trace, "unit=0x1 cause=interrupt reports=");
	EXPECT_HAS(trace, "unit=0x1 cause=0x2 missed=2");
	snprintf(expected, sizeof(expected), "unit=0x1 lost=%llu\n", self->tally.lost);
	EXPECT_HAS(trace, expected);
	fclose(file);
	free(trace);
}

TEST_HARNESS_MAIN
