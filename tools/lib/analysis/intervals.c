// SPDX-License-Identifier: MIT
/* Cutting a unit's reports into spans: at gaps, contexts, intervals, markers and the range. */

#include <stdlib.h>

#include "track.h"
#include "base/array.h"

#define MAX_WAITING_MARKERS (1 << 20)

/* Bytes from the time of a report to that of its like in the next span. */
#define TIMES_AHEAD (GP_MAX_SPAN * sizeof(uint64_t))

/* The reports of an event that are still to be cut. */
struct rest {
	struct gp_lane *lane;
	struct gp_reports reports;
	const uint64_t *times;
	const uint64_t *ticks;
};

static bool wants(const struct gp_track *track, unsigned int flag)
{
	return track->analysis->query.flags & flag;
}

static bool by_row(const struct gp_track *track)
{
	return wants(track, GPUPERF_QUERY_EACH) && !track->stalls;
}

static bool has_loss(const struct gp_loss *loss)
{
	return loss->lost || loss->gaps || loss->stated;
}

static void add_gap(struct gp_loss *loss, unsigned int cause)
{
	/* Gaps that no report separates are one gap. */
	loss->gaps = 1;
	loss->gap |= cause;
}

static uint64_t next_marker_ns(const struct gp_track *track)
{
	return track->next_marker < track->nr_markers ? track->markers[track->next_marker].time_ns :
							UINT64_MAX;
}

int gp_track_marker(struct gp_track *track, const struct gpuperf_event *event)
{
	size_t waiting = track->nr_markers - track->next_marker;
	char *name;

	/* Only once half have been passed, so that a marker is moved once on average. */
	if (track->next_marker > waiting) {
		memmove(track->markers, track->markers + track->next_marker,
			waiting * sizeof(*track->markers));
		track->next_marker = 0;
		track->nr_markers = waiting;
	}
	if (waiting == MAX_WAITING_MARKERS)
		return gp_fail(E2BIG, "more than %d markers come before their reports",
			       MAX_WAITING_MARKERS);
	if (!gp_extend(&track->markers, track->nr_markers))
		return gp_no_memory();

	name = strdup(event->name ?: "");
	if (!name)
		return gp_no_memory();
	track->markers[track->nr_markers++] = (struct gp_marker){ event->time_ns[0], name };
	return 0;
}

/* Start the regions whose markers lie at or before @time_ns. */
static int pass_markers(struct gp_track *track, uint64_t time_ns)
{
	while (track->next_marker < track->nr_markers && next_marker_ns(track) <= time_ns) {
		/* A region's first report alone is no result, and counts in the next. */
		int err = track->end_ns > track->start_ns ? gp_totals_emit(track) : 0;

		if (err)
			return err;
		free(track->region);
		track->region = track->markers[track->next_marker++].name;
	}
	return 0;
}

/* Finish the interval before the one in which @time_ns lies. */
static int pass_boundary(struct gp_track *track, uint64_t time_ns)
{
	const struct gpuperf_analysis *analysis = track->analysis;
	uint64_t base = analysis->from_ns ?: analysis->origin_ns;
	uint64_t length = analysis->query.interval_ns, offset;

	if (!length) {
		track->boundary_ns = UINT64_MAX;
		return 0;
	}
	if (track->boundary_ns && time_ns <= track->boundary_ns)
		return 0;

	offset = time_ns > base ? time_ns - base - 1 : 0;
	track->boundary_ns = gp_add_capped(base + offset - offset % length, length);
	return track->end_ns > track->start_ns ? gp_totals_emit(track) : 0;
}

static int add_span(struct gp_track *track, struct gp_span *span)
{
	span->loss = track->loss;
	track->loss = (struct gp_loss){ 0 };
	return by_row(track) ? gp_each_emit(track, span) : gp_totals_add(track, span);
}

static struct gp_owner unknown_owner(const struct gp_track *track)
{
	bool split = wants(track, GPUPERF_QUERY_PER_CONTEXT);

	return (struct gp_owner){ split ? GPUPERF_OWNER_UNKNOWN : GPUPERF_OWNER_ALL, 0 };
}

