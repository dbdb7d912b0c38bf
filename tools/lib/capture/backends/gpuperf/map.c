// SPDX-License-Identifier: MIT
/* Reading a stream's ring in place. */

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "driver.h"

static void *map_shared(const struct gp_node_stream *node, size_t size, int access, off_t offset)
{
	void *address = mmap(NULL, size, access, MAP_SHARED, node->fd, offset);

	return address == MAP_FAILED ? NULL : address;
}

static int map_failed(struct gp_node_stream *node)
{
	int ret = gp_fail(errno,
			  "cannot map the ring of gpuperf%u: %m; a stream must be configured or attached, and must not yield",
			  node->stream.device->gpu.index);

	gp_stream_unmap(node);
	return ret;
}

int gpuperf_stream_map(struct gpuperf_stream *stream)
{
	struct gp_node_stream *node = gp_node_of(stream);
	struct gpuperf_control *first, control;
	const __u8 *base;

	if (node->cursor)
		return 0;

	first = map_shared(node, getpagesize(), PROT_READ, GPUPERF_MMAP_RING);
	if (!first)
		return map_failed(node);
	control = *first;
	munmap(first, getpagesize());

	base = map_shared(node, control.map_size, PROT_READ, GPUPERF_MMAP_RING);
	if (!base)
		return map_failed(node);
	node->map_size = control.map_size;
	gpuperf_view_init(&node->view, (const void *)base, base + control.slots_offset);
	if (!node->view.report_size || !node->view.wrap) {
		errno = ESTALE;
		return map_failed(node);
	}

	node->cursor = map_shared(node, getpagesize(), PROT_READ | PROT_WRITE, GPUPERF_MMAP_CURSOR);
	return node->cursor ? 0 : map_failed(node);
}

void gp_stream_unmap(struct gp_node_stream *node)
{
	if (node->cursor)
		munmap(node->cursor, getpagesize());
	if (node->view.control)
		munmap((void *)node->view.control, node->map_size);
	node->cursor = NULL;
	node->view.control = NULL;
}

static int peek_now(struct gp_node_stream *node, size_t max, struct gpuperf_batch *batch)
{
	/* Read the state first, so that an end is never reported ahead of the last reports. */
	uint32_t state = gpuperf_acquire(&node->view.control->state);
	struct gpuperf_cursor *cursor = node->cursor;
	struct gpuperf_run *run = &node->run;
	struct gpuperf_record first;

	if (gpuperf_cursor_peek(&node->view, cursor, MIN(max, UINT32_MAX), run) &&
	    cursor->seq < node->stop_seq) {
		run->count = MIN(run->count, node->stop_seq - cursor->seq);
		gpuperf_cursor_header(cursor, run, &first);
		/* The batch repeats the start of a header, which can only grow at its end. */
		memcpy(&batch->first, &first, sizeof(batch->first));
		batch->count = run->count;
		batch->reports = run->reports;
		batch->stride = node->view.report_size;
		return 1;
	}

	run->count = 0;
	if (state == GPUPERF_STATE_FAILED || state == GPUPERF_STATE_GONE)
		return gp_stream_fail(node, state == GPUPERF_STATE_GONE ? ENODEV : EIO);
	if (state == GPUPERF_STATE_ENDED || state == GPUPERF_STATE_REVOKED ||
	    node->stop_seq != UINT64_MAX)
		return 0;
	if (state == GPUPERF_STATE_UNSUBMITTED)
		return gpuperf_stream_submit(&node->stream) ?: -EAGAIN;
	return -EAGAIN;
}

int gpuperf_stream_peek(struct gpuperf_stream *stream, size_t max, int64_t timeout_ns,
			struct gpuperf_batch *batch)
{
	struct gp_node_stream *node = gp_node_of(stream);
	struct pollfd fd = { .fd = node->fd, .events = POLLIN };
	int ret;

	if (!node->cursor || !max)
		return gp_fail(EINVAL, "peeking needs a mapped stream, and room for a report");

	ret = peek_now(node, max, batch);
	while (ret == -EAGAIN && timeout_ns) {
		ret = gp_poll(&fd, 1, timeout_ns);
		if (ret < 0)
			return ret;
		ret = peek_now(node, max, batch);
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
	struct gp_node_stream *node = gp_node_of(stream);

	gpuperf_run_times(&node->view, &node->run, (__u64 *)gpu_ticks, (__u64 *)time_ns);
}

int gpuperf_stream_advance(struct gpuperf_stream *stream)
{
	struct gp_node_stream *node = gp_node_of(stream);
	bool intact = !node->run.count ||
		      gpuperf_cursor_take(&node->view, node->cursor, &node->run);

	node->run.count = 0;
	return intact;
}
