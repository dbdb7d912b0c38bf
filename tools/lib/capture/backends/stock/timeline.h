/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_BACKENDS_STOCK_TIMELINE_H
#define LIB_CAPTURE_BACKENDS_STOCK_TIMELINE_H

#include <stdbool.h>
#include <stddef.h>

#include <linux/gpuperf.h>

#include "base/report_clock.h"

/* Where a stream's raw reports lie in time, and the gaps between them. It starts zeroed. */
struct gp_timeline {
	/* Set by the stream. */
	uint32_t report_size;
	uint32_t timestamp_offset;
	uint64_t period_ns;		/* 0 for stall records */
	uint32_t generation;
	uint16_t gap;			/* the causes that the next report will show */

	struct gp_report_clock clock;
	uint64_t error_ns;		/* of the latest reading of the GPU's clock */
	uint64_t now_ticks;		/* no report is later */
	uint64_t drop_until;		/* hardware dropped reports somewhere before this tick */
	bool drop_found;
	uint64_t switch_from;		/* between these ticks, the config was being changed */
	uint64_t switch_until;

	uint64_t reports;
	uint64_t first_ticks;
	uint64_t gaps;
	uint64_t missed;
};

/* The unit is about to start with an empty ring, and the clock has just been read. */
void gp_timeline_start(struct gp_timeline *line, uint64_t tick_hz,
		       const struct gpuperf_clock_pair *now);
/* Take a new reading. Returns false, and ignores it, if the GPU's clock has jumped. */
bool gp_timeline_correlate(struct gp_timeline *line, const struct gpuperf_clock_pair *now);
/* The driver told of loss, in a read that began at @time_ns. Correlate first. */
void gp_timeline_lose(struct gp_timeline *line, uint16_t causes, uint64_t time_ns);

/*
 * Make records of @count reports that lie @stride apart, and return how many. Those may be in
 * the same buffer, if no record would end after its own report. A report that cannot have
 * been taken since the last ends the run, and sets @sound to false.
 */
size_t gp_timeline_add(struct gp_timeline *line, const uint8_t *reports, size_t stride,
		       size_t count, void *records, bool *sound);
/* The same for stall records, which have no time and take @time_ns. */
void gp_timeline_add_stalls(struct gp_timeline *line, const uint8_t *reports, size_t count,
			    void *records, uint64_t time_ns);

/* An estimate of the reports that were due since the last, up to @time_ns. */
uint64_t gp_timeline_due(const struct gp_timeline *line, uint64_t time_ns);

#endif /* LIB_CAPTURE_BACKENDS_STOCK_TIMELINE_H */
