// SPDX-License-Identifier: MIT
/* The device variables of equations, worked out from a GPU's topology. */

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "variables.h"

#define MAX_CORES 256

static const struct gpuperf_property *find_property(const struct gp_target *target, unsigned int id,
						    unsigned int index)
{
	for (size_t i = 0; i < target->gpu->nr_properties; i++) {
		const struct gpuperf_property *property = &target->gpu->properties[i];

		if (property->id == id && property->tile == target->tile &&
		    property->index == index)
			return property;
	}
	return NULL;
}

uint64_t gp_property(const struct gp_target *target, unsigned int id, unsigned int index)
{
	const struct gpuperf_property *property = find_property(target, id, index);

	return property ? property->value : 0;
}

static bool has_core(const struct gp_target *target, uint64_t core)
{
	return core < MAX_CORES &&
	       (gp_property(target, GPUPERF_PROP_CORE_MASK, core / 64) >> (core % 64) & 1);
}

/* The enabled cores of a slice, a bit each. */
static uint64_t slice_cores(const struct gp_target *target, uint64_t slice)
{
	uint64_t size = gp_property(target, GPUPERF_PROP_CORES_PER_SLICE, 0), mask = 0;

	for (uint64_t core = 0; core < size && core < 64; core++)
		mask |= (uint64_t)has_core(target, slice * size + core) << core;
	return mask;
}

uint64_t gp_core_count(const struct gp_target *target)
{
	uint64_t count = 0;

	for (unsigned int i = 0; i < MAX_CORES / 64; i++)
		count += __builtin_popcountll(gp_property(target, GPUPERF_PROP_CORE_MASK, i));
	return count;
}

uint64_t gp_eu_count(const struct gp_target *target)
{
	return gp_core_count(target) *
	       __builtin_popcountll(gp_property(target, GPUPERF_PROP_EU_MASK, 0));
}

static uint64_t slice_mask(const struct gp_target *target)
{
	uint64_t mask = 0;

	for (unsigned int slice = 0; slice < 16; slice++)
		mask |= (uint64_t)!!slice_cores(target, slice) << slice;
	return mask;
}

static uint64_t slice_count(const struct gp_target *target)
{
	return __builtin_popcountll(slice_mask(target));
}

/* The vendor's files give each slice a byte, whatever its size. */
static uint64_t core_mask(const struct gp_target *target)
{
	uint64_t mask = 0;

	for (unsigned int slice = 0; slice < 8; slice++)
		mask |= (slice_cores(target, slice) & 0xff) << (8 * slice);
	return mask;
}

/* Intel's library packs the cores with no room between slices. */
static uint64_t flat_core_mask(const struct gp_target *target)
{
	return gp_property(target, GPUPERF_PROP_CORE_MASK, 0);
}

static uint64_t low_slice_cores(const struct gp_target *target)
{
	return __builtin_popcount((uint32_t)core_mask(target));
}

static uint64_t tick_hz(const struct gp_target *target)
{
	return target->tick_hz;
}

static uint64_t pci_revision(const struct gp_target *target)
{
	return target->gpu->info->revision;
}

/* Reports come from a stream, never from a query in a command buffer. */
static uint64_t query_mode(const struct gp_target *target)
{
	return 0;
}

