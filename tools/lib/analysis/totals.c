// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "base/array.h"
#include "totals.h"

#define MAX_CONTEXTS 16384

/* What one config counted for one owner. */
struct config_sums {
	struct gp_evaluator *evaluator;
	struct gp_sums sums;
	uint64_t measured_ns;
	bool measured;
	bool still;
};

struct gp_owner_sums {
	struct gp_tally tally;
	/* Its first gap began in an earlier stretch, which may have counted it too. */
	bool gap_continued;
	struct config_sums *configs;
	size_t nr_configs;
};

/* A column's value in one row, gathered over the configs that have it. */
struct cell {
	union gpuperf_value value;
	/* The sum of their counts, or of each ratio times its time. */
	long double sum;
	uint64_t measured_ns;
	unsigned int configs;
	uint8_t state;
	bool still;
};

static uint64_t owner_key(unsigned int kind, uint32_t context)
{
	return (uint64_t)kind << 32 | context;
}

static struct gp_owner_sums empty_sums(struct gp_owner owner)
{
	return (struct gp_owner_sums){
		.tally.row = { .owner = owner.kind, .context = owner.context }
	};
}

static int find_owner(struct gp_totals *totals, struct gp_owner owner, struct gp_owner_sums **sums)
{
	size_t low = 0, high = totals->nr_owners;

	while (low < high) {
		size_t middle = (low + high) / 2;
		uint64_t there;

		*sums = &totals->owners[middle];
		there = owner_key((*sums)->tally.row.owner, (*sums)->tally.row.context);
		if (there == owner_key(owner.kind, owner.context))
			return 0;
		if (there < owner_key(owner.kind, owner.context))
			low = middle + 1;
		else
			high = middle;
	}

	if (totals->nr_owners == MAX_CONTEXTS)
		return gp_fail(E2BIG, "there are more than %d contexts; use shorter intervals",
			       MAX_CONTEXTS);
	if (!gp_extend(&totals->owners, totals->nr_owners))
		return gp_no_memory();

	*sums = &totals->owners[low];
	memmove(*sums + 1, *sums, (totals->nr_owners++ - low) * sizeof(**sums));
	**sums = empty_sums(owner);
	return 0;
}

static struct config_sums *find_config(struct gp_owner_sums *owner, struct gp_evaluator *evaluator)
{
	struct config_sums *config;

	for (size_t i = 0; i < owner->nr_configs; i++)
		if (owner->configs[i].evaluator == evaluator)
			return &owner->configs[i];

	if (!gp_extend(&owner->configs, owner->nr_configs))
		return NULL;
	config = &owner->configs[owner->nr_configs];
	*config = (struct config_sums){ .evaluator = evaluator };
	if (gp_sums_init(&config->sums, &evaluator->decoder))
		return NULL;

	owner->nr_configs++;
	return config;
}

static void cover_time(struct gp_totals *totals, uint64_t start_ns, uint64_t end_ns)
{
	if (!totals->nr_owners)
		totals->start_ns = start_ns;
	if (!totals->nr_owners || end_ns > totals->end_ns)
		totals->end_ns = end_ns;
}

int gp_totals_add(struct gp_totals *totals, const struct gp_stretch *stretch)
{
	struct gp_owner_sums *owner;
	struct config_sums *config;
	int err;

	cover_time(totals, stretch->start_ns, stretch->end_ns);
	err = find_owner(totals, stretch->owner, &owner);
	if (err)
		return err;
	if (!owner->tally.row.gaps)
		owner->gap_continued = stretch->loss.gap && stretch->loss.continued;
	gp_tally_add(&owner->tally, stretch);
	if (gp_stretch_is_gap(stretch) || !stretch->evaluator->nr_bindings)
		return 0;

	config = find_config(owner, stretch->evaluator);
	if (!config)
		return gp_no_memory();
	if (stretch->cause) {
		config->still = true;
		return 0;
	}

	config->measured = true;
	config->measured_ns += stretch->end_ns - stretch->start_ns;
	gp_stretch_accumulate(stretch, &config->sums);
	return 0;
}

const struct gp_tally *gp_totals_tally(const struct gp_totals *totals)
{
	return totals->nr_owners ? &totals->owners->tally : NULL;
}

static void free_configs(struct gp_owner_sums *owner)
{
	while (owner->nr_configs)
		free(owner->configs[--owner->nr_configs].sums.values);
	free(owner->configs);
	owner->configs = NULL;
}

