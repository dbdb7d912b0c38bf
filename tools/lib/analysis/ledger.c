// SPDX-License-Identifier: MIT

#include <stdlib.h>
#include <sys/param.h>

#include "base/array.h"
#include "ledger.h"

/* Doubling this leads to 1 ms, so ranges in round numbers lie on the grid. */
#define FIRST_STEP_NS	15625

#define MAX_ENTRIES	4096
#define MAX_SUMS	(1 << 19)

/* A step includes its end, as an interval does. */
static uint64_t step_start_ns(const struct gp_ledger *ledger, uint64_t time_ns)
{
	return time_ns ? time_ns - 1 - (time_ns - 1) % ledger->step_ns : 0;
}

/* The entry that can take @new in, or NULL. */
static struct gp_ledger_entry *find_entry(struct gp_ledger *ledger,
					  const struct gp_ledger_entry *new)
{
	uint64_t start_ns = step_start_ns(ledger, new->end_ns);

	for (size_t i = ledger->nr_entries; i--;) {
		struct gp_ledger_entry *entry = &ledger->entries[i];

		if (step_start_ns(ledger, entry->end_ns) != start_ns)
			break;
		if (entry->evaluator == new->evaluator && entry->routine == new->routine &&
		    (new->evaluator || MIN(entry->start_ns, new->start_ns) >= start_ns))
			return entry;
	}
	return NULL;
}

static void extend_entry(struct gp_ledger_entry *entry, const struct gp_ledger_entry *later)
{
	entry->end_ns = later->end_ns;
	entry->ns += later->ns;
	entry->not_counting_ns += later->not_counting_ns;
}

static void double_step(struct gp_ledger *ledger)
{
	size_t count = ledger->nr_entries;

	ledger->step_ns *= 2;
	ledger->nr_entries = 0;
	for (size_t i = 0; i < count; i++) {
		struct gp_ledger_entry old = ledger->entries[i], *entry = find_entry(ledger, &old);

		if (!entry) {
			ledger->entries[ledger->nr_entries++] = old;
			continue;
		}
		extend_entry(entry, &old);
		if (old.sums.values) {
			gp_sums_add(&entry->sums, &old.sums, &old.evaluator->decoder);
			ledger->nr_sums -= old.evaluator->decoder.nr_slots;
			free(old.sums.values);
		}
	}
}

static int append_entry(struct gp_ledger *ledger, const struct gp_ledger_entry *new,
			struct gp_ledger_entry **entry)
{
	if (!gp_extend(&ledger->entries, ledger->nr_entries))
		return gp_no_memory();

	*entry = &ledger->entries[ledger->nr_entries++];
	**entry = *new;
	if (!new->evaluator)
		return 0;
	ledger->nr_sums += new->evaluator->decoder.nr_slots;
	return gp_sums_init(&(*entry)->sums, &new->evaluator->decoder);
}

/* Add a gap, or reports that all end in one step. */
static int add_to_step(struct gp_ledger *ledger, const struct gp_stretch *stretch,
		       uint64_t origin_ns)
{
	struct gp_ledger_entry *entry, new = {
		.evaluator = gp_stretch_is_gap(stretch) ? NULL : stretch->evaluator,
		.start_ns = MAX(stretch->start_ns, origin_ns) - origin_ns,
		.end_ns = MAX(stretch->end_ns, origin_ns) - origin_ns,
		.routine = stretch->cause & GP_ROUTINE_CAUSES,
	};
	int err = 0;

	if (stretch->cause == GPUPERF_GAP_NOT_COUNTING)
		new.not_counting_ns = stretch->end_ns - stretch->start_ns;
	else
		new.ns = stretch->end_ns - stretch->start_ns;

	entry = find_entry(ledger, &new);
	if (entry)
		extend_entry(entry, &new);
	else
		err = append_entry(ledger, &new, &entry);
	if (!err && !stretch->cause)
		gp_stretch_accumulate(stretch, &entry->sums);

	/* Once one step holds everything, there is an entry for each config at most. */
	while (!err && (ledger->nr_entries > MAX_ENTRIES || ledger->nr_sums > MAX_SUMS) &&
	       ledger->step_ns < new.end_ns / 2)
		double_step(ledger);
	return err;
}

int gp_ledger_add(struct gp_ledger *ledger, const struct gp_stretch *stretch, uint64_t origin_ns)
{
	int err = 0;

	ledger->step_ns = ledger->step_ns ?: FIRST_STEP_NS;
	if (!stretch->evaluator->nr_bindings)
		return 0;
	if (stretch->cause)
		return add_to_step(ledger, stretch, origin_ns);

	for (size_t first = 0, end; !err && first < stretch->reports.count; first = end) {
		uint64_t time_ns = MAX(stretch->times[first], origin_ns) - origin_ns;
		uint64_t limit_ns = origin_ns + step_start_ns(ledger, time_ns) + ledger->step_ns;
		struct gp_stretch part;

		for (end = first + 1; end < stretch->reports.count; end++)
			if (stretch->times[end] > limit_ns)
				break;
		part = gp_stretch_part(stretch, first, end - first);
		err = add_to_step(ledger, &part, origin_ns);
	}
	return err;
}

void gp_ledger_clear(struct gp_ledger *ledger)
{
	for (size_t i = 0; i < ledger->nr_entries; i++)
		free(ledger->entries[i].sums.values);
	free(ledger->entries);
	*ledger = (struct gp_ledger){ 0 };
}
