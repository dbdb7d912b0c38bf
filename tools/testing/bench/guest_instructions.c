// SPDX-License-Identifier: GPL-2.0-only
/*
 * Instructions for each report and each ioctl, in a real kernel, beside xe.
 * Under QEMU's instruction counter, one nanosecond is one instruction.
 *
 * vm: --icount
 */

#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "lib/stream.h"
#include "peer/xe.h"

#define BATCH		4096
#define ROUNDS		5
#define EXPONENT	5

static char buffer[(BATCH + 8) * 640];

struct platform {
	const char *model;
	size_t report_size;
	__u64 batch_ns;
};

/* The least of the rounds, as a timer tick can only add. */
static double count_reads(struct sim *sim, const struct platform *platform, int fd, size_t size,
			  size_t each)
{
	double least = INFINITY;

	for (int round = 0; round < ROUNDS; round++) {
		size_t bytes = 0;
		double start;
		ssize_t got;

		sim_step(sim, platform->batch_ns);
		start = bench_wall_ns();
		do {
			got = read(fd, buffer, each * size);
			bytes += got > 0 ? got : 0;
		} while (got == each * size && bytes < BATCH * size);
		REQUIRE(bytes);
		least = fmin(least, (bench_wall_ns() - start) * size / bytes);
	}
	return least;
}

static double count_xe(const struct platform *platform, size_t each)
{
	struct sim *sim = sim_create("%s", platform->model);
	struct xe_peer_request request = { sim_open(sim, 0), EXPONENT };
	int fd = open(XE_PEER_NODE, O_RDONLY);
	double count;

	REQUIRE(!ioctl(fd, XE_PEER_IOC_START, &request));
	count = count_reads(sim, platform, fd, platform->report_size, each);
	close(fd);
	close(request.gpuperf_fd);
	sim_destroy(sim);
	return count;
}

static double count_mapped(struct sim *sim, const struct platform *platform, int fd)
{
	struct stream_map map = stream_map(fd);
	double least = INFINITY;

	for (int round = 0; round < ROUNDS; round++) {
		__u64 before = map.cursor->seq;
		struct gpuperf_run run;
		double start;

		sim_step(sim, platform->batch_ns);
		start = bench_wall_ns();
		/* This drains and is then refused. A flush would also run the model. */
		REQUIRE(read(fd, buffer, sizeof(buffer)) < 0 && errno == EBUSY);
		while (gpuperf_cursor_peek(&map.view, map.cursor, BATCH, &run))
			REQUIRE(gpuperf_cursor_take(&map.view, map.cursor, &run));
		least = fmin(least, (bench_wall_ns() - start) / (map.cursor->seq - before));
	}
	stream_unmap(&map);
	return least;
}

/* By read() of @each records, or with 0 by mmap. The reader's own call does the drain. */
static double count_ours(const struct platform *platform, size_t each)
{
	struct sim *sim = sim_create("%s,hold_timer=1,drop_irq=1", platform->model);
	struct gpuperf_config config = stream_config(sim, 0);
	double count;
	int fd;

	config.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	config.native_period = EXPONENT;
	config.ring_size = XE_PEER_RING_SIZE;
	fd = stream_start(sim, &config);
	count = each ? count_reads(sim, platform, fd, config.record_size, each) :
		       count_mapped(sim, platform, fd);
	close(fd);
	sim_destroy(sim);
	return count;
}

static void count_reports(const struct platform *platform)
{
	static const size_t batches[] = { BATCH + 8, 16, 1 };
	char name[64];

	for (size_t i = 0; i < sizeof(batches) / sizeof(*batches); i++) {
		double xe = count_xe(platform, batches[i]);

		snprintf(name, sizeof(name), i ? "icount_read_%zu_by_%zu" : "icount_read_%zu",
			 platform->report_size, batches[i]);
		bench_report(name, count_ours(platform, batches[i]), xe, NAN,
			     "instructions/report");
		if (i)
			continue;
		snprintf(name, sizeof(name), "icount_mmap_%zu", platform->report_size);
		bench_report(name, count_ours(platform, 0), xe, NAN, "instructions/report");
	}
}

static void count_ioctl(const char *name, int fd, unsigned long command, void *arg, __u32 size)
{
	double start;

	if (arg)
		*(__u32 *)arg = size;
	/* Let whoever copies the last result out finish first. */
	usleep(50000);
	start = bench_wall_ns();
	REQUIRE(!ioctl(fd, command, arg));
	bench_report(name, bench_wall_ns() - start, NAN, NAN, "instructions, the model's included");
}

#define COUNT(name, type) \
	count_ioctl("icount_ioctl_" #name, fd, GPUPERF_IOC_##name, &(struct type){}, \
		    sizeof(struct type))

static void count_ioctls(void)
{
	struct sim *sim = sim_create("dg2");
	struct gpuperf_config config = stream_config(sim, 0);
	int fd = sim_open(sim, 0);

	config.ring_size = 0;
	COUNT(DEVICE_INFO, gpuperf_device_info);
	COUNT(TOPOLOGY, gpuperf_topology);
	COUNT(UNIT_INFO, gpuperf_unit_info);
	COUNT(FORMAT_INFO, gpuperf_format_info);
	COUNT(CLOCK, gpuperf_clock_pair);
	count_ioctl("icount_ioctl_CONFIG", fd, GPUPERF_IOC_CONFIG, &config, sizeof(config));
	count_ioctl("icount_ioctl_START", fd, GPUPERF_IOC_START, NULL, 0);
	COUNT(ATTACH, gpuperf_attach);
	COUNT(GET_CONFIG, gpuperf_config);
	COUNT(MARKER, gpuperf_marker);
	count_ioctl("icount_ioctl_FLUSH", fd, GPUPERF_IOC_FLUSH, NULL, 0);
	COUNT(STATS, gpuperf_stats);
	count_ioctl("icount_ioctl_STOP", fd, GPUPERF_IOC_STOP, NULL, 0);
	close(fd);
	sim_destroy(sim);
}

int main(int argc, char **argv)
{
	static const struct platform platforms[] = {
		{ "dg2", 256, BATCH * 64 * SIM_SECOND / 38400000 },
		{ "lnl", 576, BATCH * 64 * SIM_SECOND / 19200000 },
	};

	/* The build leaves the module beside the folder of tests. */
	REQUIRE(!setenv("PROGRAM", argv[0], 1));
	REQUIRE(!system("insmod \"${PROGRAM%/tests/*}/peer/xe_peer.ko\""));
	memset(buffer, 1, sizeof(buffer));
	for (size_t i = 0; i < sizeof(platforms) / sizeof(*platforms); i++)
		count_reports(&platforms[i]);
	count_ioctls();
	REQUIRE(!system("rmmod xe_peer"));
	return 0;
}
