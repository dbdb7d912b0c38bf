// SPDX-License-Identifier: MIT
/*
 * Each run has a live source of its own, so that it is measured just as a lone run would be.
 * A sink takes one source, so later runs' events are given the first run's samplings.
 */

#include <string.h>

#include "run.h"

static bool is_same_sampling(const struct gpuperf_sampling *a, const struct gpuperf_sampling *b)
{
	return a->gpu->index == b->gpu->index && a->unit->id == b->unit->id &&
	       a->gpu->info->device_id == b->gpu->info->device_id && a->stream == b->stream &&
	       a->format->id == b->format->id && a->format->report_size == b->format->report_size &&
	       a->period_ns == b->period_ns && !strcmp(a->label, b->label);
}

static int keep_sampling(struct repeats *repeats, const struct gpuperf_sampling *sampling)
{
	const struct gpuperf_sampling **samplings =
		(const struct gpuperf_sampling **)reallocarray((void *)repeats->samplings,
							       repeats->nr_samplings + 1,
							       sizeof(*samplings));

	if (!samplings)
		return -fail("out of memory");
	repeats->samplings = samplings;
	samplings[repeats->nr_samplings++] = sampling;
	return 1;
}

int repeats_translate(struct repeats *repeats, const struct gpuperf_event **event)
{
	const struct gpuperf_sampling *sampling = (*event)->sampling;
	bool announces = (*event)->type == GPUPERF_EVENT_SAMPLING;

	if (!repeats->wanted)
		return 1;
	if (announces && !repeats->done)
		return keep_sampling(repeats, sampling);
	if (sampling->id >= repeats->nr_samplings ||
	    (announces && !is_same_sampling(sampling, repeats->samplings[sampling->id])))
		return -fail("run %u cannot sample %s %s as the first did, so the runs end here",
			     repeats->done + 1, gpuperf_gpu_title(sampling->gpu).text,
			     sampling->unit->name);
	if (announces)
		return 0;

	repeats->event = **event;
	repeats->event.sampling = repeats->samplings[sampling->id];
	if (repeats->event.type == GPUPERF_EVENT_BEGIN)
		repeats->event.tag = repeats->done + 1;
	*event = &repeats->event;
	return 1;
}

bool repeats_said(const struct repeats *repeats, const char *notice)
{
	for (size_t i = 0; repeats->first && gpuperf_source_notice(repeats->first, i); i++)
		if (!strcmp(gpuperf_source_notice(repeats->first, i), notice))
			return true;
	return false;
}

void repeats_end_run(struct repeats *repeats, struct gpuperf_source *source)
{
	if (repeats->done++) {
		gpuperf_source_close(source);
		return;
	}
	gpuperf_live_release(source);
	repeats->first = source;
}

void repeats_free(struct repeats *repeats)
{
	gpuperf_source_close(repeats->first);
	free((void *)repeats->samplings);
}
