// SPDX-License-Identifier: MIT

#include <stdio.h>

#include "activity.h"
#include "analysis/analysis.h"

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
	snprintf(name, sizeof(name), "context 0x%x", activities->context);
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

	if (activities->no_contexts)
		return 0;
	err = activities->contexts ? 0 : start_context_analysis(activities);
	err = err ?: gpuperf_analysis_feed(activities->contexts, event);
	activities->no_contexts = err == -EOPNOTSUPP;
	return activities->no_contexts ? 0 : err;
}

int gp_activities_feed(struct gp_activities *activities, const struct gpuperf_event *event)
{
	return feed_contexts(activities, event);
}

int gp_activities_flush(struct gp_activities *activities)
{
	return end_context_run(activities);
}

void gp_activities_release(struct gp_activities *activities)
{
	gpuperf_analysis_free(activities->contexts);
}
