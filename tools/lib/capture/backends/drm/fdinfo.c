// SPDX-License-Identifier: MIT

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "fdinfo.h"

#define BLANKS " \t"

/* Best first. amdgpu gave only the second until Linux 6.13, and some drivers give the third. */
static const char *const memory_keys[] = { "resident-", "memory-", "total-" };

struct memory {
	bool given;
	uint64_t local_bytes;
	uint64_t system_bytes;
};

static bool skip_prefix(char **text, const char *prefix)
{
	size_t length = strlen(prefix);

	if (strncmp(*text, prefix, length) != 0)
		return false;
	*text += length;
	return true;
}

static bool parse_quantity(const char *text, uint64_t *value)
{
	static const struct {
		const char *name;
		uint64_t factor;
	} units[] = {
		{ "", 1 }, { "ns", 1 }, { "KiB", 1 << 10 }, { "MiB", 1 << 20 },
		{ "Hz", 1 }, { "KHz", 1000 }, { "MHz", 1000000 },
	};
	char *end;

	if (*text < '0' || *text > '9')
		return false;
	errno = 0;
	*value = strtoull(text, &end, 10);
	end += strspn(end, BLANKS);
	for (size_t i = 0; !errno && i < GP_COUNT(units); i++)
		if (!strcmp(end, units[i].name))
			return !__builtin_mul_overflow(*value, units[i].factor, value);
	return false;
}

static struct gp_fdinfo_engine *find_engine(struct gp_fdinfo *info, const char *name)
{
	for (size_t i = 0; i < info->nr_engines; i++)
		if (!strcmp(info->engines[i].name, name))
			return &info->engines[i];
	if (info->nr_engines == GP_MAX_ENGINES)
		return NULL;
	info->engines[info->nr_engines].name = name;
	return &info->engines[info->nr_engines++];
}

/* Returns false if @key is not about an engine. */
static bool take_engine_key(struct gp_fdinfo *info, char *key, uint64_t value)
{
	/* Where one begins another, the longer comes first. */
	static const struct {
		const char *prefix;
		size_t member;
	} keys[] = {
		{ "engine-capacity-", offsetof(struct gp_fdinfo_engine, capacity) },
		{ "engine-", offsetof(struct gp_fdinfo_engine, ns) },
		{ "cycles-", offsetof(struct gp_fdinfo_engine, cycles) },
		{ "total-cycles-", offsetof(struct gp_fdinfo_engine, total_cycles) },
		{ "maxfreq-", offsetof(struct gp_fdinfo_engine, max_hz) },
	};
	struct gp_fdinfo_engine *engine;
	uint64_t *member;
	size_t i = 0;

	while (i < GP_COUNT(keys) && !skip_prefix(&key, keys[i].prefix))
		i++;
	if (i == GP_COUNT(keys))
		return false;

	engine = find_engine(info, key);
	if (engine) {
		member = (uint64_t *)((char *)engine + keys[i].member);
		*member = value;
		engine->has_ns |= member == &engine->ns;
		engine->has_cycles |= member == &engine->cycles;
	}
	return true;
}

static void take_memory_key(struct memory *memories, char *key, uint64_t bytes)
{
	for (size_t i = 0; i < GP_COUNT(memory_keys); i++) {
		if (!skip_prefix(&key, memory_keys[i]))
			continue;
		memories[i].given = true;
		if (strstr(key, "vram") || strstr(key, "local"))
			memories[i].local_bytes += bytes;
		else
			memories[i].system_bytes += bytes;
		return;
	}
}

static void take_line(struct gp_fdinfo *info, struct memory *memories, char *line)
{
	char *key = strsep(&line, ":");
	uint64_t value;

	if (!line || !skip_prefix(&key, "drm-"))
		return;
	line += strspn(line, BLANKS);
	if (!strcmp(key, "pdev"))
		info->address = line;
	if (!parse_quantity(line, &value))
		return;

	if (!strcmp(key, "client-id")) {
		info->has_id = true;
		info->id = value;
	} else if (!take_engine_key(info, key, value)) {
		take_memory_key(memories, key, value);
	}
}

void gp_fdinfo_parse(char *text, struct gp_fdinfo *info)
{
	struct memory memories[GP_COUNT(memory_keys)] = { 0 };
	char *line;

	*info = (struct gp_fdinfo){ 0 };
	while ((line = strsep(&text, "\n")))
		take_line(info, memories, line);

	for (size_t i = 0; !info->has_memory && i < GP_COUNT(memories); i++) {
		info->has_memory = memories[i].given;
		info->local_bytes = memories[i].local_bytes;
		info->system_bytes = memories[i].system_bytes;
	}
}

enum gpuperf_engine gp_engine_class(const char *name)
{
	/* From i915, xe, amdgpu, msm, panfrost, panthor and v3d. */
	static const char *const names[][9] = {
		[GPUPERF_ENGINE_RENDER] = {
			"render", "rcs", "gfx", "gpu", "fragment", "vertex-tiler", "panthor", "bin",
		},
		[GPUPERF_ENGINE_COMPUTE] = { "compute", "ccs", "compute-only", "csd" },
		[GPUPERF_ENGINE_COPY] = { "copy", "bcs", "dma", "tfu" },
		[GPUPERF_ENGINE_VIDEO] = { "video", "vcs", "dec", "enc", "enc_1", "jpeg" },
		[GPUPERF_ENGINE_ENHANCE] = { "video-enhance", "vecs", "vpe" },
	};

	for (size_t class = 0; class < GP_COUNT(names); class++)
		for (const char *const *known = names[class]; *known; known++)
			if (!strcmp(*known, name))
				return class;
	return GPUPERF_ENGINE_OTHER;
}
