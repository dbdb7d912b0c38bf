// SPDX-License-Identifier: MIT
/* What limits a program. Documentation/summary.rst gives the rules, and their reasons. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/summary.h>

#include "advice.h"
#include "base/array.h"
#include "base/names.h"
#include "columns.h"
#include "metrics/common.h"
#include "metrics/variables.h"
#include "words.h"

/* Percent: of the time for the first, and of the busy time for the others. */
#define IDLE_BELOW		50
#define HIGH_FROM		70
#define LOW_BELOW		40
#define STALLED_FROM		50
#define OCCUPIED_FROM		60

/* Bytes to and from memory in a busy clock, for each XeCore or WGP. */
#define HEAVY_TRAFFIC_FROM	3

static const struct {
	enum gp_basis figure;
	const char *name;
	/* What it means that this part is the busiest, and near its peak. */
	enum gpuperf_limit limit;
} parts[] = {
	{ GP_ALU, "ALU", GPUPERF_LIMIT_ALU },
	{ GP_MEMORY_BUSY, "memory path", GPUPERF_LIMIT_MEMORY },
	{ GP_CACHE_BUSY, "L3 cache", GPUPERF_LIMIT_MEMORY },
	{ GP_LOCAL_MEMORY_BUSY, "local memory", GPUPERF_LIMIT_MEMORY },
	{ GP_SAMPLER_BUSY, "sampler", GPUPERF_LIMIT_MEMORY },
	/* Full slots are what a program wants, and no limit. */
	{ GP_OCCUPANCY, "occupancy", GPUPERF_LIMIT_UNCLEAR },
};

_Static_assert(GP_COUNT(parts) <= GPUPERF_MAX_PARTS, "a summary has room for every part");

/* A figure that is missing is NAN, which fails every comparison and so every rule. */
struct figures {
	double overall[GP_BASIS];
	double while_busy[GP_BASIS];
	double traffic;
	/* The index of the busiest part that can be a limit, and its figure. */
	size_t top;
	double top_percent;
};

/* A count that saturated is too low to judge by. */
static double basis_value(const struct gpuperf_column *column, size_t row)
{
	return column->states[row] <= GPUPERF_VALUE_SCALED ? gp_column_real(column, row) : NAN;
}

static double count_cores(const struct gpuperf_sampling *sampling)
{
	const struct gp_target target = { sampling->gpu, GPUPERF_UNIT_TILE(sampling->unit->id) };
	uint64_t cores = gp_core_count(&target) ?:
			 gp_property(&target, GPUPERF_PROP_COMPUTE_UNITS, 0) / 2;

	return cores ? (double)cores : NAN;
}

static void gather_figures(const struct gpuperf_result *result, size_t row, struct figures *f)
{
	for (size_t i = 0; i < GP_BASIS; i++)
		f->overall[i] = basis_value(&result->basis[i], row);
	for (size_t i = 0; i < GP_BASIS; i++)
		f->while_busy[i] = f->overall[GP_BUSY] > 0 ?
				   100 * f->overall[i] / f->overall[GP_BUSY] : NAN;
	f->traffic = f->while_busy[GP_BANDWIDTH] / f->overall[GP_FREQUENCY] /
		     count_cores(result->samplings[0]);

	f->top = 0;
	f->top_percent = NAN;
	for (size_t i = 0; i < GP_COUNT(parts); i++) {
		double percent = f->while_busy[parts[i].figure];

		if (parts[i].limit && !isnan(percent) && !(percent <= f->top_percent)) {
			f->top = i;
			f->top_percent = percent;
		}
	}
}

static int compare_parts(const void *left, const void *right)
{
	const struct gpuperf_part *a = left, *b = right;

	return (a->percent < b->percent) - (a->percent > b->percent) ?: strcmp(a->name, b->name);
}

static void list_parts(const struct figures *f, struct gpuperf_summary *summary)
{
	for (size_t i = 0; i < GP_COUNT(parts); i++) {
		enum gp_basis figure = parts[i].figure;

		if (!isnan(f->overall[figure]))
			summary->parts[summary->nr_parts++] = (struct gpuperf_part){
				parts[i].name, gp_common_at(figure)->metric.symbol,
				f->overall[figure], f->while_busy[figure],
			};
	}
	qsort(summary->parts, summary->nr_parts, sizeof(*summary->parts), compare_parts);
}

static long whole(double percent)
{
	return lround(fmin(percent, 1e9));
}

#define conclude(summary, kind, ...) ({ \
	struct gpuperf_summary *summary_ = (summary); \
	snprintf(summary_->verdict, sizeof(summary_->verdict), __VA_ARGS__); \
	summary_->limit = (kind); \
	true; \
})

static bool judge_idle(const struct figures *f, struct gpuperf_summary *summary)
{
	return f->overall[GP_BUSY] < IDLE_BELOW &&
	       conclude(summary, GPUPERF_LIMIT_IDLE,
			"The GPU is mostly idle: it had work for %ld%% of the time.",
			whole(f->overall[GP_BUSY]));
}

