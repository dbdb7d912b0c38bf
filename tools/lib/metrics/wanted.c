// SPDX-License-Identifier: MIT

#include <stdio.h>
#include <string.h>

#include "common.h"
#include "common/c_locale.h"
#include "wanted.h"

/* A trial program tells whether the set has the operands, and whether the result is a count. */
static int visit_derived(const struct gp_wanted *wanted, struct gpuperf_metric metric,
			 gp_metric_fn visit, void *data)
{
	const struct gp_target target = { wanted->gpu, GPUPERF_UNIT_TILE(wanted->set->info.unit) };
	struct gp_program program;
	struct gp_scope scope = { &program, wanted->names, GPUPERF_ALL_INSTANCES, wanted->miss };
	int node = gp_program_init(&program, wanted->set->def, &target) ?:
		   gp_compile_name(&scope, metric.symbol);

	if (node >= 0 && node != GP_ABSENT && program.nodes[node].degree == 1)
		metric.flags |= GPUPERF_METRIC_ADDITIVE;
	gp_program_release(&program);
	return node < 0 ? node : node == GP_ABSENT ? 0 : visit(&metric, -1, data);
}

/* A formula hides the set's metric of its name, and that hides the common one. */
static int visit_matches(const struct gp_wanted *wanted, const char *pattern, gp_metric_fn visit,
			 void *data)
{
	bool own = !strcmp(pattern, GP_OWN_METRICS);
	const struct gpuperf_set *set = wanted->set;
	const struct gp_common *common;
	int ret = 0;

	for (size_t i = 0; !ret && i < set->info.nr_metrics; i++)
		if ((own || gp_name_matches(pattern, set->metrics[i].symbol)) &&
		    !gp_names_formula(wanted->names, set->metrics[i].symbol))
			ret = visit(&set->metrics[i], (int)i, data);
	for (size_t i = 0; !ret && !own && (common = gp_common_at(i)); i++)
		if (gp_name_matches(pattern, common->metric.symbol) &&
		    gp_set_lookup(set, common->metric.symbol) < 0)
			ret = visit_derived(wanted, common->metric, visit, data);
	return ret;
}

int gp_visit_name(const struct gp_wanted *wanted, const char *name, gp_metric_fn visit, void *data)
{
	const struct gp_formula *formula = gp_names_formula(wanted->names, name);
	const struct gp_common *common = gp_common_find(name);
	int index;

	if (formula)
		return visit_derived(wanted, (struct gpuperf_metric){
			name, name, formula->text, "Defined", formula->units ?: "number",
			formula->text, GPUPERF_METRIC_REAL
		}, visit, data);
	if (gp_is_pattern(name))
		return visit_matches(wanted, name, visit, data);

	index = gp_set_lookup(wanted->set, name);
	if (index >= 0)
		return visit(&wanted->set->metrics[index], index, data);
	return common ? visit_derived(wanted, common->metric, visit, data) : 0;
}

/* Where the names are all for counters, the rows of processes would otherwise be empty. */
static bool wants_own_metrics(const struct gp_wanted *wanted)
{
	for (size_t i = 0; i < wanted->names->count; i++)
		if (wanted->set->info.format != GPUPERF_FORMAT_USAGE ||
		    gp_set_gives(wanted, wanted->names->items[i]))
			return false;
	return true;
}

int gp_visit_names(const struct gp_wanted *wanted, gp_metric_fn visit, void *data)
{
	int ret = wants_own_metrics(wanted) ? visit_matches(wanted, GP_OWN_METRICS, visit, data) :
					      0;

	for (size_t i = 0; !ret && i < wanted->names->count; i++)
		ret = gp_visit_name(wanted, wanted->names->items[i], visit, data);
	return ret;
}

static int stop_at_first(const struct gpuperf_metric *metric, int index, void *data)
{
	return 1;
}

int gp_set_gives(const struct gp_wanted *wanted, const char *name)
{
	return gp_visit_name(wanted, name, stop_at_first, NULL);
}

int gpuperf_set_gives(const struct gpuperf_set *set, const struct gpuperf_gpu *gpu,
		      const char *name)
{
	return gp_set_gives(&(struct gp_wanted){ &(struct gp_names){ 0 }, set, gpu }, name);
}

static const char *lacking_name(const struct gp_lack *lack)
{
	return *lack->miss.name ? lack->miss.name : lack->name;
}

/* A name that exists, though not where it is needed, is no misspelling. */
static void offer_symbol(struct gp_lack *lack, const char *symbol)
{
	lack->hint.typed = lacking_name(lack);
	lack->known |= !gp_casecmp(symbol, lack->hint.typed);
	gp_hint_offer(&lack->hint, symbol);
}

void gp_lack_offer(struct gp_lack *lack, const struct gpuperf_set *set)
{
	for (size_t i = 0; set && i < set->info.nr_metrics; i++)
		offer_symbol(lack, set->metrics[i].symbol);
}

const char *gp_lack_text(struct gp_lack *lack)
{
	const struct gp_common *common;
	size_t used;

	for (size_t i = 0; (common = gp_common_at(i)); i++)
		offer_symbol(lack, common->metric.symbol);

	used = snprintf(lack->text, sizeof(lack->text), "'%.200s'%s", lacking_name(lack),
			lack->known ? "" : lack->hint.text);
	if (*lack->miss.name)
		snprintf(lack->text + used, sizeof(lack->text) - used,
			 lack->known ? " in one set with the other operands of %.64s" :
				       ", which %.64s uses", lack->name);
	return lack->text;
}
