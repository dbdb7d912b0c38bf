// SPDX-License-Identifier: GPL-2.0-only
/*
 * "gpuperf record", on its own driver and on the graphics driver's stream, beside IGT's recorder.
 * QEMU counts every instruction that the guest runs: the program's, the drivers', the file
 * system's and the scheduler's. The GPU is emulated outside the guest, and adds none.
 *
 * vm: --icount --avx2 --pci tgl,driver=i915
 * vm: --icount --avx2 --pci lnl,driver=xe
 */

#include <fcntl.h>
#include <signal.h>
#include <string.h>

#include "command.h"

#define ADDRESS		"0000:01:00.0"
#define SETTLE_S	2

#define RECORDED(what)	"gpuperf report /tmp/recording --format json 2>&- | gojq " what

static int qmp;

static double count_instructions(void)
{
	static const char query[] = "{\"execute\": \"query-replay\"}\n";
	char reply[4096];
	size_t used = 0;

	if (write(qmp, query, strlen(query)) < 0)
		err(1, "QEMU's monitor");
	for (;;) {
		ssize_t got = read(qmp, reply + used, sizeof(reply) - used - 1);
		const char *count;

		if (got <= 0)
			errx(1, "QEMU gave no count of instructions");
		used += got;
		reply[used] = '\0';
		count = strstr(reply, "\"icount\": ");
		if (count && strchr(count, '\n'))
			return atof(strchr(count, ' '));
	}
}

static double count_for(unsigned int seconds)
{
	double before = count_instructions();

	sleep(seconds);
	return count_instructions() - before;
}

static double reports_written(void)
{
	return atof(command_output("mailbox get reports.oag"));
}

static void fail(const char *recorder, const char *what)
{
	command_run("cat /tmp/messages >&2", 1);
	errx(1, "'%s' %s", recorder, what);
}

/*
 * Running counters measure the time across lost reports too, so ours are counted. IGT's recorder
 * for xe writes some reports in place of others, and can only be held to the time.
 */
static double reports_recorded(const char *recorder, double period_ns)
{
	if (strstr(recorder, "$IGT"))
		return atof(command_output(RECORDED(".measured_ns"))) / period_ns;
	return atof(command_output(RECORDED(".reports")));
}

/* Instructions for each report, from when @recorder has settled until @seconds later. */
static double cost_of(const char *recorder, double period_ns, unsigned int seconds)
{
	double instructions, reports, start_ns;
	int status;
	pid_t pid;

	command_run("mailbox set load=75 noise=20 clear_truth && rm -f /tmp/recording", 1);
	pid = fork();
	if (!pid) {
		if (freopen("/tmp/messages", "w", stdout) && dup2(STDOUT_FILENO, STDERR_FILENO) > 0)
			execlp("sh", "sh", "-c", recorder, NULL);
		_exit(1);
	}
	while (!reports_written())
		if (waitpid(pid, NULL, WNOHANG))
			fail(recorder, "ended");
	sleep(SETTLE_S);

	reports = -reports_written();
	start_ns = bench_wall_ns();
	instructions = count_for(seconds);
	reports += reports_written();
	if (fabs(reports * period_ns / (bench_wall_ns() - start_ns) - 1) > 0.02)
		fail(recorder, "sampled at another period");

	kill(pid, SIGINT);
	if (waitpid(pid, &status, 0) < 0 || status)
		fail(recorder, "failed");
	if (reports_recorded(recorder, period_ns) < 0.98 * reports_written())
		fail(recorder, "lost reports");
	return instructions / (seconds * 1e9 / period_ns);
}

static void compare(const char *driver, const char *suffix, const char *option,
		    unsigned int seconds)
{
	char ours[256], theirs[256], name[64];
	double period_ns, igt, own, stock;

	snprintf(ours, sizeof(ours),
		 "gpuperf stat -s RenderBasic -n 2 %s --format json | gojq .period_ns", option);
	period_ns = atof(command_output(ours));
	snprintf(ours, sizeof(ours), "exec gpuperf record -s RenderBasic %s -o /tmp/recording",
		 option);
	/* IGT samples at twice the period that it is given. */
	snprintf(theirs, sizeof(theirs),
		 "exec \"$IGT/%s-perf-recorder\" -m RenderBasic -p %.9f -o /tmp/recording", driver,
		 period_ns / 2e9);

	own = cost_of(ours, period_ns, seconds);
	command_run("gpuperf detach " ADDRESS, 1);
	stock = cost_of(ours, period_ns, seconds);
	igt = cost_of(theirs, period_ns, seconds);
	command_run("gpuperf attach " ADDRESS, 1);

	snprintf(name, sizeof(name), "record_vs_igt%s%s", *driver == 'x' ? "_xe" : "", suffix);
	bench_report(name, own, igt, igt / 2, "instructions/report");
	snprintf(name, sizeof(name), "record_stock_vs_igt%s%s", *driver == 'x' ? "_xe" : "",
		 suffix);
	bench_report(name, stock, igt, igt, "instructions/report");
}

int main(void)
{
	const char *driver = access("/sys/module/xe", F_OK) ? "i915" : "xe";

	setenv("IGT", command_output("tools/testing/upstream/igt/build"), 1);
	qmp = open("/dev/virtio-ports/qmp", O_RDWR | O_CLOEXEC);
	if (dprintf(qmp, "{\"execute\": \"qmp_capabilities\"}\n") < 0)
		err(1, "QEMU's monitor");

	compare(driver, "", "", 20);
	compare(driver, "_igt_default", "-p 2ms", 10);
	compare(driver, "_100us", "-p 110us", 10);
	return 0;
}
