/* SPDX-License-Identifier: MIT */
/* Summing stretches by owner and config, and evaluating the sums once. */
#ifndef LIB_ANALYSIS_TOTALS_H
#define LIB_ANALYSIS_TOTALS_H

#include "results.h"

struct gp_totals {
	/* Sorted by owner. */
	struct gp_owner_sums *owners;
	size_t nr_owners;
	uint64_t start_ns;
	uint64_t end_ns;
	/* Kept from one result to the next, for its arrays. */
	char *room;
	size_t room_size;
};

int gp_totals_add(struct gp_totals *totals, const struct gp_stretch *stretch);

/* These three are for totals of at most one owner. The first gives NULL if there is none. */
const struct gp_tally *gp_totals_tally(const struct gp_totals *totals);
/* Add what @next holds, which follows @totals in time, as if its stretches had been added. */
int gp_totals_append(struct gp_totals *totals, const struct gp_totals *next);
/* Put a copy of what @from holds in place of what @totals holds for @owner. */
int gp_totals_copy(struct gp_totals *totals, struct gp_owner owner, const struct gp_totals *from);

/* Set the rows of @result, and the values of the columns, until @totals is next used. */
int gp_totals_tabulate(struct gp_totals *totals, struct gp_results *results,
		       struct gpuperf_result *result);

/* Hand over a row for each owner, or one empty row, and start again. */
int gp_totals_deliver(struct gp_totals *totals, struct gp_results *results);
void gp_totals_release(struct gp_totals *totals);

#endif /* LIB_ANALYSIS_TOTALS_H */
