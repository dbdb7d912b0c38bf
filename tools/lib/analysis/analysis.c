// SPDX-License-Identifier: MIT
/*
 * The public face of an analysis, which sends each event to its stream's account.
 * From there time goes, as stretches, through intervals.c to totals.c or each.c,
 * and results.c hands it over.
 */

#include <stdlib.h>

#include "account.h"
#include "analysis.h"
#include "base/array.h"
#include "base/sized.h"
#include "context_names.h"
#include "each.h"
#include "metrics/wanted.h"
#include "processes.h"
#include "runs.h"

#define KNOWN_FLAGS (GPUPERF_QUERY_EACH | GPUPERF_QUERY_PER_CONTEXT | GPUPERF_QUERY_PER_INSTANCE | \
		     GPUPERF_QUERY_REGIONS | GPUPERF_QUERY_TIME_ONLY | GPUPERF_QUERY_REQUESTED | \
		     GPUPERF_QUERY_PER_PROCESS | GPUPERF_QUERY_BY_NAME | GPUPERF_QUERY_SUMMARY | \
		     GPUPERF_QUERY_PER_REGION | GPUPERF_QUERY_MEAN)

#define OTHER_ROWS (GPUPERF_QUERY_EACH | GPUPERF_QUERY_PER_CONTEXT)
#define NOT_WITH_REGIONS (OTHER_ROWS | GPUPERF_QUERY_PER_PROCESS | GPUPERF_QUERY_REGIONS)

#define MAX_CONFIGS 4096

struct stream {
	unsigned int number;
	/* One for each of the results' samplings. */
	struct gp_evaluator **evaluators;
	struct gp_account account;
	struct gp_context_names context_names;
	struct gp_runs runs;
	struct gp_processes *processes;		/* NULL unless it has rows for them */
};

struct gpuperf_analysis {
	struct gpuperf_query query;
	struct gp_names names;
	bool names_checked;
	struct gp_code *code;
	gpuperf_result_fn handler;
	void *data;
	struct gp_notices notices;
	struct gp_watcher watcher;
	struct stream **streams;
	size_t nr_streams;
	/* The time of the first report, or UINT64_MAX. */
	uint64_t origin_ns;
};

static struct gp_results *results_of(struct stream *stream)
{
	return &stream->account.intervals.results;
}

static int copy_query(struct gpuperf_analysis *analysis, const struct gpuperf_query *given)
{
	struct gpuperf_query *query = &analysis->query;
	int err = gp_copy_sized(query, sizeof(*query), given, "gpuperf_query");

	if (err)
		return err;
	if (query->flags & ~KNOWN_FLAGS)
		return gp_fail(EOPNOTSUPP, "the query has unknown flags");
	if ((query->flags & GPUPERF_QUERY_EACH) && query->interval_ns)
		return gp_fail(EINVAL, "ask for a row per report or per interval, not both");
	if (query->flags & GPUPERF_QUERY_PER_PROCESS && query->flags & OTHER_ROWS)
		return gp_fail(EINVAL,
			       "rows for processes cannot be split further, by report or context");
	if (query->flags & GPUPERF_QUERY_PER_REGION &&
	    (query->flags & NOT_WITH_REGIONS || query->interval_ns))
		return gp_fail(EINVAL,
			       "results cannot be divided both by region and by report, interval, context or process");
	if (query->to_ns && query->to_ns <= query->from_ns)
		return gp_fail(EINVAL, "the time range ends before it starts");

	err = gp_metrics_split(query->metrics, &analysis->names);
	query->metrics = NULL;
	analysis->names_checked = query->flags & GPUPERF_QUERY_REQUESTED;
	if (err || !query->code)
		return err;

	err = gp_code_new(query->code, &analysis->notices, &analysis->code);
	query->code = NULL;
	/* A command that is being measured may have yet to write the files. */
	return err ?: query->flags & GPUPERF_QUERY_REQUESTED ? 0 : gp_code_load(analysis->code);
}

int gpuperf_analysis_new(const struct gpuperf_query *query, gpuperf_result_fn handler, void *data,
			 struct gpuperf_analysis **out)
{
	struct gpuperf_analysis *analysis = calloc(1, sizeof(*analysis));
	int err;

	if (!analysis)
		return gp_no_memory();

	analysis->handler = handler;
	analysis->data = data;
	analysis->origin_ns = UINT64_MAX;
	err = copy_query(analysis, query);
	if (err)
		gpuperf_analysis_free(analysis);
	else
		*out = analysis;
	return err;
}

void gp_analysis_watch(struct gpuperf_analysis *analysis, struct gp_watcher watcher)
{
	analysis->watcher = watcher;
}

