/* SPDX-License-Identifier: MIT */
#ifndef LIB_METRICS_CATALOG_H
#define LIB_METRICS_CATALOG_H

#include "reader.h"

/* The built-in sets join the reader's list once its file has ended. */
struct gpuperf_catalog {
	struct gp_reader reader;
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

#endif /* LIB_METRICS_CATALOG_H */