/* The time from the latest report to @end_ns, as far as it is in range, and @count reports. */
static int add_hole(struct gp_track *track, const struct rest *rest, uint64_t end_ns, size_t count)
{
	struct gp_span span = {
		.kind = GP_SPAN_HOLE,
		.lane = rest->lane,
		.owner = unknown_owner(track),
		.reports = { .first = rest->reports.first, .count = count },
		.start_ns = track->lane && has_loss(&track->loss) ? track->time_ns : end_ns,
		.end_ns = end_ns,
	};

	if (span.start_ns < track->analysis->from_ns)
		span.start_ns = track->analysis->from_ns;
	if (span.start_ns > end_ns)
		span.start_ns = end_ns;

	/* A report that only starts the count belongs to whoever runs after it. */
	if (!has_loss(&track->loss))
		span.owner = track->contexts.owner;
	return count || has_loss(&track->loss) ? add_span(track, &span) : 0;
}

static void take(struct gp_track *track, struct rest *rest, size_t count)
{
	track->lane = rest->lane;
	track->time_ns = rest->times[count - 1];
	track->ticks = rest->ticks[count - 1];

	rest->reports.previous = rest->reports.first + (count - 1) * rest->reports.stride;
	rest->reports.count -= count;
	if (rest->reports.count)
		rest->reports.first = rest->reports.previous + rest->reports.stride;
	rest->times += count;
	rest->ticks += count;
}

static bool step_contexts(struct gp_track *track, const struct gp_lane *lane, const uint8_t *report)
{
	return wants(track, GPUPERF_QUERY_PER_CONTEXT) &&
	       gp_contexts_step(&track->contexts, lane, report);
}

/* The latest time that the span in hand may reach. */
static uint64_t span_limit_ns(const struct gp_track *track)
{
	uint64_t limit = next_marker_ns(track) - 1;

	if (limit > track->boundary_ns)
		limit = track->boundary_ns;
	return limit < track->analysis->to_ns ? limit : track->analysis->to_ns;
}

/*
 * How many reports, the first included, need no decision of their own. This is
 * the hot loop, so the usual case gets a copy in which @usual is a constant.
 */
static __always_inline size_t scan(struct gp_track *track, const struct rest *rest, bool usual)
{
	const struct gp_decoder *decoder = &rest->lane->decoder;
	const struct gp_slot clock = decoder->has_clock ? decoder->slots[0] : (struct gp_slot){ 0 };
	/* With the top bit clear, a step back counts as too long a step. */
	const uint64_t safe_ticks = decoder->safe_ticks & INT64_MAX;
	const uint64_t limit_ns = span_limit_ns(track);
	const uint64_t *times = rest->times, *ticks = rest->ticks;
	const uint8_t *report = rest->reports.first;
	const size_t stride = rest->reports.stride;
	size_t max = by_row(track) ? rest->lane->height : GP_MAX_SPAN, count;

	if (max > rest->reports.count)
		max = rest->reports.count;

	for (count = 1;; count++, report += stride) {
		__builtin_prefetch((const void *)((uintptr_t)(times + count) + TIMES_AHEAD));
		if (!usual && step_contexts(track, rest->lane, report))
			break;
		if (count == max || times[count] > limit_ns || times[count] < times[count - 1] ||
		    ticks[count] - ticks[count - 1] > safe_ticks)
			break;
		if (usual ? !memcmp(report + clock.offset, report + stride + clock.offset, 4) :
			    clock.mask && !gp_slot_count(&clock, report, report + stride))
			break;
	}
	return count;
}

static size_t plain_run(struct gp_track *track, const struct rest *rest)
{
	const struct gp_decoder *decoder = &rest->lane->decoder;

	if (!decoder->spm && decoder->has_clock && decoder->slots[0].mask >= UINT32_MAX &&
	    !wants(track, GPUPERF_QUERY_PER_CONTEXT))
		return scan(track, rest, true);
	return scan(track, rest, false);
}

