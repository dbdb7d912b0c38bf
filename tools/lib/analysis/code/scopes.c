// SPDX-License-Identifier: MIT
/*
 * dwarf_getscopes() walks a unit's entries for each address, so that naming all the addresses of
 * a kernel takes the square of its size. And Intel's compiler writes no index of addresses, which
 * dwarf_addrdie() needs. So walk the entries once, and sort their ranges.
 */

#include <sys/param.h>

#include "base/array.h"
#include "base/error.h"
#include "scopes.h"

/* Entries may share a list of ranges, so the size of a file does not bound their count. */
#define MAX_RANGES	(1 << 22)
#define MAX_DEPTH	256

struct range {
	uint64_t start;
	uint64_t end;
	/* The furthest end of this one and of those before it that have the same @outer. */
	uint64_t reach;
	/* Numbers, as in &gp_code_scope.outer. */
	uint32_t scope;
	uint32_t outer;
};

struct gp_scopes {
	Dwarf *dwarf;
	struct gp_code_scope *items;
	size_t count;
	/* By outer scope, and then by start. */
	struct range *ranges;
	size_t nr_ranges;
};

/* Returns the number of the scope that the entry's children lie in, or a negative errno. */
static int add_scope(struct gp_scopes *scopes, Dwarf_Die *entry, uint32_t outer)
{
	size_t first = scopes->nr_ranges;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
		if (scopes->nr_ranges == MAX_RANGES)
			return -E2BIG;
		if (!gp_extend(&scopes->ranges, scopes->nr_ranges))
			return gp_no_memory();
		scopes->ranges[scopes->nr_ranges++] = (struct range){
			start, end, end, scopes->count + 1, outer
		};
	}
	/* An entry with no code, such as a namespace, may still hold some that have. */
	if (scopes->nr_ranges == first)
		return (int)outer;
	if (!gp_extend(&scopes->items, scopes->count))
		return gp_no_memory();
	scopes->items[scopes->count++] = (struct gp_code_scope){ *entry, outer };
	return (int)scopes->count;
}

static int add_unit(struct gp_scopes *scopes, Dwarf_Die *unit)
{
	/* The way down to the entry in hand, and the scope that each step lies in. */
	struct gp_code_scope path[MAX_DEPTH] = { { *unit } };
	size_t depth = 0;

	do {
		int scope = add_scope(scopes, &path[depth].entry, path[depth].outer);

		if (scope <= 0)
			return scope;
		if (depth + 1 < MAX_DEPTH &&
		    !dwarf_child(&path[depth].entry, &path[depth + 1].entry))
			path[++depth].outer = scope;
		else
			while (depth && dwarf_siblingof(&path[depth].entry, &path[depth].entry))
				depth--;
	} while (depth);
	return 0;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return (a->outer > b->outer) - (a->outer < b->outer) ?:
	       (a->start > b->start) - (a->start < b->start);
}

int gp_scopes_new(Dwarf *dwarf, const char *path, struct gp_scopes **out)
{
	struct gp_scopes *scopes = calloc(1, sizeof(*scopes));
	Dwarf_CU *at = NULL;
	Dwarf_Die unit;
	int err = 0;

	*out = scopes;
	if (!scopes) {
		dwarf_end(dwarf);
		return gp_no_memory();
	}
	scopes->dwarf = dwarf;
	while (!err && !dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL))
		err = unit.addr ? add_unit(scopes, &unit) : 0;
	if (err == -E2BIG)
		return gp_fail(E2BIG,
			       "%s describes more than %d ranges of code; compile only the kernels that ran",
			       path, MAX_RANGES);
	if (err || !scopes->nr_ranges)
		return err;

	qsort(scopes->ranges, scopes->nr_ranges, sizeof(*scopes->ranges), compare_ranges);
	for (size_t i = 1; i < scopes->nr_ranges; i++) {
		struct range *range = &scopes->ranges[i];

		if (range->outer == range[-1].outer)
			range->reach = MAX(range->reach, range[-1].reach);
	}
	return 0;
}

void gp_scopes_free(struct gp_scopes *scopes)
{
	if (!scopes)
		return;
	dwarf_end(scopes->dwarf);
	free(scopes->items);
	free(scopes->ranges);
	free(scopes);
}

/* Of the scopes just inside @outer that have @address, the first in the file; or 0. */
static uint32_t find_inner(const struct gp_scopes *scopes, uint32_t outer, uint64_t address)
{
	const struct range wanted = { address, .outer = outer }, *ranges = scopes->ranges;
	size_t low = 0, high = scopes->nr_ranges;
	uint32_t found = 0;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (compare_ranges(&ranges[middle], &wanted) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- && ranges[low].outer == outer && ranges[low].reach > address)
		if (ranges[low].end > address && (!found || ranges[low].scope < found))
			found = ranges[low].scope;
	return found;
}

static struct gp_code_scope *scope_at(const struct gp_scopes *scopes, uint32_t number)
{
	return number ? &scopes->items[number - 1] : NULL;
}

struct gp_code_scope *gp_scopes_find(const struct gp_scopes *scopes, uint64_t address)
{
	uint32_t scope = 0;

	for (uint32_t inner; (inner = find_inner(scopes, scope, address));)
		scope = inner;
	return scope_at(scopes, scope);
}

struct gp_code_scope *gp_scopes_outer(const struct gp_scopes *scopes,
				      const struct gp_code_scope *scope)
{
	return scope_at(scopes, scope->outer);
}
