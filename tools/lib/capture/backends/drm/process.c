// SPDX-License-Identifier: MIT

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "capture/backends/cards.h"
#include "common/attribute.h"
#include "process.h"

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum { STAT_STATE = 3, STAT_PARENT = 4, STAT_START = 22 };

/* A walk up the tree could go round for ever if pids were reused under it. */
#define MAX_ANCESTORS 1024

bool gp_process_stat_read(pid_t pid, struct gp_process_stat *stat)
{
	char text[1024], *name, *rest;

	gp_attribute_read(text, sizeof(text), "%s/%d/stat", gp_system.proc, pid);
	/* The name can hold any bytes, brackets and newlines among them. */
	name = strchr(text, '(');
	rest = strrchr(text, ')');
	if (!name || !rest || rest < name || rest[1] != ' ')
		return false;
	snprintf(stat->name, sizeof(stat->name), "%.*s", (int)(rest - name - 1), name + 1);

	rest += 2;
	for (int field = STAT_STATE; rest && field < STAT_START; field++) {
		const char *word = strsep(&rest, " ");

		if (field == STAT_PARENT)
			stat->parent = (pid_t)strtol(word, NULL, 10);
	}
	if (rest)
		stat->start_ns = strtoull(rest, NULL, 10) * (NS_PER_S / sysconf(_SC_CLK_TCK));
	return rest;
}

/* With cgroup v1 there is a line for each hierarchy, and the unified one may be unused. */
char *gp_process_cgroup(pid_t pid)
{
	char text[4 * PATH_MAX], *rest = text, *line;
	const char *best = "";

	gp_attribute_read(text, sizeof(text), "%s/%d/cgroup", gp_system.proc, pid);
	while ((line = strsep(&rest, "\n"))) {
		const char *path = strstr(line, ":/");

		if (path && (strlen(best) <= 1 || (!strncmp(line, "0::", 3) && path[2])))
			best = path + 1;
	}
	return strdup(best);
}

uid_t gp_process_user(pid_t pid)
{
	char path[PATH_MAX];
	struct stat status;

	snprintf(path, sizeof(path), "%s/%d", gp_system.proc, pid);
	return stat(path, &status) ? (uid_t)-1 : status.st_uid;
}

uint32_t gp_process_kinship(const struct gp_scan *scan, pid_t pid)
{
	struct gp_process_stat stat;

	if (pid == scan->self)
		return GPUPERF_PROCESS_SELF;
	for (int i = 0; scan->self && i < MAX_ANCESTORS && gp_process_stat_read(pid, &stat); i++) {
		if (stat.parent == scan->self)
			return GPUPERF_PROCESS_DESCENDANT;
		pid = stat.parent;
	}
	return 0;
}
