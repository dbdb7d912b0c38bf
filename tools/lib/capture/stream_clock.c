// SPDX-License-Identifier: MIT
/* The present time on a stream's clock, also while its GPU sleeps or after it has gone. */

#include <sys/param.h>

#include "base/clock.h"
#include "stream_clock.h"

/* The clock is read once in each resolution, within these bounds, and when the span should end. */
#define SHORTEST_WAIT_NS (100 * NS_PER_MS)
#define LONGEST_WAIT_NS NS_PER_S
#define RETRY_NS (2 * NS_PER_MS)

int gp_stream_clock_read(struct gp_stream_clock *clock, const struct gp_rotation *rotation)
{
	const struct gp_backend *backend = rotation->device->backend;
	uint32_t kind = MIN(rotation->reading->sampling.clock, GPUPERF_CLOCK_MONOTONIC_RAW);
	struct gpuperf_clock_pair pair = { .unit = rotation->unit->id, .clock = kind };
	int ret = backend->clock(rotation->device, &pair);
	uint64_t host_ns = gp_clock_ns(gp_clock_id(kind));
	struct gpuperf_stats stats;

	if (!ret)
		clock->pair = pair;
	clock->pair_untold = !ret;

	/* Once the GPU is gone, time runs on from that moment at the pace of our own clock. */
	clock->now_ns = pair.time_ns ?: clock->now_ns + host_ns - clock->host_ns;
	clock->host_ns = host_ns;
	if (!pair.time_ns && !backend->statistics(rotation->stream, &stats))
		clock->now_ns = MAX(clock->now_ns, stats.state_ns);
	return ret;
}

void gp_stream_clock_schedule(struct gp_stream_clock *clock, uint64_t resolution_ns,
			      uint64_t end_ns)
{
	uint64_t wait = MAX(resolution_ns ?: UINT64_MAX, SHORTEST_WAIT_NS);
	uint64_t left = end_ns - MIN(end_ns, clock->now_ns);

	wait = MIN(wait, LONGEST_WAIT_NS);
	clock->due_ns = gp_clock_ns(CLOCK_MONOTONIC) + MIN(wait, MAX(left, RETRY_NS));
}

uint64_t gp_ticks_at(const struct gpuperf_unit_info *unit, uint64_t time_ns, uint64_t known_ticks,
		     uint64_t known_ns)
{
	__int128_t later_ns = (__int128_t)time_ns - known_ns;
	__int128_t ticks = known_ticks + later_ns * unit->tick_hz / NS_PER_S;

	return MAX(ticks, 0);
}
