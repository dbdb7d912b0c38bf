// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each verb on each kind of report: its CPU time on a tiny input, a usual one and
 * ten times that, and how its time and memory grow. Live verbs run on the whole
 * driver, through helpers/driver_cli, and the others on what those recorded.
 */

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "growth.h"
#include "meter.h"

#define SPM_PERIOD_US	7
#define SCAN_SIZE	(4 << 20)

enum { OA = 1, PEC = 2, STALL = 4, SPM = 8, TIMED = OA | PEC | SPM, ALL = TIMED | STALL };

/* A usual input is 6 to 42 MB. */
static const struct subject {
	const char *name;
	unsigned int kind;
	unsigned int usual;
	const char *model;
	const char *options;
	/* A report's bytes, where live totals are held to a scan of those. */
	unsigned int scanned;
} subjects[] = {
	{ "tgl", OA, 50000, "tgl,noise=20", "-s ComputeBasic -p 100us" },
	{ "dg2", OA, 50000, "dg2,noise=20", "-s ComputeBasic -p 100us", 256 },
	{ "media", PEC, 50000, "mtl,noise=20", "-u oam0 -p 100us" },
	{ "pec", PEC, 30000, "bmg,noise=20", "-s ComputeBasic -p 100us", 576 },
	{ "stall_pvc", STALL, 200000, "pvc,stall_ips=500,noise=20", "-u stall" },
	{ "stall_xe2", STALL, 200000, "lnl,stall_ips=500,noise=20", "-u stall" },
	{ "spm_cache", SPM, 20000, "navi21,noise=20", "-s Cache" },
	{ "spm_full", SPM, 7000, "navi48,noise=20", "-s Full" },
};

static const struct verb {
	const char *name;
	unsigned int kinds;
	bool live;
	const char *command;
} verbs[] = {
	{ "stat", ALL, true, "stat" },
	{ "record_zstd", ALL, true, "record -z -o packed" },
	{ "record", ALL, true, "record -o plain" },
	{ "report", ALL, false, "gpuperf report plain" },
	{ "report_zstd", ALL, false, "gpuperf report packed" },
	{ "report_pipe", ALL, false, "cat plain | gpuperf report -" },
	{ "report_intervals", ALL, false, "gpuperf report plain -I 10ms --format json" },
	{ "report_contexts", OA, false, "gpuperf report plain --per-context" },
	{ "each_csv", TIMED, false, "gpuperf report plain --each --format csv" },
	{ "each_json", TIMED, false, "gpuperf report plain --each --format json" },
	{ "each_table", TIMED, false, "gpuperf report plain --each" },
	{ "diff", ALL, false, "gpuperf diff plain packed" },
	{ "export_html", TIMED, false, "gpuperf export plain --to html -o -" },
	{ "export_perfetto", TIMED, false, "gpuperf export plain --to perfetto -o -" },
	{ "export_i915_perf", OA, false, "gpuperf export plain --to i915-perf -o -" },
	{ "export_xe_perf", OA, false, "gpuperf export plain --to xe-perf -o -" },
};

static struct cost costs[COUNT(subjects)][COUNT(verbs)][SIZES];
/* Of a live verb's latest run: nanoseconds for each report, from the unit's start to its stop. */
static double running_ns[COUNT(subjects)][COUNT(verbs)];

/* What driver_cli says of its run. */
struct account {
	double busy_ns;
	double elapsed_ns;
	double delivered;
	double lost;
	double sampling_busy_ns;
};

static struct account read_account(void)
{
	FILE *file = fopen("account", "r");
	struct account a;

	if (!file || fscanf(file, "%lf %lf %lf %lf %lf", &a.busy_ns, &a.elapsed_ns, &a.delivered,
			    &a.lost, &a.sampling_busy_ns) != 5)
		errx(1, "driver_cli gave no account");
	fclose(file);
	return a;
}

static unsigned int reports_in(const struct subject *subject, int size)
{
	return size == TINY ? 10 : subject->usual * (size == LARGE ? 10 : 1);
}

static struct cost run(const struct subject *subject, const struct verb *verb, int size)
{
	unsigned int reports = reports_in(subject, size);
	bool sums = subject->kind == SPM && !strcmp(verb->name, "stat");
	char command[256], limit[64];
	struct account account;
	struct cost cost;

	if (!verb->live)
		return command_run(verb->command, size == LARGE ? 1 : 3);

	/* Costs are for each hardware sample, and -n would count sums of those. */
	if (sums)
		snprintf(limit, sizeof(limit), "-d %uus", reports * SPM_PERIOD_US);
	else
		snprintf(limit, sizeof(limit), "--every-sample -n %u", reports);
	snprintf(command, sizeof(command), DRIVER_CLI " %s %s %s %s 3>account 2>/dev/null",
		 subject->model, verb->command, subject->options, limit);
	cost = command_run(command, 1);
	account = read_account();
	cost.cpu_ms = account.busy_ns / 1e6;
	running_ns[subject - subjects][verb - verbs] = account.sampling_busy_ns / account.delivered;
	if (sums && size != TINY)
		cost.cpu_ms *= reports / account.delivered;
	return cost;
}

static void show(const char *verb, const char *what, double value, double goal, const char *unit)
{
	char name[64];

	snprintf(name, sizeof(name), "%s_%s", verb, what);
	bench_report(name, value, NAN, goal, unit);
}

