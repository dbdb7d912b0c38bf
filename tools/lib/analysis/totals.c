// SPDX-License-Identifier: MIT
/* Summing spans by owner and lane, and evaluating the sums once. */

#include <stdlib.h>

#include "track.h"
#include "base/array.h"

#define MAX_CONTEXTS 16384

/* A column's value in one row, gathered over the lanes that have it. */
struct cell {
	union gpuperf_value value;
	/* Over the lanes: the sum of the counts, or of each ratio times its time. */
	long double sum;
	uint64_t measured_ns;
	unsigned int lanes;
	uint8_t state;
	bool still;
};

void gp_row_add(struct gpuperf_row *row, const struct gp_span *span)
{
	row->owner = span->owner.kind;
	row->context = span->owner.context;
	row->elapsed_ns += span->end_ns - span->start_ns;
	row->reports += span->reports.count;
	row->lost += span->loss.lost;
	row->estimated += span->loss.estimated;
	row->gaps += span->loss.gaps;
	row->gap |= span->loss.gap;
	if (span->kind == GP_SPAN_COUNTED)
		row->measured_ns += span->end_ns - span->start_ns;
	if (span->kind == GP_SPAN_STILL)
		row->problems |= gp_problem(GPUPERF_VALUE_NOT_COUNTING);
}

void gp_span_accumulate(const struct gp_span *span, struct gp_sums *sums)
{
	/* Only a span's first report can be too far from the one before. */
	gp_accumulate(&span->lane->decoder, &span->reports, span->ticks[0] - span->start_ticks,
		      sums);
	sums->ticks += span->ticks[span->reports.count - 1] - span->start_ticks;
}

static uint64_t rank(unsigned int kind, uint32_t context)
{
	return (uint64_t)kind << 32 | context;
}

static int find_tally(struct gp_track *track, struct gp_owner owner, struct gp_tally **tally)
{
	size_t low = 0, high = track->nr_tallies;

	while (low < high) {
		size_t middle = (low + high) / 2;
		uint64_t there;

		*tally = &track->tallies[middle];
		there = rank((*tally)->row.owner, (*tally)->row.context);
		if (there == rank(owner.kind, owner.context))
			return 0;
		if (there < rank(owner.kind, owner.context))
			low = middle + 1;
		else
			high = middle;
	}

	if (track->nr_tallies == MAX_CONTEXTS)
		return gp_fail(E2BIG, "there are more than %d contexts; use shorter intervals",
			       MAX_CONTEXTS);
	if (!gp_extend(&track->tallies, track->nr_tallies))
		return gp_no_memory();

	*tally = &track->tallies[low];
	memmove(*tally + 1, *tally, (track->nr_tallies++ - low) * sizeof(**tally));
	**tally = (struct gp_tally){ .row = { .owner = owner.kind, .context = owner.context } };
	return 0;
}

static struct gp_share *find_share(struct gp_tally *tally, struct gp_lane *lane)
{
	struct gp_share *share;

	for (size_t i = 0; i < tally->nr_shares; i++)
		if (tally->shares[i].lane == lane)
			return &tally->shares[i];

	if (!gp_extend(&tally->shares, tally->nr_shares))
		return NULL;
	share = &tally->shares[tally->nr_shares];
	*share = (struct gp_share){ .lane = lane };
	if (gp_sums_init(&share->sums, &lane->decoder))
		return NULL;

	tally->nr_shares++;
	return share;
}

int gp_totals_add(struct gp_track *track, const struct gp_span *span)
{
	struct gp_tally *tally;
	struct gp_share *share;
	int err;

	if (!track->nr_tallies)
		track->start_ns = span->start_ns;
	if (!track->nr_tallies || span->end_ns > track->end_ns)
		track->end_ns = span->end_ns;

	err = find_tally(track, span->owner, &tally);
	if (err)
		return err;
	gp_row_add(&tally->row, span);
	if (span->kind == GP_SPAN_HOLE || track->stalls)
		return 0;

	share = find_share(tally, span->lane);
	if (!share)
		return gp_no_memory();
	if (span->kind == GP_SPAN_STILL) {
		share->still = true;
		return 0;
	}

	share->measured = true;
	share->measured_ns += span->end_ns - span->start_ns;
	gp_span_accumulate(span, &share->sums);
	return 0;
}

void gp_totals_clear(struct gp_track *track)
{
	for (size_t i = 0; i < track->nr_tallies; i++) {
		for (size_t s = 0; s < track->tallies[i].nr_shares; s++)
			free(track->tallies[i].shares[s].sums.values);
		free(track->tallies[i].shares);
	}
	track->nr_tallies = 0;
	track->start_ns = track->end_ns;
}

