// SPDX-License-Identifier: GPL-2.0-only
/*
 * The SPM ring as a dma-buf: what the driver refuses, and what it holds on to. The
 * GPU writes wherever it is told, so each refusal must come before it is told.
 *
 * vm: --pci navi31
 */
#include <linux/capability.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "handles.h"
#include "lib/pci.h"
#include "lib/tally.h"

FIXTURE(import) {
	struct sim *sim;
	struct gpuperf_config config;
	int fd;
};

FIXTURE_SETUP(import)
{
	self->sim = sim_create("navi31,owner=amdgpu");
	self->config = stream_config(self->sim, 0);
	pci_add_handles(pci_address(self->sim).text, &self->config);
	self->fd = sim_open(self->sim, O_NONBLOCK);
}

FIXTURE_TEARDOWN(import)
{
	close(self->fd);
	sim_destroy(self->sim);
}

/* Why a configuration or its start is refused, or 0. A refusal may write no register. */
static __u32 try_start(struct _test_data_import *self, struct gpuperf_config config)
{
	__u64 writes = sim_get(self->sim, "writes");
	__u32 reason;

	if (ioctl(self->fd, GPUPERF_IOC_CONFIG, &config))
		reason = config.refusal.reason;
	else if (ioctl(self->fd, GPUPERF_IOC_START))
		reason = stream_stats(self->fd).failure.reason;
	else
		return 0;
	REQUIRE(reason && writes == sim_get(self->sim, "writes"));
	return reason;
}

#define EXPECT_UNFIT(change) do {						\
	struct gpuperf_config bad = self->config;				\
										\
	change;									\
	EXPECT_EQ(GPUPERF_REASON_HANDLES, try_start(self, bad));		\
} while (0)

TEST_F(import, refuses_unfit_handles)
{
	int pipe_fds[2];

	ASSERT_EQ(0, pipe(pipe_fds));
	EXPECT_UNFIT(bad = stream_config(self->sim, 0));
	EXPECT_UNFIT(bad.ring_fd = -1);
	EXPECT_UNFIT(bad.ring_fd = pipe_fds[0]);
	EXPECT_UNFIT(bad.owner_fd = -1);
	EXPECT_UNFIT(bad.owner_fd = pipe_fds[0]);
	EXPECT_UNFIT(bad.owner_fd = self->fd);
	EXPECT_UNFIT(bad.ring_address = 0);
	EXPECT_UNFIT(bad.ring_address += 16);
	EXPECT_UNFIT(bad.ring_address = (1ULL << 48) - 4096);
	/* At this period, 32 ms of samples are more than the buffer holds. */
	EXPECT_UNFIT(bad.period_ns = 1000; bad.ring_size = 0);
	EXPECT_EQ(0, try_start(self, self->config));
}

TEST_F(import, needs_cap_sys_admin)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[2];

	ASSERT_EQ(0, syscall(SYS_capget, &header, caps));
	caps[0].effective ^= CAP_TO_MASK(CAP_SYS_ADMIN);
	ASSERT_EQ(0, syscall(SYS_capset, &header, caps));
	EXPECT_EQ(GPUPERF_REASON_ADMIN, try_start(self, self->config));

	caps[0].effective ^= CAP_TO_MASK(CAP_SYS_ADMIN);
	ASSERT_EQ(0, syscall(SYS_capset, &header, caps));
	EXPECT_EQ(0, try_start(self, self->config));
}

TEST_F(import, needs_a_users_address_space)
{
	sim_set(self->sim, "vmid=0");
	EXPECT_EQ(GPUPERF_REASON_MAPPING, try_start(self, self->config));
}

/* The model calls it a violation if the restart writes a sample. */
TEST_F(import, ends_when_a_reset_takes_the_address_space)
{
	ASSERT_EQ(0, try_start(self, self->config));
	sim_step(self->sim, SIM_MS);
	sim_set(self->sim, "reset,vmid=0,step=50ms");
	EXPECT_EQ(GPUPERF_STATE_FAILED, stream_stats(self->fd).state);
	EXPECT_EQ(GPUPERF_REASON_MAPPING, stream_stats(self->fd).failure.reason);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
}

/* A terminal stands for the DRM file, since its master can tell when it has been released. */
TEST_F(import, holds_the_owners_file_until_the_unit_stops)
{
	int master = posix_openpt(O_RDWR | O_NOCTTY), second;
	struct gpuperf_config joining = stream_config(self->sim, 0);
	struct tally tally;

	ASSERT_EQ(0, unlockpt(master));
	self->config.owner_fd = ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY);
	ASSERT_EQ(0, try_start(self, self->config));

	/* Whoever brought the handles goes away, and a holder that brought none goes on. */
	second = stream_start(self->sim, &joining);
	close(self->config.owner_fd);
	close(self->config.ring_fd);
	close(self->fd);
	self->fd = -1;
	tally_init(&tally, second);
	tally_run(&tally, self->sim, 5 * SIM_MS, SIM_MS);
	EXPECT_GT(tally.records, 200);
	EXPECT_FALSE(stream_events(master) & POLLHUP);

	close(second);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_TRUE(stream_events(master) & POLLHUP);
}

TEST_HARNESS_MAIN