/* A variable exists if its property does. It is that property, unless it is derived. */
static const struct variable {
	const char *name;
	unsigned int property;
	uint64_t (*derive)(const struct gp_target *target);
} variables[] = {
	{ "GpuTimestampFrequency", 0, tick_hz },
	{ "SkuRevisionId", 0, pci_revision },
	{ "QueryMode", 0, query_mode },
	{ "GpuMaxFrequency", GPUPERF_PROP_MAX_FREQUENCY, NULL },
	{ "GpuMinFrequency", GPUPERF_PROP_MIN_FREQUENCY, NULL },
	{ "EuCoresTotalCount", GPUPERF_PROP_EU_MASK, gp_eu_count },
	{ "VectorEngineTotalCount", GPUPERF_PROP_EU_MASK, gp_eu_count },
	{ "EuThreadsCount", GPUPERF_PROP_THREADS_PER_EU, NULL },
	{ "VectorEngineThreadsCount", GPUPERF_PROP_THREADS_PER_EU, NULL },
	{ "EuSubslicesTotalCount", GPUPERF_PROP_CORE_MASK, gp_core_count },
	{ "EuDualSubslicesTotalCount", GPUPERF_PROP_CORE_MASK, gp_core_count },
	{ "XeCoreTotalCount", GPUPERF_PROP_CORE_MASK, gp_core_count },
	{ "EuDualSubslicesSlice0123Count", GPUPERF_PROP_CORES_PER_SLICE, low_slice_cores },
	{ "EuSlicesTotalCount", GPUPERF_PROP_CORES_PER_SLICE, slice_count },
	{ "SliceTotalCount", GPUPERF_PROP_CORES_PER_SLICE, slice_count },
	{ "SliceMask", GPUPERF_PROP_CORES_PER_SLICE, slice_mask },
	{ "SubsliceMask", GPUPERF_PROP_CORES_PER_SLICE, core_mask },
	/* A misspelling in some MDAPI files. */
	{ "SubliceMask", GPUPERF_PROP_CORES_PER_SLICE, core_mask },
	{ "DualSubsliceMask", GPUPERF_PROP_CORES_PER_SLICE, core_mask },
	{ "XeCoreMask", GPUPERF_PROP_CORES_PER_SLICE, core_mask },
	{ "GtSliceMask", GPUPERF_PROP_CORES_PER_SLICE, slice_mask },
	{ "GtDualSubsliceMask", GPUPERF_PROP_CORE_MASK, flat_core_mask },
	{ "GtXeCoreMask", GPUPERF_PROP_CORE_MASK, flat_core_mask },
	{ "ComputeEngineTotalCount", GPUPERF_PROP_COMPUTE_ENGINES, NULL },
	{ "CopyEngineTotalCount", GPUPERF_PROP_COPY_ENGINES, NULL },
	{ "L3BankTotalCount", GPUPERF_PROP_L3_BANKS, NULL },
	{ "L3NodeTotalCount", GPUPERF_PROP_L3_NODES, NULL },
	{ "SqidiTotalCount", GPUPERF_PROP_SQIDI, NULL },
	{ "GeometryPipeTotalCount", GPUPERF_PROP_GEOMETRY_PIPES, NULL },
	{ "ColorPipeTotalCount", GPUPERF_PROP_COLOR_PIPES, NULL },
	{ "DepthPipeTotalCount", GPUPERF_PROP_DEPTH_PIPES, NULL },
	{ "ComputeUnitTotalCount", GPUPERF_PROP_COMPUTE_UNITS, NULL },
};

/* Step over a word and the number after it, if *@name starts that way. */
static bool skip_numbered(const char **name, const char *word, unsigned long *number)
{
	size_t length = strlen(word), digits;

	if (strncmp(*name, word, length) != 0)
		return false;
	digits = strspn(*name + length, "0123456789");
	if (!digits || digits > 3)
		return false;

	*number = strtoul(*name + length, NULL, 10);
	*name += length + digits;
	return true;
}

/* GtSliceN, GtSliceNXeCoreM and GtXeCoreM say whether that part is enabled. */
static int presence_variable(const struct gp_target *target, const char *name, uint64_t *value)
{
	unsigned long slice, core;

	if (skip_numbered(&name, "GtXeCore", &core)) {
		*value = has_core(target, core);
	} else if (skip_numbered(&name, "GtSlice", &slice)) {
		*value = slice_cores(target, slice);
		if (skip_numbered(&name, "XeCore", &core) ||
		    skip_numbered(&name, "DualSubslice", &core))
			*value = core < 64 && (*value >> core & 1);
		*value = !!*value;
	} else {
		return -ENOENT;
	}
	return *name ? -ENOENT : 0;
}

int gp_variable(const struct gp_target *target, const char *name, uint64_t *value)
{
	for (const struct variable *v = variables; v < variables + GP_COUNT(variables); v++) {
		if (*v->name != *name || strcmp(v->name, name) != 0)
			continue;
		if (v->property && !find_property(target, v->property, 0))
			return -ENODATA;

		*value = v->derive ? v->derive(target) : gp_property(target, v->property, 0);
		return 0;
	}
	return presence_variable(target, name, value);
}
