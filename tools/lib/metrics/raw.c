// SPDX-License-Identifier: MIT
/* Sets made on request, for SPM events that are given by number or by name. */

#include <stdio.h>
#include <string.h>

#include <gpuperf/amd_blocks.h>

#include "amd_events.h"
#include "common/c_locale.h"
#include "common/hint.h"
#include "set.h"

bool gp_raw_event(const char *name, char symbol[GP_MAX_TOKEN_SIZE],
		  char equation[GP_MAX_TOKEN_SIZE])
{
	const char *colon = strchr(name, ':');
	unsigned int block = colon ? gp_find_block(name, colon - name) : 0;
	char event_text[16], instance_text[8], suffix[16] = "";
	uint64_t event, instance;
	int length = 0;

	if (!block || sscanf(colon, ":%15[^[]%n", event_text, &length) != 1 ||
	    !gp_parse_number(event_text, &event) || event > UINT16_MAX)
		return false;

	name = colon + length;
	if (*name) {
		length = 0;
		if (sscanf(name, "[%4[0-9]]%n", instance_text, &length) != 1 || !length ||
		    name[length] || !gp_parse_number(instance_text, &instance))
			return false;
		snprintf(suffix, sizeof(suffix), "[%u]", (unsigned int)instance);
	}

	name = gpuperf_block_name(block);
	snprintf(symbol, GP_MAX_TOKEN_SIZE, "%s:0x%x%s", name, (unsigned int)event, suffix);
	snprintf(equation, GP_MAX_TOKEN_SIZE, "%s%s 0x%x READ", name, suffix, (unsigned int)event);
	return true;
}

int gp_refuse_raw_event(const char *name)
{
	size_t length = strcspn(name, ":");
	char block[GP_MAX_TOKEN_SIZE];
	struct gp_hint hint = { .typed = block };

	if (gp_find_block(name, length))
		return gp_fail(EINVAL, "'%s' is not a raw event; write it like GL2C:0x2b or %s",
			       name, "GL2C:0x2b[3]");

	snprintf(block, sizeof(block), "%.*s", (int)length, name);
	for (unsigned int i = 1; i < GPUPERF_BLOCK_LIMIT; i++)
		gp_hint_offer(&hint, gpuperf_block_name(i));
	return gp_fail(ENOENT, "there is no block '%s'%s", block, hint.text);
}

/* Returns 1, 0 if @name is neither a raw event nor a built-in metric, or a negative errno. */
static int add_name(struct gp_definition *def, const struct gpuperf_gpu *gpu, const char *name)
{
	char symbol[GP_MAX_TOKEN_SIZE], equation[GP_MAX_TOKEN_SIZE];
	const struct gp_counter raw = {
		.text = { symbol, NULL, "A raw event.", "Events", "events", equation },
	};

	if (gp_raw_event(name, symbol, equation))
		return gp_definition_add_once(def, &raw) ?: 1;

	/* Every set starts with its time and clocks. */
	for (size_t i = 0; i < def->nr_counters; i++)
		if (!gp_casecmp(def->counters[i].text[GP_SYMBOL], name))
			return 1;
	return gp_amd_add_metric(def, gpu, name);
}

int gp_raw_set(const struct gp_target *target, const struct gp_names *names, bool *found,
	       struct gpuperf_set **set)
{
	struct gp_definition *def = NULL;
	int ret = gp_builtin_start("Raw", "Raw events", GPUPERF_FORMAT_SPM, GP_SPM_CLOCK, &def);
	bool any = false;

	for (size_t i = 0; ret >= 0 && i < names->count; i++) {
		ret = add_name(def, target->gpu, names->items[i]);
		found[i] |= ret > 0;
		any |= ret > 0;
	}
	if (ret >= 0 && any) {
		def->wide = true;
		ret = gp_set_new(def, target, set) ?: 1;
	}
	gp_definition_put(def);
	return ret;
}

static bool fits_at_once(const struct gpuperf_set *set, const struct gpuperf_gpu *gpu)
{
	struct gp_amd_usage usage = { 0 };

	for (size_t i = 0; i < set->info.nr_entries; i++)
		if (!gp_amd_take_counter(&usage, gp_amd_generation(gpu), &set->events[i]))
			return false;
	return true;
}

/* Sets that take turns give scaled counts, and a set of events is far larger than is needed. */
static bool can_be_bettered(struct gpuperf_set *const *sets, int count)
{
	for (int i = 0; i < count; i++)
		if (!sets[i]->def->builtin || sets[i]->def->format != GPUPERF_FORMAT_SPM)
			return false;
	return count > 1 || !strncmp(sets[0]->def->symbol, GP_EVENT_SETS, strlen(GP_EVENT_SETS));
}

int gp_prefer_raw_set(const struct gp_target *target, const struct gp_names *names,
		      struct gpuperf_set **sets, int count)
{
	bool found[GP_MAX_NAMES] = { false };
	struct gpuperf_set *raw = NULL;

	if (count > 0 && can_be_bettered(sets, count))
		gp_raw_set(target, names, found, &raw);
	if (!raw || !fits_at_once(raw, target->gpu)) {
		gpuperf_set_free(raw);
		return count;
	}
	while (count)
		gpuperf_set_free(sets[--count]);
	sets[0] = raw;
	return 1;
}
