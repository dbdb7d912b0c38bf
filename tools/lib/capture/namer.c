// SPDX-License-Identifier: MIT
/* Putting context switches, uses of queues and readings of fdinfo in order of time. */

#include "base/array.h"
#include "base/clock.h"
#include "base/intel_gpu.h"
#include "metrics/variables.h"
#include "namer.h"
#include "naming/claims.h"

/* Of each kind, while they wait for the others to catch up. */
#define MAX_WAITING (1U << 20)

enum { IDLE = UINT32_MAX };

struct context_switch {
	uint64_t time_ns;
	uint32_t id;			/* of the context that runs from then on */
	bool after_gap;
};

struct gp_namer {
	const struct gp_rotation *rotation;
	struct gp_queue_trace *trace;	/* NULL once it has given up */
	struct gp_claims claims;
	bool news_given;

	/* The latest sampling of the unit, and the time up to which its reports have come. */
	const struct gpuperf_sampling *sampling;
	uint64_t reported_ns;

	struct context_switch *switches;
	size_t nr_switches;
	struct gp_queue_use *uses;
	size_t nr_uses;
	struct gpuperf_fact *facts;
	size_t nr_facts;

	/* Where the claims have got to. */
	struct context_switch running;
	bool whole;
};

struct gp_namer *gp_namer_new(const struct gp_rotation *rotation)
{
	const struct gp_card *card = &rotation->device->card;
	struct gp_namer *namer;

	if (!(rotation->request->flags & GPUPERF_REQUEST_NAME_CONTEXTS) ||
	    strcmp(card->driver, "xe") != 0 || rotation->unit->id != GPUPERF_UNIT_OAG)
		return NULL;
	namer = calloc(1, sizeof(*namer));
	if (!namer)
		return NULL;

	namer->rotation = rotation;
	namer->running.id = IDLE;
	namer->trace = gp_queue_trace_open(card->address,
					   gp_clock_id(rotation->reading->sampling.clock));
	if (!namer->trace) {
		free(namer);
		return NULL;
	}
	rotation->device->units[rotation->unit->index].flags |= GPUPERF_UNIT_NAMED_CONTEXTS;
	return namer;
}

/* Drop the first @count items of an array. */
#define drop_first(array, total, count) ({ \
	size_t *total_ = (total), count_ = (count); \
	__auto_type array_ = (array); \
	*total_ -= count_; \
	if (count_) \
		memmove(array_, array_ + count_, *total_ * sizeof(*array_)); \
})

static void drop_facts(struct gp_namer *namer, size_t count)
{
	for (size_t i = 0; i < count; i++)
		free((void *)namer->facts[i].text);
	drop_first(namer->facts, &namer->nr_facts, count);
}

void gp_namer_free(struct gp_namer *namer)
{
	if (!namer)
		return;
	gp_queue_trace_close(namer->trace);
	gp_claims_release(&namer->claims);
	drop_facts(namer, namer->nr_facts);
	free(namer->facts);
	free(namer->uses);
	free(namer->switches);
	free(namer);
}

static bool add_switch(struct gp_namer *namer, struct context_switch next)
{
	if (namer->nr_switches == MAX_WAITING || !gp_extend(&namer->switches, namer->nr_switches))
		return false;
	namer->switches[namer->nr_switches++] = next;
	return true;
}

static bool keep_switches(struct gp_namer *namer, const struct gpuperf_event *event)
{
	const struct gpuperf_field *field =
		gp_format_field(event->sampling->format, GPUPERF_FIELD_CONTEXT, 0);
	const uint8_t *report = event->reports;
	bool kept = field;

	/* The time before the first report is like a gap. */
	if (kept && (event->gap || event->lost || !namer->reported_ns))
		kept = add_switch(namer, (struct context_switch){ namer->reported_ns, IDLE }) &&
		       (!event->count || add_switch(namer, (struct context_switch){
				event->time_ns[0], IDLE, true,
		       }));

	for (size_t i = 0; i < event->count; i++, report += event->stride) {
		uint32_t flags = *(const uint32_t *)report, id;

		if (!(flags & GPUPERF_INTEL_REPORT_CONTEXT_SWITCH) || !kept)
			continue;
		id = *(const uint32_t *)(report + field->bit_offset / 8) & GP_GUC_CONTEXT_MASK;
		kept = add_switch(namer, (struct context_switch){
			event->time_ns[i], flags & GPUPERF_INTEL_REPORT_CONTEXT_VALID ? id : IDLE,
		});
	}
	if (event->count)
		namer->reported_ns = event->time_ns[event->count - 1];
	return kept;
}

