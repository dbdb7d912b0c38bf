// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "hotspots.h"

typedef int compare_places_fn(const struct gpuperf_place *a, const struct gpuperf_place *b);

static int compare_kernels(const struct gpuperf_place *a, const struct gpuperf_place *b)
{
	return a && b ? strcmp(a->kernel, b->kernel) : !a - !b;
}

static int compare_lines(const struct gpuperf_place *a, const struct gpuperf_place *b)
{
	return (a->line > b->line) - (a->line < b->line) ?: strcmp(a->file, b->file);
}

int gp_hotter_first(const void *left, const void *right)
{
	const struct gpuperf_hotspot *a = left, *b = right;

	if (a->total != b->total)
		return a->total > b->total ? -1 : 1;
	return (a->ip > b->ip) - (a->ip < b->ip);
}

static int by_place_and_heat(const void *left, const void *right, void *compare)
{
	const struct gpuperf_hotspot *a = left, *b = right;

	return (*(compare_places_fn **)compare)(a->place, b->place) ?: gp_hotter_first(a, b);
}

/* Add each of @spots to the hottest whose place compares equal. Returns how many remain. */
static size_t sum_by_place(struct gpuperf_hotspot *spots, size_t count, compare_places_fn *compare)
{
	size_t groups = 0;

	qsort_r(spots, count, sizeof(*spots), by_place_and_heat, (void *)&compare);
	for (size_t i = 0; i < count; i++) {
		if (!groups || compare(spots[groups - 1].place, spots[i].place)) {
			spots[groups++] = spots[i];
			continue;
		}
		spots[groups - 1].total += spots[i].total;
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			spots[groups - 1].counts[reason] += spots[i].counts[reason];
	}
	qsort(spots, groups, sizeof(*spots), gp_hotter_first);
	return groups;
}

int gp_place_hotspots(struct gp_placed_profile *placed, const struct gpuperf_profile *profile,
		      struct gp_code *code, struct gp_notices *notices)
{
	size_t count = profile->nr_hotspots, with_line = 0;
	struct gpuperf_hotspot *spots, *kernels, *lines;
	uint64_t named = 0;

	free(placed->spots);
	spots = calloc(3 * count + 1, sizeof(*spots));
	placed->spots = spots;
	if (!spots)
		return gp_no_memory();
	kernels = spots + count;
	lines = kernels + count;

	for (size_t i = 0; i < count; i++) {
		int err;

		spots[i] = profile->hotspots[i];
		err = gp_code_find(code, spots[i].address, &spots[i].place);
		if (err)
			return err;
		kernels[i] = spots[i];
		if (spots[i].place)
			named += spots[i].total;
		if (spots[i].place && spots[i].place->file)
			lines[with_line++] = spots[i];
	}
	if (named < profile->total - named)
		gp_notice_add(notices,
			      "most stall samples lie in no kernel of query.code; check that a dump is of this run, and that a load address is in bytes");

	placed->profile = *profile;
	placed->profile.hotspots = spots;
	placed->profile.kernels = kernels;
	placed->profile.nr_kernels = sum_by_place(kernels, count, compare_kernels);
	placed->profile.lines = lines;
	placed->profile.nr_lines = sum_by_place(lines, with_line, compare_lines);
	return 0;
}