/* Reports that each have their count, the first of them since @start_ns and @start_ticks. */
static int add_counted(struct gp_track *track, struct rest *rest, uint64_t start_ns,
		       uint64_t start_ticks)
{
	const struct gp_decoder *decoder = &rest->lane->decoder;
	uint64_t first_ticks = rest->ticks[0] - start_ticks;
	struct gp_span span = {
		.kind = GP_SPAN_COUNTED,
		.lane = rest->lane,
		.owner = track->contexts.owner,
		.reports = rest->reports,
		.times = rest->times,
		.ticks = rest->ticks,
		.start_ns = start_ns,
		.start_ticks = start_ticks,
	};

	/* After a whole lap a busy clock also seems still; that is marked as a wrap. */
	if (first_ticks && decoder->has_clock && first_ticks <= decoder->slots[0].safe_ticks &&
	    gp_is_still(decoder, &rest->reports))
		span.kind = GP_SPAN_STILL;

	if (span.kind == GP_SPAN_STILL || first_ticks > decoder->safe_ticks) {
		span.reports.count = 1;
		step_contexts(track, rest->lane, rest->reports.first);
	} else {
		span.reports.count = plain_run(track, rest);
	}

	span.end_ns = rest->times[span.reports.count - 1];
	take(track, rest, span.reports.count);
	return add_span(track, &span);
}

/* Whether the next report can be compared with the latest. */
static bool is_joined(struct gp_track *track, const struct rest *rest)
{
	const struct gp_decoder *decoder = &rest->lane->decoder;

	if (!track->lane)
		return false;
	if (track->lane != rest->lane && !track->loss.gaps)
		add_gap(&track->loss, GPUPERF_GAP_SWITCH);
	if ((rest->times[0] < track->time_ns || rest->ticks[0] < track->ticks) && !track->loss.gaps)
		add_gap(&track->loss, GPUPERF_GAP_FAULT);
	if (track->loss.gaps || track->loss.stated || track->time_ns < track->analysis->from_ns)
		return false;

	/* Running counters carry on through reports that a reader missed, but for a wrap. */
	return !track->loss.lost ||
	       (!decoder->spm && rest->ticks[0] - track->ticks <= decoder->safe_ticks);
}

static uint64_t earlier(uint64_t time, uint64_t by)
{
	return time > by ? time - by : 0;
}

/*
 * An SPM sample with none before it still holds a count. Its length follows the
 * shader clock, so the next sample is a better guide than the nominal period.
 */
static uint64_t lone_start_ns(const struct rest *rest)
{
	const struct gp_lane *lane = rest->lane;

	if (!lane->decoder.spm || lane->decoder.needs_previous)
		return rest->times[0];
	return earlier(rest->times[0], rest->reports.count > 1 ?
		       earlier(rest->times[1], rest->times[0]) : lane->sampling->period_ns);
}

static int add_lone(struct gp_track *track, struct rest *rest)
{
	const struct gp_lane *lane = rest->lane;
	uint64_t start_ns = lone_start_ns(rest);
	__uint128_t ticks;
	int err;

	if (track->lane && start_ns < track->time_ns && track->time_ns <= rest->times[0])
		start_ns = track->time_ns;

	if (lane->decoder.needs_previous || start_ns < track->analysis->from_ns) {
		step_contexts(track, lane, rest->reports.first);
		err = add_hole(track, rest, rest->times[0], 1);
		take(track, rest, 1);
		return err;
	}

	ticks = (__uint128_t)(rest->times[0] - start_ns) * lane->sampling->unit->tick_hz;
	return add_hole(track, rest, start_ns, 0) ?:
	       add_counted(track, rest, start_ns,
			   rest->ticks[0] - (uint64_t)((ticks + 500000000) / 1000000000));
}

/* Stall records need no neighbours, and those of one drain share its time. */
static int add_stalls(struct gp_track *track, struct rest *rest)
{
	uint64_t time_ns = rest->times[0], limit_ns = span_limit_ns(track);
	struct gp_span span = { .kind = GP_SPAN_COUNTED, .lane = rest->lane };
	size_t count = 1;
	int err;

	if (limit_ns < time_ns)
		limit_ns = time_ns;
	while (count < rest->reports.count && rest->times[count] <= limit_ns)
		count++;

	err = gpuperf_stalls_add(track->stalls, rest->reports.first, rest->reports.stride, count);
	span.reports.count = count;
	span.start_ns = track->lane ? track->time_ns : time_ns;
	if (span.start_ns < track->analysis->from_ns)
		span.start_ns = track->analysis->from_ns;
	take(track, rest, count);
	span.end_ns = track->time_ns > span.start_ns ? track->time_ns : span.start_ns;
	return err ?: add_span(track, &span);
}

