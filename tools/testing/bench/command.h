/* SPDX-License-Identifier: GPL-2.0-only */
/* Timing shell commands as a user would run them, start-up included, in a folder of their own. */
#ifndef BENCH_COMMAND_H
#define BENCH_COMMAND_H

#include <err.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define DRIVER_CLI "../tests/helpers/driver_cli"

struct cost {
	double wall_ms;
	double cpu_ms;
	double mib;
};

static inline double command_ms(struct timeval time)
{
	return time.tv_sec * 1e3 + time.tv_usec / 1e3;
}

static inline struct cost command_await(pid_t pid, double start_ns, const char *what)
{
	struct rusage usage;
	int status;

	if (wait4(pid, &status, 0, &usage) < 0 || status)
		errx(1, "failed: %s", what);
	return (struct cost){
		.wall_ms = (bench_wall_ns() - start_ns) / 1e6,
		.cpu_ms = command_ms(usage.ru_utime) + command_ms(usage.ru_stime),
		.mib = usage.ru_maxrss / 1024.0,
	};
}

/* The quickest of @times runs. */
static inline struct cost command_run(const char *command, int times)
{
	struct cost best = { INFINITY };

	while (times--) {
		double start_ns = bench_wall_ns();
		pid_t pid = fork();
		struct cost cost;

		if (!pid) {
			if (freopen("/dev/null", "w", stdout))
				execlp("sh", "sh", "-c", command, NULL);
			_exit(1);
		}
		cost = command_await(pid, start_ns, command);
		best = cost.wall_ms < best.wall_ms ? cost : best;
	}
	return best;
}

/* The first line that @command prints. It lasts until the next call. */
static inline const char *command_output(const char *command)
{
	static char line[4096];
	FILE *pipe = popen(command, "r");

	if (!pipe || fscanf(pipe, "%4095[^\n]", line) != 1 || pclose(pipe))
		errx(1, "failed: %s", command);
	return line;
}

/* Run @measure in a new folder in build/, and in a child, so that no failure leaves files. */
static inline int command_main(void (*measure)(void))
{
	char folder[] = "build/commands.XXXXXX";
	int status;
	pid_t pid;

	if (!mkdtemp(folder) || chdir(folder))
		err(1, "%s", folder);
	pid = fork();
	if (!pid) {
		measure();
		exit(0);
	}
	if (waitpid(pid, &status, 0) < 0)
		status = 1;
	command_run("rm -f -- *", 1);
	return chdir("../..") || rmdir(folder) || status;
}

#endif /* BENCH_COMMAND_H */
