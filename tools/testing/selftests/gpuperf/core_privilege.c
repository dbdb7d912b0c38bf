// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counters show other users' work, so who sees which bytes matters.
 *
 * vm: --pci dg2 --pci lnl --pci navi31
 */

#include <linux/capability.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include "lib/gpu_fixture.h"

DEFINE_ALL_FIXTURE(gpu);

#define ALL_CAPABILITIES UINT64_MAX

static void use_capabilities(__u64 mask)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2];

	REQUIRE(!syscall(SYS_capget, &header, data));
	data[0].effective = data[0].permitted & mask;
	data[1].effective = data[1].permitted & (mask >> 32);
	REQUIRE(!syscall(SYS_capset, &header, data));
}

static int map_error(int fd, size_t size, int protection, int flags, off_t offset)
{
	return mmap(NULL, size, protection, flags, fd, offset) == MAP_FAILED ? errno : 0;
}

TEST_F(gpu, streams_need_cap_perfmon_and_queries_do_not)
{
	struct gpuperf_config config = self->config;
	struct gpuperf_clock_pair pair = { .size = sizeof(pair) };
	struct gpuperf_attach attach = { .size = sizeof(attach) };
	int fd = sim_open(self->sim, 0);

	stream_start(self->sim, &self->config);
	use_capabilities(0);
	EXPECT_EQ(EACCES, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	EXPECT_EQ(GPUPERF_REASON_PRIVILEGE, config.refusal.reason);
	EXPECT_EQ(EACCES, stream_ioctl(fd, GPUPERF_IOC_ATTACH, &attach));
	EXPECT_EQ(GPUPERF_REASON_PRIVILEGE, attach.refusal.reason);
	EXPECT_EQ(ENOENT, map_error(fd, 1, PROT_READ, MAP_SHARED, GPUPERF_MMAP_RING));
	EXPECT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CLOCK, &pair));
	EXPECT_STREQ(variant->unit, stream_unit(fd, 0).name);

	/* To join a stream takes no more, but to submit its jobs does. */
	use_capabilities(1ULL << CAP_PERFMON);
	config.flags &= ~GPUPERF_CONFIG_SUBMITS;
	EXPECT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	EXPECT_EQ(0, map_error(fd, 1, PROT_READ, MAP_SHARED, GPUPERF_MMAP_RING));
	use_capabilities(ALL_CAPABILITIES);
}

TEST_F(gpu, a_file_keeps_its_stream_when_privilege_is_dropped)
{
	struct gpuperf_config next = stream_config(self->sim, 1), back = { .size = sizeof(back) };
	struct gpuperf_attach attach = { .size = sizeof(attach), .wakeup.threshold = 3 };
	struct gpuperf_stats stats = { .size = sizeof(stats) };
	int fd = stream_start(self->sim, &self->config), attached = stream_attach(self->sim, 0);
	int errors[6];

	sim_step(self->sim, PERIODS(SLOTS));
	use_capabilities(0);
	errors[0] = stream_ioctl(fd, GPUPERF_IOC_STATS, &stats);
	errors[1] = stream_ioctl(fd, GPUPERF_IOC_CONFIG, &next);
	errors[2] = stream_ioctl(attached, GPUPERF_IOC_GET_CONFIG, &back);
	errors[3] = stream_ioctl(attached, GPUPERF_IOC_ATTACH, &attach);
	errors[4] = map_error(fd, 1, PROT_READ, MAP_SHARED, GPUPERF_MMAP_RING);
	errors[5] = map_error(fd, 1, PROT_READ, MAP_SHARED, GPUPERF_MMAP_CURSOR);
	EXPECT_EQ(EACCES, stream_ioctl(attached, GPUPERF_IOC_CONFIG, &next));
	use_capabilities(ALL_CAPABILITIES);

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
		EXPECT_EQ(0, errors[i])
			TH_LOG("call %zu", i);
	}
	EXPECT_LT(0, stats.lost);
	EXPECT_EQ(stats.published - SLOTS * 3 / 8, stats.lost);
	EXPECT_STREQ("set 1", back.label);
}

