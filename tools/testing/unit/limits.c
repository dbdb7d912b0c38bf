// SPDX-License-Identifier: GPL-2.0-only
/* The library's rows of Documentation/limits.rst: each limit works, and one more is refused. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "formats/gpr/format.h"
#include "support/desk.h"
#include "support/replay.h"

#define MIB (1UL << 20)
#define SET_METRICS 1024UL

/* Each takes 16 bytes, so these make a description just short of a mebibyte. */
#define MIB_OF_PLACEMENTS 65000UL

static struct synth gpu;

/* Text that is being built; it stays valid until the next begin(). */
static struct bytes text;

static void add(const char *string)
{
	bytes_append(&text, string, strlen(string) + 1);
	text.size--;
}

static void begin(const char *string)
{
	text.size = 0;
	add(string);
}

/* Returns the text so far. */
static const char *add_numbered(const char *before, size_t first, size_t count, const char *after)
{
	for (size_t i = first; i < first + count; i++) {
		char number[24];

		snprintf(number, sizeof(number), "%zu", i);
		add(before);
		add(number);
		add(after);
	}
	return (const char *)text.data;
}

static const char *add_metrics(size_t first, size_t count)
{
	return add_numbered("<counter symbol_name='M", first, count,
			    "' data_type='uint64' equation='1'/>");
}

/* Set "S1" of the text. */
static int load(void)
{
	struct gpuperf_set *set = NULL;
	int ret = desk_load(&gpu.gpu, (const char *)text.data, "S1", &set);

	gpuperf_set_free(set);
	return ret;
}

static int open_catalog(const char *path)
{
	struct gpuperf_catalog *catalog = NULL;
	int ret = gpuperf_catalog_open(&gpu.gpu, 0, path, &catalog);

	gpuperf_catalog_close(catalog);
	return ret;
}

/* Opening reads little more than the first set, so only the size can tell. */
static int metric_file_bytes(size_t count)
{
	const char *path;

	begin("<m><set symbol_name='S'/>");
	add_numbered("<a", 0, 20000, "/>");
	path = desk_file(text.data, text.size);
	assert_int_equal(truncate(path, (off_t)count), 0);
	return open_catalog(path);
}

static int sets_in_a_file(size_t count)
{
	begin("<m>");
	add_numbered("<set symbol_name='S", 2, count - 1, "'/>");
	add("<set symbol_name='S1'/></m>");
	return load();
}

static int registers_in_a_set(size_t count)
{
	begin("<set symbol_name='S1'>");
	add_numbered("<register address='0x9888' value='", 0, count, "'/>");
	add("</set>");
	return load();
}

static int words_in_a_set(size_t count)
{
	const size_t sums = 500, words = 2 * sums + 1;

	begin("<set symbol_name='S1'>");
	for (size_t i = 0; i < count / words; i++) {
		add_numbered("<counter symbol_name='L", i, 1, "' data_type='uint64' equation='1");
		add_numbered(" ", 0, sums, " UMAX");
		add("'/>");
	}
	add_metrics(0, count % words);
	add("</set>");
	return load();
}

static int sets_for_some_metrics(size_t count)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	struct gpuperf_catalog *catalog;
	int ret;

	begin("<m>");
	for (size_t i = 0; i < count; i++) {
		add_numbered("<set symbol_name='S", i, 1, "'>");
		add_metrics(i, 1);
		add("</set>");
	}
	add("</m>");
	assert_ok(gpuperf_catalog_open(&gpu.gpu, 0, desk_file(text.data, text.size), &catalog));
	begin("");
	ret = gpuperf_catalog_cover(catalog, 0, add_numbered("M", 0, count, ","), sets);
	while (ret > 0)
		gpuperf_set_free(sets[--ret]);
	gpuperf_catalog_close(catalog);
	return ret;
}

static int names_in_a_list(size_t count)
{
	struct gpuperf_query query = { sizeof(query) };
	struct gpuperf_analysis *analysis = NULL;
	int ret;

	begin("");
	query.metrics = add_numbered("", 0, count, ",");
	ret = gpuperf_analysis_new(&query, desk_ignore, NULL, &analysis);
	gpuperf_analysis_free(analysis);
	return ret;
}

