// SPDX-License-Identifier: MIT
/* Building and sharing definitions. */

#include <stdlib.h>
#include <string.h>

#include "definition.h"
#include "base/array.h"

const char *const gp_text_attributes[GP_TEXTS] = {
	[GP_SYMBOL] = "symbol_name",
	[GP_NAME] = "name",
	[GP_DESCRIPTION] = "description",
	[GP_GROUP] = "mdapi_group",
	[GP_UNITS] = "units",
	[GP_EQUATION] = "equation",
	[GP_MAX_EQUATION] = "max_equation",
	[GP_AVAILABILITY] = "availability",
};

size_t gp_trim(const char **text)
{
	size_t length;

	while (gp_is_blank(**text))
		++*text;
	length = strlen(*text);
	while (length && gp_is_blank((*text)[length - 1]))
		length--;
	return length;
}

static char *trimmed_copy(const char *text)
{
	size_t length = gp_trim(&text);

	return strndup(text, length);
}

struct gp_definition *gp_definition_new(const char *file, const char *symbol, const char *name,
					const char *guid)
{
	struct gp_definition *def = calloc(1, sizeof(*def));

	if (!def)
		return NULL;

	def->references = 1;
	def->file = strdup(file);
	def->symbol = trimmed_copy(symbol);
	def->name = trimmed_copy(name ?: symbol);
	def->guid = trimmed_copy(guid ?: "");
	if (def->file && def->symbol && def->name && def->guid)
		return def;

	gp_definition_put(def);
	return NULL;
}

struct gp_definition *gp_definition_get(struct gp_definition *def)
{
	__atomic_add_fetch(&def->references, 1, __ATOMIC_RELAXED);
	return def;
}

void gp_definition_put(struct gp_definition *def)
{
	if (!def || __atomic_sub_fetch(&def->references, 1, __ATOMIC_ACQ_REL))
		return;

	for (size_t i = 0; i < def->nr_counters; i++)
		free((void *)def->counters[i].text[GP_SYMBOL]);
	free(def->counters);
	gp_name_index_release(&def->symbols);
	free(def->registers);
	free(def->file);
	free(def->symbol);
	free(def->name);
	free(def->guid);
	free(def);
}

int gp_definition_add(struct gp_definition *def, const struct gp_counter *counter)
{
	struct gp_counter copy = *counter;
	size_t lengths[GP_TEXTS], size = 0;
	char *block;

	if (def->nr_counters == GP_MAX_COUNTERS)
		return gp_fail_at(def, counter->line, E2BIG, "set %s has more than %d metrics",
				  def->symbol, GP_MAX_COUNTERS);

	copy.text[GP_NAME] = copy.text[GP_NAME] ?: copy.text[GP_SYMBOL];
	copy.text[GP_UNITS] = copy.text[GP_UNITS] ?: "number";
	for (int i = 0; i < GP_TEXTS; i++) {
		copy.text[i] = copy.text[i] ?: "";
		lengths[i] = gp_trim(&copy.text[i]);
		size += lengths[i] + 1;
	}
	if (!lengths[GP_SYMBOL] || !lengths[GP_EQUATION])
		return gp_fail_at(def, counter->line, EINVAL, "a metric of set %s has no %s",
				  def->symbol, lengths[GP_SYMBOL] ? "equation" : "symbol name");

	if (!gp_extend(&def->counters, def->nr_counters))
		return gp_no_memory();
	block = malloc(size);
	if (!block)
		return gp_no_memory();

	for (int i = 0; i < GP_TEXTS; i++) {
		copy.text[i] = memcpy(block, copy.text[i], lengths[i]);
		block += lengths[i];
		*block++ = '\0';
	}
	if (gp_name_index_add(&def->symbols, copy.text[GP_SYMBOL])) {
		free((void *)copy.text[GP_SYMBOL]);
		return gp_no_memory();
	}
	def->counters[def->nr_counters++] = copy;
	return 0;
}

int gp_definition_add_once(struct gp_definition *def, const struct gp_counter *counter)
{
	const char *symbol = counter->text[GP_SYMBOL];

	if (gp_definition_find(def, symbol, strlen(symbol)) >= 0)
		return 0;
	return gp_definition_add(def, counter);
}

int gp_definition_add_register(struct gp_definition *def, uint32_t offset, uint32_t value)
{
	if (def->nr_registers == GP_MAX_REGISTERS)
		return gp_fail_at(def, def->line, E2BIG, "set %s has more than %d registers",
				  def->symbol, GP_MAX_REGISTERS);
	if (!gp_extend(&def->registers, def->nr_registers))
		return gp_no_memory();

	def->registers[def->nr_registers++] = (struct gpuperf_register){ offset, value };
	return 0;
}

int gp_definition_find(const struct gp_definition *def, const char *symbol, size_t length)
{
	int index = gp_name_index_find(&def->symbols, symbol, length);

	if (index < 0 || strncmp(def->counters[index].text[GP_SYMBOL], symbol, length) != 0)
		return -1;
	return index;
}

int gp_add_clocks(struct gp_definition *def, const char *clock)
{
	const struct gp_counter counters[] = {
		{ .text = { "GpuTime", "GPU time", "Time measured, by the GPU's timestamp.", "GPU",
			    "ns", "GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV" } },
		{ .text = { "GpuCoreClocks", "GPU clocks", "Cycles of the shader clock.", "GPU",
			    "cycles", clock } },
		{ .text = { "AvgGpuCoreFrequency", "GPU frequency", "Mean shader clock rate.",
			    "GPU", "hz", "$GpuCoreClocks 1000000000 UMUL $GpuTime UDIV",
			    "$GpuMaxFrequency" } },
	};
	int err = 0;

	for (size_t i = 0; !err && i < GP_COUNT(counters); i++)
		err = gp_definition_add(def, &counters[i]);
	return err;
}

int gp_builtin_start(const char *symbol, const char *name, uint32_t format, const char *clock,
		     struct gp_definition **def)
{
	*def = gp_definition_new("built-in", symbol, name, NULL);
	if (!*def)
		return gp_no_memory();

	(*def)->builtin = true;
	(*def)->format = format;
	return gp_add_clocks(*def, clock);
}
