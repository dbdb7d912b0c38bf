// SPDX-License-Identifier: MIT
/* What top keeps of a drm unit's results: the GPU's state, and its processes. */

#include <math.h>
#include <pwd.h>
#include <string.h>

#include "top.h"

#define ENGINE_PREFIX "engine."

static double value_of(const struct gpuperf_result *result, const char *symbol, size_t row)
{
	for (size_t i = 0; i < result->nr_columns; i++)
		if (!strcmp(result->columns[i].metric->symbol, symbol))
			return column_value(&result->columns[i], row);
	return NAN;
}

/* The answer may come over the network, so it is asked for only once for each user. */
static const char *user_name(uint32_t uid)
{
	static struct {
		uint32_t uid;
		char name[USER_WIDTH + 1];
	} users[64];
	size_t slot = uid % ARRAY_SIZE(users);
	const struct passwd *user;

	if (users[slot].name[0] && users[slot].uid == uid)
		return users[slot].name;
	user = getpwuid(uid);
	users[slot].uid = uid;
	if (user)
		snprintf(users[slot].name, sizeof(users[slot].name), "%s", user->pw_name);
	else
		snprintf(users[slot].name, sizeof(users[slot].name), "%u", uid);
	return users[slot].name;
}

static void keep_process(struct stream_view *view, const struct gpuperf_result *result, size_t row)
{
	const struct gpuperf_process *process = result->processes[row];
	struct process_view *line = &view->processes[view->nr_processes++];

	*line = (struct process_view){ process->pid, .busy = NAN, .bytes = NAN };
	snprintf(line->user, sizeof(line->user), "%s", user_name(process->uid));
	snprintf(line->name, sizeof(line->name), "%s", process->name);
	snprintf(line->cgroup, sizeof(line->cgroup), "%s", basename(process->cgroup));
	if (process->flags & GPUPERF_PROCESS_HAS_MEMORY)
		line->bytes = (double)process->local_bytes + (double)process->system_bytes;

	for (int class = 0; class < GPUPERF_ENGINES; class++) {
		char symbol[32];

		snprintf(symbol, sizeof(symbol), ENGINE_PREFIX "%s", gpuperf_engine_name(class));
		line->engines[class] = value_of(result, symbol, row);
		line->busy = fmax(line->busy, line->engines[class]);
		if (line->engines[class] > 0)
			view->used_engines |= 1U << class;
	}
}

void keep_processes(struct stream_view *view, const struct gpuperf_result *result)
{
	size_t rest = result->nr_rows - 1;

	free(view->processes);
	view->processes = calloc(rest, sizeof(*view->processes));
	view->nr_processes = 0;
	for (size_t row = 1; view->processes && row < rest; row++)
		keep_process(view, result, row);
	view->unattributed = value_of(result, "gpu.busy", rest);
	view->asleep = value_of(result, "gpu.asleep", 0) > 99;
}

/* The unit has a metric for every sensor and engine, whether or not the GPU has it. */
bool is_worth_a_gauge(const struct stream_view *view, const struct gauge *gauge)
{
	const char *symbol = gauge->metric->symbol;
	bool is_engine = !strncmp(symbol, ENGINE_PREFIX, strlen(ENGINE_PREFIX));

	if (!view->processes || !strcmp(symbol, "gpu.busy"))
		return true;
	if (!strcmp(symbol, "gpu.asleep") || !strcmp(symbol, ENGINE_PREFIX "time"))
		return false;
	return is_engine ? gauge->highest > 0 : !isnan(gauge->highest);
}
