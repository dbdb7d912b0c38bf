// SPDX-License-Identifier: GPL-2.0-only
/* The library's calls behind the commands of features.c, with no start-up and no formatting. */

#include "inputs.h"

static void must(int ret)
{
	if (ret < 0)
		errx(1, "%s", gpuperf_error());
}

static double ms_since(double start_ns)
{
	return (bench_cpu_ns() - start_ns) / 1e6;
}

/* Of a recording's events, only the time that @add takes is counted. */
static double feed(struct gpuperf_source *source,
		   int (*add)(void *taker, const struct gpuperf_event *event), void *taker)
{
	const struct gpuperf_event *event;
	double ms = 0;
	int ret;

	while ((ret = gpuperf_source_next(source, -1, &event)) > 0) {
		double start_ns = bench_cpu_ns();

		must(add(taker, event));
		ms += ms_since(start_ns);
	}
	must(ret);
	return ms;
}

static struct gpuperf_source *open_recording(void)
{
	struct gpuperf_source *source;

	must(gpuperf_recording_open("rec", NULL, &source));
	return source;
}

static double read_events(const char *text, unsigned int count)
{
	double start_ns = bench_cpu_ns();
	struct gpuperf_source *source = open_recording();
	const struct gpuperf_event *event;
	int ret;

	while ((ret = gpuperf_source_next(source, -1, &event)) > 0)
		bench_keep(event);
	must(ret);
	gpuperf_source_close(source);
	return ms_since(start_ns);
}

static int add_to_sink(void *sink, const struct gpuperf_event *event)
{
	return gpuperf_sink_add(sink, event);
}

static double record(const char *text, unsigned int count)
{
	struct gpuperf_sink *recorder = synth_recorder("/dev/null", 0, 0);
	struct gpuperf_source *source = open_recording();
	double ms = feed(source, add_to_sink, recorder), start_ns = bench_cpu_ns();

	synth_finish(recorder);
	ms += ms_since(start_ns);
	gpuperf_source_close(source);
	return ms;
}

static int add_to_analysis(void *analysis, const struct gpuperf_event *event)
{
	return gpuperf_analysis_feed(analysis, event);
}

/* Rows are summarized if the query asks for that. */
static int take_result(const struct gpuperf_result *result, void *rows)
{
	struct gpuperf_summary summary;

	for (size_t row = 0; result->basis && row < result->nr_rows; row++)
		if (!gpuperf_summarize(result, row, &summary))
			errx(1, "a row has no summary");
	*(size_t *)rows += result->nr_rows;
	return 0;
}

static double analyse(struct gpuperf_query query)
{
	struct gpuperf_source *source = open_recording();
	double start_ns = bench_cpu_ns(), ms;
	struct gpuperf_analysis *analysis;
	size_t rows = 0;

	query.size = sizeof(query);
	must(gpuperf_analysis_new(&query, take_result, &rows, &analysis));
	ms = ms_since(start_ns);
	ms += feed(source, add_to_analysis, analysis);
	start_ns = bench_cpu_ns();
	must(gpuperf_analysis_flush(analysis));
	gpuperf_analysis_free(analysis);
	ms += ms_since(start_ns);
	gpuperf_source_close(source);
	if (!rows)
		errx(1, "the analysis gave no row");
	return ms;
}

static double by_region(const char *text, unsigned int count)
{
	return analyse((struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_REGION });
}

static double by_context(const char *text, unsigned int count)
{
	return analyse((struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_CONTEXT });
}

static double by_process(const char *text, unsigned int count)
{
	return analyse((struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_PROCESS });
}

static double by_instance(const char *text, unsigned int count)
{
	return analyse((struct gpuperf_query){ .flags = GPUPERF_QUERY_PER_INSTANCE });
}

static double by_code(const char *text, unsigned int count)
{
	return analyse((struct gpuperf_query){ .code = text });
}

static double summarize_runs(const char *text, unsigned int count)
{
	return analyse((struct gpuperf_query){ .flags = GPUPERF_QUERY_SUMMARY });
}

static double average_runs(const char *text, unsigned int count)
{
	return analyse((struct gpuperf_query){ .flags = GPUPERF_QUERY_MEAN });
}

static char *read_list(const char *path)
{
	FILE *file = fopen(path, "r");
	char *list;

	if (!file || fscanf(file, "%ms", &list) != 1)
		err(1, "%s", path);
	fclose(file);
	return list;
}

static double by_list(const char *path, unsigned int count)
{
	char *list = read_list(path);
	double ms = analyse((struct gpuperf_query){ .metrics = list });

	free(list);
	return ms;
}

