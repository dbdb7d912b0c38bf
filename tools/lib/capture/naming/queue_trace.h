/* SPDX-License-Identifier: MIT */
/* Which process uses which of xe's exec queues, from tracepoints that fire in that process. */
#ifndef LIB_CAPTURE_NAMING_QUEUE_TRACE_H
#define LIB_CAPTURE_NAMING_QUEUE_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

struct gp_queue_use {
	uint64_t time_ns;
	int32_t pid;		/* 0 if it is outside our namespace */
	uint16_t guc_id;
	bool created;		/* or else it submitted a job */
};

struct gp_queue_trace;

/* Follow the first GT of a GPU. Returns NULL if that is not allowed, as for all but root. */
struct gp_queue_trace *gp_queue_trace_open(const char *address, clockid_t clock);
void gp_queue_trace_close(struct gp_queue_trace *trace);

/*
 * Append the new uses to an array of gp_extend(), in order of time. A job by a queue's latest
 * user is left out. Returns false if some were lost.
 */
bool gp_queue_trace_read(struct gp_queue_trace *trace, struct gp_queue_use **uses, size_t *count);

#endif /* LIB_CAPTURE_NAMING_QUEUE_TRACE_H */
