// SPDX-License-Identifier: MIT
/* The public face of an analysis: it sends each event to its unit's track. */

#include <stdlib.h>

#include "track.h"
#include "base/array.h"
#include "base/sized.h"

#define KNOWN_FLAGS (GPUPERF_QUERY_EACH | GPUPERF_QUERY_PER_CONTEXT | \
		     GPUPERF_QUERY_PER_INSTANCE | GPUPERF_QUERY_REGIONS)

static int take_query(struct gpuperf_analysis *analysis, const struct gpuperf_query *given)
{
	struct gpuperf_query *query = &analysis->query;
	int err = gp_copy_sized(query, sizeof(*query), given, "gpuperf_query");

	if (err)
		return err;
	if (query->flags & ~KNOWN_FLAGS)
		return gp_fail(EOPNOTSUPP, "the query has unknown flags");
	if ((query->flags & GPUPERF_QUERY_EACH) && query->interval_ns)
		return gp_fail(EINVAL, "ask for a row per report or per interval, not both");
	if (query->to_ns && query->to_ns <= query->from_ns)
		return gp_fail(EINVAL, "the time range ends before it starts");

	err = gp_names_split(query->metrics, &analysis->names);
	query->metrics = NULL;
	if (err)
		return err;
	analysis->found = calloc(analysis->names.count + 1, sizeof(*analysis->found));
	return analysis->found ? 0 : gp_no_memory();
}

int gpuperf_analysis_new(const struct gpuperf_query *query, gpuperf_result_fn handler, void *data,
			 struct gpuperf_analysis **out)
{
	struct gpuperf_analysis *analysis = calloc(1, sizeof(*analysis));
	int err;

	if (!analysis)
		return gp_no_memory();

	analysis->handler = handler;
	analysis->data = data;
	err = take_query(analysis, query);
	if (err)
		gpuperf_analysis_free(analysis);
	else
		*out = analysis;
	return err;
}

static struct gp_track *find_track(struct gpuperf_analysis *analysis, unsigned int stream)
{
	struct gp_track *track;

	for (size_t i = 0; i < analysis->nr_tracks; i++)
		if (analysis->tracks[i]->stream == stream)
			return analysis->tracks[i];

	if (!gp_extend(&analysis->tracks, analysis->nr_tracks))
		return NULL;
	track = calloc(1, sizeof(*track));
	if (!track)
		return NULL;

	track->analysis = analysis;
	track->stream = stream;
	analysis->tracks[analysis->nr_tracks++] = track;
	return track;
}

int gpuperf_analysis_feed(struct gpuperf_analysis *analysis, const struct gpuperf_event *event)
{
	struct gp_track *track = find_track(analysis, event->sampling->stream);
	size_t lane = 0;

	if (!track)
		return gp_no_memory();

	while (lane < track->nr_lanes && track->samplings[lane] != event->sampling)
		lane++;
	if (lane == track->nr_lanes) {
		int err = gp_track_add_lane(track, event->sampling);

		if (err)
			return err;
	}

	if (event->type == GPUPERF_EVENT_REPORTS)
		return gp_track_reports(track, track->lanes[lane], event);
	if (event->type == GPUPERF_EVENT_MARKER && (analysis->query.flags & GPUPERF_QUERY_REGIONS))
		return gp_track_marker(track, event);
	return 0;
}

int gp_deliver(struct gp_track *track, const struct gpuperf_row *rows, size_t nr_rows)
{
	struct gpuperf_analysis *analysis = track->analysis;
	struct gpuperf_result result = {
		.samplings = track->samplings,
		.nr_samplings = track->nr_lanes,
		.origin_ns = analysis->origin_ns,
		.rows = rows,
		.nr_rows = nr_rows,
		.columns = track->columns,
		.nr_columns = track->nr_columns,
	};
	int err = gp_check_names(analysis);

	if (err)
		return err;
	if (analysis->query.flags & GPUPERF_QUERY_REGIONS)
		result.region = track->region ?: "";
	track->delivered = true;
	if (track->stalls)
		result.profile = gpuperf_stalls_take(track->stalls);
	return analysis->handler(&result, analysis->data);
}

int gpuperf_analysis_flush(struct gpuperf_analysis *analysis)
{
	int err = gp_check_names(analysis);

	for (size_t i = 0; !err && i < analysis->nr_tracks; i++)
		err = gp_track_flush(analysis->tracks[i]);
	return err;
}

static void free_track(struct gp_track *track)
{
	gp_totals_clear(track);
	for (size_t i = 0; i < track->nr_lanes; i++)
		gp_lane_free(track->lanes[i]);
	for (size_t i = 0; i < track->nr_columns; i++)
		free((void *)track->columns[i].metric);
	for (size_t i = track->next_marker; i < track->nr_markers; i++)
		free(track->markers[i].name);
	gpuperf_stalls_free(track->stalls);
	free(track->lanes);
	free(track->samplings);
	free(track->columns);
	free(track->by_symbol);
	free(track->report);
	free(track->tallies);
	free(track->region);
	free(track->markers);
	free(track);
}

void gpuperf_analysis_free(struct gpuperf_analysis *analysis)
{
	if (!analysis)
		return;

	for (size_t i = 0; i < analysis->nr_tracks; i++)
		free_track(analysis->tracks[i]);
	free(analysis->tracks);
	free(analysis->found);
	gp_names_free(&analysis->names);
	free(analysis);
}
