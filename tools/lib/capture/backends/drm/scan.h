/* SPDX-License-Identifier: MIT */
/* Which processes have a DRM node open. One scan serves all GPUs, and reads no fdinfo. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_SCAN_H
#define LIB_CAPTURE_BACKENDS_DRM_SCAN_H

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* One descriptor of one process. */
struct gp_handle {
	pid_t pid;
	int fd;
	dev_t node;
};

/* Others may read these fields; only scan.c changes them. */
struct gp_scan {
	struct gp_handle *handles;	/* in order of pid */
	size_t nr_handles;
	bool all_seen;
	pid_t self;			/* as /proc has it, or 0 if it is not there */
	int watch_fd;			/* polls readable when a node is used; may be -1 */

	/* Counts of passes over /proc, of nodes opened, and of those that came or went. */
	uint64_t passes;
	uint64_t opens;
	uint64_t changes;

	bool watching;
	DIR *proc;
	struct gp_task *tasks;		/* in order of pid */
	size_t nr_tasks;
	unsigned int passes_owed;
	uint64_t sweep_ns;
	uint64_t paid_ns;
};

int gp_scan_new(struct gp_scan **scan);
void gp_scan_free(struct gp_scan *scan);

/* Bring the handles up to date, if anything may have changed. */
int gp_scan_update(struct gp_scan *scan);
/* A handle of @pid has turned out to be gone. */
void gp_scan_doubt(struct gp_scan *scan, pid_t pid);
bool gp_handle_is_open(const struct gp_scan *scan, const struct gp_handle *handle);

#endif /* LIB_CAPTURE_BACKENDS_DRM_SCAN_H */
