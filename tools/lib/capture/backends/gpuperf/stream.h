/* SPDX-License-Identifier: MIT */
#ifndef LIB_LIVE_STREAM_H
#define LIB_LIVE_STREAM_H

#include <poll.h>

#include <gpuperf/cursor.h>
#include <gpuperf/stream.h>

struct gpuperf_stream {
	const struct gpuperf_device *device;
	int fd;
	uint32_t unit;
	uint32_t record_size;
	void *config_arrays;

	/* Once mapped. */
	struct gpuperf_view view;
	struct gpuperf_cursor *cursor;
	struct gpuperf_run run;
	size_t map_size;
	/* Another holder may keep the ring moving after this file has stopped. */
	uint64_t stop_seq;
};

/* ppoll() in nanoseconds. Returns the count of ready files, or a negative errno. */
int gp_poll(struct pollfd *fds, size_t count, int64_t timeout_ns);

/* Fail with @error, in the words of the stream's recorded failure if it has one. */
int gp_stream_fail(const struct gpuperf_stream *stream, int error);

void gp_stream_unmap(struct gpuperf_stream *stream);

#endif /* LIB_LIVE_STREAM_H */
