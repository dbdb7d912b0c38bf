// SPDX-License-Identifier: GPL-2.0-only
/*
 * driver_regions MODEL FILE COUNT [PERIOD]: record COUNT regions of four threads on a native GPU.
 *
 * It runs on driver_cli's system calls, and the CPU's clock is the model's. For each name it
 * prints what the model did between the calls that began and ended its regions.
 */

#include <err.h>
#include <stdio.h>
#include <sys/param.h>

#include <gpuperf/gpuperf.h>
#include <gpuperf/mark.h>

#include "native/native.h"
#include "native/wrapped.h"

#define THREADS		4
#define EACH_NAME	4

static pthread_mutex_t model_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t all_threads;
static struct gpuperf_source *source;
static struct gpuperf_sink *recorder;
static struct native_gpu *gpu;
static unsigned long rounds;
static unsigned int seed = 1;

struct truth {
	__u64 ns;
	__u64 busy;
	__u64 least_busy;
	__u64 most_busy;
};

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	if (!gpu)
		return __real_clock_gettime(clock, time);
	*time = (struct timespec){
		(time_t)(native_now(gpu) / 1000000000), (long)(native_now(gpu) % 1000000000)
	};
	return 0;
}

static void check(int ret)
{
	if (ret < 0)
		errx(1, "%s", gpuperf_error());
}

static void record_events(int64_t timeout_ns)
{
	const struct gpuperf_event *event;
	int ret;

	while ((ret = gpuperf_source_next(source, timeout_ns, &event)) > 0)
		check(gpuperf_sink_add(recorder, event));
	check(ret == -EAGAIN ? 0 : ret);
}

/* Let some time pass, and begin @name, or else end *@region. */
static struct truth cross_edge(const char *name, uint64_t *region)
{
	struct truth now;

	pthread_mutex_lock(&model_lock);
	native_step(gpu, 10000 + rand_r(&seed) % 140000);
	if (name)
		*region = gpuperf_region_begin(name);
	else
		gpuperf_region_end(*region);
	now = (struct truth){ native_now(gpu), native_get(gpu, "busy_clocks") };
	pthread_mutex_unlock(&model_lock);
	return now;
}

/* While all four regions are open, one thread lets them grow long enough, and reads. */
static void meet_other_threads(void)
{
	if (pthread_barrier_wait(&all_threads)) {
		native_step(gpu, 250000);
		record_events(0);
	}
	pthread_barrier_wait(&all_threads);
}

static void *name_regions(void *number)
{
	for (unsigned long round = 0; round < rounds; round += EACH_NAME) {
		struct truth sum = { .least_busy = UINT64_MAX };
		char name[32];

		snprintf(name, sizeof(name), "%u.%lu", *(unsigned int *)number, round);
		for (int i = 0; i < EACH_NAME; i++) {
			uint64_t region;
			struct truth start = cross_edge(name, &region), end;

			meet_other_threads();
			end = cross_edge(NULL, &region);
			sum.ns += end.ns - start.ns;
			sum.busy += end.busy - start.busy;
			sum.least_busy = MIN(sum.least_busy, end.busy - start.busy);
			sum.most_busy = MAX(sum.most_busy, end.busy - start.busy);
		}
		printf("{\"region\":\"%s\",\"ns\":%llu,\"busy\":%llu,\"min\":%llu,\"max\":%llu}\n",
		       name, sum.ns, sum.busy, sum.least_busy, sum.most_busy);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	struct gpuperf_request request = {
		sizeof(request), GPUPERF_REQUEST_REGIONS, .metrics = "GpuBusy,GpuCoreClocks"
	};
	struct gpuperf_recorder_options file = { sizeof(file), .path = argv[1] };
	static unsigned int numbers[THREADS] = { 0, 1, 2, 3 };
	pthread_t threads[THREADS];
	const char *variable;

	if (argc < 3)
		errx(2, "usage: driver_regions MODEL FILE COUNT [PERIOD]");
	rounds = strtoul(argv[2], NULL, 10) / THREADS;
	check(argv[3] ? gpuperf_parse_duration(argv[3], &request.period_ns) : 0);
	gpu = wrapped_gpu();

	check(gpuperf_recorder_open(&file, &recorder));
	check(gpuperf_live_open(&request, &source));
	check(gpuperf_live_collect(source, &variable));
	putenv((char *)variable);
	native_step(gpu, 1000000);

	pthread_barrier_init(&all_threads, NULL, THREADS);
	for (int i = 0; i < THREADS; i++)
		if (pthread_create(&threads[i], NULL, name_regions, &numbers[i]))
			errx(1, "no thread");
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	native_step(gpu, 1000000);
	check(gpuperf_live_stop(source));
	record_events(1000000000);
	check(gpuperf_sink_finish(recorder));
	unsetenv(GPMARK_VARIABLE);
	gpuperf_sink_close(recorder);
	gpuperf_source_close(source);
	return 0;
}
