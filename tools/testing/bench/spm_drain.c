// SPDX-License-Identifier: GPL-2.0-only
/*
 * The driver's own SPM drain on one core: a quarter of the largest hardware ring
 * at a time, into the largest slot area, with every slot watched for saturation.
 */
#include <stdlib.h>

#include <gpuperf/amd_ring.h>

#include "bench.h"
#include "spm/kernel.h"

#include "amd/ring.c" /* NOLINT(bugprone-suspicious-include) */

#define SLOT_BYTES	(128U << 20)
#define PASS_BYTES	(256U << 10)
#define TOTAL_BYTES	4e9
#define PERIOD		173
/* Twice what a Navi31 produces with the Full set at the default interval. */
#define LIMIT_NS_PER_KB	250

/* Only timestamps are written, so the rest of a sample is as cold as after DMA. */
static void produce(struct spm_ring *ring, u32 count)
{
	u64 timestamp = ring->last;
	u32 head = ring->tail;

	while (count--) {
		timestamp += PERIOD;
		*line_at(ring, head * ring->sample_size) = cpu_to_le64(timestamp);
		head = (head + 1) % ring->nr_samples;
	}
	*(__le32 *)ring->memory = htole32(head * ring->sample_size);
}

static double drain_all(struct spm_ring *ring, void *slots, u32 *offset)
{
	double began = bench_cpu_ns();
	struct gpuperf_poll poll;

	do {
		if (*offset > SLOT_BYTES - PASS_BYTES)
			*offset = 0;
		poll = (struct gpuperf_poll){
			.offset = *offset,
			.room = PASS_BYTES / ring->sample_size,
		};
		spm_ring_drain(ring, slots, &poll);
		if (!poll.ready || poll.gap)
			abort();
		*offset += poll.ready * ring->sample_size;
	} while (poll.more);
	bench_keep(slots);
	return bench_cpu_ns() - began;
}

static void measure(const char *name, u32 sample_size, void *memory, void *slots)
{
	static u64 watch[512];
	struct spm_ring ring = {
		.memory = memory,
		.watch = watch,
		.sample_size = sample_size,
		.nr_samples = (GPUPERF_SPM_BUFFER_SIZE - SPM_RING_OVERHEAD) / sample_size,
		.pointer_unit = 1,
		.overruns = true,
	};
	u32 count = ring.nr_samples / 4, offset = 0;
	double bytes = 0, ns = 0;

	for (size_t i = 1; i < sizeof(watch) / sizeof(*watch); i++)
		watch[i] = ~SLOTS_LOW_BITS;
	spm_ring_reset(&ring);
	while (bytes < TOTAL_BYTES) {
		produce(&ring, count);
		ns += drain_all(&ring, slots, &offset);
		bytes += (double)count * sample_size;
	}
	bench_report(name, ns / bytes * 1000, NAN, LIMIT_NS_PER_KB, "ns/kB");
}

int main(void)
{
	void *memory = aligned_alloc(4096, GPUPERF_SPM_BUFFER_SIZE + SLOT_BYTES);
	void *slots;

	if (!memory)
		return EXIT_FAILURE;
	slots = memset(memory + GPUPERF_SPM_BUFFER_SIZE, 1, SLOT_BYTES);
	measure("SPM drain, Navi31 Full (3392-byte samples)", 3392, memory, slots);
	measure("SPM drain, Navi31 Cache (1280-byte samples)", 1280, memory, slots);
	measure("SPM drain, 64-byte samples", 64, memory, slots);
	free(memory);
	return EXIT_SUCCESS;
}