static int append_owner(struct gp_owner_sums *owner, const struct gp_owner_sums *next)
{
	bool has_gap = owner->tally.row.gaps;

	gp_tally_append(&owner->tally, &next->tally);
	if (has_gap)
		owner->tally.row.gaps -= next->gap_continued;
	else
		owner->gap_continued = next->gap_continued;

	for (size_t i = 0; i < next->nr_configs; i++) {
		const struct config_sums *more = &next->configs[i];
		struct config_sums *config = find_config(owner, more->evaluator);

		if (!config)
			return gp_no_memory();
		gp_sums_add(&config->sums, &more->sums, &more->evaluator->decoder);
		config->measured_ns += more->measured_ns;
		config->measured |= more->measured;
		config->still |= more->still;
	}
	return 0;
}

int gp_totals_append(struct gp_totals *totals, const struct gp_totals *next)
{
	struct gp_owner_sums *owner;

	if (!next->nr_owners)
		return 0;
	cover_time(totals, next->start_ns, next->end_ns);
	return find_owner(totals, (struct gp_owner){ 0 }, &owner) ?:
	       append_owner(owner, next->owners);
}

int gp_totals_copy(struct gp_totals *totals, struct gp_owner owner, const struct gp_totals *from)
{
	struct gp_owner_sums *copy;
	int err = find_owner(totals, owner, &copy);

	if (err)
		return err;
	free_configs(copy);
	*copy = empty_sums(owner);
	return from->nr_owners ? append_owner(copy, from->owners) : 0;
}

static void clear_totals(struct gp_totals *totals)
{
	for (size_t i = 0; i < totals->nr_owners; i++)
		free_configs(&totals->owners[i]);
	totals->nr_owners = 0;
	totals->start_ns = totals->end_ns;
}

void gp_totals_release(struct gp_totals *totals)
{
	clear_totals(totals);
	free(totals->owners);
	free(totals->room);
}

/* Each config is evaluated apart, so that a ratio takes all its inputs from the same reports. */
static void gather_config(const struct gp_columns *columns, const struct config_sums *config,
			  struct cell *cells)
{
	struct gp_evaluator *evaluator = config->evaluator;

	if (config->measured)
		gp_evaluator_run(evaluator, &config->sums);

	for (size_t i = 0; i < evaluator->nr_bindings; i++) {
		const struct gp_binding *binding = &evaluator->bindings[i];
		struct cell *cell = &cells[binding->column];
		union gpuperf_value value;
		uint8_t state;
		bool additive;

		cell->still |= config->still;
		if (!config->measured)
			continue;
		state = gp_number_value(&evaluator->numbers[binding->node], binding->real, &value);
		if (state == GPUPERF_VALUE_UNMEASURED)
			continue;

		additive = columns->items[binding->column].metric->flags & GPUPERF_METRIC_ADDITIVE;
		cell->value = value;
		cell->sum += (binding->real ? value.real : (long double)value.integer) *
			     (additive ? 1 : config->measured_ns);
		cell->measured_ns += config->measured_ns;
		cell->configs++;
		cell->state = state > cell->state ? state : cell->state;
	}
}

