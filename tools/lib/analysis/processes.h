/* SPDX-License-Identifier: MIT */
/* Rows for processes, from the facts that come with the drm unit's reports. */
#ifndef LIB_ANALYSIS_PROCESSES_H
#define LIB_ANALYSIS_PROCESSES_H

#include "results.h"

struct gp_processes;

/* @results must outlive it. Returns NULL without memory. */
struct gp_processes *gp_processes_new(const struct gp_results *results);
void gp_processes_free(struct gp_processes *processes);

/* Take a FACTS event. The stream's stretches so far reach to @until_ns. */
int gp_processes_feed(struct gp_processes *processes, const struct gpuperf_event *event,
		      uint64_t until_ns);

/*
 * Follow the one row of @result with one for each process, and one for the unattributed rest.
 * What it then points to lasts until the next call.
 */
int gp_processes_add_rows(struct gp_processes *processes, struct gpuperf_result *result);

#endif /* LIB_ANALYSIS_PROCESSES_H */
