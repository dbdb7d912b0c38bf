/* SPDX-License-Identifier: MIT */
#ifndef LIB_METRICS_CATALOG_H
#define LIB_METRICS_CATALOG_H

#include "base/names.h"
#include "xml.h"

/* The built-in sets join the file's own once the file has ended. */
struct gpuperf_catalog {
	struct gp_xml xml;
	bool complete;
};

/* As gpuperf_catalog_open(), but a folder's collection @prefer, such as "igt/xe", comes first. */
int gp_catalog_open_from(const struct gpuperf_gpu *gpu, unsigned int tile, const char *path,
			 const char *prefer, struct gpuperf_catalog **catalog);

/* Borrow a definition. Returns 1, 0 after the last, or a negative errno. */
int gp_catalog_at(struct gpuperf_catalog *catalog, size_t index, struct gp_definition **def);

/* For the end of a message that something was not found: where the catalog looked. */
const char *gp_catalog_where(const struct gpuperf_catalog *catalog);

/* Resolve a definition for @unit, or 0 for any. Returns 1, 0 if it is for another, or an errno. */
int gp_catalog_load_for(struct gpuperf_catalog *catalog, struct gp_definition *def, uint32_t unit,
			struct gpuperf_set **set);

/*
 * Load the next set called @name, for @unit or 0 for any. A file may have one
 * for each media unit. Start *@cursor at 0. Returns 1, 0 after the last, or a
 * negative errno.
 */
int gp_catalog_next_named(struct gpuperf_catalog *catalog, const char *name, uint32_t unit,
			  size_t *cursor, struct gpuperf_set **set);

/*
 * As gpuperf_catalog_cover(), but for whichever names of @list the catalog has. It
 * sets their elements of @found, and returns 0 if it has none.
 */
int gp_catalog_cover(struct gpuperf_catalog *catalog, uint32_t unit, const struct gp_names *list,
		     bool *found, struct gpuperf_set *sets[GPUPERF_MAX_COVER]);

/* Fail with why the two calls above did not find @name. The spelling hint makes these slow. */
int gp_catalog_refuse_set(const struct gpuperf_catalog *catalog, const char *name, uint32_t unit);
int gp_catalog_refuse_metric(struct gpuperf_catalog *catalog, const struct gp_names *list,
			     const char *name);

#endif /* LIB_METRICS_CATALOG_H */
