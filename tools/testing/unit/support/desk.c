// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <gpuperf/intel_platforms.h>

#include "desk.h"

struct desk_results desk;

void desk_refused(int ret, int error, const char *words)
{
	if (ret != -error || !strstr(gpuperf_error(), words))
		fail_msg("wanted -%d and '%s', got %d and '%s'", error, words, ret,
			 gpuperf_error());
}

static const struct gpuperf_intel_die *find_die(const char *chip)
{
	const struct gpuperf_intel_die *die;

	for (unsigned int i = 0; (die = gpuperf_intel_die_at(i)); i++)
		if (!strcmp(die->chip, chip) || !strcmp(die->small_chip ?: "", chip))
			break;
	assert_non_null(die);
	return die;
}

#define PROPERTY(name, figure) { .id = GPUPERF_PROP_##name, .value = (figure) }

const struct gpuperf_gpu *desk_intel(const char *chip, uint64_t cores)
{
	const struct gpuperf_intel_die *die = find_die(chip);
	const struct gpuperf_intel_platform *platform = gpuperf_intel_platform(die);
	const struct gpuperf_property figures[] = {
		PROPERTY(MAX_FREQUENCY, DESK_HZ), PROPERTY(CORE_MASK, cores),
		PROPERTY(CORES_PER_SLICE, platform->cores_per_slice),
		PROPERTY(EU_MASK, (1U << platform->eus_per_core) - 1),
		PROPERTY(THREADS_PER_EU, platform->threads_per_eu),
		PROPERTY(COMPUTE_ENGINES, 3), PROPERTY(COPY_ENGINES, 2), PROPERTY(L3_BANKS, 20),
		PROPERTY(L3_NODES, 5), PROPERTY(SQIDI, 6), PROPERTY(GEOMETRY_PIPES, 7),
		PROPERTY(COLOR_PIPES, 9), PROPERTY(DEPTH_PIPES, 11),
	};
	static struct gpuperf_property properties[DESK_COUNT(figures)];
	static struct gpuperf_device_info info;
	static struct gpuperf_gpu gpu;

	info.vendor_id = GPUPERF_INTEL_VENDOR_ID;
	info.device_id = die->ids[0];
	gpu = (struct gpuperf_gpu){
		.info = &info,
		.properties = memcpy(properties, figures, sizeof(figures)),
		.nr_properties = DESK_COUNT(figures),
	};
	snprintf(info.chip, sizeof(info.chip), "%s", chip);
	snprintf(info.platform, sizeof(info.platform), "%s", platform->name);
	return &gpu;
}

const struct gpuperf_gpu *desk_amd(unsigned int ip_version)
{
	static const struct gpuperf_property properties[] = {
		PROPERTY(MAX_FREQUENCY, DESK_HZ), PROPERTY(COMPUTE_UNITS, 10),
	};
	static struct gpuperf_device_info info = {
		.vendor_id = 0x1002, .platform = "navi", .chip = "navi"
	};
	static const struct gpuperf_gpu gpu = {
		.info = &info,
		.properties = properties,
		.nr_properties = DESK_COUNT(properties),
	};

	info.ip_version = ip_version;
	return &gpu;
}

