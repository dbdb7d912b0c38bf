/* SPDX-License-Identifier: MIT */
/*
 * What a span counted, kept apart by time in bounded memory, so that the totals of a range can
 * be worked out later. Entries lie in the steps of a grid, which starts at the span's origin.
 * When they run out, the step doubles.
 */
#ifndef LIB_ANALYSIS_LEDGER_H
#define LIB_ANALYSIS_LEDGER_H

#include "stretch.h"

/* The stretches of one config, or the gaps of one kind, that end in one step. */
struct gp_ledger_entry {
	/* NULL for gaps. Only a gap that has an entry to itself starts in an earlier step. */
	struct gp_evaluator *evaluator;
	uint64_t start_ns;
	uint64_t end_ns;
	/* The time that was measured, or that the gaps took. */
	uint64_t ns;
	uint64_t not_counting_ns;
	/* The gaps have one of GP_ROUTINE_CAUSES. */
	bool routine;
	struct gp_sums sums;
};

/* It starts as zeros. Its times count from the origin. */
struct gp_ledger {
	uint64_t step_ns;
	struct gp_ledger_entry *entries;
	size_t nr_entries;
	size_t nr_sums;
};

int gp_ledger_add(struct gp_ledger *ledger, const struct gp_stretch *stretch, uint64_t origin_ns);

/* Free the entries, and leave it as it started. */
void gp_ledger_clear(struct gp_ledger *ledger);

#endif /* LIB_ANALYSIS_LEDGER_H */
