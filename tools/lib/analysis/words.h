/* SPDX-License-Identifier: MIT */
#ifndef LIB_ANALYSIS_WORDS_H
#define LIB_ANALYSIS_WORDS_H

#include <gpuperf/source.h>
#include <gpuperf/text.h>

/* Such as "gpuperf0 dg2 oag (simulated)". */
struct gpuperf_text gp_stream_title(const struct gpuperf_sampling *sampling);

#endif /* LIB_ANALYSIS_WORDS_H */
