/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Telling which OA reports have reached memory.
 */
#ifndef GPUPERF_INTEL_LANDING_H
#define GPUPERF_INTEL_LANDING_H

#include "core/backend.h"

/**
 * struct intel_landing - an OA ring, as the CPU sees it
 * @slots: its memory
 * @wrap: offsets count modulo this
 * @report_size: bytes in a report
 * @timestamp: offset of the low timestamp word in a report
 * @mark: offset in a report of the word that shows that all of it has landed
 * @mark_stride: bytes between marks, or 0 if the ring is not marked
 * @next: offset of the first report not yet handed over
 * @unmarked: bytes just before @next that hold reports, and so no marks
 * @last_timestamp: that of the last report handed over
 * @has_last: there has been one
 */
struct intel_landing {
	void *slots;
	u32 wrap;
	u32 report_size;
	u32 timestamp;
	u32 mark;
	u32 mark_stride;
	u32 next;
	u32 unmarked;
	u32 last_timestamp;
	bool has_last;
};

void intel_landing_init(struct intel_landing *ring, const struct gpuperf_unit_config *config,
			const struct gpuperf_buffer *buffer);
void intel_landing_start(struct intel_landing *ring);
void intel_landing_poll(struct intel_landing *ring, u32 tail, struct gpuperf_poll *poll);
void intel_landing_release(struct intel_landing *ring, u32 offset);

/* Bytes from @from forward to @to. */
static inline u32 intel_landing_distance(const struct intel_landing *ring, u32 from, u32 to)
{
	return to >= from ? to - from : to + ring->wrap - from;
}

#endif /* GPUPERF_INTEL_LANDING_H */
