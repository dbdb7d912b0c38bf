// SPDX-License-Identifier: MIT
/* The sets of one GPU: a metric file's, and then the built-in ones. */

#include <stdlib.h>
#include <string.h>

#include "common/c_locale.h"
#include "common/hint.h"
#include "catalog.h"
#include "set.h"

static bool is_amd(const struct gpuperf_catalog *catalog)
{
	return catalog->reader.target.gpu->info->vendor_id == GP_AMD_VENDOR_ID;
}

static int open_file(struct gp_reader *reader, const char *path)
{
	struct gp_target target = reader->target;
	FILE *file = fopen(path, "re");
	int ret;

	if (!file)
		return gp_fail(errno, "cannot open %s: %m", path);

	/* Its first set shows whether it is a metric file, and for this chip. */
	ret = gp_reader_init(reader, file, path, &target) ?: gp_reader_need(reader, 1);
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

	catalog->reader.target = (struct gp_target){ .gpu = gpu, .tile = tile };
	err = gp_find_metric_file(&(struct gp_search){ gpu, prefer }, path, &found);
	if (found)
		err = open_file(&catalog->reader, found);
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
		gp_reader_release(&catalog->reader);
	free(catalog);
}

const char *gpuperf_catalog_path(const struct gpuperf_catalog *catalog)
{
	return catalog->reader.path;
}

const char *gp_catalog_where(const struct gpuperf_catalog *catalog)
{
	static const char *const endings[] = {
		"; see 'gpuperf list sets' and 'gpuperf list metrics'",
		"; only built-in sets are known: get Intel's with 'sudo gpuperf-metrics' or 'make metrics', or name a file with request.metrics_file",
	};

	return endings[!catalog->reader.path && !is_amd(catalog)];
}

static int add_builtins(struct gpuperf_catalog *catalog)
{
	const struct gpuperf_gpu *gpu = catalog->reader.target.gpu;

	catalog->complete = true;
	for (unsigned int i = 0;; i++) {
		struct gp_definition *def = NULL;
		int ret = is_amd(catalog) ? gp_builtin_amd(gpu, i, &def) :
					    gp_builtin_intel(gpu, i, &def);

		if (ret <= 0) {
			gp_definition_put(def);
			return ret;
		}
		ret = gp_reader_append(&catalog->reader, def);
		if (ret)
			return ret;
	}
}

int gp_catalog_at(struct gpuperf_catalog *catalog, size_t index, struct gp_definition **def)
{
	int ret = gp_reader_need(&catalog->reader, index + 1);

	if (!ret && !catalog->complete)
		ret = add_builtins(catalog);
	if (ret < 0)
		return ret;
	if (index >= catalog->reader.nr_defs)
		return 0;

	*def = catalog->reader.defs[index];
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

int gpuperf_catalog_load(struct gpuperf_catalog *catalog, const char *name,
			 struct gpuperf_set **set)
{
	struct gp_hint hint = { .typed = name };
	struct gp_definition *def, *found = NULL;
	int ret;

	/* Files have sets whose names differ only in case, so the exact spelling wins. */
	for (size_t i = 0; (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		if (!strcmp(def->symbol, name))
			return gp_set_new(def, &catalog->reader.target, set);
		if (!found && !gp_casecmp(def->symbol, name))
			found = def;
	}
	if (ret)
		return ret;
	if (found)
		return gp_set_new(found, &catalog->reader.target, set);

	for (size_t i = 0; i < catalog->reader.nr_defs; i++)
		gp_hint_offer(&hint, catalog->reader.defs[i]->symbol);
	return gp_fail(ENOENT, "%.32s has no set '%s'%s%s", catalog->reader.target.gpu->info->chip,
		       name, hint.text, gp_catalog_where(catalog));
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

	err = gp_set_new(def, &catalog->reader.target, set);
	if (!err && unit)
		(*set)->info.unit = unit;
	return err ?: 1;
}

int gpuperf_catalog_default(struct gpuperf_catalog *catalog, uint32_t unit,
			    struct gpuperf_set **set)
{
	struct gp_definition *def;
	int ret;

	if (!unit)
		unit = GPUPERF_UNIT_ID(is_amd(catalog) ? GPUPERF_UNIT_SPM : GPUPERF_UNIT_OAG,
				       catalog->reader.target.tile, 0);

	/* The vendors' files start with their most general set. */
	for (size_t i = 0; (ret = gp_catalog_at(catalog, i, &def)) > 0; i++) {
		ret = gp_catalog_load_for(catalog, def, unit, set);
		if (ret)
			return ret < 0 ? ret : 0;
	}
	return ret ?: gp_fail(ENOENT, "there is no metric set for this unit");
}
