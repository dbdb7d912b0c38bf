// SPDX-License-Identifier: MIT
/* What JSON and CSV add to a row of regions: how many there were, and their spread. */

#include "base/array.h"
#include "text.h"

#define DURATION "duration_ns"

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

void gp_write_region_json(struct gp_writer *out, const struct gp_text_stream *stream,
			  const struct gpuperf_result *result, size_t row)
{
	const struct gpuperf_region *region = &result->regions[row];

	for (size_t i = 0; i < GP_COUNT(counts); i++) {
		gp_write_format(out, ",\"%s\"", counts[i].name);
		gp_write_count(out, ":", count_of(region, i));
	}
	gp_write_text(out, ",\"spread\":{\"" DURATION "\"");
	write_json_spread(out, &region->duration);
	for (size_t i = 0; i < result->nr_columns; i++) {
		gp_write_format(out, ",%s", stream->symbols[i]);
		write_json_spread(out, gp_region_spread(region, i));
	}
	gp_write_text(out, "}");
}

void gp_write_region_headings(struct gp_writer *out, const char *const *symbols, size_t count)
{
	for (size_t i = 0; i < GP_COUNT(counts); i++)
		gp_write_format(out, ",%s", counts[i].name);
	for (size_t s = 0; s <= count; s++)
		for (size_t i = 0; i < GP_COUNT(measures); i++)
			gp_write_csv_heading(out, s ? symbols[s - 1] : DURATION, measures[i].name);
}

void gp_write_region_csv(struct gp_writer *out, const struct gpuperf_region *region,
			 const size_t *columns, size_t count)
{
	for (size_t i = 0; i < GP_COUNT(counts); i++)
		gp_write_count(out, ",", count_of(region, i));
	for (size_t s = 0; s <= count; s++) {
		for (size_t i = 0; i < GP_COUNT(measures); i++) {
			gp_write_text(out, ",");
			write_measure(out, s ? gp_region_spread(region, columns[s - 1]) :
					       &region->duration, i, "");
		}
	}
}