/* An event at report @number, whose context has the id @number + 1. Valid until the next call. */
static const struct gpuperf_event *event_at(enum gpuperf_event_type type,
					    const struct gpuperf_sampling *sampling, size_t number)
{
	static uint64_t ticks, time_ns, report[80];
	static struct gpuperf_event event;

	ticks = synth_ticks(&gpu, number);
	time_ns = synth_time_ns(&gpu, number);
	synth_report(&gpu, number, report);
	desk_put(gpu.sampling.format, (uint8_t *)report, GPUPERF_FIELD_CONTEXT, 0, number + 1);
	event = (struct gpuperf_event){
		type, sampling, 1, &ticks, &time_ns, report, sizeof(report), .name = "a marker"
	};
	return &event;
}

static struct gpuperf_analysis *new_analysis(uint32_t flags)
{
	struct gpuperf_query query = { .size = sizeof(query), .flags = flags };
	struct gpuperf_analysis *analysis;

	assert_ok(gpuperf_analysis_new(&query, desk_ignore, NULL, &analysis));
	return analysis;
}

static int end_analysis(struct gpuperf_analysis *analysis, int ret)
{
	ret = ret ?: gpuperf_analysis_flush(analysis);
	gpuperf_analysis_free(analysis);
	return ret;
}

static int contexts(size_t count)
{
	struct gpuperf_analysis *analysis = new_analysis(GPUPERF_QUERY_PER_CONTEXT);
	int ret = 0;

	/* A report tells who runs after it, so the last one's context gets no time. */
	for (size_t i = 0; !ret && i <= count; i++)
		ret = gpuperf_analysis_feed(analysis,
					    event_at(GPUPERF_EVENT_REPORTS, &gpu.sampling, i));
	return end_analysis(analysis, ret);
}

static struct gpuperf_set *set_of_metrics(size_t first, size_t count)
{
	struct gpuperf_set *set;

	begin("");
	assert_ok(desk_counters(&gpu.gpu, add_metrics(first, count), &set));
	return set;
}

static int columns(size_t count)
{
	struct gpuperf_analysis *analysis = new_analysis(0);
	struct gpuperf_sampling turns[18];
	size_t used = 0;
	int ret = 0;

	/* The last set repeats symbols, which must find their columns and so take no more. */
	for (size_t done = 0; !ret && done < count + SET_METRICS; done += SET_METRICS) {
		struct gpuperf_sampling *turn = &turns[used++];

		*turn = gpu.sampling;
		turn->set = done < count ? set_of_metrics(done, MIN(count - done, SET_METRICS)) :
					   set_of_metrics(count / 2, SET_METRICS);
		ret = gpuperf_analysis_feed(analysis, event_at(GPUPERF_EVENT_SAMPLING, turn, 0));
	}
	ret = end_analysis(analysis, ret);
	while (used)
		gpuperf_set_free((struct gpuperf_set *)turns[--used].set);
	return ret;
}

static int waiting_markers(size_t count)
{
	const struct gpuperf_event *marker = event_at(GPUPERF_EVENT_MARKER, &gpu.sampling, 0);
	struct gpuperf_analysis *analysis = new_analysis(GPUPERF_QUERY_REGIONS);
	int ret = 0;

	while (!ret && count--)
		ret = gpuperf_analysis_feed(analysis, marker);
	return end_analysis(analysis, ret);
}

/* Each batch of markers comes before the report that passes the last, so some always wait. */
static void markers_that_were_passed_do_not_count(void **state)
{
	struct gpuperf_analysis *analysis = new_analysis(GPUPERF_QUERY_REGIONS);

	for (size_t report = 0; report < 5; report++) {
		const struct gpuperf_event *event;

		event = event_at(GPUPERF_EVENT_MARKER, &gpu.sampling, report + 1);
		for (size_t i = 0; i < 1048576 / 4; i++)
			assert_ok(gpuperf_analysis_feed(analysis, event));
		event = event_at(GPUPERF_EVENT_REPORTS, &gpu.sampling, report);
		assert_ok(gpuperf_analysis_feed(analysis, event));
	}
	assert_ok(end_analysis(analysis, 0));
}

