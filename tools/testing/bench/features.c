// SPDX-License-Identifier: GPL-2.0-only
/*
 * The commands whose cost depends on more than the count of reports: on regions, processes, runs,
 * metrics or code. Figures are CPU time, start-up included.
 */

#include "inputs.h"

#define REGIONS		"gpuperf report rec --regions"
#define PROCESSES	"gpuperf report rec --per-process"
#define INSTANCES	"gpuperf report rec --per-instance"
#define CODE		"gpuperf report rec --code code"
#define DIFF		"gpuperf diff rec rec"
#define GATE		" --fail-if '*Time>5%'"
#define HTML		"gpuperf export rec --to html -o -"
#define PERFETTO	"gpuperf export rec --to perfetto -o -"
#define FOLDED		"gpuperf export rec --code code --to folded -o -"

/* Notices would be repeated for every run. */
static double shell(const char *command, unsigned int count)
{
	char quiet[256];

	snprintf(quiet, sizeof(quiet), "%s 2>errors || { cat errors >&2; exit 1; }", command);
	return command_run(quiet, 1).cpu_ms;
}

static struct job jobs[] = {
	{ "regions_report", &regions, shell, REGIONS },
	{ "regions_diff", &regions, shell, DIFF " --regions" },
	{ "regions_html", &regions, shell, HTML },
	{ "regions_perfetto", &regions, shell, PERFETTO },
	{ "names_table", &region_names, shell, REGIONS },
	{ "names_csv", &region_names, shell, REGIONS " --format csv" },
	{ "names_json", &region_names, shell, REGIONS " --format json" },
	{ "names_openmetrics", &region_names, shell, REGIONS " --format openmetrics" },
	{ "names_gate", &region_names, shell, DIFF " --regions" GATE },
	{ "names_html", &region_names, shell, HTML },
	{ "threads_perfetto", &region_threads, shell, PERFETTO },
	{ "nests_report", &region_nests, shell, REGIONS },
	{ "nests_perfetto", &region_nests, shell, PERFETTO },
	{ "markers_html", &markers, shell, HTML },
	{ "markers_perfetto", &markers, shell, PERFETTO },
	{ "contexts_report", &contexts, shell, "gpuperf report rec --per-context" },
	{ "contexts_intervals", &contexts, shell,
	  "gpuperf report rec --per-context -I 10ms --format csv" },
	{ "contexts_html", &contexts, shell, HTML },
	{ "processes_table", &processes, shell, PROCESSES },
	{ "processes_intervals", &processes, shell, PROCESSES " -I 10ms --format json" },
	{ "processes_openmetrics", &processes, shell, PROCESSES " --format openmetrics" },
	{ "processes_diff", &processes, shell, DIFF " --per-process" },
	{ "processes_html", &processes, shell, HTML },
	{ "processes_perfetto", &processes, shell, PERFETTO },
	{ "brief_processes_table", &brief_processes, shell, PROCESSES },
	{ "brief_processes_intervals", &brief_processes, shell, PROCESSES " -I 10ms --format csv" },
	{ "brief_processes_diff", &brief_processes, shell, DIFF " --per-process" },
	{ "brief_processes_html", &brief_processes, shell, HTML },
	{ "runs_report", &runs, shell, "gpuperf report rec" },
	{ "runs_header", &runs, shell, "gpuperf report rec --header" },
	{ "runs_intervals", &runs, shell, "gpuperf report rec -I 500us --wall-clock" },
	{ "runs_gate", &runs, shell, DIFF GATE },
	{ "runs_html", &runs, shell, HTML },
	{ "instances_table", &spm_sums, shell, INSTANCES },
	{ "instances_csv", &spm_sums, shell, INSTANCES " -I 100us --format csv" },
	{ "instances_json", &spm_sums, shell, INSTANCES " -I 100us --format json" },
	{ "columns_report", &columns, shell, "gpuperf report rec" },
	{ "columns_named", &columns, shell, "gpuperf report rec -m $(cat names)" },
	{ "columns_formulas", &columns, shell, "gpuperf report rec -m $(cat formulas)" },
	{ "columns_openmetrics", &columns, shell, "gpuperf report rec --format openmetrics" },
	{ "columns_gate", &columns, shell, DIFF " --fail-if 'Metric*>5%'" },
	{ "sets_index", &metric_sets, shell, "gpuperf index xml" },
	{ "dump_table", &dump, shell, CODE },
	{ "dump_json", &dump, shell, CODE " --format json" },
	{ "dump_folded", &dump, shell, FOLDED },
	{ "functions_table", &functions, shell, CODE },
	{ "inlined_table", &inlined_calls, shell, CODE },
	{ "inlined_folded", &inlined_calls, shell, FOLDED },
};

static void measure(void)
{
	jobs_run(jobs, COUNT(jobs));
}

int main(void)
{
	return command_main(measure);
}