static bool keep_facts(struct gp_namer *namer, const struct gpuperf_event *event)
{
	for (size_t i = 0; i < event->count; i++) {
		struct gpuperf_fact fact = event->facts[i];

		if (namer->nr_facts == MAX_WAITING || !gp_extend(&namer->facts, namer->nr_facts))
			return false;
		fact.text = fact.kind == GPUPERF_FACT_PROCESS ? strdup(fact.text ?: "") : NULL;
		namer->facts[namer->nr_facts++] = fact;
	}
	return true;
}

/* Count the running context's time up to @end_ns, for whoever has its id by then. */
static void count_run(struct gp_namer *namer, size_t *uses_taken, uint64_t end_ns, bool goes_on)
{
	struct context_switch *running = &namer->running;

	while (*uses_taken < namer->nr_uses && namer->uses[*uses_taken].time_ns <= end_ns)
		gp_claims_add_use(&namer->claims, &namer->uses[(*uses_taken)++]);
	if (running->id != IDLE && end_ns >= running->time_ns)
		gp_claims_add_run(&namer->claims, running->id, end_ns - running->time_ns, end_ns,
				  goes_on);
	running->time_ns = end_ns;
}

static void count_runs_until(struct gp_namer *namer, uint64_t time_ns)
{
	size_t uses = 0, i;

	for (i = 0; i < namer->nr_switches && namer->switches[i].time_ns <= time_ns; i++) {
		count_run(namer, &uses, namer->switches[i].time_ns, false);
		namer->running = namer->switches[i];
		namer->whole &= !namer->running.after_gap;
	}
	count_run(namer, &uses, time_ns, true);
	drop_first(namer->switches, &namer->nr_switches, i);
	drop_first(namer->uses, &namer->nr_uses, uses);
}

/* The facts of one reading share its time. */
static void judge_readings(struct gp_namer *namer)
{
	while (namer->nr_facts && namer->facts->time_ns <= namer->reported_ns) {
		uint64_t time_ns = namer->facts->time_ns;
		size_t count = 0;
		bool in_gap;

		count_runs_until(namer, time_ns);
		in_gap = namer->nr_switches && namer->switches->after_gap;
		while (count < namer->nr_facts && namer->facts[count].time_ns == time_ns)
			gp_claims_add_fact(&namer->claims, &namer->facts[count++]);
		gp_claims_judge(&namer->claims, time_ns, namer->whole && !in_gap);
		namer->whole = true;
		drop_facts(namer, count);
	}
}

static void give_up_naming(struct gp_namer *namer)
{
	gp_rotation_notice(namer->rotation,
			   "contexts have no names, because there were too many jobs to follow");
	gp_claims_withdraw(&namer->claims, namer->reported_ns);
	gp_queue_trace_close(namer->trace);
	namer->trace = NULL;
}

void gp_namer_watch(struct gp_namer *namer, const struct gpuperf_event *event)
{
	const struct gpuperf_sampling *sampling = event->sampling;
	bool ours = sampling->unit == namer->rotation->unit, kept = true;

	if (!namer->trace || sampling->gpu->index != namer->rotation->device->gpu.index)
		return;
	if (ours && event->type == GPUPERF_EVENT_REPORTS) {
		namer->sampling = sampling;
		kept = keep_switches(namer, event);
	} else if (event->type == GPUPERF_EVENT_FACTS &&
		   GPUPERF_UNIT_TYPE(sampling->unit->id) == GPUPERF_UNIT_DRM) {
		kept = keep_facts(namer, event);
	} else if (event->type != GPUPERF_EVENT_END) {
		return;
	}

	kept = kept && gp_queue_trace_read(namer->trace, &namer->uses, &namer->nr_uses) &&
	       namer->nr_uses < MAX_WAITING;
	if (kept)
		judge_readings(namer);
	/* An id that changed hands after the last reading must not keep its name. */
	if (kept && ours && event->type == GPUPERF_EVENT_END)
		count_runs_until(namer, namer->reported_ns);
	if (!kept || namer->claims.broken)
		give_up_naming(namer);
}

bool gp_namer_next(struct gp_namer *namer, struct gpuperf_event *event)
{
	if (namer->news_given)
		gp_claims_clear_news(&namer->claims);
	namer->news_given = namer->claims.nr_news && namer->sampling;
	if (namer->news_given)
		*event = (struct gpuperf_event){
			GPUPERF_EVENT_FACTS, namer->sampling, namer->claims.nr_news,
			.facts = namer->claims.news,
		};
	return namer->news_given;
}
