// SPDX-License-Identifier: MIT
/* The command that is being measured, and the signals that end a run. */

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"

/* As the shell has them. */
#define EXIT_NOT_RUNNABLE 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

#define PATIENCE_NS (2 * NS_PER_S)

static struct gpuperf_source *_Atomic sampling;
static atomic_bool stop, snapshot, command_ended;
static _Atomic pid_t child;

/* Stopping can block on a pipe, so a later signal kills. timeout(1) sends two at once. */
static void insist(int number)
{
	static _Atomic uint64_t first_ns;

	if (!atomic_exchange(&stop, true)) {
		first_ns = monotonic_ns();
	} else if (first_ns && monotonic_ns() - first_ns > PATIENCE_NS) {
		signal(number, SIG_DFL);
		raise(number);
	}
}

static void handle(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	if (number == SIGUSR2) {
		snapshot = true;
	} else if (number == SIGCHLD) {
		if (info->si_pid == child)
			command_ended = true;
	} else if (number != SIGPIPE && number != SIGXFSZ) {
		insist(number);
		/* The terminal signals the command itself; kill(1) does not. */
		if (child && info->si_code == SI_USER)
			kill(child, number);
	}
	if (sampling)
		gpuperf_live_interrupt(sampling);
	errno = saved;
}

/* A closed pipe or a size limit becomes a plain error here, but stays a signal for the command. */
void signals_catch(struct gpuperf_source *source)
{
	static const int numbers[] = {
		SIGINT, SIGTERM, SIGHUP, SIGUSR2, SIGCHLD, SIGPIPE, SIGXFSZ,
	};
	struct sigaction old, action = {
		.sa_sigaction = handle,
		.sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP,
	};

	sampling = source;
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		sigaction(numbers[i], NULL, &old);
		/* Respect nohup(1). */
		if (numbers[i] != SIGHUP || old.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
	}
}

struct signals signals_take(void)
{
	return (struct signals){
		.stop = stop,
		.snapshot = snapshot && atomic_exchange(&snapshot, false),
		.command_ended = command_ended,
	};
}

/* Returns 0 or an exit status. With @keep_stdout, the command's output goes to standard error. */
int command_start(char **command, bool keep_stdout)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t all, old;
	pid_t pid;
	int error;

	posix_spawn_file_actions_init(&actions);
	if (keep_stdout)
		posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

	/* The handler must know the pid before it hears of it. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &old);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
	error = posix_spawnp(&pid, command[0], &actions, &attributes, command, environ);
	child = error ? 0 : pid;
	sigprocmask(SIG_SETMASK, &old, NULL);

	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	if (!error)
		return 0;
	say("cannot run '%s': %s", command[0], strerror(error));
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE;
}

/* Returns the command's exit status, or 0 if there is no command. */
int command_wait(void)
{
	int status;

	if (!child)
		return 0;
	if (waitpid(child, &status, 0) < 0)
		return fail("cannot wait for the command: %s", strerror(errno));
	child = 0;
	return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}
