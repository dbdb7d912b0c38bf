// SPDX-License-Identifier: MIT
/*
 * As with intervals, what was counted between two reports goes to the regions in which it ends.
 *
 * A stretch is added only to the newest open region, so that nesting costs nothing. A region's own
 * totals are then its share and those of all the newer ones.
 *
 * A name's totals cover the time in which any of its regions was open, once. Whether a region
 * is long enough to count is known only at its end. So each open region keeps its name's totals
 * up to its beginning, which with its own become the name's if it does count.
 */

#include <search.h>
#include <sys/param.h>

#include <gpuperf/live.h>

#include "base/array.h"
#include "regions.h"
#include "spread.h"

#define MAX_NAMES		4096
#define MAX_WAITING_EDGES	(1 << 20)

/* Each edge may be out by one sample, so a region needs this many for a value. */
#define FEWEST_SAMPLES		2

struct gp_region_name {
	struct gpuperf_region region;
	struct gp_totals totals;
	struct gpuperf_spread *spreads;
	size_t nr_spreads;
	char text[];
};

struct gp_region_edge {
	uint64_t time_ns;
	uint32_t id;
	uint32_t pid;
	uint32_t thread;
	bool unfinished;
	/* NULL at an end. */
	struct gp_region_name *name;
};

struct gp_open_region {
	struct gp_region_edge begin;
	bool overlapped;
	/* From its beginning to that of the next open region, or to now. */
	struct gp_totals share;
	struct gp_totals name_before;
};

static int compare_names(const void *left, const void *right)
{
	return strcmp(((const struct gp_region_name *)left)->region.name,
		      ((const struct gp_region_name *)right)->region.name);
}

/* Leaves *@name NULL if there are too many. */
static int find_name(struct gp_regions *regions, const char *text, struct gp_region_name **name)
{
	const struct gp_region_name like = { .region.name = text };
	void **node = (void **)tfind(&like, &regions->tree, compare_names);
	size_t size = strlen(text) + 1;

	*name = node ? *node : NULL;
	if (node || regions->nr_names == MAX_NAMES)
		return 0;

	*name = calloc(1, sizeof(**name) + size);
	if (!*name)
		return gp_no_memory();
	(*name)->region.name = memcpy((*name)->text, text, size);
	if (!tsearch(*name, &regions->tree, compare_names)) {
		free(*name);
		return gp_no_memory();
	}
	regions->nr_names++;
	return 0;
}

static int queue_edge(struct gp_regions *regions, struct gp_region_edge edge)
{
	size_t waiting = regions->nr_edges - regions->next_edge;

	/* Drop passed edges only once they are the majority, so each moves once on average. */
	if (regions->next_edge > waiting) {
		memmove(regions->edges, regions->edges + regions->next_edge,
			waiting * sizeof(edge));
		regions->next_edge = 0;
		regions->nr_edges = waiting;
	}
	if (waiting == MAX_WAITING_EDGES)
		return gp_fail(E2BIG, "more than %d edges of regions come before their reports",
			       MAX_WAITING_EDGES);
	if (!gp_extend(&regions->edges, regions->nr_edges))
		return gp_no_memory();

	/* Only a damaged file has them out of order. */
	if (waiting)
		edge.time_ns = MAX(edge.time_ns, regions->edges[regions->nr_edges - 1].time_ns);
	regions->edges[regions->nr_edges++] = edge;
	return 0;
}

static int take_fact(struct gp_regions *regions, struct gp_results *results,
		     const struct gpuperf_fact *fact)
{
	struct gp_region_edge edge = {
		.time_ns = fact->time_ns,
		.id = fact->id,
		.pid = fact->values[GPUPERF_REGION_PID],
		.thread = fact->values[GPUPERF_REGION_THREAD],
		.unfinished = fact->values[GPUPERF_REGION_UNFINISHED],
	};
	int err;

	if (fact->kind == GPUPERF_FACT_REGIONS_DROPPED)
		regions->dropped += fact->values[0];
	if (fact->kind == GPUPERF_FACT_REGION_END)
		return queue_edge(regions, edge);
	if (fact->kind != GPUPERF_FACT_REGION_BEGIN)
		return 0;

	err = find_name(regions, fact->text ?: "", &edge.name);
	if (err || edge.name)
		return err ?: queue_edge(regions, edge);
	regions->dropped++;
	gp_notice_add(results->notices,
		      "only the first %d names of regions have results; leave counts and addresses out of names",
		      MAX_NAMES);
	return 0;
}

