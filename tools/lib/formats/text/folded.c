// SPDX-License-Identifier: MIT
/* EU stall samples as folded stacks: a line for each address and reason, for flame graphs. */

#include <inttypes.h>

#include "analysis/words.h"
#include "text.h"

/* A compiler may inline deeper than anyone would read. */
#define MAX_CALLERS 64

struct folded {
	struct gpuperf_sink sink;
	size_t nr_stall_units;
	/* The frames of the address in hand, each with a semicolon after it. */
	struct gp_writer stack;
};

static int folded_open(struct gpuperf_sink *sink)
{
	if (sink->query.interval_ns)
		return gp_fail(EINVAL,
			       "folded stacks hold totals; leave out the interval, or give a time range");
	return 0;
}

static int folded_event(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
			const struct gpuperf_event *event)
{
	if (event->type == GPUPERF_EVENT_SAMPLING && stream->nr_samplings == 1 &&
	    GPUPERF_UNIT_TYPE(event->sampling->unit->id) == GPUPERF_UNIT_STALL)
		((struct folded *)sink)->nr_stall_units++;
	return 0;
}

/* The format has no way to escape its separator. */
static void put_frame_text(struct gp_writer *stack, const char *text)
{
	char *printable = gp_quote_for_terminal(text);

	for (char *at = printable; at && (at = strchr(at, ';'));)
		*at = ',';
	gp_write_and_free(stack, printable);
}

static void put_source_frames(struct gp_writer *stack, const struct gpuperf_place *place)
{
	const struct gpuperf_place *calls[MAX_CALLERS];
	size_t depth = 0;

	for (; place && depth < MAX_CALLERS; place = place->caller)
		calls[depth++] = place;
	while (depth--) {
		place = calls[depth];
		if (place->function && strcmp(place->function, place->kernel) != 0) {
			put_frame_text(stack, place->function);
			gp_write_text(stack, ";");
		}
		if (place->file) {
			put_frame_text(stack, place->file);
			gp_write_format(stack, ":%" PRIu32 ";", place->line);
		}
	}
}

static void put_stack(struct folded *folded, const struct gpuperf_result *result,
		      const struct gpuperf_hotspot *spot)
{
	const struct gpuperf_place *place = spot->place;
	struct gp_writer *stack = &folded->stack;

	stack->used = 0;
	if (folded->nr_stall_units > 1) {
		put_frame_text(stack, gp_stream_title(result->samplings[0]).text);
		gp_write_text(stack, ";");
	}
	if (result->profile->kernels) {
		put_frame_text(stack, place ? place->kernel : "[unknown]");
		gp_write_text(stack, ";");
	}
	put_source_frames(stack, place);
	gp_write_format(stack, "0x%" PRIx64, spot->address);
	if (place && place->instruction) {
		gp_write_text(stack, " ");
		put_frame_text(stack, place->instruction);
	}
	gp_write_text(stack, ";");
}

static int folded_result(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
			 const struct gpuperf_result *result)
{
	struct folded *folded = (struct folded *)sink;

	for (size_t i = 0; result->profile && i < result->profile->nr_hotspots; i++) {
		const struct gpuperf_hotspot *spot = &result->profile->hotspots[i];

		put_stack(folded, result, spot);
		if (folded->stack.error)
			return gp_writer_status(&folded->stack);
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
			if (!spot->counts[reason])
				continue;
			gp_write(&sink->out, folded->stack.data, folded->stack.used);
			gp_write_format(&sink->out, "%s: %s %" PRIu64 "\n",
					gpuperf_stall_name(reason), gpuperf_stall_meaning(reason),
					spot->counts[reason]);
		}
	}
	return 0;
}

static int folded_finish(struct gpuperf_sink *sink)
{
	if (!((struct folded *)sink)->nr_stall_units)
		return gp_fail(ENODATA,
			       "folded stacks are made of EU stall samples; record with request.units stall");
	if (!sink->out.used && !sink->out.written)
		return gp_fail(ENODATA, "there is nothing to export: no stall sample is in range");
	return 0;
}

static void folded_free(struct gpuperf_sink *sink)
{
	gp_writer_close(&((struct folded *)sink)->stack);
}

const struct gp_sink_ops gp_folded_ops = {
	.name = "folded",
	.max_streams = GP_TEXT_STREAMS,
	.sink_size = sizeof(struct folded),
	.open = folded_open,
	.event = folded_event,
	.result = folded_result,
	.finish = folded_finish,
	.free = folded_free,
};
