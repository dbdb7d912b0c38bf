// SPDX-License-Identifier: MIT

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "context_names.h"

/* A live source names no more than this, so only a damaged file can. */
#define MAX_NAMES 4096

struct gp_context_name {
	uint32_t context;
	uint64_t foreign_until_ns;
	struct gpuperf_process process;		/* its pid is 0 if the name was taken back */
};

static int compare_contexts(const void *left, const void *right)
{
	const struct gp_context_name *a = left, *b = right;

	return (a->context > b->context) - (a->context < b->context);
}

static struct gp_context_name *find_context(const struct gp_context_names *names, uint32_t context)
{
	void **node = (void **)tfind(&(struct gp_context_name){ context }, &names->tree,
				     compare_contexts);

	return node ? *node : NULL;
}

static struct gp_context_name *add_context(struct gp_context_names *names, uint32_t context)
{
	struct gp_context_name *name = calloc(1, sizeof(*name));

	if (name)
		name->context = context;
	if (!name || !tsearch(name, &names->tree, compare_contexts)) {
		free(name);
		return NULL;
	}
	names->count++;
	return name;
}

static int name_context(struct gp_context_names *names, const struct gpuperf_fact *fact)
{
	struct gp_context_name *name = find_context(names, fact->id);
	char *text;

	if (!name && names->count == MAX_NAMES)
		return gp_fail(E2BIG, "more than %d contexts have names", MAX_NAMES);
	name = name ?: add_context(names, fact->id);
	text = name ? strdup(fact->text ?: "") : NULL;
	if (!text)
		return gp_no_memory();

	free((void *)name->process.name);
	*name = (struct gp_context_name){
		fact->id, fact->values[1],
		{ .pid = (int32_t)(fact->values[0] & INT32_MAX), .name = text, .cgroup = "" },
	};
	return 0;
}

int gp_context_names_feed(struct gp_context_names *names, const struct gpuperf_event *event)
{
	int err = 0;

	for (size_t i = 0; !err && i < event->count; i++)
		if (event->facts[i].kind == GPUPERF_FACT_CONTEXT)
			err = name_context(names, &event->facts[i]);
	return err;
}

int gp_context_names_apply(struct gp_context_names *names, struct gpuperf_result *result)
{
	free((void *)names->of_rows);
	names->of_rows = (const struct gpuperf_process **)calloc(result->nr_rows, sizeof(void *));
	if (!names->of_rows)
		return gp_no_memory();

	for (size_t i = 0; i < result->nr_rows; i++) {
		const struct gpuperf_row *row = &result->rows[i];
		const struct gp_context_name *name = row->owner == GPUPERF_OWNER_CONTEXT ?
						     find_context(names, row->context) : NULL;

		if (name && name->process.pid && row->start_ns >= name->foreign_until_ns)
			names->of_rows[i] = &name->process;
	}
	result->context_processes = names->of_rows;
	return 0;
}

static void free_name(void *name)
{
	free((void *)((struct gp_context_name *)name)->process.name);
	free(name);
}

void gp_context_names_release(struct gp_context_names *names)
{
	tdestroy(names->tree, free_name);
	free((void *)names->of_rows);
}
