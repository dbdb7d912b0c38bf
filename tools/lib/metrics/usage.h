/* SPDX-License-Identifier: MIT */
/* The reports of the drm unit, which the library writes itself: running totals of 64 bits. */
#ifndef LIB_METRICS_USAGE_H
#define LIB_METRICS_USAGE_H

#include "definition.h"

#define GP_USAGE_SET "Usage"

/*
 * Each is an A counter. A reading of the moment is summed as its value times the microseconds
 * that it stands for, with the sum of those beside it. A recording holds its own equations, so
 * these numbers may change.
 */
enum gp_usage_counter {
	/* By a sensor or RC6; the time in which they failed; and that in which it was RC6. */
	GP_USAGE_BUSY_NS,
	GP_USAGE_BUSY_MEASURED_NS,
	GP_USAGE_BUSY_UNKNOWN_NS,
	GP_USAGE_BUSY_AT_MOST_NS,
	GP_USAGE_ASLEEP_NS,
	GP_USAGE_WATCHED_NS,
	GP_USAGE_MICROJOULES,
	GP_USAGE_ENERGY_MEASURED_NS,
	GP_USAGE_MHZ_SUM,
	GP_USAGE_CLOCK_RUNNING_US,
	GP_USAGE_CLOCK_READ_US,
	GP_USAGE_KELVIN_SUM,
	GP_USAGE_KELVIN_READ_US,
	GP_USAGE_MIB_SUM,
	GP_USAGE_MIB_READ_US,
	/* These grow only while every process is seen. The middle two are one for each engine. */
	GP_USAGE_ALL_SEEN_NS,
	GP_USAGE_ENGINE_NS,
	GP_USAGE_ENGINE_KNOWN_NS = GP_USAGE_ENGINE_NS + GPUPERF_ENGINES,
	GP_USAGE_PROCESSES_BUSY_NS = GP_USAGE_ENGINE_KNOWN_NS + GPUPERF_ENGINES,
	GP_USAGE_COUNTERS
};

/* Temperatures are summed from this far below 0 Celsius, since a total cannot fall. */
#define GP_USAGE_KELVIN 273

/* As gp_builtin_intel(). */
int gp_builtin_usage(unsigned int index, struct gp_definition **def);

/* Whether the drm unit has a metric of this name, and whether no other unit has. */
bool gp_usage_has_metric(const char *name);
bool gp_only_usage_has_metric(const char *name);

#endif /* LIB_METRICS_USAGE_H */