const char *desk_file(const void *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	if (fd < 0)
		fd = memfd_create("metrics", 0);
	assert_int_equal(ftruncate(fd, 0), 0);
	assert_int_equal(pwrite(fd, data, size, 0), size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

int desk_load(const struct gpuperf_gpu *gpu, const char *xml, const char *name,
	      struct gpuperf_set **set)
{
	struct gpuperf_catalog *catalog;
	int err = gpuperf_catalog_open(gpu, 0, desk_file(xml, strlen(xml)), &catalog);

	if (err)
		return err;
	err = gpuperf_catalog_load(catalog, name, set);
	gpuperf_catalog_close(catalog);
	return err;
}

int desk_counters(const struct gpuperf_gpu *gpu, const char *counters, struct gpuperf_set **set)
{
	char *xml;
	int err;

	assert_true(asprintf(&xml, "<metrics>\n<set symbol_name='S'>\n%s</set></metrics>",
			     counters) > 0);
	err = desk_load(gpu, xml, "S", set);
	free(xml);
	return err;
}

static void place(struct desk_sampling *out, const struct gpuperf_set_info *info,
		  unsigned int instances)
{
	const struct gpuperf_counter *entries = info->entries;
	struct gpuperf_placement *next = out->placements;
	struct gpuperf_placement *end = next + DESK_COUNT(out->placements);
	unsigned int offset = 8;

	for (size_t e = 0; e < info->nr_entries; e++) {
		unsigned int count = entries[e].block == GPUPERF_BLOCK_CPG ||
				     entries[e].block == GPUPERF_BLOCK_CPF ? 1 : instances;

		for (unsigned int i = 0; i < count && next < end; i++, next++) {
			*next = (struct gpuperf_placement){ entries[e], e, offset, 0 };
			next->counter.instance = i;
			offset += 2;
			if (entries[e].flags & GPUPERF_COUNTER_32BIT) {
				next->high_offset = offset;
				offset += 2;
			}
		}
	}
	out->sampling.placements = out->placements;
	out->sampling.nr_placements = next - out->placements;
	out->format = (struct gpuperf_format){ .id = GPUPERF_FORMAT_SPM,
					       .report_size = (offset + 31) / 32 * 32 };
}

void desk_sample(struct desk_sampling *out, const struct gpuperf_gpu *gpu,
		 const struct gpuperf_set *set, unsigned int instances)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);

	out->unit = (struct gpuperf_unit_info){ .id = info->unit, .tick_hz = DESK_HZ,
						.name = "unit" };
	out->sampling = (struct gpuperf_sampling){
		.gpu = gpu,
		.unit = &out->unit,
		.format = &out->format,
		.period_ns = 1000,
		.set = set,
	};
	if (info->format == GPUPERF_FORMAT_SPM) {
		place(out, info, instances);
	} else {
		out->format = *gpuperf_intel_format(info->format);
		out->unit.flags = GPUPERF_UNIT_CONTEXTS;
	}
}

void desk_put(const struct gpuperf_format *format, uint8_t *report, unsigned int kind,
	      unsigned int number, uint64_t value)
{
	for (const struct gpuperf_field *field = format->fields; field->kind; field++) {
		unsigned int index = number - field->first;

		if (field->kind != kind || index >= field->count)
			continue;
		memcpy(report + (field->bit_offset + index * field->bit_stride) / 8, &value,
		       field->high_offset ? 4 : field->bits / 8);
		if (field->high_offset)
			report[field->high_offset + index] = value >> 32;
		return;
	}
	fail_msg("format %s has no field %u of kind %u", format->name, number, kind);
}

uint64_t desk_random(uint64_t *seed)
{
	*seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
	return (*seed ^ *seed >> 29) * 0xbf58476d1ce4e5b9ULL;
}

void desk_scramble(void *data, size_t size, uint64_t *seed)
{
	for (size_t i = 0; i < size; i++)
		((uint8_t *)data)[i] = desk_random(seed) >> 56;
}

/* Every row of every test must account for all of its time. */
static void collect_unmeasured(const struct gpuperf_result *result, size_t row, uint64_t *by_cause)
{
	uint64_t ns = result->rows[row].measured_ns;

	memset(by_cause, 0, sizeof(desk.unmeasured_ns[0]));
	for (size_t i = 0; i < result->nr_unmeasured; i++) {
		const struct gpuperf_unmeasured *part = &result->unmeasured[i];

		if (part->row != row)
			continue;
		assert_int_equal(__builtin_popcount(part->cause), 1);
		by_cause[__builtin_ctz(part->cause)] = part->ns;
		ns += part->ns;
	}
	assert_int_equal(ns, result->rows[row].elapsed_ns);
}

