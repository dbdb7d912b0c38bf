// SPDX-License-Identifier: MIT
/* Sets: which metrics a GPU has, and what to tell its driver. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <gpuperf/intel_formats.h>

#include "amd_events.h"
#include "base/array.h"
#include "common/c_locale.h"
#include "common/hint.h"
#include "set.h"

/* Registers of the media units after the first, each of which spans this much. */
#define OAM1_BASE	0x394000
#define OAM_SPAN	0x800

/* Every SPM block has room for this many 32-bit counters. */
#define WIDE_EVENTS	2

uint32_t gp_definition_unit(const struct gp_definition *def, unsigned int tile)
{
	if (def->format == GPUPERF_FORMAT_USAGE)
		return GPUPERF_UNIT_ID(GPUPERF_UNIT_DRM, 0, 0);
	if (def->format == GPUPERF_FORMAT_SPM)
		return GPUPERF_UNIT_ID(GPUPERF_UNIT_SPM, tile, 0);
	if (def->format != GPUPERF_FORMAT_MPEC8U32_B8_C8 &&
	    def->format != GPUPERF_FORMAT_MPEC8U64_B8_C8)
		return GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, tile, 0);

	/* Files do not name the media unit, but their registers give it away. */
	for (size_t i = 0; i < def->nr_registers; i++) {
		uint32_t unit = (def->registers[i].offset - OAM1_BASE) / OAM_SPAN;

		if (unit < 2)
			return GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, tile, unit + 1);
	}
	return GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, tile, 0);
}

/* Name a metric that is left out, unless its availability says that the GPU lacks the hardware. */
static int note_left_out(struct gpuperf_set *set, struct gp_program *program,
			 const struct gp_counter *counter)
{
	size_t used = strlen(set->notice), room = sizeof(set->notice) - used;
	const char *symbol = counter->text[GP_SYMBOL];
	int ret = gp_compile_condition(program, counter->text[GP_AVAILABILITY], counter->line);

	if (ret <= 0)
		return ret;

	if (!used)
		snprintf(set->notice, room, "set %.64s leaves out the metrics %s: %.64s",
			 set->def->symbol, set->def->other_events ?
			 "whose events differ on this chip, since its file is for a related one" :
			 "that are no counts, or whose equations need what gpuperf does not know",
			 symbol);
	else if (room > strlen(symbol) + sizeof(", , ..."))
		snprintf(set->notice + used, room, ", %s", symbol);
	else if (!strstr(set->notice, ", ..."))
		snprintf(set->notice + used, room, ", ...");
	return 0;
}

static int add_metric(struct gpuperf_set *set, struct gp_program *program, size_t index)
{
	const struct gp_counter *counter = &set->def->counters[index];
	const char *const *text = counter->text;
	int node;

	if (gp_definition_find(set->def, text[GP_SYMBOL], strlen(text[GP_SYMBOL])) != (int)index)
		return gp_fail_at(set->def, counter->line, EEXIST, "set %s already has a metric %s",
				  set->def->symbol, text[GP_SYMBOL]);

	node = gp_compile_counter(program, index, GPUPERF_ALL_INSTANCES);
	if (node < 0 || node == GP_ABSENT)
		return node < 0 ? node : note_left_out(set, program, counter);

	set->counters[set->info.nr_metrics] = index;
	set->metrics[set->info.nr_metrics++] = (struct gpuperf_metric){
		.symbol = text[GP_SYMBOL],
		.name = text[GP_NAME],
		.description = text[GP_DESCRIPTION],
		.group = text[GP_GROUP],
		.units = text[GP_UNITS],
		.equation = text[GP_EQUATION],
		.flags = (counter->real ? GPUPERF_METRIC_REAL : 0) |
			 (program->nodes[node].degree == 1 ? GPUPERF_METRIC_ADDITIVE : 0),
	};
	return gp_name_index_add(&set->symbols, text[GP_SYMBOL]);
}

