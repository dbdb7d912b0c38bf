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
	double wakeups_per_report;
	double accesses_per_report;
};

static struct meter meter;

static struct side open_side(bool xe, const char *model, __u32 exponent, __u32 threshold)
{
	struct gpuperf_config config = {
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.native_period = exponent,
		.ring_size = XE_PEER_RING_SIZE,
		.wakeup.threshold = threshold,
	};
	struct side side = { .gpu = native_create(model), .size = 256 };

	if (xe) {
		side.peer = xe_peer_start(native_host(side.gpu), exponent);
		xe_peer_start_timer(side.peer);
	} else {
		side.file = meter_stream(side.gpu, &config);
		side.size = config.record_size;
		side.report_offset = sizeof(struct gpuperf_record);
	}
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

static struct outcome run(bool xe, __u32 exponent, __u32 threshold, __u64 ns)
{
	struct side side = open_side(xe, "dg2", exponent, threshold);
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
		.wakeups_per_report = wakeups / native_get(side.gpu, "reports"),
		.accesses_per_report = (meter_accesses(side.gpu) - before) / reports,
	};

	if (xe)
		xe_peer_stop(side.peer);
	else
		native_close(side.file);
	native_destroy(side.gpu);
	return outcome;
}

int main(void)
{
	struct outcome ours = run(false, FAST_EXPONENT, 1, SECOND * 4 / 10);
	struct outcome xe = run(true, FAST_EXPONENT, 1, SECOND * 4 / 10);

	bench_report("latency_p99", ours.p99_us, xe.p99_us, xe.p99_us / 10, "us");
	bench_report("latency_wakeups", ours.wakeups_per_report, xe.wakeups_per_report, 1,
		     "wake-ups/report");

	/* So many reports take 5 ms, which is how often xe's timer looks. */
	ours = run(false, FAST_EXPONENT, 47, SECOND * 4 / 10);
	bench_report("latency_p99_equal_wakeups", ours.p99_us, xe.p99_us, NAN, "us");
	bench_report("wakeups_equal", ours.wakeups_per_second, xe.wakeups_per_second, NAN,
		     "wake-ups/s");

	ours = run(false, FAST_EXPONENT, 0, 10 * SECOND);
	xe = run(true, FAST_EXPONENT, 0, 10 * SECOND);
	bench_report("latency_p99_default", ours.p99_us, xe.p99_us, NAN, "us");
	bench_report("wakeups_default", ours.wakeups_per_report, xe.wakeups_per_report, NAN,
		     "wake-ups/report");
	bench_report("registers_default", ours.accesses_per_report, xe.accesses_per_report, NAN,
		     "accesses/report");

	ours = run(false, SLOW_EXPONENT, 0, 60 * SECOND);
	xe = run(true, SLOW_EXPONENT, 0, 60 * SECOND);
	bench_report("wakeups_slow", ours.wakeups_per_second, xe.wakeups_per_second,
		     xe.wakeups_per_second / 10, "wake-ups/s");
	bench_report("latency_p99_slow", ours.p99_us, xe.p99_us, NAN, "us");
	return 0;
}
