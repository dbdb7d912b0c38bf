/* SPDX-License-Identifier: MIT */
/*
 * Series in Prometheus's text format. They come in groups, such as a unit's, each of which is
 * brought up to date in rounds. A series that the latest round did not touch is absent, but a
 * counter goes on from its last value if it returns.
 */
#ifndef LIB_FORMATS_PROMETHEUS_EXPOSITION_H
#define LIB_FORMATS_PROMETHEUS_EXPOSITION_H

#include <gpuperf/analysis.h>

#include "base/writer.h"

/* It is a counter if its name ends in "_total", and else a gauge. */
struct gp_family {
	const char *name;
	const char *help;
	/* It stays, for as long as its group is shown. */
	bool lasting;
};

/* It starts as zeros. Running out of memory is reported by gp_exposition_write(). */
struct gp_exposition {
	void *tree;
	/* Labels for the next gp_series_increase() or gp_series_set(), each after a comma. */
	struct gp_writer labels;
	struct gp_writer key;
	bool failed;
};

/* It starts as zeros, and must not move. */
struct gp_group {
	/* Those of all its series, each after a comma. */
	struct gp_writer labels;
	struct gp_exposed_series *first;
	bool hidden;
	/* Its series come and go without end, so even a counter is dropped once it is long idle. */
	bool forgets;
	/* The total of its analysis, as far as the series have it. */
	struct gpuperf_row told;
	/* When the next result ended, in seconds since 1970; 0 for now. */
	int64_t date;
};

void gp_label(struct gp_writer *labels, const char *name, const char *value);

/* The labels that a GPU keeps for life. */
void gp_label_gpu(struct gp_writer *labels, const struct gpuperf_device_info *info);

/* Start a round, and show the group. */
void gp_group_renew(struct gp_exposition *exposition, struct gp_group *group);
/* Remove its series, and leave it as it started. */
void gp_group_release(struct gp_exposition *exposition, struct gp_group *group);

/* Both clear exposition->labels. */
void gp_series_increase(struct gp_exposition *exposition, struct gp_group *group,
			const struct gp_family *family, long double gain);
void gp_series_set(struct gp_exposition *exposition, struct gp_group *group,
		   const struct gp_family *family, long double value);

int gp_exposition_write(const struct gp_exposition *exposition, struct gp_writer *out);

/* Release the groups first. */
void gp_exposition_release(struct gp_exposition *exposition);

/* In results.c. */

struct gp_metric_value {
	const char *symbol;
	const char *units;
	bool count;
	/* In those units. */
	long double value;
	/* An &enum gpuperf_value_state with a value. */
	unsigned int state;
	/* The time that a count stands for. */
	uint64_t covered_ns;
	/* The counter sums upper and lower bounds alike, whatever @state is now. */
	bool mixed;
};

/* A gauge; or the gain of a counter, and of the counter of measured time beside it. */
void gp_expose_metric(struct gp_exposition *exposition, struct gp_group *group,
		      const struct gp_metric_value *metric);

/* Add "tile" and "unit". */
void gp_label_unit(struct gp_writer *labels, const struct gpuperf_unit_info *unit);

/* Start each cause of unmeasured time at 0. Prometheus sees no increase in a first value. */
void gp_expose_causes(struct gp_exposition *exposition, struct gp_group *group);

/* A round for the result of a query with @flags. A stall unit shows @hot_spots addresses. */
void gp_expose_result(struct gp_exposition *exposition, struct gp_group *group, uint32_t flags,
		      const struct gpuperf_result *result, size_t hot_spots);

#endif /* LIB_FORMATS_PROMETHEUS_EXPOSITION_H */
