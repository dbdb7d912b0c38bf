/* SPDX-License-Identifier: MIT */
/* The processes behind one stream's contexts, as its facts have named them. */
#ifndef LIB_ANALYSIS_CONTEXT_NAMES_H
#define LIB_ANALYSIS_CONTEXT_NAMES_H

#include <gpuperf/analysis.h>

/* It starts zeroed. */
struct gp_context_names {
	/* A search tree, by context. */
	void *tree;
	size_t count;
	const struct gpuperf_process **of_rows;
};

int gp_context_names_feed(struct gp_context_names *names, const struct gpuperf_event *event);
/* Set result->context_processes, which lasts until the next call of either function. */
int gp_context_names_apply(struct gp_context_names *names, struct gpuperf_result *result);
void gp_context_names_release(struct gp_context_names *names);

#endif /* LIB_ANALYSIS_CONTEXT_NAMES_H */
