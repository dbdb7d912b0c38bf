/* SPDX-License-Identifier: MIT */
/* What to try after a verdict. */
#ifndef LIB_ANALYSIS_ADVICE_H
#define LIB_ANALYSIS_ADVICE_H

#include <stdbool.h>

#include <gpuperf/summary.h>

/* Fill in the next set and the advice for the summary's limit, or for @missing figures. */
void gp_advise(const struct gpuperf_result *result, bool missing, struct gpuperf_summary *summary);

#endif /* LIB_ANALYSIS_ADVICE_H */