/* Record @count configurations like @sampling. Those that the recorder took must read back. */
static int record(const char *path, struct gpuperf_sampling sampling, size_t count)
{
	struct gpuperf_recorder *recorder = synth_recorder(path, 0, 0);
	struct replay got;
	size_t taken = 0;
	int ret = 0;

	for (sampling.id = 0; !ret && sampling.id < count; sampling.id++) {
		ret = gpuperf_recorder_add(recorder,
					   event_at(GPUPERF_EVENT_SAMPLING, &sampling, 0));
		taken += !ret;
	}
	synth_finish(recorder);
	if (taken) {
		got = replay_file(&gpu, path);
		assert_string_equal(got.text, "");
		assert_int_equal(got.samplings, taken);
	}
	return ret;
}

static int configurations(size_t count)
{
	struct gpuperf_sampling sampling = gpu.sampling;

	/* Parsing a set for each would take most of the suite's time. */
	sampling.set = NULL;
	return record(scratch_file(), sampling, count);
}

static int report_bytes(size_t count)
{
	struct gpuperf_format format = *gpu.sampling.format;
	struct gpuperf_sampling sampling = gpu.sampling;

	format.report_size = count;
	sampling.format = &format;
	return record(scratch_file(), sampling, 1);
}

static int record_mebibytes(const char *path, size_t count)
{
	static struct gpuperf_placement placements[MIB_OF_PLACEMENTS];
	struct gpuperf_sampling sampling = gpu.sampling;

	sampling.placements = placements;
	sampling.nr_placements = DESK_COUNT(placements);
	return record(path, sampling, count);
}

static int descriptions_written(size_t count)
{
	return record_mebibytes(scratch_file(), count);
}

/* The recorder makes no such file, so this repeats the first block of one. */
static int descriptions_read(size_t count)
{
	const size_t start = sizeof(struct gp_file_header);
	const char *path = scratch_file();
	struct bytes file;

	assert_ok(record_mebibytes(path, 1));
	file = file_bytes(path);
	begin("");
	bytes_append(&text, file.data, start);
	while (count--)
		bytes_append(&text, file.data + start,
			     gp_block_size((struct gp_block_header *)(file.data + start)));
	free(file.data);
	return replay_bytes(&gpu, text.data, text.size).error;
}

static int flight_recorder_bytes(size_t count)
{
	struct gpuperf_recorder_options options = { sizeof(options), 0, "-", count };
	struct gpuperf_recorder *recorder = NULL;
	int ret = gpuperf_recorder_open(&options, &recorder);

	gpuperf_recorder_close(recorder);
	return ret;
}

static int flight_recorder_past_half_of_memory(size_t count)
{
	return flight_recorder_bytes(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2 + count);
}

/* Event @index of a source in which each unit has a sampling and two reports; NULL at the end. */
static const struct gpuperf_event *unit_event(const struct gpuperf_set *set, size_t units,
					      size_t index)
{
	static struct gpuperf_sampling samplings[65];
	size_t unit = index / 3, step = index % 3;

	if (unit == units)
		return NULL;
	samplings[unit] = gpu.sampling;
	samplings[unit].id = unit;
	samplings[unit].stream = unit;
	samplings[unit].set = set;
	return event_at(step ? GPUPERF_EVENT_REPORTS : GPUPERF_EVENT_SAMPLING, &samplings[unit],
			step);
}

/* Leaves its notice, if any, in the text. */
static int export(enum gpuperf_export_format format, const struct gpuperf_set *set, size_t units,
		  size_t markers)
{
	const struct gpuperf_event *event;
	struct gpuperf_export *exporter;
	int ret = 0;

	assert_ok(gpuperf_export_open(format, scratch_file(), NULL, &exporter));
	for (size_t i = 0; !ret && (event = unit_event(set, units, i)); i++)
		ret = gpuperf_export_add(exporter, event);
	event = event_at(GPUPERF_EVENT_MARKER, unit_event(set, units, 0)->sampling, 2);
	while (!ret && markers--)
		ret = gpuperf_export_add(exporter, event);
	ret = ret ?: gpuperf_export_finish(exporter);
	begin(gpuperf_export_notice(exporter, 0) ?: "");
	gpuperf_export_close(exporter);
	return ret;
}

static int units_in_a_trace(size_t count)
{
	return export(GPUPERF_EXPORT_PERFETTO, gpu.set, count, 0);
}

static int units_in_a_page(size_t count)
{
	return export(GPUPERF_EXPORT_HTML, gpu.set, count, 0);
}

