/* SPDX-License-Identifier: MIT */
/* One client's fdinfo, as the kernel's Documentation/gpu/drm-usage-stats.rst defines it. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_FDINFO_H
#define LIB_CAPTURE_BACKENDS_DRM_FDINFO_H

#include <stdbool.h>

#include <gpuperf/monitor.h>

#define GP_MAX_ENGINES 16

/* What the text leaves out is 0. */
struct gp_fdinfo_engine {
	const char *name;
	bool has_ns;
	bool has_cycles;
	uint64_t ns;
	uint64_t cycles;
	uint64_t total_cycles;
	uint64_t max_hz;
	uint64_t capacity;
};

struct gp_fdinfo {
	const char *address;		/* NULL off PCI */
	bool has_id;
	bool has_memory;
	uint64_t id;
	uint64_t local_bytes;
	uint64_t system_bytes;
	struct gp_fdinfo_engine engines[GP_MAX_ENGINES];
	size_t nr_engines;
};

/* Cuts @text into strings, which @info points to. A line that makes no sense is passed over. */
void gp_fdinfo_parse(char *text, struct gp_fdinfo *info);

/* The class of an engine, by the name that its driver gives it. */
enum gpuperf_engine gp_engine_class(const char *name);

#endif /* LIB_CAPTURE_BACKENDS_DRM_FDINFO_H */