/* Whether a set of the stream gives the metric. Any @lack learns what they miss. */
static bool stream_has_metric(const struct gp_names *names, struct stream *stream, const char *name,
			      struct gp_lack *lack)
{
	const struct gp_results *results = results_of(stream);

	for (size_t s = 0; s < results->nr_samplings; s++) {
		const struct gpuperf_sampling *sampling = results->samplings[s];
		const struct gp_wanted wanted = {
			names, sampling->set, sampling->gpu, lack ? &lack->miss : NULL
		};

		if (sampling->set && gp_set_gives(&wanted, name) > 0)
			return true;
	}
	return false;
}

static bool has_metric(const struct gpuperf_analysis *analysis, struct gp_lack *lack)
{
	for (size_t i = 0; analysis && i < analysis->nr_streams; i++)
		if (stream_has_metric(&analysis->names, analysis->streams[i], lack->name, lack))
			return true;
	return false;
}

static void offer_metrics(const struct gpuperf_analysis *analysis, struct gp_lack *lack)
{
	for (size_t i = 0; analysis && i < analysis->nr_streams; i++) {
		const struct gp_results *results = results_of(analysis->streams[i]);

		for (size_t s = 0; s < results->nr_samplings; s++)
			gp_lack_offer(lack, results->samplings[s]->set);
	}
}

static void tell_of_missing_metrics(struct gpuperf_analysis *analysis, struct stream *stream)
{
	const struct gp_results *results = results_of(stream);
	char missing[512] = "";

	if (!results->nr_samplings || !results->samplings[0]->set || stream->processes)
		return;
	for (size_t i = 0; i < analysis->names.count; i++)
		if (!stream_has_metric(&analysis->names, stream, analysis->names.items[i], NULL))
			gp_names_append(missing, sizeof(missing), analysis->names.items[i]);
	if (missing[0])
		gp_notice_add(&analysis->notices,
			      "%s %s has no metric %s in the sets that it sampled",
			      gpuperf_gpu_title(results->samplings[0]->gpu).text,
			      results->samplings[0]->unit->name, missing);
}

int gp_analysis_find_metrics(const struct gpuperf_analysis *analysis,
			     const struct gpuperf_analysis *other,
			     bool (*excused)(const char *name))
{
	for (size_t i = 0; i < analysis->names.count; i++) {
		struct gp_lack lack = { analysis->names.items[i] };

		if (!strcmp(lack.name, GP_OWN_METRICS) || has_metric(analysis, &lack) ||
		    has_metric(other, &lack) || (excused && excused(lack.name)))
			continue;
		offer_metrics(analysis, &lack);
		offer_metrics(other, &lack);
		return gp_fail(ENOENT, "no sampled set has a metric %s", gp_lack_text(&lack));
	}
	return 0;
}

static int check_for_processes(const struct gpuperf_analysis *analysis)
{
	for (size_t i = 0; i < analysis->nr_streams; i++)
		if (analysis->streams[i]->processes)
			return 0;
	if (!(analysis->query.flags & GPUPERF_QUERY_PER_PROCESS) || !analysis->nr_streams)
		return 0;
	return gp_fail(ENODATA,
		       "no processes were recorded; they need a GPU with a graphics driver, and this release's 'gpuperf record'");
}

/* A name may belong to any unit's set, so this waits for the first result. */
static int check_metric_names(struct gpuperf_analysis *analysis)
{
	int err = analysis->names_checked ? 0 :
		  gp_analysis_find_metrics(analysis, NULL, NULL) ?: check_for_processes(analysis);

	if (err || analysis->names_checked)
		return err;
	for (size_t i = 0; i < analysis->nr_streams; i++)
		tell_of_missing_metrics(analysis, analysis->streams[i]);
	analysis->names_checked = true;
	return 0;
}

static struct stream *known_stream(const struct gpuperf_analysis *analysis, unsigned int number)
{
	for (size_t i = 0; i < analysis->nr_streams; i++)
		if (analysis->streams[i]->number == number)
			return analysis->streams[i];
	return NULL;
}

static bool names_contexts(const struct gpuperf_analysis *analysis,
			   const struct gpuperf_sampling *sampling)
{
	return analysis->query.flags & GPUPERF_QUERY_PER_CONTEXT &&
	       sampling->unit->flags & GPUPERF_UNIT_NAMED_CONTEXTS;
}

