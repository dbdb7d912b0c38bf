/* SPDX-License-Identifier: MIT */
/* The entries of debug information that hold code, by address. */
#ifndef LIB_ANALYSIS_CODE_SCOPES_H
#define LIB_ANALYSIS_CODE_SCOPES_H

#include <elfutils/libdw.h>

struct gp_scopes;

/* A compilation unit, a function, an inlined call or a block. */
struct gp_code_scope {
	Dwarf_Die entry;
	/* The number of the scope that it lies in, counting from 1; 0 for a unit. */
	uint32_t outer;
};

/* Takes over @dwarf. Free the result even after a failure. */
int gp_scopes_new(Dwarf *dwarf, const char *path, struct gp_scopes **scopes);
void gp_scopes_free(struct gp_scopes *scopes);

/* The innermost scope at @address, and the one around @scope. Each is NULL if there is none. */
struct gp_code_scope *gp_scopes_find(const struct gp_scopes *scopes, uint64_t address);
struct gp_code_scope *gp_scopes_outer(const struct gp_scopes *scopes,
				      const struct gp_code_scope *scope);

#endif /* LIB_ANALYSIS_CODE_SCOPES_H */
