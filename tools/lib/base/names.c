// SPDX-License-Identifier: MIT
/* Lists of names, separated by commas. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/c_locale.h"
#include "error.h"
#include "names.h"

#define SEPARATORS ", \t\r\n"

int gp_names_split(const char *list, struct gp_names *names)
{
	size_t room = 1;
	char *copy, *next;

	*names = (struct gp_names){ 0 };
	if (!list)
		return 0;
	for (const char *c = list; *c; c++)
		room += !!strchr(SEPARATORS, *c);

	/* The text follows the pointers, in one block. */
	names->items = (char **)malloc(room * sizeof(*names->items) + strlen(list) + 1);
	if (!names->items)
		return gp_no_memory();
	copy = memcpy((char *)(names->items + room), list, strlen(list) + 1);

	for (char *name = strtok_r(copy, SEPARATORS, &next); name;
	     name = strtok_r(NULL, SEPARATORS, &next)) {
		size_t i = 0;

		while (i < names->count && gp_casecmp(names->items[i], name))
			i++;
		if (i == GP_MAX_NAMES)
			return gp_fail(E2BIG, "a list can hold at most %d names", GP_MAX_NAMES);
		if (i == names->count)
			names->items[names->count++] = name;
	}
	return names->count ? 0 : gp_fail(EINVAL, "the list '%s' holds no name", list);
}

void gp_names_free(struct gp_names *names)
{
	free((void *)names->items);
}

void gp_names_append(char *list, size_t size, const char *name)
{
	size_t used = strlen(list);

	if (used + strlen(name) + sizeof(", , ...") <= size)
		snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
	else if (!strstr(list, "..."))
		snprintf(list + used, size - used, "%s...", used ? ", " : "");
}
