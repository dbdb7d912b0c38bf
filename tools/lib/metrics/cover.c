// SPDX-License-Identifier: MIT
/* Choosing the sets that give a list of metrics. */

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "common/c_locale.h"
#include "common/hint.h"
#include "catalog.h"
#include "set.h"

struct candidate {
	struct gpuperf_set *set;
	/* A bit for each name that the set has. */
	uint64_t has[GP_MAX_NAMES / 64];
};

struct wanted_name {
	const char *text;
	size_t index;
};

struct cover {
	/* Sorted, so that time does not grow with names times metrics. */
	struct wanted_name *names;
	size_t nr_names;
	uint64_t covered[GP_MAX_NAMES / 64];
	struct candidate *candidates;
	size_t nr_candidates;
};

static int compare_names(const void *a, const void *b)
{
	return gp_casecmp(((const struct wanted_name *)a)->text,
			  ((const struct wanted_name *)b)->text);
}

static const struct wanted_name *find_wanted(const struct cover *cover, const char *symbol)
{
	return bsearch(&(struct wanted_name){ symbol }, cover->names, cover->nr_names,
		       sizeof(*cover->names), compare_names);
}

static bool has_wanted_name(const struct cover *cover, const struct gp_definition *def)
{
	for (size_t i = 0; i < def->nr_counters; i++)
		if (find_wanted(cover, def->counters[i].text[GP_SYMBOL]))
			return true;
	return false;
}

static size_t count_new_names(const struct cover *cover, const struct candidate *candidate)
{
	size_t count = 0;

	for (size_t i = 0; i < GP_COUNT(cover->covered); i++)
		count += __builtin_popcountll(candidate->has[i] & ~cover->covered[i]);
	return count;
}

/* Stops at the first set that has every name, which spares reading the rest of the file. */
static int find_candidates(struct cover *cover, struct gpuperf_catalog *catalog, uint32_t unit,
			   bool *found)
{
	struct gp_definition *def;
	int ret;

	for (size_t i = 0; (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		struct candidate candidate = { 0 };

		if (!has_wanted_name(cover, def))
			continue;
		if (!gp_extend(&cover->candidates, cover->nr_candidates))
			return gp_no_memory();
		ret = gp_catalog_load_for(catalog, def, unit, &candidate.set);
		if (ret < 0)
			return ret;
		if (!ret)
			continue;

		for (size_t m = 0; m < candidate.set->info.nr_metrics; m++) {
			const char *symbol = candidate.set->metrics[m].symbol;
			const struct wanted_name *name = find_wanted(cover, symbol);

			if (!name)
				continue;
			candidate.has[name->index / 64] |= 1ULL << name->index % 64;
			found[name->index] = true;
		}
		cover->candidates[cover->nr_candidates++] = candidate;
		if (count_new_names(cover, &candidate) == cover->nr_names)
			return 0;
	}
	return ret;
}

static struct candidate *best_candidate(const struct cover *cover)
{
	struct candidate *best = NULL;
	size_t most = 0;

	for (size_t i = 0; i < cover->nr_candidates; i++) {
		size_t count = count_new_names(cover, &cover->candidates[i]);

		if (count > most) {
			best = &cover->candidates[i];
			most = count;
		}
	}
	return best;
}

/* Greedy: the smallest cover is hard to find, and this one is seldom larger. */
static int choose_sets(struct cover *cover, struct gpuperf_set **sets)
{
	struct candidate *chosen[GPUPERF_MAX_COVER], *best;
	int count = 0;

	while ((best = best_candidate(cover))) {
		if (count == GPUPERF_MAX_COVER)
			return gp_fail(E2BIG, "these metrics need more than %d sets; ask for fewer",
				       GPUPERF_MAX_COVER);
		for (size_t i = 0; i < GP_COUNT(cover->covered); i++)
			cover->covered[i] |= best->has[i];
		chosen[count++] = best;
	}

	for (int i = 0; i < count; i++) {
		sets[i] = chosen[i]->set;
		chosen[i]->set = NULL;
	}
	return count;
}

static bool is_raw_event(const struct gpuperf_catalog *catalog, const char *name)
{
	return catalog->xml.target.gpu->info->vendor_id == GP_AMD_VENDOR_ID && strchr(name, ':');
}

int gp_catalog_cover(struct gpuperf_catalog *catalog, uint32_t unit, const struct gp_names *names,
		     bool *found, struct gpuperf_set *sets[GPUPERF_MAX_COVER])
{
	struct cover cover = { .nr_names = names->count };
	int ret;

	if (!names->count)
		return gp_fail(EINVAL, "the list of metrics is empty");
	for (size_t i = 0; i < names->count; i++)
		if (is_raw_event(catalog, names->items[i]))
			return gp_raw_set(&catalog->xml.target, names, found, sets);

	cover.names = calloc(names->count, sizeof(*cover.names));
	if (!cover.names)
		return gp_no_memory();
	for (size_t i = 0; i < names->count; i++)
		cover.names[i] = (struct wanted_name){ names->items[i], i };
	qsort(cover.names, cover.nr_names, sizeof(*cover.names), compare_names);

	ret = find_candidates(&cover, catalog, unit, found) ?: choose_sets(&cover, sets);
	for (size_t i = 0; i < cover.nr_candidates; i++)
		gpuperf_set_free(cover.candidates[i].set);
	free(cover.candidates);
	free(cover.names);
	return ret;
}

int gp_catalog_refuse_metric(struct gpuperf_catalog *catalog, const char *name)
{
	struct gp_hint hint = { .typed = name };
	struct gp_definition *def;
	int ret;

	if (is_raw_event(catalog, name))
		return gp_refuse_raw_event(name);

	for (size_t i = 0; (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		for (size_t c = 0; c < def->nr_counters; c++) {
			if (!gp_casecmp(def->counters[c].text[GP_SYMBOL], name))
				return gp_fail(ENOENT,
					       "metric %s of set %s is not available on this unit",
					       def->counters[c].text[GP_SYMBOL], def->symbol);
			gp_hint_offer(&hint, def->counters[c].text[GP_SYMBOL]);
		}
	}
	return ret ?: gp_fail(ENOENT, "%.32s has no metric '%s'%s%s",
			      catalog->xml.target.gpu->info->chip, name, hint.text,
			      gp_catalog_where(catalog));
}

int gpuperf_catalog_cover(struct gpuperf_catalog *catalog, uint32_t unit, const char *metrics,
			  struct gpuperf_set *sets[GPUPERF_MAX_COVER])
{
	bool found[GP_MAX_NAMES] = { 0 };
	struct gp_names names;
	int ret = gp_names_split(metrics, &names) ?:
		  gp_catalog_cover(catalog, unit, &names, found, sets);

	for (size_t i = 0; ret >= 0 && i < names.count; i++) {
		if (found[i])
			continue;
		while (ret)
			gpuperf_set_free(sets[--ret]);
		ret = gp_catalog_refuse_metric(catalog, names.items[i]);
	}
	gp_names_free(&names);
	return ret;
}
