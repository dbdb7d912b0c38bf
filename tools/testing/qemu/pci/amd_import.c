// SPDX-License-Identifier: GPL-2.0-only
/*
 * The SPM ring as a dma-buf: what the driver refuses, and what it holds on to. The
 * GPU writes wherever it is told, so each refusal must come before it is told.
 *
 * vm: --pci navi31
 */
#include <linux/capability.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <gpuperf/amd_blocks.h>
#include <gpuperf/amd_ring.h>
#include <kselftest_harness.h>

#include "lib/submit.h"
#include "lib/tally.h"

#define TIMEOUT_S	180
#define PAGES		(16 << 10)
#define ELSEWHERE	0x100000000ULL

FIXTURE(import) {
	struct sim *sim;
	struct gpuperf_config config;
	struct tally tally;
	int fd;
};

FIXTURE_SETUP(import)
{
	self->sim = sim_create("navi31,kernel=%s,gpu_mhz=500",
			       strstr(_metadata->name, "shared") ? "6.12" : "7.3");
	self->config = stream_config(self->sim, 0);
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
	__u64 writes = sim_get(self->sim, "writes") + sim_get(self->sim, "starts");
	__u32 reason;

	if (ioctl(self->fd, GPUPERF_IOC_CONFIG, &config))
		reason = config.refusal.reason;
	else if (stream_ioctl(self->fd, GPUPERF_IOC_START, NULL))
		reason = stream_stats(self->fd).failure.reason;
	else
		return 0;
	REQUIRE(reason && writes == sim_get(self->sim, "writes") + sim_get(self->sim, "starts"));
	return reason;
}

static void start_and_sample(struct _test_data_import *self)
{
	REQUIRE(!try_start(self, self->config));
	tally_init(&self->tally, self->fd);
	tally_run(&self->tally, self->sim, 30 * SIM_MS, 10 * SIM_MS);
	REQUIRE(self->tally.records);
}

#define EXPECT_UNFIT(change) do {						\
	struct gpuperf_job bad = job;						\
										\
	change;									\
	EXPECT_EQ(EINVAL, stream_ioctl(self->fd, GPUPERF_IOC_JOB_WRITE, &bad));	\
	EXPECT_EQ(GPUPERF_REASON_HANDLES, bad.refusal.reason);			\
} while (0)

TEST_F_TIMEOUT(import, refuses_unfit_handles, TIMEOUT_S)
{
	struct gpuperf_job job;
	int pipe_fds[2], small;

	ASSERT_EQ(0, pipe(pipe_fds));
	ASSERT_EQ(0, ioctl(self->fd, GPUPERF_IOC_CONFIG, &self->config));
	ASSERT_EQ(0, ioctl(self->fd, GPUPERF_IOC_START));
	ASSERT_EQ(0, submit_claim(self->fd, &job));
	small = render_export(job.owner_fd, render_buffer(job.owner_fd, ELSEWHERE,
							  GPUPERF_SPM_JOB_SIZE + PAGES,
							  RENDER_UNCACHED));
	EXPECT_UNFIT(bad.ring_fd = -1);
	EXPECT_UNFIT(bad.ring_fd = pipe_fds[0]);
	EXPECT_UNFIT(bad.owner_fd = -1);
	EXPECT_UNFIT(bad.owner_fd = pipe_fds[0]);
	EXPECT_UNFIT(bad.owner_fd = self->fd);
	EXPECT_UNFIT(bad.ring_address = 0);
	EXPECT_UNFIT(bad.ring_address += 16);
	EXPECT_UNFIT(bad.ring_address = (1ULL << 48) - 4096);
	/* 32 ms of samples are more than this holds. */
	EXPECT_UNFIT(bad.ring_fd = small; bad.ring_address = ELSEWHERE);
	EXPECT_EQ(0, sim_get(self->sim, "writes"));

	ASSERT_EQ(0, stream_ioctl(self->fd, GPUPERF_IOC_JOB_WRITE, &job));
	EXPECT_EQ(0, render_wait(job.owner_fd, submit_queue(&job), 0));
	EXPECT_EQ(0, submit_report(self->fd, &job, 0));
	EXPECT_EQ(1, sim_get(self->sim, "running"));
}

/* Such a program would start, and wait for samples for ever. */
TEST_F_TIMEOUT(import, refuses_a_program_that_will_not_submit, TIMEOUT_S)
{
	struct neighbour own = neighbour_open(self->sim, ELSEWHERE, PAGES, RENDER_UNCACHED);

	self->config.flags = 0;
	EXPECT_EQ(GPUPERF_REASON_SUBMIT, try_start(self, self->config));
	self->config.flags = GPUPERF_CONFIG_HANDLES;
	self->config.owner_fd = own.fd;
	self->config.ring_fd = render_export(own.fd, own.handle);
	self->config.ring_address = own.address;
	EXPECT_EQ(GPUPERF_REASON_SUBMIT, try_start(self, self->config));
}

TEST_F_TIMEOUT(import, needs_cap_sys_admin, TIMEOUT_S)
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

TEST_F_TIMEOUT(import, needs_the_reserved_vmid, TIMEOUT_S)
{
	ASSERT_EQ(0, render_reserve_vmid(render_open(pci_address(self->sim).text)));
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, try_start(self, self->config));
}

