/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_STREAM_CLOCK_H
#define LIB_CAPTURE_STREAM_CLOCK_H

#include "rotation.h"

/* Spans go by the stream's CPU clock, which a simulator can hold still or run ahead. */
struct gp_stream_clock {
	struct gpuperf_clock_pair pair;	/* the last that could be read */
	bool pair_untold;
	uint64_t now_ns;		/* the stream's time at the last attempt */
	uint64_t host_ns;		/* this process's reading of the same kind of clock then */
	uint64_t due_ns;		/* when to read it again, on CLOCK_MONOTONIC */
};

/* Sets now_ns even if the GPU does not answer, and then returns why. */
int gp_stream_clock_read(struct gp_stream_clock *clock, const struct gp_rotation *rotation);
/* Set due_ns, for a request of this resolution and a span that ends at @end_ns. */
void gp_stream_clock_schedule(struct gp_stream_clock *clock, uint64_t resolution_ns,
			      uint64_t end_ns);

/* The unit's clock at @time_ns, given that it read @known_ticks at @known_ns. */
uint64_t gp_ticks_at(const struct gpuperf_unit_info *unit, uint64_t time_ns, uint64_t known_ticks,
		     uint64_t known_ns);

#endif /* LIB_CAPTURE_STREAM_CLOCK_H */
