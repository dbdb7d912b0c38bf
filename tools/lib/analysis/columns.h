/* SPDX-License-Identifier: MIT */
/* Which metrics a stream's results show, and which configs supply each. */
#ifndef LIB_ANALYSIS_COLUMNS_H
#define LIB_ANALYSIS_COLUMNS_H

#include "base/names.h"
#include "evaluator.h"

struct gp_columns {
	struct gpuperf_column *items;
	size_t count;
	/* The indices of the items, sorted by symbol. */
	int *by_symbol;
};

/* Bind the metrics that @names lists, or all if it lists none, and add the columns they need. */
int gp_columns_bind(struct gp_columns *columns, struct gp_evaluator *evaluator,
		    const struct gp_names *names, bool per_instance);
void gp_columns_release(struct gp_columns *columns);

#endif /* LIB_ANALYSIS_COLUMNS_H */
