/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Times the driver on a native GPU. The model's own time is left out, and what
 * the GPU writes is flushed from the cache, as real hardware leaves it.
 */
#ifndef BENCH_METER_H
#define BENCH_METER_H

#include <assert.h>
#include <stdlib.h>
#include <x86intrin.h>

#include "bench.h"
#include "native/native.h"

#define METER_MAX_SAMPLES	4096
#define METER_LINE		64

struct meter {
	__u64 started;
	__u64 entered;
	double samples[METER_MAX_SAMPLES];
	size_t count;
};

static inline __u64 meter_cycles(void)
{
	__u64 cycles;

	_mm_lfence();
	cycles = __rdtsc();
	_mm_lfence();
	return cycles;
}

static inline double meter_ns_per_cycle(void)
{
	static double ratio;

	if (!ratio) {
		double start = bench_wall_ns(), end;
		__u64 cycles = meter_cycles();

		do {
			end = bench_wall_ns();
		} while (end - start < 2e7);
		ratio = (end - start) / (meter_cycles() - cycles);
	}
	return ratio;
}

/* What lies outside the two readings around the model: as much as lies between any two. */
static inline __u64 meter_overhead(void)
{
	static __u64 least = -1;

	if (least != -1ULL)
		return least;

	for (int i = 0; i < 1000; i++) {
		__u64 start = meter_cycles(), cycles = meter_cycles() - start;

		least = cycles < least ? cycles : least;
	}
	return least;
}

static inline void meter_flush(void *data, void *bytes, size_t size)
{
	for (size_t at = 0; at < size; at += METER_LINE)
		_mm_clflush((char *)bytes + at);
}

static inline void meter_model(void *data, bool entering)
{
	struct meter *meter = data;

	if (entering)
		meter->entered = meter_cycles();
	else
		meter->started += meter_cycles() - meter->entered + meter_overhead();
}

static inline struct native_gpu *meter_gpu(struct meter *meter, const char *spec)
{
	struct native_gpu *gpu = native_create(spec);

	meter->count = 0;
	meter_overhead();
	native_hook(gpu, &(struct native_hooks){ meter, .dma = meter_flush, .model = meter_model });
	return gpu;
}

static inline void meter_start(struct meter *meter)
{
	_mm_mfence();
	meter->started = meter_cycles();
}

/* The time since meter_start(). */
static inline double meter_ns(const struct meter *meter)
{
	__s64 cycles = meter_cycles() - meter->started;

	return fmax(cycles, 0) * meter_ns_per_cycle();
}

/* One sample: that time, shared among @items. */
static inline void meter_stop(struct meter *meter, double items)
{
	double ns = meter_ns(meter);

	assert(items > 0 && meter->count < METER_MAX_SAMPLES);
	meter->samples[meter->count++] = ns / items;
}

static inline int meter_compare(const void *a, const void *b)
{
	const double *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* The sample at this @fraction of the way from least to most. The meter starts afresh. */
static inline double meter_quantile(struct meter *meter, double fraction)
{
	size_t count = meter->count;

	assert(count);
	meter->count = 0;
	qsort(meter->samples, count, sizeof(*meter->samples), meter_compare);
	return meter->samples[(size_t)(fraction * (count - 1))];
}

static inline double meter_median(struct meter *meter)
{
	return meter_quantile(meter, 0.5);
}

static inline __u64 meter_accesses(struct native_gpu *gpu)
{
	return native_get(gpu, "reads") + native_get(gpu, "writes");
}

/* Configure and start timer reports on an OA unit. */
static inline struct file *meter_stream(struct native_gpu *gpu, struct gpuperf_config *config)
{
	struct file *file = native_open(gpu);

	config->size = sizeof(*config);
	config->flags |= GPUPERF_CONFIG_NO_CONTEXT_REPORTS;
	if (native_ioctl(file, GPUPERF_IOC_CONFIG, config) ||
	    native_ioctl(file, GPUPERF_IOC_START, NULL))
		abort();
	return file;
}

#endif /* BENCH_METER_H */
