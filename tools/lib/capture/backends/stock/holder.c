// SPDX-License-Identifier: MIT
/* Who has a busy unit. The graphics driver does not say, but /proc shows its streams. */

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "common/attribute.h"
#include "stream.h"

/* Another process that has a descriptor of this name, or 0. */
static long find_process_with(const char *file)
{
	char target[64];
	glob_t links;
	long pid = 0;

	if (glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links))
		return 0;
	for (size_t i = 0; !pid && i < links.gl_pathc; i++) {
		ssize_t length = readlink(links.gl_pathv[i], target, sizeof(target));

		if (length == (ssize_t)strlen(file) && !memcmp(target, file, length))
			pid = strtol(links.gl_pathv[i] + strlen("/proc/"), NULL, 10);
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
