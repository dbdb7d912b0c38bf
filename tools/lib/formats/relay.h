/* SPDX-License-Identifier: MIT */
/* Writing results on a second processor, while the first works out the next. */
#ifndef LIB_FORMATS_RELAY_H
#define LIB_FORMATS_RELAY_H

#include "sink.h"

struct gp_relay;

/* Returns NULL if there is no second processor, or no thread to be had. */
struct gp_relay *gp_relay_start(struct gpuperf_sink *sink);
void gp_relay_stop(struct gp_relay *relay);

/*
 * These return 0, or the first failure so far. From the first two until the last, the relay has
 * the sink's writer and its format's state.
 */
int gp_relay_write(struct gp_relay *relay, struct gp_sink_stream *stream,
		   const struct gpuperf_result *result);
int gp_relay_publish(struct gp_relay *relay);
int gp_relay_wait(struct gp_relay *relay);

#endif /* LIB_FORMATS_RELAY_H */
