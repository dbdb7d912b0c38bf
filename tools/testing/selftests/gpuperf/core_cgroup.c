// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who is charged for a ring, and for how long.
 *
 * vm: --kernel 6.12
 * check: vm only
 */

#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "lib/gpu_fixture.h"
#include "lib/pci.h"

#define RING_SIZE	(16 << 20)
/* Far more than a small process and the allocator's caches, and far less than the ring. */
#define SLACK		(RING_SIZE / 4)

FIXTURE(gpu) {
	struct sim *sim;
	char root[32];
	char group[64];
};

FIXTURE_VARIANT(gpu) {
	const char *model;
	const char *unit;
	bool keeps_pages;
};

FIXTURE_VARIANT_ADD(gpu, dg2) { "dg2", "oag" };
FIXTURE_VARIANT_ADD(gpu, navi31) { "navi31", "spm" };
FIXTURE_VARIANT_ADD(gpu, lnl_stall) { "lnl,cores=0x1", "stall" };
FIXTURE_VARIANT_ADD(gpu, lnl) { "lnl", "oag", true };

FIXTURE_SETUP(gpu)
{
	self->sim = sim_create("%s", variant->model);
	ASSERT_NE(NULL, mkdtemp(strcpy(self->root, "/tmp/cgroup.XXXXXX")));
	ASSERT_EQ(0, mount("none", self->root, "cgroup2", 0, NULL));
	pci_write("+memory", "%s/cgroup.subtree_control", self->root);
	snprintf(self->group, sizeof(self->group), "%s/gpuperf.XXXXXX", self->root);
	ASSERT_NE(NULL, mkdtemp(self->group));
}

FIXTURE_TEARDOWN(gpu)
{
	rmdir(self->group);
	umount(self->root);
	rmdir(self->root);
	sim_destroy(self->sim);
}

static __u64 charged(const char *group)
{
	return strtoull(pci_read("%s/memory.current", group), NULL, 10);
}

/* A process in @group that has started a stream, and waits to be killed. */
static pid_t start_profiler(struct sim *sim, const char *unit, const char *group)
{
	struct gpuperf_config config = stream_unit_config(sim, unit, 1);
	pid_t child = fork();
	int status;

	if (!child) {
		pci_write("0", "%s/cgroup.procs", group);
		config.ring_size = RING_SIZE;
		stream_start(sim, &config);
		raise(SIGSTOP);
		_exit(1);
	}
	REQUIRE(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
	return child;
}

TEST_F_TIMEOUT(gpu, a_finished_caller_is_charged_for_no_ring, 120)
{
	struct gpuperf_config monitor = stream_unit_config(self->sim, variant->unit, 0);
	pid_t profiler = start_profiler(self->sim, variant->unit, self->group);
	__u64 ring = variant->keeps_pages ? 0 : RING_SIZE;
	char file[32];
	int fd;

	EXPECT_LE(ring, charged(self->group));
	EXPECT_GT(ring + SLACK, charged(self->group));

	/* Nor does the unit's next stream hold on to the caller's pages. */
	monitor.flags |= GPUPERF_CONFIG_YIELD;
	monitor.ring_size = RING_SIZE / 2;
	fd = stream_start(self->sim, &monitor);
	kill(profiler, SIGKILL);
	ASSERT_EQ(profiler, waitpid(profiler, NULL, 0));
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stream_stats(fd).state);
	EXPECT_GT(SLACK, charged(self->group));

	close(fd);
	snprintf(file, sizeof(file), "%s/stream", variant->unit);
	EXPECT_EQ(variant->keeps_pages ? RING_SIZE : 0,
		  stream_debugfs_value(self->sim, file, "slot memory"));
}

TEST_HARNESS_MAIN
