/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_RING_PRIVATE_H
#define GPUPERF_AMD_RING_PRIVATE_H

#include <linux/types.h>

struct gpuperf_poll;

#define SPM_LINE_SIZE		32
#define SPM_HEADER_SIZE		32
#define SPM_SPARE_SIZE		0x400
#define SPM_RING_OVERHEAD	(SPM_HEADER_SIZE + SPM_SPARE_SIZE)

/**
 * struct spm_ring - the ring that the RLC writes: a header, the samples, a spare
 * @memory: its kernel address
 * @watch: &spm_layout.watch
 * @sample_size: bytes in a sample
 * @slot_size: bytes from one to the next in the core's slots; at least as many
 * @nr_samples: samples in a lap
 * @pointer_unit: &spm_generation.pointer_unit
 * @overruns: &spm_chip.overruns
 * @tail: the next sample to take
 * @last: timestamp of the sample before @tail, or 0 before the first
 * @step: ticks between the two samples before @tail, or 0 if not known
 * @lapped: @tail and @last mean nothing until a place to go on from is found
 * @window_start: timestamp from which the period is being measured, or 0
 * @window: periods since then
 * @best_window: periods behind the latest measurement
 *
 * The caller sets the fields up to @overruns, then calls spm_ring_reset().
 */
struct spm_ring {
	void *memory;
	const u64 *watch;
	u32 sample_size;
	u32 slot_size;
	u32 nr_samples;
	u32 pointer_unit;
	bool overruns;
	u32 tail;
	u64 last;
	u64 step;
	bool lapped;
	u64 window_start;
	u32 window;
	u32 best_window;
};

/* Bytes of samples in a lap. */
static inline u32 spm_ring_bytes(const struct spm_ring *ring)
{
	return ring->nr_samples * ring->sample_size;
}

void spm_ring_reset(struct spm_ring *ring);
u32 spm_ring_pointer(const struct spm_ring *ring);
void spm_ring_drain(struct spm_ring *ring, void *slots, struct gpuperf_poll *poll);

#endif /* GPUPERF_AMD_RING_PRIVATE_H */
