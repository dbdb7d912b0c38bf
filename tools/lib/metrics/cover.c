// SPDX-License-Identifier: MIT
/* Choosing the sets that give a list of metrics. */

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "common/c_locale.h"
#include "common/hint.h"
#include "catalog.h"
#include "common.h"
#include "wanted.h"

struct candidate {
	struct gpuperf_set *set;
	/* A bit for each name that the set has. */
	uint64_t has[GP_MAX_NAMES / 64];
};

struct wanted_name {
	const char *text;
	size_t index;
	bool derived;
};

struct cover {
	/* As the user wrote it. */
	const struct gp_names *list;
	/* That, with patterns spelled out. Sorted, so that time does not grow with its square. */
	struct wanted_name *names;
	size_t nr_names;
	/* Some name is no metric's symbol, so any set may give it. */
	bool has_derived;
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

static void note_name(struct candidate *candidate, const struct wanted_name *name)
{
	if (name)
		candidate->has[name->index / 64] |= 1ULL << name->index % 64;
}

static int note_names(const struct cover *cover, const struct gpuperf_gpu *gpu,
		      struct candidate *candidate)
{
	const struct gp_wanted wanted = { cover->list, candidate->set, gpu };

	for (size_t m = 0; m < wanted.set->info.nr_metrics; m++) {
		const char *symbol = wanted.set->metrics[m].symbol;

		if (!gp_names_formula(cover->list, symbol))
			note_name(candidate, find_wanted(cover, symbol));
	}
	for (size_t i = 0; cover->has_derived && i < cover->nr_names; i++) {
		int ret = cover->names[i].derived ? gp_set_gives(&wanted, cover->names[i].text) : 0;

		if (ret < 0)
			return ret;
		note_name(candidate, ret ? &cover->names[i] : NULL);
	}
	return 0;
}

/* Stops at the first set that has every name, which spares reading the rest of the file. */
static int find_candidates(struct cover *cover, struct gpuperf_catalog *catalog, uint32_t unit)
{
	struct gp_definition *def;
	int ret;

	for (size_t i = 0; (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		struct candidate candidate = { 0 };

		if (!cover->has_derived && !has_wanted_name(cover, def))
			continue;
		if (!gp_extend(&cover->candidates, cover->nr_candidates))
			return gp_no_memory();
		ret = gp_catalog_load_for(catalog, def, unit, &candidate.set);
		if (ret < 0)
			return ret;
		if (!ret)
			continue;

		ret = note_names(cover, catalog->xml.target.gpu, &candidate);
		cover->candidates[cover->nr_candidates++] = candidate;
		if (ret || count_new_names(cover, &candidate) == cover->nr_names)
			return ret;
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

static bool is_derived(const struct gp_names *list, const char *name)
{
	return gp_names_formula(list, name) || gp_common_find(name) || gp_is_pattern(name);
}

/* @names are those of @list, with no pattern but the one that every set suits. */
static int cover_names(struct gpuperf_catalog *catalog, uint32_t unit, const struct gp_names *list,
		       const struct gp_names *names, struct gpuperf_set **sets)
{
	struct cover cover = { list, calloc(names->count + 1, sizeof(*cover.names)), names->count };
	int ret;

	if (!cover.names)
		return gp_no_memory();
	for (size_t i = 0; i < names->count; i++) {
		cover.names[i] = (struct wanted_name){
			names->items[i], i, is_derived(list, names->items[i])
		};
		cover.has_derived |= cover.names[i].derived;
	}
	qsort(cover.names, cover.nr_names, sizeof(*cover.names), compare_names);

	ret = find_candidates(&cover, catalog, unit) ?: choose_sets(&cover, sets);
	for (size_t i = 0; i < cover.nr_candidates; i++)
		gpuperf_set_free(cover.candidates[i].set);
	free(cover.candidates);
	free(cover.names);
	return ret;
}

static int add_matches(struct gpuperf_catalog *catalog, const char *pattern, struct gp_names *names)
{
	const struct gp_common *common;
	struct gp_definition *def;
	int ret = 0;

	for (size_t i = 0; !ret && (common = gp_common_at(i)); i++)
		if (gp_name_matches(pattern, common->metric.symbol))
			ret = gp_names_add_copy(names, common->metric.symbol);
	for (size_t i = 0; !ret && (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		ret = 0;
		for (size_t c = 0; !ret && c < def->nr_counters; c++)
			if (gp_name_matches(pattern, def->counters[c].text[GP_SYMBOL]))
				ret = gp_names_add_copy(names, def->counters[c].text[GP_SYMBOL]);
	}
	if (ret == -E2BIG && names->count == GP_MAX_NAMES)
		return gp_fail(E2BIG, "'%s' makes more than %d metrics; narrow it, or name a set",
			       pattern, GP_MAX_NAMES);
	return ret;
}

static int spell_out_patterns(struct gpuperf_catalog *catalog, const struct gp_names *list,
			      struct gp_names *names)
{
	int err = 0;

	for (size_t i = 0; !err && i < list->count; i++) {
		const char *name = list->items[i];

		err = gp_is_pattern(name) && strcmp(name, GP_OWN_METRICS) != 0 ?
		      add_matches(catalog, name, names) : gp_names_add_copy(names, name);
	}
	return err;
}

/* One raw event, even inside a formula, calls for a set that is made to measure. */
static int cover_spelled_names(struct gpuperf_catalog *catalog, uint32_t unit,
			       const struct gp_names *list, const struct gp_names *names,
			       struct gpuperf_set **sets)
{
	bool found[GP_MAX_NAMES] = { false }, raw = false;
	struct gp_names leaves = { 0 };
	int ret = 0;

	for (size_t i = 0; !ret && i < names->count; i++)
		ret = gp_collect_operands(list, names->items[i], &leaves);
	for (size_t i = 0; i < leaves.count; i++)
		raw |= is_raw_event(catalog, leaves.items[i]);
	if (!ret)
		ret = raw ? gp_raw_set(&catalog->xml.target, &leaves, found, sets) :
			    cover_names(catalog, unit, list, names, sets);
	if (!raw)
		ret = gp_prefer_raw_set(&catalog->xml.target, &leaves, sets, ret);
	gp_names_free_copies(&leaves);
	return ret;
}

int gp_catalog_cover(struct gpuperf_catalog *catalog, uint32_t unit, const struct gp_names *list,
		     bool *found, struct gpuperf_set *sets[GPUPERF_MAX_COVER])
{
	struct gp_wanted wanted = { list, .gpu = catalog->xml.target.gpu };
	struct gp_names names = { 0 };
	int count;

	if (!list->count)
		return gp_fail(EINVAL, "the list of metrics is empty");
	count = spell_out_patterns(catalog, list, &names) ?:
		cover_spelled_names(catalog, unit, list, &names, sets);
	gp_names_free_copies(&names);

	for (int s = 0; s < count; s++) {
		wanted.set = sets[s];
		for (size_t i = 0; i < list->count; i++)
			found[i] = found[i] || gp_set_gives(&wanted, list->items[i]) > 0;
	}
	return count;
}

/* The first pass finds the operand that is lacking, and the second a hint for it. */
static int refuse_derived(struct gpuperf_catalog *catalog, const struct gp_names *list,
			  const char *name)
{
	const struct gpuperf_gpu *gpu = catalog->xml.target.gpu;
	struct gp_lack lack = { name };
	struct gpuperf_set *set;
	int ret = 0;

	for (int pass = 0; !ret && pass < 2; pass++) {
		for (size_t i = 0; (ret = gpuperf_catalog_set(catalog, i, &set)) > 0; i++) {
			const struct gp_wanted wanted = { list, set, gpu, &lack.miss };

			if (pass)
				gp_lack_offer(&lack, set);
			else
				gp_set_gives(&wanted, name);
			gpuperf_set_free(set);
		}
	}
	if (is_raw_event(catalog, lack.miss.name))
		return gp_refuse_raw_event(lack.miss.name);
	return ret ?: gp_fail(ENOENT, "%.32s has no metric %s%s", gpu->info->chip,
			      gp_lack_text(&lack), gp_catalog_where(catalog));
}

int gp_catalog_refuse_metric(struct gpuperf_catalog *catalog, const struct gp_names *list,
			     const char *name)
{
	struct gp_hint hint = { .typed = name };
	struct gp_definition *def;
	int ret;

	if (is_raw_event(catalog, name))
		return gp_refuse_raw_event(name);
	if (is_derived(list, name))
		return refuse_derived(catalog, list, name);

	for (size_t i = 0; gp_common_at(i); i++)
		gp_hint_offer(&hint, gp_common_at(i)->metric.symbol);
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
	int ret = gp_metrics_split(metrics, &names) ?:
		  gp_catalog_cover(catalog, unit, &names, found, sets);

	for (size_t i = 0; ret >= 0 && i < names.count; i++) {
		if (found[i])
			continue;
		while (ret)
			gpuperf_set_free(sets[--ret]);
		ret = gp_catalog_refuse_metric(catalog, &names, names.items[i]);
	}
	gp_names_free(&names);
	return ret;
}
