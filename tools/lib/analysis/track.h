/* SPDX-License-Identifier: MIT */
/*
 * Inside an analysis. Each unit has a track, and each of its samplings a lane.
 * Reports are cut into spans, which go to the totals or are given row by row.
 */
#ifndef LIB_ANALYSIS_TRACK_H
#define LIB_ANALYSIS_TRACK_H

#include "decoder.h"
#include "base/names.h"

/* A lane's part in a column. */
struct gp_output {
	size_t column;
	int node;
	bool real;
};

struct gp_lane {
	const struct gpuperf_sampling *sampling;
	struct gp_program program;
	struct gp_decoder decoder;
	struct gp_output *outputs;
	size_t nr_outputs;
	/* Byte offsets of the report id and the context id, or -1. */
	int id_offset;
	int context_offset;
	/* As in &struct gpuperf_intel_platform. Such GPUs also have tagged markers. */
	bool valid_on_switch;
	/* Room to evaluate one row. */
	struct gp_number *inputs;
	struct gp_number *numbers;
	/* Row by row: a column of @height for each node, and states for each output. */
	size_t height;
	union gpuperf_value *batch;
	uint8_t *batch_states;
	struct gp_sums row_sums;
};

/* What one lane counted for one owner. */
struct gp_share {
	struct gp_lane *lane;
	struct gp_sums sums;
	uint64_t measured_ns;
	bool measured;
	bool still;
};

struct gp_owner {
	uint32_t kind;
	uint32_t context;
};

/* The totals of one owner. */
struct gp_tally {
	struct gpuperf_row row;
	struct gp_share *shares;
	size_t nr_shares;
};

/* Which context runs, as far as the reports so far tell. */
struct gp_contexts {
	struct gp_owner owner;
	/* The id that reports still carry after their context has left. */
	uint32_t stale;
};

struct gp_loss {
	uint64_t lost;
	uint64_t estimated;
	uint64_t gaps;
	uint16_t gap;
	/* A flush has reported it, and only the break in the reports remains. */
	bool stated;
};

struct gp_marker {
	uint64_t time_ns;
	char *name;
};

struct gp_track {
	struct gpuperf_analysis *analysis;
	unsigned int stream;
	struct gp_lane **lanes;
	const struct gpuperf_sampling **samplings;
	size_t nr_lanes;
	struct gpuperf_column *columns;
	size_t nr_columns;
	/* The columns' indices, sorted by symbol. */
	int *by_symbol;
	struct gpuperf_stalls *stalls;

	/* The latest report: its lane, or NULL before the first, and its bytes. */
	struct gp_lane *lane;
	uint8_t *report;
	uint64_t time_ns;
	uint64_t ticks;
	/* What happened after it. */
	struct gp_loss loss;
	struct gp_contexts contexts;

	/* The result being summed: its tallies, sorted by owner, its time, and where it is cut. */
	struct gp_tally *tallies;
	size_t nr_tallies;
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t boundary_ns;
	bool delivered;
	char *region;
	struct gp_marker *markers;
	size_t nr_markers;
	size_t next_marker;
};

struct gpuperf_analysis {
	struct gpuperf_query query;
	struct gp_names names;
	/* For each name, whether some set has it. */
	bool *found;
	bool names_checked;
	gpuperf_result_fn handler;
	void *data;
	struct gp_track **tracks;
	size_t nr_tracks;
	/* Set by the first report: its time, and the range of times that count. */
	bool started;
	uint64_t origin_ns;
	uint64_t from_ns;
	uint64_t to_ns;
};

enum gp_span_kind {
	/* Reports, with what was counted up to each. */
	GP_SPAN_COUNTED,
	/* One report, up to which nothing counted. */
	GP_SPAN_STILL,
	/* Time that no pair of reports covers. It may end in a report. */
	GP_SPAN_HOLE,
};

/* A stretch that has one owner, lies in one result, and has its loss at the start. */
struct gp_span {
	enum gp_span_kind kind;
	struct gp_lane *lane;
	struct gp_owner owner;
	struct gp_loss loss;
	struct gp_reports reports;
	const uint64_t *times;
	const uint64_t *ticks;
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t start_ticks;
};

static inline uint64_t gp_add_capped(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

/* lane.c */
int gp_track_add_lane(struct gp_track *track, const struct gpuperf_sampling *sampling);
void gp_lane_free(struct gp_lane *lane);
/* Leave the value of every node for @sums in the lane's numbers. */
void gp_lane_evaluate(struct gp_lane *lane, const struct gp_sums *sums);

/* columns.c */
int gp_lane_add_outputs(struct gp_track *track, struct gp_lane *lane);
int gp_check_names(struct gpuperf_analysis *analysis);

/* cut.c */
int gp_track_reports(struct gp_track *track, struct gp_lane *lane,
		     const struct gpuperf_event *event);
int gp_track_marker(struct gp_track *track, const struct gpuperf_event *event);
int gp_track_flush(struct gp_track *track);

/* contexts.c */
bool gp_valid_on_switch(const struct gpuperf_gpu *gpu);
unsigned int gp_report_trigger(const struct gp_lane *lane, const uint8_t *report);
/* Take a report into account. Returns whether the owner changed. */
bool gp_contexts_step(struct gp_contexts *contexts, const struct gp_lane *lane,
		      const uint8_t *report);

/* totals.c */
int gp_totals_add(struct gp_track *track, const struct gp_span *span);
int gp_totals_emit(struct gp_track *track);
void gp_totals_clear(struct gp_track *track);
/* Add a span's time, reports and loss to a row. */
void gp_row_add(struct gpuperf_row *row, const struct gp_span *span);
/* Add what a span counted. */
void gp_span_accumulate(const struct gp_span *span, struct gp_sums *sums);

/* each.c */
int gp_each_prepare(struct gp_lane *lane);
int gp_each_emit(struct gp_track *track, const struct gp_span *span);

/* analysis.c: hand over rows, whose values are in the track's columns. */
int gp_deliver(struct gp_track *track, const struct gpuperf_row *rows, size_t nr_rows);

/* The &gpuperf_row.problems bit of a value's state, if it has one. */
static inline uint64_t gp_problem(uint8_t state)
{
	return state >= GPUPERF_VALUE_SATURATED && state != GPUPERF_VALUE_UNMEASURED ?
	       1ULL << state : 0;
}

#endif /* LIB_ANALYSIS_TRACK_H */
