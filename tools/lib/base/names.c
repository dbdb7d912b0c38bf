// SPDX-License-Identifier: MIT
/* Lists of names, separated by commas. */

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array.h"
#include "common/c_locale.h"
#include "error.h"
#include "names.h"

#define BLANKS " \t\r\n"
#define SEPARATORS "," BLANKS

int gp_names_find(const struct gp_names *names, const char *name)
{
	return gp_name_index_find(&names->index, name, strlen(name));
}

const struct gp_formula *gp_names_formula(const struct gp_names *names, const char *name)
{
	int index = names->nr_formulas ? gp_names_find(names, name) : -1;

	return index >= 0 && names->formulas[index].text ? &names->formulas[index] : NULL;
}

/* End the item at @end, and return what follows it. */
static char *cut_at(char *end)
{
	char *rest = end + !!*end;

	*end = '\0';
	return rest;
}

/* If a formula follows @name, cut both out and return the rest of the list; else NULL. */
static char *cut_formula(char *name, struct gp_formula *formula)
{
	char *name_end = name + strcspn(name, SEPARATORS "="), *units = NULL;
	char *end = name_end + strspn(name_end, BLANKS);

	if (*end != '=')
		return NULL;
	formula->text = ++end;
	for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
		depth += (*end == '(') - (*end == ')');

	*name_end = '\0';
	if (name_end > name && name_end[-1] == ']')
		units = strchr(name, '[');
	if (units) {
		name_end[-1] = '\0';
		formula->units = cut_at(units);
	}
	return cut_at(end);
}

static int append_item(struct gp_names *names, char *name, struct gp_formula formula)
{
	if (names->count == GP_MAX_NAMES)
		return gp_fail(E2BIG, "a list can hold at most %d names", GP_MAX_NAMES);
	if (gp_name_index_add(&names->index, name))
		return gp_no_memory();

	if (names->formulas)
		names->formulas[names->count] = formula;
	names->nr_formulas += !!formula.text;
	names->items[names->count++] = name;
	return 0;
}

static int add_item(struct gp_names *names, char *name, struct gp_formula formula)
{
	if (gp_names_find(names, name) < 0)
		return append_item(names, name, formula);
	return formula.text ? gp_fail(EINVAL, "%s is in the list before its formula", name) : 0;
}

static int split_list(const char *list, bool formulas, struct gp_names *names)
{
	size_t room = 1;
	char *name, *rest;
	int err = 0;

	*names = (struct gp_names){ 0 };
	if (!list)
		return 0;
	for (const char *c = list; *c; c++)
		room += !!strchr(SEPARATORS, *c);

	/* The text follows the pointers, in one block. */
	names->items = (char **)malloc(room * sizeof(*names->items) + strlen(list) + 1);
	names->formulas = formulas ? calloc(room, sizeof(*names->formulas)) : NULL;
	if (!names->items || (formulas && !names->formulas))
		return gp_no_memory();
	rest = memcpy((char *)(names->items + room), list, strlen(list) + 1);

	while (!err && *(name = rest + strspn(rest, SEPARATORS))) {
		struct gp_formula formula = { 0 };

		rest = formulas ? cut_formula(name, &formula) : NULL;
		rest = rest ?: cut_at(name + strcspn(name, SEPARATORS));
		err = add_item(names, name, formula);
	}
	return err || names->count ? err : gp_fail(EINVAL, "the list '%s' holds no name", list);
}

int gp_names_split(const char *list, struct gp_names *names)
{
	return split_list(list, false, names);
}

int gp_names_split_formulas(const char *list, struct gp_names *names)
{
	return split_list(list, true, names);
}

void gp_names_free(struct gp_names *names)
{
	free((void *)names->items);
	free(names->formulas);
	gp_name_index_release(&names->index);
}

int gp_names_add_copy(struct gp_names *names, const char *name)
{
	char *copy;
	int err;

	if (gp_names_find(names, name) >= 0)
		return 0;
	copy = gp_extend(&names->items, names->count) ? strdup(name) : NULL;
	err = copy ? append_item(names, copy, (struct gp_formula){ 0 }) : gp_no_memory();
	if (err)
		free(copy);
	return err;
}

void gp_names_free_copies(struct gp_names *names)
{
	for (size_t i = 0; i < names->count; i++)
		free(names->items[i]);
	gp_names_free(names);
}

bool gp_is_pattern(const char *name)
{
	return strchr(name, '*');
}

bool gp_name_matches(const char *pattern, const char *name)
{
	GP_IN_C_LOCALE;

	return !fnmatch(pattern, name, FNM_CASEFOLD);
}

void gp_names_append(char *list, size_t size, const char *name)
{
	size_t used = strlen(list);

	if (used + strlen(name) + sizeof(", , ...") <= size)
		snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
	else if (!strstr(list, "..."))
		snprintf(list + used, size - used, "%s...", used ? ", " : "");
}