static int timelines_in_a_page(size_t count)
{
	struct gpuperf_set *set = set_of_metrics(0, count);
	int ret = export(GPUPERF_EXPORT_HTML, set, 1, 0);

	gpuperf_set_free(set);
	return ret;
}

static int units_in_a_diff(size_t count)
{
	const struct gpuperf_change *changes;
	const struct gpuperf_event *event;
	struct gpuperf_diff *diff;
	int ret = 0;

	assert_ok(gpuperf_diff_new(NULL, &diff));
	for (size_t i = 0; !ret && (event = unit_event(gpu.set, count, i)); i++)
		ret = gpuperf_diff_add(diff, 0, event) ?: gpuperf_diff_add(diff, 1, event);
	ret = ret ?: gpuperf_diff_finish(diff, &changes, &count);
	gpuperf_diff_free(diff);
	return ret;
}

struct limit {
	int (*attempt)(size_t count);
	size_t allowed;
	size_t refused;
	int error;
	const char *words;
};

static void holds(void **state)
{
	const struct limit *limit = *state;

	assert_ok(limit->attempt(limit->allowed));
	assert_refused(limit->attempt(limit->refused), limit->error, limit->words);
}

static void a_page_leaves_out_later_markers(void **state)
{
	assert_ok(export(GPUPERF_EXPORT_HTML, gpu.set, 1, 4096));
	assert_string_equal(text.data, "");
	assert_ok(export(GPUPERF_EXPORT_HTML, gpu.set, 1, 4097));
	assert_string_equal(text.data, "the page shows only the first 4096 markers");
}

static void a_piped_metric_file_is_refused_on_the_way(void **state)
{
	FILE *pipe = popen("echo '<m>'; yes \"$(printf %4095s)\" | head -c 256M", "r");
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(pipe));
	assert_refused(open_catalog(path), E2BIG, "over 256 MiB");
	pclose(pipe);
}

#define LIMIT(attempt, ...) \
	{ #attempt, holds, .initial_state = &(struct limit){ attempt, __VA_ARGS__ } }

int main(void)
{
	const struct CMUnitTest tests[] = {
		LIMIT(metric_file_bytes, 256 * MIB, 256 * MIB + 1, E2BIG, "over 256 MiB"),
		cmocka_unit_test(a_piped_metric_file_is_refused_on_the_way),
		LIMIT(sets_in_a_file, 16384, 16385, E2BIG, "16384 sets"),
		LIMIT(registers_in_a_set, 16384, 16385, E2BIG, "16384 registers"),
		LIMIT(words_in_a_set, 65536, 65537, E2BIG, "65536 words"),
		LIMIT(sets_for_some_metrics, 64, 65, E2BIG, "64 sets"),
		LIMIT(names_in_a_list, 4096, 4097, E2BIG, "4096 names"),
		LIMIT(contexts, 16384, 16385, E2BIG, "16384 contexts"),
		LIMIT(columns, 16384, 16385, E2BIG, "16384 metrics"),
		LIMIT(waiting_markers, 1048576, 1048577, E2BIG, "1048576 markers"),
		cmocka_unit_test(markers_that_were_passed_do_not_count),
		LIMIT(configurations, 4096, 4097, E2BIG, "4096 configurations"),
		LIMIT(report_bytes, 32768, 32776, E2BIG, "32 KiB"),
		LIMIT(descriptions_written, 32, 33, E2BIG, "at most 32 MiB"),
		LIMIT(descriptions_read, 32, 33, E2BIG, "more than 32 MiB"),
		LIMIT(flight_recorder_bytes, 65536, 65535, EINVAL, "from 64KiB"),
		LIMIT(flight_recorder_past_half_of_memory, 0, 1, EINVAL, "half of memory"),
		LIMIT(units_in_a_trace, 64, 65, E2BIG, "64 units"),
		LIMIT(units_in_a_page, 64, 65, E2BIG, "64 units"),
		LIMIT(units_in_a_diff, 64, 65, E2BIG, "64 units"),
		LIMIT(timelines_in_a_page, 256, 257, E2BIG, "256 timelines"),
		cmocka_unit_test(a_page_leaves_out_later_markers),
	};
	int failed;

	synth_init(&gpu, SYNTH_TGL, SYNTH_XML, "Plain");
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	synth_free(&gpu);
	free(text.data);
	return failed;
}
