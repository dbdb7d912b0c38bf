/* SPDX-License-Identifier: MIT */
#ifndef LIB_COLLECTOR_COLLECTOR_H
#define LIB_COLLECTOR_COLLECTOR_H

#include <regex.h>

#include <gpuperf/collector.h>
#include <gpuperf/device.h>
#include <gpuperf/monitor.h>

#include "base/error.h"
#include "base/notices.h"
#include "formats/prometheus/exposition.h"

/* A GPU's counters. They outlive each source, so that no series falls. */
struct gp_counters {
	struct gpuperf_source *source;
	struct gpuperf_analysis *analysis;
	/* Notices of the two that have been passed on. */
	size_t source_notices;
	size_t analysis_notices;
	struct gp_counted_unit *units;
	/* The units that were asked for, and whether some of them do not run. */
	size_t nr_units;
	bool partial;
	/* When to try again, and how long the last wait was. */
	uint64_t retry_ns;
	uint64_t patience_ns;
	/* A failure is told once, however often it recurs. */
	char failure[512];
};

/* A GPU that is here or has been, known by its address. */
struct gp_watched_gpu {
	struct gpuperf_collector *collector;
	/* As first seen, so that its labels never change. */
	struct gpuperf_device_info info;
	struct gp_group group;

	/* From the latest search. */
	bool present;
	bool seen;
	bool has_node;
	unsigned int index;
	/* Counters were asked for, and it has some. */
	bool wanted;
	char driver[GPUPERF_NAME_SIZE];
	/* It is there, but its node could not be opened. */
	bool unreadable;

	/* NULL if it never had a graphics driver. */
	const struct gpuperf_usage *usage;
	struct gpuperf_usage last_usage;
	struct gp_group usage_group;
	struct gp_cgroup *cgroups;

	struct gp_counters counters;
};

struct gpuperf_collector {
	bool counts;
	struct gpuperf_request request;
	int epoll_fd;
	struct gpuperf_monitor *monitor;
	uint64_t now_ns;

	struct gp_watched_gpu *gpus[GPUPERF_MAX_DEVICES];
	size_t nr_gpus;
	/* When GPUs were last searched for, and when the nodes had then last changed. */
	uint64_t searched_ns;
	struct timespec node_times[2];

	size_t nr_cgroups;
	regex_t container_pattern;
	regex_t pod_pattern;

	struct gp_exposition exposition;
	struct gp_writer text;
	struct gp_notices notices;
	size_t notices_taken;
};

/* gpus.c */

/* Bring the list up to date, if anything may have changed. */
int gp_search_gpus(struct gpuperf_collector *collector);
void gp_free_watched_gpu(struct gp_watched_gpu *gpu);

/* usage.c */

void gp_expose_usage(struct gp_watched_gpu *gpu);

/* cgroups.c */

int gp_cgroups_init(struct gpuperf_collector *collector);
void gp_expose_cgroups(struct gp_watched_gpu *gpu);
void gp_cgroups_release(struct gp_watched_gpu *gpu);

/* counters.c */

/* End an interval; or start, if they are wanted and it is time to try. */
void gp_counters_refresh(struct gp_watched_gpu *gpu);
void gp_counters_drain(struct gp_watched_gpu *gpu);
/* The next refresh starts them again at once. */
void gp_counters_stop(struct gp_watched_gpu *gpu);
void gp_counters_release(struct gp_watched_gpu *gpu);

#endif /* LIB_COLLECTOR_COLLECTOR_H */