static int find_max(struct gpuperf_set *set, struct gp_program *program, size_t metric)
{
	const struct gp_counter *counter = &set->def->counters[set->counters[metric]];
	int node;

	if (!*counter->text[GP_MAX_EQUATION])
		return 0;

	node = gp_compile_equation(program, counter->text[GP_MAX_EQUATION], counter->line);
	node = gp_node_convert(program, node, true);
	if (node < 0)
		return node;
	set->has_max[metric] = node != GP_ABSENT;
	if (node != GP_ABSENT && program->nodes[node].op == GP_CONSTANT &&
	    !program->nodes[node].constant.state)
		set->metrics[metric].max = program->nodes[node].constant.real;
	return 0;
}

static int compile_metrics(struct gpuperf_set *set, struct gp_program *program)
{
	int err = 0;

	for (size_t i = 0; !err && i < set->def->nr_counters; i++)
		err = add_metric(set, program, i);

	/* An input that only a maximum's equation reads needs no counter. */
	set->nr_inputs = program->nr_inputs;
	for (size_t i = 0; !err && i < set->info.nr_metrics; i++)
		err = find_max(set, program, i);

	set->inputs = program->inputs;
	program->inputs = NULL;
	return err;
}

/* Whether the set reads the same event in an earlier input, or for all instances. */
static bool is_covered(const struct gpuperf_set *set, const struct gp_program *program,
		       size_t index)
{
	struct gp_read other = set->inputs[index];
	const uint16_t instances[] = { other.instance, GPUPERF_ALL_INSTANCES };

	for (size_t i = 0; i < GP_COUNT(instances); i++) {
		size_t before = instances[i] == instances[0] ? index : set->nr_inputs;

		other.instance = instances[i];
		for (other.largest = 0; other.largest < 2; other.largest++)
			if (gp_find_input(program, &other) < before)
				return true;
	}
	return false;
}

/* An SPM set's configuration is whatever its equations read. */
static int list_events(struct gpuperf_set *set, const struct gp_program *program)
{
	const struct gpuperf_gpu *gpu = program->target.gpu;
	size_t per_block[UINT8_MAX] = { 0 }, count = 0;

	set->events = calloc(set->nr_inputs + 1, sizeof(*set->events));
	if (!set->events)
		return gp_no_memory();

	for (size_t i = 0; i < set->nr_inputs; i++) {
		const struct gp_read *input = &set->inputs[i];

		if (!input->block || is_covered(set, program, i))
			continue;
		per_block[input->block]++;
		set->events[count++] = (struct gpuperf_counter){
			.block = input->block, .instance = input->instance, .event = input->number,
		};
	}
	for (size_t i = 0; i < count; i++)
		if ((set->def->wide && per_block[set->events[i].block] <= WIDE_EVENTS) ||
		    gp_amd_needs_32_bits(gp_amd_generation(gpu), &set->events[i]))
			set->events[i].flags = GPUPERF_COUNTER_32BIT;

	set->info.entries = set->events;
	set->info.nr_entries = count;
	return 0;
}

static int resolve_for_gpu(struct gpuperf_set *set, const struct gp_target *target)
{
	struct gp_program program;
	int err;

	set->metrics = calloc(set->def->nr_counters + 1, sizeof(*set->metrics));
	set->counters = calloc(set->def->nr_counters + 1, sizeof(*set->counters));
	set->has_max = calloc(set->def->nr_counters + 1, sizeof(*set->has_max));
	if (!set->metrics || !set->counters || !set->has_max)
		return gp_no_memory();

	err = gp_program_init(&program, set->def, target);
	if (err)
		return err;
	err = compile_metrics(set, &program);
	if (!err && set->def->format == GPUPERF_FORMAT_SPM)
		err = list_events(set, &program);
	gp_program_release(&program);
	return err;
}

