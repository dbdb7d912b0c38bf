/* SPDX-License-Identifier: MIT */
/* What an Intel report's header says: why it was written, and who runs after it. */
#ifndef LIB_ANALYSIS_CONTEXTS_H
#define LIB_ANALYSIS_CONTEXTS_H

#include "stretch.h"

/* Which context runs, as far as the reports so far tell. */
struct gp_contexts {
	struct gp_owner owner;
	/* The id in the latest report, which goes on after its context has left. */
	uint32_t id;
	/* The owner is unknown, but no context other than @id can be running. */
	bool suspected;
};

/* Call between starting and finishing an evaluator. Refuses a unit that cannot tell contexts. */
int gp_contexts_prepare(struct gp_evaluator *evaluator);

/* Take a report into account. Returns whether the owner, or the suspected one, changed. */
bool gp_contexts_step(struct gp_contexts *contexts, const struct gp_evaluator *evaluator,
		      const uint8_t *report);

/* If the GPU was busy in a measured stretch, give it to the context that was suspected in it. */
void gp_contexts_confirm(struct gp_contexts *contexts, uint32_t suspect,
			 struct gp_stretch *stretch);

unsigned int gp_report_trigger(const struct gp_evaluator *evaluator, const uint8_t *report);

#endif /* LIB_ANALYSIS_CONTEXTS_H */
