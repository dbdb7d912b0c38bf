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

/* The hottest comes first, and then the lowest address. The low 32 bits are free. */
static __uint128_t rank_of(const struct gpuperf_hotspot *spot)
{
	return (__uint128_t)~spot->total << 64 | (uint64_t)spot->ip << 32;
}

static int hotter_first(const void *a, const void *b)
{
	return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

static void sort_by_byte(__uint128_t *to, const __uint128_t *from, size_t count, size_t byte)
{
	uint32_t places[UINT8_MAX + 1] = { 0 }, place = 0;

	for (size_t i = 0; i < count; i++)
		places[((const uint8_t *)&from[i])[byte]]++;
	for (size_t value = 0; value <= UINT8_MAX; value++) {
		uint32_t taken = places[value];

		places[value] = place;
		place += taken;
	}
	for (size_t i = 0; i < count; i++)
		to[places[((const uint8_t *)&from[i])[byte]]++] = from[i];
}

/* With short intervals, comparing takes as long as writing. Few bytes vary, so sort by those. */
void gp_sort_hotspots(struct gpuperf_hotspot *sorted, const struct gpuperf_hotspot *spots,
		      size_t count, __uint128_t *ranks)
{
	__uint128_t *from = ranks, *to = ranks + count, varying = 0;

	for (size_t i = 0; i < count; i++) {
		from[i] = rank_of(&spots[i]) | i;
		varying |= from[i] ^ from[0];
	}
	for (size_t byte = sizeof(uint32_t); byte < sizeof(varying); byte++) {
		__uint128_t *done = to;

		if (!(uint8_t)(varying >> 8 * byte))
			continue;
		sort_by_byte(to, from, count, byte);
		to = from;
		from = done;
	}
	for (size_t i = 0; i < count; i++)
		sorted[i] = spots[(uint32_t)from[i]];
}

static int by_place_and_heat(const void *left, const void *right, void *compare)
{
	const struct gpuperf_hotspot *a = left, *b = right;

	return (*(compare_places_fn **)compare)(a->place, b->place) ?: hotter_first(a, b);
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
	qsort(spots, groups, sizeof(*spots), hotter_first);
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
