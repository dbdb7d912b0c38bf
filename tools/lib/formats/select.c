// SPDX-License-Identifier: MIT
/* A source that passes on the events of some of a recording's samplings. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/metrics.h>

#include "base/error.h"
#include "base/gpu.h"
#include "base/names.h"
#include "base/source.h"
#include "common/c_locale.h"
#include "select.h"

struct choice {
	struct gp_names names;
	bool found[GP_MAX_NAMES];
};

struct chosen_stream {
	const struct gpuperf_sampling *first;	/* chosen sampling; NULL if it has none */
	uint16_t gap;				/* causes since its last chosen report */
	/* The latest report of a set that is left out, if no event has covered its time yet. */
	bool in_turn;
	uint64_t turn_ns;
	uint64_t turn_ticks;
};

struct selection {
	struct gpuperf_source source;
	struct gpuperf_source *inner;
	const struct gpuperf_event *held;	/* an inner event that is still to be handled */
	const struct gpuperf_sampling *latest;	/* of the inner source */
	struct choice devices;
	struct choice units;
	struct choice sets;
	size_t inner_notices;
	char offered[896];

	/* Indexed by the inner source's numbers. Callers see consecutive ones. */
	struct gpuperf_sampling *chosen[GP_MAX_SAMPLINGS];
	struct chosen_stream streams[GP_MAX_SAMPLINGS];
	unsigned int nr_chosen;
	unsigned int nr_streams;
};

/* Whether @choice takes @gpu or, if that is NULL, the unit or set called @own_name. */
static bool is_chosen(struct choice *choice, const struct gpuperf_gpu *gpu, const char *own_name)
{
	bool allowed = !choice->names.count;

	for (size_t i = 0; i < choice->names.count; i++) {
		const char *name = choice->names.items[i];
		bool match = !gp_casecmp(name, "all") ||
			     (gpu ? gp_gpu_matches(gpu, name) : !gp_casecmp(name, own_name));

		choice->found[i] |= match;
		allowed |= match;
	}
	return allowed;
}

static int check_found(const struct selection *selection, const struct choice *choice)
{
	for (size_t i = 0; i < choice->names.count; i++)
		if (!choice->found[i])
			return gp_fail(ENOENT, "the recording has no '%s'; it holds %s",
				       choice->names.items[i], selection->offered);
	return 0;
}

static const char *set_name(const struct gpuperf_sampling *sampling)
{
	return sampling->set ? gpuperf_set_describe(sampling->set)->symbol : "";
}

/* What was sampled beside a GPU's counters stays beside those that are chosen. */
static bool is_beside_chosen(const struct selection *selection,
			     const struct gpuperf_sampling *sampling)
{
	for (size_t i = 0; sampling->unit->flags & GPUPERF_UNIT_BESIDE && i < GP_MAX_SAMPLINGS; i++)
		if (selection->chosen[i] &&
		    selection->chosen[i]->gpu->index == sampling->gpu->index)
			return true;
	return false;
}

static bool is_sampling_wanted(struct selection *selection, const struct gpuperf_sampling *sampling)
{
	bool device = is_chosen(&selection->devices, sampling->gpu, NULL);
	bool unit = is_chosen(&selection->units, NULL, sampling->unit->name);
	bool set = is_chosen(&selection->sets, NULL, set_name(sampling));

	return (device && unit && set) || is_beside_chosen(selection, sampling);
}

static int consider_sampling(struct selection *selection, const struct gpuperf_sampling *sampling)
{
	struct chosen_stream *stream = &selection->streams[sampling->stream];
	size_t used = strlen(selection->offered);
	struct gpuperf_sampling *copy;

	snprintf(selection->offered + used, sizeof(selection->offered) - used,
		 "%srequest.devices %u request.units %s%s%s",
		 used ? ", " : "", sampling->gpu->index, sampling->unit->name,
		 sampling->set ? " request.sets " : "", set_name(sampling));
	selection->latest = sampling;
	if (!is_sampling_wanted(selection, sampling))
		return 0;

	copy = malloc(sizeof(*copy));
	if (!copy)
		return gp_no_memory();

	*copy = *sampling;
	copy->id = selection->nr_chosen++;
	copy->stream = stream->first ? stream->first->stream : selection->nr_streams++;
	stream->first = stream->first ?: copy;
	selection->chosen[sampling->id] = copy;
	return 0;
}

/* Tell of the stream's gap so far, which has lasted until the moment given. */
static void emit_gap(struct chosen_stream *stream, const uint64_t *time_ns, const uint64_t *ticks,
		     struct gpuperf_event *event)
{
	*event = (struct gpuperf_event){
		.type = GPUPERF_EVENT_PROGRESS,
		.sampling = stream->first,
		.count = 1,
		.gpu_ticks = ticks,
		.time_ns = time_ns,
		.gap = stream->gap,
	};
	stream->gap = 0;
	stream->in_turn = false;
}

