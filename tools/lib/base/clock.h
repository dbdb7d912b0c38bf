/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_CLOCK_H
#define LIB_BASE_CLOCK_H

#include <poll.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_MS 1000000ULL
#define NS_PER_S 1000000000ULL

/* The system's id of an enum gpuperf_cpu_clock. */
clockid_t gp_clock_id(uint32_t clock);
uint64_t gp_clock_ns(clockid_t clock);

/* ppoll() in nanoseconds. Returns the count of ready files, or a negative errno. */
int gp_poll(struct pollfd *fds, size_t count, int64_t timeout_ns);

#endif /* LIB_BASE_CLOCK_H */
