// SPDX-License-Identifier: MIT
/* Sets made on request, for SPM events that are given by block and number. */

#include <stdio.h>
#include <string.h>

#include <gpuperf/amd_blocks.h>

#include "common/c_locale.h"
#include "common/hint.h"
#include "set.h"

#define FULL_SET 1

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

static int add_once(struct gp_definition *def, const struct gp_counter *counter)
{
	const char *symbol = counter->text[GP_SYMBOL];

	if (gp_definition_find(def, symbol, strlen(symbol)) >= 0)
		return 0;
	return gp_definition_add(def, counter);
}

/* A derived metric refers only to events, which refer to nothing. */
static int add_with_events(struct gp_definition *def, const struct gp_definition *full,
			   const struct gp_counter *counter)
{
	const char *equation = counter->text[GP_EQUATION];
	int err = add_once(def, counter);
	char token[GP_MAX_TOKEN_SIZE];

	while (!err && gp_next_token(&equation, token)) {
		int index = gp_definition_find(full, token + 1, strlen(token + 1));

		if (index >= 0)
			err = add_once(def, &full->counters[index]);
	}
	return err;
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
static int add_name(struct gp_definition *def, const struct gp_definition *full, const char *name)
{
	char symbol[GP_MAX_TOKEN_SIZE], equation[GP_MAX_TOKEN_SIZE];
	const struct gp_counter raw = {
		.text = { symbol, NULL, "A raw event.", "Events", "events", equation },
	};

	if (gp_raw_event(name, symbol, equation))
		return add_once(def, &raw) ?: 1;
	for (size_t i = 0; i < full->nr_counters; i++)
		if (!gp_casecmp(full->counters[i].text[GP_SYMBOL], name))
			return add_with_events(def, full, &full->counters[i]) ?: 1;
	return 0;
}

int gp_raw_set(const struct gp_target *target, const struct gp_names *names, bool *found,
	       struct gpuperf_set **set)
{
	struct gp_definition *full = NULL, *def = NULL;
	int ret = gp_builtin_amd(target->gpu, FULL_SET, &full);
	bool any = false;

	if (ret > 0)
		ret = gp_builtin_start("Raw", "Raw events", GPUPERF_FORMAT_SPM, GP_SPM_CLOCK, &def);
	for (size_t i = 0; def && ret >= 0 && i < names->count; i++) {
		ret = add_name(def, full, names->items[i]);
		found[i] |= ret > 0;
		any |= ret > 0;
	}
	if (ret >= 0 && any) {
		def->wide = true;
		ret = gp_set_new(def, target, set) ?: 1;
	}
	gp_definition_put(def);
	gp_definition_put(full);
	return ret;
}
