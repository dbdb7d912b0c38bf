/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What every benchmark shares: clocks, and one JSON line for each result.
 *
 * "make bench" runs a program called guest_* as root in the stock kernel's guest,
 * one called pci_* likewise with a PCI dg2, and any other natively. It runs
 * once for each comment line that starts "vm:", which gives the guest more options.
 */
#ifndef BENCH_H
#define BENCH_H

#include <math.h>
#include <stdio.h>
#include <time.h>

static inline double bench_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

static inline double bench_wall_ns(void)
{
	return bench_clock_ns(CLOCK_MONOTONIC);
}

static inline double bench_cpu_ns(void)
{
	return bench_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* Make the compiler believe that the memory at @data is used. */
static inline void bench_keep(const void *data)
{
	asm volatile("" : : "r"(data) : "memory");
}

static inline void bench_field(const char *key, double value)
{
	if (isfinite(value))
		printf(", \"%s\": %.6g", key, value);
	else
		printf(", \"%s\": null", key);
}

/*
 * Print one result. Every figure is a cost in @unit, so lower is better. @peer is
 * what another tool costs, @machine the least that this machine could, and @goal
 * the most that we aim for; each may be NAN. @name and @unit hold no quote or backslash.
 */
static inline void bench_report_bound(const char *name, double ours, double peer, double machine,
				      double goal, const char *unit)
{
	printf("{\"name\": \"%s\", \"unit\": \"%s\"", name, unit);
	bench_field("ours", ours);
	bench_field("peer", peer);
	bench_field("machine", machine);
	bench_field("goal", goal);
	bench_field("ratio", peer / ours);
	puts("}");
	fflush(stdout);
}

static inline void bench_report(const char *name, double ours, double peer, double goal,
				const char *unit)
{
	bench_report_bound(name, ours, peer, NAN, goal, unit);
}

#endif
