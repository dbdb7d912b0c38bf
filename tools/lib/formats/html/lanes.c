// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <sys/param.h>

#include "base/array.h"
#include "element.h"
#include "lanes.h"

#define MAX_SPANS 4096

struct lane_span {
	uint64_t start_ns;
	uint64_t end_ns;
	/* Threads in one region at once each add their time. */
	uint64_t active_ns;
	uint64_t count;
};

struct gp_lane {
	enum gp_activity_kind kind;
	char *name;
	/* A context's process, or NULL. */
	char *owner;
	struct lane_span *spans;
	size_t nr_spans;
	/* Spans that start closer together than this are one. */
	uint64_t reach_ns;
};

static int compare_starts(const void *a, const void *b)
{
	const struct lane_span *first = a, *second = b;

	return (first->start_ns > second->start_ns) - (first->start_ns < second->start_ns);
}

static void merge_spans(struct gp_lane *lane)
{
	struct lane_span *last = lane->spans;

	qsort(lane->spans, lane->nr_spans, sizeof(*lane->spans), compare_starts);
	for (size_t i = 1; i < lane->nr_spans; i++) {
		const struct lane_span *span = &lane->spans[i];

		if (span->start_ns - last->start_ns >= lane->reach_ns) {
			*++last = *span;
			continue;
		}
		last->end_ns = MAX(last->end_ns, span->end_ns);
		last->active_ns += span->active_ns;
		last->count += span->count;
	}
	lane->nr_spans = last + 1 - lane->spans;
}

static void make_room_for_spans(struct gp_lane *lane)
{
	for (merge_spans(lane); lane->nr_spans > MAX_SPANS / 2; merge_spans(lane))
		lane->reach_ns = MAX(2 * lane->reach_ns + 1, 1023);
}

/* Sets *@lane to NULL if there is no room for another. */
static int find_lane(struct gp_lanes *lanes, const struct gp_activity *activity,
		     struct gp_lane **lane)
{
	size_t low = 0, high = lanes->count;
	char *name;

	while (low < high) {
		size_t middle = (low + high) / 2;
		int order;

		*lane = &lanes->items[middle];
		order = (int)(*lane)->kind - (int)activity->kind ?:
			strverscmp((*lane)->name, activity->name);
		if (!order)
			return 0;
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}

	*lane = NULL;
	lanes->full = lanes->count == GP_MAX_LANES;
	if (lanes->full)
		return 0;
	name = gp_extend(&lanes->items, lanes->count) ? strdup(activity->name) : NULL;
	if (!name)
		return gp_no_memory();

	*lane = &lanes->items[low];
	memmove(*lane + 1, *lane, (lanes->count++ - low) * sizeof(**lane));
	**lane = (struct gp_lane){ .kind = activity->kind, .name = name };
	return 0;
}

int gp_lanes_add(const struct gp_activity *activity, void *lanes)
{
	struct gp_lane *lane;
	int err = find_lane(lanes, activity, &lane);

	if (err || !lane)
		return err;
	if (activity->owner) {
		free(lane->owner);
		lane->owner = strdup(activity->owner);
		return lane->owner ? 0 : gp_no_memory();
	}
	if (lane->nr_spans == MAX_SPANS)
		make_room_for_spans(lane);
	if (!gp_extend(&lane->spans, lane->nr_spans))
		return gp_no_memory();

	lane->spans[lane->nr_spans++] = (struct lane_span){
		activity->start_ns, activity->end_ns, activity->active_ns, 1
	};
	return 0;
}

static json_t *describe_lane(struct gp_lane *lane, uint64_t origin_ns)
{
	static const char *const kinds[] = { "context", "process", "region" };
	json_t *spans = json_array();
	int failed = 0;

	if (lane->nr_spans)
		merge_spans(lane);
	for (struct lane_span *span = lane->spans; span < lane->spans + lane->nr_spans; span++)
		failed |= json_array_append_new(spans,
						json_pack("[ooII]",
							  gp_page_time(span->start_ns, origin_ns),
							  gp_page_time(span->end_ns, origin_ns),
							  span->active_ns, span->count));
	return json_pack("{so,ss,so,so}", "spans", spans, "kind", kinds[lane->kind],
			 "owner", gp_page_text(lane->owner),
			 "name", failed ? NULL : gp_page_text(lane->name));
}

json_t *gp_lanes_describe(struct gp_lanes *lanes, uint64_t origin_ns)
{
	json_t *list = json_array();

	for (size_t i = 0; i < lanes->count; i++)
		if (json_array_append_new(list, describe_lane(&lanes->items[i], origin_ns))) {
			json_decref(list);
			return NULL;
		}
	return list;
}

void gp_lanes_free(struct gp_lanes *lanes)
{
	for (size_t i = 0; i < lanes->count; i++) {
		free(lanes->items[i].name);
		free(lanes->items[i].owner);
		free(lanes->items[i].spans);
	}
	free(lanes->items);
}
