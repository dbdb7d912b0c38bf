// SPDX-License-Identifier: MIT
/* gpuperf top: keep the recent results of every GPU for the screen. */

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "run.h"
#include "top.h"

#define DEFAULT_INTERVAL_NS (500 * NS_PER_MS)
/* How long a key can go unnoticed. */
#define KEY_NS (100 * NS_PER_MS)

/* Percentages say the most at a glance, so they go first. */
static size_t gauge_place(const struct gpuperf_result *result, size_t column)
{
	bool percent = !strcmp(result->columns[column].metric->units, "percent");
	size_t place = 0;

	for (size_t i = 0; i < result->nr_columns; i++) {
		bool other = !strcmp(result->columns[i].metric->units, "percent");

		place += other == percent ? i < column : other;
	}
	return place;
}

static void begin_interval(struct top *top, struct stream_view *view, bool lossy)
{
	size_t slot = view->intervals++ % HISTORY;

	for (size_t i = 0; i < view->nr_gauges; i++)
		view->gauges[i].history[slot] = NAN;
	view->lossy[slot] = lossy;
	top->changed = true;
}

static int keep_result(const struct gpuperf_result *result, void *data)
{
	struct top *top = data;
	struct stream_view *view = &top->views[result->samplings[0]->stream];
	const struct gpuperf_row *row = result->rows;

	if (view->nr_gauges != result->nr_columns) {
		free(view->gauges);
		view->gauges = calloc(result->nr_columns, sizeof(*view->gauges));
		view->nr_gauges = view->gauges ? result->nr_columns : 0;
		view->intervals = 0;
	}
	begin_interval(top, view, row->lost || row->gap & ~GPUPERF_GAP_SWITCH);
	view->reports = result->total->reports;
	view->lost = result->total->lost;
	/* A bound is marked at its value. */
	view->problems = row->problems &
			 ~(1 << GPUPERF_VALUE_AT_LEAST | 1 << GPUPERF_VALUE_AT_MOST);
	if (result->processes)
		keep_processes(view, result);

	for (size_t i = 0; i < view->nr_gauges; i++) {
		const struct gpuperf_column *column = &result->columns[i];
		struct gauge *gauge = &view->gauges[gauge_place(result, i)];
		double value = column_value(column, 0);

		if (gpuperf_rate_units(column->metric))
			value *= column->covered_ns[0] ? 1e9 / (double)column->covered_ns[0] : NAN;
		gauge->highest = fmax(gauge->metric ? gauge->highest : NAN, value);
		gauge->metric = column->metric;
		gauge->state = column->states[0];
		gauge->history[(view->intervals - 1) % HISTORY] = value;
	}
	return 0;
}

static void follow_states(struct top *top)
{
	const struct gpuperf_sampling *sampling;
	struct gpuperf_stats stats;

	for (size_t i = 0; gpuperf_live_stats(top->source, i, &sampling, &stats) > 0; i++) {
		struct stream_view *view = &top->views[i];
		bool moved = view->state != stats.state || view->sampling != sampling;

		top->nr_views = i + 1;
		top->changed |= moved;
		view->sampling = sampling;
		view->state = stats.state;
	}
}

static int watch_gpus(struct top *top, struct gpuperf_analysis *analysis)
{
	const struct gpuperf_event *event;
	uint64_t due_ns = 0;
	int ret;

	do {
		if (monotonic_ns() >= due_ns) {
			if (!screen_keys(top) || signals_take().stop)
				gpuperf_live_stop(top->source);
			follow_states(top);
			if (top->changed)
				screen_draw(top);
			top->changed = false;
			due_ns = monotonic_ns() + KEY_NS;
		}
		ret = gpuperf_source_next(top->source, KEY_NS, &event);
		if (ret > 0)
			ret = gpuperf_analysis_feed(analysis, event) ?: 1;
	} while (ret > 0 || ret == -EAGAIN || ret == -EINTR);
	return ret ?: gpuperf_analysis_flush(analysis) ?: gpuperf_analysis_verdict(analysis);
}

static int show_screen(const struct options *options, struct top *top)
{
	struct gpuperf_query query = {
		.size = sizeof(query),
		.flags = GPUPERF_QUERY_REQUESTED | GPUPERF_QUERY_PER_PROCESS,
		.interval_ns = top->interval_ns,
	};
	struct gpuperf_analysis *analysis;
	char *metrics = NULL;
	int ret;

	/* Headings and processes need these, which no other unit has. */
	if (options->request.metrics &&
	    asprintf(&metrics, "%s,gpu.asleep,engine.*", options->request.metrics) < 0)
		return fail("out of memory");
	query.metrics = metrics;
	ret = gpuperf_analysis_new(&query, keep_result, top, &analysis);
	free(metrics);
	if (ret)
		return fail_library();
	if (!screen_open()) {
		gpuperf_analysis_free(analysis);
		return fail("cannot draw on this terminal; set TERM, or use 'gpuperf stat -I 1s'");
	}
	ret = watch_gpus(top, analysis);
	screen_close();

	for (size_t i = 0; gpuperf_source_notice(top->source, i); i++)
		say("%s", gpuperf_source_notice(top->source, i));
	for (size_t i = 0; gpuperf_analysis_notice(analysis, i); i++)
		say("%s", gpuperf_analysis_notice(analysis, i));
	gpuperf_analysis_free(analysis);
	return ret ? fail_library() : EXIT_SUCCESS;
}

static int run_top(struct options *options)
{
	static struct top top;
	int status;

	options->request.devices = options->request.devices ?: "all";
	options->request.flags |= GPUPERF_REQUEST_YIELD | GPUPERF_REQUEST_TOLERANT |
				  GPUPERF_REQUEST_WATCH | GPUPERF_REQUEST_PROCESSES;
	options->output.flags |= GPUPERF_OUTPUT_PER_PROCESS;
	options->output.interval_ns = options->output.interval_ns ?: DEFAULT_INTERVAL_NS;
	if (!isatty(STDOUT_FILENO))
		return show_results(options, NULL);

	top.interval_ns = options->output.interval_ns;
	if (open_live(options, &top.source))
		return fail_library();
	signals_catch(top.source, 0);
	status = show_screen(options, &top);
	signals_catch(NULL, 0);
	gpuperf_source_close(top.source);
	for (size_t i = 0; i < GPUPERF_MAX_LIVE_UNITS; i++) {
		free(top.views[i].gauges);
		free(top.views[i].processes);
	}
	return status;
}

const struct verb top_verb = {
	.name = "top",
	.summary = "Watch every GPU and its processes, without disturbing them",
	.examples = "  gpuperf top\n"
		    "  gpuperf top -D 0 -s ComputeBasic -I 200ms\n",
	.options = OPTS_SELECT | OPT(PERIOD) | OPT(DURATION) | OPT(COUNT) | OPT(INTERVAL) |
		   OPT(YIELD) | OPT(ROTATE) | OPT(RING_SIZE),
	.run = run_top,
};
