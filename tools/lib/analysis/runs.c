// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "key.h"
#include "runs.h"
#include "spread.h"

struct gp_run_sums {
	union gpuperf_value value;
	double share;
	uint64_t covered_ns;
	uint8_t state;
};

bool gp_query_has_means(const struct gpuperf_query *query)
{
	struct gp_key key;

	gp_row_key(query->flags, NULL, 0, &key);
	return query->flags & GPUPERF_QUERY_MEAN && !key.count && !query->interval_ns &&
	       !(query->flags & (GPUPERF_QUERY_EACH | GPUPERF_QUERY_REGIONS));
}

union gpuperf_value gp_mean_value(const struct gpuperf_metric *metric,
				  const struct gpuperf_spread *spread)
{
	if (metric->flags & GPUPERF_METRIC_REAL)
		return (union gpuperf_value){ .real = spread->mean };
	return (union gpuperf_value){
		spread->mean < 0x1p64 ? (uint64_t)round(spread->mean) : UINT64_MAX
	};
}

static int grow_columns(struct gp_runs *runs, size_t count)
{
	struct gp_run_sums *sums = reallocarray(runs->sums, count + 1, sizeof(*sums));
	struct gpuperf_spread *spreads = reallocarray(runs->spreads, count + 1, sizeof(*spreads));

	runs->sums = sums ?: runs->sums;
	runs->spreads = spreads ?: runs->spreads;
	if (!sums || !spreads)
		return gp_no_memory();

	for (; runs->count < count; runs->count++) {
		sums[runs->count] = (struct gp_run_sums){
			.state = runs->shown.count ? GPUPERF_VALUE_UNMEASURED : GPUPERF_VALUE_EXACT,
		};
		spreads[runs->count] = (struct gpuperf_spread){ 0 };
	}
	return 0;
}

static void add_run_row(struct gp_tally *sum, const struct gpuperf_result *result, bool first)
{
	const struct gpuperf_row *row = result->rows;

	sum->row.start_ns = first ? row->start_ns : sum->row.start_ns;
	sum->row.end_ns = row->end_ns;
	gp_row_append(&sum->row, row);
	for (size_t i = 0; i < result->nr_unmeasured; i++)
		sum->unmeasured_ns[__builtin_ctz(result->unmeasured[i].cause)] +=
			result->unmeasured[i].ns;
}

int gp_runs_add(struct gp_runs *runs, const struct gp_columns *columns,
		const struct gpuperf_result *result)
{
	int err = grow_columns(runs, columns->count);

	if (err)
		return err;

	for (size_t i = 0; i < columns->count; i++) {
		const struct gpuperf_column *column = &columns->items[i];
		struct gp_run_sums *sums = &runs->sums[i];

		sums->state = gp_worse_state(sums->state, column->states[0]);
		sums->share += column->shares[0];
		sums->covered_ns += column->covered_ns[0];
		if (GPUPERF_HAS_VALUE(column->states[0]))
			gp_spread_add(&runs->spreads[i], gp_column_real(column, 0));
	}
	add_run_row(&runs->sum, result, !runs->shown.count++);
	gp_spread_add(&runs->shown.elapsed, (double)result->rows->elapsed_ns);
	runs->latest = *result;
	return 0;
}

/* Times become means, which still add up. Counts stay sums, so that no loss is hidden. */
static size_t average_row(struct gp_tally *sum, uint64_t count, struct gpuperf_unmeasured *parts)
{
	size_t used = 0;

	sum->row.measured_ns /= count;
	sum->row.elapsed_ns = sum->row.measured_ns;
	for (unsigned int bit = 0; bit < GP_CAUSES; bit++) {
		uint64_t ns = sum->unmeasured_ns[bit] / count;

		if (ns)
			parts[used++] = (struct gpuperf_unmeasured){ 0, 1U << bit, ns };
		sum->row.elapsed_ns += ns;
	}
	return used;
}

int gp_runs_deliver(struct gp_runs *runs, struct gp_columns *columns, gpuperf_result_fn handler,
		    void *data)
{
	struct gpuperf_result result = runs->latest;
	struct gpuperf_unmeasured parts[GP_CAUSES];
	uint64_t count = runs->shown.count;
	int ret;

	if (!count)
		return 0;

	for (size_t i = 0; i < runs->count; i++) {
		struct gpuperf_column *column = &columns->items[i];
		struct gp_run_sums *sums = &runs->sums[i];

		sums->value = gp_mean_value(column->metric, &runs->spreads[i]);
		sums->share /= (double)count;
		sums->covered_ns /= count;
		*column = (struct gpuperf_column){
			column->metric, &sums->value, &sums->state, &sums->share, &sums->covered_ns
		};
	}
	runs->shown.spreads = runs->spreads + columns->nr_basis;
	result.rows = &runs->sum.row;
	result.unmeasured = parts;
	result.nr_unmeasured = average_row(&runs->sum, count, parts);
	result.run = 0;
	result.runs = &runs->shown;

	ret = handler(&result, data);
	gp_runs_release(runs);
	*runs = (struct gp_runs){ 0 };
	return ret;
}

void gp_runs_release(struct gp_runs *runs)
{
	free(runs->sums);
	free(runs->spreads);
}
