// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mapping the cursor while another thread is in read().
 *
 * vm: --kernel 6.12
 * check: vm only
 */

#include <linux/userfaultfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "lib/gpu_fixture.h"
#include "lib/sleeper.h"

#define BUFFER_SIZE	(1 << 20)

DEFINE_GPU_FIXTURE(gpu)
ADD_GPU(gpu, dg2, "oag");
ADD_GPU(gpu, navi31, "spm");

/**
 * struct held_read - a read() that stops in a page fault, with part of a run copied
 * @thread: is in the read()
 * @fd: the stream
 * @buffer: where it reads to
 * @faults: the userfaultfd that holds it; closing that lets it go on
 * @result: what read() returned, or -errno
 */
struct held_read {
	pthread_t thread;
	int fd;
	char *buffer;
	int faults;
	ssize_t result;
};

static void *read_once(void *data)
{
	struct held_read *held = data;

	held->result = read(held->fd, held->buffer, BUFFER_SIZE);
	if (held->result < 0)
		held->result = -errno;
	return NULL;
}

static void hold_read_at(struct held_read *held, size_t page)
{
	struct uffdio_register range = { .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	struct uffd_msg fault;

	held->buffer = mmap(NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);
	range.range.start = (uintptr_t)held->buffer + page * getpagesize();
	range.range.len = getpagesize();
	held->faults = syscall(SYS_userfaultfd, O_CLOEXEC);
	REQUIRE(!ioctl(held->faults, UFFDIO_API, &api));
	REQUIRE(!ioctl(held->faults, UFFDIO_REGISTER, &range));
	REQUIRE(!pthread_create(&held->thread, NULL, read_once, held));
	REQUIRE(read(held->faults, &fault, sizeof(fault)) == sizeof(fault));
}

TEST_F(gpu, each_record_goes_to_the_read_or_to_the_mapping)
{
	/* The fault comes in the first run, and then in a later one. */
	for (size_t page = 0; page <= 2; page += 2) {
		struct held_read held = { .fd = START_TALLY() };
		struct stream_map map;

		sim_set(self->sim, "clear_truth");
		for (int run = 0; run < 10; run++) {
			sim_step(self->sim, PERIODS(SLOTS / 32));
			ASSERT_EQ(0, ioctl(held.fd, GPUPERF_IOC_FLUSH));
		}
		ASSERT_EQ(0, ioctl(held.fd, GPUPERF_IOC_STOP));

		hold_read_at(&held, page);
		map = stream_map(held.fd);
		close(held.faults);
		pthread_join(held.thread, NULL);

		EXPECT_TRUE(page ? held.result > 0 : held.result == -EBUSY);
		for (ssize_t at = 0; at < held.result; at += self->config.record_size)
			tally_add(&self->tally, (void *)held.buffer + at,
				  (void *)held.buffer + at + sizeof(struct gpuperf_record));
		tally_map(&self->tally, &map);
		EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
		EXPECT_EQ(self->tally.records, stream_stats(held.fd).delivered);

		stream_unmap(&map);
		close(held.fd);
	}
}

TEST_F(gpu, a_blocked_read_fails_at_once)
{
	struct sleeper sleeper = { .tally = &self->tally };
	int fd = START_TALLY();

	ASSERT_EQ(0, fcntl(fd, F_SETFL, 0));
	put_to_sleep(&sleeper, sleep_in_read);
	stream_map(fd);
	pthread_join(sleeper.thread, NULL);
	EXPECT_EQ(EBUSY, sleeper.result);
}

TEST_HARNESS_MAIN
