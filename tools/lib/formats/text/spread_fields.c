// SPDX-License-Identifier: MIT
/* What JSON and CSV add to a row of regions or of runs: how many there were, and their spread. */

#include "base/array.h"
#include "text.h"

#define DURATION "duration_ns"
#define ELAPSED "elapsed_ns"

#define FIELD(type, name) { #name, offsetof(struct type, name) }

struct field {
	const char *name;
	size_t offset;
};

static const struct field counts[] = {
	FIELD(gpuperf_region, depth), FIELD(gpuperf_region, count),
	FIELD(gpuperf_region, too_short), FIELD(gpuperf_region, overlapped),
	FIELD(gpuperf_region, unfinished), FIELD(gpuperf_region, dropped),
	FIELD(gpuperf_region, duration_ns),
};

static const struct field measures[] = {
	FIELD(gpuperf_spread, mean), FIELD(gpuperf_spread, stddev), FIELD(gpuperf_spread, min),
	FIELD(gpuperf_spread, max),
};

static uint64_t count_of(const struct gpuperf_region *region, size_t index)
{
	return *(const uint64_t *)((const char *)region + counts[index].offset);
}

/* Writes @none for what has no value, such as the deviation of a single region. */
static void write_measure(struct gp_writer *out, const struct gpuperf_spread *spread, size_t index,
			  const char *none)
{
	size_t offset = measures[index].offset;
	uint64_t fewest = offset == offsetof(struct gpuperf_spread, stddev) ? 2 : 1;

	if (spread->count >= fewest)
		gp_write_real(out, "", *(const double *)((const char *)spread + offset));
	else
		gp_write_text(out, none);
}

static void write_json_spread(struct gp_writer *out, const struct gpuperf_spread *spread)
{
	gp_write_count(out, ":{\"count\":", spread->count);
	for (size_t i = 0; i < GP_COUNT(measures); i++) {
		gp_write_format(out, ",\"%s\":", measures[i].name);
		write_measure(out, spread, i, "null");
	}
	gp_write_text(out, "}");
}

/* How long each region or run took, and the values of the first @count columns. */
struct spreads {
	const struct gpuperf_spread *time;
	const struct gpuperf_spread *columns;
	size_t count;
};

static const struct gpuperf_spread no_spread;

static const struct gpuperf_spread *spread_of(struct spreads spreads, size_t column)
{
	return column < spreads.count ? &spreads.columns[column] : &no_spread;
}

static struct spreads region_spreads(const struct gpuperf_region *region)
{
	return (struct spreads){ &region->duration, region->spreads, region->nr_spreads };
}

static struct spreads run_spreads(const struct gpuperf_result *result)
{
	if (!result->runs)
		return (struct spreads){ &no_spread };
	return (struct spreads){
		&result->runs->elapsed, result->runs->spreads, result->nr_columns
	};
}

static void write_json_spreads(struct gp_writer *out, const struct gp_text_stream *stream,
			       const char *time, struct spreads spreads)
{
	gp_write_format(out, ",\"spread\":{\"%s\"", time);
	write_json_spread(out, spreads.time);
	for (size_t i = 0; stream->symbols[i]; i++) {
		gp_write_format(out, ",%s", stream->symbols[i]);
		write_json_spread(out, spread_of(spreads, i));
	}
	gp_write_text(out, "}");
}

static void write_spread_headings(struct gp_writer *out, const char *time,
				  const char *const *symbols, size_t count)
{
	for (size_t s = 0; s <= count; s++)
		for (size_t i = 0; i < GP_COUNT(measures); i++)
			gp_write_csv_heading(out, s ? symbols[s - 1] : time, measures[i].name);
}

static void write_csv_spreads(struct gp_writer *out, struct spreads spreads, const size_t *columns,
			      size_t count)
{
	for (size_t s = 0; s <= count; s++) {
		for (size_t i = 0; i < GP_COUNT(measures); i++) {
			gp_write_text(out, ",");
			write_measure(out, s ? spread_of(spreads, columns[s - 1]) : spreads.time, i,
				      "");
		}
	}
}

void gp_write_region_json(struct gp_writer *out, const struct gp_text_stream *stream,
			  const struct gpuperf_result *result, size_t row)
{
	const struct gpuperf_region *region = &result->regions[row];

	for (size_t i = 0; i < GP_COUNT(counts); i++) {
		gp_write_format(out, ",\"%s\"", counts[i].name);
		gp_write_count(out, ":", count_of(region, i));
	}
	write_json_spreads(out, stream, DURATION, region_spreads(region));
}

void gp_write_region_headings(struct gp_writer *out, const char *const *symbols, size_t count)
{
	for (size_t i = 0; i < GP_COUNT(counts); i++)
		gp_write_format(out, ",%s", counts[i].name);
	write_spread_headings(out, DURATION, symbols, count);
}

void gp_write_region_csv(struct gp_writer *out, const struct gpuperf_region *region,
			 const size_t *columns, size_t count)
{
	for (size_t i = 0; i < GP_COUNT(counts); i++)
		gp_write_count(out, ",", count_of(region, i));
	write_csv_spreads(out, region_spreads(region), columns, count);
}

void gp_write_runs_json(struct gp_writer *out, const struct gp_text_stream *stream,
			const struct gpuperf_result *result)
{
	if (result->run)
		gp_write_count(out, ",\"run\":", result->run);
	if (!result->runs)
		return;
	gp_write_count(out, ",\"runs\":", result->runs->count);
	write_json_spreads(out, stream, ELAPSED, run_spreads(result));
}

void gp_write_runs_headings(struct gp_writer *out, const char *const *symbols, size_t count)
{
	gp_write_text(out, ",runs");
	write_spread_headings(out, ELAPSED, symbols, count);
}

void gp_write_runs_csv(struct gp_writer *out, const struct gpuperf_result *result,
		       const size_t *columns, size_t count)
{
	if (result->runs)
		gp_write_count(out, ",", result->runs->count);
	else
		gp_write_text(out, ",");
	write_csv_spreads(out, run_spreads(result), columns, count);
}