/* Each lane is evaluated apart, so that a ratio takes all its inputs from the same reports. */
static void gather(const struct gp_track *track, const struct gp_share *share, struct cell *cells)
{
	struct gp_lane *lane = share->lane;

	if (share->measured)
		gp_lane_evaluate(lane, &share->sums);

	for (size_t i = 0; i < lane->nr_outputs; i++) {
		const struct gp_output *output = &lane->outputs[i];
		struct cell *cell = &cells[output->column];
		union gpuperf_value value;
		uint8_t state;
		bool additive;

		cell->still |= share->still;
		if (!share->measured)
			continue;
		state = gp_number_value(&lane->numbers[output->node], output->real, &value);
		if (state == GPUPERF_VALUE_UNMEASURED)
			continue;

		additive = track->columns[output->column].metric->flags & GPUPERF_METRIC_ADDITIVE;
		cell->value = value;
		cell->sum += (output->real ? value.real : (long double)value.integer) *
			     (additive ? 1 : share->measured_ns);
		cell->measured_ns += share->measured_ns;
		cell->lanes++;
		cell->state = state > cell->state ? state : cell->state;
	}
}

/* Work out the cell's value from its lanes', and return its state. */
static uint8_t settle(struct cell *cell, uint32_t flags, bool take_turns, uint64_t elapsed_ns)
{
	long double result = cell->sum;
	bool additive = flags & GPUPERF_METRIC_ADDITIVE;
	bool scale = additive && take_turns && cell->measured_ns < elapsed_ns;
	struct gp_number number = { .state = cell->state };

	if (!cell->lanes)
		return cell->still ? GPUPERF_VALUE_NOT_COUNTING : GPUPERF_VALUE_UNMEASURED;
	if (cell->lanes == 1 && !scale)
		return cell->state;
	if (!cell->measured_ns && (scale || !additive))
		return GPUPERF_VALUE_UNMEASURED;

	if (!additive)
		result /= cell->measured_ns;
	if (scale) {
		result = result * elapsed_ns / cell->measured_ns;
		number.state = number.state ?: GPUPERF_VALUE_SCALED;
	}

	if (flags & GPUPERF_METRIC_REAL)
		number.real = (double)result;
	else
		number.integer = result < 0x1p64L ? (__int128_t)(result + 0.5L) : -1;
	return gp_number_value(&number, flags & GPUPERF_METRIC_REAL, &cell->value);
}

/* The arrays of a result. Those of the columns lie one after another. */
struct table {
	struct gpuperf_row *rows;
	struct cell *cells;
	union gpuperf_value *values;
	double *shares;
	uint8_t *states;
};

static void fill_row(const struct gp_track *track, const struct table *table, size_t r)
{
	const struct gp_tally *tally = &track->tallies[r];
	struct gpuperf_row *row = &table->rows[r];

	*row = tally->row;
	row->start_ns = track->start_ns;
	row->end_ns = track->end_ns;

	memset(table->cells, 0, track->nr_columns * sizeof(*table->cells));
	for (size_t i = 0; i < tally->nr_shares; i++)
		gather(track, &tally->shares[i], table->cells);

	for (size_t c = 0; c < track->nr_columns; c++) {
		struct cell *cell = &table->cells[c];
		size_t at = c * track->nr_tallies + r;

		table->states[at] = settle(cell, track->columns[c].metric->flags,
					   track->nr_lanes > 1, row->elapsed_ns);
		table->values[at] = cell->value;
		table->shares[at] = row->elapsed_ns ?
					    (double)cell->measured_ns / (double)row->elapsed_ns :
					    !!cell->lanes;
		row->problems |= gp_problem(table->states[at]);
	}
}

static int deliver_table(struct gp_track *track, const struct table *table)
{
	for (size_t r = 0; r < track->nr_tallies; r++)
		fill_row(track, table, r);

	for (size_t c = 0; c < track->nr_columns; c++) {
		track->columns[c].values = table->values + c * track->nr_tallies;
		track->columns[c].states = table->states + c * track->nr_tallies;
		track->columns[c].shares = table->shares + c * track->nr_tallies;
	}
	return gp_deliver(track, table->rows, track->nr_tallies);
}

int gp_totals_emit(struct gp_track *track)
{
	struct gp_tally *empty;
	struct table table;
	size_t size;
	int err;

	/* Even with no reports, totals say so. */
	err = track->nr_tallies ? 0 : find_tally(track, (struct gp_owner){ 0 }, &empty);
	if (err)
		return err;

	size = track->nr_columns * track->nr_tallies + 1;
	table = (struct table){
		.rows = calloc(track->nr_tallies, sizeof(*table.rows)),
		.cells = calloc(track->nr_columns + 1, sizeof(*table.cells)),
		.values = calloc(size, sizeof(*table.values)),
		.shares = calloc(size, sizeof(*table.shares)),
		.states = calloc(size, sizeof(*table.states)),
	};
	if (table.rows && table.cells && table.values && table.shares && table.states)
		err = deliver_table(track, &table);
	else
		err = gp_no_memory();

	free(table.rows);
	free(table.cells);
	free(table.values);
	free(table.shares);
	free(table.states);
	gp_totals_clear(track);
	return err;
}
