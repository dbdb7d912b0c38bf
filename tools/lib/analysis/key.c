// SPDX-License-Identifier: MIT

#include <stdio.h>

#include "base/array.h"
#include "key.h"

struct gpuperf_text gp_owner_text(const struct gpuperf_row *row)
{
	struct gpuperf_text out;

	if (row->owner == GPUPERF_OWNER_CONTEXT)
		snprintf(out.text, sizeof(out.text), "0x%x", row->context);
	else
		stpcpy(out.text, row->owner == GPUPERF_OWNER_ALL ? "all" :
				 row->owner == GPUPERF_OWNER_IDLE ? "idle" : "unknown");
	return out;
}

static const char *spell_context(const struct gpuperf_result *result, size_t row,
				 struct gpuperf_text *room)
{
	*room = gp_owner_text(&result->rows[row]);
	return room->text;
}

const char *gp_process_text(const struct gpuperf_result *result, size_t row)
{
	if (result->rows[row].owner == GPUPERF_OWNER_PROCESS)
		return result->processes[row]->name;
	return result->rows[row].owner == GPUPERF_OWNER_ALL ? "all" : "unattributed";
}

static const char *spell_pid(const struct gpuperf_result *result, size_t row,
			     struct gpuperf_text *room)
{
	if (result->rows[row].owner != GPUPERF_OWNER_PROCESS || !result->processes[row]->pid)
		return "";
	snprintf(room->text, sizeof(room->text), "%d", result->processes[row]->pid);
	return room->text;
}

static const char *spell_process(const struct gpuperf_result *result, size_t row,
				 struct gpuperf_text *room)
{
	return gp_process_text(result, row);
}

static const char *spell_region(const struct gpuperf_result *result, size_t row,
				struct gpuperf_text *room)
{
	return result->regions[row].name;
}

const struct gpuperf_process *gp_context_process(const struct gpuperf_result *result, size_t row)
{
	return result->context_processes ? result->context_processes[row] : NULL;
}

static const char *spell_context_name(const struct gpuperf_result *result, size_t row,
				      struct gpuperf_text *room)
{
	return gp_context_process(result, row) ? gp_context_process(result, row)->name : "";
}

static const char *spell_context_pid(const struct gpuperf_result *result, size_t row,
				     struct gpuperf_text *room)
{
	if (!gp_context_process(result, row))
		return "";
	snprintf(room->text, sizeof(room->text), "%d", gp_context_process(result, row)->pid);
	return room->text;
}

static const struct {
	uint32_t flag;
	const char *name;
	enum gp_key_type type;
	const char *(*spell)(const struct gpuperf_result *result, size_t row,
			     struct gpuperf_text *room);
} kinds[] = {
	{ GPUPERF_QUERY_PER_CONTEXT, "context", GP_KEY_WORD, spell_context },
	{ GP_KEY_CONTEXT_NAMES, "pid", GP_KEY_NUMBER, spell_context_pid },
	{ GP_KEY_CONTEXT_NAMES, "process", GP_KEY_TEXT, spell_context_name },
	{ GPUPERF_QUERY_PER_PROCESS, "pid", GP_KEY_NUMBER, spell_pid },
	{ GPUPERF_QUERY_PER_PROCESS, "process", GP_KEY_TEXT, spell_process },
	{ GPUPERF_QUERY_PER_REGION, "region", GP_KEY_TEXT, spell_region },
};

_Static_assert(GP_COUNT(kinds) <= GP_KEY_FIELDS, "a key has room for every field");

void gp_row_key(uint32_t flags, const struct gpuperf_result *result, size_t row,
		struct gp_key *key)
{
	key->count = 0;
	for (size_t i = 0; i < GP_COUNT(kinds); i++) {
		struct gp_key_field *field = &key->fields[key->count];

		if (!(flags & kinds[i].flag))
			continue;
		field->name = kinds[i].name;
		field->type = kinds[i].type;
		field->text = result ? kinds[i].spell(result, row, &field->room) : NULL;
		key->count++;
	}
}
