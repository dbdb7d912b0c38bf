/* SPDX-License-Identifier: MIT */
#ifndef LIB_ANALYSIS_ANALYSIS_H
#define LIB_ANALYSIS_ANALYSIS_H

#include "results.h"

/* Call it before the first event. */
void gp_analysis_watch(struct gpuperf_analysis *analysis, struct gp_watcher watcher);

/* As gpuperf_analysis_flush(), without the notices of loss, for a caller that never ends. */
int gp_analysis_deliver(struct gpuperf_analysis *analysis);

/*
 * Fails unless each metric of the query is in a set of @analysis or of @other, or is
 * @excused. Those two may be NULL.
 */
int gp_analysis_find_metrics(const struct gpuperf_analysis *analysis,
			     const struct gpuperf_analysis *other,
			     bool (*excused)(const char *name));

/* Whether a sampling is only beside another, for processes that the query does not ask for. */
bool gp_analysis_passes_over(const struct gpuperf_analysis *analysis,
			     const struct gpuperf_sampling *sampling);

#endif /* LIB_ANALYSIS_ANALYSIS_H */
