/* SPDX-License-Identifier: MIT */
/* Who a process is, from /proc. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_PROCESS_H
#define LIB_CAPTURE_BACKENDS_DRM_PROCESS_H

#include <gpuperf/monitor.h>

#include "scan.h"

/* The kernel keeps 15 bytes of a user process's name, and /proc gives up to 63 of a thread's. */
#define GP_PROCESS_NAME_SIZE 64

/* With the time of its start, a pid names one process for good. */
struct gp_process_stat {
	pid_t parent;
	uint64_t start_ns;		/* on CLOCK_BOOTTIME, rounded down to a tick */
	char name[GP_PROCESS_NAME_SIZE];
};

/* Returns false if there is no such process. */
bool gp_process_stat_read(pid_t pid, struct gp_process_stat *stat);
/* Returns a string to free, which is empty if the cgroup is not known, or NULL. */
char *gp_process_cgroup(pid_t pid);
uid_t gp_process_user(pid_t pid);
/* %GPUPERF_PROCESS_SELF, %GPUPERF_PROCESS_DESCENDANT or 0. */
uint32_t gp_process_kinship(const struct gp_scan *scan, pid_t pid);

#endif /* LIB_CAPTURE_BACKENDS_DRM_PROCESS_H */
