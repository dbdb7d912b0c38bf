// SPDX-License-Identifier: GPL-2.0-only
/* What a call of <gpuperf/mark.h> costs a program, and what gpuperf then spends on it. */

#include <err.h>

#include <gpuperf/error.h>
#include <gpuperf/mark.h>

#include "bench.h"
#include "capture/collector.h"

/* They fit the buffer, so that none is dropped. */
#define REGIONS	20000
#define ROUNDS	25

static double time_calls(void)
{
	double start = bench_cpu_ns();

	for (int i = 0; i < REGIONS; i++) {
		GPUPERF_REGION("a region's name");

		bench_keep(&i);
	}
	return (bench_cpu_ns() - start) / (2 * REGIONS);
}

static double time_collector(struct gp_collector *collector)
{
	double start = bench_cpu_ns();
	struct gpuperf_event event;
	int facts = 0;

	gp_collector_poll(collector);
	while (gp_collector_next(collector, &event) >= 0)
		facts += (int)event.count;
	if (facts != 2 * REGIONS)
		errx(1, "%d of %d calls reached gpuperf", facts, 2 * REGIONS);
	return (bench_cpu_ns() - start) / facts;
}

int main(void)
{
	double alone = INFINITY, profiled = INFINITY, collected = INFINITY;
	struct gp_notices notices = {};
	struct gp_collector *collector;

	unsetenv(GPMARK_VARIABLE);
	for (int round = 0; round < ROUNDS; round++)
		alone = fmin(alone, time_calls());

	if (gp_collector_open(CLOCK_MONOTONIC, 1, &notices, &collector))
		errx(1, "%s", gpuperf_error());
	putenv((char *)gp_collector_variable(collector));
	gpmark_mapping = NULL;
	for (int round = 0; round < ROUNDS; round++) {
		profiled = fmin(profiled, time_calls());
		collected = fmin(collected, time_collector(collector));
	}

	bench_report("region_call_alone", alone, NAN, 3, "ns/call");
	bench_report("region_call_profiled", profiled, NAN, 150, "ns/call");
	bench_report("region_call_collected", collected, NAN, NAN, "ns/call, in gpuperf");
	return 0;
}