int gp_regions_feed(struct gp_regions *regions, struct gp_results *results,
		    const struct gpuperf_event *event)
{
	int err = 0;

	for (size_t i = 0; !err && i < event->count; i++)
		err = take_fact(regions, results, &event->facts[i]);
	return err;
}

uint64_t gp_regions_limit_ns(const struct gp_regions *regions, uint64_t time_ns)
{
	size_t low = regions->next_edge, high = regions->nr_edges;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (regions->edges[middle].time_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low < regions->nr_edges ? regions->edges[low].time_ns : UINT64_MAX;
}

static bool same_thread(const struct gp_region_edge *a, const struct gp_region_edge *b)
{
	return a->pid == b->pid && a->thread == b->thread;
}

/* A script runs what lies inside its regions, whichever process that is. */
static bool can_enclose(const struct gp_open_region *outer, const struct gp_region_edge *inner)
{
	return !outer->begin.thread || same_thread(&outer->begin, inner);
}

static int open_region(struct gp_regions *regions, const struct gp_region_edge *edge)
{
	struct gp_region_name *name = edge->name;
	struct gp_open_region *region;

	if (edge->time_ns < regions->from_ns || edge->time_ns >= regions->to_ns) {
		regions->outside++;
		return 0;
	}
	if (regions->nr_open == GPUPERF_MAX_OPEN_REGIONS) {
		regions->dropped++;
		return 0;
	}
	if (!gp_extend(&regions->open, regions->nr_open))
		return gp_no_memory();

	if (!name->region.count) {
		if (!gp_extend(&regions->rows, regions->nr_rows))
			return gp_no_memory();
		regions->rows[regions->nr_rows++] = name;
		for (size_t i = 0; i < regions->nr_open; i++)
			name->region.depth += can_enclose(&regions->open[i], edge);
	}
	name->region.count++;

	region = &regions->open[regions->nr_open++];
	*region = (struct gp_open_region){ *edge };
	return gp_totals_append(&region->name_before, &name->totals);
}

static int add_to_spreads(struct gp_region_name *name, struct gp_totals *own,
			  struct gp_results *results)
{
	struct gpuperf_result table;
	int err = gp_totals_tabulate(own, results, &table);
	size_t count;

	if (err)
		return err;
	gp_columns_show(&results->columns, &table);
	count = table.nr_columns;
	if (count > name->nr_spreads) {
		struct gpuperf_spread *spreads = calloc(count, sizeof(*spreads));

		if (!spreads)
			return gp_no_memory();
		for (size_t c = 0; c < name->nr_spreads; c++)
			spreads[c] = name->spreads[c];
		free(name->spreads);
		name->spreads = spreads;
		name->nr_spreads = count;
	}

	for (size_t c = 0; c < count; c++) {
		const struct gpuperf_column *column = &table.columns[c];

		if (column->states[0] <= GPUPERF_VALUE_SCALED)
			gp_spread_add(&name->spreads[c],
				      column->metric->flags & GPUPERF_METRIC_REAL ?
				      column->values[0].real : (double)column->values[0].integer);
	}
	return 0;
}

/* Reports that sum several samples are cut at each edge. */
static uint64_t sample_ns(const struct gp_results *results)
{
	return results->samplings[0]->sample_period_ns ?: results->samplings[0]->period_ns;
}

static uint64_t distance_ns(uint64_t a, uint64_t b)
{
	return MAX(a, b) - MIN(a, b);
}

static bool is_too_short(const struct gp_open_region *region, const struct gp_totals *own,
			 uint64_t ns, const struct gp_results *results)
{
	uint64_t start_ns = region->begin.time_ns;

	if (!own->nr_owners || ns / FEWEST_SAMPLES < sample_ns(results))
		return true;
	/* An AMD sample lasts longer than the period when the shader clock is slow. */
	return distance_ns(own->start_ns, start_ns) + distance_ns(own->end_ns, start_ns + ns) > ns;
}

/* The region counts, towards its name and towards those of that name that began in it. */
static int count_region(struct gp_regions *regions, struct gp_open_region *region)
{
	struct gp_region_name *name = region->begin.name;
	struct gp_totals replaced = name->totals;
	int err;

	name->totals = region->name_before;
	region->name_before = replaced;
	err = gp_totals_append(&name->totals, &region->share);
	for (struct gp_open_region *later = region + 1;
	     !err && later < regions->open + regions->nr_open; later++) {
		if (later->begin.name == name)
			err = gp_totals_copy(&later->name_before, (struct gp_owner){ 0 },
					     &name->totals);
		err = err ?: gp_totals_append(&name->totals, &later->share);
	}
	return err;
}

static void release_region(struct gp_open_region *region)
{
	gp_totals_release(&region->share);
	gp_totals_release(&region->name_before);
}

/* Any two regions that are open together are seen here, when the first of them ends. */
static void mark_overlaps(struct gp_regions *regions, struct gp_open_region *region)
{
	for (struct gp_open_region *other = regions->open;
	     other < regions->open + regions->nr_open; other++) {
		if (other == region || (other < region && can_enclose(other, &region->begin)))
			continue;
		other->overlapped = true;
		region->overlapped = true;
	}
	region->begin.name->region.overlapped += region->overlapped;
}

static int close_region(struct gp_regions *regions, struct gp_results *results, size_t index,
			uint64_t end_ns, bool unfinished)
{
	struct gp_open_region *region = &regions->open[index];
	uint64_t ns = MAX(MIN(end_ns, regions->to_ns), region->begin.time_ns) -
		      region->begin.time_ns;
	struct gp_region_name *name = region->begin.name;
	struct gp_totals own = { 0 };
	int err = 0;

	unfinished |= end_ns > regions->to_ns;
	mark_overlaps(regions, region);
	name->region.unfinished += unfinished;
	name->region.duration_ns += ns;
	if (!unfinished)
		gp_spread_add(&name->region.duration, (double)ns);

	for (size_t i = index; !err && i < regions->nr_open; i++)
		err = gp_totals_append(&own, &regions->open[i].share);
	if (err || is_too_short(region, &own, ns, results)) {
		name->region.too_short++;
		name->region.too_short_ns += ns;
	} else {
		/* A part of a region would pass for a whole one that did less. */
		if (!unfinished && !gp_tally_missing_ns(gp_totals_tally(&own)))
			err = add_to_spreads(name, &own, results);
		err = err ?: count_region(regions, region);
	}

	if (!err && index)
		err = gp_totals_append(&region[-1].share, &region->share);
	gp_totals_release(&own);
	release_region(region);
	memmove(region, region + 1, (--regions->nr_open - index) * sizeof(*region));
	return err;
}

static int pass_edge(struct gp_regions *regions, struct gp_results *results,
		     const struct gp_region_edge *edge)
{
	if (edge->name)
		return open_region(regions, edge);
	for (size_t i = regions->nr_open; i--;)
		if (regions->open[i].begin.id == edge->id)
			return close_region(regions, results, i, edge->time_ns, edge->unfinished);
	return 0;
}

int gp_regions_pass(struct gp_regions *regions, struct gp_results *results, uint64_t time_ns)
{
	int err = 0;

	while (!err && regions->next_edge < regions->nr_edges &&
	       regions->edges[regions->next_edge].time_ns < time_ns)
		err = pass_edge(regions, results, &regions->edges[regions->next_edge++]);
	return err;
}

int gp_regions_add(struct gp_regions *regions, struct gp_results *results,
		   const struct gp_stretch *stretch)
{
	int err = gp_regions_pass(regions, results, stretch->end_ns);

	if (err || !regions->nr_open)
		return err;
	return gp_totals_add(&regions->open[regions->nr_open - 1].share, stretch);
}

static void advise_on_regions(const struct gp_regions *regions, const struct gp_results *results)
{
	const struct gpuperf_sampling *sampling = results->samplings[0];
	uint64_t count = 0, too_short = 0;

	for (size_t i = 0; i < regions->nr_rows; i++) {
		count += regions->rows[i]->region.count;
		too_short += regions->rows[i]->region.too_short;
	}
	if (too_short)
		gp_notice_add(results->notices,
			      "gpuperf%u %s: %ju of %ju regions have no value, as they are shorter than %d samples of %s; sample with %sa shorter request.period_ns",
			      sampling->gpu->index, sampling->unit->name, too_short, count,
			      FEWEST_SAMPLES, gpuperf_duration_text(sample_ns(results)).text,
			      sample_ns(results) > 2 * GPUPERF_REGIONS_PERIOD_NS ?
			      "GPUPERF_REQUEST_REGIONS, or " : "");
}

static void empty_name(struct gp_region_name *name)
{
	gp_totals_release(&name->totals);
	free(name->spreads);
	*name = (struct gp_region_name){ .region.name = name->text };
}

static int deliver_rows(struct gp_regions *regions, struct gp_results *results,
			struct gp_totals *all, struct gpuperf_region *rows)
{
	struct gpuperf_result result;
	int err = 0;

	for (size_t i = 0; !err && i < regions->nr_rows; i++) {
		const struct gp_region_name *name = regions->rows[i];

		rows[i] = name->region;
		rows[i].spreads = name->spreads;
		rows[i].nr_spreads = name->nr_spreads;
		rows[i].dropped = regions->dropped;
		err = gp_totals_copy(all, (struct gp_owner){ GPUPERF_OWNER_REGION, i },
				     &name->totals);
	}
	err = err ?: gp_totals_tabulate(all, results, &result);
	result.regions = rows;
	return err ?: gp_results_deliver(results, &result);
}

int gp_regions_deliver(struct gp_regions *regions, struct gp_results *results, uint64_t end_ns)
{
	struct gp_totals all = { .start_ns = regions->from_ns };
	int err = gp_regions_pass(regions, results, end_ns + 1);
	struct gpuperf_region *rows;

	while (!err && regions->nr_open)
		err = close_region(regions, results, regions->nr_open - 1, end_ns, true);
	if (err || !regions->nr_rows)
		return err;

	rows = calloc(regions->nr_rows, sizeof(*rows));
	if (!rows)
		return gp_no_memory();
	all.end_ns = MAX(all.start_ns, MIN(end_ns, regions->to_ns));
	advise_on_regions(regions, results);
	err = deliver_rows(regions, results, &all, rows);
	gp_totals_release(&all);
	free(rows);

	regions->delivered = true;
	regions->dropped = 0;
	while (regions->nr_rows)
		empty_name(regions->rows[--regions->nr_rows]);
	return err;
}

int gp_regions_verdict(const struct gp_regions *regions)
{
	if (regions->delivered)
		return 0;
	if (regions->outside || regions->next_edge < regions->nr_edges)
		return gp_fail(ENODATA,
			       "no region began in the time that was sampled, or in the time range");
	return gp_fail(ENODATA,
		       "no region was named; the command must use <gpuperf/mark.h> or 'gpuperf mark', and keep GPUPERF_REGIONS in its environment and gpuperf's network namespace");
}

static void free_name(void *name)
{
	empty_name(name);
	free(name);
}

void gp_regions_release(struct gp_regions *regions)
{
	for (size_t i = 0; i < regions->nr_open; i++)
		release_region(&regions->open[i]);
	tdestroy(regions->tree, free_name);
	free((void *)regions->rows);
	free(regions->open);
	free(regions->edges);
}
