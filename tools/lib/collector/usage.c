// SPDX-License-Identifier: MIT
/* What a graphics driver publishes of a GPU as a whole. */

#include <math.h>

#include "collector.h"

enum { ASLEEP, ASLEEP_TIME, WATCHED, ENGINE, ENGINE_MEASURED, ENERGY, ENERGY_MEASURED, ALL_SEEN };

static const struct gp_family families[] = {
	[ASLEEP] = { "gpuperf_asleep", "1 if the GPU is suspended to save power." },
	[ASLEEP_TIME] = { "gpuperf_asleep_seconds_total", "Time for which it was suspended." },
	[WATCHED] = { "gpuperf_asleep_measured_seconds_total", "Time for which it was watched." },
	[ENGINE] = { "gpuperf_engine_seconds_total",
		     "Time that processes ran on a class of engine; a lower bound." },
	[ENGINE_MEASURED] = { "gpuperf_engine_measured_seconds_total",
			      "Time in which processes were measured." },
	[ENERGY] = { "gpuperf_energy_joules_total", "Energy used." },
	[ENERGY_MEASURED] = { "gpuperf_energy_measured_seconds_total",
			      "Time in which energy was measured." },
	[ALL_SEEN] = { "gpuperf_all_processes_seen", "1 if every user's processes can be read." },
};

static const struct gp_family sensors[GPUPERF_SENSORS] = {
	[GPUPERF_SENSOR_POWER] = { "gpuperf_power_watts", "Power drawn." },
	[GPUPERF_SENSOR_TEMPERATURE] = { "gpuperf_temperature_celsius", "Temperature." },
	[GPUPERF_SENSOR_MEMORY] = { "gpuperf_memory_used_bytes", "The GPU's own memory in use." },
	[GPUPERF_SENSOR_MEMORY_SIZE] = { "gpuperf_memory_size_bytes", "The GPU's own memory." },
};

static void expose_busy_time(struct gp_watched_gpu *gpu)
{
	const struct gpuperf_usage *usage = gpu->usage, *last = &gpu->last_usage;
	struct gp_exposition *exposition = &gpu->collector->exposition;
	const uint64_t busy_ns = usage->busy_ns - last->busy_ns;
	const uint64_t measured_ns = usage->busy_measured_ns - last->busy_measured_ns;

	if (!GPUPERF_HAS_VALUE(usage->busy_state))
		return;
	/* The kind of bound changes with the load, so a counter for each would miss a part. */
	gp_expose_metric(exposition, &gpu->usage_group, &(struct gp_metric_value){
		"total.busy_time", "ns", true, busy_ns, usage->busy_state, measured_ns,
		.mixed = usage->busy_state != GPUPERF_VALUE_EXACT
	});
	if (measured_ns)
		gp_expose_metric(exposition, &gpu->usage_group, &(struct gp_metric_value){
			"gpu.busy", "percent", false, 100.0L * busy_ns / measured_ns,
			usage->busy_state
		});
}

static void expose_sensors(struct gp_watched_gpu *gpu)
{
	struct gp_exposition *exposition = &gpu->collector->exposition;
	const struct gpuperf_usage *usage = gpu->usage;
	struct gp_group *group = &gpu->usage_group;

	for (unsigned int i = 0; i < GPUPERF_SENSORS; i++) {
		if (isnan(usage->sensors[i]))
			continue;
		if (i == GPUPERF_SENSOR_FREQUENCY)
			gp_expose_metric(exposition, group, &(struct gp_metric_value){
				"gpu.frequency", "hz", false, usage->sensors[i]
			});
		else
			gp_series_set(exposition, group, &sensors[i], usage->sensors[i]);
	}
	if (usage->energy_measured_ns) {
		gp_series_set(exposition, group, &families[ENERGY], usage->joules);
		gp_series_set(exposition, group, &families[ENERGY_MEASURED],
			      usage->energy_measured_ns / 1e9L);
	}
}

static void expose_engines(struct gp_watched_gpu *gpu)
{
	struct gp_exposition *exposition = &gpu->collector->exposition;
	const struct gpuperf_usage *usage = gpu->usage;
	struct gp_group *group = &gpu->usage_group;

	gp_series_set(exposition, group, &families[ALL_SEEN], !!usage->all_seen);
	/* A part of the processes says nothing of the GPU. */
	for (unsigned int i = 0; usage->all_seen && i < GPUPERF_ENGINES; i++) {
		if (!(usage->engines >> i & 1))
			continue;
		gp_label(&exposition->labels, "engine", gpuperf_engine_name(i));
		gp_series_set(exposition, group, &families[ENGINE], usage->engine_ns[i] / 1e9L);
		gp_label(&exposition->labels, "engine", gpuperf_engine_name(i));
		gp_series_set(exposition, group, &families[ENGINE_MEASURED],
			      usage->engine_measured_ns / 1e9L);
	}
}

void gp_expose_usage(struct gp_watched_gpu *gpu)
{
	struct gp_exposition *exposition = &gpu->collector->exposition;
	const struct gpuperf_usage *usage = gpu->usage;
	struct gp_group *group = &gpu->usage_group;

	gp_group_renew(exposition, group);
	if (!usage || usage->state == GPUPERF_USAGE_GONE)
		return;
	if (!group->labels.used) {
		gp_label_gpu(&group->labels, &gpu->info);
		gp_label_unit(&group->labels, &(struct gpuperf_unit_info){ .name = "drm" });
	}

	gp_series_set(exposition, group, &families[ASLEEP], usage->state == GPUPERF_USAGE_ASLEEP);
	gp_series_set(exposition, group, &families[ASLEEP_TIME], usage->asleep_ns / 1e9L);
	gp_series_set(exposition, group, &families[WATCHED], usage->watched_ns / 1e9L);
	expose_busy_time(gpu);
	expose_sensors(gpu);
	expose_engines(gpu);
	gpu->last_usage = *usage;
}