/* The model calls it a violation if a restart writes a sample before a job has set the VMID. */
TEST_F_TIMEOUT(import, waits_for_a_job_when_a_reset_takes_the_address_space, TIMEOUT_S)
{
	start_and_sample(self);
	sim_set(self->sim, "reset,step=50ms");
	EXPECT_EQ(GPUPERF_STATE_UNSUBMITTED, stream_stats(self->fd).state);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
}

static int lowest_free_descriptor(void)
{
	int fd = dup(STDOUT_FILENO);

	close(fd);
	return fd;
}

TEST_F_TIMEOUT(import, lends_nothing_to_a_claim_that_cannot_be_answered, TIMEOUT_S)
{
	struct gpuperf_job *job = mmap(NULL, sizeof(*job), PROT_READ | PROT_WRITE,
				       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int other = render_open(pci_address(self->sim).text), unused;

	start_and_sample(self);
	sim_set(self->sim, "reset,step=50ms");
	job->size = sizeof(*job);
	ASSERT_EQ(0, mprotect(job, sizeof(*job), PROT_READ));
	unused = lowest_free_descriptor();
	ASSERT_EQ(-1, ioctl(self->fd, GPUPERF_IOC_JOB_CLAIM, job));
	EXPECT_EQ(EFAULT, errno);
	EXPECT_EQ(unused, lowest_free_descriptor());

	close(self->fd);
	self->fd = -1;
	EXPECT_EQ(0, render_reserve_vmid(other));
}

/* The VMID keeps its number, so only the ring's stall shows that it is another's. */
TEST_F_TIMEOUT(import, ends_when_a_shared_vmid_is_taken_again_and_again, TIMEOUT_S)
{
	struct neighbour rival = neighbour_open(self->sim, ELSEWHERE, PAGES, RENDER_ACCESS);
	int rounds = 0;

	start_and_sample(self);
	ASSERT_EQ(0, render_reserve_vmid(rival.fd));
	do {
		ASSERT_GT(20, ++rounds);
		ASSERT_EQ(0, neighbour_run(&rival, NULL, 0));
		sim_step(self->sim, 50 * SIM_MS);
	} while (tally_read(&self->tally) == EAGAIN);

	EXPECT_EQ(GPUPERF_STATE_FAILED, stream_stats(self->fd).state);
	EXPECT_EQ(GPUPERF_REASON_MAPPING, stream_stats(self->fd).failure.reason);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_NE(0, sim_get(self->sim, "faults"));
	EXPECT_TRUE(neighbour_is_intact(&rival));
}

/* Nobody else can reserve the VMID until that file has been released. */
TEST_F_TIMEOUT(import, holds_the_owners_file_until_the_unit_stops, TIMEOUT_S)
{
	int other = render_open(pci_address(self->sim).text), second;
	struct gpuperf_config joining = self->config;

	ASSERT_EQ(0, try_start(self, self->config));

	/* Whoever brought the handles goes away, and a holder that brought none goes on. */
	joining.flags = 0;
	second = stream_start(self->sim, &joining);
	close(self->fd);
	self->fd = -1;
	tally_init(&self->tally, second);
	tally_run(&self->tally, self->sim, 25 * SIM_MS, SIM_MS);
	EXPECT_GT(self->tally.records, 200);
	EXPECT_EQ(ENOENT, render_reserve_vmid(other));

	close(second);
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(0, render_reserve_vmid(other));
}

/* Mesa's preamble for GFX12 does this. Every count that it makes low has to be marked. */
TEST_F_TIMEOUT(import, marks_each_count_that_a_shut_window_lowers, TIMEOUT_S)
{
	static const __u32 shut_window[] = { 0xc0017600, 0x20b, 0 };
	struct neighbour game = neighbour_open(self->sim, ELSEWHERE, PAGES, RENDER_ACCESS);
	static const struct gpuperf_counter entries[] = {
		{ GPUPERF_BLOCK_GL2C, 0, 3 }, { GPUPERF_BLOCK_CPF, 0, 0x18 },
		{ GPUPERF_BLOCK_CB, 0, 5 }, { GPUPERF_BLOCK_DB, 0, 5 }, { GPUPERF_BLOCK_TA, 0, 15 },
		{ GPUPERF_BLOCK_TD, 0, 5 }, { GPUPERF_BLOCK_TCP, 0, 9 },
		{ GPUPERF_BLOCK_SQG, 0, 4 }, { GPUPERF_BLOCK_SQ_WGP, 0, 4 },
	};
	unsigned int lowered = 0;

	self->config.entries = (uintptr_t)entries;
	self->config.nr_entries = ARRAY_SIZE(entries);
	start_and_sample(self);
	ASSERT_EQ(0, neighbour_run(&game, shut_window, ARRAY_SIZE(shut_window)));
	tally_run(&self->tally, self->sim, SIM_MS, SIM_MS);
	ASSERT_EQ(0, ioctl(self->fd, GPUPERF_IOC_STOP));
	tally_read(&self->tally);

	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		const char *block = gpuperf_block_name(entries[i].block);

		if (self->tally.sums[i] == sim_get(self->sim, "total.%s.0.%u", block,
						   entries[i].event))
			continue;
		lowered++;
		EXPECT_NE(0, self->tally.placements[i].counter.flags & GPUPERF_COUNTER_WINDOWED)
			TH_LOG("%s", block);
	}
	EXPECT_EQ(ARRAY_SIZE(entries) - 4, lowered);
}

TEST_HARNESS_MAIN
