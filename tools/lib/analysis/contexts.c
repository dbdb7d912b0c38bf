// SPDX-License-Identifier: MIT
/* What an Intel report's header says: why it was written, and who runs after it. */

#include <gpuperf/intel_platforms.h>

#include "track.h"

#define TRIGGER_SHIFT	19

/* Drivers put this in place of an id that the hardware marked as not valid. */
#define NO_CONTEXT	UINT32_MAX

_Static_assert(GPUPERF_INTEL_REPORT_MMIO >> TRIGGER_SHIFT == GPUPERF_TRIGGER_MARKER,
	       "the trigger bits are the hardware's, shifted down");

unsigned int gp_report_trigger(const struct gp_lane *lane, const uint8_t *report)
{
	unsigned int others;

	if (lane->id_offset < 0)
		return GPUPERF_TRIGGER_TIMER;

	/* The marker's own bit may belong to a clock ratio, so go by the lack of another cause. */
	others = gp_load(report + lane->id_offset, 4) >> TRIGGER_SHIFT &
		 (GPUPERF_TRIGGER_MARKER - 1);
	return others ?: GPUPERF_TRIGGER_MARKER;
}

bool gp_valid_on_switch(const struct gpuperf_gpu *gpu)
{
	const struct gpuperf_intel_die *die = gpuperf_intel_die(gpu->info->device_id);

	return die && gpuperf_intel_platform(die)->context_valid_on_switch;
}

static bool is_running(const struct gp_contexts *contexts, const struct gp_lane *lane,
		       const uint8_t *report, uint32_t id)
{
	if (id == NO_CONTEXT && lane->valid_on_switch)
		return false;
	if (!lane->valid_on_switch || (gp_report_trigger(lane, report) & GPUPERF_TRIGGER_CONTEXT))
		return gp_load(report + lane->id_offset, 4) & GPUPERF_INTEL_REPORT_CONTEXT_VALID;

	/* Between switches the bit is always clear, and only the id can tell. */
	if (contexts->owner.kind == GPUPERF_OWNER_CONTEXT && id == contexts->owner.context)
		return true;
	return id && (contexts->owner.kind != GPUPERF_OWNER_IDLE || id != contexts->stale);
}

bool gp_contexts_step(struct gp_contexts *contexts, const struct gp_lane *lane,
		      const uint8_t *report)
{
	uint32_t id = gp_load(report + lane->context_offset, 4);
	struct gp_owner before = contexts->owner;

	/* A marker has its tag where the id would be. */
	if (lane->valid_on_switch &&
	    gp_report_trigger(lane, report) == GPUPERF_TRIGGER_MARKER)
		return false;

	if (is_running(contexts, lane, report, id)) {
		contexts->owner = (struct gp_owner){ GPUPERF_OWNER_CONTEXT, id };
	} else {
		contexts->owner = (struct gp_owner){ GPUPERF_OWNER_IDLE, 0 };
		contexts->stale = id;
	}
	return before.kind != contexts->owner.kind || before.context != contexts->owner.context;
}
