/* SPDX-License-Identifier: MIT */
/* The back end on the gpuperf driver. No code outside this folder calls its ioctls. */
#ifndef LIB_CAPTURE_BACKENDS_GPUPERF_DRIVER_H
#define LIB_CAPTURE_BACKENDS_GPUPERF_DRIVER_H

#include <stdbool.h>

#include <gpuperf/cursor.h>
#include <gpuperf/stream.h>

#include "capture/backends/refusal.h"

/* A stream is one open file of /dev/gpuperfN. */
struct gp_node_stream {
	struct gpuperf_stream stream;
	int fd;
	uint32_t unit;
	uint32_t record_size;
	void *config_arrays;

	/* Beside amdgpu: this file submits the jobs that start the unit. */
	bool submits;

	/* Once mapped. */
	struct gpuperf_view view;
	struct gpuperf_cursor *cursor;
	struct gpuperf_run run;
	size_t map_size;
	/* Another holder may keep the ring moving after this file has stopped. */
	uint64_t stop_seq;
};

#define gp_node_of(base) ((struct gp_node_stream *)(base))

/* node.c */
/* Returns a non-blocking descriptor of /dev/gpuperfN, or a negative errno. */
int gp_node_open(unsigned int index);

/* query.c */
int gp_query_device(struct gpuperf_device *device);
int gp_query_format(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
		    uint32_t id, struct gpuperf_format *format);
int gp_query_clock(const struct gpuperf_device *device, struct gpuperf_clock_pair *pair);

/* stream.c: fail with @error, in the words of the stream's recorded failure if it has one. */
int gp_stream_fail(const struct gp_node_stream *node, int error);

/* map.c */
void gp_stream_unmap(struct gp_node_stream *node);

#endif /* LIB_CAPTURE_BACKENDS_GPUPERF_DRIVER_H */