static int call_handler(const struct gpuperf_result *result, void *data)
{
	struct gpuperf_analysis *analysis = data;
	struct stream *stream = known_stream(analysis, result->samplings[0]->stream);
	int err = check_metric_names(analysis);
	struct gpuperf_result split;

	if (!err && stream && result->run && !result->profile &&
	    gp_query_has_means(&analysis->query))
		return gp_runs_add(&stream->runs, &results_of(stream)->columns, result);
	if (!err && stream && stream->processes) {
		split = *result;
		result = &split;
		err = gp_processes_add_rows(stream->processes, &split);
	} else if (!err && stream && names_contexts(analysis, result->samplings[0])) {
		split = *result;
		result = &split;
		err = gp_context_names_apply(&stream->context_names, &split);
	}
	return err ?: analysis->handler ? analysis->handler(result, analysis->data) : 0;
}

static struct stream *find_stream(struct gpuperf_analysis *analysis, unsigned int number)
{
	struct stream *stream = known_stream(analysis, number);

	if (stream)
		return stream;
	stream = gp_extend(&analysis->streams, analysis->nr_streams) ? calloc(1, sizeof(*stream)) :
								       NULL;
	if (!stream)
		return NULL;

	stream->number = number;
	*results_of(stream) = (struct gp_results){
		.query = &analysis->query,
		.handler = call_handler,
		.data = analysis,
		.notices = &analysis->notices,
		.code = analysis->code,
		.watcher = analysis->watcher,
	};
	analysis->streams[analysis->nr_streams++] = stream;
	return stream;
}

static int prepare_evaluator(const struct gpuperf_analysis *analysis, struct stream *stream,
			     struct gp_evaluator *evaluator)
{
	const struct gpuperf_format *format = evaluator->sampling->format;
	struct gp_results *results = results_of(stream);
	uint32_t flags = analysis->query.flags;
	int err = flags & GPUPERF_QUERY_PER_CONTEXT ? gp_contexts_prepare(evaluator) : 0;

	if (err)
		return err;
	if (results->nr_samplings && (evaluator->stall || stream->evaluators[0]->stall) &&
	    memcmp(format, results->samplings[0]->format, sizeof(*format)) != 0)
		return gp_fail(EINVAL, "a unit changes to another kind of record");
	if (evaluator->stall && flags & GPUPERF_QUERY_PER_REGION)
		return gp_fail(EOPNOTSUPP,
			       "EU stall samples have no times, and so no regions; choose other units with request.units");
	if (evaluator->stall)
		return results->stalls || flags & GPUPERF_QUERY_TIME_ONLY ? 0 :
		       gpuperf_stalls_new(format, &results->stalls);

	/* The drm unit has no instances, and too few figures for a summary. */
	if (format->id == GPUPERF_FORMAT_USAGE)
		flags &= ~(GPUPERF_QUERY_PER_INSTANCE | GPUPERF_QUERY_SUMMARY);
	if (flags & GPUPERF_QUERY_PER_PROCESS && format->id == GPUPERF_FORMAT_USAGE) {
		stream->processes = stream->processes ?: gp_processes_new(results);
		if (!stream->processes)
			return gp_no_memory();
	}
	if (evaluator->sampling->set && !(flags & GPUPERF_QUERY_TIME_ONLY))
		err = gp_columns_bind(&results->columns, evaluator, &analysis->names, flags);
	err = err ?: gp_evaluator_finish(evaluator);
	return err ?: flags & GPUPERF_QUERY_EACH ? gp_each_prepare(evaluator) : 0;
}

static int add_config(const struct gpuperf_analysis *analysis, struct stream *stream,
		      const struct gpuperf_sampling *sampling)
{
	struct gp_results *results = results_of(stream);
	struct gp_evaluator *evaluator = NULL;
	size_t count = results->nr_samplings;
	int err;

	if (count == MAX_CONFIGS)
		return gp_fail(E2BIG, "a unit has more than %d configurations", MAX_CONFIGS);
	if (gp_extend(&stream->evaluators, count) && gp_extend(&results->samplings, count))
		evaluator = calloc(1, sizeof(*evaluator));
	if (!evaluator)
		return gp_no_memory();

	err = gp_evaluator_start(evaluator, sampling) ?:
	      prepare_evaluator(analysis, stream, evaluator);
	if (err) {
		gp_evaluator_free(evaluator);
		return err;
	}
	stream->evaluators[count] = evaluator;
	results->samplings[results->nr_samplings++] = sampling;
	return 0;
}

bool gp_analysis_passes_over(const struct gpuperf_analysis *analysis,
			     const struct gpuperf_sampling *sampling)
{
	if (!(sampling->unit->flags & GPUPERF_UNIT_BESIDE) ||
	    analysis->query.flags & GPUPERF_QUERY_PER_PROCESS ||
	    known_stream(analysis, sampling->stream))
		return false;

	/* If it was chosen alone from a recording, it is wanted after all. */
	for (size_t i = 0; i < analysis->nr_streams; i++) {
		const struct gp_results *results = results_of(analysis->streams[i]);

		if (results->nr_samplings &&
		    results->samplings[0]->gpu->index == sampling->gpu->index)
			return true;
	}
	return false;
}

