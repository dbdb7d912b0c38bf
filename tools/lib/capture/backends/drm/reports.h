/* SPDX-License-Identifier: MIT */
/* A refresh of a GPU's usage, as a report for the whole GPU and facts about its processes. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_REPORTS_H
#define LIB_CAPTURE_BACKENDS_DRM_REPORTS_H

#include "metrics/usage.h"
#include "usage.h"

struct gp_usage_record {
	struct gpuperf_record header;
	uint64_t counters[GP_USAGE_COUNTERS];	/* little-endian */
};

/* Records and facts wait here until they are read. It starts zeroed. */
struct gp_usage_reports {
	struct gp_usage_record *records;
	size_t nr_records;
	struct gpuperf_fact *facts;
	size_t nr_facts;
	/* Those that the last event holds, which must stay where they are. */
	struct gpuperf_fact *given;
	size_t nr_given;

	uint64_t counters[GP_USAGE_COUNTERS];
	/* As of the last report. Only the numbers hold. */
	struct gpuperf_usage before;
	uint64_t processes_busy_ns;
};

/* @time_ns is that of the refresh, on the stream's clock. */
int gp_usage_reports_add(struct gp_usage_reports *reports, const struct gp_usage *usage,
			 uint64_t time_ns);
/* Move out as many records as fit in @size bytes. Returns their count. */
size_t gp_usage_reports_take(struct gp_usage_reports *reports, void *records, size_t size);
/* As the back end's operation "facts". */
ssize_t gp_usage_reports_facts(struct gp_usage_reports *reports, uint64_t ticks, uint64_t time_ns,
			       const struct gpuperf_fact **facts);
void gp_usage_reports_release(struct gp_usage_reports *reports);

#endif /* LIB_CAPTURE_BACKENDS_DRM_REPORTS_H */
