/* SPDX-License-Identifier: MIT */
/* Weaving the regions and markers of other programs into a live source's events. */
#ifndef LIB_CAPTURE_COLLECTOR_H
#define LIB_CAPTURE_COLLECTOR_H

#include <stdbool.h>
#include <time.h>

#include <gpuperf/source.h>

#include "base/notices.h"

struct gp_collector;

int gp_collector_open(clockid_t clock, size_t nr_streams, struct gp_notices *notices,
		      struct gp_collector **collector);
void gp_collector_close(struct gp_collector *collector);

/* The line that a program needs in its environment. */
const char *gp_collector_variable(const struct gp_collector *collector);

/*
 * Returns the stream that @event is for, whose sampling the caller sets, or -1 if there is no
 * more to tell. The three calls below may be made only then.
 */
int gp_collector_next(struct gp_collector *collector, struct gpuperf_event *event);

/* Take what has been marked so far, to keep the buffer from filling. */
void gp_collector_poll(struct gp_collector *collector);

/* The same, for a sampler's new @event. Returns true if that must wait, and keeps it. */
bool gp_collector_hold(struct gp_collector *collector, size_t stream,
		       const struct gpuperf_event *event);

enum gp_release { GP_NOTHING_HELD, GP_STILL_HELD, GP_RELEASED };

/* Give back the stream's event, unless there is more to tell before it. */
enum gp_release gp_collector_release(struct gp_collector *collector, size_t stream,
				     struct gpuperf_event *event);

/* Add notices of all that was dropped. */
void gp_collector_tell_drops(const struct gp_collector *collector);

#endif /* LIB_CAPTURE_COLLECTOR_H */
