// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reading, exporting and writing recordings. Commands run as a user would run
 * them, start-up included, on files in the page cache; the best wall time counts.
 *
 * For a quick trial, an argument gives a number of reports to stand for a million.
 */

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "lib/support/synth.h"

#define BATCH	256
#define SUPPLY	(4UL << 20)

static char folder[32] = "build/recordings.XXXXXX";
static uint64_t million = 1000000;

struct cost {
	double ms;
	double mib;
};

static struct cost await(pid_t pid, double start_ns, const char *what)
{
	struct rusage usage;
	int status;

	if (wait4(pid, &status, 0, &usage) < 0 || status)
		errx(1, "failed: %s", what);
	return (struct cost){ (bench_wall_ns() - start_ns) / 1e6, (double)usage.ru_maxrss / 1024 };
}

static struct cost run(const char *command, int times)
{
	struct cost best = { INFINITY };

	while (times--) {
		double start_ns = bench_wall_ns();
		pid_t pid = fork();
		struct cost cost;

		if (!pid) {
			if (!chdir(folder) && freopen("/dev/null", "w", stdout))
				execlp("sh", "sh", "-c", command, NULL);
			_exit(1);
		}
		cost = await(pid, start_ns, command);
		best = cost.ms < best.ms ? cost : best;
	}
	return best;
}

static double no_work(uint64_t reports)
{
	return 0;
}

/* In a child, because the commands' peak memory would start from ours. */
static void generate(uint16_t device_id, const char *name, uint32_t flags, uint64_t reports)
{
	pid_t pid = fork();
	struct synth gpu;

	if (!pid) {
		synth_init(&gpu, device_id, "build/metrics/igt/i915", "RenderBasic");
		/* An idle GPU's reports compress well, which keeps the longest file small. */
		gpu.work = reports > million ? no_work : NULL;
		if (chdir(folder))
			_exit(1);
		synth_record(&gpu, name, flags, reports);
		_exit(0);
	}
	await(pid, 0, name);
}

static void report(const char *name, const char *suffix, double ms, double peer_ms, double limit_ms)
{
	double scale = 1e6 / (double)million;
	char full[64];

	snprintf(full, sizeof(full), "%s%s", name, suffix);
	bench_report(full, ms * scale, peer_ms * scale, limit_ms * scale, "ms per million reports");
}

static void decode(uint16_t device_id, const char *suffix)
{
	double one, all, cat, goal, totals;

	run("rm -f *", 1);
	generate(device_id, "own", 0, million);
	run("gpuperf export own --to i915-perf -o igt", 1);
	one = run("i915-perf-reader -r -c GpuTime igt", 3).ms;
	all = run("i915-perf-reader -r -c all igt", 1).ms;
	cat = run("cat igt", 9).ms;
	goal = fmax(one / 10, 1.3 * cat);
	totals = run("gpuperf report igt", 9).ms;

	report("decode_totals", suffix, totals, one, goal);
	report("decode_totals_own_format", suffix, run("gpuperf report own", 9).ms, one, goal);
	report("decode_totals_beside_cat", suffix, totals, cat, NAN);
	report("decode_each", suffix, run("gpuperf report igt --each --format csv", 3).ms, all,
	       all / 10);
	report("decode_each_own_format", suffix,
	       run("gpuperf report own --each --format csv", 3).ms, all, all / 10);
}

static void convert(void)
{
	static const char * const commands[][2] = {
		{ "decode_totals_pipe", "cat own | gpuperf report -" },
		{ "decode_totals_zstd", "gpuperf report packed" },
		{ "diff", "gpuperf diff own igt" },
		{ "export_html", "gpuperf export own --to html -o -" },
		{ "export_perfetto", "gpuperf export own --to perfetto -o -" },
		{ "export_i915_perf", "gpuperf export own --to i915-perf -o -" },
		{ "export_xe_perf", "gpuperf export own --to xe-perf -o -" },
	};

	generate(SYNTH_DG2, "packed", GPUPERF_RECORDER_COMPRESS, million);
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++)
		report(commands[i][0], "", run(commands[i][1], 1).ms, NAN, NAN);
	run("rm *", 1);
}

