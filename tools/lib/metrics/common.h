/* SPDX-License-Identifier: MIT */
/* The common metrics, which have one name and unit on every GPU. */
#ifndef LIB_METRICS_COMMON_H
#define LIB_METRICS_COMMON_H

#include <gpuperf/metrics.h>

/* The first rows of the table: those that a summary is made from. */
enum gp_basis {
	GP_BUSY,
	GP_FREQUENCY,
	GP_OCCUPANCY,
	GP_ALU,
	GP_STALLED,
	GP_MEMORY_BUSY,
	GP_CACHE_BUSY,
	GP_LOCAL_MEMORY_BUSY,
	GP_SAMPLER_BUSY,
	GP_BANDWIDTH,
	GP_BASIS
};

struct gp_common {
	/* Its equation is a formula. */
	struct gpuperf_metric metric;
	/* As in &struct gpuperf_common. */
	const char *part;
	const char *whole;
	/* A platform on which the formula gives a wrong value, or NULL. */
	const char *except;
};

/* Both return NULL if there is none. */
const struct gp_common *gp_common_at(size_t index);
const struct gp_common *gp_common_find(const char *symbol);

#endif /* LIB_METRICS_COMMON_H */
