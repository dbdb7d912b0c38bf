// SPDX-License-Identifier: GPL-2.0-only
/* The totals that a perfect reader of an OA unit's reports would reach. */
#include "intel.h"

/* Credits the context that has been running with all that it has gained up to the latest report. */
static void credit_context(struct intel_totals *totals)
{
	struct intel_context_total *entry = totals->contexts;

	while (entry < totals->contexts + totals->nr_contexts && entry->context != totals->context)
		entry++;
	if (entry == totals->contexts + INTEL_MAX_CONTEXTS)
		return;
	if (entry == totals->contexts + totals->nr_contexts)
		totals->nr_contexts++;

	entry->context = totals->context;
	for (unsigned int n = 0; n < NR_COUNTERS; n++)
		entry->total[n] += totals->last[n] - totals->entered[n];
}

static void begin_run(struct intel_oa *oa)
{
	struct intel_totals *totals = &oa->totals;

	if (!oa->truth.reports) {
		intel_counters_sample(oa, totals->last);
		__builtin_memcpy(totals->first, totals->last, sizeof(totals->last));
		return;
	}

	credit_context(totals);
	intel_counters_sample(oa, totals->entered);
	for (unsigned int n = 0; n < NR_COUNTERS; n++) {
		totals->unseen[n] += totals->entered[n] - totals->last[n];
		totals->last[n] = totals->entered[n];
	}
}

/* For a report that is about to be written. */
void intel_totals_take(struct intel_oa *oa)
{
	struct intel_totals *totals = &oa->totals;

	if (totals->broken || !oa->truth.reports) {
		begin_run(oa);
	} else {
		intel_counters_gain(oa, totals->last);
		if (oa->context == totals->context)
			return;
		credit_context(totals);
	}
	__builtin_memcpy(totals->entered, totals->last, sizeof(totals->last));
	totals->context = oa->context;
	totals->broken = false;
}

u64 intel_context_total(const struct intel_oa *oa, u64 context, unsigned int counter)
{
	const struct intel_totals *totals = &oa->totals;
	u64 total = 0;

	if (context == totals->context)
		total = totals->last[counter] - totals->entered[counter];
	for (unsigned int i = 0; i < totals->nr_contexts; i++)
		if (totals->contexts[i].context == context)
			total += totals->contexts[i].total[counter];
	return total;
}
