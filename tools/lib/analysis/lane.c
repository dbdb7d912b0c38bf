// SPDX-License-Identifier: MIT
/* Getting ready for the reports of one sampling. */

#include <stdlib.h>

#include "metrics/set.h"
#include "track.h"
#include "base/array.h"

#define MAX_LANES 4096

static int header_offset(const struct gpuperf_format *format, unsigned int kind)
{
	const struct gpuperf_field *field = gp_format_field(format, kind, 0);

	return field && field->bit_offset / 8U + 4 <= format->report_size ? field->bit_offset / 8 :
									    -1;
}

static int check_contexts(const struct gp_track *track, const struct gp_lane *lane)
{
	const struct gpuperf_unit_info *unit = lane->sampling->unit;

	if (!(track->analysis->query.flags & GPUPERF_QUERY_PER_CONTEXT) ||
	    ((unit->flags & GPUPERF_UNIT_CONTEXTS) && lane->id_offset >= 0 &&
	     lane->context_offset >= 0))
		return 0;
	return gp_fail(EOPNOTSUPP,
		       "unit %.32s of %.32s has no context ids, so it cannot be split by context; only Intel's oag can, which -u chooses",
		       unit->name, lane->sampling->gpu->info->platform);
}

static int prepare_counters(struct gp_track *track, struct gp_lane *lane)
{
	const struct gpuperf_sampling *sampling = lane->sampling;
	const struct gp_target target = {
		.gpu = sampling->gpu,
		.tile = GPUPERF_UNIT_TILE(sampling->unit->id),
		.tick_hz = sampling->unit->tick_hz,
	};
	int err = 0;

	if (!target.tick_hz)
		return gp_fail(EINVAL, "the rate of the GPU's timestamp is not known");

	lane->program.target = target;
	if (sampling->set)
		err = gp_program_init(&lane->program, sampling->set->def, &target) ?:
		      gp_lane_add_outputs(track, lane);
	err = err ?: gp_decoder_init(&lane->decoder, &lane->program, sampling);
	if (err)
		return err;

	lane->inputs = calloc(lane->program.nr_inputs + 1, sizeof(*lane->inputs));
	lane->numbers = calloc(lane->program.nr_nodes + 1, sizeof(*lane->numbers));
	if (!lane->inputs || !lane->numbers)
		return gp_no_memory();
	return track->analysis->query.flags & GPUPERF_QUERY_EACH ? gp_each_prepare(lane) : 0;
}

static int prepare(struct gp_track *track, struct gp_lane *lane)
{
	const struct gpuperf_format *format = lane->sampling->format;
	bool stall = gp_format_field(format, GPUPERF_FIELD_IP, 0);
	int err;

	lane->id_offset = header_offset(format, GPUPERF_FIELD_REPORT_ID);
	lane->context_offset = header_offset(format, GPUPERF_FIELD_CONTEXT);
	lane->valid_on_switch = gp_valid_on_switch(lane->sampling->gpu);
	err = check_contexts(track, lane);
	if (err)
		return err;

	if (track->nr_lanes &&
	    (stall != !!track->stalls ||
	     (stall && memcmp(format, track->samplings[0]->format, sizeof(*format)) != 0)))
		return gp_fail(EINVAL, "a unit changes to another kind of record");
	if (!stall)
		return prepare_counters(track, lane);
	return track->stalls ? 0 : gpuperf_stalls_new(format, &track->stalls);
}

/* The track's copy of its latest report must fit that of any lane. */
static int make_room(struct gp_track *track, const struct gp_lane *lane)
{
	size_t size = lane->decoder.report_size + 1;
	uint8_t *report;

	for (size_t i = 0; i < track->nr_lanes; i++)
		if (track->lanes[i]->decoder.report_size >= size)
			size = track->lanes[i]->decoder.report_size + 1;

	report = realloc(track->report, size);
	if (!report)
		return gp_no_memory();
	track->report = report;

	if (!gp_extend(&track->lanes, track->nr_lanes) ||
	    !gp_extend(&track->samplings, track->nr_lanes))
		return gp_no_memory();
	return 0;
}

int gp_track_add_lane(struct gp_track *track, const struct gpuperf_sampling *sampling)
{
	struct gp_lane *lane;
	int err;

	if (track->nr_lanes == MAX_LANES)
		return gp_fail(E2BIG, "a unit has more than %d configurations", MAX_LANES);
	lane = calloc(1, sizeof(*lane));
	if (!lane)
		return gp_no_memory();

	lane->sampling = sampling;
	err = prepare(track, lane) ?: make_room(track, lane);
	if (err) {
		gp_lane_free(lane);
		return err;
	}
	track->samplings[track->nr_lanes] = sampling;
	track->lanes[track->nr_lanes++] = lane;
	return 0;
}

void gp_lane_free(struct gp_lane *lane)
{
	gp_decoder_release(&lane->decoder);
	gp_program_release(&lane->program);
	free(lane->outputs);
	free(lane->inputs);
	free(lane->numbers);
	free(lane->batch);
	free(lane->batch_states);
	free(lane->row_sums.values);
	free(lane);
}

void gp_lane_evaluate(struct gp_lane *lane, const struct gp_sums *sums)
{
	gp_decode_sums(&lane->decoder, sums, lane->inputs);
	gp_evaluate(&lane->program, lane->inputs, lane->numbers);
}
