// SPDX-License-Identifier: GPL-2.0-only
/*
 * Delivery latency, CPU wake-ups and register accesses, beside xe. These depend
 * on when each driver looks, not on the CPU, so the model's clock measures them.
 */

#include "meter.h"
#include "upstream/peer/xe.h"

#define SECOND		1000000000ULL
/* On dg2 these give 106.7 us and 109 ms. */
#define FAST_EXPONENT	11
#define SLOW_EXPONENT	21
#define TICK_NS		(1e9 / 38.4e6)

/* One reader of one driver. */
struct side {
	struct native_gpu *gpu;
	struct xe_peer *peer;
	struct file *file;
	size_t size;
	size_t report_offset;
};

struct outcome {
	double p99_us;
	double wakeups_per_second;
	double accesses_per_report;
};

static struct meter meter;

/* A @threshold of 0 is the default. */
static struct side open_ours(__u32 exponent, __u32 threshold)
{
	struct gpuperf_config config = {
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.native_period = exponent,
		.ring_size = XE_PEER_RING_SIZE,
		.wakeup.threshold = threshold,
	};
	struct side side = { native_create("dg2"), .report_offset = sizeof(struct gpuperf_record) };

	side.file = meter_stream(side.gpu, &config);
	side.size = config.record_size;
	return side;
}

static struct side open_peer(__u32 exponent, __u64 poll_ns)
{
	struct side side = { native_create("dg2"), .size = 256 };

	side.peer = xe_peer_start(native_host(side.gpu), exponent);
	xe_peer_start_timer(side.peer, poll_ns);
	return side;
}

/* Read what poll() announces, and note each report's age. Returns how many there were. */
static size_t collect(const struct side *side)
{
	static __u32 buffer[1 << 18];
	__u32 now = native_get(side->gpu, "timestamp");
	long got = 0;

	if (side->peer && xe_peer_readable(side->peer))
		got = xe_peer_read(side->peer, buffer, sizeof(buffer));
	if (side->file && native_readable(side->file))
		got = native_read(side->file, buffer, sizeof(buffer));
	assert(got >= 0);

	for (long at = 0; at < got && meter.count < METER_MAX_SAMPLES; at += side->size)
		meter.samples[meter.count++] = (now - buffer[(at + side->report_offset) / 4 + 1]) *
					       TICK_NS / 1000;
	return got / side->size;
}

static struct outcome run(const struct side side, __u64 ns)
{
	__u64 end = native_now(side.gpu) + ns, before = meter_accesses(side.gpu);
	double wakeups = 0, reports = 0;
	struct outcome outcome;

	while (native_now(side.gpu) < end) {
		wakeups += native_next(side.gpu, end - native_now(side.gpu));
		reports += collect(&side);
	}
	outcome = (struct outcome){
		.p99_us = meter_quantile(&meter, 0.99),
		.wakeups_per_second = wakeups * SECOND / ns,
		.accesses_per_report = (meter_accesses(side.gpu) - before) / reports,
	};

	if (side.peer)
		xe_peer_stop(side.peer);
	else
		native_close(side.file);
	native_destroy(side.gpu);
	return outcome;
}

static void compare(const char *setting, struct outcome ours, struct outcome peer)
{
	char name[64];

	snprintf(name, sizeof(name), "latency_p99_%s", setting);
	bench_report(name, ours.p99_us, peer.p99_us, NAN, "us");
	snprintf(name, sizeof(name), "wakeups_%s", setting);
	bench_report(name, ours.wakeups_per_second, peer.wakeups_per_second, NAN, "wake-ups/s");
}

/* Wake the reader for @reports, and have the peer poll as often. */
static void at_equal_wakeups(const char *setting, __u32 reports, __u64 poll_ns)
{
	struct outcome ours = run(open_ours(FAST_EXPONENT, reports), SECOND * 4 / 10);

	compare(setting, ours, run(open_peer(FAST_EXPONENT, poll_ns), SECOND * 4 / 10));
}

int main(void)
{
	struct outcome ours = run(open_ours(FAST_EXPONENT, 0), 10 * SECOND);
	struct outcome xe = run(open_peer(FAST_EXPONENT, 0), 10 * SECOND);

	compare("default", ours, xe);
	bench_report("registers_default", ours.accesses_per_report, xe.accesses_per_report, NAN,
		     "accesses/report");
	compare("poll_100ms", ours, run(open_peer(FAST_EXPONENT, SECOND / 10), 10 * SECOND));
	at_equal_wakeups("poll_5ms", 47, 0);
	at_equal_wakeups("poll_1ms", 9, SECOND / 1000);
	/* This is the shortest that i915 allows. */
	at_equal_wakeups("poll_100us", 1, SECOND / 10000);

	ours = run(open_ours(SLOW_EXPONENT, 0), 60 * SECOND);
	compare("slow", ours, run(open_peer(SLOW_EXPONENT, 0), 60 * SECOND));
	return 0;
}
