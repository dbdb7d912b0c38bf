// SPDX-License-Identifier: MIT
/* The sets of one GPU: a metric file's, and then the built-in ones. */

#include <stdlib.h>
#include <string.h>

#include "common/c_locale.h"
#include "common/hint.h"
#include "catalog.h"
#include "set.h"
#include "usage.h"

static bool is_amd(const struct gpuperf_catalog *catalog)
{
	return catalog->xml.target.gpu->info->vendor_id == GP_AMD_VENDOR_ID;
}

static bool has_counters(const struct gpuperf_catalog *catalog)
{
	return !(catalog->xml.target.gpu->info->flags & GPUPERF_DEVICE_NO_COUNTERS);
}

static int open_file(struct gp_xml *xml, const char *path)
{
	struct gp_target target = xml->target;
	FILE *file = fopen(path, "re");
	int ret;

	if (!file)
		return gp_fail(errno, "cannot open %s: %m", path);

	/* Its first set shows whether it is a metric file, and for this chip. */
	ret = gp_xml_init(xml, file, path, &target) ?: gp_xml_read_sets(xml, 1);
	return ret < 0 ? ret : 0;
}

int gp_catalog_open_from(const struct gpuperf_gpu *gpu, unsigned int tile, const char *path,
			 const char *prefer, struct gpuperf_catalog **out)
{
	struct gpuperf_catalog *catalog = calloc(1, sizeof(*catalog));
	char *found;
	int err;

	if (!catalog)
		return gp_no_memory();

	catalog->xml.target = (struct gp_target){ .gpu = gpu, .tile = tile };
	err = gp_find_metric_file(&(struct gp_search){ gpu, prefer }, path, &found);
	if (found)
		err = open_file(&catalog->xml, found);
	free(found);

	if (err)
		gpuperf_catalog_close(catalog);
	else
		*out = catalog;
	return err;
}

int gpuperf_catalog_open(const struct gpuperf_gpu *gpu, unsigned int tile, const char *path,
			 struct gpuperf_catalog **catalog)
{
	return gp_catalog_open_from(gpu, tile, path, NULL, catalog);
}

void gpuperf_catalog_close(struct gpuperf_catalog *catalog)
{
	if (catalog)
		gp_xml_release(&catalog->xml);
	free(catalog);
}

const char *gpuperf_catalog_path(const struct gpuperf_catalog *catalog)
{
	return catalog->xml.path;
}

const char *gp_catalog_where(const struct gpuperf_catalog *catalog)
{
	static const char *const endings[] = {
		"; see 'gpuperf list sets' and 'gpuperf list metrics'",
		"; only built-in sets are known: get Intel's with 'sudo gpuperf-metrics' or 'make metrics', or name a file with request.metrics_file",
	};

	return endings[!catalog->xml.path && !is_amd(catalog) && has_counters(catalog)];
}

static int add_builtins(struct gpuperf_catalog *catalog)
{
	const struct gpuperf_gpu *gpu = catalog->xml.target.gpu;

	catalog->complete = true;
	for (unsigned int i = 0;; i++) {
		struct gp_definition *def = NULL;
		int ret = !has_counters(catalog) ? gp_builtin_usage(i, &def) :
			  is_amd(catalog) ? gp_builtin_amd(gpu, i, &def) :
					    gp_builtin_intel(gpu, i, &def);

		if (ret <= 0) {
			gp_definition_put(def);
			return ret;
		}
		ret = gp_xml_append(&catalog->xml, def);
		if (ret)
			return ret;
	}
}

int gp_catalog_at(struct gpuperf_catalog *catalog, size_t index, struct gp_definition **def)
{
	int ret = gp_xml_read_sets(&catalog->xml, index + 1);

	if (!ret && !catalog->complete)
		ret = add_builtins(catalog);
	if (ret < 0)
		return ret;
	if (index >= catalog->xml.nr_defs)
		return 0;

	*def = catalog->xml.defs[index];
	return 1;
}

int gpuperf_catalog_name(struct gpuperf_catalog *catalog, size_t index, const char **name)
{
	struct gp_definition *def;
	int ret = gp_catalog_at(catalog, index, &def);

	if (ret > 0)
		*name = def->symbol;
	return ret;
}

int gpuperf_catalog_set(struct gpuperf_catalog *catalog, size_t index, struct gpuperf_set **set)
{
	struct gp_definition *def;
	int ret = gp_catalog_at(catalog, index, &def);

	return ret <= 0 ? ret : gp_catalog_load_for(catalog, def, 0, set);
}

