/* SPDX-License-Identifier: MIT */
/* Which metrics a stream's results show, and which configs supply each. */
#ifndef LIB_ANALYSIS_COLUMNS_H
#define LIB_ANALYSIS_COLUMNS_H

#include "base/names.h"
#include "evaluator.h"

struct gp_columns {
	struct gpuperf_column *items;
	size_t count;
	/* The first items are not shown, but are a summary's basis: none, or %GP_BASIS. */
	size_t nr_basis;
	/* A tsearch() tree of the others, by symbol. */
	void *by_symbol;
};

/*
 * Bind the metrics that @names lists, or the set's own if it lists none, and add the
 * columns that they need. @flags are the query's.
 */
int gp_columns_bind(struct gp_columns *columns, struct gp_evaluator *evaluator,
		    const struct gp_names *names, uint32_t flags);
void gp_columns_show(const struct gp_columns *columns, struct gpuperf_result *result);
void gp_columns_release(struct gp_columns *columns);

static inline double gp_column_real(const struct gpuperf_column *column, size_t row)
{
	return column->metric->flags & GPUPERF_METRIC_REAL ? column->values[row].real :
							     (double)column->values[row].integer;
}

#endif /* LIB_ANALYSIS_COLUMNS_H */
