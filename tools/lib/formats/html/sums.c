// SPDX-License-Identifier: MIT
/*
 * { "step": NS, "entries": [ENTRY...], "configs": { ID: { "nodes": [...], "bindings": [...] } } }
 *
 * An entry is [ID, start, end, ns, not counting ns, inputs, states], with no states if all are
 * exact, or for gaps ["routine" or "missing", start, end, ns]. An ID is that of a sampling.
 */

#include <math.h>

#include "common/c_locale.h"
#include "element.h"
#include "formats/text/text.h"
#include "metrics/common.h"

/* JavaScript reads a larger number exactly only from a string. */
#define MAX_EXACT ((__int128_t)1 << 53)

static void put_wide_integer(struct gp_writer *out, const char *before, __int128_t value)
{
	const uint64_t e19 = 10000000000000000000ULL;
	__uint128_t size = value < 0 ? -(__uint128_t)value : (__uint128_t)value;

	gp_write_format(out, "%s\"%s%ju%019ju\"", before, value < 0 ? "-" : "",
			(uint64_t)(size / e19), (uint64_t)(size % e19));
}

static void put_sum(struct gp_writer *out, const char *before, __int128_t value)
{
	if (value < MAX_EXACT)
		gp_write_count(out, before, (uint64_t)value);
	else
		put_wide_integer(out, before, value);
}

static void put_inputs(struct gp_writer *out, const struct gp_ledger_entry *entry)
{
	const struct gp_evaluator *evaluator = entry->evaluator;
	const size_t count = evaluator->program.nr_inputs;
	bool exact = true;

	gp_decode_sums(&evaluator->decoder, &entry->sums, evaluator->inputs);
	gp_write_text(out, ",[");
	for (size_t i = 0; i < count; i++) {
		const struct gp_range *range = &evaluator->decoder.ranges[i];

		exact &= !evaluator->inputs[i].state;
		if (!evaluator->program.inputs[i].largest || !range->count) {
			put_sum(out, i ? "," : "", evaluator->inputs[i].integer);
			continue;
		}
		/* Which instance is the largest depends on the range. */
		for (size_t s = 0; s < range->count; s++)
			put_sum(out, s ? "," : i ? ",[" : "[",
				entry->sums.values[range->first + s]);
		gp_write_text(out, "]");
	}
	for (size_t i = 0; !exact && i < count; i++)
		gp_write_count(out, i ? "," : "],[", evaluator->inputs[i].state);
	gp_write_text(out, "]");
}

static void put_entry(struct gp_writer *out, const struct gp_ledger_entry *entry)
{
	if (entry->evaluator)
		gp_write_count(out, "[", entry->evaluator->sampling->id);
	else
		gp_write_text(out, entry->routine ? "[\"routine\"" : "[\"missing\"");
	gp_write_count(out, ",", entry->start_ns);
	gp_write_count(out, ",", entry->end_ns);
	gp_write_count(out, ",", entry->ns);
	if (entry->evaluator) {
		gp_write_count(out, ",", entry->not_counting_ns);
		put_inputs(out, entry);
	}
	gp_write_text(out, "]");
}

static void put_node(struct gp_writer *out, const struct gp_node *node)
{
	GP_IN_C_LOCALE;
	const struct gp_number *constant = &node->constant;

	gp_write_format(out, "[\"%s\"", gp_operator_name(node->op));
	if (node->op != GP_CONSTANT) {
		gp_write_format(out, ",%d,%d]", node->a, node->b);
		return;
	}
	if (node->real)
		gp_write_format(out, ",%.17g", isfinite(constant->real) ? constant->real : 0);
	else
		put_wide_integer(out, ",", constant->integer);
	gp_write_format(out, ",%d]", constant->state);
}

static void put_config(struct gp_writer *out, const struct gp_evaluator *evaluator, size_t hidden)
{
	const char *separator = "";

	gp_write_format(out, "\"%u\":{\"nodes\":[", evaluator->sampling->id);
	for (size_t i = 0; i < evaluator->program.nr_nodes; i++) {
		gp_write_text(out, i ? "," : "");
		put_node(out, &evaluator->program.nodes[i]);
	}
	gp_write_text(out, "],\"bindings\":[");
	for (size_t i = 0; i < evaluator->nr_bindings; i++) {
		const struct gp_binding *binding = &evaluator->bindings[i];

		if (binding->column < hidden)
			continue;
		gp_write_format(out, "%s[%zu,%d]", separator, binding->column - hidden,
				binding->node);
		separator = ",";
	}
	gp_write_text(out, "]}");
}

static bool is_first_of_config(const struct gp_ledger *ledger, size_t index)
{
	for (size_t i = index; i--;)
		if (ledger->entries[i].evaluator == ledger->entries[index].evaluator)
			return false;
	return ledger->entries[index].evaluator;
}

void gp_element_put_sums(struct gp_writer *out, const struct gp_ledger *ledger,
			 const struct gpuperf_result *totals)
{
	/* A summary's columns come first, and are not shown. Not every unit has them. */
	const size_t hidden = totals->basis ? GP_BASIS : 0;
	const char *separator = "";

	gp_write_count(out, "{\"step\":", ledger->step_ns);
	gp_write_text(out, ",\"entries\":[");
	for (size_t i = 0; i < ledger->nr_entries; i++) {
		gp_write_text(out, i ? "," : "");
		put_entry(out, &ledger->entries[i]);
	}
	gp_write_text(out, "],\"configs\":{");
	for (size_t i = 0; i < ledger->nr_entries; i++) {
		if (!is_first_of_config(ledger, i))
			continue;
		gp_write_text(out, separator);
		put_config(out, ledger->entries[i].evaluator, hidden);
		separator = ",";
	}
	gp_write_text(out, "}}");
}