static void memory(void)
{
	static const char * const commands[][2] = {
		{ "memory_totals_file", "gpuperf report own" },
		{ "memory_each_pipe", "cat own | gpuperf report - --each --format csv" },
		{ "memory_igt_pipe", "gpuperf export own --to i915-perf -o - | gpuperf report -" },
		{ "memory_html", "gpuperf export own --to html -o -" },
	};

	generate(SYNTH_DG2, "own", GPUPERF_RECORDER_COMPRESS, 10 * million);
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++)
		bench_report(commands[i][0], run(commands[i][1], 1).mib, NAN, 64,
			     "MiB at ten million reports");
	run("rm *", 1);
}

static void report_rate(const char *name, const char *suffix, uint64_t reports, double start_ns)
{
	char full[64];

	snprintf(full, sizeof(full), "record_rate_%s%s", name, suffix);
	bench_report(full, (double)reports * 1e3 / (bench_wall_ns() - start_ns), NAN, NAN,
		     "million reports a second (higher is better)");
}

/*
 * The highest rate at which the recorder keeps up: while the page cache has room,
 * and for good. It takes reports as opaque bytes, so only their size tells the units apart.
 */
static void record(const char *name, uint32_t size, uint32_t flags)
{
	static uint64_t times[BATCH], supply[SUPPLY / sizeof(uint64_t)];
	size_t bytes = (size_t)BATCH * size, batches = 256 * million / bytes + 1;
	struct gpuperf_recorder *recorder;
	struct synth gpu;
	struct gpuperf_event event = {
		GPUPERF_EVENT_REPORTS, &gpu.sampling, BATCH, times, times, supply, size
	};
	char path[sizeof(folder) + 8];
	double start_ns;
	int fd;

	synth_init(&gpu, SYNTH_DG2, SYNTH_XML, "Plain");
	for (size_t i = 0; i < SUPPLY / 256; i++)
		synth_report(&gpu, i, (char *)supply + 256 * i);
	gpu.sampling.format.report_size = size;
	snprintf(path, sizeof(path), "%s/own", folder);
	recorder = synth_recorder(path, flags, 0);
	synth_announce(&gpu, recorder);

	start_ns = bench_wall_ns();
	for (size_t i = 0; i < batches; i++) {
		/* No block holds a report twice, which would flatter zstd. */
		event.reports = (char *)supply + i % (SUPPLY / bytes) * bytes;
		if (gpuperf_recorder_add(recorder, &event))
			errx(1, "%s", gpuperf_error());
	}
	synth_finish(recorder);
	report_rate(name, "", batches * BATCH, start_ns);

	fd = open(path, O_RDONLY);
	if (fd < 0 || fsync(fd) || close(fd) || unlink(path))
		err(1, "%s", path);
	report_rate(name, "_to_disk", batches * BATCH, start_ns);
	synth_free(&gpu);
}

static void measure(void)
{
	decode(SYNTH_TGL, "_tgl");
	decode(SYNTH_DG2, "");
	convert();
	memory();
	record("oa_256", 256, 0);
	record("oa_256_zstd", 256, GPUPERF_RECORDER_COMPRESS);
	record("oa_576", 576, 0);
	record("stall_64", 64, 0);
	record("spm_4096", 4096, 0);
}

int main(int argc, char **argv)
{
	int status;
	pid_t pid;

	if (argc > 1)
		million = strtoull(argv[1], NULL, 10);
	if (million < 2)
		errx(2, "usage: recordings [REPORTS]");
	if (!mkdtemp(folder))
		err(1, "%s", folder);

	/* In a child, so that no failure leaves the files behind. */
	pid = fork();
	if (!pid) {
		measure();
		return 0;
	}
	if (waitpid(pid, &status, 0) < 0)
		status = 1;
	run("rm -f *", 1);
	return rmdir(folder) || status;
}