static int collect(const struct gpuperf_result *result, void *data)
{
	assert_in_range(result->nr_columns, 0, DESK_COLUMNS);
	assert_in_range(result->nr_rows, 1, DESK_ROWS - desk.nr_rows);

	desk.total = *result->total;
	desk.nr_columns = result->nr_columns;
	for (size_t c = 0; c < result->nr_columns; c++) {
		const struct gpuperf_column *column = &result->columns[c];

		snprintf(desk.symbols[c], sizeof(desk.symbols[c]), "%s", column->metric->symbol);
		for (size_t r = 0; r < result->nr_rows; r++)
			desk.cells[desk.nr_rows + r][c] = (struct desk_cell){
				column->values[r], column->states[r], column->shares[r],
				column->covered_ns[r]
			};
	}
	for (size_t r = 0; r < result->nr_rows; r++, desk.nr_rows++) {
		desk.rows[desk.nr_rows] = result->rows[r];
		collect_unmeasured(result, r, desk.unmeasured_ns[desk.nr_rows]);
		snprintf(desk.regions[desk.nr_rows], sizeof(desk.regions[0]), "%s",
			 result->regions ? result->regions[r].name : result->region ?: "");
		if (!result->regions)
			continue;
		desk.named[desk.nr_rows] = result->regions[r];
		for (size_t c = 0; c < result->regions[r].nr_spreads; c++)
			desk.cells[desk.nr_rows][c].spread = result->regions[r].spreads[c];
	}
	return 0;
}

void desk_begin(struct gpuperf_query query)
{
	query.size = sizeof(query);
	desk.nr_rows = 0;
	assert_ok(gpuperf_analysis_new(&query, collect, NULL, &desk.analysis));
}

void desk_feed(struct gpuperf_event event)
{
	assert_ok(gpuperf_analysis_feed(desk.analysis, &event));
}

void desk_end(void)
{
	const char *notice;
	size_t used = 0;

	assert_ok(gpuperf_analysis_flush(desk.analysis));
	desk.verdict = gpuperf_analysis_verdict(desk.analysis);
	desk.notices[0] = '\0';
	for (size_t i = 0; (notice = gpuperf_analysis_notice(desk.analysis, i)); i++) {
		used += snprintf(desk.notices + used, sizeof(desk.notices) - used, "%s\n", notice);
		assert_in_range(used, 0, sizeof(desk.notices) - 1);
	}
	gpuperf_analysis_free(desk.analysis);
}

const struct desk_cell *desk_cell(size_t row, const char *symbol)
{
	size_t c = 0;

	while (c < desk.nr_columns && strcmp(desk.symbols[c], symbol) != 0)
		c++;
	if (c == desk.nr_columns || row >= desk.nr_rows)
		fail_msg("there is no %s in row %zu", symbol, row);
	return &desk.cells[row][c];
}

uint64_t desk_integer(size_t row, const char *symbol)
{
	assert_int_equal(desk_cell(row, symbol)->state, GPUPERF_VALUE_EXACT);
	return desk_cell(row, symbol)->value.integer;
}

double desk_real(size_t row, const char *symbol)
{
	assert_int_equal(desk_cell(row, symbol)->state, GPUPERF_VALUE_EXACT);
	return desk_cell(row, symbol)->value.real;
}

int desk_ignore(const struct gpuperf_result *result, void *data)
{
	return 0;
}

int desk_exercise(const struct gpuperf_gpu *gpu, const struct gpuperf_set *set)
{
	static const uint64_t times[] = { 1000, 2000, 3000 };
	static uint8_t reports[DESK_COUNT(times)][32768];
	static struct desk_sampling sampling;
	const struct gpuperf_event event = {
		.type = GPUPERF_EVENT_REPORTS, .sampling = &sampling.sampling,
		.count = DESK_COUNT(times), .gpu_ticks = times, .time_ns = times,
		.reports = reports, .stride = sizeof(reports[0]),
	};
	uint64_t seed = 1;
	int err = 0;

	desk_sample(&sampling, gpu, set, 2);
	for (size_t i = 0; i < event.count; i++)
		desk_scramble(reports[i], sampling.sampling.format->report_size, &seed);

	for (uint32_t flags = 0; !err && flags <= GPUPERF_QUERY_EACH; flags++) {
		struct gpuperf_query query = { .size = sizeof(query), .flags = flags };
		struct gpuperf_analysis *analysis;

		assert_ok(gpuperf_analysis_new(&query, desk_ignore, NULL, &analysis));
		err = gpuperf_analysis_feed(analysis, &event) ?: gpuperf_analysis_flush(analysis);
		gpuperf_analysis_free(analysis);
	}
	return err;
}
