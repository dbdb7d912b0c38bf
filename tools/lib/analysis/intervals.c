// SPDX-License-Identifier: MIT
/*
 * What was counted between two reports cannot be divided, so it goes to the
 * result in which it ends. A gap is split where results meet.
 */

#include <stdlib.h>
#include <sys/param.h>

#include "base/array.h"
#include "each.h"
#include "intervals.h"

#define MAX_WAITING_MARKERS (1 << 20)

/* More intervals than this in one gap are merged, or two reports could fill a disk with rows. */
#define MAX_EMPTY_INTERVALS 1000

struct gp_marker {
	uint64_t time_ns;
	char *name;
};

static uint64_t add_capped(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

void gp_intervals_begin(struct gp_intervals *intervals, uint64_t origin_ns)
{
	const struct gpuperf_query *query = intervals->results.query;

	intervals->results.origin_ns = origin_ns;
	intervals->from_ns = query->from_ns ? add_capped(origin_ns, query->from_ns) : 0;
	intervals->to_ns = query->to_ns ? add_capped(origin_ns, query->to_ns) : UINT64_MAX;
	intervals->boundary_ns = 0;
	intervals->delivered = false;
	intervals->regions.from_ns = intervals->from_ns ?: origin_ns;
	intervals->regions.to_ns = intervals->to_ns;
}

static bool per_region(const struct gp_intervals *intervals)
{
	return intervals->results.query->flags & GPUPERF_QUERY_PER_REGION;
}

static bool in_range(const struct gp_intervals *intervals, uint64_t time_ns)
{
	return (!intervals->from_ns || time_ns > intervals->from_ns) && time_ns <= intervals->to_ns;
}

/* The end of the interval that holds @time_ns. An interval includes its end. */
static uint64_t boundary_at(const struct gp_intervals *intervals, uint64_t time_ns)
{
	uint64_t base = intervals->from_ns ?: intervals->results.origin_ns;
	uint64_t length = intervals->results.query->interval_ns;
	uint64_t offset = time_ns > base ? time_ns - base - 1 : 0;

	if (intervals->boundary_ns && time_ns <= intervals->boundary_ns)
		return intervals->boundary_ns;
	return length ? add_capped(base + offset - offset % length, length) : UINT64_MAX;
}

static uint64_t next_marker_ns(const struct gp_intervals *intervals)
{
	return intervals->next_marker < intervals->nr_markers ?
	       intervals->markers[intervals->next_marker].time_ns : UINT64_MAX;
}

uint64_t gp_intervals_limit_ns(const struct gp_intervals *intervals, uint64_t time_ns)
{
	uint64_t limit_ns = next_marker_ns(intervals) - 1;

	if (per_region(intervals))
		limit_ns = gp_regions_limit_ns(&intervals->regions, time_ns);
	if (in_range(intervals, time_ns))
		return MIN(limit_ns, MIN(boundary_at(intervals, time_ns), intervals->to_ns));
	return time_ns <= intervals->from_ns ? MIN(limit_ns, intervals->from_ns) : limit_ns;
}

int gp_intervals_mark(struct gp_intervals *intervals, uint64_t time_ns, const char *name)
{
	size_t waiting = intervals->nr_markers - intervals->next_marker;
	char *copy;

	/* Drop passed markers only once they are the majority, so each moves once on average. */
	if (intervals->next_marker > waiting) {
		memmove(intervals->markers, intervals->markers + intervals->next_marker,
			waiting * sizeof(*intervals->markers));
		intervals->next_marker = 0;
		intervals->nr_markers = waiting;
	}
	if (waiting == MAX_WAITING_MARKERS)
		return gp_fail(E2BIG, "more than %d markers come before their reports",
			       MAX_WAITING_MARKERS);

	copy = gp_extend(&intervals->markers, intervals->nr_markers) ? strdup(name) : NULL;
	if (!copy)
		return gp_no_memory();
	intervals->markers[intervals->nr_markers++] = (struct gp_marker){ time_ns, copy };
	return 0;
}

static int deliver_totals(struct gp_intervals *intervals)
{
	intervals->substantial = false;
	intervals->delivered = true;
	return gp_totals_deliver(&intervals->totals, &intervals->results);
}

/* Start the regions whose markers lie at or before @time_ns. */
static int pass_markers(struct gp_intervals *intervals, uint64_t time_ns)
{
	while (intervals->next_marker < intervals->nr_markers &&
	       next_marker_ns(intervals) <= time_ns) {
		int err = intervals->substantial ? deliver_totals(intervals) : 0;

		if (err)
			return err;
		free(intervals->results.region);
		intervals->results.region = intervals->markers[intervals->next_marker++].name;
	}
	return 0;
}

/* Finish the interval before the one that holds @time_ns. */
static int pass_boundary(struct gp_intervals *intervals, uint64_t time_ns)
{
	uint64_t before_ns = intervals->boundary_ns;

	intervals->boundary_ns = boundary_at(intervals, time_ns);
	return before_ns && intervals->boundary_ns != before_ns && intervals->substantial ?
	       deliver_totals(intervals) : 0;
}

static bool by_report(const struct gp_intervals *intervals, const struct gp_evaluator *evaluator)
{
	return (intervals->results.query->flags & GPUPERF_QUERY_EACH) && !evaluator->stall;
}

/* Add a stretch that lies in the result in hand. */
static int add_to_result(struct gp_intervals *intervals, const struct gp_stretch *stretch)
{
	struct gp_results *results = &intervals->results;
	const struct gp_reports *reports = &stretch->reports;
	bool edge = stretch->cause == GPUPERF_GAP_EDGE;
	int err = 0;

	if (results->watcher.stretch)
		err = results->watcher.stretch(stretch, results->origin_ns, results->watcher.data);
	if (err)
		return err;

	gp_tally_add(&results->total, stretch);
	if (per_region(intervals))
		return gp_regions_add(&intervals->regions, results, stretch);
	if (by_report(intervals, stretch->evaluator)) {
		intervals->delivered = true;
		return edge ? 0 : gp_each_deliver(stretch, results);
	}

	intervals->substantial |= !edge && (stretch->end_ns > stretch->start_ns ||
					    stretch->loss.lost || stretch->loss.gap);
	if (results->stalls)
		err = gpuperf_stalls_add(results->stalls, reports->first, reports->stride,
					 reports->count);
	return err ?: gp_totals_add(&intervals->totals, stretch);
}

/* How many of @count reports fall before @time_ns, if they are spread evenly over a gap. */
static uint64_t lost_before(const struct gp_stretch *gap, uint64_t count, uint64_t time_ns)
{
	return (__uint128_t)count * (time_ns - gap->start_ns) / (gap->end_ns - gap->start_ns);
}

static struct gp_stretch part_of_gap(const struct gp_stretch *gap, uint64_t start_ns,
				     uint64_t end_ns)
{
	uint64_t estimated = gap->loss.estimated, exact = gap->loss.lost - estimated;
	struct gp_stretch part = *gap;

	part.start_ns = start_ns;
	part.end_ns = end_ns;
	part.loss.continued |= start_ns > gap->start_ns;
	part.loss.estimated = lost_before(gap, estimated, end_ns) -
			      lost_before(gap, estimated, start_ns);
	part.loss.lost = lost_before(gap, exact, end_ns) - lost_before(gap, exact, start_ns) +
			 part.loss.estimated;
	if (end_ns < gap->end_ns)
		part.reports.count = 0;
	return part;
}

/* Move on to the result that holds the time after @start_ns, and shorten *@end_ns to fit it. */
static int enter_result(struct gp_intervals *intervals, uint64_t start_ns, uint64_t *end_ns)
{
	uint64_t length = intervals->results.query->interval_ns;
	int err = pass_markers(intervals, start_ns) ?: pass_boundary(intervals, start_ns + 1);

	*end_ns = MIN(*end_ns, next_marker_ns(intervals));
	if (length && !intervals->substantial &&
	    (*end_ns - start_ns) / length > MAX_EMPTY_INTERVALS)
		intervals->boundary_ns = boundary_at(intervals, *end_ns - length);
	*end_ns = MIN(*end_ns, intervals->boundary_ns);
	return err;
}

static int split_gap(struct gp_intervals *intervals, const struct gp_stretch *gap)
{
	uint64_t start_ns = MAX(gap->start_ns, intervals->from_ns);
	uint64_t last_ns = MIN(gap->end_ns, intervals->to_ns);
	int err = 0;

	while (!err && start_ns < last_ns) {
		uint64_t end_ns = last_ns;
		struct gp_stretch part;

		/* An edge stays with the reports beside it. */
		if (gap->cause != GPUPERF_GAP_EDGE)
			err = enter_result(intervals, start_ns, &end_ns);
		if (per_region(intervals))
			end_ns = MIN(end_ns, gp_intervals_limit_ns(intervals, start_ns + 1));
		part = part_of_gap(gap, start_ns, end_ns);
		err = err ?: add_to_result(intervals, &part);
		start_ns = end_ns;
	}
	return err;
}

int gp_intervals_add(struct gp_intervals *intervals, const struct gp_stretch *stretch)
{
	bool gap = gp_stretch_is_gap(stretch);
	int err = 0;

	/* Measured time with no reports is an idle GPU's stall sampling, and divides like a gap. */
	if ((gap || !stretch->reports.count) && stretch->end_ns > stretch->start_ns)
		err = split_gap(intervals, stretch);
	else if (in_range(intervals, stretch->end_ns))
		err = (gap ? 0 : pass_boundary(intervals, stretch->end_ns)) ?:
		      add_to_result(intervals, stretch);

	/* Edges outside the range must not pile up. */
	if (!err && per_region(intervals))
		return gp_regions_pass(&intervals->regions, &intervals->results, stretch->end_ns);
	/* A region starts at a report, unless it starts in a gap. */
	return err ?: stretch->reports.count ? pass_markers(intervals, stretch->end_ns) : 0;
}

int gp_intervals_flush(struct gp_intervals *intervals, uint64_t until_ns)
{
	const struct gpuperf_query *query = intervals->results.query;
	bool rest = intervals->totals.nr_owners || !query->interval_ns;

	if (per_region(intervals))
		return gp_regions_deliver(&intervals->regions, &intervals->results, until_ns);
	if (query->flags & GPUPERF_QUERY_EACH && !intervals->results.stalls)
		return 0;
	if (query->flags & GPUPERF_QUERY_REGIONS)
		rest = intervals->substantial;

	/* Even a span with no reports has a result, which says so. */
	return rest || !intervals->delivered ? deliver_totals(intervals) : 0;
}

void gp_intervals_release(struct gp_intervals *intervals)
{
	for (size_t i = intervals->next_marker; i < intervals->nr_markers; i++)
		free(intervals->markers[i].name);
	free(intervals->markers);
	gp_regions_release(&intervals->regions);
	gp_totals_release(&intervals->totals);
	gp_columns_release(&intervals->results.columns);
	gpuperf_stalls_free(intervals->results.stalls);
	free(intervals->results.placed.spots);
	free((void *)intervals->results.samplings);
	free(intervals->results.region);
}