/* Work out the cell's value over @covered_ns from its configs', and return its state. */
static uint8_t combine_configs(struct cell *cell, uint32_t flags, uint64_t covered_ns)
{
	long double result = cell->sum;
	bool additive = flags & GPUPERF_METRIC_ADDITIVE;
	bool scale = cell->measured_ns < covered_ns;
	struct gp_number number = { .state = cell->state };

	if (!cell->configs)
		return cell->still ? GPUPERF_VALUE_NOT_COUNTING : GPUPERF_VALUE_UNMEASURED;
	if (cell->configs == 1 && !scale)
		return cell->state;
	if (!cell->measured_ns && (scale || !additive))
		return GPUPERF_VALUE_UNMEASURED;

	if (!additive)
		result /= cell->measured_ns;
	if (scale) {
		result = result * covered_ns / cell->measured_ns;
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
	struct gpuperf_unmeasured *unmeasured;
	size_t nr_unmeasured;
	struct cell *cells;
	union gpuperf_value *values;
	double *shares;
	uint64_t *covered_ns;
	uint8_t *states;
};

static void fill_row(const struct gp_totals *totals, const struct gp_results *results,
		     struct table *table, size_t r)
{
	const struct gp_owner_sums *owner = &totals->owners[r];
	const struct gp_columns *columns = &results->columns;
	/* Scaling makes up for the rotation, and invents no counts for any other gap. */
	uint64_t scaled_ns = owner->tally.row.elapsed_ns - gp_tally_missing_ns(&owner->tally);
	struct gpuperf_row *row = &table->rows[r];

	*row = owner->tally.row;
	row->start_ns = totals->start_ns;
	row->end_ns = totals->end_ns;
	for (unsigned int bit = 0; row->measured_ns != row->elapsed_ns && bit < GP_CAUSES; bit++)
		if (owner->tally.unmeasured_ns[bit])
			table->unmeasured[table->nr_unmeasured++] = (struct gpuperf_unmeasured){
				r, 1U << bit, owner->tally.unmeasured_ns[bit]
			};

	memset(table->cells, 0, columns->count * sizeof(*table->cells));
	for (size_t i = 0; i < owner->nr_configs; i++)
		gather_config(columns, &owner->configs[i], table->cells);

	for (size_t c = 0; c < columns->count; c++) {
		uint32_t flags = columns->items[c].metric->flags;
		struct cell *cell = &table->cells[c];
		size_t at = c * totals->nr_owners + r;
		bool scale = cell->configs && results->nr_samplings > 1 &&
			     (flags & GPUPERF_METRIC_ADDITIVE);

		table->covered_ns[at] = scale ? scaled_ns : cell->measured_ns;
		table->states[at] = combine_configs(cell, flags, table->covered_ns[at]);
		table->values[at] = cell->value;
		table->shares[at] = row->elapsed_ns ?
					    (double)cell->measured_ns / (double)row->elapsed_ns :
					    !!cell->configs;
		row->problems |= gp_problem(table->states[at]);
	}
}

static void fill_table(const struct gp_totals *totals, struct gp_results *results,
		       struct table *table, struct gpuperf_result *result)
{
	size_t height = totals->nr_owners;

	for (size_t r = 0; r < height; r++)
		fill_row(totals, results, table, r);

	for (size_t c = 0; c < results->columns.count; c++) {
		struct gpuperf_column *column = &results->columns.items[c];

		column->values = table->values + c * height;
		column->states = table->states + c * height;
		column->shares = table->shares + c * height;
		column->covered_ns = table->covered_ns + c * height;
	}
	*result = (struct gpuperf_result){
		.rows = table->rows,
		.nr_rows = height,
		.unmeasured = table->unmeasured,
		.nr_unmeasured = table->nr_unmeasured,
	};
}

/* The arrays go in order of falling alignment. */
static int lay_out_table(struct gp_totals *totals, size_t width, struct table *table)
{
	size_t height = totals->nr_owners, count = width * height;
	size_t size = width * sizeof(*table->cells) +
		      height * (sizeof(*table->rows) + GP_CAUSES * sizeof(*table->unmeasured)) +
		      count * (sizeof(*table->values) + sizeof(*table->shares) +
			       sizeof(*table->covered_ns) + sizeof(*table->states));

	if (size > totals->room_size) {
		free(totals->room);
		totals->room = malloc(size);
		totals->room_size = totals->room ? size : 0;
	}
	if (!totals->room)
		return gp_no_memory();

	table->cells = (struct cell *)totals->room;
	table->rows = (struct gpuperf_row *)(table->cells + width);
	table->unmeasured = (struct gpuperf_unmeasured *)(table->rows + height);
	table->values = (union gpuperf_value *)(table->unmeasured + height * GP_CAUSES);
	table->shares = (double *)(table->values + count);
	table->covered_ns = (uint64_t *)(table->shares + count);
	table->states = (uint8_t *)(table->covered_ns + count);
	return 0;
}

int gp_totals_tabulate(struct gp_totals *totals, struct gp_results *results,
		       struct gpuperf_result *result)
{
	struct table table = { 0 };
	struct gp_owner_sums *empty;
	int err = totals->nr_owners ? 0 : find_owner(totals, (struct gp_owner){ 0 }, &empty);

	err = err ?: lay_out_table(totals, results->columns.count, &table);
	if (!err)
		fill_table(totals, results, &table, result);
	return err;
}

int gp_totals_deliver(struct gp_totals *totals, struct gp_results *results)
{
	struct gpuperf_result result;
	int err = gp_totals_tabulate(totals, results, &result) ?:
		  gp_results_deliver(results, &result);

	clear_totals(totals);
	return err;
}