static double compare(uint32_t flags)
{
	struct gpuperf_source *sources[2] = { open_recording(), open_recording() };
	const struct gpuperf_query query = { sizeof(query), flags };
	const struct gpuperf_change *changes;
	struct gpuperf_sink *sinks[2];
	struct gpuperf_diff *diff;
	double ms = 0, start_ns;
	size_t count;

	must(gpuperf_diff_new(&query, &diff));
	for (unsigned int side = 0; side < 2; side++) {
		must(gpuperf_diff_sink(diff, side, &sinks[side]));
		ms += feed(sources[side], add_to_sink, sinks[side]);
	}
	start_ns = bench_cpu_ns();
	must(gpuperf_diff_finish(diff, &changes, &count));
	gpuperf_diff_free(diff);
	ms += ms_since(start_ns);
	for (unsigned int side = 0; side < 2; side++) {
		gpuperf_sink_close(sinks[side]);
		gpuperf_source_close(sources[side]);
	}
	return ms;
}

static double compare_totals(const char *text, unsigned int count)
{
	return compare(0);
}

static double compare_regions(const char *text, unsigned int count)
{
	return compare(GPUPERF_QUERY_PER_REGION);
}

static double compare_processes(const char *text, unsigned int count)
{
	return compare(GPUPERF_QUERY_PER_PROCESS);
}

static double load_set(const char *name, unsigned int count)
{
	double start_ns = bench_cpu_ns();
	struct synth gpu;

	synth_init(&gpu, SYNTH_DG2, "xml", name);
	synth_free(&gpu);
	return ms_since(start_ns);
}

static double find_each_metric(const char *name, unsigned int count)
{
	double start_ns, ms;
	struct synth gpu;

	synth_init(&gpu, SYNTH_DG2, "xml", name);
	start_ns = bench_cpu_ns();
	for (unsigned int i = 0; i < count; i++)
		must(gpuperf_set_find(gpu.set, gpuperf_set_metric(gpu.set, i)->symbol));
	ms = ms_since(start_ns);
	synth_free(&gpu);
	return ms;
}

static double cover(const char *metrics)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	struct gpuperf_catalog *catalog;
	double start_ns, ms;
	struct synth gpu;
	int count;

	synth_init(&gpu, SYNTH_DG2, "xml", "Set0");
	start_ns = bench_cpu_ns();
	must(gpuperf_catalog_open(&gpu.gpu, 0, "xml", &catalog));
	count = gpuperf_catalog_cover(catalog, 0, metrics, sets);
	must(count);
	while (count--)
		gpuperf_set_free(sets[count]);
	gpuperf_catalog_close(catalog);
	ms = ms_since(start_ns);
	synth_free(&gpu);
	return ms;
}

static double cover_list(const char *path, unsigned int count)
{
	char *list = read_list(path);
	double ms = cover(list);

	free(list);
	return ms;
}

static double cover_first_and_last(const char *text, unsigned int sets)
{
	char list[64];

	snprintf(list, sizeof(list), "Metric0,Metric%u", sets * METRICS_IN_A_SET - 1);
	return cover(list);
}

static double index_file(const char *path, unsigned int count)
{
	double start_ns = bench_cpu_ns();

	must(gpuperf_index_metric_file(path));
	return ms_since(start_ns);
}

static struct job jobs[] = {
	{ "read_regions", &regions, read_events },
	{ "recorder_regions", &regions, record },
	{ "analysis_regions", &regions, by_region },
	{ "analysis_names", &region_names, by_region },
	{ "diff_names", &region_names, compare_regions },
	{ "analysis_nests", &region_nests, by_region },
	{ "analysis_contexts", &contexts, by_context },
	{ "read_processes", &processes, read_events },
	{ "recorder_processes", &processes, record },
	{ "analysis_processes", &processes, by_process },
	{ "recorder_brief_processes", &brief_processes, record },
	{ "analysis_brief_processes", &brief_processes, by_process },
	{ "diff_brief_processes", &brief_processes, compare_processes },
	{ "summarize_runs", &runs, summarize_runs },
	{ "analysis_runs", &runs, average_runs },
	{ "diff_runs", &runs, compare_totals },
	{ "analysis_instances", &spm_sums, by_instance },
	{ "catalog_load", &columns, load_set, "Set0" },
	{ "set_find", &columns, find_each_metric, "Set0" },
	{ "catalog_cover_names", &columns, cover_list, "names" },
	{ "catalog_cover_formulas", &columns, cover_list, "formulas" },
	{ "analysis_named", &columns, by_list, "names" },
	{ "analysis_formulas", &columns, by_list, "formulas" },
	{ "diff_columns", &columns, compare_totals },
	{ "catalog_cover_sets", &metric_sets, cover_first_and_last },
	{ "index_metric_file", &metric_sets, index_file, "xml" },
	{ "analysis_dump", &dump, by_code, "code" },
	{ "analysis_functions", &functions, by_code, "code" },
	{ "analysis_inlined", &inlined_calls, by_code, "code" },
};

static void measure(void)
{
	jobs_run(jobs, COUNT(jobs));
}

int main(void)
{
	return command_main(measure);
}
