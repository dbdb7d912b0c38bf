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

/* Hand over a row for each owner, or one empty row, and start again. */
int gp_totals_deliver(struct gp_totals *totals, struct gp_results *results);
void gp_totals_release(struct gp_totals *totals);

#endif /* LIB_ANALYSIS_TOTALS_H */
