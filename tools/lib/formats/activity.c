// SPDX-License-Identifier: MIT

#include <stdio.h>
#include <sys/param.h>

#include "activity.h"
#include "analysis/analysis.h"
#include "base/array.h"

#define CONTEXT_NAME "context 0x%x"

static int end_context_run(struct gp_activities *activities)
{
	char name[32];
	const struct gp_activity run = {
		.kind = GP_ACTIVITY_CONTEXT,
		.name = name,
		.start_ns = activities->run_start_ns,
		.end_ns = activities->run_end_ns,
		.active_ns = activities->run_end_ns - activities->run_start_ns,
	};

	if (!run.active_ns)
		return 0;
	snprintf(name, sizeof(name), CONTEXT_NAME, activities->context);
	activities->run_start_ns = activities->run_end_ns;
	return activities->take(&run, activities->data);
}

static int extend_context_run(const struct gp_stretch *stretch, uint64_t origin_ns, void *data)
{
	struct gp_activities *activities = data;
	int err = 0;

	if (stretch->owner.kind != GPUPERF_OWNER_CONTEXT)
		return 0;
	if (stretch->owner.context != activities->context ||
	    stretch->start_ns != activities->run_end_ns) {
		err = end_context_run(activities);
		activities->context = stretch->owner.context;
		activities->run_start_ns = stretch->start_ns;
	}
	activities->run_end_ns = stretch->end_ns;
	return err;
}

static int start_context_analysis(struct gp_activities *activities)
{
	const struct gpuperf_query query = {
		.size = sizeof(query),
		.flags = GPUPERF_QUERY_PER_CONTEXT | GPUPERF_QUERY_TIME_ONLY,
		/* An analysis holds only so many contexts in one interval. */
		.interval_ns = 100000000,
		.from_ns = activities->sink->query.from_ns,
		.to_ns = activities->sink->query.to_ns,
	};
	int err = gpuperf_analysis_new(&query, NULL, NULL, &activities->contexts);

	if (!err)
		gp_analysis_watch(activities->contexts,
				  (struct gp_watcher){ extend_context_run, activities });
	return err;
}

static int feed_contexts(struct gp_activities *activities, const struct gpuperf_event *event)
{
	int err;

	if (activities->no_contexts || !(event->sampling->unit->flags & GPUPERF_UNIT_CONTEXTS))
		return 0;
	err = activities->contexts ? 0 : start_context_analysis(activities);
	err = err ?: gpuperf_analysis_feed(activities->contexts, event);
	activities->no_contexts = err == -EOPNOTSUPP;
	return activities->no_contexts ? 0 : err;
}

/* Cut it to the time range. A fact may come from a damaged file, so its times can be anything. */
static int take_in_range(struct gp_activities *activities, struct gp_activity *activity)
{
	const uint64_t start_ns = MAX(activity->start_ns, activities->from_ns);
	const uint64_t end_ns = MIN(activity->end_ns, activities->to_ns ?: UINT64_MAX);
	const uint64_t whole_ns = activity->end_ns - activity->start_ns;

	if (start_ns > end_ns)
		return 0;
	if (whole_ns)
		activity->active_ns = (__uint128_t)activity->active_ns * (end_ns - start_ns) /
				      whole_ns;
	activity->start_ns = start_ns;
	activity->end_ns = end_ns;
	return activities->take(activity, activities->data);
}

static int compare_ids(const void *a, const void *b)
{
	const struct gp_process_name *first = a, *second = b;

	return (first->id > second->id) - (first->id < second->id);
}

static struct gp_process_name *find_process(const struct gp_activities *activities, uint32_t id)
{
	return !activities->nr_names ? NULL :
	       bsearch(&(struct gp_process_name){ id }, activities->names, activities->nr_names,
		       sizeof(*activities->names), compare_ids);
}

static int name_process(struct gp_activities *activities, const struct gpuperf_fact *fact)
{
	struct gp_process_name *name = find_process(activities, fact->id);

	if (!name) {
		if (!gp_extend(&activities->names, activities->nr_names))
			return gp_no_memory();
		/* Ids rise, so it nearly always stays last. */
		name = &activities->names[activities->nr_names++];
		for (; name > activities->names && name[-1].id > fact->id; name--)
			*name = name[-1];
	}
	name->id = fact->id;
	snprintf(name->text, sizeof(name->text), "%.32s (%u)", fact->text ?: "",
		 (uint32_t)fact->values[0]);
	return 0;
}

/* As in its row of a table, a process is as busy as its busiest engine. */
static int take_usage(struct gp_activities *activities, const struct gpuperf_fact *fact)
{
	const struct gp_process_name *name = find_process(activities, fact->id);
	struct gp_activity usage = {
		.kind = GP_ACTIVITY_PROCESS,
		.name = name ? name->text : "unknown",
		.start_ns = fact->time_ns - MIN(fact->time_ns, activities->usage_ns),
		.end_ns = fact->time_ns,
	};

	for (unsigned int i = 0; i < GPUPERF_ENGINES; i++)
		usage.active_ns = MAX(usage.active_ns, fact->values[i]);
	return usage.active_ns ? take_in_range(activities, &usage) : 0;
}

static int take_context_owner(struct gp_activities *activities, const struct gpuperf_fact *fact)
{
	char name[32], owner[96] = "";

	snprintf(name, sizeof(name), CONTEXT_NAME, fact->id);
	if (fact->values[0])
		snprintf(owner, sizeof(owner), "%s%.32s (%u)", fact->values[1] ? "lastly " : "",
			 fact->text ?: "", (uint32_t)fact->values[0]);
	return activities->take(&(struct gp_activity){
		GP_ACTIVITY_CONTEXT, name, fact->time_ns, fact->time_ns, .owner = owner
	}, activities->data);
}

static int take_fact(struct gp_activities *activities, const struct gpuperf_fact *fact)
{
	const uint64_t start_ns = MIN(fact->values[GPUPERF_REGION_START_NS], fact->time_ns);

	switch (fact->kind) {
	case GPUPERF_FACT_PROCESS:
		return name_process(activities, fact);
	case GPUPERF_FACT_PROCESSES_READ:
		activities->usage_ns = fact->values[0];
		return 0;
	case GPUPERF_FACT_PROCESS_USAGE:
		return take_usage(activities, fact);
	case GPUPERF_FACT_CONTEXT:
		return take_context_owner(activities, fact);
	case GPUPERF_FACT_REGION_END:
		return take_in_range(activities, &(struct gp_activity){
			GP_ACTIVITY_REGION, fact->text ?: "", start_ns, fact->time_ns,
			fact->time_ns - start_ns, fact
		});
	default:
		return 0;
	}
}

int gp_activities_feed(struct gp_activities *activities, const struct gpuperf_event *event)
{
	const struct gpuperf_query *query = &activities->sink->query;
	int err = feed_contexts(activities, event);

	if (event->type == GPUPERF_EVENT_BEGIN) {
		activities->from_ns = query->from_ns ? *event->time_ns + query->from_ns : 0;
		activities->to_ns = query->to_ns ? *event->time_ns + query->to_ns : 0;
	}
	for (size_t i = 0; !err && event->type == GPUPERF_EVENT_FACTS && i < event->count; i++)
		err = take_fact(activities, &event->facts[i]);
	return err;
}

int gp_activities_flush(struct gp_activities *activities)
{
	return end_context_run(activities);
}

void gp_activities_release(struct gp_activities *activities)
{
	gpuperf_analysis_free(activities->contexts);
	free(activities->names);
}
