/* SPDX-License-Identifier: MIT */
#ifndef TOP_H
#define TOP_H

#include "cli.h"

#define HISTORY 256

/* One metric. A value that was not measured is NaN. */
struct gauge {
	const struct gpuperf_metric *metric;
	uint8_t state;
	double highest;			/* so far */
	double history[HISTORY];
};

#define USER_WIDTH 10

/* One process in the latest interval. Shares are percentages, and NaN if not measured. */
struct process_view {
	int pid;
	double busy;
	double engines[GPUPERF_ENGINES];
	double bytes;
	char user[USER_WIDTH + 1];
	char name[64];
	char cgroup[128];		/* the last part of its path */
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

	/* Only a drm unit has these. */
	struct process_view *processes;
	size_t nr_processes;
	uint32_t used_engines;		/* so far, a bit each */
	double unattributed;
	bool asleep;
};

struct top {
	struct gpuperf_source *source;
	uint64_t interval_ns;
	struct stream_view views[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_views;
	size_t scroll;
	bool changed;
};

/* top_processes.c */
void keep_processes(struct stream_view *view, const struct gpuperf_result *result);
bool is_worth_a_gauge(const struct stream_view *view, const struct gauge *gauge);

/* screen.c */
bool screen_open(void);
void screen_close(void);
void screen_draw(struct top *top);
/* Act on the keys that wait. Returns false if the user quits. */
bool screen_keys(struct top *top);

#endif /* TOP_H */
