// SPDX-License-Identifier: GPL-2.0-only
/*
 * Instructions for each report and each ioctl, in a real kernel, beside xe.
 * Under QEMU's instruction counter, one nanosecond is one instruction.
 *
 * vm: --icount
 */

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "lib/stream.h"
#include "upstream/peer/xe.h"

#define BATCH		4096
/* More than a lap of the ring, by when all of it has been mapped. */
#define ROUNDS		10
#define EXPONENT	5
#define MAX_READERS	8

static char buffer[(BATCH + 8) * 640];

struct platform {
	const char *model;
	size_t report_size;
	__u64 batch_ns;
};

static int meter_fd;

static struct sim *metered_gpu(const char *model, const char *settings)
{
	struct sim *sim = sim_create("%s%s", model, settings);
	struct xe_peer_request request = { sim_open(sim, 0) };

	REQUIRE(!ioctl(meter_fd, XE_PEER_IOC_METER, &request));
	close(request.gpuperf_fd);
	return sim;
}

static double count_start(void)
{
	ioctl(meter_fd, XE_PEER_IOC_MODEL_COST);
	return bench_wall_ns();
}

/* The instructions since @start, less those of the model's registers. */
static double count_since(double start)
{
	double end = bench_wall_ns();

	return end - start - ioctl(meter_fd, XE_PEER_IOC_MODEL_COST);
}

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
		start = count_start();
		do {
			got = read(fd, buffer, each * size);
			bytes += got > 0 ? got : 0;
		} while (got == each * size && bytes < BATCH * size);
		REQUIRE(bytes);
		least = fmin(least, count_since(start) * size / bytes);
	}
	return least;
}

static double count_xe(const struct platform *platform, size_t each)
{
	struct sim *sim = metered_gpu(platform->model, "");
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

/* This drains and is then refused. A flush would also run the model. */
static void drain(int mapped_fd)
{
	REQUIRE(read(mapped_fd, buffer, sizeof(buffer)) < 0 && errno == EBUSY);
}

static void take_all(const struct stream_map *map)
{
	struct gpuperf_run run;

	while (gpuperf_cursor_peek(&map->view, map->cursor, BATCH, &run))
		REQUIRE(gpuperf_cursor_take(&map->view, map->cursor, &run));
}

static double count_mapped(struct sim *sim, const struct platform *platform, int fd)
{
	struct stream_map map = stream_map(fd);
	double least = INFINITY;

	for (int round = 0; round < ROUNDS; round++) {
		__u64 before = map.cursor->seq;
		double start;

		sim_step(sim, platform->batch_ns);
		start = count_start();
		drain(fd);
		take_all(&map);
		least = fmin(least, count_since(start) / (map.cursor->seq - before));
	}
	stream_unmap(&map);
	return least;
}

/* Only a reader's own call drains it. */
static struct sim *start_ours(const struct platform *platform, struct gpuperf_config *config,
			      int *fd)
{
	struct sim *sim = metered_gpu(platform->model, ",hold_timer=1,drop_irq=1");

	*config = stream_config(sim, 0);
	config->flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	config->native_period = EXPONENT;
	config->ring_size = XE_PEER_RING_SIZE;
	config->wakeup.threshold = BATCH / 2;
	*fd = stream_start(sim, config);
	return sim;
}

/* By read() of @each records, or with 0 by mmap. */
static double count_ours(const struct platform *platform, size_t each)
{
	struct gpuperf_config config;
	int fd;
	struct sim *sim = start_ours(platform, &config, &fd);
	double count = each ? count_reads(sim, platform, fd, config.record_size, each) :
			      count_mapped(sim, platform, fd);

	close(fd);
	sim_destroy(sim);
	return count;
}

/* At this priority it runs as soon as it is woken, and so within the count. */
static void *sleeper(void *file)
{
	struct pollfd ready = { *(int *)file, POLLIN };
	struct stream_map map = stream_map(ready.fd);

	REQUIRE(!pthread_setschedparam(pthread_self(), SCHED_FIFO, &(struct sched_param){ 1 }));
	while (poll(&ready, 1, -1) == 1 && ready.revents == POLLIN)
		take_all(&map);
	stream_unmap(&map);
	return NULL;
}

/* By mmap, with @readers that each sleep in poll(), and one more that drains. */
static double count_sleepers(const struct platform *platform, int readers)
{
	struct gpuperf_config config;
	pthread_t threads[MAX_READERS];
	int fds[MAX_READERS], fd;
	struct sim *sim = start_ours(platform, &config, &fd);
	double count;

	for (int i = 0; i < readers; i++) {
		fds[i] = stream_configure(sim, &config);
		REQUIRE(!pthread_create(&threads[i], NULL, sleeper, &fds[i]));
	}
	usleep(50000);
	count = count_mapped(sim, platform, fd);

	for (int i = 0; i < readers; i++) {
		REQUIRE(stream_stats(fds[i]).delivered >= ROUNDS * (BATCH - 1));
		REQUIRE(!ioctl(fds[i], GPUPERF_IOC_STOP));
		pthread_join(threads[i], NULL);
		close(fds[i]);
	}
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
	start = count_start();
	REQUIRE(!ioctl(fd, command, arg));
	bench_report(name, count_since(start), NAN, NAN, "instructions");
}

#define COUNT(name, type) \
	count_ioctl("icount_ioctl_" #name, fd, GPUPERF_IOC_##name, &(struct type){}, \
		    sizeof(struct type))

static void count_ioctls(void)
{
	struct sim *sim = metered_gpu("dg2", "");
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
	meter_fd = open(XE_PEER_NODE, O_RDONLY);
	memset(buffer, 1, sizeof(buffer));
	for (size_t i = 0; i < sizeof(platforms) / sizeof(*platforms); i++)
		count_reports(&platforms[i]);
	bench_report("icount_readers_8", count_sleepers(&platforms[0], MAX_READERS),
		     count_sleepers(&platforms[0], 1), NAN,
		     "instructions/report; the peer is one reader");
	count_ioctls();
	close(meter_fd);
	REQUIRE(!system("rmmod xe_peer"));
	return 0;
}
