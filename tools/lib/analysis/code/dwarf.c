// SPDX-License-Identifier: MIT
/* From an address to its source line, and to the calls through which that was inlined. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <dwarf.h>

#include "base/error.h"
#include "kernel.h"

/* Intel's compiler writes no index of addresses, which dwarf_addrdie() needs. */
static bool find_unit(Dwarf *dwarf, uint64_t address, Dwarf_Die *unit)
{
	Dwarf_CU *at = NULL;

	while (!dwarf_get_units(dwarf, at, &at, NULL, NULL, unit, NULL))
		if (unit->addr && dwarf_haspc(unit, address) > 0)
			return true;
	return false;
}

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

static int set_functions(struct gpuperf_place *place, Dwarf_Die *unit, uint64_t address)
{
	Dwarf_Die *inner = NULL, *scopes = NULL;
	int err = 0, count = 0;

	/* The first call leads out to where an inlined function is defined, not called. */
	if (dwarf_getscopes(unit, address, &inner) > 0)
		count = dwarf_getscopes_die(inner, &scopes);
	for (int i = 0; !err && i < count; i++) {
		int tag = dwarf_tag(&scopes[i]);

		if (tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine)
			continue;
		place->function = strdup(dwarf_diename(&scopes[i]) ?: "unnamed");
		if (!place->function)
			err = gp_no_memory();
		if (tag == DW_TAG_subprogram)
			break;
		err = err ?: add_caller(&place, unit, &scopes[i]);
	}
	free(inner);
	free(scopes);
	return err;
}

int gp_dwarf_describe(Dwarf *dwarf, uint64_t address, struct gpuperf_place *place)
{
	Dwarf_Line *row;
	Dwarf_Die unit;
	int err = 0, line;

	if (!dwarf || !find_unit(dwarf, address, &unit))
		return 0;
	row = dwarf_getsrc_die(&unit, address);
	if (row && !dwarf_lineno(row, &line))
		err = set_line(place, &unit, dwarf_linesrc(row, NULL, NULL), line);
	return err ?: set_functions(place, &unit, address);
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
