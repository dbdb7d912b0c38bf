/* SPDX-License-Identifier: MIT */
/* The account of a stream's time. Every result is a sum of the stretches that it makes. */
#ifndef LIB_ANALYSIS_ACCOUNT_H
#define LIB_ANALYSIS_ACCOUNT_H

#include "contexts.h"
#include "intervals.h"

struct gp_account {
	struct gp_intervals intervals;
	/* A span has begun, and the stretches so far cover it up to @until_ns. */
	bool begun;
	uint64_t until_ns;
	/* The span has a stretch, so its start can no longer move. */
	bool charged;

	/* The span's latest report: its config, or NULL before the first, and its bytes. */
	struct gp_evaluator *evaluator;
	uint8_t *report;
	size_t report_room;
	uint64_t time_ns;
	uint64_t ticks;
	/* The mean length of the reports in the latest stretch that had a count; 0 before one. */
	uint64_t step_ns;
	struct gp_contexts contexts;

	/*
	 * Loss and gaps since the latest report. The counts leave out what stretches already
	 * hold.
	 */
	struct gp_loss loss;
	/* Those of the gap's causes that were told since its last stretch. */
	uint16_t new_causes;
	/* A stretch holds part of that loss, so no count may start from the latest report. */
	bool broken;
};

/*
 * Take an event of the stream, whose config has @evaluator. A stream with no BEGIN
 * counts its intervals from *@origin_ns, which its source's first report sets.
 */
int gp_account_feed(struct gp_account *account, struct gp_evaluator *evaluator,
		    const struct gpuperf_event *event, uint64_t *origin_ns);
int gp_account_flush(struct gp_account *account, struct gp_evaluator *evaluator);
void gp_account_release(struct gp_account *account);

#endif /* LIB_ANALYSIS_ACCOUNT_H */