static int feed_stream(struct gpuperf_analysis *analysis, const struct gpuperf_event *event)
{
	struct stream *stream = find_stream(analysis, event->sampling->stream);
	struct gp_results *results;
	size_t i = 0;
	int err = 0;

	if (!stream)
		return gp_no_memory();

	results = results_of(stream);
	while (i < results->nr_samplings && results->samplings[i] != event->sampling)
		i++;
	if (i == results->nr_samplings)
		err = add_config(analysis, stream, event->sampling);
	if (!err && event->type == GPUPERF_EVENT_FACTS && names_contexts(analysis, event->sampling))
		err = gp_context_names_feed(&stream->context_names, event);
	if (!err && stream->processes && event->type == GPUPERF_EVENT_FACTS)
		err = gp_processes_feed(stream->processes, event, stream->account.until_ns);
	err = err ?: gp_account_feed(&stream->account, stream->evaluators[i], event,
				     &analysis->origin_ns);
	/* The run before has had its result by now. */
	if (event->type == GPUPERF_EVENT_BEGIN)
		results->run = event->tag;
	return err;
}

int gpuperf_analysis_feed(struct gpuperf_analysis *analysis, const struct gpuperf_event *event)
{
	if (gp_analysis_passes_over(analysis, event->sampling))
		return 0;
	return feed_stream(analysis, event);
}

static int flush_streams(struct gpuperf_analysis *analysis, bool summarise)
{
	int err = check_metric_names(analysis);

	for (size_t i = 0; !err && i < analysis->nr_streams; i++) {
		struct stream *stream = analysis->streams[i];

		if (!results_of(stream)->nr_samplings)
			continue;
		err = gp_account_flush(&stream->account, stream->evaluators[0]) ?:
		      gp_runs_deliver(&stream->runs, &results_of(stream)->columns, call_handler,
				      analysis);
		if (summarise)
			gp_results_summarise(results_of(stream));
	}
	return err;
}

int gpuperf_analysis_flush(struct gpuperf_analysis *analysis)
{
	return flush_streams(analysis, true);
}

int gp_analysis_deliver(struct gpuperf_analysis *analysis)
{
	return flush_streams(analysis, false);
}

const char *gpuperf_analysis_notice(const struct gpuperf_analysis *analysis, size_t index)
{
	return gp_notice_get(&analysis->notices, index);
}

static int judge_regions(const struct gpuperf_analysis *analysis)
{
	int err = 0;

	for (size_t i = 0; !err && i < analysis->nr_streams; i++)
		if (analysis->query.flags & GPUPERF_QUERY_PER_REGION &&
		    results_of(analysis->streams[i])->nr_samplings)
			err = gp_regions_verdict(&analysis->streams[i]->account.intervals.regions);
	return err;
}

static int judge_code(const struct gpuperf_analysis *analysis)
{
	for (size_t i = 0; i < analysis->nr_streams; i++)
		if (results_of(analysis->streams[i])->stalls)
			return gp_code_load(analysis->code);
	return gp_fail(ENODATA,
		       "query.code is for EU stall samples, and there are none; sample with request.units stall");
}

int gpuperf_analysis_verdict(const struct gpuperf_analysis *analysis)
{
	int err = analysis->nr_streams ? 0 : gp_fail(ENODATA, "there are no reports");

	for (size_t i = 0; !err && i < analysis->nr_streams; i++)
		if (results_of(analysis->streams[i])->nr_samplings)
			err = gp_results_verdict(results_of(analysis->streams[i]));
	return err ?: judge_regions(analysis) ?: analysis->code ? judge_code(analysis) : 0;
}

void gpuperf_analysis_free(struct gpuperf_analysis *analysis)
{
	if (!analysis)
		return;

	for (size_t i = 0; i < analysis->nr_streams; i++) {
		struct stream *stream = analysis->streams[i];

		for (size_t s = 0; s < results_of(stream)->nr_samplings; s++)
			gp_evaluator_free(stream->evaluators[s]);
		free((void *)stream->evaluators);
		gp_processes_free(stream->processes);
		gp_context_names_release(&stream->context_names);
		gp_account_release(&stream->account);
		gp_runs_release(&stream->runs);
		free(stream);
	}
	free((void *)analysis->streams);
	gp_code_free(analysis->code);
	gp_notices_free(&analysis->notices);
	gp_names_free(&analysis->names);
	free(analysis);
}
