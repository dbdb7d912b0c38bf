/* SPDX-License-Identifier: MIT */
#ifndef LIB_ANALYSIS_WORDS_H
#define LIB_ANALYSIS_WORDS_H

#include <gpuperf/source.h>
#include <gpuperf/text.h>

/* Of a metric with %GPUPERF_METRIC_MAY_BE_LOW. */
#define GP_MAY_BE_LOW	"may be low"
#define GP_WHY_LOW	"these counters miss work on compute queues, and on GFX12 compute shaders"

/* Such as "gpuperf0 dg2 oag (simulated)". */
struct gpuperf_text gp_stream_title(const struct gpuperf_sampling *sampling);

#endif /* LIB_ANALYSIS_WORDS_H */
