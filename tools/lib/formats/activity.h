/* SPDX-License-Identifier: MIT */
/* Who was active when on a stream, for the formats that draw lanes. */
#ifndef LIB_FORMATS_ACTIVITY_H
#define LIB_FORMATS_ACTIVITY_H

#include "sink.h"

enum gp_activity_kind {
	GP_ACTIVITY_CONTEXT,
	GP_ACTIVITY_PROCESS,
	GP_ACTIVITY_REGION,
};

/* It lies within the sink's time range. */
struct gp_activity {
	enum gp_activity_kind kind;
	const char *name;
	uint64_t start_ns;
	uint64_t end_ns;
	/* A process's engine time. The others are active throughout. */
	uint64_t active_ns;
	/* A region's place among the others. */
	const struct gpuperf_fact *region;
	/* If not NULL, this is no activity, but tells whose the context is from now on. */
	const char *owner;
};

struct gp_process_name {
	uint32_t id;
	char text[48];
};

struct gp_activities {
	/* Set these three, and leave the rest zero. */
	struct gpuperf_sink *sink;
	int (*take)(const struct gp_activity *activity, void *data);
	void *data;

	/* Splits the time by context, while the unit's reports allow it. */
	struct gpuperf_analysis *contexts;
	bool no_contexts;
	/* The context that is running, and since when. */
	uint32_t context;
	uint64_t run_start_ns;
	uint64_t run_end_ns;

	/* The sink's time range, once the span has begun. */
	uint64_t from_ns;
	uint64_t to_ns;
	/* The time that the usage facts in hand cover, and the processes' names, sorted by id. */
	uint64_t usage_ns;
	struct gp_process_name *names;
	size_t nr_names;
};

int gp_activities_feed(struct gp_activities *activities, const struct gpuperf_event *event);
int gp_activities_flush(struct gp_activities *activities);
void gp_activities_release(struct gp_activities *activities);

#endif /* LIB_FORMATS_ACTIVITY_H */
