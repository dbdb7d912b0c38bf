/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An OA stream of the real i915 or xe, on the render unit and in the format that has
 * B counters. A call that fails prints the cause and aborts.
 */
#ifndef GPUPERF_TESTING_STOCK_H
#define GPUPERF_TESTING_STOCK_H

#include "client.h"

/* STOCK_QUERIES is for the client's own context, and gives no reports. */
enum stock_mode { STOCK_DISABLED, STOCK_ENABLED, STOCK_QUERIES };

struct stock_stream {
	struct client *client;
	__u64 set;
	unsigned int exponent;
	int fd;
};

/* Give the driver a set of boolean counter registers; and close the stream and remove that. */
void stock_prepare(struct stock_stream *stream, struct client *client,
		   const struct gpuperf_register *set, __u32 count, unsigned int exponent);
void stock_finish(struct stock_stream *stream);

void stock_open(struct stock_stream *stream, enum stock_mode mode);
/* xe's EU stall stream, which opens disabled, needs no set and is read as a plain file. */
void stock_open_stall(struct stock_stream *stream, struct client *client);
void stock_enable(struct stock_stream *stream, bool enable);
void stock_close(struct stock_stream *stream);

/* Wait for the next report. Any loss that the driver announces is a failure. */
void stock_read(struct stock_stream *stream, __u8 *report);
bool stock_is_readable(struct stock_stream *stream);

#endif /* GPUPERF_TESTING_STOCK_H */
