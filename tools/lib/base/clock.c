// SPDX-License-Identifier: MIT
/* Reading the CPU's clocks, and waiting. */

#include <linux/gpuperf.h>

#include "clock.h"
#include "error.h"

clockid_t gp_clock_id(uint32_t clock)
{
	if (clock == GPUPERF_CLOCK_MONOTONIC)
		return CLOCK_MONOTONIC;
	return clock == GPUPERF_CLOCK_BOOTTIME ? CLOCK_BOOTTIME : CLOCK_MONOTONIC_RAW;
}

uint64_t gp_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int gp_poll(struct pollfd *fds, size_t count, int64_t timeout_ns)
{
	struct timespec timeout = { timeout_ns / (long)NS_PER_S, timeout_ns % (long)NS_PER_S };
	int ready = ppoll(fds, count, timeout_ns < 0 ? NULL : &timeout, NULL);

	return ready < 0 ? gp_fail(errno, "cannot wait for reports: %m") : ready;
}
