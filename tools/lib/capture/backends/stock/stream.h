/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_BACKENDS_STOCK_STREAM_H
#define LIB_CAPTURE_BACKENDS_STOCK_STREAM_H

#include <stdatomic.h>

#include "stock.h"
#include "timeline.h"

struct gp_stock_stream {
	struct gpuperf_stream stream;
	const struct gp_stock_driver *driver;
	const struct gp_stock_unit *unit;	/* NULL until it is configured */
	struct gpuperf_config config;		/* as applied, with a copy of its entries */
	int fd;					/* the graphics driver's stream, or -1 */

	/*
	 * The descriptor that callers poll. The driver's own would wake them every 5 ms,
	 * would stay silent after a reset, and changes when the stream is opened again.
	 */
	int timer_fd;
	uint64_t interval_ns;

	/* In shared memory, for a child process: when it was told to stop, or 0. */
	_Atomic uint64_t *stop_ns;

	struct gpuperf_stats stats;		/* all but the timeline's counts */
	struct gp_timeline line;

	uint64_t slept_ns;			/* the system's time asleep, at the start */
	uint64_t quiet_since_ns;
	unsigned int quiet_reads;
	unsigned int fruitless_starts;
};

#define gp_stock_stream_of(base) ((struct gp_stock_stream *)(base))

/* config.c. Check @config, and write back what would apply. */
int gp_stock_validate(const struct gpuperf_device *device, struct gpuperf_config *config);
/* How often a stream of a valid config must be read. */
uint64_t gp_stock_read_interval(const struct gpuperf_config *config);
/* Set @stream->fd to a disabled stream of its config. */
int gp_stock_open_unit(struct gp_stock_stream *stream);
/* Load the registers of @config into the open stream. */
int gp_stock_switch_unit(struct gp_stock_stream *stream, struct gpuperf_config *config);

/* holder.c: fail with -EBUSY, and name the process that has a stream if one shows. */
int gp_stock_refuse_busy(const struct gp_stock_stream *stream);

/* stream.c */
uint64_t gp_stock_now_ns(const struct gp_stock_stream *stream);
int gp_stock_read_clock(const struct gp_stock_stream *stream, struct gpuperf_clock_pair *pair);
void gp_stock_wake_in(const struct gp_stock_stream *stream, uint64_t ns);
void gp_stock_close_unit(struct gp_stock_stream *stream);
/* Disable the unit, and enter @state. */
void gp_stock_halt(struct gp_stock_stream *stream, enum gpuperf_state state);
/* Open the unit if need be, and enable it; or wait for it, if another program has it. */
int gp_stock_resume(struct gp_stock_stream *stream);
/* The unit has lost its programming. Close it, and note the gap's cause. */
void gp_stock_drop_unit(struct gp_stock_stream *stream);

#endif /* LIB_CAPTURE_BACKENDS_STOCK_STREAM_H */
