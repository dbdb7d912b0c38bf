// SPDX-License-Identifier: MIT
/* From an address to its source line, and to the calls through which that was inlined. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <dwarf.h>

#include "base/error.h"
#include "kernel.h"

static int set_line(struct gpuperf_place *place, Dwarf_Die *unit, const char *file, uint64_t line)
{
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	char *path;

	/* Line 0 marks code that the compiler made up. */
	if (!file || !line || line > UINT32_MAX)
		return 0;
	if (*file == '/' || !folder || *folder != '/')
		folder = NULL;
	if (asprintf(&path, "%s%s%s", folder ?: "", folder ? "/" : "", file) < 0)
		return gp_no_memory();
	place->file = path;
	place->line = line;
	return 0;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) ? 0 : number;
}

static int add_caller(struct gpuperf_place **place, Dwarf_Die *unit, Dwarf_Die *call)
{
	struct gpuperf_place *caller = calloc(1, sizeof(*caller));
	const char *file = NULL;
	Dwarf_Files *files;

	if (!caller)
		return gp_no_memory();
	caller->kernel = (*place)->kernel;
	caller->offset = (*place)->offset;
	(*place)->caller = caller;
	*place = caller;

	if (!dwarf_getsrcfiles(unit, &files, NULL))
		file = dwarf_filesrc(files, number_of(call, DW_AT_call_file), NULL, NULL);
	return set_line(caller, unit, file, number_of(call, DW_AT_call_line));
}

static int set_functions(struct gpuperf_place *place, Dwarf_Die *unit,
			 const struct gp_scopes *scopes, struct gp_code_scope *scope)
{
	int err = 0;

	for (; !err && scope; scope = gp_scopes_outer(scopes, scope)) {
		int tag = dwarf_tag(&scope->entry);

		if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
			continue;
		place->function = strdup(dwarf_diename(&scope->entry) ?: "unnamed");
		if (!place->function)
			return gp_no_memory();
		if (tag == DW_TAG_subprogram)
			break;
		err = add_caller(&place, unit, &scope->entry);
	}
	return err;
}

int gp_dwarf_describe(const struct gp_scopes *scopes, uint64_t address,
		      struct gpuperf_place *place)
{
	struct gp_code_scope *scope = scopes ? gp_scopes_find(scopes, address) : NULL;
	Dwarf_Line *row;
	Dwarf_Die unit;
	int err = 0, line;

	if (!scope || !dwarf_diecu(&scope->entry, &unit, NULL, NULL))
		return 0;
	row = dwarf_getsrc_die(&unit, address);
	if (row && !dwarf_lineno(row, &line))
		err = set_line(place, &unit, dwarf_linesrc(row, NULL, NULL), line);
	return err ?: set_functions(place, &unit, scopes, scope);
}

void gp_place_release(struct gpuperf_place *place)
{
	for (const struct gpuperf_place *at = place, *next; at; at = next) {
		next = at->caller;
		free((void *)at->instruction);
		free((void *)at->file);
		free((void *)at->function);
		if (at != place)
			free((void *)at);
	}
}