TEST_F(gpu, a_process_that_was_only_passed_the_file_cannot_switch)
{
	struct gpuperf_config next = stream_config(self->sim, 1);
	int fd = stream_start(self->sim, &self->config), status;
	pid_t child = fork();

	if (!child) {
		use_capabilities(0);
		stream_stats(fd);
		_exit(stream_ioctl(fd, GPUPERF_IOC_CONFIG, &next));
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(EACCES, WEXITSTATUS(status));
}

TEST_F(gpu, root_of_a_user_namespace_is_not_enough)
{
	int fd = sim_open(self->sim, 0), status;
	pid_t child = fork();

	if (!child)
		_exit(unshare(CLONE_NEWUSER) ?:
		      stream_ioctl(fd, GPUPERF_IOC_CONFIG, &self->config));
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(EACCES, WEXITSTATUS(status));
}

TEST_F(gpu, only_the_cursor_can_be_written)
{
	int fd = stream_start(self->sim, &self->config), rw = PROT_READ | PROT_WRITE;
	struct stream_map map = stream_map(fd);
	size_t page = getpagesize();
	char buffer[STREAM_MAX_REPORT];

	EXPECT_EQ(EPERM, map_error(fd, page, rw, MAP_SHARED, GPUPERF_MMAP_RING));
	EXPECT_EQ(EINVAL, map_error(fd, page, PROT_READ, MAP_PRIVATE, GPUPERF_MMAP_RING));
	EXPECT_EQ(EINVAL, map_error(fd, map.size + page, PROT_READ, MAP_SHARED, GPUPERF_MMAP_RING));
	EXPECT_EQ(EINVAL, map_error(fd, page, PROT_READ, MAP_SHARED, map.size));
	EXPECT_EQ(EINVAL, map_error(fd, 2 * page, rw, MAP_SHARED, GPUPERF_MMAP_CURSOR));
	EXPECT_EQ(-1, mprotect((void *)map.view.control, page, rw));
	EXPECT_EQ(MAP_FAILED, mremap(map.cursor, page, 2 * page, MREMAP_MAYMOVE));

	EXPECT_EQ(-1, read(fd, buffer, sizeof(buffer)));
	EXPECT_EQ(EBUSY, errno);
}

TEST_F(gpu, the_ring_cannot_be_pinned)
{
	struct stream_map map = stream_map(stream_start(self->sim, &self->config));
	struct iovec slots = { (void *)map.view.slots, getpagesize() };
	int ends[2];

	ASSERT_EQ(0, pipe(ends));
	EXPECT_EQ(-1, vmsplice(ends[1], &slots, 1, 0));
	EXPECT_EQ(EFAULT, errno);
}

static bool is_blank(const void *bytes, size_t size)
{
	return !*(const char *)bytes && !memcmp(bytes, bytes + 1, size - 1);
}

TEST_F(gpu, no_stream_shows_another_ones_bytes)
{
	struct gpuperf_config next = stream_config(self->sim, 1);
	int fd = stream_start(self->sim, &self->config), mapper = stream_attach(self->sim, 0);
	struct stream_map old = stream_map(mapper), untouched = stream_map(mapper), new;
	struct gpuperf_stats stats;
	struct gpuperf_run run;

	tally_init(&self->tally, stream_attach(self->sim, 0));
	sim_step(self->sim, PERIODS(SLOTS + 20));
	close(fd);
	ASSERT_FALSE(is_blank(old.view.slots, STREAM_SMALL_RING));
	ASSERT_TRUE(gpuperf_cursor_peek(&old.view, old.cursor, 10, &run));

	fd = stream_configure(self->sim, &next);
	new = stream_map(fd);
	EXPECT_TRUE(is_blank(new.view.slots, 2 * STREAM_SMALL_RING));
	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	sim_step(self->sim, PERIODS(SLOTS));
	ASSERT_FALSE(is_blank(new.view.slots, STREAM_SMALL_RING));

	EXPECT_FALSE(gpuperf_cursor_take(&old.view, old.cursor, &run));
	EXPECT_FALSE(gpuperf_cursor_peek(&old.view, old.cursor, 10, &run));
	EXPECT_TRUE(is_blank(old.view.control, old.size));
	EXPECT_TRUE(is_blank(untouched.view.control, old.size));
	EXPECT_TRUE(is_blank(mmap(NULL, old.size, PROT_READ, MAP_SHARED, mapper, 0), old.size));

	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_EQ(0, self->tally.records);
	stats = stream_stats(self->tally.fd);
	EXPECT_EQ(stats.published, stats.lost);
}

TEST_F(gpu, a_childs_copy_of_a_mapping_is_revoked_too)
{
	struct gpuperf_config next = stream_config(self->sim, 1);
	int fd = stream_start(self->sim, &self->config), status;
	struct stream_map old = stream_map(stream_attach(self->sim, 0));
	pid_t child;

	sim_step(self->sim, PERIODS(20));
	close(fd);
	ASSERT_FALSE(is_blank(old.view.slots, STREAM_SMALL_RING));

	child = fork();
	if (!child) {
		stream_start(self->sim, &next);
		sim_step(self->sim, PERIODS(20));
		_exit(is_blank(old.view.control, old.size));
	}
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(1, WEXITSTATUS(status));
	EXPECT_TRUE(is_blank(old.view.control, old.size));
}

TEST_HARNESS_MAIN
