/* SPDX-License-Identifier: MIT */
#ifndef LIB_ANALYSIS_ANALYSIS_H
#define LIB_ANALYSIS_ANALYSIS_H

#include <gpuperf/analysis.h>

/* Fails unless each metric of the query is in a set of @analysis, or of @other if there is one. */
int gp_analysis_find_metrics(const struct gpuperf_analysis *analysis,
			     const struct gpuperf_analysis *other);

#endif /* LIB_ANALYSIS_ANALYSIS_H */
