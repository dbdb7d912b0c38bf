// SPDX-License-Identifier: MIT
/*
 * From DG2 on, only a report of a context switch says whether its id is valid,
 * and an idle GPU repeats the last id. So at a stream's start and after missing
 * reports, an id proves nothing until the next switch, unless the GPU is busy.
 */

#include <gpuperf/intel_platforms.h>

#include "contexts.h"
#include "metrics/set.h"

#define TRIGGER_SHIFT	19

/* Drivers put this in place of an id that the hardware marked as not valid. */
#define NO_CONTEXT	UINT32_MAX

_Static_assert(GPUPERF_INTEL_REPORT_MMIO >> TRIGGER_SHIFT == GPUPERF_TRIGGER_MARKER,
	       "the trigger bits are the hardware's, shifted down");

unsigned int gp_report_trigger(const struct gp_evaluator *evaluator, const uint8_t *report)
{
	unsigned int others;

	if (evaluator->id_offset < 0)
		return GPUPERF_TRIGGER_TIMER;

	/* The marker's own bit may belong to a clock ratio, so go by the lack of another cause. */
	others = gp_load(report + evaluator->id_offset, 4) >> TRIGGER_SHIFT &
		 (GPUPERF_TRIGGER_MARKER - 1);
	return others ?: GPUPERF_TRIGGER_MARKER;
}

static uint32_t context_mask(const struct gpuperf_gpu *gpu)
{
	for (size_t i = 0; i < gpu->nr_properties; i++)
		if (gpu->properties[i].id == GPUPERF_PROP_CONTEXT_MASK)
			return gpu->properties[i].value;
	return UINT32_MAX;
}

static int compile_busy_time(struct gp_evaluator *evaluator)
{
	const struct gpuperf_set *set = evaluator->sampling->set;
	int index = gp_set_lookup(set, "GpuBusy"), node;

	if (index < 0)
		index = gp_set_lookup(set, "GPU_BUSY");
	if (index < 0)
		return 0;

	node = gp_compile_counter(&evaluator->program, set->counters[index], GPUPERF_ALL_INSTANCES);
	node = gp_node_convert(&evaluator->program, node, true);
	if (node >= 0 && node != GP_ABSENT)
		evaluator->busy_node = node;
	return node < 0 ? node : 0;
}

int gp_contexts_prepare(struct gp_evaluator *evaluator)
{
	const struct gpuperf_sampling *sampling = evaluator->sampling;
	const struct gpuperf_device_info *info = sampling->gpu->info;
	const struct gpuperf_intel_die *die = gpuperf_intel_die(info->device_id);

	if (!(sampling->unit->flags & GPUPERF_UNIT_CONTEXTS) || evaluator->stall ||
	    evaluator->id_offset < 0 || evaluator->context_offset < 0)
		return gp_fail(EOPNOTSUPP,
			       "unit %.32s of %.32s has no context ids, so it cannot be split by context; only Intel's oag can, which request.units chooses",
			       sampling->unit->name, info->platform);

	evaluator->context_mask = context_mask(sampling->gpu);
	if (!evaluator->context_mask)
		return gp_fail(EOPNOTSUPP,
			       "%.32s cannot be split by context: under execlists a context gets a new id each time that it runs; boot with i915.enable_guc=3",
			       info->platform);

	evaluator->busy_node = -1;
	evaluator->valid_on_switch = die && gpuperf_intel_platform(die)->context_valid_on_switch;
	return evaluator->valid_on_switch && sampling->set ? compile_busy_time(evaluator) : 0;
}

bool gp_contexts_step(struct gp_contexts *contexts, const struct gp_evaluator *evaluator,
		      const uint8_t *report)
{
	uint32_t word = gp_load(report + evaluator->context_offset, 4);
	unsigned int trigger = gp_report_trigger(evaluator, report);
	struct gp_contexts before = *contexts, next = {
		.owner.kind = GPUPERF_OWNER_IDLE,
		.id = word & evaluator->context_mask,
	};

	/* A marker has its tag where the id would be. */
	if (evaluator->valid_on_switch && trigger == GPUPERF_TRIGGER_MARKER)
		return false;

	if (evaluator->valid_on_switch && word == NO_CONTEXT) {
		next.id = before.id;
	} else if (!evaluator->valid_on_switch || (trigger & GPUPERF_TRIGGER_CONTEXT)) {
		if (gp_load(report + evaluator->id_offset, 4) & GPUPERF_INTEL_REPORT_CONTEXT_VALID)
			next.owner = (struct gp_owner){ GPUPERF_OWNER_CONTEXT, next.id };
	} else if (before.owner.kind != GPUPERF_OWNER_UNKNOWN && next.id == before.id) {
		next = before;
	} else {
		next.owner.kind = GPUPERF_OWNER_UNKNOWN;
		next.suspected = true;
	}

	*contexts = next;
	return next.owner.kind != before.owner.kind || next.id != before.id ||
	       next.suspected != before.suspected;
}

void gp_contexts_confirm(struct gp_contexts *contexts, uint32_t suspect,
			 struct gp_stretch *stretch)
{
	const struct gp_evaluator *evaluator = stretch->evaluator;
	const struct gp_number *busy;

	if (evaluator->busy_node < 0)
		return;

	gp_stretch_evaluate(stretch);
	busy = &evaluator->numbers[evaluator->busy_node];
	if (busy->state != GPUPERF_VALUE_EXACT || !(busy->real > 0))
		return;

	stretch->owner = (struct gp_owner){ GPUPERF_OWNER_CONTEXT, suspect };
	if (contexts->suspected && contexts->id == suspect)
		*contexts = (struct gp_contexts){ stretch->owner, suspect };
}
