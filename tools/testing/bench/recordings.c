// SPDX-License-Identifier: GPL-2.0-only
/* Decoding a million reports from the page cache, beside IGT's reader and beside cat. */

#include "command.h"
#include "unit/support/synth.h"

#define MILLION	1000000
#define ROUNDS	5

static void report(const char *name, const char *suffix, double ms, double peer_ms,
		   double machine_ms, double goal_ms)
{
	char full[64];

	snprintf(full, sizeof(full), "%s%s", name, suffix);
	bench_report_bound(full, ms, peer_ms, machine_ms, goal_ms, "ms per million reports");
}

static void generate(uint16_t device_id)
{
	struct synth gpu;

	synth_init(&gpu, device_id, "../metrics/igt/i915", "RenderBasic");
	synth_record(&gpu, "own", 0, MILLION);
	synth_free(&gpu);
	command_run("gpuperf export own --to i915-perf -o igt", 1);
}

static void decode(uint16_t device_id, const char *suffix)
{
	struct cost one, all, cat, totals, each;

	generate(device_id);
	one = command_run("i915-perf-reader -r -c GpuTime igt", ROUNDS);
	cat = command_run("cat igt", ROUNDS);
	totals = command_run("gpuperf report igt", ROUNDS);
	report("decode_totals", suffix, totals.wall_ms, one.wall_ms, cat.wall_ms,
	       fmax(one.wall_ms / 10, 1.3 * cat.wall_ms));
	report("decode_totals_cpu", suffix, totals.cpu_ms, one.cpu_ms, cat.cpu_ms, NAN);
	report("decode_totals_own_format", suffix,
	       command_run("gpuperf report own", ROUNDS).wall_ms, one.wall_ms, cat.wall_ms, NAN);

	all = command_run("i915-perf-reader -r -c all igt", 2);
	each = command_run("gpuperf report igt --each --format csv", 2);
	report("decode_each", suffix, each.wall_ms, all.wall_ms, NAN, all.wall_ms / 10);
	report("decode_each_cpu", suffix, each.cpu_ms, all.cpu_ms, NAN, NAN);
	report("decode_each_own_format", suffix,
	       command_run("gpuperf report own --each --format csv", 2).wall_ms, all.wall_ms, NAN,
	       NAN);
	command_run("rm own igt", 1);
}

static void measure(void)
{
	decode(SYNTH_DG2, "");
	decode(SYNTH_TGL, "_tgl");
}

int main(void)
{
	return command_main(measure);
}
