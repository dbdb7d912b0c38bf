// SPDX-License-Identifier: MIT

#include <math.h>
#include <string.h>

#include "changes.h"
#include "gate.h"

#define BLANKS " \t"

/* Step over one condition and any comma after it. */
static bool parse_gate(const char **text, struct gate *gate)
{
	const char *at = *text + strspn(*text, BLANKS);
	size_t length = strcspn(at, "<>=," BLANKS);
	char *end;

	if (!length || length >= sizeof(gate->metric))
		return false;
	*(char *)mempcpy(gate->metric, at, length) = '\0';
	at += length + strspn(at + length, BLANKS);
	if (*at != '>' && *at != '<')
		return false;

	gate->direction = *at++ == '>' ? 1 : -1;
	gate->limit = strtod(at, &end);
	if (end == at || !isfinite(gate->limit))
		return false;
	at = end + strspn(end, BLANKS);
	gate->percent = *at == '%';
	at += gate->percent;
	at += strspn(at, BLANKS);
	*text = at + (*at == ',');
	return !*at || *at == ',';
}

int gates_parse(const struct options *options, struct gates *gates)
{
	gates->count = 0;
	for (size_t i = 0; i < options->nr_gates; i++) {
		const char *text = options->gates[i];

		do {
			if (gates->count == MAX_GATES)
				return fail_usage("--fail-if takes at most %d conditions",
						  MAX_GATES);
			if (!parse_gate(&text, &gates->items[gates->count++]))
				return fail_usage("--fail-if takes %s, in quotes, not '%s'",
						  "a condition such as 'GpuTime>5%' or 'gpu.alu<-5%'",
						  options->gates[i]);
		} while (*text);
	}
	return 0;
}

char *gates_metrics(const struct gates *gates, const char *metrics)
{
	const char *start = metrics ?: "*";
	char *list = malloc(strlen(start) + 1 + gates->count * sizeof(gates->items->metric));
	char *end = list ? stpcpy(list, start) : NULL;

	for (size_t i = 0; end && i < gates->count; i++)
		end = stpcpy(stpcpy(end, ","), gates->items[i].metric);
	return list;
}

static bool gate_holds(const struct gate *gate, double change)
{
	return gate->direction * change > gate->direction * gate->limit;
}

static bool passes_gate(const struct gate *gate, const struct gpuperf_change *change)
{
	struct gpuperf_text where = change_place(change);
	const char *symbol = change->metric->symbol;
	double found = gate->percent ? change_percent(change) : change->change;

	if (!change->comparable) {
		say("%s: %s cannot pass, as a value is missing or unsure (%s)", where.text, symbol,
		    change->note ?: "no value");
		return false;
	}
	if (!gate_holds(gate, found))
		return true;

	/* Noise is no excuse if the condition asks for a change, as in 'GpuTime>-5%'. */
	if (fabs(change->change) <= change->noise && !gate_holds(gate, 0)) {
		say("%s: %s changed by %+.2f%%, which passes, as the noise is %.2f%%; add runs",
		    where.text, symbol, change_percent(change), change->noise_percent);
		return true;
	}
	say("%s: %s changed by %+.4g%s, and fails the gate %s%c%g%s", where.text, symbol, found,
	    gate->percent ? "%" : "", gate->metric, gate->direction > 0 ? '>' : '<', gate->limit,
	    gate->percent ? "%" : "");
	return false;
}

int gates_judge(const struct gates *gates, const struct gpuperf_change *changes, size_t count)
{
	bool passed = true;

	for (const struct gate *gate = gates->items; gate < gates->items + gates->count; gate++) {
		bool found = false;

		for (size_t i = 0; i < count; i++) {
			if (!name_matches(gate->metric, changes[i].metric->symbol))
				continue;
			found = true;
			passed &= passes_gate(gate, &changes[i]);
		}
		if (!found)
			say("%s cannot pass, as neither recording has it", gate->metric);
		passed &= found;
	}
	return passed ? 0 : EXIT_GATE;
}