/* Nanoseconds for each byte, to read memory that is in no cache, as hardware leaves it. */
static double time_cold_scan(void)
{
	static struct meter meter;
	uint8_t *bytes = memset(malloc(SCAN_SIZE), 1, SCAN_SIZE), sum = 0;

	for (int round = 0; round < 25; round++) {
		meter_flush(NULL, bytes, SCAN_SIZE);
		meter_start(&meter);
		for (size_t at = 0; at < SCAN_SIZE; at += METER_LINE)
			sum += bytes[at];
		bench_keep(&sum);
		meter_stop(&meter, SCAN_SIZE);
	}
	free(bytes);
	return meter_median(&meter);
}

static const struct cost *cost_of(size_t s, const char *verb)
{
	size_t v = 0;

	while (strcmp(verbs[v].name, verb))
		v++;
	return &costs[s][v][LARGE];
}

static void show_subject(size_t s, size_t v)
{
	const struct subject *subject = &subjects[s];
	double per_report = 1e6 / reports_in(subject, LARGE), scan = NAN, goal = NAN;
	char name[64];

	if (!strcmp(verbs[v].name, "stat") && subject->scanned) {
		scan = subject->scanned * time_cold_scan();
		goal = 2 * scan;
	}
	if (!strcmp(verbs[v].name, "report_intervals") && subject->kind == STALL)
		goal = 3 * cost_of(s, "report")->cpu_ms * per_report;

	snprintf(name, sizeof(name), "%s_%s", verbs[v].name, subject->name);
	bench_report_bound(name, costs[s][v][LARGE].cpu_ms * per_report, NAN, scan, goal,
			   "ns/report");
	snprintf(name, sizeof(name), "%s_%s_running", verbs[v].name, subject->name);
	if (verbs[v].live)
		bench_report_bound(name, running_ns[s][v], NAN, scan, goal,
				   "ns/report, without start-up");
}

static void show_verb(size_t v)
{
	double tiny = 0, time = 0, memory = 0;

	for (size_t s = 0; s < COUNT(subjects); s++) {
		const struct cost *cost = costs[s][v];

		if (!(verbs[v].kinds & subjects[s].kind))
			continue;
		show_subject(s, v);
		tiny = fmax(tiny, cost[TINY].cpu_ms);
		time = fmax(time, cost[LARGE].cpu_ms / cost[USUAL].cpu_ms);
		memory = fmax(memory, cost[LARGE].mib - cost[USUAL].mib);
	}
	show(verbs[v].name, "tiny", tiny, NAN, "ms for ten reports, at worst");
	show(verbs[v].name, "time_growth", time, GROWTH_GOAL,
	     "times, for ten times the input, at worst");
	/* The goal leaves room for buffers that a usual input does not fill. */
	show(verbs[v].name, "memory_growth", memory, 8, "MiB, for ten times the input, at worst");
}

static void go_wide(void)
{
	for (size_t s = 0; s < COUNT(subjects); s++) {
		for (int size = 0; size < SIZES; size++) {
			for (size_t v = 0; v < COUNT(verbs); v++)
				if (verbs[v].kinds & subjects[s].kind)
					costs[s][v][size] = run(&subjects[s], &verbs[v], size);
			command_run("rm -- *", 1);
		}
	}
	for (size_t v = 0; v < COUNT(verbs); v++)
		show_verb(v);
}

/*
 * Slow the GPU down, raising the @step in @format by @factor, until "record" writes
 * @reports, about 1 GB before packing, to the page cache with no loss and with time to spare.
 */
static void find_rate(const char *name, const char *format, double step, double factor,
		      unsigned int reports)
{
	for (int tries = 0; tries < 20; tries++, step *= factor) {
		char arguments[128], command[256];
		struct account a;

		snprintf(arguments, sizeof(arguments), format, step);
		snprintf(command, sizeof(command),
			 DRIVER_CLI " %s -n %u -o fast 3>account 2>/dev/null && rm fast", arguments,
			 reports);
		command_run(command, 1);
		a = read_account();
		if (a.lost || a.busy_ns > 0.95 * a.elapsed_ns)
			continue;
		show("record_rate", name, a.elapsed_ns / a.delivered, NAN,
		     "ns between reports, with none lost");
		return;
	}
	errx(1, "%s loses reports at every rate", name);
}

static void time_listing(void)
{
	double ms = INFINITY;

	for (int round = 0; round < 5; round++) {
		command_run(DRIVER_CLI " dg2 list sets 3>account", 1);
		ms = fmin(ms, read_account().busy_ns / 1e6);
	}
	bench_report("list_sets", ms, NAN, 10, "ms, for DG2's 1,043");
}

static void measure(void)
{
	time_listing();
	go_wide();
	/* OA periods are powers of two. */
	find_rate("oa_256", "dg2,noise=20 record -s Basic -p %.0fns", 105, 2, 4000000);
	find_rate("oa_576", "lnl,noise=20 record -s Basic -p %.0fns", 210, 2, 1800000);
	find_rate("stall", "bmg:0xe220,load=100,noise=20,stall_samples=%.0f record -u stall", 2,
		  1.4, 12000000);
	find_rate("spm_full", "navi31,noise=20 record -s Full --every-sample -p %.0fns", 2000, 1.4,
		  200000);
}

int main(void)
{
	return command_main(measure);
}
