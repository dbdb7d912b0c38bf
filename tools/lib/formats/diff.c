// SPDX-License-Identifier: MIT
/* One side of a comparison, as a sink. It writes no file. */

#include <gpuperf/diff.h>

#include "select.h"
#include "sink.h"

struct diff_side {
	struct gpuperf_sink sink;
	struct gpuperf_diff *diff;
	unsigned int side;
};

static int diff_side_event(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
			   const struct gpuperf_event *event)
{
	const struct diff_side *side = (struct diff_side *)sink;

	return gpuperf_diff_add(side->diff, side->side, event);
}

static const struct gp_sink_ops diff_side_ops = {
	.name = "diff",
	.max_streams = GP_MAX_SAMPLINGS,
	.sink_size = sizeof(struct diff_side),
	.event = diff_side_event,
};

int gpuperf_diff_sink(struct gpuperf_diff *diff, unsigned int side, struct gpuperf_sink **sink)
{
	int ret = gp_sink_open(&diff_side_ops, NULL, NULL, sink);

	if (!ret) {
		((struct diff_side *)*sink)->diff = diff;
		((struct diff_side *)*sink)->side = side;
	}
	return ret;
}
