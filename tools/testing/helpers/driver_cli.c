// SPDX-License-Identifier: GPL-2.0-only
/*
 * driver_cli MODEL VERB [OPTION]...: the gpuperf command on a native GPU.
 *
 * The GPU's clock advances by the time that the command and the driver take, as
 * if they shared one CPU, and jumps over their waits. So a command that is too
 * slow loses reports, while the model may be as slow as it likes. At the end,
 * descriptor 3 gets a line: nanoseconds at work, nanoseconds of sampling,
 * reports delivered, reports lost plus gaps, and nanoseconds at work while sampling.
 *
 * With DRIVER_CLI_INSTANT set, only waits take time, so that every run is the same.
 */

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/meter.h"
#include "capture/backends/machine.h"
#include "native/wrapped.h"

#define MAX_FDS 64

static struct file *files[MAX_FDS];
static struct native_gpu *gpu;
static struct meter meter;
static bool instant;
static __u64 busy_ns, sampling_busy_ns, started_ns, stopped_ns, delivered, lost;

/* Give the GPU the time that has passed. What its drains take is owed at the next call. */
static void catch_up(void)
{
	__u64 ns = meter_ns(&meter);

	busy_ns += ns;
	if (started_ns > stopped_ns)
		sampling_busy_ns += ns;
	meter_start(&meter);
	native_step(gpu, instant ? 0 : ns);
}

struct native_gpu *wrapped_gpu(void)
{
	return gpu;
}

static struct file *file_of(int fd)
{
	struct file *file = fd >= 0 && fd < MAX_FDS ? files[fd] : NULL;

	if (file)
		catch_up();
	return file;
}

static long with_errno(long result)
{
	if (result >= 0)
		return result;
	errno = -result;
	return -1;
}

int __wrap_gp_machine_find(struct gp_machine *machine)
{
	*machine = (struct gp_machine){ .gpus[0].has_node = true, .count = 1 };
	return 0;
}

int __wrap_gp_node_open(unsigned int index)
{
	int fd = dup(STDERR_FILENO);

	assert(fd >= 0 && fd < MAX_FDS);
	files[fd] = native_open(gpu);
	return fd;
}

int __wrap_gp_poll(struct pollfd *fds, size_t count, int64_t timeout_ns)
{
	__u64 until = native_now(gpu) + timeout_ns;

	assert(timeout_ns >= 0);
	for (;;) {
		int ready = 0;

		for (size_t i = 0; i < count; i++) {
			struct file *file = file_of(fds[i].fd);

			fds[i].revents = file && native_readable(file) ? POLLIN : 0;
			ready += !!fds[i].revents;
		}
		if (ready || native_now(gpu) >= until)
			return ready;
		native_next(gpu, until - native_now(gpu));
	}
}

ssize_t __wrap_read(int fd, void *buffer, size_t size)
{
	struct file *file = file_of(fd);

	return file ? with_errno(native_read(file, buffer, size)) : __real_read(fd, buffer, size);
}

int __wrap_ioctl(int fd, unsigned long command, void *arg)
{
	struct file *file = file_of(fd);

	if (!file)
		return __real_ioctl(fd, command, arg);
	if (command == GPUPERF_IOC_START)
		started_ns = native_now(gpu);
	if (command == GPUPERF_IOC_STOP)
		stopped_ns = native_now(gpu);
	return with_errno(native_ioctl(file, command, arg));
}

int __wrap_close(int fd)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };
	struct file *file = file_of(fd);

	if (file) {
		native_ioctl(file, GPUPERF_IOC_STATS, &stats);
		delivered += stats.delivered;
		lost += stats.lost + stats.gaps;
		native_close(file);
		files[fd] = NULL;
	}
	return __real_close(fd);
}

int __wrap_main(int argc, char **argv)
{
	int status;

	assert(argc > 2);
	instant = getenv("DRIVER_CLI_INSTANT");
	gpu = meter_gpu(&meter, argv[1]);
	meter_ns_per_cycle();
	meter_start(&meter);
	status = __real_main(argc - 1, argv + 1);
	catch_up();
	dprintf(3, "%llu %llu %llu %llu %llu\n", busy_ns, stopped_ns - started_ns, delivered, lost,
		sampling_busy_ns);
	return status;
}