int gp_set_new(struct gp_definition *def, const struct gp_target *target, struct gpuperf_set **out)
{
	struct gpuperf_set *set = calloc(1, sizeof(*set));
	int err;

	if (!set)
		return gp_no_memory();

	set->def = gp_definition_get(def);
	set->info = (struct gpuperf_set_info){
		.symbol = def->symbol,
		.name = def->name,
		.guid = def->guid,
		.builtin = def->builtin,
		.unit = gp_definition_unit(def, target->tile),
		.format = def->format,
		.entries = def->registers,
		.nr_entries = def->nr_registers,
	};
	err = resolve_for_gpu(set, target);
	if (err) {
		gpuperf_set_free(set);
		return err;
	}

	if (*def->unknown_element && !*set->notice)
		snprintf(set->notice, sizeof(set->notice),
			 "set %.64s has a <%s> element, which is ignored; only <counter> gives a metric",
			 def->symbol, def->unknown_element);
	set->info.notice = *set->notice ? set->notice : NULL;
	*out = set;
	return 0;
}

void gpuperf_set_free(struct gpuperf_set *set)
{
	if (!set)
		return;

	gp_definition_put(set->def);
	free(set->metrics);
	gp_name_index_release(&set->symbols);
	free(set->counters);
	free(set->has_max);
	free(set->inputs);
	free(set->events);
	free(set);
}

const struct gpuperf_set_info *gpuperf_set_describe(const struct gpuperf_set *set)
{
	return &set->info;
}

const struct gpuperf_metric *gpuperf_set_metric(const struct gpuperf_set *set, size_t index)
{
	return index < set->info.nr_metrics ? &set->metrics[index] : NULL;
}

int gp_find_symbol(const struct gp_name_index *symbols, const char *name)
{
	char usual[GP_MAX_TOKEN_SIZE], equation[GP_MAX_TOKEN_SIZE];

	if (gp_raw_event(name, usual, equation))
		name = usual;
	return gp_name_index_find(symbols, name, strlen(name));
}

int gp_set_lookup(const struct gpuperf_set *set, const char *symbol)
{
	int index = gp_find_symbol(&set->symbols, symbol);

	return index < 0 ? -ENOENT : index;
}

const char *gpuperf_rate_units(const struct gpuperf_metric *metric)
{
	if (!(metric->flags & GPUPERF_METRIC_ADDITIVE) || !strcmp(metric->units, "ns") ||
	    !strcmp(metric->units, "us"))
		return NULL;
	return strcmp(metric->units, "bytes") ? "/s" : "bytes/s";
}

int gpuperf_set_find(const struct gpuperf_set *set, const char *symbol)
{
	struct gp_hint hint = { .typed = symbol };
	int index = gp_set_lookup(set, symbol);

	if (index >= 0)
		return index;

	for (size_t i = 0; i < set->info.nr_metrics; i++)
		gp_hint_offer(&hint, set->metrics[i].symbol);
	return gp_fail(ENOENT, "set %s has no metric '%s'%s", set->info.symbol, symbol, hint.text);
}

uint64_t gpuperf_set_safe_period(const struct gpuperf_set *set, const struct gpuperf_gpu *gpu)
{
	const struct gp_target target = { .gpu = gpu, .tile = GPUPERF_UNIT_TILE(set->info.unit) };
	const struct gpuperf_format *format = gpuperf_intel_format(set->info.format);
	uint64_t ns = UINT64_MAX;

	for (size_t i = 0; set->events && i < set->info.nr_entries; i++)
		ns = MIN(ns, gp_spm_safe_ns(&target, set->events[i].flags));

	for (size_t i = 0; format && i < set->nr_inputs; i++) {
		const struct gp_read *input = &set->inputs[i];
		unsigned int bits = gp_format_field(format, input->kind, input->number)->bits;

		/* The driver extends the timestamp. */
		if (input->kind != GPUPERF_FIELD_TIMESTAMP)
			ns = MIN(ns, gp_safe_ns(&target, format, input->kind, input->number, bits));
	}
	return ns;
}
