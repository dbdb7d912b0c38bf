// SPDX-License-Identifier: MIT
/* Who has a busy unit. The graphics driver does not say, but /proc shows its streams. */

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "capture/backends/drm/process.h"
#include "common/attribute.h"
#include "stream.h"

static bool leads_to(const char *link, const char *file)
{
	char target[64];
	ssize_t length = readlink(link, target, sizeof(target));

	return length == (ssize_t)strlen(file) && !memcmp(target, file, length);
}

/* A helper may share the descriptors of the program that started it, which is the one to name. */
static long holder_of(const char *link, const char *file)
{
	char *rest, parents_link[64];
	long pid = strtol(link + strlen("/proc/"), &rest, 10);
	struct gp_process_stat stat;

	if (!gp_process_stat_read((pid_t)pid, &stat))
		return 0;
	snprintf(parents_link, sizeof(parents_link), "/proc/%d%s", stat.parent, rest);
	return leads_to(parents_link, file) ? stat.parent : pid;
}

/* Another process that has a descriptor of this name, or 0. */
static long find_process_with(const char *file)
{
	glob_t links;
	long pid = 0;

	if (glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links))
		return 0;
	for (size_t i = 0; !pid && i < links.gl_pathc; i++) {
		if (leads_to(links.gl_pathv[i], file))
			pid = holder_of(links.gl_pathv[i], file);
		if (pid == getpid())
			pid = 0;
	}
	globfree(&links);
	return pid;
}

int gp_stock_refuse_busy(const struct gp_stock_stream *stream)
{
	const struct gp_stock_driver *driver = stream->driver;
	long pid = find_process_with(gp_stock_is_stall(stream->unit) ? driver->stall_file :
								       driver->oa_file);
	char name[32] = "", safe_name[sizeof(name)], holder[96] = "another has it";
	int ret;

	if (pid && !gp_attribute_read(name, sizeof(name), "/proc/%ld/comm", pid))
		snprintf(holder, sizeof(holder), "pid %ld (%s) has a stream open", pid,
			 gpuperf_printable(safe_name, sizeof(safe_name), name));
	ret = gp_fail(EBUSY,
		      "gpuperf%u %s: %s gives the unit to one program at a time, and %s; stop that program, or wait for it",
		      stream->stream.device->gpu.index, stream->unit->info->name, driver->name,
		      holder);
	gp_set_reason(GPUPERF_REASON_FOREIGN);
	return ret;
}
