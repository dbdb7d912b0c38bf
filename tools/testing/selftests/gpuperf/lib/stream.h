/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Streams for selftests, on the uAPI alone. A call that returns no error code
 * prints the cause and aborts the test when it fails.
 */
#ifndef GPUPERF_SELFTESTS_STREAM_H
#define GPUPERF_SELFTESTS_STREAM_H

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <gpuperf/cursor.h>

#include "sim.h"

#define STREAM_MAX_REPORT	8192
#define STREAM_SMALL_RING	(128 * 1024)

/* Aborts unless @ok. For helpers, which have no harness to report to. */
#define REQUIRE(ok) stream_require(ok, #ok, __FILE__, __LINE__)
void stream_require(bool ok, const char *what, const char *file, int line);

/* ioctl(), returning 0 or the positive errno. A start or a switch includes its job. */
int stream_ioctl(int fd, unsigned long command, void *arg);

/* Beside amdgpu, runs the job that the file's stream waits for, if any. Returns 0 or an errno. */
int stream_submit(int fd);

/* Beside amdgpu, GPUPERF_CONFIG_SUBMITS and GPUPERF_GAP_SUBMIT; otherwise 0. */
__u32 stream_job_flag(struct sim *sim);
__u32 stream_job_gap(struct sim *sim);

/*
 * A valid configuration of the GPU's first unit: a few entries, timer reports
 * only, the smallest ring, and a period of 20 to 110 us. Those with different
 * values of @which, 0 or 1, differ in entries and label but not in record size.
 */
struct gpuperf_config stream_config(struct sim *sim, int which);

/* The same for the unit that the model calls @unit, or NULL. Those of "stall" differ in rate. */
struct gpuperf_config stream_unit_config(struct sim *sim, const char *unit, int which);

/* Each returns a new non-blocking file. stream_start() configures and starts. */
int stream_configure(struct sim *sim, struct gpuperf_config *config);
int stream_start(struct sim *sim, struct gpuperf_config *config);
int stream_attach(struct sim *sim, __u32 unit);

struct gpuperf_stats stream_stats(int fd);
struct gpuperf_unit_info stream_unit(int fd, __u32 unit);
struct gpuperf_format stream_format(int fd, __u32 unit, __u32 format);

/* What poll() says now. */
short stream_events(int fd);

/* The text of a debugfs file of the GPU, such as "oag/stream"; valid until the next call. */
const char *stream_debugfs(struct sim *sim, const char *name);

/* The number after "@key: " in that text. */
__u64 stream_debugfs_value(struct sim *sim, const char *name, const char *key);

/* A file's ring and cursor, mapped. */
struct stream_map {
	struct gpuperf_view view;
	struct gpuperf_cursor *cursor;
	size_t size;
};

struct stream_map stream_map(int fd);
void stream_unmap(struct stream_map *map);

#endif /* GPUPERF_SELFTESTS_STREAM_H */
