// SPDX-License-Identifier: MIT
/* A GPU's use by cgroup. Processes come and go too fast to be series, and are never named. */

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "collector.h"

/* Over all GPUs. Any more are summed, on each GPU, under a name that is no path. */
#define MAX_CGROUPS	512
#define OTHER_CGROUPS	"other"

#define MAX_PATH_SIZE	512

/* An empty cgroup stays until its last gains have surely been scraped. */
#define LINGER_NS	(300 * NS_PER_S)

enum { ENGINE, MEMORY, PROCESSES };

static const struct gp_family families[] = {
	[ENGINE] = { "gpuperf_cgroup_engine_seconds_total",
		     "Time that a cgroup ran on a class of engine; a lower bound.", true },
	[MEMORY] = { "gpuperf_cgroup_memory_bytes", "A cgroup's buffers that are resident." },
	[PROCESSES] = { "gpuperf_cgroup_processes", "A cgroup's processes with the GPU open." },
};

struct gp_cgroup {
	struct gp_cgroup *next;
	struct gp_group group;
	uint64_t used_ns;
	/* Over its processes, in the latest refresh. */
	struct gpuperf_process sum;
	unsigned int nr_processes;
	char path[MAX_PATH_SIZE];
};

/* Docker, containerd, CRI-O and Podman all put the id in a name, under either cgroup driver. */
int gp_cgroups_init(struct gpuperf_collector *collector)
{
	if (regcomp(&collector->container_pattern, ".*[-/:]([0-9a-f]{64})([./]|$)", REG_EXTENDED))
		return gp_no_memory();
	if (!regcomp(&collector->pod_pattern, ".*[-/]pod([-_0-9a-f]{32,36})([./]|$)", REG_EXTENDED))
		return 0;
	regfree(&collector->container_pattern);
	return gp_no_memory();
}

static void label_id(struct gp_cgroup *cgroup, const char *name, const regex_t *pattern)
{
	regmatch_t matches[2];
	char id[65] = "";

	if (regexec(pattern, cgroup->path, 2, matches, 0))
		return;
	memcpy(id, cgroup->path + matches[1].rm_so, matches[1].rm_eo - matches[1].rm_so);
	/* systemd keeps '-' for nesting slices, so the kubelet writes '_' in its place. */
	for (char *at = id; (at = strchr(at, '_'));)
		*at = '-';
	gp_label(&cgroup->group.labels, name, id);
}

static struct gp_cgroup *find_cgroup(const struct gp_watched_gpu *gpu, const char *path)
{
	struct gp_cgroup *cgroup = gpu->cgroups;

	while (cgroup && strncmp(cgroup->path, path, MAX_PATH_SIZE - 1) != 0)
		cgroup = cgroup->next;
	return cgroup;
}

static struct gp_cgroup *add_cgroup(struct gp_watched_gpu *gpu, const char *path)
{
	struct gpuperf_collector *collector = gpu->collector;
	struct gp_cgroup *cgroup = calloc(1, sizeof(*cgroup));

	collector->exposition.failed |= !cgroup;
	if (!cgroup)
		return NULL;

	memcpy(cgroup->path, path, strnlen(path, MAX_PATH_SIZE - 1));
	gp_label_gpu(&cgroup->group.labels, &gpu->info);
	gp_label(&cgroup->group.labels, "cgroup", cgroup->path);
	label_id(cgroup, "container_id", &collector->container_pattern);
	label_id(cgroup, "pod_uid", &collector->pod_pattern);
	cgroup->next = gpu->cgroups;
	gpu->cgroups = cgroup;
	collector->nr_cgroups++;
	return cgroup;
}

static void remove_cgroup(struct gp_watched_gpu *gpu, struct gp_cgroup **link)
{
	struct gp_cgroup *cgroup = *link;

	*link = cgroup->next;
	gp_group_release(&gpu->collector->exposition, &cgroup->group);
	gpu->collector->nr_cgroups--;
	free(cgroup);
}

static void add_process(struct gp_watched_gpu *gpu, const struct gpuperf_process *process)
{
	char path[MAX_PATH_SIZE];
	struct gp_cgroup *cgroup;

	/* Paths that would give one label must be one cgroup. */
	gpuperf_printable(path, sizeof(path), process->cgroup);
	cgroup = find_cgroup(gpu, path);
	if (!cgroup && gpu->collector->nr_cgroups < MAX_CGROUPS)
		cgroup = add_cgroup(gpu, path);
	cgroup = cgroup ?: find_cgroup(gpu, OTHER_CGROUPS) ?: add_cgroup(gpu, OTHER_CGROUPS);
	if (!cgroup)
		return;

	cgroup->used_ns = gpu->collector->now_ns;
	cgroup->sum.flags |= process->flags;
	for (unsigned int i = 0; i < GPUPERF_ENGINES; i++)
		cgroup->sum.gain_ns[i] += process->gain_ns[i];
	if (process->flags & GPUPERF_PROCESS_GONE)
		return;
	cgroup->nr_processes++;
	cgroup->sum.local_bytes += process->local_bytes;
	cgroup->sum.system_bytes += process->system_bytes;
}

static void expose_cgroup(struct gp_watched_gpu *gpu, struct gp_cgroup *cgroup)
{
	struct gp_exposition *exposition = &gpu->collector->exposition;
	const struct gpuperf_process *sum = &cgroup->sum;
	struct gp_group *group = &cgroup->group;

	gp_group_renew(exposition, group);
	gp_series_set(exposition, group, &families[PROCESSES], cgroup->nr_processes);
	for (unsigned int i = 0; i < GPUPERF_ENGINES; i++) {
		if (!(sum->flags & GPUPERF_PROCESS_HAS_TIME) || !(gpu->usage->engines >> i & 1))
			continue;
		gp_label(&exposition->labels, "engine", gpuperf_engine_name(i));
		gp_series_increase(exposition, group, &families[ENGINE], sum->gain_ns[i] / 1e9L);
	}
	if (sum->flags & GPUPERF_PROCESS_HAS_MEMORY) {
		gp_label(&exposition->labels, "memory", "local");
		gp_series_set(exposition, group, &families[MEMORY], sum->local_bytes);
		gp_label(&exposition->labels, "memory", "system");
		gp_series_set(exposition, group, &families[MEMORY], sum->system_bytes);
	}
	group->hidden = gpu->usage->state == GPUPERF_USAGE_GONE;
	cgroup->sum = (struct gpuperf_process){ 0 };
	cgroup->nr_processes = 0;
}

void gp_expose_cgroups(struct gp_watched_gpu *gpu)
{
	if (!gpu->usage)
		return;

	for (size_t i = 0; i < gpu->usage->nr_processes; i++)
		if (!(gpu->usage->processes[i]->flags & GPUPERF_PROCESS_SELF))
			add_process(gpu, gpu->usage->processes[i]);

	for (struct gp_cgroup **link = &gpu->cgroups; *link;) {
		if (gpu->collector->now_ns - (*link)->used_ns > LINGER_NS) {
			remove_cgroup(gpu, link);
			continue;
		}
		expose_cgroup(gpu, *link);
		link = &(*link)->next;
	}
}

void gp_cgroups_release(struct gp_watched_gpu *gpu)
{
	while (gpu->cgroups)
		remove_cgroup(gpu, &gpu->cgroups);
}
