// SPDX-License-Identifier: MIT
/* Reading records, and cutting them into runs that have no loss, gap or switch inside. */

#include <stdlib.h>
#include <sys/param.h>

#include "base/error.h"
#include "batch.h"

/* A batch should stay in the CPU's cache between read() and its use. */
#define BATCH_BYTES (256 * 1024UL)

int gp_batch_resize(struct gp_batch *batch, size_t record_size)
{
	size_t room = BATCH_BYTES / record_size + 1;
	uint64_t *block = malloc(room * (2 * sizeof(*block) + record_size));

	if (!block)
		return gp_no_memory();
	free(batch->gpu_ticks);
	*batch = (struct gp_batch){
		block, block + room, (char *)(block + 2 * room), record_size, room,
	};
	return 0;
}

ssize_t gp_batch_read(struct gp_batch *batch, struct gpuperf_stream *stream)
{
	ssize_t count = stream->device->backend->read(stream, batch->records,
						      batch->room * batch->record_size);

	batch->taken = 0;
	batch->count = MAX(count, 0);
	return count;
}

size_t gp_batch_take_run(struct gp_batch *batch, uint64_t most, uint64_t limit_ns)
{
	const struct gpuperf_record *first = gp_batch_next(batch), *record = first;
	uint64_t *gpu_ticks = batch->gpu_ticks, *time_ns = batch->time_ns;
	const size_t stride = batch->record_size;
	size_t count = 0;

	most = MIN(most, batch->count - batch->taken);
	do {
		gpu_ticks[count] = record->gpu_ticks;
		time_ns[count] = record->time_ns;
		record = (const void *)((const char *)record + stride);
	} while (++count < most && !record->lost && !record->missed && !record->gap &&
		 record->generation == first->generation && record->flags == first->flags &&
		 record->time_ns <= limit_ns);

	batch->taken += count;
	return count;
}