/* Returns true with an @event if the reports end a gap, such as a suspend, that is no switch. */
static bool leave_out_reports(struct chosen_stream *stream, const struct gpuperf_event *inner,
			      struct gpuperf_event *event)
{
	bool ends_gap;

	stream->gap |= inner->gap | GPUPERF_GAP_SWITCH;
	if (!inner->count || !stream->first)
		return false;

	ends_gap = stream->gap != GPUPERF_GAP_SWITCH;
	if (ends_gap)
		emit_gap(stream, inner->time_ns, inner->gpu_ticks, event);
	stream->gap = GPUPERF_GAP_SWITCH;
	stream->in_turn = true;
	stream->turn_ns = inner->time_ns[inner->count - 1];
	stream->turn_ticks = inner->gpu_ticks[inner->count - 1];
	return ends_gap;
}

/*
 * Returns false for an event that is left out. Markers and the ends of the span belong to
 * the stream, whichever set they name, and the turns of other sets become gaps.
 */
static bool choose_event(struct selection *selection, const struct gpuperf_event *inner,
			 struct gpuperf_event *event)
{
	struct chosen_stream *stream = &selection->streams[inner->sampling->stream];
	const struct gpuperf_sampling *chosen = selection->chosen[inner->sampling->id];
	bool reports = inner->type == GPUPERF_EVENT_REPORTS;

	/* Another set's turn is no part of the suspend or reset that follows it. */
	if (stream->in_turn && inner->gap & ~GPUPERF_GAP_SWITCH) {
		emit_gap(stream, &stream->turn_ns, &stream->turn_ticks, event);
		selection->held = inner;
		return true;
	}
	if (!chosen && reports)
		return leave_out_reports(stream, inner, event);
	if (!chosen && (!stream->first || inner->type == GPUPERF_EVENT_SAMPLING))
		return false;

	*event = *inner;
	event->sampling = chosen ?: stream->first;
	if (reports || inner->type == GPUPERF_EVENT_PROGRESS || inner->type == GPUPERF_EVENT_END) {
		event->gap |= stream->gap;
		stream->gap = 0;
		stream->in_turn = false;
	}
	return true;
}

static int next_chosen_event(struct gpuperf_source *source, int64_t timeout_ns,
			     struct gpuperf_event *event)
{
	struct selection *selection = (struct selection *)source;
	const struct gpuperf_event *inner;
	const char *notice;
	int ret;

	do {
		inner = selection->held;
		selection->held = NULL;
		ret = inner ? 1 : gpuperf_source_next(selection->inner, timeout_ns, &inner);
		if (ret > 0 && inner->type == GPUPERF_EVENT_SAMPLING)
			ret = consider_sampling(selection, inner->sampling) ?: 1;
	} while (ret > 0 && !choose_event(selection, inner, event));

	while ((notice = gpuperf_source_notice(selection->inner, selection->inner_notices))) {
		gp_source_notice(source, "%s", notice);
		selection->inner_notices++;
	}
	for (size_t i = 0; !ret && i < GP_MAX_SAMPLINGS; i++)
		if (selection->chosen[i])
			selection->chosen[i]->cut_short = selection->latest->cut_short;
	if (!ret && !selection->nr_chosen)
		return gp_fail(ENOENT, "the recording has no such device, unit or set; it holds %s",
			       selection->offered);
	if (!ret)
		return check_found(selection, &selection->devices) ?:
		       check_found(selection, &selection->units) ?:
		       check_found(selection, &selection->sets);
	return ret;
}

static void close_selection(struct gpuperf_source *source)
{
	struct selection *selection = (struct selection *)source;

	for (size_t i = 0; i < GP_MAX_SAMPLINGS; i++)
		free(selection->chosen[i]);
	gp_names_free(&selection->devices.names);
	gp_names_free(&selection->units.names);
	gp_names_free(&selection->sets.names);
	gpuperf_source_close(selection->inner);
	free(selection);
}

int gp_select(const struct gpuperf_request *request, struct gpuperf_source **source)
{
	struct selection *selection;
	int ret;

	if (!request->devices && !request->units && !request->sets)
		return 0;

	selection = calloc(1, sizeof(*selection));
	if (!selection) {
		gpuperf_source_close(*source);
		return gp_no_memory();
	}

	selection->source.next = next_chosen_event;
	selection->source.close = close_selection;
	selection->inner = *source;
	*source = &selection->source;

	ret = gp_names_split(request->devices, &selection->devices.names) ?:
	      gp_names_split(request->units, &selection->units.names) ?:
	      gp_names_split(request->sets, &selection->sets.names);
	if (ret)
		gpuperf_source_close(*source);
	return ret;
}
