// SPDX-License-Identifier: GPL-2.0-only
/* The size of recordings, and decoding them from the page cache beside IGT's reader and cat. */

#include <sys/stat.h>

#include "command.h"

#define ROUNDS		5
#define SIZE_REPORTS	50000
#define PHASES		"workload=3ms:90:0x80/2ms:40:0x100/1ms:0"

static void report(const char *name, const char *suffix, double ms, double peer_ms,
		   double machine_ms, double goal_ms)
{
	char full[64];

	snprintf(full, sizeof(full), "%s%s", name, suffix);
	bench_report_bound(full, ms, peer_ms, machine_ms, goal_ms, "ms per million reports");
}

/* Record the model, with noise, into "own". Returns the file's size. */
static double record(const char *model, const char *options)
{
	char command[256];
	struct stat st;

	snprintf(command, sizeof(command),
		 "rm -f own && DRIVER_CLI_INSTANT=1 " DRIVER_CLI " %s,noise=20 record %s -o own %s",
		 model, options, "3>/dev/null 2>&1");
	command_run(command, 1);
	if (stat("own", &st))
		err(1, "own");
	return (double)st.st_size;
}

static void measure_sizes(void)
{
	/* IGT's files have a header of 8 bytes before each report. */
	static const struct {
		const char *name;
		const char *model;
		const char *options;
		double igt_bytes;
		double factor;
	} sizes[] = {
		{ "size_dg2", "dg2", "-s ComputeBasic", 264, 2 },
		{ "size_pec", "bmg", "-s ComputeBasic", 584, 4 },
		{ "size_dg2_phases", "dg2," PHASES, "-s ComputeBasic", 264, NAN },
		{ "size_pec_phases", "bmg," PHASES, "-s ComputeBasic", 584, NAN },
		{ "size_pec_phases_zstd", "bmg," PHASES, "-s ComputeBasic -z", 584, NAN },
		{ "size_stall", "lnl,stall_ips=500", "-u stall", NAN, NAN },
	};

	for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); i++) {
		char options[128];

		snprintf(options, sizeof(options), "%s -n %d%s", sizes[i].options, SIZE_REPORTS,
			 isnan(sizes[i].igt_bytes) ? "" : " -p 100us");
		bench_report(sizes[i].name, record(sizes[i].model, options) / SIZE_REPORTS,
			     sizes[i].igt_bytes, sizes[i].igt_bytes / sizes[i].factor,
			     "bytes/report");
	}
	bench_report("size_spm_full", record("navi31", "-s Full -d 1s") / 1e6, NAN, 2, "MB/s");
}

/* Twenty million reports take 2 GB, and last 1,067 seconds. */
static void measure_slice(void)
{
	double whole_ms, part_ms;

	record("dg2", "-s RenderBasic -p 100us -d 1067s");
	whole_ms = command_run("gpuperf report own", 2).wall_ms;
	part_ms = command_run("gpuperf report own --time 1056.33s,", ROUNDS).wall_ms;
	bench_report("slice", 100 * part_ms / whole_ms, NAN, 5,
		     "% of the time for a 2 GB file, for its last 1%");
	command_run("rm own", 1);
}

static void decode(const char *model, const char *suffix)
{
	struct cost one, sums, all, cat, totals, each;

	record(model, "--metrics-file ../metrics/igt/i915 -s RenderBasic -p 100us -n 1000000");
	command_run("gpuperf export own --to i915-perf -o igt", 1);
	one = command_run("i915-perf-reader -r -c GpuTime igt", ROUNDS);
	cat = command_run("cat igt", ROUNDS);
	totals = command_run("gpuperf report igt", ROUNDS);
	report("decode_totals", suffix, totals.wall_ms, one.wall_ms, cat.wall_ms,
	       fmax(one.wall_ms / 10, 1.3 * cat.wall_ms));
	report("decode_totals_cpu", suffix, totals.cpu_ms, one.cpu_ms, cat.cpu_ms, NAN);
	totals = command_run("gpuperf report own", ROUNDS);
	report("decode_totals_own_format", suffix, totals.wall_ms, one.wall_ms, cat.wall_ms,
	       one.wall_ms / 10);
	report("decode_totals_own_format_cpu", suffix, totals.cpu_ms, one.cpu_ms, cat.cpu_ms, NAN);
	/* With no -r, it prints only totals too. */
	sums = command_run("i915-perf-reader -c all igt", ROUNDS);
	report("decode_totals_only", suffix, totals.wall_ms, sums.wall_ms, cat.wall_ms, NAN);

	all = command_run("i915-perf-reader -r -c all igt", 2);
	each = command_run("gpuperf report igt --each --format csv", 2);
	report("decode_each", suffix, each.wall_ms, all.wall_ms, NAN, all.wall_ms / 10);
	report("decode_each_cpu", suffix, each.cpu_ms, all.cpu_ms, NAN, NAN);
	each = command_run("gpuperf report own --each --format csv", 2);
	report("decode_each_own_format", suffix, each.wall_ms, all.wall_ms, NAN, all.wall_ms / 20);
	report("decode_each_own_format_cpu", suffix, each.cpu_ms, all.cpu_ms, NAN, NAN);
	command_run("rm own igt", 1);
}

static void measure(void)
{
	measure_sizes();
	decode("dg2", "");
	decode("tgl", "_tgl");
	measure_slice();
}

int main(void)
{
	return command_main(measure);
}
