/* SPDX-License-Identifier: MIT */
/*
 * A trace says whose each guc_id is, but that a report's context id holds the guc_id is unproven.
 * So it is only a claim, until the time for which a process's contexts ran, by the reports, has
 * agreed with that process's engine time in fdinfo.
 *
 * The caller gives everything in order of time.
 */
#ifndef LIB_CAPTURE_NAMING_CLAIMS_H
#define LIB_CAPTURE_NAMING_CLAIMS_H

#include <gpuperf/source.h>

#include "queue_trace.h"

/* It starts zeroed. */
struct gp_claims {
	struct gp_claim *items;
	size_t count;
	struct gp_claimant *claimants;
	size_t nr_claimants;

	/* What has changed, as %GPUPERF_FACT_CONTEXT. The caller takes and clears them. */
	struct gpuperf_fact *news;
	size_t nr_news;
	/* Memory ran out or a limit was passed, so nothing here holds any more. */
	bool broken;
};

void gp_claims_release(struct gp_claims *claims);
void gp_claims_clear_news(struct gp_claims *claims);

void gp_claims_add_use(struct gp_claims *claims, const struct gp_queue_use *use);
/* By the reports, the context with this id ran for @ns up to @end_ns, and @goes_on or not. */
void gp_claims_add_run(struct gp_claims *claims, uint32_t id, uint64_t ns, uint64_t end_ns,
		       bool goes_on);
/* Take a fact of the drm unit. */
void gp_claims_add_fact(struct gp_claims *claims, const struct gpuperf_fact *fact);
/* All of a reading of fdinfo has been added. @whole: no report since the last one is missing. */
void gp_claims_judge(struct gp_claims *claims, uint64_t time_ns, bool whole);
/* Take back every name. */
void gp_claims_withdraw(struct gp_claims *claims, uint64_t time_ns);

#endif /* LIB_CAPTURE_NAMING_CLAIMS_H */