int gp_catalog_load_for(struct gpuperf_catalog *catalog, struct gp_definition *def, uint32_t unit,
			struct gpuperf_set **set)
{
	uint32_t own = gp_definition_unit(def, GPUPERF_UNIT_TILE(unit));
	int err;

	/* A set that writes no registers fits any unit of its type. */
	if (unit && unit != own &&
	    (def->nr_registers || GPUPERF_UNIT_TYPE(unit) != GPUPERF_UNIT_TYPE(own)))
		return 0;

	err = gp_set_new(def, &catalog->xml.target, set);
	if (!err && unit)
		(*set)->info.unit = unit;
	return err ?: 1;
}

/*
 * The catalog's spelling of @name, or NULL. Files have sets whose names differ
 * only in letter case, so the exact spelling wins.
 */
static int find_spelling(struct gpuperf_catalog *catalog, const char *name, const char **symbol)
{
	struct gp_definition *def;
	int ret;

	*symbol = NULL;
	for (size_t i = 0; (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		if (gp_casecmp(def->symbol, name) != 0)
			continue;
		if (!*symbol || !strcmp(def->symbol, name))
			*symbol = def->symbol;
		if (!strcmp(def->symbol, name))
			return 0;
	}
	return ret;
}

int gp_catalog_next_named(struct gpuperf_catalog *catalog, const char *name, uint32_t unit,
			  size_t *cursor, struct gpuperf_set **set)
{
	struct gp_definition *def;
	int ret = find_spelling(catalog, name, &name);

	while (!ret && name && *cursor != SIZE_MAX) {
		ret = gp_catalog_at(catalog, (*cursor)++, &def);
		if (ret <= 0)
			break;
		ret = strcmp(def->symbol, name) ? 0 : gp_catalog_load_for(catalog, def, unit, set);
	}
	/* Only media units share names, so no other search needs to read the rest of the file. */
	if (ret > 0 && (unit || GPUPERF_UNIT_TYPE((*set)->info.unit) != GPUPERF_UNIT_OAM))
		*cursor = SIZE_MAX;
	return ret;
}

int gp_catalog_refuse_set(const struct gpuperf_catalog *catalog, const char *name, uint32_t unit)
{
	const struct gp_xml *xml = &catalog->xml;
	struct gp_hint hint = { .typed = name };

	for (size_t i = 0; i < xml->nr_defs; i++) {
		if (unit && !gp_casecmp(xml->defs[i]->symbol, name))
			return gp_fail(ENOENT,
				       "set %s is not for this unit; 'gpuperf list sets' shows each set's unit",
				       xml->defs[i]->symbol);
		gp_hint_offer(&hint, xml->defs[i]->symbol);
	}
	for (size_t i = 0; i < xml->nr_unusable; i++)
		if (!gp_casecmp(xml->unusable[i]->symbol, name))
			return gp_fail_at(xml->unusable[i], xml->unusable[i]->line, ENOENT,
					  "there is no set to sample: %s %s",
					  xml->unusable[i]->symbol, xml->unusable[i]->unusable);
	return gp_fail(ENOENT, "%.32s has no set '%s'%s%s", xml->target.gpu->info->chip, name,
		       hint.text, gp_catalog_where(catalog));
}

int gpuperf_catalog_load(struct gpuperf_catalog *catalog, const char *name,
			 struct gpuperf_set **set)
{
	size_t cursor = 0;
	int ret = gp_catalog_next_named(catalog, name, 0, &cursor, set);

	return ret > 0 ? 0 : ret ?: gp_catalog_refuse_set(catalog, name, 0);
}

int gpuperf_catalog_default(struct gpuperf_catalog *catalog, uint32_t unit,
			    struct gpuperf_set **set)
{
	struct gp_definition *def;
	int ret;

	if (!unit && has_counters(catalog))
		unit = GPUPERF_UNIT_ID(is_amd(catalog) ? GPUPERF_UNIT_SPM : GPUPERF_UNIT_OAG,
				       catalog->xml.target.tile, 0);

	/* The vendors' files start with their most general set. */
	for (size_t i = 0; (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		ret = gp_catalog_load_for(catalog, def, unit, set);
		if (ret)
			return ret < 0 ? ret : 0;
	}
	return ret ?: gp_fail(ENOENT, "there is no metric set for this unit");
}
