/* SPDX-License-Identifier: MIT */
/* From the running totals in a client's fdinfo to the time that it has gained on each engine. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_ENGINES_H
#define LIB_CAPTURE_BACKENDS_DRM_ENGINES_H

#include "fdinfo.h"

/* A reading of a client lies between these two times, on CLOCK_MONOTONIC. */
struct gp_bracket {
	uint64_t before_ns;
	uint64_t after_ns;
};

struct gp_engine {
	char name[GPUPERF_NAME_SIZE];
	enum gpuperf_engine class;
	/* xe counts in cycles of a clock whose rate it does not give, so that is measured. */
	double ns_per_cycle;
	bool rate_settled;
	uint64_t first_cycles;		/* 0 to start again */
	uint64_t last_cycles;
	struct gp_bracket first;
};

/* Those of one GPU that have been seen. It starts zeroed. */
struct gp_engines {
	struct gp_engine items[GP_MAX_ENGINES];
	size_t count;
	uint32_t classes;		/* a bit for each */
};

/* What has been counted of one client, by the index of the engine. It starts zeroed. */
struct gp_client_time {
	uint64_t base[GP_MAX_ENGINES];	/* in the driver's units */
	uint64_t highest[GP_MAX_ENGINES];
	uint64_t counted_ns[GP_MAX_ENGINES];
	/* If not 0, the client seems to have been opened since then, which its totals must fit. */
	uint64_t opened_after_ns;
	uint64_t first_read_ns;
};

/*
 * Add the client's gains to @gain_ns, by class. Its first reading gains nothing, unless it has
 * @opened_after_ns. Returns false if @info has no engine time.
 */
bool gp_engines_count(struct gp_engines *engines, struct gp_client_time *time,
		      const struct gp_fdinfo *info, struct gp_bracket read,
		      uint64_t gain_ns[GPUPERF_ENGINES]);
/* The GPU has slept, and its clock may have stood still. */
void gp_engines_interrupt(struct gp_engines *engines);

#endif /* LIB_CAPTURE_BACKENDS_DRM_ENGINES_H */
