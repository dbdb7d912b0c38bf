// SPDX-License-Identifier: MIT
/* Which metric file belongs to a GPU, and where it is. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/c_locale.h"
#include "xml.h"
#include "base/array.h"

struct chip {
	char family[GPUPERF_NAME_SIZE + 1];
	/* The digit after "gt", or 0. */
	char size;
};

static struct chip parse_chip(const char *name, size_t max)
{
	GP_IN_C_LOCALE;
	struct chip chip = { 0 };
	size_t length = 0;
	char *suffix;

	for (size_t i = 0; i < max && name[i] && length < GPUPERF_NAME_SIZE; i++)
		if (!strchr(" \t_-", name[i]))
			chip.family[length++] = name[i];

	suffix = strcasestr(chip.family, "gt");
	if (suffix && suffix[2] && !suffix[3]) {
		chip.size = suffix[2];
		*suffix = '\0';
	}
	return chip;
}

/* The file that a chip takes when it has none of its own. */
static const struct stand_in {
	const char *chip;
	const char *file;
	/* Intel programs this chip's multiplexer and EU counters differently. */
	bool other_events;
} stand_ins[] = {
	{ "arlgt1", "mtlgt2" }, { "arlgt2", "mtlgt3" },
	{ "adl", "adlp" }, { "adls", "adl", true }, { "adln", "adl", true },
	{ NULL },
};

static const struct stand_in *stand_in(const struct gpuperf_gpu *gpu)
{
	const struct stand_in *row = stand_ins;

	while (row->chip && strcmp(row->chip, gpu->info->chip) != 0)
		row++;
	return row;
}

bool gp_chip_has_other_events(const struct gpuperf_gpu *gpu, const char *name)
{
	return stand_in(gpu)->other_events && gp_is_word(name, stand_in(gpu)->file);
}

bool gp_chip_matches(const struct gpuperf_gpu *gpu, const char *name)
{
	struct chip theirs = parse_chip(name, SIZE_MAX);
	struct chip ours = parse_chip(gpu->info->chip, GPUPERF_NAME_SIZE);

	if (stand_in(gpu)->file && gp_is_word(name, stand_in(gpu)->file))
		return true;
	return (!gp_casecmp(theirs.family, ours.family) ||
		!gp_ncasecmp(theirs.family, gpu->info->platform, GPUPERF_NAME_SIZE)) &&
	       (!theirs.size || !ours.size || theirs.size == ours.size);
}

/* Returns 1, 0 if the folder has no file for the GPU, or a negative errno. */
static int search_folder(const struct gp_search *search, const char *folder, char **found)
{
	/* After the preferred collection, the fullest. */
	const char *const places[] = { "", search->prefer ?: "", "mesa", "igt/i915", "igt/xe" };
	const struct gpuperf_gpu *gpu = search->gpu;
	const char *const chips[] = { gpu->info->chip, stand_in(gpu)->file };
	char path[PATH_MAX];
	struct stat status;

	for (size_t c = 0; c < GP_COUNT(chips) && chips[c]; c++) {
		/* The name may come from a recording. */
		if (memchr(chips[c], '/', strnlen(chips[c], GPUPERF_NAME_SIZE)))
			continue;

		for (size_t p = 0; p < GP_COUNT(places); p++) {
			if (snprintf(path, sizeof(path), "%s/%s%soa-%.32s.xml", folder, places[p],
				     *places[p] ? "/" : "", chips[c]) >= PATH_MAX ||
			    stat(path, &status))
				continue;
			*found = strdup(path);
			return *found ? 1 : gp_no_memory();
		}
	}
	return 0;
}

/* A file may have any name: its chip is checked as it is read. */
static int search_path(const struct gp_search *search, const char *path, char **found)
{
	struct stat status;

	if (stat(path, &status))
		return gp_fail(errno, "cannot open %s: %m", path);
	if (S_ISDIR(status.st_mode))
		return search_folder(search, path, found);

	*found = strdup(path);
	return *found ? 1 : gp_no_memory();
}

static int search_environment(const struct gp_search *search, char **found)
{
	char *list = strdup(secure_getenv("GPUPERF_METRICS_PATH") ?: ""), *rest = list, *path;
	int ret = list ? 0 : gp_no_memory();

	while (!ret && (path = strsep(&rest, ":")))
		if (*path)
			ret = search_path(search, path, found);
	free(list);
	return ret < 0 ? gp_fail(-ret, "GPUPERF_METRICS_PATH: %s", gpuperf_error()) : ret;
}

int gp_find_metric_file(const struct gp_search *search, const char *path, char **found)
{
	const struct gpuperf_gpu *gpu = search->gpu;
	int ret;

	*found = NULL;
	if (gpu->info->flags & GPUPERF_DEVICE_NO_COUNTERS)
		return 0;
	if (path) {
		ret = search_path(search, path, found);
		if (!ret && gpu->info->vendor_id != GP_AMD_VENDOR_ID)
			return gp_fail(ENOENT, "%s has no oa-%.32s.xml, which this GPU needs", path,
				       gpu->info->chip);
		return ret < 0 ? ret : 0;
	}

	/* AMD publishes no metric files, so one is used only when it is named. */
	if (gpu->info->vendor_id == GP_AMD_VENDOR_ID)
		return 0;

	ret = search_environment(search, found);
#ifdef GPUPERF_BUILD_METRICS
	ret = ret ?: search_folder(search, GPUPERF_BUILD_METRICS, found);
#endif
	ret = ret ?: search_folder(search, GPUPERF_DATADIR "/metrics", found);
	/* A package's own copy lies apart, so that gpuperf-metrics never writes over it. */
	ret = ret ?: search_folder(search, GPUPERF_DATADIR "/packaged-metrics", found);
	return ret < 0 ? ret : 0;
}
