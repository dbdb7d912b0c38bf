// SPDX-License-Identifier: MIT

#include <sys/param.h>

#include "share.h"

/* Less than this part of the time is not worth a remark. */
#define NEGLIGIBLE 100

struct gpu_share {
	unsigned int index;
	uint64_t command_ns;
	uint64_t others_ns;
	uint64_t engine_ns[GPUPERF_ENGINES];	/* of all processes */
	double busy_ns[2];			/* by the drm unit, and by counters */
	bool partial;
	/* The busiest of the others. */
	uint64_t other_ns;
	int32_t other_pid;
	char other_name[64];
};

struct share {
	struct gpuperf_analysis *analysis;
	bool failed;
	struct gpu_share gpus[GPUPERF_MAX_LIVE_UNITS];	/* those with a drm unit */
	size_t nr_gpus;
};

static void add_process(struct gpu_share *gpu, const struct gpuperf_process *process)
{
	uint64_t ns = 0;

	for (int class = 0; class < GPUPERF_ENGINES; class++) {
		ns += process->engine_ns[class];
		gpu->engine_ns[class] += process->engine_ns[class];
	}
	if (process->flags & GPUPERF_PROCESS_DESCENDANT)
		gpu->command_ns += ns;
	if (process->flags & (GPUPERF_PROCESS_DESCENDANT | GPUPERF_PROCESS_SELF))
		return;

	gpu->others_ns += ns;
	if (ns <= gpu->other_ns)
		return;
	gpu->other_ns = ns;
	gpu->other_pid = process->pid;
	snprintf(gpu->other_name, sizeof(gpu->other_name), "%s", process->name);
}

static struct gpu_share *find_gpu(struct share *share, unsigned int index)
{
	for (size_t i = 0; i < share->nr_gpus; i++)
		if (share->gpus[i].index == index)
			return &share->gpus[i];
	return NULL;
}

/* The first row is the whole unit's. Counters know its busy time better than the drm unit does. */
static int add_result(const struct gpuperf_result *result, void *data)
{
	struct gpu_share *gpu = find_gpu(data, result->samplings[0]->gpu->index);
	const struct gpuperf_column *busy = result->columns;

	if (result->nr_columns && GPUPERF_HAS_VALUE(busy->states[0]) &&
	    busy->states[0] != GPUPERF_VALUE_AT_LEAST)
		gpu->busy_ns[!result->processes] += column_value(busy, 0) / 100 *
						    (double)result->rows->measured_ns;
	if (!result->processes)
		return 0;

	/* It has no engine time unless every process was seen. */
	gpu->partial |= !GPUPERF_HAS_VALUE(result->columns[1].states[0]);
	for (size_t row = 1; row + 1 < result->nr_rows; row++)
		add_process(gpu, result->processes[row]);
	return 0;
}

struct share *share_new(void)
{
	const struct gpuperf_query query = {
		sizeof(query), GPUPERF_QUERY_PER_PROCESS | GPUPERF_QUERY_REQUESTED,
		"gpu.busy,engine.time",
	};
	struct share *share = calloc(1, sizeof(*share));

	if (share && !gpuperf_analysis_new(&query, add_result, share, &share->analysis))
		return share;
	free(share);
	return NULL;
}

void share_feed(struct share *share, const struct gpuperf_event *event)
{
	const struct gpuperf_sampling *sampling = event->sampling;
	unsigned int type = GPUPERF_UNIT_TYPE(sampling->unit->id);

	if (!share || share->failed)
		return;
	/* Every sampling is announced before the first report. */
	if (type == GPUPERF_UNIT_DRM && !find_gpu(share, sampling->gpu->index))
		share->gpus[share->nr_gpus++].index = sampling->gpu->index;
	if (find_gpu(share, sampling->gpu->index) && !GPUPERF_UNIT_TILE(sampling->unit->id) &&
	    type != GPUPERF_UNIT_OAM && type != GPUPERF_UNIT_STALL)
		share->failed = gpuperf_analysis_feed(share->analysis, event);
}

static uint64_t unattributed_ns(const struct gpu_share *gpu)
{
	uint64_t busy_ns = (uint64_t)gpu->busy_ns[gpu->busy_ns[1] > 0], busiest_ns = 0;

	for (int class = 0; class < GPUPERF_ENGINES; class++)
		busiest_ns = MAX(busiest_ns, gpu->engine_ns[class]);
	return busy_ns > busiest_ns + busy_ns / NEGLIGIBLE ? busy_ns - busiest_ns : 0;
}

static void tell_gpu(const struct gpu_share *gpu, const char *command)
{
	uint64_t seen_ns = gpu->command_ns + gpu->others_ns;
	char rest[96] = "";

	if (unattributed_ns(gpu))
		snprintf(rest, sizeof(rest), "; up to %.24s %sis unattributed",
			 gpuperf_duration_text(unattributed_ns(gpu)).text,
			 seen_ns ? "more " : "");
	if (gpu->command_ns)
		say("gpuperf%u: %s had at least %s of engine time, %.0f%% of what was seen%s",
		    gpu->index, command, gpuperf_duration_text(gpu->command_ns).text,
		    100.0 * (double)gpu->command_ns / (double)seen_ns, rest);
	else
		say("gpuperf%u: %s had no engine time that was seen%s", gpu->index, command, rest);

	if (gpu->others_ns > seen_ns / NEGLIGIBLE)
		say("gpuperf%u: warning: others used the GPU for at least %s, %s (pid %d) the most",
		    gpu->index, gpuperf_duration_text(gpu->others_ns).text, gpu->other_name,
		    gpu->other_pid);
	else if (gpu->partial)
		say("gpuperf%u: not every process could be measured; others may have used the GPU",
		    gpu->index);
}

void share_tell(struct share *share, const char *command)
{
	if (!share || share->failed || gpuperf_analysis_flush(share->analysis))
		return;
	for (size_t i = 0; i < share->nr_gpus; i++)
		tell_gpu(&share->gpus[i], command);
}

void share_free(struct share *share)
{
	if (share)
		gpuperf_analysis_free(share->analysis);
	free(share);
}
