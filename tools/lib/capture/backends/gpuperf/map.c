// SPDX-License-Identifier: MIT
/* Reading a stream's ring in place. */

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "device.h"
#include "base/error.h"
#include "stream.h"

static void *map(const struct gpuperf_stream *stream, size_t size, int protection, off_t offset)
{
	void *address = mmap(NULL, size, protection, MAP_SHARED, stream->fd, offset);

	return address == MAP_FAILED ? NULL : address;
}

static int map_failed(struct gpuperf_stream *stream)
{
	int ret = gp_fail(errno,
			  "cannot map the ring of gpuperf%u: %m; a stream must be configured or attached, and must not yield",
			  stream->device->gpu.index);

	gp_stream_unmap(stream);
	return ret;
}

int gpuperf_stream_map(struct gpuperf_stream *stream)
{
	struct gpuperf_control *first, control;
	const __u8 *base;

	if (stream->cursor)
		return 0;

	first = map(stream, getpagesize(), PROT_READ, GPUPERF_MMAP_RING);
	if (!first)
		return map_failed(stream);
	control = *first;
	munmap(first, getpagesize());

	base = map(stream, control.map_size, PROT_READ, GPUPERF_MMAP_RING);
	if (!base)
		return map_failed(stream);
	stream->map_size = control.map_size;
	gpuperf_view_init(&stream->view, (const void *)base, base + control.slots_offset);
	if (!stream->view.report_size || !stream->view.wrap) {
		errno = ESTALE;
		return map_failed(stream);
	}

	stream->cursor = map(stream, getpagesize(), PROT_READ | PROT_WRITE, GPUPERF_MMAP_CURSOR);
	return stream->cursor ? 0 : map_failed(stream);
}

void gp_stream_unmap(struct gpuperf_stream *stream)
{
	if (stream->cursor)
		munmap(stream->cursor, getpagesize());
	if (stream->view.control)
		munmap((void *)stream->view.control, stream->map_size);
	stream->cursor = NULL;
	stream->view.control = NULL;
}

static int peek_now(struct gpuperf_stream *stream, size_t max, struct gpuperf_batch *batch)
{
	/* The state first: whatever was published before an end is then seen below. */
	uint32_t state = gpuperf_acquire(&stream->view.control->state);
	struct gpuperf_cursor *cursor = stream->cursor;
	struct gpuperf_run *run = &stream->run;
	struct gpuperf_record first;

	if (gpuperf_cursor_peek(&stream->view, cursor, MIN(max, UINT32_MAX), run) &&
	    cursor->seq < stream->stop_seq) {
		run->count = MIN(run->count, stream->stop_seq - cursor->seq);
		gpuperf_cursor_header(cursor, run, &first);
		/* The batch repeats the start of a header, which can only grow at its end. */
		memcpy(&batch->first, &first, sizeof(batch->first));
		batch->count = run->count;
		batch->reports = run->reports;
		batch->stride = stream->view.report_size;
		return 1;
	}

	run->count = 0;
	if (state == GPUPERF_STATE_FAILED || state == GPUPERF_STATE_GONE)
		return gp_stream_fail(stream, state == GPUPERF_STATE_GONE ? ENODEV : EIO);
	if (state == GPUPERF_STATE_ENDED || state == GPUPERF_STATE_REVOKED ||
	    stream->stop_seq != UINT64_MAX)
		return 0;
	return -EAGAIN;
}

int gpuperf_stream_peek(struct gpuperf_stream *stream, size_t max, int64_t timeout_ns,
			struct gpuperf_batch *batch)
{
	struct pollfd fd = { .fd = stream->fd, .events = POLLIN };
	int ret;

	if (!stream->cursor || !max)
		return gp_fail(EINVAL, "peeking needs a mapped stream, and room for a report");

	ret = peek_now(stream, max, batch);
	while (ret == -EAGAIN && timeout_ns) {
		ret = gp_poll(&fd, 1, timeout_ns);
		if (ret < 0)
			return ret;
		ret = peek_now(stream, max, batch);
		/* A stream that was stopped before it was mapped shows its end only to poll. */
		if (ret == -EAGAIN && fd.revents & POLLHUP)
			return 0;
		if (timeout_ns > 0)
			break;
	}
	return ret == -EAGAIN ? gp_fail(EAGAIN, "no report has arrived yet") : ret;
}

void gpuperf_stream_times(struct gpuperf_stream *stream, uint64_t *gpu_ticks, uint64_t *time_ns)
{
	gpuperf_run_times(&stream->view, &stream->run, (__u64 *)gpu_ticks, (__u64 *)time_ns);
}

int gpuperf_stream_advance(struct gpuperf_stream *stream)
{
	bool intact = !stream->run.count ||
		      gpuperf_cursor_take(&stream->view, stream->cursor, &stream->run);

	stream->run.count = 0;
	return intact;
}
