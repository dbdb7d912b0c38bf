// SPDX-License-Identifier: MIT

#include <stdio.h>
#include <string.h>

#include "advice.h"
#include "base/array.h"
#include "base/names.h"

/* After the limits: the figures that the rules need. */
#define MISSING		(GPUPERF_LIMIT_LATENCY + 1)
#define CASES		(MISSING + 1)

static const struct {
	const char *remedy;
	const char *purpose;
} cases[CASES] = {
	[GPUPERF_LIMIT_UNCLEAR] = { "Measure a shorter part of the program",
				    "see where the work goes" },
	[GPUPERF_LIMIT_IDLE] = { "Look at the CPU and at how work is submitted",
				 "see which engines work" },
	[GPUPERF_LIMIT_ALU] = { "Do less arithmetic, or use smaller types",
				"see which pipes are busy" },
	[GPUPERF_LIMIT_MEMORY] = { "Move less data, or reuse it sooner",
				   "see how the caches do" },
	[GPUPERF_LIMIT_LATENCY] = { "Run more threads at once, with fewer registers each",
				    "see what holds threads back" },
	[MISSING] = { NULL, "measure what a verdict needs" },
};

/* Intel's are in Mesa's metric files. The first row that suits a chip counts. */
static const struct {
	unsigned int unit_type;
	const char *chips;
	const char *sets[CASES];
} next_sets[] = {
#define INTEL(chips, unclear, idle, alu, memory, latency) \
	{ GPUPERF_UNIT_OAG, chips, { unclear, idle, alu, memory, latency, "RenderBasic" } }
#define GEN12(chips) \
	INTEL(chips, "RenderPipeProfile", "GpuBusyness", "EuActivity7", "L3_1", "TDL_1")
#define XE_HPG(chips, memory, latency) \
	INTEL(chips, "ComputeBasic", "GpuBusyness", "ComputeBasic", memory, latency)
	GEN12("tgl*"),
	GEN12("rkl*"),
	GEN12("adl*"),
	GEN12("dg1*"),
	XE_HPG("acmgt2", "L3_1", "TDL1"),
	XE_HPG("acmgt3", "L3_Slice01", "TDL_Slice01_1"),
	XE_HPG("acm*", "L3", "TDL1"),
	XE_HPG("mtl*", "L3", "TDL1"),
	XE_HPG("arl*", "L3", "TDL1"),
	{ GPUPERF_UNIT_OAG, "pvc*", { [MISSING] = "ComputeBasic" } },
	INTEL("*", "RenderPipeProfile", "ComputeBasic", "VectorEngineProfile", "MemoryProfile",
	      "VectorEngineStalls"),
	{ GPUPERF_UNIT_SPM, "*", { "Full", "Busy", "Alu", "Memory", "Occupancy", "Overview" } },
};

static const char *next_set(const struct gpuperf_sampling *sampling, unsigned int which)
{
	for (size_t i = 0; i < GP_COUNT(next_sets); i++)
		if (next_sets[i].unit_type == GPUPERF_UNIT_TYPE(sampling->unit->id) &&
		    gp_name_matches(next_sets[i].chips, sampling->gpu->info->chip))
			return next_sets[i].sets[which];
	return NULL;
}

static bool was_sampled(const struct gpuperf_result *result, const char *name)
{
	for (size_t i = 0; i < result->nr_samplings; i++)
		if (result->samplings[i]->set &&
		    !strcmp(gpuperf_set_describe(result->samplings[i]->set)->symbol, name))
			return true;
	return false;
}

void gp_advise(const struct gpuperf_result *result, bool missing, struct gpuperf_summary *summary)
{
	unsigned int which = missing ? MISSING : summary->limit;
	const char *set = next_set(result->samplings[0], which), *remedy = cases[which].remedy;

	if (set && !was_sampled(result, set)) {
		summary->next_set = set;
		snprintf(summary->advice, sizeof(summary->advice), "%s%s set %s to %s.",
			 remedy ?: "", remedy ? "; try" : "Try", set, cases[which].purpose);
	} else if (remedy) {
		snprintf(summary->advice, sizeof(summary->advice), "%s.", remedy);
	}
}