/* A report outside the range only keeps the track up to date. */
static int skip(struct gp_track *track, struct rest *rest)
{
	const struct gpuperf_analysis *analysis = track->analysis;
	int err = 0;

	if (track->lane && track->time_ns < analysis->to_ns && rest->times[0] > analysis->to_ns)
		err = add_hole(track, rest, analysis->to_ns, 0);

	track->loss = (struct gp_loss){ 0 };
	step_contexts(track, rest->lane, rest->reports.first);
	take(track, rest, 1);
	return err;
}

static int cut_one(struct gp_track *track, struct rest *rest)
{
	bool joined = !track->stalls && is_joined(track, rest);
	uint64_t time_ns = rest->times[0];
	int err;

	/* The missing reports may have held context switches. */
	if (!track->lane || has_loss(&track->loss))
		track->contexts.owner = unknown_owner(track);

	if (time_ns < track->analysis->from_ns || time_ns > track->analysis->to_ns)
		return skip(track, rest);

	err = pass_boundary(track, time_ns);
	if (err)
		return err;
	if (track->stalls)
		return add_stalls(track, rest);
	if (joined)
		return add_counted(track, rest, track->time_ns, track->ticks);
	return add_lone(track, rest);
}

static void start(struct gpuperf_analysis *analysis, uint64_t origin_ns)
{
	const struct gpuperf_query *query = &analysis->query;

	analysis->started = true;
	analysis->origin_ns = origin_ns;
	/* Another unit's first report may be a little older, and counts unless a range is given. */
	analysis->from_ns = query->from_ns ? gp_add_capped(origin_ns, query->from_ns) : 0;
	analysis->to_ns = query->to_ns ? gp_add_capped(origin_ns, query->to_ns) : UINT64_MAX;
}

int gp_track_reports(struct gp_track *track, struct gp_lane *lane,
		     const struct gpuperf_event *event)
{
	struct rest rest = {
		.lane = lane,
		.reports = { track->report, event->reports, event->stride, event->count },
		.times = event->time_ns,
		.ticks = event->gpu_ticks,
	};

	track->loss.lost += event->lost + event->missed;
	track->loss.estimated += event->missed;
	if (event->gap)
		add_gap(&track->loss, event->gap);
	if (!event->count)
		return 0;

	if (!track->analysis->started)
		start(track->analysis, lone_start_ns(&rest));

	while (rest.reports.count) {
		int err = cut_one(track, &rest) ?: pass_markers(track, track->time_ns);

		if (err)
			return err;
	}
	memcpy(track->report, rest.reports.previous, lane->decoder.report_size);
	return 0;
}

/* Whether anything is left to say after the last interval or region. */
static bool has_rest(const struct gp_track *track)
{
	if (wants(track, GPUPERF_QUERY_REGIONS))
		return track->end_ns > track->start_ns || (track->nr_tallies && track->loss.stated);
	return track->nr_tallies || !track->analysis->query.interval_ns;
}

int gp_track_flush(struct gp_track *track)
{
	const struct gpuperf_analysis *analysis = track->analysis;
	int err = 0;

	if (!track->nr_lanes)
		return 0;

	/* State the loss now. If a report follows after all, no difference may reach back. */
	if ((track->loss.lost || track->loss.gaps) &&
	    (!track->lane || track->time_ns <= analysis->to_ns)) {
		err = add_hole(track, &(struct rest){ .lane = track->lane ?: track->lanes[0] },
			       track->time_ns, 0);
		track->loss.stated = true;
	}

	if (err || by_row(track))
		return err;
	if (track->delivered && !has_rest(track))
		return 0;
	return gp_totals_emit(track);
}
