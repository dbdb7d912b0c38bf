/* SPDX-License-Identifier: MIT */
#ifndef TOP_H
#define TOP_H

#include "cli.h"

#define HISTORY 256

/* One metric. A value that was not measured is NaN. */
struct gauge {
	const struct gpuperf_metric *metric;
	bool saturated;
	double history[HISTORY];
};

/* One unit. */
struct stream_view {
	const struct gpuperf_sampling *sampling;
	struct gauge *gauges;
	size_t nr_gauges;
	size_t intervals;		/* so far; interval n is at n % HISTORY */
	bool lossy[HISTORY];
	uint64_t reports;
	uint64_t lost;
	uint64_t problems;
	uint32_t state;
};

struct top {
	struct gpuperf_source *source;
	uint64_t interval_ns;
	struct stream_view views[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_views;
	size_t scroll;
	bool changed;
};

/* screen.c */
bool screen_open(void);
void screen_close(void);
void screen_draw(struct top *top);
/* Act on the keys that wait. Returns false if the user quits. */
bool screen_keys(struct top *top);

#endif /* TOP_H */
