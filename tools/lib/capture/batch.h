/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_BATCH_H
#define LIB_CAPTURE_BATCH_H

#include <stdbool.h>

#include "backends/backend.h"

/* The records of one read(), and how many of them have been taken. It starts zeroed. */
struct gp_batch {
	uint64_t *gpu_ticks;		/* of the latest run; the start of the one allocation */
	uint64_t *time_ns;
	char *records;
	size_t record_size;
	size_t room;
	size_t count;
	size_t taken;
};

int gp_batch_resize(struct gp_batch *batch, size_t record_size);
/* Replace the records. Returns as the back end's read does. */
ssize_t gp_batch_read(struct gp_batch *batch, struct gpuperf_stream *stream);

/*
 * Take the next record, and those after it that belong in one event with it: at
 * most @most, and none later than @limit_ns. Returns how many, and fills in their times.
 */
size_t gp_batch_take_run(struct gp_batch *batch, uint64_t most, uint64_t limit_ns);

/* The next record, or NULL if all are taken. */
static inline const struct gpuperf_record *gp_batch_next(const struct gp_batch *batch)
{
	if (batch->taken == batch->count)
		return NULL;
	return (const void *)(batch->records + batch->taken * batch->record_size);
}

/* Whether the last read filled it, so that more records may wait. */
static inline bool gp_batch_was_full(const struct gp_batch *batch)
{
	return batch->count == batch->room;
}

#endif /* LIB_CAPTURE_BATCH_H */
