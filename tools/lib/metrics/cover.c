// SPDX-License-Identifier: MIT
/* Choosing the sets that give a list of metrics. */

#include <stdlib.h>
#include <string.h>

#include "common/c_locale.h"
#include "common/hint.h"
#include "catalog.h"
#include "set.h"
#include "base/array.h"
#include "base/names.h"

struct candidate {
	struct gpuperf_set *set;
	/* A bit for each name that the set has. */
	uint64_t has[GP_MAX_NAMES / 64];
};

struct cover {
	struct gpuperf_catalog *catalog;
	struct gp_names names;
	uint64_t missing[GP_MAX_NAMES / 64];
	struct candidate *candidates;
	size_t nr_candidates;
};

static size_t gain(const struct cover *cover, const struct candidate *candidate)
{
	size_t count = 0;

	for (size_t i = 0; i < GP_COUNT(cover->missing); i++)
		count += __builtin_popcountll(cover->missing[i] & candidate->has[i]);
	return count;
}

/* Stops at the first set that has every name, which spares reading the rest of the file. */
static int gather(struct cover *cover, uint32_t unit)
{
	struct gp_definition *def;
	int ret;

	for (size_t i = 0; (ret = gp_catalog_at(cover->catalog, i, &def)) > 0; i++) {
		struct candidate candidate = { 0 };

		if (!gp_extend(&cover->candidates, cover->nr_candidates))
			return gp_no_memory();
		ret = gp_catalog_load_for(cover->catalog, def, unit, &candidate.set);
		if (ret < 0)
			return ret;
		if (!ret)
			continue;

		for (size_t n = 0; n < cover->names.count; n++)
			if (gp_set_lookup(candidate.set, cover->names.items[n]) >= 0)
				candidate.has[n / 64] |= 1ULL << n % 64;
		cover->candidates[cover->nr_candidates++] = candidate;
		if (gain(cover, &candidate) == cover->names.count)
			return 0;
	}
	return ret;
}

static int refuse_missing(const struct cover *cover)
{
	const struct gp_reader *reader = &cover->catalog->reader;
	struct gp_hint hint = { 0 };
	size_t n = 0;

	while (!(cover->missing[n / 64] >> n % 64 & 1))
		n++;
	hint.typed = cover->names.items[n];

	for (size_t i = 0; i < reader->nr_defs; i++) {
		const struct gp_definition *def = reader->defs[i];

		for (size_t c = 0; c < def->nr_counters; c++) {
			if (!gp_casecmp(def->counters[c].text[GP_SYMBOL], hint.typed))
				return gp_fail(ENOENT,
					       "metric %s of set %s is not available on this unit",
					       def->counters[c].text[GP_SYMBOL], def->symbol);
			gp_hint_offer(&hint, def->counters[c].text[GP_SYMBOL]);
		}
	}
	return gp_fail(ENOENT, "%.32s has no metric '%s'%s%s", reader->target.gpu->info->chip,
		       hint.typed, hint.text, gp_catalog_where(cover->catalog));
}

/* Greedy: the smallest cover is hard to find, and this one is seldom larger. */
static int choose(struct cover *cover, struct gpuperf_set **sets)
{
	struct candidate *chosen[GPUPERF_MAX_COVER];
	int count = 0;

	for (size_t left = cover->names.count; left;) {
		struct candidate *best = NULL;
		size_t most = 0;

		for (size_t i = 0; i < cover->nr_candidates; i++) {
			if (gain(cover, &cover->candidates[i]) > most) {
				best = &cover->candidates[i];
				most = gain(cover, best);
			}
		}
		if (!best)
			return refuse_missing(cover);
		if (count == GPUPERF_MAX_COVER)
			return gp_fail(E2BIG, "these metrics need more than %d sets; ask for fewer",
				       GPUPERF_MAX_COVER);

		for (size_t i = 0; i < GP_COUNT(cover->missing); i++)
			cover->missing[i] &= ~best->has[i];
		chosen[count++] = best;
		left -= most;
	}

	for (int i = 0; i < count; i++) {
		sets[i] = chosen[i]->set;
		chosen[i]->set = NULL;
	}
	return count;
}

static int cover_raw(const struct cover *cover, struct gpuperf_set **set)
{
	const struct gp_target *target = &cover->catalog->reader.target;
	struct gp_definition *def = NULL;
	int err;

	err = gp_raw_definition(target->gpu, &cover->names, &def) ?: gp_set_new(def, target, set);
	gp_definition_put(def);
	return err ?: 1;
}

int gpuperf_catalog_cover(struct gpuperf_catalog *catalog, uint32_t unit, const char *metrics,
			  struct gpuperf_set *sets[GPUPERF_MAX_COVER])
{
	struct cover cover = { .catalog = catalog };
	int ret = gp_names_split(metrics, &cover.names);

	if (ret)
		goto out;
	for (size_t n = 0; n < cover.names.count; n++)
		cover.missing[n / 64] |= 1ULL << n % 64;

	if (!cover.names.count)
		ret = gp_fail(EINVAL, "the list of metrics is empty");
	else if (catalog->reader.target.gpu->info->vendor_id == GP_AMD_VENDOR_ID &&
		 strchr(metrics, ':'))
		ret = cover_raw(&cover, sets);
	else
		ret = gather(&cover, unit) ?: choose(&cover, sets);

out:
	for (size_t i = 0; i < cover.nr_candidates; i++)
		gpuperf_set_free(cover.candidates[i].set);
	free(cover.candidates);
	gp_names_free(&cover.names);
	return ret;
}
