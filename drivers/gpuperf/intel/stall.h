/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * EU stall sampling.
 */
#ifndef GPUPERF_INTEL_STALL_H
#define GPUPERF_INTEL_STALL_H

#include "ggtt.h"

/* Sizes of one XeCore's buffer. */
#define INTEL_STALL_MIN_BUFFER	SZ_128K
#define INTEL_STALL_MAX_BUFFER	SZ_512K

#define INTEL_STALL_RECORD_SIZE	64

/**
 * struct intel_stall - a tile's stall sampler
 * @tile: its tile
 * @map: the buffers in the GGTT, one for each XeCore up to the last. It has
 *	their memory from the first open on
 * @records: how many records each holds
 * @base: %STALL_BASE as we write it
 * @clock_high: for intel_clock_read()
 * @rate: the open stream's sampling rate
 * @slots: its ring
 * @running: it was started, and has not been seen to stop
 * @interrupted: at the last stop, its programming was no longer ours
 * @next_core: where the next poll begins, so that a short ring starves no XeCore
 * @read: how far each XeCore's buffer has been read, counting modulo twice @records
 * @returned: each XeCore's read pointer, which may lag behind @read
 */
struct intel_stall {
	struct intel_tile *tile;
	struct intel_mapping *map;
	u32 records;
	u32 base;
	u32 clock_high;
	u32 rate;
	void *slots;
	bool running;
	bool interrupted;
	unsigned int next_core;
	u16 read[INTEL_MAX_CORES];
	u16 returned[INTEL_MAX_CORES];
};

/* stall_unit.c */
unsigned int intel_stall_cores(const struct intel_tile *tile);
bool intel_stall_allowed(const struct intel_gpu *gpu);
int intel_stall_add(struct intel_tile *tile, struct intel_range range);
void intel_stall_remove(struct intel_stall *stall);

/* stall_stream.c */
int intel_stall_claim(struct intel_stall *stall, struct gpuperf_refusal *why);
int intel_stall_start(void *data, struct gpuperf_refusal *why);
int intel_stall_stop(void *data, struct gpuperf_refusal *why);
void intel_stall_poll(void *data, struct gpuperf_poll *poll);

#endif /* GPUPERF_INTEL_STALL_H */
