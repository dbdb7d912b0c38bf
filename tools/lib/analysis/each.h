/* SPDX-License-Identifier: MIT */
/* A row for each report, evaluated a column at a time. */
#ifndef LIB_ANALYSIS_EACH_H
#define LIB_ANALYSIS_EACH_H

#include "results.h"

/* Call on a finished evaluator. A stretch may then have up to its height in reports. */
int gp_each_prepare(struct gp_evaluator *evaluator);
int gp_each_deliver(const struct gp_stretch *stretch, struct gp_results *results);

#endif /* LIB_ANALYSIS_EACH_H */