static bool judge_peak(const struct figures *f, struct gpuperf_summary *summary)
{
	enum gpuperf_limit limit = parts[f->top].limit;

	return f->top_percent >= HIGH_FROM &&
	       conclude(summary, limit,
			"%s-bound: the %s is at %ld%% of its peak while the GPU is busy.",
			limit == GPUPERF_LIMIT_ALU ? "ALU" : "Memory", parts[f->top].name,
			whole(f->top_percent));
}

static bool judge_traffic(const struct figures *f, struct gpuperf_summary *summary)
{
	const double *percent = f->while_busy;

	return percent[GP_STALLED] >= STALLED_FROM && percent[GP_OCCUPANCY] >= OCCUPIED_FROM &&
	       f->traffic >= HEAVY_TRAFFIC_FROM &&
	       conclude(summary, GPUPERF_LIMIT_MEMORY,
			"Memory-bound: with %ld%% occupancy, shaders still wait for %ld%% of the busy time, and memory moves %.24s.",
			whole(percent[GP_OCCUPANCY]), whole(percent[GP_STALLED]),
			gpuperf_quantity_text(f->overall[GP_BANDWIDTH], "bytes/s").text);
}

static bool judge_latency(const struct figures *f, struct gpuperf_summary *summary)
{
	const double *percent = f->while_busy;

	return percent[GP_OCCUPANCY] < LOW_BELOW && percent[GP_ALU] < LOW_BELOW &&
	       f->top_percent < LOW_BELOW && f->traffic < HEAVY_TRAFFIC_FROM &&
	       conclude(summary, GPUPERF_LIMIT_LATENCY,
			"Latency-bound: occupancy is only %ld%% while the GPU is busy, and the busiest part is at %ld%% of its peak.",
			whole(percent[GP_OCCUPANCY]), whole(f->top_percent));
}

/* Returns false if every figure that the rules need was measured. */
static bool judge_missing(const struct figures *f, struct gpuperf_summary *summary)
{
	static const struct {
		enum gp_basis figure;
		const char *name;
	} needed[] = {
		{ GP_BUSY, "busy time" }, { GP_ALU, "ALU use" }, { GP_OCCUPANCY, "occupancy" },
		{ GP_STALLED, "stalls" }, { GP_BANDWIDTH, "memory traffic" },
	};
	char missing[96] = "";

	for (size_t i = 0; i < GP_COUNT(needed); i++)
		if (isnan(f->overall[needed[i].figure]))
			gp_names_append(missing, sizeof(missing), needed[i].name);
	return *missing && conclude(summary, GPUPERF_LIMIT_UNCLEAR,
				    "The limit is unclear: there is no figure for %s.", missing);
}

/* A part that misses work looks idle, so the verdict may name the wrong limit. */
static void name_low_parts(const struct gpuperf_result *result, const struct figures *f,
			   struct gpuperf_summary *summary)
{
	size_t used = strlen(summary->verdict);
	char low[96] = "";

	for (size_t i = 0; i < GP_COUNT(parts); i++)
		if (!isnan(f->overall[parts[i].figure]) &&
		    result->basis[parts[i].figure].metric->flags & GPUPERF_METRIC_MAY_BE_LOW)
			gp_names_append(low, sizeof(low), parts[i].name);
	if (*low)
		snprintf(summary->verdict + used, sizeof(summary->verdict) - used,
			 " These miss some compute work, and " GP_MAY_BE_LOW ": %s.", low);
}

int gpuperf_summarize(const struct gpuperf_result *result, size_t row,
		      struct gpuperf_summary *summary)
{
	bool missing = false;
	struct figures f;

	if (!result->basis || GPUPERF_UNIT_TYPE(result->samplings[0]->unit->id) == GPUPERF_UNIT_OAM)
		return 0;

	gather_figures(result, row, &f);
	*summary = (struct gpuperf_summary){
		.busy = f.overall[GP_BUSY],
		.frequency = f.overall[GP_FREQUENCY],
		.bandwidth = f.overall[GP_BANDWIDTH],
	};
	list_parts(&f, summary);

	if (!judge_idle(&f, summary) && !judge_peak(&f, summary) && !judge_traffic(&f, summary) &&
	    !judge_latency(&f, summary))
		missing = judge_missing(&f, summary);
	if (!*summary->verdict)
		conclude(summary, GPUPERF_LIMIT_UNCLEAR,
			 "The limit is unclear: the busiest part, the %s, is at %ld%% of its peak while the GPU is busy, and occupancy is %ld%%.",
			 parts[f.top].name, whole(f.top_percent),
			 whole(f.while_busy[GP_OCCUPANCY]));
	name_low_parts(result, &f, summary);
	gp_advise(result, missing, summary);
	return 1;
}
